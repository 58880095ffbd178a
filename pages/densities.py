"""Densities without a model, beside the ordinary kernel estimate."""

import streamlit as st

from dpd_app import densities, export, listings, page, settings, text, variable
from dpd_app.designs import SampleDesign
from dpd_app.export.densities import DensityExport
from dpd_app.listings import number
from dpd_app.live import Frame, Values, live_chart

data = page.sample_data("Densities", SampleDesign("two-modes", n=400, kind="stuck", size=2.0))
variable.follow(data)

with st.container(horizontal=True, vertical_alignment="center"):
    view = settings.view("densities_view", densities.VIEWS)
    st.space("stretch")
    with st.popover("Advanced", icon=":material/tune:", key="advanced"), st.container(width=340):
        support = variable.support_controls(data)


def draw(values: Values) -> Frame:
    return densities.frame(data, support, values, view)


with page.progress("Fitting…"):
    sliders = densities.sliders(data, support)
    values = live_chart("densities", sliders, draw, data=data, depends_on=(support,), view=view)

protects, does_not = st.columns(2, border=True)
protects.markdown(
    "**α protects against spikes**, in the two root–unroot estimates: a stuck sensor, a code for "
    "missing values, answers heaped on round numbers. A bin far above its neighbours loses its "
    "weight, and the estimate describes the other values."
)
does_not.markdown(
    "**α does not remove a smooth cluster of outliers.** Without a model, that is just another "
    "mode; the Distributions page can set it aside. The penalised estimate keeps spikes too: "
    "there, α only shifts detail from the tails to the peaks."
)

result = densities.fits(data, support, values)
export.offer(DensityExport(data, support, values), view, lambda: draw(values))
listings.show(
    "spiked bins",
    result[1].spikes(),
    "The bins that root–unroot through the spline sets aside.",
    {
        "from": number("From", format="%.5g"),
        "to": number("To", format="%.5g"),
        "count": number("Values", format="%d"),
        "expected": number("Expected", format="%.1f", help="By the smooth estimate."),
    },
)
text.show_notes([*result[0].notes, *result[1].notes, *data.notes])
