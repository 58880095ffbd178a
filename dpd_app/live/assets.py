"""The live chart's scripts and style sheet, with the copy of plotly.js that Plotly ships."""

import functools
import gzip
import hashlib
from importlib.resources import files
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response

FILES = {path.name: path for path in Path(__file__).with_name("static").iterdir()}
FILES["plotly.min.js"] = Path(str(files("plotly") / "package_data" / "plotly.min.js"))
# Stated, because Windows takes these types from its registry, where they are often wrong.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}


def send(request: Request) -> Response:
    """The file that the address names. Browsers keep it, and ask whether it has changed."""
    path = FILES[request.url.path.rpartition("/")[2]]
    content, tag = _compressed(path)
    headers = {"ETag": tag, "Cache-Control": "no-cache"}
    if request.headers.get("If-None-Match") == tag:
        return Response(status_code=304, headers=headers)
    headers["Content-Encoding"] = "gzip"
    return Response(content, headers=headers, media_type=_MEDIA_TYPES[path.suffix])


@functools.cache  # or the server would compress 5 MB again for each student in a class
def _compressed(path: Path) -> tuple[bytes, str]:
    content = path.read_bytes()
    return gzip.compress(content, 4), f'"{hashlib.sha256(content).hexdigest()}"'
