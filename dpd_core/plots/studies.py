"""Plots of a Monte Carlo study. Error bars reach 1.96 Monte Carlo standard errors each way.

>>> import dpd_core as dpd
>>> result = dpd.run_study(dpd.CurveStudy(shares=[0, 0.1], alphas=[0.5]), repeats=3)
>>> [trace.name for trace in error_figure(result).data]
['α = 0.5', 'Automatic α', 'Least squares']
"""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dpd_core.plots import style
from dpd_core.plots.curves import LOOKS, Look
from dpd_core.plots.panels import Panel, panel_figure
from dpd_core.plots.selection import colours
from dpd_core.plots.words import model_title, percent
from dpd_core.selection.ranking import NONPARAMETRIC
from dpd_core.studies import CurveStudy, SelectionStudy, StudyResult
from dpd_core.studies.curves import AUTOMATIC, FIXED, LEAST_SQUARES
from dpd_core.studies.selection import AVERAGE, WINNER

REACH = 1.96  # standard errors in an error bar
_SYMBOLS = ("triangle-down", "square", "diamond", "triangle-up", "cross", "x", "star", "hexagon")
# From little contamination to much: ordered in hue and lightness, and none of them a method's.
_RAMP = ("#9aa5b1", "#56b4e9", "#8f6fe8", "#cc79a7", "#b23a62")
_ERROR = "Error against the truth (log scale)"


def error_figure(result: StudyResult) -> go.Figure:
    """A curve study's error against contamination, for each α and for least squares."""
    plain = rows_of(result, LEAST_SQUARES)
    colour = _look(result).twin_colour
    traces = _robust_lines(result, "error")
    traces.append(_series(plain, "share", "error", "Least squares", colour, dash="9px,5px"))
    y = _log_axis(_ERROR, result.table["error"])
    return style.figure(traces, xaxis=_share_axis(result), yaxis=y, checked=False)


def alpha_figure(result: StudyResult) -> go.Figure:
    """A curve study's error against α, from least squares at 0, for each contamination."""
    table = result.table[result.table["estimator"] != AUTOMATIC]
    traces = []
    for number, (share, rows) in enumerate(table.groupby("share")):
        place = number * (len(_RAMP) - 1) / max(len(result.study.shares) - 1, 1)
        name, symbol = f"{percent(share)} outliers", _SYMBOLS[number % len(_SYMBOLS)]
        traces.append(_series(rows, "alpha", "error", name, _RAMP[round(place)], symbol=symbol))
    x = style.axis("Robustness α (0 is least squares)", style.padded_range(table["alpha"], 0.03))
    return style.figure(traces, xaxis=x, yaxis=_log_axis(_ERROR, table["error"]), checked=False)


def coverage_figure(result: StudyResult) -> go.Figure:
    """How often a curve study's pointwise and simultaneous bands hold the truth."""
    titles = {"coverage": "At one place", "whole_coverage": "The whole curve at once"}
    level, x = result.study.level, _share_axis(result)
    lowest = min(result.table[list(titles)].min().min(), level) - 0.06
    promise = style.line(x["range"], [level] * 2, "Promised", style.TRUTH, dash="dot", width=2)
    panels = [
        Panel(
            title,
            [*_robust_lines(result, column), promise],
            x,
            style.axis(y_title, (lowest, 1.01), tickformat=".0%"),
        )
        for (column, title), y_title in zip(
            titles.items(), ("The band holds the truth", ""), strict=True
        )
    ]
    return panel_figure(panels)


def wins_figure(result: StudyResult) -> go.Figure:
    """How often FIC chooses each model, at whichever α."""
    traces = []
    for model, colour in _model_colours(result).items():
        rows = rows_of(result, model).drop_duplicates("share")
        traces.append(
            {"type": "bar", "name": style.escape(model_title(model)), "marker": {"color": colour}}
            | {"x": list(map(percent, rows["share"])), "y": rows["model_wins"].to_numpy()}
            | {"error_y": _error_bars(rows, "model_wins", style.DATA)}
        )
    x = style.axis("Contamination", type="category")
    y = style.axis("Chosen by FIC", tickformat=".0%", rangemode="nonnegative")
    return style.figure(traces, xaxis=x, yaxis=y, checked=False)


def real_error_figure(result: StudyResult) -> go.Figure:
    """The real error of FIC's answers, and of each model at its largest α, against both targets."""
    alpha = result.study.alphas[-1]
    lines: list[tuple[pd.DataFrame, str, str, dict[str, Any]]] = []
    for symbol, (model, colour) in zip(_SYMBOLS * 9, _model_colours(result).items(), strict=False):
        rows, name = rows_of(result, model), model_title(model)
        if model != NONPARAMETRIC:
            rows, name = rows[rows["alpha"] == alpha], f"{name}, α = {alpha:g}"
        lines.append((rows, name, colour, {"width": 1.5, "symbol": symbol}))
    lines.append((rows_of(result, WINNER), WINNER, style.DATA, {"width": 4}))
    lines.append((rows_of(result, AVERAGE), AVERAGE, style.DATA, {"dash": "dot", "symbol": "star"}))

    titles = {"error": "Target with outliers", "clean_error": "Target without them"}
    shown = pd.concat([rows[column] for rows, *_ in lines for column in titles])
    panels = [
        Panel(
            title,
            [_series(rows, "share", column, *look, **more) for rows, *look, more in lines],
            _share_axis(result),
            _log_axis("Real error (log scale)" if column == "error" else "", shown),
        )
        for column, title in titles.items()
    ]
    return panel_figure(panels)


def rows_of(result: StudyResult, estimator: str) -> pd.DataFrame:
    """One estimator's rows of the table, from the least contamination to the most."""
    return result.table[result.table["estimator"] == estimator]


def _look(result: StudyResult) -> Look:
    return LOOKS[cast(CurveStudy, result.study).method]


def _model_colours(result: StudyResult) -> dict[str, str]:
    return colours(cast(SelectionStudy, result.study).model_names)


def _robust_lines(result: StudyResult, column: str) -> list[style.Trace]:
    colour, traces = _look(result).colour, []
    faint = style.translucent(colour, 0.65)
    for number, (alpha, rows) in enumerate(rows_of(result, FIXED).groupby("alpha")):
        look: dict[str, Any] = {"width": 1.3, "symbol": _SYMBOLS[number % len(_SYMBOLS)]}
        traces.append(_series(rows, "share", column, f"α = {alpha:g}", faint, **look))
    automatic = _series(rows_of(result, AUTOMATIC), "share", column, "Automatic α", colour, width=4)
    return [*traces, automatic]


def _series(
    rows: pd.DataFrame, x: str, y: str, name: str, colour: str, symbol: str = "circle", **look: Any
) -> style.Trace:
    return style.line(rows[x].to_numpy(), rows[y].to_numpy(), name, colour, **look) | {
        "mode": "lines+markers",
        "marker": {"size": 9, "symbol": symbol},
        "error_y": _error_bars(rows, y, colour),
        "yhoverformat": ".3~g",
    }


def _error_bars(rows: pd.DataFrame, column: str, colour: str) -> dict[str, Any]:
    reach = REACH * rows[f"{column}_se"].fillna(0).to_numpy()
    return {"array": reach, "color": colour, "thickness": 1.3, "width": 3}


def _share_axis(result: StudyResult) -> dict[str, Any]:
    ends = style.padded_range([0, max(*result.study.shares, 0.05)], 0.04)
    return style.axis("Contamination", ends, tickformat="~%")


def _log_axis(title: str, values: Sequence[float]) -> dict[str, Any]:
    logs = np.log10([value for value in values if value > 0] or [1.0])
    low, high = logs.min() - 0.12, logs.max() + 0.1
    steps = (1, 1.5, 2, 3, 5, 7) if high - low < 1 else (1, 2, 5) if high - low < 3 else (1,)
    powers = range(int(np.floor(low)), int(np.ceil(high)))
    ticks = [step * 10.0**power for power in powers for step in steps]
    return style.axis(title, (low, high), type="log", tickvals=ticks, tickformat=".2~g")
