"""The automatic alpha and smoothing."""

from collections.abc import Callable

import numpy as np

from dpd_core.curves.method import Method
from dpd_core.curves.pilot import Pilot
from dpd_core.divergence import weight
from dpd_core.inputs import Floats

ALPHAS = np.array(
    [0, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.13, 0.16, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5, 0.6, 0.8, 1]
)


def evenly(values: Floats, most: int) -> Floats:
    """At most so many of the values, at even steps from the first to the last."""
    if len(values) <= most:
        return values
    return values[np.linspace(0, len(values) - 1, most).round().astype(int)]


def choose_alpha(pilot: Pilot, sigma: float) -> float:
    """The alpha of least estimated error: the curve's variance plus the outliers' squared pull."""
    n = len(pilot.trust)
    u, doubt = pilot.residuals * (pilot.sigma / sigma), 1 - pilot.trust
    risks = []
    for alpha in ALPHAS:
        w = weight(u, alpha)
        psi, steepness = u * w, max(np.mean(w * (1 - alpha * u**2)), 0.05)
        variance = pilot.curve.edf / n * np.mean(psi**2)
        risks.append((variance + np.mean(doubt * psi) ** 2) / steepness**2)
    return float(ALPHAS[np.argmin(risks)])


def choose_smoothing(method: Method, pilot: Pilot, t: Floats, alpha: float) -> float:
    """The smoothing at which the method comes closest to the pilot.

    The pilot is a posterior mean, so the closest curve has the least expected squared error.
    """
    probes = evenly(t, 100)
    target = pilot.curve(probes)

    def distance(log_smoothing: float) -> float:
        value = method.linear(alpha, float(np.exp(log_smoothing)), probes).value
        return float(np.log(np.mean((value - target) ** 2) + (1e-3 * pilot.sigma) ** 2))

    centre, rougher = (np.log(method.smoothing_for(pilot.curve.edf * k + 1)) for k in (1, 1.4))
    return float(np.exp(_descend(distance, centre, max(centre - rougher, 0.2))))


def _descend(cost: Callable[[float], float], start: float, stride: float) -> float:
    """Walk downhill in strides, then take the bottom of the parabola through the last three."""
    costs = [cost(start + k * stride) for k in (-1, 0, 1)]
    for _ in range(30):
        if costs[2] < min(costs[0], costs[1] - 1e-3):
            start += stride
            costs = [*costs[1:], cost(start + stride)]
        elif costs[0] < costs[1] - 1e-3:
            start -= stride
            costs = [cost(start - stride), *costs[:2]]
        else:
            break
    bend = max(costs[0] - 2 * costs[1] + costs[2], 0.01)
    return start + stride * float(np.clip((costs[0] - costs[2]) / (2 * bend), -0.5, 0.5))
