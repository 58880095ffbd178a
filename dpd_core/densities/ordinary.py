"""The ordinary kernel density estimate, for comparison."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from dpd_core.inputs import Floats, finite_sample


def ordinary_density(y: ArrayLike, t: Floats) -> Floats:
    """What `scipy.stats.gaussian_kde(y)` gives at t, but quick at any sample size."""
    y, _ = finite_sample(y)
    bandwidth = y.std(ddof=1) * y.size**-0.2
    # Values within a twentieth of a bandwidth act as one, at their mean.
    cells = ((y - y.min()) * (20 / bandwidth)).astype(int)
    counts = np.bincount(cells)
    used = counts > 0
    means = np.bincount(cells, y)[used] / counts[used]
    return stats.norm.pdf(t[:, None], means, bandwidth) @ counts[used] / y.size
