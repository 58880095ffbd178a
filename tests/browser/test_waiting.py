"""What a user sees while large data are fitted."""

import numpy as np
from playwright.sync_api import expect

import dpd_core as dpd
from dpd_app.curves.views import SLOW_ROWS
from tests.browser.files import csv

RECORD = """() => {
    window.shown = [];
    addEventListener('live-frame', ({ target }) => shown.push(
        target.querySelector('.live-plot').data.map(trace => trace.mode)));
}"""


def test_large_data_show_their_points_first_and_say_which_are_drawn(visit):
    data = dpd.simulate_curve(n=SLOW_ROWS, share=0.001, seed=3)
    # So many cycles take seconds to fit; a quick fit would replace the points before they show.
    y = (data.y + np.sin(4000 * data.x)).round(6)
    tab = visit("/curves")
    tab.click("Change data")
    tab.page.evaluate(RECORD)
    tab.upload("large.csv", csv(x=data.x, y=y))
    expect(tab.page.get_by_text("The points drawn favour outliers.")).to_be_visible(timeout=60_000)
    tab.settle()

    shown = tab.page.evaluate("shown")
    assert ["markers"] in shown[:-1]
    assert "lines" in shown[-1]
    assert tab.page.locator(".live-chart").count() == 1
    cloud = tab.plot("div => div.data[0].name")
    assert cloud.endswith(f"of {SLOW_ROWS:,} points")
    assert set(y[data.is_outlier]) <= set(tab.trace(cloud).round(6))


def test_a_slow_view_shows_progress_and_gives_way_to_a_newer_one(visit):
    tab = visit("/curves?curve_n=100000&curve_curve=chirp&curve_seed=77")
    sentence = tab.sentence
    tab.page.get_by_text("Cross-validation", exact=True).click()
    expect(tab.page.get_by_text("Fitting…")).to_be_in_viewport()
    tab.click("Fit")
    assert tab.sentence == sentence
    expect(tab.page.get_by_text("Fitting…")).to_be_hidden()
