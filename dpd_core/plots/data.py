"""Plots of raw data."""

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from dpd_core.data import CurveSample, Sample
from dpd_core.inputs import Floats, as_column
from dpd_core.plots import style
from dpd_core.plots.axes import XAxis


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
    drawn = style.thin(axis.numbers, y, keep=planted | _far_out(y))
    groups: list[tuple[str, np.ndarray, style.Trace]] = [
        ("Data", drawn[~planted[drawn]], {"color": style.DATA, "opacity": 0.7}),
        ("Planted outliers", drawn[planted[drawn]], {"color": style.OUTLIER, "symbol": "diamond"}),
    ]
    traces = [
        style.markers(axis.numbers[rows], y[rows], name, size=style.marker_size(drawn.size), **look)
        for name, rows, look in groups
        if rows.size
    ]
    if simulation:
        grid = np.linspace(simulation.x.min(), simulation.x.max(), 400)
        traces.append(style.line(grid, simulation.truth(grid), "Truth", style.TRUTH, dash="dot"))
    return style.figure(traces, y_title=y_title, xaxis=axis.layout(x_title))


def histogram_figure(
    y: ArrayLike, simulation: Sample | None = None, *, x_title: str = "value"
) -> go.Figure:
    """A histogram of the bulk, with a mark at each end that has values too far out for it."""
    y = as_column(y, "y")
    y = y[np.isfinite(y)]
    far = _far_out(y, fences=12)
    edges = _edges(y[~far])
    counts, width = np.histogram(y, edges)[0], edges[1] - edges[0]
    bars = {"type": "bar", "x": edges[:-1] + width / 2, "y": counts, "width": width}
    traces = [bars | {"name": "Data", "marker": {"color": style.translucent(style.DATA, 0.6)}}]
    if far.any():
        ends = np.unique(np.clip(y[far], edges[0] - width, edges[-1] + width))
        name = f"{far.sum():,} beyond the axis (all data: {y.min():.4g} to {y.max():.4g})"
        look = {"color": style.OUTLIER, "symbol": "diamond", "size": 12}
        traces.append(style.markers(ends, 0 * ends, name, **look) | {"hoverinfo": "skip"})
    if simulation:
        grid = np.linspace(edges[0], edges[-1], 400)
        expected = simulation.clean.pdf(grid) * width * np.count_nonzero(~simulation.is_outlier)
        traces.append(
            style.line(grid, expected, "Truth, without outliers", style.TRUTH, dash="dot")
        )
    return style.figure(traces, x_title=x_title, y_title="Count", showlegend=len(traces) > 1)


def _far_out(y: Floats, fences: float = 3) -> np.ndarray:
    """Marks values more than `fences` interquartile ranges outside the quartiles."""
    finite = y[np.isfinite(y)]
    low, high = np.quantile(finite, [0.25, 0.75]) if finite.size else (0, 0)
    reach = fences * (high - low) or np.inf
    return (y < low - reach) | (y > high + reach)


def _edges(y: Floats) -> Floats:
    """Equal bins. With few distinct values each bin spans whole steps, or they would comb."""
    distinct = np.unique(y)
    if distinct.size < 2:
        return np.array(style.padded_range(y))
    span = distinct[-1] - distinct[0]
    step = max(np.diff(distinct).min(), span / 1e6)
    width = step * np.ceil(span / np.clip(3 * np.sqrt(y.size), 10, 80) / step)
    return distinct[0] - step / 2 + width * np.arange(np.floor((span + step / 2) / width) + 2)
