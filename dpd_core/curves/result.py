"""A fitted curve. Whatever costs time is worked out when it is first asked for."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from dpd_core.curves import notes, outliers
from dpd_core.curves.bands import KINDS, Bands
from dpd_core.curves.context import Context
from dpd_core.curves.kernel import kernel_maker
from dpd_core.curves.pilot import EXACT
from dpd_core.curves.validation import leverage, validation_score
from dpd_core.inputs import Floats, InputError, Mask, check_choice, check_number
from dpd_core.lazy import cached_property

Auto = Literal["auto"]


class CurveFit:
    """The result of `fit_spline` or `fit_kernel`.

    `fitted`, `residuals`, `weights` and `is_outlier` follow the rows of the input, with NaN or
    False where a row was dropped. `smoothing` is `lam` for a spline and `bandwidth` for a kernel.
    """

    def __init__(
        self,
        context: Context,
        alpha: float | Auto,
        smoothing: float | timedelta | Auto,
        classical: bool = False,
    ) -> None:
        self._context, self._sample, self._classical = context, context.sample, classical
        self.x, self.y = self._sample.x, self._sample.y
        self.alpha = context.best_alpha if _is_auto(alpha) else check_number(alpha, "alpha", 0, 1)
        self._method = context.method(self.alpha, classical)
        self._family = self._method.cloud.family
        self.method, self.family = self._method.name, self._family.name
        self.predictors = self._sample.t.ndim
        in_x = self.method == "kernel" and self.predictors == 1
        self._unit = self._sample.axes[0].unit if in_x else 1.0
        if _is_auto(smoothing):
            smoothing = context.best_smoothing(self._method, self.alpha) * self._unit
        self.smoothing = self._check_smoothing(smoothing)
        self.lam = self.smoothing if self.method == "spline" else None
        self.bandwidth = self.smoothing if self.method == "kernel" else None
        self.scale = context.sigma * self._sample.y_unit
        self.scale_varies = context.varies
        self._curve, self.converged = self._method.solve(self.alpha, self.smoothing / self._unit)

    def refit(
        self, *, alpha: float | Auto | None = None, smoothing: float | Auto | None = None
    ) -> "CurveFit":
        """The same as a new fit with these values, but quick. One left out stays as it is."""
        return CurveFit(
            self._context,
            self.alpha if alpha is None else alpha,
            self.smoothing if smoothing is None else smoothing,
        )

    def as_kernel(
        self,
        alpha: float | Auto = "auto",
        bandwidth: float | timedelta | Auto = "auto",
        degree: int = 2,
        kernel: str = "gaussian",
    ) -> "CurveFit":
        """The same as `fit_kernel` with this fit's data, scale and family, but quicker."""
        context = replace(self._context, make_method=kernel_maker(degree, kernel), _methods={})
        return CurveFit(context, alpha, bandwidth)

    def least_squares(self, smoothing: float | Auto | None = None) -> "CurveFit":
        """This fit's twin: alpha = 0 at constant scale, and the same smoothing unless given.

        For counts and yes/no responses, that is maximum likelihood.
        """
        return CurveFit(self._context, 0, self.smoothing if smoothing is None else smoothing, True)

    def predict(self, x_new: ArrayLike) -> Floats:
        """The curve at new positions; NaN where one is missing."""
        return self._at(x_new, lambda t: self._to_y(self._curve(t)))

    __call__ = predict

    def scale_at(self, x_new: ArrayLike) -> Floats:
        """The standard deviation of the clean noise at new positions."""
        return self._at(x_new, self._bands.noise)

    def band(
        self, x_new: ArrayLike, level: float = 0.95, kind: str = "pointwise"
    ) -> tuple[Floats, Floats]:
        """Lower and upper limits for the curve at each position ("pointwise"), for the whole
        curve at once ("simultaneous"), or for a new clean point ("prediction")."""
        if not 0 < (level := check_number(level, "level", 0, 1)) < 1:
            raise InputError("level must be between 0 and 1, such as 0.95.")
        check_choice(kind, "kind", KINDS)
        lower, upper = self._at(x_new, lambda t: self._bands.limits(t, level, kind), 2)
        return lower, upper

    @cached_property
    def fitted(self) -> Floats:
        return self._sample.in_input_order(self._to_y(self._eta))

    @cached_property
    def residuals(self) -> Floats:
        return self.y - self.fitted

    @cached_property
    def weights(self) -> Floats:
        """How much each row counts, from 1 on the curve to 0 far from it."""
        points = self._method.cloud.points
        weights = self._family.weight(points.z, self._eta, points.sigma, self.alpha)
        return self._sample.in_input_order(weights)

    @cached_property
    def is_outlier(self) -> Mask:
        return self._sample.in_input_order(self._flagged, False)

    def outliers(self) -> pd.DataFrame:
        """The flagged rows: place in the input (from 0), x (or x1, x2), y, fit, z and weight."""
        rows = np.flatnonzero(self.is_outlier)
        z = self._sample.in_input_order(self._z)
        columns = (
            {"x": self.x}
            if self.predictors == 1
            else dict(zip(("x1", "x2"), self.x.T, strict=True))
        )
        columns |= {"y": self.y, "fit": self.fitted, "z": z, "weight": self.weights}
        return pd.DataFrame(
            {"row": rows} | {name: all[rows] for name, all in columns.items()}
        ).infer_objects()

    @cached_property
    def notes(self) -> list[str]:
        found = notes.second_looks(self._context, self.alpha, self._z, self._flagged)
        unsettled = "The fit did not converge, so the curve may be off. Try more smoothing."
        return [*self._sample.notes, *found, *([] if self.converged else [unsettled])]

    @cached_property
    def edf(self) -> float:
        """Effective degrees of freedom: the trace of the weighted smoother."""
        return self.edf_at(self.smoothing)

    def edf_at(self, smoothing: float) -> float:
        """The degrees of freedom that this fit would have at another smoothing."""
        return float(leverage(self._method, self.alpha, smoothing / self._unit)[0].sum())

    @cached_property
    def smoothing_range(self) -> tuple[float, float]:
        """From clearly too rough to nearly a polynomial: the ends of a logarithmic slider."""
        method, n = self._context.method(1), len(self._sample.t)
        roughest = min(
            max((4, 2.8)[self.predictors - 1] * self._context.pilot.curve.edf, 60), 0.7 * n
        )
        stiffest = 3.7 if (self.method, self.predictors) == ("spline", 2) else 0
        low, high = (method.smoothing_for(edf) * self._unit for edf in (roughest, stiffest))
        high *= 0.3 if self.method == "kernel" else 1
        return min(low, self.smoothing / 2), max(high, self.smoothing * 2)

    def cross_validation(self, smoothings: ArrayLike | None = None) -> pd.DataFrame:
        """Robust leave-one-out error at each smoothing: columns smoothing, edf and score.

        The score is the mean of a bounded loss at one common scale, so that rejecting points earns
        nothing. It is about 1 for a perfect curve on clean data.
        """
        grid = np.geomspace(*self.smoothing_range, 25) if smoothings is None else smoothings
        rows = []
        for smoothing in np.atleast_1d(grid):
            eta = self.refit(smoothing=smoothing)._eta
            rows.append(
                (
                    smoothing,
                    *validation_score(self._method, self.alpha, smoothing / self._unit, eta),
                )
            )
        return pd.DataFrame(rows, columns=["smoothing", "edf", "score"])

    def __reduce__(self) -> tuple[type, tuple]:
        return CurveFit, (self._context, self.alpha, self.smoothing, self._classical)

    def __repr__(self) -> str:
        name = "lam" if self.method == "spline" else "bandwidth"
        law = "" if self.family == "normal" else f" ({self.family})"
        flagged = self._flagged.sum()
        lines = [
            f"DPD {self.method} fit{law} to {len(self._z):,} points, {flagged:,} flagged",
            f"  alpha {self.alpha:.3g}, {name} {self.smoothing:.3g}, edf {self.edf:.1f}, "
            f"scale {self.scale:.3g}{' (varies with x)' if self.scale_varies else ''}",
        ]
        return "\n".join(lines + [f"  Note: {note}" for note in self.notes])

    @cached_property
    def _eta(self) -> Floats:
        return self._curve(self._sample.t)

    @cached_property
    def _sigma(self) -> Floats:
        """The noise at each point; for counts, as a multiple of their law's."""
        context = self._context
        return context.shape * (context.start.sigma if context.counts else context.sigma)

    @cached_property
    def _z(self) -> Floats:
        """Standardised residuals."""
        return self._family.standardise(self._sample.z, self._eta, self._sigma)

    @cached_property
    def _flagged(self) -> Mask:
        z, rough = self._sample.z, self._context.start.rough
        # The residual of a point that is set aside also holds the curve's own error.
        spread = np.sqrt(1 + min(rough.curve.edf / len(z), 0.1))
        flagged = self._family.flag(z, self._eta, spread * self._sigma, rough.freedom)
        if self.family == "bernoulli":  # wrong answers keep even a robust curve off 0 and 1
            flagged |= rough.trust < 0.1
        return flagged & (np.abs(z - self._family.mean(self._eta)) > 100 * EXACT)

    @cached_property
    def _bands(self) -> Bands:
        smoothing, retained = self.smoothing / self._unit, outliers.retained(self._z, self._flagged)
        return Bands(self._context, self._method, self.alpha, smoothing, self._curve, retained)

    def _to_y(self, eta: Floats) -> Floats:
        return self._sample.to_y(self._family.mean(eta))

    def _at(self, x_new: ArrayLike, function: Callable[[Floats], Floats], *rows: int) -> Floats:
        """The function's values, in so many rows, with NaN where a position is missing."""
        single = np.ndim(x_new) == 0 or (self.predictors == 2 and np.shape(x_new) == (2,))
        t = self._sample.to_t(np.array([x_new]) if single else x_new)
        usable = np.isfinite(t) if t.ndim == 1 else np.isfinite(t).all(axis=1)
        values = np.full((*rows, len(t)), np.nan)
        if usable.any():
            values[..., usable] = function(t[usable])
        return values.T[0] if single else values

    def _check_smoothing(self, smoothing: object) -> float:
        name = "lam" if self.method == "spline" else "bandwidth"
        if isinstance(smoothing, timedelta | np.timedelta64) and self._sample.axes[0].in_days:
            smoothing = pd.Timedelta(smoothing) / pd.Timedelta(days=1)
        if not 0 < (value := check_number(smoothing, name, 0, np.inf)) < np.inf:
            raise InputError(f'{name} must be "auto" or a finite number above 0, not {value:g}.')
        return value


def _is_auto(value: object) -> bool:
    return isinstance(value, str) and value == "auto"
