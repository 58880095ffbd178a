import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, stats

import dpd_core as dpd
from dpd_core.distributions import sample


@pytest.fixture
def rng():
    return np.random.default_rng(11)


@pytest.fixture(scope="module")
def newcomb():
    return dpd.load_example("newcomb")["passage_time"]


@pytest.mark.parametrize(
    ("alpha", "loc", "scale", "efficiency"),
    [
        (0, 26.212, 10.664, (1, 1)),
        (0.1, 27.599, 5.393, (0.9876, 0.9756)),
        (0.25, 27.637, 5.036, (0.9406, 0.8884)),
        (0.5, 27.522, 4.900, (0.8381, 0.7306)),
        (1, 27.295, 4.673, (0.6495, 0.5411)),
    ],
)
def test_newcomb_table(newcomb, alpha, loc, scale, efficiency):
    model = dpd.fit_distribution(newcomb, "normal", alpha)
    assert model.params == pytest.approx({"loc": loc, "scale": scale}, abs=6e-4)
    assert tuple(model.efficiency.values()) == pytest.approx(efficiency, abs=6e-5)


def test_automatic_alpha_sets_newcombs_two_errors_aside(newcomb):
    model = dpd.fit_distribution(newcomb, "normal")
    assert model.alpha == pytest.approx(0.23, abs=0.011)
    assert sorted(newcomb[model.is_outlier]) == [-44, -2]
    r = (newcomb - model.params["loc"]) / model.params["scale"]
    assert model.weights == pytest.approx(np.exp(-model.alpha * r**2 / 2).to_numpy())


@pytest.mark.parametrize("share", [0.1, 0.25, 0.4])
@pytest.mark.parametrize("alpha", [0.05, 0.2, 0.5, 1])
def test_the_lowest_of_several_minima_is_found(rng, share, alpha):
    y = rng.normal(size=100) + 10 * (np.arange(100) < 100 * share)

    def objective(loc, scale):
        integral = (2 * np.pi * scale**2) ** (-alpha / 2) / np.sqrt(1 + alpha)
        powered = stats.norm.pdf(y, loc[..., None], scale[..., None]) ** alpha
        return integral - (1 + 1 / alpha) * powered.mean(axis=-1)

    grid = objective(*np.meshgrid(np.linspace(-1, 11, 61), np.geomspace(0.5, 10, 40)))
    params = dpd.fit_distribution(y, "normal", alpha).params
    assert objective(*map(np.array, params.values())) <= grid.min()


@pytest.mark.parametrize("family", ["student-t", "gamma", "laplace"])
def test_the_summary_of_a_large_sample_changes_nothing(rng, family, monkeypatch):
    y = np.r_[rng.gamma(2, size=4000), rng.normal(1e4, 1, 300), np.full(200, 3.0)]
    quick = dpd.fit_distribution(y, family, 0.4)
    monkeypatch.setattr(sample, "SUMMARY_SIZE", np.inf)
    full = dpd.fit_distribution(y, family, 0.4)
    assert quick.params == pytest.approx(full.params, rel=1e-7)
    assert quick.se == pytest.approx(full.se, rel=0.02 if family == "laplace" else 1e-3)


def test_light_tails_turn_students_t_into_the_normal(rng):
    y = rng.uniform(size=200)
    t, normal = (dpd.fit_distribution(y, family, 0.2) for family in ("student-t", "normal"))
    assert t.params == pytest.approx({**normal.params, "df": 1e5}, rel=1e-4)
    assert t.se == pytest.approx({**normal.se, "df": 0}, rel=1e-4)
    assert "df is infinite" in t.notes[0]


@pytest.mark.parametrize("family", ["student-t", "gamma", "lognormal", "laplace"])
def test_the_detail_of_a_huge_sample_changes_nothing(rng, family, monkeypatch):
    y = rng.gamma(0.9, size=60_000) * np.resize([1] * 19 + [50], 60_000)
    grouped = dpd.fit_distribution(y, family, 0.2)
    monkeypatch.setattr("dpd_core.distributions.sample.DETAIL_SIZE", y.size)
    exact = dpd.fit_distribution(y, family, 0.2)
    assert grouped.params == pytest.approx(exact.params, rel=1e-6)
    assert grouped.se == pytest.approx(exact.se, rel=1e-5)


def test_a_large_sample_does_not_hide_its_outliers(rng):
    y = np.r_[rng.normal(size=95_000), rng.normal(6, size=5000)]
    flagged = dpd.fit_distribution(y).is_outlier
    assert flagged[95_000:].mean() > 0.98
    assert flagged[:95_000].sum() < 0.02 * flagged.sum()


def test_the_misfit_is_the_kolmogorov_distance(rng):
    y = rng.uniform(size=400)
    fit = dpd.fit_distribution(y, "normal", 0)
    assert fit.misfit == pytest.approx(stats.kstest(y, fit.cdf).statistic - 0.5 / 400)


def test_a_wrong_model_is_noted_but_outliers_and_rounding_are_not(rng):
    assert "fits poorly" in dpd.fit_distribution(rng.exponential(size=2000), "normal").notes[0]
    dirty = np.round(np.r_[rng.normal(size=1800), rng.normal(8, size=200)] * 2)
    assert dpd.fit_distribution(dirty, "normal").notes == []
    assert dpd.fit_distribution(rng.poisson(1.5, 2000), "poisson").notes == []


def test_a_wild_value_does_not_widen_the_laplace_median_much(rng):
    y = rng.laplace(size=400)
    clean, dirty = (dpd.fit_distribution(v, "laplace", 0).se["loc"] for v in (y, np.r_[y, 1e4]))
    assert dirty == pytest.approx(clean, rel=0.1)


def test_a_gamma_shape_below_one(rng):
    y = rng.gamma(0.4, 2.5, 400)
    shape, _, scale = stats.gamma.fit(y, floc=0)
    likelihood, automatic = dpd.fit_distribution(y, "gamma", 0), dpd.fit_distribution(y, "gamma")
    assert likelihood.params == pytest.approx({"shape": shape, "scale": scale})
    assert automatic.ppf(0.5) == pytest.approx(np.median(y), rel=0.2)
    assert automatic.params["shape"] > 2 * automatic.alpha / (1 + 2 * automatic.alpha)
    assert "too steep" in dpd.fit_distribution(y, "gamma", 0.6).notes[0]


def test_a_fixed_shape_far_from_the_data(rng):
    y = rng.gamma(200, size=100)
    scale = dpd.fit_distribution(y, "gamma", 0.5, fixed={"shape": 2}).params["scale"]

    def objective(s):
        return stats.gamma.expect(
            lambda t: stats.gamma.pdf(t, 2) ** 0.5, args=(2,)
        ) / s**0.5 - 3 * np.mean(stats.gamma.pdf(y, 2, scale=s) ** 0.5)

    assert objective(scale) < min(objective(scale * 1.01), objective(scale / 1.01))


def test_values_on_the_bounds_are_squeezed_and_it_says_so(rng):
    y = np.round(24 * rng.beta(0.9, 1.3, 600)) / 8
    model = dpd.fit_distribution(y, "beta", 0, support=(0, 3))
    squeezed = (y / 3 * 599 + 0.5) / 600
    best = optimize.fmin(lambda p: -stats.beta.logpdf(squeezed, *p).sum(), [1, 1], disp=False)
    assert list(model.params.values()) == pytest.approx(best, abs=1e-3)
    assert "squeezed" in model.notes[-1]
    median = dpd.fit_distribution(y, "beta", support=(0, 3)).ppf(0.5) / 3
    assert median == pytest.approx(stats.beta.median(0.9, 1.3), abs=0.03)


def test_a_point_mass_is_reported_and_a_collapse_refused(rng):
    y = np.r_[np.zeros(170), rng.gamma(2, size=30)]
    model = dpd.fit_distribution(y, "normal")
    assert "85% of the values are exactly 0" in model.notes[0]
    assert model.params["scale"] > 0.1
    with pytest.raises(dpd.InputError, match="collapses onto the single value 0"):
        dpd.fit_distribution(y, "normal", alpha=1)


def test_missing_values_are_dropped_and_rows_stay_aligned(rng):
    y = rng.normal(size=50)
    model = dpd.fit_distribution([np.nan, *y, np.inf, 40], "normal", 0.5)
    assert model.params == dpd.fit_distribution([*y, 40], "normal", 0.5).params
    assert "Dropped 2 of 53" in repr(model)
    assert np.flatnonzero(np.isnan(model.weights)).tolist() == [0, 51]
    assert np.flatnonzero(model.is_outlier).tolist() == [52]


@pytest.mark.parametrize(
    ("y", "options", "message"),
    [
        ([2.5] * 9, {}, "All values are 2.5"),
        ([1, 2], {}, "At least 3 values"),
        (["a", "b", "c"], {}, "must hold numbers"),
        ([1, 2, 4], {"family": "student-t"}, "at least 4 values"),
        ([1, 2, 4], {"family": "gauss"}, "must be one of 'normal'"),
        ([1, 2, 4], {"alpha": 2}, "alpha must be a number from 0 to 1"),
        ([1, 2, 4], {"fixed": {"df": 3}}, "one of 'loc', 'scale'"),
        ([1, 2, 4], {"fixed": {"scale": -1}}, "fixed scale"),
        ([0, 2, 4], {"family": "gamma"}, "above 0, but 1 of 3 is 0"),
        ([-1, 2, 4], {"family": "exponential"}, "1 of 3 is negative"),
        ([1, 2.5, 4], {"family": "poisson"}, "whole numbers"),
        ([1, 2, 4], {"family": "beta"}, "needs a support"),
        ([1, 2, 4], {"family": "beta", "support": (0, 3)}, "leaves out 1"),
        ([1, 2, 4], {"support": (5, 0)}, "lower and a higher"),
    ],
)
def test_bad_input_names_its_cause(y, options, message):
    with pytest.raises(dpd.InputError, match=message):
        dpd.fit_distribution(y, **options)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.floats(0, 1e9) | st.integers(0, 3) | st.floats(), min_size=3, max_size=12),
    st.sampled_from(list(dpd.DISTRIBUTIONS)),
    st.sampled_from([0, 0.3, 1]),
)
def test_any_numbers_give_a_finite_fit_or_a_message(y, family, alpha):
    try:
        model = dpd.fit_distribution(y, family, alpha)
    except dpd.InputError:
        return
    assert np.isfinite([*model.params.values(), *model.se.values()]).all()
