"""What must not change the curve: units, types, row order, missing rows, earlier fits."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dpd_core as dpd

quick = settings(max_examples=20, deadline=None, derandomize=True)
smoothers = st.sampled_from([dpd.fit_spline, dpd.fit_kernel])


@st.composite
def samples(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    n = draw(st.sampled_from([12, 60, 350, 4000]))
    levels = draw(st.sampled_from([6, 50, 10**9]))  # few levels make ties
    x = rng.integers(0, levels, n) / levels
    return x, np.cos(5 * x) + rng.normal(0, 0.2, n) + 3 * (rng.random(n) < 0.1)


@quick
@given(smoothers, samples(), st.integers(-9, 9), st.integers(-9, 9), st.floats(-1e3, 1e3))
def test_units_change_nothing(smooth, sample, x_power, y_power, shift):
    x, y = sample
    fit = smooth(x, y)
    other = smooth((x + shift) * 10.0**x_power, (y - shift) * 10.0**y_power)
    np.testing.assert_allclose(other.fitted / 10.0**y_power + shift, fit.fitted, atol=2e-6)
    assert other.alpha == fit.alpha
    assert other.is_outlier.tolist() == fit.is_outlier.tolist()


@quick
@given(smoothers, samples())
def test_row_order_changes_nothing(smooth, sample):
    x, y = sample
    order = np.random.default_rng(1).permutation(len(x))
    np.testing.assert_array_equal(smooth(x[order], y[order]).fitted, smooth(x, y).fitted[order])


@quick
@given(smoothers, samples(), st.floats(0, 1), st.floats(-2, 2))
def test_a_refit_is_a_new_fit(smooth, sample, alpha, power):
    fit = smooth(*sample)
    smoothing = fit.smoothing * 3**power
    fit.refit(alpha=1, smoothing=smoothing / 9)
    again = fit.refit(alpha=alpha, smoothing=smoothing)
    np.testing.assert_array_equal(again.fitted, smooth(*sample, alpha, smoothing).fitted)
    assert np.isfinite(again.fitted).all()
    np.testing.assert_allclose(again.predict(sample[0]), again.fitted, atol=1e-9)


@pytest.mark.parametrize(
    "convert",
    [
        lambda hours: 1.7e9 + 3600.0 * hours,
        lambda hours: hours.astype(np.float32),
        lambda hours: hours.tolist(),
        lambda hours: hours[:, None],
        lambda hours: np.datetime64("2024-03-30") + hours.astype("timedelta64[h]"),
        lambda hours: pd.Series(
            pd.Timestamp("2024-03-30", tz="Europe/Oslo") + pd.to_timedelta(hours, "h")
        ),
    ],
)
def test_types_of_x_change_nothing(smooth, wave, convert):
    hours = np.arange(150)
    y = np.sin(hours / 20) + wave(150)[1] / 5
    fit = smooth(convert(hours), y)
    np.testing.assert_allclose(fit.fitted, smooth(hours, y).fitted, atol=1e-6)
    np.testing.assert_allclose(fit.predict(convert(hours[:5])), fit.fitted[:5])


def test_a_bandwidth_for_dates_is_in_days_or_a_timedelta(wave):
    days, y = pd.date_range("2024-01-01", periods=90), wave(90)[1]
    plain = dpd.fit_kernel(np.arange(90), y, bandwidth=7).fitted
    np.testing.assert_allclose(dpd.fit_kernel(days, y, bandwidth=7).fitted, plain)
    np.testing.assert_allclose(dpd.fit_kernel(days, y, bandwidth=pd.Timedelta("7D")).fitted, plain)


def test_missing_rows_are_dropped_and_outputs_stay_aligned(smooth, wave):
    x, y, _ = wave(100)
    x[3], y[7], y[50] = np.nan, np.inf, np.nan
    given_x, given_y, complete = x.copy(), y.copy(), np.isfinite(x + y)
    fit = smooth(x, y)
    np.testing.assert_array_equal(fit.fitted[complete], smooth(x[complete], y[complete]).fitted)
    assert np.isnan([fit.fitted[~complete], fit.weights[~complete]]).all()
    assert not fit.is_outlier[~complete].any()
    assert "Dropped 3 of 100" in fit.notes[0]
    np.testing.assert_array_equal([x, y], [given_x, given_y])


@pytest.mark.parametrize(
    ("x", "y", "options", "cause"),
    [
        ([1, 2, 3, 4], [1, 2, 3, 4], {}, "at least 5 rows"),
        (range(9), range(8), {}, "9 values but y has 8"),
        ([2] * 9, range(9), {}, "All x values are the same"),
        (list("abcdefghi"), range(9), {}, "x must hold numbers"),
        (np.ones((20, 3)), range(20), {}, "one or two predictors"),
        (range(9), range(9), {"alpha": 2}, "alpha must be a number from 0 to 1"),
        (range(9), range(9), {"scale": -1}, "scale must be"),
        (range(9), range(9), {"family": "gamma"}, "family must be one of"),
    ],
)
def test_bad_input_names_its_cause(smooth, x, y, options, cause):
    with pytest.raises(dpd.InputError, match=cause):
        smooth(x, y, **options)


@pytest.mark.parametrize("smoothing", [1e-300, 1e-12, 1e12, 1e300])
@pytest.mark.parametrize("n", [40, 3000])
def test_extreme_smoothing_gives_finite_values(smooth, wave, smoothing, n):
    x, y, _ = wave(n)
    fit = smooth(x, y, 0.3, smoothing)
    assert np.isfinite([fit.fitted, *fit.band(x)]).all()


def test_a_pickled_fit_is_the_same_fit(smooth, wave):
    x, y, _ = wave(3000)
    fit = smooth(x, y * (0.2 + x))
    for each in (fit, fit.least_squares()):
        copy = pickle.loads(pickle.dumps(each))
        np.testing.assert_array_equal(copy.fitted, each.fitted)
        np.testing.assert_array_equal(copy.band(x[:5]), each.band(x[:5]))


def test_a_kernel_fit_made_from_a_spline_fit_is_the_same(wave):
    x, y, _ = wave(3000)
    shared = dpd.fit_spline(x, y, family="student-t").as_kernel(degree=1)
    alone = dpd.fit_kernel(x, y, degree=1, family="student-t")
    np.testing.assert_array_equal(shared.fitted, alone.fitted)


def test_durations_and_periods_serve_as_x(smooth, wave):
    y, days = wave(40)[1], np.arange(40)
    for x in pd.to_timedelta(days, "D"), pd.period_range("2024-01-01", periods=40, freq="D"):
        np.testing.assert_allclose(smooth(x, y).predict(x), smooth(days, y).fitted, atol=1e-9)
