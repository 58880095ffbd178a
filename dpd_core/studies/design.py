"""What every study has: a way to draw samples, estimators to try on them, and measures to take."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from dpd_core.inputs import Floats, InputError, check_number

# For each measure, a table with a row for each repeat and a column for each share and estimator.
Measures = Mapping[str, pd.DataFrame]
Columns = dict[str, pd.Series]

FEWEST_POINTS = 10


@dataclass(frozen=True, kw_only=True)
class Study(ABC):
    """A design holds only plain values, so it can be compared, cached and sent to a worker."""

    MEASURES: ClassVar[tuple[str, ...]]

    n: int = 100
    shares: Sequence[float] = (0.0, 0.01, 0.05, 0.1, 0.25)
    size: float = 10.0
    kind: str = "one-sided"
    alphas: Sequence[float] = (0.1, 0.25, 0.5, 0.75, 1.0)
    level: float = 0.95

    def __post_init__(self) -> None:
        check_number(self.n, "n", FEWEST_POINTS, np.inf)
        check_number(self.level, "level", 0.5, 0.9999)
        for name in ("shares", "alphas"):
            object.__setattr__(self, name, _fractions(getattr(self, name), name))

    @property
    @abstractmethod
    def estimators(self) -> list[tuple[str, float]]:
        """The name and alpha (or NaN) of each row that `measure` returns."""

    @property
    @abstractmethod
    def seconds(self) -> float:
        """Roughly what one sample costs on one core. A formula, so a bound on it is repeatable."""

    @abstractmethod
    def measure(self, share: float, seed: int) -> Floats:
        """The `MEASURES` of each estimator on one sample; NaN where one does not apply."""

    @abstractmethod
    def summarise(self, measures: Measures) -> Columns:
        """The columns of the result's table."""

    def notes(self, table: pd.DataFrame) -> list[str]:
        """What a reader of the table should know."""
        return []

    def _sampling(self, share: float, seed: int) -> dict[str, Any]:
        return {"n": self.n, "share": share, "size": self.size, "kind": self.kind, "seed": seed}


def mean(name: str, values: pd.DataFrame) -> Columns:
    """The mean over the repeats, and its Monte Carlo standard error."""
    return {name: values.mean(), f"{name}_se": values.sem()}


def root_mean_square(name: str, values: pd.DataFrame) -> Columns:
    """The root mean square over the repeats, and its standard error by the delta method."""
    squares = values**2
    root = squares.mean() ** 0.5
    return {name: root, f"{name}_se": (squares.sem() / (2 * root)).mask(root == 0, 0.0)}


def _fractions(values: Any, name: str) -> tuple[float, ...]:
    listed = values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    fractions = sorted({check_number(value, f"Each of {name}", 0, 1) for value in listed})
    if not fractions:
        raise InputError(f"{name} must hold at least one number from 0 to 1.")
    return tuple(fractions)
