"""The backdrop of every plot of one variable."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from dpd_core.inputs import InputError, finite_sample
from dpd_core.plots import style


class Histogram:
    """The bulk of the values on the density scale, which holds still under any fit."""

    def __init__(self, y: ArrayLike) -> None:
        self.y = y = np.sort(finite_sample(y)[0])
        if not y.size:
            raise InputError("There are no values to draw.")
        low, high = np.quantile(y, [0.25, 0.75])
        if low == high:
            low, high = np.quantile(np.unique(y), [0.25, 0.75])
        spread = high - low or np.ptp(style.padded_range(y))
        reach = np.inf if np.ptp(y) < 14 * spread else 5 * spread
        near = y[(y >= low - reach) & (y <= high + reach)]
        span = np.ptp(near) or spread
        # Bins span whole steps of rounded data, or they would comb; and they end with the data.
        step = max(np.diff(np.unique(near)).min(initial=span), span / 1e6)
        steps = np.floor(np.ptp(near) / step + 0.5) + 1
        wanted = max(min(1.3 * spread * y.size ** (-1 / 3), span / 6), span / 80)
        count = max(int(steps // max(np.round(wanted / step), 1)), 1)
        self.edges = near[0] + step * (np.round(np.linspace(0, steps, count + 1)) - 0.5)
        self.heights = np.histogram(y, self.edges)[0] / (y.size * np.diff(self.edges))
        self.beyond = y[(y < self.edges[0]) | (y > self.edges[-1])]
        self.range = style.padded_range(self.edges, 0.06)
        self.grid = np.linspace(*self.range, 400)

    def bars(self, name: str = "Data", colour: str = style.DATA) -> style.Trace:
        if self.beyond.size:
            name += f" ({self.beyond.size:,} beyond the axis)"
        return {
            "type": "bar",
            "x": (self.edges[:-1] + self.edges[1:]) / 2,
            "y": self.heights,
            "width": np.diff(self.edges),
            "name": style.escape(name),
            "marker": {"color": style.translucent(colour, 0.35), "line": {"width": 0}},
        }

    def marks(self, values: ArrayLike, name: str) -> style.Trace:
        """Diamonds along the axis. Values beyond it are marked at its ends."""
        places = np.unique(np.clip(values, *self.grid[[4, -5]]))
        places = places[style.thin(places, places, limit=200)]
        heights = np.full(places.size, self.heights.max() / 40)
        look = {"color": style.OUTLIER, "symbol": "diamond", "size": 9}
        return style.markers(places, heights, name, **look) | {"hoverinfo": "skip"}


def density_axis(top: float) -> dict[str, Any]:
    # Plotly's default would label a density of 0.000025 as "25μ".
    return style.axis("Density", range=(0, top), exponentformat="power")
