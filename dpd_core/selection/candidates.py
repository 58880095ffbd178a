"""The models in a comparison, fitted once and ranked for any focus."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import iqr

from dpd_core.distributions.catalogue import get_family
from dpd_core.distributions.family import Family
from dpd_core.distributions.fit import DistributionFit, check_alphas
from dpd_core.distributions.path import NO_VARIANCE, Path
from dpd_core.distributions.sample import SortedSample
from dpd_core.distributions.support import Support, check_support
from dpd_core.inputs import InputError, as_floats, check_choice, check_number, finite_sample
from dpd_core.lazy import cached_property
from dpd_core.selection.criterion import parametric
from dpd_core.selection.empirical import Empirical
from dpd_core.selection.foci import Focus
from dpd_core.selection.ranking import NONPARAMETRIC, ROBUST_ALPHA, Candidate, Ranking, Skipped

ALPHAS = tuple(np.arange(11) / 10)
Models = Iterable[str | Family] | str | Family


class Candidates:
    """Every model fitted at every alpha. Ranking them for another focus refits nothing.

    >>> import dpd_core as dpd
    >>> candidates = dpd.Candidates(np.random.default_rng(1).gamma(3, size=300))
    >>> [round(candidates.rank(dpd.Quantile(p)).average.estimate) for p in (0.1, 0.9)]
    [1, 5]
    """

    def __init__(
        self,
        y: ArrayLike,
        models: Models | None = None,
        alphas: Iterable[float] | None = None,
        versus: ArrayLike | None = None,
        support: Support | None = None,
    ) -> None:
        groups = {"": y} if versus is None else {"first": y, "second": versus}
        self.samples = [SortedSample(values, group) for group, values in groups.items()]
        for sample in self.samples:
            self.support = check_support(support, sample)
        self.alphas = check_alphas(ALPHAS if alphas is None else alphas)
        if models is None:
            models = suitable_models(np.concatenate([s.y for s in self.samples]), self.support)
        listed = (
            models if isinstance(models, Iterable) and not isinstance(models, str) else [models]
        )
        self.families = {family.name: family for family in map(get_family, listed)}

        # For each model, its fits to each group, or why there are none.
        self.paths: dict[str, list[Path] | str] = {}
        for name, family in self.families.items():
            try:
                self.paths[name] = [
                    Path(family, s, self.alphas, self.support) for s in self.samples
                ]
            except (ValueError, ArithmeticError, RuntimeError) as error:
                self.paths[name] = str(error)

    @np.errstate(all="ignore")
    def rank(self, focus: Focus, *, level: float = 0.95, sharpness: float = 1.0) -> Ranking:
        """The candidates in order of their FIC for this focus. See `fic`."""
        if not isinstance(focus, Focus):
            raise InputError(f"focus must be one such as TrimmedMean(0.2), not {focus!r}.")
        level = check_number(level, "level", 0.5, 0.9999)
        sharpness = check_number(sharpness, "sharpness", 0, 1e6)

        # With two groups the estimates subtract and the variances add.
        signs = np.array([1, -1][: len(self.samples)])
        groups = [focus.of_sample(sample) for sample in self.samples]
        value = float(signs @ [group.value for group in groups])
        variance = sum(g.influence @ g.influence / g.influence.size**2 for g in groups)
        if not np.isfinite(value + variance):
            raise InputError(f"The {focus.name} of these data has no finite value or error.")
        influences = [s.summarised(g.influence) for s, g in zip(self.samples, groups, strict=True)]

        ranked = [Candidate(NONPARAMETRIC, np.nan, value, float(variance), 0.0)]
        skipped = []
        for name, paths in self.paths.items():
            if isinstance(paths, str):
                skipped += [Skipped(name, alpha, paths) for alpha in self.alphas]
                continue
            parts = [parametric(focus, *pair) for pair in zip(paths, influences, strict=True)]
            estimates = signs @ [part.value for part in parts]
            v_pm = np.sum([part.variance for part in parts], axis=0)
            kappa = v_pm + variance - 2 * np.sum([part.covariance for part in parts], axis=0)
            suits = np.all([path.suits for path in paths], axis=0)
            sets_aside = np.any([path.sets_aside for path in paths], axis=0)
            for row, alpha in enumerate(self.alphas.tolist()):
                numbers = estimates[row], v_pm[row], max(kappa[row], 0)
                candidate = Candidate(name, alpha, *numbers, suits[row], sets_aside[row])
                if reason := _unrankable(candidate, focus, paths, row):
                    skipped.append(Skipped(name, alpha, reason))
                else:
                    ranked.append(candidate)

        def of_bulk() -> float:
            try:
                return float(signs @ [focus.of_sample(bulk).value for bulk in self._bulks])
            except InputError:  # too few values are left
                return np.nan

        models, notes = list(self.paths), self._notes(groups)
        return Ranking(focus, ranked, skipped, models, groups, notes, level, sharpness, of_bulk)

    def fit(self, model: str, alpha: float, group: int = 0) -> DistributionFit:
        """One candidate's fitted distribution, for the sorted values of group 0 or 1."""
        paths = self.paths[check_choice(model, "model", self.paths)]
        row = self.alphas.tolist().index(check_choice(alpha, "alpha", self.alphas.tolist()))
        if isinstance(paths, str) or paths[group].faults[row]:
            raise InputError(paths if isinstance(paths, str) else paths[group].faults[row])
        return DistributionFit(paths[group], row, self.samples[group].y)

    def __repr__(self) -> str:
        sizes = " and ".join(f"{sample.n:,}" for sample in self.samples)
        return f"{', '.join(self.families)} at {self.alphas.size} alphas, fitted to {sizes} values"

    @cached_property
    def _bulks(self) -> list[SortedSample]:
        """Each group without the values that the suitable robust fits typically set aside."""
        fitted = [paths for paths in self.paths.values() if isinstance(paths, list)]
        bulks = []
        for sample, *paths in zip(self.samples, *fitted, strict=True):
            robust = self.alphas >= ROBUST_ALPHA
            fences = np.concatenate([p.fences[robust & p.suits & p.sets_aside] for p in paths])
            low, high = np.nanmedian(fences, axis=0) if fences.size else (-np.inf, np.inf)
            bulks.append(SortedSample(sample.y[(sample.y >= low) & (sample.y <= high)]))
        return bulks

    def _notes(self, groups: list[Empirical]) -> list[str]:
        fitted = [
            path for paths in self.paths.values() if isinstance(paths, list) for path in paths
        ]
        notes = [note for s in self.samples for note in s.notes]
        notes += dict.fromkeys(note for path in fitted for note in path.notes)
        notes += dict.fromkeys(note for group in groups for note in group.notes)
        if min(sample.n for sample in self.samples) < 20:
            notes.append("With under 20 values, the scores and intervals are only rough.")
        if not any(group.influence.any() for group in groups):
            notes.append(
                "No single value can move the nonparametric estimate, so its standard error is 0 "
                "and the models cannot be judged against it."
            )
        return notes


def _unrankable(candidate: Candidate, focus: Focus, paths: list[Path], row: int) -> str:
    """Why a candidate has no score, or "" if it has one."""
    for path in paths:
        if path.faults[row] or not path.has_variance[row]:
            return path.faults[row] or NO_VARIANCE
    if not np.isfinite(candidate.estimate + candidate.variance + candidate.bias_variance):
        return f"The fitted distribution has no finite {focus.name}."
    if candidate.variance < 0:  # a gamma of huge shape, say
        return "Its standard error is lost to rounding."
    # A Poisson median, say: a variance of 0 would win on a promise that it cannot keep.
    if paths[0].family.domain == "counts" and candidate.variance <= 1e-8 * candidate.bias_variance:
        return f"Its {focus.name} does not move smoothly with the fit, so it has no standard error."
    return ""


def suitable_models(y: ArrayLike, support: Support | None = None) -> list[str]:
    """The models that `fic` compares when none are named, going by the values the data can take.

    >>> suitable_models([-1.5, 0.2, 3.1])
    ['normal', 'student-t', 'logistic', 'laplace']
    """
    y = finite_sample(y)[0]
    low, high = y.min(initial=np.inf), y.max(initial=-np.inf)
    whole = bool(np.all(y == np.floor(y)))
    # Values that merely happen to be small are not shares.
    shares = support is None and low >= 0 and 0.5 < high <= 1 and not whole
    if shares or (support is not None and np.isfinite(as_floats(support, "support")).all()):
        return ["beta", *(f"log-polynomial-{degree}" for degree in range(1, 5))]
    if low < 0:
        return ["normal", "student-t", "logistic", "laplace"]
    positive = ["exponential", "gamma", "weibull", "lognormal", "normal", "student-t"]
    # Whole dollars are not counts: a Poisson variance is its mean.
    counts = whole and y.size > 0 and iqr(y, scale="normal") ** 2 < 5 * (np.median(y) + 1)
    return ["poisson", *positive] if counts else positive


def fic(
    y: ArrayLike,
    focus: Focus,
    models: Models | None = None,
    alphas: Iterable[float] | None = None,
    versus: ArrayLike | None = None,
    support: Support | None = None,
    *,
    level: float = 0.95,
    sharpness: float = 1.0,
) -> Ranking:
    """Rank the nonparametric estimate of `focus`, and each model's at each alpha, by their error.

    `models` are names or `Family` objects, by default `suitable_models`; `alphas` are by default 0
    to 1 in steps of 0.1. With a second group `versus`, the focus is y's minus that group's.
    `level` is that of the intervals. A larger `sharpness` tilts the average towards the best.

    >>> import dpd_core as dpd
    >>> y = np.random.default_rng(3).standard_cauchy(100)
    >>> ranking = dpd.fic(y, dpd.TrimmedMean(0.2), ["normal", "student-t"], alphas=[0, 0.5, 1])
    >>> len(ranking.table)
    7
    >>> low, high = ranking.average.interval
    >>> low < 0 < high
    True
    """
    return Candidates(y, models, alphas, versus, support).rank(
        focus, level=level, sharpness=sharpness
    )
