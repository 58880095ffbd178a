"""Keeping the rows where one column has certain values."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st

from dpd_app import code, settings
from dpd_app.dataset import Dataset, per_dataset

EVERY_ROW = "(keep every row)"
MAX_NUMBERS = 30  # a column of more distinct numbers is filtered by a range
MAX_WORDS = 5000  # of more distinct words, the commonest are offered


@dataclass(frozen=True)
class OneOf:
    column: str
    values: tuple[str | float, ...]

    def mask(self, frame: pd.DataFrame) -> pd.Series:
        return frame[self.column].isin(self.values)

    def code(self) -> str:
        return f"frame[{self.column!r}].isin({code.literal(self.values)})"

    def __str__(self) -> str:
        return f"“{self.column}” is {' or '.join(map(_shown, self.values))}"


@dataclass(frozen=True)
class Between:
    """Both ends are included. They are numbers, or whole days such as "2024-01-31"."""

    column: str
    low: str | float
    high: str | float

    def mask(self, frame: pd.DataFrame) -> pd.Series:
        cells = frame[self.column]
        cells = cells.dt.normalize() if isinstance(self.low, str) else cells
        return cells.between(self.low, self.high)

    def code(self) -> str:
        days = ".dt.normalize()" if isinstance(self.low, str) else ""
        return f"frame[{self.column!r}]{days}.between({self.low!r}, {self.high!r})"

    def __str__(self) -> str:
        return f"“{self.column}” is from {_shown(self.low)} to {_shown(self.high)}"


Filter = OneOf | Between


def controls(data: Dataset, prefix: str) -> Filter | None:
    """Draw the controls, and return their filter unless it would keep everything."""
    column = settings.choice(
        "Filter by", f"{prefix}_filter", [EVERY_ROW, *data.frame],
        help="Analyse only the rows where this column has the values that you choose.",
    )  # fmt: skip
    name = f"{prefix}_keep_{column}"
    with st.container(horizontal=True):
        if column == EVERY_ROW:
            return None
        cells, levels = data.frame[column], _levels(data, column)
        if levels is not None:
            values = settings.several(
                "Keep", name, levels, [], format_func=_shown, placeholder="Every value",
                help="Rows with any of these values are kept.",
            )  # fmt: skip
            return OneOf(column, values) if values else None
        whole, ends = _ends(cells), []
        for label, start in zip(("From", "To"), whole, strict=True):
            setting, help = f"{name}_{label.lower()}", "This end is included."
            ends.append(
                settings.day(label, setting, start, help=help)
                if isinstance(start, str)
                else settings.number(label, setting, -1e300, 1e300, start, format="%g", help=help)
            )
        return None if ends == whole else Between(column, *ends)


@per_dataset
def _levels(data: Dataset, column: str) -> list[str | float] | None:
    """The values to choose from, or None if the column is filtered by a range."""
    counts, kind = data.frame[column].value_counts(), data.frame[column].dtype.kind
    if len(counts) > {"M": 0, "f": MAX_NUMBERS, "i": MAX_NUMBERS}.get(kind, len(counts)):
        return None
    return counts.index[:MAX_WORDS].sort_values().tolist()


def _ends(cells: pd.Series) -> list[str | float]:
    ends = cells.min(), cells.max()
    return [end.date().isoformat() if cells.dtype.kind == "M" else float(end) for end in ends]


def _shown(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:.15g}"
