"""The two public smoothers."""

from collections.abc import Callable
from datetime import timedelta

import numpy as np
from numpy.typing import ArrayLike

from dpd_core.curves.context import Context
from dpd_core.curves.families import Family, Normal
from dpd_core.curves.kernel import KERNELS, Kernel
from dpd_core.curves.method import Method
from dpd_core.curves.pilot import Pilot, find_pilot
from dpd_core.curves.points import Points
from dpd_core.curves.result import Auto, CurveFit
from dpd_core.curves.sample import Sample
from dpd_core.curves.spline import Spline
from dpd_core.inputs import InputError, check_choice, check_number

SCALES = {"auto": None, "constant": False, "varying": True}


def fit_spline(
    x: ArrayLike,
    y: ArrayLike,
    alpha: float | Auto = "auto",
    lam: float | Auto = "auto",
    order: int = 2,
    scale: float | str = "auto",
    family: str = "normal",
) -> CurveFit:
    """Fit DPD-P1, a smoothing spline that outliers do not pull.

    x: numbers or dates, in any order, ties allowed. Rows with a missing x or y are dropped.
    alpha: robustness, from 0 (least squares) to 1.
    lam: weight of the roughness penalty, free of the units of x and y.
    order: the derivative that is penalised: 1, 2 (a cubic spline) or 3.
    scale: the noise's standard deviation: "auto", "constant", "varying" or a number.

    >>> x = np.linspace(0, 1, 50)
    >>> y = np.sin(6 * x) + np.random.default_rng(0).normal(0, 0.1, 50)
    >>> y[20] = 9
    >>> fit_spline(x, y).outliers().row.tolist()
    [20]
    """
    order = int(check_choice(order, "order", (1, 2, 3)))
    sample = Sample.of(x, y)
    if order == 3 and not np.any((sample.t > 0) & (sample.t < 1)):
        raise InputError("A spline of order 3 needs at least 3 different x values; there are 2.")
    context = _context(sample, scale, family, lambda points, law, _: Spline(points, law, order))
    return CurveFit(context, alpha, lam)


def fit_kernel(
    x: ArrayLike,
    y: ArrayLike,
    alpha: float | Auto = "auto",
    bandwidth: float | timedelta | Auto = "auto",
    degree: int = 2,
    kernel: str = "gaussian",
    scale: float | str = "auto",
    family: str = "normal",
) -> CurveFit:
    """Fit DPD-P2, a local polynomial that outliers do not pull.

    bandwidth: the kernel's standard deviation, in x's units; for dates, days or a timedelta.
    degree: of the local polynomial: 0 (Nadaraya–Watson at alpha = 0), 1 or 2.
    kernel: "gaussian", "epanechnikov" or "tricube".
    The other arguments are those of `fit_spline`.

    >>> x = np.arange(30.0)
    >>> fit = fit_kernel(x, np.where(x == 12, 300, 4 + x / 2))
    >>> fit.predict([12]).round(6).tolist()
    [10.0]
    """
    degree = int(check_choice(degree, "degree", (0, 1, 2)))
    check_choice(kernel, "kernel", KERNELS)

    def make(points: Points, law: Family, pilot: Pilot) -> Method:
        return Kernel(points, law, degree, kernel, pilot.curve)

    return CurveFit(_context(Sample.of(x, y), scale, family, make), alpha, bandwidth)


def _context(
    sample: Sample, scale: float | str, family: str, make: Callable[[Points, Family, Pilot], Method]
) -> Context:
    check_choice(family, "family", ("normal",))
    law = Normal()
    if isinstance(scale, str):
        pilot = find_pilot(sample.t, sample.z, SCALES[check_choice(scale, "scale", SCALES)])
        sigma = pilot.sigma
    else:
        unit = sample.y_unit
        sigma = check_number(scale, "scale", 1e-30 * unit, 1e30 * unit) / unit
        pilot = find_pilot(sample.t, sample.z, False, sigma)
    return Context(
        sample, pilot, law, sigma, scale == "varying", lambda points: make(points, law, pilot)
    )
