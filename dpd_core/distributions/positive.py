"""Families that start at 0, with SciPy's `scale` and its shape parameter as `shape`."""

# Each family names its own parameters, in read-only mappings and in place of `*theta`.
# ruff: noqa: RUF012
# mypy: disable-error-code="override"

from collections.abc import Sequence

import numpy as np
from scipy import special

from dpd_core.distributions.family import Domain, Family, Score
from dpd_core.inputs import Floats


def powered_shape(shape: Floats, alpha: Floats) -> Floats:
    """k such that (z^(shape−1))^(1+α) = z^(k−1); NaN where that has no integral near 0."""
    k = shape + alpha * (shape - 1)
    return np.where(k > 0, k, np.nan)


class Exponential(Family):
    name = "exponential"
    parameters = {"scale": "scale"}
    domain = "non-negative"

    def start(self, z: Floats) -> Sequence[float]:
        return (z.mean(),)

    def logpdf(self, z: Floats, scale: Floats) -> Floats:
        return -z / scale - np.log(scale)

    def cdf(self, z: Floats, scale: Floats) -> Floats:
        return -np.expm1(-z / scale)

    def ppf(self, p: Floats, scale: Floats) -> Floats:
        return -scale * np.log1p(-p)

    def score(self, z: Floats, scale: Floats) -> Score:
        return ((z / scale - 1) / scale,)

    def integrals(self, alpha: Floats, scale: Floats) -> tuple[Floats, Score]:
        integral = scale**-alpha / (1 + alpha)
        return integral, (-alpha / (1 + alpha) * integral / scale,)

    def moments(self, scale: Floats) -> tuple[Floats, Floats]:
        return scale, scale


class ShapeScale(Family):
    parameters = {"shape": "shape", "scale": "scale"}
    domain: Domain = "positive"


class Gamma(ShapeScale):
    name = "gamma"

    def start(self, z: Floats) -> Sequence[float]:
        # Thom's approximation to the maximum-likelihood shape.
        gap = np.log(z.mean()) - np.log(z).mean()
        shape = (1 + np.sqrt(1 + 4 * gap / 3)) / (4 * gap)
        return shape, z.mean() / shape

    def logpdf(self, z: Floats, shape: Floats, scale: Floats) -> Floats:
        constant = special.gammaln(shape) + shape * np.log(scale)
        return (shape - 1) * np.log(z) - z / scale - constant

    def cdf(self, z: Floats, shape: Floats, scale: Floats) -> Floats:
        return special.gammainc(shape, z / scale)

    def ppf(self, p: Floats, shape: Floats, scale: Floats) -> Floats:
        return scale * special.gammaincinv(shape, p)

    def score(self, z: Floats, shape: Floats, scale: Floats) -> Score:
        return np.log(z) - (np.log(scale) + special.digamma(shape)), (z / scale - shape) / scale

    def integrals(self, alpha: Floats, shape: Floats, scale: Floats) -> tuple[Floats, Score]:
        k = powered_shape(shape, alpha)
        log_standard = special.gammaln(k) - k * np.log1p(alpha)
        integral = np.exp(log_standard - (1 + alpha) * special.gammaln(shape)) * scale**-alpha
        by_shape = special.digamma(k) - np.log1p(alpha) - special.digamma(shape)
        return integral, (integral * by_shape, -alpha / (1 + alpha) * integral / scale)

    def moments(self, shape: Floats, scale: Floats) -> tuple[Floats, Floats]:
        return shape * scale, np.sqrt(shape) * scale


class Weibull(ShapeScale):
    name = "weibull"

    def start(self, z: Floats) -> Sequence[float]:
        shape = np.pi / np.sqrt(6) / np.log(z).std()
        return shape, z.max() * np.mean((z / z.max()) ** shape) ** (1 / shape)

    def logpdf(self, z: Floats, shape: Floats, scale: Floats) -> Floats:
        log_r = np.log(z) - np.log(scale)
        return np.log(shape / scale) + (shape - 1) * log_r - np.exp(shape * log_r)

    def cdf(self, z: Floats, shape: Floats, scale: Floats) -> Floats:
        return -np.expm1(-((z / scale) ** shape))

    def ppf(self, p: Floats, shape: Floats, scale: Floats) -> Floats:
        return scale * (-np.log1p(-p)) ** (1 / shape)

    def score(self, z: Floats, shape: Floats, scale: Floats) -> Score:
        log_r = np.log(z) - np.log(scale)
        excess = np.exp(shape * log_r) - 1
        return 1 / shape - log_r * excess, shape / scale * excess

    def integrals(self, alpha: Floats, shape: Floats, scale: Floats) -> tuple[Floats, Score]:
        k = powered_shape(shape, alpha) / shape
        integral = (shape / scale) ** alpha * special.gamma(k) / (1 + alpha) ** k
        by_shape = (1 + (special.digamma(k) - np.log1p(alpha)) / shape) / shape
        factor = alpha / (1 + alpha) * integral
        return integral, (factor * by_shape, -factor / scale)

    def moments(self, shape: Floats, scale: Floats) -> tuple[Floats, Floats]:
        first, second = special.gammaln(1 + 1 / shape), special.gammaln(1 + 2 / shape)
        mean = scale * np.exp(first)
        return mean, mean * np.sqrt(np.expm1(second - 2 * first))


class Lognormal(ShapeScale):
    """log z is normal, with mean log(scale) and standard deviation `shape`."""

    name = "lognormal"

    def start(self, z: Floats) -> Sequence[float]:
        return np.log(z).std(), np.exp(np.log(z).mean())

    def logpdf(self, z: Floats, shape: Floats, scale: Floats) -> Floats:
        r = (np.log(z) - np.log(scale)) / shape
        return -0.5 * r**2 - np.log(z) - np.log(shape * np.sqrt(2 * np.pi))

    def cdf(self, z: Floats, shape: Floats, scale: Floats) -> Floats:
        return special.ndtr(np.log(z / scale) / shape)

    def ppf(self, p: Floats, shape: Floats, scale: Floats) -> Floats:
        return scale * np.exp(shape * special.ndtri(p))

    def score(self, z: Floats, shape: Floats, scale: Floats) -> Score:
        r = (np.log(z) - np.log(scale)) / shape
        return (r**2 - 1) / shape, r / (shape * scale)

    def integrals(self, alpha: Floats, shape: Floats, scale: Floats) -> tuple[Floats, Score]:
        skew = alpha * shape**2 / (1 + alpha)
        normal = (np.sqrt(2 * np.pi) * shape * scale) ** -alpha / np.sqrt(1 + alpha)
        integral = normal * np.exp(alpha * skew / 2)
        factor = alpha / (1 + alpha) * integral
        return integral, (factor * (skew - 1) / shape, -factor / scale)

    def moments(self, shape: Floats, scale: Floats) -> tuple[Floats, Floats]:
        mean = scale * np.exp(shape**2 / 2)
        return mean, mean * np.sqrt(np.expm1(shape**2))


class Gompertz(ShapeScale):
    """The hazard is (shape/scale)·exp(z/scale). A large shape gives the exponential."""

    name = "gompertz"
    domain = "non-negative"
    limits = {"shape": 1e4}

    def start(self, z: Floats) -> Sequence[float]:
        scale = max(z.std(), (z.max() - z.mean()) / 4)
        return 1 / np.expm1(z / scale).mean(), scale

    def logpdf(self, z: Floats, shape: Floats, scale: Floats) -> Floats:
        return np.log(shape / scale) + z / scale - shape * np.expm1(z / scale)

    def cdf(self, z: Floats, shape: Floats, scale: Floats) -> Floats:
        return -np.expm1(-shape * np.expm1(z / scale))

    def ppf(self, p: Floats, shape: Floats, scale: Floats) -> Floats:
        return scale * np.log1p(-np.log1p(-p) / shape)

    def score(self, z: Floats, shape: Floats, scale: Floats) -> Score:
        r = z / scale
        growth = np.expm1(r)
        return 1 / shape - growth, (r * (shape * (growth + 1) - 1) - 1) / scale
