"""Curves drawn for a projector: bold lines, plain names and axes that hold still."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from dpd_core import CurveFit, CurveSample
from dpd_core.inputs import Floats, Mask
from dpd_core.plots import style
from dpd_core.plots.curves import LOOKS
from dpd_core.plots.panels import PROJECTED, Panel, panel_figure

Range = tuple[float, float]
BOLD = 4
_X_RANGE = (-1.03, 1.03)


def bad_point_figure(fit: CurveFit, twin: CurveFit, x_range: Range, y_range: Range) -> go.Figure:
    """Both curves over large points, which fade to rings as they lose weight."""
    points = _shaded(fit, fit.weights, "Points, by weight", size=15)
    traces = [_least_squares(twin), _curve(fit, "Robust fit"), points]
    return _figure(traces, x_range, y_range, hovermode=False, dragmode=False)


def breakdown_figure(
    plain: CurveFit, spline: CurveFit, kernel: CurveFit, sample: CurveSample, y_range: Range
) -> go.Figure:
    """Three fits over a sample whose planted outliers are marked."""
    traces = [
        *_split(sample, sample.is_outlier, "Planted outliers"),
        _least_squares(plain),
        _curve(kernel, "Robust kernel fit", width=BOLD + 3),
        _curve(spline, "Robust spline"),
        _truth(sample),
    ]
    return _figure(traces, _X_RANGE, y_range)


def peak_figure(fit: CurveFit, twin: CurveFit, sample: CurveSample, aside: Mask) -> go.Figure:
    """Both splines over a sample, with the points that the robust one sets aside marked."""
    points = _split(sample, aside, "Set aside")
    traces = [*points, _least_squares(twin), _curve(fit, "Robust spline"), _truth(sample)]
    return _figure(traces, _X_RANGE, style.padded_range(sample.y))


def window_figure(fits: Sequence[CurveFit], sample: CurveSample, centre: float) -> go.Figure:
    """A panel for each fit, with its window at `centre` drawn below and shading the points."""
    low, high = style.padded_range(sample.y)
    depth = 0.25 * (high - low)
    x = np.unique(np.r_[np.linspace(-1, 1, 201), centre + np.linspace(-0.1, 0.1, 101)].round(6))
    panels = []
    for fit in fits:
        colour = LOOKS[fit.method].colour
        outline = np.r_[0, window(fit, x - centre), 0]
        shape = style.line(
            np.r_[x[0], x, x[-1]], low + depth * (outline - 0.85), "Window", colour, width=1.5,
            fill="toself", fillcolor=style.translucent(colour, 0.3), hoverinfo="skip",
        )  # fmt: skip
        weights = np.maximum(window(fit, sample.x - centre), 0)
        place = style.line([centre] * 2, [low - depth, high], "Place", style.DATA, width=1)
        traces = [
            _shaded(fit, weights, "Points, by weight in the window", size=8),
            _truth(sample),
            *(trace | {"showlegend": False} for trace in (place, shape, _curve(fit, "Fit", 3))),
        ]
        axes = style.axis("", _X_RANGE), style.axis("", (low - depth, high))
        panels.append(Panel("Spline" if fit.method == "spline" else "Kernel fit", traces, *axes))
    return panel_figure(panels, gap=0.06, **PROJECTED)


def window(fit: CurveFit, distance: Floats) -> Floats:
    """A point's weight by its distance, 1 at the centre: for a Gaussian kernel's local constant,
    or for a cubic spline by Silverman's equivalent kernel."""
    if fit.method == "kernel":
        return np.exp(-((distance / fit.smoothing) ** 2) / 2)
    u = np.abs(distance) / (np.ptp(fit.x) * fit.smoothing**0.25 * np.sqrt(2))
    return np.exp(-u) * (np.sin(u) + np.cos(u))


def _figure(traces: list[style.Trace], x: Range, y: Range, **layout: Any) -> go.Figure:
    return style.figure(traces, x_range=x, y_range=y, checked=False, **PROJECTED | layout)


def _curve(fit: CurveFit, name: str, width: float = BOLD) -> style.Trace:
    x = np.linspace(np.min(fit.x), np.max(fit.x), 300)
    return style.line(x, fit.predict(x), name, LOOKS[fit.method].colour, width=width)


def _least_squares(twin: CurveFit) -> style.Trace:
    look = {"color": style.LEAST_SQUARES, "dash": "11px,6px", "width": BOLD}
    return _curve(twin, "Least squares") | {"line": look}


def _truth(sample: CurveSample) -> style.Trace:
    x = np.linspace(-1, 1, 300)
    return style.line(x, sample.truth(x), "Truth", style.TRUTH, dash="dot", width=2)


def _shaded(fit: CurveFit, weights: Floats, name: str, size: int) -> style.Trace:
    return style.markers(fit.x, fit.y, name, size=size, **style.shaded(weights, 0.9, size / 8))


def _split(sample: CurveSample, marked: Mask, name: str) -> list[style.Trace]:
    x, y = sample.x, sample.y
    plain = style.markers(x[~marked], y[~marked], "Data", size=7)
    plain["marker"]["color"] = style.translucent(style.DATA, 0.5)
    return [
        plain,
        style.markers(x[marked], y[marked], name, size=9, color=style.OUTLIER, symbol="x"),
    ]
