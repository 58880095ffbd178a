"""A robust fit of a distribution, beside maximum likelihood."""

import streamlit as st

import dpd_core as dpd
from dpd_app import export, page, settings, text
from dpd_app.export.distributions import DistributionExport
from dpd_app.live import Frame, Values, alpha_slider, live_chart
from dpd_app.models import controls
from dpd_app.models import distribution_views as views
from dpd_core.plots.distributions import model_title

data = page.sample_data("Distributions")
controls.follow_variable(data)

with st.container(horizontal=True, vertical_alignment="center", gap="small"):
    st.markdown("Model", width="content")
    chooser = st.container(width=220)
    view = settings.switch("View", "distributions_view", views.VIEWS, label_visibility="collapsed")
    st.space("stretch")
    with st.popover("Advanced", icon=":material/tune:", key="advanced"), st.container(width=340):
        support = controls.support_controls(data)
        with chooser:
            family = settings.choice(
                "Model", "family", dpd.DISTRIBUTIONS, views.likely_family(data, support),
                format_func=model_title, label_visibility="collapsed",
            )  # fmt: skip
        model = views.Model(family, views.fixed_controls(family), support)


def draw(values: Values) -> Frame:
    return views.Fits(data, model, values).frame(view)


with page.progress("Fitting…"):
    sliders = [alpha_slider(automatic=views.automatic(data, model).alpha)]
    sliders += controls.contamination_sliders(data, support)
    values = live_chart("distributions", sliders, draw, data=data, depends_on=model, view=view)

result = views.Fits(data, model, values)
export.offer(DistributionExport(result), view, lambda: draw(values))
precision = "The precision kept, relative to maximum likelihood, were the model exactly right."
st.dataframe(
    result.parameters(),
    placeholder="",
    alt="The estimates with their intervals",
    column_config={"Efficiency": st.column_config.Column(help=precision)},
)

aside = result.set_aside()
with st.expander(f"Set aside: {len(aside):,}", key="outliers"):
    number = st.column_config.NumberColumn
    st.dataframe(
        aside,
        hide_index=True,
        alt="The values that the robust fit finds implausible",
        column_config={
            "row": number("Row", format="%d", help="As numbered in the file or on the Data page."),
            "y": data.y_name,
            "weight": number("Weight", format="%.3f", help="1 counts in full; 0 is ignored."),
        },
    )

text.show_notes([*result.robust.notes, *data.notes])
