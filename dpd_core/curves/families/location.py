"""Laws of the form curve + σ · noise."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from dpd_core import divergence
from dpd_core.curves import outliers
from dpd_core.curves.families.interface import Family, Terms
from dpd_core.inputs import Floats, Mask

LEAST_BEND = 0.1  # the curvature's floor, as a share of the weight


class Location(Family):
    def stiffness(self, z: Floats, eta: Floats, sigma: Floats, alpha: float) -> Floats:
        return self.weight(z, eta, sigma, alpha) * self.information(eta, alpha)

    def standardise(self, z: Floats, eta: Floats, sigma: Floats) -> Floats:
        return (z - eta) / sigma

    def aim(self, z: Floats, pilot: Floats) -> Floats:
        return z

    def scale_ratio(self, u: Floats) -> float:
        """This law's σ, for residuals in units of the σ of their normal core."""
        return 1.0


@dataclass(frozen=True)
class Normal(Location):
    name = "normal"

    def terms(self, z: Floats, eta: Floats, sigma: Floats, alpha: float) -> Terms:
        residual = z - eta
        u = residual / sigma
        loss = divergence.loss(u, alpha)
        weight = np.maximum(1 - alpha / 2 * loss, 0)  # saves a second exponential
        bend = np.maximum(1 - alpha * u**2, LEAST_BEND)
        return Terms(sigma**2 * loss, weight * residual, weight * bend)

    def weight(self, z: Floats, eta: Floats, sigma: Floats, alpha: float) -> Floats:
        return divergence.weight((z - eta) / sigma, alpha)

    def information(self, eta: Floats, alpha: float) -> Floats:
        return np.broadcast_to(1 / (1 + alpha), np.shape(eta))

    def score(self, z: Floats, eta: Floats, sigma: Floats, alpha: float) -> tuple[Floats, Floats]:
        u = (z - eta) / sigma
        weight = divergence.weight(u, alpha)
        return u * weight, weight * (1 - alpha * u**2)

    def grain(self, alpha: float) -> float:
        # The weight is a bell of width 1/√α. Rounding lets nearby alphas share their bins.
        return float(0.25 * 2 ** (np.floor(-np.log2(alpha)) / 2)) if alpha > 1e-12 else np.inf


@dataclass(frozen=True)
class StudentT(Location):
    df: float
    name = "student-t"

    def terms(self, z: Floats, eta: Floats, sigma: Floats, alpha: float) -> Terms:
        u = (z - eta) / sigma
        deviance = (self.df + 1) * np.log1p(u**2 / self.df)
        loss = divergence.loss(np.sqrt(deviance), alpha)
        weight, bend = self._weight_and_bend(u, alpha)
        pull = (1 + 1 / self.df) * weight
        return Terms(sigma**2 * loss, pull * (z - eta), pull * np.maximum(bend, LEAST_BEND))

    def weight(self, z: Floats, eta: Floats, sigma: Floats, alpha: float) -> Floats:
        return self._weight_and_bend((z - eta) / sigma, alpha)[0]

    def information(self, eta: Floats, alpha: float) -> Floats:
        power, half = self._power(alpha), (self.df + 1) / 2
        return np.broadcast_to((1 + 1 / self.df) * half / (half + power), np.shape(eta))

    def score(self, z: Floats, eta: Floats, sigma: Floats, alpha: float) -> tuple[Floats, Floats]:
        u = (z - eta) / sigma
        weight, bend = self._weight_and_bend(u, alpha)
        return (1 + 1 / self.df) * weight * u, (1 + 1 / self.df) * weight * bend

    def flag(self, z: Floats, eta: Floats, sigma: Floats, freedom: float) -> Mask:
        tail = special.stdtr(self.df, -np.abs(z - eta) / sigma)
        return outliers.flag(-special.ndtri(tail), freedom)

    def scale_ratio(self, u: Floats) -> float:
        # Under the law, Σ w·u² / Σ w is df / (df + 2·power − 2); far points have no say in it.
        ratio, expected = 1.0, self.df / (self.df + 2 * self._power(0.5) - 2)
        for _ in range(30):
            weight = self._weight_and_bend(u / ratio, 0.5)[0]
            ratio = max(float(weight @ u**2 / weight.sum() / expected) ** 0.5, 0.5)
        return ratio

    def _power(self, alpha: float) -> float:
        return 1 + alpha * (self.df + 1) / 2

    def _weight_and_bend(self, u: Floats, alpha: float) -> tuple[Floats, Floats]:
        """ψ(u)/u, which is 1 at 0, and ψ′(u) as a multiple of it."""
        inverse, power = 1 / (1 + u**2 / self.df), self._power(alpha)
        return inverse**power, 1 - 2 * power * (1 - inverse)
