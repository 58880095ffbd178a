"""Confidence and prediction bands."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from dpd_core.curves.context import Context
from dpd_core.curves.method import Method
from dpd_core.curves.points import Curve
from dpd_core.curves.thinning import through_some
from dpd_core.curves.tuning import noise_level
from dpd_core.inputs import Floats

KINDS = ("pointwise", "simultaneous", "prediction")
# By Rice's formula, the largest error along a spline is that of about so many independent
# errors for each degree of freedom; on a surface, of their square.
TESTS_PER_EDF = 6
# A quarter of the posterior variance stands for bias, spread evenly. That is traded for
# the bias where it is, whose estimate is itself smoothed and so falls short.
SAMPLING, BIAS = 0.75, 2.0
FEW_EVENTS = 15


@dataclass(frozen=True)
class Bands:
    context: Context
    method: Method
    alpha: float
    smoothing: float
    curve: Curve
    retained: Floats  # standardised residuals of the clean points

    def limits(self, t: Floats, level: float, kind: str) -> Floats:
        """A row of lower and a row of upper limits, on the scale of y."""
        context, pilot, counts = self.context, self.context.pilot, self.context.counts
        eta = self.curve(t)
        centre, error = self._centre_and_error(t, eta)
        if kind == "simultaneous":
            level **= 1 / (TESTS_PER_EDF**t.ndim * pilot.curve.edf)
        reach = np.array([[-1], [1]]) * special.stdtrit(pilot.freedom, (1 + level) / 2)
        if kind != "prediction":
            limits = centre + reach * error
            limits = np.array([np.minimum(limits[0], eta), np.maximum(limits[1], eta)])
            return context.sample.to_y(context.family.mean(limits))
        if counts:
            # The curve's error counts as that much more dispersion.
            dispersion = pilot.sigma**2 + counts.variance(centre) * np.minimum(error, 3) ** 2
            tails = (1 - level) / 2, (1 + level) / 2
            return np.array([counts.quantile(p, centre, dispersion) for p in tails])
        error = np.hypot(error, context.sigma * pilot.shape(t))
        return context.sample.to_y(eta + self._observed_reach(level, reach) * error)

    def noise(self, t: Floats) -> Floats:
        """The scale of the clean noise, in y's units."""
        context = self.context
        if context.counts:
            return context.start.sigma * np.sqrt(context.counts.variance(self.curve(t)))
        return context.sample.y_unit * context.sigma * context.start.rough.shape(t)

    def _centre_and_error(self, t: Floats, eta: Floats) -> tuple[Floats, Floats]:
        """On the link scale, the root of the pilot's squared error plus the fit's squared distance
        from it, or of the fit's own variance where that is larger."""
        pilot = self.context.pilot
        mean, most = pilot.curve(t), int(max(5000, 10 * pilot.curve.edf) / t.ndim)
        variance, own = (
            through_some(each, t, most) for each in (self._pilot_error, self._variance)
        )
        if self.context.counts:
            # Amid zeros a local fit runs far down the link scale, though its mean hardly moves.
            eta = np.clip(eta, mean - np.sqrt(variance), mean + np.sqrt(variance))
            own = np.minimum(own, 2 * variance)
        return eta, np.sqrt(np.maximum(variance + (eta - mean) ** 2, own))

    def _pilot_error(self, t: Floats) -> Floats:
        pilot = self.context.pilot
        variance = pilot.sigma**2 * pilot.persistence * pilot.curve.variance_at(t)
        if self.context.counts:  # a few events leave even the smoothness in doubt
            variance *= 1 + FEW_EVENTS / pilot.curve.weights.sum()
        return SAMPLING * variance + BIAS * pilot.curve.bias_at(t) ** 2

    def _variance(self, t: Floats) -> Floats:
        pilot, cloud = self.context.pilot, self.method.cloud
        variance = self.method.linear(self.alpha, self.smoothing, t, cloud.pilot).variance
        variance *= noise_level(pilot, cloud.family, self.alpha, cloud.sigma)
        return variance * pilot.shape(t) ** 2 if cloud.shape is None else variance

    def _observed_reach(self, level: float, normal: Floats) -> Floats:
        """Quantiles of the retained residuals, leaning on the normal's where few lie beyond."""
        tail, n = (1 - level) / 2, len(self.context.sample.z)
        if (beyond := tail * len(self.retained)) < 1:
            return normal
        observed = np.quantile(self.retained, [[tail], [1 - tail]], method="weibull")
        observed /= np.sqrt(1 - min(self.context.pilot.curve.edf / n, 0.5))
        return normal + beyond / (beyond + 2) * (observed - normal)
