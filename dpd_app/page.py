"""The top of an analysis page: its title, the data in use, and the switch to other data."""

from contextlib import AbstractContextManager

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dpd_app import navigation, source, text, upload
from dpd_app.dataset import Dataset
from dpd_app.designs import CurveDesign, SampleDesign


def curve_data(title: str, default: CurveDesign | None = None) -> Dataset:
    """Draw the heading, and return the session's data with an x and a y."""
    return _heading(title, default or CurveDesign())


def sample_data(title: str, default: SampleDesign | None = None) -> Dataset:
    """Draw the heading, and return the session's data as one variable, `data.y`.

    `default` is the simulation shown until the user picks data, such as `designs.CAUCHY`.
    When simulating, `data.simulation` is a `dpd.Sample`, which holds the true laws.
    """
    return _heading(title, default or SampleDesign())


def describe(data: Dataset) -> str:
    """The name, columns and size of the data, as plain text."""
    size = f"{len(data.frame):,} rows"
    if data.simulation:
        return f"{data.title} · {size}"
    shown = " against ".join(filter(None, [data.y_name, " and ".join(data.x_names)]))
    return f"{data.title} · {shown} · {size}"


def progress(doing: str) -> AbstractContextManager[None]:
    """Show a spinner while slow work runs. The live chart's style sheet floats it over the page."""
    return st.spinner(doing, show_time=True)


def link(name: str, label: str) -> None:
    """A link to another page, by its name in `navigation.PAGES`, that keeps the session."""
    st.page_link(navigation.find(name), label=label)


def heading() -> DeltaGenerator:
    """The row that holds this page's title, for a further button."""
    return st.session_state["heading"]


def wait_for_linked_file(title: str) -> None:
    """If the session began at a link to an upload, ask for the file, and end the page here."""
    if upload.is_awaited():
        st.header(title, anchor=False)
        with st.container(width=620):
            upload.ask_for_file()
        st.stop()


def _heading(title: str, default: CurveDesign | SampleDesign) -> Dataset:
    wait_for_linked_file(title)
    st.session_state["heading"] = st.container(horizontal=True, vertical_alignment="center")
    with heading():
        st.header(title, anchor=False, width="stretch")
        summary = st.container(width="content")
        switch = st.popover("Change data", icon=":material/database:", key="change_data")
    with switch, st.container(width=460):
        data = source.controls(default)
    summary.markdown(text.literal(describe(data)), help=data.caption or None)
    return data
