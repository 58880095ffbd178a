"""How fast charts follow a slider in Chromium, beside a stock Streamlit slider and chart.

    python -m benchmarks.dragging

The mouse crosses a slider once in 70 moves, each as soon as the browser has taken the last (at most
60 a second). "Cold" starts at once on frames that nobody has computed; "warm" is the way back.
A key step is timed from the key press to the redrawn chart.
"""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import dpd_core as dpd
from tests.browser import driver

ROOT = Path(__file__).parents[1]
MOVES = 70

STOCK_APP = """
import numpy as np, plotly.graph_objects as go, streamlit as st
shift = st.slider("shift", 0.0, 1.0, 0.0, 0.01)
x = np.linspace(0, 1, 200)
lines = [go.Scatter(x=x, y=np.sin(6 * x + k * shift)) for k in (1, 2, 3)]
st.plotly_chart(go.Figure([go.Scatter(x=x, y=np.cos(40 * x), mode="markers"), *lines]))
st.info("Nothing to compute.")
"""

# Looks once per screen refresh at what is really drawn, in the same way for both apps.
WATCH = """() => {
  window.redraws = [];
  let last = null;
  addEventListener("keydown", () => ([redraws, window.pressed] = [[], performance.now()]), true);
  (function look() {
    const paths = document.querySelectorAll(".js-plotly-plot .js-line");
    const reading = document.querySelector(".live-sliders")?.textContent;
    const now = [...paths].map((path) => path.getAttribute("d")).join() + reading;
    if (paths.length && now !== last) {
      if (last !== null) redraws.push(performance.now());
      last = now;
    }
    requestAnimationFrame(look);
  })();
}"""


def drag_rates(tab, slider):
    """Redraws a second on the way out and on the way back."""
    box, page = slider.bounding_box(), tab.page
    places = box["x"] + np.linspace(0.04, 0.96, MOVES) * box["width"]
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


def report(label, tab, slider, track=None):
    tab.page.evaluate("window.redraws ? null : (" + WATCH + ")()")
    step = key_step_ms(tab, slider)
    cold, warm = drag_rates(tab, track or slider)
    print(f"| {label} | {cold:.0f} | {warm:.0f} | {step:.0f} |", flush=True)


def serve(script):
    port = driver.free_port()
    command = [sys.executable, "-m", "streamlit", "run", script, f"--server.port={port}"]
    return driver.serving(command, port, cwd=ROOT, stdout=subprocess.DEVNULL)


def main():
    print("| Slider | Cold, redraws/s | Warm, redraws/s | Key step, ms |\n|---|---|---|---|")
    with driver.chromium() as browser, tempfile.TemporaryDirectory() as folder:
        stock = Path(folder, "stock.py")
        stock.write_text(STOCK_APP)
        with serve(stock) as url:
            tab = driver.Tab(browser, url)
            tab.page.wait_for_selector(".js-line", state="attached")
            slider = tab.page.get_by_test_id("stSlider")
            report("Stock Streamlit", tab, slider.locator("input"), slider)
            tab.page.close()

        with serve("app.py") as url:
            tab = driver.Tab(browser, url + "/curves")
            for name in ("alpha", "lam", "bandwidth", "share"):
                report(f"Curves, 200 rows: {name}", tab, tab.slider(name))
            tab.page.close()

            tab = driver.Tab(browser, url + "/data")
            data = dpd.simulate_curve("chirp", n=100_000, share=0.1, seed=9)
            table = pd.DataFrame({"x": data.x, "y": data.y})
            tab.upload("large.csv", table.to_csv(index=False).encode())
            tab.page.get_by_text("100,000 rows").wait_for()
            tab.go("Curves")
            for name in ("alpha", "lam", "bandwidth"):
                report(f"Curves, 100,000 rows: {name}", tab, tab.slider(name))
            tab.page.close()


if __name__ == "__main__":
    main()
