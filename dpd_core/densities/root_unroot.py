"""Root–unroot: bin the values, take square roots, smooth them by a DPD curve, and square."""

import numpy as np
from numpy.typing import NDArray
from scipy import stats
from scipy.interpolate import CubicSpline

from dpd_core.curves import CurveFit, fit_kernel, fit_spline
from dpd_core.densities.prepared import MAX_BINS, MIN_BINS, Prepared
from dpd_core.densities.route import Estimate, Steps, best_width
from dpd_core.densities.ties import excess
from dpd_core.inputs import Floats, check_number
from dpd_core.lazy import cached_property

# The standard deviation of √(count + 1/4), and how many of them noise alone does not reach.
SIGMA, BEYOND_NOISE = 0.5, 4.5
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
        self.edges = data.edges(round(check_number(bins, "bins", MIN_BINS, MAX_BINS)))
        self.widths = np.diff(self.edges)
        self.centres = self.edges[:-1] + self.widths / 2
        self.bins = self.widths.size
        self.grid = np.linspace(0, 1, max(4 * self.bins, 1000) + 1)
        self.counts = data.counts(self.edges)
        # The counts without heaps and lone spikes. An end bin may be the top of a steep slope.
        self.plain = data.counts(self.edges, heaps=False)
        self.plain[1:-1] -= excess(self.plain)[1:-1]
        self._curves: dict[float, CurveFit] = {}

    def estimate(self, alpha: float, smoothing: float) -> Estimate:
        own = smoothing / self.data.length if self.kernel else smoothing
        # Where the smoother is too stiff for a real peak, the known σ would reject the peak.
        for sigma in SIGMA * 2.0 ** np.arange(16):
            if sigma not in self._curves:
                self._curves[sigma] = self._smoother(self.counts, sigma)
            fit = self._curves[sigma].refit(alpha=alpha, smoothing=own)
            if alpha == 0 or self._keeps_peaks(fit, sigma):
                break
        unit = np.sqrt(self.bins / self.data.n)
        edges = self.data.from_unit(self.edges)
        spiked = (self.counts > self.plain) & (fit.residuals > 3.5 * SIGMA) & (fit.weights < 0.5)
        steps = Steps(
            edges, self.counts, unit * fit.y, unit * fit.fitted, fit.weights, spiked, unit * sigma
        )
        roots = CubicSpline(self.centres, fit.fitted, bc_type="natural")(self.grid)
        return Estimate(self.grid, unroot(roots), fit.converged, steps)

    def with_bins(self, bins: int) -> "RootUnroot":
        return RootUnroot(self.data, self.kernel, bins)

    def automatic(self, alpha: float) -> float:
        smoothing = self._smoothing(self._best_width)
        # The DPD loss curves less than the square by this factor, so the penalty must too.
        return smoothing * self.data.length if self.kernel else smoothing * (1 + alpha) ** -1.5

    def _keeps_peaks(self, fit: CurveFit, sigma: float) -> bool:
        """Whether the fit sets nothing aside but the spikes."""
        roots = self._roots(self.plain)
        if sigma == SIGMA:
            return bool(np.abs(roots - fit.fitted).max() < BEYOND_NOISE * SIGMA)
        # A bin that keeps most of its weight can still be lost, if it alone holds the fit up.
        lost = (np.minimum(roots, fit.refit(alpha=0).fitted) - fit.fitted).max()
        return bool(np.abs(roots - fit.fitted).max() < 1.5 * sigma and lost < 0.1 * roots.max())

    def _roots(self, counts: NDArray[np.intp]) -> Floats:
        # An end bin of rounded data may differ in width; scale its count to the others'.
        return np.sqrt(counts * self.widths[1] / self.widths + 0.25)

    def _smoother(self, counts: NDArray[np.intp], sigma: float) -> CurveFit:
        smoother = fit_kernel if self.kernel else fit_spline
        return smoother(self.centres, self._roots(counts), 0, self._smoothing(0.1), scale=sigma)

    def _smoothing(self, width: float) -> float:
        """The lam, or the bandwidth on [0, 1], that averages over about this width."""
        return 1.6 * width if self.kernel else width**4

    @cached_property
    def _best_width(self) -> float:
        curve, n = self._smoother(self.plain, SIGMA), self.plain.sum()
        if np.array_equal(self.plain, self.counts):
            self._curves[SIGMA] = curve

        def cross_validation(width: float) -> float:
            """∫ f² − (2/n) Σ f₋ᵢ(Xᵢ); each value adds about edf/n to f at its own place."""
            fit = curve.refit(smoothing=self._smoothing(width))
            f = unroot(fit.fitted) + 1e-12
            f /= f @ self.widths
            return float(
                f**2 @ self.widths - 2 * (self.plain @ f - self.data.caution * fit.edf) / n
            )

        return best_width(cross_validation, max(self.data.widest, 1 / self.bins), 0.3 / self.bins)
