"""The caller's x and y, checked, sorted and freed of their units."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from dpd_core.curves.axis import Axis
from dpd_core.curves.thinning import evenly
from dpd_core.divergence import FAR
from dpd_core.inputs import Floats, InputError, as_column, dropped_note

FEWEST_ROWS = {1: 5, 2: 10}  # by the number of predictors
# x values closer than this share of their bulk's range count as tied.
NEAR_TIE = 1e-8

Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Sample:
    """The usable rows, in an order that depends only on their values.

    One predictor is sorted and mapped to t in [0, 1]. Two are standardised, as columns of t.
    """

    x: NDArray  # as given, in input order
    y: Floats
    rows: Indices  # where each point stands in the input
    t: Floats
    z: Floats  # y, with centre 0 and spread 1 unless it holds counts
    axes: list[Axis]
    y_centre: float
    y_unit: float
    notes: list[str]

    @classmethod
    def of(cls, x: ArrayLike, y: ArrayLike, rescale: bool = True) -> "Sample":
        columns, values = _predictors(x, "x"), as_column(y, "y").copy()
        axes = [Axis.of(column) for column in columns]
        numbers = [axis.numbers(column, "x") for axis, column in zip(axes, columns, strict=True)]
        if len(numbers[0]) != len(values):
            raise InputError(f"x has {len(numbers[0]):,} values but y has {len(values):,}.")
        usable = np.logical_and.reduce([np.isfinite(column) for column in (*numbers, values)])
        if (count := np.count_nonzero(usable)) < (fewest := FEWEST_ROWS[len(axes)]):
            raise InputError(
                f"A {'curve' if len(axes) == 1 else 'surface'} needs at least {fewest} rows with "
                f"both x and y; there are {count}."
            )
        kept = None if count == len(values) else np.flatnonzero(usable)
        arrange = _along_line if len(axes) == 1 else _over_plane
        rows, t, axes = arrange(axes, numbers, values, kept)

        z = values[rows]
        centre, unit = _centre_and_unit(z) if rescale else (0.0, 1.0)
        with np.errstate(over="ignore"):
            z -= centre
            z /= unit
        given = [
            number if axis.epoch is None else np.asarray(column).ravel()
            for axis, number, column in zip(axes, numbers, columns, strict=True)
        ]
        z = np.clip(z, -FAR, FAR, out=z)
        return cls(_join(given), values, rows, t, z, axes, centre, unit, dropped_note(usable))

    def to_t(self, x: ArrayLike) -> Floats:
        columns = _predictors(x, "x_new")
        if len(columns) != len(self.axes):
            wanted = "one column" if len(self.axes) == 1 else "two columns"
            raise InputError(f"x_new must have {wanted}, as the fitted x did.")
        return _join([axis.to_t(column) for axis, column in zip(self.axes, columns, strict=True)])

    def to_x(self, t: Floats) -> NDArray:
        return _join(
            [axis.to_x(at) for axis, at in zip(self.axes, np.atleast_2d(t.T), strict=True)]
        )

    def to_y(self, z: Floats) -> Floats:
        return self.y_centre + self.y_unit * z

    def in_input_order(self, values: NDArray, missing: float = np.nan) -> NDArray:
        spread = np.full(len(self.y), missing, dtype=values.dtype)
        spread[self.rows] = values
        return spread

    def describe_x(self, t: float | Floats) -> str:
        """A position for use in a sentence."""
        parts = [axis.describe(at) for axis, at in zip(self.axes, np.atleast_1d(t), strict=True)]
        return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"


def _predictors(x: ArrayLike, name: str) -> list[ArrayLike]:
    try:
        shape = np.shape(x)
    except ValueError:
        raise InputError(f"The rows of {name} have different lengths.") from None
    if len(shape) != 2:
        return [x]
    if not 1 <= shape[1] <= 2:
        raise InputError(
            f"{name} has {shape[1]:,} columns, but a fit takes one or two predictors, "
            "with a row for each point."
        )
    if isinstance(x, pd.DataFrame):
        return [column for _, column in x.items()]
    return list(np.asanyarray(x).T)


def _join(columns: list[NDArray]) -> NDArray:
    if len(columns) == 1:
        return columns[0].copy()
    return pd.DataFrame(dict(enumerate(columns))).to_numpy()


def _along_line(
    axes: list[Axis], numbers: list[Floats], y: Floats, kept: Indices | None
) -> tuple[Indices, Floats, list[Axis]]:
    rows, x = _sort(numbers[0] if kept is None else numbers[0][kept])
    rows = rows if kept is None else kept[rows]
    tied = np.append(False, np.diff(x) <= NEAR_TIE * (x[-1 - len(x) // 10] - x[len(x) // 10]))
    if tied.any():
        at = np.flatnonzero(tied | np.roll(tied, -1))
        group = np.cumsum(~tied[at]) - 1
        x[at] = x[at[~tied[at]]][group]
        by_y = rows[at][np.lexsort((y[rows[at]], group))]
        # Shuffled, since ties in order of y would look like runs and serial correlation.
        rows[at] = by_y[np.argsort(group + np.random.default_rng(0).random(len(at)))]
    axis = replace(axes[0], origin=float(x[0]), unit=float(x[-1] - x[0]))
    if axis.unit == 0:
        raise InputError("All x values are the same, so there is no curve to fit.")
    x -= axis.origin
    x /= axis.unit
    return rows, x, [axis]


def _sort(x: Floats) -> tuple[Indices, Floats]:
    """`argsort` and the sorted values, by way of integers, which sort faster."""
    low, bits = float(x.min()), len(x).bit_length()
    width = float(x.max()) - low
    if not np.isfinite(width):
        raise InputError("The range of x is too wide to compute with.")
    if (x[1:] >= x[:-1]).all():
        return np.arange(len(x)), x.copy()
    # Each key holds the leading bits of a value above the number of its row.
    keys = ((x - low) / width * 2.0 ** (62 - bits)).astype(np.int64)
    keys <<= bits
    keys |= np.arange(len(x))
    keys.sort()
    keys &= 2**bits - 1
    x = x[keys]
    if (x[1:] < x[:-1]).any():  # some differ only in later bits
        order = np.argsort(x, kind="stable")
        return keys[order], x[order]
    return keys, x


def _over_plane(
    axes: list[Axis], numbers: list[Floats], y: Floats, kept: Indices | None
) -> tuple[Indices, Floats, list[Axis]]:
    rows = np.arange(len(y)) if kept is None else kept
    rows = rows[np.lexsort([column[rows] for column in (y, *numbers)])]
    # Shuffled, so that every k-th point of a grid covers it.
    rows = np.random.default_rng(0).permutation(rows)
    scaled = []
    for which, axis, column in zip(("first", "second"), axes, numbers, strict=True):
        # The standard deviation, once wild values are drawn in.
        low, high = np.quantile(column[rows], [0.05, 0.95])
        reach = high - low or np.inf
        tame = np.clip(column[rows], low - reach, high + reach)
        if tame.min() == tame.max():
            raise InputError(f"The {which} predictor has only one value. Fit a curve without it.")
        size = np.abs(tame).max()  # squares of the values themselves could overflow
        origin, unit = size * np.mean(tame / size), size * np.std(tame / size)
        scaled.append(replace(axis, origin=float(origin), unit=float(unit)))
    t = np.column_stack(
        [(x[rows] - a.origin) / a.unit for a, x in zip(scaled, numbers, strict=True)]
    )
    if np.abs(t).max() > 1e9:
        raise InputError(
            "A predictor has a value over a billion standard deviations from the rest."
        )
    if np.linalg.svdvals(t - t.mean(axis=0))[-1] < 1e-4 * len(t) ** 0.5:
        raise InputError("One predictor is a straight-line function of the other. Use only one.")
    return rows, t, scaled


def _centre_and_unit(y: Floats) -> tuple[float, float]:
    some = np.sort(evenly(y, 2000))
    centre = float(some[(len(some) - 1) // 2])
    with np.errstate(over="ignore"):
        distances = np.abs(some - centre)
        if np.count_nonzero(distances) > len(some) / 2:
            distances = np.sort(distances[distances > 0])
            return centre, float(distances[(len(distances) - 1) // 2])
        distances = np.abs(y[y != centre] - centre)  # most values are equal
    return centre, float(distances.min()) if distances.size else abs(centre) or 1.0
