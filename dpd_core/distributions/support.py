"""Whether a family can describe the data at all, and the standard units it is fitted in."""

from dataclasses import dataclass

import numpy as np

from dpd_core.distributions.family import Family
from dpd_core.distributions.sample import Points, SortedSample
from dpd_core.inputs import Floats, InputError, as_floats

Support = tuple[float, float]


@dataclass(frozen=True)
class Frame:
    """The map y = origin + unit·z between the data's units and the family's."""

    origin: float = 0.0
    unit: float = 1.0
    # 1/n if some values lie on a bound, where log f may be infinite.
    squeeze: float = 0.0

    def standard(self, y: Floats) -> Floats:
        return (y - self.origin) / self.unit

    def observed(self, y: Floats) -> Floats:
        """Observations as the fit sees them: standard, and moved off the bounds."""
        return self.standard(y) * (1 - self.squeeze) + self.squeeze / 2

    def points(self, points: Points) -> Points:
        return Points(self.observed(points.values), points.shares)

    def conversion(self, family: Family) -> tuple[Floats, Floats]:
        """Shifts and factors: a parameter in the data's units is shift + factor·θ."""
        kinds = np.array(list(family.parameters.values()))
        location = kinds == "location"
        return self.origin * location, np.where(location | (kinds == "scale"), self.unit, 1.0)


def check_support(support: Support | None, sample: SortedSample) -> Support | None:
    """The support as two floats, with None as an open end, if it holds all the data."""
    if support is None:
        return None
    ends = as_floats(support, "support")
    if ends.shape == (2,):
        ends = np.where(np.isnan(ends), [-np.inf, np.inf], ends)
    if ends.shape != (2,) or ends[0] >= ends[1]:
        raise InputError(f"support must be a lower and a higher bound, not {support!r}.")
    low, high = ends.tolist()
    if outside := np.count_nonzero((sample.y < low) | (sample.y > high)):
        raise InputError(
            f"The support, {low:g} to {high:g}, leaves out {outside:,} of the values, which run "
            f"from {sample.y[0]:g} to {sample.y[-1]:g}."
        )
    return low, high


def frame_for(family: Family, sample: SortedSample, support: Support | None) -> Frame:
    """Standard units for the family, or an InputError if it cannot have produced the sample."""
    y = sample.y

    def refuse(needs: str, count: int | np.integer, found: str) -> None:
        if count:
            share = f"{count:,} of {y.size:,} {'is' if count == 1 else 'are'}"
            raise InputError(f"The {family.name} model needs {needs}, but {share} {found}.")

    if family.domain == "real":
        located = "location" in family.parameters.values()
        scaled = "scale" in family.parameters.values()
        return Frame(sample.median if located else 0.0, sample.spread if scaled else 1.0)
    if family.domain == "bounded":
        low, high = support or (0.0, 1.0)
        if not np.isfinite(high - low) or y[0] < low or y[-1] > high:
            raise InputError(
                f"The {family.name} model needs a support: the lowest and highest possible values."
            )
        return Frame(low, high - low, 1 / y.size if y[0] == low or y[-1] == high else 0.0)
    if family.domain == "positive":
        refuse("values above 0", np.count_nonzero(y <= 0), "0" if y[0] == 0 else "0 or negative")
    refuse("values of 0 or more", np.count_nonzero(y < 0), "negative")
    if family.domain == "counts":
        refuse("whole numbers", np.count_nonzero(y != np.floor(y)), "not")
        return Frame()
    return (
        Frame(unit=sample.median or sample.spread)
        if "scale" in family.parameters.values()
        else Frame()
    )
