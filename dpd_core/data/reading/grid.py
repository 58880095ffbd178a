"""A file's cells before any is interpreted, and the limits on their number."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dpd_core.inputs import Floats, InputError, Mask

MAX_BYTES = 100 * 2**20
MAX_ROWS = 2_000_000
MAX_COLUMNS = 1_000
# The separator and the header are decided from this many rows at the top.
HEAD = 300

Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Grid:
    """Columns of trimmed text, "" where empty, with each row's line in the file.

    `fields` is the number of fields on each line of a text file. `stored` holds the numbers that
    a workbook stores as numbers, NaN elsewhere: no decimal mark applies to them.
    """

    columns: list[pa.Array]
    lines: Integers
    fields: Integers | None = None
    stored: list[Floats] | None = None

    def rows(self, start: int, stop: int) -> list[list[str]]:
        cells = (column[start:stop].to_pylist() for column in self.columns)
        return [list(row) for row in zip(*cells, strict=True)]

    def keep(self, wanted: Mask | slice) -> "Grid":
        if not isinstance(wanted, slice) and wanted.all():
            return self
        return Grid(
            [c[wanted] if isinstance(wanted, slice) else c.filter(wanted) for c in self.columns],
            self.lines[wanted],
            None if self.fields is None else self.fields[wanted],
            None if self.stored is None else [numbers[wanted] for numbers in self.stored],
        )


def check_size(rows: int, columns: int, max_cells: int, spare_rows: int = HEAD) -> None:
    """Refuse a table past the limits. `spare_rows` allows for the lines above the data."""
    for count, spare, limit, what in [
        (rows, spare_rows, MAX_ROWS, "rows"),
        (columns, 0, MAX_COLUMNS, "columns"),
        (rows * columns, 0, max_cells, "cells"),
    ]:
        if count > limit + spare:
            raise InputError(f"The file has {count:,} {what}; the limit is {limit:,}.")


def filled(cells: pa.Array) -> Mask:
    return pc.binary_length(cells).to_numpy() > 0


def matches(cells: pa.Array, pattern: str) -> Mask:
    """Which cells match the whole pattern, in any letter case."""
    found = pc.match_substring_regex(cells, f"(?i)^(?:{pattern})$")
    return found.fill_null(False).to_numpy(zero_copy_only=False)


def rewrite(cells: pa.Array, pattern: str, replacement: str) -> pa.Array:
    return pc.replace_substring_regex(cells, f"(?i){pattern}", replacement, max_replacements=1)


def sample(cells: pa.Array, size: int = 500) -> pa.Array:
    """Filled cells from all along a column."""
    at = np.flatnonzero(filled(cells))
    if at.size > size:
        at = at[np.linspace(0, at.size - 1, size).astype(int)]
    return cells.take(at)
