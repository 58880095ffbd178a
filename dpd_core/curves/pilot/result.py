"""What the pilot finds."""

from collections.abc import Callable
from dataclasses import dataclass

from dpd_core.curves.pilot.linear import Smooth
from dpd_core.curves.pilot.noise import constant_shape
from dpd_core.inputs import Floats
from dpd_core.lazy import cached_property


@dataclass(frozen=True)
class Pilot:
    """A robust reading of some points. Its curve is on the link scale."""

    curve: Smooth
    z: Floats
    sigma: float  # for counts, the root of their dispersion
    shape: Callable[[Floats], Floats]  # σ(x) / σ
    residuals: Floats  # in units of σ(x)
    trust: Floats  # each point's probability of being clean
    features: Floats  # positions on narrow features that a curve must not cut through
    correlation: float = 0  # of the noise at neighbouring points
    coarse: bool = False  # whether rounding, or a floor on σ, shapes the residuals more than noise

    @property
    def varies(self) -> bool:
        return self.shape is not constant_shape

    @property
    def persistence(self) -> float:
        """How many correlated points are worth one independent one."""
        return (1 + self.correlation) / (1 - self.correlation)

    @property
    def freedom(self) -> float:
        """Degrees of freedom behind the estimate of σ."""
        return max(float(self.trust.sum() - self.curve.edf) / self.persistence, 3)


@dataclass(frozen=True)
class Start:
    """What a fit at a given tuning needs. On large data it is read from some of the rows."""

    rough: Pilot
    sigma: float
    values: Floats  # the rough curve at every row
    _extend: Callable[[], Pilot] | None = None

    @classmethod
    def of(cls, pilot: Pilot) -> "Start":
        return cls(pilot, pilot.sigma, pilot.curve.values)

    @cached_property
    def pilot(self) -> Pilot:
        """The reading of every row, which the automatic tuning and the bands need."""
        return self._extend() if self._extend else self.rough
