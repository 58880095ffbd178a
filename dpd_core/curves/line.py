"""The knots of splines in one predictor."""

import numpy as np

from dpd_core.curves.basis import SplineBasis
from dpd_core.curves.thinning import evenly, spread
from dpd_core.inputs import Floats
from dpd_core.lazy import cached_property

# Knots for each bandwidth, by order: as many as rounding allows on small data, which leaves a
# knot at nearly every x, and on large data enough to stay within 0.01 σ of that.
KNOTS_SMALL = {1: 4000, 2: 64, 3: 16}
KNOTS_LARGE = {1: 64, 2: 4, 3: 4}
SMALL = 1000
SITES = 2500


class Line:
    """Measures distance along sorted points in bandwidths of a smoothing spline.

    Such a spline averages over about (lam / density)^(1/2k). Knots spaced evenly in that measure
    follow whatever the spline can do, and keep its equations well conditioned at any lam.
    """

    def __init__(
        self, t: Floats, order: int = 2, mass: Floats | None = None, sites: int = SITES
    ) -> None:
        self._t, self._mass, self.free, self.power = t, mass, order, 2 * order
        last = np.append(np.flatnonzero(t[1:] != t[:-1]), len(t) - 1)  # at each distinct t
        self.most_edf = len(last)
        self._ranks = spread(t if len(last) == len(t) else t[last], sites)
        rows = last[self._ranks], np.where(self._ranks > 0, last[self._ranks - 1], -1)
        total = None if mass is None else np.append(np.cumsum(mass), 0)
        through, before = (at + 1.0 if total is None else total[at] for at in rows)
        self._sites = t[rows[0]]
        gaps, shares = np.diff(self._sites), np.diff(through + before) / (2 * len(t))
        self._marks = np.append(0, np.cumsum(gaps * (shares / gaps) ** (1 / self.power)))

    def length(self, lam: float) -> float:
        """How many bandwidths the data span."""
        return float(self._marks[-1] / lam ** (1 / self.power))

    @cached_property
    def lam_range(self) -> tuple[float, float]:
        return self.lam_for(self.most_edf) / 100, float((2 * self._marks[-1]) ** self.power)

    def lam_for(self, edf: float) -> float:
        log_units, edfs = self._edf_table
        return float(np.exp(np.interp(edf, edfs, log_units) * self.power))

    def count_for(self, lam: float, rough: bool = False) -> int:
        if rough:
            return int(15 * 4 ** np.ceil(np.log2(max(1.3 * self.length(lam) / 15, 1)) / 2))
        density = (KNOTS_SMALL if len(self._t) <= SMALL else KNOTS_LARGE)[self.free]
        return int(2 ** np.ceil(np.log2(max(density * self.length(lam), 1))))

    def basis(self, count: int) -> SplineBasis:
        """Splines on up to about `count` of the distinct points, both ends among them."""
        line = self if 4 * count < SITES else self._whole
        marks = line._marks * (count / line._marks[-1])
        # An irrational offset keeps evenly spaced data off the cell edges, where rounding decides.
        chosen = np.flatnonzero(np.diff(np.floor(marks + 1 / np.pi), prepend=-1))
        chosen = chosen[np.diff(marks[chosen], prepend=-1) > 1 / np.pi]
        inner = chosen[(chosen > 0) & (marks[chosen] < count - 1 / np.pi)]
        return SplineBasis(line._sites[np.concatenate([[0], inner, [-1]])], self.free)

    def in_knots(self, t: Floats, count: int) -> Floats:
        return np.interp(t, self._sites, self._marks * (count / self._marks[-1]))

    @cached_property
    def _whole(self) -> "Line":
        if len(self._sites) == self.most_edf:
            return self
        return Line(self._t, self.free, self._mass, self.most_edf)

    @cached_property
    def _edf_table(self) -> tuple[Floats, Floats]:
        # However wide a gap is, it adds one degree of freedom at most.
        widest = np.argsort(np.diff(self._marks), kind="stable")[-20:]
        picks = np.unique([*evenly(np.arange(len(self._marks)), 150), *widest, *widest + 1])
        steps = np.maximum(np.diff(self._marks[picks]), 1e-16 * self._marks[-1])
        most = np.diff(self._ranks[picks])
        per_bandwidth = 1 / (self.power * np.sin(np.pi / self.power))
        log_units = np.linspace(np.log(self._marks[-1]), np.log((steps / most).min() / 8), 60)
        edfs = np.tanh(np.exp(-log_units)[:, None] * (per_bandwidth * steps / most)) @ most
        return log_units, self.power / 4 + 0.5 + edfs
