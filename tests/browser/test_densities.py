"""The densities page, used as a person would."""

import numpy as np

SPLINE = "Root–unroot, spline"


def open_page(visit):
    tab = visit("/densities")
    tab.page.locator(".live-plot").wait_for()
    tab.settle()
    return tab


def test_alpha_decides_whether_the_spike_counts(visit):
    tab = open_page(visit)
    assert "sets aside a spike near 3.3" in tab.sentence
    at_spike = np.abs(tab.trace(SPLINE, "x") - 3.26).argmin()
    robust = tab.trace(SPLINE)[at_spike]
    assert tab.trace("Truth")[at_spike] < 0.02
    assert tab.trace("Penalised DPD")[at_spike] > 0.1

    tab.hold("alpha", 0)
    assert tab.trace(SPLINE)[at_spike] > robust + 0.03
    assert "pulls every estimate" in tab.sentence
    tab.release()
    assert tab.page.get_by_text("Spiked bins: 0").is_visible()


def test_the_steps_follow_the_bins_slider(visit):
    tab = open_page(visit)
    tab.click("Root–unroot steps")
    tab.page.get_by_text("2. Take roots and smooth").wait_for()
    automatic = tab.trace("Bins, by weight").size
    tab.hold("bins", 0.2)
    assert tab.trace("Bins, by weight").size == int(tab.reading("bins")) < automatic
    tab.release()


def test_an_upload_without_a_density_gets_a_message(visit):
    tab = open_page(visit)
    tab.click("Change data")
    tab.upload("flat.csv", b"level\n" + b"2.5\n" * 30)
    tab.page.get_by_text("are 2.5, so there is no spread").wait_for()
    assert tab.page.locator(".live-plot").count() == 0
