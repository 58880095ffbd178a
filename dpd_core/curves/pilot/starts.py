"""The search among starting curves: the objective has many minima, and only one is wanted."""

from collections.abc import Iterator

import numpy as np

from dpd_core.curves.pilot import noise, runs
from dpd_core.curves.pilot.linear import Smooth
from dpd_core.curves.pilot.mixture import MANY, Guess, Problem, begin, settle
from dpd_core.inputs import Floats

FINALISTS = 4


def search(problem: Problem) -> Guess:
    """The guess with the best evidence, among those that grow from quantile splines."""
    if len(problem.z) >= MANY and (plain := _plain_guess(problem)):
        return plain
    starts = (begin(problem, start.values, start.lam) for start in _starts(problem))
    guesses = (settle(problem, start, 2) for start in starts)
    finalists = sorted(guesses, key=_merit)[-FINALISTS:]
    best = max((settle(problem, guess, 20) for guess in finalists), key=_merit)
    # A cycle of a few points a turn needs a more flexible start than any of those.
    turns = noise.cycles(best.residuals * best.trust) if problem.smoother.ordered else 0
    if 0.08 < turns / len(problem.z) < 0.22:
        return max(best, median_guess(problem, 3 * turns), key=_merit)
    return best


def median_guess(problem: Problem, edf: float) -> Guess:
    """The guess that grows from one median spline."""
    lam = problem.smoother.space.lam_for(edf)
    start = _quantile_spline(problem, lam, 0.5, np.zeros(len(problem.z)), steps=4)
    return settle(problem, begin(problem, start.values, lam), 20)


def _plain_guess(problem: Problem) -> Guess | None:
    """The guess from one start, if it leaves nothing but noise and scattered outliers."""
    guess = median_guess(problem, 10 if problem.smoother.ordered else 40)
    u, rejected = guess.residuals, guess.trust < 0.5
    agree = noise.neighbours_agree(problem.smoother.t[~rejected], u[~rejected])
    patterned = agree or any(runs.long_runs(u, rejected))
    # Two groups that were taken for one broad noise show in how close neighbours often are.
    split = not problem.step and np.quantile(np.abs(np.diff(u)), 0.25) < 0.35
    return None if patterned or split or rejected.mean() > 0.3 else guess


def _merit(guess: Guess) -> tuple[bool, float]:
    return bool(guess.trust.mean() > 0.5), guess.evidence + runs.burst_credit(guess)


def _starts(problem: Problem) -> Iterator[Smooth]:
    """Median and quartile splines, from stiff to flexible."""
    smoother, z = problem.smoother, problem.z
    edf, values = smoother.space.free * (1.05 if len(z) < 50 else 2), np.zeros(len(z))
    while True:
        median = _quantile_spline(problem, smoother.space.lam_for(edf), 0.5, values)
        values = median.values
        yield median
        if edf < min(len(z) / 5, 40):
            for level in (0.25, 0.75):
                yield _quantile_spline(problem, median.lam, level, values)
        if edf > min(len(z) / 4, smoother.space.most_edf):
            return
        edf *= 2


def _quantile_spline(
    problem: Problem, lam: float, level: float, values: Floats, steps: int = 6
) -> Smooth:
    """A few steps towards the quantile spline, at about the flexibility that lam has unweighted."""
    smoother, z = problem.smoother, problem.z
    for _ in range(steps):
        residuals = z - values
        sizes = np.abs(residuals)
        corner = max(0.3 * np.partition(sizes, len(z) // 2)[len(z) // 2], 1e-9)
        weights = np.where(residuals > 0, level, 1 - level) / np.maximum(sizes, corner)
        weights = problem.overrule(weights)
        smooth = smoother(z, weights * (len(z) / weights.sum()), lam)
        values = smooth.values
    return smooth
