"""The distributions and selection pages in Chromium."""

import numpy as np


def test_the_robust_density_leaves_maximum_likelihood_during_a_drag(visit):
    tab = visit("/distributions")
    tab.hold("alpha", 0)
    assert np.allclose(tab.trace("Robust fit"), tab.trace("Maximum likelihood"))
    tab.hold("alpha", 0.7)
    assert tab.trace("Robust fit").max() > 2 * tab.trace("Maximum likelihood").max()
    tab.release()


def test_data_that_no_model_can_hold_get_a_message(visit):
    tab = visit("/distributions")
    tab.click("Change data")
    tab.upload("flat.csv", b"v\n" + b"2.5\n" * 9)
    tab.page.get_by_text("All values are 2.5").first.wait_for()


def test_the_ranking_follows_a_drag_and_the_map_sets_the_sliders(visit):
    tab = visit("/selection")
    before = tab.trace("Nonparametric", "x")
    tab.hold("trim", 0.75)
    assert f"{tab.reading('trim')[:3]} trimmed mean" in tab.sentence
    assert tab.trace("Nonparametric", "x") < before
    tab.release()

    tab.click("Who wins")
    area = tab.page.locator(".live-plot .nsewdrag").first.bounding_box()
    place = area["x"] + area["width"] * 10.5 / 51, area["y"] + area["height"] * 4.5 / 21
    tab.page.mouse.move(*place)
    tab.page.mouse.click(*place)
    tab.settle()
    assert (tab.reading("trim"), tab.reading("alpha")) == ("10% at each end", "0.8")
