"""Fitting a distribution by minimum density power divergence."""

from collections.abc import Callable, Iterable, Mapping
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtri

from dpd_core.distributions.catalogue import get_family
from dpd_core.distributions.family import Family, columns
from dpd_core.distributions.law import FittedLaw
from dpd_core.distributions.minimise import outer
from dpd_core.distributions.objective import psi, units
from dpd_core.distributions.path import NO_VARIANCE, OUTLIER_RISK, Path
from dpd_core.distributions.sample import SortedSample
from dpd_core.distributions.support import Support, check_support
from dpd_core.distributions.tuning import warwick_jones
from dpd_core.inputs import (
    Floats,
    InputError,
    Mask,
    as_column,
    as_floats,
    check_choice,
    check_number,
)
from dpd_core.lazy import cached_property


class DistributionFit:
    """A fitted distribution. `params` and their sandwich errors `se` are in the data's units.

    A parameter that is fixed, or held at its limit, has a standard error of 0. `misfit` is the
    largest gap between the fitted cdf and that of the values which the fit finds plausible, and
    `suits` says whether that is small enough to call the model right for them.
    """

    def __init__(self, path: Path, row: int, y: Floats) -> None:
        self.family, self.y = path.family, y
        self.alpha = float(path.alphas[row])
        self.n = path.sample.n
        self.law = FittedLaw(path.family, path.frame, path.theta[row])
        self._path, self._row = path, row

        names = list(self.family.parameters)
        shift, self._factor = path.frame.conversion(self.family)
        values = shift + self._factor * path.theta[row]
        errors = self._factor * np.sqrt(path.covariance[row].diagonal())
        self.params = dict(zip(names, values.tolist(), strict=True)) | dict(self.family.fixed)
        self.se = dict(zip(names, errors.tolist(), strict=True))
        self.estimated = [name for name, on in zip(names, path.estimated[row], strict=True) if on]

        self.notes = path.sample.notes + path.notes
        for name in self.family.limits.keys() - {*self.estimated, *self.family.fixed}:
            self.notes.append(
                f"The best {name} is infinite, where the {self.family.name} model turns into a "
                f"simpler one. It is held at {self.params[name]:,.0f}."
            )
        if not path.has_variance[row]:
            self.notes.append(f"{NO_VARIANCE} Use a smaller α before trusting the errors.")
        self.misfit, self.suits = float(path.misfit[row]), bool(path.suits[row])
        if not self.suits:
            self.notes.append(
                "The model fits poorly: the share of the values below a point is off by up to "
                f"{self.misfit:.0%}. Try another family{' or a larger α' * (self.alpha < 0.25)}."
            )

    def pdf(self, t: ArrayLike) -> Floats:
        """The density, or for counts the probability."""
        return _elementwise(self.law.pdf, as_floats(t, "t"))

    def cdf(self, t: ArrayLike) -> Floats:
        """P(Y ≤ t)."""
        return _elementwise(self.law.cdf, as_floats(t, "t"))

    def ppf(self, p: ArrayLike) -> Floats:
        """The p-quantile."""
        p = as_floats(p, "p")
        if np.any((p < 0) | (p > 1)):
            raise InputError("p must be from 0 to 1.")
        return _elementwise(self.law.ppf, p)

    def influence(self, t: ArrayLike) -> pd.DataFrame | pd.Series:
        """One more value at t moves each parameter by about influence/n.

        The result has a column for each parameter, or is a Series if t is one number.
        """
        points = as_floats(t, "t")
        values = self._path.influence(points.ravel(), slice(self._row, self._row + 1))[0]
        table = pd.DataFrame(values.T * self._factor, columns=list(self.params))
        return table if points.ndim else table.iloc[0]

    def interval(self, name: str, level: float = 0.95) -> tuple[float, float]:
        """A confidence interval; for a scale or shape it is symmetric in logarithms."""
        value = self.params[check_choice(name, "name", self.params)]
        reach = ndtri((1 + check_number(level, "level", 0.5, 0.9999)) / 2) * self.se[name]
        if self.family.parameters[name] in ("location", "real"):
            return float(value - reach), float(value + reach)
        factor = float(np.exp(min(reach / value, 50)))
        return value / factor, value * factor

    @property
    def covariance(self) -> pd.DataFrame:
        """The sandwich covariance, J⁻¹·K·J⁻¹/n."""
        matrix = self._path.covariance[self._row] * outer(self._factor[None])[0]
        return pd.DataFrame(matrix, index=list(self.params), columns=list(self.params))

    @cached_property
    @np.errstate(all="ignore")
    def efficiency(self) -> dict[str, float]:
        """Variance of maximum likelihood over that at this α, were the fitted model the truth."""
        theta, kept = self.law.theta, self._path.estimated[self._row]
        z, mass = self.family.nodes(*columns(theta))
        alphas, thetas = np.array([[0], [self.alpha]]), np.stack([theta, theta])
        values = (psi(self.family, z, alphas, thetas) * units(self.family, thetas)[..., None])[
            :, kept
        ]
        values = np.nan_to_num(values, posinf=0, neginf=0)
        # At the model, J = E ψ·uᵀ; and u is ψ at α = 0.
        influence = np.linalg.pinv((values * mass) @ values[0].T) @ values
        likelihood, robust = influence**2 @ mass
        ratio = likelihood / robust * self._path.has_variance[self._row]
        return dict(zip(self.estimated, ratio.tolist(), strict=True))

    @property
    def weights(self) -> Floats:
        """How much each input row counts, f^α, relative to the fit's median; NaN if dropped."""
        return np.where(
            np.isfinite(self.y), self._relative_density(self._seen) ** self.alpha, np.nan
        )

    @cached_property
    def is_outlier(self) -> Mask:
        """Input rows so far out that only one clean sample in twenty would hold such a value.

        Where there are many, the limits close in until one in a hundred may be a false alarm.
        """
        seen, expected, before = (
            np.where(np.isfinite(self.y), self._seen, np.nan),
            OUTLIER_RISK,
            0.0,
        )
        while expected > 1.01 * before:
            low, high = self.ppf(0.5 + np.array([-0.5, 0.5]) * (1 - expected / self.n))
            far = (seen < low) | (seen > high)
            expected, before = np.count_nonzero(far) / 100, expected
        # A value on a bound is extreme, but no outlier if the density is high there.
        far[far] = self._relative_density(self._seen[far]) < 0.5
        return far

    def _relative_density(self, t: Floats) -> Floats:
        return np.minimum(self.pdf(t) / self.pdf(self.ppf(0.5)), 1)

    @property
    def _seen(self) -> Floats:
        frame = self.law.frame
        return frame.origin + frame.unit * frame.observed(self.y) if frame.squeeze else self.y

    def __repr__(self) -> str:
        lines = [f"{self.family.name} fit to {self.n:,} values, alpha = {self.alpha:g}"]
        for name, value in self.params.items():
            error = f"± {self.se[name]:.3g}" if name in self.estimated else "(held)"
            lines.append(f"  {name:<7}{value:>12.6g} {error}")
        return "\n".join(lines + [f"Note: {note}" for note in self.notes])


def fit_distribution(
    y: ArrayLike,
    family: str | Family = "normal",
    alpha: float | Literal["auto"] = "auto",
    fixed: Mapping[str, float] | None = None,
    support: Support | None = None,
) -> DistributionFit:
    """Fit a distribution robustly. `alpha` runs from 0, maximum likelihood, to 1.

    `family` is a name in `DISTRIBUTIONS` or a `Family`. `fixed` holds parameters at given values.
    Beta and log-polynomial models live on `support`, by default 0 to 1.

    >>> y = [9.2, 9.6, 9.9, 10.0, 10.1, 10.4, 10.8, 55.0]
    >>> round(fit_distribution(y, "normal").params["loc"], 1)
    10.0
    >>> round(fit_distribution(y, "normal", alpha=0).params["loc"], 1)
    15.6
    """
    family, y = get_family(family, fixed), as_column(y, "y").copy()
    sample = SortedSample(y)
    support = check_support(support, sample)
    if isinstance(alpha, str) and alpha == "auto":
        alpha = warwick_jones(family, sample, support)
    path = Path(family, sample, check_alphas([alpha]), support)
    if fault := path.faults[0]:
        cause = f"The {family.name} model cannot be fitted at α = {alpha:g}."
        raise InputError(" ".join([cause, fault, *sample.notes]))
    return DistributionFit(path, 0, y)


def fit_along_alpha(
    y: ArrayLike,
    family: str | Family,
    alphas: Iterable[float],
    fixed: Mapping[str, float] | None = None,
    support: Support | None = None,
) -> dict[float, DistributionFit | str]:
    """What `fit_distribution` gives at each alpha, or why there is no fit; but much faster.

    >>> fits = fit_along_alpha([9.2, 9.6, 9.9, 10.0, 10.1, 10.4, 10.8, 55.0], "normal", [0, 0.5])
    >>> [round(fit.params["loc"], 1) for fit in fits.values()]
    [15.6, 10.0]
    """
    y = as_column(y, "y").copy()
    sample = SortedSample(y)
    path = Path(
        get_family(family, fixed), sample, check_alphas(alphas), check_support(support, sample)
    )
    return {
        alpha: path.faults[row] or DistributionFit(path, row, y)
        for row, alpha in enumerate(path.alphas.tolist())
    }


def check_alphas(alphas: Iterable[float] | float) -> Floats:
    """The distinct alphas in rising order."""
    listed = alphas if isinstance(alphas, Iterable) and not isinstance(alphas, str) else [alphas]
    values = np.unique([check_number(alpha, "alpha", 0, 1) for alpha in listed])
    if not values.size:
        raise InputError("alphas must hold at least one number from 0 to 1.")
    return values


def _elementwise(function: Callable[[Floats], Floats], values: Floats) -> Floats:
    return function(values.ravel()).reshape(values.shape)[()]
