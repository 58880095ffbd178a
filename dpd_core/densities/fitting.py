"""The public entry to the three routes."""

from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from dpd_core.densities.penalized import Penalized
from dpd_core.densities.prepared import Prepared
from dpd_core.densities.result import Auto, Density
from dpd_core.densities.root_unroot import RootUnroot
from dpd_core.distributions.support import Support
from dpd_core.inputs import InputError, check_choice

DENSITY_METHODS = ("penalized", "root-unroot-spline", "root-unroot-kernel")


def fit_density(
    y: ArrayLike,
    method: str = "penalized",
    alpha: float = 0.25,
    support: Support | None = None,
    *,
    lam: float | Auto = "auto",
    bandwidth: float | Auto = "auto",
    bins: int | Auto = "auto",
) -> Density:
    """Estimate the density of y without a model.

    method: "penalized" minimises the divergence plus a roughness penalty. "root-unroot-spline"
        and "root-unroot-kernel" smooth the roots of a histogram by DPD-P1 or DPD-P2; only they
        resist spikes, such as a stuck code. No method removes a smooth cluster of outliers.
    alpha: robustness, from 0 to 1.
    support: the lowest and highest possible value; an end that is None or infinite is inferred.
    lam: weight of the roughness penalty, free of units.
    bandwidth: of "root-unroot-kernel", in y's units.
    bins: of root–unroot. For rounded values it is adjusted so that bins span whole steps.

    >>> y = np.random.default_rng(0).normal(size=2000)
    >>> y[:200] = 1.5
    >>> density = fit_density(y, "root-unroot-spline")
    >>> density.pdf([0, 1.5]).round(1).tolist(), len(density.spikes())
    ([0.4, 0.1], 1)
    """
    kernel = check_choice(method, "method", DENSITY_METHODS) == "root-unroot-kernel"
    unused, name = (lam, "lam") if kernel else (bandwidth, "bandwidth")
    if not np.array_equal(unused, "auto"):
        raise InputError(f'The method "{method}" has no {name}.')
    data = Prepared(y, support)
    route = (
        Penalized(data) if method == "penalized" else RootUnroot(data, kernel, data.automatic_bins)
    )
    if not np.array_equal(bins, "auto"):
        route = route.with_bins(cast(int, bins))
    return Density(route, method, alpha, bandwidth if kernel else lam)
