"""How a curve depends on its tuning: the sensitivity view and the cross-validation curve.

A trace's `meta` names the quantity on each axis, so that a click on it can set the tuning.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dpd_core import CurveFit, Sensitivity
from dpd_core.inputs import Floats
from dpd_core.plots import style
from dpd_core.plots.axes import holds_dates
from dpd_core.plots.canvas import Canvas
from dpd_core.plots.curves import LOOKS, fit_line, truth_line
from dpd_core.plots.panels import Panel, panel_figure

SMOOTHING_NAMES = {"spline": "lam", "kernel": "bandwidth"}
_RING = {"size": 15, "color": "white", "line": {"color": "black", "width": 3}}


def sensitivity_figure(
    result: Sensitivity,
    fit: CurveFit,
    truth: Callable[[Floats], Floats] | None = None,
    canvas: Canvas | None = None,
) -> go.Figure:
    """The fan of curves over α, and the map over α and smoothness with `fit` marked on it.

    Pass the `truth` that `dpd.sensitivity` was given, if any.
    """
    canvas, look = canvas or Canvas(fit), LOOKS[fit.method]
    x, traces = canvas.axis.to_numbers(result.x), canvas.points()
    for alpha, y in zip(result.alphas, result.fan, strict=True):
        colour = style.translucent(look.colour, 0.6) if alpha else look.twin_colour
        curve = style.line(x, y, f"α = {alpha:.3g}", colour, width=1.5)
        traces.append(curve | {"showlegend": bool(alpha == 0)})
    traces[-1] |= {"name": f"α up to {result.alphas[-1]:g}", "showlegend": True}
    if truth:
        traces.append(truth_line(truth, canvas))
    traces.append(fit_line(fit, canvas) | {"name": "Your tuning"})

    measure = "Error" if truth else "Distance"
    rows = np.arange(len(result.alphas))  # of equal height, since the small α matter most
    row = np.interp(fit.alpha, result.alphas, rows)
    here = style.markers([fit.smoothing], [row], "Your tuning", **_RING)
    on_map = [
        _map(result, measure) | _sets(x=SMOOTHING_NAMES[fit.method], customdata="alpha"),
        here | {"hoverinfo": "skip"},
    ]
    alphas = style.axis(
        "Robustness α",
        range=[-0.5, rows[-1] + 0.5],
        tickvals=rows,
        ticktext=[f"{alpha:.3g}" for alpha in result.alphas],
    )
    return panel_figure(
        [
            Panel("", traces, *canvas.layout().values()),
            Panel("", on_map, _log_axis(look.smoothing, result.smoothings), alphas),
        ]
    )


def cross_validation_figure(
    *fits: CurveFit, tables: Sequence[pd.DataFrame] | None = None
) -> go.Figure:
    """Each fit's robust cross-validation curve, side by side, with its own smoothness marked.

    `tables` are the results of `fit.cross_validation()`, where they are already at hand.
    """
    tables = tables or [fit.cross_validation() for fit in fits]
    panels = []
    for fit, table in zip(fits, tables, strict=True):
        look = LOOKS[fit.method]
        table = table.sort_values("smoothing")
        smoothing, score = table["smoothing"].to_numpy(), table["score"].to_numpy()
        curve = style.line(smoothing, score, look.name, look.colour, mode="lines+markers")
        curve["customdata"] = table["edf"].to_numpy()
        curve["hovertemplate"] = "%{x:.3g}: %{customdata:.1f} degrees of freedom<extra></extra>"
        height = np.interp(np.log(fit.smoothing), np.log(smoothing), score)
        here = style.markers([fit.smoothing], [height], "Your tuning", **_RING)
        traces = [curve | _sets(x=SMOOTHING_NAMES[fit.method]), here | {"hoverinfo": "skip"}]
        scores = style.axis("Prediction error", range=style.padded_range(score, 0.08))
        panels.append(Panel("", traces, _log_axis(look.smoothing, smoothing), scores))
    return panel_figure(panels)


def smoothing_text(fit: CurveFit, smoothing: float) -> str:
    """A value of λ or of the bandwidth, with the degrees of freedom that it gives."""
    value = f"{smoothing:.2g}" if fit.method == "spline" else style.rounded(smoothing)
    if fit.method == "kernel" and fit.predictors == 2:
        value += " sd"
    elif fit.method == "kernel" and holds_dates(fit.x):
        value += " days"
    return f"{value} ({fit.edf_at(smoothing):,.1f} degrees of freedom)"


def _map(result: Sensitivity, measure: str) -> style.Trace:
    surface = np.asarray(result.surface)
    # The worst settings are far worse than the rest, and would use up the colours.
    ceiling = np.nanquantile(surface, 0.6)
    return {
        "type": "heatmap",
        "x": result.smoothings,
        "customdata": np.broadcast_to(result.alphas[:, None], surface.shape).tolist(),
        "z": surface,
        "zmin": np.nanmin(surface),
        "zmax": ceiling,
        "colorscale": "Cividis",
        "reversescale": True,
        "colorbar": {"title": {"text": measure}, "thickness": 12, "outlinewidth": 0},
        "hovertemplate": f"{measure} %{{z:.3g}}<br>at α %{{customdata}}, %{{x:.2g}}<extra></extra>",
    }


def _log_axis(title: str, values: Floats) -> dict[str, Any]:
    ends = style.padded_range(np.log10(values), 0.03)
    return style.axis(
        title, type="log", range=ends, exponentformat="power", dtick=max(1, np.ptp(ends) // 4)
    )


def _sets(**quantities: str) -> dict[str, Any]:
    return {"meta": {"sets": quantities}}
