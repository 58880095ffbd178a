"""The pages' scripts, run without a browser."""

import pandas as pd
import pytest

import dpd_core as dpd
from tests.app.helpers import frame, run, upload


@pytest.mark.parametrize("example", ["motor", "engel", "nile", "co2", "newcomb"])
def test_curves_of_the_examples(example):
    info = frame(run("curves", source="example", example=example, band=True))
    assert "least squares" in info["sentence"].lower()
    assert list(info["sliders"]) == ["alpha", "lam", "bandwidth"]


@pytest.mark.parametrize("method", ["Both", "Kernel"])
@pytest.mark.parametrize("view", ["Sensitivity", "Cross-validation"])
def test_tuning_views(view, method):
    info = frame(run("curves", curves_view=view, method=method, curves_alpha=0.5))
    assert info["sentence"].endswith(".")
    assert info["sliders"]["alpha"]["text"] == "0.5"


def test_the_opening_view_shows_robustness_paying():
    readouts = frame(run("curves"))["readouts"][1:]
    spline, spline_twin, kernel, kernel_twin = (float(readout["value"]) for readout in readouts)
    assert 2 * max(spline, kernel) < min(spline_twin, kernel_twin)


def test_outliers_are_listed_by_their_line_in_the_file_and_tuning_starts_afresh():
    data = dpd.simulate_curve(n=80, share=0, seed=6)
    table = pd.DataFrame({"x": data.x, "y": data.y})
    table.loc[3, "y"], table.loc[40, "y"] = None, 50
    app = run("curves", curves_alpha=1.0)
    upload(app, table.to_csv(index=False).encode())
    app.session_state["outliers"] = True
    app.run()
    assert app.dataframe[0].value[["row", "y"]].to_numpy().tolist() == [[42, 50]]
    assert "Dropped 1 of 80" in app.info[0].value
    assert "curves_alpha" not in app.session_state["settings"]


def test_a_file_without_numbers_is_refused():
    app = run("data")
    upload(app, b"name,town\nAda,London\nEmmy,Erlangen\n")
    assert "no column of numbers" in app.error[0].value
    assert frame(app)["sentence"].startswith("Simulated")


def test_stored_values_that_make_no_sense_give_way_to_defaults():
    wrong = {"source": "file", "curve_n": 10**9, "curve_seed": "x", "curves_alpha": float("nan")}
    assert frame(run("curves", **wrong)) == frame(run("curves"))


@pytest.mark.parametrize("example", dpd.EXAMPLES)
@pytest.mark.parametrize("shape", ["xy", "one"])
def test_data_page_previews_each_example(example, shape):
    app = run("data", source="example", example=example, shape=shape)
    assert frame(app)["sentence"].startswith(dpd.EXAMPLES[example].title)
    assert dpd.EXAMPLES[example].credit in app.caption[0].value
