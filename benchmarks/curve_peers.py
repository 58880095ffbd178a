"""Other smoothers, called as their users would. R's run only if Rscript is on the PATH."""

import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import fastlowess
import numpy as np
import pandas as pd
from scipy.interpolate import BSpline
from scipy.linalg import eigh
from statsmodels.nonparametric.smoothers_lowess import lowess

SPANS = [0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.7]
HAVE_R = shutil.which("Rscript") is not None


def fast_lowess(x: np.ndarray, y: np.ndarray, span: float | None = None) -> np.ndarray:
    """fastlowess, at a span or choosing among SPANS by its own five-fold cross-validation."""
    choice = {"cv": {"fractions": SPANS, "method": "kfold", "k": 5}, "seed": 0}
    return np.asarray(fastlowess.Lowess(**({"fraction": span} if span else choice)).fit(x, y).y)


def statsmodels_lowess(x: np.ndarray, y: np.ndarray, span: float | None = None) -> np.ndarray:
    """statsmodels' lowess, at a span or at the one of least absolute five-fold error."""
    delta, fold = 0.01 * np.ptp(x), np.arange(len(x)) % 5

    def error(span: float) -> float:
        total = 0.0
        for held in (fold == k for k in range(5)):
            curve = lowess(y[~held], x[~held], frac=span, delta=delta)
            total += np.abs(y[held] - np.interp(x[held], *curve.T)).sum()
        return total

    return lowess(y, x, frac=span or min(SPANS, key=error), delta=delta, return_sorted=False)


def reml_spline(x: np.ndarray, y: np.ndarray, used: np.ndarray) -> np.ndarray:
    """A least-squares spline on 30 knots through the used points, tuned by REML."""
    knots = np.r_[[x.min()] * 3, np.linspace(x.min(), x.max(), 30), [x.max()] * 3]
    basis = BSpline(knots, np.eye(32), 3)
    design, bends = basis(x[used]), basis(np.linspace(x.min(), x.max(), 1000), 2)
    penalty = bends.T @ bends / np.trace(bends.T @ bends)
    # Directions in which the data's share of data + penalty is `share`.
    share, directions = eigh(design.T @ design, design.T @ design + penalty)
    pulls = directions.T @ design.T @ y[used]
    lams = np.geomspace(1e-3, 1e9, 120)[:, None]
    stiffness = share + lams * np.maximum(1 - share, 0)
    misfit = y[used] @ y[used] - (pulls**2 / stiffness).sum(axis=1)
    scores = (used.sum() - 2) * np.log(misfit) + np.log(stiffness).sum(axis=1)
    best = np.argmin(scores - 30 * np.log(lams[:, 0]))
    return basis(x) @ directions @ (pulls / stiffness[best])


def in_r(peer: str, samples: Sequence[tuple[np.ndarray, np.ndarray]]) -> list[pd.DataFrame]:
    """For each x and y, the columns fitted (NaN if the peer fails) and seconds."""
    rows = pd.concat(
        pd.DataFrame({"problem": i, "x": x, "y": y}) for i, (x, y) in enumerate(samples)
    )
    with tempfile.TemporaryDirectory() as folder:
        given, fitted = Path(folder, "in.csv"), Path(folder, "out.csv")
        rows.to_csv(given, index=False)
        subprocess.run(
            ["Rscript", Path(__file__).with_suffix(".R"), peer, given, fitted], check=True
        )
        return [part for _, part in pd.read_csv(fitted).groupby(rows.problem.to_numpy())]
