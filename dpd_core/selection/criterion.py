"""The formulas of the focused information criterion. Variances here are already divided by n."""

from typing import NamedTuple

import numpy as np
from scipy import special

from dpd_core.distributions.law import FittedLaw
from dpd_core.distributions.objective import central_differences, stencil
from dpd_core.distributions.path import Path
from dpd_core.inputs import Floats
from dpd_core.selection.empirical import Z_95, Empirical
from dpd_core.selection.foci import Focus


class Parametric(NamedTuple):
    """A model's estimate of the focus at each alpha."""

    value: Floats
    variance: Floats  # v_pm/n
    covariance: Floats  # v_c/n, with the nonparametric estimate


def parametric(focus: Focus, path: Path, empirical_influence: Floats) -> Parametric:
    """The delta method: IF_pm = (∂μ/∂θ)ᵀ·IF. `empirical_influence` is `SortedSample.summarised`."""
    nearby, steps = stencil(path.family, path.theta, 1e-4)
    values = focus.of_law(FittedLaw(path.family, path.frame, nearby))
    gradient = np.where(path.estimated[..., None], central_differences(values, steps), 0)
    variance = (gradient.mT @ path.covariance @ gradient)[:, 0, 0]
    covariance = (gradient[..., 0] * (path.summary_influence @ empirical_influence)).sum(axis=1)
    return Parametric(values[0, :, 0], variance, covariance / path.sample.n)


def fic_score(bias: Floats, variance: Floats, bias_variance: Floats) -> Floats:
    """max(0, b² − κ/n) + v/n: b² overstates the squared bias by the variance of b."""
    return np.maximum(0, bias**2 - bias_variance) + variance


def averaging_weights(fic: Floats, fic_np: float, prior: Floats, sharpness: float) -> Floats:
    """prior·exp(−c·FIC/FIC_np), scaled to sum to 1."""
    excess = fic - fic.min()
    weights = prior * (np.exp(-sharpness * excess / fic_np) if fic_np else excess == 0)
    return weights / weights.sum()


def nonparametric_interval(
    value: float, groups: list[Empirical], level: float
) -> tuple[float, float]:
    """An interval for one group's focus, or for the first group's minus the second's.

    It is never narrower than ±z·se, which alone covers too little when the influence values are
    skewed (a standard deviation, a small share) or the estimate moves in steps.
    """
    parts = [
        sign * group.influence / group.influence.size
        for sign, group in zip((1, -1), groups, strict=False)
    ]
    terms = np.concatenate(parts)
    z = special.ndtri((1 + level) / 2)
    se = np.sqrt(terms @ terms)
    # A margin may end exactly on a tied value, which rounding must not put outside.
    margin = max(group.margin for group in groups) * z / Z_95 * (1 + 1e-9)
    if se == 0:
        return value - margin, value + margin
    terms /= se
    squares = terms**2
    # Satterthwaite's degrees of freedom for se², and the Cornish–Fisher shift of a t statistic.
    freedom = min(terms.size - 1, 2 / max(float(squares @ squares) - 1 / terms.size, 1e-12))
    t = special.stdtrit(freedom, (1 + level) / 2)
    shift = (squares @ terms) * (2 * z**2 + 1) / 6
    below, above = se * (t - min(shift, 0)), se * (t + max(shift, 0))
    return value - max(below, margin), value + max(above, margin)
