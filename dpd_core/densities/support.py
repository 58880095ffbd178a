"""The interval on which a density is estimated."""

import numpy as np

from dpd_core.distributions.sample import SortedSample
from dpd_core.distributions.support import Support, check_support
from dpd_core.inputs import Floats

# Limits that quantities often have. They apply only if the data come close without crossing.
_FLOORS, _CEILINGS = (0.0,), (0.0, 1.0, 100.0)
# With a few thousand bins, the bulk stays resolved out to this many median deviations.
_REACH = 400


def without_wild_values(sample: SortedSample) -> tuple[Floats, list[str]]:
    """The sorted values, but for those so remote that the rest would fall into a few bins."""
    # Distinct values, so that a much repeated code such as −999 counts as one stray.
    values = sample.distinct.values
    if values.size < 4:
        return sample.y, []
    centre = np.median(values)
    near = values[np.abs(values - centre) <= _REACH * np.median(np.abs(values - centre))]
    tail = max(1, near.size // 30)
    gaps = np.flatnonzero(np.diff(near) > 3 * (near[-1 - tail] - near[tail]))
    if near.size < 8:
        gaps = gaps[:0]
    low = near[max(gaps[gaps < tail] + 1, default=0)]
    high = near[min(gaps[gaps >= near.size - 1 - tail], default=-1)]
    kept = sample.y[np.searchsorted(sample.y, low) : np.searchsorted(sample.y, high, "right")]
    if kept.size == sample.n:
        return kept, []
    furthest = max(values[[0, -1]], key=lambda value: abs(value - centre))
    return kept, [
        f"Left out {sample.n - kept.size:,} of {sample.n:,} values, far from the rest (as far as "
        f"{furthest:.6g}). The density describes those from {low:.6g} to {high:.6g}."
    ]


def choose_support(
    sample: SortedSample, y: Floats, step: float, given: Support | None
) -> tuple[Support, list[str]]:
    """The given bounds where they are finite, otherwise a little beyond the sorted values y."""
    margins = _margin(y, step), _margin(-y[::-1], step)
    low, high = y[0] - margins[0][0], y[-1] + margins[1][0]
    floor = [b for b in _FLOORS if y[0] - margins[0][1] <= b <= y[0]]
    ceiling = [b for b in _CEILINGS if y[-1] <= b <= y[-1] + margins[1][1] and b * y[0] >= 0]
    ends = [max(floor, default=low), min(ceiling, default=high)]

    notes = []
    bounds = check_support(given, sample) or (np.nan, np.nan)
    for side, (bound, inferred) in enumerate(zip(bounds, (low, high), strict=True)):
        if abs(bound - inferred) <= 20 * (high - low):
            ends[side] = bound
        elif not np.isnan(bound):
            ends[side] = inferred
            if np.isfinite(bound):
                notes.append(f"The bound {bound:g} is far from the data; the density ends sooner.")
        elif (floor, ceiling)[side]:
            beyond = ("below", "above")[side]
            notes.append(f"No value is {beyond} {ends[side]:g}, so that is taken as a bound.")
    return (float(ends[0]), float(ends[1])), notes


def _margin(y: Floats, step: float) -> tuple[float, float]:
    """How far the density goes on below the least value, and how far to look for a natural bound.

    Where the data start abruptly that is one spacing; in a thinning tail it is several.
    """
    n = y.size
    k = min(int(np.sqrt(n)) + 2, n - 1)
    first = y[k] - y[0]
    middle = y[3 * n // 4] - y[n // 4] or y[-1] - y[0]
    abrupt = n >= 50 and first * n / k < 3 * middle
    tail = max(min(max(y[min(5, n - 1)] - y[0], first / 2), middle), step)
    if abrupt:
        return max(first / k, step / 2), tail
    return tail, tail
