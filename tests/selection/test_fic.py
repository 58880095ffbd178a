import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import dpd_core as dpd
from dpd_core.distributions.minimise import Minimiser

MEDIAN = dpd.Quantile(0.5)


@pytest.fixture
def rng():
    return np.random.default_rng(4)


def by_hand(y, alpha):
    """For the 20% trimmed mean and the normal model: b, v_pm/n, v_np/n and κ/n."""
    model = dpd.fit_distribution(y, "normal", alpha)
    parametric = model.influence(y)["loc"].to_numpy()
    winsorised = np.asarray(stats.mstats.winsorize(y, (0.2, 0.2)))
    nonparametric = (winsorised - winsorised.mean()) / 0.6
    influences = parametric, nonparametric, parametric - nonparametric
    bias = model.params["loc"] - stats.trim_mean(y, 0.2)
    return np.array([bias, *(np.mean(values**2) / y.size for values in influences)])


@pytest.mark.parametrize("n", [100, 5000])
@pytest.mark.parametrize("two_groups", [False, True])
def test_the_table_follows_the_formulas(rng, n, two_groups):
    y, versus = rng.gamma(4, size=n), rng.gamma(2, size=n // 2) if two_groups else None
    ranking = dpd.fic(y, dpd.TrimmedMean(0.2), ["normal"], [0, 0.5], versus=versus)
    table = ranking.table
    for row in table[table.model == "normal"].itertuples():
        other = by_hand(versus, row.alpha) * [-1, 1, 1, 1] if two_groups else 0
        b, v_pm, v_np, kappa = by_hand(y, row.alpha) + other
        expected = b, np.sqrt(v_pm), np.sqrt(max(0, b**2 - kappa) + v_pm)
        assert (row.bias, row.se, row.root_fic) == pytest.approx(expected, rel=1e-4)

    assert list(table) == ["model", "alpha", "estimate", "bias", "se", "root_fic", "weight"]
    assert table.root_fic.is_monotonic_increasing
    assert table.root_fic[table.model == "nonparametric"].item() == pytest.approx(np.sqrt(v_np))
    weights = np.where(table.model == "normal", 0.5, 1) * np.exp(-(table.root_fic**2) / v_np)
    assert table.weight.tolist() == pytest.approx((weights / weights.sum()).tolist())
    assert ranking.average.estimate == pytest.approx(table.weight @ table.estimate)
    assert ranking.best.estimate == table.estimate[0]


def test_estimated_variances_match_monte_carlo_under_a_wrong_model(rng):
    tables = [
        dpd.fic(rng.gamma(3, size=400), dpd.MAD(), ["normal"], [0.5]).table for _ in range(400)
    ]
    for _, rows in pd.concat(tables).groupby("model"):
        assert np.mean(rows.se**2) == pytest.approx(rows.estimate.var(), rel=0.25)


def test_intervals_cover_after_selection(rng):
    truth = stats.gamma(1.3)
    rankings = [
        dpd.fic(truth.rvs(100, random_state=rng), MEDIAN, ["exponential"], [0]) for _ in range(300)
    ]
    for answers in [r.best for r in rankings], [r.average for r in rankings]:
        low, high = np.transpose([answer.interval for answer in answers])
        assert np.mean((low < truth.median()) & (truth.median() < high)) >= 0.92


def test_another_focus_refits_nothing(rng, monkeypatch):
    y = rng.standard_cauchy(100)
    candidates, expected = dpd.Candidates(y), dpd.fic(y, dpd.TrimmedMean(0.38)).table
    monkeypatch.delattr(Minimiser, "descend")
    candidates.rank(dpd.MAD())
    pd.testing.assert_frame_equal(candidates.rank(dpd.TrimmedMean(0.38)).table, expected)


@pytest.mark.parametrize("focus", [dpd.TrimmedMean(0.45), dpd.Quantile(0.9), dpd.MAD(), dpd.IQR()])
@pytest.mark.parametrize("factor", [1e-6, 1e6])
def test_rounded_data_in_other_units_and_order(rng, focus, factor):
    y = np.round(rng.normal(size=150), 1)
    tables = [dpd.fic(values, focus, alphas=[0, 0.5]).table for values in (y, factor * y[::-1])]
    assert tables[0].model.tolist() == tables[1].model.tolist()
    for column in "estimate", "root_fic":
        assert tables[1][column].to_numpy() / factor == pytest.approx(tables[0][column], rel=1e-5)


def test_models_suit_the_support(rng):
    y = rng.beta(2, 2, 50)
    assert dpd.suitable_models(y)[0] == dpd.suitable_models(3 * y, (0, 3))[0] == "beta"
    assert dpd.suitable_models(3 * y) == dpd.suitable_models(y / 1e6)
    assert "gamma" in dpd.suitable_models(3 * y, (0, None))
    assert "gamma" not in dpd.suitable_models(y - 0.5)
    assert "poisson" in dpd.suitable_models(np.round(9 * y))


def test_every_candidate_is_ranked_or_listed_with_its_reason(rng):
    y = np.r_[np.zeros(4), rng.exponential(size=100)]
    ranking = dpd.fic(y, dpd.Mean(), ["exponential", "gamma", "cauchy", "beta"], [0, 0.5])
    assert sorted(ranking.table.model) == ["exponential", "exponential", "nonparametric"]
    reasons = ranking.skipped.groupby("model").reason.first()
    assert len(ranking.skipped) == 6
    assert "4 of 104 are 0" in reasons["gamma"]
    assert "no finite mean" in reasons["cauchy"]
    assert "needs a support" in reasons["beta"]
    assert "Not ranked: gamma at α = 0 to 0.5" in repr(ranking)


def test_alphas_without_a_variance_are_not_ranked(rng):
    ranking = dpd.fic(rng.gamma(0.4, size=400), MEDIAN, ["gamma"])
    assert ranking.table.alpha.max() <= 0.4
    assert ranking.skipped.reason.str.contains("too steep").all()


@pytest.mark.parametrize("focus", [MEDIAN, dpd.TrimmedMean(0.2), dpd.MAD(), dpd.IQR(), dpd.Mean()])
def test_mostly_zeros_rank_no_collapsed_fit(rng, focus):
    ranking = dpd.fic(np.r_[np.zeros(170), rng.gamma(2, size=30)], focus)
    assert "85% of the values" in ranking.notes[0]
    assert (ranking.table.se[ranking.table.model != "nonparametric"] > 1e-3).all()
    assert ranking.table.weight.sum() == pytest.approx(1)
    assert ranking.skipped.reason.str.contains("collapses").any()


def test_a_variance_lost_to_rounding_is_not_ranked():
    y = 1e15 + 10 * np.random.default_rng(0).normal(size=50)
    ranking = dpd.fic(y, dpd.TrimmedMean(0.2), ["gamma"], np.arange(21) / 20)
    assert ranking.table.root_fic.notna().all()


def test_an_unseen_tail_keeps_an_interval(rng):
    ranking = dpd.fic(rng.normal(size=100), dpd.Exceedance(4))
    assert ranking.best.interval == pytest.approx((0, 0.03))


def test_it_says_when_the_robust_fits_agree_against_the_winner(rng):
    y = rng.normal(size=400)
    assert dpd.fic(y, dpd.TrimmedMean(0.2)).robust_consensus is None
    y[:40] += 8
    ranking = dpd.fic(y, dpd.TrimmedMean(0.2))
    assert ranking.robust_consensus == pytest.approx(y[40:].mean(), abs=0.06)
    assert "outliers included" in ranking.notes[-1]


def test_wrong_models_on_clean_skewed_data_are_no_consensus(rng):
    ranking = dpd.fic(rng.gamma(2, size=3000) - 1, dpd.Mean())
    assert ranking.robust_estimate < ranking.best.estimate - 0.2
    assert ranking.robust_consensus is None


@pytest.mark.parametrize("seed", range(4))
def test_a_long_tail_is_not_taken_for_outliers_that_explain_the_gap(seed):
    candidates = dpd.Candidates(np.random.default_rng(seed).gumbel(size=300))
    for focus in dpd.TrimmedMean(0.2), dpd.Mean(), dpd.Quantile(0.9):
        assert candidates.rank(focus).robust_consensus is None


def test_a_skewed_bulk_has_a_consensus_despite_wrong_models(rng):
    y = rng.gamma(3, size=2000)
    y[:200] += 20
    clean = stats.trim_mean(y[200:], 0.2)
    assert dpd.fic(y, dpd.TrimmedMean(0.2)).robust_consensus == pytest.approx(clean, abs=0.1)


@pytest.mark.parametrize("focus", [MEDIAN, dpd.TrimmedMean(0.49)])
def test_an_interval_reaches_the_next_tied_value_if_chance_could(focus):
    low, high = dpd.fic(np.repeat([0, 0.1, 0.2, 0.3], [200, 288, 312, 200]), focus).best.interval
    assert low <= 0.1 < 0.2 <= high


def test_an_interval_for_a_median_stays_within_the_data(rng):
    y = rng.normal(size=200) + np.resize([0, 20], 200)
    ranking = dpd.fic(y, MEDIAN)
    assert y.min() <= ranking.best.interval[0] < 2 < 18 < ranking.best.interval[1] <= y.max()
    assert ranking.table.se[ranking.table.model == "nonparametric"].item() < 10


def test_a_quantile_beyond_the_data_is_noted(rng):
    y = rng.normal(size=100)
    assert "cannot check" in dpd.fic(y, dpd.Quantile(0.995)).notes[0]
    assert dpd.fic(y, dpd.Quantile(0.9)).notes == []


def test_the_printed_estimates_show_their_differences(rng):
    assert "100000000.0" in repr(dpd.fic(1e8 + 0.05 + rng.normal(0, 0.1, 100), MEDIAN, ["normal"]))


def test_win_shares_are_seeded_and_report_progress(rng):
    candidates = dpd.Candidates(rng.exponential(size=200), ["exponential", "normal"], [0])
    seen = []
    shares = dpd.win_shares(candidates, MEDIAN, resamples=20, progress=seen.append)
    assert seen == pytest.approx(np.arange(1, 21) / 20)
    assert shares.sum() == pytest.approx(1)
    assert shares["normal"] < shares["exponential"]
    pd.testing.assert_series_equal(shares, dpd.win_shares(candidates, MEDIAN, resamples=20))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.lists(st.floats(0, 1e9) | st.integers(0, 3) | st.floats(), min_size=3, max_size=12),
    st.sampled_from([MEDIAN, dpd.TrimmedMean(0.3), dpd.MAD(), dpd.StdDev(), dpd.Exceedance(1)]),
)
def test_any_numbers_give_a_finite_table_or_a_message(y, focus):
    try:
        ranking = dpd.fic(y, focus, alphas=[0, 0.5])
    except dpd.InputError:
        return
    assert np.isfinite(ranking.table.drop(columns=["model", "alpha"])).all(axis=None)
    assert np.isfinite(ranking.average.interval).all()
