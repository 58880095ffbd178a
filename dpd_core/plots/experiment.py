"""One sample of a curve study at each contamination, with every fit drawn over it."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from dpd_core import CurveFit, CurveSample, CurveStudy
from dpd_core.inputs import Floats
from dpd_core.plots import style
from dpd_core.plots.curves import LOOKS, twin_name
from dpd_core.plots.panels import Panel, panel_figure
from dpd_core.plots.words import percent


class Trial:
    """One sample with its fits: least squares, and the study's alphas as thin lines."""

    def __init__(self, study: CurveStudy, share: float, seed: int) -> None:
        self.share, self.sample = share, study.sample(share, seed)
        self.least_squares, *fixed, self.automatic = study.fits(self.sample)
        self.look = look = LOOKS[study.method]
        x, y = self.sample.x, self.sample.y
        self._grid = grid = np.linspace(x.min(), x.max(), 80)
        fan = np.ravel([np.r_[fit.predict(grid), np.nan] for fit in fixed])
        span = f"α = {study.alphas[0]:g} to {study.alphas[-1]:g}"
        self.backdrop = [
            style.markers(x, y, "Data", size=5, color=style.translucent(style.DATA, 0.65))
            | {"showlegend": False},
            style.line(
                np.tile(np.r_[grid, np.nan], len(fixed)), fan, span,
                style.translucent(look.colour, 0.7), width=1.2, hoverinfo="skip",
            ),
            style.line(
                grid, self.least_squares.predict(grid), twin_name(self.least_squares),
                look.twin_colour, dash="7px,4px", width=2.5,
            ),
        ]  # fmt: skip

    def traces(self, fit: CurveFit) -> list[style.Trace]:
        """The backdrop, with a fit to the same sample in bold and the truth."""
        bold = style.line(self._grid, fit.predict(self._grid), self.look.name, self.look.colour)
        return [*self.backdrop, bold, _truth(self.sample, self._grid)]


def experiment_figure(trials: Sequence[Trial], fits: Sequence[CurveFit], columns: int) -> go.Figure:
    """A panel for each trial and its fit, all on the same axes."""
    y_range = style.padded_range([trial.sample.y for trial in trials], 0.04)
    x, y = style.axis("", (-1.08, 1.08), tickvals=[-1, 0, 1]), style.axis("", y_range, nticks=5)
    panels = [
        Panel(f"{fit.method.capitalize()}, {percent(trial.share)}", trial.traces(fit), x, y)
        for trial, fit in zip(trials, fits, strict=True)
    ]
    margin = {"l": 24, "r": 4, "t": 34, "b": 24}
    return panel_figure(panels, columns, gap=0.025, shared=True, margin=margin)


def _truth(sample: CurveSample, grid: Floats) -> style.Trace:
    return style.line(grid, sample.truth(grid), "Truth", style.TRUTH, dash="dot", width=2)
