"""Every trimmed mean of many samples from Student's t, from the mean to the median."""

import numpy as np

from dpd_core.inputs import Floats

N = 100
TRIMS = tuple(cut / N for cut in range(N // 2 + 1))


def trimmed_means(df: float, repeats: int = 4000, seed: int = 0) -> Floats:
    """A row for each sample of `N` values centred on 0, and a column for each of `TRIMS`."""
    values = np.sort(student_samples(df, repeats, seed))
    # Summed outwards from the middle pair, which is the median.
    pairs = values[:, N // 2 - 1 :: -1] + values[:, N // 2 :]
    means = pairs.cumsum(axis=1) / np.arange(2, N + 1, 2)
    return np.c_[means[:, ::-1], means[:, 0]]


def student_samples(df: float, repeats: int, seed: int) -> Floats:
    """By Bailey's polar method, so that one seed's values change smoothly with `df`."""
    rng = np.random.default_rng(seed)
    square = 2 * rng.exponential(size=(repeats, N))
    if df < np.inf:
        square = df * np.expm1(square / df)
    return np.sqrt(square) * np.cos(rng.uniform(0, 2 * np.pi, (repeats, N)))
