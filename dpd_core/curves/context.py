"""What all fits of one data set by one method share, whatever their alpha and smoothing."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from dpd_core.curves import tuning
from dpd_core.curves.families import Family
from dpd_core.curves.method import Method
from dpd_core.curves.pilot import Pilot
from dpd_core.curves.points import Points
from dpd_core.curves.sample import Sample
from dpd_core.inputs import Floats


@dataclass(frozen=True)
class Context:
    sample: Sample
    pilot: Pilot
    family: Family
    sigma: float  # σ̄, in units of z
    insist_on_varying: bool
    make_method: Callable[[Points], Method]
    _methods: dict[bool, tuple[Points, Method]] = field(default_factory=dict)

    def weighted(self, alpha: float) -> bool:
        """Whether precise points count for more. Unless asked, alpha = 0 is plain least squares."""
        return self.pilot.varies and (alpha > 0 or self.insist_on_varying)

    def bound(self, weighted: bool) -> tuple[Points, Method]:
        """The points at varying or at constant scale, and the method bound to them."""
        if weighted not in self._methods:
            t = self.sample.t
            shape = self.shape if weighted else np.ones(len(t))
            start = self.pilot.curve.values
            points = Points(t, self.sample.z, shape**-2, self.sigma * shape, start)
            self._methods[weighted] = points, self.make_method(points)
        return self._methods[weighted]

    @cached_property
    def shape(self) -> Floats:
        return self.pilot.shape(self.sample.t)

    @cached_property
    def best_alpha(self) -> float:
        alpha = tuning.choose_alpha(self.pilot, self.sigma)
        return alpha if self.weighted(alpha) == self.pilot.varies else float(tuning.ALPHAS[1])

    def best_smoothing(self, alpha: float, weighted: bool) -> float:
        method = self.bound(weighted)[1]
        return tuning.choose_smoothing(method, self.pilot, self.sample.t, alpha, self.sigma)
