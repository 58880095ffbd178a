"""What the distributions page exports."""

import numpy as np
import pandas as pd

from dpd_app import code
from dpd_app.distributions import Fits, histogram
from dpd_app.export.base import Export, Files
from dpd_app.export.tables import joined, rows_with
from dpd_app.live import Frame
from dpd_core.plots.words import model_title, parameter_title

GRID_STEPS = 1001


class DistributionExport(Export):
    """The robust fit and, where it exists, maximum likelihood."""

    title, main_view = "Distributions", "Density"

    def __init__(self, result: Fits) -> None:
        self.result, self.data, self.model = result, result.data, result.model
        pair = {"robust": result.robust, "likelihood": result.classical}
        self.fits = {name: fit for name, fit in pair.items() if fit}

    def verdict(self) -> Frame:
        return self.result.frame(self.main_view)

    def settings(self) -> dict[str, object]:
        robust = self.result.robust
        return {
            "Model": model_title(self.model.family),
            "Robustness α" + " (automatic)" * (robust is self.result.automatic): robust.alpha,
            "Bounds": self.model.support or "none",
        } | {f"{parameter_title(name)} held at": value for name, value in self.model.fixed}

    def notes(self) -> list[str]:
        return self.result.robust.notes

    def listings(self) -> dict[str, pd.DataFrame]:
        aside = self.result.outliers().round({"weight": 3})
        return {
            "Estimates": self.result.parameters().fillna("").reset_index(),
            "Outliers": aside.set_axis(["Row", self.data.y_name, "Weight"], axis="columns"),
        }

    def files(self) -> Files:
        return {
            "rows": ("Rows with weights and outliers", self.rows),
            "grid": ("Density on a grid", self.grid),
            "estimates": ("Estimates", self.estimates),
        }

    def rows(self) -> pd.DataFrame:
        """The user's rows, with the robust fit's view of each value."""
        fit, y = self.result.robust, self.data.y
        results = {"density": fit.pdf(y), "cdf": fit.cdf(y), "weight": fit.weights}
        return rows_with(self.data, results | {"outlier": fit.is_outlier})

    def grid(self) -> pd.DataFrame:
        """Both fits over the chart's range; for counts, at whole numbers."""
        edges = histogram(self.data).edges
        t = np.linspace(edges[0], edges[-1], GRID_STEPS)
        if self.result.robust.family.domain == "counts":
            t = np.unique(t[t >= 0].round())
        results = {}
        for name, fit in self.fits.items():
            results[f"{name}_density"], results[f"{name}_cdf"] = fit.pdf(t), fit.cdf(t)
        return joined(pd.DataFrame({self.data.y_name: t}), results)

    def estimates(self) -> pd.DataFrame:
        """A row for each parameter of each fit."""
        rows = [
            (kind, fit.alpha, name, value, fit.se[name], *fit.interval(name))
            for kind, fit in self.fits.items()
            for name, value in fit.params.items()
        ]
        columns = ["fit", "alpha", "parameter", "estimate", "se", "lower_95", "upper_95"]
        return pd.DataFrame(rows, columns=columns)

    def code(self) -> list[str]:
        model, start = self.model, ("y", repr(self.model.family))
        options = {"fixed": dict(model.fixed), "support": model.support}
        given = {name: value for name, value in options.items() if value}
        lines = [
            code.call(f"{name} = dpd.fit_distribution", *start, alpha=fit.alpha, **given)
            for name, fit in self.fits.items()
        ]
        return [
            *lines,
            f"print({', '.join(self.fits)}, sep='\\n')",
            "print('95% intervals:', {name: robust.interval(name) for name in robust.estimated})",
            "print('Outliers:', frame[robust.is_outlier], sep='\\n')",
        ]
