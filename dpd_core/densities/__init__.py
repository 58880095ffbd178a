"""Densities without a model: the penalised DPD, and root–unroot through either smoother."""

from dpd_core.densities.fitting import DENSITY_METHODS, fit_density
from dpd_core.densities.result import Density

__all__ = ["DENSITY_METHODS", "Density", "fit_density"]
