"""How many standard errors, or σ, a band reaches."""

import numpy as np
from scipy import special

from dpd_core.inputs import Floats

KINDS = ("pointwise", "simultaneous", "prediction")
# By Rice's formula, the largest error along a spline is that of about so many independent
# errors for each degree of freedom.
TESTS_PER_EDF = 4


def pointwise_reach(level: float, freedom: float) -> float:
    return float(special.stdtrit(freedom, (1 + level) / 2))


def simultaneous_reach(level: float, freedom: float, edf: float) -> float:
    return pointwise_reach(level ** (1 / (TESTS_PER_EDF * edf)), freedom)


def prediction_reach(level: float, freedom: float, retained: Floats) -> Floats:
    """The lower and upper quantile of the retained residuals.

    They lean on the normal law's as far as few residuals lie beyond them.
    """
    tail = (1 - level) / 2
    normal = np.array([-1, 1]) * pointwise_reach(level, freedom)
    beyond = tail * len(retained)
    if beyond < 1:
        return normal
    observed = np.quantile(retained, [tail, 1 - tail], method="weibull")
    return normal + beyond / (beyond + 2) * (observed - normal)
