"""Known distributions for the simulator: its clean laws, and ways to shift, round and mix them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from dpd_core.inputs import Floats

Function = Callable[[ArrayLike], Floats]


@dataclass(frozen=True)
class Law:
    """A distribution known exactly. `pdf` leaves out a point mass and ignores rounding."""

    pdf: Function
    cdf: Function
    ppf: Function

    @property
    def support(self) -> tuple[float, float]:
        """The least and the greatest possible value; either may be infinite."""
        return float(self.ppf(0.0)), float(self.ppf(1.0))

    @property
    def spread(self) -> float:
        """The interquartile range, scaled to equal the standard deviation of a normal law."""
        return float((self.ppf(0.75) - self.ppf(0.25)) / (2 * stats.norm.ppf(0.75)))


def from_scipy(frozen: Any) -> Law:
    """The law of a frozen `scipy.stats` distribution."""
    return Law(frozen.pdf, frozen.cdf, frozen.ppf)


def normal(mean: float, sd: float) -> Law:
    """The normal law."""
    return from_scipy(stats.norm(mean, sd))


def point_mass(value: float) -> Law:
    """The law of a constant."""
    return Law(
        lambda t: np.zeros(np.shape(t)),
        lambda t: np.greater_equal(t, value).astype(float),
        lambda p: np.full(np.shape(p), value),
    )


def moved(law: Law, shift: float, stretch: float = 1.0) -> Law:
    """The law of shift + stretch·Y."""
    return Law(
        lambda t: law.pdf(np.subtract(t, shift) / stretch) / stretch,
        lambda t: law.cdf(np.subtract(t, shift) / stretch),
        lambda p: shift + stretch * law.ppf(p),
    )


def rounded(law: Law, step: float) -> Law:
    """The law of Y rounded to the nearest multiple of `step`."""
    return Law(
        law.pdf,
        lambda t: law.cdf((np.floor(np.divide(t, step)) + 0.5) * step),
        lambda p: np.round(law.ppf(p) / step) * step,
    )


def mixture(shares: Sequence[float], laws: Sequence[Law]) -> Law:
    """The law of a draw from `laws[i]` with probability `shares[i]`."""
    parts = [(share, law) for share, law in zip(shares, laws, strict=True) if share > 0]
    if len(parts) == 1:
        return parts[0][1]

    def pdf(t: ArrayLike) -> Floats:
        return np.sum([share * law.pdf(t) for share, law in parts], axis=0)

    def cdf(t: ArrayLike) -> Floats:
        return np.sum([share * law.cdf(t) for share, law in parts], axis=0)

    def ppf(p: ArrayLike) -> Floats:
        # A quantile lies between the parts' quantiles. Bisection also copes with jumps.
        p = np.asarray(p, dtype=float)
        ends = np.array([law.ppf(p) for _, law in parts])
        least, greatest = ends.min(axis=0), ends.max(axis=0)
        inside = (p > 0) & (p < 1)
        low, high = np.where(inside, least, 0.0), np.where(inside, greatest, 0.0)
        for _ in range(56):
            middle = (low + high) / 2
            below = cdf(middle) < p
            low, high = np.where(below, middle, low), np.where(below, high, middle)
        return np.where(inside, high, np.where(p <= 0, least, greatest))[()]

    return Law(pdf, cdf, ppf)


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
