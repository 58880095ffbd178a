"""The part of a curve plot that the tuning does not change: axes, grid and drawn points."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from dpd_core import CurveFit
from dpd_core.inputs import Floats
from dpd_core.plots import style
from dpd_core.plots.axes import XAxis, off_scale

# The y axis follows outliers for this many times the height of the other points.
REACH = 2.0
FEW = 300  # points


class Canvas:
    """Built once from one fit, it holds the axes still for every other fit to the same data."""

    def __init__(
        self,
        fit: CurveFit,
        x_title: str = "x",
        y_title: str = "y",
        y_range: tuple[float, float] | None = None,
    ) -> None:
        self.axis, self.x_title, self.y_title = XAxis(fit.x), x_title, y_title
        x, y = self.axis.numbers, fit.y
        usable = np.isfinite(x) & np.isfinite(y)
        self.y_range = y_range or visible_range(y[usable & ~fit.is_outlier], y[usable])
        self.x_range = style.padded_range(x[usable], 0.015)

        self.count = int(usable.sum())
        rows = style.thin(x, y, keep=fit.is_outlier)
        inside = (y[rows] >= self.y_range[0]) & (y[rows] <= self.y_range[1])
        self.rows, self.far_rows = rows[inside], rows[~inside]
        self.y, self.is_thinned = y, rows.size < self.count

        # An even grid, for tables of the curve.
        steps = int(np.clip(12 * fit.edf, 300, 3000))
        self.grid = np.linspace(x[usable].min(), x[usable].max(), steps)
        self.grid_x = self.axis.from_numbers(self.grid)
        # Where curves are drawn. A kernel fit to few points is already solved at each of them.
        self.nodes = self.grid if self.count > FEW else _filled(np.unique(x[usable]), steps / 2)
        self.nodes_x = self.axis.from_numbers(self.nodes)
        self._curves: WeakKeyDictionary[CurveFit, Floats] = WeakKeyDictionary()

    def curve(self, fit: CurveFit) -> Floats:
        """The fit at the nodes, kept while the fit lives: a slider leaves most curves unchanged."""
        if fit not in self._curves:
            self._curves[fit] = fit.predict(self.nodes_x)
        return self._curves[fit]

    def points(self, weights: Floats | None = None) -> list[style.Trace]:
        """The points, shaded by weight if given. Those beyond the y axis sit at its edge."""
        drawn = self.rows.size + self.far_rows.size
        name = "Data" if weights is None else "Data, by weight"
        if self.is_thinned:
            name = f"{drawn:,} of {self.count:,} points"
        look: dict[str, Any] = {"color": style.translucent(style.DATA, 0.5)}
        if weights is not None:
            look = style.shaded(weights[self.rows])
        x, size = self.axis.numbers, style.marker_size(drawn)
        cloud = style.markers(x[self.rows], self.y[self.rows], name, size=size, **look)
        weight = "" if weights is None else "<br>weight %{marker.color:.2f}"
        cloud["hovertemplate"] = "%{x}, %{y}" + weight + "<extra></extra>"
        if not self.far_rows.size:
            return [cloud]
        return [cloud, off_scale(x[self.far_rows], self.y[self.far_rows], self.y_range)]

    def layout(self) -> dict[str, Any]:
        """Both axes, at their fixed ranges."""
        return {
            "xaxis": self.axis.layout(self.x_title, range=self.x_range),
            "yaxis": style.axis(self.y_title, range=self.y_range),
        }


def visible_range(ordinary: Floats, every: Floats) -> tuple[float, float]:
    """A y axis for the ordinary values and the nearer outliers, so that a −999 squashes nothing."""
    low, high = style.padded_range(ordinary if ordinary.size else every)
    reach = REACH * (high - low)
    return style.padded_range(every[(every >= low - reach) & (every <= high + reach)], 0.06)


def _filled(sites: Floats, steps: float) -> Floats:
    """The sites, and enough between them that no gap exceeds 1/steps of their range."""
    gaps = np.diff(sites) / np.ptp(sites)
    if len(sites) >= 150 and gaps.max() < 0.04:  # a few short straight pieces do not show
        return sites
    marks = np.append(0, np.cumsum(np.ceil(steps * gaps)))
    return np.interp(np.arange(marks[-1] + 1), marks, sites)
