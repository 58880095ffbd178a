"""Newton's method on the divergence, for many alphas at once and each independently of the rest."""

from typing import NamedTuple

import numpy as np

from dpd_core.distributions.family import Cusped, Family, columns
from dpd_core.distributions.objective import curvature, divergence, units
from dpd_core.distributions.sample import Points
from dpd_core.inputs import Floats, Mask

MAX_STEPS = 120
# Steps are measured in `Family.units`. The last, smaller than the tolerance, is still taken.
TOLERANCE = 1e-6
LONGEST_STEP = 2.0


class Minima(NamedTuple):
    theta: Floats
    value: Floats  # infinite where no minimum was reached


class Minimiser:
    """Minimises over the `free` parameters, taking curvature from a summary of the data."""

    def __init__(self, family: Family, free: Mask, summary: Points) -> None:
        self.family, self.free, self.summary = family, free, summary
        self.positive = np.array([k in ("scale", "shape") for k in family.parameters.values()])
        limits = [family.limits.get(name, np.inf) for name in family.parameters]
        self.limits = np.where(free, limits, np.inf)
        self.cusped = isinstance(family, Cusped) and bool(free[0])

    def best_of(self, starts: Floats, alpha: Floats) -> Minima:
        """For each alpha, the lowest minimum on the summary among those reached from the starts."""
        theta, alphas = np.repeat(starts, len(alpha), axis=0), np.tile(alpha, (len(starts), 1))
        theta, value = self.descend(self.summary, alphas, self._integrable(theta, alphas))
        best = value.reshape(len(starts), -1).argmin(axis=0) * len(alpha) + np.arange(len(alpha))
        return Minima(theta[best], value[best])

    def descend(self, data: Points, alpha: Floats, theta: Floats) -> Minima:
        """The local minima below `theta`. A step that goes uphill is shortened and tried again."""
        theta, step = theta.copy(), np.zeros_like(theta)
        value = np.full(len(theta), np.inf)
        converged = np.zeros(len(theta), dtype=bool)
        rows = np.arange(len(theta))
        for _ in range(MAX_STEPS):
            if not rows.size:
                break
            trial = self._moved(theta[rows], step[rows])
            if self.cusped and isinstance(self.family, Cusped):
                trial[:, :1] = self.family.best_location(*data, alpha[rows], *columns(trial))
            new_value, gradient = divergence(self.family, data, alpha[rows], trial)
            new_step, convex = self._newton_step(alpha[rows], trial, gradient)

            # After a tiny step, the change in value is mostly rounding.
            tiny = np.abs(step[rows]).max(axis=1) < 100 * TOLERANCE
            usable = np.isfinite(new_value + new_step.sum(axis=1))
            taken = usable & (tiny | (new_value <= value[rows]))
            theta[rows[taken]], value[rows[taken]] = trial[taken], new_value[taken]
            step[rows] = np.where(taken[:, None], new_step, step[rows] / 4)

            arrived = taken & (np.abs(new_step).max(axis=1) < TOLERANCE)
            converged[rows] = arrived & convex
            rows = rows[~arrived & (usable | ~tiny)]
        return Minima(self._moved(theta, step), np.where(converged, value, np.inf))

    def _newton_step(self, alpha: Floats, theta: Floats, gradient: Floats) -> tuple[Floats, Mask]:
        """A step downhill, in logarithms for positive parameters, and whether J was positive."""
        unit, eye = units(self.family, theta), np.eye(theta.shape[1])
        moving = self.free & ((theta < self.limits) | (gradient > 0))
        moving[:, 0] &= not self.cusped
        gradient = np.where(moving, gradient * unit, 0)
        hessian = curvature(self.family, self.summary, alpha, theta) * outer(unit)
        hessian = np.where(outer(moving), hessian + eye * (gradient * self.positive)[:, None], eye)

        size = np.sqrt(np.abs(hessian.diagonal(axis1=1, axis2=2)))
        hessian /= outer(size)
        broken = ~np.isfinite(hessian).all(axis=(1, 2))
        hessian[broken], gradient[broken] = eye, np.nan
        roots, axes = np.linalg.eigh(hessian)
        along = ((gradient / size)[:, None] @ axes)[:, 0] / np.maximum(np.abs(roots), 1e-13)
        step = np.where(moving, -(axes @ along[..., None])[..., 0] / size, 0)

        # Shortening the whole step keeps it on a ridge that leads to a limit.
        room = np.where(
            (step > 0) & (theta < self.limits), np.log(self.limits / abs(theta)), np.inf
        )
        excess = np.abs(step) / np.minimum(room + TOLERANCE * 2, LONGEST_STEP)
        return step / excess.max(axis=1, keepdims=True, initial=1), roots[:, 0] > 0

    def _moved(self, theta: Floats, step: Floats) -> Floats:
        linear = theta + step * units(self.family, theta)
        return np.minimum(np.where(self.positive, theta * np.exp(step), linear), self.limits)

    def _integrable(self, theta: Floats, alpha: Floats) -> Floats:
        """The starts, with shapes raised until ∫ f^(1+α) is comfortably finite."""
        shapes = self.free & [kind == "shape" for kind in self.family.parameters.values()]
        for _ in range(20):
            diverges = np.isnan(self.family.integrals(2 * alpha, *columns(theta))[0])
            if not diverges.any():
                break
            theta = np.where(diverges & shapes, 1.5 * theta, theta)
        return theta


def outer(rows: np.ndarray) -> np.ndarray:
    """Each row's outer product with itself."""
    return rows[:, :, None] * rows[:, None, :]
