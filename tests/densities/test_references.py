"""Each route against an independent computation of its definition."""

import numpy as np
import pytest
from scipy import optimize, stats
from scipy.interpolate import make_smoothing_spline

import dpd_core as dpd
from dpd_core.densities.ordinary import ordinary_density
from dpd_core.densities.root_unroot import unroot

GRID = np.linspace(0, 1, 81)
STEP = GRID[1]


def objective(f, y, alpha, lam):
    """The penalised divergence of a density given by its values on the grid."""
    f = np.maximum(f, 1e-12)
    at_data = np.interp(y, GRID, f)
    roughness = np.sum(np.diff(f, 2) ** 2) / STEP**3
    if alpha == 0:
        return -np.log(at_data).mean() + lam * roughness
    power = np.trapezoid(f ** (1 + alpha), GRID)
    return power - (1 + 1 / alpha) * np.mean(at_data**alpha) + lam * roughness


@pytest.mark.parametrize(("alpha", "lam"), [(0, 1e-6), (0.25, 1e-5), (0.5, 1e-6), (1, 1e-5)])
def test_penalized_matches_a_general_constrained_solver(alpha, lam):
    y = np.random.default_rng(0).beta(3, 9, 150)
    brute = optimize.minimize(
        objective,
        np.ones(GRID.size),
        args=(y, alpha, lam),
        method="SLSQP",
        bounds=[(0, None)] * GRID.size,
        constraints={"type": "eq", "fun": lambda f: np.trapezoid(f, GRID) - 1},
        options={"maxiter": 1000, "ftol": 1e-11},
    )
    density = dpd.fit_density(y, alpha=alpha, support=(0, 1), lam=lam)
    assert density.converged
    assert brute.x.min() < 1e-6, "the constraint f ≥ 0 should be active in this example"
    assert np.abs(density.pdf(GRID) - brute.x).max() < 0.01 * brute.x.max()


@pytest.mark.parametrize("lam", [1e3, 1e30])
def test_a_huge_penalty_leaves_the_most_likely_line(lam):
    y = np.random.default_rng(1).beta(1.3, 1, 300)
    slope = optimize.brentq(lambda b: np.sum((y - 0.5) / (1 + b * (y - 0.5))), -1.99, 1.99)
    density = dpd.fit_density(y, alpha=0, support=(0, 1), lam=lam)
    assert density.pdf(GRID) == pytest.approx(1 + slope * (GRID - 0.5), abs=2e-3)


def histogram_roots(y, bins):
    counts, edges = np.histogram(y, bins, (0, 1))
    return (edges[:-1] + edges[1:]) / 2, np.sqrt(bins / y.size * (counts + 0.25))


@pytest.mark.parametrize("alpha", [0, 0.5])
def test_root_unroot_spline_matches_reweighted_scipy_splines(alpha):
    y = np.random.default_rng(2).uniform(size=3000) ** 0.8
    y[:200] = 0.413
    x, roots = histogram_roots(y, 50)
    sigma, weights = np.sqrt(50 / (4 * y.size)), np.ones(50)
    for _ in range(60):
        spline = make_smoothing_spline(x, roots, weights, lam=50 * 1e-4 * np.ptp(x) ** 3)
        weights = np.exp(-alpha * (roots - spline(x)) ** 2 / (2 * sigma**2)) + 1e-9
    density = dpd.fit_density(y, "root-unroot-spline", alpha, (0, 1), lam=1e-4, bins=50)
    assert density.steps.roots == pytest.approx(roots)
    assert density.steps.scale == pytest.approx(sigma)
    assert density.pdf(x) == pytest.approx(spline(x) ** 2 / np.mean(spline(x) ** 2), rel=5e-3)


def test_root_unroot_kernel_matches_local_quadratics():
    y = np.random.default_rng(3).uniform(size=3000) ** 0.8
    x, roots = histogram_roots(y, 50)
    h = np.array([np.polyfit(x - c, roots, 2, w=stats.norm.pdf(x, c, 0.1) ** 0.5)[2] for c in x])
    density = dpd.fit_density(10 * y, "root-unroot-kernel", 0, (0, 10), bandwidth=1, bins=50)
    assert 10 * density.pdf(10 * x) == pytest.approx(h**2 / np.mean(h**2), rel=5e-3)


@pytest.mark.parametrize("mean", [0, 0.1, 1, 5, 40])
def test_unroot_recovers_the_mean_count(mean):
    counts = np.random.default_rng(4).poisson(mean, 400_000)
    assert unroot(np.sqrt(counts + 0.25).mean()) == pytest.approx(mean, rel=0.02, abs=1e-9)


def test_the_ordinary_estimate_is_scipys():
    y, t = np.random.default_rng(5).gamma(2, size=3000), np.linspace(-1, 9, 50)
    assert ordinary_density(y, t) == pytest.approx(stats.gaussian_kde(y)(t), abs=1e-4)
