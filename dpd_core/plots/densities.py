"""Plots of fitted densities."""

from collections.abc import Callable, Sequence

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from dpd_core.densities import Density
from dpd_core.densities.ordinary import ordinary_density
from dpd_core.inputs import Floats, InputError
from dpd_core.plots import style
from dpd_core.plots.histogram import Histogram, density_axis
from dpd_core.plots.panels import Panel, panel_figure

LOOKS = {
    "penalized": ("Penalised DPD", style.PENALIZED),
    "root-unroot-spline": ("Root–unroot, spline", style.SPLINE),
    "root-unroot-kernel": ("Root–unroot, kernel", style.KERNEL),
}
ORDINARY = ("Ordinary kernel estimate", style.KERNEL_LEAST_SQUARES)


class Backdrop:
    """What stays still while the tuning changes: histogram, axes, ordinary estimate and truth.

    `densities` are fits that the axes should suit.
    """

    def __init__(
        self,
        y: ArrayLike,
        densities: Sequence[Density],
        truth: Callable[[Floats], Floats] | None = None,
        x_title: str = "value",
    ) -> None:
        bulk = Histogram(y)
        self.x_range, self.x_title = bulk.range, x_title
        # Fine in view, coarse beyond it for zooming out, and upright at a bound.
        ends = np.array([density.support for density in densities]).ravel()
        beyond = np.linspace(ends.min(), ends.max(), 150)
        beyond = beyond[(beyond < self.x_range[0]) | (beyond > self.x_range[1])]
        margin = 1e-6 * np.ptp(self.x_range)
        self.grid = np.unique(np.r_[bulk.grid, beyond, ends - margin, ends + margin])
        self.ordinary = ordinary_density(bulk.y, self.grid)
        self.truth = None if truth is None else truth(self.grid)

        # Finer than a histogram on its own would be, so that a spike shows as one.
        in_view = np.clip(2.5 * np.sqrt(bulk.y.size), 10, 90)
        bins = in_view * np.ptp(densities[0].support) / np.ptp(self.x_range)
        edges, heights = densities[0].histogram(int(np.clip(bins, 10, 3000)))
        self.bars = _bars(edges, heights, bulk.bars()["name"])

        # A spike may leave the chart, so that the rest stays legible.
        lowest_peak = min(density.pdf(self.grid).max() for density in densities)
        tallest = heights.max()
        self.top = 1.08 * max(min(tallest, 2 * lowest_peak), min(1.25 * lowest_peak, 2 * tallest))

    def error(self, values: Floats) -> float:
        """The root of ∫ (values − truth)² over that of ∫ truth², for values on the grid."""
        assert self.truth is not None
        squares = np.trapezoid([(values - self.truth) ** 2, self.truth**2], self.grid)
        return float(np.sqrt(np.divide(*np.ravel(squares))))

    def lines(self, densities: Sequence[Density]) -> list[style.Trace]:
        """The densities, each thinner than the one before so that equal ones all show."""
        widths = (5, 3.5, 2)[-len(densities) :] if 1 < len(densities) <= 3 else [3] * len(densities)
        return [
            style.line(
                self.grid, d.pdf(self.grid).astype(np.float32), *LOOKS[d.method], width=width
            )
            for d, width in zip(densities, widths, strict=True)
        ]


def _bars(edges: Floats, heights: Floats, name: str) -> style.Trace:
    """A histogram as one filled outline, which redraws far faster than separate bars."""
    outline = style.line(
        np.repeat(edges, 2), np.r_[0, np.repeat(heights, 2), 0], name, style.DATA, width=0
    )
    return outline | {
        "fill": "tozeroy",
        "fillcolor": style.translucent(style.DATA, 0.35),
        "hoverinfo": "skip",
    }


def density_figure(y: ArrayLike | Backdrop, *densities: Density) -> go.Figure:
    """The densities over a histogram of y, beside the ordinary kernel estimate.

    >>> import dpd_core as dpd
    >>> y = dpd.simulate_sample("two-modes").y
    >>> density_figure(y, dpd.fit_density(y)).data[-1].name
    'Penalised DPD'
    """
    back = y if isinstance(y, Backdrop) else Backdrop(y, densities)
    traces = [back.bars, style.line(back.grid, back.ordinary, *ORDINARY, dash="dash")]
    traces += back.lines(densities)
    if back.truth is not None:
        traces.append(style.line(back.grid, back.truth, "Truth", style.TRUTH, dash="dot"))
    y_axis = density_axis(back.top)
    return style.figure(traces, x_title=back.x_title, x_range=back.x_range, yaxis=y_axis)


def steps_figure(y: ArrayLike | Backdrop, *densities: Density) -> go.Figure:
    """Root–unroot in three panels: the counts, their smoothed roots, and the density."""
    back = y if isinstance(y, Backdrop) else Backdrop(y, densities)
    stages = [density.steps for density in densities if density.steps]
    if len(stages) < len(densities):
        raise InputError("Only the root–unroot methods have steps to show.")
    first = stages[0]
    centres = (first.edges[:-1] + first.edges[1:]) / 2
    counts = _bars(first.edges, first.counts.astype(float), "Count")
    counts["line"]["width"] = 1

    look = style.shaded(first.weights) | {"size": style.marker_size(3 * centres.size)}
    roots = style.markers(centres, first.roots, "Bins, by weight", **look)
    lines = back.lines(densities)
    smoothed = [
        line | {"x": centres, "y": stage.smoothed}
        for line, stage in zip(lines, stages, strict=True)
    ]
    parts = [
        ("1. Count in bins", [counts | {"showlegend": False}], 1.05 * first.counts.max()),
        ("2. Take roots and smooth", [roots, *smoothed], 1.05 * first.roots.max()),
        ("3. Square and rescale", lines, back.top),
    ]
    x = style.axis(back.x_title, back.x_range, matches="x")
    panels = [
        Panel(title, traces, x, style.axis("", (0, top), exponentformat="power"))
        for title, traces, top in parts
    ]
    return panel_figure(panels, gap=0.05)
