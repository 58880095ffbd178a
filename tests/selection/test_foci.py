import math

import numpy as np
import pytest
from scipy import optimize, stats

import dpd_core as dpd
from dpd_core.distributions.sample import SortedSample

TRUTH = stats.gamma(3, scale=2)
RATIO = dpd.Combined(lambda a, b: math.log(a / b), dpd.Quantile(0.75), dpd.Mean())


def mad(law):
    median = law.median()
    return optimize.brentq(lambda d: law.cdf(median + d) - law.cdf(median - d) - 0.5, 0, 50)


# Each focus, with its value for a sample and for a SciPy distribution.
FOCI = [
    (dpd.Mean(), np.mean, lambda law: law.mean()),
    (
        dpd.TrimmedMean(0.2),
        lambda y: stats.trim_mean(y, 0.2),
        lambda law: law.expect(lb=law.ppf(0.2), ub=law.ppf(0.8), conditional=True),
    ),
    (dpd.TrimmedMean(0), np.mean, lambda law: law.mean()),
    (dpd.TrimmedMean(0.5), np.median, lambda law: law.median()),
    (dpd.Quantile(0.05), lambda y: np.quantile(y, 0.05), lambda law: law.ppf(0.05)),
    (dpd.Quantile(0.7), lambda y: np.quantile(y, 0.7), lambda law: law.ppf(0.7)),
    (dpd.MAD(), stats.median_abs_deviation, mad),
    (dpd.StdDev(), np.std, lambda law: law.std()),
    (dpd.IQR(), stats.iqr, lambda law: law.ppf(0.75) - law.ppf(0.25)),
    (dpd.Exceedance(8), lambda y: np.mean(y > 8), lambda law: law.sf(8)),
    (
        RATIO,
        lambda y: np.log(np.quantile(y, 0.75) / y.mean()),
        lambda law: np.log(law.ppf(0.75) / law.mean()),
    ),
]
each_focus = pytest.mark.parametrize(
    ("focus", "of_sample", "of_law"), FOCI, ids=[focus.name for focus, *_ in FOCI]
)


@each_focus
def test_estimates_match_numpy_and_scipy(focus, of_sample, of_law):
    y = TRUTH.rvs(200, random_state=2)
    estimates = dpd.fic(y, focus, ["gamma"], [0.3]).table.set_index("model").estimate
    params = dpd.fit_distribution(y, "gamma", 0.3).params
    assert estimates["nonparametric"] == pytest.approx(of_sample(y))
    assert estimates["gamma"] == pytest.approx(
        of_law(stats.gamma(params["shape"], scale=params["scale"]))
    )


@each_focus
def test_influence_values_match_adding_data(focus, of_sample, of_law):
    n, extra = 200_000, 100
    y = TRUTH.ppf((np.arange(n) + 0.5) / n)
    empirical = focus.of_sample(SortedSample(y))
    for at in (n // 50, n // 3, 3 * n // 5, 19 * n // 20):
        change = (of_sample(np.r_[y, [y[at]] * extra]) - of_sample(y)) * n / extra
        assert empirical.influence[at] == pytest.approx(
            change, abs=0.04 * empirical.influence.std()
        )


@each_focus
def test_true_values(focus, of_sample, of_law):
    assert dpd.Truth(TRUTH).value(focus) == pytest.approx(of_law(TRUTH), abs=1e-4)


def test_a_true_moment_may_not_exist():
    assert np.isnan(dpd.Truth(stats.cauchy()).value(dpd.Mean()))
    assert np.isnan(dpd.Truth(stats.t(2)).value(dpd.StdDev()))
    assert dpd.Truth(stats.t(3)).value(dpd.StdDev()) == pytest.approx(np.sqrt(3), rel=0.01)


def test_the_number_trimmed_is_exact():
    y = np.arange(100.0) ** 2
    assert dpd.TrimmedMean(0.29).of_sample(SortedSample(y)).value == y[29:71].mean()


def test_the_error_of_a_quantile_near_a_bound():
    rng = np.random.default_rng(0)
    samples = [SortedSample(rng.exponential(size=400)) for _ in range(200)]
    variances = [np.mean(dpd.Quantile(0.1).of_sample(s).influence ** 2) for s in samples]
    assert np.mean(variances) == pytest.approx(0.1 / 0.9, rel=0.2)


def test_the_poisson_model_has_a_trimmed_mean_but_no_smooth_median():
    y = np.random.default_rng(0).poisson(6.3, 200)
    assert "poisson" in set(dpd.fic(y, dpd.TrimmedMean(0.1)).table.model)
    skipped = dpd.fic(y, dpd.Quantile(0.5), ["poisson"], [0]).skipped
    assert "no standard error" in skipped.reason.item()


@pytest.mark.parametrize(
    "make",
    [
        lambda: dpd.TrimmedMean(20),
        lambda: dpd.Quantile(1),
        lambda: dpd.Exceedance(np.nan),
        lambda: dpd.Combined(dpd.Mean(), dpd.MAD()),
        lambda: dpd.fic([1, 2, 4], "median"),
        lambda: dpd.fic([1, 2, 4], dpd.Mean(), alphas=[]),
        lambda: dpd.fic([1, 2, 4], dpd.Mean(), models=["gauss"]),
        lambda: dpd.fic([-1, -2, 4, -9], RATIO),
    ],
)
def test_bad_requests_are_refused(make):
    with pytest.raises(dpd.InputError):
        make()
