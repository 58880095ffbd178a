"""What the dashboard adds to Streamlit's server, however it is started."""

import asyncio
import gc
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from weakref import WeakSet

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.routing import BaseRoute
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import net_util, runtime
from streamlit.runtime.app_session import AppSession

from dpd_app.live import service

# Should any text ever be read as markup, the browser still fetches nothing from elsewhere.
POLICY = "; ".join(f"{kind}-src 'self' data: blob:" for kind in ("img", "connect", "font", "media"))

# Called once the server is listening.
ON_START: list[Callable[[], None]] = []

# Streamlit asks an outside service for this machine's address whenever a page of another origin
# tries to connect. No option turns that off.
net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]

# Starlette would pass any upload above 1 MB through a temporary file. Streamlit bounds the size.
MultiPartParser.spool_max_size = sys.maxsize


def routes() -> list[BaseRoute]:
    """The live chart's files and socket, under the configured base path."""
    base = st.get_option("server.baseUrlPath").strip("/")
    return service.routes(f"/{base}/live" if base else "/live")


def _with_policy(app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append("Content-Security-Policy", POLICY)
            await send(message)

        await app(scope, receive, send_with_policy)

    return guarded


def _with_plain_downloads(app: ASGIApp) -> ASGIApp:
    """Compressing a large table takes ten times as long as making it."""

    async def plain(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and "/media/" in scope["path"]:
            del MutableHeaders(scope=scope)["Accept-Encoding"]
        await app(scope, receive, send)

    return plain


MIDDLEWARE = [Middleware(_with_policy), Middleware(_with_plain_downloads)]


@asynccontextmanager
async def lifespan(_app: st.App) -> AsyncIterator[None]:
    """Prepare the process before the first request."""
    gc.freeze()  # or every collection walks all the imported libraries again
    for hook in ON_START:
        hook()
    collector = asyncio.create_task(_free_ended_sessions())
    yield
    collector.cancel()


async def _free_ended_sessions() -> None:
    """An idle Streamlit would keep their data until its next visitor."""
    known: WeakSet[AppSession] = WeakSet()
    while True:
        await asyncio.sleep(max(st.get_option("server.disconnectedSessionTTL") / 4, 0.25))
        _free(known)


def _free(known: WeakSet[AppSession]) -> None:
    running = runtime.get_instance()
    # Listing the sessions drops the expired ones, but Streamlit's loop still refers to the last.
    alive = {info.session for info in running._session_mgr.list_sessions()}
    for session in set(known) - alive:
        session.shutdown()
        session.session_state.clear()
    known.clear()
    known.update(alive)
    running.media_file_mgr.remove_orphaned_files()  # downloads go at the second call
    gc.collect()
