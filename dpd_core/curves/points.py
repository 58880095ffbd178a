"""The points that a smoother works on, and their reduction to bins on large data."""

from dataclasses import dataclass

import numpy as np

from dpd_core.inputs import Floats

RESIDUAL_BINS = 128  # on each side of the pilot


@dataclass(frozen=True)
class Points:
    """Points in order of t."""

    t: Floats
    z: Floats
    mass: Floats  # how many rows a point stands for, times (σ̄/σ(x))²
    sigma: Floats
    start: Floats  # the pilot curve

    def binned(self, marks: Floats) -> "Points":
        """The centres of cells that are one unit of `marks` wide and a quarter of σ high.

        Cells follow the pilot, so outliers keep cells of their own, and they narrow where it is
        steep. Within one the loss is as good as linear, so the fit moves by less than 0.01 σ.
        """
        climb = np.abs(np.diff(self.start, prepend=self.start[0])) / self.sigma
        cells = np.floor(marks + 2 * np.cumsum(climb) + 1 / np.pi)
        column = np.cumsum(np.diff(cells, prepend=cells[0]) > 0)
        if len(column) < max(20 * column[-1], 2000):
            return self
        height = 24 * np.arcsinh((self.z - self.start) / (6 * self.sigma))
        level = np.clip(height + RESIDUAL_BINS + 0.5, 0, 2 * RESIDUAL_BINS).astype(np.intp)
        cell = column * (2 * RESIDUAL_BINS + 1) + level
        mass = np.bincount(cell, self.mass)
        used = np.flatnonzero(mass)
        t, z, sigma, start = (
            np.bincount(cell, self.mass * values)[used] / mass[used]
            for values in (self.t, self.z, self.sigma, self.start)
        )
        order = np.argsort(t)
        return Points(t[order], z[order], mass[used][order], sigma[order], start[order])
