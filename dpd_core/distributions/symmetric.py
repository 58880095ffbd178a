"""Symmetric families on the whole line, with SciPy's `loc` and `scale`."""

# Each family names its own parameters, in read-only mappings and in place of `*theta`.
# ruff: noqa: RUF012
# mypy: disable-error-code="override"

from collections.abc import Sequence

import numpy as np
from scipy import special

from dpd_core.distributions.family import Cusped, Family, Score
from dpd_core.inputs import Floats


class Symmetric(Family):
    parameters = {"loc": "location", "scale": "scale"}

    def start(self, z: Floats) -> Sequence[float]:
        return z.mean(), z.std()

    def trimmed_mean(self, trim: float, loc: Floats, *others: Floats) -> Floats:
        return loc


def _rescaled(standard: Floats, alpha: Floats, scale: Floats) -> tuple[Floats, Score]:
    """∫ f^(1+α) at any scale from its value at scale 1, and ξ for the location and scale."""
    integral = standard * scale**-alpha
    return integral, (0 * integral, -alpha / (1 + alpha) * integral / scale)


class Normal(Symmetric):
    name = "normal"

    def logpdf(self, z: Floats, loc: Floats, scale: Floats) -> Floats:
        return -0.5 * ((z - loc) / scale) ** 2 - np.log(scale * np.sqrt(2 * np.pi))

    def cdf(self, z: Floats, loc: Floats, scale: Floats) -> Floats:
        return special.ndtr((z - loc) / scale)

    def ppf(self, p: Floats, loc: Floats, scale: Floats) -> Floats:
        return loc + scale * special.ndtri(p)

    def score(self, z: Floats, loc: Floats, scale: Floats) -> Score:
        r = (z - loc) / scale
        return r / scale, (r**2 - 1) / scale

    def integrals(self, alpha: Floats, loc: Floats, scale: Floats) -> tuple[Floats, Score]:
        return _rescaled((2 * np.pi) ** (-alpha / 2) / np.sqrt(1 + alpha), alpha, scale)

    def moments(self, loc: Floats, scale: Floats) -> tuple[Floats, Floats]:
        return loc, scale


class NarrowNormal(Normal):
    name = "narrow-normal"
    fixed = {"scale": 1.0}


class StudentT(Symmetric):
    name = "student-t"
    parameters = {"loc": "location", "scale": "scale", "df": "shape"}
    limits = {"df": 1e5}

    def start(self, z: Floats) -> Sequence[float]:
        centre = np.median(z)
        return centre, np.abs(z - centre).mean(), 3.0

    def logpdf(self, z: Floats, loc: Floats, scale: Floats, df: Floats) -> Floats:
        peak = _log_gamma_ratio(df / 2) - np.log(scale * np.sqrt(2 * np.pi))
        return peak - (df + 1) / 2 * np.log1p(((z - loc) / scale) ** 2 / df)

    def cdf(self, z: Floats, loc: Floats, scale: Floats, df: Floats) -> Floats:
        return special.stdtr(df, (z - loc) / scale)

    def ppf(self, p: Floats, loc: Floats, scale: Floats, df: Floats) -> Floats:
        return loc + scale * np.copysign(special.stdtrit(df, p), p - 0.5)

    def score(self, z: Floats, loc: Floats, scale: Floats, df: Floats) -> Score:
        r = (z - loc) / scale
        square = r**2
        pull = (df + 1) / (df + square)
        stretch = pull * square
        tails = _log_gamma_ratio_slope(df / 2) + stretch / df - np.log1p(square / df)
        return pull * r / scale, (stretch - 1) / scale, tails / 2

    def integrals(
        self, alpha: Floats, loc: Floats, scale: Floats, df: Floats
    ) -> tuple[Floats, Score]:
        # f^(1+α) is proportional to a t density with this many degrees of freedom.
        power = df + alpha * (df + 1)
        ratio = np.exp((1 + alpha) * _log_gamma_ratio(df / 2) - _log_gamma_ratio(power / 2))
        standard = ratio * (2 * np.pi) ** (-alpha / 2) * np.sqrt(df / power)
        integral, xi = _rescaled(standard, alpha, scale)
        slope = _log_gamma_ratio_slope(df / 2) - _log_gamma_ratio_slope(power / 2)
        return integral, (*xi, integral / 2 * (slope + alpha / ((1 + alpha) * df * power)))

    def moments(self, loc: Floats, scale: Floats, df: Floats) -> tuple[Floats, Floats]:
        return np.where(df > 1, loc, np.nan), scale * np.sqrt(df / np.where(df > 2, df - 2, np.nan))


def _log_gamma_ratio(x: Floats) -> Floats:
    """log(Γ(x + ½) / (Γ(x)·√x)), which tends to 0."""
    return np.log(special.poch(x, 0.5) / np.sqrt(x))


def _log_gamma_ratio_slope(x: Floats) -> Floats:
    """Its derivative, by a series where the digammas would cancel."""
    series = 1 / (8 * x**2) - 1 / (64 * x**4) + 1 / (128 * x**6)
    return np.where(x > 50, series, special.digamma(x + 0.5) - special.digamma(x) - 0.5 / x)


class Cauchy(Symmetric):
    name = "cauchy"

    def logpdf(self, z: Floats, loc: Floats, scale: Floats) -> Floats:
        return -np.log1p(((z - loc) / scale) ** 2) - np.log(np.pi * scale)

    def cdf(self, z: Floats, loc: Floats, scale: Floats) -> Floats:
        return np.arctan2(scale, loc - z) / np.pi

    def ppf(self, p: Floats, loc: Floats, scale: Floats) -> Floats:
        return loc + scale * special.tandg(180 * p - 90) * np.where(p == 0, -1, 1)

    def score(self, z: Floats, loc: Floats, scale: Floats) -> Score:
        r = (z - loc) / scale
        pull = 2 / (1 + r**2)
        return pull * r / scale, (1 - pull) / scale

    def integrals(self, alpha: Floats, loc: Floats, scale: Floats) -> tuple[Floats, Score]:
        return _rescaled(special.beta(0.5, alpha + 0.5) / np.pi ** (1 + alpha), alpha, scale)

    def moments(self, loc: Floats, scale: Floats) -> tuple[Floats, Floats]:
        return np.nan * loc, np.nan * scale


class Logistic(Symmetric):
    name = "logistic"

    def logpdf(self, z: Floats, loc: Floats, scale: Floats) -> Floats:
        distance = np.abs(z - loc) / scale
        return -distance - 2 * np.log1p(np.exp(-distance)) - np.log(scale)

    def cdf(self, z: Floats, loc: Floats, scale: Floats) -> Floats:
        return special.expit((z - loc) / scale)

    def ppf(self, p: Floats, loc: Floats, scale: Floats) -> Floats:
        return loc + scale * special.logit(p)

    def score(self, z: Floats, loc: Floats, scale: Floats) -> Score:
        r = (z - loc) / scale
        pull = np.tanh(r / 2)
        return pull / scale, (pull * r - 1) / scale

    def integrals(self, alpha: Floats, loc: Floats, scale: Floats) -> tuple[Floats, Score]:
        return _rescaled(special.beta(1 + alpha, 1 + alpha), alpha, scale)

    def moments(self, loc: Floats, scale: Floats) -> tuple[Floats, Floats]:
        return loc, scale * np.pi / np.sqrt(3)


class Laplace(Symmetric, Cusped):
    name = "laplace"

    def logpdf(self, z: Floats, loc: Floats, scale: Floats) -> Floats:
        return -np.abs(z - loc) / scale - np.log(2 * scale)

    def cdf(self, z: Floats, loc: Floats, scale: Floats) -> Floats:
        tail = np.exp(-np.abs(z - loc) / scale) / 2
        return np.where(z < loc, tail, 1 - tail)

    def ppf(self, p: Floats, loc: Floats, scale: Floats) -> Floats:
        return loc - scale * np.sign(p - 0.5) * np.log(2 * np.minimum(p, 1 - p))

    def score(self, z: Floats, loc: Floats, scale: Floats) -> Score:
        r = (z - loc) / scale
        return np.sign(r) / scale, (np.abs(r) - 1) / scale

    def integrals(self, alpha: Floats, loc: Floats, scale: Floats) -> tuple[Floats, Score]:
        return _rescaled(0.5**alpha / (1 + alpha), alpha, scale)

    def moments(self, loc: Floats, scale: Floats) -> tuple[Floats, Floats]:
        return loc, scale * np.sqrt(2)

    def best_location(
        self, z: Floats, shares: Floats, alpha: Floats, loc: Floats, scale: Floats
    ) -> Floats:
        # Σ share·exp(−α|z − loc|/scale) is convex between the values, so it peaks at one of them.
        # Two running sums give it at them all.
        median = z[np.searchsorted(np.cumsum(shares), [0.5 - 1e-9, 0.5 + 1e-9])].mean()
        best = np.full_like(loc, median)
        for row in np.flatnonzero(alpha > 1e-6):
            x = np.clip(alpha[row] * (z - median) / scale[row], -300, 300)
            rising = np.exp(x)
            below = np.cumsum(shares * rising) / rising
            above = np.cumsum((shares / rising)[::-1])[::-1] * rising
            best[row] = z[np.argmax(np.where(np.abs(x) < 300, below + above - shares, 0))]
        return best
