"""Plots of a FIC ranking.

>>> import dpd_core as dpd
>>> ranking = dpd.fic(dpd.load_example("newcomb"), dpd.TrimmedMean(0.2), ["normal", "student-t"])
>>> [trace.name for trace in fic_figure(ranking).data]
['Normal', "Student's t", 'Nonparametric', 'Winner', 'Average']
"""

import itertools
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dpd_core.distributions import DistributionFit
from dpd_core.inputs import Floats
from dpd_core.plots import style
from dpd_core.plots.distributions import density_line
from dpd_core.plots.histogram import Histogram, density_axis
from dpd_core.plots.words import candidate_title, model_title
from dpd_core.selection import IQR, MAD, Exceedance, Focus, Ranking, StdDev
from dpd_core.selection.ranking import NONPARAMETRIC

# Places in `style.SERIES`. Models of one kind compete, so they have different ones.
_PLACES = {
    model: place
    for rivals in (
        ("normal", "narrow-normal", "student-t", "logistic", "laplace", "cauchy"),
        ("normal", "lognormal", "weibull", "exponential", "gamma", "poisson"),
        ("beta", *(f"log-polynomial-{degree}" for degree in range(1, 6))),
    )
    for place, model in enumerate(rivals)
}
_DASHES = ("dot", "longdash")
_HOVER = "%{hovertext}<br>estimate %{y:.5g}<br>√FIC %{x:.3g}<extra></extra>"


def colours(models: Sequence[str]) -> dict[str, str]:
    """Each model's own colour, or a free one if it has none or another model has taken it."""
    owners = {_PLACES[model]: model for model in reversed(models) if model in _PLACES}
    own = {model: style.SERIES[place] for place, model in owners.items()}
    spare = itertools.chain(
        (colour for colour in style.SERIES if colour not in own.values()),
        itertools.cycle(style.SERIES),
    )
    chosen = {model: own.get(model) or next(spare) for model in models}
    return chosen | {NONPARAMETRIC: style.NONPARAMETRIC}


def contenders(ranking: Ranking, targets: Sequence[float] = ()) -> Floats:
    """√FIC and estimate of what a plot must show. Hopeless candidates would squash the rest."""
    table, plain = ranking.table, ranking.nonparametric.estimate
    marks = np.array([*targets, ranking.robust_consensus or plain])
    marks = marks[np.isfinite(marks)]
    points = np.c_[table.root_fic.to_numpy(), table.estimate.to_numpy()]
    best, plain_score = points[0, 0], points[table.model.tolist().index(NONPARAMETRIC), 0]
    # Enough to see the leaders, and any fits that aim at another target.
    limit = max(1.3 * best, plain_score, 1.2 * np.abs(marks - plain).max(), points[:8, 0].max())
    shown = (points[:, 0] <= limit) | (
        ~table.model.duplicated().to_numpy() & (points[:, 0] < 2 * limit)
    )
    return np.r_[points[shown], [(best, mark) for mark in marks]]


def fic_figure(
    ranking: Ranking,
    alpha: float | None = None,
    targets: Mapping[str, float] | None = None,
    *,
    also_fit: Floats | None = None,
) -> go.Figure:
    """Estimate against √FIC, with a path over α for each model. Further left is better.

    The candidates at `alpha` are drawn large. `targets` are true values, by name. The axes also
    hold `also_fit`, the `contenders` of other rankings, and so stay still from one to the next.
    """
    targets = targets or {}
    shown = contenders(ranking, list(targets.values()))
    shown = shown if also_fit is None else np.r_[shown, also_fit]
    x_range, y_range = (style.padded_range(values, 0.1) for values in shown.T)
    model, alphas, x, y = (
        ranking.table[c].to_numpy() for c in ("model", "alpha", "root_fic", "estimate")
    )

    traces = []
    for name, colour in colours(ranking.models).items():
        rows = np.flatnonzero(model == name)
        rows = rows[np.argsort(alphas[rows])]
        look = {"color": colour, "size": np.where(alphas[rows] == alpha, 15, 6), "opacity": 1}
        look |= {"line": {"width": 0}, "symbol": np.where(alphas[rows] == 0, "square", "circle")}
        if name == NONPARAMETRIC:
            look |= {"size": 16, "symbol": "diamond"}
        path = style.markers(x[rows], y[rows], model_title(name), **look)
        if name != NONPARAMETRIC:
            path |= {"mode": "lines+markers", "line": {"color": colour}}
        titles = [candidate_title(name, at) for at in alphas[rows]]
        traces.append(path | {"hovertext": titles, "hovertemplate": _HOVER})
    ring = {"color": style.TRUTH, "size": 26, "symbol": "circle-open", "line": {"width": 3}}
    traces.append(
        _labelled(style.markers(x[:1], y[:1], "Winner", **ring), ["Winner"], "top center")
    )
    # The lines may coincide, so the average is named short of the end, where the targets are.
    across = np.interp([0, 0.65, 1], [0, 1], x_range)
    average = style.line(across, [ranking.average.estimate] * 3, "Average", style.DATA, width=1.5)
    traces.append(_labelled(average, ["", "Weighted average", ""], "top center"))
    for (name, value), dash in zip(targets.items(), _DASHES, strict=False):
        target = style.line(x_range, [value] * 2, name, style.TRUTH, dash=dash, width=2)
        side = "top" if value == max(targets.values()) else "bottom"
        traces.append(_labelled(target, ["", style.escape(name)], f"{side} left"))
    return style.figure(
        traces,
        x_title="Estimated error, √FIC (further left is better)",
        y_title="Estimate",
        x_range=x_range,
        y_range=y_range,
        checked=False,
    )


def _labelled(trace: style.Trace, text: list[str], position: str) -> style.Trace:
    """The trace with its name written beside it, which keeps the legend to the candidates."""
    label: style.Trace = {"mode": "markers+text", "text": text, "textposition": position}
    if trace["mode"] == "lines":
        # Plotly keeps text clear of a marker, but not of a line.
        label |= {"mode": "lines+markers+text", "marker": {"size": 6, "color": style.CLEAR}}
    return trace | label | {"showlegend": False, "hoverinfo": "skip"}


def leaders(ranking: Ranking, alpha: float | None = None) -> pd.DataFrame:
    """The rows of each model at its best α, at `alpha` and by maximum likelihood, best first."""
    table = ranking.table
    return table[~table.model.duplicated() | (table.alpha == alpha) | (table.alpha == 0)]


def split_figure(ranking: Ranking, alpha: float | None = None) -> go.Figure:
    """The FIC of the `leaders`, as variance and squared bias."""
    rows = leaders(ranking, alpha)
    names = list(map(candidate_title, rows.model, rows.alpha))
    fic, variance = rows.root_fic.to_numpy() ** 2, rows.se.to_numpy() ** 2
    parts = ("Variance", variance, style.ROBUST), ("Squared bias", fic - variance, style.CLASSICAL)
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "x": x,
            "y": names,
            "name": name,
            "marker_color": colour,
        }
        for name, x, colour in parts
    ]
    end = 1.05 * min(fic.max(), 5 * np.median(fic), 25 * fic[0] or np.inf) or 1.0
    cut = " (cut off)" if fic.max() > end else ""
    return style.figure(
        bars,
        x_title=f"Squared error, FIC{cut}",
        x_range=(0, end),
        y_range=(len(names) - 0.5, -0.5),
        barmode="stack",
        legend=style.LEGEND | {"traceorder": "normal"},
    )


def focus_figure(
    focus: Focus,
    fits: Mapping[str, DistributionFit],
    *,
    histograms: Sequence[Histogram] | None = None,
    x_title: str = "value",
    palette: Sequence[str] = style.SERIES,
) -> go.Figure:
    """Fitted densities over their data, by the group's name, with the focus marked on each."""
    histograms = histograms or [Histogram(fit.y) for fit in fits.values()]
    ends = style.padded_range([histogram.range for histogram in histograms], 0)
    top = 1.3 * max(histogram.heights.max() for histogram in histograms)
    traces = []
    for (name, fit), histogram, colour in zip(fits.items(), histograms, palette, strict=False):
        traces.append(histogram.bars(name, colour if len(fits) > 1 else style.DATA))
        title = candidate_title(fit.family.name, fit.alpha)
        traces.append(density_line(fit, np.linspace(*ends, 400), title, colour))
        x, y = np.repeat(_marks(focus, fit), 3), np.tile([0, top, np.nan], 2)
        traces.append(style.line(x, y[: x.size], "The focus", colour, dash="dash", width=2))
    return style.figure(
        traces,
        x_title=x_title,
        x_range=ends,
        yaxis=density_axis(top),
        barmode="overlay",
        checked=False,
    )


def _marks(focus: Focus, fit: DistributionFit) -> Floats:
    """Where the focus lies on the data's axis: one place, or the two ends of a spread."""
    value = focus.of_law(fit.law).item()
    match focus:
        case Exceedance():
            return np.array([focus.threshold])
        case IQR():
            return fit.ppf([0.25, 0.75])
        case MAD():
            return fit.ppf(0.5) + np.array([-value, value])
        case StdDev():
            return fit.law.mean() + np.array([-value, value])
    return np.array([value])


class WinnerMap:
    """Who wins at each α, among the nonparametric estimate and the models at that α.

    `rankings` has one ranking for each value of the focus's parameter, such as the trimming level.
    """

    def __init__(self, rankings: Mapping[float, Ranking], alphas: Floats) -> None:
        self.stops, self.alphas = np.array(list(rankings)), alphas
        self.colours = colours(next(iter(rankings.values())).models)
        self.overall = np.array([ranking.best.alpha for ranking in rankings.values()])
        columns = []
        for ranking in rankings.values():
            at, model = ranking.table.alpha.to_numpy(), ranking.table.model.to_numpy()
            columns.append(model[((at == alphas[:, None]) | np.isnan(at)).argmax(axis=1)])
        self.winners = np.transpose(columns)

    def figure(self, x_title: str, here: tuple[float, float] | None = None) -> go.Figure:
        """The map, with the overall winner's α as dots and the position `here` ringed."""
        names = list(self.colours)
        bands = [
            (edge / len(names), colour)
            for i, colour in enumerate(self.colours.values())
            for edge in (i, i + 1)
        ]
        cells = {"type": "heatmap", "x": self.stops, "y": self.alphas, "showscale": False}
        cells |= {"z": np.vectorize(names.index)(self.winners), "zmin": -0.5, "opacity": 0.8}
        cells |= {"zmax": len(names) - 0.5, "colorscale": bands, "hoverinfo": "none"}
        traces = [cells] + [
            style.markers(
                [np.nan], [np.nan], model_title(name), color=colour, size=14, symbol="square"
            )
            for name, colour in self.colours.items()
            if name in self.winners
        ]
        dot = {"color": "white", "size": 7, "line": {"color": "black", "width": 1}}
        traces.append(style.markers(self.stops, self.overall, "Best α", **dot))
        if here:
            ring = {"color": style.CLEAR, "size": 18, "line": {"color": "black", "width": 3}}
            traces.append(style.markers(here[:1], here[1:], "Here", **ring) | {"showlegend": False})
        for trace in traces[1:]:
            trace["hoverinfo"] = "skip"
        x_range, y_range = _cell_range(self.stops), _cell_range(self.alphas)
        return style.figure(
            traces, x_title=x_title, y_title="Robustness α", x_range=x_range, y_range=y_range
        )


def _cell_range(centres: Floats) -> tuple[float, float]:
    half = np.ptp(centres) / (centres.size - 1) / 2 if centres.size > 1 else 0.5
    return centres[0] - half, centres[-1] + half
