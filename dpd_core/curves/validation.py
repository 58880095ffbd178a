"""Leverage, and the robust leave-one-out error that follows from it."""

import numpy as np

from dpd_core.curves.method import Method
from dpd_core.curves.thinning import through_some
from dpd_core.inputs import Floats


def leverage(method: Method, alpha: float, smoothing: float) -> tuple[Floats, Floats]:
    """Each point's leverage, and how far a unit pull on it moves the curve there."""
    points, family = method.cloud.points, method.cloud.family
    stiff = method.cloud.large and points.t.ndim == 1 and smoothing > method.smoothing_for(15)
    probes = 80 if stiff else 300  # wide windows are dear, and change slowly
    reach = points.mass * through_some(
        lambda t: method.linear(alpha, smoothing, t, method.cloud.pilot).reach, points.t, probes
    )
    stiffness = family.stiffness(points.z, points.start, points.sigma, alpha)
    return np.minimum(stiffness * reach, 1), reach


def validation_score(
    method: Method, alpha: float, smoothing: float, eta: Floats
) -> tuple[float, float]:
    """The degrees of freedom of the curve η, and its mean bounded loss at points left out."""
    points, family = method.cloud.points, method.cloud.family
    own, reach = leverage(method, alpha, smoothing)
    pull = family.terms(points.z, eta, points.sigma, alpha).slope
    without = eta - reach * pull / np.maximum(1 - own, 1e-3)
    bounded = max(alpha, 0.25)
    loss = family.terms(points.z, without, points.sigma, bounded).loss / points.sigma**2
    return float(own.sum()), float(loss.mean() / (2 / bounded * (1 - (1 + bounded) ** -0.5)))
