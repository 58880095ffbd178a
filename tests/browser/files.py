"""Files on their way into a page, and out of it."""

from contextlib import contextmanager

import pandas as pd
from playwright.sync_api import expect


def csv(**columns):
    return pd.DataFrame(columns).to_csv(index=False).encode()


def upload(tab, name, content):
    tab.upload(name, content)
    expect(tab.page.locator(".live-sentence")).to_contain_text(name, timeout=30_000)
    tab.settle()


@contextmanager
def opened(browser, path):
    """A saved report, which must ask for nothing and raise no error."""
    with browser.new_page() as page:
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.goto(path.as_uri())
        page.locator(".js-plotly-plot .main-svg").first.wait_for()
        yield page
    assert (requests, errors) == ([path.as_uri()], [])
