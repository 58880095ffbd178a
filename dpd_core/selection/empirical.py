"""Sample quantiles and their influence values, on which the nonparametric estimates are built."""

from typing import NamedTuple

import numpy as np

from dpd_core.distributions.sample import SortedSample
from dpd_core.inputs import Floats


class Empirical(NamedTuple):
    """A nonparametric estimate, with its influence at each of the sorted values."""

    value: float
    influence: Floats
    # How far the estimate jumps when it moves at all, as a quantile of rounded data does.
    step: float = 0.0


def quantile(sample: SortedSample, p: float) -> Empirical:
    """The sample quantile q, with influence (p − 1{y ≤ q})/g(q)."""
    q = float(sample.quantile(p))
    step = grid_step(sample, q) if np.ptp(sample.quantile(within_chance(p, sample.n))) else 0.0
    return Empirical(q, (p - (sample.y <= q)) / density(sample, q), step)


def within_chance(p: float, n: int) -> Floats:
    """The range of ranks, as fractions, that the true p-quantile could well have in a sample."""
    return np.clip(p + np.array([-3, 3]) * np.sqrt(p * (1 - p) / n), 0, 1)


def density(sample: SortedSample, t: float) -> float:
    """The density g(t): by a Gaussian kernel, or by the spacing of the values where that is biased.

    The kernel spills over a nearby bound, and is too narrow for a thin tail.
    """
    y, n = sample.y, sample.n
    low, high = sample.quantile([0.25, 0.75])
    # With half the values tied the quartiles coincide.
    spread = np.fmin(y.std(ddof=1), (high - low) / 1.34 or sample.spread)
    bandwidth = 0.9 * spread * n**-0.2

    p = (np.searchsorted(y, t, "left") + np.searchsorted(y, t, "right")) / (2 * n)
    if not 0.19 < p < 0.81 or min(t - y[0], y[-1] - t) < 1.5 * bandwidth:
        reach = max(1.5 * np.sqrt(p * (1 - p) / n), 1 / n)
        ends = np.clip([p - reach, p + reach], 0, 1)
        if y[0] <= t <= y[-1] and (width := np.ptp(sample.quantile(ends))):
            return float(np.ptp(ends) / width)

    values, shares = sample.distinct
    kernel = np.exp(-0.5 * ((values - t) / bandwidth) ** 2) / (bandwidth * np.sqrt(2 * np.pi))
    return float(kernel @ shares)


def grid_step(sample: SortedSample, t: float) -> float:
    """The distance from a repeated value t to the next; 0 if the values around t are not tied."""
    values, shares = sample.distinct
    nearest = int(np.abs(values - t).argmin())
    if shares[nearest] * sample.n < 2.5:
        return 0.0
    return float(np.diff(values[max(nearest - 1, 0) : nearest + 2]).min())
