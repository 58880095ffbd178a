"""Seeded regression problems with a known curve, for the accuracy and coverage benchmarks."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

# Heights are in units of the clean noise.
CURVES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "growth": lambda t: 12 / (1 + np.exp(-14 * (t - 0.45))),
    "decay": lambda t: 14 * np.exp(-4 * t),
    "waves": lambda t: 3.5 * np.cos(5 * np.pi * t) + 3 * t,
    "hills": lambda t: 6 * np.exp(-70 * (t - 0.3) ** 2) + 4 * np.exp(-150 * (t - 0.72) ** 2),
    "damped": lambda t: 9 * np.exp(-2.5 * t) * np.sin(11 * t),
    "gentle": lambda t: 3 * t + np.sin(4 * t),
}
# Share of points spoilt, their shift, and the factor on their noise.
NOISES = {
    "clean": (0.0, 0, 1),
    "far-2": (0.02, 9, 1),
    "far-10": (0.1, -9, 1),
    "far-25": (0.25, 8, 1),
    "near-10": (0.1, 5, 1),
    "near-25": (0.25, -5, 1),
    "wide-10": (0.1, 0, 8),
    "wide-25": (0.25, 0, 12),
}
HEAVY_TAILS = {"t3": 3, "cauchy": 1}


@dataclass(frozen=True)
class Problem:
    n: int
    curve: str
    noise: str
    x: np.ndarray
    y: np.ndarray
    truth: np.ndarray
    spoilt: np.ndarray


def draw(n: int, curve: str, noise: str, rng: np.random.Generator) -> Problem:
    x = np.sort(rng.random(n))
    if noise in HEAVY_TAILS:
        errors = rng.standard_t(HEAVY_TAILS[noise], n)
        spoilt = np.abs(errors) > 3
    else:
        share, shift, factor = NOISES[noise]
        spoilt = rng.permutation(n) < round(share * n)
        errors = rng.standard_normal(n)
        errors[spoilt] = shift + factor * errors[spoilt]
    truth = CURVES[curve](x)
    return Problem(n, curve, noise, x, truth + errors, truth, spoilt)


def problems(
    repeats: int, seed: int, noises: tuple[str, ...] = (*NOISES, *HEAVY_TAILS)
) -> Iterator[Problem]:
    rng = np.random.default_rng(seed)
    for n, curve, noise, _ in product((100, 400), CURVES, noises, range(repeats)):
        yield draw(n, curve, noise, rng)
