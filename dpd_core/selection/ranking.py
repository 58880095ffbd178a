"""The result of a focused comparison: the table, the winner and the average."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from dpd_core.lazy import cached_property
from dpd_core.selection.criterion import averaging_weights, fic_score, nonparametric_interval
from dpd_core.selection.empirical import Empirical
from dpd_core.selection.foci import Focus

NONPARAMETRIC = "nonparametric"
# From here up, far outliers have lost their hold on a fit.
ROBUST_ALPHA = 0.3
# The outliers explain a gap if no more than this share of it remains without them.
EXPLAINED = 0.4


class Candidate(NamedTuple):
    model: str
    alpha: float
    estimate: float
    variance: float  # v/n
    bias_variance: float  # κ/n
    suits: bool = True  # whether the model describes the values that it does not set aside
    sets_aside: bool = False


class Skipped(NamedTuple):
    model: str
    alpha: float
    reason: str


class Answer(NamedTuple):
    """An estimate of the focus, with an interval that allows for its having been chosen."""

    model: str
    alpha: float
    estimate: float
    interval: tuple[float, float]

    @property
    def label(self) -> str:
        return self.model if np.isnan(self.alpha) else f"{self.model} at α = {self.alpha:g}"

    def __repr__(self) -> str:
        low, high = self.interval
        form = f".{_digits(self.estimate, high - low)}g"
        return f"{self.estimate:{form}} ({low:{form}} to {high:{form}}), {self.label}"


class Ranking:
    """Candidates for one focus, best first.

    `table` ranks them and `skipped` lists the others, with reasons. `best`, `average` and
    `nonparametric` each have an `estimate` and an `interval`. `robust_estimate` is the median over
    the fits with α ≥ 0.3 that suit the bulk of the data, or over them all if none does.
    `robust_consensus` is the same if those that suit agree with each other and not with the
    winner, and the outliers that they find explain the gap; otherwise it is None.
    """

    def __init__(
        self,
        focus: Focus,
        candidates: list[Candidate],
        skipped: list[Skipped],
        models: list[str],
        groups: list[Empirical],
        notes: list[str],
        level: float,
        sharpness: float,
        of_bulk: Callable[[], float],
    ) -> None:
        """The first of the candidates is the nonparametric one; `of_bulk` gives its estimate
        without the outliers."""
        self.focus, self.models, self.level, self._skipped = focus, models, level, skipped
        self.name = focus.name if len(groups) == 1 else f"difference in {focus.name}"
        self._bounds = -np.inf, np.inf
        if len(groups) == 1:
            self._bounds = tuple(np.clip(groups[0].limits, *focus.bounds))

        model, alpha, estimate, variance, kappa, *_ = map(np.array, zip(*candidates, strict=True))
        bias = estimate - estimate[0]
        bias[bias**2 < 1e-20 * variance[0]] = 0  # rounding, which would print as 1e-15
        fic = fic_score(bias, variance, kappa)
        counts = Counter(model)
        prior = 1 / np.array([counts[name] for name in model])
        weight = averaging_weights(fic, fic[0], prior, sharpness)
        # Some candidates are one estimate by two routes. Rounding must not decide between them.
        order = np.argsort(np.round(fic / (fic[0] or 1), 7) if fic[0] else fic, kind="stable")
        columns = {"model": model, "alpha": alpha, "estimate": estimate, "bias": bias}
        columns |= {"se": np.sqrt(variance), "root_fic": np.sqrt(fic), "weight": weight}
        self._columns = {name: values[order] for name, values in columns.items()}
        self._columns["root_fic"] = np.maximum.accumulate(self._columns["root_fic"])

        value, winner = float(estimate[0]), candidates[order[0]]
        self._interval = nonparametric_interval(value, groups, level)
        own = self._clipped(value, *self._interval)
        self.nonparametric = Answer(NONPARAMETRIC, np.nan, value, own)
        self.best = self._answer(winner.model, winner.alpha, float(winner.estimate))
        self.average = self._answer("weighted average", np.nan, float(weight @ estimate))

        robust = [candidate for candidate in candidates if candidate.alpha >= ROBUST_ALPHA]
        # Wrong models can agree too: on skewed data, all the symmetric ones point at the mode.
        suited = [candidate for candidate in robust if candidate.suits]
        estimates = [candidate.estimate for candidate in suited or robust]
        self.robust_estimate = float(np.median(estimates)) if estimates else None
        dissent = any(c.sets_aside for c in suited) and _dissent(suited, winner)
        self.robust_consensus = None
        if dissent and (centre := self.robust_estimate) is not None:
            # If the gap remains without the outliers, it is the models' fault and not theirs.
            is_explained = abs(of_bulk() - centre) < EXPLAINED * abs(value - centre)
            self.robust_consensus = centre if is_explained else None
        self.notes = notes + self._skipped_notes()
        if self.robust_consensus is not None:
            self.notes.append(
                f"The robust fits agree on about {self.robust_consensus:.5g}, away from the "
                f"winner's {self.best.estimate:.5g}. FIC aims at the {self.name} of all the data, "
                "outliers included; if those are errors and the models suit the rest, prefer the "
                "robust fits."
            )

    @cached_property
    def table(self) -> pd.DataFrame:
        """model, alpha, estimate, bias (from the nonparametric estimate), se, root_fic, weight."""
        return pd.DataFrame(self._columns)

    @cached_property
    def skipped(self) -> pd.DataFrame:
        """model, alpha and reason for each candidate that could not be ranked."""
        return pd.DataFrame(self._skipped, columns=Skipped._fields)

    def _answer(self, model: str, alpha: float, estimate: float) -> Answer:
        """The interval is centred, and holds the nonparametric one, which no choice biases."""
        low, high = self._interval
        ends = min(low, 2 * estimate - high), max(high, 2 * estimate - low)
        return Answer(model, alpha, estimate, self._clipped(estimate, *ends))

    def _clipped(self, estimate: float, *ends: float) -> tuple[float, float]:
        """The ends, within what the focus can be; but never past the estimate."""
        low, high = np.clip(ends, *self._bounds).tolist()
        return min(low, estimate), max(high, estimate)

    def _skipped_notes(self) -> list[str]:
        """One note for each reason that a model has, with the alphas at which it holds."""
        alphas: dict[tuple[str, str], list[float]] = {}
        for model, alpha, reason in self._skipped:
            alphas.setdefault((model, reason), []).append(alpha)
        every = {*self._columns["alpha"].tolist(), *(s.alpha for s in self._skipped)}
        notes = []
        for (model, reason), at in alphas.items():
            between = [alpha for alpha in every if at[0] <= alpha <= at[-1]]
            listed = ", ".join(f"{alpha:g}" for alpha in at)
            if len(at) > 1 and len(at) == len(between):
                listed = f"{at[0]:g} to {at[-1]:g}"
            notes.append(f"Not ranked: {model} at α = {listed}. {reason}")
        return notes

    def __repr__(self) -> str:
        digits = _digits(self.best.estimate, np.ptp(self.best.interval))
        formats = {"estimate": f"{{:.{digits}g}}".format}
        table = self.table.to_string(formatters=formats, float_format="{:.3g}".format, na_rep="")
        lines = table.splitlines()
        if len(lines) > 11:
            lines[11:] = [f"… and {len(lines) - 11} more in .table"]
        return "\n".join(
            [
                f"FIC ranking for the {self.name}, with {100 * self.level:g}% intervals",
                *(f"  {answer!r}" for answer in (self.best, self.average)),
                *lines,
                *(f"Note: {note}" for note in self.notes),
            ]
        )


def _digits(value: float, width: float) -> int:
    """Enough significant digits to show an interval of this width around the value."""
    return min(3 + int(np.log10(max(abs(value) / width, 10))), 15) if width else 6


def _dissent(robust: list[Candidate], winner: Candidate) -> bool:
    """Whether the robust fits are further from the winner than from each other, or than chance."""
    low, centre, high = np.quantile([candidate.estimate for candidate in robust], [0.2, 0.5, 0.8])
    chance = np.sqrt(np.median([candidate.bias_variance for candidate in robust]))
    return abs(centre - winner.estimate) > max(
        high - low, 1.5 * chance, np.sqrt(winner.variance) / 2
    )
