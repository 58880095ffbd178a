"""The entry point: from a path or buffer to a `Table`."""

import codecs
import os
from collections.abc import Iterable
from numbers import Integral
from typing import IO, Any

from dpd_core.data.reading import text, workbook
from dpd_core.data.reading.columns import build_frame
from dpd_core.data.reading.grid import MAX_BYTES, check_size
from dpd_core.data.reading.layout import find_layout
from dpd_core.data.reading.table import Account, Table
from dpd_core.inputs import InputError, check_choice

Source = str | os.PathLike[str] | bytes | IO[bytes] | IO[str]


def read_table(
    source: Source,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header_row: int | None = None,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    missing: Iterable[str | float] | str | float = (),
) -> Table:
    """Read delimited text or a workbook (xlsx, xls, ods), whatever its name.

    Options left at None are decided from the content, and reported in `Table.options`.

    Args:
        source: A path, the file's bytes or an open file. Pass pasted cells in an `io.StringIO`.
        sheet: The name of a workbook's sheet.
        encoding: Such as "cp1251"; UTF-8, UTF-16 and Windows-1252 are recognised.
        separator: One character; " " for any run of blanks, "" for a single column.
        header_row: The line of the column names, from 1; 0 if there is none.
        decimal: "." or ",".
        dayfirst: Whether 01/02/2024 is 1 February.
        missing: Codes that stand for a missing value, such as -999 or "n.d.".

    Raises:
        InputError: The file is empty, binary, cut off or past a limit.

    >>> table = read_table(b"Run 7\\ndose;signal\\n0,5;1.003,5\\n1,5;n.d.\\n2,5;7\\n")
    >>> table.frame["signal"].to_dict()
    {3: 1003.5, 4: nan, 5: 7.0}
    >>> table.options["decimal"], table.unusable["text"].tolist()
    (',', ['n.d.'])
    """
    account = Account(
        {
            "sheet": sheet,
            "encoding": encoding,
            "separator": separator,
            "header_row": header_row,
            "decimal": decimal,
            "dayfirst": dayfirst,
        }
    )
    _check_options(account.options)
    codes = (
        list(missing)
        if isinstance(missing, Iterable) and not isinstance(missing, str)
        else [missing]
    )
    content = _content(source)
    sheets: list[str] = []
    if isinstance(content, bytes) and workbook.is_workbook(content):
        account.options.update(encoding=None, separator=None)
        grid, sheets = workbook.workbook_grid(content, account)
    else:
        account.options["sheet"] = None
        decoded = text.decode(content, account) if isinstance(content, bytes) else content
        grid = text.text_grid(decoded, account)
    layout = find_layout(grid, account)
    check_size(layout.body.lines.size, len(layout.names), text.MAX_CELLS, spare_rows=0)
    frame, unusable = build_frame(layout, codes, account)
    notes = [*account.doubts.values(), *account.notes]
    return Table(frame, notes, account.options, account.doubts, unusable, sheets)


def _check_options(options: dict[str, Any]) -> None:
    for name, choices in [("decimal", (".", ",")), ("dayfirst", (True, False))]:
        if options[name] is not None:
            check_choice(options[name], name, choices)
    separator, row, encoding = options["separator"], options["header_row"], options["encoding"]
    if separator is not None and separator not in [*text.SEPARATORS, *"!#$%&*/:=@\\^_~"]:
        raise InputError(f"separator must be a tab, blank or punctuation mark, not {separator!r}.")
    if row is not None and (not isinstance(row, Integral) or int(row) < 0):
        raise InputError(f"header_row must be a line number, or 0 for no header, not {row!r}.")
    try:
        codecs.lookup(encoding or "utf-8")
    except (LookupError, TypeError):
        raise InputError(f"There is no encoding named {encoding!r}.") from None


def _content(source: Source) -> bytes | str:
    content: bytes | str
    if isinstance(source, str | os.PathLike):
        try:
            with open(source, "rb") as file:
                content = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise InputError(f"Cannot open {str(source)[:200]!r}: {error.strerror}.") from None
    elif isinstance(source, bytes | bytearray | memoryview):
        content = bytes(source)
    elif hasattr(source, "read"):
        if source.seekable():
            source.seek(0)
        content = source.read(MAX_BYTES + 1)
    else:
        raise InputError(f"Expected a path, bytes or an open file, not {type(source).__name__}.")
    if len(content) > MAX_BYTES:
        raise InputError(f"The file is larger than the limit of {MAX_BYTES >> 20} MB.")
    if not content:
        raise InputError("The file is empty.")
    return content
