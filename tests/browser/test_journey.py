"""The analyst's five minutes: a file in, and something to send to a colleague out."""

import io
import struct
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import dpd_core as dpd
from tests.browser.files import csv, opened, upload

ROBUST, CLASSICAL = "DPD-P1 spline", "Least-squares spline"
START = pd.Timestamp("2025-03-01")
WATCH_FOR_RUNS = """() => new MutationObserver(() => (window.hasRun = true)).observe(
    document.querySelector('[data-test-script-state]'),
    { attributeFilter: ['data-test-script-state'] })"""


def test_upload_then_drag_alpha_then_the_trimming_level(visit):
    data = dpd.simulate_curve("sine", n=240, share=0.15, size=15, seed=11)
    tab = visit("/data")
    upload(tab, "dirty.csv", csv(dose=data.x, response=data.y))

    tab.go("Curves")
    expect(tab.page.get_by_text("response against dose")).to_be_visible()
    tab.hold("alpha", 0)
    assert tab.reading("alpha") == "0"
    assert np.abs(tab.trace(ROBUST) - tab.trace(CLASSICAL)).max() < 1e-3
    tab.hold("alpha", 0.7)
    assert (tab.trace(CLASSICAL) - tab.trace(ROBUST)).mean() > 0.3
    assert np.abs(tab.trace(ROBUST) - data.truth(tab.trace(ROBUST, "x"))).mean() < 0.06
    tab.release()

    tab.go("Selection")
    expect(tab.page.get_by_text("dirty.csv · response")).to_be_visible()
    first_rank = tab.page.locator("[role=grid] tbody tr").first
    winners, rows = [], []
    for end in (0, 0.9):
        tab.hold("trim", end)
        winners.append(tab.sentence.partition(" wins")[0])
        tab.release()
        expect(first_rank).not_to_have_text(rows[-1] if rows else "")
        rows.append(first_rank.text_content())
    assert winners[0] != winners[1]


def logger_export():
    """A title, semicolons, decimal commas, day-first dates, codes, spikes and a gap, in cp1252."""
    rng = np.random.default_rng(5)
    hours = np.sort(rng.choice(np.r_[0:400, 450:720], 400, replace=False))
    y = temperature(hours) + rng.normal(0, 0.2 + hours / 2000)
    y[7::25] += 9
    y[[3, 90]] = -999
    table = pd.DataFrame({"Time": START + pd.to_timedelta(hours, "h"), "Temp °C": y.round(2)})
    rows = table.to_csv(index=False, sep=";", decimal=",", date_format="%d.%m.%Y %H:%M")
    return f"Logger 7\n{rows}".encode("cp1252"), {3 + k for k in [*range(7, 400, 25), 3, 90]}


def temperature(hours):
    return 20 + 3 * np.sin(hours / 110) + 4 * np.exp(-(((hours - 290) / 30) ** 2))


def test_a_logger_file_needs_no_setting_and_its_link_asks_for_it(visit):
    content, planted = logger_export()
    tab = visit("/data")
    upload(tab, "logger.csv", content)
    tab.go("Curves")
    hours = (pd.to_datetime(tab.trace(ROBUST, "x"), unit="ms") - START) / pd.Timedelta(hours=1)
    assert np.sqrt(np.mean((tab.trace(ROBUST) - temperature(hours.to_numpy())) ** 2)) < 0.2
    rows = pd.read_csv(io.BytesIO(tab.download("Rows with")), parse_dates=["Time"])
    assert set(rows["row"][rows["spline_outlier"]]) >= planted
    assert rows["Time"].is_monotonic_increasing

    tab.page.keyboard.press("Escape")
    tab.hold("alpha", 0.1)
    tab.release()
    other = visit(offered_link(tab))
    expect(other.page.get_by_text("Give it logger.csv")).to_be_visible()
    other.upload("logger.csv", content)
    expect(other.page.locator(".live-sentence")).to_have_text(tab.sentence, timeout=30_000)
    assert other.reading("alpha") == tab.reading("alpha")


def offered_link(tab):
    tab.page.get_by_test_id("stPopoverButton").filter(has_text="Download").click()
    return "/" + tab.page.get_by_test_id("stCode").inner_text().strip().split("/", 3)[3]


@pytest.mark.parametrize("path", ["/curves", "/densities", "/distributions", "/selection"])
def test_downloads_change_nothing_and_the_link_restores_the_page(visit, browser, tmp_path, path):
    tab = visit(path, theme="dark")
    for slider in "alpha", "share":
        tab.hold(slider, 0.3)
        tab.release()
    other = visit(offered_link(tab))
    assert (other.sentence, other.reading("alpha")) == (tab.sentence, tab.reading("alpha"))

    tab.page.bring_to_front()
    chart = tab.page.locator(".live-chart")
    before = chart.inner_html()
    tab.page.evaluate(WATCH_FOR_RUNS)
    png = tab.download("Chart (PNG)")
    assert png.startswith(b"\x89PNG")
    assert struct.unpack(">I", png[16:20])[0] >= 1600
    svg = ElementTree.fromstring(tab.download("Chart (SVG)"))
    assert tab.page.locator(".legendtext").first.text_content() in svg.itertext()
    assert len(pd.read_csv(io.BytesIO(tab.download("Rows ")))) >= 100
    assert b"import dpd_core" in tab.download("Python script")
    (tmp_path / "report.html").write_bytes(tab.download("Report"))
    assert not tab.page.evaluate("window.hasRun")
    assert chart.inner_html() == before

    with opened(browser, tmp_path / "report.html") as report:
        expect(report.locator(".verdict")).to_have_text(tab.sentence)
        report.locator(".legendtoggle").first.click()
        hidden = "div => div.data.some(trace => trace.visible === 'legendonly')"
        report.wait_for_timeout(600)  # Plotly waits to see whether a second click follows
        assert report.locator(".js-plotly-plot").evaluate(hidden)
