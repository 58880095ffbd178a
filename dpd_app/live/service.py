"""The live chart's routes: its scripts, and the socket over which it asks for frames.

A frame costs one message each way and one call of `draw`. A rerun of the page, which is
Streamlit's own way to answer, costs several times more and cancels the rerun before it.
"""

import contextlib
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from dpd_app.live import assets
from dpd_app.live.frames import Parts, Positions, Scene

# Each scene is owned by its session, and leaves this index when the session drops it.
SCENES: WeakValueDictionary[str, Scene] = WeakValueDictionary()
_DRAWING: list[str] = []  # the scenes at work now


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
            parts = await _frame(request["token"], request["positions"], request["ahead"])
            if parts is None:
                await socket.send_json(None)
                continue
            changed = {path: part for path, part in parts.items() if sent.get(path) != part}
            await socket.send_json({"changed": changed, "gone": list(sent.keys() - parts.keys())})
            sent = parts


async def _frame(token: str, positions: Positions, ahead: bool) -> Parts | None:
    scene = SCENES.get(token)
    # Frames that nobody waits for yet get only spare time, or a class would swamp the server.
    if scene is None or (ahead and _DRAWING):
        return None
    _DRAWING.append(token)
    try:
        return await run_in_threadpool(scene.parts, positions)
    finally:
        _DRAWING.remove(token)
