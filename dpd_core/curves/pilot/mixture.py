"""Tells clean points from outliers, by fitting a mixture around a smoothing spline.

A point is normal around the curve, or comes from one of a few broad outlier classes whose shares
are learnt from the data. So a sample with many high outliers readily takes one more high point
for an outlier, but hardly a low one: that is what settles which way a doubtful edge goes.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from dpd_core.curves.pilot.linear import Smooth, Smoother
from dpd_core.curves.thinning import evenly
from dpd_core.inputs import Floats, Mask

# Outlier classes on each side of the curve: log-normal in the distance, measured in σ.
CENTRES = np.log([3.2, 5.0, 8.5, 18.0, 200.0])[:, None]
WIDTHS = np.array([0.25, 0.22, 0.27, 0.5, 2.0])[:, None]
# Dirichlet prior, in points: clean, then the classes below the curve, then those above.
PRIOR = np.array([12.0] + [0.05, 0.15, 0.15, 0.15, 0.15] * 2)
NEAREST_OUTLIER = 1.5
SOME = 30_000  # points: enough for a first guess at σ and the shares
MANY = 1100  # points: enough for a plain reading to need no rivals


@dataclass(frozen=True)
class Problem:
    smoother: Smoother
    z: Floats
    least_sigma: float
    step: float  # in which z is rounded
    shape: Floats  # σ(x) / σ
    signal: Mask | None = None  # points that must be believed
    spoilt: Mask | None = None  # points that must not
    lam_limits: tuple[float, float] = (0, np.inf)

    def nearest(self, sigma: float) -> Floats:
        """The least distance of an outlier, in σ(x): more than one step of rounding."""
        return np.maximum(1.3 * self.step / (sigma * self.shape), NEAREST_OUTLIER)

    def overrule(self, trust: Floats) -> Floats:
        trust = trust if self.spoilt is None else trust * ~self.spoilt
        return trust if self.signal is None else np.maximum(trust, self.signal)


@dataclass(frozen=True)
class Guess:
    """One reading of the data: a curve, a noise level, and which points to believe."""

    smooth: Smooth
    sigma: float
    residuals: Floats  # in units of σ(x)
    trust: Floats  # each point's probability of being clean
    counts: Floats  # expected number of points in each class
    next_lam: float
    log_density: Floats  # of each point, given the others
    evidence: float  # log marginal likelihood


def begin(problem: Problem, values: Floats, lam: float) -> Guess:
    """A first guess from a curve that runs through the clean points."""
    residuals = (problem.z - values) / problem.shape
    some = evenly(residuals, SOME)
    # The 40% point of their size is 0.52 σ on clean data and 0.73 σ with a quarter spoilt.
    rank = 2 * len(some) // 5
    sigma = max(2 * np.partition(np.abs(some), rank)[rank], problem.least_sigma)
    shares, nearest = np.array([0.7] + [0.03] * (len(PRIOR) - 1)), problem.nearest(sigma)
    counts = _classify(some / sigma, np.ones(len(some)), shares, evenly(nearest, SOME))[1]
    trust, counts, _ = _classify(residuals / sigma, np.ones(len(values)), _shares(counts), nearest)
    return improve(problem, trust, counts, lam)


def improve(problem: Problem, trust: Floats, counts: Floats, lam: float) -> Guess:
    """Fit the trusted points, then judge each point by how well the others predict it."""
    smoother, z, shape = problem.smoother, problem.z, problem.shape
    trust = problem.overrule(trust)
    low, high = problem.lam_limits
    smooth = smoother(z, trust / shape**2, min(max(lam, low), high))
    residuals, room = z - smooth.values, 1 - smooth.leverage
    squares = smooth.weights * residuals**2
    misfit = squares.sum() + smooth.penalty
    variance = misfit / max(trust.sum() - smoother.space.free, 1)
    if problem.signal is not None:
        # A curve relaxed for one feature absorbs noise elsewhere: this is about tr (I − S)².
        variance = squares.sum() / (trust @ (room**2 * (1 + 0.75 * smooth.leverage)))
    variance = max(variance, problem.least_sigma**2)
    sigma = variance**0.5

    left_out = residuals / (room * sigma * shape)
    spread = 1 + smooth.variance / (room * shape**2)
    shares = _shares(counts)
    trust, counts, log_density = _classify(left_out, spread, shares, problem.nearest(sigma))
    log_density -= np.log(sigma * shape)

    # The Gaussian evidence of the weighted fit, with each point's term swapped for the mixture's.
    gaussian = smoother.space.free * np.log(variance) - misfit / variance - smooth.complexity
    swapped = (squares / room).sum() / variance - np.log(room).sum()
    evidence = log_density.sum() + (gaussian + swapped) / 2 - _cost_of_shares(counts, shares)

    u, next_lam = residuals / (sigma * shape), smooth.next_lam(variance)
    return Guess(smooth, sigma, u, trust, counts, next_lam, log_density, float(evidence))


def settle(problem: Problem, guess: Guess, rounds: int) -> Guess:
    """Improve a guess until it stops changing, or for so many rounds."""
    n = len(problem.z)
    for _ in range(rounds):
        last, guess = guess, improve(problem, guess.trust, guess.counts, guess.next_lam)
        if abs(guess.evidence - last.evidence) < (0.02 if n < MANY else 0.5 + 1e-4 * n):
            break
    return guess


def resettle(problem: Problem, guess: Guess) -> Guess:
    """Carry a guess over to a changed problem."""
    return settle(problem, improve(problem, guess.trust, guess.counts, guess.next_lam), 6)


def _classify(
    u: Floats, spread: Floats, shares: Floats, nearest: Floats
) -> tuple[Floats, Floats, Floats]:
    """Each point's probability of being clean, the class counts, and the log density of u."""
    log_density = np.log(shares[0] / np.sqrt(2 * np.pi * spread)) - u**2 / (2 * spread)
    far = np.flatnonzero(np.abs(u) > nearest)
    log_distance, above = np.log(np.abs(u[far])), u[far] > 0
    below_shares, above_shares = shares[1:].reshape(2, -1, 1)
    # Capped, so that one absurd value costs every candidate curve the same.
    deviation = np.minimum((log_distance - CENTRES) / WIDTHS, 30)
    classes = np.exp(-(deviation**2) / 2) * np.where(above, above_shares, below_shares) / WIDTHS
    total = classes.sum(axis=0)
    log_outlier = np.log(total / np.sqrt(2 * np.pi)) - log_distance
    log_either = np.logaddexp(log_density[far], log_outlier)

    trust = np.ones(len(u))
    trust[far] = np.exp(log_density[far] - log_either)
    log_density[far] = log_either
    classes *= (1 - trust[far]) / total
    return trust, np.concatenate([[trust.sum()], classes @ ~above, classes @ above]), log_density


def _shares(counts: Floats) -> Floats:
    return (counts + PRIOR) / (counts + PRIOR).sum()


def _cost_of_shares(counts: Floats, shares: Floats) -> float:
    """How much the likelihood at these shares overstates its average under their prior."""
    averaged = gammaln(counts + PRIOR).sum() - gammaln((counts + PRIOR).sum())
    return float(counts @ np.log(shares) - averaged)
