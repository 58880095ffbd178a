"""The point of the product in one chart, and the ways on."""

import streamlit as st

from dpd_app import designs, page
from dpd_app.curves.fits import tuned
from dpd_app.curves.options import Model
from dpd_app.curves.views import fit_view
from dpd_app.live import alpha_slider, live_chart

WAYS_ON = {
    "data": ("Use my data", "Drop in a file, and see whether outliers change the answer."),
    "curves": ("Explore", "Slide the smoothness and the contamination, with two methods."),
    "learn": ("Learn", "Short lessons on what robustness does, and where it breaks."),
    "selection": ("Rank models", "Find the best model for the one number that you need."),
}

st.title("DPD Explorer: see what outliers do to your answer", anchor=False)

data = designs.simulated(designs.CurveDesign())
model = Model(methods=("spline",))
slider = alpha_slider(start=0.3, label="Robustness α: drag it to 0")
live_chart(
    "home",
    [slider],
    lambda values: fit_view(tuned(data, model, values)),
    data=data,
    depends_on=(),
    height=390,
)

with st.container(horizontal=True):
    for name, (label, description) in WAYS_ON.items():
        if page.exists(name):
            with st.container(border=True, gap=None, height="stretch"):
                page.link(name, f"**{label}** →")
                st.caption(description)
