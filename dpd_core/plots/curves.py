"""Fitted curves over their data, and a sentence on what the robustness did."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol
from weakref import WeakKeyDictionary

import numpy as np
import plotly.graph_objects as go

from dpd_core import CurveFit
from dpd_core.inputs import Floats
from dpd_core.plots import style
from dpd_core.plots.canvas import Canvas


class Drawn(Protocol):
    def curve(self, fit: CurveFit) -> Floats:
        """The fit, wherever it is drawn."""


class Look(NamedTuple):
    """How a method and its least-squares twin appear everywhere."""

    name: str
    colour: str
    twin_colour: str
    smoothing: str


LOOKS = {
    "spline": Look("DPD-P1 spline", style.SPLINE, style.LEAST_SQUARES, "Smoothness λ"),
    "kernel": Look(
        "DPD-P2 kernel",
        style.KERNEL,
        style.KERNEL_LEAST_SQUARES,
        "Bandwidth",
    ),
}
_MISSES: WeakKeyDictionary[CurveFit, float] = WeakKeyDictionary()  # a slider leaves most unchanged


def curve_figure(
    *fits: CurveFit,
    twins: Sequence[CurveFit] | None = None,
    truth: Callable[[Floats], Floats] | None = None,
    band: str | None = None,
    level: float = 0.95,
    canvas: Canvas | None = None,
) -> go.Figure:
    """Fits to the same data, beside their least-squares twins (`twins=()` for none).

    The first fit shades the points by their weights, and has the band of the kind `band`.
    A `canvas` gives the axes their titles.

    >>> import dpd_core as dpd
    >>> data = dpd.simulate_curve()
    >>> figure = curve_figure(dpd.fit_spline(data.x, data.y), truth=data.truth, band="pointwise")
    """
    first = fits[0]
    canvas = canvas or Canvas(first)
    twins = [fit.least_squares() for fit in fits] if twins is None else twins

    traces = [_band(first, canvas, band, level)] if band else []
    traces += canvas.points(first.weights)
    if truth:
        traces.append(truth_line(truth, canvas))
    traces += [_twin_line(twin, canvas) for twin in reversed(twins)]
    # Lower lines are wider, so that they still show where the methods agree.
    traces += reversed([fit_line(fit, canvas, 3 + depth) for depth, fit in enumerate(fits)])
    legend = style.LEGEND | {"traceorder": "reversed"}  # what is drawn on top is listed first
    return style.figure(traces, legend=legend, checked=False, **canvas.layout())


def fit_line(fit: CurveFit, canvas: Canvas, width: float = 3) -> style.Trace:
    """A robust fit, in its method's colour."""
    look = LOOKS[fit.method]
    return style.line(canvas.nodes, canvas.curve(fit), look.name, look.colour, width=width)


def truth_line(truth: Callable[[Floats], Floats], canvas: Canvas) -> style.Trace:
    """The true curve."""
    return style.line(
        canvas.nodes, truth(canvas.nodes_x), "Truth", style.TRUTH, dash="dot", width=2
    )


def classical(fit: CurveFit) -> str:
    """The name of the fit's twin at α = 0."""
    return "maximum likelihood" if fit.family in ("poisson", "bernoulli") else "least squares"


def twin_name(twin: CurveFit) -> str:
    """What a legend calls a twin, such as "Least-squares spline"."""
    return f"{classical(twin).capitalize().replace(' ', '-')} {twin.method}"


def pull_sentence(fit: CurveFit, twin: CurveFit, canvas: Drawn | None = None) -> str:
    """How far the outliers pull least squares, and how much they still count in `fit`."""
    canvas, other = canvas or Canvas(fit), classical(fit)
    gaps = canvas.curve(twin) - canvas.curve(fit)
    gap = gaps[np.abs(gaps).argmax()]
    size, count = style.rounded(abs(gap)), int(fit.is_outlier.sum())
    points = "1 point" if count == 1 else f"{count:,} points"

    if fit.alpha == 0 and abs(gap) <= 0.01 * fit.scale:
        return f"At α = 0 every point counts in full, so the robust fit is {other}."
    if not count:
        return f"No point stands out as an outlier, and {other} differs by at most {size}."
    kept = fit.weights[fit.is_outlier].mean()
    if kept > 0.15:
        return (
            f"The robust fit still gives {kept:.0%} weight to the {points} far from it, "
            f"and differs from {other} by at most {size}."
        )
    if fit.scale_varies:  # the twin also differs by giving noisy stretches their full weight
        return (
            f"The robust fit sets aside {points} and allows for noise that varies; "
            f"{other} lies as much as {size} {'above' if gap > 0 else 'below'} it."
        )
    return (
        f"{other.capitalize()} is pulled {'up' if gap > 0 else 'down'} as much as {size} "
        f"by {points} that the robust fit sets aside."
    )


def true_error(fit: CurveFit, truth: Callable[[Floats], Floats], canvas: Canvas) -> float:
    """The root mean squared distance of the curve from the truth, over the range of x."""
    squares = (canvas.curve(fit) - truth(canvas.nodes_x)) ** 2
    return float(np.sqrt(np.trapezoid(squares, canvas.nodes) / np.ptp(canvas.nodes)))


def typical_miss(fit: CurveFit) -> float:
    """The median distance of the points from the curve."""
    if fit not in _MISSES:
        _MISSES[fit] = float(np.nanmedian(np.abs(fit.y - fit.fitted), overwrite_input=True))
    return _MISSES[fit]


def _twin_line(twin: CurveFit, canvas: Canvas) -> style.Trace:
    look, dash = LOOKS[twin.method], "9px,5px" if twin.method == "spline" else "4px,4px"
    return style.line(
        canvas.nodes, canvas.curve(twin), twin_name(twin), look.twin_colour, dash=dash
    )


def _band(fit: CurveFit, canvas: Canvas, kind: str, level: float) -> style.Trace:
    lower, upper = fit.band(canvas.nodes_x, level=level, kind=kind)
    x, y = np.concatenate([canvas.nodes, canvas.nodes[::-1]]), np.concatenate([lower, upper[::-1]])
    colour = LOOKS[fit.method].colour
    outline = style.line(x, y, f"{level:.0%} {kind} band", colour, width=0, hoverinfo="skip")
    return outline | {"fill": "toself", "fillcolor": style.translucent(colour, 0.22)}
