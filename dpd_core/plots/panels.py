"""Several small plots in one figure. `make_subplots` takes too long for a slider."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import plotly.graph_objects as go

from dpd_core.plots import style

# Layout for the back of a lecture room.
PROJECTED: dict[str, Any] = {"font": {"size": 16}, "margin": {"l": 40, "r": 12, "t": 34, "b": 28}}
_TITLE_ROOM = 0.08  # of the height, above each row


class Panel(NamedTuple):
    """A plot, whose title may be empty. Its axes come from `style.axis`."""

    title: str
    traces: Sequence[style.Trace]
    x: dict[str, Any]
    y: dict[str, Any]


def panel_figure(
    panels: Sequence[Panel],
    columns: int | None = None,
    gap: float = 0.1,
    shared: bool = False,
    **layout: Any,
) -> go.Figure:
    """The panels in rows. Traces with one name share an entry in the legend.

    `gap` is between columns, as a share of the width. If all panels have the same axes, `shared`
    labels only the outer ones. The layout's `meta` holds another arrangement, for a phone.
    """
    traces, listed = [], set()
    for number, panel in enumerate(panels):
        x, y = _axes(number)
        for trace in panel.traces:
            name = trace.get("name", "")
            legend = {"legendgroup": name, "showlegend": bool(name) and name not in listed}
            traces.append(legend | trace | {"xaxis": x, "yaxis": y})
            if traces[-1]["showlegend"]:
                listed.add(name)
    cells = [divmod(number, columns or len(panels)) for number in range(len(panels))]
    layout |= _arranged(panels, cells, (gap, 0.01), _TITLE_ROOM, shared)
    layout["meta"] = {"narrow": _for_phone(panels, cells, shared)}
    legend = style.LEGEND | {"traceorder": "normal"}
    return style.figure(traces, legend=legend, checked=False, **layout)


def _for_phone(
    panels: Sequence[Panel], cells: Sequence[tuple[int, int]], shared: bool
) -> dict[str, Any]:
    """Rows become columns, and a row of more than three is folded into two."""
    if len(panels) > 3 and cells[-1][0] == 0:
        cells = [divmod(number, 2) for number in range(len(panels))]
    else:
        cells = [(column, row) for row, column in cells]
    rows = cells[-1][0] + 1
    height = min(260 + 120 * rows, 680)
    pixel = 1 / (height - 110)  # the rest is for the legend and the lowest axis
    below = 46 if any(panel.x["title"]["text"] for panel in panels) else 26
    gaps = (0.04, 4 * pixel) if shared else (0.16, below * pixel)
    return {"height": height, "layout": _arranged(panels, cells, gaps, 20 * pixel, shared)}


def _arranged(
    panels: Sequence[Panel],
    cells: Sequence[tuple[int, int]],
    gaps: tuple[float, float],
    title_room: float,
    shared: bool,
) -> dict[str, Any]:
    """The axes and titles, with each panel at its row and column."""
    rows, columns = (max(places) + 1 for places in zip(*cells, strict=True))
    width, height = (1 + gaps[0]) / columns, (1 + gaps[1]) / rows
    title_room *= any(panel.title for panel in panels)
    layout: dict[str, Any] = {"annotations": []}
    for number, (panel, (row, column)) in enumerate(zip(panels, cells, strict=True)):
        left, top = column * width, 1 - row * height - title_room
        across = [left, min(left + width - gaps[0], 1)]
        up = [max(1 - (row + 1) * height + gaps[1], 0), top]
        x, y = _axes(number)
        for name, anchor, axis, domain, is_outer in (
            (x, y, panel.x, across, row == rows - 1),
            (y, x, panel.y, up, column == 0),
        ):
            placed = axis | {"domain": domain, "anchor": anchor}
            if placed.get("matches") == name:  # the first panel's axis leads the others
                del placed["matches"]
            if shared:
                placed |= {"showticklabels": is_outer, "title": axis["title"] if is_outer else {}}
            layout[f"{name[0]}axis{name[1:]}"] = placed
        if panel.title:
            layout["annotations"].append(
                {"text": f"<b>{style.escape(panel.title)}</b>", "showarrow": False}
                | {"x": sum(across) / 2, "xref": "paper", "xanchor": "center"}
                | {"y": top, "yref": "paper", "yanchor": "bottom"}
            )
    return layout


def _axes(number: int) -> tuple[str, str]:
    """Plotly's names for a panel's axes: x and y, then x2 and y2."""
    suffix = str(number + 1) if number else ""
    return f"x{suffix}", f"y{suffix}"
