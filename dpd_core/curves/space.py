"""What a penalised fit needs of the line or the plane that its points lie in."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from dpd_core.curves.line import Line
from dpd_core.curves.plane import Plane
from dpd_core.inputs import Floats


class Design(Protocol):
    """A basis evaluated at some points: the matrix X."""

    def take(self, rows: NDArray[np.intp]) -> "Design": ...

    def times(self, coefficients: Floats) -> Floats:
        """X·c."""

    def transposed_times(self, values: Floats) -> Floats:
        """Xᵀ·v."""

    def gram(self, weights: Floats) -> Floats:
        """Xᵀ·diag(weights)·X."""

    def quadratic(self, matrix: Floats, /) -> Floats:
        """The diagonal of X·A·Xᵀ."""


class Factor(Protocol):
    """A positive definite matrix, factored."""

    def solve(self, right: Floats) -> Floats: ...

    def log_determinant(self) -> float: ...

    def inverse(self) -> Floats: ...


class Basis(Protocol):
    """Functions with a roughness penalty P. Its matrices are all stored alike: banded or whole."""

    size: int
    free: int  # dimensions that the penalty leaves alone
    penalty: Floats

    @property
    def penalty_log_determinant(self) -> float: ...

    def design(self, t: Floats) -> Design: ...

    def evaluate(self, coefficients: Floats, t: Floats) -> Floats: ...

    def roughness(self, coefficients: Floats) -> float:
        """cᵀ·P·c."""

    def penalty_times(self, coefficients: Floats) -> Floats:
        """P·c."""

    def factor(self, matrix: Floats) -> Factor: ...


class Space(Protocol):
    """Bases of any size for one set of points."""

    free: int
    power: int  # lam grows as this power of the equivalent bandwidth
    most_edf: int

    @property
    def lam_range(self) -> tuple[float, float]:
        """From nearly interpolating to nearly unbent."""

    def lam_for(self, edf: float) -> float:
        """Roughly the lam that gives so many degrees of freedom."""

    def count_for(self, lam: float, rough: bool = False) -> int:
        """How many knots follow the exact minimiser closely, or roughly."""

    def basis(self, count: int) -> Basis: ...

    def in_knots(self, t: Floats, count: int) -> Floats:
        """Positions, measured in spacings of so many knots."""


def space_of(t: Floats, order: int = 2, mass: Floats | None = None) -> Space:
    """`mass` is each point's weight against the penalty, if that is not 1."""
    return Line(t, order, mass) if t.ndim == 1 else Plane(t, 1.0 if mass is None else mass.mean())
