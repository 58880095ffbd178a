"""The controls that choose the session's data: a simulation, an example or the user's file."""

import functools

import pandas as pd
import streamlit as st

import dpd_core as dpd
from dpd_app import columns, designs, settings, upload
from dpd_app.dataset import ROW_NUMBER, Dataset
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
    if source == "simulation":
        return designs.simulated(designs.controls(default))  # type: ignore[type-var]
    if source == "file" and file:
        return _file_controls(file, wants_x)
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
    example = dpd.EXAMPLES[name]
    start = example.x, example.y
    data = _example(name, *_column_controls(_example_frame(name), name, start, wants_x))
    st.caption(data.caption)
    return data


def _file_controls(file: upload.Upload, wants_x: bool) -> Dataset:
    frame, notes = file.table.frame, tuple(file.table.notes)
    x, y = _column_controls(frame, "file", file.table.suggest_columns(), wants_x)
    return file.datasets.get((x, y), lambda: Dataset(file.name, frame, y, x, notes, private=True))


def _column_controls(
    frame: pd.DataFrame, prefix: str, start: tuple[str | None, str | None], wants_x: bool
) -> tuple[str | None, str]:
    with st.container(horizontal=True):
        x = None
        if wants_x:
            options = columns.x_columns(frame)
            x = settings.choice(
                "x column", f"{prefix}_x", options, start[0] or ROW_NUMBER, help="Numbers or dates."
            )
        label, options = "y column" if wants_x else "Column", columns.numeric_columns(frame)
        y = settings.choice(label, f"{prefix}_y", options, start[1], help="The values to analyse.")
    return x, y


@functools.cache
def _example_frame(name: str) -> pd.DataFrame:
    frame = dpd.load_example(name)
    return frame.set_axis(frame.index + 1)


@functools.cache
def _example(name: str, x: str | None, y: str) -> Dataset:
    example = dpd.EXAMPLES[name]
    caption = f"{example.description} Source: {example.credit}"
    return Dataset(example.title, _example_frame(name), y, x, caption=caption)
