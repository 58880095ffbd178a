"""What must stay true of one user's file on a server that others use."""

import io
import sys
import time
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import numpy as np
import pandas as pd
from playwright.sync_api import expect

import dpd_core as dpd
from tests.browser import driver
from tests.browser.files import csv, opened, upload

ROBUST = "DPD-P1 spline"

# Loaded by the server's Python: records files opened for writing, and counts on request the
# objects that hold an upload or something made from one.
AUDITOR = """
import gc, os, pathlib, sys, threading, time

folder = pathlib.Path(__file__).parent
log = open(folder / "written", "w", buffering=1)

def watch(event, arguments):
    if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
        if isinstance(arguments[0], str | os.PathLike) and "__pycache__" not in str(arguments[0]):
            print(arguments[0], file=log)

def is_held(thing):
    kind = type(thing).__name__
    if kind == "MemoryFile":
        return b"confidential" in thing.content
    if kind == "DataFrame":
        return "confidential" in thing.columns
    return kind in ("Upload", "UploadedFile", "UploadedFileRec")

def count(answers):
    while True:
        time.sleep(0.2)
        if (folder / "question").exists():
            print(sum(map(is_held, gc.get_objects())), file=answers)
            (folder / "question").unlink()

answers = open(folder / "answers", "w", buffering=1)
threading.Thread(target=count, args=[answers], daemon=True).start()
sys.addaudithook(watch)
"""


def test_a_bad_file_leaves_the_data_in_place_and_others_never_see_them(visit):
    tab = visit("/data")
    upload(tab, "mine.csv", csv(x=np.arange(40), y=np.sin(np.arange(40) / 5)))
    tab.upload("picture.csv", b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4)
    expect(tab.page.get_by_text("The current data stay in place")).to_be_visible()
    assert tab.sentence.startswith("mine.csv")

    other = visit("/data")
    assert other.sentence.startswith("Simulated")
    expect(other.page.get_by_text("My file")).to_have_count(0)


def test_the_server_itself_refuses_more_than_100_mb(visit):
    tab = visit("/data")
    with tab.page.expect_request(lambda request: request.method == "PUT") as sent:
        upload(tab, "mine.csv", csv(y=np.arange(40)))
    address = urlsplit(sent.value.url)
    with closing(HTTPConnection(address.netloc, timeout=20)) as connection:
        headers = sent.value.all_headers() | {"content-length": str(101 * 2**20)}
        connection.request("PUT", address.path, headers=headers)
        assert connection.getresponse().status == 413


def test_names_stay_text_and_dates_stay_dates(visit, browser, tmp_path):
    data = dpd.simulate_curve(n=120, seed=3)
    when, what = "![a](/fetched.png) **when**", "<a href='/fetched'>level</a> $x$ :smile: `%{y}"
    days = pd.date_range("2021-03-01", periods=120)
    tab = visit("/data")
    upload(tab, "_my_ file_.csv", csv(**{when: days, what: data.y}))
    tab.go("Curves")

    heading = tab.page.get_by_test_id("stMarkdownContainer").filter(has_text="against")
    expect(heading).to_have_text(f"_my_ file_.csv · {what} against {when} · 120 rows")
    expect(tab.page.locator(".xtitle")).to_have_text(when)
    expect(tab.page.locator(".ytitle")).to_have_text(what)
    assert not [url for url in tab.requests if "fetched" in url]
    assert tab.plot("div => div._fullLayout.xaxis.type") == "date"
    assert pd.to_datetime(tab.trace(ROBUST, "x")[0], unit="ms") == days[0]

    (tmp_path / "report.html").write_bytes(tab.download("Report"))
    with opened(browser, tmp_path / "report.html") as report:
        expect(report.locator("header")).to_contain_text(f"{what} against {when}")
        expect(report.locator(".ytitle")).to_have_text(what)
        expect(report.locator("[href*=fetched], [src*=fetched]")).to_have_count(0)


def test_sheets_cells_and_links_stay_text(visit):
    name, cell = "<img src=fetched> **b**", "![a](/fetched.png)"
    with pd.ExcelWriter(content := io.BytesIO()) as book:
        cells = pd.DataFrame({"y": [1, 2, cell, 4, 8, 3], cell: [cell, "**b**"] * 3})
        cells.to_excel(book, sheet_name="<img src=fetched> _b_", index=False)
        pd.DataFrame().to_excel(book, sheet_name="other")
    query = urlencode({"source": "file", "file_name": name, "file_filter": cell})
    query += "&" + urlencode({f"file_keep_{cell}": f'["{cell}"]', "file_missing": '["**b**x"]'})
    tab = visit(f"/data?{query}")
    expect(tab.page.get_by_test_id("stAlert")).to_contain_text(name)
    upload(tab, "book.xlsx", content.getvalue())
    notes = tab.page.get_by_test_id("stAlert")
    for text in "“<img src=fetched> _b_”", f"first “{cell}” in row 4", f"is {cell}.", "**b**x":
        expect(notes).to_contain_text(text)
    tab.page.get_by_test_id("stDataFrame").first.hover()
    expect(tab.page.get_by_role("button", name="Search").first).to_be_visible()
    expect(tab.page.get_by_role("button", name="Download as CSV")).to_have_count(0)
    tab.click("Filter rows, take logs")
    expect(tab.page.get_by_test_id("stMultiSelect").last).to_contain_text(cell)
    assert not [url for url in tab.requests if "fetched" in urlsplit(url).path]


def test_one_changed_value_in_100_000_rows_changes_the_result(visit):
    values = np.random.default_rng(0).normal(size=100_000).round(4)
    tab, sentences = visit("/distributions"), []
    tab.click("Change data")
    for value in 0.0001, 1e5:
        values[61_803] = value
        sentences.append(tab.sentence)
        tab.upload("same name.csv", csv(value=values))
        expect(tab.page.locator(".live-sentence")).not_to_have_text(sentences[-1], timeout=60_000)
        tab.settle()
    assert "sets aside 1 value" in tab.sentence


def test_an_upload_is_never_on_disk_and_goes_with_its_session(
    browser, installed, watched, tmp_path
):
    (tmp_path / "auditor.py").write_text(AUDITOR)
    environment = watched(tmp_path, installed) | {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1"}

    def held():
        (tmp_path / "question").touch()
        deadline = time.monotonic() + 20
        while (tmp_path / "question").exists():
            assert time.monotonic() < deadline, "the server did not answer"
            time.sleep(0.1)
        return int((tmp_path / "answers").read_text().split()[-1])

    port, data = driver.free_port(), dpd.simulate_curve(n=2000)
    start = "import auditor, dpd_app.launcher; dpd_app.launcher.main()"
    command = [sys.executable, "-c", start, "--port", str(port), "--no-browser"]
    with driver.serving(command, port, env=environment, cwd=tmp_path) as url:
        tab = driver.Tab(browser, f"{url}/data")
        written = (tmp_path / "written").read_text()
        # Above 1 MB, where the web framework would use a temporary file.
        upload(tab, "mine.csv", csv(x=data.x, confidential=data.y, remark="a" * 1000))
        for title in "Distributions", "Selection", "Densities", "Curves":
            tab.go(title)
        tab.hold("alpha", 0.2)
        tab.release()
        assert b"confidential" in tab.download("Rows with")
        assert held() > 0
        assert (tmp_path / "written").read_text() == written

        tab.page.close()
        deadline = time.monotonic() + 20
        while held():
            assert time.monotonic() < deadline, "the upload is still in memory"
