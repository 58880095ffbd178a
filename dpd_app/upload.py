"""The session's own file or pasted cells. They are held in its memory and nowhere else."""

import gc
import io
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st

import dpd_core as dpd
from dpd_app import code, settings, text
from dpd_app.cache import Cache
from dpd_app.dataset import Dataset

PASTED = "Pasted cells"
# The options of `read_table` that describe one file. Each is the setting "file_<option>".
FORMAT = ("sheet", "encoding", "separator", "header_row", "decimal", "dayfirst")


@dataclass(frozen=True)
class Reading:
    """One way to read a file: the reader's account, and all its rows with a likely x and y."""

    table: dpd.Table
    data: Dataset


class Upload:
    """A file that could be read. `reading` is the last way of reading it that worked."""

    def __init__(self, name: str, content: bytes | str) -> None:
        self.name, self._content, self._outcomes = name, content, Cache(2)
        refusal = self.reread({})
        if refusal:
            raise dpd.InputError(refusal)
        table = self.reading.table
        self.columns, self.sheets, self.doubtful = list(table.frame), table.sheets, table.doubts

    def reread(self, options: Mapping[str, Any]) -> str | None:
        """Read with these options of `read_table`, or say why that fails."""
        outcome = self._outcomes.get(tuple(options.items()), lambda: self._read(options))
        if isinstance(outcome, str):
            return outcome
        self.reading: Reading = outcome
        return None

    def _read(self, options: Mapping[str, Any]) -> Reading | str:
        content = self._content
        try:
            source = io.StringIO(content) if isinstance(content, str) else content
            table = dpd.read_table(source, **options)
        except dpd.InputError as error:
            return str(error)
        x, y = table.suggest_columns()
        if y is None:
            return "The file has no column of numbers."
        origin = f"io.StringIO({content!r})" if isinstance(content, str) else repr(self.name)
        lines = (code.call("frame = dpd.read_table", origin, **options) + ".frame",)
        notes = tuple(table.notes)
        data = Dataset(
            self.name, table.frame, y, x, notes, private=True, format=table.format, code=lines
        )
        return Reading(table, data)


def current() -> Upload | None:
    """The last file that could be read."""
    return st.session_state.get("upload")


def is_awaited() -> bool:
    """Whether the session began at a link whose file has not been given yet."""
    return st.session_state.get("file awaited", False)


def control() -> None:
    """Draw the ways in, and say why the last file was refused if it was."""
    st.file_uploader(
        "Use your own file",
        key="file",
        on_change=_receive_file,
        help="CSV, TSV, text or a workbook, with a row for each observation: up to 2 million "
        "rows and 1,000 columns. It stays in your session's memory.",
    )
    label = "Or paste cells from a spreadsheet"
    paste = st.expander(label, key="paste", type="compact", on_change="rerun")
    with paste, st.form("paste form", border=False):
        st.text_area("Cells", key="cells", placeholder="Copy the cells with their headings.")
        st.form_submit_button("Use these cells", on_click=_receive_cells)
    place = st.empty()  # always there, so that the controls below keep their places
    if refusal := st.session_state.pop("refusal", None):
        kept = "" if is_awaited() else " The current data stay in place."
        place.error(text.literal(refusal + kept))


def ask_for_file() -> None:
    """Draw the request for a link's file, in place of a result that would not be the link's."""
    name = settings.stored().get("file_name", PASTED)
    wanted = "the same cells" if name == PASTED else text.literal(str(name)[:200])
    st.info(
        f"This link holds settings, but no data. Give it {wanted} to see its result.",
        icon=":material/upload_file:",
    )
    control()
    st.button("Go on without the file", on_click=_stop_waiting, type="tertiary")


def _stop_waiting() -> None:
    st.session_state["file awaited"] = False
    settings.stored().clear()


def _receive_file() -> None:
    if (file := st.session_state["file"]) is not None:
        _receive(file.name, file.getvalue())


def _receive_cells() -> None:
    if not st.session_state["cells"].strip():
        st.session_state["refusal"] = "Paste some cells into the box first."
    elif _receive(PASTED, st.session_state["cells"]):
        # Emptied, or the browser would send the cells again with every run.
        st.session_state.update(cells="", paste=False)


def _receive(name: str, content: bytes | str) -> bool:
    if current():
        gc.collect()  # earlier files' fits are large, but too few objects to set off a collection
    try:
        with st.spinner("Reading the file…", show_time=True):
            file = Upload(name, content)
    except dpd.InputError as error:
        st.session_state["refusal"] = str(error)
        return False
    if not is_awaited():
        # A corrected copy keeps its columns, codes, filter and logs. Its format may have changed.
        is_copy = (before := current()) is not None and before.columns == file.columns
        settings.forget(*([f"file_{option}" for option in FORMAT] if is_copy else ["file_"]))
    st.session_state.update({"upload": file, "file awaited": False})
    settings.stored().update(source="file", file_name=name)
    return True
