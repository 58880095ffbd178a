"""Symmetric banded matrices, stored as `band[j, d] = A[j, j + d]`."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.linalg import lapack

from dpd_core.inputs import Floats
from dpd_core.lazy import cached_property


class Rows:
    """A matrix X whose row i holds `values[i]` in consecutive columns from `first[i]`."""

    def __init__(self, values: Floats, first: NDArray[np.integer], columns: int) -> None:
        self.values, self.first, self.columns = values, first.astype(np.int32), columns
        self.width = values.shape[1]
        self._matrix, self._transposed = self._spread(values, np.arange(self.width), 1)

    def take(self, rows: NDArray[np.intp]) -> "Rows":
        return Rows(self.values[rows], self.first[rows], self.columns)

    def times(self, coefficients: Floats) -> Floats:
        """X·c."""
        return self._matrix @ coefficients

    def transposed_times(self, values: Floats) -> Floats:
        """Xᵀ·v."""
        return self._transposed @ values

    def gram(self, weights: Floats) -> Floats:
        """The band of Xᵀ·diag(weights)·X."""
        return (self._products[1] @ weights).reshape(self.columns, self.width)

    def quadratic(self, band: Floats) -> Floats:
        """The diagonal of X·A·Xᵀ, from the band of A."""
        both_halves = 2 * band
        both_halves[:, 0] = band[:, 0]
        return self._products[0] @ both_halves.ravel()

    @cached_property
    def _products(self) -> tuple[sparse.csr_array, sparse.csc_array]:
        # Every pair of a row's entries, placed where it falls in the flattened band.
        a, b = np.array([(a, b) for a in range(self.width) for b in range(a, self.width)]).T
        products = np.take(self.values, a, axis=1) * np.take(self.values, b, axis=1)
        return self._spread(products, a * self.width + b - a, self.width)

    def _spread(
        self, values: Floats, offsets: NDArray[np.integer], stride: int
    ) -> tuple[sparse.csr_array, sparse.csc_array]:
        indices = stride * self.first[:, None] + offsets.astype(np.int32)
        starts = np.arange(0, values.size + 1, len(offsets), dtype=np.int32)
        shape = len(values), stride * self.columns
        matrix = sparse.csr_array((values.ravel(), indices.ravel(), starts), shape=shape)
        return matrix, matrix.T


@dataclass(frozen=True)
class Cholesky:
    """The factor L of a positive definite banded matrix A = L·Lᵀ."""

    lower: Floats

    @classmethod
    def of(cls, band: Floats) -> "Cholesky":
        lower, failed = lapack.dpbtrf(band.T, lower=1)
        if failed:  # Singular to rounding, as when nearly every weight is 0.
            lifted = band.copy()
            lifted[:, 0] += 1e-10 * band[:, 0] + 1e-100
            lower, _ = lapack.dpbtrf(lifted.T, lower=1)
        return cls(lower)

    def solve(self, right: Floats) -> Floats:
        return lapack.dpbtrs(self.lower, right, lower=1)[0]

    def log_determinant(self) -> float:
        return 2 * float(np.log(self.lower[0]).sum())

    def inverse(self) -> Floats:
        """The band of A⁻¹, in linear time.

        Takahashi's recurrence S[i, j] + Σₖ L[k, i]/L[i, i]·S[k, j] = δᵢⱼ/L[i, i]² is itself
        a banded triangular system in the entries of the band, so LAPACK can run it.
        """
        width, size = self.lower.shape
        ratios = self.lower / self.lower[0]
        system = np.zeros((size, width, width * (width - 1) + 1))
        d, k = np.divmod(np.arange(width * (width - 1)), width - 1)
        k += 1
        system[:, d, np.minimum(k, d) * width + abs(k - d) - d] = ratios[k].T
        right = np.zeros((size, width))
        right[:, 0] = self.lower[0] ** -2
        flat = system.reshape(size * width, -1).T
        band, _ = lapack.dtbtrs(flat, right.ravel(), uplo="L", trans="T", diag="U")
        return band.reshape(size, width)
