"""The sliders of the curves page."""

import functools

import dpd_core as dpd
from dpd_app import designs
from dpd_app.curves import fits
from dpd_app.curves.options import Model
from dpd_app.dataset import Dataset
from dpd_app.live import Slider, alpha_slider, log_stops
from dpd_core.plots.curves import LOOKS
from dpd_core.plots.tuning import SMOOTHING_NAMES, smoothing_text

_HELP = {
    "spline": "The spline's penalty on bending. Higher is smoother, with fewer degrees of freedom.",
    "kernel": "The width of the kernel method's window, in the units of x. Wider is smoother.",
}


def tuning_sliders(data: Dataset, model: Model) -> list[Slider]:
    """α and each method's smoothness, resting at their automatic values."""
    starts = [fits.automatic(data, model, method) for method in model.methods]
    # The stops hold still under the contamination slider, or its release would move the curve.
    clean = designs.uncontaminated(data)
    return [
        alpha_slider(automatic=starts[0].alpha),
        *(_smoothing_slider(fit, fits.automatic(clean, model, fit.method)) for fit in starts),
    ]


def _smoothing_slider(fit: dpd.CurveFit, clean: dpd.CurveFit) -> Slider:
    look = LOOKS[fit.method]
    return Slider(
        SMOOTHING_NAMES[fit.method],
        look.smoothing,
        log_stops(*clean.smoothing_range),
        describe=functools.cache(functools.partial(smoothing_text, fit)),
        automatic=fit.smoothing,
        help=_HELP[fit.method],
        colour=look.colour,
    )
