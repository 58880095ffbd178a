"""What the penalised and the root–unroot route have in common, and their choice of smoothness."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from dpd_core.densities.prepared import Prepared
from dpd_core.inputs import Floats, Mask


@dataclass(frozen=True, eq=False)
class Steps:
    """The stages of root–unroot, bin by bin. Only `edges` is in the data's units."""

    edges: Floats
    counts: NDArray[np.intp]
    roots: Floats  # √(T/n)·√(count + 1/4)
    smoothed: Floats
    weights: Floats
    spiked: Mask
    scale: float  # √(T/4n), or more if the smoother cannot follow the counts


@dataclass(frozen=True, eq=False)
class Estimate:
    """A density on a fine grid of [0, 1], not yet normalised."""

    grid: Floats
    values: Floats
    converged: bool
    steps: Steps | None = None


class Route(Protocol):
    """A way to estimate, bound to its data. `smoothing` is lam, or a bandwidth in data units."""

    data: Prepared
    power: int  # the smoothing grows as this power of the width that the fit averages over

    def automatic(self, alpha: float) -> float: ...

    def with_bins(self, bins: int) -> "Route": ...

    def estimate(self, alpha: float, smoothing: float) -> Estimate: ...


def best_width(score: Callable[[float], float], widest: float, narrowest: float) -> float:
    """Search from smooth to rough until the score has clearly turned, then refine by a parabola."""
    ratio = 0.7
    scores = [score(widest)]
    while len(scores) <= np.argmin(scores) + 4 and widest * ratio ** len(scores) >= narrowest:
        scores.append(score(widest * ratio ** len(scores)))
    best = int(np.argmin(scores))
    if not 0 < best < len(scores) - 1:
        return widest * ratio**best
    before, at, after = scores[best - 1 : best + 2]
    return widest * ratio ** (best + (before - after) / (2 * (before - 2 * at + after)))
