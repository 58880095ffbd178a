"""Densities without a model, beside the ordinary kernel estimate."""

import streamlit as st

from dpd_app import densities, export, page, settings, text
from dpd_app.designs import SampleDesign
from dpd_app.export.densities import DensityExport
from dpd_app.live import Frame, Values, live_chart
from dpd_app.models import controls

data = page.sample_data("Densities", SampleDesign("two-modes", n=400, kind="stuck", size=2.0))
controls.follow_variable(data)

with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    view = settings.switch("View", "densities_view", densities.VIEWS, label_visibility="collapsed")
    st.space("stretch")
    with st.popover("Advanced", icon=":material/tune:", key="advanced"), st.container(width=340):
        support = controls.support_controls(data)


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
spikes = result[1].spikes()
with st.expander(f"Spiked bins: {len(spikes):,}", key="spikes"):
    number = st.column_config.NumberColumn
    st.dataframe(
        spikes,
        hide_index=True,
        alt="The bins that root–unroot through the spline sets aside",
        column_config={
            "from": number("From", format="%.5g"),
            "to": number("To", format="%.5g"),
            "count": number("Values", format="%d"),
            "expected": number("Expected", format="%.1f", help="By the smooth estimate."),
            "weight": number("Weight", format="%.3f", help="1 counts in full; 0 is ignored."),
        },
    )

text.show_notes([*result[0].notes, *result[1].notes, *data.notes])
