"""Browser tests run against the wheel, installed and started outside the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.browser import driver

CHECKOUT = Path(__file__).parents[2]

# Loaded by the server's Python: stops and records any attempt to reach another machine.
WATCHMAN = """
import os, sys

def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    if not str(host).startswith("127.") and host not in (None, "localhost", "::1"):
        with open(os.environ["OUTSIDE_CONTACTS"], "a") as log:
            print(host, file=log)
        raise OSError("the tests allow no outside contact")

sys.addaudithook(watch)
"""


@pytest.fixture(scope="session")
def browser():
    if not driver.CHROMIUM:
        pytest.skip("Chromium is not installed (on Debian: apt-get install chromium)")
    with driver.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """A folder with the built wheel in it. Dependencies come from the tests' environment."""
    folder = tmp_path_factory.mktemp("installed")
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    alone = ["--no-deps", "--no-index"]
    build = ["wheel", *alone, "--no-build-isolation", "--wheel-dir", folder, CHECKOUT]
    subprocess.run([*pip, *build], check=True)
    wheel = next(folder.glob("*.whl"))
    subprocess.run([*pip, "install", *alone, "--target", folder / "site", wheel], check=True)
    return folder / "site"


@pytest.fixture(scope="session")
def watched(tmp_path_factory):
    """Gives the environment for a server whose attempts at outside contact fail the tests."""
    home = tmp_path_factory.mktemp("home")
    (home / "sitecustomize.py").write_text(WATCHMAN)
    log = home / "contacts"
    log.touch()

    def environment(*paths):
        search = os.pathsep.join(map(str, [home, *paths]))
        return {"PYTHONPATH": search, "HOME": str(home), "OUTSIDE_CONTACTS": str(log)}

    environment.contacts = log.read_text
    yield environment
    assert log.read_text() == ""


@pytest.fixture(scope="session")
def server(installed, watched, tmp_path_factory):
    """The address of `dpd-explorer`, started in an empty folder."""
    port = driver.free_port()
    command = [installed / "bin" / "dpd-explorer", "--port", str(port), "--no-browser"]
    folder = tmp_path_factory.mktemp("elsewhere")
    with driver.serving(command, port, env=watched(installed), cwd=folder) as url:
        yield url


@pytest.fixture
def visit(browser, server):
    """`visit("/curves")` gives a new user's `Tab`, which must end without errors or leaks."""
    tabs = []

    def open_tab(path, **options):
        tabs.append(driver.Tab(browser, server + path, **options))
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        failures = tab.page.get_by_text("Something went wrong").count()
        tab.page.close()
        assert (failures, tab.errors, tab.hosts) == (0, [], {"127.0.0.1"})
