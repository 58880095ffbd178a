"""The list of pages, and what a user sees when one of them fails."""

from pathlib import Path

import streamlit as st

from dpd_app import text
from dpd_core import InputError

_PACKAGE = Path(__file__).parent
# The folder of app.py and pages/: inside this package in a wheel, and around it in a checkout.
SITE = _PACKAGE / "site" if (_PACKAGE / "site").exists() else _PACKAGE.parent
ICON = _PACKAGE / "icon.svg"

# The name of each script in pages/, which is also its address and its title. Pages have no
# icons, because Streamlit would fetch each from the internet for the browser's tab.
PAGES = ("home", "data", "curves", "densities", "distributions", "selection", "lab", "learn")


def find(name: str) -> st.Page:
    """The page of this name."""
    return st.Page(SITE / "pages" / f"{name}.py", title=name.capitalize(), default=name == "home")


def run() -> None:
    """Show the menu and run the page that the address names."""
    page = st.navigation([find(name) for name in PAGES], position="top")
    st.set_page_config(f"{page.title} · DPD Explorer", ICON, layout="wide")
    try:
        page.run()
    except InputError as error:
        text.show_error(error)


def show_error(error: Exception) -> bool:
    """Show a plain message in place of a traceback, which Streamlit still logs."""
    text.show_error(error)
    return True
