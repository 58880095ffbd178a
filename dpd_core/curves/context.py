"""What all fits of one data set by one method share, whatever their alpha and smoothing."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from dpd_core.curves import tuning
from dpd_core.curves.families import Family, Normal, StudentT
from dpd_core.curves.families.counts import Counts
from dpd_core.curves.method import Method
from dpd_core.curves.pilot import Pilot, Start
from dpd_core.curves.points import Cloud
from dpd_core.curves.sample import Sample
from dpd_core.inputs import Floats
from dpd_core.lazy import cached_property


@dataclass(frozen=True)
class Context:
    sample: Sample
    start: Start
    family: Family
    sigma: float  # σ̄, in units of z
    insist_on_varying: bool
    make_method: Callable[[Cloud], Method]
    _methods: dict[tuple[bool, Family], Method] = field(default_factory=dict)

    def __getstate__(self) -> dict[str, object]:
        return self.__dict__ | {"_methods": {}}  # they hold caches, which do not pickle

    @property
    def pilot(self) -> Pilot:
        return self.start.pilot

    @property
    def varies(self) -> bool:
        return self.start.rough.varies

    @property
    def counts(self) -> Counts | None:
        """The family, if it is one of counts or yes/no responses."""
        return self.family if isinstance(self.family, Counts) else None

    def method(self, alpha: float, classical: bool = False) -> Method:
        """The method, bound to the points. A classical one has constant scale and no long tails."""
        family = Normal() if classical and isinstance(self.family, StudentT) else self.family
        # Unless asked, alpha = 0 is plain least squares.
        plain = alpha == 0 and family.name == "normal" and not self.insist_on_varying
        weighted = self.varies and not (classical or plain)
        if (weighted, family) not in self._methods:
            sample, rough = self.sample, self.start.rough
            shape = rough.shape if weighted else None
            cloud = Cloud(
                sample.t, sample.z, family, rough.curve, self.start.values, self.sigma, shape
            )
            self._methods[weighted, family] = self.make_method(cloud)
        return self._methods[weighted, family]

    @cached_property
    def shape(self) -> Floats:
        """σ(x)/σ̄ at every point."""
        return self.start.rough.shape(self.sample.t) if self.varies else np.ones(1)

    @cached_property
    def best_alpha(self) -> float:
        alpha = tuning.choose_alpha(self.pilot, self.family, self.sigma)
        loses_weights = self.varies and self.method(alpha).cloud.shape is None
        return float(tuning.ALPHAS[1]) if loses_weights else alpha

    def best_smoothing(self, method: Method, alpha: float) -> float:
        return tuning.choose_smoothing(method, self.pilot, method.cloud.family, alpha, self.sigma)
