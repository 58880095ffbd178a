"""The caller's x and y, checked, sorted and freed of their units."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from dpd_core.divergence import FAR
from dpd_core.inputs import Floats, InputError, as_column, dropped_note

FEWEST_ROWS = 5
# x values closer than this share of their bulk's range count as tied.
NEAR_TIE = 1e-8


def is_dates(x: ArrayLike) -> bool:
    if hasattr(x, "dtype") and x.dtype.kind != "O":
        return x.dtype.kind == "M"
    kind = pd.api.types.infer_dtype(np.ravel(np.asarray(x, dtype=object)), skipna=True)
    return kind in ("datetime", "datetime64", "date")


def as_numbers(x: ArrayLike, name: str, epoch: pd.Timestamp | None) -> Floats:
    """x as floats: days since the epoch if there is one."""
    if epoch is None:
        return as_column(x, name)
    if not is_dates(x):
        raise InputError(f"{name} must hold dates, as the fitted x did.")
    return ((_as_dates(x) - epoch) / pd.Timedelta(days=1)).to_numpy(dtype=float)


def _as_dates(x: ArrayLike) -> pd.DatetimeIndex:
    column = x if isinstance(x, pd.Series | pd.Index) else np.ravel(np.asarray(x))
    return pd.DatetimeIndex(pd.to_datetime(column, utc=True, cache=False))


@dataclass(frozen=True)
class Sample:
    """The usable rows in order of x, with x mapped to t in [0, 1] and y to z, of spread 1."""

    x: NDArray  # as given, in input order
    y: Floats
    rows: NDArray[np.intp]  # where each sorted point stands in the input
    t: Floats
    z: Floats
    epoch: pd.Timestamp | None
    x_low: float
    x_range: float
    y_centre: float
    y_unit: float
    notes: list[str]

    @classmethod
    def of(cls, x: ArrayLike, y: ArrayLike) -> "Sample":
        epoch = _as_dates(x).min() if is_dates(x) else None
        numbers, values = as_numbers(x, "x", epoch), as_column(y, "y").copy()
        if len(numbers) != len(values):
            raise InputError(f"x has {len(numbers):,} values but y has {len(values):,}.")
        usable = np.isfinite(numbers) & np.isfinite(values)
        if (count := np.count_nonzero(usable)) < FEWEST_ROWS:
            raise InputError(
                f"A curve needs at least {FEWEST_ROWS} rows with both x and y; there are {count}."
            )
        rows, ordered = _sort(numbers, values, np.flatnonzero(usable))
        low, width = float(ordered[0]), float(ordered[-1]) - float(ordered[0])
        if width == 0:
            raise InputError("All x values are the same, so there is no curve to fit.")
        if not np.isfinite(width):
            raise InputError("The range of x is too wide to compute with.")

        sorted_y = values[rows]
        centre, unit = _centre_and_unit(sorted_y)
        with np.errstate(over="ignore"):
            z = np.clip((sorted_y - centre) / unit, -FAR, FAR)
        given = numbers.copy() if epoch is None else np.array(x).ravel()
        t = (ordered - low) / width
        return cls(given, values, rows, t, z, epoch, low, width, centre, unit, dropped_note(usable))

    def to_t(self, x: ArrayLike) -> Floats:
        return (as_numbers(x, "x_new", self.epoch) - self.x_low) / self.x_range

    def to_x(self, t: Floats) -> NDArray:
        numbers = self.x_low + self.x_range * t
        if self.epoch is None:
            return numbers
        dates = self.epoch + pd.to_timedelta(np.round(numbers * 86400e6).astype(int), unit="us")
        return np.asarray(dates.tz_convert(getattr(self.x[self.rows[0]], "tzinfo", None)))

    def to_y(self, z: Floats) -> Floats:
        return self.y_centre + self.y_unit * z

    def in_input_order(self, values: NDArray, missing: float = np.nan) -> NDArray:
        spread = np.full(len(self.y), missing, dtype=values.dtype)
        spread[self.rows] = values
        return spread

    def describe_x(self, t: float) -> str:
        """A position for use in a sentence, precise to about a thousandth of the range."""
        x = self.to_x(np.array([t]))[0]
        if self.epoch is None:
            return f"{round(x, 2 - int(np.floor(np.log10(self.x_range)))) + 0:.12g}"
        clock = "" if self.x_range > 30 else " %H:%M" if self.x_range > 0.1 else " %H:%M:%S"
        return pd.Timestamp(x).strftime("%Y-%m-%d" + clock)


def _sort(x: Floats, y: Floats, rows: NDArray[np.intp]) -> tuple[NDArray[np.intp], Floats]:
    """Rows in order of x, and their x. The order among ties depends only on the values."""
    rows = rows[np.argsort(x[rows])]
    x = x[rows]
    with np.errstate(over="ignore"):
        bulk = x[-1 - len(x) // 10] - x[len(x) // 10]
        tied = np.diff(x, prepend=-np.inf) <= NEAR_TIE * bulk
    if tied.any():
        at = np.flatnonzero(tied | np.roll(tied, -1))
        group = np.cumsum(~tied[at]) - 1
        x[at] = x[at[~tied[at]]][group]
        by_y = rows[at][np.lexsort((y[rows[at]], group))]
        # Shuffled, since ties in order of y would look like runs and serial correlation.
        rows[at] = by_y[np.argsort(group + np.random.default_rng(0).random(len(at)))]
    return rows, x


def _centre_and_unit(y: Floats) -> tuple[float, float]:
    some = y[:: len(y) // 5000 + 1]
    centre = float(np.quantile(some, 0.5, method="lower"))
    with np.errstate(over="ignore"):
        distances = np.abs(some - centre)
    if np.count_nonzero(distances) > len(some) / 2:
        return centre, float(np.quantile(distances[distances > 0], 0.5, method="lower"))
    distances = np.abs(y[y != centre] - centre)  # most values are equal
    return centre, float(distances.min()) if distances.size else abs(centre) or 1.0
