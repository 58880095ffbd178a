"""The downloads of each page. The script is run, and compared with what the page holds."""

import csv
import io
import runpy
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest

import dpd_core as dpd
from dpd_app import export
from dpd_app.export.report import report
from dpd_app.export.script import script
from dpd_app.export.tables import to_csv
from dpd_app.version import version
from dpd_core.plots.style import rounded
from tests.app.helpers import choose, frame, run, upload

NAME = 'it\'s <b>mine & "yours".csv'
WHEN, LEVEL, SITE = "=1+1", "</script><img src=x> '''\"\"\" \\", "spline_fit"
SITES = ["@SUM(A1)", "'); raise SystemExit('"]


def awkward_file():
    sample = dpd.simulate_curve("sine", n=150, share=0.08, seed=4)
    days = pd.date_range("2023-01-01", periods=150, freq="36h")
    table = pd.DataFrame({WHEN: days, LEVEL: np.exp(sample.y), SITE: SITES * 75})
    table.loc[[3, 10], LEVEL] = np.nan, -999
    return table.sample(frac=1, random_state=0).to_csv(index=False, sep=";", decimal=",").encode()


@pytest.fixture
def take(monkeypatch, tmp_path, capsys):
    """Gives a page's export, with what its chart says and what its script defines and prints."""
    offered = []
    monkeypatch.setattr(export, "offer", lambda result, *view: offered.append(result))
    monkeypatch.chdir(tmp_path)

    def taken(page, file=None, **settings):
        app = run(page)
        if file:
            (tmp_path / NAME).write_bytes(file)
            upload(app, file, NAME)
        # Twice, because a change of data returns the tuning to automatic.
        choose(choose(app, **settings), **settings)
        result = offered[-1]
        (tmp_path / "repeat.py").write_text(script(result), "utf-8")
        result.names = runpy.run_path("repeat.py")
        result.printed, result.shown = capsys.readouterr().out, frame(app)
        return result

    return taken


def table(result, name):
    content = to_csv(result.files()[name][1]())
    return pd.read_csv(io.BytesIO(content))


PREPARED = {"file_missing": ["-999"], "file_log_y": True}
FILTERED = {"file_filter": WHEN, f"file_keep_{WHEN}_to": "2023-07-01"}


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"curve_share": 0.3, "curves_alpha": 0.1, "curves_lam": 1e-4, "order": 1, "degree": 1},
        {"source": "example", "example": "motor", "twins_tune": True, "kernel": "tricube"},
        {"source": "example", "example": "newcomb", "band_kind": "prediction"},
        {"file": awkward_file(), **PREPARED, **FILTERED},
        {"file": awkward_file(), "file_filter": SITE, f"file_keep_{SITE}": SITES[1:]},
    ],
    ids=["opening", "by hand", "varying noise", "row number", "logs", "one site"],
)
def test_curves(take, settings):
    result = take("curves", **settings)
    rows, grid, spline = table(result, "rows"), table(result, "grid"), result.names["spline"]
    assert rows["row"].tolist() == result.names["frame"].index.tolist()
    for method in "spline", "kernel":
        fitted = rows.filter(like=f"{method}_fit").iloc[:, -1]
        np.testing.assert_allclose(fitted, result.names[method].fitted, rtol=1e-9)
    np.testing.assert_allclose(rows["spline_weight"], spline.weights, atol=1e-9)
    np.testing.assert_array_equal(rows["spline_outlier"], spline.is_outlier)
    lower = np.where(np.isnan(spline.fitted), np.nan, result.names["lower"])
    np.testing.assert_allclose(rows.filter(like="spline_lower").squeeze(), lower, rtol=1e-9)
    x = pd.to_datetime(grid.iloc[:, 0]) if "file" in settings else grid.iloc[:, 0]
    np.testing.assert_allclose(grid["spline_fit"], spline.predict(x), rtol=1e-9)

    lines = [line for line in result.printed.splitlines() if "robust:" in line or "ares:" in line]
    errors = [rounded(float(line.split()[-1])) for line in lines]
    assert errors == [readout["value"] for readout in result.shown["readouts"][1:5]]


def counts_file():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=300), "dose": rng.random(300)})
    return frame.assign(hits=rng.poisson(3 + 5 * frame.dose)).to_csv(index=False).encode()


@pytest.mark.parametrize("second", [None, "dose"])
@pytest.mark.parametrize("method", ["Spline", "Kernel"])
def test_counts_and_surfaces(take, second, method):
    settings = {"file_x": "day", "file_y": "hits", "file_x2": second, "curve_family": "poisson"}
    result = take("curves", file=counts_file(), method=method, **settings)
    fit, grid = result.names[method.lower()], table(result, "grid")
    assert (fit.family, fit.predictors) == ("poisson", 2 if second else 1)
    np.testing.assert_allclose(table(result, "rows")[f"{fit.method}_fit"], fit.fitted, rtol=1e-9)
    x = grid.iloc[:, : fit.predictors].assign(day=pd.to_datetime(grid.day, format="ISO8601"))
    np.testing.assert_allclose(grid[f"{fit.method}_fit"], fit.predict(x), rtol=1e-6)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"densities_alpha": 0.6, "densities_smoothness": 2, "densities_bins": 20},
        {"source": "example", "example": "strikes", "densities_bins": 11},
        {"file": awkward_file(), "bounded": True, "support_low": -1000},
    ],
    ids=["opening", "by hand", "whole numbers", "bounds"],
)
def test_densities(take, settings):
    result = take("densities", **settings)
    grid, rows = table(result, "grid"), table(result, "rows")
    for name in "penalized", "root_unroot_spline", "root_unroot_kernel":
        repeated = result.names[name].pdf(grid.iloc[:, 0])
        np.testing.assert_allclose(grid[f"{name}_density"], repeated, rtol=1e-7, atol=1e-12)
    spline = result.names["root_unroot_spline"]
    assert rows["set_aside"].sum() == spline.spikes()["count"].sum() + spline.left_out


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"family": "student-t", "fixed": ["df"], "fixed_df": 4.0, "distributions_alpha": 0.5},
        {"source": "example", "example": "doctor_visits", "family": "poisson"},
        {"file": awkward_file(), **PREPARED},
    ],
    ids=["opening", "fixed", "counts", "logs"],
)
def test_distributions(take, settings):
    result = take("distributions", **settings)
    robust, rows, grid = result.names["robust"], table(result, "rows"), table(result, "grid")
    estimates = table(result, "estimates").query("fit == 'robust'").set_index("parameter")
    assert estimates["estimate"].to_dict() == pytest.approx(robust.params, rel=1e-5)
    np.testing.assert_allclose(rows["weight"], robust.weights, atol=1e-5)
    np.testing.assert_array_equal(rows["outlier"], robust.is_outlier)
    np.testing.assert_allclose(grid["robust_density"], robust.pdf(grid.iloc[:, 0]), atol=1e-5)


@pytest.mark.parametrize(
    "settings",
    [
        {"trim": 0.38},
        {"source": "example", "example": "paulsen", "focus": "Ratio of two quantiles"},
        {"source": "example", "example": "strikes", "focus": "Share above a threshold"},
        {"file": awkward_file(), "focus": "Median", "group": SITE, "models": ["normal"]},
    ],
    ids=["trimmed", "ratio", "threshold", "groups"],
)
def test_selection(take, settings):
    result = take("selection", **settings)
    ranking, rows = result.names["ranking"], table(result, "rows")
    pd.testing.assert_frame_equal(table(result, "fic"), ranking.table, check_dtype=False)
    np.testing.assert_array_equal(rows["weight"].isna(), result.names["y"].isna())
    y = result.names["y"].to_numpy()
    member = np.ones(y.size, bool)
    if "group" in settings:
        member = (result.names["frame"][SITE] == SITES[0]).to_numpy()
    own = dpd.fit_distribution(y[member], rows["model"][0], rows["alpha"][0])
    np.testing.assert_allclose(rows["weight"][member], own.weights, atol=1e-3)
    np.testing.assert_array_equal(rows["outlier"][member], own.is_outlier)


def test_the_script_holds_pasted_cells(monkeypatch):
    offered = []
    monkeypatch.setattr(export, "offer", lambda result, *view: offered.append(result))
    app = run("distributions")
    app.text_area[0].set_value("it's\n" + "\n".join(f"{k * k % 23},5" for k in range(30)))
    app.button[0].click().run()
    exec(script(offered[-1]), names := {})
    assert names["y"].tolist() == [k * k % 23 + 0.5 for k in range(30)]


@pytest.mark.parametrize("separator", [",", ";"])
def test_no_cell_starts_a_formula(separator):
    texts = ["=1+1", "+A1", "-A1", "@SUM(A1)", " =A1", "\t=A1", "a;=A1", 'a;"=A1', "a\n=A1"]
    content = to_csv(pd.DataFrame({"n": -1.5, "=name": texts})).decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(content), delimiter=separator) for cell in row]
    assert not [cell for cell in cells if cell.strip().startswith(("=", "+", "@", "-A"))]
    assert pd.read_csv(io.StringIO(content))["n"].eq(-1.5).all()


@pytest.mark.parametrize("moment", ["2024-01-31", "2024-01-31 06:30:00", "2024-01-31 06:30:00.25"])
def test_dates_stay_dates(moment):
    dates = pd.DataFrame({"t": pd.to_datetime([moment, None]), "y": [1 / 3, 2]})
    assert to_csv(dates).decode().splitlines()[1].startswith(moment)
    back = dpd.read_table(to_csv(dates)).frame
    assert back.iloc[0].tolist() == [pd.Timestamp(moment), 1 / 3]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += "" if self.cdata_elem else data


@pytest.mark.parametrize("page", ["curves", "densities", "distributions", "selection"])
def test_the_report_holds_the_verdict_and_names_as_text(take, page):
    result = take(page, awkward_file(), group=SITE, models=["normal"], **PREPARED)
    parsed = Page(report(result, {"Again": result.verdict}))
    for expected in result.shown["sentence"], NAME, LEVEL, version(), *result.data.notes:
        assert expected in parsed.text
    assert parsed.text.count(result.shown["sentence"]) == 1
    assert not parsed.tags & {"img", "link", "a", "iframe"}
