"""Thin-plate splines in two predictors, of low rank on many points."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import linalg
from scipy.spatial.distance import cdist

from dpd_core.curves.thinning import evenly
from dpd_core.inputs import Floats
from dpd_core.lazy import cached_property

COUNTS = (30, 60, 120, 240, 480)
SMALL = 240  # up to so many points, each is a knot
NEAREST_KNOTS = 1e-3
FARTHEST_KNOT = 12  # in standard deviations; one far out would make the penalty singular


@dataclass(frozen=True)
class Dense:
    """A design with no zeros to exploit."""

    matrix: Floats

    def take(self, rows: NDArray[np.intp]) -> "Dense":
        return Dense(self.matrix[rows])

    def times(self, coefficients: Floats) -> Floats:
        return self.matrix @ coefficients

    def transposed_times(self, values: Floats) -> Floats:
        return self.matrix.T @ values

    def gram(self, weights: Floats) -> Floats:
        scaled = self.matrix * np.sqrt(weights)[:, None]
        return scaled.T @ scaled

    def quadratic(self, matrix: Floats) -> Floats:
        return np.vecdot(self.matrix @ matrix, self.matrix)


class DenseCholesky:
    def __init__(self, matrix: Floats) -> None:
        # The lift keeps it positive definite when nearly every weight is 0.
        self.lower = np.linalg.cholesky(matrix + np.diag(1e-12 * np.diag(matrix) + 1e-100))

    def solve(self, right: Floats) -> Floats:
        return linalg.cho_solve((self.lower, True), right, check_finite=False)

    def log_determinant(self) -> float:
        return 2 * float(np.log(np.diag(self.lower)).sum())

    def inverse(self) -> Floats:
        return self.solve(np.eye(len(self.lower)))


class ThinPlateBasis:
    """A plane, and bends around the knots, combined so that ∬ f₁₁² + 2f₁₂² + f₂₂² is Σ c²."""

    free = 3
    penalty_log_determinant = 0.0

    def __init__(self, knots: Floats) -> None:
        self.knots = knots
        allowed = linalg.null_space(_linear(knots).T)
        energy = np.linalg.cholesky(allowed.T @ _radial(knots, knots) @ allowed)
        self._combinations = allowed @ np.linalg.inv(energy).T
        self.size = self.free + allowed.shape[1]
        self._bent = (np.arange(self.size) >= self.free).astype(float)
        self.penalty = np.diag(self._bent)

    def design(self, t: Floats) -> Dense:
        return Dense(np.hstack([_linear(t), _radial(t, self.knots) @ self._combinations]))

    def evaluate(self, coefficients: Floats, t: Floats) -> Floats:
        loads = self._combinations @ coefficients[self.free :]
        parts = np.array_split(t, len(t) // 1000 + 1)
        bends = np.concatenate([_radial(part, self.knots) @ loads for part in parts])
        return _linear(t) @ coefficients[: self.free] + bends

    def roughness(self, coefficients: Floats) -> float:
        return float(self._bent @ coefficients**2)

    def penalty_times(self, coefficients: Floats) -> Floats:
        return self._bent * coefficients

    def factor(self, matrix: Floats) -> DenseCholesky:
        return DenseCholesky(matrix)


class Plane:
    """Thin-plate bases on knots that cover the points evenly."""

    free, power = 3, 4

    def __init__(self, t: Floats, mass: float = 1) -> None:
        self._n, self._mass, some = len(t), mass, evenly(t, 3000)
        near = some[np.abs(some).max(axis=1) < FARTHEST_KNOT]
        self._sites = np.unique(near, axis=0)
        self._some = evenly(near, 400)
        self.most_edf = min(len(self._sites), COUNTS[-1] // 4)

    @cached_property
    def lam_range(self) -> tuple[float, float]:
        return self.lam_for(10 * COUNTS[-1]), 100 * self.lam_for(self.free + 1)

    def lam_for(self, edf: float) -> float:
        return self._one_bend / max(edf - self.free, 0.2) ** 2

    def count_for(self, lam: float, rough: bool = False) -> int:
        if self._n <= SMALL and not rough:
            return SMALL
        wanted = (1.5 if rough else 3) * (self.free + (self._one_bend / lam) ** 0.5)
        return next((count for count in COUNTS if count >= wanted), COUNTS[-1])

    def basis(self, count: int) -> ThinPlateBasis:
        return ThinPlateBasis(self._farthest_first(count))

    def in_knots(self, t: Floats, count: int) -> Floats:
        knots = self._farthest_first(count)
        return t / cdist(knots[-1:], knots[:-1]).min()

    def _farthest_first(self, count: int) -> Floats:
        # Single precision, so that on a grid it is not rounding that picks among equal distances.
        chosen, distances = [0], cdist(self._sites[:1], self._sites)[0]
        while len(chosen) < count and distances.max() > NEAREST_KNOTS:
            chosen.append(int(np.argmax(distances.astype(np.float32))))
            distances = np.minimum(distances, cdist(self._sites[chosen[-1:]], self._sites)[0])
        return self._sites[chosen]

    @cached_property
    def _one_bend(self) -> float:
        """C in edf ≈ 3 + √(C / lam), since the j-th bend is as strong as 1/j²."""
        design = self.basis(COUNTS[0]).design(self._some).matrix
        flat, bends = design[:, : self.free], design[:, self.free :]
        bends = bends - flat @ np.linalg.lstsq(flat, bends)[0]
        strengths = np.linalg.svdvals(bends)[:15] ** 2 * self._mass / len(bends)
        ranks = np.arange(1, len(strengths) + 1)
        return float(np.median(strengths * (np.pi / 2 * ranks) ** 2)) if len(ranks) else 1.0


def _linear(t: Floats) -> Floats:
    return np.column_stack([np.ones(len(t)), t])


def _radial(t: Floats, knots: Floats) -> Floats:
    """r²·log(r) / 8π."""
    squares = cdist(t, knots, "sqeuclidean") + 1e-300
    return squares * np.log(squares) / (16 * np.pi)
