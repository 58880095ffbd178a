"""Robust estimation by density power divergence (DPD).

>>> import dpd_core as dpd
>>> data = dpd.simulate_curve("wave", n=200, share=0.1)
>>> fit = dpd.fit_spline(data.x, data.y)
>>> bool(fit.is_outlier[data.is_outlier].all())
True

Curves: `fit_spline`, `fit_kernel`, `sensitivity`. One variable: `fit_density`, `fit_distribution`,
`fic`. Data: `read_table`, `simulate_curve`, `simulate_sample`, `load_example`. Simulation studies:
`run_study`. Figures are in `dpd_core.plots`, which is imported only on demand.
"""

from dpd_core.curves import CurveFit, Sensitivity, fit_kernel, fit_spline, sensitivity
from dpd_core.data import (
    CONTAMINATIONS,
    CURVES,
    EXAMPLES,
    LAWS,
    CurveSample,
    Sample,
    Table,
    load_example,
    read_table,
    simulate_curve,
    simulate_sample,
)
from dpd_core.densities import DENSITY_METHODS, Density, fit_density
from dpd_core.distributions import (
    DISTRIBUTIONS,
    DistributionFit,
    Family,
    fit_along_alpha,
    fit_distribution,
    get_family,
)
from dpd_core.inputs import InputError
from dpd_core.selection import (
    IQR,
    MAD,
    Candidates,
    Combined,
    Empirical,
    Exceedance,
    Focus,
    Mean,
    Quantile,
    Ranking,
    StdDev,
    TrimmedMean,
    Truth,
    fic,
    suitable_models,
    win_shares,
)
from dpd_core.studies import CurveStudy, SelectionStudy, StudyResult, iter_study, run_study

__all__ = [
    "CONTAMINATIONS",
    "CURVES",
    "DENSITY_METHODS",
    "DISTRIBUTIONS",
    "EXAMPLES",
    "IQR",
    "LAWS",
    "MAD",
    "Candidates",
    "Combined",
    "CurveFit",
    "CurveSample",
    "CurveStudy",
    "Density",
    "DistributionFit",
    "Empirical",
    "Exceedance",
    "Family",
    "Focus",
    "InputError",
    "Mean",
    "Quantile",
    "Ranking",
    "Sample",
    "SelectionStudy",
    "Sensitivity",
    "StdDev",
    "StudyResult",
    "Table",
    "TrimmedMean",
    "Truth",
    "fic",
    "fit_along_alpha",
    "fit_density",
    "fit_distribution",
    "fit_kernel",
    "fit_spline",
    "get_family",
    "iter_study",
    "load_example",
    "read_table",
    "run_study",
    "sensitivity",
    "simulate_curve",
    "simulate_sample",
    "suitable_models",
    "win_shares",
]
