"""A fitted density."""

from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.integrate import cumulative_trapezoid

from dpd_core.densities.route import Route
from dpd_core.inputs import Floats, InputError, as_floats, check_number

Auto = Literal["auto"]


class Density:
    """The result of `fit_density`: non-negative, 0 outside `support`, and of integral 1.

    Attributes:
        smoothing: `bandwidth` for "root-unroot-kernel", otherwise `lam`. The other one is None.
        steps, bins: The stages of root–unroot and its number of bins; None for "penalized".
        grid, values: The density, which is linear between these points.
        n, left_out: How many values it describes, and how many were too remote to include.
    """

    def __init__(
        self, route: Route, method: str, alpha: float, smoothing: float | Auto = "auto"
    ) -> None:
        data, self._route, self.method = route.data, route, method
        self.support, self.n, self.left_out = data.support, data.n, data.left_out
        self.alpha = check_number(alpha, "alpha", 0, 1)
        self._name = "bandwidth" if route.power == 1 else "lam"
        if isinstance(smoothing, str) and smoothing == "auto":
            smoothing = route.automatic(self.alpha)
        self.smoothing = check_number(smoothing, self._name, 0, np.inf)
        if not 0 < self.smoothing < np.inf:
            raise InputError(f'{self._name} must be "auto" or a finite number above 0.')
        self.lam = self.smoothing if self._name == "lam" else None
        self.bandwidth = self.smoothing if self._name == "bandwidth" else None

        estimate = route.estimate(self.alpha, self.smoothing)
        self.converged, self.steps = estimate.converged, estimate.steps
        self.bins = self.steps.counts.size if self.steps else None
        self.grid = data.from_unit(estimate.grid)
        self.grid[-1] = self.support[1]
        mass = cumulative_trapezoid(estimate.values, self.grid, initial=0)
        if not mass[-1] > 0:
            raise InputError(
                "The fit sets aside every bin that holds values. Lower alpha or the smoothing."
            )
        self.values, self._mass = estimate.values / mass[-1], mass / mass[-1]

    def pdf(self, t: ArrayLike) -> Floats:
        """The density at t."""
        return np.interp(as_floats(t, "t"), self.grid, self.values, left=0, right=0)

    __call__ = pdf

    def cdf(self, t: ArrayLike) -> Floats:
        """The probability of a value up to t."""
        return np.interp(as_floats(t, "t"), self.grid, self._mass)

    def refit(
        self,
        *,
        alpha: float | None = None,
        smoothing: float | Auto | None = None,
        bins: int | None = None,
    ) -> "Density":
        """The same as a new fit with these values, but quick. One left out stays as it is."""
        return Density(
            self._route if bins is None else self._route.with_bins(bins),
            self.method,
            self.alpha if alpha is None else alpha,
            self.smoothing if smoothing is None else smoothing,
        )

    def smoothing_for(self, alpha: float, factor: float = 1) -> float:
        """The smoothing that averages over `factor` times the automatic width at this alpha."""
        return self._route.automatic(alpha) * factor**self._route.power

    def histogram(self, bins: int) -> tuple[Floats, Floats]:
        """The edges and heights of about this many bins over the support, on the pdf's scale."""
        data = self._route.data
        edges = data.edges(bins)
        return data.from_unit(edges), data.counts(edges) / (self.n * data.length * np.diff(edges))

    def spikes(self) -> pd.DataFrame:
        """The bins that root–unroot sets aside: their ends, count, fitted count and weight."""
        columns = ["from", "to", "count", "expected", "weight"]
        if (steps := self.steps) is None:
            return pd.DataFrame(columns=columns, dtype=float)
        expected = np.maximum(steps.smoothed, 0) ** 2 * self.n / steps.counts.size
        parts = steps.edges[:-1], steps.edges[1:], steps.counts, expected, steps.weights
        return pd.DataFrame(
            {name: part[steps.spiked] for name, part in zip(columns, parts, strict=True)}
        )

    @property
    def notes(self) -> list[str]:
        notes = list(self._route.data.notes)
        if self.steps and self.steps.spiked.any():
            spikes = self.spikes()
            excess = (spikes["count"] - spikes["expected"]).sum() / self.n
            what = "a spiked bin" if len(spikes) == 1 else f"{len(spikes)} spiked bins"
            notes.append(
                f"Root–unroot sets aside {what}, with about {excess:.0%} of the values; its "
                "density describes the rest."
            )
        if not self.converged:
            notes.append("The fit did not converge, so the density may be off. Try more smoothing.")
        return notes

    def __repr__(self) -> str:
        low, high = self.support
        lines = [
            f"DPD density ({self.method}) of {self.n:,} values, on {low:.4g} to {high:.4g}",
            f"  alpha {self.alpha:.3g}, {self._name} {self.smoothing:.3g}"
            + (f", {self.bins} bins" if self.bins else ""),
        ]
        return "\n".join(lines + [f"  Note: {note}" for note in self.notes])
