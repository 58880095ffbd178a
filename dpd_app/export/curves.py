"""What the curves page exports. It follows the model's fields and the data's x columns."""

import inspect
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

import dpd_core as dpd
from dpd_app import code
from dpd_app.curves import views
from dpd_app.curves.fits import Tuned
from dpd_app.export.base import Export, Files
from dpd_app.export.tables import joined, rows_with
from dpd_app.live import Frame
from dpd_core.plots.curves import LOOKS
from dpd_core.plots.tuning import SMOOTHING_NAMES

_TITLES = {
    "alpha": "Robustness α",
    "lam": "Smoothness λ",
    "order": "Order of the spline's penalty",
    "degree": "Degree of the local polynomial",
    "scale": "Noise level",
}


class CurveExport(Export):
    """The CSV files always hold the band; the report draws it if `shows_band`."""

    title, main_view = "Curves", "Fit"

    def __init__(self, tuned: Tuned, band: str, level: float, shows_band: bool = True) -> None:
        self.tuned, self.data = tuned, tuned.data
        self.band, self.level, self.shows_band = band, level, shows_band

    def verdict(self) -> Frame:
        return views.fit_view(self.tuned, self.band if self.shows_band else None, self.level)

    def settings(self) -> dict[str, object]:
        fits, automatic = self.tuned.fits, self.tuned.automatic
        found: dict[str, object] = {"Methods": [LOOKS[fit.method].name for fit in fits]}
        for fit in fits:
            for name, value in self._arguments(fit).items():
                is_automatic = name in automatic and np.array_equal(automatic[name], value)
                title = _TITLES.get(name, name.capitalize()) + " (automatic)" * is_automatic
                found[title] = value
        own = self.tuned.model.twins_tune_themselves
        return found | {"Least squares picks its own smoothness": own}

    def notes(self) -> list[str]:
        return self.tuned.fits[0].notes

    def listings(self) -> dict[str, pd.DataFrame]:
        data, fit = self.data, self.tuned.fits[0]
        used = [name for name in data.frame if name in (*data.x_names, data.y_name)]
        results = {"Fit": fit.fitted, "Weight": fit.weights.round(3)}
        rows = rows_with(data, results)
        shown = [rows.columns[0], *used, *rows.columns[-len(results) :]]
        return {"Outliers": rows.loc[fit.is_outlier, shown]}

    def files(self) -> Files:
        return {
            "rows": ("Rows with fit and outliers", self.rows),
            "grid": ("Curve on a grid", self.grid),
        }

    def rows(self) -> pd.DataFrame:
        """The user's rows. Results are empty where a row was dropped."""
        results: dict[str, np.ndarray] = {}
        for fit, twin in zip(self.tuned.fits, self.tuned.twins, strict=True):
            band = {
                name: np.where(np.isnan(fit.fitted), np.nan, end)
                for name, end in self._band(fit, self.data.x).items()
            }
            own = {"fit": fit.fitted, **band, "weight": fit.weights, "outlier": fit.is_outlier}
            own["least_squares"] = twin.fitted
            results |= {f"{fit.method}_{name}": cells for name, cells in own.items()}
        return rows_with(self.data, results)

    def grid(self) -> pd.DataFrame:
        """The curves at evenly spaced x."""
        x = self._grid_x()
        results: dict[str, np.ndarray] = {}
        for fit, twin in zip(self.tuned.fits, self.tuned.twins, strict=True):
            own = {"fit": fit.predict(x), **self._band(fit, x)}
            own["least_squares"] = twin.predict(x)
            results |= {f"{fit.method}_{name}": cells for name, cells in own.items()}
        if simulation := self.tuned.simulation:
            results["truth"] = simulation.truth(x)
        return joined(pd.DataFrame(x).set_axis(self.data.x_names, axis=1), results)

    def code(self) -> list[str]:
        fits, lines = self.tuned.fits, []
        for fit in fits:
            start = f"{fit.method} = dpd.fit_{fit.method}"
            lines.append(code.call(start, "x", "y", **self._arguments(fit)))
        if self.tuned.simulation:
            lines.append(f"canvas = Canvas({fits[0].method})")
            measure = "Error against the truth"
            error = "true_error(curve, sample.truth, canvas)"
        else:
            measure = "Median distance from the points"
            error = "np.nanmedian(np.abs(curve.residuals))"
        first, own = fits[0].method, self.tuned.model.twins_tune_themselves
        return [
            *lines,
            f"for fit in [{', '.join(fit.method for fit in fits)}]:",
            "    print(fit)",
            f"    twin = fit.least_squares({repr('auto') if own else ''})",
            "    for name, curve in ('robust', fit), ('least squares', twin):",
            f"        error = {error}",
            f"        print(f'  {measure}, {{name}}: {{error:.4g}}')",
            "",
            code.call(f"lower, upper = {first}.band", "x", level=self.level, kind=self.band),
            f"print('Outliers:', frame[{first}.is_outlier], sep='\\n')",
        ]

    def _arguments(self, fit: dpd.CurveFit) -> dict[str, Any]:
        """The tuning, and those of the model's fields that this method's function takes."""
        taken = inspect.signature(getattr(dpd, f"fit_{fit.method}")).parameters
        fields = {name: value for name, value in asdict(self.tuned.model).items() if name in taken}
        return {"alpha": fit.alpha, SMOOTHING_NAMES[fit.method]: fit.smoothing} | fields

    def _band(self, fit: dpd.CurveFit, x: np.ndarray | pd.DataFrame) -> dict[str, np.ndarray]:
        names = (f"{end}_{100 * self.level:g}_{self.band}" for end in ("lower", "upper"))
        return dict(zip(names, fit.band(x, self.level, self.band), strict=True))

    def _grid_x(self) -> np.ndarray | pd.DataFrame:
        if self.data.x2_name:
            return self.tuned.surface_canvas.grid_x
        grid = self.tuned.canvas.grid_x
        if isinstance(grid, pd.DatetimeIndex) and grid[1] - grid[0] > pd.Timedelta(seconds=10):
            grid = grid.round("s")
        return np.asarray(grid)
