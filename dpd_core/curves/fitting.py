"""The two public smoothers."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from dpd_core.curves.context import Context
from dpd_core.curves.families import Bernoulli, Family, Normal, Poisson, StudentT
from dpd_core.curves.families.counts import Counts
from dpd_core.curves.families.location import Location
from dpd_core.curves.kernel import kernel_maker
from dpd_core.curves.method import Method
from dpd_core.curves.pilot import Start, find_start, read_counts
from dpd_core.curves.points import Cloud
from dpd_core.curves.result import Auto, CurveFit
from dpd_core.curves.sample import Sample
from dpd_core.curves.spline import Spline
from dpd_core.curves.thinning import evenly
from dpd_core.inputs import InputError, check_choice, check_number

FAMILIES = ("normal", "student-t", "poisson", "bernoulli")
SCALES = {"auto": None, "constant": False, "varying": True}


def fit_spline(
    x: ArrayLike,
    y: ArrayLike,
    alpha: float | Auto = "auto",
    lam: float | Auto = "auto",
    order: int = 2,
    scale: float | str = "auto",
    family: str = "normal",
    *,
    df: float = 4,
) -> CurveFit:
    """Fit DPD-P1, a smoothing spline that outliers do not pull.

    x: numbers, dates or durations, in any order, ties allowed. Two columns give a thin-plate
       surface. Rows with a missing x or y are dropped.
    alpha: robustness, from 0 (least squares) to 1.
    lam: weight of the roughness penalty, free of the units of x and y.
    order: the derivative that is penalised: 1, 2 (a cubic spline) or 3.
    scale: the noise's standard deviation: "auto", "constant", "varying" or a number.
    family: "normal" or "student-t" errors, "poisson" counts or "bernoulli" yes/no responses.
    df: the degrees of freedom of Student's t.

    >>> x = np.linspace(0, 1, 50)
    >>> y = np.sin(6 * x) + np.random.default_rng(0).normal(0, 0.1, 50)
    >>> y[20] = 9
    >>> fit_spline(x, y).outliers().row.tolist()
    [20]
    """
    order = int(check_choice(order, "order", (1, 2, 3)))
    law = _family(family, df)
    sample = Sample.of(x, y, rescale=isinstance(law, Location))
    if sample.t.ndim == 2 and order != 2:
        raise InputError(f"A thin-plate spline has order 2, not {order}.")
    if order == 3 and not np.any((sample.t > 0) & (sample.t < 1)):
        raise InputError("A spline of order 3 needs at least 3 different x values; there are 2.")
    context = _context(sample, scale, law, partial(Spline, order=order))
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
    *,
    df: float = 4,
) -> CurveFit:
    """Fit DPD-P2, a local polynomial that outliers do not pull.

    bandwidth: the kernel's standard deviation, in x's units; for dates, days or a timedelta.
       With two predictors, it is in standard deviations of each.
    degree: of the local polynomial: 0 (Nadaraya–Watson at alpha = 0), 1 or 2.
    kernel: "gaussian", "epanechnikov" or "tricube".
    The other arguments are those of `fit_spline`.

    >>> x = np.arange(30.0)
    >>> fit = fit_kernel(x, np.where(x == 12, 300, 4 + x / 2))
    >>> fit.predict([12]).round(6).tolist()
    [10.0]
    """
    make, law = kernel_maker(degree, kernel), _family(family, df)
    sample = Sample.of(x, y, rescale=isinstance(law, Location))
    return CurveFit(_context(sample, scale, law, make), alpha, bandwidth)


def _family(name: str, df: float) -> Family:
    laws = Normal(), StudentT(check_number(df, "df", 1, 1e6)), Poisson(), Bernoulli()
    return laws[FAMILIES.index(check_choice(name, "family", FAMILIES))]


def _context(
    sample: Sample, scale: float | str, family: Family, make: Callable[[Cloud], Method]
) -> Context:
    t, z, unit = sample.t, sample.z, sample.y_unit
    if isinstance(family, Counts):
        if not isinstance(scale, str) or scale not in ("auto", "constant"):
            raise InputError(f"The {family.name} family has no scale to set: its mean fixes it.")
        family.check(z)
        start, sigma = Start.of(read_counts(t, z, family)), 1.0
        family = family.near(evenly(start.values, 2000))
    elif isinstance(scale, str):
        start = find_start(t, z, SCALES[check_choice(scale, "scale", SCALES)])
        assert isinstance(family, Location)
        sigma = start.sigma * family.scale_ratio(start.rough.residuals)
    else:
        sigma = check_number(scale, "scale", 0, np.inf) / unit
        if not 1e-30 < sigma < 1e30:
            raise InputError(f"scale must be a plausible size of y's noise, not {scale:g}.")
        start = find_start(t, z, False, sigma)
    return Context(sample, start, family, sigma, scale == "varying", make)
