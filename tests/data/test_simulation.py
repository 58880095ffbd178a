import pickle

import numpy as np
import pytest
from scipy import integrate, stats

import dpd_core as dpd


@pytest.mark.parametrize("kind", dpd.CONTAMINATIONS)
@pytest.mark.parametrize("law", ["normal", "gamma", "two-modes", "health-score"])
def test_samples_follow_their_stated_laws(law, kind):
    sample = dpd.simulate_sample(law, n=4000, share=0.2, kind=kind, seed=5)
    points = np.quantile(sample.y, np.linspace(0.01, 0.99, 40))
    for values, truth in [
        (sample.y, sample.contaminated),
        (sample.y[~sample.is_outlier], sample.clean),
    ]:
        observed = stats.ecdf(values).cdf.evaluate(points + 1e-9)
        assert observed == pytest.approx(truth.cdf(points + 1e-9), abs=0.03)


@pytest.mark.parametrize("law", [name for name in dpd.LAWS if name != "health-score"])
def test_pdf_cdf_and_ppf_agree(law):
    truth = dpd.simulate_sample(law, share=0.1, kind="clustered", size=3).contaminated
    levels = np.array([0.05, 0.5, 0.93])
    quantiles = truth.ppf(levels)
    assert truth.cdf(quantiles) == pytest.approx(levels)
    grid = np.linspace(quantiles[0], quantiles[2], 4001)
    assert integrate.simpson(truth.pdf(grid), x=grid) == pytest.approx(0.88, abs=1e-4)


def test_health_scores_are_eighths_from_0_to_3():
    sample = dpd.simulate_sample("health-score", n=799)
    assert sample.clean.support == (0, 3)
    assert set(sample.y * 8) <= set(range(25))
    assert stats.skew(sample.y) > 0.3


@pytest.mark.parametrize("kind", dpd.CONTAMINATIONS)
def test_more_contamination_moves_only_the_new_outliers(kind):
    less, more = (dpd.simulate_curve(share=share, kind=kind, seed=2) for share in (0.1, 0.25))
    assert (less.is_outlier.sum(), more.is_outlier.sum()) == (20, 50)
    assert np.array_equal(less.x, more.x)
    assert np.array_equal(less.y != more.y, more.is_outlier & ~less.is_outlier)


def test_noise_and_outlier_size_are_as_asked():
    data = dpd.simulate_curve("parabola", n=5000, noise=0.1, share=0.25, size=20)
    errors = data.y - data.x**2
    assert errors[~data.is_outlier].std() == pytest.approx(0.1, rel=0.05)
    assert errors[data.is_outlier].mean() == pytest.approx(2, rel=0.01)


@pytest.mark.parametrize(
    "wrong", [{"n": 0}, {"n": 10**9}, {"n": 20.5}, {"share": 2}, {"kind": "odd"}, {"seed": -1}]
)
@pytest.mark.parametrize("simulate", [dpd.simulate_curve, dpd.simulate_sample])
def test_wrong_arguments_are_named(simulate, wrong):
    with pytest.raises(dpd.InputError, match=next(iter(wrong))):
        simulate(**wrong)


@pytest.mark.parametrize("name", dpd.EXAMPLES)
def test_examples_hold_their_stated_columns(name):
    example, frame = dpd.EXAMPLES[name], dpd.load_example(name)
    assert frame[example.y].dtype.kind in "if"
    assert example.x is None or frame[example.x].dtype.kind in "ifM"


@pytest.mark.parametrize("kind", dpd.CONTAMINATIONS)
def test_samples_survive_pickling_with_their_truth(kind):
    curve = dpd.simulate_curve(kind=kind)
    sample = dpd.simulate_sample("health-score", share=0.1, kind=kind)
    curve_copy, sample_copy = pickle.loads(pickle.dumps((curve, sample)))
    assert curve_copy.truth(0.3) == curve.truth(0.3)
    assert sample_copy.contaminated.ppf(0.95) == sample.contaminated.ppf(0.95)
