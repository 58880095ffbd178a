"""The points that a smoother works on, and their reduction to cells on large data."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dpd_core.curves.families import Family
from dpd_core.curves.thinning import spread
from dpd_core.inputs import Floats
from dpd_core.lazy import cached_property

LEVELS = 48  # of cells on each side of the pilot
FEWEST_BINNED = 2000
ROWS_PER_COLUMN = {1: 16, 2: 6}  # by dimension: with fewer, cells save nothing

Curve = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Points:
    """Points in order of t, if there is one predictor."""

    t: Floats
    z: Floats
    mass: Floats  # how many rows a point stands for, times (σ̄/σ(x))²
    sigma: Floats
    start: Floats  # the pilot curve


@dataclass(frozen=True)
class Cloud:
    """All the rows, with the law and the pilot that they are judged by."""

    t: Floats
    z: Floats
    family: Family
    pilot: Curve
    start: Floats  # the pilot at t
    sigma: float
    shape: Curve | None  # σ(x)/σ̄, if precise points count for more

    @property
    def large(self) -> bool:
        return len(self.z) >= FEWEST_BINNED

    def shape_at(self, t: Floats) -> Floats:
        return np.broadcast_to(1.0, len(t)) if self.shape is None else self.shape(t)

    @cached_property
    def points(self) -> Points:
        if self.shape is None:
            mass, sigma = (np.broadcast_to(value, len(self.z)) for value in (1.0, self.sigma))
            return Points(self.t, self.z, mass, sigma, self.start)
        shape = self.shape(self.t)
        return Points(self.t, self.z, 1 / shape**2, self.sigma * shape, self.start)

    def binned(self, measure: Curve, grain: float, most_climb: int = 256) -> Points:
        """The centres of cells one unit of `measure` wide and `grain` times σ high.

        Cells follow the pilot, so outliers keep cells of their own. Within one, the curve and ψ
        are as good as straight, so the fit moves by less than 0.01 σ.
        """
        rows, n = self.points, len(self.z)
        if not self.large:
            return rows
        if self.t.ndim == 1:
            column = self._strips(measure, grain, most_climb)
        else:
            column = squares(measure(self.t))
        if n < ROWS_PER_COLUMN[self.t.ndim] * column.max():
            return rows
        # Far from the pilot, cells grow taller.
        u = self.family.standardise(self.z, self.start, rows.sigma)
        u /= np.abs(u) / LEVELS + grain
        u += LEVELS
        cell = u.astype(np.intp)
        cell += column * (2 * LEVELS + 1)

        weights = None if self.shape is None else rows.mass
        mass = np.bincount(cell, weights)
        used = np.flatnonzero(mass)
        z, *coordinates = (
            np.bincount(cell, values if weights is None else weights * values)[used] / mass[used]
            for values in (self.z, *np.atleast_2d(self.t.T))
        )
        order = np.argsort(coordinates[0])
        t = np.column_stack(coordinates)[order].reshape(-1, *self.t.shape[1:])
        sigma = self.sigma * self.shape_at(t)
        return Points(t, z[order], mass[used][order].astype(float), sigma, self.pilot(t))

    def _strips(self, measure: Curve, grain: float, most_climb: int) -> NDArray[np.intp]:
        """Each row's column. Columns narrow where the pilot climbs or bends."""
        probes = np.unique(self.t[spread(self.t, max(1000, len(self.t) // 200))])
        gaps, eta = np.diff(probes), self.pilot(probes)
        unit = self.sigma * self.shape_at(probes) / np.sqrt(self.family.information(eta, 0))
        rises = np.diff(eta)
        climb = np.abs(rises) / (grain * unit[1:])
        climb *= most_climb / max(climb.sum(), most_climb)
        # The mean of a parabola over a width w is f″·w²/24 off its middle.
        turns = np.abs(np.diff(rises / gaps, prepend=rises[0] / gaps[0]))
        bend = np.sqrt(turns * gaps / (24 * 0.003 * unit[1:]))
        widths = np.maximum(np.diff(measure(probes)), np.maximum(climb, bend))
        marks = np.interp(self.t, probes, np.append(0, np.cumsum(widths)) + 1 / np.pi)
        if marks[-1] < len(marks) / ROWS_PER_COLUMN[1]:
            return marks.astype(np.intp)
        return np.cumsum(np.diff(np.floor(marks), prepend=0) > 0)


def squares(t: Floats) -> NDArray[np.intp]:
    """For each point in the plane, the number of its unit square among those that hold any."""
    corners = np.floor(np.clip(t, -1e6, 1e6) + 1 / np.pi)
    return np.unique(corners @ [4e6, 1], return_inverse=True)[1]
