"""The distributions and selection pages, run without a browser."""

import numpy as np
import pandas as pd
import pytest

import dpd_core as dpd
from dpd_app import distributions
from dpd_app.selection import comparison, views
from tests.app.helpers import frame, run, upload


def readouts(app):
    return {readout["label"]: readout["value"] for readout in frame(app)["readouts"]}


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception


def test_selection_opens_on_the_cauchy_example_with_the_librarys_table():
    app = run("selection", every_alpha=True)
    y = dpd.simulate_sample("cauchy", n=100, seed=1).y
    models = ["narrow-normal", "normal", "student-t"]
    expected = dpd.fic(y, dpd.TrimmedMean(0.2), models, np.arange(21) / 20).table
    assert app.dataframe[0].value.root_fic.tolist() == pytest.approx(expected.root_fic.tolist())
    assert next(iter(frame(app)["sliders"])) == "trim"


@pytest.mark.parametrize(
    ("focus", "view"), list(zip(comparison.FOCI, 3 * [*views.VIEWS], strict=False))
)
def test_each_focus_and_view(focus, view):
    app = run("selection", source="example", example="strikes", focus=focus, selection_view=view)
    assert " wins: the " in frame(app)["sentence"]


def test_the_health_score_preset_uses_bounded_models():
    app = run("selection", models=["normal"])
    press(app, "Health score (simulated), MAD")
    table = app.dataframe[0].value
    assert {"Beta", "Log-polynomial 3"} <= set(table.model)
    assert table.alpha.max() == 0.5
    assert "median absolute deviation" in frame(app)["sentence"]


def test_one_sided_outliers_show_both_targets():
    app = run("selection")
    press(app, "One-sided outliers: two targets")
    assert readouts(app)["Truth with outliers"].startswith("0.16")
    assert readouts(app)["Truth without outliers"].startswith("0.00")
    assert "robust fits to the bulk say" in frame(app)["sentence"]


def test_two_groups_and_the_stability_of_their_ranking():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"size": rng.normal(size=80), "site": ["north", "*south*"] * 40})
    app = run("selection")
    upload(app, table.to_csv(index=False).encode())
    app.session_state["settings"] |= {"group": "site", "focus": "Mean", "models": ["normal"]}
    app.session_state["settings"] |= {"selection_view": "Best fit", "largest_alpha": 0.5}
    press(app, "Rank 100 resamples")
    assert "difference in mean (site = *south* minus site = north)" in frame(app)["sentence"]
    ranked = app.dataframe[0].value.set_index("model").estimate
    assert ranked["Nonparametric"] == pytest.approx(table["size"].diff()[1::2].mean())
    assert app.dataframe[1].value.to_numpy().sum() == pytest.approx(1)


def test_distributions_say_when_the_model_is_wrong():
    app = run("distributions", source="example", example="doctor_visits", family="poisson")
    assert "fits poorly" in frame(app)["sentence"]


@pytest.mark.parametrize("view", distributions.VIEWS)
def test_distributions_of_newcombs_data(view):
    app = run("distributions", source="example", example="newcomb", distributions_view=view)
    assert "sets aside 2 values" in frame(app)["sentence"]
    assert readouts(app)["Robust fit"] == "location 27.64, scale 5.05"
    app.session_state["outliers"] = True
    assert app.run().dataframe[1].value.y.tolist() == [-44, -2]
