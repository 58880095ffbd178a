"""Families on a bounded support, written for [0, 1]."""

# Each family names its own parameters, in read-only mappings and in place of `*theta`.
# ruff: noqa: RUF012
# mypy: disable-error-code="override"

from collections.abc import Sequence

import numpy as np
from numpy.polynomial.legendre import leggauss, legvander
from scipy import special
from scipy.integrate import cumulative_trapezoid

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
        # The distribution function is tabulated, most finely near the bounds, where f can be steep.
        self._grid = (1 - np.cos(np.linspace(0, np.pi, 2049))) / 2
        self._on_grid = self._basis(self._grid)

    def start(self, z: Floats) -> Sequence[float]:
        return [0.0] * len(self.parameters)

    def logpdf(self, z: Floats, *theta: Floats) -> Floats:
        exponent = sum(t * term for t, term in zip(theta, self._basis(z), strict=True))
        return exponent - self._normalised(theta)[1]

    def cdf(self, z: Floats, *theta: Floats) -> Floats:
        return _interpolate(z, self._grid, self._cumulative(theta))

    def ppf(self, p: Floats, *theta: Floats) -> Floats:
        return _interpolate(p, self._cumulative(theta), self._grid)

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

    def _cumulative(self, theta: Sequence[Floats]) -> Floats:
        exponent = np.concatenate(theta, axis=-1) @ self._on_grid
        density = np.exp(exponent - exponent.max(axis=-1, keepdims=True))
        area = cumulative_trapezoid(density, self._grid, initial=0)
        return area / area[..., -1:]


_interpolate = np.vectorize(np.interp, signature="(n),(m),(m)->(n)", otypes=[float])
