"""Tables as CSV files that a spreadsheet opens safely, at full precision."""

import codecs
from collections.abc import Mapping

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import ArrayLike

from dpd_app.dataset import Dataset, unused_name

# A spreadsheet runs a cell that starts with one of =+-@. Where the list separator is a semicolon,
# it also starts a new cell after one, and after a tab or line break, whatever the quotes.
_FORMULA = r"""(^|[;\t\r\n])([\s"]*[=+\-@])"""


def rows_with(data: Dataset, results: Mapping[str, ArrayLike]) -> pd.DataFrame:
    """The user's row numbers and columns, followed by results, whose names give way to theirs."""
    table = joined(data.frame.reset_index(drop=True), results)
    table.insert(0, unused_name("row", table), data.frame.index)
    return table


def joined(table: pd.DataFrame, results: Mapping[str, ArrayLike]) -> pd.DataFrame:
    """The table with further columns, renamed where it has one of that name."""
    return table.assign(**{unused_name(name, table): cells for name, cells in results.items()})


def to_csv(table: pd.DataFrame) -> bytes:
    """UTF-8, with the mark by which Excel knows it. Arrow writes ten times faster than pandas."""
    names = _defused(pa.array(map(str, table), pa.string())).to_pylist()
    file = pa.BufferOutputStream()
    file.write(codecs.BOM_UTF8)
    pyarrow.csv.write_csv(pa.table([_cells(cells) for _, cells in table.items()], names), file)
    return file.getvalue().to_pybytes()


def _cells(cells: pd.Series) -> pa.Array:
    array = pa.array(cells, from_pandas=True)
    if pa.types.is_timestamp(array.type):
        # Spreadsheets show needless fractions of a second in place of the date.
        for unit, shorter in ("D", pa.date32()), ("s", pa.timestamp("s")):
            if cells.dt.floor(unit).equals(cells):
                return array.cast(shorter)
    is_text = pa.types.is_string(array.type) or pa.types.is_large_string(array.type)
    return _defused(array) if is_text else array


def _defused(texts: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(texts, _FORMULA, r"\1'\2")
