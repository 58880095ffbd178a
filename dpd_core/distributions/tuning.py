"""The automatic α of a distribution fit."""

import numpy as np

from dpd_core.distributions.family import Family, columns
from dpd_core.distributions.objective import units
from dpd_core.distributions.path import Path
from dpd_core.distributions.sample import SortedSample
from dpd_core.distributions.support import Support

GRID = np.arange(101) / 100


@np.errstate(all="ignore")
def warwick_jones(family: Family, sample: SortedSample, support: Support | None) -> float:
    """Minimise ‖θ(α) − pilot‖² + trace of the covariance, make θ(α) the pilot, and repeat.

    The first pilot is the fit at the largest usable α. Each parameter is measured against
    its natural unit, so the choice is free of the data's.
    """
    path = Path(family, sample, GRID, support, exact=False)
    usable = np.array([not fault for fault in path.faults])
    # Near a pole of the density, the variance can be estimated only while ∫ f^(1+4α) is finite.
    usable &= np.isfinite(family.integrals(4 * GRID[:, None], *columns(path.theta))[0][:, 0])
    # Under a wrong model a large α may fit one corner of the data, which is no pilot.
    low, high = sample.quantile([0.2, 0.8])
    medians = path.law.ppf(0.5)[:, 0]
    usable &= (low <= medians) & (medians <= high)
    if not usable.any():
        return 0.0
    # A shape that may run to infinity has no error to speak of, and would swamp the others.
    counted = [name not in family.limits for name in family.parameters]
    theta, unit = path.theta[usable][:, counted], units(family, path.theta)[usable][:, counted]
    variance = path.covariance.diagonal(axis1=1, axis2=2)[usable][:, counted]

    pilot, visited = len(theta) - 1, set()
    while pilot not in visited:
        visited.add(pilot)
        error = ((theta - theta[pilot]) ** 2 + variance) / unit[pilot] ** 2
        pilot = int(error.sum(axis=1).argmin())
    return float(GRID[usable][pilot])
