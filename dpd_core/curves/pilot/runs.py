"""Runs of rejected points. One that the data enter and leave gradually is a feature of the curve;
one entered and left by a jump is a burst of outliers."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import median_filter

from dpd_core.curves.pilot.mixture import Guess, Problem, resettle
from dpd_core.curves.pilot.patches import hills
from dpd_core.inputs import Floats, Mask

# A step of more than this share of a run's height is a jump.
JUMP = 0.6
CHANCE = 0.01


def long_runs(u: Floats, rejected: Mask) -> Iterator[slice]:
    """Stretches on one side of the curve with more rejected points than chance would line up."""
    edges, counts = _stretches(u, rejected)
    unlikely = len(u) * _share(counts, len(u)) ** counts < CHANCE
    for i in np.flatnonzero(unlikely & (counts >= 3)):
        yield slice(edges[i], edges[i + 1])


def _stretches(u: Floats, rejected: Mask) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Edges of the stretches above, near and below the curve, and the rejected points in each."""
    side = (u > 1.5).astype(np.int8) - (u < -1.5)
    edges = np.concatenate([[0], np.flatnonzero(side[1:] != side[:-1]) + 1, [len(u)]])
    return edges, np.add.reduceat(rejected & (side != 0), edges[:-1], dtype=np.intp)


def _share(counts: NDArray[np.intp], n: int) -> float:
    """The share of independent outliers that would make so many runs, however long they are."""
    runs = np.count_nonzero(counts)
    return runs / max(n - runs, 2 * runs)


def burst_credit(guess: Guess) -> float:
    """The evidence to give back to a guess for its bursts.

    The mixture charges for each outlier as an accident of its own, so it would rather bend the
    curve through a long burst. A burst is one accident, and pays only for its two ends.
    """
    n, rejected, credit = len(guess.trust), guess.trust < 0.5, 0.0
    for run in long_runs(guess.residuals, rejected):
        length = run.stop - run.start
        flanks = rejected[max(run.start - length, 0) : run.start], rejected[run.stop :][:length]
        short = length <= (n / 4 if all(map(len, flanks)) else n / 5.5)
        alone = all(flank.sum() <= 0.4 * len(flank) for flank in flanks)
        if short and alone and all(_jumps(guess.residuals, run, rejected)):
            usual = np.average(guess.log_density, weights=guess.trust)
            credit += max((usual - guess.log_density[run]).sum() - 2 * np.log(n), 0)
    return credit


def follow_features(problem: Problem, guess: Guess) -> tuple[Problem, Guess]:
    """Believe every gradual excursion, and relax the curve until it follows them."""
    t, ordered = problem.smoother.t, problem.smoother.ordered
    find = features if ordered else hills
    signal = find(t, guess.residuals, guess.trust < 0.5)
    if not signal.any():
        return problem, guess
    # A relaxed curve could pass through anything, so clear outliers elsewhere stay outliers.
    spoilt = (np.abs(guess.residuals) > 6) & ~signal
    for run in long_runs(guess.residuals, guess.trust < 0.5) if ordered else ():
        spoilt[run] &= not signal[run].any()
    for _ in range(12):
        problem = replace(problem, signal=signal, spoilt=spoilt)
        guess = resettle(problem, guess)
        signal = signal | (find(t, guess.residuals, guess.trust < 0.5) & ~spoilt)
        # A lone misfit is an outlier that sits on the feature, and no reason to relax further.
        outline = median_filter(guess.residuals, 3, mode="nearest") if ordered else guess.residuals
        if np.quantile(np.abs(outline[signal]), 1 if ordered else 0.8) < 2.5:
            break
        problem = replace(problem, lam_limits=(0, guess.smooth.lam / 4))
    signal = signal & (np.abs(guess.residuals) < 4)
    problem = replace(problem, signal=signal, lam_limits=(0, guess.smooth.lam))
    return problem, resettle(problem, guess)


def features(t: Floats, u: Floats, rejected: Mask) -> Mask:
    """The points on gradual excursions from the curve."""
    signal, candidates = np.zeros(len(u), dtype=bool), []
    for run in long_runs(u, rejected):
        heights = np.abs(u[run])
        outline = median_filter(heights, 3, mode="nearest")
        top, jumps = outline.max(), _jumps(u, run, rejected)
        # One jump is allowed to a tall run that is clearly no plateau: a ramp, or a spike's decay.
        sloped = top > 10 and np.mean(outline[rejected[run]] < 0.6 * top) > 0.35
        gradual = not any(jumps) or (sloped and not all(jumps))
        # A short excursion rises once and falls once, but for noise and the odd outlier on it.
        steps = np.abs(np.diff(outline))
        single = steps.sum() < 2.2 * top + 0.5 * len(outline)
        single |= len(steps) > 12 and np.quantile(steps, 0.95) < 0.38 * top
        if _is_bell(t, u, run):
            candidates.append((run, np.ones(len(heights), dtype=bool)))
        elif gradual and single and len(np.unique(t[run])) >= 3:
            candidates.append((run, np.abs(heights - outline) < 3 + 0.4 * outline))
    # Where outliers often come in clusters, some clusters look gradual by chance.
    counts = _stretches(u, rejected)[1]
    expected = np.count_nonzero(counts) * _share(counts, len(u)) ** 2
    clusters = np.count_nonzero(counts >= 3) - expected - 3 * expected**0.5
    if clusters <= 3 * len(candidates) + 1:
        for run, on_outline in candidates:
            signal[run] = on_outline
    return signal


def _is_bell(t: Floats, u: Floats, run: slice) -> bool:
    """Whether the run and its two neighbours lie on a bell curve.

    A peak that is only a few points wide, or unevenly sampled, rises in steps that look like jumps.
    """
    around = slice(max(run.start - 1, 0), run.stop + 1)
    t, heights = t[around], np.sign(u[run.start]) * u[around]
    tall, top = heights > 3, heights.max()
    # At an end of the data only a flank shows, and that may be a plain exponential.
    terms = 2 if run.start == 0 or run.stop == len(u) else 3
    if top < 10 or int(tall[0]) + tall[-1] > 3 - terms or len(np.unique(t[tall])) < 2 * terms - 1:
        return False
    powers, weights = np.vander((t - t[0]) / (t[-1] - t[0]), terms), heights[tall] / top
    shape = np.linalg.lstsq(powers[tall] * weights[:, None], np.log(weights) * weights)[0]
    misses = top * np.exp(np.minimum(powers @ shape, 1)) - heights
    return bool(np.all(np.abs(misses) < 2.5 + 0.08 * (top if terms == 3 else np.abs(heights))))


def _jumps(u: Floats, run: slice, rejected: Mask) -> list[bool]:
    """For each end of the run that is not an end of the data, whether it is a jump."""
    sign = np.sign(u[run.start])
    heights = sign * u[run]
    if len(heights) > 25:  # a long run has outliers of its own
        heights = median_filter(heights, 5, mode="mirror")
    top = median_filter(heights, 3, mode="nearest").max() if len(heights) > 6 else heights.max()
    height = (top + np.median(heights[rejected[run]])) / 2
    jumps = []
    for inward, outside in (heights, run.start - 1), (heights[::-1], run.stop):
        if 0 <= outside < len(u):
            steps = np.diff(inward, prepend=max(sign * u[outside], -1.5))
            climb = steps[: np.argmax(inward >= 0.75 * height) + 1]
            # On a steep trend a jump may be small beside the run's height, yet dwarf what follows.
            entry = min(int(np.argmax(inward > 4)), len(steps) - 2)
            abrupt = steps[entry] > 5 + 4 * np.abs(steps[entry + 1 : entry + 4]).max()
            jumps.append(bool(climb.max() > JUMP * height or abrupt))
    return jumps
