"""The pilot: a first robust reading of the data that no tuning value affects.

It gives every fit its start and its scale, which is why one setting always gives one answer.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from dpd_core.curves.pilot import noise, runs
from dpd_core.curves.pilot.linear import Smooth, Smoother
from dpd_core.curves.pilot.mixture import Guess, Problem, begin, resettle, settle
from dpd_core.curves.pilot.starts import search
from dpd_core.inputs import Floats

# The least σ, as a share of y's spread: exact data have none, and float32 has rounding.
EXACT = 1e-6
SEARCH_SIZES = (1000, 8000, 50_000)


@dataclass(frozen=True)
class Pilot:
    curve: Smooth
    sigma: float
    shape: Callable[[Floats], Floats]  # σ(x) / σ
    residuals: Floats  # in units of σ(x)
    trust: Floats  # each point's probability of being clean
    features: Floats  # positions on narrow features that a curve must not cut through
    correlation: float  # of the noise at neighbouring points
    coarse: bool  # whether rounding, or a floor on σ, shapes the residuals more than noise does

    @property
    def varies(self) -> bool:
        return self.shape is not noise.constant_shape

    @property
    def persistence(self) -> float:
        """How many correlated points are worth one independent one."""
        return (1 + self.correlation) / (1 - self.correlation)


def find_pilot(t: Floats, z: Floats, varying: bool | None, least_sigma: float = 0) -> Pilot:
    """The pilot for points sorted by t. With `varying=None` the data decide on the scale."""
    step = noise.resolution(z)
    problem = Problem(Smoother(t), z, max(least_sigma, step / 3, EXACT), step, np.ones(len(z)))
    problem, guess = runs.follow_features(problem, _first_guess(problem))

    shape: Callable[[Floats], Floats] = noise.constant_shape
    if varying is not False:
        _, problem, guess, shape = _vary_scale(problem, guess, varying is True)

    correlation, lam = noise.serial_correlation(problem, guess)
    if correlation:
        problem = replace(problem, lam_limits=(lam, lam))
    if correlation or lam < guess.smooth.lam / 10:
        guess = resettle(problem, replace(guess, next_lam=lam))
    signal = np.zeros(len(t), dtype=bool) if problem.signal is None else problem.signal
    trust = problem.overrule(guess.trust)
    coarse = guess.sigma < max(0.7 * step, 1.01 * problem.least_sigma)
    return Pilot(
        guess.smooth, guess.sigma, shape, guess.residuals, trust, t[signal], correlation, coarse
    )


def _first_guess(problem: Problem) -> Guess:
    """Search on every k-th point, with k as large as still shows the curve's detail."""
    t, z = problem.smoother.t, problem.z
    for size in SEARCH_SIZES:
        if len(z) <= 1.5 * size:
            return search(problem)
        picks = np.linspace(0, len(z) - 1, size).round().astype(int)
        thinned = search(
            replace(problem, smoother=Smoother(t[picks]), z=z[picks], shape=np.ones(size))
        )
        values = thinned.smooth(t)
        # Detail lost to thinning leaves neighbours much closer to each other than to the curve.
        residuals = z - values
        steps, sizes = np.abs(residuals[picks[1:]] - residuals[picks[1:] - 1]), np.abs(residuals)
        if np.median(steps) + problem.least_sigma > 0.6 * np.median(sizes[picks[1:] - 1]):
            break
    lam = thinned.smooth.lam * (size / len(z)) ** 0.8
    return settle(problem, begin(problem, values, lam), 20)


class _Reading(NamedTuple):
    gain: float  # in log evidence over constant noise
    problem: Problem
    guess: Guess
    shape: Callable[[Floats], Floats]


def _vary_scale(problem: Problem, guess: Guess, insist: bool) -> _Reading:
    """The reading with noise that varies with x, if the data prefer it or the caller insists."""
    readings = (
        [] if insist else [_Reading(noise.VARYING_GAIN, problem, guess, noise.constant_shape)]
    )
    starts = [noise.fit_shape(problem, guess)]
    if guess.trust.mean() < 0.95:
        starts.append(noise.fit_shape(problem, guess, every_point=True))
    for found in starts:
        if found.gain > noise.VARYING_GAIN / 2 or not readings:
            readings.append(_alternate(problem, guess, found))
    return max(readings, key=lambda reading: reading.gain)


def _alternate(problem: Problem, guess: Guess, found: noise.ShapeFit) -> _Reading:
    """Fit the curve and the noise's shape in turn."""
    problem = replace(problem, shape=found.shape(problem.smoother.t))
    better = resettle(problem, begin(problem, guess.smooth.values, guess.smooth.lam))
    for _ in range(5):
        found = noise.fit_shape(problem, better)
        last, problem = problem.shape, replace(problem, shape=found.shape(problem.smoother.t))
        better = resettle(problem, better)
        if found.gain < noise.VARYING_GAIN / 2 or np.abs(np.log(problem.shape / last)).max() < 0.2:
            break
    gain = better.evidence - found.cost - guess.evidence
    # Either sign alone can mislead: the evidence if the curve misses a stretch, the differences
    # if outliers have been taken for noise.
    return _Reading(
        gain if found.gain > noise.VARYING_GAIN else min(gain, 0), problem, better, found.shape
    )
