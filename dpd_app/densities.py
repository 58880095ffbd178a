"""The sliders, fits and sentences of the densities page."""

import numpy as np

import dpd_core as dpd
from dpd_app.dataset import Dataset, per_dataset
from dpd_app.live import Frame, Readout, Slider, Values, alpha_slider, log_stops
from dpd_app.models import controls
from dpd_core.densities.prepared import MAX_BINS, MIN_BINS
from dpd_core.distributions.support import Support
from dpd_core.plots.densities import LOOKS, ORDINARY, Backdrop, density_figure, steps_figure

VIEWS = ("Estimates", "Root–unroot steps")
ALPHA = 0.25


def sliders(data: Dataset, support: Support | None) -> list[Slider]:
    bins = _automatic(data, support)[-1].bins or MIN_BINS
    fewest, most = max(bins / 6, MIN_BINS), min(bins * 4, MAX_BINS)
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
        *controls.contamination_sliders(data, support),
    ]


def fits(data: Dataset, support: Support | None, values: Values) -> list[dpd.Density]:
    """The three estimates at the sliders' values."""
    data, alpha = controls.contaminated(data, values), values["alpha"]
    starts = _automatic(data, support)
    binned = starts if "bins" in values.automatic else _rebinned(data, support, int(values["bins"]))
    return [
        fit.refit(alpha=alpha, smoothing=start.smoothing_for(alpha, values["smoothness"]))
        for start, fit in zip(starts, binned, strict=True)
    ]


def frame(data: Dataset, support: Support | None, values: Values, view: str) -> Frame:
    densities = fits(data, support, values)
    shown = controls.contaminated(data, values)
    back = _backdrop(shown, support)
    if view == VIEWS[0]:
        figure = density_figure(back, *densities)
    else:
        figure = steps_figure(back, *densities[1:])
    readouts = []
    if back.truth is not None:
        curves = [(LOOKS[density.method], density.pdf(back.grid)) for density in densities]
        readouts = [
            Readout(name, f"{back.error(curve):.0%} off", colour)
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
            f"({excess.sum() / spline.n:.0%} of the values); the other estimates follow it."
        )
    if spline.alpha < ALPHA and len(spikes := _automatic(data, support)[1].spikes()):
        place = _place(spikes.loc[spikes["count"].idxmax()])
        return f"At this α the spike near {place} pulls every estimate. Raise α to set it aside."
    grid = penalized.grid
    apart = max(np.trapezoid(np.abs(d.pdf(grid) - penalized.values), grid) / 2 for d in densities)
    left_out = f"Left out as remote: {spline.left_out:,} of the values. " if spline.left_out else ""
    return (
        f"{left_out}No bin is set aside as a spike. "
        f"The three DPD estimates agree on {1 - apart:.0%} of the probability."
    )


def _place(spike: dict[str, float]) -> str:
    """The middle of a bin, to the digits that its width allows; 0 if the bin holds it."""
    low, high = spike["from"], spike["to"]
    digits = round(-np.log10(high - low))
    return "0" if low <= 0 <= high else f"{round((low + high) / 2, digits):,.12g}"


@per_dataset
def _automatic(data: Dataset, support: Support | None) -> list[dpd.Density]:
    return [dpd.fit_density(data.y, method, ALPHA, support) for method in dpd.DENSITY_METHODS]


@per_dataset
def _rebinned(data: Dataset, support: Support | None, bins: int) -> list[dpd.Density]:
    penalized, *binned = _automatic(data, support)
    return [penalized, *(density.refit(bins=bins) for density in binned)]


@per_dataset
def _backdrop(data: Dataset, support: Support | None) -> Backdrop:
    truth = data.simulation.clean.pdf if isinstance(data.simulation, dpd.Sample) else None
    return Backdrop(data.y, _automatic(data, support), truth, data.y_name)
