"""Places a live chart on the page, and keeps its sliders' values in the session's settings."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from dpd_app import settings
from dpd_app.dataset import Dataset
from dpd_app.live.frames import Frame, Scene
from dpd_app.live.points import NAME, Points
from dpd_app.live.service import SCENES
from dpd_app.live.sliders import Slider, Values

# Streamlit sends this with every run, so it only loads the real script, which the browser keeps.
_LOADER = """
export default function (component) {
  component.parentElement.style.minHeight = `${component.data.height}px`;
  const script = import(new URL("live/chart.js", window.location.href));
  const shown = script.then((module) => module.show(component));
  return () => shown.then((remove) => remove());
}
"""


def live_chart(
    key: str,
    sliders: Sequence[Slider],
    draw: Callable[[Values], Frame],
    *,
    data: Dataset | None = None,
    depends_on: Hashable = None,
    view: str = "",
    points: Points | None = None,
    height: int = 420,
) -> Values:
    """Show `draw(values)` beside the sliders, and return their values at the last release.

    `data`: with other data the zoom is reset, and sliders return to their automatic values.
    `depends_on`: everything but `data` that `draw` and the sliders depend on, such as a tuple
    of settings (`()` if there is nothing). Frames are then kept while it stays the same and,
    unless the data are an upload, shared between users. If omitted, frames last until the next
    run of the page, which is always right but slower.
    `view`: a name for what is drawn, if one chart has several views. Each keeps its own zoom.
    `points`: that the user may move. They are kept as the setting "<key>_points".
    `height`: of the figure, in pixels.
    """
    stored = settings.stored()
    names = {slider.name: slider.setting or f"{key}_{slider.name}" for slider in sliders}
    subject = data.subject if data else None
    if st.session_state.setdefault(f"{key}/subject", subject) != subject:
        st.session_state[f"{key}/subject"] = subject
        for slider in sliders:
            if slider.automatic is not None:
                stored.pop(names[slider.name], None)

    def remember() -> None:
        moved = st.session_state[key]["release"]["positions"]
        if points and NAME in moved:
            settings.stored()[f"{key}_{NAME}"] = points.position(moved[NAME])
        known = [slider for slider in sliders if slider.name in moved]
        values = Values(known, moved)
        for name in values:
            if name in values.automatic:
                settings.stored().pop(names[name], None)
            else:
                settings.stored()[names[name]] = values[name]

    identity = None if depends_on is None else (key, view, data and data.token, depends_on)
    # Nobody else will put points in the same places, so their frames are not worth sharing.
    shared = identity is not None and not points and not (data and data.private)
    scene = _kept(key, Scene(sliders, draw, identity, shared, points))
    positions: dict[str, Any] = {
        slider.name: slider.stored_position(stored.get(names[slider.name])) for slider in sliders
    }
    if points:
        positions[NAME] = points.position(stored.get(f"{key}_{NAME}"))
    release = st.session_state.get(key, {}).get("release") or {}
    st.components.v2.component("live_chart", js=_LOADER, isolate_styles=False)(
        key=key,
        on_release_change=remember,
        data={
            "token": scene.token,
            "sliders": [_describe(slider) for slider in sliders],
            "points": points and points.describe(),
            "positions": positions,
            "parts": scene.parts(positions),
            "release": release.get("id"),
            "subject": str(hash(subject)),
            "view": view,
            "height": height,
        },
    )
    return Values(sliders, positions, points)


def still_chart(
    key: str,
    figure: go.Figure,
    sentence: str = "",
    *,
    data: Dataset | None = None,
    height: int = 360,
) -> None:
    """Show a figure without sliders. Unlike `st.plotly_chart`, it neither blinks nor loses zoom."""
    live_chart(key, [], lambda _: Frame(figure, sentence), data=data, height=height)


def _kept(key: str, new: Scene) -> Scene:
    """The chart's scene. It keeps its token, and the browser its frames, while nothing changes."""
    scene = st.session_state.get(f"{key}/scene")
    if scene is None or new.identity is None or scene.identity != new.identity:
        scene = SCENES[new.token] = st.session_state[f"{key}/scene"] = new
    return scene


def _describe(slider: Slider) -> dict[str, Any]:
    return {
        "name": slider.name,
        "label": slider.label,
        "help": slider.help,
        "colour": slider.colour,
        "stops": [float(stop) for stop in slider.stops],
        "hasAutomatic": slider.automatic is not None,
    }
