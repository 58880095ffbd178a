"""The sliders, fits and sentences of the densities page."""

import numpy as np

import dpd_core as dpd
from dpd_app import designs, variable
from dpd_app.dataset import Dataset, per_dataset
from dpd_app.live import Frame, Readout, Slider, Values, alpha_slider, log_stops
from dpd_core.densities.prepared import MAX_BINS, MIN_BINS
from dpd_core.distributions.support import Support
from dpd_core.plots.densities import LOOKS, ORDINARY, Backdrop, density_figure, steps_figure

VIEWS = {
    "Estimates": "three robust densities over the histogram, beside the ordinary kernel estimate.",
    "Root–unroot steps": "count the values in bins, smooth the counts' square roots robustly, "
    "and square the result.",
}
ALPHA = 0.25


def sliders(data: Dataset, support: Support | None) -> list[Slider]:
    bins = _automatic(data, support)[-1].bins or MIN_BINS
    # The stops must not move with the contamination slider, or a chosen value would jump.
    steady = designs.uncontaminated(data)
    usual = _automatic(steady, support)[-1].bins or MIN_BINS
    fewest, most = max(usual / 6, MIN_BINS), min(usual * 4, MAX_BINS)
    return [
        alpha_slider(
            start=ALPHA,
            help="At 0 every bin counts in full. The higher α, the less a spiked bin counts.",
        ),
        Slider(
            "smoothness",
            "Smoothness",
            log_stops(0.2, 5),
            describe="× {:.2g}".format,
            automatic=1,
            help="The width that each estimate averages over, as a multiple of the one that "
            "cross-validation chooses for it.",
        ),
        Slider(
            "bins",
            "Bins for root–unroot",
            sorted({round(stop) for stop in log_stops(fewest, most, 31)}),
            describe="{:,.0f}".format,
            automatic=bins,
            help="Narrow bins make a spike stand out. For rounded values, bins span whole steps.",
        ),
        *variable.contamination_sliders(data, support),
    ]


def fits(data: Dataset, support: Support | None, values: Values) -> list[dpd.Density]:
    """The three estimates at the sliders' values."""
    data, tuning = designs.contaminated(data, values), (values["alpha"], values["smoothness"])
    bins = None if "bins" in values.automatic else int(values["bins"])
    return [_penalized(data, support, *tuning), *_root_unroot(data, support, bins, *tuning)]


def frame(data: Dataset, support: Support | None, values: Values, view: str) -> Frame:
    densities = fits(data, support, values)
    shown = designs.contaminated(data, values)
    back = _backdrop(shown, support)
    if view == "Estimates":
        figure = density_figure(back, *densities)
    else:
        figure = steps_figure(back, *densities[1:])
    readouts = []
    if back.truth is not None:
        curves = [(LOOKS[density.method], density.pdf(back.grid)) for density in densities]
        readouts = [Readout("Error against the truth:", "")] + [
            Readout(name, f"{back.error(curve):.0%}", colour)
            for (name, colour), curve in [*curves, (ORDINARY, back.ordinary)]
        ]
    bins = _automatic(shown, support)[-1].bins or MIN_BINS
    return Frame(figure, _sentence(densities, shown, support), readouts, {"bins": bins})


def _sentence(densities: list[dpd.Density], data: Dataset, support: Support | None) -> str:
    penalized, spline, _ = densities
    if len(spikes := spline.spikes()):
        excess = spikes["count"] - spikes["expected"]
        what = "a spike" if len(spikes) == 1 else f"{len(spikes)} spikes, the tallest"
        return (
            f"Root–unroot sets aside {what} near {_place(spikes.loc[excess.idxmax()])} "
            f"({excess.sum() / spline.n:.0%} of the values), which the other estimates keep."
        )
    if spline.alpha < ALPHA and len(spikes := _automatic(data, support)[1].spikes()):
        place = _place(spikes.loc[spikes["count"].idxmax()])
        return f"At this α the spike near {place} pulls every estimate. Raise α to set it aside."
    grid = penalized.grid
    apart = max(np.trapezoid(np.abs(d.pdf(grid) - penalized.values), grid) / 2 for d in densities)
    agreement = f"the three robust estimates agree on {1 - apart:.0%} of the probability."
    if count := spline.left_out:
        return f"With {count:,} remote value{'s' * (count > 1)} left out, {agreement}"
    return f"No spike is set aside, and {agreement}"


def _place(spike: dict[str, float]) -> str:
    """The middle of a bin, to the digits that its width allows; 0 if the bin holds it."""
    low, high = spike["from"], spike["to"]
    digits = round(-np.log10(high - low))
    return "0" if low <= 0 <= high else f"{round((low + high) / 2, digits):,.12g}"


@per_dataset
def _automatic(data: Dataset, support: Support | None) -> list[dpd.Density]:
    return [dpd.fit_density(data.y, method, ALPHA, support) for method in dpd.DENSITY_METHODS]


@per_dataset
def _penalized(data: Dataset, support: Support | None, alpha: float, factor: float) -> dpd.Density:
    start = _automatic(data, support)[0]
    return start.refit(alpha=alpha, smoothing=start.smoothing_for(alpha, factor))


@per_dataset
def _root_unroot(
    data: Dataset, support: Support | None, bins: int | None, alpha: float, factor: float
) -> list[dpd.Density]:
    starts = _automatic(data, support)[1:]
    return [
        fit.refit(alpha=alpha, smoothing=start.smoothing_for(alpha, factor))
        for start, fit in zip(starts, _rebinned(data, support, bins), strict=True)
    ]


@per_dataset
def _rebinned(data: Dataset, support: Support | None, bins: int | None) -> list[dpd.Density]:
    return [fit.refit(bins=bins) if bins else fit for fit in _automatic(data, support)[1:]]


@per_dataset
def _backdrop(data: Dataset, support: Support | None) -> Backdrop:
    truth = data.simulation.clean.pdf if isinstance(data.simulation, dpd.Sample) else None
    return Backdrop(data.y, _automatic(data, support), truth, data.y_name)
