"""Runs of rejected points. One that the data enter and leave gradually is a feature of the curve;
one entered and left by a jump is a burst of outliers."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.ndimage import median_filter

from dpd_core.curves.pilot.mixture import Guess, Problem, improve, settle
from dpd_core.inputs import Floats, Mask

# A step of more than this share of a run's height is a jump.
JUMP = 0.6


def long_runs(u: Floats, rejected: Mask) -> Iterator[slice]:
    """Stretches on one side of the curve with more rejected points than chance would line up."""
    n = len(u)
    side = (u > 1.5).astype(np.int8) - (u < -1.5)
    edges = np.concatenate([[0], np.flatnonzero(side[1:] != side[:-1]) + 1, [n]])
    counts = np.add.reduceat(rejected & (side != 0), edges[:-1], dtype=np.intp)
    share = np.count_nonzero(counts) / max(n - np.count_nonzero(counts), 1)
    for i in np.flatnonzero(counts >= 3):
        if n * min(share, 0.5) ** counts[i] < 0.01:
            yield slice(edges[i], edges[i + 1])


def burst_credit(guess: Guess) -> float:
    """The evidence to give back to a guess for its bursts.

    The mixture charges for each outlier as an accident of its own, so it would rather bend the
    curve through a long burst. A burst is one accident, and pays only for its two ends.
    """
    n, rejected, credit = len(guess.trust), guess.trust < 0.5, 0.0
    for run in long_runs(guess.residuals, rejected):
        length = run.stop - run.start
        flanks = rejected[max(run.start - length, 0) : run.start], rejected[run.stop :][:length]
        short = length <= (n / 4 if all(map(len, flanks)) else n / 10)
        alone = all(flank.sum() <= 0.4 * len(flank) for flank in flanks)
        if short and alone and all(_jumps(guess.residuals, run, rejected)):
            usual = np.average(guess.log_density, weights=guess.trust)
            credit += max((usual - guess.log_density[run]).sum() - 2 * np.log(n), 0)
    return credit


def follow_features(problem: Problem, guess: Guess) -> tuple[Problem, Guess]:
    """Believe every gradual excursion, and relax the curve until it follows them."""
    signal = _features(problem.smoother.t, guess)
    if not signal.any():
        return problem, guess
    for _ in range(3):
        problem = replace(problem, signal=signal)
        guess = settle(problem, improve(problem, guess.trust, guess.counts, guess.next_lam), 20)
        if not (found := _features(problem.smoother.t, guess) & ~signal).any():
            break
        signal = signal | found
    problem = replace(problem, signal=signal)
    for _ in range(5):
        if np.abs(guess.residuals[signal]).max() < 3:
            break
        guess = improve(problem, guess.trust, guess.counts, guess.smooth.lam / 3)
    return replace(problem, lam_limits=(0, guess.smooth.lam)), guess


def _features(t: Floats, guess: Guess) -> Mask:
    u, rejected = guess.residuals, guess.trust < 0.5
    signal = np.zeros(len(u), dtype=bool)
    for run in long_runs(u, rejected):
        if len(np.unique(t[run])) < 3 or any(_jumps(u, run, rejected)):
            continue
        heights = np.abs(u[run])
        outline = median_filter(heights, 3, mode="nearest")
        # An excursion rises once and falls once, but for noise and the odd outlier on it.
        if np.abs(np.diff(outline)).sum() < 2.2 * outline.max() + 0.5 * len(outline):
            signal[run] = np.abs(heights - outline) < 3 + 0.4 * outline
    return signal


def _jumps(u: Floats, run: slice, rejected: Mask) -> list[bool]:
    """For each end of the run that is not an end of the data, whether it is a jump."""
    sign = np.sign(u[run.start])
    heights = sign * u[run]
    top = median_filter(heights, 3, mode="nearest").max() if len(heights) > 6 else heights.max()
    height = (top + np.median(heights[rejected[run]])) / 2
    ends = [(heights, run.start - 1), (heights[::-1], run.stop)]
    jumps = []
    for inward, outside in ends:
        if 0 <= outside < len(u):
            climb = inward[: np.argmax(inward >= 0.75 * height) + 1]
            steps = np.diff(climb, prepend=max(sign * u[outside], -1.5))
            jumps.append(bool(steps.max() > JUMP * height))
    return jumps
