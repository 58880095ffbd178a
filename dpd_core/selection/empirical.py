"""Sample quantiles and their influence values, on which the nonparametric estimates are built."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from dpd_core.distributions.sample import SortedSample
from dpd_core.inputs import Floats

Z_95 = float(ndtri(0.975))


class Empirical(NamedTuple):
    """A nonparametric estimate, with its influence at each of the sorted values."""

    value: float
    influence: Floats
    # A 95% margin of error that holds where the influence misleads: at ties, gaps and rare events.
    margin: float = 0.0
    # Values that the true focus is all but certain to lie between.
    limits: tuple[float, float] = (-np.inf, np.inf)
    notes: tuple[str, ...] = ()


def quantile(sample: SortedSample, p: float) -> Empirical:
    """The sample quantile q, with influence (p − 1{y ≤ q})/g(q)."""
    q = float(sample.quantile(p))
    influence = (p - (sample.y <= q)) / density(sample, q)
    notes = []
    if min(p, 1 - p) * sample.n < 3:
        notes.append(
            f"Under 3 values are expected beyond the {100 * p:g}% quantile. The data cannot check "
            "the models there, and the intervals may be too short."
        )
    return Empirical(q, influence, rank_margin(sample.y, p, q), enclosing(sample, p, p), (*notes,))


def enclosing(sample: SortedSample, low: float, high: float) -> tuple[float, float]:
    """The sample's extremes, where they are all but sure to enclose these two true quantiles."""
    below, above = (1 - low) ** sample.n < 1e-4, high**sample.n < 1e-4
    return sample.y[0] if below else -np.inf, sample.y[-1] if above else np.inf


def rank_margin(ordered: Floats, p: float, q: float) -> float:
    """From q to the further end of the distribution-free 95% interval for the p-quantile."""
    n = ordered.size
    ranks = np.round((n - 1) * p + np.array([-Z_95, Z_95]) * np.sqrt(n * p * (1 - p)))
    return float(np.abs(ordered[np.clip(ranks, 0, n - 1).astype(int)] - q).max())


def density(sample: SortedSample, t: float) -> float:
    """The density g(t): by a Gaussian kernel, or by the spacing of the values where that is biased.

    The kernel spills over a nearby bound, and is too narrow for a thin tail or a gap.
    """
    y, n = sample.y, sample.n
    low, high = sample.quantile([0.25, 0.75])
    # With half the values tied the quartiles coincide.
    spread = np.fmin(y.std(ddof=1), (high - low) / 1.34 or sample.spread)
    bandwidth = 0.9 * spread * n**-0.2

    p = (np.searchsorted(y, t, "left") + np.searchsorted(y, t, "right")) / (2 * n)
    in_gap = np.ptp(np.searchsorted(y, [t - 1.5 * bandwidth, t + 1.5 * bandwidth])) == 0
    if in_gap or not 0.19 < p < 0.81 or min(t - y[0], y[-1] - t) < 1.5 * bandwidth:
        reach = max(1.5 * np.sqrt(p * (1 - p) / n), 1 / n)
        ends = np.clip([p - reach, p + reach], 0, 1)
        if y[0] <= t <= y[-1] and (width := np.ptp(sample.quantile(ends))):
            return float(np.ptp(ends) / width)

    values, shares = sample.distinct
    kernel = np.exp(-0.5 * ((values - t) / bandwidth) ** 2) / (bandwidth * np.sqrt(2 * np.pi))
    return float(kernel @ shares)
