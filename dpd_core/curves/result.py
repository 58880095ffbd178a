"""A fitted curve. Whatever costs time is worked out when it is first asked for."""

from collections.abc import Callable
from datetime import timedelta
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from dpd_core.curves import bands, notes, outliers
from dpd_core.curves.context import Context
from dpd_core.curves.pilot import EXACT
from dpd_core.curves.tuning import evenly, noise_level
from dpd_core.divergence import loss
from dpd_core.inputs import Floats, InputError, Mask, check_choice, check_number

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
        plain: bool = False,
    ) -> None:
        self._context, self._sample, self._pilot = context, context.sample, context.pilot
        self.x, self.y = self._sample.x, self._sample.y
        self.alpha = context.best_alpha if _is_auto(alpha) else check_number(alpha, "alpha", 0, 1)
        self._weighted = context.weighted(self.alpha) and not plain
        self._points, self._method = context.bound(self._weighted)
        self.method = self._method.name
        self._unit = self._sample.x_range if self.method == "kernel" else 1.0
        if _is_auto(smoothing):
            smoothing = context.best_smoothing(self.alpha, self._weighted) * self._unit
        self.smoothing = self._check_smoothing(smoothing)
        self.lam = self.smoothing if self.method == "spline" else None
        self.bandwidth = self.smoothing if self.method == "kernel" else None
        self.scale = context.sigma * self._sample.y_unit
        self.scale_varies = self._pilot.varies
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

    def least_squares(self, smoothing: float | Auto | None = None) -> "CurveFit":
        """This fit's twin: alpha = 0 at constant scale, and the same smoothing unless given."""
        return CurveFit(self._context, 0, self.smoothing if smoothing is None else smoothing, True)

    def predict(self, x_new: ArrayLike) -> Floats:
        """The curve at new positions; NaN where one is missing."""
        return self._at(x_new, lambda t: self._sample.to_y(self._curve(t)))

    __call__ = predict

    def scale_at(self, x_new: ArrayLike) -> Floats:
        """The standard deviation of the clean noise at new positions."""
        return self._at(x_new, lambda t: self.scale * self._pilot.shape(t))

    def band(
        self, x_new: ArrayLike, level: float = 0.95, kind: str = "pointwise"
    ) -> tuple[Floats, Floats]:
        """Lower and upper limits for the curve at each position ("pointwise"), for the whole
        curve at once ("simultaneous"), or for a new clean point ("prediction")."""
        level = check_number(level, "level", 1e-6, 1 - 1e-9)
        centre, error = self.predict(x_new), self._at(x_new, self._standard_error)
        if check_choice(kind, "kind", bands.KINDS) == "prediction":
            retained = self._z[~self._flagged] / np.sqrt(1 - min(self.edf / len(self._z), 0.5))
            lower, upper = bands.prediction_reach(level, self._freedom, retained)
            error = np.hypot(error, self.scale_at(x_new))
        else:
            upper = (
                bands.pointwise_reach(level, self._freedom)
                if kind == "pointwise"
                else bands.simultaneous_reach(level, self._freedom, self._pilot.curve.edf)
            )
            lower = -upper
        return centre + lower * error, centre + upper * error

    @cached_property
    def fitted(self) -> Floats:
        return self._sample.in_input_order(self._sample.to_y(self._eta))

    @cached_property
    def residuals(self) -> Floats:
        return self.y - self.fitted

    @cached_property
    def weights(self) -> Floats:
        """How much each row counts, from 1 on the curve to 0 far from it."""
        return self._sample.in_input_order(self._weights_at(self._eta))

    @cached_property
    def is_outlier(self) -> Mask:
        return self._sample.in_input_order(self._flagged, False)

    def outliers(self) -> pd.DataFrame:
        """The flagged rows: position in the input (from 0), x, y, fit, z and weight."""
        rows = np.flatnonzero(self.is_outlier)
        z = self._sample.in_input_order(self._z)
        columns = {"x": self.x, "y": self.y, "fit": self.fitted, "z": z, "weight": self.weights}
        return pd.DataFrame({"row": rows} | {name: all[rows] for name, all in columns.items()})

    @cached_property
    def notes(self) -> list[str]:
        found = notes.second_looks(self._sample, self._pilot, self.alpha, self._z, self._flagged)
        unsettled = "The fit did not converge, so the curve may be off. Try more smoothing."
        return [*self._sample.notes, *found, *([] if self.converged else [unsettled])]

    @cached_property
    def edf(self) -> float:
        """Effective degrees of freedom: the trace of the weighted smoother."""
        return self.edf_at(self.smoothing)

    def edf_at(self, smoothing: float) -> float:
        """The degrees of freedom that this fit would have at another smoothing."""
        return float(self._leverage(smoothing).sum())

    @cached_property
    def smoothing_range(self) -> tuple[float, float]:
        """From clearly too rough to nearly a polynomial: the ends of a logarithmic slider."""
        method, n = self._context.bound(self._pilot.varies)[1], len(self._sample.t)
        roughest = min(max(8 * self._pilot.curve.edf, 60), 0.7 * n)
        low, high = (method.smoothing_for(edf) * self._unit for edf in (roughest, 0))
        high *= 0.3 if self.method == "kernel" else 1
        return min(low, self.smoothing / 2), max(high, self.smoothing * 2)

    def cross_validation(self, smoothings: ArrayLike | None = None) -> pd.DataFrame:
        """Robust leave-one-out error at each smoothing: columns smoothing, edf and score.

        The score is the mean of a bounded loss at one common scale, so that rejecting points earns
        nothing. It is about 1 for a perfect curve on clean data.
        """
        grid = np.geomspace(*self.smoothing_range, 25) if smoothings is None else smoothings
        rows, alpha = [], max(self.alpha, 0.25)
        for smoothing in np.atleast_1d(grid):
            z, leverage = self.refit(smoothing=smoothing)._z, self._leverage(smoothing)
            bounded = loss(z / np.maximum(1 - leverage, 1e-3), alpha).mean()
            rows.append(
                (smoothing, leverage.sum(), bounded / (2 / alpha * (1 - (1 + alpha) ** -0.5)))
            )
        return pd.DataFrame(rows, columns=["smoothing", "edf", "score"])

    def __repr__(self) -> str:
        name = "lam" if self.method == "spline" else "bandwidth"
        lines = [
            f"DPD {self.method} fit to {len(self._z):,} points, {self._flagged.sum():,} flagged",
            f"  alpha {self.alpha:.3g}, {name} {self.smoothing:.3g}, edf {self.edf:.1f}, "
            f"scale {self.scale:.3g}{' (varies with x)' if self.scale_varies else ''}",
        ]
        return "\n".join(lines + [f"  Note: {note}" for note in self.notes])

    @cached_property
    def _eta(self) -> Floats:
        return self._curve(self._sample.t)

    @cached_property
    def _z(self) -> Floats:
        """Standardised residuals."""
        return (self._sample.z - self._eta) / (self._context.sigma * self._context.shape)

    @cached_property
    def _flagged(self) -> Mask:
        # The residual of a point that is set aside also holds the curve's own error.
        spread = np.sqrt(1 + min(self._pilot.curve.edf / len(self._z), 0.1))
        visible = np.abs(self._sample.z - self._eta) > 100 * EXACT
        return outliers.flag(self._z * visible / spread, self._freedom)

    @property
    def _freedom(self) -> float:
        """Degrees of freedom behind the estimate of σ."""
        return max((self._pilot.trust.sum() - self._pilot.curve.edf) / self._pilot.persistence, 3)

    def _weights_at(self, eta: Floats) -> Floats:
        return self._context.family.weight(self._points.z, eta, self._points.sigma, self.alpha)

    def _leverage(self, smoothing: float) -> Floats:
        t = self._sample.t
        probes = np.unique(evenly(t, 300))
        reach = self._method.linear(self.alpha, smoothing / self._unit, probes).reach
        points = self._points
        stiffness = self._context.family.stiffness(points.z, points.start, points.sigma, self.alpha)
        return np.minimum(points.mass * stiffness * np.interp(t, probes, reach), 1)

    def _standard_error(self, t: Floats) -> Floats:
        """The root of the expected squared error under the pilot's posterior, which counts bias,
        or of the fit's own variance where that is larger."""
        pilot, unit = self._pilot, self._context.sigma**2 * self._pilot.persistence
        expected = unit * pilot.curve.variance_at(t) + (self._curve(t) - pilot.curve(t)) ** 2
        own = self._method.linear(self.alpha, self.smoothing / self._unit, t).variance
        own *= noise_level(pilot, self.alpha, self._context.sigma)
        if pilot.varies and not self._weighted:
            own *= pilot.shape(t) ** 2
        return self._sample.y_unit * np.sqrt(np.maximum(expected, own))

    def _at(self, x_new: ArrayLike, function: Callable[[Floats], Floats]) -> Floats:
        t = self._sample.to_t(x_new if np.ndim(x_new) else [x_new])
        values, usable = np.full(len(t), np.nan), np.isfinite(t)
        if usable.any():
            values[usable] = function(t[usable])
        return values if np.ndim(x_new) else values[0]

    def _check_smoothing(self, smoothing: object) -> float:
        name = "lam" if self.method == "spline" else "bandwidth"
        if isinstance(smoothing, timedelta | np.timedelta64) and self._sample.epoch is not None:
            smoothing = pd.Timedelta(smoothing) / pd.Timedelta(days=1)
        if not 0 < (value := check_number(smoothing, name, 0, np.inf)) < np.inf:
            raise InputError(f'{name} must be "auto" or a finite number above 0, not {value:g}.')
        return value


def _is_auto(value: object) -> bool:
    return isinstance(value, str) and value == "auto"
