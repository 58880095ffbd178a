"""The smoothers' speed beside their peers, from raw unsorted arrays to fitted values.

python benchmarks/curve_speed.py [peers] [features]

Times are milliseconds: the best of several runs, taken in turn with the peer's.
"""

import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from curve_peers import HAVE_R, fast_lowess, in_r, statsmodels_lowess
from scipy.interpolate import make_smoothing_spline

import dpd_core as dpd

Job = Callable[[], object]


def sample(n: int, skewed: bool = False) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(n)
    x = rng.lognormal(size=n) if skewed else rng.random(n)
    curve = np.sin(3 * np.log1p(x)) if skewed else np.sin(9 * x)
    return x, curve + rng.normal(0, 0.25, n) + 2 * (rng.random(n) < 0.1)


def race(jobs: dict[str, Job], rounds: int = 5) -> dict[str, float]:
    best = dict.fromkeys(jobs, np.inf)
    for name in list(jobs) * rounds:
        if 3000 < best[name] < np.inf:
            continue
        began = time.perf_counter()
        jobs[name]()
        best[name] = min(best[name], 1e3 * (time.perf_counter() - began))
    return best


def r_time(peer: str, x: np.ndarray, y: np.ndarray) -> float:
    return 1e3 * min(run.seconds.iloc[0] for run in in_r(peer, [(x, y)] * 2)) if HAVE_R else np.nan


def given(n: int, skewed: bool) -> dict[str, float]:
    x, y = sample(n, skewed)
    lam, bandwidth = dpd.fit_spline(x, y).lam, dpd.fit_kernel(x, y).bandwidth
    jobs: dict[str, Job] = {
        "spline": lambda: dpd.fit_spline(x, y, 0.25, lam).fitted,
        "kernel": lambda: dpd.fit_kernel(x, y, 0.25, bandwidth).fitted,
    }
    if n <= 10**5 or not skewed:  # there it runs for over ten minutes
        jobs |= {f"fastlowess {span}": partial(fast_lowess, x, y, span) for span in (0.1, 0.3)}
    times = race(jobs, 7)
    slow: dict[str, Job] = {"statsmodels": lambda: statsmodels_lowess(x, y, 0.3)}
    if len(x) <= 100_000:
        # Timed on even x: its equations break down on random x of this size.
        slow["SciPy"] = lambda: make_smoothing_spline(np.arange(len(x)), y, lam=1e6)(x)
    return times | race(slow, 1) | {"R lowess": r_time("R lowess", x, y)}


def automatic(n: int, skewed: bool) -> dict[str, float]:
    x, y = sample(n, skewed)
    jobs: dict[str, Job] = {
        "spline": lambda: dpd.fit_spline(x, y).fitted,
        "kernel": lambda: dpd.fit_kernel(x, y).fitted,
    }
    if n <= 10**4 or not skewed:
        jobs["fastlowess CV"] = lambda: fast_lowess(x, y)
    peer = "mgcv gam, scat" if len(x) <= 1000 else "mgcv bam, scat"
    return race(jobs, 3) | {"mgcv": r_time(peer, x, y)}


def peers() -> None:
    for measure, sizes in ((given, (10**5, 10**6)), (automatic, (100, 1000, 10**4, 10**5))):
        rows = {
            ("skewed" if skewed else "uniform", n): measure(n, skewed)
            for skewed in (False, True)
            for n in sizes
        }
        table = pd.DataFrame(rows).T
        for peer in table.filter(like="fastlowess"):
            for ours in ("spline", "kernel"):
                table[f"{peer} / {ours}"] = table[peer] / table[ours]
        print(measure.__name__, table.round(1).T.to_string(), sep="\n", end="\n\n")


def features(n: int, smoother: Callable[..., dpd.CurveFit]) -> dict[str, float]:
    x, y = sample(n)
    rng, grid, fit = np.random.default_rng(0), np.linspace(0, 1, 300), smoother(x, y)
    counts, answers, second = rng.poisson(np.exp(1 + y)), rng.random(n) < x, rng.random(n)
    jobs: dict[str, Job] = {
        "automatic fit": lambda: smoother(x, y).fitted,
        "a slider's step": lambda: fit.refit(alpha=0.3).predict(grid),
        "band and notes": lambda: ((new := fit.refit()).band(grid), new.notes),
        "cross-validation": fit.cross_validation,
        "sensitivity": lambda: dpd.sensitivity(fit),
        "student-t": lambda: smoother(x, y, family="student-t").fitted,
        "poisson": lambda: smoother(x, counts, family="poisson").fitted,
        "bernoulli": lambda: smoother(x, answers, family="bernoulli").fitted,
        "two predictors": lambda: smoother(np.column_stack([x, second]), y + second**2).fitted,
    }
    times = race(jobs, 3)
    tracemalloc.start()
    jobs["automatic fit"]()
    times["automatic fit, peak MB"] = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    return times


if __name__ == "__main__":
    if "peers" in sys.argv or len(sys.argv) == 1:
        peers()
    if "features" in sys.argv or len(sys.argv) == 1:
        columns = {
            (smoother.__name__, n): features(n, smoother)
            for smoother in (dpd.fit_spline, dpd.fit_kernel)
            for n in (200, 10**4, 10**5, 10**6)
        }
        print(pd.DataFrame(columns).round(0).astype(int).to_string())
