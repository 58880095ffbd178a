"""One sample can mislead, so repeat it."""

import streamlit as st

from dpd_app import link, settings
from dpd_app.lab import controls, experiment, findings, report

PARTS = {
    "experiment": "Experiment",
    "curves": "Curve study",
    "selection": "Selection study",
}

with st.container(horizontal=True, vertical_alignment="center"):
    st.header("Lab", anchor=False, width="content")
    part = settings.switch(
        "Part of the lab", "lab", PARTS, format_func=PARTS.get, label_visibility="collapsed",
        help="The published experiment has one sample. A study repeats your design many times.",
    )  # fmt: skip
    st.space("stretch")
    sharing = st.popover("Link", icon=":material/link:")

if part == "experiment":
    report.forget()
    experiment.show()
else:
    results, design = st.columns([7, 2], gap="medium")
    with design:
        order = controls.curve_order() if part == "curves" else controls.selection_order()
    with results:
        report.show(order, findings.CURVE_VIEWS if part == "curves" else findings.SELECTION_VIEWS)

with sharing:
    link.show()
