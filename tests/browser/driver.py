"""Starts servers and uses their pages as a person would. The benchmarks use it too."""

import contextlib
import os
import shutil
import socket
import subprocess
import time
from urllib.parse import urlsplit

import numpy as np
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")

# True once the page's script has ended and every live chart shows its sliders' values. A chart's
# place holds a skeleton, then nothing, until its scripts have loaded.
IDLE = """() => document.querySelector('[data-test-script-state=notRunning]')
    && document.querySelector('.live-chart, [data-testid=stAlert]')
    && !document.querySelector('[data-testid^=stBidiComponent]:not(:has(.live-chart))')
    && !document.querySelector('[data-testid=stSkeleton], [data-stale=true]')
    && !document.querySelector('.live-chart:not([aria-busy=false])')"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(host, port):
    with socket.socket() as probe:
        probe.settimeout(1)
        return probe.connect_ex((host, port)) == 0


@contextlib.contextmanager
def serving(command, port, host="127.0.0.1", **options):
    """Run a command that listens on the port, and give its address."""
    with running(command, port, host, **options):
        yield f"http://{host}:{port}"


@contextlib.contextmanager
def running(command, port, host="127.0.0.1", env=None, **options):
    """The same, but give its process."""
    process = subprocess.Popen(command, env=os.environ | (env or {}), **options)
    try:
        deadline = time.monotonic() + 90
        while not is_listening(host, port):
            assert process.poll() is None, "the server stopped"
            assert time.monotonic() < deadline, "the server did not start"
            time.sleep(0.1)
        yield process
    finally:
        process.kill()
        process.wait()


@contextlib.contextmanager
def chromium():
    # No name resolves, so a stray request is recorded but goes nowhere.
    flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.*"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        # Each tab is its own session anyway, and one window keeps the scripts cached.
        window = browser.new_context(viewport={"width": 1366, "height": 768})
        window.new_page()  # holds the window open between tests
        yield window


class Tab:
    """One user's session, in a 1366 × 768 window."""

    def __init__(self, browser, url, theme="light"):
        self.page = browser.new_page()
        self.page.emulate_media(color_scheme=theme)
        self.holding = False
        self.page.set_default_timeout(60_000)
        self.requests, self.errors = [], []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("websocket", lambda websocket: self.requests.append(websocket.url))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.response = self.page.goto(url)
        self.settle()

    @property
    def hosts(self):
        """The hosts that the page has asked for anything."""
        return {urlsplit(url).hostname for url in self.requests} - {None}

    @property
    def sentence(self):
        return self.page.locator(".live-sentence").first.inner_text()

    def settle(self):
        """Wait until the page is idle, and still is after a released slider has reported."""
        for pause in (0, 350):
            self.page.wait_for_timeout(pause)
            self.page.wait_for_function(IDLE)

    def go(self, title):
        """Switch pages through the menu, which keeps the session."""
        self.page.get_by_test_id("stTopNavLink").filter(has_text=title).click()
        self.page.get_by_role("heading", name=title).first.wait_for()
        self.settle()

    def click(self, text):
        self.page.get_by_text(text, exact=True).first.click()
        self.settle()

    def upload(self, name, content):
        file = {"name": name, "mimeType": "text/csv", "buffer": content}
        self.page.locator("input[type=file]").set_input_files(file)

    def download(self, label):
        """The content of the file behind a button of the Download menu."""
        button = self.page.get_by_role("button", name=label)
        if not button.is_visible():
            self.page.get_by_test_id("stPopoverButton").filter(has_text="Download").click()
        with self.page.expect_download() as started:
            button.click()
        return started.value.path().read_bytes()

    def slider(self, name):
        return self.page.locator(f"[data-slider={name}] input")

    def reading(self, name):
        return self.page.locator(f"[data-slider={name}] .live-reading").inner_text()

    def hold(self, name, fraction):
        """Take the slider to a fraction of its length and keep the button down; see `release`."""
        box = self.slider(name).bounding_box()
        height = box["y"] + box["height"] / 2
        if not self.holding:
            self.page.mouse.move(box["x"] + box["width"] / 2, height)
            self.page.mouse.down()
            self.holding = True
        self.page.mouse.move(box["x"] + fraction * box["width"], height, steps=5)
        self.page.wait_for_function(IDLE)

    def release(self):
        self.page.mouse.up()
        self.holding = False
        self.settle()

    def plot(self, script):
        """Evaluate a function of the first chart's Plotly div."""
        return self.page.locator(".live-plot").first.evaluate(script)

    def trace(self, name, coordinate="y"):
        """The values of a trace, as drawn."""
        script = f"div => div._fullData.map(t => [t.name, Array.from(t.{coordinate} ?? [])])"
        return np.array(dict(self.plot(script))[name], dtype=float)
