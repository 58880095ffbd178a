"""From a whole table to the data that a page analyses: its columns, rows and logs."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import streamlit as st

from dpd_app import filters, settings
from dpd_app.dataset import ROW_NUMBER, Dataset, per_dataset, unused_name, with_second_predictor
from dpd_core import InputError


@dataclass(frozen=True)
class Choice:
    """What to take from a table. `logs` names the columns among x and y to take logs of."""

    x: str | None
    y: str
    logs: tuple[str, ...] = ()
    rows: filters.Filter | None = None


def controls(whole: Dataset, prefix: str, wants_x: bool) -> Dataset:
    """Draw the controls, which start at the columns of `whole`, and return the chosen data."""
    numeric, x = numeric_columns(whole), None
    with st.container(horizontal=True):
        if wants_x:
            options, start = [*_of_kind(whole, "Mbiuf"), ROW_NUMBER], whole.x_name or ROW_NUMBER
            x = settings.choice("x column", f"{prefix}_x", options, start, help="Numbers or dates.")
        label = "y column" if wants_x else "Column"
        y = settings.choice(
            label, f"{prefix}_y", numeric, whole.y_name, help="The values to analyse."
        )
    with st.expander("Filter rows, take logs", key="prepare"):
        rows = filters.controls(whole, prefix)
        offered = {"x": x, "y": y} if x in numeric else {"y": y}
        with st.container(horizontal=True):
            logs = {
                name: settings.toggle(
                    f"Log of {axis}" if wants_x else "Log of the values", f"{prefix}_log_{axis}",
                    help="The natural logarithm. Values of 0 or less count as missing.",
                )
                for axis, name in offered.items()
            }  # fmt: skip
    return chosen(whole, Choice(x, y, tuple(name for name in logs if name and logs[name]), rows))


def second_predictor(data: Dataset) -> Dataset:
    """Draw the choice of a second predictor, if there are other columns, and return the data."""
    others = [name for name in _of_kind(data, "Mbiuf") if name not in (data.x_name, data.y_name)]
    if data.simulation or not others:
        return data
    name = settings.choice(
        "Second predictor", "file_x2", [None, *others], label_visibility="collapsed", width=220,
        format_func=lambda name: f"Second predictor: {name}" if name else "No second predictor",
        help="Fit a surface over x and this column.",
    )  # fmt: skip
    return data if name is None else with_second_predictor(data, name)


def numeric_columns(data: Dataset) -> list[str]:
    """The columns that can be y: numbers or yes/no, not all missing."""
    return _of_kind(data, "biuf")


@per_dataset
def chosen(whole: Dataset, choice: Choice) -> Dataset:
    """The data set of a choice, with the notes and the code for each step."""
    frame, notes, code = whole.frame, list(whole.notes), list(whole.code)
    if rows := choice.rows:
        frame = frame[rows.mask(frame)]
        if frame.empty:
            raise InputError(f"There is no row where {rows}. Change the filter.")
        notes.append(f"Kept the {len(frame):,} of {len(whole.frame):,} rows where {rows}.")
        code.append(f"frame = frame[{rows.code()}]")
    logged: dict[str | None, str] = {}
    for name in choice.logs:
        logged[name] = new = unused_name(f"log({name})", frame)
        frame = frame.assign(**{new: _log(frame[name], notes)})
        code.append(f"frame[{new!r}] = np.log(frame[{name!r}].where(frame[{name!r}] > 0))")
    return Dataset(
        whole.title,
        frame,
        logged.get(choice.y, choice.y),
        logged.get(choice.x, choice.x),
        tuple(notes),
        whole.caption,
        private=whole.private,
        format=whole.format,
        code=tuple(code),
    )


def _log(values: pd.Series, notes: list[str]) -> pd.Series:
    if not (values > 0).any():
        raise InputError(f"“{values.name}” has no value above 0, so it has no logs.")
    if len(lost := values.index[values <= 0]):
        notes.append(
            f"Values of “{values.name}” that are 0 or less have no log, and count as missing: "
            f"{len(lost):,}, first in row {lost[0]:,}."
        )
    return np.log(values.where(values > 0))


@per_dataset
def _of_kind(data: Dataset, kinds: str) -> list[str]:
    columns = data.frame.items()
    return [name for name, cells in columns if cells.dtype.kind in kinds and cells.count()]
