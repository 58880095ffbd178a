"""The analyst's five minutes, and what must stay true of their file on a shared server."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

import dpd_core as dpd

ROBUST, CLASSICAL = "DPD-P1 spline", "Least-squares spline"


def csv(**columns):
    return pd.DataFrame(columns).to_csv(index=False).encode()


def upload(tab, name, content):
    tab.upload(name, content)
    expect(tab.page.locator(".live-sentence")).to_contain_text(name, timeout=30_000)
    tab.settle()


def test_upload_then_drag_alpha_then_the_trimming_level(visit):
    data = dpd.simulate_curve("sine", n=240, share=0.15, size=15, seed=11)
    tab = visit("/data")
    upload(tab, "dirty.csv", csv(dose=data.x, response=data.y))

    tab.go("Curves")
    expect(tab.page.get_by_text("response against dose")).to_be_visible()
    tab.hold("alpha", 0)
    assert tab.reading("alpha") == "0"
    assert np.abs(tab.trace(ROBUST) - tab.trace(CLASSICAL)).max() < 1e-3
    tab.hold("alpha", 0.7)
    assert (tab.trace(CLASSICAL) - tab.trace(ROBUST)).mean() > 0.3
    assert np.abs(tab.trace(ROBUST) - data.truth(tab.trace(ROBUST, "x"))).mean() < 0.06
    tab.release()

    tab.go("Selection")
    expect(tab.page.get_by_text("dirty.csv · response")).to_be_visible()
    first_rank = tab.page.get_by_role("grid").first.locator("tbody tr").first
    winners, rows = [], []
    for end in (0, 0.9):
        tab.hold("trim", end)
        winners.append(tab.sentence.partition(" wins")[0])
        tab.release()
        expect(first_rank).not_to_have_text(rows[-1] if rows else "")
        rows.append(first_rank.text_content())
    assert winners[0] != winners[1]


def test_a_bad_file_leaves_the_data_in_place_and_others_never_see_them(visit):
    tab = visit("/data")
    upload(tab, "mine.csv", csv(x=np.arange(40), y=np.sin(np.arange(40) / 5)))
    tab.upload("picture.csv", b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4)
    expect(tab.page.get_by_text("The current data stay in place")).to_be_visible()
    assert tab.sentence.startswith("mine.csv")

    other = visit("/data")
    assert other.sentence.startswith("Simulated")
    expect(other.page.get_by_text("My file")).to_have_count(0)


def test_names_stay_text_and_dates_stay_dates(visit):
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
