"""Patches of rejected points in the plane. A hill is a feature; a plateau is a fault."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from dpd_core.inputs import Floats, Mask

AROUND = 6  # neighbours
FEWEST = 6  # rejected points on a hill


def neighbours(t: Floats, count: int) -> NDArray[np.intp]:
    """For each point, a row of so many others that are nearest to it."""
    # On a grid the distances tie; a faint, fixed shift keeps rounding from picking among them.
    t = t + 1e-6 * np.random.default_rng(0).random(t.shape)
    return KDTree(t).query(t, k=range(2, min(count + 2, len(t) + 1)))[1]


def hills(t: Floats, u: Floats, rejected: Mask) -> Mask:
    """The points on gradual excursions from the surface."""
    signal, around = np.zeros(len(u), dtype=bool), neighbours(t, AROUND)
    for heights in (u, -u):
        high = rejected & (heights > 0)
        outline = np.median(heights[around], axis=1)
        inside = high & (outline > 2.5)
        first, second = np.nonzero(inside[:, None] & inside[around])
        links = coo_array((np.ones(len(first)), (first, around[first, second])), (len(u),) * 2)
        labels = connected_components(links, directed=False)[1]
        for label in np.flatnonzero(np.bincount(labels) >= FEWEST):
            patch = labels == label
            top = np.quantile(heights[patch], 0.9)
            # Scattered outliers that meet by chance are unlike their neighbours.
            misses = np.abs(heights - outline)[patch]
            smooth = np.median(misses) < 0.5 * heights[patch].std() + 0.5
            if smooth and top > 8 and np.mean(heights[patch] < 0.6 * top) > 0.35:
                signal[patch] = misses < 3 + 0.6 * top
    return signal
