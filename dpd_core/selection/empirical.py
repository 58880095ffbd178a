"""Sample quantiles and their influence values, on which the nonparametric estimates are built."""

from typing import NamedTuple

import numpy as np

from dpd_core.distributions.sample import SortedSample
from dpd_core.inputs import Floats


class Empirical(NamedTuple):
    """A nonparametric estimate, with its influence at each of the sorted values."""

    value: float
    influence: Floats
    # A 95% margin of error that holds where the influence misleads: at ties, gaps and rare events.
    margin: float = 0.0


def quantile(sample: SortedSample, p: float) -> Empirical:
    """The sample quantile q, with influence (p − 1{y ≤ q})/g(q)."""
    q = float(sample.quantile(p))
    return Empirical(q, (p - (sample.y <= q)) / density(sample, q), rank_margin(sample.y, p, q))


def rank_margin(ordered: Floats, p: float, q: float) -> float:
    """From q to the further end of the distribution-free 95% interval for the p-quantile."""
    n = ordered.size
    ranks = np.round((n - 1) * p + np.array([-1.96, 1.96]) * np.sqrt(n * p * (1 - p)))
    return float(np.abs(ordered[np.clip(ranks, 0, n - 1).astype(int)] - q).max())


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
