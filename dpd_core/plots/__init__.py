"""A Plotly figure of each result, in one call. Call its `show()`, or end a notebook's cell with it.

>>> import dpd_core as dpd
>>> from dpd_core import plots
>>> y = dpd.load_example("newcomb")
>>> figure = plots.qq_figure(dpd.fit_distribution(y))

| Result of | Figures |
|---|---|
| `fit_spline`, `fit_kernel` | `curve_figure`, `surface_figure`, `cross_validation_figure` |
| `sensitivity` | `sensitivity_figure` |
| `fit_density` | `density_figure`, `steps_figure` |
| `fit_distribution` | `distribution_figure`, `qq_figure`, `influence_figure` |
| `fit_along_alpha` | `alpha_path_figure` |
| `fic` | `fic_figure`, `split_figure` |
| `run_study`, of curves | `error_figure`, `alpha_figure`, `coverage_figure` |
| `run_study`, of selection | `wins_figure`, `real_error_figure` |
"""

from dpd_core.plots.curves import curve_figure
from dpd_core.plots.densities import density_figure, steps_figure
from dpd_core.plots.distributions import (
    alpha_path_figure,
    distribution_figure,
    influence_figure,
    qq_figure,
)
from dpd_core.plots.selection import fic_figure, split_figure
from dpd_core.plots.studies import (
    alpha_figure,
    coverage_figure,
    error_figure,
    real_error_figure,
    wins_figure,
)
from dpd_core.plots.surfaces import surface_figure
from dpd_core.plots.tuning import cross_validation_figure, sensitivity_figure

__all__ = [
    "alpha_figure",
    "alpha_path_figure",
    "coverage_figure",
    "cross_validation_figure",
    "curve_figure",
    "density_figure",
    "distribution_figure",
    "error_figure",
    "fic_figure",
    "influence_figure",
    "qq_figure",
    "real_error_figure",
    "sensitivity_figure",
    "split_figure",
    "steps_figure",
    "surface_figure",
    "wins_figure",
]
