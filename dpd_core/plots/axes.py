"""An x axis that holds numbers or dates."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from dpd_core.inputs import Floats, as_column
from dpd_core.plots import style

_EPOCH = np.datetime64(0, "us")
_MILLISECOND = np.timedelta64(1000, "us")


class XAxis:
    """Dates go to Plotly as milliseconds on a date axis, which is far quicker than as text."""

    def __init__(self, x: ArrayLike) -> None:
        self.is_dates = pd.api.types.infer_dtype(x).startswith("date")
        self.numbers = self.to_numbers(x)

    def to_numbers(self, x: ArrayLike) -> Floats:
        """Positions on the axis, with NaN for missing values."""
        if not self.is_dates:
            return as_column(x, "x")
        return (pd.DatetimeIndex(x).tz_localize(None).to_numpy() - _EPOCH) / _MILLISECOND

    def from_numbers(self, numbers: Floats) -> np.ndarray:
        """The values of x at these positions."""
        return _EPOCH + (numbers * 1000).astype("timedelta64[us]") if self.is_dates else numbers

    def layout(self, title: str, **more: Any) -> dict[str, Any]:
        """The axis for a figure's layout."""
        return style.axis(title, type="date" if self.is_dates else "linear", **more)
