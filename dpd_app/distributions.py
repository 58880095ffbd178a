"""What the distributions page shows at one position of its sliders."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
import streamlit as st

import dpd_core as dpd
from dpd_app import designs, settings
from dpd_app.dataset import Dataset, per_dataset
from dpd_app.live import Frame, Readout, Values
from dpd_app.live.sliders import ALPHAS
from dpd_core.distributions.support import Support
from dpd_core.plots import distributions as plots
from dpd_core.plots import style
from dpd_core.plots.histogram import Histogram
from dpd_core.plots.words import parameter_title, to_precision

VIEWS = {
    "Density": "the fitted model over the histogram.",
    "Q–Q plot": "the sorted values against each fit. A good fit follows the diagonal.",
    "Along α": "each parameter and its interval, from maximum likelihood to the most robust fit.",
    "Influence": "how far one more value, at each place, would move each parameter.",
}
_SHORT = {"loc": "location", "mu": "mean"}
_USUAL = (
    *("poisson", "normal", "exponential", "gamma", "lognormal"),
    *("beta", "log-polynomial-2", "log-polynomial-3", "log-polynomial-4"),
)


@dataclass(frozen=True)
class Model:
    family: str
    fixed: tuple[tuple[str, float], ...]
    support: Support | None


def fixed_controls(family: str) -> tuple[tuple[str, float], ...]:
    """The parameters that the user holds at values of their own."""
    model = dpd.DISTRIBUTIONS[family]
    free = [name for name in model.parameters if name not in model.fixed]
    held = settings.several(
        "Fix parameters", "fixed", free, [], format_func=parameter_title,
        help="Hold a parameter at a value that you know, and fit the others.",
    )  # fmt: skip
    look = {"format": "%g", "help": "The value that it is held at."}
    with st.container(horizontal=True):
        return tuple(
            (
                name,
                settings.number(parameter_title(name), f"fixed_{name}", -1e300, 1e300, 1.0, **look),
            )
            for name in held
        )


@per_dataset
def likely_family(data: Dataset, support: Support | None) -> str:
    """The first of the usual families that follows the bulk about as well as the best does.

    A heavy-tailed family is never the start: it would absorb the outliers that the page is about.
    """
    suitable = dpd.suitable_models(data.y, support)
    some = histogram(data).y[:: data.y.size // 5000 + 1]
    misfits = {}
    for family in [name for name in _USUAL if name in suitable]:
        with suppress(dpd.InputError):
            misfits[family] = dpd.fit_distribution(some, family, 0.25, support=support).misfit
    allowed = min(misfits.values(), default=0) + 0.3 / np.sqrt(some.size)
    return next((family for family, gap in misfits.items() if gap <= allowed), "normal")


@per_dataset
def histogram(data: Dataset) -> Histogram:
    return Histogram(data.y)


@per_dataset
def automatic(data: Dataset, model: Model) -> dpd.DistributionFit:
    return dpd.fit_distribution(data.y, model.family, "auto", dict(model.fixed), model.support)


@per_dataset
def _along_alpha(data: Dataset, model: Model) -> dict[float, dpd.DistributionFit | str]:
    return dpd.fit_along_alpha(data.y, model.family, ALPHAS, dict(model.fixed), model.support)


@per_dataset
def _at_alpha(data: Dataset, model: Model, alpha: float) -> dpd.DistributionFit:
    return dpd.fit_distribution(data.y, model.family, alpha, dict(model.fixed), model.support)


class Fits:
    """The robust and the maximum-likelihood fit at one position of the sliders."""

    def __init__(self, data: Dataset, model: Model, values: Values) -> None:
        self.data, self.model = designs.contaminated(data, values), model
        self.robust = self.automatic = automatic(self.data, model)
        if "alpha" not in values.automatic:
            self.robust = _at_alpha(self.data, model, values["alpha"])
        self.classical = None
        with suppress(dpd.InputError):
            self.classical = _at_alpha(self.data, model, 0.0)

    def frame(self, view: str) -> Frame:
        """One of `VIEWS`."""
        pair, backdrop, name = (self.robust, self.classical), histogram(self.data), self.data.y_name
        if view == "Q–Q plot":
            figure = plots.qq_figure(*pair, histogram=backdrop, y_title=name)
        elif view == "Along α":
            figure = plots.alpha_path_figure(_along_alpha(self.data, self.model), self.robust.alpha)
        elif view == "Influence":
            figure = plots.influence_figure(*pair, histogram=backdrop, x_title=name)
        else:
            sample = self.data.simulation
            truth = sample.clean.pdf if isinstance(sample, dpd.Sample) else None
            figure = plots.distribution_figure(*pair, truth, histogram=backdrop, x_title=name)
        sentence = self._sentence()
        if not (self.robust.suits or self.automatic.suits):
            sentence += " This model fits poorly: try another."
        return Frame(figure, sentence, self._readouts(), {"alpha": self.automatic.alpha})

    def parameters(self) -> pd.DataFrame:
        """Both fits' estimates with their 95% intervals, as text, and the efficiency."""
        fits = {"Robust fit": self.robust, "Maximum likelihood": self.classical}
        table = {
            f"{title} (95% interval)": {name: _with_interval(fit, name) for name in fit.params}
            for title, fit in fits.items()
            if fit
        }
        efficiency = {name: _percent(value) for name, value in self.robust.efficiency.items()}
        frame = pd.DataFrame(table | {"Efficiency": efficiency})
        return frame.rename(parameter_title).rename_axis("Parameter")

    def outliers(self) -> pd.DataFrame:
        fit = self.robust
        rows = np.flatnonzero(fit.is_outlier)
        columns = {"row": self.data.frame.index[rows], "y": fit.y[rows]}
        return pd.DataFrame(columns | {"weight": fit.weights[rows]})

    def _sentence(self) -> str:
        robust, classical = self.robust, self.classical
        count = int(robust.is_outlier.sum())
        values = f"{count:,} value{'s' * (count != 1)}"
        if robust.alpha == 0 and robust is self.automatic and robust.suits:
            return (
                "Robustness gains nothing here: the automatic α is 0, which is maximum likelihood."
            )
        if robust.alpha == 0:
            return "At α = 0 the fit is maximum likelihood, and every value counts in full."
        if classical is None or not robust.estimated:
            return f"The robust fit sets aside {values}."
        gaps = {
            name: abs(classical.params[name] - robust.params[name]) / robust.se[name]
            for name in robust.estimated
            if robust.se[name]
        }
        name = max(gaps, key=gaps.__getitem__, default="")
        if not name or gaps[name] < 1:
            agreement = "The robust fit and maximum likelihood agree to within a standard error"
            return f"{agreement}, with {values} set aside." if count else f"{agreement}."
        pulled, held = (to_precision(f.params[name], f.se[name]) for f in (classical, robust))
        what = parameter_title(name).lower()
        cause = f"sets aside {values} and finds" if count else "which counts the tails less, finds"
        return (
            f"Maximum likelihood puts the {what} at {pulled}; "
            f"the robust fit{' ' if count else ', '}{cause} {held}."
        )

    def _readouts(self) -> list[Readout]:
        fits = [
            ("Robust fit", self.robust, style.ROBUST),
            ("Maximum likelihood", self.classical, style.CLASSICAL),
        ]
        readouts = [Readout(title, _summary(fit), colour) for title, fit, colour in fits if fit]
        lost = 1 - min(self.robust.efficiency.values(), default=1)
        return [*readouts, Readout("Efficiency given up on clean data", _percent(lost))]


def _summary(fit: dpd.DistributionFit) -> str:
    return ", ".join(
        f"{_SHORT.get(name, name)} {to_precision(value, fit.se[name])}".replace("theta", "θ")
        for name, value in fit.params.items()
    )


def _with_interval(fit: dpd.DistributionFit, name: str) -> str:
    if name not in fit.estimated:
        return f"held at {style.rounded(fit.params[name], 6)}"
    value, low, high = (
        to_precision(x, fit.se[name]) for x in (fit.params[name], *fit.interval(name))
    )
    return f"{value} ({low} to {high})"


def _percent(share: float) -> str:
    return f"{max(share, 0):.1%}"
