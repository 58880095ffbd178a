"""Weighted least-squares cubic splines: the step that every part of the pilot repeats."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from dpd_core.curves.banded import Cholesky, Rows
from dpd_core.curves.basis import Ruler, SplineBasis
from dpd_core.inputs import Floats


@dataclass(frozen=True)
class Smooth:
    """The minimiser of Σ w·(z − f)² + n·lam·roughness(f), read as a Gaussian posterior."""

    t: Floats
    basis: SplineBasis
    design: Rows
    factor: Cholesky
    coefficients: Floats
    values: Floats
    weights: Floats
    lam: float

    def __call__(self, t: Floats) -> Floats:
        return self.basis.evaluate(self.coefficients, t)

    def variance_at(self, t: Floats) -> Floats:
        """Posterior variance, in units of the variance of a point of weight 1."""
        return np.maximum(self.basis.design(t).quadratic(self._covariance), 0)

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
        prior = (self.basis.size - self.basis.order) * np.log(len(self.values) * self.lam)
        return self.factor.log_determinant() - prior - self.basis.penalty_log_determinant

    @cached_property
    def _covariance(self) -> Floats:
        return self.factor.inverse()


class Smoother:
    """Smooths any values at fixed points, on as many knots as each lam needs."""

    free = 2  # dimensions that the penalty leaves alone

    def __init__(self, t: Floats) -> None:
        self.t, self.ruler = t, Ruler(t, 2)
        self.most_edf = len(self.ruler.sites)
        self.lam_range = self.lam_for(self.most_edf) / 100, self.ruler.lam(0.5)
        self._bases: dict[int, tuple[SplineBasis, Rows]] = {}

    def lam_for(self, edf: float) -> float:
        return self.ruler.lam_for(edf)

    def __call__(self, z: Floats, weights: Floats, lam: float) -> Smooth:
        lam = min(max(lam, self.lam_range[0]), self.lam_range[1])
        basis, design = self._basis(lam)
        factor = Cholesky.of(design.gram(weights) + len(z) * lam * basis.penalty)
        coefficients = factor.solve(design.transposed_times(weights * z))
        values = design.times(coefficients)
        return Smooth(self.t, basis, design, factor, coefficients, values, weights, lam)

    def _basis(self, lam: float) -> tuple[SplineBasis, Rows]:
        count = 15
        while count < 1.3 * self.ruler.length(lam):
            count *= 4
        if count not in self._bases:
            basis = SplineBasis(self.ruler.knots(count), 2)
            self._bases[count] = basis, basis.design(self.t)
        return self._bases[count]
