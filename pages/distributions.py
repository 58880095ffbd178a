"""A robust fit of a distribution, beside maximum likelihood."""

import streamlit as st

import dpd_core as dpd
from dpd_app import distributions, export, listings, page, settings, text, variable
from dpd_app.export.distributions import DistributionExport
from dpd_app.live import Frame, Values, alpha_slider, live_chart
from dpd_core.plots.words import model_title

data = page.sample_data("Distributions")
variable.follow(data)

with st.container(horizontal=True, vertical_alignment="center"):
    st.markdown("Model", width="content")
    chooser = st.container(width="content")
    view = settings.view("distributions_view", distributions.VIEWS)
    st.space("stretch")
    advanced = st.popover("Advanced", icon=":material/tune:", key="advanced").container(width=340)

with advanced:
    support = variable.support_controls(data)
with chooser:
    family = settings.choice(
        "Model", "family", dpd.DISTRIBUTIONS, distributions.likely_family(data, support),
        format_func=model_title, label_visibility="collapsed", width=200,
        help="The distribution to fit. It starts at a usual one that follows most of the values.",
    )  # fmt: skip
with advanced:
    model = distributions.Model(family, distributions.fixed_controls(family), support)


def draw(values: Values) -> Frame:
    return distributions.Fits(data, model, values).frame(view)


with page.progress("Fitting…"):
    sliders = [alpha_slider(automatic=distributions.automatic(data, model).alpha)]
    sliders += variable.contamination_sliders(data, support)
    values = live_chart("distributions", sliders, draw, data=data, depends_on=model, view=view)

result = distributions.Fits(data, model, values)
export.offer(DistributionExport(result), view, lambda: draw(values))
precision = "The precision kept, relative to maximum likelihood, were the model exactly right."
st.dataframe(
    result.parameters(),
    placeholder="",
    alt="The estimates with their intervals",
    column_config={"Efficiency": st.column_config.Column(help=precision)},
)

implausible = "The values that the fitted model finds implausible."
listings.show("outliers", result.outliers(), implausible, {"y": data.y_name})
text.show_notes([*result.robust.notes, *data.notes])
