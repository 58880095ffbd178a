"""The lab's page, its background jobs and its workers, without a browser."""

import os
import time

import pytest

import dpd_core as dpd
from dpd_app.lab import findings, jobs, workers
from tests.app.test_pages import frame, run

SMALL = {"study_repeats": 10, "study_shares": [0.0, 0.2], "study_alphas": [0.5]}


def until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def watch(app):
    return app.session_state["study watch"]


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception


def order(seed, repeats=1000):
    return jobs.Order(dpd.SelectionStudy(shares=[0], models=["normal"]), repeats, seed)


def test_the_lab_opens_on_the_published_experiment_which_the_estimated_scale_mends():
    def error(info):
        return float(info["readouts"][1]["value"])

    fixed, estimated = frame(run("lab")), frame(run("lab", lab_scale="Estimated"))
    assert "fixed at 1" in fixed["sentence"]
    assert error(estimated) < 0.05 < 0.2 < error(fixed)


def test_a_study_on_the_page_is_its_printed_script():
    app = run("lab", lab="curves", **SMALL)
    until(lambda: not watch(app.run()).active)
    script = next(code.value for code in app.code if "run_study" in code.value)
    exec(script, scope := {})
    assert scope["result"].runs.equals(watch(app).result.runs)
    assert "With 20% outliers" in frame(app)["sentence"]


def test_stop_holds_the_result_and_a_newer_design_ends_the_older():
    app = run("lab", lab="selection", fic_study_repeats=1000, fic_study_seed=5)
    until(lambda: watch(app.run()).result)
    press(app, "Stop")
    first, done = watch(app).job, watch(app).result.done
    until(lambda: not first.running)
    assert watch(app.run()).result.done == done < 1000
    press(app, "Continue")
    until(lambda: watch(app.run()).result.done > done + 1)

    next(box for box in app.selectbox if box.label == "Focus").set_value("median").run()
    until(lambda: not first.running)
    assert not first.result.complete
    assert watch(app).job.order.study.focus == dpd.Quantile(0.5)
    watch(app).stop()


def test_the_repeat_button_opens_the_published_design():
    app = run("lab")
    press(app, "Repeat it many times")
    watch(app).stop()
    assert watch(app).job.order.study == dpd.studies.curves.published_study("spline")


def test_a_link_cannot_order_more_than_the_budget():
    app = run("lab", lab="curves", study_method="kernel", study_n=2000, study_repeats=1000)
    watch(app).stop()
    asked = watch(app).job.order
    assert asked.repeats * len(asked.study.shares) * asked.study.seconds <= jobs.BUDGET
    assert any(f"Cut to {asked.repeats}" in caption.value for caption in app.caption)


def test_users_share_a_study_and_one_stopping_does_not_stop_the_other():
    one, other = jobs.Watch(order(1, 50)), jobs.Watch(order(1, 50))
    assert one.job is other.job
    one.refresh()
    one.stop()
    until(lambda: other.refresh() or not other.active)
    assert other.result.complete
    assert one.result is None or not one.result.complete


def test_a_short_study_overtakes_a_long_one_which_pauses_when_nobody_looks(monkeypatch):
    long, short = jobs.Watch(order(2, 20_000)), jobs.Watch(order(3, 5))
    until(lambda: long.refresh() or short.refresh() or not short.active)
    monkeypatch.setattr(jobs, "PATIENCE", 0.1)
    until(lambda: not long.job.running)
    assert long.job.result.done < 5000


def test_a_failed_study_says_so_and_can_start_again(monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(jobs._POOL, "submit", None)
        failing = jobs.Watch(order(4, 2))
        until(lambda: failing.refresh() or failing.failed)
        until(lambda: not failing.job.running)
    failing.resume()
    until(lambda: failing.refresh() or not failing.active)
    assert failing.result.complete


def test_a_worker_is_another_process_and_is_replaced_when_it_dies():
    with workers.Workers(1) as pool:
        first = pool.submit(os.getpid).result()
        with pytest.raises(ZeroDivisionError):
            pool.submit(divmod, 1, 0).result()
        assert pool.submit(os.getpid).result() == first != os.getpid()
        assert pool.submit(os._exit, 1).exception()
        assert pool.submit(os.getpid).result() != first


@pytest.mark.parametrize(
    ("study", "views"),
    [
        (dpd.CurveStudy(shares=[0, 0.5], kind="stuck", n=20), findings.CURVE_VIEWS),
        (dpd.CurveStudy(shares=0.1, alphas=1, method="kernel"), findings.CURVE_VIEWS),
        (dpd.SelectionStudy(shares=[0, 0.25]), findings.SELECTION_VIEWS),
        (dpd.SelectionStudy(shares=0, focus=dpd.Mean(), models=[]), findings.SELECTION_VIEWS),
        (
            dpd.SelectionStudy(law="gamma", kind="two-sided", models=["gamma"], shares=0.25),
            findings.SELECTION_VIEWS,
        ),
    ],
)
def test_every_view_reads_well_from_the_first_repeat(study, views):
    for result in dpd.iter_study(study, 2):
        for view, _ in views.values():
            shown = view(result)
            assert shown.figure.data
            assert shown.sentence.endswith(".")
            assert "nan" not in shown.sentence
