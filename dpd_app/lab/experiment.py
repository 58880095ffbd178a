"""The published experiment on one sample: both methods at five contaminations."""

import functools

import streamlit as st

from dpd_app import designs, settings
from dpd_app.lab import controls
from dpd_app.live import Frame, Readout, Values, alpha_slider, live_chart
from dpd_core.plots.experiment import Trial, experiment_figure
from dpd_core.plots.style import rounded
from dpd_core.plots.words import percent
from dpd_core.studies.curves import curve_error, published_study
from dpd_core.studies.design import Study

METHODS = ("spline", "kernel")
LEVELS = {"All": Study.shares} | {percent(share): (share,) for share in Study.shares}
_SOURCE = (
    "The experiment in Kuchibhotla and Basu's talk of 2015: 100 points around x², with noise of "
    "standard deviation 0.1 and outliers shifted by 2. Thin lines are its α of 0.1, 0.25, 0.5, "
    "0.75 and 1. The spline has λ = 0.000025. The kernel fit is a local constant at bandwidth "
    "0.27, which flattens the ends even on clean data."
)


def show() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        scale = settings.switch(
            "Noise scale", "lab_scale", controls.SCALES, help=controls.SCALE_HELP,
            format_func=lambda name: name.replace("at 1", "at 1, as published"),
        )  # fmt: skip
        level = settings.switch(
            "Contamination", "lab_level", LEVELS, help="All five side by side, or one enlarged."
        )
        seed = designs.seed_control("lab_", 1, width=150)
        st.space("stretch")
        st.button(
            "Repeat it many times", type="primary", icon=":material/repeat:",
            on_click=controls.repeat_published, args=(scale,),
            help="One sample can mislead. This opens the same design as a curve study.",
        )  # fmt: skip
    live_chart(
        "experiment",
        [alpha_slider(start=0.5)],
        lambda values: draw(values, scale, level, seed),
        depends_on=(scale, level, seed),
        view=level,
    )
    st.caption(_SOURCE)


def draw(values: Values, scale: str, level: str, seed: int) -> Frame:
    shares = LEVELS[level]
    trials = [_trial(method, scale, share, seed) for method in METHODS for share in shares]
    fits = [trial.automatic.refit(alpha=values["alpha"]) for trial in trials]
    worst = [pair for pair in zip(trials, fits, strict=True) if pair[0].share == shares[-1]]

    readouts = [Readout(f"Error against the truth at {percent(shares[-1])}:", "")]
    for trial, fit in worst:
        errors = (rounded(curve_error(each, trial.sample)) for each in (fit, trial.least_squares))
        readouts += [
            Readout(trial.look.name, next(errors), trial.look.colour),
            Readout("least squares", next(errors), trial.look.twin_colour),
        ]
    trial, fit = worst[0]
    sentence = (
        f"At {percent(trial.share)} contamination the least-squares spline is off by "
        f"{readouts[2].value} and the robust one by {readouts[1].value}."
    )
    if trial.share:
        sentence += (
            f" With the scale {'estimated at' if scale == 'Estimated' else 'fixed at'} "
            f"{rounded(fit.scale)}, an outlier keeps "
            f"{fit.weights[trial.sample.is_outlier].mean():.0%} of its weight on average."
        )
    return Frame(experiment_figure(trials, fits, max(len(shares), 2)), sentence, readouts)


@functools.lru_cache(maxsize=200)
def _trial(method: str, scale: str, share: float, seed: int) -> Trial:
    return Trial(published_study(method, controls.SCALES[scale]), share, seed)
