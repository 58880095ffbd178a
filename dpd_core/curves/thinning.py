"""Choosing some of the sorted points to stand for all."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from dpd_core.inputs import Floats


def evenly(values: NDArray, most: int) -> NDArray:
    """At most so many of the values, at even steps from the first to the last."""
    if len(values) <= most:
        return values
    return values[np.linspace(0, len(values) - 1, most).round().astype(int)]


def spread(t: Floats, most: int) -> NDArray[np.intp]:
    """Up to so many indices: most at even steps, the rest where those leave t uncovered."""
    if len(t) <= most:
        return np.arange(len(t))
    picks = np.linspace(0, len(t) - 1, most - most // 5).round().astype(np.intp)
    if t.ndim > 1:
        return picks
    # The irrational offset keeps evenly spaced data off the marks, where rounding decides.
    cells = most // 10
    after = np.searchsorted(t, t[0] + (t[-1] - t[0]) * (np.arange(cells) + 1 / np.pi) / cells)
    later = np.searchsorted(picks, after)
    sparse = t[picks[later]] - t[picks[later - 1]] > 1.1 * (t[-1] - t[0]) / cells
    return np.unique(np.concatenate([picks, after[sparse], after[sparse] - 1]))


def through_some(function: Callable[[Floats], Floats], t: Floats, most: int) -> Floats:
    """A slowly changing function at t, in any order, from its values at about `most` of them."""
    if len(t) <= most:
        return function(t)
    if t.ndim == 2:
        probes = evenly(t, most)
        return function(probes)[KDTree(probes).query(t)[1]]
    ordered = np.sort(t, kind="stable")  # which is quick if they are in order
    probes = np.unique(ordered[spread(ordered, most)])
    return np.interp(t, probes, function(probes))
