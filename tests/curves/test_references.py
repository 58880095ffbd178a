"""Fits at a given tuning, against solvers that share no code with them."""

import numpy as np
import pytest
from scipy import optimize
from scipy.interpolate import make_smoothing_spline

import dpd_core as dpd

PROFILES = {
    "gaussian": lambda d: np.exp(-(d**2) / 2),
    "epanechnikov": lambda d: np.maximum(1 - d**2 / 5, 0),
    "tricube": lambda d: np.maximum(1 - np.abs(d * np.sqrt(35 / 243)) ** 3, 0) ** 3,
}


def exact_spline(t, y, weights, total_lam, order):
    """Fitted values by the representer theorem: a polynomial plus Σ c·|t − tᵢ|^(2k−1)."""
    green = (-1) ** order * np.abs(t[:, None] - t) ** (2 * order - 1) / (2, 12, 240)[order - 1]
    powers, root = np.vander(t, order), np.sqrt(weights)[:, None]
    system = np.block(
        [
            [root * green * root.T + total_lam * np.eye(len(t)), root * powers],
            [(root * powers).T, np.zeros((order, order))],
        ]
    )
    solution = np.linalg.solve(system, np.append(root[:, 0] * y, np.zeros(order)))
    return green @ (root[:, 0] * solution[: len(t)]) + powers @ solution[len(t) :]


def local_fit(x, y, x0, bandwidth, degree, kernel, alpha, sigma, start):
    """The local polynomial's value, by plain reweighting from the residuals of `start`."""
    window, powers = PROFILES[kernel]((x - x0) / bandwidth), np.vander(x - x0, degree + 1)
    residuals = y - start
    for _ in range(100 if alpha else 1):
        weighted = powers.T * (window * np.exp(-alpha * (residuals / sigma) ** 2 / 2))
        coefficients = np.linalg.solve(weighted @ powers, weighted @ y)
        residuals = y - powers @ coefficients
    return coefficients[-1]


def unit_interval(x):
    return (x - x.min()) / np.ptp(x)


@pytest.mark.parametrize("lam", [1e-6, 1e-4, 1e-1])
def test_alpha_zero_is_scipys_smoothing_spline(wave, lam):
    x = np.linspace(2, 9, 60)
    y = wave(60)[1]
    reference = make_smoothing_spline(unit_interval(x), y, lam=len(x) * lam)
    fit, grid = dpd.fit_spline(x, y, alpha=0, lam=lam), np.linspace(2, 9, 200)
    np.testing.assert_allclose(fit.predict(grid), reference(unit_interval(grid)), atol=1e-5)


@pytest.mark.parametrize(("order", "lam"), [(1, 1e-3), (2, 1e-5), (3, 1e-8)])
@pytest.mark.parametrize(("n", "tolerance"), [(80, 1e-3), (1200, 0.01)])
@pytest.mark.parametrize("alpha", [0, 0.3, 1])
def test_spline_solves_its_estimating_equation(wave, order, lam, n, tolerance, alpha):
    x, y, _ = wave(n)
    fit = dpd.fit_spline(x, y, alpha, lam, order, scale=0.2)
    weights = np.exp(-alpha * (fit.residuals / 0.2) ** 2 / 2)
    np.testing.assert_allclose(fit.weights, weights, atol=1e-9)
    exact = exact_spline(unit_interval(x), y, weights, n * lam, order)
    assert np.abs(fit.fitted - exact).max() < tolerance * 0.2


def test_spline_is_the_brute_force_minimum(wave):
    x = np.linspace(0, 1, 25)
    y = np.sin(6 * x) + np.random.default_rng(0).normal(0, 0.2, 25) + 2 * (np.arange(25) % 8 == 3)
    smoother = np.array([make_smoothing_spline(x, e, lam=1)(x) for e in np.eye(25)])
    penalty = np.linalg.inv(smoother) - np.eye(25)

    def objective(f):
        loss = 0.04 * (2 / 0.5) * (1 - np.exp(-0.5 * (y - f) ** 2 / 0.08))
        return loss.mean() + 2e-5 * f @ penalty @ f

    best = optimize.minimize(objective, np.sin(6 * x), jac="3-point", tol=1e-10)
    np.testing.assert_allclose(dpd.fit_spline(x, y, 0.5, 2e-5, scale=0.2).fitted, best.x, atol=1e-4)


@pytest.mark.parametrize("order", [1, 2, 3])
def test_spline_continues_as_a_polynomial(wave, order):
    x, y, _ = wave(100)
    beyond = dpd.fit_spline(x, y, order=order).predict(np.arange(1.0, 6))
    np.testing.assert_allclose(np.diff(beyond, order), 0, atol=1e-7)


@pytest.mark.parametrize("kernel", PROFILES)
def test_degree_zero_at_alpha_zero_is_nadaraya_watson(wave, kernel):
    x, y, _ = wave(120)
    window = PROFILES[kernel]((x[:, None] - x) / 0.07)
    fit = dpd.fit_kernel(x, y, alpha=0, bandwidth=0.07, degree=0, kernel=kernel)
    np.testing.assert_allclose(fit.fitted, window @ y / window.sum(axis=1), atol=1e-8)


@pytest.mark.parametrize("kernel", PROFILES)
def test_the_bandwidth_is_every_kernels_standard_deviation(kernel):
    x = np.linspace(-3, 3, 299)
    fit = dpd.fit_kernel(x, x**2, alpha=0, bandwidth=0.4, degree=0, kernel=kernel)
    assert fit.predict(0.0) == pytest.approx(0.4**2, rel=2e-3)


@pytest.mark.parametrize("kernel", PROFILES)
@pytest.mark.parametrize(("degree", "bandwidth"), [(0, 0.02), (1, 0.04), (2, 0.08)])
@pytest.mark.parametrize("alpha", [0, 0.1, 0.6])
@pytest.mark.parametrize(("n", "tolerance"), [(280, 1e-4), (8000, 0.01)])
def test_kernel_matches_local_reweighting(wave, kernel, degree, bandwidth, alpha, n, tolerance):
    x, y, truth = wave(n)
    fit = dpd.fit_kernel(x, y, alpha, bandwidth, degree, kernel, scale=0.2)
    at = np.linspace(0.03, 0.97, 5)
    exact = [local_fit(x, y, x0, bandwidth, degree, kernel, alpha, 0.2, truth) for x0 in at]
    assert np.abs(fit.predict(at) - exact).max() < tolerance * 0.2


@pytest.mark.parametrize("alpha", [0, 0.05, 0.25, 1])
@pytest.mark.parametrize("lam", [1e-7, 1e-4])
def test_binning_many_rows_keeps_the_spline(wave, alpha, lam):
    """The rows lie at 400 values of x, whose weighted means give the exact solution."""
    _, noise, truth = wave(40_000)
    sites = np.linspace(0, 1, 400)
    site = np.arange(40_000) % 400
    y = np.sin(6 * sites[site]) + noise - truth
    fit = dpd.fit_spline(sites[site], y, alpha, lam, scale=0.2)
    exact = fit.fitted[:400]
    for _ in range(30):
        weights = np.exp(-alpha * ((y - exact[site]) / 0.2) ** 2 / 2)
        total = np.bincount(site, weights)
        means = np.bincount(site, weights * y) / total
        exact = make_smoothing_spline(sites, means, total, 40_000 * lam)(sites)
    assert np.abs(fit.fitted[:400] - exact).max() < 0.01 * 0.2


def test_edf_is_the_trace_of_the_smoother(smooth, wave):
    x, y, _ = wave(40, share=0)
    fit = smooth(x, y, 0, scale="constant")
    nudged = [smooth(x, y + 0.01 * e, 0, fit.smoothing, scale=0.2).fitted for e in np.eye(40)]
    assert fit.edf == pytest.approx(np.trace(nudged - fit.fitted) / 0.01, rel=1e-3)


def test_varying_scale_weights_each_point_by_its_precision(rng):
    x = np.linspace(0, 1, 200)
    y = np.sin(6 * x) + rng.normal(0, 0.05 + 0.5 * x)
    fit = dpd.fit_spline(x, y, alpha=0.3, lam=1e-5, scale="varying")
    sigma = fit.scale_at(x)
    weights = np.exp(-0.3 * (fit.residuals / sigma) ** 2 / 2) * (fit.scale / sigma) ** 2
    np.testing.assert_allclose(fit.fitted, exact_spline(x, y, weights, 200e-5, 2), atol=1e-4)
    plain = exact_spline(x, y, np.ones(200), 200e-5, 2)
    np.testing.assert_allclose(fit.least_squares().fitted, plain, atol=1e-4)
