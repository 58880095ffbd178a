"""Several small plots in one figure. `make_subplots` takes too long for a slider."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import plotly.graph_objects as go

from dpd_core.plots import style

# Layout for the back of a lecture room.
PROJECTED: dict[str, Any] = {"font": {"size": 16}, "margin": {"l": 40, "r": 12, "t": 34, "b": 28}}
_TITLE_ROOM = 0.08  # of the height, above each row


class Panel(NamedTuple):
    """A titled plot. Its axes come from `style.axis`."""

    title: str
    traces: Sequence[style.Trace]
    x: dict[str, Any]
    y: dict[str, Any]


def panel_figure(
    panels: Sequence[Panel],
    columns: int | None = None,
    gaps: tuple[float, float] = (0.1, 0.12),
    **layout: Any,
) -> go.Figure:
    """The panels in rows. Traces with one name share an entry in the legend.

    `gaps` are between columns and between rows, as shares of the width and the height.
    """
    columns = columns or len(panels)
    rows = -(-len(panels) // columns)
    width, height = (1 + gaps[0]) / columns, (1 + gaps[1]) / rows
    traces, titles, listed = [], [], set()
    for number, panel in enumerate(panels):
        row, column = divmod(number, columns)
        left, top = column * width, 1 - row * height - _TITLE_ROOM
        across = [left, min(left + width - gaps[0], 1)]
        up = [max(1 - (row + 1) * height + gaps[1], 0), top]
        x, y = (f"{axis}{number + 1 if number else ''}" for axis in "xy")
        layout[f"xaxis{x[1:]}"] = panel.x | {"domain": across, "anchor": y}
        layout[f"yaxis{y[1:]}"] = panel.y | {"domain": up, "anchor": x}
        titles.append(
            {"text": f"<b>{style.escape(panel.title)}</b>", "showarrow": False}
            | {"x": sum(across) / 2, "xref": "paper", "xanchor": "center"}
            | {"y": top, "yref": "paper", "yanchor": "bottom"}
        )
        for trace in panel.traces:
            name = trace["name"]
            legend = {"legendgroup": name, "showlegend": name not in listed}
            traces.append(legend | trace | {"xaxis": x, "yaxis": y})
            listed.add(name)
    legend = style.LEGEND | {"traceorder": "normal"}
    return style.figure(traces, annotations=titles, legend=legend, checked=False, **layout)
