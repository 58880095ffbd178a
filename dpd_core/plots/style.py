"""What every figure shares: colours, layout, literal text and thinning.

Colours follow Okabe and Ito's palette for colour-blind readers, at a lightness that shows on both
white and near-black. Backgrounds are transparent and text takes the page's colour, so one figure
serves both themes. Robust fits are solid lines; their classical twins are dashed.

    figure([line(t, pdf, "Robust fit", ROBUST)], x_title=column_name, y_title="Density")

`line` and `figure` escape the names and titles that they are given. Pass any other text of a
user's through `escape`.
"""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike, NDArray

from dpd_core.inputs import Floats, Mask

Trace = dict[str, Any]

SPLINE = ROBUST = "#1c7fd6"  # DPD-P1, and a DPD fit wherever there is only one
KERNEL = "#009e73"  # DPD-P2
LEAST_SQUARES = CLASSICAL = "#d55e00"  # and maximum likelihood
KERNEL_LEAST_SQUARES = "#dd9a00"  # and the ordinary kernel density estimate
NONPARAMETRIC = OUTLIER = "#cc79a7"
PENALIZED = "#8f6fe8"
TRUTH = "#8a8f98"
DATA = "#76808f"
# For things without a colour of their own, such as candidate models.
SERIES = (SPLINE, LEAST_SQUARES, KERNEL, KERNEL_LEAST_SQUARES, PENALIZED, "#56b4e9", "#a6761d")

GRID = "rgba(128,128,128,0.16)"
CLEAR = "rgba(0,0,0,0)"
LEGEND = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"}
MAX_MARKERS = 2000

# For `figure.show(config=CONFIG)` and `write_html`: no button that uploads the chart.
CONFIG = {"displaylogo": False, "showSendToCloud": False}


def escape(text: object) -> str:
    """Text that Plotly shows as it is in a name or title, instead of reading tags in it."""
    return html.escape(str(text), quote=False)


def rounded(value: float, digits: int = 2) -> str:
    """A number to a few significant digits, in plain notation unless it is huge or tiny."""
    if value and not 1e-4 <= abs(value) < 1e9:
        return f"{value:.{digits}g}"
    return f"{float(f'{value:.{digits}g}'):,.10g}"


def translucent(colour: str, opacity: float) -> str:
    """A "#rrggbb" colour with the given opacity."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity:g})"


def line(
    x: ArrayLike,
    y: ArrayLike,
    name: str,
    colour: str,
    *,
    dash: str = "solid",
    width: float = 3,
    **more: Any,
) -> Trace:
    """A named line; `more` holds further attributes of a Plotly scatter trace."""
    return {
        "type": "scatter",
        "mode": "lines",
        "x": x,
        "y": y,
        "name": escape(name),
        "line": {"color": colour, "dash": dash, "width": width},
        **more,
    }


def markers(x: ArrayLike, y: ArrayLike, name: str, **marker: Any) -> Trace:
    """Named points; `marker` holds their Plotly attributes, such as `color` and `size`."""
    return {
        "type": "scatter",
        "mode": "markers",
        "x": x,
        "y": y,
        "name": escape(name),
        "marker": marker,
    }


def shaded(weights: ArrayLike, opacity: float = 0.7, ring: float = 1) -> dict[str, Any]:
    """Marker attributes that fill each point by its weight, so that far ones fade to rings."""
    return {
        "color": np.round(np.asarray(weights), 2).astype(np.float32),
        "colorscale": [[0, translucent(DATA, 0)], [1, translucent(DATA, opacity)]],
        "cmin": 0,
        "cmax": 1,
        "line": {"color": DATA, "width": ring},
    }


def marker_size(count: int) -> int:
    """A diameter in pixels at which this many points neither vanish nor merge."""
    return 8 if count <= 300 else 6 if count <= 1000 else 4


def axis(title: str = "", range: Sequence[Any] | None = None, **more: Any) -> dict[str, Any]:
    """An axis in the shared style; `more` holds further attributes, such as `type`."""
    return {
        "title": {"text": escape(title), "standoff": 8},
        "gridcolor": GRID,
        "zeroline": False,
        "automargin": True,
        "range": None if range is None else list(range),
        **more,
    }


def figure(
    traces: Sequence[Any],
    *,
    x_title: str = "",
    y_title: str = "",
    x_range: Sequence[Any] | None = None,
    y_range: Sequence[float] | None = None,
    checked: bool = True,
    **layout: Any,
) -> go.Figure:
    """A figure in the shared style from traces (dicts or Plotly objects) and layout overrides.

    Fix both ranges where a slider drives the figure: the axes then hold still, and the
    dashboard redraws only the traces that changed. `checked=False` skips Plotly's validation,
    which is most of the cost; the traces must then be dicts with plain nested attributes.
    """
    base = {
        "template": {"layout": {}},  # a named template would triple the time to build a figure
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "font": {"size": 14},
        "margin": {"l": 60, "r": 12, "t": 34, "b": 48},
        "legend": LEGEND,
        "hovermode": "closest",
        "xaxis": axis(x_title, range=x_range),
        "yaxis": axis(y_title, range=y_range),
    }
    return go.Figure(list(traces), base | layout, _validate=checked)


def padded_range(values: ArrayLike, margin: float = 0.05) -> tuple[float, float]:
    """The range of the finite values, widened on each side by a share of its length."""
    array = np.asarray(values, dtype=float)
    finite = array[np.isfinite(array)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)
    pad = margin * (high - low) or 0.05 * abs(high) or 1.0
    return low - pad, high + pad


def thin(
    x: Floats, y: Floats, keep: Mask | None = None, limit: int = MAX_MARKERS
) -> NDArray[np.intp]:
    """Positions of at most `limit` finite points that show the cloud.

    They include the extremes, and the points marked in `keep` up to half the limit.
    """
    rows = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    if rows.size <= limit:
        return rows
    rng = np.random.default_rng(0)  # a regular stride would alias with periodic data
    extremes = rows[[x[rows].argmin(), x[rows].argmax(), y[rows].argmin(), y[rows].argmax()]]
    marked = rows[:0] if keep is None else rows[keep[rows]]
    marked = rng.choice(marked, min(marked.size, limit // 2), replace=False)
    others = rng.choice(rows, limit - marked.size - extremes.size, replace=False)
    return np.unique(np.concatenate([extremes, marked, others]))
