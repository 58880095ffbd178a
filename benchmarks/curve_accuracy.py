"""The error of the self-tuning smoothers, as a multiple of an oracle's that knows the outliers.

python benchmarks/curve_accuracy.py [--repeats 5] [--seed 0] [--no-peers]
"""

import argparse

import numpy as np
import pandas as pd
from curve_peers import HAVE_R, fast_lowess, in_r, reml_spline, statsmodels_lowess
from curve_problems import problems

import dpd_core as dpd

OURS = {
    "spline": lambda x, y: dpd.fit_spline(x, y).fitted,
    "kernel": lambda x, y: dpd.fit_kernel(x, y).fitted,
}
PEERS = {"statsmodels lowess": statsmodels_lowess, "fastlowess": fast_lowess}
R_PEERS = ("mgcv gam, scat", "qgam", "fields qsreg")


def surfaces(repeats: int, seed: int) -> None:
    """Two predictors: 1,200 points with 15% outliers, against the same smoother on the clean."""
    rng = np.random.default_rng(seed)
    shapes = {
        "saddle": lambda a, b: 12 * (a - 0.5) * (b - 0.4) + 3 * a**2,
        "ripple": lambda a, b: 4 * np.sin(7 * a) * np.cos(5 * b),
        "peak": lambda a, b: 9 * np.exp(-25 * ((a - 0.6) ** 2 + (b - 0.4) ** 2)),
    }
    rows = []
    for name, shape in list(shapes.items()) * repeats:
        for shift in (5, 8):
            x, spoilt = rng.random((1200, 2)), rng.random(1200) < 0.15
            truth = shape(*x.T)
            x, y = x * [1e3, 1e-2], truth + rng.standard_normal(1200) + shift * spoilt
            for fit in (dpd.fit_spline, dpd.fit_kernel):
                fits = fit(x, y), fit(x[~spoilt], y[~spoilt])
                dirty, clean = (np.mean((each.predict(x) - truth) ** 2) for each in fits)
                rows.append((name, shift, fits[0].method, dirty / clean))
    table = pd.DataFrame(rows, columns=["surface", "shift", "method", "ratio"])
    print(table.groupby(["shift", "method"]).ratio.agg(["mean", "max"]).round(2))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--no-peers", action="store_true")
    options = parser.parse_args()

    cases = list(problems(options.repeats, options.seed))
    fits = {"oracle": [reml_spline(case.x, case.y, ~case.spoilt) for case in cases]}
    for name, smoother in (OURS if options.no_peers else OURS | PEERS).items():
        fits[name] = [smoother(case.x, case.y) for case in cases]
    for name in R_PEERS if HAVE_R and not options.no_peers else ():
        fits[name] = [part.fitted.to_numpy() for part in in_r(name, [(c.x, c.y) for c in cases])]

    labels = pd.DataFrame([(c.n, c.curve, c.noise) for c in cases], columns=["n", "curve", "noise"])
    errors = pd.DataFrame(
        {
            name: [np.mean((fit - case.truth) ** 2) for fit, case in zip(each, cases, strict=True)]
            for name, each in fits.items()
        },
        index=pd.MultiIndex.from_frame(labels),
    )
    ratios = errors.div(errors.oracle, axis=0).drop(columns="oracle")
    for by in (["n", "noise"], ["n", "curve"], ["n"]):
        print(np.exp(np.log(ratios).groupby(by).mean()).round(2).to_string(), end="\n\n")
    blown = (ratios > 5) & (errors[ratios.columns] > 0.5)
    print("Blow-ups, %", (100 * blown.groupby("n").mean()).round(1).to_string(), sep="\n")
    print("Failed fits, which are left out:", ratios.isna().sum().to_dict(), end="\n\n")
    surfaces(options.repeats, options.seed)


if __name__ == "__main__":
    main()
