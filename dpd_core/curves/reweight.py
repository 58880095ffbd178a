"""The one reweighting loop. It solves a batch of problems: one spline, or many local fits."""

from collections.abc import Callable
from typing import Protocol, Self

import numpy as np

from dpd_core.curves.families import Terms
from dpd_core.inputs import Floats, Mask

MOST_STEPS = 200
TOLERANCE = 1e-6  # of σ


class Problems(Protocol):
    """Arrays have one row for each problem."""

    @property
    def z(self) -> Floats: ...

    @property
    def sigma(self) -> Floats: ...

    def predict(self, coefficients: Floats) -> Floats: ...

    def objective(self, coefficients: Floats, loss: Floats) -> Floats: ...

    def step(self, coefficients: Floats, slope: Floats, curvature: Floats) -> Floats: ...

    def length(self, step: Floats, curvature: Floats) -> Floats:
        """How far a step moves the curve."""

    def subset(self, keep: Mask) -> Self: ...


def minimise(
    problems: Problems,
    terms_at: Callable[[Floats, Floats, Floats], Terms],
    coefficients: Floats,
    tolerance: float = TOLERANCE,
    steps: int = MOST_STEPS,
) -> tuple[Floats, bool]:
    """Descend to the local minimum below the coefficients, and say whether it was reached."""

    def assess(trial: Floats) -> tuple[Terms, Floats]:
        terms = terms_at(problems.z, problems.predict(trial), problems.sigma)
        return terms, problems.objective(trial, terms.loss)

    least = tolerance * problems.sigma.min(axis=1)
    terms, value = assess(coefficients)
    last = np.zeros_like(coefficients)
    for taken in range(steps):
        step = problems.step(coefficients, terms.slope, terms.curvature)
        moving = problems.length(step, terms.curvature) > least + 1e-10 * np.abs(coefficients[:, 0])
        if moving.mean() <= 0.5:
            result, converged = coefficients + step, True
            if moving.any():
                rest = problems.subset(moving), terms_at, coefficients[moving]
                result[moving], converged = minimise(*rest, tolerance, steps - taken)
            return result, converged
        if taken % 3 == 2:
            # In a flat valley the steps shrink by a steady ratio: leap to their sum (Aitken).
            ratio = np.vecdot(step, last) / (np.vecdot(last, last) + 1e-300)
            step /= np.clip(1 - ratio, 0.02, 1)[:, None]
        for _ in range(30):
            terms, reached = assess(coefficients + step)
            worse = moving & (reached > value + 1e-12 * np.abs(value))
            if not worse.any():
                break
            step[worse] /= 2
        else:  # Only rounding is left to stop the descent.
            least = np.where(worse, np.inf, least)
        coefficients, value, last = coefficients + step, reached, step
    return coefficients, False
