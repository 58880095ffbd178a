"""How fast charts follow a slider in Chromium, beside a stock Streamlit slider and chart.

    python -m benchmarks.dragging

The mouse crosses a slider stop by stop, as soon as the browser has taken the last move (at most
60 a second). "Cold" starts at once, on frames that nobody has computed; "warm" is the way back.
A key step is timed from the key press to the redrawn chart, on another sample.
"""

import itertools
import statistics
import tempfile
from pathlib import Path

import numpy as np

from benchmarks import dashboard
from tests.browser import driver

THUMB = 18  # pixels
SLIDERS = {"Curves": ("alpha", "lam", "bandwidth"), "Selection": ("trim", "alpha")}

STOCK_APP = """
import numpy as np, plotly.graph_objects as go, streamlit as st
shift = st.slider("shift", 0.0, 1.0, 0.0, 0.01)
x = np.linspace(0, 1, 200)
lines = [go.Scatter(x=x, y=np.sin(6 * x + k * shift)) for k in (1, 2, 3)]
st.plotly_chart(go.Figure([go.Scatter(x=x, y=np.cos(40 * x), mode="markers"), *lines]))
st.info("Nothing to compute.")
"""

# Looks once per screen refresh for a new chart.
WATCH = """() => {
  window.redraws = [];
  let last = null;
  addEventListener("keydown", () => ([redraws, window.pressed] = [[], performance.now()]), true);
  (function look() {
    // A live chart's readings change once its figure has been redrawn.
    const now = document.querySelector(".live-sliders")?.textContent
      ?? document.querySelector(".js-line")?.getAttribute("d");
    if (now && now !== last) {
      if (last !== null) redraws.push(performance.now());
      last = now;
    }
    requestAnimationFrame(look);
  })();
}"""


def drag_rates(tab, slider):
    """Redraws a second on the way out and on the way back."""
    box, page = slider.bounding_box(), tab.page
    stops = int(slider.get_attribute("max") or 60) + 1
    places = box["x"] + np.linspace(THUMB / 2, box["width"] - THUMB / 2, stops)
    height = box["y"] + box["height"] / 2
    page.mouse.move(places[0], height)
    page.mouse.down()
    rates = []
    for way in (places, places[::-1]):
        start = page.evaluate("redraws.length = 0, performance.now()")
        for place in way:
            page.mouse.move(place, height)
        count, end = page.evaluate("[redraws.length, performance.now()]")
        rates.append(1000 * count / (end - start))
        page.wait_for_timeout(1000)
    tab.release()
    return rates


def key_step_ms(tab, slider):
    """The median time from an arrow key to the redrawn chart."""
    slider.focus()
    times = []
    for _ in range(5):
        tab.settle()
        tab.page.keyboard.press("ArrowRight")
        tab.page.wait_for_function("redraws.length")
        times.append(tab.page.evaluate("redraws[0] - pressed"))
    return statistics.median(times)


def open_page(browser, url, title, rows, seed):
    """A watched page on its default simulation, or on a file of so many rows."""
    tab = driver.Tab(browser, f"{url}/data?curve_seed={seed}&sample_seed={seed}")
    if rows:
        tab.upload("large.csv", dashboard.csv_file(rows, seed))
        tab.page.get_by_text(f"{rows:,} rows").wait_for()
    tab.go(title)
    tab.page.evaluate(WATCH)
    return tab


def each_slider(tab, names, measure):
    """Measure the sliders in turn, each with the others at their automatic values."""
    results = []
    for name in names:
        results.append(measure(tab, tab.slider(name)))
        if (auto := tab.page.locator(f"[data-slider={name}] .live-auto")).is_visible():
            auto.dispatch_event("click")
        tab.settle()
    tab.page.close()
    return results


def report(label, rates, step):
    print(f"| {label} | {rates[0]:.0f} | {rates[1]:.0f} | {step:.0f} |", flush=True)


def stock(browser):
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "stock.py")
        script.write_text(STOCK_APP)
        with dashboard.serve(script) as (port, _):
            tab = driver.Tab(browser, f"http://127.0.0.1:{port}")
            tab.page.wait_for_selector(".js-line", state="attached")
            tab.page.evaluate(WATCH)
            slider = tab.page.get_by_test_id("stSlider")
            step = key_step_ms(tab, slider.locator("input"))
            report("Stock Streamlit", drag_rates(tab, slider), step)
            tab.page.close()


def main():
    print("| Slider | Cold, redraws/s | Warm, redraws/s | Key step, ms |\n|---|---|---|---|")
    with driver.chromium() as browser:
        stock(browser)
        with dashboard.serve() as (port, _):
            url = f"http://127.0.0.1:{port}"
            for rows, (title, names) in itertools.product((0, 100_000), SLIDERS.items()):
                rates = each_slider(open_page(browser, url, title, rows, 1), names, drag_rates)
                steps = each_slider(open_page(browser, url, title, rows, 2), names, key_step_ms)
                size = f"{rows:,} rows" if rows else "default"
                for name, *figures in zip(names, rates, steps, strict=True):
                    report(f"{title}, {size}: {name}", *figures)
    print(dashboard.load())


if __name__ == "__main__":
    main()
