"""The controls that design a study. Their settings are named "study_…" and "fic_study_…"."""

from collections.abc import Callable
from typing import Any

import streamlit as st

import dpd_core as dpd
from dpd_app import designs, settings
from dpd_app.lab.jobs import BUDGET, Order
from dpd_core.plots.words import model_title, percent
from dpd_core.studies.curves import published_study
from dpd_core.studies.design import Study
from dpd_core.studies.running import most_repeats

REPEATS = (10, 20, 50, 100, 200, 500, 1000)
MOST_POINTS = 2000
SHARES = (0.0, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5)
ALPHAS = (0.02, 0.05, 0.1, 0.15, 0.25, 0.5, 0.75, 1.0)
SCALES: dict[str, float | str] = {"Fixed at 1": 1.0, "Estimated": "auto"}
SCALE_HELP = (
    "The noise σ against which a point counts as far. The published experiment fixes it at 1; "
    "every other page estimates it from the data."
)
FOCI = (
    *(dpd.TrimmedMean(trim) for trim in (0.2, 0.38)),
    dpd.Mean(),
    *(dpd.Quantile(p) for p in (0.5, 0.1, 0.9)),
    *(dpd.MAD(), dpd.StdDev(), dpd.IQR()),
)
_ANY_SIGN = ("narrow-normal", "normal", "student-t", "logistic", "laplace", "cauchy")
_POSITIVE = ("exponential", "gamma", "weibull", "lognormal", "normal", "student-t")


def curve_order() -> Order:
    """Draw the controls of a curve study."""
    start = dpd.CurveStudy()
    curve = designs.curve_control("study_", start.curve)
    method = settings.switch(
        "Method", "study_method", ["spline", "kernel"],
        format_func=str.capitalize, help="The spline is DPD-P1, and the kernel fit DPD-P2.",
    )  # fmt: skip

    def advanced() -> dict[str, Any]:
        noise = designs.noise_control("study_", start.noise)
        scale = settings.switch("Noise scale", "study_scale", SCALES, "Estimated", help=SCALE_HELP)
        smoothness = settings.switch(
            "Smoothness", "study_smoothness", ["Automatic", "As published"],
            help="Chosen by each fit; or λ = 0.000025, and a local constant at bandwidth 0.27.",
        )  # fmt: skip
        tuning = start if smoothness == "Automatic" else published_study(method)
        chosen = {"curve": curve, "method": method, "noise": noise, "scale": SCALES[scale]}
        return chosen | {"smoothing": tuning.smoothing, "degree": tuning.degree}

    order = _order("study_", start, ALPHAS, advanced)
    published = [
        name
        for name, value in (("smoothness", "smoothing"), ("noise scale", "scale"))
        if getattr(order.study, value) != "auto"
    ]
    if published:  # or a user who changes the curve would not know why the fits are poor
        st.caption(f"Fixed as published, under Advanced: {' and '.join(published)}.")
    return order


def selection_order() -> Order:
    """Draw the controls of a selection study."""
    start = dpd.SelectionStudy()
    law = designs.law_control("fic_study_", start.law)
    foci = {focus.name: focus for focus in FOCI}
    focus = settings.choice(
        "Focus", "fic_study_focus", foci,
        format_func=str.capitalize, help="The one number that is to be estimated.",
    )  # fmt: skip

    def advanced() -> dict[str, Any]:
        positive = dpd.LAWS[law].support[0] >= 0
        offered = _POSITIVE if positive else _ANY_SIGN
        models = settings.several(
            "Models", "fic_study_positive_models" if positive else "fic_study_models",
            offered, offered[:3], format_func=model_title, wrap=True,
            help="They compete with the nonparametric estimate, at every α.",
        )  # fmt: skip
        return {"law": law, "focus": foci[focus], "models": models}

    return _order("fic_study_", start, (0.0, *ALPHAS), advanced)


def repeat_published(scale: str) -> None:
    """A callback that opens the published experiment as a curve study."""
    study = published_study("spline")
    names = ("curve", "n", "noise", "size", "kind", "shares", "alphas")
    settings.stored().update(
        {f"study_{name}": getattr(study, name) for name in names},
        lab="curves",
        study_scale=scale,
        study_smoothness="As published",
    )


def _order(
    prefix: str, start: Study, alphas: tuple[float, ...], advanced: Callable[[], dict[str, Any]]
) -> Order:
    """The controls that both kinds of study have. `advanced` draws and returns the others."""
    design: dict[str, Any] = {}
    design["kind"] = designs.kind_control(prefix, start.kind)
    design["size"] = designs.size_control(prefix, start.size)
    repeats = settings.stepped(
        "Repeats", prefix + "repeats", REPEATS, 100, format_func="{:,}".format,
        help="Samples at each contamination. Four times as many halve the error bars.",
    )  # fmt: skip
    with st.popover("Advanced", icon=":material/tune:", key=prefix + "advanced", width="stretch"):
        left, right = st.container(width=640).columns(2)
    with left:
        design["n"] = designs.points_control(prefix, start.n, MOST_POINTS)
        design |= advanced()
    with right:
        shares = settings.several(
            "Contaminations", prefix + "shares", SHARES, start.shares,
            format_func=percent, wrap=True, help=designs.SHARE_HELP,
        )  # fmt: skip
        chosen = settings.several(
            "Robustness α", prefix + "alphas", alphas, start.alphas,
            format_func="{:g}".format, wrap=True, help="Each is tried on the same samples.",
        )  # fmt: skip
        seed = designs.seed_control(prefix, 0)
    if not shares or not chosen:
        raise dpd.InputError("Choose at least one contamination and one α, under Advanced.")
    study = type(start)(**design, shares=shares, alphas=chosen)
    if repeats > (most := int(most_repeats(study, BUDGET))):
        st.caption(f"Cut to {most:,} repeats: the server is shared. The library can run more.")
    return Order(study, min(repeats, most), seed)
