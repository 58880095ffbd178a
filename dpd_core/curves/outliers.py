"""Which residuals to flag."""

import numpy as np
from scipy import special

from dpd_core.inputs import Floats, Mask

LEAST_Z = 3.1
FALSE_SHARE = 0.05


def flag(sizes: Floats, freedom: float) -> Mask:
    """Normal scores so far out that at most about a twentieth of those flagged are there by chance.

    This is Benjamini and Hochberg's rule. A fixed limit would flag thousands in a clean million.
    """
    far = np.sort(sizes[sizes > LEAST_Z])[::-1]
    by_chance = len(sizes) * 2 * special.stdtr(freedom, -far)
    convincing = far[by_chance <= FALSE_SHARE * np.arange(1, len(far) + 1)]
    return sizes >= convincing.min(initial=np.inf)


def retained(z: Floats, flagged: Mask) -> Floats:
    """The residuals that describe clean noise: the unflagged ones, and a tail that carries on.

    Long-tailed noise thins out steadily on both sides. Outliers do not, so only the excess of
    near flagged points over farther ones counts as tail.
    """
    sides = [np.sort(np.abs(z[flagged & side])) for side in (z < 0, z > 0)]
    rings = np.diff([np.searchsorted(side, LEAST_Z + np.array([0, 1.5, 3])) for side in sides])
    tail = int(max(1.5 * (rings[:, 0] - rings[:, 1]).min(), 0))
    return np.concatenate([z[~flagged], -sides[0][:tail], sides[1][:tail]])
