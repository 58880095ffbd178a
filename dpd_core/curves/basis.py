"""B-splines on [0, 1] with their roughness penalty."""

from functools import cache
from math import factorial

import numpy as np
from scipy.interpolate import BSpline, PPoly

from dpd_core.curves.banded import Cholesky, Rows
from dpd_core.inputs import Floats
from dpd_core.lazy import cached_property

_gauss_legendre = cache(np.polynomial.legendre.leggauss)


class SplineBasis:
    """Splines of degree 2·order − 1 on the knots, penalised by ∫ (order-th derivative)²."""

    def __init__(self, knots: Floats, order: int) -> None:
        self.knots, self.free, self.degree = knots, order, 2 * order - 1
        self.size = len(knots) + self.degree - 1
        self.padded = np.concatenate([[knots[0]] * self.degree, knots, [knots[-1]] * self.degree])
        nodes, weights = _gauss_legendre(order)
        halves = np.diff(knots)[:, None] / 2
        self._bends = self._rows((knots[:-1, None] + halves * (1 + nodes)).ravel(), order)
        self._lengths = (halves * weights).ravel()
        self.penalty = self._bends.gram(self._lengths)

    def design(self, t: Floats) -> Rows:
        """The basis at t; beyond the knots, its polynomial continuation of degree order − 1."""
        inside = np.clip(t, self.knots[0], self.knots[-1])
        rows = self._rows(inside, 0)
        beyond = np.flatnonzero(t != inside)
        for nu in range(1, self.free if beyond.size else 0):  # nu! = nu up to 2
            reach = (t - inside)[beyond, None] ** nu / nu
            rows.values[beyond] += reach * self._rows(inside[beyond], nu).values
        return rows

    def evaluate(self, coefficients: Floats, t: Floats) -> Floats:
        """`design(t)` times the coefficients, without building it."""
        spline = BSpline.construct_fast(self.padded, coefficients, self.degree)
        if len(t) > 10 * self.size + 1000:  # polynomial pieces are six times as quick
            terms = [spline(self.knots[:-1], nu) / factorial(nu) for nu in range(self.degree + 1)]
            spline = PPoly.construct_fast(np.array(terms[::-1]), self.knots)
        values = spline(t)
        beyond = np.flatnonzero((t < self.knots[0]) | (t > self.knots[-1]))
        if beyond.size:
            values[beyond] = self.design(t[beyond]).times(coefficients)
        return values

    def roughness(self, coefficients: Floats) -> float:
        """cᵀ·P·c, as a sum of squares so that rounding cannot make it negative."""
        return float(self._lengths @ self._bends.times(coefficients) ** 2)

    def penalty_times(self, coefficients: Floats) -> Floats:
        """P·c."""
        return self._bends.transposed_times(self._lengths * self._bends.times(coefficients))

    def factor(self, matrix: Floats) -> Cholesky:
        return Cholesky.of(matrix)

    @cached_property
    def penalty_log_determinant(self) -> float:
        """log |P| of a cubic basis, with value and slope at 0 free: comparable between bases.

        P = Dᵀ·M·D, where D takes coefficients to those of the second derivative and M is the
        Gram matrix of hat functions. Factoring P itself would fail beyond a few thousand knots.
        """
        t, gaps = self.padded, np.diff(self.knots)
        spans = t[4:-2] - t[2:-4]
        hats = Cholesky.of(np.column_stack([spans / 3, np.append(gaps, 0) / 6]))
        log_d = np.log(3 / (t[4:-1] - t[1:-4])).sum() + np.log(2 / spans).sum()
        return hats.log_determinant() + 2 * float(log_d)

    def _rows(self, t: Floats, nu: int) -> Rows:
        # B-splines a full width apart never overlap, so `width` combs evaluate them all.
        width = self.degree + 1
        combs = np.eye(width)[np.arange(self.size) % width]
        values = BSpline.construct_fast(self.padded, combs, self.degree)(t, nu)
        first = np.searchsorted(self.knots[1:-1], t, side="right")
        columns = (first[:, None] + np.arange(width)) % width
        return Rows(np.take_along_axis(values, columns, axis=1), first, self.size)
