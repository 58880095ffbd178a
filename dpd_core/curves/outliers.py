"""Which residuals to flag."""

import numpy as np
from scipy import special

from dpd_core.inputs import Floats, Mask

LEAST_Z = 3.1
FALSE_SHARE = 0.05


def flag(z: Floats, freedom: float) -> Mask:
    """Residuals so far out that at most about a twentieth of those flagged are there by chance.

    This is Benjamini and Hochberg's rule. A fixed limit would flag thousands in a clean million.
    """
    sizes = np.abs(z)
    far = np.sort(sizes[sizes > LEAST_Z])[::-1]
    by_chance = len(z) * 2 * special.stdtr(freedom, -far)
    convincing = far[by_chance <= FALSE_SHARE * np.arange(1, len(far) + 1)]
    return sizes >= convincing.min(initial=np.inf)
