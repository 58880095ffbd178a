"""The true value of a focus, for judging estimates when the distribution is known."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.integrate import cumulative_trapezoid
from scipy.special import expit

from dpd_core.inputs import Floats
from dpd_core.selection.foci import Focus

_P = expit(np.linspace(-21, 21, 8401))


class Truth:
    """Any distribution with `cdf` and `ppf`, such as SciPy's or the simulator's, tabulated once.

    >>> from scipy import stats
    >>> import dpd_core as dpd
    >>> round(Truth(stats.expon()).value(dpd.Quantile(0.5)), 3)
    0.693
    """

    def __init__(self, law: Any) -> None:
        self.cdf = law.cdf
        self._quantiles = law.ppf(_P)
        self._area = cumulative_trapezoid(self._quantiles, _P, initial=0)

    def value(self, focus: Focus) -> float:
        """The focus of this distribution, or NaN if it has none."""
        return focus.of_law(self).item()

    def ppf(self, p: ArrayLike) -> Floats:
        return np.interp(np.array(p, dtype=float, ndmin=1), _P, self._quantiles)

    def mean(self, trim: float = 0.0) -> Floats:
        if trim == 0.5:
            return self.ppf(0.5)
        mean = np.diff(np.interp([trim, 1 - trim], _P, self._area)) / (1 - 2 * trim)
        return mean if trim or self._has_moment(1) else mean * np.nan

    def std(self) -> Floats:
        variance = np.trapezoid((self._quantiles - self.mean()) ** 2, _P)
        return np.sqrt([variance if self._has_moment(2) else np.nan])

    def _has_moment(self, order: int) -> bool:
        """Whether the tails' part in the moment, p·(range between p and 1 − p)^order, dies away."""
        far, farther = (p * np.ptp(self.ppf([p, 1 - p])) ** order for p in (1e-6, 1e-9))
        return bool(farther < far / 2)
