"""Studies, against loops written out by hand and against theory."""

import multiprocessing
import sys
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from types import ModuleType

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import dpd_core as dpd
from dpd_core.distributions.catalogue import get_family
from dpd_core.studies import trimming
from dpd_core.studies.curves import published_study

CURVES = dpd.CurveStudy(n=60, shares=[0, 0.2], alphas=[0.5])
SELECTION = dpd.SelectionStudy(shares=[0, 0.1], models=["normal", "student-t"], alphas=[0, 0.5])


def row(result, estimator, share):
    table = result.table
    return table[(table.estimator == estimator) & (table.share == share)].iloc[0]


def test_a_curve_study_is_the_loop_that_one_would_write():
    result = dpd.run_study(CURVES, 6, seed=3)
    errors, covered = [], []
    for seed in result.runs.seed.unique():
        data = dpd.simulate_curve(n=60, share=0.2, seed=seed)
        fit = dpd.fit_spline(data.x, data.y, alpha=0.5)
        x = np.linspace(data.x.min(), data.x.max(), 101)
        errors.append(np.linalg.norm(fit.predict(x) - data.truth(x)) / np.sqrt(101))
        lower, upper = fit.band(x)
        covered.append(np.mean((lower < data.truth(x)) & (data.truth(x) < upper)))
    fixed = row(result, "fixed alpha", 0.2)
    assert len(errors) == fixed.samples == 6
    assert [fixed.error, fixed.error_se] == pytest.approx([np.mean(errors), stats.sem(errors)])
    assert fixed.coverage == pytest.approx(np.mean(covered))
    assert row(result, "least squares", 0.2).error > 2 * fixed.error


def test_a_selection_study_is_the_loop_that_one_would_write():
    result = dpd.run_study(SELECTION, 8)
    winners = [
        dpd.fic(
            SELECTION.sample(0.1, seed).y,
            dpd.TrimmedMean(0.2), ["normal", "student-t"], [0, 0.5],
        ).best
        for seed in result.runs.seed.unique()
    ]  # fmt: skip
    estimates = np.array([winner.estimate for winner in winners])
    assert row(result, "FIC winner", 0.1).clean_error == pytest.approx(np.mean(estimates**2) ** 0.5)
    for model in ("nonparametric", "normal", "student-t"):
        assert row(result, model, 0.1).model_wins == np.mean([w.model == model for w in winners])
    assert result.table.groupby("share").wins.sum().tolist() == pytest.approx([1, 1])


def test_the_error_of_a_normal_mean_and_its_error_bar_follow_theory():
    study = dpd.SelectionStudy(law="normal", focus=dpd.Mean(), models=[], shares=[0, 0.1])
    result = dpd.run_study(study, 250)
    clean, dirty = (row(result, "nonparametric", share) for share in (0, 0.1))
    assert clean.error == pytest.approx(0.1, abs=3 * clean.error_se)
    assert clean.error_se == pytest.approx(0.1 / np.sqrt(2 * 250), rel=0.3)
    assert clean.coverage == pytest.approx(0.95, abs=0.04)
    assert dirty.error == pytest.approx(np.sqrt((1 + 0.1 * 0.9 * 8**2) / 100), rel=0.15)
    assert [dirty.target, dirty.clean_target] == pytest.approx([0.8, 0], abs=0.005)


def test_the_published_fits_stay_pulled_until_the_scale_is_estimated():
    def errors(scale):
        table = dpd.run_study(published_study("spline", scale), 3).table
        return table[table.share == 0.25].set_index("alpha").error

    fixed, estimated = errors(1.0), errors("auto")
    assert fixed[0.1] == pytest.approx(0.46, abs=0.1)
    assert fixed[1] == pytest.approx(0.11, abs=0.07)
    assert estimated[0.1] < 0.06


def test_every_executor_gives_the_same_numbers(monkeypatch):
    # Page tests leave a page as the main module, which spawned workers would run again.
    monkeypatch.setitem(sys.modules, "__main__", ModuleType("__main__"))
    spawn = multiprocessing.get_context("spawn")
    with ThreadPoolExecutor(3) as threads, ProcessPoolExecutor(2, spawn) as processes:
        for study in (CURVES, SELECTION):
            alone = dpd.run_study(study, 4, seed=7).runs
            assert alone.equals(dpd.run_study(study, 4, seed=7, executor=processes).runs)
            assert alone.equals(dpd.run_study(study, 4, seed=7, executor=threads, in_flight=3).runs)
            assert not alone.iloc[:, 5].equals(dpd.run_study(study, 4, seed=8).runs.iloc[:, 5])


def test_a_partial_result_is_a_smaller_study():
    partial = []
    assert dpd.run_study(SELECTION, 5, progress=partial.append).complete
    assert [result.done for result in partial] == [1, 2, 3, 4, 5]
    assert not partial[2].complete
    pd.testing.assert_frame_equal(partial[2].table, dpd.run_study(SELECTION, 3).table)
    assert "1 of 5 repeats" in repr(partial[0])


def test_stopping_cancels_what_was_handed_out():
    class Stalling(Executor):
        """Answers the first repeat and no more."""

        def submit(self, function, *arguments):
            futures.append(Future())
            if len(futures) <= 2:
                futures[-1].set_result(function(*arguments))
            return futures[-1]

    futures = []
    for _ in dpd.iter_study(SELECTION, 1000, executor=Stalling(), in_flight=4):
        break
    assert [future.cancelled() for future in futures] == [False, False, True, True, True]


def test_what_cannot_be_measured_is_counted_and_said():
    fixed_df = get_family("student-t", {"df": 4})
    study = dpd.SelectionStudy(focus=dpd.Mean(), models=["gamma", fixed_df], shares=0, alphas=0)
    result = dpd.run_study(study, 2)
    assert result.table.error.isna().all()
    assert "has no mean" in result.notes[0]
    assert "No estimate from gamma on" in result.notes[-1]
    assert [row(result, name, 0).samples for name in ("gamma", fixed_df.name)] == [0, 2]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: dpd.run_study(CURVES, 10**9), "allows about"),
        (lambda: dpd.iter_study(CURVES, 100, budget=1), "allows about"),
        (lambda: dpd.run_study(CURVES, 0), "repeats"),
        (lambda: dpd.run_study(CURVES, 2.5), "repeats"),
        (lambda: dpd.run_study(CURVES, seed=-1), "seed"),
        (lambda: dpd.run_study("wave"), "study"),
        (lambda: dpd.CurveStudy(shares=[]), "shares"),
        (lambda: dpd.CurveStudy(shares=[10]), "shares"),
        (lambda: dpd.CurveStudy(n=3), "n must"),
        (lambda: dpd.CurveStudy(curve="zigzag"), "curve"),
        (lambda: dpd.CurveStudy(scale=-1), "scale"),
        (lambda: dpd.CurveStudy(method="kernel", smoothing=0), "bandwidth"),
        (lambda: dpd.SelectionStudy(focus="median"), "focus"),
        (lambda: dpd.SelectionStudy(models=["gauss"]), "family"),
    ],
)
def test_a_bad_request_is_refused_before_any_work(call, message):
    with pytest.raises(dpd.InputError, match=message):
        call()


@pytest.mark.parametrize("df", [1, 3, np.inf])
def test_trimmed_means_agree_with_scipy(df):
    samples, means = trimming.student_samples(df, 200, 0), trimming.trimmed_means(df, 200)
    assert stats.kstest(samples.ravel(), stats.t(df).cdf).pvalue > 0.01
    for cut in (0, 20, 25):
        assert means[:, cut] == pytest.approx(stats.trim_mean(samples, cut / 100, axis=1))
    assert means[:, -1] == pytest.approx(np.median(samples, axis=1))
