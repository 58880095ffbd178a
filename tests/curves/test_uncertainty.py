"""Bands, flags, cross-validation and sensitivity. `benchmarks/coverage.py` measures in full."""

import numpy as np
import pytest

import dpd_core as dpd


@pytest.mark.parametrize("share", [0, 0.1])
def test_bands_cover_and_clean_points_are_rarely_flagged(smooth, wave, share):
    pointwise, whole, false_flags = [], [], []
    for _ in range(30):
        x, y, truth = wave(150, share)
        fit = smooth(x, y)
        (low, high), (lowest, highest) = fit.band(x), fit.band(x, kind="simultaneous")
        pointwise.append(np.mean((low < truth) & (truth < high)))
        whole.append(np.all((lowest < truth) & (truth < highest)))
        false_flags.append(fit.is_outlier[y - truth < 1].mean())
    assert 0.91 < np.mean(pointwise) < 0.99
    assert np.mean(whole) > 0.85
    assert np.mean(false_flags) < 0.005


def test_prediction_bands_follow_the_tails_of_the_noise(smooth, rng):
    x = rng.random(3000)
    lower, upper = smooth(x, x + rng.laplace(0, 0.1, 3000)).band(x, kind="prediction")
    new = x + rng.laplace(0, 0.1, 3000)
    assert 0.92 < np.mean((lower < new) & (new < upper)) < 0.97


def test_the_outlier_table_uses_the_rows_of_the_input(smooth, wave):
    x, y, _ = wave(80, share=0)
    y[0], y[41] = np.nan, 9
    fit = smooth(x, y)
    row = fit.outliers().iloc[0]
    assert (row.row, row.x, row.y, row.fit) == (41, x[41], 9, fit.fitted[41])
    assert row.z == pytest.approx((9 - row.fit) / fit.scale)
    assert row.weight < 0.01


def test_cross_validation_prefers_about_the_automatic_smoothness(smooth, wave):
    fit = smooth(*wave(300)[:2])
    table = fit.cross_validation()
    assert table.edf.is_monotonic_decreasing
    assert table.edf[table.score.idxmin()] == pytest.approx(fit.edf, rel=0.6)


def test_the_sensitivity_map_holds_the_errors_of_refits(smooth, wave):
    x, y, truth = wave(120)
    fit = smooth(x, y)
    result = dpd.sensitivity(fit, truth=lambda x: np.sin(6 * x))
    refit = smooth(x, y, result.alphas[5], result.smoothings[4])
    assert result.surface[5, 4] == pytest.approx(np.sqrt(np.mean((refit.fitted - truth) ** 2)))
    np.testing.assert_allclose(result.fan[0], fit.least_squares().predict(result.x))
    assert "least squares (α = 0) is off by" in result.verdict
    assert "much the same" in dpd.sensitivity(smooth(*wave(120, share=0)[:2])).verdict
