"""What the selection page shows at one position of its sliders."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

import dpd_core as dpd
from dpd_app import designs
from dpd_app.dataset import Dataset, per_dataset
from dpd_app.listings import number
from dpd_app.live import Frame, Readout, Slider, Values
from dpd_app.selection.comparison import (
    FOCI,
    Comparison,
    Groups,
    candidates,
    focus_parameter,
    ranking,
    samples,
)
from dpd_core.inputs import Floats
from dpd_core.plots import selection as plots
from dpd_core.plots import style
from dpd_core.plots.histogram import Histogram
from dpd_core.plots.words import candidate_title, model_title, to_precision
from dpd_core.selection.ranking import NONPARAMETRIC, Answer

VIEWS = {
    "Ranking": "each model's estimate along α, against the error that the focused information "
    "criterion (FIC) expects of it.",
    "Bias and variance": "the two parts of that error.",
    "Best fit": "the best model over the data, with the estimate marked.",
    "Who wins": "the best candidate at each α, as the question changes. Click to go there.",
}
# The table's columns: heading and help.
COLUMNS = {
    "model": ("Model", "Nonparametric is the data's own value, with no model."),
    "alpha": ("α", "0 is maximum likelihood."),
    "estimate": ("Estimate", None),
    "root_fic": ("Error √FIC", "√(standard error² + bias²)."),
    "se": ("Standard error", None),
    "counted": ("Bias", "The gap, less what chance would explain."),
    "bias": ("Gap", "This estimate minus the nonparametric one."),
    "weight": ("Weight", "Its share in the weighted average."),
}


class Selection:
    """The ranking at one position of the sliders, and its views."""

    def __init__(self, data: Dataset, comparison: Comparison, focus: str, values: Values) -> None:
        self.data = designs.contaminated(data, values)
        self.comparison, self.focus, self.alpha = comparison, focus, values["alpha"]
        self.parameter = focus_parameter(values)
        self.ranking = ranking(self.data, comparison, focus, self.parameter)
        self.targets = {
            name: truth.value(self.ranking.focus) for name, truth in _truths(self.data).items()
        }

    def frame(self, view: str, first: Slider) -> Frame:
        """One of `VIEWS`; `first` is the page's first slider."""
        if view == "Bias and variance":
            figure = plots.split_figure(self.ranking, self.alpha)
        elif view == "Best fit":
            figure = self._best_fit()
        elif view == "Who wins":
            figure = self._map(first)
        else:
            steady = _across_trims(self.data, self.comparison) if first.name == "trim" else None
            figure = plots.fic_figure(self.ranking, self.alpha, self.targets, also_fit=steady)
        return Frame(figure, self._sentence(), self._readouts())

    def table(self, every_alpha: bool) -> pd.DataFrame:
        table = self.ranking.table if every_alpha else plots.leaders(self.ranking, self.alpha)
        counted = np.sqrt(np.maximum(table.root_fic**2 - table.se**2, 0))
        table = table.assign(model=table.model.map(model_title), counted=counted)
        return table[list(COLUMNS)].set_axis(table.index + 1).rename_axis("Rank")

    def column_config(self) -> dict[str, Any]:
        """The table's headings, with its errors and estimates all to the same decimal place."""
        error = self.ranking.table.root_fic.iloc[0]
        decimals = 2 - int(np.floor(np.log10(error))) if error else 3
        formats = {"alpha": "%g", "weight": "percent"}
        usual = f"%.{max(decimals, 0)}f" if -6 <= decimals <= 7 else "%.5g"
        return {
            name: st.column_config.Column(heading, help=help)
            if name == "model"
            else number(heading, format=formats.get(name, usual), help=help)
            for name, (heading, help) in COLUMNS.items()
        }

    def _number(self, value: float) -> str:
        low, high = self.ranking.nonparametric.interval
        return to_precision(value, (high - low) / 4)

    def _answer(self, answer: Answer) -> str:
        low, high = map(self._number, answer.interval)
        return f"{self._number(answer.estimate)} ({low} to {high})"

    def _sentence(self) -> str:
        best, subject = self.ranking.best, self.ranking.name
        if groups := self.comparison.groups:
            subject += f" ({' minus '.join(samples(self.data, groups))})"
        winner = candidate_title(best.model, best.alpha)
        winner = "The nonparametric estimate" if best.model == NONPARAMETRIC else winner
        low, high = map(self._number, best.interval)
        sentence = f"{winner} wins: the {subject} is {self._number(best.estimate)}"
        sentence += f" (95% interval {low} to {high})."
        if (robust := self.ranking.robust_consensus) is not None:
            sentence += (
                f" That includes any outliers; robust fits to the bulk say {self._number(robust)}."
            )
        return sentence

    def _readouts(self) -> list[Readout]:
        result, table = self.ranking, self.ranking.table
        readouts = [
            Readout("Weighted average", self._answer(result.average), style.DATA),
            Readout("Nonparametric", self._answer(result.nonparametric), style.NONPARAMETRIC),
        ]
        rivals = {"winner": result.best.estimate}
        for row in np.flatnonzero(table.alpha.to_numpy() == self.alpha)[:1]:
            model, estimate = table.at[row, "model"], table.at[row, "estimate"]
            value = f"{model_title(model)}, {self._number(estimate)}"
            colour = plots.colours(result.models)[model]
            readouts.append(Readout(f"Best at α = {self.alpha:g}", value, colour))
        if len(self.targets) > 1 and (robust := result.robust_estimate) is not None:
            rivals["robust fits"] = robust
        for name, target in self.targets.items():
            errors = (f"{who} off by {self._number(abs(x - target))}" for who, x in rivals.items())
            value = f"{self._number(target)}: {', '.join(errors)}"
            readouts.append(Readout(name, value if np.isfinite(target) else "does not exist"))
        return readouts

    def _best_fit(self) -> go.Figure:
        table = self.ranking.table
        models = table[table.model != NONPARAMETRIC]
        if models.empty:
            raise dpd.InputError("No model could be ranked, so there is no density to show.")
        fitted, groups = candidates(self.data, self.comparison), self.comparison.groups
        fits = {
            name: fitted.fit(models.model.iloc[0], models.alpha.iloc[0], group)
            for group, name in enumerate(samples(self.data, groups))
        }
        # A ratio has no place on the axis, but its upper quantile has.
        focus = getattr(self.ranking.focus, "foci", [self.ranking.focus])[0]
        histograms = _histograms(self.data, groups)
        own = plots.colours(self.ranking.models)[models.model.iloc[0]]
        palette = style.SERIES if groups else [own]
        return plots.focus_figure(
            focus, fits, histograms=histograms, x_title=self.data.y_name, palette=palette
        )

    def _map(self, first: Slider) -> go.Figure:
        has_slider = first.name != "alpha"
        stops = tuple(first.stops) if has_slider else (0.0,)
        winners = _winner_map(self.data, self.comparison, self.focus, stops)
        figure = winners.figure(first.label if has_slider else "", (self.parameter, self.alpha))
        figure.data[0].meta = {"sets": {"y": "alpha"} | ({"x": first.name} if has_slider else {})}
        ticks: dict[str, Any] = {"tickformat": "" if first.name == "threshold" else ".0%"}
        return figure.update_xaxes(visible=has_slider, **ticks)


@per_dataset
def _truths(data: Dataset) -> dict[str, dpd.Truth]:
    """FIC aims at the law that was sampled; robust fits, at that law without its outliers."""
    sample = data.simulation
    if not isinstance(sample, dpd.Sample):
        return {}
    if not sample.is_outlier.any():
        return {"Truth": dpd.Truth(sample.clean)}
    return {
        "Truth with outliers": dpd.Truth(sample.contaminated),
        "Truth without outliers": dpd.Truth(sample.clean),
    }


@per_dataset
def _across_trims(data: Dataset, comparison: Comparison) -> Floats | None:
    """What the axes must hold to stay still over most of the trimming slider, if they can."""
    shown = []
    for trim in (0.2, 0.3, 0.4, 0.5):
        result = ranking(data, comparison, "Trimmed mean", trim)
        targets = [truth.value(result.focus) for truth in _truths(data).values()]
        shown.append(plots.contenders(result, targets))
    # On skewed data the estimate itself travels, and still axes would flatten each ranking.
    every, tallest = np.concatenate(shown), max(np.ptp(points[:, 1]) for points in shown)
    return every if np.ptp(every[:, 1]) <= 2 * tallest else None


@per_dataset
def _histograms(data: Dataset, groups: Groups | None) -> list[Histogram]:
    return [Histogram(y) for y in samples(data, groups).values()]


@per_dataset
def _winner_map(
    data: Dataset, comparison: Comparison, focus: str, stops: tuple[float, ...]
) -> plots.WinnerMap:
    fitted, rankings = candidates(data, comparison), {}
    for stop in stops:
        with suppress(dpd.InputError):  # a ratio is undefined where its lower quantile is 0
            rankings[stop] = fitted.rank(FOCI[focus](stop))
    return plots.WinnerMap(rankings, fitted.alphas)
