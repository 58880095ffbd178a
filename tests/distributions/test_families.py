"""One battery over every family, and over one that a user might add."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pytest
from numpy.polynomial import Legendre
from scipy import integrate, optimize, stats

import dpd_core as dpd


class Gumbel(dpd.Family):
    name = "gumbel"
    parameters = {"loc": "location", "scale": "scale"}  # noqa: RUF012
    logpdf, cdf, ppf = stats.gumbel_r.logpdf, stats.gumbel_r.cdf, stats.gumbel_r.ppf

    def start(self, z):
        return z.mean(), z.std()


@dataclass
class LogPolynomialLaw:
    theta: tuple

    def __post_init__(self):
        self.exponent = Legendre([0, *self.theta], domain=[0, 1])
        self.norm = integrate.fixed_quad(lambda t: np.exp(self.exponent(t)), 0, 1, n=40)[0]

    def logpdf(self, t):
        return self.exponent(t) - np.log(self.norm)

    def pdf(self, t):
        return np.exp(self.logpdf(t))

    def cdf(self, t):
        return np.vectorize(lambda end: integrate.fixed_quad(self.pdf, 0, end, n=40)[0])(t)

    def ppf(self, p):
        return np.vectorize(lambda q: optimize.brentq(lambda t: self.cdf(t) - q, 0, 1))(p)

    def rvs(self, size, random_state):
        t = random_state.random(30 * size)
        return t[random_state.random(t.size) < self.pdf(t) / self.pdf(t).max()][:size]

    def support(self):
        return 0, 1


def shape_scale(law):
    return lambda shape, scale: law(shape, scale=scale)


# For each family: an independent implementation, and parameters to try it at.
REFERENCES = {
    "normal": (stats.norm, (3, 2)),
    "narrow-normal": (stats.norm, (3, 1)),
    "student-t": (lambda loc, scale, df: stats.t(df, loc, scale), (3, 2, 4.5)),
    "cauchy": (stats.cauchy, (3, 2)),
    "laplace": (stats.laplace, (3, 2)),
    "logistic": (stats.logistic, (3, 2)),
    "exponential": (lambda scale: stats.expon(scale=scale), (2,)),
    "gamma": (shape_scale(stats.gamma), (2.5, 2)),
    "weibull": (shape_scale(stats.weibull_min), (1.7, 2)),
    "lognormal": (shape_scale(stats.lognorm), (0.6, 2)),
    "gompertz": (shape_scale(stats.gompertz), (0.2, 2)),
    "beta": (stats.beta, (2, 3.5)),
    "poisson": (stats.poisson, (4.2,)),
    "gumbel": (stats.gumbel_r, (3, 2)),
} | {
    f"log-polynomial-{k}": (lambda *t: LogPolynomialLaw(t), (-1, -0.8, 0.4, 0.3, -0.2)[:k])
    for k in range(1, 6)
}


class Case:
    def __init__(self, family):
        self.family = family
        self.make, self.theta = REFERENCES[family.name]
        self.law = self.make(*self.theta)
        self.columns = [np.array([float(value)]) for value in self.theta]
        self.counts = family.domain == "counts"
        self.y = self.law.rvs(size=300, random_state=np.random.default_rng(5)).astype(float)

    def logpdf(self, t, theta=None):
        law = self.law if theta is None else self.make(*theta)
        return law.logpmf(t) if self.counts else law.logpdf(t)

    def integral(self, function):
        """Over the support, cut at the median, where the Laplace density has its cusp."""
        if self.counts:
            return function(np.arange(60.0)).sum()

        def finite(t):
            return np.nan_to_num(function(np.ravel(t))).reshape(np.shape(t))

        low, high = self.law.support()
        cuts = self.law.ppf([0.001, 0.1, 0.5, 0.9, 0.999])
        with np.errstate(all="ignore"):
            pieces = [
                integrate.tanhsinh(finite, a, b).integral for a, b in pairwise([low, *cuts, high])
            ]
        return sum(pieces)


@pytest.fixture(
    scope="module", params=[*dpd.DISTRIBUTIONS.values(), Gumbel()], ids=lambda f: f.name
)
def case(request):
    return Case(request.param)


def test_density_distribution_and_quantiles_follow_scipy(case):
    model = dpd.fit_distribution(case.y, case.family, alpha=0.3)
    theta = list(model.params.values())
    law, t, p = case.make(*theta), case.y[:8], [0.01, 0.3, 0.5, 0.95]
    assert model.pdf(t) == pytest.approx(np.exp(case.logpdf(t, theta)), rel=1e-9)
    assert model.cdf(t) == pytest.approx(law.cdf(t), abs=2e-6)
    assert model.ppf(p) == pytest.approx(law.ppf(p), abs=2e-6)
    assert model.pdf([-np.inf, np.inf]).tolist() == [0, 0]
    assert model.cdf([-1e300, 1e300]) == pytest.approx([0, 1])
    assert model.ppf([0, 1]) == pytest.approx(law.support())


def test_scores_match_finite_differences(case):
    t = case.y[:20]
    for axis, score in zip(
        np.eye(len(case.theta)), case.family.score(t, *case.columns), strict=True
    ):
        above, below = (case.logpdf(t, case.theta + h * axis) for h in (1e-6, -1e-6))
        assert score == pytest.approx((above - below) / 2e-6, rel=1e-5, abs=1e-6)


@pytest.mark.parametrize("alpha", [0, 0.25, 1])
def test_integrals_match_quadrature(case, alpha):
    def powered(t):
        return np.exp((1 + alpha) * case.logpdf(t))

    integral, xi = case.family.integrals(np.array([alpha]), *case.columns)
    assert integral.item() == pytest.approx(case.integral(powered), rel=1e-6)
    for j, value in enumerate(xi):
        expected = case.integral(lambda t, j=j: powered(t) * case.family.score(t, *case.columns)[j])
        assert value.item() == pytest.approx(expected, abs=1e-6)


def test_moments_and_trimmed_mean_match_quadrature(case):
    p = np.linspace(0.15, 0.85, 20001)
    if isinstance(case.law, LogPolynomialLaw):
        p = p[::500]
    expected = integrate.simpson(case.law.ppf(p), x=p) / 0.7
    assert case.family.trimmed_mean(0.15, *case.columns).item() == pytest.approx(expected, rel=1e-4)
    mean, sd = (value.item() for value in case.family.moments(*case.columns))
    if case.family.name == "cauchy":
        assert np.isnan([mean, sd]).all()
    else:
        first, second = (
            case.integral(lambda t, k=k: t**k * np.exp(case.logpdf(t))) for k in (1, 2)
        )
        assert (mean, sd**2) == pytest.approx((first, second - first**2), rel=1e-5)


def test_alpha_zero_is_maximum_likelihood(case):
    free = len(case.theta) - len(case.family.fixed)
    best = optimize.minimize(
        lambda theta: -case.logpdf(case.y, [*theta, *case.theta[free:]]).sum(),
        case.theta[:free],
        method="Nelder-Mead",
        options={"xatol": 1e-5, "fatol": 1e-7},
    )
    theta = list(dpd.fit_distribution(case.y, case.family, alpha=0).params.values())
    assert -case.logpdf(case.y, theta).sum() <= best.fun + 1e-8
    assert theta[:free] == pytest.approx(best.x, rel=3e-3, abs=1e-4)


def test_no_nearby_parameters_have_a_lower_divergence(case):
    def objective(theta):
        integral = case.family.integrals(np.array([0.5]), *theta[:, None])[0].item()
        return integral - 3 * np.exp(0.5 * case.logpdf(case.y, theta)).mean()

    model = dpd.fit_distribution(case.y, case.family, alpha=0.5)
    theta = np.array(list(model.params.values()))
    for axis in np.eye(theta.size)[: len(model.estimated)]:
        assert all(
            objective(theta + h * axis) > objective(theta) for h in (-0.05, -1e-4, 1e-4, 0.05)
        )


@pytest.mark.parametrize("alpha", [0, 0.5])
def test_influence_matches_refits(case, alpha):
    # The Laplace location hops between data values, so it needs dense data and a larger push.
    cusped = case.family.name == "laplace"
    y = stats.norm(3, 2).ppf((np.arange(20000) + 0.5) / 20000) if cusped else np.tile(case.y, 300)
    extra = 100 if cusped else 1
    model = dpd.fit_distribution(y, case.family, alpha)
    for t in case.law.ppf([0.1, 0.97]):
        refit = dpd.fit_distribution(np.r_[y, [t] * extra], case.family, alpha)
        for name, value in model.params.items():
            change = (refit.params[name] - value) * (y.size + extra) / extra
            tolerance = (0.05 if cusped else 0.005) * model.se[name] * np.sqrt(y.size)
            assert model.influence(t)[name] == pytest.approx(change, abs=tolerance)


def test_standard_errors_are_the_spread_of_the_influence(case):
    model = dpd.fit_distribution(case.y, case.family, alpha=0.4)
    spread = np.sqrt((model.influence(case.y) ** 2).sum()) / case.y.size
    assert model.se == pytest.approx(spread.to_dict())


@pytest.mark.parametrize("factor", [1e-6, 1e6])
def test_results_follow_the_units_and_ignore_row_order(case, factor):
    family, y = case.family, case.y
    factor = 1 if case.counts or family.fixed else factor
    shift = 50 * factor if family.domain in ("real", "bounded") else 0
    support = (shift, shift + factor) if family.domain == "bounded" else None
    model = dpd.fit_distribution(y, family)
    moved = dpd.fit_distribution(shift + factor * y[::-1], family, support=support)
    assert moved.alpha == model.alpha
    assert (moved.ppf([0.1, 0.8]) - shift) / factor == pytest.approx(
        model.ppf([0.1, 0.8]), rel=1e-8
    )
    for name, kind in family.parameters.items():
        unit = factor if kind in ("location", "scale") else 1
        assert moved.se[name] / unit == pytest.approx(model.se[name], rel=1e-5)


def test_fixing_a_parameter_at_its_estimate_leaves_the_others(case):
    model = dpd.fit_distribution(case.y, case.family, alpha=0.3)
    for name, value in model.params.items():
        held = dpd.fit_distribution(case.y, case.family, alpha=0.3, fixed={name: value})
        assert held.params == pytest.approx(model.params, rel=1e-6)
        assert held.se[name] == 0


def test_a_fit_does_not_depend_on_the_other_alphas(case):
    alone = dpd.fit_distribution(case.y, case.family, alpha=0.35)
    among = dpd.fit_along_alpha(case.y, case.family, [1, 0, 0.35])[0.35]
    assert among.params == pytest.approx(alone.params, rel=1e-9)


def test_one_wild_value_leaves_the_bulk_its_density(case):
    if case.family.domain == "bounded":
        y, wild = case.y, 1 - 1e-12
    else:
        y, wild = case.y, 1e15
    clean = dpd.fit_distribution(y, case.family, alpha=0.5)
    dirty = dpd.fit_distribution(np.r_[y, wild], case.family, alpha=0.5)
    assert dirty.cdf(y) == pytest.approx(clean.cdf(y), abs=0.01)
