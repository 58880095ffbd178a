"""Kinds of data that defeat other smoothers, all with default settings."""

import numpy as np
import pytest
from scipy.signal import lfilter


def rmse(fit, truth):
    return np.sqrt(np.mean((fit.fitted - truth) ** 2))


def noted(fit, words):
    return any(words in note for note in fit.notes)


@pytest.mark.parametrize("n", [150, 20_000])
def test_a_quarter_of_one_sided_outliers(smooth, wave, n):
    x, y, truth = wave(n, share=0.25)
    fit = smooth(x, y)
    assert rmse(fit, truth) < 0.2 * np.sqrt(25 / n)
    assert fit.scale == pytest.approx(0.2, rel=0.03 + 2 / n**0.5)
    assert np.mean(fit.is_outlier == (y - truth > 1)) > 0.995
    assert rmse(fit.least_squares(), truth) > 0.35


@pytest.mark.parametrize("levels", [3, 6, 25])
def test_replicates(smooth, rng, levels):
    x = np.repeat(np.linspace(0, 1, levels), 90 // levels)
    assert rmse(smooth(x, np.sin(4 * x) + rng.normal(0, 0.2, len(x))), np.sin(4 * x)) < 0.1


def test_near_ties_are_ties(smooth, rng):
    x = np.repeat(rng.random(60), 2)
    y = np.sin(6 * x) + rng.normal(0, 0.2, 120)
    apart = smooth(x + np.tile([0, 1e-10], 60), y)
    np.testing.assert_allclose(apart.fitted, smooth(x, y).fitted, atol=1e-6)


@pytest.mark.parametrize("n", [25, 5000])
@pytest.mark.parametrize("slope", [0, -1.5])
def test_an_exact_line_with_and_without_a_gross_error(smooth, n, slope):
    x = np.linspace(0, 10, n)
    line = 3 + slope * x
    fit = smooth(x, line)
    assert np.abs(fit.fitted - line).max() < 1e-8
    assert not fit.is_outlier.any()
    fit = smooth(x, np.where(np.arange(n) == 9, 500, line))
    assert np.abs(fit.fitted - line).max() < 1e-6
    assert fit.outliers().row.tolist() == [9]


def test_a_step_stays_symmetric(smooth):
    fitted = smooth(np.arange(40), np.repeat([-1, 1], 20)).fitted
    np.testing.assert_allclose(fitted, -fitted[::-1], atol=1e-3)
    assert fitted[-5] > 0.8


@pytest.mark.parametrize(
    ("n", "width"), [(150, 0.03), (150, 0.011), (600, 0.005), (20_000, 0.0005)]
)
def test_a_narrow_peak_is_signal(smooth, rng, n, width):
    x = np.linspace(0, 1, n)
    truth = x + 8 * np.exp(-(((x - 0.63) / width) ** 2) / 2)
    fit = smooth(x, truth + rng.normal(0, 0.1, n))
    assert fit.fitted.max() == pytest.approx(truth.max(), rel=0.05)
    assert not fit.is_outlier[truth > 2].any()


@pytest.mark.parametrize(("n", "length"), [(45, 7), (400, 30), (20_000, 600)])
def test_a_burst_is_outliers(smooth, rng, n, length):
    x = np.linspace(0, 1, n)
    truth, burst = 10 + 20 * x**2, slice(n // 3, n // 3 + length)
    y = truth + rng.normal(0, 0.5, n)
    y[burst] *= 2.54
    fit = smooth(x, y)
    assert fit.is_outlier[burst].all()
    assert rmse(fit, truth) < 0.5
    assert noted(fit, "A run of")


def test_readings_rounded_more_coarsely_than_the_noise(smooth, rng):
    x = np.linspace(0, 1, 400)
    truth = 50 + 2 * np.cos(5 * x)
    fit = smooth(x, np.round(truth + rng.normal(0, 0.25, 400)))
    assert rmse(fit, truth) < 0.12
    assert fit.scale == pytest.approx(np.hypot(0.25, 12**-0.5), rel=0.15)
    assert fit.is_outlier.mean() < 0.01


@pytest.mark.parametrize(("n", "cycles"), [(2000, 110), (15_000, 600)])
def test_many_cycles(smooth, rng, n, cycles):
    x = np.linspace(0, 1, n)
    truth = np.sin(2 * np.pi * cycles * x)
    assert rmse(smooth(x, truth + rng.normal(0, 0.1, n)), truth) < 0.07


@pytest.mark.parametrize("n", [1000, 20_000])
def test_growing_noise_widens_the_prediction_band(smooth, rng, n):
    x = np.linspace(0, 1, n)
    y = np.sin(5 * x) + rng.normal(0, 0.05 + 0.8 * x**2)
    fit = smooth(x, y)
    lower, upper = fit.band(x, kind="prediction")
    inside = ((lower < y) & (y < upper)).reshape(5, -1).mean(axis=1)
    assert fit.scale_varies
    assert ((inside > 0.9) & (inside < 0.99)).all()


@pytest.mark.parametrize("n", [500, 20_000])
def test_correlated_noise_is_not_traced(smooth, rng, n):
    x = np.linspace(0, 1, n)
    truth = np.sin(6 * x)
    fit = smooth(x, truth + lfilter([1], [1, -0.7], rng.normal(0, 0.2, n)))
    lower, upper = fit.band(x)
    assert fit.edf < 25
    assert np.mean((lower < truth) & (truth < upper)) > 0.8
    assert noted(fit, "serially correlated")


def test_skewed_noise_gives_the_mean_at_alpha_zero_and_else_a_note(smooth, rng):
    x = rng.random(1500)
    y = (1 + x) * rng.exponential(size=1500)
    assert np.mean(smooth(x, y, alpha=0).fitted / (1 + x)) == pytest.approx(1, abs=0.06)
    assert noted(smooth(x, y, alpha=0.5), "below the mean")


def test_a_repeated_code_is_flagged_and_named(smooth, wave):
    x, y, truth = wave(200, share=0)
    y[::25] = -999
    fit = smooth(x, y)
    assert fit.is_outlier[::25].all()
    assert fit.is_outlier.sum() <= 9
    assert rmse(fit, truth) < 0.08
    assert noted(fit, "-999 is repeated in 8")


@pytest.mark.parametrize("n", [200, 6000])
def test_gaps_and_the_outside_get_sensible_values_and_wide_bands(smooth, rng, n):
    x = np.append(rng.uniform(0, 3, n // 2), rng.uniform(7, 10, n // 2))
    fit = smooth(x, 100 + np.sin(3 * x) + rng.normal(0, 0.1, n))
    lower, upper = fit.band([1.5, 5, 12])
    assert np.abs(fit.predict([5, 12]) - 100).max() < 8
    assert ((upper - lower)[1:] > 8 * (upper - lower)[0]).all()


@pytest.mark.parametrize("n", [300, 30_000])
def test_skewed_x(smooth, rng, n):
    x = rng.lognormal(0, 1, n)
    truth = np.log(1 + x) + np.sin(np.minimum(x, 8))
    y = truth + rng.normal(0, 0.2, n) + 2 * (rng.random(n) < 0.1)
    assert rmse(smooth(x, y), truth) < 0.2 * np.sqrt(80 / n) + 0.005


def test_absurd_values_are_only_outliers(smooth, wave):
    x, y, truth = wave(150, share=0)
    y[[5, 80]] = 1e300, -1e18
    fit = smooth(x, y)
    assert fit.outliers().row.tolist() == [5, 80]
    assert rmse(fit, truth) < 0.1


X = np.linspace(0, 1, 400)


def bell(centre, width):
    return np.exp(-(((X - centre) / width) ** 2) / 2)


@pytest.mark.parametrize(
    ("truth", "noise"),
    [
        (9 * bell(0.5, 0.008) + 6 * bell(0.53, 0.008), 0.05),
        (100 * np.exp(-400 * X), 0.5),
        (np.exp(8 * X), 0.1 * np.exp(8 * X)),
        (np.sqrt(X * (1 - X)) * np.sin(7 / (X + 0.1)), 0.05),
        (3 * X + np.sin(2 * np.pi * np.arange(400) / 7), 0.1),
        (10 * np.maximum(X - 0.75, 0), np.where(X > 0.75, 0.1, 0)),
    ],
    ids=["doublet", "steep start", "growth", "Doppler", "weekly cycle", "zeros, then a ramp"],
)
def test_awkward_signals_are_neither_noise_nor_outliers(smooth, rng, truth, noise):
    fit = smooth(X, truth + rng.normal(0, noise, len(X)))
    assert rmse(fit, truth) < 1.3 * np.sqrt(np.mean(noise**2))
    assert fit.is_outlier.mean() < 0.02


@pytest.mark.parametrize(("length", "fault"), [(50, lambda y: 10 * y), (130, lambda y: -999)])
def test_a_fault_that_lasts_to_the_end(smooth, rng, length, fault):
    y = 20 + 3 * X + rng.normal(0, 0.3, len(X))
    y[-length:] = fault(y[-length:])
    fit = smooth(X, y)
    assert fit.is_outlier[-length:].all()
    assert rmse(fit, 20 + 3 * X) < 0.3


@pytest.mark.parametrize("noise", [0, 0.1])
def test_a_lasting_jump_is_followed_and_noted(smooth, rng, noise):
    truth = np.where(X < 0.3, 3, 7)
    fit = smooth(X, truth + rng.normal(0, noise, len(X)))
    assert np.abs(fit.fitted - truth)[np.abs(X - 0.3) > 0.1].max() < 0.4
    assert noted(fit, "jump near x = 0.3")


def test_doses_in_steps_of_ten(smooth, rng):
    x = np.repeat(10.0 ** np.arange(-3, 4), 6)
    assert rmse(smooth(x, 100 / (1 + x) + rng.normal(0, 3, len(x))), 100 / (1 + x)) < 3
