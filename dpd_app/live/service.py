"""The live chart's routes: its scripts, and the socket over which it asks for frames.

A frame costs one message each way and one call of `draw`. A rerun of the page, which is
Streamlit's own way to answer, costs several times more and cancels the rerun before it.
"""

import contextlib
from importlib.resources import files
from pathlib import Path
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from dpd_app.live.frames import Parts, Positions, Scene

_FILES = {path.name: path for path in Path(__file__).with_name("static").iterdir()}
_FILES["plotly.min.js"] = Path(str(files("plotly") / "package_data" / "plotly.min.js"))
# Stated, because Windows takes these types from its registry, where they are often wrong.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}

# Each scene is owned by its session, and leaves this index when the session drops it.
SCENES: WeakValueDictionary[str, Scene] = WeakValueDictionary()


def routes(prefix: str) -> list[BaseRoute]:
    """The routes, under a path such as "/live"."""
    assets = [Route(f"{prefix}/{name}", _send_file) for name in _FILES]
    return [*assets, WebSocketRoute(f"{prefix}/frames", _send_frames)]


async def _send_file(request: Request) -> FileResponse:
    path = _FILES[request.url.path.rpartition("/")[2]]
    return FileResponse(path, media_type=_MEDIA_TYPES[path.suffix])


async def _send_frames(socket: WebSocket) -> None:
    """Answer each request with what differs from the answer before it, or null."""
    await socket.accept()
    sent: Parts = {}
    with contextlib.suppress(WebSocketDisconnect):
        async for request in socket.iter_json():
            parts = await run_in_threadpool(_frame, request["token"], request["positions"])
            if parts is None:
                await socket.send_json(None)
                continue
            changed = {path: part for path, part in parts.items() if sent.get(path) != part}
            await socket.send_json({"changed": changed, "gone": list(sent.keys() - parts.keys())})
            sent = parts


def _frame(token: str, positions: Positions) -> Parts | None:
    scene = SCENES.get(token)
    return scene.parts(positions) if scene else None
