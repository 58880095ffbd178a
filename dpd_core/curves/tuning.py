"""The automatic alpha and smoothing."""

from collections.abc import Callable
from functools import cache

import numpy as np

from dpd_core.curves.families import Family
from dpd_core.curves.method import Method
from dpd_core.curves.pilot import Pilot
from dpd_core.curves.thinning import evenly
from dpd_core.inputs import Floats

ALPHAS = np.array(
    [0, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.13, 0.16, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5, 0.6, 0.8, 1]
)
SOME = 10_000  # points, of which means are taken


def choose_alpha(pilot: Pilot, family: Family, sigma: float) -> float:
    """The alpha of least estimated error: the curve's variance plus the outliers' squared pull."""
    curve, n = pilot.curve, len(pilot.z)
    some, doubtful = evenly(np.arange(n), SOME), np.flatnonzero(pilot.trust < 0.99)
    z, eta, shape = pilot.z[doubtful], curve.values[doubtful], pilot.shape(curve.t[doubtful])
    root = np.sqrt(family.information(eta, 0)) / shape
    # Where the curve is uncertain it may start out nearer to the outliers, and then slide on.
    far = pilot.residuals[doubtful]
    slack = np.minimum(np.sqrt(curve.variance[doubtful]), np.abs(far) / (2 * root))
    eta = eta + pilot.sigma * np.sign(far) * slack
    forces = np.array([family.score(z, eta, sigma * shape, alpha)[0] for alpha in ALPHAS])
    pulls = curve.responses(doubtful, (1 - pilot.trust[doubtful]) * root * forces, some)
    importance, score, risks = (
        family.information(curve.values[some], 0),
        _scorer(pilot, family, sigma),
        [],
    )
    for alpha, pull in zip(ALPHAS, pulls, strict=True):
        psi, steepness = score(alpha)
        variance = np.mean(pilot.trust[some] * psi**2)
        if pilot.coarse:
            steepness, variance = (1 + alpha) ** -1.5, (1 + 2 * alpha) ** -1.5
        variance *= 0.75 * curve.edf / n * pilot.persistence
        risks.append((variance + np.mean(importance * pull**2)) / steepness**2)
    # The estimates are noisy, so a larger alpha has to earn its place.
    return float(ALPHAS[np.argmin(np.array(risks) * (1 + 3 * ALPHAS / min(n, SOME) ** 0.5))])


def choose_smoothing(
    method: Method, pilot: Pilot, family: Family, alpha: float, sigma: float
) -> float:
    """The smoothing of least mean squared error, were the pilot the true curve."""
    t = pilot.curve.t
    some = evenly(
        t, int(np.clip(3 * pilot.curve.edf, 100 if len(t) < 2000 else 60, 1000 // t.ndim**2))
    )
    features = evenly(pilot.features, 100)
    probes, count = np.concatenate([some, _sharpest(pilot), features]), len(some)
    truth, noise = pilot.curve(probes), noise_level(pilot, family, alpha, sigma)
    importance = family.information(truth, 0)
    allowed = pilot.sigma * pilot.shape(probes) / np.sqrt(importance)
    plain = len(probes) - len(features)
    allowed[:plain] *= 2

    @cache
    def error_and_miss(log_smoothing: float) -> tuple[float, float]:
        fit = method.linear(alpha, float(np.exp(log_smoothing)), probes, pilot.curve)
        bias = fit.expected - truth
        error = np.mean((importance * (bias**2 + noise * fit.variance))[:count])
        return float(error), float(np.max(np.abs(bias) / allowed, initial=1))

    def risk(log_smoothing: float) -> float:
        # A robust fit that misses a feature by much more than σ lets go of it altogether.
        error, miss = error_and_miss(log_smoothing)
        return float(np.log(error * miss**2))

    centre, rougher = (np.log(method.smoothing_for(pilot.curve.edf * k + 1)) for k in (0.8, 1))
    stride = max(centre - rougher, 0.15 * method.power)
    if error_and_miss(centre)[1] > 1:  # then the risk may be level for a long way
        centre = min(centre - 0.7 * method.power * np.arange(12), key=risk)
    best = float(np.exp(_descend(risk, centre, stride)))
    # The risk is only a linear guess at whether the features hold, so try them.
    for smoothing in best * 0.7 ** (method.power * np.arange(4)) if len(features) else ():
        missed = np.abs(method.solve(alpha, smoothing).curve(features) - truth[plain:])
        if np.quantile(missed / allowed[plain:], 0.8) < 5:
            return float(smoothing)
    return best


def _sharpest(pilot: Pilot) -> Floats:
    """The few positions where smoothing would harm the pilot most."""
    t = evenly(pilot.curve.t, int(np.clip(10 * pilot.curve.edf, 300, 30_000)))
    return t[np.argsort(np.abs(pilot.curve.bias_at(t)) / pilot.shape(t))[-4:]]


def noise_level(pilot: Pilot, family: Family, alpha: float, sigma: float) -> float:
    """σ²·mean ψ²/mean ψ′, which turns a linearised fit's variance into the real one."""
    psi, steepness = _scorer(pilot, family, sigma)(alpha)
    squares = float(np.mean(psi**2))
    if family.name == "normal":
        # Residuals fall short of the noise that the pilot has absorbed, or that rounding hides.
        squares = max(squares, (pilot.sigma / sigma) ** 2 * steepness * (1 + alpha) ** -1.5)
    return float(sigma**2 * pilot.persistence * max(squares, 1e-3 * steepness) / steepness)


def _scorer(pilot: Pilot, family: Family, sigma: float) -> Callable[[float], tuple[Floats, float]]:
    """For any alpha, ψ at some of the points and the mean of its derivative."""
    z, eta, t = (evenly(values, SOME) for values in (pilot.z, pilot.curve.values, pilot.curve.t))
    scale = sigma * pilot.shape(t)

    def score(alpha: float) -> tuple[Floats, float]:
        psi, slope = family.score(z, eta, scale, alpha)
        return psi, max(float(slope.mean()), 0.05)

    return score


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
