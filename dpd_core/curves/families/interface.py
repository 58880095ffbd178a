"""What the smoothers ask of a law.

Throughout, z is the response, η the curve on its link scale, and σ the scale (1 for counts).
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from dpd_core.curves import outliers
from dpd_core.inputs import Floats, Mask


class Terms(NamedTuple):
    """Each point's loss, with what a Newton step needs."""

    loss: Floats
    slope: Floats  # −½ ∂loss/∂η
    curvature: Floats  # about ½ ∂²loss/∂η², but never negative


class Family(ABC):
    name: str

    @abstractmethod
    def terms(self, z: Floats, eta: Floats, sigma: Floats, alpha: float) -> Terms:
        """The DPD loss, scaled to tend to σ² times the deviance as alpha tends to 0."""

    @abstractmethod
    def weight(self, z: Floats, eta: Floats, sigma: Floats, alpha: float) -> Floats:
        """How much a point counts, from 1 on the curve to 0 far from it."""

    @abstractmethod
    def information(self, eta: Floats, alpha: float) -> Floats:
        """The usual curvature of a point of weight 1."""

    @abstractmethod
    def stiffness(self, z: Floats, eta: Floats, sigma: Floats, alpha: float) -> Floats:
        """A steady stand-in for the curvature, which is right on average."""

    @abstractmethod
    def score(self, z: Floats, eta: Floats, sigma: Floats, alpha: float) -> tuple[Floats, Floats]:
        """ψ and ψ′, as functions of the standardised residual."""

    @abstractmethod
    def standardise(self, z: Floats, eta: Floats, sigma: Floats) -> Floats:
        """The residual in units of the noise."""

    @abstractmethod
    def aim(self, z: Floats, pilot: Floats) -> Floats:
        """The values on the link scale whose weighted fit starts the descent."""

    def mean(self, eta: Floats) -> Floats:
        """The curve on the scale of z."""
        return eta

    def grain(self, alpha: float) -> float:
        """A range of standardised residuals within which ψ is as good as straight."""
        return 0.25

    def flag(self, z: Floats, eta: Floats, sigma: Floats, freedom: float) -> Mask:
        """The points that this law would hardly produce."""
        return outliers.flag(np.abs(self.standardise(z, eta, sigma)), freedom)
