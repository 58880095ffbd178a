"""The pilot: a first robust reading of the data that no tuning value affects.

It gives every fit its start and its scale, which is why one setting always gives one answer.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from dpd_core.curves.pilot import noise, runs
from dpd_core.curves.pilot.linear import Smooth, Smoother
from dpd_core.curves.pilot.mixture import Guess, Problem, begin, improve, settle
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
    correlation: float  # of the noise at neighbouring points

    @property
    def varies(self) -> bool:
        return self.shape is not noise.constant_shape

    @property
    def persistence(self) -> float:
        """How many correlated points are worth one independent one."""
        return (1 + self.correlation) / (1 - self.correlation)


def find_pilot(t: Floats, z: Floats, varying: bool | None, least_sigma: float = 0) -> Pilot:
    """The pilot for points sorted by t. With `varying=None` the data decide on the scale."""
    least_sigma = max(least_sigma, noise.resolution(z) / 3, EXACT)
    problem = Problem(Smoother(t), z, least_sigma, np.ones(len(z)))
    problem, guess = runs.follow_features(problem, _first_guess(problem))

    shape: Callable[[Floats], Floats] = noise.constant_shape
    if varying is not False:
        problem, guess, shape = _vary_scale(problem, guess, varying is True)

    correlation, lam = noise.serial_correlation(problem, guess)
    if correlation:
        problem = replace(problem, lam_limits=(lam, lam))
        guess = _resettle(problem, guess)
    trust = guess.trust if problem.signal is None else np.maximum(guess.trust, problem.signal)
    return Pilot(guess.smooth, guess.sigma, shape, guess.residuals, trust, correlation)


def _first_guess(problem: Problem) -> Guess:
    """Search on every k-th point, with k as large as still shows the curve's detail."""
    t, z = problem.smoother.t, problem.z
    for size in SEARCH_SIZES:
        if len(z) <= 1.5 * size:
            return search(problem)
        picks = np.linspace(0, len(z) - 1, size).round().astype(int)
        thinned = search(Problem(Smoother(t[picks]), z[picks], problem.least_sigma, np.ones(size)))
        values = thinned.smooth(t)
        # Detail lost to thinning leaves neighbours much closer to each other than to the curve.
        residuals = z - values
        steps, sizes = np.abs(residuals[picks[1:]] - residuals[picks[1:] - 1]), np.abs(residuals)
        if np.median(steps) + problem.least_sigma > 0.6 * np.median(sizes[picks[1:] - 1]):
            break
    lam = thinned.smooth.lam * (size / len(z)) ** 0.8
    return settle(problem, begin(problem, values, lam), 20)


def _vary_scale(
    problem: Problem, guess: Guess, insist: bool
) -> tuple[Problem, Guess, Callable[[Floats], Floats]]:
    shape, gain = noise.fit_shape(problem, guess)
    varied, better = problem, guess
    # Where the noise is largest, clean points were rejected; they return round by round.
    for _ in range(8):
        if gain < noise.VARYING_GAIN / 2 and not insist:
            break
        last, varied = varied.shape, replace(varied, shape=shape(problem.smoother.t))
        better = _resettle(varied, better)
        used, (shape, gain) = shape, noise.fit_shape(varied, better)
        if np.abs(np.log(varied.shape / last)).max() < 0.1:
            break
    if varied is not problem and (insist or gain > noise.VARYING_GAIN):
        return varied, better, used
    return problem, guess, noise.constant_shape


def _resettle(problem: Problem, guess: Guess) -> Guess:
    return settle(problem, improve(problem, guess.trust, guess.counts, guess.next_lam), 4)
