"""The safe defaults hold for the installed command, `make run` and `streamlit run app.py`."""

import contextlib
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.NewSession_pb2 import Config
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.browser import driver

CHECKOUT = Path(__file__).parents[2]
FROM_CHECKOUT = {
    "make run": ["-c", "from dpd_app.launcher import main; main()", "--no-browser", "--port"],
    "streamlit run": ["-m", "streamlit", "run", "app.py", "--server.port"],
}


@pytest.fixture(params=["wheel", *FROM_CHECKOUT])
def started(request, watched):
    if request.param == "wheel":
        yield request.getfixturevalue("server")
        return
    port = driver.free_port()
    command = [sys.executable, *FROM_CHECKOUT[request.param], str(port)]
    with driver.serving(command, port, env=watched(), cwd=CHECKOUT) as url:
        yield url


def stream(url, **options):
    return connect(url.replace("http", "ws") + "/_stcore/stream", proxy=None, **options)


def first_session(url):
    """What the server tells a new browser about its configuration."""
    with stream(url) as websocket:
        websocket.send(BackMsg(rerun_script={"page_name": "data"}).SerializeToString())
        while not (message := ForwardMsg.FromString(websocket.recv(60))).HasField("new_session"):
            pass
    return message.new_session


def test_defaults_are_safe(browser, started, watched):
    tab = driver.Tab(browser, started + "/data")  # a deep link, on a cold server
    with contextlib.closing(tab.page):
        assert tab.page.get_by_test_id("stTopNavLink").first.inner_text() == "Home"
        assert "img-src 'self' data: blob:" in tab.response.headers["content-security-policy"]
        assert tab.page.get_by_text("100MB per file").is_visible()
        assert not tab.page.get_by_text("Deploy").count()
        assert not tab.page.locator(".modebar-btn[data-title*=hare]").count()
        assert tab.hosts == {"127.0.0.1"}

    config = first_session(started).config
    assert not config.gather_usage_stats
    assert config.toolbar_mode == Config.VIEWER
    assert config.show_error_links == Config.SHOW_ERROR_LINKS_FALSE

    # On Linux a server on every interface would answer at this other loopback address too.
    assert not driver.is_listening("127.0.0.2", urlsplit(started).port)
    with pytest.raises(InvalidStatus):  # unguarded, this makes Streamlit look up its own address
        stream(started, origin="http://elsewhere.invalid")
    assert watched.contacts() == ""


def test_the_wheel_serves_its_own_pages(server, installed):
    assert Path(first_session(server).main_script_path).is_relative_to(installed)
