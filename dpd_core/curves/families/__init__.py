"""The laws that y may follow around the curve."""

from dpd_core.curves.families.counts import Bernoulli, Poisson
from dpd_core.curves.families.interface import Family, Terms
from dpd_core.curves.families.location import Normal, StudentT

__all__ = ["Bernoulli", "Family", "Normal", "Poisson", "StudentT", "Terms"]
