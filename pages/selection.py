"""Which model estimates one chosen quantity best, by the focused information criterion."""

import streamlit as st

import dpd_core as dpd
from dpd_app import designs, export, page, settings, text
from dpd_app.export.selection import SelectionExport
from dpd_app.live import Frame, Values, live_chart
from dpd_app.models import comparison, controls
from dpd_app.models.selection_views import VIEWS, Selection
from dpd_core.plots.distributions import model_title

data = page.sample_data("Selection", designs.CAUCHY)
controls.follow_variable(data)

with st.container(horizontal=True, vertical_alignment="center", gap="small"):
    st.markdown("Estimate the", width="content")
    focus = settings.choice(
        "Focus", "focus", comparison.FOCI, format_func=str.lower, width=240,
        label_visibility="collapsed",
    )  # fmt: skip
    view = settings.switch("View", "selection_view", VIEWS, label_visibility="collapsed")
    st.space("stretch")
    with st.popover("Examples", icon=":material/school:", key="examples", on_change="rerun"):
        for title in comparison.PRESETS:
            st.button(title, on_click=comparison.use_preset, args=(title,), type="tertiary")
    with st.popover("Models and groups", icon=":material/tune:", key="advanced"):
        box = st.container(width=380)
    with box:
        compared = comparison.comparison_controls(data)

sliders = comparison.sliders(data, focus, compared)


def draw(values: Values) -> Frame:
    return Selection(data, compared, focus, values).frame(view, sliders[0])


with page.progress("Fitting the models…"):
    values = live_chart(
        "selection", sliders, draw, data=data, depends_on=(compared, focus), view=f"{view} {focus}"
    )

result = Selection(data, compared, focus, values)
export.offer(SelectionExport(result, sliders[0]), view, lambda: draw(values))
number = st.column_config.NumberColumn
listing = st.container()
every_alpha = settings.toggle(
    "List every α", "every_alpha", help="Otherwise: each model at its best α, the slider's and 0."
)
listing.dataframe(
    result.table(every_alpha),
    placeholder="",
    alt="The candidates, best first",
    column_config={
        "model": "Model",
        "alpha": number("α", format="%g", help="0 is maximum likelihood."),
        "estimate": number("Estimate", format="%.5g"),
        "root_fic": number("Error √FIC", format="%.3g", help="√(standard error² + bias²)."),
        "se": number("Standard error", format="%.3g"),
        "counted": number("Bias", format="%.3g", help="The gap, less what chance would explain."),
        "bias": number("Gap", format="%.3g", help="This estimate minus the nonparametric one."),
        "weight": number("Weight", format="percent", help="Its share in the weighted average."),
    },
)
text.show_notes([*result.ranking.notes, *data.notes])

with st.expander("How stable is the ranking?", key="stability"):
    resamples = 100 if data.y.size <= 100_000 else 30
    question = result.data.token, compared, focus, result.parameter
    if st.button(f"Rank {resamples} resamples", help="Draws the data anew, with replacement."):
        bar = st.progress(0.0, "Refitting every model to each resample…")
        fitted = comparison.candidates(result.data, compared)
        shares = dpd.win_shares(fitted, result.ranking.focus, resamples, progress=bar.progress)
        st.session_state["win shares"] = {question: shares.rename(model_title).rename_axis("Model")}
        bar.empty()
    if question in (kept := st.session_state.get("win shares", {})):
        share = st.column_config.ProgressColumn("Share of wins", format="percent", max_value=1)
        st.dataframe(
            kept[question], alt="Each model's share of wins", column_config={"share of wins": share}
        )
