"""The reading of a set of points: curve, outliers, features, and what the noise is like."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dpd_core.curves.pilot import noise, runs
from dpd_core.curves.pilot.linear import Smoother
from dpd_core.curves.pilot.mixture import Guess, Problem, begin, resettle
from dpd_core.curves.pilot.result import Pilot
from dpd_core.curves.pilot.starts import search
from dpd_core.inputs import Floats

# The least σ, as a share of y's spread: exact data have none, and float32 has rounding.
EXACT = 1e-6


def pose(smoother: Smoother, z: Floats, step: float, least_sigma: float) -> Problem:
    """The problem of smoothing values that are rounded in this step."""
    # Noise makes readings flicker between levels. One clean switch is a step, to be followed.
    switches = np.count_nonzero(np.abs(np.diff(z)) > step / 2) if step else 0
    rounding = step / 3 if switches > 2 else step / 30
    least_sigma = max(least_sigma, rounding or noise.beside_flats(z), EXACT)
    return Problem(smoother, z, least_sigma, step, np.ones(len(z)), spoilt=noise.coded(z))


def read(problem: Problem, varying: bool | None, guess: Guess | None = None) -> Pilot:
    """With `varying=None` the data decide on the scale. A guess saves the search for one."""
    guess = guess or search(problem)
    shape: Callable[[Floats], Floats] = noise.constant_shape
    problem, guess = runs.follow_features(problem, guess)
    if varying or (varying is None and guess.sigma > problem.step / 4):
        _, problem, guess, shape = _vary_scale(problem, guess, varying is True)
    return conclude(problem, guess, shape)


def conclude(problem: Problem, guess: Guess, shape: Callable[[Floats], Floats]) -> Pilot:
    """The pilot, once the curve has been kept from tracing correlated noise."""
    correlation, lam = noise.serial_correlation(problem, guess)
    if correlation:
        problem = replace(problem, lam_limits=(lam, lam))
    if correlation or lam < guess.smooth.lam / 10:
        guess = resettle(problem, replace(guess, next_lam=lam))
    t = problem.smoother.t
    return Pilot(
        guess.smooth,
        problem.z,
        guess.sigma,
        shape,
        guess.residuals,
        problem.overrule(guess.trust),
        t[:0] if problem.signal is None else t[problem.signal],
        correlation,
        coarse=guess.sigma < max(0.7 * problem.step, 1.01 * problem.least_sigma),
    )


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
    if readings and problem.smoother.ordered and noise.looks_even(guess):
        return readings[0]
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
