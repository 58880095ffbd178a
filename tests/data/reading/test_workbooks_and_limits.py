import datetime
import io
import sys
import zipfile

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dpd_core.data.reading import read_table
from dpd_core.inputs import InputError


def workbook(**sheets):
    """An xlsx file whose sheets are lists of rows, or dicts of cells by address."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, content in sheets.items():
        sheet = book.create_sheet(name)
        if isinstance(content, dict):
            for address, value in content.items():
                sheet[address] = value
        else:
            for row in content:
                sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


ASSAY = workbook(
    About=[["Made on", datetime.date(2024, 1, 5)]],
    Results=[["Plate 2"], [], ["conc", "od"], [1, 0.7], [2, ">3"], [3, "1.5"], [4, "lost"], [5, 2]],
    Other=[["a"], [7], [8]],
    Blank=[],
)


def test_the_sheet_with_the_data_is_found():
    table = read_table(ASSAY)
    assert (table.options["sheet"], table.options["header_row"]) == ("Results", 3)
    assert table.sheets == ["About", "Results", "Other", "Blank"]
    assert table.frame["od"].dropna().to_dict() == {4: 0.7, 6: 1.5, 8: 2}
    assert table.unusable.to_numpy().tolist() == [[5, "od", ">3"], [7, "od", "lost"]]


def test_a_sheet_can_be_chosen():
    assert read_table(ASSAY, sheet="Other").frame["a"].tolist() == [7, 8]
    with pytest.raises(InputError, match="About, Results"):
        read_table(ASSAY, sheet="Missing")
    with pytest.raises(InputError, match="empty"):
        read_table(ASSAY, sheet="Blank")


def test_stored_numbers_ignore_the_decimal_mark_of_text():
    table = read_table(workbook(S=[["y"], [1.234], ["2,5"], [1e-7]]))
    assert (table.frame["y"].tolist(), table.doubts) == ([1.234, 2.5, 1e-7], {})


def test_dates_errors_and_an_offset_table():
    moment = datetime.datetime(2024, 2, 1, 6, 30)
    cells = {"C5": "t", "D5": "y", "C6": moment, "D6": 1, "C7": moment.date(), "D7": "#DIV/0!"}
    table = read_table(workbook(S=cells | {"C8": moment, "D8": 3}))
    assert table.frame["t"].to_dict() == {6: moment, 7: datetime.datetime(2024, 2, 1), 8: moment}
    assert table.unusable.to_numpy().tolist() == [[7, "y", "#DIV/0!"]]


def archive(name, blocks):
    with (
        zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file,
        file.open(name, "w") as part,
    ):
        part.writelines(blocks)
    return buffer.getvalue()


def repeated_row():
    """An ods file of under a kilobyte that stands for 90 million cells."""
    cell = '<table:table-cell table:number-columns-repeated="90" office:value="1"/>'
    row = f'<table:table-row table:number-rows-repeated="1000000">{cell}</table:table-row>'
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        file.writestr("content.xml", f'<table:table table:name="S">{row}</table:table>')
    return buffer.getvalue()


def shared_text():
    """An xlsx file whose cells all point to one long text, 3 GB in all."""
    rows = '<row><c t="s"><v>0</v></c></row>' * 100_000
    with zipfile.ZipFile(io.BytesIO(workbook(S=[[1]]))) as plain:
        parts = {name: plain.read(name) for name in plain.namelist()}
    parts["xl/worksheets/sheet1.xml"] = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
    parts["xl/sharedStrings.xml"] = f"<sst><si><t>{'a' * 30_000}</t></si></sst>"
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as file:
        for name, content in parts.items():
            file.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
@pytest.mark.parametrize("make", [repeated_row, shared_text])
def test_a_small_workbook_cannot_take_all_the_memory(make):
    with pytest.raises(InputError, match="expands past the limit of 1 GB"):
        read_table(make())


REFUSALS = {
    "empty": (lambda: b"", "empty"),
    "blank": (lambda: b" \n\n,,\n", "empty"),
    "names only": (lambda: b"x,y\n", "no rows"),
    "noise": (lambda: np.random.default_rng(0).bytes(5000), "neither|binary"),
    "floats": (lambda: np.arange(100.0).tobytes(), "neither|binary"),
    "zeros": (lambda: bytes(5000), "binary|empty"),
    "web page": (lambda: b"<!DOCTYPE html>\n<html><body>1</body></html>", "HTML"),
    "other archive": (lambda: archive("a.txt", [b"1"]), "not a readable workbook"),
    "cut workbook": (lambda: ASSAY[: len(ASSAY) // 2], "cut off"),
    "cut row": (lambda: b"a,b,c\n1,2,3\n4,5,6\n7,8", "cut off"),
    "cut quote": (lambda: b'a,b\n1,"x"\n2,"y', "line 3 is never closed"),
    "open quote": (lambda: b'a,b\n1,"x\n2,y\n3,"z"\n4,w\n', "line 2 is never closed"),
    "split numbers": (lambda: b"x,y\n1,5,2,5\n2,5,3,5\n", "2 column names"),
    "bytes": (lambda: bytes(100 * 2**20 + 1), "100 MB"),
    "rows": (lambda: b"1\n" * 2_000_001, "2,000,000"),
    "columns": (lambda: (b"1," * 1000 + b"1\n") * 3, "1,000"),
    "far corner": (lambda: workbook(S={"A1": 1, "ALL1048576": 2}), "cells"),
    "expansion": (lambda: archive("xl/a.xml", [bytes(2**20)] * 401), "unpacks"),
}


@pytest.mark.parametrize("kind", REFUSALS)
def test_refusals_name_the_cause(kind):
    make, cause = REFUSALS[kind]
    with pytest.raises(InputError, match=cause):
        read_table(make())


@pytest.mark.parametrize(
    "option", [{"separator": "ab"}, {"decimal": ";"}, {"header_row": -1}, {"encoding": "none"}]
)
def test_bad_options(option):
    with pytest.raises(InputError, match=next(iter(option))):
        read_table(b"x,y\n1,2\n", **option)


def test_a_name_is_only_ever_a_local_path(tmp_path):
    with pytest.raises(InputError, match="Cannot open"):
        read_table(tmp_path / "absent.csv")


PIECES = [*',;\t "\n\n\n#-.()%', "1", "2,5", "x", "kg", "01/02/2024", "12:30", "NA", "é", "Total"]


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PIECES), max_size=40))
def test_any_text_gives_a_table_or_a_message(pieces):
    try:
        table = read_table("".join(pieces).encode())
    except InputError as error:
        assert str(error).endswith(".")
    else:
        assert table.frame.index.is_unique
        assert table.frame.columns.is_unique
        assert set(table.suggest_columns()) <= {None, *table.frame}
