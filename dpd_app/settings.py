"""Controls whose values follow the user from page to page.

All settings of a session are one flat dictionary of names and plain values. It holds only what
the user has changed, and each control checks the stored value against its own options or limits,
so a value that no longer applies gives way to the default. Two controls with one name, on
different pages, are the same setting. A link can propose any value, so code that reads `stored()`
itself must check what it finds.

Further keyword arguments (`help`, `format_func`, `width`, ...) go to the Streamlit widget.
"""

import itertools
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from typing import Any, TypeVar

import streamlit as st

T = TypeVar("T")
N = TypeVar("N", int, float)

MAX_TAGS = 20
_REPLACEMENTS = itertools.count(1)


def stored() -> dict[str, Any]:
    """The session's settings. Change them in a callback, or before their controls are drawn."""
    return st.session_state.setdefault("settings", {})


def forget(*prefixes: str) -> None:
    """Return to their defaults the settings whose names start with one of the prefixes."""
    for name in [name for name in stored() if name.startswith(prefixes)]:
        del stored()[name]


def choice(label: str, name: str, options: Iterable[T], default: T | None = None, **more: Any) -> T:
    """One of the options, from a select box. The default is the first, unless given."""
    listed = list(options)
    value = _pick(name, listed, default)
    more |= {"options": listed, "index": listed.index(value)}
    return _control(st.selectbox, label, name, value, **more)


def switch(label: str, name: str, options: Iterable[T], default: T | None = None, **more: Any) -> T:
    """One of a few options, from a row of buttons. Their labels are Markdown."""
    listed = list(options)
    value = _pick(name, listed, default)
    more |= {"options": listed, "default": value, "required": True, "wrap": True}
    return _control(st.segmented_control, label, name, value, **more)


def view(name: str, views: Mapping[str, str], label: str = "View") -> str:
    """A switch without a visible label, between views that each have a line of help."""
    help = "  \n".join(f"**{title}:** {about}" for title, about in views.items())
    return switch(label, name, views, label_visibility="collapsed", help=help)


def stepped(label: str, name: str, options: Iterable[T], default: T, **more: Any) -> T:
    """One of the ordered options, from a slider that reports when it is released."""
    listed = list(options)
    value = _pick(name, listed, default)
    return _control(st.select_slider, label, name, value, options=listed, value=value, **more)


def several(
    label: str, name: str, options: Iterable[T], default: Iterable[T], **more: Any
) -> tuple[T, ...]:
    """Any number of the options."""
    listed = list(options)
    chosen = stored().get(name)
    chosen = chosen if isinstance(chosen, list | tuple) else default
    value = list(dict.fromkeys(listed[listed.index(each)] for each in chosen if each in listed))
    return tuple(
        _control(st.multiselect, label, name, value, options=listed, default=value, **more)
    )


def number(label: str, name: str, low: N, high: N, default: N, **more: Any) -> N:
    """A typed number from `low` to `high`, of the default's type."""
    value = stored().get(name, default)
    usable = isinstance(value, int | float) and low <= value <= high
    value = type(default)(value) if usable else default
    more |= {"min_value": low, "max_value": high, "value": value}
    return _control(st.number_input, label, name, value, **more)


def toggle(label: str, name: str, default: bool = False, **more: Any) -> bool:
    """On or off."""
    value = _pick(name, [False, True], default)
    return _control(st.toggle, label, name, value, value=value, **more)


def day(label: str, name: str, default: str, **more: Any) -> str:
    """A day from a calendar, written as "2024-01-31"."""
    try:
        value = date.fromisoformat(stored().get(name, default))
    except (TypeError, ValueError):
        value = date.fromisoformat(default)
    more |= {"value": value, "min_value": date.min, "max_value": date.max, "format": "YYYY-MM-DD"}
    return _control(st.date_input, label, name, value, **more).isoformat()


def tags(label: str, name: str, suggestions: Iterable[str], **more: Any) -> tuple[str, ...]:
    """A few words, picked from the suggestions or typed."""
    value = list(stored_tags(name))
    more |= {"options": list(dict.fromkeys([*suggestions, *value])), "default": value}
    more |= {"accept_new_options": True, "max_selections": MAX_TAGS}
    return tuple(_control(st.multiselect, label, name, value, **more))


def stored_tags(name: str) -> tuple[str, ...]:
    """What `tags` will return, for use before it is drawn."""
    words = stored().get(name)
    return tuple(dict.fromkeys(map(str, words[:MAX_TAGS]))) if isinstance(words, list) else ()


def _pick(name: str, options: list[T], default: T | None) -> T:
    for candidate in (stored().get(name, default), default):
        if candidate in options:
            return options[options.index(candidate)]
    return options[0]


def _control(widget: Callable[..., Any], label: str, name: str, shown: T, /, **more: Any) -> T:
    # A widget in a closed popover misses a value set from here, and later sends back its old one.
    # So when its setting was changed elsewhere, it is replaced by a widget with a new key.
    keys = st.session_state.setdefault("widget keys", {})
    key = keys.get(name, name)
    if st.session_state.get(key, shown) != shown:
        key = keys[name] = f"{name}-{next(_REPLACEMENTS)}"

    def remember() -> None:
        value = st.session_state[key]
        stored()[name] = value.isoformat() if isinstance(value, date) else value

    if more.get("label_visibility") == "collapsed" and "help" in more:
        # Streamlit hides the help with the label, so it gets a mark of its own.
        with st.container(
            horizontal=True, width="content", gap="xxsmall", vertical_alignment="center"
        ):
            widget(label, key=key, on_change=remember, **more)
            st.markdown("", help=more["help"], width="content")
    else:
        widget(label, key=key, on_change=remember, **more)
    return shown
