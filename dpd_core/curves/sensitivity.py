"""How much a curve depends on its tuning."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dpd_core.curves.result import CurveFit
from dpd_core.curves.sample import Sample
from dpd_core.curves.thinning import evenly
from dpd_core.inputs import Floats

ALPHAS = np.array([0, 0.02, 0.05, 0.1, 0.15, 0.25, 0.5, 0.75, 1])


@dataclass(frozen=True, repr=False)
class Sensitivity:
    """Curves over alpha, a map over alpha and smoothing, and what they come to."""

    x: NDArray
    alphas: Floats
    fan: Floats  # one curve on x for each alpha, at the fit's smoothing
    smoothings: Floats
    surface: Floats  # (alpha, smoothing): RMS distance from the truth, or else from the fit
    verdict: str

    def __repr__(self) -> str:
        return self.verdict


def sensitivity(fit: CurveFit, truth: Callable[[NDArray], ArrayLike] | None = None) -> Sensitivity:
    """Refit over a range of alpha and smoothing, and say where and by how much the curve moves.

    >>> from dpd_core import fit_spline
    >>> x = np.linspace(0, 1, 80)
    >>> fit = fit_spline(x, x + np.random.default_rng(0).normal(0, 0.1, 80))
    >>> sensitivity(fit).surface.shape
    (9, 11)
    """
    sample = fit._sample
    size = int(np.clip(8 * fit.edf, 200, 2000))
    # Distances are measured where the data are: in a gap, any curve is a guess.
    probes = evenly(sample.t, size)
    t = np.linspace(0, 1, size) if fit.predictors == 1 else probes
    x, at = sample.to_x(t), sample.to_x(probes)
    centre = fit.predict(at)
    reference = centre if truth is None else np.asarray(truth(at), dtype=float)
    smoothings = np.geomspace(*fit.smoothing_range, 11)

    def distance(alpha: float, smoothing: float) -> float:
        curve = fit.refit(alpha=alpha, smoothing=smoothing).predict(at)
        return float(np.sqrt(np.mean((curve - reference) ** 2)))

    # One smoothing at a time, since its fits share their knots.
    surface = np.array([[distance(alpha, value) for alpha in ALPHAS] for value in smoothings]).T
    fan = [fit.refit(alpha=alpha) for alpha in ALPHAS]

    # Reasonable settings: at least the robustness that the data call for, and a window from
    # two thirds to one and a half times as wide.
    least_alpha = fit._context.best_alpha
    others = [other for other in fan if other.alpha >= least_alpha]
    others += [fit.refit(smoothing=fit.smoothing * 1.5 ** (k * fit._method.power)) for k in (-1, 1)]
    tuning = np.max([np.abs(other.predict(at) - centre) for other in others], axis=0)
    pull = np.abs(fan[0].predict(at) - fit.refit(alpha=max(fit.alpha, least_alpha)).predict(at))
    lower, upper = fit.band(at, kind="simultaneous")
    verdict = _verdict(sample, probes, tuning, pull, (upper - lower) / 2)
    return Sensitivity(
        x,
        ALPHAS.copy(),
        np.array([other.predict(x) for other in fan]),
        smoothings,
        surface,
        verdict,
    )


def _verdict(sample: Sample, t: Floats, tuning: Floats, pull: Floats, margin: Floats) -> str:
    def where(shift: Floats) -> str:
        peak = np.argmax(shift)
        return f"{float(f'{shift[peak]:.2g}'):g} near x = {sample.describe_x(t[peak])}"

    if np.all(tuning <= margin):
        matters, size = "hardly matters", f"at most {where(tuning)}, within"
    else:
        matters, size = "matters", f"up to {where(tuning * (tuning > margin))}, beyond"
    first = f"The tuning {matters}: reasonable settings move the curve by {size} its uncertainty"
    if np.all(pull <= margin):
        return f"{first}, and least squares (α = 0) gives much the same curve."
    return f"{first}, while least squares (α = 0) is off by up to {where(pull)}."
