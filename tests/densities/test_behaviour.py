"""What every route promises under its default settings."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import dpd_core as dpd
from dpd_core.plots.densities import density_figure, steps_figure

every_method = pytest.mark.parametrize("method", dpd.DENSITY_METHODS)
root_unroot = pytest.mark.parametrize("method", dpd.DENSITY_METHODS[1:])
T = np.linspace(-12, 12, 2401)


def normal(n, seed=0):
    return np.random.default_rng(seed).normal(size=n)


def squared_error(pdf, truth=stats.norm.pdf):
    return np.trapezoid((pdf(T) - truth(T)) ** 2, T)


def integral(density):
    t = np.linspace(*density.support, 200_001)
    return np.trapezoid(density.pdf(t), t)


@every_method
def test_separated_modes_have_under_half_the_ordinary_error(method):
    y = normal(600) + np.resize([-5, 5], 600)

    def truth(t):
        return (stats.norm.pdf(t, -5) + stats.norm.pdf(t, 5)) / 2

    density = dpd.fit_density(y, method)
    assert squared_error(density, truth) < squared_error(stats.gaussian_kde(y), truth) / 2
    assert density.pdf(0) < 1e-3


@root_unroot
@pytest.mark.parametrize(("code", "jitter"), [(0.8, 0), (2.5, 0), (6, 0), (0.8, 1e-5)])
def test_root_unroot_sets_a_stuck_code_aside(method, code, jitter):
    y = np.r_[normal(1800), code + jitter * normal(200)]
    density = dpd.fit_density(y, method)
    assert squared_error(density) < squared_error(stats.gaussian_kde(y)) / 3
    [(low, high)] = density.spikes()[["from", "to"]].to_numpy()
    assert low <= code <= high
    assert density.refit(alpha=0).spikes().empty


@every_method
def test_the_zeros_of_many_counts_keep_their_mass(method):
    y = np.random.default_rng(0).negative_binomial(0.7, 0.2, 20_000)
    assert dpd.fit_density(y, method).cdf(0.5) == pytest.approx(np.mean(y == 0), abs=0.06)


@every_method
def test_a_smooth_cluster_stays(method):
    density = dpd.fit_density(np.r_[normal(900), 8 + normal(100, 1)], method, alpha=1)
    assert 1 - density.cdf(4) == pytest.approx(0.1, abs=0.02)


@every_method
def test_no_mass_below_a_natural_bound(method):
    density = dpd.fit_density(np.random.default_rng(1).exponential(size=2000), method)
    assert (density.support[0], density.pdf(-1e-9)) == (0, 0)
    assert 0.8 < density.pdf(0) < 1.2
    assert integral(density) == pytest.approx(1, abs=1e-5)


@every_method
@pytest.mark.parametrize(("n", "step"), [(2000, 0.25), (2000, 0.1), (100_000, 0.5)])
def test_rounded_values_are_not_spikes(method, n, step):
    density = dpd.fit_density(np.round(normal(n) / step) * step, method)
    assert density.pdf([0, step / 2]) == pytest.approx(0.39, abs=0.04)
    assert density.spikes().empty
    if density.steps:
        assert density.steps.edges[1:-1] / step % 1 == pytest.approx(0.5)


@every_method
def test_repeated_rows_are_not_detail(method):
    assert squared_error(dpd.fit_density(np.repeat(normal(300), 3), method)) < 0.01


@every_method
def test_a_point_mass_is_reported(method):
    y = np.r_[np.zeros(170), np.random.default_rng(2).gamma(2, 2, 30)]
    density = dpd.fit_density(y, method)
    assert any("85%" in note and "exactly 0" in note for note in density.notes)
    assert density.cdf(2) > 0.7 if method == "penalized" else density.cdf(2) < 0.5


@every_method
def test_values_on_both_bounds(method):
    y = np.round(24 * np.random.default_rng(3).beta(0.9, 1.3, 2000)) / 24
    density = dpd.fit_density(y, method)
    assert density.support == (0, 1)
    assert density.cdf(stats.beta.median(0.9, 1.3)) == pytest.approx(0.5, abs=0.03)
    assert any("on a bound" in note for note in density.notes)


@every_method
@pytest.mark.parametrize(
    "draw", [lambda r: r.gamma(0.4, size=400), lambda r: r.lognormal(0, 2, 400)]
)
def test_a_steep_peak_at_a_bound_keeps_its_mass(method, draw):
    y = draw(np.random.default_rng(4))
    density = dpd.fit_density(y, method)
    assert density.cdf(np.quantile(y, [0.5, 0.9])) == pytest.approx([0.5, 0.9], abs=0.1)


@root_unroot
def test_too_much_smoothing_does_not_reject_the_bulk(method):
    density = dpd.fit_density(normal(50_000), method)
    stiff = density.refit(smoothing=density.smoothing_for(0.25, 4))
    assert stiff.spikes().empty
    assert stiff.cdf(0) == pytest.approx(0.5, abs=0.02)


@every_method
@pytest.mark.parametrize("wild", [[60], [1e12], [-1e300, 1e300], [-999] * 50])
def test_wild_values_leave_the_bulk_as_it_was(method, wild):
    y = normal(400)
    density = dpd.fit_density(np.r_[y, wild], method)
    assert density.pdf(T) == pytest.approx(dpd.fit_density(y, method).pdf(T))
    assert density.left_out == len(wild)
    assert any("Left out" in note for note in density.notes)


@every_method
@pytest.mark.parametrize(("factor", "shift"), [(1e6, 0), (1e-6, 0), (3, -1e6)])
def test_units_row_order_and_missing_values(method, factor, shift):
    y = normal(300)
    moved = dpd.fit_density(np.r_[np.nan, shift + factor * y[::-1], np.inf], method)
    expected = dpd.fit_density(y, method).pdf(T)
    assert factor * moved.pdf(shift + factor * T) == pytest.approx(expected, abs=1e-4)
    assert "Dropped 2" in moved.notes[0]


@every_method
def test_refit_equals_a_new_fit(method):
    y = np.r_[normal(300), [1.0] * 30]
    moved = dpd.fit_density(y, method).refit(alpha=1).refit(alpha=0.1, smoothing="auto")
    assert np.array_equal(moved.values, dpd.fit_density(y, method, 0.1).values)


def test_a_given_support_is_kept():
    y = np.random.default_rng(5).uniform(2, 3, 100)
    assert dpd.fit_density(y, support=(0, 10)).support == (0, 10)
    assert dpd.fit_density(y, support=(2, None)).support[0] == 2
    assert dpd.fit_density(y, support=(-np.inf, 3)).support[1] == 3


@pytest.mark.parametrize(
    ("y", "options", "cause"),
    [
        ([2.5] * 20, {}, "are 2.5"),
        ([1, 2, 3, 4], {}, "at least 5"),
        ([0, 1] * 20, {}, "only the values 0 and 1"),
        (list("abcdef"), {}, "numbers"),
        (range(9), {"support": (0, 5)}, "leaves out 3"),
        (range(9), {"method": "kde"}, "method"),
        (range(9), {"alpha": 2}, "alpha"),
        (range(9), {"lam": 0}, "lam"),
        (range(9), {"bins": 20}, "no bins"),
        (range(9), {"bandwidth": 1}, "no bandwidth"),
        (range(9), {"method": "root-unroot-spline", "bins": 10**9}, "bins"),
    ],
)
def test_bad_input_names_the_cause(y, options, cause):
    with pytest.raises(dpd.InputError, match=cause):
        dpd.fit_density(y, **options)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    seed=st.integers(0, 10**6),
    n=st.integers(5, 300),
    law=st.sampled_from(["normal", "cauchy", "exponential", "beta", "two-modes"]),
    digits=st.sampled_from([0, 1, 12]),
    stuck=st.sampled_from([0, 0.1, 0.9]),
    alpha=st.integers(0, 100).map(lambda percent: percent / 100),
    method=st.sampled_from(dpd.DENSITY_METHODS),
)
def test_the_result_is_always_a_density(seed, n, law, digits, stuck, alpha, method):
    y = dpd.simulate_sample(law, n=n, share=stuck, kind="stuck", seed=seed).y.round(digits)
    if np.unique(y).size > 2:
        density = dpd.fit_density(y, method, alpha)
        assert density.values.min() >= 0
        assert integral(density) == pytest.approx(1, abs=1e-3)


def test_figures_draw_the_fit():
    y = np.r_[normal(300), [1.0] * 30]
    density = dpd.fit_density(y, "root-unroot-spline")
    line = density_figure(y, density).data[-1]
    assert line.y == pytest.approx(density.pdf(line.x), abs=1e-6)
    counts, roots, smoothed, _ = steps_figure(y, density).data
    assert counts.y.sum() == 2 * y.size
    assert roots.marker.color[roots.y.argmax()] < 0.1
    assert smoothed.y == pytest.approx(density.steps.smoothed)
    assert "spiked bin" in repr(density)
