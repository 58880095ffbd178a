"""Which columns of a table can be analysed."""

import pandas as pd

from dpd_app.dataset import ROW_NUMBER


def numeric_columns(frame: pd.DataFrame) -> list[str]:
    """The columns that can be y: numbers or yes/no, not all missing."""
    return _of_kind(frame, "biuf")


def x_columns(frame: pd.DataFrame) -> list[str]:
    """What can be x: dates, numbers and the row number."""
    return [*_of_kind(frame, "Mbiuf"), ROW_NUMBER]


def _of_kind(frame: pd.DataFrame, kinds: str) -> list[str]:
    return [name for name, cells in frame.items() if cells.dtype.kind in kinds and cells.count()]
