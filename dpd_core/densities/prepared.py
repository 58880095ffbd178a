"""One variable made ready for every route: its support, its ties and its bins."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dpd_core.densities.support import choose_support, without_wild_values
from dpd_core.densities.ties import Ties
from dpd_core.distributions.sample import SortedSample
from dpd_core.distributions.support import Support
from dpd_core.inputs import Floats, InputError
from dpd_core.lazy import cached_property

MIN_VALUES = 5
MIN_BINS, MAX_BINS = 8, 4000
# Cross-validation undersmooths badly now and then; a dearer degree of freedom prevents that.
CAUTION = 1.3


class Prepared:
    """The values on their support mapped to [0, 1].

    Attributes:
        t: The sorted values outside heaps, with rounding undone. Smoothness is chosen from these
            alone, since any criterion would follow a heap down to no smoothing at all.
        heaps, heap_counts: Where the heaps are, and how many further values each holds.
        step: The rounding step, or 0.
        caution: The factor on the cost of a degree of freedom in cross-validation.
    """

    def __init__(self, values: ArrayLike, support: Support | None) -> None:
        sample = SortedSample(values)
        if sample.n < MIN_VALUES:
            raise InputError(f"A density needs at least {MIN_VALUES} values, but y has {sample.n}.")
        if sample.distinct.values.size == 2:
            low, high = sample.distinct.values
            raise InputError(f"y takes only the values {low:g} and {high:g}, so it has no density.")
        y, wild_note = without_wild_values(sample)
        ties = Ties(y)
        self.support, support_notes = choose_support(
            sample, np.repeat(ties.values, ties.ordinary), ties.step, support
        )
        self.length = self.support[1] - self.support[0]
        self.n, self.left_out = y.size, sample.n - y.size
        self.t = self.to_unit(ties.spread(self.support))
        self.heaps = self.to_unit(ties.values[ties.heaped > 0])
        self.heap_counts = ties.heaped[ties.heaped > 0]
        # Cross-validation takes a value's copies for fresh evidence, unless rounding made them.
        copies = 1 if ties.step else min(float(ties.ordinary @ ties.ordinary) / self.t.size, 4)
        self.caution = CAUTION * copies
        self.step = ties.step / self.length
        self._origin = (ties.origin - self.support[0]) / self.length

        self.notes = [*sample.notes, *wild_note, *support_notes]
        if on_bounds := ties.counts[np.isin(ties.values, self.support)].sum():
            self.notes.append(f"Values on a bound ({on_bounds:,} of them) count as just inside it.")
        if self.step > 0.002:
            self.notes.append(
                f"The values come in steps of {ties.step:.4g}; each stands for its whole step."
            )
        if y[0] >= 0 and y[y.size * 19 // 20] > 15 * y[y.size // 2] > 0:
            self.notes.append("The values span orders of magnitude; their logs would show more.")

    def to_unit(self, y: Floats) -> Floats:
        return (y - self.support[0]) / self.length

    def from_unit(self, t: Floats) -> Floats:
        return self.support[0] + self.length * t

    @cached_property
    def typical_density(self) -> float:
        """The density at the median observation, from the spacings of neighbours."""
        k = min(int(np.sqrt(self.t.size)) + 1, self.t.size - 1)
        return k / self.t.size / max(float(np.median(self.t[k:] - self.t[:-k])), 1e-9)

    @property
    def widest(self) -> float:
        """The greatest smoothing width worth trying."""
        return min(0.3 / self.typical_density, 1)

    @cached_property
    def automatic_bins(self) -> int:
        """Bins that hold a handful of values where the data are typical, more in large samples."""
        across_bulk = min(1.6 * self.t.size**0.6, 300)
        return int(np.clip(across_bulk * self.typical_density, 2 * MIN_BINS, MAX_BINS / 2))

    def edges(self, bins: int) -> Floats:
        """About this many equal bins. For rounded values they are whole steps wide."""
        if not 0 < self.step < 1 / MIN_BINS:
            return np.linspace(0, 1, bins + 1)
        width = self.step * max(1, round(1 / (bins * self.step)))
        inner = np.arange((self._origin + self.step / 2) % width, 1, width)
        # The end bins are between 0.4 and 1.4 times as wide as the others.
        return np.r_[0, inner[(inner > 0.4 * width) & (inner < 1 - 0.4 * width)], 1]

    def counts(self, edges: Floats, heaps: bool = True) -> NDArray[np.intp]:
        counts = np.diff(np.r_[0, np.searchsorted(self.t, edges[1:-1]), self.t.size])
        if heaps:
            np.add.at(counts, np.searchsorted(edges[1:-1], self.heaps, "right"), self.heap_counts)
        return counts
