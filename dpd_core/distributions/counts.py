"""Families on 0, 1, 2, …, where the density is a probability and integrals are sums."""

# Each family names its own parameters, in read-only mappings and in place of `*theta`.
# ruff: noqa: RUF012
# mypy: disable-error-code="override"

from collections.abc import Sequence

import numpy as np
from scipy import special, stats

from dpd_core.distributions.family import Family, Score
from dpd_core.inputs import Floats


class Poisson(Family):
    name = "poisson"
    parameters = {"mu": "shape"}
    domain = "counts"

    def start(self, z: Floats) -> Sequence[float]:
        return (z.mean(),)

    def logpdf(self, z: Floats, mu: Floats) -> Floats:
        return z * np.log(mu) - mu - special.gammaln(z + 1)

    def cdf(self, z: Floats, mu: Floats) -> Floats:
        return stats.poisson.cdf(z, mu)

    def ppf(self, p: Floats, mu: Floats) -> Floats:
        return np.maximum(stats.poisson.ppf(p, mu), 0)

    def score(self, z: Floats, mu: Floats) -> Score:
        return (z / mu - 1,)

    def moments(self, mu: Floats) -> tuple[Floats, Floats]:
        return mu, np.sqrt(mu)

    def trimmed_mean(self, trim: float, mu: Floats) -> Floats:
        # The integral of the quantile function up to p, since k·P(k) = mu·P(k − 1).
        p = np.array([trim, 1 - trim])
        quantile = self.ppf(p, mu)
        area = mu * self.cdf(quantile - 2, mu) + quantile * (p - self.cdf(quantile - 1, mu))
        return np.diff(area) / (1 - 2 * trim)

    def nodes(self, mu: Floats) -> tuple[Floats, Floats]:
        # Where the mean is large the terms vary slowly, so every few counts stand for the rest.
        stride = np.ceil(np.sqrt(mu) / 4)
        z = np.maximum(np.floor(mu - 9 * np.sqrt(mu)), 0) + stride * np.arange(80)
        return z, stride * np.exp(self.logpdf(z, mu))
