"""The interface of a parametric family, with numerical defaults for all that is optional."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import lru_cache
from types import MappingProxyType
from typing import Literal

import numpy as np
from scipy.special import expit, logit

from dpd_core.inputs import Floats

# A "location" and a "scale" carry the data's units; a "shape" is positive; a "real" is any number.
Kind = Literal["location", "scale", "shape", "real"]
Domain = Literal["real", "positive", "non-negative", "bounded", "counts"]
Score = Sequence[Floats]


class Family(ABC):
    """A family of distributions. To add one, name its parameters and write four methods.

    Methods take the parameters in the order of `parameters`, as arrays whose last axis has length
    one, and must broadcast, as NumPy's and SciPy's functions do: many fits are made at once. The
    data `z` are standardised, and a "bounded" family lives on [0, 1].

    >>> from scipy import stats
    >>> import dpd_core as dpd
    >>> class Gumbel(dpd.Family):
    ...     name = "gumbel"
    ...     parameters = {"loc": "location", "scale": "scale"}
    ...     logpdf, cdf, ppf = stats.gumbel_r.logpdf, stats.gumbel_r.cdf, stats.gumbel_r.ppf
    ...     def start(self, z):
    ...         return z.mean(), z.std()
    >>> y = stats.gumbel_r.rvs(10, 2, size=500, random_state=1)
    >>> round(dpd.fit_distribution(y, Gumbel(), alpha=0.25).params["loc"])
    10
    """

    name: str
    parameters: Mapping[str, Kind]
    domain: Domain = "real"
    # Values, in the data's units, of parameters that are not estimated.
    fixed: Mapping[str, float] = MappingProxyType({})
    # Where to hold a shape that may run to infinity, the family turning into a simpler one.
    limits: Mapping[str, float] = MappingProxyType({})

    @abstractmethod
    def logpdf(self, z: Floats, *theta: Floats) -> Floats:
        """log f(z)."""

    @abstractmethod
    def cdf(self, z: Floats, *theta: Floats) -> Floats:
        """P(Z ≤ z)."""

    @abstractmethod
    def ppf(self, p: Floats, *theta: Floats) -> Floats:
        """The p-quantile."""

    @abstractmethod
    def start(self, z: Floats) -> Sequence[float]:
        """Rough parameters. They need not be robust: the bulk of the data is tried as well."""

    def score(self, z: Floats, *theta: Floats) -> Score:
        """u = ∂ log f/∂θ, one array for each parameter."""
        scores = []
        for j, unit in enumerate(self.units(*theta)):
            step = 1e-4 * unit
            above = self.logpdf(z, *theta[:j], theta[j] + step, *theta[j + 1 :])
            below = self.logpdf(z, *theta[:j], theta[j] - step, *theta[j + 1 :])
            scores.append((above - below) / (2 * step))
        return scores

    def integrals(self, alpha: Floats, *theta: Floats) -> tuple[Floats, Score]:
        """∫ f^(1+α), which is NaN where it diverges, and ξ = ∫ f^(1+α)·u."""
        z, mass = self.nodes(*theta)
        mass = mass * np.exp(alpha * self.logpdf(z, *theta))
        return total(mass), [total(mass * u) for u in self.score(z, *theta)]

    def moments(self, *theta: Floats) -> tuple[Floats, Floats]:
        """The mean and the standard deviation, NaN where there is none."""
        z, mass = self.nodes(*theta)
        mean = total(mass * z)
        return mean, np.sqrt(total(mass * (z - mean) ** 2))

    def trimmed_mean(self, trim: float, *theta: Floats) -> Floats:
        """The mean between the quantiles `trim` and 1 − `trim`, for 0 < trim < 0.5."""
        p, mass = probability_nodes(trim)
        return total(mass * self.ppf(p, *theta))

    def nodes(self, *theta: Floats) -> tuple[Floats, Floats]:
        """A quadrature rule: Σ mass·g(z) is the expectation of g."""
        p, mass = probability_nodes(1e-12)
        return self.ppf(p, *theta), mass

    def units(self, *theta: Floats) -> list[Floats]:
        """For each parameter, the size of a change that alters the distribution markedly."""
        pairs = list(zip(self.parameters.values(), theta, strict=True))
        scale = next((value for kind, value in pairs if kind == "scale"), np.ones_like(theta[0]))
        return [
            scale if kind == "location" else 1 + np.abs(value) if kind == "real" else value
            for kind, value in pairs
        ]

    def __repr__(self) -> str:
        return f"<family {self.name}({', '.join(self.parameters)})>"


class Cusped(Family):
    """A family whose density has a corner at its first parameter, where Newton's method fails."""

    @abstractmethod
    def best_location(self, z: Floats, shares: Floats, alpha: Floats, *theta: Floats) -> Floats:
        """The best first parameter given the others, for sorted `z`."""


def columns(theta: Floats) -> list[Floats]:
    """Parameters of shape (..., p) as the p arguments of a family's methods."""
    return [theta[..., j, None] for j in range(theta.shape[-1])]


def total(terms: Floats) -> Floats:
    """The sum over the last axis, shaped like a parameter."""
    return terms.sum(axis=-1, keepdims=True)


@lru_cache(maxsize=256)
def probability_nodes(trim: float) -> tuple[Floats, Floats]:
    """Nodes and weights that average over probabilities from `trim` to 1 − `trim`.

    The rule is Gauss–Legendre in logit p, where quantile functions are smooth even in the tails.
    """
    reach = -logit(max(trim, 1e-12))
    x, weights = np.polynomial.legendre.leggauss(6 + int(4 * reach))
    p = expit(reach * x)
    mass = weights * p * (1 - p)
    return p, mass / mass.sum()
