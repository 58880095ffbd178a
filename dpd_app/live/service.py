"""The live chart's routes: its scripts, and the socket over which it asks for frames.

A frame costs one message each way and one call of `draw`. A rerun of the page, which is
Streamlit's own way to answer, costs several times more and cancels the rerun before it.
"""

import asyncio
import contextlib
import time
from typing import Any
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from dpd_app.live import assets
from dpd_app.live.frames import Parts, Scene

# Each scene is owned by its session, and leaves this index when the session drops it.
SCENES: WeakValueDictionary[str, Scene] = WeakValueDictionary()
TURN_SECONDS = 0.2  # a slower frame goes on beside the next ones
QUIET_SECONDS = 1.0  # since another user's last request, before the server works ahead

_TURN = asyncio.Lock()
_LAST_WANTED: dict[int, float] = {}  # by socket


def routes(prefix: str) -> list[BaseRoute]:
    """The routes, under a path such as "/live"."""
    files = [Route(f"{prefix}/{name}", assets.send) for name in assets.FILES]
    return [*files, WebSocketRoute(f"{prefix}/frames", _send_frames)]


async def _send_frames(socket: WebSocket) -> None:
    """Answer each request with what differs from the answer before it, or null."""
    await socket.accept()
    sent: Parts = {}
    with contextlib.suppress(WebSocketDisconnect):
        async for request in socket.iter_json():
            parts = await _frame(id(socket), request)
            if parts is None:
                await socket.send_json(None)
                continue
            changed = {path: part for path, part in parts.items() if sent.get(path) != part}
            await socket.send_json({"changed": changed, "gone": list(sent.keys() - parts.keys())})
            sent = parts


async def _frame(user: int, request: dict[str, Any]) -> Parts | None:
    scene = SCENES.get(request["token"])
    if scene is None or not _admit(user, request["ahead"]):
        return None
    # Small fits take turns: side by side they spend much of their time passing the GIL.
    async with _TURN:
        drawing = asyncio.create_task(run_in_threadpool(scene.parts, request["positions"]))
        await asyncio.wait([drawing], timeout=TURN_SECONDS)
    return await drawing


def _admit(user: int, ahead: bool) -> bool:
    """Frames that nobody waits for yet get only spare time, or a class would swamp the server."""
    now = time.monotonic()
    for other, then in list(_LAST_WANTED.items()):
        if now - then > QUIET_SECONDS:
            del _LAST_WANTED[other]
    if not ahead:
        _LAST_WANTED[user] = now
    return not ahead or _LAST_WANTED.keys() <= {user}
