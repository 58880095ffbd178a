"""Plain warnings for when a robust curve needs a second look."""

from collections.abc import Iterator

import numpy as np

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
