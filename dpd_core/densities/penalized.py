"""The penalised DPD estimate: a non-negative cubic spline on [0, 1] that minimises

∫ f^(1+α) − (1 + 1/α)·(1/n) Σ f(Xᵢ)^α + lam·∫ f″²      subject to ∫ f = 1.
"""

from dataclasses import dataclass

import numpy as np

from dpd_core.curves.banded import Cholesky, Rows
from dpd_core.curves.basis import SplineBasis
from dpd_core.densities.prepared import Prepared
from dpd_core.densities.route import Estimate, best_width
from dpd_core.inputs import Floats, InputError
from dpd_core.lazy import cached_property

# lam is chosen once, at this α, and carried to the others at equal smoothness.
TUNING_ALPHA = 0.25
_MAX_STEPS = 100
_NODES, _NODE_WEIGHTS = np.polynomial.legendre.leggauss(3)


@dataclass(frozen=True)
class _Points:
    """Weighted points: the rows of the basis there, and their shares of the sample."""

    rows: Rows
    shares: Floats


@dataclass(frozen=True)
class _Solution:
    coefficients: Floats
    hessian: Cholesky
    converged: bool


class Penalized:
    """The basis and the summarised data, built once; each fit then costs the same at any n."""

    power = 4

    def __init__(self, data: Prepared, closest: float = 0) -> None:
        self.data = data
        knots = _knots(data, closest)
        self.basis = SplineBasis(knots, order=2)
        halves = np.diff(knots)[:, None] / 2
        self.nodes = self.basis.design((knots[:-1, None] + halves * (1 + _NODES)).ravel())
        self.lengths = (halves * _NODE_WEIGHTS).ravel()
        self.areas = self.nodes.transposed_times(self.lengths)
        self.grid = _subdivided(knots, 12)

        # Values in the same sixth of a knot interval are replaced by their mean.
        firsts = np.unique(np.searchsorted(data.t, _subdivided(knots, 6)[:-1]))
        firsts = np.union1d(0, firsts[firsts < data.t.size])
        counts = np.diff(firsts, append=data.t.size)
        means = np.add.reduceat(data.t, firsts) / counts
        self.unheaped = _Points(self.basis.design(means), counts / data.t.size)
        self.points = _Points(
            self.basis.design(np.r_[means, data.heaps]), np.r_[counts, data.heap_counts] / data.n
        )

    def estimate(self, alpha: float, lam: float) -> Estimate:
        # Past this width the fit is straight. Knots far closer than it lose the data to rounding.
        width = min(lam**0.25 / self._lam(alpha, 1) ** 0.25, 20)
        too_fine = width > 400 * np.diff(self.basis.knots).min()
        route = Penalized(self.data, closest=width / 200) if too_fine else self
        solution = route._solve(route.points, alpha, self._lam(alpha, width))
        values = route.basis.evaluate(solution.coefficients, route.grid)
        return Estimate(route.grid, values, solution.converged)

    def with_bins(self, bins: int) -> "Penalized":
        raise InputError('The method "penalized" has no bins.')

    def automatic(self, alpha: float) -> float:
        return self._lam(alpha, self._best_width)

    def _lam(self, alpha: float, width: float) -> float:
        """The lam at which the fit averages over about this width where the data are typical.

        The divergence curves by (1 + α)·f^(α−1) and the penalty by 2·lam/width⁴.
        """
        return (1 + alpha) / 2 * self.data.typical_density ** (alpha - 1) * width**4

    @cached_property
    def _best_width(self) -> float:
        data = self.data
        width = best_width(
            self._cross_validation, data.widest, max(data.step / 6, data.widest / 400)
        )
        # A large heap should show as a peak, not tilt the whole curve.
        return width * data.t.size / data.n

    def _cross_validation(self, width: float) -> float:
        """∫ f² − (2/n) Σ f₋ᵢ(Xᵢ), with each f₋ᵢ one Newton step from f."""
        alpha, points = TUNING_ALPHA, self.unheaped
        solution = self._solve(points, alpha, self._lam(alpha, width), tolerance=1e-6)
        f = points.rows.times(solution.coefficients)
        # The inverse Hessian, restricted to changes that keep the integral.
        shift = solution.hessian.solve(self.areas)
        leverage = points.rows.quadratic(solution.hessian.inverse())
        leverage -= points.rows.times(shift) ** 2 / (self.areas @ shift)
        own_part = (1 + alpha) * f ** (alpha - 1) * leverage / (self.data.t.size - 1)
        square = self.lengths @ self.nodes.times(solution.coefficients) ** 2
        return float(square - 2 * points.shares @ (f - self.data.caution * own_part))

    def _solve(
        self, points: _Points, alpha: float, lam: float, tolerance: float = 1e-9
    ) -> _Solution:
        """A primal-dual interior-point method. B-splines with c ≥ 0 make f ≥ 0."""
        # Between the uniform density and a histogram: positive everywhere, and near the answer.
        c = 0.1 + 0.9 * points.rows.transposed_times(points.shares) / self.areas
        size = self.data.typical_density**alpha
        dual = 0.1 * size / (c * c.size)
        for _ in range(_MAX_STEPS):
            gradient, band = self._derivatives(points, alpha, c)
            gradient += 2 * lam * self.basis.penalty_times(c)
            band += 2 * lam * self.basis.penalty
            band[:, 0] += dual / c
            hessian = Cholesky.of(band)
            gap = c @ dual
            barrier = max(0.1 * gap, 0.1 * tolerance * size) / c.size
            descent = barrier / c - gradient
            step, shift = hessian.solve(np.column_stack([descent, self.areas])).T
            step = step - shift * (self.areas @ step) / (self.areas @ shift)
            if max(gap, abs(step @ descent)) < tolerance * size:
                return _Solution(c, hessian, converged=True)
            dual_step = (barrier - dual * (c + step)) / c
            c = c + _inside(c, step) * step
            dual = dual + _inside(dual, dual_step) * dual_step
        return _Solution(c, hessian, converged=False)

    def _derivatives(self, points: _Points, alpha: float, c: Floats) -> tuple[Floats, Floats]:
        """The divergence's gradient and banded Hessian; at α = 0, those of −(1/n) Σ log f."""
        f, at_data = self.nodes.times(c), points.rows.times(c)
        mass, pull = self.lengths * f**alpha, points.shares * at_data ** (alpha - 1)
        gradient = self.nodes.transposed_times(mass) - points.rows.transposed_times(pull)
        band = alpha * self.nodes.gram(mass / f) + (1 - alpha) * points.rows.gram(pull / at_data)
        return (1 + alpha) * gradient, (1 + alpha) * band


def _inside(values: Floats, step: Floats) -> float:
    """The share of the step that keeps all values well above 0."""
    return 0.95 / max(0.95, float(np.max(-step / values)))


def _knots(data: Prepared, closest: float) -> Floats:
    """Knots shared between an even spacing and the quantiles, no closer than the rounding step."""
    count = int(np.clip(20 * data.t.size**0.25, 80, 300))
    quantiles = data.t[
        np.linspace(0, data.t.size - 1, min(count, data.t.size // 4 + 2)).astype(int)
    ]
    fine = np.union1d(np.linspace(0, 1, 2001), quantiles)
    # The square root of the density gives sparse tails knots too.
    rank = np.diff(np.interp(fine, quantiles, np.linspace(0, 1, quantiles.size)))
    gaps = np.diff(fine)
    marks = np.sqrt(rank * gaps)
    marks = count * (gaps + marks / marks.sum() + rank) / 2
    closest = max(closest, min(data.step, 1 / 8), 2e-3 / data.typical_density, 1e-6)
    marks = np.r_[0, np.cumsum(np.minimum(marks, gaps / closest))]
    return np.interp(np.linspace(0, marks[-1], int(marks[-1] + 0.5) + 1), marks, fine)


def _subdivided(knots: Floats, parts: int) -> Floats:
    positions = np.arange((knots.size - 1) * parts + 1) / parts
    return np.interp(positions, np.arange(knots.size), knots)
