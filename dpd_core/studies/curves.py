"""How far fitted curves are from the truth, and how often their bands hold it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from dpd_core.curves import CurveFit, fit_kernel, fit_spline
from dpd_core.curves.result import Auto
from dpd_core.data import CurveSample, simulate_curve
from dpd_core.inputs import Floats, check_choice
from dpd_core.studies.design import FEWEST_POINTS, Columns, Measures, Study, mean

LEAST_SQUARES, FIXED, AUTOMATIC = "least squares", "fixed alpha", "automatic alpha"


@dataclass(frozen=True, kw_only=True)
class CurveStudy(Study):
    """Least squares, each of `alphas` and the automatic alpha, at each contamination in `shares`.

    curve, n, noise, size, kind: as in `simulate_curve`.
    method: "spline" or "kernel", the latter with a local polynomial of `degree`.
    smoothing: `lam` or the bandwidth; with "auto" every estimator chooses its own.
    scale: as in `fit_spline`.

    The result's table has these means over the samples, each with its `_se`:
    error: the root mean squared distance from the true curve, over the range of x.
    coverage, width: the share of that range where the pointwise band holds the truth; its width.
    whole_coverage: how often the simultaneous band holds the whole curve.
    Least squares has no band here: ours draws on the robust fit, and would flatter it.
    """

    MEASURES = ("error", "coverage", "whole_coverage", "width", "alpha_used")

    curve: str = "wave"
    noise: float = 0.2
    method: str = "spline"
    degree: int = 2
    smoothing: float | Auto = "auto"
    scale: float | str = "auto"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice(self.method, "method", ("spline", "kernel"))
        # The simulator and the smoother check their own arguments, here and not in a worker.
        sample = self.sample(0, 0)
        self._fit(sample.x[:FEWEST_POINTS], sample.y[:FEWEST_POINTS])

    @property
    def estimators(self) -> list[tuple[str, float]]:
        return [(LEAST_SQUARES, 0.0), *((FIXED, a) for a in self.alphas), (AUTOMATIC, np.nan)]

    @property
    def seconds(self) -> float:
        # Tuning thins large samples, so their size adds little.
        each = 0.005 if self.method == "spline" else 0.018
        return 0.025 + each * len(self.estimators) + 3e-6 * self.n

    def sample(self, share: float, seed: int) -> CurveSample:
        """The sample behind a row of the result's `runs`."""
        return simulate_curve(self.curve, noise=self.noise, **self._sampling(share, seed))

    def fits(self, sample: CurveSample) -> list[CurveFit]:
        """The fit of each of the `estimators`."""
        automatic = self._fit(sample.x, sample.y)
        fixed = [automatic.refit(alpha=alpha, smoothing=self.smoothing) for alpha in self.alphas]
        return [automatic.least_squares(self.smoothing), *fixed, automatic]

    def measure(self, share: float, seed: int) -> Floats:
        sample = self.sample(share, seed)
        least_squares, *robust = self.fits(sample)
        rows: list[list[Any]] = [[curve_error(least_squares, sample), np.nan, np.nan, np.nan, 0.0]]
        grid = _grid(sample)
        truth = sample.truth(grid)
        for fit in robust:
            lower, upper = fit.band(grid, level=self.level)
            lowest, highest = fit.band(grid, level=self.level, kind="simultaneous")
            coverage = np.mean((lower <= truth) & (truth <= upper))
            whole = np.all((lowest <= truth) & (truth <= highest))
            width = np.mean(upper - lower)
            rows.append([curve_error(fit, sample), coverage, whole, width, fit.alpha])
        return np.array(rows, dtype=float)

    def summarise(self, measures: Measures) -> Columns:
        columns: Columns = {}
        for name in ("error", "coverage", "whole_coverage", "width"):
            columns |= mean(name, measures[name])
        return columns | {"alpha_used": measures["alpha_used"].mean()}

    def _fit(self, x: Floats, y: Floats) -> CurveFit:
        if self.method == "spline":
            return fit_spline(x, y, lam=self.smoothing, scale=self.scale)
        return fit_kernel(x, y, bandwidth=self.smoothing, degree=self.degree, scale=self.scale)


def curve_error(fit: CurveFit, sample: CurveSample) -> float:
    """The root mean squared distance of a fit from its sample's true curve, over the range of x."""
    grid = _grid(sample)
    return float(np.sqrt(np.mean((fit.predict(grid) - sample.truth(grid)) ** 2)))


def published_study(method: str, scale: float | str = 1.0) -> CurveStudy:
    """The experiment in Kuchibhotla and Basu's talk of 2015, which fixes the scale at 1."""
    smoothing = 2.5e-5 if method == "spline" else 0.27
    return CurveStudy(
        curve="parabola", noise=0.1, size=20.0,
        method=method, degree=0, smoothing=smoothing, scale=scale,
    )  # fmt: skip


def _grid(sample: CurveSample) -> Floats:
    return np.linspace(sample.x.min(), sample.x.max(), 101)
