"""The DPD loss beside least squares, Huber's and Tukey's, and what it costs."""

from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go

from dpd_core import divergence
from dpd_core.inputs import Floats
from dpd_core.plots import style
from dpd_core.plots.panels import PROJECTED, Panel, panel_figure

HUBER, TUKEY = 1.345, 4.685  # the usual constants, for 95% efficiency at the normal
U = np.linspace(0, 7, 141)


class Shape(NamedTuple):
    """A loss on `U`, scaled to be u² near 0, with its weight and its efficiency."""

    loss: Floats
    weight: Floats
    efficiency: float


_TUKEY_ROOT = np.maximum(1 - (U / TUKEY) ** 2, 0)
OTHERS = {
    "Least squares": Shape(U**2, np.ones_like(U), 1.0),
    "Huber": Shape(U**2 - np.maximum(U - HUBER, 0) ** 2, HUBER / np.maximum(U, HUBER), 0.95),
    "Tukey": Shape(TUKEY**2 / 3 * (1 - _TUKEY_ROOT**3), _TUKEY_ROOT**2, 0.95),
}
_LOOKS = {
    "Least squares": (style.LEAST_SQUARES, "9px,5px", 3),
    "Huber": (style.PENALIZED, "solid", 2),
    "Tukey": ("#a6761d", "3px,3px", 2.5),
    "DPD": (style.ROBUST, "solid", 4.5),
}


def loss_figure(alpha: float) -> go.Figure:
    """Loss, weight and influence against the size of a residual, and efficiency against α."""
    own = Shape(
        divergence.loss(U, alpha), divergence.weight(U, alpha), divergence.efficiency(alpha)
    )
    shapes = OTHERS | {"DPD": own}

    def panel(title: str, heights: list[Floats], top: float) -> Panel:
        lines = [_line(U, y, name) for name, y in zip(shapes, heights, strict=True)]
        x = style.axis("Residual, in σ", (0, U[-1]), dtick=2)
        return Panel(title, lines, x, style.axis("", (-0.02 * top, top), nticks=6))

    alphas = np.linspace(0, 1, 51)
    prices = [_line([0, 1], [shape.efficiency] * 2, name) for name, shape in OTHERS.items()]
    prices.append(_line(alphas, np.array([*map(divergence.efficiency, alphas)]), "DPD"))
    prices.append(style.markers([alpha], [own.efficiency], "DPD", size=16, color=style.ROBUST))
    x = style.axis("α", (-0.07, 1.07), dtick=0.5)
    panels = [
        panel("Loss", [shape.loss for shape in shapes.values()], 20),
        panel("Weight", [shape.weight for shape in shapes.values()], 1.05),
        panel("Influence", [U * shape.weight for shape in shapes.values()], 3),
        Panel("Efficiency", prices, x, style.axis("", (0.6, 1.02), tickformat=".0%", dtick=0.1)),
    ]
    return panel_figure(panels, gap=0.07, **PROJECTED)


def _line(x: Floats | list[float], y: Floats | list[float], name: str) -> style.Trace:
    colour, dash, width = _LOOKS[name]
    return style.line(x, y, name, colour, dash=dash, width=width)
