"""Delimited text to a grid of cells."""

import csv
import re
from collections import Counter
from itertools import islice, takewhile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from bs4 import UnicodeDammit

from dpd_core.data.reading.grid import HEAD, MAX_BYTES, Grid, Integers, check_size
from dpd_core.data.reading.layout import is_value
from dpd_core.data.reading.table import Account
from dpd_core.inputs import InputError

# In order of preference. " " is any run of blanks, and "" is a file of one column.
SEPARATORS = ["\t", ";", ",", "|", " ", ""]
MAX_CELLS = MAX_BYTES // 2
_NO_SEPARATOR = "\x1f"


def decode(data: bytes, account: Account) -> str:
    given = account.options["encoding"]
    decoded = UnicodeDammit(data, [given] if given else [], user_encodings=["utf-8", "cp1252"])
    account.options["encoding"] = decoded.original_encoding
    return decoded.unicode_markup or ""


def text_grid(text: str, account: Account) -> Grid:
    _check_is_text(text[:4096])
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    ends_a_line = text.endswith("\n")
    # A large text is copied only where it changes.
    text = text.replace("\0", "").lstrip("\ufeff")
    if not re.fullmatch(r"\S\n", text[-2:]):
        text = text.rstrip("\n \x1a") + "\n"
    if text.isspace():
        raise InputError("The file is empty.")
    line_count = text.count("\n")
    check_size(line_count, 1, MAX_CELLS)

    head = [line[1] for line in islice(re.finditer("(.*)\n", text), HEAD)]
    top = "\n".join(head)
    if max(map(len, head)) > csv.field_size_limit():
        raise InputError("The file has a line too long for a table of up to 1,000 columns.")
    # Programs often write the column names as the last of some opening comments.
    for k, line in enumerate(takewhile(lambda line: line[:1] in "#`", head)):
        head[k] = re.sub(r"^(# ?(?=[^\W\d])|```\w*$)", "", line)
    declared = re.fullmatch(r'"?sep=(.)"?\W*', head[0])
    if declared:
        head[0] = ""
    if account.options["separator"] is None:
        account.options["separator"] = declared[1] if declared else _find_separator(head, account)
    separator = account.options["separator"]
    rows = [row for row in _split(head, separator) if any(row)] or [[""]]
    width, widest = _usual_width(rows), max(map(len, rows))
    if separator == " ":
        head = [_quote_spaced_names(line, width) for line in head]
    check_size(line_count, widest, MAX_CELLS)

    if "\n".join(head) != top:
        text = text.replace(top, "\n".join(head), 1)
    text = _tidy(text, separator)
    grid = _parse(text, separator or _NO_SEPARATOR, width, widest, line_count)
    if not ends_a_line:
        _check_last_line(grid, width)
    return grid


def _check_is_text(start: str) -> None:
    # A few NULs are the padding of fixed-width exports.
    controls = len(re.findall(r"[\x01-\x08\x0e-\x19]", start)) + start.count("\0") // 10
    if controls > len(start) / 50 or start.startswith("%PDF"):
        raise InputError("The file is binary, not a table. Save it as CSV (UTF-8) or xlsx.")
    if re.match(r'\s*(<[?!a-zA-Z][^>]*>\s*<[^<>]*>\s*<|\{\s*"|\[\s*[\[{])', start):
        raise InputError("The file is HTML, XML or JSON, not a table. Save it as CSV or xlsx.")


def _tidy(text: str, separator: str) -> str:
    """The text without the blanks that would add fields or hide an opening quote."""
    if separator == " ":
        lines = pc.utf8_trim_whitespace(pc.split_pattern(pa.array([text]), "\n").flatten())
        return "\n".join(pc.replace_substring_regex(lines, r"[ \t]{2,}|\t", " ").to_pylist())
    if separator and '"' in text:
        return re.sub(f'({re.escape(separator)}) +"(?!"[^{re.escape(separator)}\n])', r'\1"', text)
    return text


def _split(lines: list[str], separator: str) -> list[list[str]]:
    """Each line's fields. Lines are read apart, so that a stray quote spoils only one."""
    if separator == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    delimiter = separator or _NO_SEPARATOR
    return [next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) for line in lines]


def _usual_width(rows: list[list[str]]) -> int:
    counts = Counter(map(len, rows[len(rows) // 2 :]))
    return max(counts, key=lambda width: (counts[width], width))


def _find_separator(head: list[str], account: Account) -> str:
    """The separator that gives rows of one width, with the most numbers and dates in them."""
    lines = [line for line in head if line.strip()]
    body = [line.strip('" ') for line in lines[len(lines) // 2 :]]
    # Whole lines such as 1,5 or 1 200 may be single values: the line of names decides.
    single = sum(map(is_value, body)) >= 0.8 * len(body)
    names = [line for line in lines[: len(lines) // 2 + 1] if not is_value(line.strip('" '))]
    scores = {"": 0.0}
    for separator in SEPARATORS[:-1]:
        rows = _split(lines, separator)
        if not rows or (width := _usual_width(rows)) == 1:
            continue
        if single and names and all(len(row) != width for row in _split(names, separator)):
            continue
        cells = [cell.strip() for row in rows[len(rows) // 2 :] for cell in row[:50]]
        values = np.mean([is_value(cell) for cell in cells if cell] or [False])
        regular = np.mean([len(row) == width for row in rows])
        if separator != " ":
            scores[separator] = float(regular + values / 2)
        elif values and (names or not single):
            # Blanks also occur inside the cells of every other kind of file.
            scores[separator] = float(regular + values / 2) - 0.1
    best = max(scores, key=scores.__getitem__)
    if best == "," and single and not names:
        account.doubts["separator"] = (
            f"Read “{body[0]}” as two columns. If it is one number, choose no separator."
        )
    return best


def _quote_spaced_names(line: str, width: int) -> str:
    """In aligned text, keep a name such as "Time (s)" in one piece."""
    if '"' not in line and len(line.split()) > width:
        for gap in (r"\s{2,}|\t", r"\s+(?![(\[])"):
            if len(names := re.split(gap, line.strip())) == width:
                return " ".join(f'"{name}"' for name in names)
    return line


def _parse(text: str, delimiter: str, width: int, widest: int, line_count: int) -> Grid:
    """Arrow reads the rows of the usual width; the csv module reads those that it hands back."""
    odd: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        odd[row.number - 1] = row.text
        return "skip"

    data = text.encode(errors="replace")
    names = [str(k) for k in range(width)]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(data),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    )
    count = table.num_rows + len(odd)
    columns = [column.combine_chunks() for column in table.columns]
    fields = np.full(count, width)
    lines = np.arange(1, count + 1)
    try:
        if odd:
            rows = list(csv.reader(odd.values(), delimiter=delimiter))
            is_odd = np.zeros(count, bool)
            is_odd[list(odd)] = True
            fields[is_odd] = [_count_fields(row, width) for row in rows]
            order = np.where(is_odd, table.num_rows + is_odd.cumsum(), (~is_odd).cumsum()) - 1
            columns += [pa.repeat("", table.num_rows)] * (widest - width)
            for k, column in enumerate(columns):
                cells = pa.array([row[k] if k < len(row) else "" for row in rows], pa.string())
                columns[k] = pa.concat_arrays([column, cells]).take(order)
    except (csv.Error, ValueError):
        raise _open_quote(max(odd, key=lambda k: len(odd[k])) + 1) from None
    if count != line_count or text.count('"', text.rfind("\n", 0, -1) + 1) % 2:
        breaks = sum(pc.count_substring(column, "\n").to_numpy() for column in columns)
        lines += np.cumsum(breaks) - breaks
        _check_quotes(text, delimiter, np.union1d(lines[breaks > 0], lines[-1:]))
    if not text.isascii() or any(blank in text for blank in ' \t"' if blank != delimiter):
        columns = [pc.utf8_trim_whitespace(column) for column in columns]
    return Grid(columns, lines, fields)


def _count_fields(row: list[str], width: int) -> int:
    """The row's length, not counting empty fields past the usual width."""
    return max((k + 1 for k, cell in enumerate(row) if k < width or cell.strip()), default=0)


def _check_quotes(text: str, delimiter: str, starts: Integers) -> None:
    """Refuse a quote that is never closed: it would swallow the rows after it."""
    lines = text.split("\n")
    for start in starts:
        following = (lines[k] + "\n" for k in range(start - 1, len(lines)))
        try:
            list(islice(csv.reader(following, delimiter=delimiter, strict=True), 1))
        except csv.Error:
            raise _open_quote(start) from None


def _open_quote(line: int) -> InputError:
    return InputError(
        f"A quotation mark on line {line:,} is never closed. Remove it, or if the file was cut "
        "off, export it again."
    )


def _check_last_line(grid: Grid, width: int) -> None:
    """Refuse a file of complete rows that stops in the middle of one."""
    assert grid.fields is not None
    earlier = grid.fields[len(grid.fields) // 2 : -1]
    if earlier.size and grid.fields[-1] < width <= earlier.min():
        last = grid.rows(len(grid.lines) - 1, len(grid.lines))[0]
        if grid.fields[-1] > 1 or re.match(r"-?\d", last[0]):
            raise InputError(
                f"The file seems cut off: its last line, {grid.lines[-1]:,}, has "
                f"{grid.fields[-1]} of {width} fields. Export it again, or delete that line."
            )
