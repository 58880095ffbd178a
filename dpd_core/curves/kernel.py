"""DPD-P2: at each x₀, minimise Σ K((x − x₀)/h) · loss(y − θ(x)) over polynomials θ."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from functools import lru_cache, partial
from typing import NamedTuple, Self

import numpy as np
from scipy.interpolate import CubicSpline

from dpd_core.curves.families import Family
from dpd_core.curves.method import Linear, Solution
from dpd_core.curves.points import Points
from dpd_core.curves.reweight import minimise
from dpd_core.inputs import Floats, Mask


class Window(NamedTuple):
    radius: float  # in standard deviations of the kernel
    profile: Callable[[Floats], Floats]  # of distance / radius


KERNELS = {
    "gaussian": Window(6.5, lambda d: np.exp(-(6.5**2) / 2 * d**2)),
    "epanechnikov": Window(5**0.5, lambda d: np.maximum(1 - d**2, 0)),
    "tricube": Window((243 / 35) ** 0.5, lambda d: np.maximum(1 - d**2 * np.abs(d), 0) ** 3),
}
# Up to so many points, the curve is solved at each position asked for; beyond, on a grid.
SMALL, MOST_POSITIONS = 300, 5000
GRID_TOLERANCE = 0.004  # of σ
BATCH = 50_000  # pairs of position and point
RIDGE = 1e-13


@dataclass(frozen=True)
class LocalProblems:
    """One weighted polynomial fit for each position, over the points in its window."""

    powers: Floats  # (position, power, point)
    kernel: Floats  # (position, point), as are the rest
    mass: Floats  # the kernel times the points' mass
    z: Floats
    sigma: Floats
    start: Floats

    def predict(self, coefficients: Floats) -> Floats:
        return (coefficients[:, None] @ self.powers)[:, 0]

    def objective(self, coefficients: Floats, loss: Floats) -> Floats:
        return np.vecdot(self.mass, loss)

    def step(self, coefficients: Floats, slope: Floats, curvature: Floats) -> Floats:
        descent = self.powers @ (self.mass * slope)[..., None]
        return np.linalg.solve(self.moments(curvature)[0], descent)[..., 0]

    def length(self, step: Floats, curvature: Floats) -> Floats:
        weights = self.mass * curvature
        return np.sqrt(np.vecdot(weights, self.predict(step) ** 2) / (weights.sum(axis=1) + RIDGE))

    def subset(self, keep: Mask) -> Self:
        return type(self)(*(getattr(self, field.name)[keep] for field in fields(self)))

    def moments(self, weights: Floats) -> tuple[Floats, Floats]:
        """Each window's weighted moment matrix, and the ridge that keeps it invertible."""
        moments = (self.powers * (self.mass * weights)[:, None]) @ self.powers.mT
        ridge = RIDGE * (1e-3 + np.trace(moments, axis1=1, axis2=2))
        return moments + ridge[:, None, None] * np.eye(moments.shape[1]), ridge

    def least_squares(self, weights: Floats, weighted: Floats) -> tuple[Floats, Floats, Floats]:
        """Coefficients, the variance of the first, and the leverage of a unit weight at x₀."""
        moments, ridge = self.moments(weights)
        right = np.zeros((*moments.shape[:2], 2))
        right[..., :1] = self.powers @ (self.mass * weighted)[..., None]
        right[:, 0, 1] = 1
        coefficients, first_row = np.linalg.solve(moments, right).transpose(2, 0, 1)
        variance = np.vecdot(self.mass * weights * self.kernel, self.predict(first_row) ** 2)
        # What the ridge had to supply is not known from the data at all.
        variance += 1e8 * ridge**2 * np.vecdot(first_row, first_row)
        return coefficients, variance, first_row[:, 0]


class Kernel:
    name = "kernel"
    power = 1

    def __init__(
        self,
        points: Points,
        family: Family,
        degree: int,
        kernel: str,
        pilot: Callable[[Floats], Floats],
    ) -> None:
        self.points, self.family, self.degree = points, family, degree
        self.window, self.pilot = KERNELS[kernel], pilot
        # A compact kernel's corner needs finer bins than the Gaussian's tail.
        self._per_bandwidth = 8 if kernel == "gaussian" else 16
        self._binned = lru_cache(maxsize=8)(lambda cells: points.binned(points.t * cells))
        some = points.t[np.linspace(0, len(points.t) - 1, 200).round().astype(int)]
        self._sites = np.unique(some)

    def smoothing_for(self, edf: float) -> float:
        # The degrees of freedom are about K(0)/h for each unit of t, but one a point at most.
        most = len(self.points.t) / len(self._sites)
        gaps = np.diff(self._sites) * (0.6 if self.degree == 2 else 0.4) / most
        widths = np.geomspace(3, gaps.min() / 2, 60)
        edfs = 1 + self.degree / 2 + most * np.tanh(gaps / widths[:, None]).sum(axis=1)
        return float(np.exp(np.interp(edf, edfs, np.log(widths))))

    def solve(self, alpha: float, smoothing: float) -> Solution:
        solve_at = partial(self._solve_at, alpha, smoothing)
        if len(self.points.t) > SMALL:
            return self._on_grid(solve_at, smoothing)
        sites = np.unique(self.points.t)
        at_sites, converged = solve_at(sites)

        def curve(t: Floats) -> Floats:
            if len(t) > MOST_POSITIONS:
                return self._on_grid(solve_at, smoothing).curve(t)
            nearest = np.minimum(np.searchsorted(sites, t), len(sites) - 1)
            values, new = at_sites[nearest], sites[nearest] != t
            values[new] = solve_at(t[new])[0]
            return values

        return Solution(curve, converged)

    def linear(self, alpha: float, smoothing: float, t: Floats) -> Linear:
        value, variance, reach = np.empty((3, len(t)))
        for at, problems, weights in self._batches(alpha, smoothing, t):
            local = problems.least_squares(weights, weights * problems.start)
            coefficients, variance[at], reach[at] = local
            value[at] = coefficients[:, 0]
        support = self._support(t, variance / (1 + alpha))
        # Where the window fails, the bandwidth is to blame, whatever the pilot makes of it.
        most = 2.1 * (1 + alpha) / np.interp(t, self.points.t, self.points.mass)
        return Linear(self._mend(t, value, support), np.minimum(variance, most), reach)

    def _solve_at(self, alpha: float, bandwidth: float, t: Floats) -> tuple[Floats, bool]:
        values, support, converged = np.zeros(len(t)), np.empty(len(t)), True
        terms_at = partial(self.family.terms, alpha=alpha)
        for at, problems, weights in self._batches(alpha, bandwidth, t):
            start, variance, _ = problems.least_squares(weights, weights * problems.z)
            support[at] = self._support(t[at], variance / (1 + alpha))
            if (used := support[at] > 0).any():
                problems = problems if used.all() else problems.subset(used)
                coefficients, settled = minimise(problems, terms_at, start[used])
                values[at[used]] = coefficients[:, 0]
                converged &= settled
        return self._mend(t, values, support), converged

    def _support(self, t: Floats, variance: Floats) -> Floats:
        """1 where the window fixes the value at least as well as one point would, else down to 0.

        That is so at every point which keeps its weight. It fails in gaps and beyond the data.
        """
        return np.clip(2.1 - variance * np.interp(t, self.points.t, self.points.mass), 0, 1)

    def _mend(self, t: Floats, values: Floats, support: Floats) -> Floats:
        """Hand over to the pilot where the window gives too little support."""
        if (weak := support < 1).any():
            values[weak] += (1 - support[weak]) * (self.pilot(t[weak]) - values[weak])
        return values

    def _batches(
        self, alpha: float, bandwidth: float, t: Floats
    ) -> Iterator[tuple[np.ndarray, LocalProblems, Floats]]:
        """Groups of positions with windows of like size, their problems and starting weights."""
        points = self._binned(2.0 ** np.ceil(np.log2(self._per_bandwidth / min(bandwidth, 0.2))))
        weights = self.family.stiffness(points.z, points.start, points.sigma, alpha)
        radius = self.window.radius * bandwidth
        first = np.searchsorted(points.t, t - radius)
        sizes = np.maximum(np.searchsorted(points.t, t + radius) - first, 1)
        waiting = np.argsort(-sizes, kind="stable")
        while waiting.size:
            size = sizes[waiting[0]]
            at, waiting = np.split(waiting, [BATCH // size + 1])
            members = np.minimum(first[at], len(points.t) - size)[:, None] + np.arange(size)
            offsets = np.clip(points.t[members] - t[at, None], -radius, radius)
            kernel = self.window.profile(offsets / radius) * (np.abs(offsets) < radius)
            powers = np.ones((len(at), self.degree + 1, size))
            for power in range(1, self.degree + 1):
                powers[:, power] = powers[:, power - 1] * (offsets / min(bandwidth, 1))
            mass = kernel * points.mass[members]
            rest = (values[members] for values in (points.z, points.sigma, points.start))
            yield at, LocalProblems(powers, kernel, mass, *rest), weights[members]

    def _on_grid(
        self, solve_at: Callable[[Floats], tuple[Floats, bool]], bandwidth: float
    ) -> Solution:
        """Solve on a grid near the data, refined until interpolation between its nodes holds."""
        t, step = self.points.t, 1 / np.ceil(1.5 / min(max(bandwidth, 1e-12), 0.1) + 1 / np.pi)
        cells = np.unique(np.round(t / step))
        nodes = np.unique(np.clip(cells[:, None] + np.arange(-3, 4), 0, round(1 / step))) * step
        values, converged = solve_at(nodes)
        trial = (nodes[1:] + nodes[:-1]) / 2
        for _ in range(8):
            found, settled = solve_at(trial)
            converged &= settled
            error = np.abs(CubicSpline(nodes, values)(trial) - found)
            missed = trial[error > GRID_TOLERANCE * np.interp(trial, t, self.points.sigma) + 1e-9]
            order = np.argsort(np.append(nodes, trial))
            nodes, values = np.append(nodes, trial)[order], np.append(values, found)[order]
            if not missed.size:
                break
            at = np.searchsorted(nodes, missed)
            trial = (np.append(nodes[at - 1], nodes[at + 1]) + np.tile(missed, 2)) / 2
        interpolant = CubicSpline(nodes, values)

        def curve(t: Floats) -> Floats:
            result = interpolant(np.clip(t, 0, 1))
            if (beyond := (t < 0) | (t > 1)).any():
                result[beyond] = solve_at(t[beyond])[0]
            return result

        return Solution(curve, converged)
