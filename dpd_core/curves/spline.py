"""DPD-P1: minimise (1/n) Σ loss(y − f(t)) + lam · ∫ f⁽ᵏ⁾(t)² dt, or the thin-plate energy."""

from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Self

import numpy as np

from dpd_core.curves.families.counts import Counts
from dpd_core.curves.method import Linear, Solution
from dpd_core.curves.points import Cloud, Curve, Points
from dpd_core.curves.reweight import minimise
from dpd_core.curves.space import Basis, Design, Factor, space_of
from dpd_core.inputs import Floats, Mask

# Beyond this ratio of penalty to data, or of data to penalty, the curve no longer changes.
EXTREME = 1e8
MANY_KNOTS = 8192  # beyond this, only the last layout is worth its memory


@dataclass(frozen=True)
class PenalisedProblem:
    """The spline's objective, times n, as a batch of one for the reweighting loop."""

    basis: Basis
    design: Design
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

    def least_squares(self, weights: Floats, values: Floats) -> tuple[Floats, Factor]:
        """The penalised fit to the values, and its factored system."""
        factor = self._factor(weights)
        right = self.design.transposed_times(self.points.mass * weights * values)
        return factor.solve(right), factor

    def _factor(self, weights: Floats) -> Factor:
        gram = self.design.gram(self.points.mass * (weights + 1e-12))
        return self.basis.factor(gram + self.total_lam * self.basis.penalty)


class Spline:
    name = "spline"

    def __init__(self, cloud: Cloud, order: int) -> None:
        self.cloud, self.family = cloud, cloud.family
        self.space = space_of(cloud.t, order, _precision(cloud))
        self.power = self.space.power
        self._basis = lru_cache(maxsize=8)(self.space.basis)
        self._layout = lru_cache(maxsize=8)(self._lay_out)
        self._last_layout = lru_cache(maxsize=1)(self._lay_out)

    def smoothing_for(self, edf: float) -> float:
        return self.space.lam_for(edf)

    def solve(self, alpha: float, smoothing: float) -> Solution:
        problem, weights = self._problem(alpha, smoothing)
        points = problem.points
        start, _ = problem.least_squares(weights, self.family.aim(points.z, points.start))
        coefficients, converged = minimise(
            problem, partial(self.family.terms, alpha=alpha), start[None]
        )
        return Solution(partial(problem.basis.evaluate, coefficients[0]), converged)

    def linear(self, alpha: float, smoothing: float, t: Floats, truth: Curve) -> Linear:
        problem, weights = self._problem(alpha, smoothing)
        coefficients, factor = problem.least_squares(weights, truth(problem.points.t))
        design = problem.basis.design(t)
        reach = np.maximum(design.quadratic(factor.inverse()), 0)
        # Of a spline's posterior variance in d dimensions, the share d/2k stands for bias.
        return Linear(design.times(coefficients), reach * (1 - t.ndim / self.power), reach)

    def _problem(self, alpha: float, lam: float) -> tuple[PenalisedProblem, Floats]:
        """The problem, and its points' stiffness at the pilot."""
        low, high = self.space.lam_range
        lam = min(max(lam, low / EXTREME), high * EXTREME)
        count = self.space.count_for(lam)
        lay_out = self._layout if count <= MANY_KNOTS else self._last_layout
        layout = lay_out(count, self.family.grain(alpha) if self.cloud.large else 0)
        problem = PenalisedProblem(*layout, len(self.cloud.z) * lam)
        points = problem.points
        return problem, self.family.stiffness(points.z, points.start, points.sigma, alpha)

    def _lay_out(self, count: int, grain: float) -> tuple[Basis, Design, Points]:
        points = self.cloud.binned(lambda t: 1.5 * self.space.in_knots(t, count), grain)
        basis = (self._basis if count <= MANY_KNOTS else self.space.basis)(count)
        return basis, basis.design(points.t), points


def _precision(cloud: Cloud) -> Floats | None:
    """Each row's weight against the penalty, if it is not 1."""
    if isinstance(cloud.family, Counts):
        return cloud.family.information(cloud.start, 0)
    return None if cloud.shape is None else cloud.points.mass
