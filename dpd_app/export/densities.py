"""What the densities page exports."""

import numpy as np
import pandas as pd

from dpd_app import code, densities, designs
from dpd_app.dataset import Dataset
from dpd_app.export.base import Export, Files
from dpd_app.export.tables import joined, rows_with
from dpd_app.live import Frame, Values
from dpd_core import Density
from dpd_core.distributions.support import Support
from dpd_core.lazy import cached_property
from dpd_core.plots.densities import LOOKS

GRID_STEPS = 1001


class DensityExport(Export):
    """Spiked bins and their weights are those of root–unroot through the spline."""

    title, main_view = "Densities", "Estimates"

    def __init__(self, data: Dataset, support: Support | None, values: Values) -> None:
        self._page = data, support, values
        self.data, self.support = designs.contaminated(data, values), support

    @cached_property
    def fits(self) -> dict[str, Density]:
        return {fit.method.replace("-", "_"): fit for fit in densities.fits(*self._page)}

    @property
    def binned(self) -> Density:
        return self.fits["root_unroot_spline"]

    def verdict(self) -> Frame:
        return densities.frame(*self._page, self.main_view)

    def settings(self) -> dict[str, object]:
        smoothing = {
            f"{LOOKS[fit.method][0]}: {'λ' if fit.lam else 'bandwidth'}": fit.smoothing
            for fit in self.fits.values()
        }
        bounds = self.support or "inferred from the data"
        bins = self.binned.bins
        return {"Robustness α": self.binned.alpha, **smoothing, "Bins": bins, "Bounds": bounds}

    def notes(self) -> list[str]:
        return [note for fit in self.fits.values() for note in fit.notes]

    def listings(self) -> dict[str, pd.DataFrame]:
        spikes = self.binned.spikes().round({"expected": 1, "weight": 3})
        return {"Spiked bins": spikes.rename(columns=str.capitalize)}

    def files(self) -> Files:
        return {"rows": ("Rows with density", self.rows), "grid": ("Density on a grid", self.grid)}

    def rows(self) -> pd.DataFrame:
        """The user's rows, each with the density at its value and the weight of its bin."""
        y, steps = self.data.y, self.binned.steps
        assert steps is not None
        inside = (y >= self.binned.support[0]) & (y <= self.binned.support[1])
        bins = np.searchsorted(steps.edges[1:-1], y, "right")
        results = self._densities(y) | {
            "bin_weight": np.where(inside, steps.weights[bins], np.where(np.isnan(y), np.nan, 0)),
            "set_aside": np.where(inside, steps.spiked[bins], np.isfinite(y)),
        }
        return rows_with(self.data, results)

    def grid(self) -> pd.DataFrame:
        """The estimates at evenly spaced values over their support."""
        t = np.linspace(*self.binned.support, GRID_STEPS)
        return joined(pd.DataFrame({self.data.y_name: t}), self._densities(t))

    def code(self) -> list[str]:
        lines = []
        for name, fit in self.fits.items():
            tuning: dict[str, object] = {"method": fit.method, "alpha": fit.alpha}
            tuning |= {"lam": fit.lam, "bandwidth": fit.bandwidth, "bins": fit.bins}
            tuning |= {"support": self.support}
            given = {key: value for key, value in tuning.items() if value is not None}
            lines.append(code.call(f"{name} = dpd.fit_density", "y", **given))
        return [*lines, f"print({', '.join(self.fits)}, root_unroot_spline.spikes(), sep='\\n')"]

    def _densities(self, t: np.ndarray) -> dict[str, np.ndarray]:
        return {f"{name}_density": fit.pdf(t) for name, fit in self.fits.items()}
