import numpy as np
import pytest
from playwright.sync_api import expect

import dpd_core as dpd

ROBUST = "DPD-P1 spline"
X_RANGE = "div => div._fullLayout.xaxis.range"
ON_SCREEN = """div => [
    ...[...div.querySelectorAll('.scatterlayer :is(.js-line, .js-fill)')].map(
        path => path.getPointAtLength(path.getTotalLength() / 3).y),
    ...[...div.querySelectorAll('.scatterlayer .point')].map(point => +point.style.fillOpacity),
    ...[...div.querySelectorAll('.scatterlayer :is(.point, text)')].flatMap(mark => {
        const { x, y, width } = mark.getBoundingClientRect();
        return [x, y, width];
    }),
]"""


def test_what_is_drawn_is_the_librarys_fit_at_the_value_shown(visit):
    tab = visit("/curves")
    data = dpd.simulate_curve(seed=1)
    automatic = dpd.fit_spline(data.x, data.y)
    grid = tab.trace(ROBUST, "x")
    assert tab.trace(ROBUST) == pytest.approx(automatic.predict(grid), abs=1e-5)

    for fraction in (0.9, 0.08, 0.9):
        tab.hold("alpha", fraction)
        fit = automatic.refit(alpha=float(tab.reading("alpha")))
        assert tab.trace(ROBUST) == pytest.approx(fit.predict(grid), abs=1e-5)
    tab.release()
    assert tab.trace(ROBUST) == pytest.approx(fit.predict(grid), abs=1e-5)

    tab.page.get_by_label("Robustness α: automatic value").click()
    tab.settle()
    assert tab.trace(ROBUST) == pytest.approx(automatic.predict(grid), abs=1e-5)


@pytest.mark.parametrize(
    ("path", "moves"),
    [("/curves?band=true", {"alpha": 0.03}), ("/selection", {"alpha": 0.2, "trim": 0.8})],
)
def test_the_quick_redraw_puts_everything_where_plotly_would(visit, path, moves):
    tab = visit(path)
    for name, fraction in moves.items():
        tab.hold(name, fraction)
        tab.release()
    quick = tab.plot(ON_SCREEN)
    tab.page.set_viewport_size({"width": 1300, "height": 768})  # each change redraws in full
    tab.settle()
    tab.page.set_viewport_size({"width": 1366, "height": 768})
    tab.settle()
    assert quick == pytest.approx(tab.plot(ON_SCREEN), rel=0.01, abs=0.01)


def test_zoom_focus_and_values_outlast_reruns_and_page_switches(visit):
    tab = visit("/curves")
    whole = tab.plot(X_RANGE)
    tab.plot("div => div.original = true")
    box = tab.page.locator(".live-plot").bounding_box()
    tab.page.mouse.move(box["x"] + 250, box["y"] + 100)
    tab.page.mouse.down()
    tab.page.mouse.move(box["x"] + 550, box["y"] + 300, steps=4)
    tab.page.mouse.up()
    expect(tab.page.get_by_text("Reset zoom")).to_be_visible()
    zoomed = tab.plot(X_RANGE)
    assert np.ptp(zoomed) < np.ptp(whole) / 2

    tab.slider("alpha").press("Home")
    tab.settle()
    tab.page.keyboard.press("ArrowRight")
    tab.settle()
    assert tab.reading("alpha") == "0.005"
    tab.slider("share").press("Home")
    tab.settle()
    tab.click("Uncertainty band")
    assert tab.trace("95% pointwise band").size
    assert tab.plot(X_RANGE) == zoomed
    assert tab.plot("div => div.original")
    tab.click("Reset zoom")
    assert tab.plot(X_RANGE) == whole

    tab.go("Data")
    assert tab.plot("div => div.data.map(trace => trace.name)") == ["Data", "Truth"]
    tab.go("Curves")
    assert (tab.reading("alpha"), tab.reading("share")) == ("0.005", "0% of the points")


def test_a_click_on_the_map_sets_the_sliders(visit):
    tab = visit("/curves")
    before = tab.reading("lam")
    tab.click("Sensitivity")
    box = tab.page.locator(".nsewdrag[data-subplot=x2y2]").bounding_box()
    tab.page.mouse.click(box["x"] + 0.85 * box["width"], box["y"] + 0.06 * box["height"], delay=150)
    tab.settle()
    tab.click("Fit")
    assert float(tab.reading("alpha")) > 0.8
    assert float(tab.reading("lam").split()[0]) > 10 * float(before.split()[0])


@pytest.mark.parametrize(("path", "theme"), [("/", "light"), ("/curves", "dark")])
def test_chart_and_sliders_fit_a_projector_and_take_its_theme(visit, path, theme):
    tab = visit(path, theme=theme)
    box = tab.page.locator(".live-chart").bounding_box()
    assert box["y"] + box["height"] <= 768
    assert int(tab.slider("alpha").get_attribute("max")) >= 50
    fill = tab.page.locator(".xtitle").evaluate("text => getComputedStyle(text).fill")
    assert (int(fill.removeprefix("rgb(").split(",")[0]) > 128) == (theme == "dark")
