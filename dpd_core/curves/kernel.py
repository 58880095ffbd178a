"""DPD-P2: at each x₀, minimise Σ K((x − x₀)/h) · loss(y − θ(x)) over polynomials θ."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial

import numpy as np
from scipy.spatial.distance import cdist

from dpd_core.curves import grids
from dpd_core.curves.local import LocalProblems
from dpd_core.curves.method import Linear, Solution
from dpd_core.curves.points import Cloud, Curve, Points
from dpd_core.curves.reweight import minimise
from dpd_core.curves.thinning import evenly, spread
from dpd_core.curves.windows import KERNELS, neighbours
from dpd_core.inputs import Floats, check_choice
from dpd_core.lazy import cached_property

SMALL = 300  # up to so many points, the fit is solved at each position asked for
# Where a grid is used, the Gaussian is cut off at so many bandwidths, by dimension.
SHORT_RADIUS = {1: 5.0, 2: 4.0}
# A window must fix the value at least as well as a third of a point would.
MOST_VARIANCE = 3.0
TOLERANCE = 3e-5  # of σ, for the last step of a local fit, which is still taken


class Kernel:
    name = "kernel"
    power = 1

    def __init__(self, cloud: Cloud, degree: int, kernel: str) -> None:
        self.cloud, self.family, self.degree, self.window = (
            cloud,
            cloud.family,
            degree,
            KERNELS[kernel],
        )
        if len(cloud.z) > SMALL:
            radius = min(self.window.radius, SHORT_RADIUS[cloud.t.ndim])
            self.window = self.window._replace(radius=radius)
        self._binned = lru_cache(maxsize=8)(self._bin)

    def smoothing_for(self, edf: float) -> float:
        widths, edfs = self._edf_table
        return float(np.exp(np.interp(edf, edfs, np.log(widths))))

    def solve(self, alpha: float, smoothing: float) -> Solution:
        solve_at, t = partial(self._solve_at, alpha, smoothing), self.cloud.t
        if t.ndim == 1:
            through_grid = partial(
                grids.along_grid, solve_at, t, smoothing, self.cloud.pilot, self._unit
            )
        else:
            through_grid = partial(grids.over_lattice, solve_at, t, smoothing)
        # With under a point to a bandwidth², a lattice would have more nodes than the data.
        sparse = t.ndim == 2 and len(t) * smoothing**2 < 25
        if len(t) <= SMALL or (sparse and len(t) <= grids.MOST_POSITIONS):
            return grids.at_each(solve_at, t, through_grid)
        return through_grid()

    def linear(self, alpha: float, smoothing: float, t: Floats, truth: Curve) -> Linear:
        value, variance, reach = np.empty((3, len(t)))
        for at, problems, weights, start in self._batches(alpha, smoothing, t, truth):
            coefficients, variance[at], reach[at] = problems.least_squares(weights, start)
            value[at] = coefficients[:, 0]
        pilot, most = truth(t), self._fallback(alpha, t)[1]
        support = _support(variance, most)
        # Where the window fails, the bandwidth is to blame, whatever the pilot makes of it.
        return Linear(pilot + support * (value - pilot), np.minimum(variance, most), reach)

    def _solve_at(self, alpha: float, bandwidth: float, t: Floats) -> tuple[Floats, bool]:
        values, most = self._fallback(alpha, t)
        terms_at, converged = partial(self.family.terms, alpha=alpha), True
        tolerance = grids.GRID_TOLERANCE / 10 if self.cloud.large else TOLERANCE
        for at, problems, weights, pilot in self._batches(alpha, bandwidth, t):
            start, variance, _ = problems.least_squares(weights, self.family.aim(problems.z, pilot))
            support = _support(variance, most[at])
            if (used := support > 0).any():
                problems = problems if used.all() else problems.subset(used)
                coefficients, settled = minimise(problems, terms_at, start[used], tolerance)
                at, support = at[used], support[used]
                shift = coefficients[:, 0] - values[at]
                # A fit that has wandered off may rest on points that say little about its middle.
                if alpha and (far := shift**2 > 5 * most[at] * self.cloud.sigma**2).any():
                    variance = self._variance(problems.subset(far), coefficients[far], alpha)
                    support[far] = np.minimum(support[far], _support(variance, most[at[far]]))
                values[at] += support * shift
                converged &= settled
        return values, converged

    def _variance(self, problems: LocalProblems, coefficients: Floats, alpha: float) -> Floats:
        eta = problems.predict(coefficients)
        weights = self.family.stiffness(problems.z, eta, problems.sigma, alpha)
        return problems.least_squares(weights, eta)[1]

    def _fallback(self, alpha: float, t: Floats) -> tuple[Floats, Floats]:
        """The pilot, and the variance of a local fit at which it takes over.

        That happens in gaps and beyond the data, but at no point which keeps its weight.
        """
        pilot = self.cloud.pilot(t)
        return pilot, MOST_VARIANCE * self.cloud.shape_at(t) ** 2 / self.family.information(
            pilot, alpha
        )

    def _unit(self, t: Floats) -> Floats:
        return self.cloud.sigma * np.sqrt(self._fallback(0, t)[1] / MOST_VARIANCE)

    def _batches(
        self, alpha: float, bandwidth: float, t: Floats, curve: Curve | None = None
    ) -> Iterator[tuple[np.ndarray, LocalProblems, Floats, Floats]]:
        """Groups of positions, their problems, and their points' stiffness and pilot, or curve."""
        dimensions = self.cloud.t.ndim
        per_unit = self.window.columns / dimensions**1.5 / min(bandwidth, 0.2 * dimensions)
        per_unit *= 1 if self.degree else 2  # a constant feels the slope within each column
        points = self._binned(2 ** (np.ceil(2 * np.log2(per_unit)) / 2), self.family.grain(alpha))
        weights = self.family.stiffness(points.z, points.start, points.sigma, alpha)
        values = curve(points.t) if curve else points.start
        for at, members in neighbours(points.t, t, self.window.radius * bandwidth):
            problems = LocalProblems.around(
                t[at], points, members, self.window, bandwidth, self.degree
            )
            yield at, problems, weights[members], values[members]

    def _bin(self, per_unit: float, grain: float) -> Points:
        # A local constant lies across every slope, so its cells must not climb.
        return self.cloud.binned(lambda t: t * per_unit, grain, 128 if self.degree else 8192)

    @cached_property
    def _edf_table(self) -> tuple[Floats, Floats]:
        """Bandwidths from wide to narrow, and roughly their degrees of freedom."""
        t = self.cloud.t
        if t.ndim == 2:
            some, widths = evenly(t, 300), np.geomspace(8, 1.5 / len(t) ** 0.5, 14)
            squares = cdist(some, some, "sqeuclidean") + np.diag(np.full(len(some), np.inf))
            others = np.array([np.exp(-squares / (2 * h**2)).mean(axis=1) for h in widths])
            # A thinned sample shows no neighbours in a narrow window, though the whole has some.
            others = np.maximum(others, np.minimum(widths[:, None] ** 2 / 8, 0.01))
            edfs = (1, 1.4, 2.8)[self.degree] * np.mean(1 / (others + 3 / len(t)), axis=1)
            return widths, (0, 1.6, 3.2)[self.degree] + edfs
        # About K(0)/h for each unit of t, but one a point at most.
        picks = spread(t, 250)
        sites, first = np.unique(t[picks], return_index=True)
        most = np.diff(picks[first])
        gaps = np.diff(sites) * (0.6 if self.degree == 2 else 0.4) / most
        widths = np.geomspace(3, gaps.min() / 2, 60)
        return widths, 1 + self.degree / 2 + np.tanh(gaps / widths[:, None]) @ most


def kernel_maker(degree: int, kernel: str) -> Callable[[Cloud], Kernel]:
    degree = int(check_choice(degree, "degree", (0, 1, 2)))
    return partial(Kernel, degree=degree, kernel=check_choice(kernel, "kernel", KERNELS))


def _support(variance: Floats, most: Floats) -> Floats:
    """The local fit's share in the value, which falls to 0 as its variance nears the most."""
    return np.clip(MOST_VARIANCE * (1 - variance / most), 0, 1)
