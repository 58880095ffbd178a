"""Controls whose values follow the user from page to page.

All settings of a session are one flat dictionary of names and plain values. It holds only what
the user has changed, and each control checks the stored value against its own options or limits,
so a value that no longer applies gives way to the default. Two controls with one name, on
different pages, are the same setting.

Further keyword arguments (`help`, `format_func`, `width`, ...) go to the Streamlit widget.
"""

import itertools
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import streamlit as st

T = TypeVar("T")
N = TypeVar("N", int, float)

_REPLACEMENTS = itertools.count(1)


def stored() -> dict[str, Any]:
    """The session's settings. Change them in a callback, or before their controls are drawn."""
    return st.session_state.setdefault("settings", {})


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
    more |= {"options": listed, "default": value, "required": True}
    return _control(st.segmented_control, label, name, value, **more)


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
    value = [option for option in stored().get(name, default) if option in listed]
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
    value = bool(stored().get(name, default))
    return _control(st.toggle, label, name, value, value=value, **more)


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
        stored()[name] = st.session_state[key]

    widget(label, key=key, on_change=remember, **more)
    return shown
