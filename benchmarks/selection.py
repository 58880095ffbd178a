"""Monte Carlo evidence for the distribution fits and FIC, and their speed.

python benchmarks/selection.py {variances,choices,errors,speed} [--repeats N]
"""

import argparse
import time
import tracemalloc

import numpy as np
import pandas as pd
from scipy import stats

import dpd_core as dpd
from dpd_core.data import laws

MEDIAN = dpd.Quantile(0.5)
TRIMMED = dpd.TrimmedMean(0.2)


def foci_for(law):
    """One focus of each kind, if the law has it."""
    share = dpd.Exceedance(round(float(law.ppf(0.8)), 2))
    foci = [dpd.Mean(), TRIMMED, MEDIAN, dpd.Quantile(0.1), dpd.Quantile(0.9), dpd.MAD()]
    foci += [dpd.IQR(), dpd.StdDev(), share]
    truth = dpd.Truth(law)
    return {focus: value for focus in foci if np.isfinite(value := truth.value(focus))}


def title(focus):
    return "exceedance" if isinstance(focus, dpd.Exceedance) else focus.name


def variances(rng, repeats=3000):
    """The mean estimated variance over the Monte Carlo variance, at n = 400."""
    designs = {
        "normal": (stats.norm(), ["normal", "logistic", "laplace"], [0, 0.5, 1]),
        "gamma": (stats.gamma(3), ["gamma", "lognormal", "normal"], [0, 0.5, 1]),
        # At α = 0 the normal fit to Cauchy data has no variance to estimate.
        "cauchy": (stats.cauchy(), ["cauchy", "student-t", "normal"], [0.25, 0.5, 1]),
    }
    for name, (law, models, alphas) in designs.items():
        foci, tables = foci_for(law), []
        for _ in range(repeats):
            candidates = dpd.Candidates(law.ppf(rng.random(400)), models, alphas)
            tables += [candidates.rank(focus).table for focus in foci]
        rows = pd.concat(tables, keys=list(map(title, foci)) * repeats, names=["focus"])
        groups = rows.assign(variance=rows.se**2).groupby(["model", "alpha", "focus"], dropna=False)
        ratios = (groups.variance.mean() / groups.estimate.var()).unstack()
        print(f"\n{name} data\n{ratios.round(2).to_string()}", flush=True)


def choices(rng, repeats=2000):
    """How often each candidate wins at α = 0 and n = 5,000, beside Jullum and Hjort's limits."""
    studies = [
        (rng.normal, {"normal": 0.843, "nonparametric": 0.157}),
        (rng.exponential, {"exponential": 0.789, "weibull": 0.125, "nonparametric": 0.085}),
    ]
    for draw, limits in studies:
        models = list(limits)[:-1]
        wins = [dpd.fic(draw(size=5000), MEDIAN, models, [0]).best.model for _ in range(repeats)]
        shares = pd.Series(wins).value_counts(normalize=True)
        print(pd.DataFrame({"measured": shares, "limit": limits}).round(3).to_string(), flush=True)


def errors(rng, repeats=600):
    """Real errors relative to the nonparametric estimate's, and the coverage of 95% intervals.

    Maximum likelihood is that of the first model listed.
    """
    symmetric, positive = ["normal", "logistic"], ["gamma", "lognormal"]
    shifted = laws.mixture([0.9, 0.1], [laws.normal(0, 1), laws.normal(8, 1)])
    designs = {
        "normal": (stats.norm(), symmetric),
        "gamma": (stats.gamma(3), positive),
        "cauchy": (stats.cauchy(), ["normal", "cauchy"]),
        "mildly wrong: skew-normal": (stats.skewnorm(2), symmetric),
        "mildly wrong: Weibull": (stats.weibull_min(1.5), positive),
        "badly wrong: gamma": (stats.gamma(3), symmetric),
        "10% shifted by 8": (shifted, symmetric),
        "heavy-tailed: lognormal": (stats.lognorm(1), positive),
        "rounded to 0.25": (laws.rounded(laws.normal(0.1, 1), 0.25), symmetric),
    }
    rows = []
    for name, (law, models) in designs.items():
        foci = foci_for(law)
        for n in [100, 400] * repeats:
            candidates = dpd.Candidates(law.ppf(rng.random(n)), models, [0, 0.25, 0.5, 1])
            likelihood = candidates.fit(models[0], 0).law
            for focus, truth in foci.items():
                ranking = candidates.rank(focus)
                answers = ranking.nonparametric, ranking.best, ranking.average
                estimates = [*(a.estimate for a in answers), focus.of_law(likelihood).item()]
                covers = [a.interval[0] <= truth <= a.interval[1] for a in answers[1:]]
                width = np.ptp(ranking.best.interval) / 2
                squares = (np.array(estimates) - truth) ** 2
                rows.append([name, n, title(focus), *squares, *covers, width])
    keys, methods = ["data", "n", "focus"], ["nonparametric", "winner", "average", "likelihood"]
    columns = [*keys, *methods, "winner covers", "average covers", "half-width"]
    means = pd.DataFrame(rows, columns=columns).groupby(keys, sort=False).mean()
    means["half-width"] /= np.sqrt(means.nonparametric)
    means[methods] = np.sqrt(means[methods].div(means.nonparametric, axis=0))
    means = means.drop(columns="nonparametric")
    print(means.round(3).to_string())
    ranges = means.groupby("data", sort=False).agg(["min", "median", "max"])
    print(ranges.round(2).to_string())
    print(f"Least coverage\n{means['winner covers'].nsmallest(8).round(3).to_string()}")


def speed(rng, repeats=7):
    """A table of 3 models × 11 alphas beside three calls of SciPy's t.fit, in CPU time."""

    def table(y):
        return dpd.fic(y, TRIMMED, ["narrow-normal", "normal", "student-t"]).table

    def seconds(job, y):
        start = time.process_time()
        job(y)
        return time.process_time() - start

    for n in 100, 10_000:
        for law in "cauchy", "student-t", "normal", "gamma":
            samples = [dpd.LAWS[law].ppf(rng.random(n)) for _ in range(repeats)]
            ours, peer = np.median(
                [[seconds(table, y), 3 * seconds(stats.t.fit, y)] for y in samples], 0
            )
            print(f"{law:10}{n:>10,}{1000 * ours:8.0f} ms, {ours / peer:.2f} of SciPy's time")
    for n in 100_000, 1_000_000:
        y = rng.standard_cauchy(n)
        elapsed = seconds(table, y)
        tracemalloc.start()
        table(y)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"{'cauchy':10}{n:>10,}{1000 * elapsed:8.0f} ms, {peak / 1e6:.0f} MB")


if __name__ == "__main__":
    studies = {study.__name__: study for study in (variances, choices, errors, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=studies)
    parser.add_argument("--repeats", type=int, default=argparse.SUPPRESS)
    options = vars(parser.parse_args())
    studies[options.pop("study")](np.random.default_rng(2017), **options)
