"""Choose the data: a simulation, a real example or a file."""

import streamlit as st

from dpd_app import page, settings, source, text, upload
from dpd_app.designs import CurveDesign, SampleDesign
from dpd_app.export import csv_button
from dpd_app.live import still_chart
from dpd_core import CurveSample, Sample
from dpd_core.plots.data import histogram_figure, scatter_figure
from dpd_core.plots.style import MAX_MARKERS

PREVIEW_ROWS = 1000
SHAPES = {"xy": "y against x", "one": "One variable"}

page.wait_for_linked_file("Data")
file = upload.current()
in_use = file if settings.stored().get("source") == "file" else None
has_only_y = in_use is not None and in_use.reading.data.x_name is None
left, right = st.columns([2, 3], gap="large")

with left:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header("Data", anchor=False, width="stretch")
        shape = settings.switch(
            "Look at", "shape", SHAPES, "one" if has_only_y else "xy",
            format_func=SHAPES.get, label_visibility="collapsed",
            help="Curves need an x and a y. The other pages study one column.",
        )  # fmt: skip
    data = source.controls(CurveDesign() if shape == "xy" else SampleDesign())

with right:
    summary, truth = page.describe(data), data.simulation
    if data.x_name is None:
        sample = truth if isinstance(truth, Sample) else None
        figure = histogram_figure(data.y, sample, x_title=data.y_name)
    else:
        points = truth if isinstance(truth, CurveSample) else None
        figure = scatter_figure(data.x, data.y, points, x_title=data.x_name, y_title=data.y_name)
        if len(data.frame) > MAX_MARKERS:
            summary += f" · about {MAX_MARKERS:,} drawn"
    still_chart("preview", figure, summary, data=data, height=340)

    with st.container(horizontal=True):
        if shape == "xy":
            page.link("curves", "**Fit a robust curve** →")
        if shape == "one" or not data.simulation:  # a simulated curve is not the others' sample
            page.link("densities", "Estimate the density →")
            page.link("distributions", "Fit a distribution →")
            page.link("selection", "Rank models →")

    text.show_notes(data.notes)
    if data.private and file and len(cells := file.reading.table.unusable):
        with st.expander(f"Cells that cannot be used: {len(cells):,}", expanded=len(cells) <= 5):
            listed = cells.head(PREVIEW_ROWS).rename(columns=str.capitalize)
            st.dataframe(listed, hide_index=True, alt="The unusable cells, by row in the file")
            csv_button("The whole list", "unusable-cells", lambda: cells)

    rows = data.frame.head(PREVIEW_ROWS).rename_axis("Row")
    days = {
        name: st.column_config.DateColumn(format="YYYY-MM-DD")
        for name, dates in rows.select_dtypes("datetime").items()
        if dates.dt.normalize().equals(dates)
    }
    st.dataframe(
        rows, height=220 if len(rows) > 5 else "auto", placeholder="", column_config=days,
        alt="The first rows of the data",
    )  # fmt: skip
    if len(data.frame) > PREVIEW_ROWS:
        st.caption(f"The first {PREVIEW_ROWS:,} rows. Every page uses all of them.")
