"""Counts and yes/no responses: loss = 2/(1 + α) · (Σₖ f(k)^(1+α) − (1 + 1/α)·f(z)^α + 1/α)."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np
from scipy import special, stats
from scipy.interpolate import CubicSpline

from dpd_core.curves import outliers
from dpd_core.curves.families.interface import Family, Terms
from dpd_core.inputs import Floats, InputError, Mask

# Where y is 0 throughout, η has no finite best value. This faint pull towards 0 stops it near −11.
TETHER = 1e-6
REACH = 40.0  # of η


@dataclass(frozen=True)
class Counts(Family):
    """A law with its canonical link, so that the score is z − mean.

    The loss is divided by `peak`^α, as the normal one is by its density's peak. That keeps a
    given lam about as smooth at every alpha.
    """

    peak: float = 1

    def near(self, eta: Floats) -> Self:
        """This law, with the typical probability of the likeliest value around this curve."""
        return replace(self, peak=float(np.exp(self.log_probability(self._mode(eta), eta).mean())))

    @abstractmethod
    def check(self, y: Floats) -> None:
        """Refuse values that the law cannot produce."""

    @abstractmethod
    def variance(self, eta: Floats) -> Floats: ...

    @abstractmethod
    def log_probability(self, z: Floats, eta: Floats) -> Floats: ...

    @abstractmethod
    def quantile(self, p: float, eta: Floats, dispersion: Floats) -> Floats: ...

    @abstractmethod
    def _sums(self, eta: Floats, alpha: float) -> tuple[Floats, Floats, Floats]:
        """Σₖ f(k)^(1+α) · (k − mean)^j for j = 0, 1 and 2."""

    def terms(self, z: Floats, eta: Floats, sigma: Floats, alpha: float) -> Terms:
        log_f = self.log_probability(z, eta)
        total, centre, information = self._sums(eta, alpha)
        power = np.exp(alpha * log_f)
        gain = np.expm1(alpha * log_f) / alpha if alpha else log_f
        unit = self.peak**alpha
        loss = 2 / (1 + alpha) * (total - power - gain) / unit
        slope = (power * (z - self.mean(eta)) - centre) / unit
        # The step must stay short where a point pulls far harder than the law expects.
        curvature = np.maximum(information / unit, np.abs(slope) / 4)
        return Terms(loss + TETHER * eta**2, slope - TETHER * eta, curvature + TETHER)

    def weight(self, z: Floats, eta: Floats, sigma: Floats, alpha: float) -> Floats:
        likeliest = self.log_probability(self._mode(eta), eta)
        return np.exp(alpha * np.minimum(self.log_probability(z, eta) - likeliest, 0))

    def information(self, eta: Floats, alpha: float) -> Floats:
        return self._sums(eta, alpha)[2] / self.peak**alpha + TETHER

    def stiffness(self, z: Floats, eta: Floats, sigma: Floats, alpha: float) -> Floats:
        return self.information(eta, alpha)

    def score(self, z: Floats, eta: Floats, sigma: Floats, alpha: float) -> tuple[Floats, Floats]:
        variance = self.information(eta, 0)
        slope = self.terms(z, eta, sigma, alpha).slope
        return slope / np.sqrt(variance), self.information(eta, alpha) / variance

    def standardise(self, z: Floats, eta: Floats, sigma: Floats) -> Floats:
        return (z - self.mean(eta)) / (sigma * np.sqrt(self.variance(eta) + TETHER))

    def aim(self, z: Floats, pilot: Floats) -> Floats:
        return pilot

    def _mode(self, eta: Floats) -> Floats:
        return np.floor(self.mean(eta))


class Poisson(Counts):
    name = "poisson"
    MOST = 1e12

    def check(self, y: Floats) -> None:
        if (wrong := y[(y < 0) | (y > self.MOST) | (y != np.round(y))]).size:
            raise InputError(
                f"The Poisson family needs counts (whole numbers from 0 to {self.MOST:g}), "
                f"but y holds {wrong[0]:g}."
            )
        if not y.any():
            raise InputError("Every count is 0, so there is no curve to fit.")

    def mean(self, eta: Floats) -> Floats:
        return np.exp(np.minimum(eta, REACH))

    def variance(self, eta: Floats) -> Floats:
        return self.mean(eta)

    def log_probability(self, z: Floats, eta: Floats) -> Floats:
        eta = np.minimum(eta, REACH)
        # Taken relative to mean = z, since z·η and log z! cancel to rounding on large counts.
        some = np.maximum(z, 1e-300)
        off = np.log(some) - eta
        stirling = -np.log(2 * np.pi * some) / 2 - 1 / (12 * np.maximum(z, 1))
        peak = np.where(z > 1e3, stirling, special.xlogy(z, z) - z - special.gammaln(z + 1))
        return peak - np.where(
            z > 1, z * (off + np.expm1(-off.clip(-80))), z * off + np.exp(eta) - z
        )

    def quantile(self, p: float, eta: Floats, dispersion: Floats) -> Floats:
        mean, excess = np.clip(self.mean(eta), 1e-9, self.MOST), np.clip(dispersion - 1, 1e-6, 1e9)
        return stats.nbinom.ppf(p, mean / excess, 1 / (1 + excess))

    def flag(self, z: Floats, eta: Floats, sigma: Floats, freedom: float) -> Mask:
        # With a dispersion σ², a count is like σ² times a Poisson one.
        count, mean = z / sigma**2, self.mean(eta) / sigma**2
        above = np.where(z > 0, special.gammainc(np.maximum(count, 1e-300), mean), 1)
        tail = np.minimum(above, special.gammaincc(count + 1, mean))
        return outliers.flag(-special.ndtri(tail), np.inf)

    def _sums(self, eta: Floats, alpha: float) -> tuple[Floats, Floats, Floats]:
        if alpha == 0:
            return np.ones_like(eta), np.zeros_like(eta), self.mean(eta)
        logs, inside = _poisson_logs(alpha), np.clip(eta, -REACH, REACH)
        total, information = np.exp(np.moveaxis(logs(inside), -1, 0))
        return total, total * logs(inside, 1)[..., 0] / (1 + alpha), information


@lru_cache(maxsize=256)
def _poisson_logs(alpha: float) -> CubicSpline:
    """The logarithms of Σ f^(1+α) and Σ f^(1+α)·(k − mean)², as functions of η."""
    eta = np.linspace(-REACH, REACH, 1601)[:, None]
    # Beyond e²⁵ the sums are their normal limits, which are powers of the mean.
    near = np.minimum(eta, 25)
    mean = np.exp(near)
    # A smooth bell is summed exactly by terms a third of its width apart.
    stride = np.maximum(np.floor(np.sqrt(mean) / 3), 1)
    k = np.maximum(np.floor(mean) - 45 * stride, 0) + stride * np.arange(91)
    powers = stride * np.exp((1 + alpha) * Poisson().log_probability(k, near))
    sums = np.column_stack([powers.sum(axis=1), (powers * (k - mean) ** 2).sum(axis=1)])
    return CubicSpline(eta[:, 0], np.log(sums) + (eta - near) * [-alpha / 2, 1 - alpha / 2])


class Bernoulli(Counts):
    name = "bernoulli"

    def check(self, y: Floats) -> None:
        if (wrong := y[(y != 0) & (y != 1)]).size:
            raise InputError(
                f"The Bernoulli family needs y to be 0 or 1, but it holds {wrong[0]:g}."
            )
        if y.min() == y.max():
            raise InputError(f"Every y is {y[0]:g}, so there is no curve to fit.")

    def mean(self, eta: Floats) -> Floats:
        return special.expit(eta)

    def variance(self, eta: Floats) -> Floats:
        return special.expit(eta) * special.expit(-eta)

    def log_probability(self, z: Floats, eta: Floats) -> Floats:
        return z * eta - np.logaddexp(0, eta)

    def quantile(self, p: float, eta: Floats, dispersion: Floats) -> Floats:
        return (self.mean(eta) > 1 - p).astype(float)

    def flag(self, z: Floats, eta: Floats, sigma: Floats, freedom: float) -> Mask:
        # Rare answers are bound to occur. They are flagged only in excess of what chance allows.
        order = np.argsort(-np.abs(eta), kind="stable")
        rare, against = special.expit(-np.abs(eta[order])), (z != self._mode(eta))[order]
        excess = np.cumsum(rare) <= outliers.FALSE_SHARE * np.cumsum(against)
        return self.log_probability(z, eta) <= np.log(rare[excess].max(initial=1e-300)) + 1e-9

    def _mode(self, eta: Floats) -> Floats:
        return (eta > 0).astype(float)

    def _sums(self, eta: Floats, alpha: float) -> tuple[Floats, Floats, Floats]:
        p, q = special.expit(eta), special.expit(-eta)
        yes, no = p ** (1 + alpha), q ** (1 + alpha)
        return yes + no, yes * q - no * p, yes * q**2 + no * p**2
