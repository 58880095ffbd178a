"""What the noise is like: how coarsely it is rounded, how it varies with x, how it persists."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.fft import next_fast_len
from scipy.ndimage import binary_dilation, binary_erosion, median_filter
from scipy.special import chdtri

from dpd_core.curves.line import Line
from dpd_core.curves.pilot.linear import Smooth, Smoother
from dpd_core.curves.pilot.mixture import MANY, Guess, Problem
from dpd_core.curves.pilot.patches import neighbours
from dpd_core.curves.thinning import evenly
from dpd_core.inputs import Floats, Mask

# The gain in log-likelihood that it takes to give up constant, or independent, noise.
VARYING_GAIN = 5.0
SERIAL_GAIN = 4.0
MOST_CORRELATION = 0.95
MOST_EDF = 10_000


def resolution(z: Floats) -> float:
    """The step in which the readings are rounded, or 0 if ties give no sign of one."""
    z = evenly(z, 10_000)
    levels, counts = np.unique(z, return_counts=True)
    if len(levels) > 0.8 * len(z) or len(levels) == 1:
        return 0.0
    gaps = np.diff(levels)
    step = gaps[np.argmax(counts[1:] * counts[:-1])]
    on_grid = (np.abs(gaps / step - 1) < 0.01) & (counts[1:] + counts[:-1] > 2)
    if on_grid.sum() >= 2 and counts[1:][on_grid].sum() + counts[:-1][on_grid].sum() > len(z) / 2:
        return float(step)
    # Of two common levels, one may be a code or a glitch, unless it leads over a long stretch.
    leaders = np.unique([np.median(part) for part in np.array_split(z, 4)])
    second, first = np.sort(counts)[-2:]
    two_levels = first + second > 0.75 * len(z) and second > 2
    return float(step) if two_levels and len(leaders) > 1 else 0.0


def beside_flats(z: Floats) -> float:
    """The noise of the lively stretches, if the values stand quite still elsewhere; or else 0."""
    moves = np.diff(z) != 0
    lively = binary_erosion(moves, iterations=2)
    if moves.mean() > 0.75 or lively.sum() < max(0.5 * moves.sum(), 2):
        return 0.0
    return float(np.median(np.abs(np.diff(z, 2)[lively[1:]])) / (0.6745 * 6**0.5))


def coded(z: Floats) -> Mask | None:
    """The points at one repeated value far from all the readings, such as −999, if any."""
    levels, counts = np.unique(z, return_counts=True)
    common = np.argmax(counts)
    if not max(3, 0.05 * len(z)) < counts[common] < 0.45 * len(z) or len(levels) < 12:
        return None
    low, high = np.quantile(z[z != levels[common]], [0.1, 0.9])
    return (
        z == levels[common] if abs(levels[common] - (low + high) / 2) > 4 * (high - low) else None
    )


@dataclass(frozen=True)
class Shape:
    """σ(x)/σ, from a smooth logarithm of one of its powers that is held level beyond the data."""

    logarithm: Smooth
    centre: float
    power: float

    def __call__(self, t: Floats) -> Floats:
        low, high = self.logarithm.t.min(axis=0), self.logarithm.t.max(axis=0)
        log_shape = (self.logarithm(np.clip(t, low, high)) - self.centre) / self.power
        return np.exp(np.clip(log_shape, -7, 7))


def constant_shape(t: Floats) -> Floats:
    return np.ones(len(t))


class ShapeFit(NamedTuple):
    gain: float  # in log evidence over constant noise
    cost: float  # the part of that which pays for the shape's freedom
    shape: Callable[[Floats], Floats]


def looks_even(guess: Guess) -> bool:
    """Whether many residuals are so alike in size along x that no search for a shape is needed."""
    if len(guess.residuals) < MANY:
        return False
    sizes = np.minimum(np.abs(guess.residuals), 2.5)
    for parts in (3, 24):
        means = sizes[: len(sizes) // parts * parts].reshape(parts, -1).mean(axis=1)
        if len(sizes) * means.var() > chdtri(parts - 1, 0.01) * sizes.var():
            return False
    return True


def fit_shape(problem: Problem, guess: Guess, every_point: bool = False) -> ShapeFit:
    """How the noise varies with x.

    It is read from differences between neighbouring clean residuals, so that a stretch which the
    curve misses does not pass for noise. Where the noise is far larger than σ, few points count as
    clean; `every_point` reads a rough shape from all of them, damping outliers by a fourth root.
    """
    believed, ordered = (guess.trust > 0.5) | every_point, problem.smoother.ordered
    if problem.signal is not None:  # what a curve misses of a narrow feature is not noise
        believed &= ~binary_dilation(problem.signal, [ordered, True, ordered], iterations=2)
    t, u = problem.smoother.t[believed], (guess.residuals * problem.shape)[believed].clip(-1e3, 1e3)
    if len(t) < (10 if ordered else 60):
        return ShapeFit(0, 0, constant_shape)
    if ordered:
        starts = np.unique(np.linspace(0, len(t), 400, endpoint=False).astype(int))
        steps = np.diff(u)
        steps = np.pad(steps - median_filter(steps, 9, mode="reflect"), 1, "edge")
        squares = (steps[:-1] ** 2 + steps[1:] ** 2) / 4
    else:
        starts = np.arange(len(t))
        squares = np.mean((u[:, None] - u[neighbours(t, 2)]) ** 2, axis=1) / 2
    sizes = np.diff(starts, append=len(t))
    if not np.ptp(centres := t[starts + sizes // 2], axis=0).all():
        return ShapeFit(0, 0, constant_shape)
    # The information in each value; it is low because neighbouring differences overlap.
    power, information = (0.25, 2) if every_point else (1, 1 / 3)
    floor = max((problem.least_sigma / guess.sigma) ** 2, 1e-6)
    means = np.maximum(np.add.reduceat(squares**power, starts) / sizes, floor**power)
    weights, smoother = sizes * information, Smoother(centres)

    def likelihood(log_mean: Floats) -> float:
        log_mean = np.clip(log_mean, -50, 50)
        return -float(weights @ (means * np.exp(-log_mean) + log_mean))

    smooth = smoother(np.log(means) + 0.5 * power / sizes, weights, np.inf)
    constant, line = likelihood(np.log(np.average(means, weights=weights))), smooth.complexity
    fits = []
    for edf in (2, 3, 5, 8, 13, 20, 32):
        lam = smoother.space.lam_for(edf * t.ndim) * weights.mean() if edf > 2 else np.inf
        for _ in range(3):  # Fisher scoring for a gamma response
            step = np.minimum(means * np.exp(-np.clip(smooth.values, -50, 50)) - 1, 8)
            smooth = smoother(smooth.values + step, weights, lam)
        cost = (smooth.penalty + smooth.complexity - line) / 2
        shape = Shape(smooth, float(np.average(smooth.values, weights=weights)), 2 * power)
        fits.append(ShapeFit(likelihood(smooth.values) - constant - cost, cost, shape))
        if edf > len(t) / 10 or fits[-1].gain < max(fit.gain for fit in fits) - 3:
            break
    return max(fits, key=lambda fit: fit.gain)


def neighbours_agree(t: Floats, u: Floats) -> bool:
    """Whether neighbouring residuals are alike beyond chance."""
    products = u[1:] @ u[:-1] if t.ndim == 1 else u @ u[neighbours(t, 2)].mean(axis=1)
    return bool(products > 3 * (u @ u) / len(u) ** 0.5)


def serial_correlation(problem: Problem, guess: Guess) -> tuple[float, float]:
    """The lag-one correlation of the noise, 0 if not called for, and the lam that goes with it.

    A flexible curve can trace correlated noise, and correlated noise can mimic a fine wiggle. So
    the two readings compete at each lam, by restricted likelihood. The AR(1) one is a lower bound,
    and tight for smooth curves.
    """
    smoother, line, clean = problem.smoother, problem.smoother.space, guess.trust > 0.5
    weights, freedom = clean / problem.shape**2, np.count_nonzero(clean) - line.free
    lam, u = guess.smooth.lam, guess.residuals[clean]
    # Rounding errors come in runs too, but say nothing of the noise.
    if freedom < 25 or guess.sigma < 1.1 * problem.least_sigma or not isinstance(line, Line):
        return 0.0, lam
    if neighbours_agree(smoother.t[clean], u):
        lam = min(lam, line.lam_for(min(freedom / 4, MOST_EDF)))
    elif freedom > max(MANY / 2, 40 * guess.smooth.edf):  # too stiff a curve to have traced noise
        return 0.0, lam
    independent = correlated = (-np.inf, 0.0, lam)
    while lam <= min(3 * line.lam_range[1], problem.lam_limits[1] * 1.01):
        smooth = smoother(problem.z, weights, lam)
        u = ((problem.z - smooth.values) / problem.shape)[clean]
        total = u @ u + smooth.penalty
        rho = float(np.clip((u[1:] @ u[:-1] + smooth.penalty) / total, 0, MOST_CORRELATION))
        innovations = np.sum((u[1:] - rho * u[:-1]) ** 2) + (1 - rho**2) * u[0] ** 2
        whitened = innovations + (1 - rho) ** 2 * smooth.penalty
        complexity = smooth.complexity + _whitening_cost(rho, line.length(lam), len(u))
        plain = -(freedom * np.log(total) + smooth.complexity) / 2
        score = -(freedom * np.log(whitened) + complexity) / 2 - SERIAL_GAIN
        independent = max(independent, (float(plain), 0.0, smooth.lam))
        correlated = max(correlated, (float(score), rho, smooth.lam))
        if lam > guess.smooth.lam and score < correlated[0] - 10:
            break
        lam *= 3
    if correlated > independent:
        _, rho, lam = correlated
        u = ((problem.z - smoother(problem.z, weights, lam).values) / problem.shape) * clean
        innovations = u[1:] - rho * u[:-1]
        # Strong correlation can explain any curve away, so it must leave nothing but white noise.
        plausible = rho < 0.8 or _is_white(innovations[clean[1:] & clean[:-1]])
        if np.ptp(problem.shape) and rho > 0.85:
            plausible &= len(u) * (1 - rho) > 80
        if plausible and not cycles(innovations):
            return rho, lam
    return independent[1:]


def cycles(u: Floats) -> float:
    """How many turns a cycle makes that stands out of the values' spectrum; 0 if none does."""
    size = next_fast_len(2 * len(u))
    spectrum = np.abs(np.fft.rfft(u, size)) ** 2
    stands_out = spectrum.max() > spectrum.mean() * (np.log(len(u)) + 0.03 * len(u) + 10)
    return float(np.argmax(spectrum) * len(u) / size) if stands_out else 0.0


def _is_white(e: Floats) -> bool:
    """Whether the values are nearly uncorrelated, and no one of them dwarfs the rest."""
    total = e @ e + 1e-300
    echo = sum((e[lag:] @ e[:-lag] / total) ** 2 for lag in range(1, 9))
    return bool(echo < 0.04 + 20 / (len(e) + 1) and np.max(e**2, initial=0) < 0.4 * total)


def _whitening_cost(rho: float, bandwidths: float, n: int) -> float:
    """What AR(1) noise adds to the log-determinants, by Whittle's sum over frequencies."""
    top = min(np.pi, 30 * bandwidths / n)
    omega = top * (np.arange(60) + 0.5) / 60
    passed = 1 / (1 + (omega * n / bandwidths) ** 4)
    extra = passed * rho * (2 * np.sin(omega / 2) / (1 - rho)) ** 2
    return float(n * top / np.pi * np.log1p(extra).mean() - np.log1p(-(rho**2)))
