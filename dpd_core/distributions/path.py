"""One family fitted to one sample at several alphas, with influence functions and covariances."""

import numpy as np

from dpd_core.distributions.family import Family, columns
from dpd_core.distributions.law import FittedLaw
from dpd_core.distributions.minimise import Minimiser, outer
from dpd_core.distributions.objective import curvature, divergence, psi, psi_products, units
from dpd_core.distributions.sample import Points, SortedSample
from dpd_core.distributions.support import Support, frame_for
from dpd_core.inputs import Floats, InputError, Mask
from dpd_core.lazy import cached_property

NO_VARIANCE = "Its density is too steep at a bound for a standard error at this α."
# The chance that a clean sample holds a value far enough out to be called an outlier.
OUTLIER_RISK = 0.05


class Path:
    """Minimum-divergence fits in standard units, one row for each of `alphas`.

    `faults` says why a row is no fit, and is "" for the others. With `exact=False` the fits are
    to the sample's summary, which is close enough to compare alphas.
    """

    @np.errstate(all="ignore")
    def __init__(
        self,
        family: Family,
        sample: SortedSample,
        alphas: Floats,
        support: Support | None = None,
        *,
        exact: bool = True,
    ) -> None:
        self.family, self.sample, self.alphas = family, sample, alphas
        self.frame = frame_for(family, sample, support)
        free = np.array([name not in family.fixed for name in family.parameters])
        if sample.n <= free.sum():
            raise InputError(f"The {family.name} model needs at least {free.sum() + 1} values.")
        self._alpha = alpha = alphas[:, None]
        self._summary = self.frame.points(sample.summary)
        exact = exact and sample.summary is not sample.distinct
        minimiser = Minimiser(family, free, self._summary)
        data = self._summary
        if exact:
            # A cusp settles on one of the values, so it needs them all.
            data = self.frame.points(sample.distinct if minimiser.cusped else sample.detail)

        theta, value = minimiser.best_of(self._starts(free), alpha)
        if exact:
            found = np.isfinite(value)
            theta[found], value[found] = minimiser.descend(data, alpha[found], theta[found])
        self.theta = theta
        self.law = FittedLaw(family, self.frame, theta)
        self.estimated = free & (theta < minimiser.limits)

        self._inverse = self._inverse_curvature(data, minimiser.cusped)
        products = np.where(outer(self.estimated), psi_products(family, data, alpha, theta), 0)
        self.covariance = self._inverse @ products @ self._inverse.mT / sample.n
        # The variance involves ∫ f^(1+2α).
        self.has_variance = np.isfinite(family.integrals(2 * alpha, *columns(theta))[0][:, 0])
        self.faults = self._faults(np.isfinite(value + self.covariance.sum(axis=(1, 2))))

    @np.errstate(all="ignore")
    def influence(self, y: Floats, rows: slice = slice(None)) -> Floats:
        """IF(y) = J⁻¹·ψ(y), of shape alphas × parameters × len(y)."""
        values = psi(self.family, self.frame.observed(y), self._alpha[rows], self.theta[rows])
        return self._inverse[rows] @ np.where(self.estimated[rows, :, None], values, 0)

    @cached_property
    def summary_influence(self) -> Floats:
        return self.influence(self.sample.summary.values)

    @cached_property
    @np.errstate(all="ignore")
    def misfit(self) -> Floats:
        """The largest gap between each fit's cdf and that of the values it finds plausible."""
        fitted = self._summary_cdf
        kept = self._summary.shares * (np.abs(fitted - 0.5) < 0.4995)
        seen = (kept.cumsum(axis=1) - kept / 2) / kept.sum(axis=1, keepdims=True)
        return np.where(kept.any(axis=1), np.where(kept, np.abs(fitted - seen), 0).max(axis=1), 1)

    @property
    def suits(self) -> Mask:
        """Whether the misfit is within chance, plus an amount too small to matter."""
        return self.misfit < 1.2 / np.sqrt(self.sample.n) + 0.02

    @property
    def sets_aside(self) -> Mask:
        """Whether each fit finds the least or the greatest value an outlier."""
        return np.abs(self._summary_cdf - 0.5).max(axis=1) > 0.5 - OUTLIER_RISK / 2 / self.sample.n

    @property
    @np.errstate(all="ignore")
    def fences(self) -> Floats:
        """For each fit, the two values beyond which it finds outliers."""
        tail = OUTLIER_RISK / 2 / self.sample.n
        return self.law.ppf(np.array([tail, 1 - tail]))

    @cached_property
    @np.errstate(all="ignore")
    def _summary_cdf(self) -> Floats:
        """Steps count at half their height, as ties do in `misfit`: rounding is no misfit."""
        z, theta = self._summary.values, columns(self.theta)
        step = np.exp(self.family.logpdf(z, *theta)) if self.family.domain == "counts" else 0
        return self.family.cdf(z, *theta) - step / 2

    @property
    def notes(self) -> list[str]:
        if not self.frame.squeeze:
            return []
        return [
            "Some values lie on a bound of the support. For bounded models, all were squeezed "
            "slightly inwards: y → (y·(n − 1) + 0.5)/n on the scale from 0 to 1."
        ]

    def _starts(self, free: np.ndarray) -> Floats:
        """The family's rough estimate from the bulk of the data, and from all of it."""
        z = self.frame.observed(self.sample.y)
        parts = _bulk(z, logs=self.family.domain == "positive"), z
        shift, factor = self.frame.conversion(self.family)
        fixed = [self.family.fixed.get(name, np.nan) for name in self.family.parameters]
        starts = np.where(
            free, [self.family.start(part) for part in parts], (fixed - shift) / factor
        )
        if self.family.fixed and self.family.domain in ("positive", "non-negative"):
            # A fixed shape moves the distribution away from the data: let the scale bring it back.
            scales = free & [kind == "scale" for kind in self.family.parameters.values()]
            median = self.family.ppf(np.array([0.5]), *columns(starts))
            starts = np.where(scales, starts / median, starts)
        return np.unique(starts, axis=0)

    def _inverse_curvature(self, data: Points, cusped: bool) -> Floats:
        """J⁻¹ for the estimated parameters, and 0 for the others."""
        family, alpha, theta = self.family, self._alpha, self.theta
        hessian = curvature(family, self._summary, alpha, theta)
        if cusped:
            # ψ jumps at the cusp, so its slope is taken across a window that holds many values.
            # The window follows the data's own spread, 1, where outliers inflate the scale.
            step = np.zeros_like(theta)
            step[:, 0] = 2 * self.sample.n ** (-1 / 3) * np.minimum(units(family, theta)[:, 0], 1)
            above, below = (divergence(family, data, alpha, theta + s)[1] for s in (step, -step))
            hessian[:, 0] = hessian[:, :, 0] = (above - below) / (2 * step[:, :1])
        both, eye = outer(self.estimated), np.eye(self.theta.shape[1])
        hessian = np.where(both, hessian, eye)
        size = outer(np.sqrt(hessian.diagonal(axis1=1, axis2=2)))
        regular = (np.linalg.det(hessian / size) > 0)[:, None, None]
        inverse = np.linalg.inv(np.where(regular, hessian / size, eye)) / size
        return np.where(regular, inverse * both, np.nan)

    def _faults(self, converged: np.ndarray) -> list[str]:
        """Why each row is no fit. One that rests on a single value has collapsed."""
        z, shares = self._summary
        log_f = self.family.logpdf(z, *columns(self.theta))
        # A run that did not converge is judged by where its density went, whatever its alpha.
        power = np.where(converged[:, None], self._alpha, 1)
        counts = np.exp(power * (log_f - log_f.max(axis=1, keepdims=True))) * shares * self.sample.n
        collapsed = (counts.sum(axis=1) - counts.max(axis=1) < 0.5) & self.estimated.any(axis=1)
        # A density with a pole always gives the nearest value most of the weight.
        collapsed &= self.has_variance
        values = self.sample.summary.values[counts.argmax(axis=1)]
        return [
            f"The fit collapses onto the single value {value:.6g}."
            if fell
            else ("" if arrived else "The fit did not converge.")
            for fell, value, arrived in zip(collapsed, values, converged, strict=True)
        ]


def _bulk(z: Floats, *, logs: bool) -> Floats:
    """The sorted values near their shortest half: within 2.7σ, were they normal."""
    x = np.log(z) if logs else z
    for values in x, np.unique(x):
        half = values.size // 2
        widths = values[half:] - values[: values.size - half]
        # Rounded data tie for the shortest half, and a change of units must not pick another.
        first = np.argmax(widths <= widths.min() * (1 + 1e-9))
        if widths[first] > 0:
            break
    return z[np.abs(x - values[first] - widths[first] / 2) <= 2.001 * widths[first]]
