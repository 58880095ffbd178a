"""The polynomial fits of the kernel method, as a batch for the reweighting loop."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import NDArray

from dpd_core.curves.points import Points
from dpd_core.curves.windows import Window
from dpd_core.inputs import Floats, Mask

RIDGE = 1e-13


@dataclass(frozen=True)
class LocalProblems:
    """One weighted polynomial fit for each position, over the points in its window."""

    powers: Floats  # (position, power, point)
    kernel: Floats  # (position, point), as are the rest
    mass: Floats  # the kernel times the points' mass
    z: Floats
    sigma: Floats

    @classmethod
    def around(
        cls,
        t: Floats,
        points: Points,
        members: NDArray[np.intp],
        window: Window,
        bandwidth: float,
        degree: int,
    ) -> Self:
        offsets, kernel = [], np.ones(1)
        for column, centres in zip(np.atleast_2d(points.t.T), np.atleast_2d(t.T), strict=True):
            distance = (column[members] - centres[:, None]) / bandwidth
            distance = np.clip(distance, -window.radius, window.radius, out=distance)
            kernel = kernel * window.profile(distance) * (np.abs(distance) < window.radius)
            offsets.append(distance * bandwidth if bandwidth > 1 else distance)
        powers = [np.ones(members.shape), *(offsets if degree else [])]
        if degree == 2:
            powers += [a * b for i, a in enumerate(offsets) for b in offsets[i:]]
        mass, z, sigma = (values[members] for values in (points.mass, points.z, points.sigma))
        return cls(np.stack(powers, axis=1), kernel, kernel * mass, z, sigma)

    def predict(self, coefficients: Floats) -> Floats:
        return (coefficients[:, None] @ self.powers)[:, 0]

    def objective(self, coefficients: Floats, loss: Floats) -> Floats:
        return np.vecdot(self.mass, loss)

    def step(self, coefficients: Floats, slope: Floats, curvature: Floats) -> Floats:
        descent = self.powers @ (self.mass * slope)[..., None]
        return np.asarray(np.linalg.solve(self.moments(curvature)[0], descent)[..., 0], float)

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

    def least_squares(self, weights: Floats, values: Floats) -> tuple[Floats, Floats, Floats]:
        """Coefficients, the variance of the first, and the leverage of a unit weight at x₀."""
        moments, ridge = self.moments(weights)
        right = np.zeros((*moments.shape[:2], 2))
        right[..., :1] = self.powers @ (self.mass * weights * values)[..., None]
        right[:, 0, 1] = 1
        coefficients, first_row = np.linalg.solve(moments, right).transpose(2, 0, 1)
        variance = np.vecdot(self.mass * weights * self.kernel, self.predict(first_row) ** 2)
        # What the ridge had to supply is not known from the data at all.
        variance += 1e8 * ridge**2 * np.vecdot(first_row, first_row)
        return coefficients, variance, first_row[:, 0]
