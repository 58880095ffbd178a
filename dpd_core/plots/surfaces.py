"""A fit to two predictors beside its classical twin, as maps on one colour scale."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy.spatial import KDTree

from dpd_core import CurveFit
from dpd_core.inputs import Floats
from dpd_core.plots import style
from dpd_core.plots.axes import XAxis
from dpd_core.plots.curves import LOOKS, twin_name
from dpd_core.plots.panels import Panel, panel_figure

STEPS = 48
MOST_MARKERS = 600


class SurfaceCanvas:
    """Built once from one fit, it holds the grid, points and colours still for every other."""

    def __init__(
        self, fit: CurveFit, x_titles: tuple[str, ...] = ("x1", "x2"), y_title: str = "y"
    ) -> None:
        self.axes, self.x_titles, self.y_title = [XAxis(x) for x in fit.x.T], x_titles, y_title
        self.points = np.column_stack([axis.numbers for axis in self.axes])
        used = self.points[~np.isnan(fit.fitted)]
        low, width = used.min(axis=0), np.ptp(used, axis=0)
        self.sides = np.linspace(low, low + width, STEPS).T
        nodes = np.column_stack([side.ravel() for side in np.meshgrid(*self.sides)])

        # Far from every point a surface is a guess, and would use up the colours.
        tree = KDTree(np.unique(np.round((used - low) / width, 2), axis=0))
        spacing = np.quantile(tree.query(tree.data, min(6, tree.n))[0][:, -1], 0.9)
        self._near = tree.query((nodes - low) / width)[0] <= max(1.5 * spacing, 0.13)
        columns = zip(self.axes, nodes[self._near].T, strict=True)
        self.grid_x = pd.DataFrame({i: axis.from_numbers(x) for i, (axis, x) in enumerate(columns)})
        self._surfaces: WeakKeyDictionary[CurveFit, Floats] = WeakKeyDictionary()

        self.rows = style.thin(self.points[:, 0], self.points[:, 1], fit.is_outlier, MOST_MARKERS)
        self.count = len(used)
        # One wild value can send least squares anywhere, so the robust fit bounds the colours.
        robust, classical = self.curve(fit), self.curve(fit.least_squares())
        reach = style.padded_range(robust, 0.5)
        self.z_range = style.padded_range([robust, np.clip(classical, *reach)], 0)

    def curve(self, fit: CurveFit) -> Floats:
        """The fit at the nodes near the data, kept while the fit lives."""
        if fit not in self._surfaces:
            self._surfaces[fit] = fit.predict(self.grid_x)
        return self._surfaces[fit]

    def heights(self, fit: CurveFit) -> Floats:
        """The fit on the whole grid, with NaN far from the data."""
        heights = np.full(STEPS**2, np.nan)
        heights[self._near] = self.curve(fit)
        return heights.reshape(STEPS, STEPS)


def surface_figure(
    fit: CurveFit, twin: CurveFit | None = None, canvas: SurfaceCanvas | None = None
) -> go.Figure:
    """The robust surface and the least-squares one, with the outliers marked on both.

    >>> import dpd_core as dpd
    >>> x = np.random.default_rng(0).random((200, 2))
    >>> figure = surface_figure(dpd.fit_spline(x, x[:, 0] * x[:, 1]))
    """
    canvas, twin = canvas or SurfaceCanvas(fit), twin or fit.least_squares()
    x, y = (
        axis.layout(title, range=style.padded_range(side, 0.015), showgrid=False, matches=name)
        for axis, title, side, name in zip(
            canvas.axes, canvas.x_titles, canvas.sides, "xy", strict=True
        )
    )
    points = _points(fit, canvas)
    panels = [
        Panel(title, [*points, _map(shown, canvas)], x, y)
        for shown, title in ((fit, LOOKS[fit.method].name), (twin, twin_name(twin)))
    ]
    return panel_figure(
        panels,
        gap=0.04,
        shared=True,
        coloraxis={
            "colorscale": "Viridis",
            "cmin": canvas.z_range[0],
            "cmax": canvas.z_range[1],
            "colorbar": {
                "title": {"text": style.escape(canvas.y_title), "side": "right"},
                "thickness": 12,
                "outlinewidth": 0,
            },
        },
    )


def _map(fit: CurveFit, canvas: SurfaceCanvas) -> style.Trace:
    return {
        "type": "heatmap",
        "x": canvas.sides[0],
        "y": canvas.sides[1],
        "z": canvas.heights(fit),
        "coloraxis": "coloraxis",
        "zsmooth": "fast",
        "hoverongaps": False,
        "hovertemplate": "%{x}, %{y}<br>fit %{z:.4g}<extra></extra>",
    }


def _points(fit: CurveFit, canvas: SurfaceCanvas) -> list[style.Trace]:
    def markers(rows: np.ndarray, name: str, **look: Any) -> style.Trace:
        x1, x2 = canvas.points[rows].T
        trace = style.markers(x1, x2, name, line={"color": "#222", "width": 0.5}, **look)
        hover = "%{x}, %{y}<br>value %{customdata}<extra></extra>"
        return trace | {"customdata": fit.y[rows], "hovertemplate": hover}

    rows, flagged = canvas.rows, fit.is_outlier[canvas.rows]
    drawn = f" ({rows.size:,} of {canvas.count:,} drawn)" if rows.size < canvas.count else ""
    return [
        markers(rows[~flagged], "Data" + drawn, size=3, color="white", opacity=0.7),
        markers(rows[flagged], "Outliers", size=6, symbol="x", color=style.OUTLIER),
    ]
