"""Points of a live chart that the user drags, adds and removes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from dpd_core.inputs import Floats

NAME = "points"  # among the sliders' positions, where they travel as x, y, x, y, …
DECIMALS = 2


@dataclass(frozen=True)
class Points:
    """Where the points start, the box that they stay in, and how many there may be.

    `draw` finds them in `values.points`, and draws them on the figure's first axes.
    """

    start: Sequence[tuple[float, float]]
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    fewest: int = 10
    most: int = 60

    def at(self, position: Any) -> Floats:
        """A row of x and y for each point: as a browser or link gave them, or else at the start."""
        usable = (
            isinstance(position, list)
            and len(position) in range(2 * self.fewest, 2 * self.most + 1, 2)
            and all(isinstance(value, int | float) and abs(value) < 1e300 for value in position)
        )
        rows = np.array(position if usable else self.start, dtype=float).reshape(-1, 2)
        low, high = np.transpose([self.x_range, self.y_range])
        return np.clip(rows, low, high).round(DECIMALS)

    def position(self, stored: Any = None) -> list[float]:
        """The same, as it travels and is stored."""
        return self.at(stored).ravel().tolist()

    def describe(self) -> dict[str, Any]:
        return {
            "start": self.position(),
            "box": [self.x_range, self.y_range],
            "fewest": self.fewest,
            "most": self.most,
            "decimals": DECIMALS,
        }
