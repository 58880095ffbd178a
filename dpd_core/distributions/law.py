"""Members of a family, in the data's units."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from dpd_core.distributions.family import Family, columns
from dpd_core.distributions.support import Frame
from dpd_core.inputs import Floats

# The closed support in standard units.
BOUNDS = {"real": (-np.inf, np.inf), "bounded": (0.0, 1.0)}


@dataclass(frozen=True)
class FittedLaw:
    """One distribution for each row of `theta`. Results have the values along their last axis."""

    family: Family
    frame: Frame
    theta: Floats

    @np.errstate(all="ignore")
    def pdf(self, t: ArrayLike) -> Floats:
        z = self.frame.standard(np.atleast_1d(t))
        inside = self._clipped(z)
        possible = (z == inside) & np.isfinite(z)
        if self.family.domain == "counts":
            possible &= z == np.floor(z)
        elif self.family.domain != "real":
            # On a bound, the density is its limit from inside.
            inside = np.clip(inside, 1e-300, np.nextafter(self._clipped(np.array(np.inf)), 0))
        log_f = self.family.logpdf(inside, *columns(self.theta))
        density = np.where(possible & ~np.isnan(log_f), np.exp(log_f), 0) / self.frame.unit
        return np.where(np.isnan(z), np.nan, density)

    @np.errstate(all="ignore")
    def cdf(self, t: ArrayLike) -> Floats:
        z = self.frame.standard(np.atleast_1d(t))
        inside = self._clipped(z)
        return np.where(z < inside, 0, self.family.cdf(inside, *columns(self.theta)))

    @np.errstate(all="ignore")
    def ppf(self, p: ArrayLike) -> Floats:
        p = np.atleast_1d(np.asarray(p, dtype=float))
        return self._in_units(self.family.ppf(p, *columns(self.theta)))

    @np.errstate(all="ignore")
    def mean(self, trim: float = 0.0) -> Floats:
        """The mean, after trimming that fraction from each end."""
        if trim == 0:
            return self._in_units(self.family.moments(*columns(self.theta))[0])
        if trim == 0.5:
            return self.ppf(0.5)
        return self._in_units(self.family.trimmed_mean(trim, *columns(self.theta)))

    @np.errstate(all="ignore")
    def std(self) -> Floats:
        return self.frame.unit * self.family.moments(*columns(self.theta))[1]

    def _in_units(self, z: Floats) -> Floats:
        return self.frame.origin + self.frame.unit * z

    def _clipped(self, z: Floats) -> Floats:
        return np.clip(z, *BOUNDS.get(self.family.domain, (0.0, np.inf)))
