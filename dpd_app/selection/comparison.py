"""What the selection page compares: the focus, the groups and the models, with their controls."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import streamlit as st

import dpd_core as dpd
from dpd_app import designs, settings, variable
from dpd_app.dataset import Dataset, per_dataset
from dpd_app.live import Slider, Values, alpha_slider
from dpd_core.distributions.support import Support
from dpd_core.inputs import Floats
from dpd_core.plots.histogram import Histogram
from dpd_core.plots.words import model_title

MAX_GROUPS = 30
NO_GROUPS = "(none)"

# Each focus by its title, from the value of its slider.
FOCI: dict[str, Callable[[float], dpd.Focus]] = {
    "Trimmed mean": dpd.TrimmedMean,
    "Mean": lambda _: dpd.Mean(),
    "Median": lambda _: dpd.Quantile(0.5),
    "Quantile": dpd.Quantile,
    "Median absolute deviation": lambda _: dpd.MAD(),
    "Standard deviation": lambda _: dpd.StdDev(),
    "Interquartile range": lambda _: dpd.IQR(),
    "Share above a threshold": dpd.Exceedance,
    "Ratio of two quantiles": lambda p: dpd.Combined(
        np.divide, dpd.Quantile(p), dpd.Quantile(1 - p), name=f"{100 * p:g}/{100 - 100 * p:g} ratio"
    ),
}

_SLIDERS = {
    "Trimmed mean": Slider(
        "trim",
        "Trimming level",
        [k / 100 for k in range(51)],
        describe="{:.0%} at each end".format,
        start=0.2,
        help="The share left out at each end: 0% is the mean and 50% the median.",
        setting="trim",
    ),
    "Quantile": Slider(
        "p",
        "Quantile",
        [k / 100 for k in range(1, 100)],
        describe="{:.0%}".format,
        start=0.9,
        help="The share of the values that lie below the quantile.",
    ),
    "Ratio of two quantiles": Slider(
        "upper",
        "Upper quantile",
        [k / 200 for k in range(102, 199)],
        describe=lambda p: f"{p:.1%} over {1 - p:.1%}",
        start=0.9,
        help="This quantile is divided by its mirror image, as 90% by 10%.",
    ),
}

# Walker and Hjort's examples: the simulation, the focus and the trimming level.
PRESETS = {
    "Cauchy location, 20% trimmed": (designs.CAUCHY, "Trimmed mean", 0.2),
    "Cauchy location, 38% trimmed": (designs.CAUCHY, "Trimmed mean", 0.38),
    "Health score (simulated), median": (designs.HEALTH_SCORE, "Median", 0.2),
    "Health score (simulated), MAD": (designs.HEALTH_SCORE, "Median absolute deviation", 0.2),
    "One-sided outliers: two targets": (designs.SampleDesign(n=2000), "Trimmed mean", 0.2),
}


@dataclass(frozen=True)
class Groups:
    """Two values of one column, as text."""

    column: str
    first: str
    second: str


@dataclass(frozen=True)
class Comparison:
    """Everything that the fits depend on, apart from the data."""

    models: tuple[str, ...]
    alphas: tuple[float, ...]
    support: Support | None
    groups: Groups | None


def use_preset(title: str) -> None:
    design, focus, trim = PRESETS[title]
    designs.use(design)
    variable.forget()
    settings.stored().update(focus=focus, trim=trim)
    st.session_state["examples"] = False  # closes the menu, which covers the chart


def comparison_controls(data: Dataset) -> Comparison:
    listing = st.container()
    law = getattr(data.design, "law", None)
    largest = settings.switch(
        "Largest α", "largest_alpha", [0.5, 1.0], 0.5 if law == "health-score" else 1.0,
        format_func="{:g}".format, help="Models are fitted from α = 0 to this, in steps of 0.05.",
    )  # fmt: skip
    support = variable.support_controls(data)
    groups = _group_controls(data)
    usual = ["narrow-normal", "normal", "student-t"] if law == "cauchy" else _usual(data, support)
    with listing:
        models = settings.several(
            "Models", "models", dpd.DISTRIBUTIONS, usual, format_func=model_title,
            help="They compete with the nonparametric estimate, which assumes no model.",
        )  # fmt: skip
    return Comparison(models, tuple(k / 20 for k in range(int(20 * largest) + 1)), support, groups)


@per_dataset
def _usual(data: Dataset, support: Support | None) -> list[str]:
    return dpd.suitable_models(data.y, support)


def _group_controls(data: Dataset) -> Groups | None:
    levels = _levels(data)
    if not levels:
        return None
    column = settings.choice(
        "Compare two groups by", "group", [NO_GROUPS, *levels],
        help="The focus becomes the first group's minus the second's.",
    )  # fmt: skip
    if column == NO_GROUPS:
        return None
    with st.container(horizontal=True):
        first = settings.choice(
            "First group", "group_first", levels[column], help="The group to subtract from."
        )
        others = [level for level in levels[column] if level != first]
        second = settings.choice("Second group", "group_second", others, help="The one subtracted.")
    return Groups(column, first, second)


@per_dataset
def _levels(data: Dataset) -> dict[str, dict[str, object]]:
    """The columns that could define groups, each with its values by their text."""
    most = min(MAX_GROUPS, len(data.frame) // 3)
    return {
        name: {
            str(level).removesuffix(".0"): level
            for level in cells.value_counts().sort_index().index
        }
        for name, cells in data.frame.items()
        if name != data.y_name
        and cells.head(1000).nunique() <= most
        and 2 <= cells.nunique() <= most
    }


def sliders(data: Dataset, focus: str, comparison: Comparison) -> list[Slider]:
    """The focus's own slider if it has one, α, and the contamination of a simulation."""
    alpha = alpha_slider(
        stops=comparison.alphas,
        start=0.5,
        help="Draws each model's fit at this α large; squares are α = 0. Every α is ranked.",
    )
    own = _threshold_slider(data) if FOCI[focus] is dpd.Exceedance else _SLIDERS.get(focus)
    others = [alpha, *variable.contamination_sliders(data, comparison.support)]
    return [own, *others] if own else others


@per_dataset
def _threshold_slider(data: Dataset) -> Slider:
    histogram = Histogram(data.y)
    low, high = histogram.edges[[0, -1]]
    decimals = -int(np.floor(np.log10((high - low) / 80)))
    return Slider(
        "threshold",
        "Threshold",
        np.unique(np.linspace(low, high, 81).round(decimals)).tolist(),
        describe="{:.10g}".format,
        start=np.quantile(histogram.y, 0.8),
        help="The focus is the share of the values above this.",
        setting="threshold",
    )


def focus_parameter(values: Values) -> float:
    """The value of the focus's own slider, or 0 if it has none."""
    return next((values[name] for name in values if name not in ("alpha", "share")), 0.0)


@per_dataset
def samples(data: Dataset, groups: Groups | None) -> dict[str, Floats]:
    """The values, or each group's, by name."""
    if groups is None:
        return {"Data": data.y}
    cells, levels = data.frame[groups.column], _levels(data)[groups.column]
    return {
        f"{groups.column} = {level}": data.y[cells.isin([levels[level]]).to_numpy()]
        for level in (groups.first, groups.second)
    }


@per_dataset
def candidates(data: Dataset, comparison: Comparison) -> dpd.Candidates:
    y, *others = samples(data, comparison.groups).values()
    versus = others[0] if others else None
    return dpd.Candidates(y, comparison.models, comparison.alphas, versus, comparison.support)


@per_dataset
def ranking(data: Dataset, comparison: Comparison, focus: str, parameter: float) -> dpd.Ranking:
    return candidates(data, comparison).rank(FOCI[focus](parameter))
