"""Focus parameters: the quantities that a model can be chosen for."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize.elementwise import find_root

from dpd_core.distributions.sample import SortedSample
from dpd_core.inputs import Floats, InputError, check_number
from dpd_core.selection.empirical import Empirical, density, enclosing, quantile, rank_margin


class Distribution(Protocol):
    """What a focus may ask of a model. Results have the values along their last axis."""

    def cdf(self, t: ArrayLike, /) -> Floats: ...
    def ppf(self, p: ArrayLike, /) -> Floats: ...
    def mean(self, trim: float = 0.0) -> Floats: ...
    def std(self) -> Floats: ...


class Focus(ABC):
    """A quantity of a distribution. To add one, say what it is for a model and for a sample."""

    @abstractmethod
    def of_law(self, law: Distribution) -> Floats:
        """Its value under a model, or NaN if it has none."""

    @abstractmethod
    def of_sample(self, sample: SortedSample) -> Empirical:
        """Its nonparametric estimate, with the influence of each value in the sorted `sample.y`."""

    @property
    def name(self) -> str:
        """What a sentence calls it."""
        return type(self).__name__

    @property
    def bounds(self) -> tuple[float, float]:
        """The values that it can take."""
        return -np.inf, np.inf


@dataclass(frozen=True)
class Mean(Focus):
    """The mean."""

    name = "mean"

    def of_law(self, law: Distribution) -> Floats:
        return law.mean()

    def of_sample(self, sample: SortedSample) -> Empirical:
        mean = sample.y.mean()
        return Empirical(mean, sample.y - mean)


@dataclass(frozen=True)
class TrimmedMean(Focus):
    """The mean without the fraction `trim` at each end: 0 is the mean and 0.5 the median."""

    trim: float = 0.2

    def __post_init__(self) -> None:
        check_number(self.trim, "trim", 0, 0.5)

    @property
    def name(self) -> str:
        return {0: "mean", 0.5: "median"}.get(self.trim, f"{100 * self.trim:g}% trimmed mean")

    def of_law(self, law: Distribution) -> Floats:
        return law.mean(float(self.trim))

    def of_sample(self, sample: SortedSample) -> Empirical:
        y, n = sample.y, sample.n
        # The nudge makes 0.29 × 100 come to 29.
        m = min(int(self.trim * n * (1 + 1e-12)), (n - 1) // 2)
        kept = y[m : n - m]
        winsorised = np.clip(y, kept[0], kept[-1])
        influence = (winsorised - winsorised.mean()) * n / kept.size
        # With few values left that is erratic, and the estimate is nearly the median.
        enough = min(20, n / 2)
        limits = enclosing(sample, self.trim, 1 - self.trim)
        if kept[0] == kept[-1] and kept.size > 2:
            # No one value moves a mean of ties, but chance may bring others between the cuts.
            cuts = m / (n - 1), 1 - m / (n - 1)
            margin = max(rank_margin(y, p, kept[0]) for p in cuts)
            return Empirical(kept[0], 0 * influence, margin, limits)
        if m == 0 or kept.size >= enough:
            return Empirical(kept.mean(), influence, limits=limits)
        median = quantile(sample, 0.5)
        share = (kept.size - 2) / (enough - 2) if kept.size > 2 else 0
        blend = share * influence + (1 - share) * median.influence
        return Empirical(kept.mean(), blend, median.margin, limits)


@dataclass(frozen=True)
class Quantile(Focus):
    """The value below which the fraction `p` lies."""

    p: float = 0.5

    def __post_init__(self) -> None:
        if check_number(self.p, "p", 0, 1) in (0, 1):
            raise InputError("p must be above 0 and below 1: an extreme has no standard error.")

    @property
    def name(self) -> str:
        return "median" if self.p == 0.5 else f"{100 * self.p:g}% quantile"

    def of_law(self, law: Distribution) -> Floats:
        return law.ppf(self.p)

    def of_sample(self, sample: SortedSample) -> Empirical:
        return quantile(sample, self.p)


@dataclass(frozen=True)
class IQR(Focus):
    """The distance between the quartiles."""

    name = "interquartile range"
    bounds = (0.0, np.inf)

    def of_law(self, law: Distribution) -> Floats:
        return np.diff(law.ppf([0.25, 0.75]))

    def of_sample(self, sample: SortedSample) -> Empirical:
        low, high = quantile(sample, 0.25), quantile(sample, 0.75)
        margin = max(low.margin, high.margin)
        return Empirical(high.value - low.value, high.influence - low.influence, margin)


@dataclass(frozen=True)
class MAD(Focus):
    """The median absolute deviation from the median, unscaled."""

    name = "median absolute deviation"
    bounds = (0.0, np.inf)

    def of_law(self, law: Distribution) -> Floats:
        quartiles = law.ppf([0.25, 0.5, 0.75])
        median, gaps = quartiles[..., 1:2], np.diff(quartiles)
        distance = gaps[..., :1].copy()

        def excess(unsolved: Floats, at: NDArray[np.intp]) -> Floats:
            distance.flat[at] = unsolved
            return np.diff(law.cdf(median + distance * [-1, 1])).flat[at] - 0.5

        # Half the mass is within the MAD, so it lies between the two quartile gaps.
        low, high = 0.99 * gaps.min(axis=-1).ravel(), 1.01 * gaps.max(axis=-1).ravel()
        root = find_root(
            excess, (low, high), args=(np.arange(low.size),), tolerances={"xrtol": 1e-11}
        )
        # Without a bracket, an atom holds half the mass.
        return np.where(root.success, root.x, gaps.min(axis=-1).ravel()).reshape(distance.shape)

    def of_sample(self, sample: SortedSample) -> Empirical:
        median = quantile(sample, 0.5)
        deviations = np.abs(sample.y - median.value)
        mad = float(np.median(deviations))
        below, above = density(sample, median.value - mad), density(sample, median.value + mad)
        # Rounding must not separate deviations that are tied.
        within = deviations <= mad * (1 + 1e-9)
        influence = (0.5 - within - (above - below) * median.influence) / (above + below)
        via_median = (above - below) / (above + below) * median.margin
        margin = np.hypot(rank_margin(np.sort(deviations), 0.5, mad), via_median)
        return Empirical(mad, influence, margin)


@dataclass(frozen=True)
class StdDev(Focus):
    """The standard deviation; for a sample, with divisor n."""

    name = "standard deviation"
    bounds = (0.0, np.inf)

    def of_law(self, law: Distribution) -> Floats:
        return law.std()

    def of_sample(self, sample: SortedSample) -> Empirical:
        squares = (sample.y - sample.y.mean()) ** 2
        sd = np.sqrt(squares.mean())
        return Empirical(sd, (squares - sd**2) / (2 * sd))


@dataclass(frozen=True)
class Exceedance(Focus):
    """The probability of a value above `threshold`."""

    threshold: float
    bounds = (0.0, 1.0)

    def __post_init__(self) -> None:
        check_number(self.threshold, "threshold", -1e300, 1e300)

    @property
    def name(self) -> str:
        return f"share above {self.threshold:g}"

    def of_law(self, law: Distribution) -> Floats:
        return 1 - law.cdf(self.threshold)

    def of_sample(self, sample: SortedSample) -> Empirical:
        above = sample.y > self.threshold
        # The margin is the "rule of three", which bounds a share of which no case was seen.
        return Empirical(above.mean(), above - above.mean(), 3 / sample.n)


class Combined(Focus):
    """A smooth function of several foci.

    >>> Combined(lambda high, low: high / low, Quantile(0.9), Quantile(0.1), name="90/10 ratio")
    <focus 90/10 ratio>
    """

    def __init__(self, function: Callable[..., float], *foci: Focus, name: str = "") -> None:
        if not callable(function) or not foci or not all(isinstance(f, Focus) for f in foci):
            raise InputError("Combined takes a function, and then one focus for each argument.")
        self.function, self.foci = function, foci
        self._name = name or "function of the " + " and the ".join(focus.name for focus in foci)

    @property
    def name(self) -> str:
        return self._name

    def of_law(self, law: Distribution) -> Floats:
        return np.vectorize(self._at, otypes=[float])(*(focus.of_law(law) for focus in self.foci))

    def of_sample(self, sample: SortedSample) -> Empirical:
        parts = [focus.of_sample(sample) for focus in self.foci]
        values = np.array([part.value for part in parts])
        influence, margin = np.zeros(sample.n), 0.0
        for part, axis in zip(parts, np.eye(len(parts)), strict=True):
            h = 1e-3 * part.influence.std() / np.sqrt(sample.n) or 1e-9
            slope = (self._at(*(values + h * axis)) - self._at(*(values - h * axis))) / (2 * h)
            influence += slope * part.influence
            margin = max(margin, abs(slope) * part.margin)
        notes = tuple(note for part in parts for note in part.notes)
        return Empirical(self._at(*values), influence, margin, notes=notes)

    def _at(self, *values: float) -> float:
        """The function, or NaN where it is undefined, as a model's value may well make it."""
        try:
            return float(self.function(*np.array(values)))
        except (ArithmeticError, ValueError):
            return np.nan

    def __repr__(self) -> str:
        return f"<focus {self.name}>"
