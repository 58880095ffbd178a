"""Checks on what callers pass in, made once at each public entry."""

from collections.abc import Collection
from numbers import Real
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
T = TypeVar("T")


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and is fit to show a user."""


def as_floats(values: ArrayLike, name: str) -> Floats:
    """The values as float64, with NaN for every kind of missing value."""
    if np.ma.isMaskedArray(values):
        values = np.ma.filled(np.ma.asarray(values).astype(object), np.nan)
    try:
        array = np.asarray(values)
        if array.dtype.kind in "mMc":
            raise TypeError(f"found {array.dtype}")
        if array.dtype.kind in "OU":
            array = array.astype(object)
            array = np.where(pd.isna(array), np.nan, array)
        return array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold numbers ({error}).") from None


def as_column(values: ArrayLike, name: str) -> Floats:
    """One column of floats, missing values included."""
    array = as_floats(values, name)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise InputError(f"{name} must be one column of values, but has shape {array.shape}.")
    return array


def finite_sample(values: ArrayLike, name: str = "y") -> tuple[Floats, list[str]]:
    """One column without its missing and infinite values, and a note if any were dropped."""
    array = as_column(values, name)
    usable = np.isfinite(array)
    return array[usable], dropped_note(usable)


def dropped_note(usable: Mask) -> list[str]:
    """A one-sentence list that reports the unusable rows, or an empty one."""
    dropped = usable.size - np.count_nonzero(usable)
    if not dropped:
        return []
    return [f"Dropped {dropped:,} of {usable.size:,} rows with a missing or infinite value."]


def check_number(value: Any, name: str, low: float, high: float) -> float:
    """The value as a float, if it is a number from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high:
        raise InputError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}.")
    return float(value)


def check_choice(value: T, name: str, choices: Collection[T]) -> T:
    """The value, if it is one of the choices."""
    if np.ndim(np.array(value, dtype=object)) or value not in list(choices):
        listed = ", ".join(map(repr, choices))
        raise InputError(f"{name} must be one of {listed}, not {value!r}.")
    return value
