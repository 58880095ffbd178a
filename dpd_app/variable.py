"""What the pages for one variable let the user say about it."""

import numpy as np
import streamlit as st

from dpd_app import designs, settings
from dpd_app.dataset import Dataset, per_dataset
from dpd_app.live import Slider
from dpd_core.distributions.support import Support

# Settings that describe one variable, and would be wrong for the next.
_OF_ONE_VARIABLE = (
    *("bounded", "support_low", "support_high", "family", "models", "largest_alpha"),
    *("group", "group_first", "group_second", "threshold"),
)


def forget() -> None:
    for name in _OF_ONE_VARIABLE:
        settings.stored().pop(name, None)


def follow(data: Dataset) -> None:
    """Return those settings to their defaults when the user turns to another variable."""
    if st.session_state.setdefault("variable", data.subject) != data.subject:
        st.session_state["variable"] = data.subject
        forget()


def support_controls(data: Dataset) -> Support | None:
    """The lowest and highest possible values, if the user or the simulation knows them."""
    low, high, known = _likely_support(data)
    if not settings.toggle(
        "Bounded values", "bounded", known,
        help="For scores and shares. The beta and log-polynomial models need the two bounds.",
    ):  # fmt: skip
        return None
    with st.container(horizontal=True):
        look = {"format": "%g", "help": "A bound of the scale, whether or not a value reaches it."}
        return (
            settings.number("Lowest possible", "support_low", -1e300, 1e300, low, **look),
            settings.number("Highest possible", "support_high", -1e300, 1e300, high, **look),
        )


@per_dataset
def _likely_support(data: Dataset) -> tuple[float, float, bool]:
    y = data.y[np.isfinite(data.y)]
    low, high = y.min(initial=0), y.max(initial=-np.inf)
    if law := getattr(data.simulation, "contaminated", None):
        least, most = law.support
        if np.isfinite(most - least) and not data.design.share:
            return least, most, True
    return float(np.floor(low)), float(max(np.ceil(high), low + 1)), False


def contamination_sliders(data: Dataset, support: Support | None) -> list[Slider]:
    """The share of outliers when simulating, unless they would break the bounds."""
    return [] if support else designs.contamination_sliders(data)
