"""DPD-P1: minimise (1/n) Σ loss(y − f(t)) + lam · ∫ f⁽ᵏ⁾(t)² dt."""

from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Self

import numpy as np

from dpd_core.curves.banded import Cholesky, Rows
from dpd_core.curves.basis import Ruler, SplineBasis
from dpd_core.curves.families import Family
from dpd_core.curves.method import Linear, Solution
from dpd_core.curves.points import Points
from dpd_core.curves.reweight import minimise
from dpd_core.inputs import Floats, Mask

# Knots for each bandwidth, by order: as many as rounding allows on small data, which leaves a
# knot at nearly every x, and on large data enough to stay within 0.01 σ of that.
KNOTS_SMALL = {1: 4000, 2: 64, 3: 16}
KNOTS_LARGE = {1: 64, 2: 5, 3: 4}
SMALL = 1000
# Beyond this ratio of penalty to data, or of data to penalty, the curve no longer changes.
EXTREME = 1e9


@dataclass(frozen=True)
class PenalisedProblem:
    """The spline's objective, times n, as a batch of one for the reweighting loop."""

    basis: SplineBasis
    design: Rows
    points: Points
    total_lam: float  # n · lam

    @property
    def z(self) -> Floats:
        return self.points.z[None]

    @property
    def sigma(self) -> Floats:
        return self.points.sigma[None]

    def predict(self, coefficients: Floats) -> Floats:
        return self.design.times(coefficients[0])[None]

    def objective(self, coefficients: Floats, loss: Floats) -> Floats:
        return loss @ self.points.mass + self.total_lam * self.basis.roughness(coefficients[0])

    def step(self, coefficients: Floats, slope: Floats, curvature: Floats) -> Floats:
        descent = self.design.transposed_times(self.points.mass * slope[0])
        descent -= self.total_lam * self.basis.penalty_times(coefficients[0])
        return self._factor(curvature[0]).solve(descent)[None]

    def length(self, step: Floats, curvature: Floats) -> Floats:
        return np.abs(self.predict(step)).max(axis=1)

    def subset(self, keep: Mask) -> Self:
        return self

    def least_squares(self, weights: Floats, weighted: Floats) -> tuple[Floats, Cholesky]:
        """The penalised fit to values, given times their weights, and its factored system."""
        factor = self._factor(weights)
        return factor.solve(self.design.transposed_times(self.points.mass * weighted)), factor

    def _factor(self, weights: Floats) -> Cholesky:
        gram = self.design.gram(self.points.mass * (weights + 1e-12))
        return Cholesky.of(gram + self.total_lam * self.basis.penalty)


class Spline:
    name = "spline"

    def __init__(self, points: Points, family: Family, order: int) -> None:
        self.points, self.family, self.order = points, family, order
        self.power = 2 * order
        self.ruler = Ruler(points.t, order, points.mass)
        self._layout = lru_cache(maxsize=8)(self._lay_out)

    def smoothing_for(self, edf: float) -> float:
        return self.ruler.lam_for(edf)

    def solve(self, alpha: float, smoothing: float) -> Solution:
        problem = self._problem(smoothing)
        points = problem.points
        weights = self.family.stiffness(points.z, points.start, points.sigma, alpha)
        terms_at = partial(self.family.terms, alpha=alpha)
        pull = terms_at(points.z, points.start, points.sigma).slope
        start, _ = problem.least_squares(weights, weights * points.start + pull / (1 + alpha))
        coefficients, converged = minimise(problem, terms_at, start[None])
        return Solution(partial(problem.basis.evaluate, coefficients[0]), converged)

    def linear(self, alpha: float, smoothing: float, t: Floats) -> Linear:
        problem = self._problem(smoothing)
        points = problem.points
        weights = self.family.stiffness(points.z, points.start, points.sigma, alpha)
        coefficients, factor = problem.least_squares(weights, weights * points.start)
        design = problem.basis.design(t)
        reach = np.maximum(design.quadratic(factor.inverse()), 0)
        # Of a spline's posterior variance, the share 1/2k stands for bias.
        return Linear(design.times(coefficients), reach * (1 - 1 / self.power), reach)

    def _problem(self, lam: float) -> PenalisedProblem:
        n, ruler = len(self.points.t), self.ruler
        lam = min(max(lam, ruler.lam_for(len(ruler.sites)) / EXTREME), ruler.lam(1) * EXTREME)
        density = (KNOTS_SMALL if n <= SMALL else KNOTS_LARGE)[self.order]
        count = 2.0 ** np.ceil(np.log2(max(density * ruler.length(lam), 1)))
        return PenalisedProblem(*self._layout(count), n * lam)

    def _lay_out(self, count: float) -> tuple[SplineBasis, Rows, Points]:
        ruler = self.ruler
        basis = SplineBasis(ruler.knots(count), self.order)
        marks = np.interp(self.points.t, ruler.sites, ruler.marks * (2 * count / ruler.marks[-1]))
        points = self.points.binned(marks)
        return basis, basis.design(points.t), points
