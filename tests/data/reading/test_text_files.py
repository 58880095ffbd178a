"""Text files, however they are saved, give the table that the clean file gives."""

import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dpd_core.data.reading import read_table

CLEAN = {"x": [1.0, 2.0, 3.0], "y": [2.5, -0.25, 1003.5]}


def read(text, **options):
    return read_table(text.encode(), **options)


def columns(table):
    return table.frame.to_dict("list")


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,2.5\n2,-0.25\n3,1003.5",
        "x,y\r\n1,2.5\r\n2,-0.25\r\n3,1003.5\r\n\r\n",
        "x,y\r1,2.5\r2,-0.25\r3,1003.5\r",
        "x,y\r\r\n1,2.5\r\r\n2,-0.25\r\r\n3,1003.5\r\r\n",
        "\ufeffx,y\n1,2.5\n2,-0.25\n3,1003.5\n\x1a",
        "x;y\n1;2,5\n2;-0,25\n3;1.003,5\n",
        "x;y\n1;2,5\n2;−0,25\n3;1\u00a0003,5\n",
        "x\ty\n1\t2,5\n2\t0,25-\n3\t1003,5\n",
        "x|y\n1|2.5\n2|(0.25)\n3|1'003.5\n",
        'x,y\n1,"2,5"\n2,"-0,25"\n3,"1003,5"\n',
        '"x", "y"\n"1", "2.5"\n"2", "-0.25"\n"3", "1,003.5"\n',
        "  x       y\n  1     2.5\n  2   -0.25\n  3  1003.5  \n",
        "x y\n1 2,5\n2 -0,25\n3 1003,5\n",
        "# made by a script\n# x y\n1.0e+00 2.5e+00\n2.0e+00 -2.5e-01\n3.0e+00 1.0035D+03\n",
        "x,y,\n1,2.5,\n2,-0.25,\n3,1003.5,\n,,\n",
        "x,y\n1,2.5,\n2,-0.25,\n3,1003.5,\n",
        "x,y,\n1,2.5\n2,-0.25\n3,1003.5\n",
        ",,\n,x,y\n,1,2.5\n,2,-0.25\n,3,1003.5\n",
        "\n\nx,y\n\n1,2.5\n  \n2,-0.25\n,\n3,1003.5\n",
        "sep=;\nx;y\n1;2.5\n2;-0.25\n3;1003.5\n",
        "Run 7, second try\n\nx,y\n1,2.5\n2,-0.25\n3,1003.5\n",
        "Operator,Kim\nInterval,10\nStarted,2024-01-31\nx,y\n1,2.5\n2,-0.25\n3,1003.5\n",
        "2024\nx,y\n1,2.5\n2,-0.25\n3,1003.5\n",
        "Input,\nx,y\n1,2.5\n2,-0.25\n3,1003.5\n",
        "x,y\ns,°C\n1,2.5\n2,-0.25\n3,1003.5\n",
        "x,y\n1,2.5\n2,-0.25\n3,1003.5\nTotal,1005.75\nSource: own measurements\n",
        "```csv\nx,y\n1,2.5\n2,-0.25\n3,1003.5\n```\n",
        "x,y\n1 s,$2.50\n2 s,-$0.25\n3 s,$1003.50\n",
    ],
)
def test_same_table_as_the_clean_file(text):
    table = read(text)
    assert columns(table) == CLEAN
    assert table.unusable.empty
    assert not table.doubts


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("names", [["temp °C", "size µm"], ["é", "y"], ["Größe", "Preis €"]])
def test_encodings_that_spreadsheets_write(encoding, names):
    table = read_table(f"{','.join(names)}\n20,1.5\n25,1.9\n".encode(encoding))
    assert list(table.frame) == names


def test_another_encoding_can_be_named():
    table = read_table("время,вес\n1,2\n3,4\n".encode("cp1251"), encoding="cp1251")
    assert list(table.frame) == ["время", "вес"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("weight\n10.5\n11.25\n1009\n", "weight"),
        ("weight\n10,5\n11,25\n1009\n", "weight"),
        ("body weight\n10.5\n11.25\n1,009\n", "body weight"),
        ("weight, kg\n10.5\n11.25\n1009\n", "weight, kg"),
        ("10.5\n11.25\n1009\n", "column 1"),
    ],
)
def test_one_column(text, name):
    assert columns(read(text)) == {name: [10.5, 11.25, 1009]}


def test_whole_numbers_around_a_comma_are_two_columns():
    assert columns(read("Title\nx,y\n1,25\n2,75\n")) == {"x": [1, 2], "y": [25, 75]}
    table = read("1,25\n2,75\n")
    assert columns(table) == {"column 1": [1, 2], "column 2": [25, 75]}
    assert "separator" in table.doubts
    assert columns(read("1,25\n2,75\n", separator="")) == {"column 1": [1.25, 2.75]}


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("1,2.5\n2,3.5\n", ["column 1", "column 2"], [1, 2]),
        ("Title\n1,2.5\n2,3.5\n", ["column 1", "column 2"], [2, 3]),
        ("1,n.d.\n2,3.5\n3,4.5\n4,1\n", ["column 1", "column 2"], [1, 2, 3, 4]),
        ("x,x,x (2)\n1,2,3\n", ["x", "x (3)", "x (2)"], [2]),
        (",y\n0,2.5\n1,3.5\n", ["column 1", "y"], [2, 3]),
        ('"x" "y"\n"1" 5 2.5\n"2" 7 3.5\n', ["column 1", "x", "y"], [2, 3]),
        ("Time (s)   Air temp\n1   2.5\n2   3.5\n", ["Time (s)", "Air temp"], [2, 3]),
        ("land,2019,2020\nA,1.5,2\nB,3,4\n", ["land", "2019", "2020"], [2, 3]),
        ("nm,1,2,3\n400,.1,.2,.3\n410,.2,.3,.4\n", ["nm", "1", "2", "3"], [2, 3]),
        ("x,y\n1,2\nbad,bad\n3,4\n5,6\n7,8\n", ["x", "y"], [2, 3, 4, 5, 6]),
        ("x,y\n1,<0.1\n2,n.d.\n3,4\n5,6\n7,8\n", ["x", "y"], [2, 3, 4, 5, 6]),
        ("site,y\nA,lost\nB,2\nC,4\nD,6\n", ["site", "y"], [2, 3, 4, 5]),
        ("site,y\nA,\nB,2\nC,4\nD,\n", ["site", "y"], [2, 3, 4, 5]),
        ("Rate,10\n\nsite,y\nA,1\nB,2\nC,3\n", ["site", "y"], [4, 5, 6]),
        ("x,y,z\n1,,\n2,3,4\n5,6,7\n", ["x", "y", "z"], [2, 3, 4]),
        ("#,y\n1,2\n3,4\n", ["#", "y"], [2, 3]),
        ('x,note\n1,"two\nlines"\n\n2,b\n', ["x", "note"], [2, 5]),
        ('x,note\n1,5" pipe\n2,a; b; c\n', ["x", "note"], [2, 3]),
    ],
)
def test_names_and_line_numbers(text, names, rows):
    frame = read(text).frame
    assert list(frame) == names
    assert list(frame.index) == rows


def test_unusable_cells_are_listed_by_line():
    table = read("Title\nx,y\n1,2.5\n2,<0.1\n\n3,NA\n4,#DIV/0!\n5,1,5\n6,7\n7,8\n8,inf\n9,1\n")
    assert table.unusable[["row", "text"]].to_numpy().tolist() == [
        [4, "<0.1"],
        [7, "#DIV/0!"],
        [8, "5 | 1 | 5"],
        [11, "inf"],
    ]
    assert table.frame["y"].dropna().to_dict() == {3: 2.5, 9: 7, 10: 8, 12: 1}


def test_a_short_row_of_blank_separated_text_is_not_shifted():
    table = read("a b c\n1 2 3\n4   6\n7 8 9\n1 1 1\n")
    assert table.frame.loc[3].isna().all()
    assert table.unusable["row"].tolist() == [3]


def test_odd_rows_far_below_the_top():
    rows = [f"{k},{k}.5" for k in range(1000)]
    rows[700], rows[800], rows[900] = "700,700,5", "800", "900,oops"
    table = read("\n".join(["x,y", *rows]))
    assert table.unusable["row"].tolist() == [702, 902]
    assert list(table.frame.index[table.frame["y"].isna()]) == [702, 802, 902]
    assert table.frame.loc[1001, "y"] == 999.5


def test_missing_value_codes():
    table = read("x;y\n1;-999,00\n2;n.d.\n3;4,5\n4;-999\n", missing=[-999, "n.d."])
    assert table.frame["y"].dropna().tolist() == [4.5]
    assert table.unusable.empty


@pytest.mark.parametrize(
    ("text", "point", "comma"),
    [("x;y\n1;1.234\n2;2.500\n", 1.234, 1234), ("x\ty\n1\t1,234\n2\t2,500\n", 1234, 1.234)],
)
def test_an_open_decimal_mark_is_shown_and_can_be_set(text, point, comma):
    table = read(text)
    assert "1.234" in table.doubts["decimal"]
    assert "1234" in table.doubts["decimal"]
    assert table.doubts["decimal"] in table.notes
    for mark, value in [(".", point), (",", comma)]:
        table = read(text, decimal=mark)
        assert (table.frame["y"].iloc[0], table.doubts) == (value, {})


def test_other_columns_settle_the_decimal_mark():
    table = read("x;y\n0,5;1.234\n1,5;2.500\n")
    assert (columns(table)["y"], table.doubts) == ([1234, 2500], {})


def test_the_header_row_can_be_set():
    assert columns(read("1,2\n3,4\n5,6\n", header_row=2)) == {"3": [5], "4": [6]}
    assert len(read("x,y\n3,4\n5,6\n", header_row=0).frame) == 3


def test_reported_options_reproduce_the_table():
    text = "Logger\nTime;Temp\n02.03.2025 06:00;-9,5\n13.03.2025 07:00;20,5\n"
    table = read(text)
    assert table.options == {
        "sheet": None,
        "encoding": "utf-8",
        "separator": ";",
        "header_row": 2,
        "decimal": ",",
        "dayfirst": True,
    }
    pd.testing.assert_frame_equal(read(text, **table.options).frame, table.frame)


def test_sources(tmp_path):
    text = "x\ty\n1\t2.5\n2\t-0.25\n3\t1003.5\n"
    path = tmp_path / "cells.xlsx"
    path.write_text(text)
    used = io.BytesIO(text.encode())
    used.read()
    for source in (path, str(path), used, io.StringIO(text)):
        assert columns(read_table(source)) == CLEAN


@pytest.mark.parametrize(
    ("text", "suggestion"),
    [
        ("id,site,a,b\n1,N,5,1\n2,S,6,4\n3,S,8,2\n", ("a", "b")),
        ("a,date\n5,2024-01-01\n6,2024-01-02\n8,2024-01-03\n", ("date", "a")),
        ("y,w,x\n5,1,1\n6,2,4\n8,3,2\n", ("x", "y")),
        ("index,a\n1,5\n2,6\n3,8\n", ("index", "a")),
        ("age,male\n5,1\n6,0\n8,1\n", (None, "age")),
        ("x,y\n5,1\n6,0\n8,1\n", ("x", "y")),
        ("site,name\nN,a\nS,b\n", (None, None)),
    ],
)
def test_suggested_columns(text, suggestion):
    assert read(text).suggest_columns() == suggestion


def test_yes_and_no_are_numbers():
    table = read("dose,dead,ill,land\n1,no,TRUE,NO\n2,Yes,FALSE,NO\n3,yes,TRUE,NO\n")
    assert columns(table)["dead"] == [0, 1, 1]
    assert columns(table)["ill"] == [1, 0, 1]
    assert columns(table)["land"] == ["NO"] * 3


def test_a_loggers_names_are_preferred_to_its_row_of_units():
    top = "TOA5,mast,CR1000,12\nTIMESTAMP,RECORD,AirT\nTS,RN,Deg C\n,,Avg\n"
    table = read(top + "".join(f"2024-01-01 0{k}:00:00,{k},{k * k}.5\n" for k in range(8)))
    assert table.suggest_columns() == ("TIMESTAMP", "AirT")
    assert table.frame["AirT"].dropna().tolist() == [k * k + 0.5 for k in range(8)]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    seed=st.integers(0, 10**6),
    dialect=st.sampled_from([(",", "."), (";", ","), (";", "."), ("\t", ","), (" ", ".")]),
    shape=st.tuples(st.integers(2, 400), st.integers(1, 5)),
    title=st.sampled_from(["", "Export\n", "Plant 3; line 2, north\n\n"]),
)
def test_what_pandas_writes_is_read_back_exactly(seed, dialect, shape, title):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=shape) * 10.0 ** rng.integers(-8, 8)).add_prefix("col")
    table = read(title + frame.to_csv(sep=dialect[0], decimal=dialect[1], index=False))
    pd.testing.assert_frame_equal(table.frame.reset_index(drop=True), frame, check_exact=True)
