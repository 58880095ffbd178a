"""Families on a bounded support, written for [0, 1]."""

# Each family names its own parameters, in read-only mappings and in place of `*theta`.
# ruff: noqa: RUF012
# mypy: disable-error-code="override"

from collections.abc import Sequence

import numpy as np
from numpy.polynomial.legendre import leggauss, legvander
from scipy import special

from dpd_core.distributions.family import Family, Score, total
from dpd_core.distributions.positive import powered_shape
from dpd_core.inputs import Floats


class Beta(Family):
    name = "beta"
    parameters = {"a": "shape", "b": "shape"}
    domain = "bounded"

    def start(self, z: Floats) -> Sequence[float]:
        mean = z.mean()
        size = mean * (1 - mean) / z.var() - 1
        return mean * size, (1 - mean) * size

    def logpdf(self, z: Floats, a: Floats, b: Floats) -> Floats:
        return (a - 1) * np.log(z) + (b - 1) * np.log1p(-z) - special.betaln(a, b)

    def cdf(self, z: Floats, a: Floats, b: Floats) -> Floats:
        return special.betainc(a, b, z)

    def ppf(self, p: Floats, a: Floats, b: Floats) -> Floats:
        return special.betaincinv(a, b, p)

    def score(self, z: Floats, a: Floats, b: Floats) -> Score:
        return np.log(z) - _mean_log(a, b), np.log1p(-z) - _mean_log(b, a)

    def integrals(self, alpha: Floats, a: Floats, b: Floats) -> tuple[Floats, Score]:
        c, d = powered_shape(a, alpha), powered_shape(b, alpha)
        integral = np.exp(special.betaln(c, d) - (1 + alpha) * special.betaln(a, b))
        by_a, by_b = _mean_log(c, d) - _mean_log(a, b), _mean_log(d, c) - _mean_log(b, a)
        return integral, (integral * by_a, integral * by_b)

    def moments(self, a: Floats, b: Floats) -> tuple[Floats, Floats]:
        return a / (a + b), np.sqrt(a * b / (a + b + 1)) / (a + b)


def _mean_log(a: Floats, b: Floats) -> Floats:
    return special.digamma(a) - special.digamma(a + b)


# Cells for the log-polynomial distribution function: finest at the bounds, where f can be steep.
_CELLS = np.arange(257)
_EDGES = (1 - np.cos(np.linspace(0, np.pi, _CELLS.size))) / 2


class LogPolynomial(Family):
    """f(z) ∝ exp(Σ θⱼ·Pⱼ(2z − 1)) for j = 1 to `degree`.

    The Legendre polynomials Pⱼ span the same family as the powers of z, and are far better
    conditioned.
    """

    domain = "bounded"

    def __init__(self, degree: int) -> None:
        self.name = f"log-polynomial-{degree}"
        self.parameters = {f"theta{j}": "real" for j in range(1, degree + 1)}
        x, weights = leggauss(128)
        self._nodes, self._weights = (x + 1) / 2, weights / 2
        self._at_nodes = self._basis(self._nodes)
        self._at_edges = self._basis(_EDGES)
        self._at_middles = self._basis((_EDGES[:-1] + _EDGES[1:]) / 2)

    def start(self, z: Floats) -> Sequence[float]:
        return [0.0] * len(self.parameters)

    def logpdf(self, z: Floats, *theta: Floats) -> Floats:
        exponent = sum(t * term for t, term in zip(theta, self._basis(z), strict=True))
        return exponent - self._normalised(theta)[1]

    def cdf(self, z: Floats, *theta: Floats) -> Floats:
        cumulative, rises = self._table(theta)
        cell, along, rise = _locate(np.interp(z, _EDGES, _CELLS), rises)
        return _interpolate(cell + np.expm1(rise * along) / np.expm1(rise), _CELLS, cumulative)

    def ppf(self, p: Floats, *theta: Floats) -> Floats:
        cumulative, rises = self._table(theta)
        cell, share, rise = _locate(_interpolate(p, cumulative, _CELLS), rises)
        return np.interp(cell + np.log1p(share * np.expm1(rise)) / rise, _CELLS, _EDGES)

    def score(self, z: Floats, *theta: Floats) -> Score:
        means = self.nodes(*theta)[1] @ self._at_nodes.T
        return [term - means[..., j, None] for j, term in enumerate(self._basis(z))]

    def nodes(self, *theta: Floats) -> tuple[Floats, Floats]:
        mass = self._normalised(theta)[0]
        # A peak narrower than the rule can see must not pass for a fit.
        return self._nodes, np.where(mass > 0.3, np.nan, mass)

    def _basis(self, z: Floats) -> Floats:
        terms = np.asarray(legvander(2 * z - 1, len(self.parameters)), dtype=float)
        return np.moveaxis(terms, -1, 0)[1:]

    def _normalised(self, theta: Sequence[Floats]) -> tuple[Floats, Floats]:
        """The probability at each node, and the logarithm of the normalising integral."""
        exponent = np.concatenate(theta, axis=-1) @ self._at_nodes
        top = exponent.max(axis=-1, keepdims=True)
        mass = self._weights * np.exp(exponent - top)
        return mass / total(mass), top + np.log(total(mass))

    def _table(self, theta: Sequence[Floats]) -> tuple[Floats, Floats]:
        """The cdf at the edges, by Simpson's rule, and the rise in log f across each cell.

        Within a cell f is taken to be exponential, which has a closed-form cdf and quantile.
        """
        coefficients = np.concatenate(theta, axis=-1)
        exponent = coefficients @ self._at_edges
        top = exponent.max(axis=-1, keepdims=True)
        edges, middles = np.exp(exponent - top), np.exp(coefficients @ self._at_middles - top)
        mass = np.diff(_EDGES) * (edges[..., :-1] + 4 * middles + edges[..., 1:])
        area = np.cumulative_sum(mass, axis=-1, include_initial=True)
        return area / area[..., -1:], np.diff(exponent)


def _locate(position: Floats, rises: Floats) -> tuple[Floats, Floats, Floats]:
    """For positions counted in cells: the cell, the fraction beyond its start, and its rise."""
    position = np.broadcast_to(position, rises.shape[:-1] + position.shape[-1:])
    cell = np.fmin(np.floor(position), _CELLS[-2])
    rise = np.take_along_axis(rises, cell.astype(int), axis=-1)
    return cell, position - cell, np.where(rise == 0, 1e-30, np.clip(rise, -30, 30))


_interpolate = np.vectorize(np.interp, signature="(n),(m),(m)->(n)", otypes=[float])
