"""How often 95% bands cover, and how many clean points are flagged, all in per cent.

python benchmarks/curve_coverage.py [--repeats 25] [--seed 0]
"""

import argparse

import numpy as np
import pandas as pd
from curve_problems import problems

import dpd_core as dpd


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=25)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    rng, rows = np.random.default_rng(options.seed + 1), []
    for case in problems(options.repeats, options.seed, ("clean", "far-10", "near-10")):
        new = case.truth + rng.standard_normal(case.n)
        for fit in (dpd.fit_spline(case.x, case.y), dpd.fit_kernel(case.x, case.y)):
            row = {"method": fit.method, "n": case.n, "noise": case.noise, "curve": case.curve}
            for kind, target, summary in (
                ("pointwise", case.truth, np.mean),
                ("simultaneous", case.truth, np.all),
                ("prediction", new, np.mean),
            ):
                lower, upper = fit.band(case.x, kind=kind)
                row[kind] = 100.0 * summary((lower <= target) & (target <= upper))
            rows.append(row | {"clean flagged": 100 * fit.is_outlier[~case.spoilt].mean()})
    table = pd.DataFrame(rows)
    for by in (["method", "n", "noise"], ["method", "curve"]):
        print(table.groupby(by).mean(numeric_only=True).round(2).to_string(), end="\n\n")


if __name__ == "__main__":
    main()
