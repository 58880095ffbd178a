"""The views of the curves page: each turns the fits into a frame of the live chart."""

from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd
import streamlit as st

import dpd_core as dpd
from dpd_app.curves.fits import Tuned, automatic, simulation_of
from dpd_app.curves.options import Model
from dpd_app.dataset import Dataset, per_dataset
from dpd_app.live import Frame, Readout, still_chart
from dpd_core.plots.curves import (
    LOOKS,
    classical,
    curve_figure,
    pull_sentence,
    true_error,
    typical_miss,
)
from dpd_core.plots.data import scatter_figure
from dpd_core.plots.style import MAX_MARKERS, rounded
from dpd_core.plots.surfaces import surface_figure
from dpd_core.plots.tuning import cross_validation_figure, sensitivity_figure, smoothing_text

SLOW_ROWS = 300_000


@contextmanager
def points_first(data: Dataset) -> Iterator[None]:
    """Show the points of large data while the block fits them for the first time."""
    place, rows = st.empty(), len(data.frame)
    if rows >= SLOW_ROWS and not data.x2_name and st.session_state.get("fitted") != data.token:
        figure = scatter_figure(data.x, data.y, x_title=data.x_names[0], y_title=data.y_name)
        sentence = f"About {MAX_MARKERS:,} points are drawn; the fit takes all {rows:,} rows."
        with place:
            still_chart("points", figure, sentence, data=data, height=420)
    yield
    place.empty()
    st.session_state["fitted"] = data.token


def fit_view(tuned: Tuned, band: str | None = None, level: float = 0.95) -> Frame:
    """The robust curves and their least-squares twins over the data."""
    if tuned.data.x2_name:
        return _surface_view(tuned)
    fits, twins, canvas = tuned.fits, tuned.twins, tuned.canvas
    truth = tuned.simulation.truth if tuned.simulation else None
    figure = curve_figure(*fits, twins=twins, truth=truth, band=band, level=level, canvas=canvas)
    readouts = _readouts(tuned)
    if canvas.is_thinned:
        readouts.append(Readout("The points drawn favour outliers.", "All are fitted."))
    return Frame(figure, pull_sentence(fits[0], twins[0], canvas), readouts, tuned.automatic)


def sensitivity_view(tuned: Tuned) -> Frame:
    """The fan of curves over α, and the map that sets the sliders."""
    result = _sensitivity(tuned.data, tuned.model)
    truth = tuned.simulation.truth if tuned.simulation else None
    measure = "error against the truth" if truth else "distance from the automatic fit"
    hint = Readout(
        f"The map shows the {tuned.fits[0].method} fit's {measure}.", "Click it to set the sliders."
    )
    return Frame(
        sensitivity_figure(result, tuned.fits[0], truth, tuned.canvas), result.verdict, [hint]
    )


def cross_validation_view(tuned: Tuned) -> Frame:
    """How well each smoothness predicts points that were left out."""
    fit = tuned.fits[0]
    tables = [_cross_validation(tuned.data, tuned.model, f.method, f.alpha) for f in tuned.fits]
    best = tables[0]["smoothing"][tables[0]["score"].idxmin()]
    name = "λ =" if fit.method == "spline" else "bandwidth"
    best = smoothing_text(fit, best)
    sentence = f"The {fit.method} fit predicts left-out points best at {name} {best}."
    hint = Readout(
        "Lower is better; a flat stretch is all equally good.", "Click a point to use it."
    )
    return Frame(cross_validation_figure(*tuned.fits, tables=tables), sentence, [hint])


def outlier_table(tuned: Tuned) -> pd.DataFrame:
    """The flagged points under the user's own row numbers, with x, y, fit, z and weight."""
    table = tuned.fits[0].outliers()
    return table.assign(row=tuned.data.frame.index[table["row"]])


def _surface_view(tuned: Tuned) -> Frame:
    fit, twin, canvas = tuned.fits[0], tuned.twins[0], tuned.surface_canvas
    sentence = pull_sentence(fit, twin, canvas)
    return Frame(surface_figure(fit, twin, canvas), sentence, _readouts(tuned), tuned.automatic)


def _readouts(tuned: Tuned) -> list[Readout]:
    """Each curve's error against the truth, or else its typical distance from the points."""
    first, simulation = tuned.fits[0], tuned.simulation

    def error(fit: dpd.CurveFit) -> str:
        if simulation:
            return rounded(true_error(fit, simulation.truth, tuned.canvas))
        return rounded(typical_miss(fit))

    readouts = [
        Readout(
            "Error against the truth:" if simulation else "Median distance from the points:", ""
        )
    ]
    for fit, twin in zip(tuned.fits, tuned.twins, strict=True):
        look = LOOKS[fit.method]
        readouts += [
            Readout(look.name, error(fit), look.colour),
            Readout(classical(twin), error(twin), look.twin_colour),
        ]
    return (
        readouts
        if simulation or classical(first) != "least squares"
        else [*readouts, Readout("Noise σ", rounded(first.scale))]
    )


@per_dataset
def _sensitivity(data: Dataset, model: Model) -> dpd.Sensitivity:
    simulation = simulation_of(data)
    fit = automatic(data, model, model.methods[0])
    return dpd.sensitivity(fit, truth=simulation.truth if simulation else None)


@per_dataset
def _cross_validation(data: Dataset, model: Model, method: str, alpha: float) -> pd.DataFrame:
    return automatic(data, model, method).refit(alpha=alpha).cross_validation()
