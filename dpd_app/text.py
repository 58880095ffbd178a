"""Users' text, shown as they wrote it.

Streamlit reads Markdown in labels, alerts, captions, metrics, tabs, radio options and `st.table`,
and fetches the images in it. Pass through `literal` whatever may hold a file, sheet or column name
or a cell, messages and notes included. `st.text`, `st.dataframe`, the options of a select box and
all text of a live chart are literal already.
"""

import re
from collections.abc import Iterable

import streamlit as st

from dpd_core import InputError

UNEXPECTED = "Something went wrong here. Your data and settings are kept; try another setting."

# A word in which Markdown finds no markup, link, emoji code or formula. All of those are ASCII.
_LETTERS = r"[0-9A-Za-z\x80-\U0010ffff]+"
_PLAIN_WORD = re.compile(
    rf"""(?!.*[Ww]{{3}}\.)[("']*-?{_LETTERS}(?:[-.,'/_=]{_LETTERS})*[)"'%.,;:?!”]*|[=%]"""
)


def literal(text: object) -> str:
    """Markdown that shows the text itself: any word that could be markup becomes a code span."""
    words = [word if _PLAIN_WORD.fullmatch(word) else _code(word) for word in str(text).split()]
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", " ".join(words))  # "1." would start a list


def message(error: Exception) -> str:
    """What to tell a user about an error, as plain text."""
    return str(error) if isinstance(error, InputError) else UNEXPECTED


def show_error(error: Exception) -> None:
    """Show an error as a plain message."""
    st.error(literal(message(error)), icon=":material/error:")


def show_notes(notes: Iterable[str]) -> None:
    """Show the notes of results or tables, each once."""
    if distinct := dict.fromkeys(notes):
        st.info("  \n".join(map(literal, distinct)), icon=":material/info:")


def _code(word: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", word)), default=0) + 1)
    return f"{fence} {word} {fence}"
