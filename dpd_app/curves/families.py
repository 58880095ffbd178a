"""The choice of the law that y follows, and the hint when the data suggest another."""

import numpy as np
import streamlit as st

import dpd_core as dpd
from dpd_app import settings
from dpd_app.dataset import Dataset, per_dataset

TITLES = {
    "normal": "Measurements, normal errors",
    "student-t": "Measurements, Student's t errors",
    "poisson": "Counts (Poisson)",
    "bernoulli": "Yes or no (Bernoulli)",
}
_NEEDS = {"poisson": "whole numbers from 0 up", "bernoulli": "only 0 and 1"}
_HINTS = {
    "poisson": ("These values look like counts.", "Fit as counts (Poisson)"),
    "bernoulli": ("These values look like yes/no answers.", "Fit as yes/no (Bernoulli)"),
}


def control(data: Dataset) -> str:
    """Draw the choice, and return the family to fit: the normal one if y rules the chosen out."""
    chosen = settings.choice(
        "Kind of y (family)", "curve_family", TITLES,
        format_func=TITLES.get, help="The law that ordinary points follow around the curve.",
    )  # fmt: skip
    return chosen if chosen in _possible(data) else "normal"


def advise(data: Dataset, fit: dpd.CurveFit) -> None:
    """Say why the chosen family is not in use, or offer a better one in one click."""
    chosen, possible = settings.stored().get("curve_family"), _possible(data)
    if isinstance(chosen, str) and chosen in _NEEDS and chosen not in possible:
        st.warning(
            f"“{TITLES[chosen]}” needs y to hold {_NEEDS[chosen]}, so these are normal fits."
        )
    elif fit.family not in _NEEDS and (better := possible[-1]) in _NEEDS:
        # Measurements in whole units pass for counts, unless they are large and vary otherwise.
        level = np.nanmedian(fit.fitted)
        if np.nanmin(data.y) <= 10 or 0.5 * level < fit.scale**2 < 3 * level:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f":material/lightbulb: {_HINTS[better][0]}", width="content")
                st.button(
                    _HINTS[better][1],
                    on_click=lambda: settings.stored().update(curve_family=better),
                )


@per_dataset
def _possible(data: Dataset) -> list[str]:
    """The families that y allows, the most particular last."""
    y = data.y[np.isfinite(data.y)]
    if not y.size or y.min() < 0 or y.min() == y.max() or (y != np.round(y)).any():
        return ["normal", "student-t"]
    return list(TITLES)[: 4 if y.max() == 1 else 3]
