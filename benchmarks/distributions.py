"""What the automatic α of `fit_distribution` costs and gains, and each family's speed.

python benchmarks/distributions.py {accuracy,speed} [--repeats N]
"""

import argparse
import time
import tracemalloc

import numpy as np
import pandas as pd
from scipy import stats

import dpd_core as dpd

LAWS = {"normal": stats.norm(), "gamma": stats.gamma(3), "weibull": stats.weibull_min(1.5)}
P = np.array([0.1, 0.5, 0.9])


def accuracy(rng, repeats=200):
    """The error of three quantiles, over that of maximum likelihood on the clean values alone.

    Outliers are shifted up by 8 standard deviations.
    """
    rows = []
    for family, law in LAWS.items():
        for n, share in [(n, share) for n in (50, 400) for share in (0, 0.1, 0.3)] * repeats:
            y, count = law.rvs(n, random_state=rng), round(share * n)
            y[:count] += 8 * law.std()
            requests = (y[count:], 0), (y, "auto"), (y, 0)
            fits = [dpd.fit_distribution(values, family, alpha) for values, alpha in requests]
            squares = [np.sum((fit.ppf(P) - law.ppf(P)) ** 2) for fit in fits]
            rows.append([family, n, share, fits[1].alpha, *squares])
    keys, methods = ["family", "n", "outliers"], ["clean", "automatic", "likelihood"]
    groups = pd.DataFrame(rows, columns=[*keys, "alpha", *methods]).groupby(keys, sort=False)
    errors = np.sqrt(groups[methods].mean())
    table = errors[methods[1:]].div(errors.clean, axis=0).assign(alpha=groups.alpha.median())
    print(table.round(2).to_string())


def speed(rng, repeats=3):
    """CPU milliseconds for a fit with the automatic α, and its peak memory in MB."""
    rows = {}
    for family in dpd.DISTRIBUTIONS:
        row = rows[family] = {}
        for n in 200, 100_000, 1_000_000:
            y = rng.poisson(4, n) if family == "poisson" else rng.beta(2, 5, n)
            times = []
            for _ in range(repeats):
                start = time.process_time()
                dpd.fit_distribution(y, family)
                times.append(time.process_time() - start)
            tracemalloc.start()
            dpd.fit_distribution(y, family)
            row[f"MB at {n:,}"] = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
            row[f"ms at {n:,}"] = 1000 * np.median(times)
    print(pd.DataFrame(rows).T.round().astype(int).to_string())


if __name__ == "__main__":
    studies = {study.__name__: study for study in (accuracy, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=studies)
    parser.add_argument("--repeats", type=int, default=argparse.SUPPRESS)
    options = vars(parser.parse_args())
    studies[options.pop("study")](np.random.default_rng(1998), **options)
