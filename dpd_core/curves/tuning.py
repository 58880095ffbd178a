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
    curve, n, ratio = pilot.curve, len(pilot.trust), pilot.sigma / sigma
    some, doubtful = evenly(np.arange(n), 20_000), np.flatnonzero(pilot.trust < 0.99)
    u, trust, far = ratio * pilot.residuals[some], pilot.trust[some], pilot.residuals[doubtful]
    shape = pilot.shape(curve.t[doubtful])
    # Where the curve is uncertain it may start out nearer to the outliers, and then slide on.
    slack = np.sqrt(curve.variance[doubtful]) / shape
    near = ratio * np.sign(far) * np.maximum(np.abs(far) - slack, np.abs(far) / 2)
    pulls = curve.responses(
        doubtful, (1 - pilot.trust[doubtful]) / shape * near * weight(near, ALPHAS[:, None]), some
    )
    risks = []
    for alpha, pull in zip(ALPHAS, pulls, strict=True):
        psi, steepness = _score(u, alpha)
        variance = np.mean(trust * psi**2)
        if pilot.coarse:
            steepness, variance = (1 + alpha) ** -1.5, (1 + 2 * alpha) ** -1.5
        variance *= 0.75 * curve.edf / n * pilot.persistence
        risks.append((variance + np.mean(pull**2)) / steepness**2)
    # The estimates are noisy, so a larger alpha has to earn its place.
    return float(ALPHAS[np.argmin(np.array(risks) * (1 + 3 * ALPHAS / n**0.5))])


def choose_smoothing(method: Method, pilot: Pilot, t: Floats, alpha: float, sigma: float) -> float:
    """The smoothing of least mean squared error, were the pilot the true curve."""
    count = int(np.clip(3 * pilot.curve.edf, 100, 1000))
    probes = np.append(evenly(t, count), evenly(pilot.features, 100))
    count = min(count, len(t))
    truth, allowed = pilot.curve(probes), pilot.sigma * pilot.shape(probes[count:])
    noise = noise_level(pilot, alpha, sigma)

    def risk(log_smoothing: float) -> float:
        fit = method.linear(alpha, float(np.exp(log_smoothing)), probes)
        bias = fit.expected - truth
        error = np.mean(bias[:count] ** 2 + noise * fit.variance[:count])
        # A robust fit that misses a narrow feature by much more than σ lets go of it altogether.
        missed = np.max(np.abs(bias[count:]) / allowed, initial=1)
        return float(np.log(error * missed**2))

    centre, rougher = (np.log(method.smoothing_for(pilot.curve.edf * k + 1)) for k in (0.8, 1))
    return float(np.exp(_descend(risk, centre, max(centre - rougher, 0.15 * method.power))))


def noise_level(pilot: Pilot, alpha: float, sigma: float) -> float:
    """σ²·mean ψ²/mean ψ′, which turns a linearised fit's variance into the real one."""
    psi, steepness = _score(pilot.residuals * (pilot.sigma / sigma), alpha)
    # Residuals fall short of the noise that the pilot has absorbed, or that rounding hides.
    squares = max(np.mean(psi**2), (pilot.sigma / sigma) ** 2 * steepness * (1 + alpha) ** -1.5)
    return float(sigma**2 * pilot.persistence * squares / steepness)


def _score(u: Floats, alpha: float) -> tuple[Floats, float]:
    """ψ(u) = u·weight(u), and the mean of its derivative."""
    w = weight(u, alpha)
    return u * w, max(float(np.mean(w * (1 - alpha * u**2))), 0.05)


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
