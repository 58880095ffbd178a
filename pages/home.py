"""The point of the product in one chart, and the ways on."""

from dataclasses import replace

import streamlit as st

from dpd_app import designs, page
from dpd_app.curves.fits import tuned
from dpd_app.curves.options import Model
from dpd_app.curves.views import fit_view
from dpd_app.live import Frame, Values, alpha_slider, live_chart
from dpd_core.plots.curves import LOOKS

WAYS_ON = {
    "data": ("Use my data", "Drop in a file, and see whether outliers change the answer."),
    "curves": ("Explore", "Change the smoothness and the contamination."),
    "learn": ("Learn", "Six short lessons on what robustness does."),
}
PLAIN_NAMES = {LOOKS["spline"].name: "Robust fit", "Least-squares spline": "Least squares"}

st.title("DPD Explorer: see what outliers do to your answer", anchor=False)

data = designs.simulated(designs.CurveDesign())


def draw(values: Values) -> Frame:
    frame = fit_view(tuned(data, Model(methods=("spline",)), values))
    for trace in frame.figure.data:
        trace.name = PLAIN_NAMES.get(trace.name, trace.name)
    heading, robust, plain = frame.readouts
    return replace(frame, readouts=[heading, replace(robust, label="robust fit"), plain])


slider = alpha_slider(start=0.3, label="Robustness α: drag it to 0")
live_chart("home", [slider], draw, data=data, depends_on=(), height=390)

with st.container(horizontal=True):
    for name, (label, description) in WAYS_ON.items():
        with st.container(border=True, gap=None, height="stretch", horizontal_alignment="center"):
            page.link(name, f"**{label}** →")
            st.caption(description, text_alignment="center")
st.caption(
    "DPD is density power divergence: a way to fit in which implausible points lose their weight."
)
