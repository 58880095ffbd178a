"""Plots of raw data."""

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from dpd_core.data import CurveSample, Sample
from dpd_core.inputs import Floats, Mask, as_column
from dpd_core.plots import style
from dpd_core.plots.axes import XAxis, off_scale
from dpd_core.plots.canvas import visible_range
from dpd_core.plots.histogram import Histogram, density_axis


def scatter_figure(
    x: ArrayLike,
    y: ArrayLike,
    simulation: CurveSample | None = None,
    *,
    x_title: str = "x",
    y_title: str = "y",
) -> go.Figure:
    """The points, thinned if many; for a simulation, also the truth and the planted outliers."""
    axis = XAxis(x)
    y = as_column(y, "y")
    planted = simulation.is_outlier if simulation else np.zeros(y.size, dtype=bool)
    far = _far_out(y)
    drawn = style.thin(axis.numbers, y, keep=planted | far)
    low, high = y_range = visible_range(y[~far], y)
    inside = (y[drawn] >= low) & (y[drawn] <= high)
    drawn, beyond = drawn[inside], drawn[~inside]
    groups: list[tuple[str, np.ndarray, style.Trace]] = [
        ("Data", drawn[~planted[drawn]], {"color": style.DATA, "opacity": 0.7}),
        ("Planted outliers", drawn[planted[drawn]], {"color": style.OUTLIER, "symbol": "diamond"}),
    ]
    traces = [
        style.markers(axis.numbers[rows], y[rows], name, size=style.marker_size(drawn.size), **look)
        for name, rows, look in groups
        if rows.size
    ]
    if beyond.size:
        traces.append(off_scale(axis.numbers[beyond], y[beyond], y_range))
    if simulation:
        grid = np.linspace(simulation.x.min(), simulation.x.max(), 400)
        traces.append(style.line(grid, simulation.truth(grid), "Truth", style.TRUTH, dash="dot"))
    return style.figure(traces, y_title=y_title, y_range=y_range, xaxis=axis.layout(x_title))


def histogram_figure(
    y: ArrayLike, simulation: Sample | None = None, *, x_title: str = "value"
) -> go.Figure:
    """A histogram of the bulk, with a mark at each end that has values too far out for it."""
    histogram = Histogram(y)
    traces, top = [histogram.bars()], histogram.heights.max()
    if histogram.beyond.size:
        low, high = histogram.y[[0, -1]]
        traces.append(histogram.marks(histogram.beyond, f"All data: {low:.4g} to {high:.4g}"))
    if simulation:
        truth = simulation.clean.pdf(histogram.grid) * np.mean(~simulation.is_outlier)
        name, top = "Truth without outliers", max(top, min(truth.max(), 2 * top))
        traces.append(style.line(histogram.grid, truth, name, style.TRUTH, dash="dot"))
    axis = density_axis(1.08 * top)
    return style.figure(traces, x_title=x_title, x_range=histogram.range, yaxis=axis)


def _far_out(y: Floats) -> Mask:
    """Marks values more than three interquartile ranges outside the quartiles."""
    finite = y[np.isfinite(y)]
    low, high = np.quantile(finite, [0.25, 0.75]) if finite.size else (0, 0)
    reach = 3 * (high - low) or np.inf
    return (y < low - reach) | (y > high + reach)
