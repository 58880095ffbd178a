"""The session's own file. It is held in the session's memory and nowhere else."""

from dataclasses import dataclass, field

import streamlit as st

import dpd_core as dpd
from dpd_app import settings, text
from dpd_app.cache import Cache
from dpd_app.columns import numeric_columns


@dataclass(frozen=True)
class Upload:
    """A file that was read, and the data sets made of its columns."""

    name: str
    table: dpd.Table
    datasets: Cache = field(default_factory=lambda: Cache(3))


def current() -> Upload | None:
    """The last file that could be read."""
    return st.session_state.get("upload")


def control() -> None:
    """Draw the upload box, and say why the last file was refused if it was."""
    st.file_uploader(
        "Use your own file",
        key="file",
        on_change=_receive,
        help="A table with one row for each observation. It stays in your session's memory.",
    )
    place = st.empty()  # always there, so that the controls below keep their places
    if refusal := st.session_state.pop("refusal", None):
        place.error(text.literal(f"{refusal} The current data stay in place."))


def _receive() -> None:
    file = st.session_state["file"]
    if file is None:
        return
    try:
        table = dpd.read_table(file)
        if not numeric_columns(table.frame):
            raise dpd.InputError("The file has no column of numbers.")
    except dpd.InputError as error:
        st.session_state["refusal"] = str(error)
        return
    st.session_state["upload"] = Upload(file.name, table)
    settings.stored()["source"] = "file"
