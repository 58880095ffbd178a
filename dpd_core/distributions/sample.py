"""One variable, sorted and summarised once for all the models fitted to it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit

from dpd_core.inputs import Floats, InputError, finite_sample
from dpd_core.lazy import cached_property

# Up to this many distinct values, the summary and the detail are the sample itself.
SUMMARY_SIZE, DETAIL_SIZE = 500, 50_000


class Points(NamedTuple):
    """Sorted values and the share of the sample that each stands for."""

    values: Floats
    shares: Floats


class SortedSample:
    """The finite values of a variable, sorted as `y`."""

    def __init__(self, values: ArrayLike, group: str = "") -> None:
        finite, notes = finite_sample(values, f"The {group} group" if group else "y")
        where = f" in the {group} group" if group else ""
        self.y = y = np.sort(finite)
        self.n = y.size
        if self.n < 3:
            raise InputError(f"At least 3 values are needed, but {self.n}{where} can be used.")
        if y[0] == y[-1]:
            raise InputError(f"All values{where} are {y[0]:.12g}, so there is no spread to fit.")

        self._firsts = np.flatnonzero(np.r_[True, y[1:] != y[:-1]])
        self.distinct = Points(y[self._firsts], np.diff(self._firsts, append=self.n) / self.n)
        self.median = float(self.quantile(0.5))
        # Values tied with the median are left out, so that the spread is never 0.
        self.spread = float(np.median(np.abs(y[y != self.median] - self.median)))
        notes += self._point_mass_note()
        self.notes = [f"{group.capitalize()} group: {note}" for note in notes] if group else notes

    def quantile(self, p: ArrayLike) -> Floats:
        """NumPy's default quantile, without another pass over the data."""
        position = np.clip(p, 0, 1) * (self.n - 1)
        below = np.minimum(position.astype(int), self.n - 2)
        fraction, low, high = position - below, self.y[below], self.y[below + 1]
        return np.where(fraction < 1, low + fraction * (high - low), high)

    @cached_property
    def summary(self) -> Points:
        """A few hundred means of neighbouring values, on which smooth averages barely change."""
        return self._means(self._groups)

    @cached_property
    def detail(self) -> Points:
        """The distinct values or, if they are very many, means so close that a fit cannot tell."""
        if self._firsts.size <= DETAIL_SIZE:
            return self.distinct
        return self._means(self._grouped(fineness=60))

    def summarised(self, terms: Floats) -> Floats:
        """The part of the mean of `terms`, one for each y, that falls to each summary point."""
        return np.add.reduceat(terms, self._groups) / self.n

    @cached_property
    def _groups(self) -> NDArray[np.intp]:
        return self._firsts if self._firsts.size <= SUMMARY_SIZE else self._grouped(fineness=1)

    def _grouped(self, fineness: int) -> NDArray[np.intp]:
        """Where groups start: finely in the tails, at every gap and around every heap."""
        reach = np.log(self.n)
        ranks = (self.n * expit(np.linspace(-reach, reach, 300 * fineness))).astype(int)
        distances = np.arcsinh((self.distinct.values - self.median) / self.spread)
        cells = np.floor(20 * fineness * distances)
        heaps = self.distinct.shares > max(0.002, 1 / self.n)
        breaks = np.r_[True, (cells[1:] != cells[:-1]) | heaps[1:] | heaps[:-1]]
        return np.union1d(np.searchsorted(self.y, self.y[ranks]), self._firsts[breaks])

    def _means(self, groups: NDArray[np.intp]) -> Points:
        if groups is self._firsts:
            return self.distinct
        counts = np.diff(groups, append=self.n)
        return Points(np.add.reduceat(self.y, groups) / counts, counts / self.n)

    def _point_mass_note(self) -> list[str]:
        values, shares = self.distinct
        top = int(shares.argmax())
        # Rounding repeats every value; a point mass stands out from its neighbours.
        around = np.r_[0, shares, 0][[top, top + 2]].max()
        if shares[top] < max(0.02, 5 / self.n, min(3 * around, 0.5)):
            return []
        return [
            f"{shares[top]:.0%} of the values are exactly {values[top]:.12g}: a point "
            "mass, which no continuous model describes."
        ]
