"""Parametric families behind one interface, and their minimum-divergence fits."""

from dpd_core.distributions.catalogue import DISTRIBUTIONS, get_family
from dpd_core.distributions.family import Family
from dpd_core.distributions.fit import DistributionFit, fit_along_alpha, fit_distribution

__all__ = [
    "DISTRIBUTIONS",
    "DistributionFit",
    "Family",
    "fit_along_alpha",
    "fit_distribution",
    "get_family",
]
