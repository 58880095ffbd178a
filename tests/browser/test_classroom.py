"""The lessons and the lab, used as a person would."""

import io

import numpy as np
import pandas as pd
import pytest

import dpd_core as dpd
from dpd_app.learn import LESSONS

POINTS = "Points, by weight"


def open_lesson(visit, path):
    tab = visit(path)
    tab.page.locator(".live-plot .main-svg").first.wait_for()
    tab.settle()
    return tab


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_point_is_dragged_and_added_and_a_link_keeps_them(visit):
    tab = open_lesson(visit, "/learn")
    mouse, handles = tab.page.mouse, tab.page.locator(".live-point")
    pulled, count = tab.trace("Least squares"), handles.count()
    assert "gives it 0% weight" in tab.sentence

    mouse.move(*centre(handles.first))
    mouse.down()
    x, y = centre(handles.nth(12))
    mouse.move(x + 18, y, steps=8)
    tab.settle()  # with the button still down
    assert tab.trace(POINTS)[0] == pytest.approx(tab.trace(POINTS)[12], abs=0.05)
    assert np.max(pulled - tab.trace("Least squares")) > 0.3
    mouse.up()
    tab.settle()
    assert handles.count() == count

    mouse.click(x - 200, y - 130)
    tab.settle()
    assert centre(handles.nth(count)) == pytest.approx((x - 200, y - 130), abs=2)
    assert "gives it 0% weight" in tab.sentence

    tab.click("Link")
    query = tab.page.get_by_test_id("stCode").inner_text().strip().partition("?")[2]
    assert (
        open_lesson(visit, f"/learn?{query}").trace(POINTS).tolist() == tab.trace(POINTS).tolist()
    )


def test_points_by_keyboard(visit):
    tab = open_lesson(visit, "/learn")
    start, keys = tab.trace(POINTS), tab.page.keyboard
    tab.page.get_by_role("button", name="Add a point").press("Enter")
    tab.settle()
    added = tab.trace(POINTS)[-1]
    for key in ("Shift+ArrowDown", "ArrowDown", "ArrowDown"):
        keys.press(key)
    tab.settle()
    assert tab.trace(POINTS)[-1] == pytest.approx(added - 0.12 * 6)
    keys.press("Delete")
    keys.press("Delete")
    tab.settle()
    assert tab.trace(POINTS).tolist() == start[:-1].tolist()
    tab.click("Start again")
    assert tab.trace(POINTS).tolist() == start.tolist()


def test_a_link_opens_a_lesson_and_each_follows_its_slider(visit):
    tab = open_lesson(visit, "/learn?lesson=2")
    for number, slider in enumerate(["alpha", "spline", "share", "trim", "p"], start=2):
        tab.page.get_by_role("heading", name=LESSONS[number].question).wait_for()
        tab.settle()
        before = tab.sentence
        tab.hold(slider, 0.9)
        assert tab.sentence != before
        tab.release()
        assert tab.page.locator(".katex-display").count() == 1
        assert tab.page.locator(".katex-error").count() == 0
        if number < 6:
            tab.page.get_by_text(LESSONS[number + 1].name).click()


def test_a_study_grows_stops_and_downloads_the_librarys_numbers(visit):
    tab = visit("/lab?fic_study_repeats=1000")
    assert "fixed at 1" in tab.sentence
    tab.page.get_by_text("Selection study").click()
    tab.page.get_by_text("Chosen most often").wait_for()
    tab.click("Stop")
    done = int(tab.page.get_by_text("Stopped at").inner_text().split()[2])
    with tab.page.expect_download() as download:
        tab.click("Samples CSV")
    runs = pd.read_csv(io.BytesIO(download.value.path().read_bytes()))
    assert runs.repeat.nunique() == done < 1000
    expected = dpd.run_study(dpd.SelectionStudy(), 1).runs
    assert runs.estimate[: len(expected)].tolist() == pytest.approx(expected.estimate.tolist())


def test_a_histogram_stays_while_the_lines_over_it_move(visit):
    tab = open_lesson(visit, "/learn?lesson=6")
    bars = tab.page.locator(".live-plot .barlayer .point")
    bars.first.wait_for(state="attached")
    count = bars.count()
    tab.hold("p", 0.02)
    tab.release()
    tab.page.locator(".live-plot").hover()
    tab.settle()
    assert bars.count() == count > 5
