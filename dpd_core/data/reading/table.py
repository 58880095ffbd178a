"""What reading a file gives: the rows, and an account of how they were read."""

import re
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

_COUNTER = re.compile(r"(?i)(.*[ _])?(id|no\.?|nr\.?|#|index|row|record)|column 1|unnamed.*")
_TIME = re.compile(r"(?i)x|t|(time|year|day|age|dose|hour|minute|second)s?([ _(\[].*)?")

# The values of some options, in plain words.
WORDS: dict[str, dict[Any, str]] = {
    "separator": {
        ",": "commas",
        ";": "semicolons",
        "\t": "tabs",
        " ": "blanks",
        "|": "bars",
        ":": "colons",
        "": "one column",
    },
    "decimal": {".": "decimal point", ",": "decimal comma"},
    "dayfirst": {True: "day first", False: "month first"},
}


@dataclass
class Account:
    """What the steps of reading decided and noticed. See `Table` for the fields."""

    options: dict[str, Any]
    notes: list[str] = field(default_factory=list)
    doubts: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """A file's rows and how they were read.

    Attributes:
        frame: Columns of floats, datetimes or text. The index, named "row", is each row's line
            in the file or row in the sheet, counted from 1.
        notes: Sentences on what was skipped, converted or doubtful. They quote the file's text.
        options: What was used for `sheet`, `encoding`, `separator`, `header_row`, `decimal` and
            `dayfirst`; None where one does not apply. Each is a keyword of `read_table`.
        doubts: For each option that the file leaves open, a sentence with both readings.
        unusable: The cells that became missing values, in the columns row, column and text.
        sheets: A workbook's sheet names.
    """

    frame: pd.DataFrame
    notes: list[str]
    options: dict[str, Any]
    doubts: dict[str, str]
    unusable: pd.DataFrame
    sheets: list[str]

    @property
    def format(self) -> str:
        """The main options in words, such as "semicolons, decimal comma, header in row 2"."""
        sheet, row = self.options["sheet"], self.options["header_row"]
        parts = [] if sheet is None else [f"sheet “{sheet}”"]
        parts += [
            words.get(value, f"“{value}” between cells")
            for name, words in WORDS.items()
            if (value := self.options[name]) is not None
        ]
        return ", ".join([*parts, f"header in row {row}" if row else "no header"])

    def suggest_columns(self) -> tuple[str | None, str | None]:
        """A likely x and y. x is None for a single variable, and y too if nothing is numeric."""
        head = self.frame.iloc[:: max(1, len(self.frame) // 2000)]
        levels = head.nunique()
        dates = [name for name in head.select_dtypes("datetime") if levels[name] > 1]
        numeric = [name for name in head.select_dtypes("number") if levels[name]]
        counters = [n for n in numeric if _COUNTER.fullmatch(n) and levels[n] == head[n].count()]
        measured = [name for name in numeric if name not in counters] or numeric
        # Constants and yes/no columns are labels more often than measurements.
        measured = [name for name in measured if levels[name] > 2 or name == "y"] or measured
        if not measured:
            return None, None
        if dates:
            x = max(dates, key=levels.get)
        elif len(measured) > 1:
            x = next(filter(_TIME.fullmatch, measured), measured[0])
        else:
            x = next((name for name in counters if name not in measured), None)
        others = [name for name in measured if name != x]
        return x, next((name for name in others if name.lower() == "y"), others[0])

    def __repr__(self) -> str:
        rows, columns = self.frame.shape
        title = f"Table of {rows:,} rows and {columns:,} columns ({self.format})"
        return "\n".join([title, repr(self.frame.head()), *(f"Note: {n}" for n in self.notes)])
