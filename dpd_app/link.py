"""A link that restores a page: its address, with the session's settings as the query.

A link only proposes settings. Each control and slider checks its own against its options or
limits, so a link can order no work that the page's controls could not.
"""

import json
import math
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from dpd_app import settings

MAX_SETTINGS = 200
MAX_LENGTH = 4000  # of one value


def restore() -> None:
    """Take the settings from the address, once, when a session starts."""
    if "link" not in st.session_state:
        proposed = st.session_state["link"] = decode(st.query_params)
        settings.stored().update(proposed)
        st.session_state["file awaited"] = proposed.get("source") == "file"


def address(to_upload: bool = False) -> str:
    """The link to the current page as it is now. Only a link to an upload says anything of it."""
    shared = settings.stored()
    if not to_upload:
        private = ("file_", "source", "group") if shared.get("source") == "file" else "file_"
        shared = {name: value for name, value in shared.items() if not name.startswith(private)}
    return f"{st.context.url or ''}?{encode(shared)}".removesuffix("?")


def show(to_upload: bool = False) -> None:
    """Show the link with a button that copies it. Call it after the controls that it holds."""
    st.caption(
        "Link to these settings. It holds no rows of your file, and asks for it."
        if to_upload
        else "Link to this page, with its data and settings."
    )
    st.code(address(to_upload), language=None)


def encode(values: Mapping[str, Any]) -> str:
    """A query in which words stand as they are, and other values as JSON."""
    return urlencode(
        {
            name: value
            if isinstance(value, str) and _parse(value) == value
            else json.dumps(value, separators=(",", ":"), ensure_ascii=False, default=float)
            for name, value in values.items()
        }
    )


def decode(query: Mapping[str, str]) -> dict[str, Any]:
    """The plain values of a query: words, finite numbers, yes/no and lists of those."""
    names = [name for name in list(query)[:MAX_SETTINGS] if len(query[name]) <= MAX_LENGTH]
    values = {name: _parse(query[name]) for name in names}
    return {
        name: value
        for name, value in values.items()
        if all(map(_is_plain, value if isinstance(value, list) else [value]))
    }


def _parse(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def _is_plain(value: Any) -> bool:
    if isinstance(value, str):
        return value == value.encode(errors="replace").decode()  # JSON can spell half a character
    if isinstance(value, int):
        return abs(value) < 2**53
    return isinstance(value, float) and math.isfinite(value)
