"""Weighted least-squares cubic or thin-plate splines: the step that the pilot repeats."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dpd_core.curves.points import squares
from dpd_core.curves.space import Basis, Design, Factor, space_of
from dpd_core.curves.thinning import evenly
from dpd_core.inputs import Floats
from dpd_core.lazy import cached_property

GROUPS = 1500


@dataclass(frozen=True)
class Smooth:
    """The minimiser of Σ w·(z − f)² + n·lam·roughness(f), read as a Gaussian posterior."""

    t: Floats
    basis: Basis
    design: Design
    factor: Factor
    coefficients: Floats
    values: Floats
    weights: Floats
    lam: float

    def __call__(self, t: Floats) -> Floats:
        return self.basis.evaluate(self.coefficients, t)

    def variance_at(self, t: Floats) -> Floats:
        """Posterior variance, in units of the variance of a point of weight 1."""
        return np.maximum(self.basis.design(t).quadratic(self._covariance), 0)

    def bias_at(self, t: Floats) -> Floats:
        """How far smoothing this curve once more would move it."""
        strain = len(self.values) * self.lam * self.basis.penalty_times(self.coefficients)
        return -self.basis.evaluate(self.factor.solve(strain), t)

    def responses(self, rows: NDArray[np.intp], forces: Floats, at: NDArray[np.intp]) -> Floats:
        """How the points `at` move under each row of forces (weight × residual) on `rows`."""
        moves = self.factor.solve(self.design.take(rows).transposed_times(forces.T))
        return self.design.take(at).times(moves).T

    @cached_property
    def variance(self) -> Floats:
        return np.maximum(self.design.quadratic(self._covariance), 0)

    @cached_property
    def leverage(self) -> Floats:
        return np.minimum(self.weights * self.variance, 1 - 1e-6)

    @cached_property
    def edf(self) -> float:
        return float(self.leverage.sum())

    @cached_property
    def penalty(self) -> float:
        return len(self.values) * self.lam * self.basis.roughness(self.coefficients)

    @property
    def complexity(self) -> float:
        """The log-determinants in −2·log(restricted likelihood): the price of flexibility."""
        prior = (self.basis.size - self.basis.free) * np.log(len(self.values) * self.lam)
        return self.factor.log_determinant() - prior - self.basis.penalty_log_determinant

    def next_lam(self, variance: float) -> float:
        """A step towards the lam of highest evidence, by MacKay's fixed point."""
        bend = max(self.edf - self.basis.free, 1e-9) * variance / max(self.penalty, 1e-300)
        return self.lam * min(max(bend, 0.1), 10) ** 1.3

    @cached_property
    def _covariance(self) -> Floats:
        return self.factor.inverse()


@dataclass(frozen=True)
class _Tied:
    """A design in which row i is row `group[i]` of a smaller one."""

    design: Design
    height: int
    group: NDArray[np.intp]

    def take(self, rows: NDArray[np.intp]) -> "_Tied":
        return _Tied(self.design, self.height, self.group[rows])

    def times(self, coefficients: Floats) -> Floats:
        return self.design.times(coefficients)[self.group]

    def transposed_times(self, values: Floats) -> Floats:
        return self.design.transposed_times(np.apply_along_axis(self._sums, 0, values))

    def gram(self, weights: Floats) -> Floats:
        return self.design.gram(self._sums(weights))

    def quadratic(self, matrix: Floats) -> Floats:
        return self.design.quadratic(matrix)[self.group]

    def _sums(self, values: Floats) -> Floats:
        return np.bincount(self.group, values, self.height).astype(float, copy=False)


class Smoother:
    """Smooths any values at fixed points, on as many knots as each lam needs.

    Points that far outnumber `groups` are moved to the centres of about so many narrow groups.
    """

    def __init__(self, t: Floats, mass: Floats | None = None, groups: float = np.inf) -> None:
        self.t, self.ordered = t, t.ndim == 1
        self._group = _groups(t, int(groups)) if len(t) > 3 * groups else None
        self._centres = t
        if self._group is not None:
            sums = [np.bincount(self._group, column) for column in np.atleast_2d(t.T)]
            self._centres = (sums / np.bincount(self._group)).T.reshape(-1, *t.shape[1:])
            self.t = self._centres[self._group]
        self.space = space_of(self.t, mass=mass)
        self._bases: dict[int, tuple[Basis, Design]] = {}

    def __call__(self, z: Floats, weights: Floats, lam: float) -> Smooth:
        lam = min(max(lam, self.space.lam_range[0]), self.space.lam_range[1])
        basis, design = self._basis(self.space.count_for(lam, rough=True))
        factor = basis.factor(design.gram(weights) + len(z) * lam * basis.penalty)
        coefficients = factor.solve(design.transposed_times(weights * z))
        values = design.times(coefficients)
        return Smooth(self.t, basis, design, factor, coefficients, values, weights, lam)

    def _basis(self, count: int) -> tuple[Basis, Design]:
        if count not in self._bases:
            basis = self.space.basis(count)
            design = basis.design(self._centres)
            if self._group is not None:
                design = _Tied(design, len(self._centres), self._group)
            self._bases[count] = basis, design
        return self._bases[count]


def _groups(t: Floats, least: int) -> NDArray[np.intp]:
    """For each point, a group that is narrow and holds few points."""
    if t.ndim == 2:
        return squares(t * 16)
    count = max(least, len(t) // 100)
    marks = np.floor(t * count / 2 + 1 / np.pi) + np.searchsorted(evenly(t, count), t)
    return np.cumsum(np.diff(marks, prepend=marks[0]) > 0)
