"""How the mean, a trimmed mean and the median scatter from sample to sample."""

import numpy as np
import plotly.graph_objects as go

from dpd_core.inputs import Floats
from dpd_core.plots import style
from dpd_core.plots.panels import PROJECTED, Panel, panel_figure
from dpd_core.studies.trimming import TRIMS

_COLOURS = {"Mean": style.CLASSICAL, "Trimmed mean": style.ROBUST, "Median": style.NONPARAMETRIC}
_EDGE, _TOP = 1.0, 0.6


def trimming_figure(estimates: Floats, misses: Floats, chosen: int) -> go.Figure:
    """Each sample's three estimates, and the miss at each of `TRIMS`, of which one is `chosen`.

    What is beyond an axis sits at its edge, as a triangle.
    """
    jitter = np.random.default_rng(0).uniform(-0.3, 0.3, len(estimates))
    strips = [style.line([0, 0], [-0.5, 2.5], "True centre", style.TRUTH, dash="dot", width=2)]
    path = [style.line(TRIMS, misses, "Miss", style.DATA, showlegend=False)]
    for row, (name, column) in enumerate(zip(_COLOURS, (0, chosen, -1), strict=True)):
        x, miss, colour = estimates[:, column], misses[column], _COLOURS[name]
        symbols = np.select([x > _EDGE, x < -_EDGE], ["triangle-right", "triangle-left"], "circle")
        look = {"size": 8, "color": style.translucent(colour, 0.6), "symbol": symbols.tolist()}
        dots = style.markers(np.clip(x, -_EDGE, _EDGE), 2 - row + jitter, name, **look)
        strips.append(dots | {"hoverinfo": "skip"})
        look = {"size": 15, "color": colour, "symbol": "triangle-up" if miss > _TOP else "circle"}
        mark = style.markers([TRIMS[column]], [min(miss, _TOP)], name, **look)
        path.append(mark | {"hoverinfo": "skip"})
    panels = [
        Panel(
            "Estimates",
            strips,
            style.axis("One dot for each sample", (-1.05 * _EDGE, 1.05 * _EDGE)),
            style.axis("", (-0.5, 2.5), visible=False),
        ),
        Panel(
            "Miss (lower is better)",
            path,
            style.axis("Trimming level", (-0.025, 0.525), tickformat=".0%"),
            style.axis("", (0.1, 1.04 * _TOP)),
        ),
    ]
    return panel_figure(panels, gap=0.08, **PROJECTED)
