"""B-splines on [0, 1] with their roughness penalty, and the choice of their knots."""

from functools import cache, cached_property

import numpy as np
from scipy.interpolate import BSpline

from dpd_core.curves.banded import Cholesky, Rows
from dpd_core.inputs import Floats

_gauss_legendre = cache(np.polynomial.legendre.leggauss)


class Ruler:
    """Measures distance along sorted points in bandwidths of a smoothing spline.

    Such a spline averages over about (lam / density)^(1/2k). Knots spaced evenly on this ruler
    follow whatever the spline can do, and keep its equations well conditioned at any lam.
    """

    def __init__(self, t: Floats, order: int, mass: Floats | None = None) -> None:
        self.power = 1 / (2 * order)
        last = np.flatnonzero(np.diff(t, append=np.inf))  # the last point at each distinct t
        total = last + 1.0 if mass is None else np.cumsum(mass)[last]
        share = np.diff(total, prepend=0) / len(t)
        self.sites = t[last]
        gaps = np.diff(self.sites)
        steps = gaps * ((share[1:] + share[:-1]) / (2 * gaps)) ** self.power
        self.marks = np.concatenate([[0], np.cumsum(steps)])

    def length(self, lam: float) -> float:
        """How many bandwidths the data span."""
        return float(self.marks[-1] / lam**self.power)

    def lam(self, length: float) -> float:
        """The lam at which the data span this many bandwidths."""
        return float((self.marks[-1] / length) ** (1 / self.power))

    def lam_for(self, edf: float) -> float:
        """Roughly the lam that gives so many degrees of freedom."""
        log_units, edfs = self._edf_table
        return float(np.exp(np.interp(edf, edfs, log_units) / self.power))

    @cached_property
    def _edf_table(self) -> tuple[Floats, Floats]:
        # However wide a gap is, it adds one degree of freedom at most.
        picks = np.unique(np.linspace(0, len(self.marks) - 1, 200).round().astype(int))
        steps = np.maximum(np.diff(self.marks[picks]), 1e-16 * self.marks[-1])
        most = np.diff(picks)
        per_bandwidth = self.power / np.sin(np.pi * self.power)
        log_units = np.linspace(np.log(self.marks[-1]), np.log((steps / most).min() / 8), 60)
        edfs = np.tanh(np.exp(-log_units)[:, None] * (per_bandwidth * steps / most)) @ most
        return log_units, 0.25 / self.power + 0.5 + edfs

    def knots(self, count: float) -> Floats:
        """Up to about `count` of the distinct points, both ends among them."""
        marks = self.marks * (count / self.marks[-1])
        # An irrational offset keeps evenly spaced data off the cell edges, where rounding decides.
        chosen = np.flatnonzero(np.diff(np.floor(marks + 1 / np.pi), prepend=-1))
        chosen = chosen[np.diff(marks[chosen], prepend=-1) > 1 / np.pi]
        inner = chosen[(chosen > 0) & (marks[chosen] < count - 1 / np.pi)]
        return np.concatenate([self.sites[:1], self.sites[inner], self.sites[-1:]])


class SplineBasis:
    """Splines of degree 2·order − 1 on the knots, penalised by ∫ (order-th derivative)²."""

    def __init__(self, knots: Floats, order: int) -> None:
        self.knots, self.order, self.degree = knots, order, 2 * order - 1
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
        for nu in range(1, self.order if beyond.size else 0):  # nu! = nu up to 2
            reach = (t - inside)[beyond, None] ** nu / nu
            rows.values[beyond] += reach * self._rows(inside[beyond], nu).values
        return rows

    def evaluate(self, coefficients: Floats, t: Floats) -> Floats:
        """`design(t)` times the coefficients, without building it."""
        spline = BSpline.construct_fast(self.padded, coefficients, self.degree)
        inside = np.clip(t, self.knots[0], self.knots[-1])
        values = spline(inside)
        beyond = np.flatnonzero(t != inside)
        if beyond.size:
            values[beyond] = self.design(t[beyond]).times(coefficients)
        return values

    def roughness(self, coefficients: Floats) -> float:
        """cᵀ·P·c, as a sum of squares so that rounding cannot make it negative."""
        return float(self._lengths @ self._bends.times(coefficients) ** 2)

    def penalty_times(self, coefficients: Floats) -> Floats:
        """P·c."""
        return self._bends.transposed_times(self._lengths * self._bends.times(coefficients))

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
