"""Plots of fitted distributions.

>>> import dpd_core as dpd
>>> y = dpd.load_example("newcomb")
>>> figure = distribution_figure(dpd.fit_distribution(y), dpd.fit_distribution(y, alpha=0))
>>> [trace.name for trace in figure.data]
['Data', 'Maximum likelihood', 'Robust fit', 'Outliers']
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go

from dpd_core.distributions import DistributionFit
from dpd_core.inputs import Floats, InputError
from dpd_core.plots import style
from dpd_core.plots.histogram import Histogram, density_axis
from dpd_core.plots.panels import Panel, panel_figure
from dpd_core.plots.style import Trace
from dpd_core.plots.words import parameter_title


def density_line(fit: DistributionFit, grid: Floats, name: str, colour: str, **look: Any) -> Trace:
    """The fitted density over a grid; for counts, the probabilities joined up."""
    t = np.unique(np.round(grid[grid >= 0])) if fit.family.domain == "counts" else grid
    return style.line(t, np.minimum(fit.pdf(t), 1e30), name, colour, **look)


def distribution_figure(
    fit: DistributionFit,
    classical: DistributionFit | None = None,
    truth: Callable[[Floats], Floats] | None = None,
    *,
    histogram: Histogram | None = None,
    x_title: str = "value",
) -> go.Figure:
    """The histogram under the robust density, and the classical and true ones if given."""
    histogram = histogram or Histogram(fit.y)
    traces = [histogram.bars()]
    traces += [
        density_line(model, histogram.grid, name, colour, dash=dash)
        for model, name, colour, dash in _pair(fit, classical)
    ]
    if truth:
        known = histogram.grid, truth(histogram.grid), "Truth without outliers"
        traces.append(style.line(*known, style.TRUTH, dash="dot", width=2))
    traces.append(histogram.marks(fit.y[fit.is_outlier], "Outliers"))
    return style.figure(
        traces,
        x_title=x_title,
        x_range=histogram.range,
        yaxis=density_axis(1.3 * histogram.heights.max()),
        checked=False,
    )


def qq_figure(
    fit: DistributionFit,
    classical: DistributionFit | None = None,
    *,
    histogram: Histogram | None = None,
    y_title: str = "value",
) -> go.Figure:
    """The sorted values against the quantiles of each fit: a good fit follows the diagonal."""
    histogram = histogram or Histogram(fit.y)
    y, ends = histogram.y, histogram.range
    tail = np.geomspace(1, y.size, 60).astype(int) - 1
    ranks = np.unique(np.r_[tail, y.size - 1 - tail, np.linspace(0, y.size - 1, 150).astype(int)])
    traces = [style.line(ends, ends, "Perfect fit", style.TRUTH, dash="dot", width=2)]
    for model, name, colour, dash in _pair(fit, classical):
        look = {
            "color": colour,
            "size": 7,
            "symbol": "circle" if dash == "solid" else "x-thin-open",
        }
        traces.append(style.markers(model.ppf((ranks + 0.5) / y.size), y[ranks], name, **look))
    return style.figure(
        traces, x_title="Quantile of the fit", y_title=y_title, x_range=ends, y_range=ends
    )


def alpha_path_figure(
    along: Mapping[float, DistributionFit | str], alpha: float | None = None
) -> go.Figure:
    """Each parameter with its 95% interval along α, from `fit_along_alpha`; `alpha` is marked."""
    fits = [fit for fit in along.values() if isinstance(fit, DistributionFit)]
    if not fits:
        raise InputError("The model could not be fitted at any of these alphas.")
    alphas = np.array([fit.alpha for fit in fits])
    along_alpha = style.axis("Robustness α", (-0.03, 1.03))
    panels = []
    for name in _free(fits[0]):
        value = np.array([fit.params[name] if name in fit.estimated else np.nan for fit in fits])
        low, high = np.where(
            np.isnan(value), np.nan, np.transpose([f.interval(name) for f in fits])
        )
        shade = {"fill": "toself", "fillcolor": style.translucent(style.ROBUST, 0.2)}
        x, y = np.r_[alphas, alphas[::-1]], np.r_[low, high[::-1]]
        traces = [
            style.line(x, y, "95% interval", style.CLEAR, connectgaps=True) | shade,
            style.line(alphas, value, "Estimate", style.ROBUST),
        ]
        if alpha is not None:
            here = [np.interp(alpha, alphas, value)]
            traces.append(style.markers([alpha], here, "This α", color=style.ROBUST, size=14))
        # Intervals flare where the fit jumps from one solution to another.
        widths = (high - low)[np.isfinite(value)]
        usual = np.median(widths) if widths.size else 0
        y_axis = style.axis("", _range_of_most(np.r_[value - usual, value + usual]))
        panels.append(Panel(parameter_title(name), traces, along_alpha, y_axis))
    return panel_figure(panels, gap=0.08)


def influence_figure(
    fit: DistributionFit,
    classical: DistributionFit | None = None,
    *,
    histogram: Histogram | None = None,
    x_title: str = "value",
) -> go.Figure:
    """How far one more value at each place would move each parameter."""
    histogram = histogram or Histogram(fit.y)
    low, high = fit.ppf([0, 1])
    t = histogram.grid[(histogram.grid > low) & (histogram.grid < high)]
    pair = _pair(fit, classical)
    shifts = [model.influence(t) / model.n for model, *_ in pair]
    panels = []
    for name in _free(fit):
        traces = [
            style.line(t, shift[name].to_numpy(), label, colour, dash=dash)
            for shift, (_, label, colour, dash) in zip(shifts, pair, strict=True)
        ]
        # The classical influence is unbounded, and would flatten the robust one.
        reach = 1.2 * np.abs(shifts[-1][name]).quantile(0.95) or 1.0
        reach = 2 ** np.ceil(np.log2(reach))
        axes = style.axis(x_title, histogram.range), style.axis("", (-reach, reach))
        panels.append(Panel(f"Shift in {parameter_title(name).lower()}", traces, *axes))
    return panel_figure(panels, gap=0.08)


def _pair(
    fit: DistributionFit, classical: DistributionFit | None
) -> list[tuple[DistributionFit, str, str, str]]:
    twin = [(classical, "Maximum likelihood", style.CLASSICAL, "dash")] if classical else []
    return [*twin, (fit, "Robust fit", style.ROBUST, "solid")]


def _free(fit: DistributionFit) -> list[str]:
    return [name for name in fit.params if name not in fit.family.fixed]


def _range_of_most(values: Floats) -> tuple[float, float]:
    """A range that leaves out values so wild that the others would be a line."""
    finite = values[np.isfinite(values)]
    low, high = np.quantile(finite, [0.2, 0.8]) if finite.size else (0, 0)
    return style.padded_range(finite[np.abs(finite - (low + high) / 2) <= 20 * (high - low)])
