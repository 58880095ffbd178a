"""Two predictors."""

import numpy as np
import pandas as pd
import pytest
from scipy.interpolate import RBFInterpolator

import dpd_core as dpd


@pytest.fixture
def hill(rng):
    def make(n, share=0.15):
        x = rng.random((n, 2))
        truth = np.sin(4 * x[:, 0]) * np.cos(3 * x[:, 1]) + x[:, 1]
        spoilt = rng.random(n) < share
        return x, truth + rng.normal(0, 0.15, n) + 1.2 * spoilt, truth, spoilt

    return make


def standardised(x):
    return (x - x.mean(axis=0)) / x.std(axis=0)


def test_alpha_zero_is_scipys_thin_plate_spline(hill):
    x, y, _, _ = hill(120)
    reference = RBFInterpolator(standardised(x), y, smoothing=8 * np.pi * 120 * 1e-3)
    fit = dpd.fit_spline(x, y, alpha=0, lam=1e-3)
    np.testing.assert_allclose(fit.fitted, reference(standardised(x)), atol=1e-6)


@pytest.mark.parametrize(("n", "tolerance"), [(200, 1e-6), (1500, 5e-3)])
def test_alpha_zero_is_a_local_plane_under_a_product_kernel(hill, n, tolerance):
    x, y, _, _ = hill(n)
    fit, t = dpd.fit_kernel(x, y, alpha=0, bandwidth=0.5, degree=1), standardised(x)
    for row in range(8):
        root = np.exp(-((t - t[row]) ** 2).sum(axis=1) / (4 * 0.5**2))
        plane = np.linalg.lstsq(np.column_stack([root, root[:, None] * (t - t[row])]), root * y)[0]
        assert fit.fitted[row] == pytest.approx(plane[0], abs=tolerance)


def test_outliers_cost_little(smooth, hill):
    x, y, truth, spoilt = hill(1200)
    fit, clean = smooth(x, y), smooth(x[~spoilt], y[~spoilt])
    lower, upper = fit.band(x)
    assert np.mean((fit.fitted - truth) ** 2) < 1.5 * np.mean((clean.predict(x) - truth) ** 2)
    assert np.mean(fit.is_outlier == spoilt) > 0.99
    assert np.mean((lower < truth) & (truth < upper)) > 0.9
    assert list(fit.outliers().columns[:3]) == ["row", "x1", "x2"]


def test_units_dates_row_order_and_missing_rows_change_nothing(smooth, hill):
    x, y, _, _ = hill(350)
    fit = smooth(x, y)
    when = pd.Timestamp("2020-01-01") + pd.to_timedelta(900 * x[::-1, 0], "D")
    frame = pd.DataFrame({"when": when, "size": 1e-6 * x[::-1, 1]}).reindex(range(351))
    other = smooth(frame, np.append(y[::-1], 0))
    np.testing.assert_allclose(other.fitted[-2::-1], fit.fitted, atol=1e-6)
    np.testing.assert_allclose(other.predict(frame), other.fitted, atol=1e-9)
    assert fit.predict(x[3]) == pytest.approx(fit.fitted[3])


def test_many_rows_on_a_grid(smooth, rng):
    x = np.mgrid[0:1:2000j, 0:1:5j].reshape(2, -1).T
    truth = np.sin(5 * x[:, 0]) + x[:, 1] ** 2
    y = truth + rng.normal(0, 0.2, len(x)) + 2 * (rng.random(len(x)) < 0.1)
    assert np.sqrt(np.mean((smooth(x, y).fitted - truth) ** 2)) < 0.03


def test_counts_over_two_predictors(smooth, hill, rng):
    x, _, truth, spoilt = hill(800, share=0.05)
    fit = smooth(x, rng.poisson(np.exp(2 + truth)) + 60 * spoilt, family="poisson")
    assert np.sqrt(np.mean((np.log(fit.fitted) - 2 - truth) ** 2)) < 0.12


def test_useless_second_predictors_are_refused(smooth, rng):
    x = rng.random(50)
    with pytest.raises(dpd.InputError, match="second predictor has only one value"):
        smooth(np.column_stack([x, np.ones(50)]), x)
    with pytest.raises(dpd.InputError, match="straight-line function"):
        smooth(np.column_stack([x, 3 - 2 * x]), x)


def test_a_narrow_hill_is_signal_and_a_plateau_is_not(smooth, hill):
    x, y, _, _ = hill(1200, share=0)
    bump = np.exp(-((x - 0.4) ** 2).sum(axis=1) / (2 * 0.05**2))
    assert np.abs(smooth(x, y + 6 * bump).residuals).max() < 1
    plateau = bump > 0.2
    assert smooth(x, y + 6 * plateau).is_outlier[plateau].all()


def test_noise_that_grows_across_the_plane_is_not_flagged(smooth, rng):
    x = rng.random((600, 2))
    fit = smooth(x, x[:, 1] ** 2 + rng.normal(0, 0.03 + 0.6 * x[:, 0] ** 2))
    assert fit.is_outlier.mean() < 0.01
    np.testing.assert_allclose(fit.scale_at([[0.2, 0.5], [0.8, 0.5]]), [0.054, 0.414], rtol=0.3)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_extreme_units(smooth, hill, unit):
    x, y, _, _ = hill(100)
    np.testing.assert_allclose(smooth(x * [unit, 1], y).fitted, smooth(x, y).fitted, atol=1e-6)
