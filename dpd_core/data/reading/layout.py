"""Finding the table in a grid: titles, the row of names, units, the data, totals."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from dpd_core.data.reading import dates, numbers
from dpd_core.data.reading.grid import HEAD, Grid, filled
from dpd_core.data.reading.table import Account
from dpd_core.inputs import InputError, Mask

_VALUE = re.compile(f"{numbers.NUMBER_LIKE}|{dates.DATE_LIKE}|{dates.CLOCK}", re.IGNORECASE)
_BLANK = re.compile(rf"{numbers.MISSING}|n\.[ad]\.|#[A-Z/0]+[!?]", re.IGNORECASE)
_UNIT = re.compile(rf"[(\[].*[)\]]|{numbers.UNIT}|-|units?|[dmy/.\-]{{8,}}.*", re.IGNORECASE)
_SPOILT = re.compile(r".* [\d.,]+|err|lost|missing|failed|unknown|nd|bdl|lod", re.IGNORECASE)
_SUMMARY = re.compile(
    r"(grand |sub)?(totale?s?|sum|summe|gesamt|somme|totaal|mean|average|avg|mittelwert|moyenne"
    r"|median|min(imum)?|max(imum)?|count|sd|std\.? ?(dev)?|stdev)\W*(\(.*\))?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Layout:
    """The data rows with a name for each column; "" where the file gives none.

    `misfits` marks rows whose number of fields leaves open which value is in which column.
    """

    names: list[str]
    body: Grid
    misfits: Mask


def is_value(cell: str) -> bool:
    """Whether the text looks like a number, date or time."""
    return len(cell) < 60 and _VALUE.fullmatch(cell) is not None


def find_layout(grid: Grid, account: Account) -> Layout:
    grid = grid.keep(np.logical_or.reduce([filled(column) for column in grid.columns]))
    if not grid.lines.size:
        raise InputError("The file is empty.")
    given = account.options["header_row"]
    if given is None:
        header, start = _find_header(grid, account)
    elif given == 0:
        header, start = None, 0
    elif given in grid.lines:
        header = int(np.searchsorted(grid.lines, given))
        start = header + 1
    else:
        raise InputError(f"Row {given:,} is empty or past the end, so it cannot be the header.")
    names = [""] * len(grid.columns) if header is None else grid.rows(header, header + 1)[0]
    names = [" ".join(unicodedata.normalize("NFC", name).split()) for name in names]
    below = grid.rows(start, start + 3)
    if header is not None and any(is_value(cell) for row in below for cell in row):
        start += len(list(takewhile(_is_units, below)))
    stop = _find_end(grid, start)
    if start >= stop:
        raise InputError("The file has no rows of data below its column names.")

    account.options["header_row"] = 0 if header is None else int(grid.lines[header])
    if header is None and given is None:
        account.notes.append("Found no row of column names, so the columns are numbered.")
    for skipped, what in [
        (grid.lines[: start if header is None else header], "above the table"),
        (grid.lines[start if header is None else header + 1 : start], "below the column names"),
        (grid.lines[stop:], "of totals or remarks below the data"),
    ]:
        if skipped.size:
            span = f"row {skipped[0]}" if skipped.size == 1 else f"rows {skipped[0]}–{skipped[-1]}"
            account.notes.append(f"Skipped {span} {what}.")
    body = grid.keep(slice(start, stop))
    if grid.fields is None or body.fields is None:
        return Layout(names, body, np.zeros(body.lines.size, bool))

    width = int(np.bincount(body.fields).argmax())
    named = width if header is None else int(grid.fields[header])
    if any(filled(column).mean() > 0.5 for column in body.columns[named:width]):
        if width == named + 1 and _has_row_labels(body):
            names = ["", *names[:-1]]
        elif given is None:
            raise InputError(
                f"Line {grid.lines[header]} has {named} column names, but most rows have {width} "
                "fields. If numbers contain the separator, save the file with another one; "
                "otherwise name every column."
            )
        named = width
    misfits = body.fields > max(width, named)
    for column in body.columns[named:width]:
        misfits |= filled(column)
    if account.options["separator"] == " ":
        misfits |= body.fields < width
    return Layout(names, body, misfits)


def _has_row_labels(body: Grid) -> bool:
    """Whether the first column may lack a name: R's row names, or a date before its time."""
    first = [row[0] for row in body.rows(0, 20)]
    counting = first == [str(k + 1) for k in range(len(first))]
    return counting or not any(re.fullmatch(r"-?[\d.]+", cell) for cell in first)


def _is_units(row: list[str]) -> bool:
    cells = [cell for cell in row if cell]
    units = sum(_UNIT.fullmatch(cell) is not None for cell in cells)
    # A first cell such as "A" or "m" on its own is more likely a label.
    measured = any(map(_UNIT.fullmatch, row[1:] or row))
    return measured and 2 * units >= len(cells) and not any(map(is_value, cells))


def _classify(rows: list[list[str]]) -> tuple[Mask, Mask]:
    """Which cells are values, and which are words."""
    value = np.array([[is_value(cell) for cell in row] for row in rows])
    blank = np.array([[not cell or bool(_BLANK.fullmatch(cell)) for cell in row] for row in rows])
    return value, ~value & ~blank


def _find_header(grid: Grid, account: Account) -> tuple[int | None, int]:
    """The positions of the row of names, if there is one, and of the first row of data."""
    rows = grid.rows(0, HEAD)
    value, word = _classify(rows)
    lower = slice(len(rows) // 2, None)
    numeric = value[lower].any(0) & (value[lower].sum(0) >= word[lower].sum(0))
    if not numeric.any():
        return 0, 1
    in_use = np.count_nonzero((value | word)[lower], axis=0) > 0
    values, words = value[:, numeric].sum(1), word[:, numeric].sum(1)
    sizes = np.array([[bool(cell) for cell in row] for row in rows])[:, in_use].sum(1)
    wide = sizes > np.median(sizes[lower]) / 2
    # A line such as "Interval, 10" above the table has a word where the data have a number.
    keyed = word[:, in_use.argmax()]
    labels = words > values
    data = (values > words) & wide & ~(keyed & numeric[in_use.argmax()])
    first = int(data.argmax() if data.any() else (values > 0).argmax())
    # Where the data start with a word too, such lines show by the fuller row of names after them.
    for k in range(first + 1, min(first + 30, len(rows) // 2 + 2, len(rows) - 1)):
        apart = grid.lines[k] > grid.lines[k - 1] + 1 or sizes[k] > sizes[:k].max()
        names_here = not values[k] and words[k] == numeric.sum() and wide[k] and apart
        if names_here and keyed[:k].all() and data[k + 1]:
            first = k + 1
            break

    distinct = {
        k: len({cell for cell, used in zip(rows[k], in_use, strict=True) if cell and used})
        for k in range(first)
        if labels[k] and (wide[k] or not keyed[k])
    }
    if not distinct:
        if _is_years(rows[first], rows[first + 1 :], numeric):
            return first, first + 1
        # Names that are mostly numbers, as in "wavelength, 1, 2", or too few names.
        if first and keyed[first - 1] and numeric[in_use.argmax()] and sizes[first - 1] > 1:
            return first - 1, first
        if rows[0][0] == "" and rows[0][1:3] == ["0", "1"][: len(rows[0]) - 1]:
            return 0, 1
        return None, int((values > 0).argmax())
    block = [max(distinct)]
    while block[-1] - 1 in distinct and grid.lines[block[-1] - 1] == grid.lines[block[-1]] - 1:
        block.append(block[-1] - 1)
    named = [k for k in block if not _is_units(rows[k])] or block[-1:]
    if len(named) > 1 and _is_spoilt_data(rows[named[0]], rows[first:], numeric):
        named = [*named[1:], named[0]]
    units = {k: sum(_UNIT.fullmatch(cell) is not None for cell in rows[k]) for k in named}
    header = max(named, key=lambda k: (distinct[k], -units[k]))
    for k in named:
        if k != header and len(set(rows[k]) - {""}) == distinct[header] > 1:
            account.doubts["header_row"] = (
                f"Took the column names from row {grid.lines[header]}; "
                f"they could also be in row {grid.lines[k]}."
            )
    return header, header + 1


def _is_spoilt_data(row: list[str], below: list[list[str]], numeric: Mask) -> bool:
    """Whether a row of words is data after all, as "North, lost" or "about 5" are."""
    spoilt = all(_SPOILT.fullmatch(row[k]) for k in np.flatnonzero(numeric))
    return spoilt or any(row[0] == other[0] != "" for other in below)


def _is_years(row: list[str], below: list[list[str]], numeric: Mask) -> bool:
    """Whether the row names its columns by year."""

    def years(cells: list[str]) -> bool:
        return all(re.fullmatch(r"(19|20)\d\d", cells[k]) for k in np.flatnonzero(numeric))

    return numeric.sum() > 1 and years(row) and not any(map(years, below))


def _find_end(grid: Grid, start: int) -> int:
    """The position after the last row of data, before any totals and remarks."""
    stop = grid.lines.size
    rows = grid.rows(max(start, stop - 40), stop)
    if len(rows) < 3:
        return stop
    value, word = _classify(rows)
    numeric = value.sum(0) > word.sum(0)
    labels = [next(cell for cell in row if cell) for row in rows]
    for k in range(len(rows) - 1, 0, -1):
        total = _SUMMARY.fullmatch(labels[k]) and labels.count(labels[k]) == 1
        alone = word[k].sum() == 1 and not value[k].any() and len(rows[k]) > 1
        remark = alone and (word[k, numeric].any() or labels[k].count(" ") > 1)
        if not (numeric.any() and (total or remark or labels[k] == "```")):
            break
        stop -= 1
    return stop
