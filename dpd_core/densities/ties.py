"""Repeated values: rounding, which is undone, and heaps, which are not."""

import numpy as np
from numpy.typing import NDArray

from dpd_core.distributions.support import Support
from dpd_core.inputs import Floats


def excess(counts: NDArray[np.intp]) -> NDArray[np.intp]:
    """By how much each count tops both its neighbours, where that is far beyond chance; else 0."""
    padded = np.pad(counts, 1)
    beside = np.maximum(np.maximum(padded[:-2], padded[2:]), 1)
    return np.where(counts > 2 * beside + 4 * np.sqrt(beside), counts - beside, 0)


class Ties:
    """Sorted values grouped by equality.

    Attributes:
        heaped: For each distinct value, how many copies it has beyond what rounding explains.
        step, origin: The grid that the values were rounded to; `step` is 0 if there is none.
    """

    def __init__(self, y: Floats) -> None:
        # Sums such as 0.1 + 0.2 differ from their grid point in the last bits.
        firsts = np.flatnonzero(np.diff(y, prepend=-np.inf) > 1e-12 * (y[-1] - y[0]))
        self.values, self.counts = y[firsts], np.diff(firsts, append=y.size)
        self.heaped = excess(self.counts)
        self.ordinary = self.counts - self.heaped
        self.step, self.origin = self._grid()

    def spread(self, support: Support) -> Floats:
        """The values outside heaps, each group spread evenly over what rounds to it."""
        moved = (self.ordinary > 1) | (self.step > 0)
        if not moved.any():
            return self.values
        values, counts = self.values[moved], self.ordinary[moved]
        half = np.full(values.size, self.step / 2)
        if not self.step:
            gaps = np.pad(np.diff(self.values), 1, mode="edge")
            half = np.minimum(gaps[:-1][moved], gaps[1:][moved]) / 2
        low, high = np.maximum(values - half, support[0]), np.minimum(values + half, support[1])
        rank = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
        spread = np.repeat(low, counts) + (rank + 0.5) * np.repeat((high - low) / counts, counts)
        return np.sort(np.r_[self.values[~moved], spread], kind="stable")

    def _grid(self) -> tuple[float, float]:
        if self.ordinary.sum() < 1.1 * self.values.size:
            return 0.0, 0.0
        # A stuck code need not lie on the grid.
        values = self.values[self.heaped == 0] if self.values.size > 5 else self.values
        gaps = np.diff(values)
        shortest = np.quantile(gaps, 0.2, method="lower")
        usual = gaps[np.abs(gaps / shortest - 1) < 0.2].mean()
        multiples = np.cumsum(np.round(np.diff(values, prepend=values[0]) / usual))
        step, origin = np.polyfit(multiples, values - values[0], 1)
        off = np.abs((values - values[0] - origin) / step - multiples)
        return (float(step), float(origin + values[0])) if np.mean(off < 0.1) > 0.9 else (0.0, 0.0)
