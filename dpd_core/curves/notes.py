"""Plain warnings for when a robust curve needs a second look."""

from collections.abc import Iterator

import numpy as np
from scipy.ndimage import median_filter

from dpd_core.curves.context import Context
from dpd_core.curves.pilot import Pilot
from dpd_core.curves.pilot.runs import long_runs
from dpd_core.curves.sample import Sample
from dpd_core.inputs import Floats, Mask


def second_looks(context: Context, alpha: float, z: Floats, flagged: Mask) -> Iterator[str]:
    """Notes on a fit, from its standardised residuals and flags in the sample's order."""
    sample, pilot = context.sample, context.pilot
    if len(z) < 10:
        yield f"With only {len(z)} points, outliers can hardly be told from the curve's shape."
    if alpha > 0 and sample.t.ndim == 1:
        yield from _runs(sample, z, flagged)
    if alpha > 0 and not context.counts:
        yield from _skew(pilot)
    if context.family.name != "bernoulli":
        yield from _codes(sample.y[sample.rows], flagged)
    elif alpha > 0 and pilot.trust.min() < 1:
        yield (
            f"About {(1 - pilot.trust.mean()) / 2:.1%} of the answers look mistaken, and count for "
            "less. If the chance really levels off short of 0 and 1, use α = 0."
        )
    if context.counts and pilot.sigma > 1:
        yield (
            f"The counts vary {pilot.sigma**2:.2g} times as much as Poisson counts would. The "
            "automatic tuning, the bands and the outliers allow for that."
        )
    if pilot.correlation:
        yield (
            f"The noise is serially correlated (about {pilot.correlation:.2f} between neighbouring "
            "points). The automatic smoothing and the bands allow for that."
        )
    if sample.t.ndim == 1 and not context.counts:
        yield from _jump(context, flagged)
    if flagged.mean() > 0.35:
        yield (
            f"{flagged.mean():.0%} of the points are flagged. The curve may be too stiff, or the "
            "data may mix two groups."
        )


def _runs(sample: Sample, z: Floats, flagged: Mask) -> Iterator[str]:
    runs = list(long_runs(z, flagged))
    if runs:
        run = max(runs, key=lambda run: flagged[run].sum())
        inside = sample.t[run][flagged[run]]
        others = f", the longest of {len(runs)} such runs" if len(runs) > 1 else ""
        yield (
            f"A run of {len(inside):,} neighbouring points is flagged, from x = "
            f"{sample.describe_x(inside[0])} to {sample.describe_x(inside[-1])}{others}. "
            "Check whether it is a fault or a real event."
        )


def _jump(context: Context, flagged: Mask) -> Iterator[str]:
    sample = context.sample
    t, level = sample.t[~flagged], median_filter(sample.z[~flagged], 5, mode="nearest")
    if len(t) < 12:
        return
    steps, gaps = np.abs(np.diff(level)), np.diff(t)
    at = int(np.argmax(steps[2:-2])) + 2
    others = np.delete(np.arange(max(at - 4, 0), min(at + 5, len(steps))), min(at, 4))
    sigma = context.sigma * context.start.rough.shape(t[at : at + 1])[0]
    tall = steps[at] > max(6 * sigma, 4 * steps[others].max())
    slope = steps[others].sum() / (gaps[others].sum() or 1e-300)
    if tall and gaps[at] <= 10 * np.median(gaps[others]) and steps[at] > 4 * slope * gaps[at]:
        yield (
            f"The data jump near x = {sample.describe_x(t[at : at + 2].mean())}, which a smooth "
            "curve follows poorly. Check for a change of unit, or fit the two sides apart."
        )


def _skew(pilot: Pilot) -> Iterator[str]:
    # Only the bulk is judged: outliers on one side are contamination, not skew.
    bulk = pilot.residuals[np.abs(pilot.residuals) < 3]
    if len(bulk) < 30 or bulk.std() < 0.5:
        return
    skew = np.mean((bulk - bulk.mean()) ** 3) / bulk.std() ** 3
    if abs(skew) > max(0.3, 3 * np.sqrt(6 * pilot.persistence**0.7 / len(bulk))):
        tail, side = ("high", "below") if skew > 0 else ("low", "above")
        yield (
            f"The residuals are skewed towards {tail} values, so the robust curve follows typical "
            f"values, {side} the mean. For the mean, use α = 0."
        )


def _codes(y: Floats, flagged: Mask) -> Iterator[str]:
    values, counts = np.unique(y[flagged], return_counts=True)
    # Rounded readings repeat too, but then their neighbours do as well.
    for i in np.argsort(-counts)[:3]:
        nearby = np.delete(counts, i)[max(i - 2, 0) : i + 2]
        nines = abs(values[i]) >= 99 and set(f"{abs(values[i]):g}") <= set("9.")
        common = counts[i] >= max(3, 4 * np.median([*nearby, 1]), 0.02 * counts.sum())
        ordinary = np.count_nonzero(y == values[i]) > 1.25 * counts[i]
        if (nines and counts[i] >= 2) or (common and not ordinary):
            yield (
                f"The value {values[i]:g} is repeated in {counts[i]:,} flagged rows. It may be a "
                "code for a missing reading."
            )
