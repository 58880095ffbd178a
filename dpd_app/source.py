"""The controls that choose the session's data: a simulation, an example or the user's file."""

import functools

import streamlit as st

import dpd_core as dpd
from dpd_app import columns, designs, reading, settings, upload
from dpd_app.dataset import Dataset
from dpd_app.designs import CurveDesign, SampleDesign

_SOURCES = {"simulation": "Simulation", "example": "Real example", "file": "My file"}


def controls(default: CurveDesign | SampleDesign) -> Dataset:
    """Draw the controls and return the chosen data.

    The type of `default` says whether the page wants x and y or one variable, and its value is
    the simulation to show until the user picks something.
    """
    wants_x = isinstance(default, CurveDesign)
    upload.control()
    file = upload.current()
    offered = [name for name in _SOURCES if file or name != "file"]
    source = settings.switch(
        "Source", "source", offered, format_func=_SOURCES.get, help="All pages use these data."
    )
    if source != "file" and st.session_state.get("last source") == "file":
        settings.forget("group")  # these quote the file, and would go out in a link to other data
    st.session_state["last source"] = source
    if source == "simulation":
        return designs.simulated(designs.controls(default))  # type: ignore[type-var]
    if source == "file" and file:
        return columns.controls(reading.controls(file), "file", wants_x)
    return _example_controls(wants_x)


def _example_controls(wants_x: bool) -> Dataset:
    name = settings.choice(
        "Example",
        "example",
        dpd.EXAMPLES,
        "motor" if wants_x else "newcomb",
        format_func=lambda name: dpd.EXAMPLES[name].title,
        help="Public data sets. The first four have an x and a y; the rest are one variable.",
    )
    settings.stored()["example"] = name  # so that the next page shows the same one
    data = columns.controls(_example(name), name, wants_x)
    st.caption(data.caption)
    return data


@functools.cache
def _example(name: str) -> Dataset:
    example, frame = dpd.EXAMPLES[name], dpd.load_example(name)
    return Dataset(
        example.title,
        frame.set_axis(frame.index + 1),
        example.y,
        example.x,
        caption=f"{example.description} Source: {example.credit}",
        code=(f"frame = dpd.load_example({name!r})", "frame.index += 1"),
    )
