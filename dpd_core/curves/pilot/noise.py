"""What the noise is like: how coarsely it is rounded, how it varies with x, how it persists."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dpd_core.curves.pilot.linear import Smooth, Smoother
from dpd_core.curves.pilot.mixture import Guess, Problem
from dpd_core.inputs import Floats

# The gain in log-likelihood that it takes to give up constant, or independent, noise.
VARYING_GAIN = 5.0
SERIAL_GAIN = 4.0
MOST_CORRELATION = 0.95


def resolution(z: Floats) -> float:
    """The step in which the readings are rounded, or 0 if ties give no sign of one."""
    z = z[:: len(z) // 20_000 + 1]
    levels, counts = np.unique(z, return_counts=True)
    if len(levels) > 0.8 * len(z) or len(levels) == 1:
        return 0.0
    gaps = np.diff(levels)
    step = gaps[np.argmax(counts[1:] * counts[:-1])]
    on_grid = np.abs(gaps / step - 1) < 0.01
    if on_grid.sum() >= 2 and counts[1:][on_grid].sum() + counts[:-1][on_grid].sum() > len(z) / 2:
        return float(step)
    # Of two common levels, one may be a code or a glitch, unless it leads over a long stretch.
    leaders = np.unique([np.median(part) for part in np.array_split(z, 4)])
    two_levels = np.sort(counts)[-2:].sum() > 0.75 * len(z)
    return float(step) if two_levels and len(leaders) > 1 else 0.0


@dataclass(frozen=True)
class Shape:
    """σ(x)/σ, from a smooth log variance that is held level beyond the data."""

    log_variance: Smooth
    centre: float

    def __call__(self, t: Floats) -> Floats:
        low, high = self.log_variance.basis.knots[[0, -1]]
        return np.exp(np.clip(self.log_variance(np.clip(t, low, high)) - self.centre, -14, 14) / 2)


def constant_shape(t: Floats) -> Floats:
    return np.ones(len(t))


def fit_shape(problem: Problem, guess: Guess) -> tuple[Callable[[Floats], Floats], float]:
    """How the noise varies with x, and the log-likelihood that this gains over constant noise.

    It is read from differences between neighbouring clean residuals, so that a stretch which the
    curve misses does not pass for noise.
    """
    clean = np.flatnonzero(guess.trust > 0.5)
    t = problem.smoother.t[clean]
    if len(clean) < 10 or t[0] == t[-1]:
        return constant_shape, 0.0
    halves = np.diff((guess.residuals * problem.shape)[clean]) ** 2 / 2
    squares = (np.append(halves[0], halves) + np.append(halves, halves[-1])) / 2

    starts = np.unique(np.linspace(0, len(t), 400, endpoint=False).astype(int))
    sizes = np.diff(starts, append=len(t))
    centres = np.maximum.accumulate(t[starts + sizes // 2])
    if centres[0] == centres[-1]:
        return constant_shape, 0.0
    floor = max((problem.least_sigma / guess.sigma) ** 2, 1e-6)
    means = np.maximum(np.add.reduceat(squares, starts) / sizes, floor)
    # Neighbouring squared differences overlap: each is worth a third of a unit of information.
    weights, smoother = sizes / 3, Smoother(centres)

    def likelihood(log_variance: Floats | float) -> float:
        return -float(weights @ (means * np.exp(-log_variance) + log_variance))

    fits: list[tuple[float, Smooth]] = []
    smooth = smoother(np.log(means) + 0.5 / sizes, weights, np.inf)
    baseline = likelihood(np.log(np.average(means, weights=weights))) - smooth.complexity / 2
    for edf in (2, 3, 4.5, 7, 10, 15, 22):
        lam = smoother.lam_for(edf) * weights.mean() if edf > 2 else np.inf
        for _ in range(4):  # Fisher scoring for a gamma response
            step = np.minimum(means * np.exp(-np.clip(smooth.values, -50, 50)) - 1, 8)
            smooth = smoother(smooth.values + step, weights, lam)
        cost = (smooth.penalty + smooth.complexity) / 2
        fits.append((likelihood(np.clip(smooth.values, -50, 50)) - cost - baseline, smooth))
        if edf > len(clean) / 10:
            break
    gain, best = max(fits, key=lambda fit: fit[0])
    return Shape(best, float(np.average(best.values, weights=weights))), gain


def serial_correlation(problem: Problem, guess: Guess) -> tuple[float, float]:
    """The lag-one correlation of the noise and the lam that goes with it; 0 if not called for.

    A flexible curve can trace correlated noise. So stiffer curves with AR(1) noise compete with
    it, by a lower bound on their restricted likelihood that is tight for smooth curves.
    """
    smoother, clean = problem.smoother, guess.trust > 0.5
    weights, freedom = clean / problem.shape**2, np.count_nonzero(clean) - smoother.free
    independent, best, lam = -np.inf, (-np.inf, 0.0, 0.0), guess.smooth.lam
    while freedom > 25 and lam <= min(3 * smoother.lam_range[1], problem.lam_limits[1]):
        smooth = smoother(problem.z, weights, lam)
        u = ((problem.z - smooth.values) / problem.shape)[clean]
        total = u @ u + smooth.penalty
        if total < 1.5 * freedom * problem.least_sigma**2:  # rounding errors, which come in runs
            break
        rho = float(np.clip((u[1:] @ u[:-1] + smooth.penalty) / total, 0, MOST_CORRELATION))
        innovations = np.sum((u[1:] - rho * u[:-1]) ** 2) + (1 - rho**2) * u[0] ** 2
        whitened = innovations + (1 - rho) ** 2 * smooth.penalty
        independent = max(independent, -(freedom * np.log(total) + smooth.complexity) / 2)
        complexity = smooth.complexity + _whitening_cost(rho, smoother.ruler.length(lam), len(u))
        score = -(freedom * np.log(whitened) + complexity) / 2
        best = max(best, (score, rho, smooth.lam))
        if score < best[0] - 10:
            break
        lam *= 3
    return best[1:] if best[0] > independent + SERIAL_GAIN else (0.0, guess.smooth.lam)


def _whitening_cost(rho: float, bandwidths: float, n: int) -> float:
    """What AR(1) noise adds to the log-determinants, by Whittle's sum over frequencies."""
    top = min(np.pi, 30 * bandwidths / n)
    omega = top * (np.arange(60) + 0.5) / 60
    passed = 1 / (1 + (omega * n / bandwidths) ** 4)
    extra = passed * rho * (2 * np.sin(omega / 2) / (1 - rho)) ** 2
    return float(n * top / np.pi * np.log1p(extra).mean() - np.log1p(-(rho**2)))
