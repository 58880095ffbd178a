import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

import dpd_core as dpd
from dpd_core.plots import style
from dpd_core.plots.canvas import Canvas
from dpd_core.plots.curves import curve_figure, pull_sentence, true_error
from dpd_core.plots.data import histogram_figure, scatter_figure
from dpd_core.plots.tuning import cross_validation_figure, sensitivity_figure


@pytest.fixture(scope="module")
def data():
    return dpd.simulate_curve(seed=4)


@pytest.fixture(scope="module")
def fit(data):
    return dpd.fit_spline(data.x, data.y)


def traces(figure):
    go.Figure(figure.to_dict())  # figures are built unchecked, for speed; this checks them
    return {trace.name: trace for trace in figure.data}


def test_the_figure_shows_the_fit_its_twin_its_band_and_the_weights(fit):
    drawn = traces(curve_figure(fit, band="pointwise", level=0.9))
    grid = drawn["DPD-P1 spline"].x
    assert drawn["DPD-P1 spline"].y == pytest.approx(fit.predict(grid))
    assert drawn["Least-squares spline"].y == pytest.approx(fit.least_squares().predict(grid))
    assert drawn["90% pointwise band"].y[: len(grid)] == pytest.approx(fit.band(grid, 0.9)[0])
    assert drawn["Data, by weight"].marker.color == pytest.approx(fit.weights, abs=0.006)


def test_a_missing_value_code_is_shown_at_the_edge_of_an_axis_that_it_does_not_stretch(data):
    y = np.where(np.arange(data.y.size) == 7, -999, data.y)
    figure = curve_figure(dpd.fit_spline(data.x, y))
    assert figure.layout.yaxis.range[0] > -3
    assert list(traces(figure)["Off the scale"].customdata) == [-999]


def test_dates_with_gaps_and_a_time_zone_keep_their_clock_time(data):
    days = pd.Series(pd.date_range("2020-01-01", periods=200, tz="Asia/Tokyo")).mask(data.x > 0.9)
    figure = scatter_figure(days, data.y, x_title="<b>day</b>")
    assert figure.layout.xaxis.type == "date"
    assert figure.layout.xaxis.title.text == "&lt;b&gt;day&lt;/b&gt;"
    assert pd.to_datetime(figure.data[0].x[0], unit="ms") == pd.Timestamp("2020-01-01")
    assert len(figure.data[0].x) == days.count()


def test_a_fit_over_dates_is_drawn_through_its_points(data):
    days = pd.Series(pd.date_range("2020-01-01", periods=200, tz="Asia/Tokyo"))
    fit = dpd.fit_spline(days, data.y)
    curve = traces(curve_figure(fit))["DPD-P1 spline"]
    assert curve.y[[0, -1]] == pytest.approx(fit.fitted[[0, -1]])


def test_the_sentence_gives_the_direction_size_and_cause_of_the_pull(fit):
    twin, grid = fit.least_squares(), Canvas(fit).grid
    size = (twin.predict(grid) - fit.predict(grid)).max()
    assert f"pulled up as much as {size:.2g} by 30 points" in pull_sentence(fit, twin)
    assert "is least squares" in pull_sentence(fit.refit(alpha=0), twin)


def test_tuning_figures_mark_the_fit_on_the_librarys_numbers(fit):
    result = dpd.sensitivity(fit)
    *_, surface, here = sensitivity_figure(result, fit).data
    assert np.array_equal(surface.z, result.surface)
    assert here.x[0] == fit.smoothing
    assert np.interp(here.y[0], range(len(result.alphas)), result.alphas) == pytest.approx(
        fit.alpha
    )

    curve, here = cross_validation_figure(fit).data
    assert curve.y.min() == fit.cross_validation()["score"].min()
    assert here.x[0] == fit.smoothing


def test_the_error_is_the_root_mean_squared_distance(fit):
    assert true_error(fit, lambda x: fit.predict(x) + 0.3, Canvas(fit)) == pytest.approx(0.3)


def test_thinning_keeps_marked_points_and_extremes():
    x, y = np.random.default_rng(0).normal(size=(2, 50_000))
    y[5] = np.nan
    marked = np.arange(x.size) % 100 == 0
    rows = set(style.thin(x, y, marked))
    assert 1900 < len(rows) <= 2000
    assert rows >= {*np.flatnonzero(marked), x.argmin(), np.nanargmax(y)}
    assert 5 not in rows


def test_a_histogram_accounts_for_every_value_and_survives_a_wild_one():
    y = np.append(np.random.default_rng(0).normal(size=300), [1e9, np.nan])
    bars, beyond = histogram_figure(y).data
    counts = 301 * bars.y * bars.width
    assert (round(counts.sum()), counts.max() < 60) == (300, True)
    assert ("1 beyond" in bars.name, beyond.name.endswith("1e+09")) == (True, True)
    bars = histogram_figure([2.5] * 4).data[0]
    assert (bars.y * bars.width).sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("value", "text"), [(0, "0"), (0.04567, "0.046"), (12345, "12,000"), (3.2e-7, "3.2e-07")]
)
def test_rounded(value, text):
    assert style.rounded(value) == text
