"""One predictor, and its map to a scale free of units."""

from dataclasses import dataclass
from datetime import tzinfo

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from dpd_core.inputs import Floats, InputError, as_column


@dataclass(frozen=True)
class Axis:
    """t = (x − origin) / unit, where dates count as days since the epoch."""

    epoch: pd.Timestamp | None
    zone: tzinfo | None = None
    origin: float = 0
    unit: float = 1
    in_days: bool = False  # true of dates and of durations

    @classmethod
    def of(cls, x: ArrayLike) -> "Axis":
        if not _is_dates(x):
            return cls(None, in_days=_kind(x).startswith("timedelta"))
        zone = getattr(getattr(x, "dtype", None), "tz", None)
        return cls(_as_dates(x).min(), zone, in_days=True)

    def numbers(self, x: ArrayLike, name: str) -> Floats:
        if self.epoch is None:
            return as_column(_days(x) if _kind(x).startswith("timedelta") else x, name)
        if not _is_dates(x) and np.size(x):
            raise InputError(f"{name} must hold dates, as the fitted x did: see pd.to_datetime.")
        return _days(_as_dates(x) - self.epoch)

    def to_t(self, x: ArrayLike) -> Floats:
        return (self.numbers(x, "x_new") - self.origin) / self.unit

    def to_x(self, t: Floats) -> NDArray:
        numbers = self.origin + self.unit * t
        if self.epoch is None:
            return numbers
        dates = self.epoch + pd.to_timedelta(np.round(numbers * 86400e6).astype(int), unit="us")
        return np.asarray(dates.tz_convert(self.zone))

    def describe(self, t: float) -> str:
        """A position for use in a sentence, precise to about a thousandth of the unit."""
        x = self.to_x(np.array([t]))[0]
        if self.epoch is None:
            return f"{round(x, 2 - int(np.floor(np.log10(self.unit)))) + 0:.12g}"
        clock = "" if self.unit > 30 else " %H:%M" if self.unit > 0.1 else " %H:%M:%S"
        return pd.Timestamp(x).strftime("%Y-%m-%d" + clock)


def _kind(x: ArrayLike) -> str:
    if hasattr(x, "dtype") and x.dtype.kind != "O":
        return {"M": "datetime", "m": "timedelta"}.get(x.dtype.kind, "")
    return pd.api.types.infer_dtype(np.ravel(np.asarray(x, dtype=object)), skipna=True)


def _is_dates(x: ArrayLike) -> bool:
    return _kind(x) in ("datetime", "datetime64", "date", "period")


def _days(durations: ArrayLike) -> Floats:
    return (pd.to_timedelta(np.ravel(durations)) / pd.Timedelta(days=1)).to_numpy(dtype=float)


def _as_dates(x: ArrayLike) -> pd.DatetimeIndex:
    column = x if isinstance(x, pd.Series | pd.Index) else np.ravel(np.asarray(x))
    if _kind(x) == "period":
        column = pd.PeriodIndex(column).to_timestamp()
    return pd.DatetimeIndex(pd.to_datetime(column, utc=True, cache=False))
