"""Lesson 6: the same data and models, and another winner for another quantile."""

import functools

import numpy as np

import dpd_core as dpd
from dpd_app.learn.lesson import HEIGHT, Lesson
from dpd_app.live import Frame, Readout, Slider, Values, live_chart
from dpd_core.plots.focus_path import FocusPath
from dpd_core.plots.style import DATA
from dpd_core.plots.words import model_title
from dpd_core.selection.ranking import NONPARAMETRIC

LAW, N = "gamma", 200
MODELS = ("normal", "lognormal", "weibull")
SLIDERS = [
    Slider(
        "p", "The question", [percent / 100 for percent in range(5, 96)],
        "Where do the lowest {:.0%} end?".format, start=0.5,
        help="The focus is this quantile. At 50% it is the median.",
    ),
    Slider(
        "sample", "The data", range(11), colour=DATA,
        describe=lambda seed: f"Random sample {seed:g}" if seed else "Tidy, with no chance in it",
        help="The tidy sample is evenly spaced quantiles of the true law.",
    ),
]  # fmt: skip


def draw(values: Values) -> Frame:
    p, path = values["p"], _path(int(values["sample"]))
    table = path.rankings[p].table
    first, second = (
        "the nonparametric estimate" if name == NONPARAMETRIC else f"the {_title(name)} model"
        for name in table["model"][:2]
    )
    sentence = (
        f"For the {p:.0%} quantile FIC prefers {first}, with an estimated error of "
        f"{table['root_fic'][0]:.3f} against {table['root_fic'][1]:.3f} for {second}."
    )
    estimates = table.set_index("model")["estimate"]
    readouts = [Readout("Truth", f"{dpd.LAWS[LAW].ppf(p):.2f}")] + [
        Readout(model_title(name), f"{estimates[name]:.2f}", colour)
        for name, colour in path.colours.items()
    ]
    return Frame(path.figure(p), sentence, readouts)


def _title(model: str) -> str:
    return "Weibull" if model == "weibull" else model


@functools.cache
def _path(seed: int) -> FocusPath:
    tidy = dpd.LAWS[LAW].ppf((np.arange(N) + 0.5) / N)
    y = dpd.simulate_sample(LAW, n=N, seed=seed).y if seed else tidy
    return FocusPath(dpd.Candidates(y, MODELS, alphas=[0]), SLIDERS[0].stops)


LESSON = Lesson(
    name="The best model",
    question="Which model is best, and for what?",
    chart=lambda: live_chart("lesson6", SLIDERS, draw, depends_on=(), height=HEIGHT),
    explanation=(
        "None of these three models is true, yet each fits some part of the data. The focused "
        "information criterion (FIC) estimates each one's error for the one number that you want. "
        "A model wins where its steadiness outweighs its bias. The nonparametric estimate, the "
        "sample's own quantile, competes too."
    ),
    exercise=(
        "Slide the question from low to high, and watch the winner change. Then keep the question "
        "and change the data: FIC is itself an estimate. Is its winner always nearest the truth?"
    ),
    formula=r"""
Let $b$ be a model's estimate minus the nonparametric one, $\kappa/n$ the variance of $b$, and $v/n$
the variance of an estimate. The lowest score wins, and the chart shows its square root:

$$
\text{FIC}_\text{model} = \max\left(0,\; b^2 - \frac{\kappa}{n}\right) + \frac{v_\text{model}}{n},
\qquad\qquad
\text{FIC}_\text{nonparametric} = \frac{v_\text{nonparametric}}{n}.
$$

The data are 200 values from a gamma law, and the models are fitted by maximum likelihood (α = 0).
""",
    next_page=("selection", "Rank models for your own question"),
)
