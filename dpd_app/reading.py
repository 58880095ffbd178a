"""What the reader decided about the user's file, with a control to overrule each decision."""

from typing import Any, NamedTuple

import streamlit as st

from dpd_app import settings, text
from dpd_app.dataset import Dataset
from dpd_app.upload import FORMAT, Upload
from dpd_core import Table
from dpd_core.data.reading.grid import MAX_ROWS
from dpd_core.data.reading.table import WORDS

COMMON_CODES = ("-999", "-9999", "-99", "999", "9999", "-1", "0")


class Option(NamedTuple):
    label: str
    titles: dict[Any, str]
    help: str


_OPTIONS = {
    "separator": Option(
        "Separator",
        WORDS["separator"],
        "What stands between the cells of a row.",
    ),
    "decimal": Option(
        "Decimal mark",
        WORDS["decimal"],
        "The other mark may group thousands.",
    ),
    "dayfirst": Option(
        "Dates",
        WORDS["dayfirst"],
        "Day first reads 01/02/2024 as 1 February.",
    ),
    "encoding": Option(
        "Encoding",
        {"utf-8": "UTF-8", "cp1252": "Western", "cp1250": "Central European", "cp1251": "Cyrillic"}
        | {"cp1253": "Greek", "cp1254": "Turkish", "mac_roman": "Old Mac", "cp850": "DOS"}
        | {"gb18030": "Chinese", "cp932": "Japanese", "cp949": "Korean"},
        "Change it if letters in the names look wrong.",
    ),
}


def controls(file: Upload) -> Dataset:
    """Draw the controls, and return all the file's rows as they are read now."""
    given = _given(file)
    refusal = file.reread(given)
    table = file.reading.table
    with st.container():
        if len(file.sheets) > 1:
            settings.choice(
                "Sheet", "file_sheet", file.sheets, table.options["sheet"],
                help="The workbook's sheet that holds the data.",
            )  # fmt: skip
        if refusal:
            st.error(text.literal(f"{refusal} The last reading stays in place."))
    st.caption(text.literal(f"Read as: {table.format}."))
    # Each file has a panel of its own, which starts open if the reader has a doubt.
    with st.expander("Format and missing values", bool(file.doubtful), key=f"reading-{id(file)}"):
        with st.container():
            for doubt in table.doubts.values():
                st.warning(text.literal(doubt), icon=":material/help:")
        _format_controls(table, given)
        settings.tags(
            "Codes for missing values", "file_missing", COMMON_CODES,
            placeholder="Pick or type, such as -999", help="Cells that hold one count as empty.",
        )  # fmt: skip
        if given.keys() - {"sheet", "missing"}:
            overruled = [f"file_{name}" for name in FORMAT if name != "sheet"]
            st.button("Decide for me again", on_click=settings.forget, args=overruled)
    return file.reading.data


def _given(file: Upload) -> dict[str, Any]:
    """The options of `read_table` that the user has set."""
    allowed: dict[str, list[Any]] = {name: list(option.titles) for name, option in _OPTIONS.items()}
    allowed["sheet"] = file.sheets
    given = {
        name: options[options.index(value)]
        for name, options in allowed.items()
        if (value := settings.stored().get(f"file_{name}")) in options
    }
    row = settings.stored().get("file_header_row")
    if isinstance(row, int) and 0 <= row <= MAX_ROWS:
        given["header_row"] = row
    if codes := settings.stored_tags("file_missing"):
        given["missing"] = codes
    return given


def _format_controls(table: Table, given: dict[str, Any]) -> None:
    with st.container(horizontal=True):
        for name, (label, titles, help) in _OPTIONS.items():
            decided = given.get(name, table.options[name])
            if decided is not None:
                titles = {decided: str(decided)} | titles if decided not in titles else titles
                settings.choice(
                    label, f"file_{name}", titles, decided, help=help, width=180,
                    format_func={value: _sentence(title) for value, title in titles.items()}.get,
                )  # fmt: skip
        settings.number(
            "Header row", "file_header_row", 0, MAX_ROWS, int(table.options["header_row"]),
            width=180, help="The line of the file that names the columns; 0 if there is none.",
        )  # fmt: skip


def _sentence(title: str) -> str:
    return title[:1].upper() + title[1:]
