"""Every page draws its chart: on every example, and on a phone in the dark theme."""

import pytest

import dpd_core as dpd
from dpd_app.learn import LESSONS

PHONE = {"width": 390, "height": 844}
PROBLEMS = ".live-error, [data-testid=stException], [data-testid=stAlertContentError]"


def assert_drawn(tab):
    assert tab.page.locator(PROBLEMS).all_inner_texts() == []
    assert tab.sentence
    assert tab.plot("div => div._fullData.some(trace => trace.x?.length > 1)")


def choose_example(tab, title):
    tab.page.get_by_role("combobox", name="Example").click()
    tab.page.get_by_role("option", name=title).click()
    tab.settle()


def test_every_page_opens_on_every_example(visit):
    tab = visit("/data?source=example")  # one session: a new one loads all the scripts again
    for example in dpd.EXAMPLES.values():
        choose_example(tab, example.title)
        for title in "Curves", "Densities", "Distributions", "Selection", "Data":
            tab.go(title)
            assert_drawn(tab)
            assert tab.page.get_by_text(f"{example.title} ·").first.is_visible()


def test_every_lesson_is_reached_by_the_keyboard_on_a_phone(visit):
    tab = visit("/learn", theme="dark")
    tab.page.set_viewport_size(PHONE)
    for number, lesson in LESSONS.items():
        if number > 1:
            tab.page.get_by_role("button", name="Next lesson").press("Enter")
        tab.page.get_by_role("heading", name=lesson.question).wait_for()
        tab.settle()
        assert_drawn(tab)


@pytest.mark.parametrize(
    ("path", "panels"),
    [("/", 1), ("/lab", 10), ("/distributions?distributions_view=Influence", 2)],
)
def test_charts_fit_a_phone_with_their_panels_in_at_most_two_columns(visit, path, panels):
    tab = visit(path, theme="dark")
    tab.page.set_viewport_size(PHONE)
    tab.page.wait_for_function("document.querySelector('.live-plot')._fullLayout.width < 390")
    tab.settle()
    assert_drawn(tab)
    boxes = [area.bounding_box() for area in tab.page.locator(".live-plot .nsewdrag").all()]
    assert len(boxes) == panels
    assert all(130 < box["width"] <= PHONE["width"] - box["x"] for box in boxes)
