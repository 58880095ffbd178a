"""Integrated squared error of `fit_density` beside SciPy's and KDEpy's kernel estimates.

    python benchmarks/densities.py [--repeats 10] [--seed 0] [--sizes N ...] [--speed]

Every estimator gets the raw values and its default settings; none is told the support.
"""

import argparse
import time
import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from KDEpy import FFTKDE
from scipy import stats

import dpd_core as dpd
from dpd_core.data import laws
from dpd_core.inputs import Floats

Pdf = Callable[[Floats], Floats]


def normals(*parts: tuple[float, float, float]) -> laws.Law:
    """A mixture from (share, mean, sd) triples."""
    return laws.mixture([p[0] for p in parts], [laws.normal(*p[1:]) for p in parts])


# The mixtures from "skewed" to "claw" follow Marron and Wand (1992).
MIXTURES = {
    "normal": normals((1, 0, 1)),
    "skewed": normals((0.2, 0, 1), (0.2, 0.5, 2 / 3), (0.6, 13 / 12, 5 / 9)),
    "strongly skewed": normals(*[(1 / 8, 3 * ((2 / 3) ** k - 1), (2 / 3) ** k) for k in range(8)]),
    "kurtotic": normals((2 / 3, 0, 1), (1 / 3, 0, 0.1)),
    "narrow core": normals((0.1, 0, 1), (0.9, 0, 0.1)),
    "bimodal": normals((0.5, -1, 2 / 3), (0.5, 1, 2 / 3)),
    "skewed bimodal": normals((0.75, 0, 1), (0.25, 1.5, 1 / 3)),
    "trimodal": normals((0.45, -1.2, 0.6), (0.45, 1.2, 0.6), (0.1, 0, 0.25)),
    "claw": normals((0.5, 0, 1), *[(0.1, k / 2 - 1, 0.1) for k in range(5)]),
}
SEPARATED = {
    "two far modes": normals((0.5, -5, 1), (0.5, 5, 1)),
    "two very far modes": normals((0.7, 0, 1), (0.3, 30, 1)),
    "three unequal modes": normals((0.3, -6, 0.5), (0.45, 0, 1), (0.25, 6, 0.3)),
}
BOUNDED_OR_SKEWED = {
    name: laws.from_scipy(law)
    for name, law in {
        "uniform": stats.uniform(3, 4),
        "beta(2, 5)": stats.beta(2, 5),
        "exponential": stats.expon(),
        "gamma(3)": stats.gamma(3),
        "lognormal": stats.lognorm(1),
        "t(3)": stats.t(3),
    }.items()
}
STUCK_IN = {
    name: (MIXTURES | BOUNDED_OR_SKEWED)[name] for name in ("normal", "bimodal", "gamma(3)")
}


def isj(y: Floats) -> Pdf:
    grid, values = FFTKDE(bw="ISJ").fit(y).evaluate(2**13)
    return lambda t: np.interp(t, grid, values, left=0, right=0)


def ours(y: Floats, method: str) -> Pdf:
    return dpd.fit_density(y, method).pdf


PEERS = {"gaussian_kde": stats.gaussian_kde, "ISJ": isj}
ESTIMATORS = {method: partial(ours, method=method) for method in dpd.DENSITY_METHODS} | PEERS


def mean_errors(
    law: laws.Law, n: int, stuck: bool, repeats: int, rng: np.random.Generator
) -> pd.Series:
    """Each estimator's mean integrated squared distance from the uncontaminated law."""
    low, high = law.ppf([1e-4, 1 - 1e-4])
    grid = np.linspace(low - (high - low) / 4, high + (high - low) / 4, 4000)
    truth, errors = law.pdf(grid), []
    for _ in range(repeats):
        y = law.ppf(rng.uniform(size=n))
        if stuck:
            y[: n // 10] = y[0]  # the hardest place: among the ordinary values
        fits = {name: estimate(y) for name, estimate in ESTIMATORS.items()}
        if stuck:
            fits["spline without the stuck"] = ours(y[n // 10 :], "root-unroot-spline")
        errors.append(
            {name: np.trapezoid((f(grid) - truth) ** 2, grid) for name, f in fits.items()}
        )
    return pd.DataFrame(errors).mean()


def accuracy(sizes: list[int], repeats: int, seed: int) -> None:
    rng = np.random.default_rng(seed)
    for title, cases, stuck in [
        ("Clean", MIXTURES | SEPARATED | BOUNDED_OR_SKEWED, False),
        ("10% stuck at one value", STUCK_IN, True),
    ]:
        errors = pd.DataFrame(
            {
                (name, n): mean_errors(law, n, stuck, repeats, rng)
                for name, law in cases.items()
                for n in sizes
            }
        ).T
        ratios = errors.div(errors[list(PEERS)].min(axis=1), axis=0)
        print(f"\n{title}: error over the better peer's\n{ratios.round(2).to_string()}")
        means = np.exp(np.log(ratios).groupby(level=1).mean())
        print(f"Geometric mean\n{means.round(2).to_string()}")
        if not stuck:
            far = errors.loc[list(SEPARATED)]
            far = far.div(far["gaussian_kde"], axis=0).round(2).to_string()
            print(f"\nSeparated modes: error over gaussian_kde's\n{far}")


def speed() -> None:
    for n in (200, 10_000, 100_000, 1_000_000):
        y = MIXTURES["normal"].ppf(np.random.default_rng(0).uniform(size=n))
        for method in dpd.DENSITY_METHODS:
            start = time.process_time()
            density = dpd.fit_density(y, method)
            fitted = time.process_time()
            for alpha in np.linspace(0, 1, 20):
                density.refit(alpha=alpha)
            first, each = fitted - start, (time.process_time() - fitted) / 20
            tracemalloc.start()
            dpd.fit_density(y, method)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            times = f"fit {1e3 * first:5.0f} ms   refit {1e3 * each:5.1f} ms"
            print(f"{n:>9,} {method:<20} {times} {peak / 1e6:5.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sizes", type=int, nargs="+", default=[200, 500, 2000])
    parser.add_argument("--speed", action="store_true", help="time the fits instead")
    args = parser.parse_args()
    speed() if args.speed else accuracy(args.sizes, args.repeats, args.seed)
