"""Known distributions for the simulator: its clean laws, and ways to shift, round and mix them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from dpd_core.inputs import Floats


class Law(ABC):
    """A distribution known exactly. `pdf` leaves out a point mass and ignores rounding."""

    @abstractmethod
    def pdf(self, t: ArrayLike) -> Floats: ...

    @abstractmethod
    def cdf(self, t: ArrayLike) -> Floats: ...

    @abstractmethod
    def ppf(self, p: ArrayLike) -> Floats: ...

    @property
    def support(self) -> tuple[float, float]:
        """The least and the greatest possible value; either may be infinite."""
        return float(self.ppf(0.0)), float(self.ppf(1.0))

    @property
    def spread(self) -> float:
        """The interquartile range, scaled to equal the standard deviation of a normal law."""
        return float((self.ppf(0.75) - self.ppf(0.25)) / (2 * stats.norm.ppf(0.75)))


@dataclass(frozen=True)
class Moved(Law):
    """The law of shift + stretch·Y, where Y has another law or a frozen `scipy.stats` one."""

    law: Any
    shift: float = 0.0
    stretch: float = 1.0

    def pdf(self, t: ArrayLike) -> Floats:
        return self.law.pdf(np.subtract(t, self.shift) / self.stretch) / self.stretch

    def cdf(self, t: ArrayLike) -> Floats:
        return self.law.cdf(np.subtract(t, self.shift) / self.stretch)

    def ppf(self, p: ArrayLike) -> Floats:
        return self.shift + self.stretch * self.law.ppf(p)


@dataclass(frozen=True)
class PointMass(Law):
    """The law of a constant."""

    value: float

    def pdf(self, t: ArrayLike) -> Floats:
        return np.zeros(np.shape(t))

    def cdf(self, t: ArrayLike) -> Floats:
        return np.greater_equal(t, self.value).astype(float)

    def ppf(self, p: ArrayLike) -> Floats:
        return np.full(np.shape(p), self.value)


@dataclass(frozen=True)
class _Rounded(Law):
    law: Law
    step: float

    def pdf(self, t: ArrayLike) -> Floats:
        return self.law.pdf(t)

    def cdf(self, t: ArrayLike) -> Floats:
        return self.law.cdf((np.floor(np.divide(t, self.step)) + 0.5) * self.step)

    def ppf(self, p: ArrayLike) -> Floats:
        return np.round(self.law.ppf(p) / self.step) * self.step


@dataclass(frozen=True)
class _Mixture(Law):
    parts: tuple[tuple[float, Law], ...]

    def pdf(self, t: ArrayLike) -> Floats:
        return np.sum([share * law.pdf(t) for share, law in self.parts], axis=0)

    def cdf(self, t: ArrayLike) -> Floats:
        return np.sum([share * law.cdf(t) for share, law in self.parts], axis=0)

    def ppf(self, p: ArrayLike) -> Floats:
        # A quantile lies between the parts' quantiles. Bisection also copes with jumps.
        p = np.asarray(p, dtype=float)
        ends = np.array([law.ppf(p) for _, law in self.parts])
        least, greatest = ends.min(axis=0), ends.max(axis=0)
        inside = (p > 0) & (p < 1)
        low, high = np.where(inside, least, 0.0), np.where(inside, greatest, 0.0)
        for _ in range(56):
            middle = (low + high) / 2
            below = self.cdf(middle) < p
            low, high = np.where(below, middle, low), np.where(below, high, middle)
        return np.where(inside, high, np.where(p <= 0, least, greatest))[()]


def from_scipy(frozen: Any) -> Law:
    """The law of a frozen `scipy.stats` distribution."""
    return Moved(frozen)


def normal(mean: float, sd: float) -> Law:
    """The normal law."""
    return Moved(stats.norm, mean, sd)


def rounded(law: Law, step: float) -> Law:
    """The law of Y rounded to the nearest multiple of `step`."""
    return _Rounded(law, step)


def mixture(shares: Sequence[float], laws: Sequence[Law]) -> Law:
    """The law of a draw from `laws[i]` with probability `shares[i]`."""
    parts = tuple((share, law) for share, law in zip(shares, laws, strict=True) if share > 0)
    return parts[0][1] if len(parts) == 1 else _Mixture(parts)


LAWS = {
    "normal": normal(0, 1),
    "cauchy": from_scipy(stats.cauchy()),
    "student-t": from_scipy(stats.t(3)),
    "laplace": from_scipy(stats.laplace()),
    "exponential": from_scipy(stats.expon()),
    "gamma": from_scipy(stats.gamma(3)),
    "lognormal": from_scipy(stats.lognorm(0.6)),
    "beta": from_scipy(stats.beta(2, 5)),
    "two-modes": mixture([0.6, 0.4], [normal(-1.5, 0.5), normal(1.5, 0.7)]),
    "three-modes": mixture([0.3, 0.45, 0.25], [normal(-4, 0.4), normal(0, 1), normal(4, 0.3)]),
    # Shaped like a disability questionnaire: 0 to 3 in eighths, most people near 0.
    "health-score": rounded(from_scipy(stats.beta(1.1, 2.3, scale=3)), 1 / 8),
}
