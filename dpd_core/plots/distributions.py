"""Plots of fitted distributions.

>>> import dpd_core as dpd
>>> y = dpd.load_example("newcomb")
>>> figure = distribution_figure(dpd.fit_distribution(y), dpd.fit_distribution(y, alpha=0))
>>> [trace.name for trace in figure.data]
['Data', 'Maximum likelihood', 'Robust fit', 'Set aside']
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from dpd_core.distributions import DistributionFit
from dpd_core.distributions.sample import SortedSample
from dpd_core.inputs import Floats, InputError
from dpd_core.plots import style
from dpd_core.plots.style import Trace

PARAMETER_TITLES = {
    "loc": "Location",
    "df": "Degrees of freedom",
    "mu": "Mean",
    "a": "Shape a",
    "b": "Shape b",
}


def model_title(model: str) -> str:
    """A family's name as a heading: "log-polynomial-2" is "Log-polynomial 2"."""
    spaced = model.replace("narrow-", "narrow ").replace("polynomial-", "polynomial ")
    return spaced.replace("student-t", "student's t").capitalize()


def parameter_title(name: str) -> str:
    return PARAMETER_TITLES.get(name, name.replace("theta", "Coefficient ").capitalize())


def to_precision(value: float, error: float) -> str:
    """A value rounded at the second digit of its error."""
    if not 0 < error < np.inf or not value:
        return style.rounded(value, 4)
    decimals = 1 - int(np.floor(np.log10(error)))
    if 0 <= decimals <= 7:
        return f"{round(value, decimals) + 0:,.{decimals}f}"
    digits = decimals + 1 + int(np.floor(np.log10(abs(value))))
    return style.rounded(value, min(max(digits, 2), 12))


class Histogram:
    """The bulk of the values on the density scale: a backdrop that holds still under any fit."""

    def __init__(self, y: ArrayLike) -> None:
        self.y = y = SortedSample(y).y
        low, high = np.quantile(y, [0.25, 0.75])
        if low == high:
            low, high = np.quantile(np.unique(y), [0.25, 0.75])
        spread = high - low
        reach = np.inf if np.ptp(y) < 14 * spread else 5 * spread
        near = y[(y >= low - reach) & (y <= high + reach)]
        span = np.ptp(near) or spread
        # Bins span whole steps of rounded data, or they would comb.
        step = max(np.diff(np.unique(near)).min(initial=span), span / 1e6)
        wanted = max(min(1.3 * spread * y.size ** (-1 / 3), span / 6), span / 80)
        self.width = step * max(np.round(wanted / step), 1)
        count = np.floor((span + step / 2) / self.width) + 1
        self.edges = near[0] - step / 2 + self.width * np.arange(count + 1)
        self.heights = np.histogram(y, self.edges)[0] / (y.size * self.width)
        self.range = style.padded_range(self.edges, 0.06)
        self.grid = np.linspace(*self.range, 400)

    def bars(self, name: str = "Data", colour: str = style.DATA) -> Trace:
        if beyond := np.count_nonzero((self.y < self.edges[0]) | (self.y > self.edges[-1])):
            name += f" ({beyond:,} beyond the axis)"
        return {
            "type": "bar",
            "x": self.edges[:-1] + self.width / 2,
            "y": self.heights,
            "width": self.width,
            "name": style.escape(name),
            "marker": {"color": style.translucent(colour, 0.35), "line": {"width": 0}},
        }


def density_axis(top: float) -> dict[str, Any]:
    # Plotly's default would label a density of 0.000025 as "25μ".
    return style.axis("Density", range=(0, top), exponentformat="power")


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
    top = 1.3 * histogram.heights.max()
    # Values beyond the axis are marked at its ends.
    aside = np.unique(np.clip(fit.y[fit.is_outlier], *histogram.grid[[4, -5]]))
    aside = aside[style.thin(aside, aside, limit=200)]
    look = {"color": style.OUTLIER, "symbol": "diamond", "size": 9}
    traces.append(style.markers(aside, np.full(aside.size, top / 50), "Set aside", **look))
    return style.figure(
        traces,
        x_title=x_title,
        x_range=histogram.range,
        yaxis=density_axis(top),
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
    panels = {}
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
        panels[name] = traces, _range_of_most(np.r_[value - usual, value + usual])
    return _panels(panels, "Robustness α", (-0.03, 1.03))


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
    panels = {}
    for name in _free(fit):
        traces = [
            style.line(t, shift[name].to_numpy(), label, colour, dash=dash)
            for shift, (_, label, colour, dash) in zip(shifts, pair, strict=True)
        ]
        # The classical influence is unbounded, and would flatten the robust one.
        reach = 1.2 * np.abs(shifts[-1][name]).quantile(0.95) or 1.0
        reach = 2 ** np.ceil(np.log2(reach))
        panels[name] = traces, (-reach, reach)
    return _panels(panels, x_title, histogram.range, "Shift in ")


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


def _panels(
    panels: Mapping[str, tuple[list[Trace], Sequence[float]]],
    x_title: str,
    x_range: Sequence[float],
    prefix: str = "",
) -> go.Figure:
    """One panel for each parameter, side by side, under one legend."""
    traces = []
    layout: dict[str, Any] = {}
    for i, (name, (parts, y_range)) in enumerate(panels.items()):
        tag = str(i + 1) if i else ""
        share = 1.1 / len(panels)
        domain = (i * share, min((i + 1) * share - 0.1, 1))
        title = prefix + parameter_title(name).lower() if prefix else parameter_title(name)
        layout[f"xaxis{tag}"] = style.axis(x_title, range=x_range, domain=domain, anchor=f"y{tag}")
        layout[f"yaxis{tag}"] = style.axis(title, range=y_range, anchor=f"x{tag}")
        place = {"xaxis": f"x{tag}", "yaxis": f"y{tag}", "showlegend": not i}
        traces += [part | place | {"legendgroup": part["name"]} for part in parts]
    return style.figure(traces, checked=False, **layout)
