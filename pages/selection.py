"""Which model estimates one chosen quantity best, by the focused information criterion."""

import streamlit as st

from dpd_app import designs, export, page, settings, text, variable
from dpd_app.export.selection import SelectionExport
from dpd_app.live import Frame, Values, live_chart
from dpd_app.selection import comparison, stability
from dpd_app.selection.views import VIEWS, Selection

data = page.sample_data("Selection", designs.CAUCHY)
variable.follow(data)

with st.container(horizontal=True, vertical_alignment="center"):
    st.markdown("Estimate the", width="content")
    focus = settings.choice(
        "Focus", "focus", comparison.FOCI, format_func=str.lower, width=215,
        label_visibility="collapsed", help="The one number that you want to know.",
    )  # fmt: skip
    view = settings.view("selection_view", VIEWS)
    st.space("stretch")
    with st.popover("Examples", icon=":material/school:", key="examples", on_change="rerun"):
        for title in comparison.PRESETS:
            st.button(title, on_click=comparison.use_preset, args=(title,), type="tertiary")
    advanced = st.popover("Models and groups", icon=":material/tune:", key="advanced")
    with advanced, st.container(width=380):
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
listing = st.container()
every_alpha = settings.toggle(
    "List every α", "every_alpha", help="Otherwise: each model at its best α, the slider's and 0."
)
listing.dataframe(
    result.table(every_alpha),
    placeholder="",
    alt="The candidates, best first",
    column_config=result.column_config(),
)
text.show_notes([*result.ranking.notes, *data.notes])

with st.expander("How stable is the ranking?", key="stability"):
    stability.show(result)
