"""The data that a page works on, and the cache of results computed from it."""

import functools
import uuid
from collections.abc import Callable, Container, Hashable
from dataclasses import dataclass, field, replace
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np
import pandas as pd

from dpd_app.cache import Cache
from dpd_core.data import CurveSample, Sample
from dpd_core.inputs import Floats
from dpd_core.lazy import cached_property

P = ParamSpec("P")
T = TypeVar("T")

ROW_NUMBER = "(row number)"
SMALL_ROWS = 1000

# Small simulations are many, so they share one cache for each function, and with it one bound.
_SHARED: dict[Hashable, Cache] = {}


@dataclass(frozen=True, eq=False)
class Dataset:
    """A table with its chosen columns. It never changes, so results cached on it stay right.

    The index of `frame` holds the row numbers that the user knows: a file's lines, or 1 to n.
    `title`, the column names and the notes may be a user's text.
    """

    title: str
    frame: pd.DataFrame
    y_name: str
    x_name: str | None = None  # None on the pages for one variable
    notes: tuple[str, ...] = ()
    caption: str = ""  # what an example is, with its credit
    simulation: CurveSample | Sample | None = None  # holds the truth
    design: Any = None  # the `CurveDesign` or `SampleDesign` of a simulation
    private: bool = False  # an upload: nothing computed from it may outlive or leave its session
    x2_name: str | None = None  # a second predictor; see `with_second_predictor`
    format: str = ""  # how a file was read, in words
    code: tuple[str, ...] = ()  # Python statements that build `frame`, and a simulation's `sample`
    token: str = field(default_factory=lambda: uuid.uuid4().hex)
    _caches: dict[Hashable, Cache] = field(default_factory=dict, repr=False)

    @cached_property
    def y(self) -> Floats:
        """The y column, or the one variable, with NaN where a value is missing."""
        return self.frame[self.y_name].to_numpy(dtype=float, na_value=np.nan)

    @cached_property
    def x(self) -> np.ndarray | pd.DataFrame:
        """The x column: numbers or dates. With a second predictor, a table of the two."""
        columns = [self._column(name) for name in self.x_names]
        return columns[0] if len(columns) == 1 else pd.DataFrame(dict(enumerate(columns)))

    @property
    def x_names(self) -> tuple[str, ...]:
        """The names of the predictors: none, one or two."""
        return tuple(name for name in (self.x_name, self.x2_name) if name is not None)

    def _column(self, name: str) -> np.ndarray:
        column = self.frame.index if name == ROW_NUMBER else self.frame[name]
        if isinstance(column.dtype, pd.DatetimeTZDtype):
            return pd.DatetimeIndex(column).tz_localize(None).to_numpy()
        if column.dtype.kind == "M":
            return column.to_numpy()
        return column.to_numpy(dtype=float, na_value=np.nan)

    @property
    def subject(self) -> Hashable:
        """What the data are about. Tuning by hand lasts while this stays the same."""
        return self.title, self.x_names, self.y_name, self.token if self.private else None


def per_dataset(
    function: Callable[Concatenate[Dataset, P], T],
) -> Callable[Concatenate[Dataset, P], T]:
    """Cache `function(data, *hashable arguments)`.

    Results for simulations and examples are shared between users. Those for an upload are held
    by the data set, and go with its session. Nothing is copied, so never change a result.
    The function must depend on its arguments alone; it may be defined in a page, and may be
    called from a live chart's `draw`.
    """
    return _cached(function, 64)  # room for every stop of the contamination slider


def per_setting(
    function: Callable[Concatenate[Dataset, P], T],
) -> Callable[Concatenate[Dataset, P], T]:
    """The same for small results that differ from user to user, with room for a whole class."""
    return _cached(function, 256)


def _cached(
    function: Callable[Concatenate[Dataset, P], T], room: int
) -> Callable[Concatenate[Dataset, P], T]:
    name = function.__code__.co_filename, function.__qualname__

    @functools.wraps(function)
    def cached(data: Dataset, /, *args: P.args, **kwargs: P.kwargs) -> T:
        rows = len(data.frame)
        if rows <= SMALL_ROWS and not data.private:
            caches, size = _SHARED, room
        else:  # results may hold a few arrays as long as the data, so large data keep fewer
            caches, size = data._caches, min(max(200_000 // max(rows, 1), 4), 32)
        cache = caches.get(name) or caches.setdefault(name, Cache(size))
        key = data.token, args, tuple(sorted(kwargs.items()))
        return cache.get(key, lambda: function(data, *args, **kwargs))

    return cached


@per_dataset
def with_second_predictor(data: Dataset, name: str) -> Dataset:
    """The same data with a further column as a predictor."""
    return replace(data, x2_name=name, token=uuid.uuid4().hex, _caches={})


def unused_name(name: str, taken: Container[str]) -> str:
    """A name for a new column that does not replace one of the user's."""
    while name in taken:
        name += " (new)"
    return name
