"""What the spline and the kernel smoother have in common, as the rest of the package sees them."""

from typing import NamedTuple, Protocol

from dpd_core.curves.points import Cloud, Curve
from dpd_core.inputs import Floats


class Solution(NamedTuple):
    curve: Curve
    converged: bool


class Linear(NamedTuple):
    """How the fit behaves at some positions, to first order around the pilot."""

    expected: Floats  # its mean, at a supposed true curve
    variance: Floats  # for points whose variance is 1/stiffness
    reach: Floats  # the leverage of a point of stiffness 1 there


class Method(Protocol):
    """A smoother bound to its points. `smoothing` is lam, or the bandwidth on the scale of t."""

    name: str
    cloud: Cloud
    power: int  # the smoothing grows as this power of the window's width

    def smoothing_for(self, edf: float) -> float:
        """Roughly the smoothing that gives so many degrees of freedom."""

    def solve(self, alpha: float, smoothing: float) -> Solution: ...

    def linear(self, alpha: float, smoothing: float, t: Floats, truth: Curve) -> Linear: ...
