"""The sliders of a live chart, and their values."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from dpd_app.live.points import NAME, Points

# Most of what α does to far outliers happens below 0.2, so more than half the stops are there.
ALPHAS = tuple(step / 1000 for step in (*range(0, 200, 5), *range(200, 1001, 25)))


@dataclass(frozen=True)
class Slider:
    """A slider over increasing `stops`; a page's main one has at least 50.

    Until the user moves it, it rests at `automatic`, which is marked, need not be a stop and
    has a button that returns to it; or else at `start`, or at the first stop. `describe` gives
    the plain text shown for a value. The value is kept as the setting named `setting`, by
    default "<chart key>_<name>". `colour` ties the slider to a method's colour.
    """

    name: str
    label: str
    stops: Sequence[float]
    describe: Callable[[float], str] = "{:.3g}".format
    start: float | None = None
    automatic: float | None = None
    help: str = ""
    setting: str | None = None
    colour: str | None = None

    def position(self, value: float) -> int:
        """The index of the stop nearest to a value."""
        return int(np.abs(np.asarray(self.stops) - value).argmin())

    def stored_position(self, value: Any) -> int | None:
        """Where a stored setting puts the slider; None for its automatic value."""
        if isinstance(value, int | float) and np.isfinite(value):
            return self.position(value)
        if self.automatic is not None:
            return None
        return 0 if self.start is None else self.position(self.start)


class Values(dict[str, float]):
    """Each slider's value by its name. `automatic` names those that the user has left alone."""

    def __init__(
        self, sliders: Sequence[Slider], positions: Mapping[str, Any], points: Points | None = None
    ) -> None:
        self.points = points.at(positions.get(NAME)) if points else np.empty((0, 2))
        self.automatic: set[str] = set()
        for slider in sliders:
            position = positions[slider.name]
            if position is None and slider.automatic is not None:
                self.automatic.add(slider.name)
                self[slider.name] = float(slider.automatic)
            else:
                stop = np.clip(int(position or 0), 0, len(slider.stops) - 1)
                self[slider.name] = float(slider.stops[stop])

    def or_auto(self, name: str) -> float | Literal["auto"]:
        """The value that the user chose, or "auto"."""
        return "auto" if name in self.automatic else self[name]


def alpha_slider(**options: Any) -> Slider:
    """The slider named "alpha". `options` are further fields of `Slider`."""
    defaults: dict[str, Any] = {
        "label": "Robustness α",
        "stops": ALPHAS,
        "describe": lambda alpha: f"{round(alpha, 3):g}",
        "help": "At 0 every point counts in full. The higher α, the less far points count.",
    }
    return Slider("alpha", **defaults | options)


def log_stops(low: float, high: float, count: int = 61) -> tuple[float, ...]:
    """Stops in equal ratios from `low` to `high`, rounded to three digits."""
    return tuple(sorted({float(f"{stop:.3g}") for stop in np.geomspace(low, high, count)}))
