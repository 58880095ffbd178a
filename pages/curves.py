"""Robust curves beside least squares."""

import streamlit as st

from dpd_app import columns, designs, export, listings, page, settings, text
from dpd_app.curves import families, options, views
from dpd_app.curves.fits import tuned
from dpd_app.curves.sliders import tuning_sliders
from dpd_app.export.curves import CurveExport
from dpd_app.live import Frame, Values, live_chart

data = page.curve_data("Curves")

with st.container(horizontal=True, vertical_alignment="center"):
    left = st.container(horizontal=True, vertical_alignment="center", width="content")
    st.space("stretch")
    data = columns.second_predictor(data)
    advanced = st.popover("Advanced", icon=":material/tune:", key="advanced")

with left:
    # Surfaces are drawn one method at a time, and cannot be laid over each other.
    unfit = ("Sensitivity", "Both") if data.x2_name else ()
    view_help, method_help = (
        {title: about for title, about in offered.items() if title not in unfit}
        for offered in (options.VIEWS, options.METHODS)
    )
    view = settings.view("curves_view", view_help)
    method = settings.view("method", method_help, "Method")
    has_band = settings.toggle(
        "Uncertainty band", "band", disabled=view != "Fit" or bool(data.x2_name),
        help="How sure the robust curve is. Advanced has its kind and level.",
    )  # fmt: skip
with advanced, st.container(width=340):
    methods = ("spline", "kernel") if method == "Both" else (method.lower(),)
    model = options.model_controls(data, methods[:1] if view == "Sensitivity" else methods)
    band, level = options.band_controls()


def draw(values: Values) -> Frame:
    fits = tuned(data, model, values)
    if view == "Sensitivity":
        return views.sensitivity_view(fits)
    if view == "Cross-validation":
        return views.cross_validation_view(fits)
    return views.fit_view(fits, band if has_band else None, level)


with page.progress("Fitting…"), views.points_first(data):
    sliders = tuning_sliders(data, model)
    if view == "Fit":
        sliders += designs.contamination_sliders(data)
    values = live_chart(
        "curves", sliders, draw, data=data, depends_on=(model, has_band, band, level), view=view
    )

result = tuned(data, model, values)
export.offer(CurveExport(result, band, level, has_band), view, lambda: draw(values))
families.advise(data, result.fits[0])
text.show_notes([*result.fits[0].notes, *data.notes])

listings.show(
    "outliers",
    views.outlier_table(result),
    "The points that the robust fit flags as outliers.",
    {
        "x": data.x_name,
        "x1": data.x_name,
        "x2": data.x2_name,
        "y": data.y_name,
        "fit": listings.number("Fit", format="%.5g"),
        "z": listings.number("Distance in σ", format="%.1f", help="The standardised residual."),
    },
)
