"""Error laws, as the reweighting loop sees them."""

from typing import NamedTuple, Protocol

import numpy as np

from dpd_core import divergence
from dpd_core.inputs import Floats


class Terms(NamedTuple):
    """Each point's loss at the curve's value η, with what a Newton step needs."""

    loss: Floats
    slope: Floats  # −½ ∂loss/∂η
    curvature: Floats  # about ½ ∂²loss/∂η², but never negative


class Family(Protocol):
    def terms(self, z: Floats, eta: Floats, sigma: Floats, alpha: float) -> Terms: ...

    def weight(self, z: Floats, eta: Floats, sigma: Floats, alpha: float) -> Floats: ...

    def stiffness(self, z: Floats, eta: Floats, sigma: Floats, alpha: float) -> Floats:
        """A steady stand-in for the curvature: right on average, and near 0 for outliers."""


class Normal:
    def terms(self, z: Floats, eta: Floats, sigma: Floats, alpha: float) -> Terms:
        residual = z - eta
        u = residual / sigma
        loss = divergence.loss(u, alpha)
        weight = divergence.weight(u, alpha)
        return Terms(sigma**2 * loss, weight * residual, weight * np.maximum(1 - alpha * u**2, 0.1))

    def weight(self, z: Floats, eta: Floats, sigma: Floats, alpha: float) -> Floats:
        return divergence.weight((z - eta) / sigma, alpha)

    def stiffness(self, z: Floats, eta: Floats, sigma: Floats, alpha: float) -> Floats:
        return self.weight(z, eta, sigma, alpha) / (1 + alpha)
