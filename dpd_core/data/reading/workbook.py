"""A workbook's sheet to a grid of cells."""

import datetime
import io
import zipfile
import zlib
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from dpd_core.data.reading import trial
from dpd_core.data.reading.grid import HEAD, Grid, check_size
from dpd_core.data.reading.layout import is_value
from dpd_core.data.reading.table import Account
from dpd_core.inputs import InputError

MAX_UNPACKED = 400 * 2**20
MAX_CELLS = 10_000_000
_TOO_LARGE = (
    f"The workbook expands past the limit of {trial.MAX_MEMORY >> 30} GB. Delete any stray cells "
    "far from the table, or save the sheet as CSV."
)
_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLE))


def workbook_grid(data: bytes, account: Account) -> tuple[Grid, list[str]]:
    """The cells of the chosen sheet, and the names of all sheets."""
    try:
        _check_expansion(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        names = [s.name for s in sheets]
        wanted = account.options["sheet"]
        if wanted is None:
            visible = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]
            sheet = _find_sheet(book, visible or names)
            if len(names) > 1:
                account.notes.append(f"Read the sheet “{sheet.name}”, one of {len(names)}.")
        elif wanted in names:
            sheet = _load(book, wanted)
        else:
            raise InputError(f"There is no sheet “{wanted}”. The sheets are: {', '.join(names)}.")
    except PasswordError:
        raise InputError("The workbook has a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        if "Cell limit" in str(error):
            raise InputError(_TOO_LARGE) from None
        raise InputError(
            "The file is not a readable workbook: it is cut off, damaged or of another kind. "
            "Save it again as xlsx or CSV."
        ) from None
    account.options["sheet"] = sheet.name
    if sheet.start is None:
        raise InputError(f"The sheet “{sheet.name}” is empty.")
    columns = list(zip(*sheet.to_python(preserve_errors=True), strict=True))
    grid = Grid(
        [pa.array(map(_as_text, cells), pa.string()) for cells in columns],
        sheet.start[0] + 1 + np.arange(len(columns[0])),
        stored=[np.array([c if type(c) in (int, float) else np.nan for c in cs]) for cs in columns],
    )
    return grid, names


def _check_expansion(data: bytes) -> None:
    """Refuse a workbook too large to load."""
    if data.startswith(_ZIP):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = archive.infolist()
        if sum(part.file_size for part in parts) > MAX_UNPACKED:
            raise InputError(
                f"The workbook unpacks to more than {MAX_UNPACKED >> 20} MB. Save the sheet as CSV."
            )
    if not trial.fits_in_memory(data):
        raise InputError(_TOO_LARGE)


def _load(book: CalamineWorkbook, name: str) -> CalamineSheet:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    check_size(sheet.height, sheet.width, MAX_CELLS)
    return sheet


def _find_sheet(book: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """The first sheet with plenty of numbers, or else the one with the most."""
    best, most = None, -1
    for name in names:
        sheet = _load(book, name)
        rows = sheet.to_python(nrows=HEAD)
        count = sum(is_value(_as_text(cell)) for row in rows for cell in row) + bool(rows)
        if count > most:
            best, most = sheet, count
        if count > 100:
            break
    if best is None:
        raise InputError("The workbook has no sheet of cells.")
    return best


def _as_text(cell: Any) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(cell.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return str(cell).strip()
