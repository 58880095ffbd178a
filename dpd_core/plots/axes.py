"""An x axis that holds numbers or dates, and points that lie beyond a y axis."""

from datetime import timezone
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from dpd_core.inputs import Floats, as_column
from dpd_core.plots import style

_EPOCH = np.datetime64(0, "us")
_MILLISECOND = np.timedelta64(1000, "us")


def holds_dates(x: ArrayLike) -> bool:
    """Whether the values are dates or times."""
    return pd.api.types.infer_dtype(x).startswith("date")


class XAxis:
    """Dates go to Plotly as milliseconds on a date axis, which is far quicker than as text."""

    def __init__(self, x: ArrayLike) -> None:
        self.is_dates = holds_dates(x)
        # Plotly has no time zones, so dates are shown at the first one's offset from UTC.
        first = pd.DatetimeIndex(x).min() if self.is_dates else None
        self._zone = timezone(first.utcoffset()) if first and first.tzinfo else None
        self.numbers = self.to_numbers(x)

    def to_numbers(self, x: ArrayLike) -> Floats:
        """Positions on the axis, with NaN for missing values."""
        if not self.is_dates:
            return as_column(x, "x")
        dates = pd.DatetimeIndex(x)
        if self._zone:
            dates = dates.tz_convert(self._zone).tz_localize(None)
        return (dates.to_numpy() - _EPOCH) / _MILLISECOND

    def from_numbers(self, numbers: Floats) -> Any:
        """The values of x at these positions."""
        if not self.is_dates:
            return numbers
        dates = pd.DatetimeIndex(_EPOCH + (numbers * 1000).astype("timedelta64[us]"))
        return dates.tz_localize(self._zone)

    def layout(self, title: str, **more: Any) -> dict[str, Any]:
        """The axis for a figure's layout."""
        return style.axis(title, type="date" if self.is_dates else "linear", **more)


def off_scale(x: Floats, y: Floats, y_range: tuple[float, float]) -> style.Trace:
    """Triangles at the edge of the y axis, which show the real values when hovered."""
    edge = np.clip(y, *style.padded_range(y_range, -0.015))
    symbols = np.where(y > edge, "triangle-up", "triangle-down").tolist()
    trace = style.markers(x, edge, "Off the scale", symbol=symbols, color=style.OUTLIER, size=9)
    return trace | {"customdata": y, "hovertemplate": "%{x}, %{customdata}<extra></extra>"}
