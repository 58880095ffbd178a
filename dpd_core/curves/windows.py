"""Kernels, and the points that fall in their windows."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dpd_core.curves.points import squares
from dpd_core.inputs import Floats

BATCH = 16_000  # pairs of position and point: as many as stay in the processor's cache


class Window(NamedTuple):
    radius: float  # in standard deviations of the kernel
    profile: Callable[[Floats], Floats]  # of the distance in those
    columns: int  # of binned data in one of those; a corner needs more than a smooth tail


_TRICUBE = (243 / 35) ** 0.5
KERNELS = {
    "gaussian": Window(6.5, lambda d: np.exp(-(d**2) / 2), 4),
    "epanechnikov": Window(5**0.5, lambda d: np.maximum(1 - d**2 / 5, 0), 16),
    "tricube": Window(_TRICUBE, lambda d: np.maximum(1 - d**2 * abs(d) / _TRICUBE**3, 0) ** 3, 8),
}


def neighbours(
    points: Floats, t: Floats, radius: float
) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    """Batches of positions, each with a row of points that holds all those within the radius."""
    return (_on_line if t.ndim == 1 else _in_plane)(points, t, radius)


def _on_line(points: Floats, t: Floats, radius: float) -> Iterator[tuple[NDArray, NDArray]]:
    first = np.searchsorted(points, t - radius)
    sizes = np.maximum(np.searchsorted(points, t + radius) - first, 1)
    waiting = np.argsort(-sizes, kind="stable")
    while waiting.size:
        size = sizes[waiting[0]]
        at, waiting = np.split(waiting, [BATCH // size + 1])
        yield at, np.minimum(first[at], len(points) - size)[:, None] + np.arange(size)


def _in_plane(points: Floats, t: Floats, radius: float) -> Iterator[tuple[NDArray, NDArray]]:
    """Positions in one tile share their points."""
    tiles = squares(t * (2 / radius))
    order = np.argsort(tiles, kind="stable")
    for tile in np.split(order, np.flatnonzero(np.diff(tiles[order])) + 1) if len(t) else []:
        low, high = t[tile].min(axis=0) - radius, t[tile].max(axis=0) + radius
        across = (points[:, 0] > low[0]) & (points[:, 0] < high[0])
        members = np.flatnonzero(across & (points[:, 1] > low[1]) & (points[:, 1] < high[1]))
        members = members if members.size else np.zeros(1, dtype=np.intp)
        for at in np.array_split(tile, min(len(tile) * len(members) // BATCH + 1, len(tile))):
            yield at, np.broadcast_to(members, (len(at), len(members)))
