"""Seeded contaminated samples whose truth is known.

For one seed, raising `share` turns more points into outliers and leaves the others where they
were, so that a slider over it moves smoothly.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from dpd_core.data import laws
from dpd_core.data.laws import LAWS, Law
from dpd_core.inputs import Floats, InputError, Mask, check_choice, check_number

MAX_POINTS = 2_000_000

# True curves on −1 ≤ x ≤ 1.
CURVES: dict[str, Callable[[Floats], Floats]] = {
    "wave": lambda x: np.sin(np.pi * x) + 0.4 * np.cos(2.5 * np.pi * x),
    "parabola": lambda x: x**2,
    "sine": lambda x: np.sin(np.pi * x),
    "line": lambda x: 0.5 + x,
    "peak": lambda x: 0.5 * x + 2 * np.exp(-((x / 0.08) ** 2) / 2),
    "step": lambda x: np.tanh(25 * x),
    "chirp": lambda x: np.sin(2 * np.pi * (x + 1) ** 2),
}

CONTAMINATIONS = {
    "one-sided": "Shifted upwards",
    "two-sided": "Shifted up or down",
    "wide": "Drawn with a wider spread",
    "clustered": "Shifted upwards, close together",
    "heavy-tailed": "Drawn from a Cauchy law",
    "stuck": "All equal to one code",
}


@dataclass(frozen=True, eq=False)
class CurveSample:
    """Points around the curve `truth`, and which of them are planted outliers."""

    x: Floats
    y: Floats
    is_outlier: Mask
    truth: Callable[[ArrayLike], Floats]
    noise: float

    def __repr__(self) -> str:
        return f"{self.y.size:,} simulated points x, y, with {self.is_outlier.sum():,} outliers"


@dataclass(frozen=True, eq=False)
class Sample:
    """Values of one variable, which are planted outliers, and the law without and with them."""

    y: Floats
    is_outlier: Mask
    clean: Law
    contaminated: Law

    def __repr__(self) -> str:
        return f"{self.y.size:,} simulated values y, with {self.is_outlier.sum():,} outliers"


def simulate_curve(
    curve: str = "wave",
    *,
    n: int = 200,
    noise: float = 0.2,
    share: float = 0.15,
    size: float = 10.0,
    kind: str = "one-sided",
    seed: int = 0,
) -> CurveSample:
    """`n` points around one of `CURVES`, with x uniform on (−1, 1) and normal noise.

    `share` of the points are outliers of one of the kinds in `CONTAMINATIONS`, about `size`
    times `noise` away. Clustered outliers are neighbours in x.

    >>> int(simulate_curve("parabola", n=100, noise=0.1, share=0.25, size=20).is_outlier.sum())
    25
    """
    shape = CURVES[check_choice(curve, "curve", CURVES)]
    noise = check_number(noise, "noise", 0, 1e6)
    rng = _checked_generator(n, share, size, kind, seed)
    x = np.sort(rng.uniform(-1, 1, n))
    levels, queue = rng.uniform(size=n), rng.uniform(size=n)
    is_outlier = _first(np.abs(x - 0.35) if kind == "clustered" else queue, share)

    errors = LAWS["normal"].ppf(levels)
    if kind == "stuck":
        code = np.round(shape(np.linspace(-1, 1, 201)).max() + size * noise, 2)
        y = np.where(is_outlier, code, shape(x) + noise * errors)
    else:
        outliers = _outlier_law(LAWS["normal"], "one-sided" if kind == "clustered" else kind, size)
        errors[is_outlier] = outliers.ppf(levels[is_outlier])
        y = shape(x) + noise * errors
    return CurveSample(x, y, is_outlier, functools.partial(_true_curve, curve), noise)


def simulate_sample(
    law: str = "normal",
    *,
    n: int = 200,
    share: float = 0.0,
    size: float = 8.0,
    kind: str = "one-sided",
    seed: int = 0,
) -> Sample:
    """`n` values from one of `LAWS`, `share` of them replaced by outliers.

    Outliers are of one of the kinds in `CONTAMINATIONS`, about `size` times the law's spread
    away, and may leave its support.

    >>> sample = simulate_sample("cauchy", n=100)
    >>> float(sample.clean.ppf(0.5))
    0.0
    """
    clean = LAWS[check_choice(law, "law", LAWS)]
    rng = _checked_generator(n, share, size, kind, seed)
    levels, queue = rng.uniform(size=n), rng.uniform(size=n)
    is_outlier = _first(queue, share)
    outliers = _outlier_law(clean, kind, size)
    y = clean.ppf(levels)
    y[is_outlier] = outliers.ppf(levels[is_outlier])
    planted = float(is_outlier.mean())
    return Sample(y, is_outlier, clean, laws.mixture([1 - planted, planted], [clean, outliers]))


def _true_curve(name: str, x: ArrayLike) -> Floats:
    """By name, because a sample that held the lambda itself could not be pickled."""
    return CURVES[name](np.asarray(x, dtype=float))


def _outlier_law(clean: Law, kind: str, size: float) -> Law:
    centre, distance = float(clean.ppf(0.5)), size * clean.spread
    match kind:
        case "one-sided":
            return laws.Moved(clean, distance)
        case "two-sided":
            sides = [laws.Moved(clean, -distance), laws.Moved(clean, distance)]
            return laws.mixture([0.5, 0.5], sides)
        case "wide":
            return laws.Moved(clean, centre * (1 - size), size)
        case "clustered":
            return laws.normal(centre + distance, clean.spread / 5)
        case "heavy-tailed":
            return laws.Moved(LAWS["cauchy"], centre, distance)
        case _:
            return laws.PointMass(round(centre + distance, 2))


def _first(queue: Floats, share: float) -> Mask:
    """Marks the `share` of the points that come first in the queue."""
    marked = np.zeros(queue.size, dtype=bool)
    marked[np.argsort(queue)[: round(share * queue.size)]] = True
    return marked


def _checked_generator(
    n: int, share: float, size: float, kind: str, seed: int
) -> np.random.Generator:
    check_number(n, "n", 1, MAX_POINTS)
    check_number(seed, "seed", 0, np.inf)
    if not isinstance(n, int | np.integer) or not isinstance(seed, int | np.integer):
        raise InputError(f"n and seed must be whole numbers, not {n!r} and {seed!r}.")
    check_number(share, "share", 0, 1)
    check_number(size, "size", 0.01, 1e6)
    check_choice(kind, "kind", CONTAMINATIONS)
    return np.random.default_rng(seed)
