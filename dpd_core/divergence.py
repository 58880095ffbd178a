"""The density power divergence at the normal model, for residuals `u` in units of σ."""

import numpy as np

from dpd_core.inputs import Floats

# Beyond this many σ every weight is 0; the clip keeps u² finite.
FAR = 1e100


def loss(u: Floats, alpha: float) -> Floats:
    """(2/α)·(1 − exp(−α·u²/2)), which is u² at α = 0."""
    square = np.square(np.clip(u, -FAR, FAR))
    return square if alpha == 0 else -2 / alpha * np.expm1(-alpha / 2 * square)


def weight(u: Floats, alpha: float | Floats) -> Floats:
    """exp(−α·u²/2): how much a point counts, from 1 on the curve to 0 far from it."""
    return np.exp(-alpha / 2 * np.square(np.clip(u, -FAR, FAR)))


def influence(u: Floats, alpha: float) -> Floats:
    """u·weight(u), half the slope of the loss: how hard a point pulls. It peaks at u = 1/√α."""
    return np.clip(u, -FAR, FAR) * weight(u, alpha)


def efficiency(alpha: float) -> float:
    """Efficiency of the location estimate on normal data, relative to least squares."""
    return (1 + alpha**2 / (1 + 2 * alpha)) ** -1.5
