"""Robust curves: the DPD-P1 spline and the DPD-P2 kernel fit."""

from dpd_core.curves.fitting import fit_kernel, fit_spline
from dpd_core.curves.result import CurveFit
from dpd_core.curves.sensitivity import Sensitivity, sensitivity

__all__ = ["CurveFit", "Sensitivity", "fit_kernel", "fit_spline", "sensitivity"]
