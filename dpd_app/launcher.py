"""The `dpd-explorer` command."""

import argparse
import socket
import threading
import webbrowser
from collections.abc import Sequence

import streamlit as st
from streamlit.web import cli

from dpd_app import navigation, server

_EVERY_INTERFACE = ("0.0.0.0", "::")


def main(arguments: Sequence[str] | None = None) -> None:
    """Serve the dashboard through `streamlit run`, which reads the configuration beside app.py."""
    parser = argparse.ArgumentParser(
        "dpd-explorer", description="Start the DPD Explorer dashboard."
    )
    parser.add_argument("--port", type=_port, help="default: 8501, or the next free port")
    parser.add_argument(
        "--host", default="127.0.0.1", help="default: this computer only; 0.0.0.0 for the network"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    options = parser.parse_args(arguments)

    if not options.no_browser:
        # On a thread, because a text browser does not return.
        server.ON_START.append(threading.Thread(target=_open_browser, daemon=True).start)
    printed = socket.gethostname() if options.host in _EVERY_INTERFACE else options.host
    flags = [f"--server.address={options.host}", f"--browser.serverAddress={printed}"]
    if options.port is not None:
        flags.append(f"--server.port={options.port}")
    cli.main(["run", str(navigation.SITE / "app.py"), *flags], prog_name="streamlit")


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) < 2**16):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 65535")
    return int(text)


def _open_browser() -> None:
    host = st.get_option("server.address")
    host = "localhost" if host in _EVERY_INTERFACE else f"[{host}]" if ":" in host else host
    webbrowser.open(f"http://{host}:{st.get_option('server.port')}")
