"""How long a user waits in Chromium: for pages, views, downloads and a million rows.

    python -m benchmarks.waiting [pages] [features] [million]

A wait runs from the navigation, click or choice of a file until the page is idle and its chart is
drawn. Each part has a new server and a new browser, so nothing is cached at first.
"""

import contextlib
import statistics
import sys
import tempfile
import time
from pathlib import Path

import dpd_core as dpd
from benchmarks import dashboard
from dpd_app.navigation import PAGES
from tests.browser import driver

# Notes, in milliseconds, the last input, and when the page next showed a large cloud and was idle.
STOPWATCH = f"""
window.times = {{ start: 0 }};
for (const input of ["click", "change"]) {{
  addEventListener(input, () => (times = {{ start: performance.now() }}), true);
}}
(function look() {{
  if (document.getElementsByClassName("point").length > 1000) times.cloud ??= performance.now();
  times.idle = ({driver.IDLE})() ? (times.idle ?? performance.now()) : null;
  requestAnimationFrame(look);
}})();
"""
VIEWS = {
    "Curves": ["Uncertainty band", "Sensitivity", "Cross-validation", "Fit"],
    "Densities": ["Root–unroot steps"],
    "Distributions": ["Q–Q plot", "Along α", "Influence"],
    "Selection": ["Bias and variance", "Best fit", "Who wins"],
}


@contextlib.contextmanager
def new_start():
    with dashboard.serve() as (port, _), driver.chromium() as browser:
        browser.add_init_script(STOPWATCH)
        yield browser, f"http://127.0.0.1:{port}"


def waited(tab, until="idle"):
    tab.settle()
    return tab.page.evaluate(f"(times.{until} - times.start) / 1000")


def give(tab, path):
    if tab.page.get_by_text("Change data").count():
        tab.click("Change data")
    tab.page.locator("input[type=file]").set_input_files(path)
    tab.page.get_by_text(f"{path.name} · ").wait_for()


def pages():
    print("| Opening | Seconds |\n|---|---|")
    with new_start() as (browser, url):
        for name in PAGES:
            tab = driver.Tab(browser, f"{url}/{name}".removesuffix("home"))
            note = ", nothing cached" if name == PAGES[0] else ", in a new tab"
            print(f"| {name.capitalize()}{note} | {waited(tab):.1f} |", flush=True)
            tab.page.close()


def tour(tab):
    """The wait for each analysis page, its views and its downloads."""
    for title, views in VIEWS.items():
        tab.go(title)
        yield title, waited(tab)
        tab.page.get_by_test_id("stPopoverButton").filter(has_text="Download").click()
        tab.page.get_by_role("button", name="Report (HTML)").wait_for()
        labels = tab.page.get_by_test_id("stDownloadButton").all_inner_texts()
        for label in [*map(str.strip, labels), "Chart (PNG)"]:
            start = time.perf_counter()
            tab.download(label)
            yield f"{title}: {label}", time.perf_counter() - start
        tab.page.keyboard.press("Escape")
        for view in views:
            tab.click(view)
            yield f"{title}: {view}", waited(tab)


def features():
    with tempfile.TemporaryDirectory() as folder, new_start() as (browser, url):
        tab = driver.Tab(browser, url + "/data")
        small = dict(tour(tab))
        tab.page.close()
        tab = driver.Tab(browser, url + "/data")
        path = Path(folder, "large.csv")
        path.write_bytes(dashboard.csv_file(100_000))
        give(tab, path)
        print("| Wait, seconds | Default simulation | 100,000 rows |\n|---|---|---|")
        print(f"| Upload | | {waited(tab):.1f} |")
        for name, seconds in tour(tab):
            print(f"| {name} | {small.get(name, float('nan')):.1f} | {seconds:.1f} |", flush=True)


def library(path, method):
    """Seconds to read the file and make the robust fits that the page shows."""
    start = time.perf_counter()
    frame = dpd.read_table(path).frame
    spline = dpd.fit_spline(frame.x, frame.y)
    if method == "Both":
        spline.as_kernel()
    return time.perf_counter() - start


def million():
    print("| A million rows, seconds | Library | Page: points | Page: curves | Ratio |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder, new_start() as (browser, url):
        paths = [Path(folder, f"{seed}.csv") for seed in range(3)]
        for seed, path in enumerate(paths):
            path.write_bytes(dashboard.csv_file(1_000_000, seed))
        for method in ("Spline", "Both"):
            runs = []
            for path in paths:
                alone = library(path, method)
                tab = driver.Tab(browser, f"{url}/curves?method={method}")
                give(tab, path)
                tab.page.get_by_text("All are fitted").wait_for()
                runs.append((alone, waited(tab, "cloud"), waited(tab)))
                tab.page.close()
            alone, cloud, curves = map(statistics.median, zip(*runs, strict=True))
            print(f"| {method} | {alone:.2f} | {cloud:.2f} | {curves:.2f} | {curves / alone:.1f} |")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (pages, features, million)}
    for name in sys.argv[1:] or parts:
        parts[name]()
        print()
    print(dashboard.load())
