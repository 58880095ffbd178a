"""Root–unroot: bin the values, take square roots, smooth them by a DPD curve, and square."""

from functools import cached_property, lru_cache

import numpy as np
from scipy import stats

from dpd_core.curves import CurveFit, fit_kernel, fit_spline
from dpd_core.densities.prepared import Prepared
from dpd_core.densities.route import CAUTION, Estimate, Steps, best_width
from dpd_core.inputs import Floats

# E√(Q + 1/4) for a Poisson count Q, by its mean.
_MEANS = np.linspace(0, 4, 161) ** 2
_EXPECTED_ROOTS = stats.poisson.pmf(np.arange(60), _MEANS[:, None]) @ np.sqrt(np.arange(60) + 0.25)


def unroot(roots: Floats) -> Floats:
    """The mean count whose √(count + 1/4) averages `roots`.

    From a few counts on this is roots². Plain squaring would put a quarter of a value into every
    empty bin, and with it mass into every gap and tail.
    """
    excess = np.interp(roots, _EXPECTED_ROOTS, _EXPECTED_ROOTS**2 - _MEANS)
    return np.where(roots > _EXPECTED_ROOTS[0], np.maximum(roots**2 - excess, 0), 0)


class RootUnroot:
    """The binned data with their smoother, DPD-P1 or DPD-P2.

    The smoother sees √(count + 1/4) with σ = 1/2, which is the same fit as √(T/n) times those
    with σ = √(T/4n).
    """

    def __init__(self, data: Prepared, kernel: bool, bins: int) -> None:
        self.data, self.kernel = data, kernel
        self.power = 1 if kernel else 4
        self.edges = data.edges(bins)
        self.widths = np.diff(self.edges)
        self.centres = self.edges[:-1] + self.widths / 2
        self.bins = self.widths.size
        self.grid = np.linspace(0, 1, max(4 * self.bins, 1000) + 1)
        self.counts = data.counts(self.edges)
        self.curve = self._smoother(self.counts)

    def estimate(self, alpha: float, smoothing: float) -> Estimate:
        own = smoothing / self.data.length if self.kernel else smoothing
        fit = self.curve.refit(alpha=alpha, smoothing=own)
        factor = np.sqrt(self.bins / self.data.n)
        edges = self.data.from_unit(self.edges)
        steps = Steps(
            edges, self.counts, factor * fit.y, factor * fit.fitted, fit.weights, factor / 2
        )
        return Estimate(self.grid, unroot(fit.predict(self.grid)), fit.converged, steps)

    def automatic(self, alpha: float) -> float:
        smoothing = self._smoothing(self._best_width)
        # The DPD loss curves less than the square by this factor, so the penalty must too.
        return smoothing * self.data.length if self.kernel else smoothing * (1 + alpha) ** -1.5

    def _smoother(self, counts: Floats) -> CurveFit:
        # An end bin of rounded data may differ in width; scale its count to the others'.
        roots = np.sqrt(counts * np.median(self.widths) / self.widths + 0.25)
        smoother = fit_kernel if self.kernel else fit_spline
        return smoother(self.centres, roots, 0, self._smoothing(0.1), scale=0.5)

    def _smoothing(self, width: float) -> float:
        """The lam, or the bandwidth on [0, 1], that averages over about this width."""
        return 1.5 * width if self.kernel else width**4

    @cached_property
    def _best_width(self) -> float:
        counts = self.data.counts(self.edges, heaps=False)
        curve = self._smoother(counts) if self.data.heaps.size else self.curve
        n = counts.sum()

        def cross_validation(width: float) -> float:
            """∫ f² − (2/n) Σ f₋ᵢ(Xᵢ); each value adds about edf/n to f at its own place."""
            fit = curve.refit(smoothing=self._smoothing(width))
            f = unroot(fit.fitted) + 1e-12
            f /= f @ self.widths
            return float(f**2 @ self.widths - 2 * (counts @ f - CAUTION * fit.edf) / n)

        widest = min(0.6 / self.data.typical_density, 1)
        return best_width(cross_validation, max(widest, 1 / self.bins), 0.6 / self.bins)
