"""Which columns of a table can be analysed, and which to start with."""

import pandas as pd

from dpd_app.dataset import ROW_NUMBER


def numeric_columns(frame: pd.DataFrame) -> list[str]:
    """The columns that can be y: numbers or yes/no, not all missing."""
    return _of_kind(frame, "biuf")


def x_columns(frame: pd.DataFrame) -> list[str]:
    """What can be x: dates, numbers and the row number."""
    return [*_of_kind(frame, "Mbiuf"), ROW_NUMBER]


def suggested(frame: pd.DataFrame) -> tuple[str, str]:
    """A likely x and y: a date or the first measurement, and the next measurement."""
    numbers = numeric_columns(frame)
    varying = [name for name in numbers if frame[name].min() != frame[name].max()] or numbers
    measured = [name for name in varying if not _counts_rows(frame[name])] or varying
    if {"x", "y"} <= set(numbers):
        return "x", "y"
    if dates := _of_kind(frame, "M"):
        return dates[0], measured[0]
    if len(measured) > 1:
        return measured[0], measured[1]
    return next((name for name in varying if name != measured[0]), ROW_NUMBER), measured[0]


def _of_kind(frame: pd.DataFrame, kinds: str) -> list[str]:
    return [name for name, cells in frame.items() if cells.dtype.kind in kinds and cells.count()]


def _counts_rows(column: pd.Series) -> bool:
    return column.dtype.kind != "b" and bool((column.diff().iloc[1:] == 1).all())
