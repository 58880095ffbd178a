"""Student's t errors, counts and yes/no responses."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, special, stats
from scipy.interpolate import make_smoothing_spline

import dpd_core as dpd
from dpd_core.curves.families import Bernoulli, Normal, Poisson, StudentT

MEANS = {"student-t": lambda eta: eta, "poisson": np.exp, "bernoulli": special.expit}
LOG_DENSITIES = {
    "student-t": lambda y, eta: stats.t.logpdf(y - eta, 4),
    "poisson": lambda y, eta: stats.poisson.logpmf(y, np.exp(eta)),
    "bernoulli": lambda y, eta: stats.bernoulli.logpmf(y, special.expit(eta)),
}


def draw(family, eta, rng):
    if family == "student-t":
        return eta + rng.standard_t(4, len(eta))
    return rng.poisson(np.exp(eta)) if family == "poisson" else rng.binomial(1, special.expit(eta))


def fixed_scale(family):
    return {"family": family, "scale": 1 if family == "student-t" else "auto"}


@pytest.mark.parametrize(
    "law", [Normal(), StudentT(3), Poisson(), Bernoulli()], ids=lambda f: f.name
)
@pytest.mark.parametrize("alpha", [0, 0.2, 1])
def test_slopes_against_finite_differences(law, alpha):
    z, eta = np.meshgrid([0.0, 1] if law.name == "bernoulli" else [0.0, 1, 2, 40], [-3, 0.2, 3.5])
    losses = [law.terms(z, eta + step, np.ones(1), alpha).loss for step in (1e-5, -1e-5)]
    slope = law.terms(z, eta, np.ones(1), alpha).slope
    np.testing.assert_allclose(slope, (losses[1] - losses[0]) / 4e-5, rtol=1e-5, atol=1e-8)


@pytest.mark.parametrize("mean", [0.01, 3, 70, 20_000])
@pytest.mark.parametrize("alpha", [0.1, 1])
def test_poisson_loss_against_its_definition(mean, alpha):
    f, z = stats.poisson(mean).pmf, np.floor(mean) + np.arange(3)
    divergence = np.sum(f(np.arange(30_000)) ** (1 + alpha)) - (1 + 1 / alpha) * f(z) ** alpha
    loss = Poisson().terms(z, np.full(3, np.log(mean)), np.ones(3), alpha).loss
    np.testing.assert_allclose(loss, 2 / (1 + alpha) * (divergence + 1 / alpha), atol=2e-4)


@pytest.mark.parametrize("family", MEANS)
def test_alpha_zero_is_penalised_likelihood(rng, family):
    x = np.linspace(0, 1, 30)
    y = draw(family, 1.5 * np.sin(5 * x), rng)
    smoother = np.array([make_smoothing_spline(x, e, lam=1)(x) for e in np.eye(30)])
    strengths, shapes = np.linalg.eigh(np.linalg.inv(smoother) - np.eye(30))
    shrink = 1 / np.sqrt(1 + 30e-4 * strengths)  # conditions the search

    def objective(c):
        deviance = -2 * LOG_DENSITIES[family](y, shapes @ (shrink * c)).sum()
        return deviance + 30e-4 * strengths @ (shrink * c) ** 2

    best = shapes @ (shrink * optimize.minimize(objective, np.zeros(30)).x)
    fit = dpd.fit_spline(x, y, alpha=0, lam=1e-4, **fixed_scale(family))
    np.testing.assert_allclose(fit.fitted, MEANS[family](best), atol=5e-4)


@pytest.mark.parametrize("family", ["poisson", "bernoulli"])
@pytest.mark.parametrize(("n", "tolerance"), [(200, 1e-4), (6000, 5e-3)])
def test_alpha_zero_is_local_likelihood(rng, family, n, tolerance):
    x = rng.random(n)
    y = draw(family, 1.5 * np.sin(5 * x), rng)
    law = sm.families.Poisson() if family == "poisson" else sm.families.Binomial()
    fit = dpd.fit_kernel(x, y, alpha=0, bandwidth=0.12, family=family)
    for x0 in (0.1, 0.5, 0.8):
        window = stats.norm.pdf(x, x0, 0.12)
        local = sm.GLM(y, np.vander(x - x0, 3), law, var_weights=window).fit()
        assert fit.predict(x0) == pytest.approx(MEANS[family](local.params[-1]), rel=tolerance)


@pytest.mark.parametrize("family", MEANS)
@pytest.mark.parametrize("n", [500, 12_000])
def test_automatic_fits_set_gross_errors_aside(smooth, rng, family, n):
    x = rng.random(n)
    eta = {"student-t": 6 * np.sin(5 * x), "poisson": 2 + np.sin(5 * x), "bernoulli": 24 * x - 12}
    y, truth = draw(family, eta[family], rng), MEANS[family](eta[family])
    spoilt = rng.random(n) < 0.08
    y = np.where(spoilt, 1 - y if family == "bernoulli" else y + 40, y)
    fit = smooth(x, y, family=family)
    lower, upper = fit.band(x)
    error, twin = (np.mean((each.fitted - truth) ** 2) for each in (fit, fit.least_squares()))
    assert fit.alpha > 0 or family == "student-t"
    assert error < twin / 2
    assert fit.is_outlier[spoilt].mean() > (0.3 if family == "bernoulli" else 0.9)
    assert fit.is_outlier[~spoilt].mean() < 0.015
    assert np.mean((lower - 0.01 < truth) & (truth < upper + 0.01)) > 0.8


def test_perfectly_separated_answers_stay_within_0_and_1(smooth):
    x = np.linspace(0, 1, 80)
    fit = smooth(x, x > 0.4, family="bernoulli")
    values = np.array([fit.predict(3 * x - 1), *fit.band(3 * x - 1)])
    assert ((values >= 0) & (values <= 1)).all()
    assert fit.predict(0.1) < 0.05 < 0.95 < fit.predict(0.8)
    assert fit.converged


@pytest.mark.parametrize("level", [-2, 4, 16])
def test_counts_of_any_size(smooth, rng, level):
    x = rng.random(600)
    mean = np.exp(level + np.sin(5 * x))
    fit = smooth(x, rng.poisson(mean), family="poisson")
    lower, upper = fit.band(x, kind="prediction")
    new = rng.poisson(mean)
    assert np.mean((fit.fitted - mean) ** 2 / mean) < 0.15
    assert np.mean((lower <= new) & (new <= upper)) > 0.92


def test_overdispersed_counts_are_noted_and_not_flagged_wholesale(smooth, rng):
    x = rng.random(800)
    fit = smooth(x, rng.poisson(rng.gamma(10, 5 + 5 * x)), family="poisson")
    assert any("times as much as Poisson" in note for note in fit.notes)
    assert fit.is_outlier.mean() < 0.03
    assert np.mean(fit.fitted / (50 + 50 * x)) == pytest.approx(1, abs=0.06)


def test_the_scale_of_students_t(smooth, rng):
    x = rng.random(2000)
    fit = smooth(x, x + 0.3 * rng.standard_t(6, 2000), family="student-t", df=6)
    assert fit.scale == pytest.approx(0.3, rel=0.08)


@pytest.mark.parametrize(
    ("family", "y", "cause"),
    [
        ("poisson", [1, 2, 2.5, 0, 1], "holds 2.5"),
        ("poisson", [1, 2, -1, 0, 1], "holds -1"),
        ("bernoulli", [0, 1, 2, 0, 1], "holds 2"),
        ("bernoulli", [1] * 5, "Every y is 1"),
    ],
)
def test_impossible_responses_are_named(smooth, family, y, cause):
    with pytest.raises(dpd.InputError, match=cause):
        smooth(range(5), y, family=family)


@pytest.mark.parametrize(("n", "level", "swing"), [(300, 0, 2), (2000, -5, 1)])
def test_answers_that_chance_explains_are_not_flagged(rng, n, level, swing):
    x = rng.random(n)
    chance = MEANS["bernoulli"](level + swing * np.sin(6 * x))
    fits = (dpd.fit_spline(x, rng.random(n) < chance, family="bernoulli") for _ in range(12))
    assert sum(fit.is_outlier.sum() for fit in fits) <= 2
