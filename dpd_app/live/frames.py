"""What a live chart shows at one position of its sliders, and its form on the wire."""

import json
import logging
import secrets
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import plotly.graph_objects as go
from plotly.io.json import to_json_plotly

from dpd_app import text
from dpd_app.cache import Cache
from dpd_app.live.points import Points
from dpd_app.live.sliders import Slider, Values
from dpd_core import InputError

# A frame as JSON texts by path: "info", "layout", and "<trace number>.<attribute>".
# Equal texts are neither sent nor drawn again.
Parts = dict[str, str]
Positions = Mapping[str, int | list[float] | None]

_SHARED_FRAMES = Cache(400)


@dataclass(frozen=True)
class Readout:
    """A labelled figure under the chart, such as a fit's error, with its method's colour."""

    label: str
    value: str
    colour: str | None = None


@dataclass(frozen=True)
class Frame:
    """A figure, the sentence above it and the readouts below it. The text is shown literally.

    Where one slider changes another's automatic value, `automatic` gives the value that holds
    in this frame, by the slider's name.
    """

    figure: go.Figure
    sentence: str = ""
    readouts: Sequence[Readout] = ()
    automatic: Mapping[str, float] = field(default_factory=dict)


@dataclass(eq=False)
class Scene:
    """A chart's sliders and drawing function. Its token is the only way to ask for its frames."""

    sliders: Sequence[Slider]
    draw: Callable[[Values], Frame]
    identity: Hashable  # scenes with the same identity have the same frames
    shared: bool
    points: Points | None = None
    token: str = field(default_factory=secrets.token_urlsafe)
    # A release finds its frame here, finished or under way.
    _own_frames: Cache = field(default_factory=lambda: Cache(4))

    def parts(self, positions: Positions) -> Parts:
        """The frame at these positions, or one that holds only a message."""
        values = Values(self.sliders, positions, self.points)
        try:
            frames = _SHARED_FRAMES if self.shared else self._own_frames
            key = self.identity, tuple(map(values.or_auto, values)), values.points.tobytes()
            return frames.get(key, lambda: self._render(values))
        except Exception as error:
            if not isinstance(error, InputError):
                logging.getLogger(__name__).exception("A live chart could not be drawn")
            info = {"error": text.message(error), "sliders": self._readings(values, {})}
            return {"info": json.dumps(info)}

    def _render(self, values: Values) -> Parts:
        frame = self.draw(values)
        info = {
            "sentence": frame.sentence,
            "readouts": [asdict(readout) for readout in frame.readouts],
            "sliders": self._readings(values, frame.automatic),
        }
        figure = frame.figure.to_dict()
        parts = {"info": json.dumps(info), "layout": to_json_plotly(figure["layout"])}
        for number, trace in enumerate(figure["data"]):
            parts |= {f"{number}.{name}": to_json_plotly(part) for name, part in trace.items()}
        return parts

    def _readings(self, values: Values, automatic: Mapping[str, float]) -> dict[str, Any]:
        """Each slider's text and mark. They travel with the frame, so they always match it."""
        readings = {}
        for slider in self.sliders:
            mark = slider.automatic
            if mark is not None:
                mark = automatic.get(slider.name, mark)
            value = (
                mark
                if mark is not None and slider.name in values.automatic
                else values[slider.name]
            )
            readings[slider.name] = {
                "text": slider.describe(value),
                "mark": None if mark is None else slider.position(mark),
            }
        return readings
