"""Lesson 5: the mean, the trimmed mean and the median, as the tails grow heavy."""

import functools

import numpy as np

from dpd_app.learn.lesson import HEIGHT, Lesson
from dpd_app.live import Frame, Readout, Slider, Values, live_chart
from dpd_core.inputs import Floats
from dpd_core.plots import style
from dpd_core.plots.trimming import trimming_figure
from dpd_core.studies.trimming import TRIMS, trimmed_means

DRAWN = 150
NEAR_ENOUGH = 1.02


def _tails(heaviness: float) -> str:
    if heaviness in (0, 1):
        return "Cauchy" if heaviness else "Normal"
    return f"Student's t, {1 / heaviness:.3g} degrees of freedom"


SLIDERS = [
    Slider(
        "trim", "Trimming level", TRIMS, "{:.0%} at each end".format, start=0.2,
        help="The share left out at each end: 0% is the mean and 50% the median.",
    ),
    Slider(
        "tails", "Heaviness of the tails", [step / 20 for step in range(21)], _tails, start=0.5,
        help="From normal to Cauchy: one over the degrees of freedom of Student's t.",
        colour=style.DATA,
    ),
]  # fmt: skip


def draw(values: Values) -> Frame:
    estimates, misses = _study(values["tails"])
    chosen = TRIMS.index(values["trim"])
    miss = [f"{np.ceil(1000 * value) / 1000:.3f}" for value in misses[[0, chosen, -1]]]
    good = np.array(TRIMS)[misses <= NEAR_ENOUGH * misses.min()]
    sentence = (
        f"In 9 samples out of 10, the mean misses the centre by less than {miss[0]}, the "
        f"{values['trim']:.0%} trimmed mean by less than {miss[1]} and the median by "
        f"less than {miss[2]}."
    )
    best = Readout("Best trimming for these tails:", f"about {good[0]:.0%} to {good[-1]:.0%}")
    return Frame(trimming_figure(estimates, misses, chosen), sentence, [best])


@functools.cache
def _study(heaviness: float) -> tuple[Floats, Floats]:
    """The estimates that are drawn, and the miss that 9 in 10 of all stay under, by trimming."""
    estimates = trimmed_means(1 / heaviness if heaviness else np.inf)
    return estimates[:DRAWN].copy(), np.quantile(np.abs(estimates), 0.9, axis=0)


LESSON = Lesson(
    name="Heavy tails",
    question="Mean, trimmed mean or median?",
    chart=lambda: live_chart("lesson5", SLIDERS, draw, depends_on=(), height=HEIGHT),
    explanation=(
        "Each dot is the estimate from one sample of 100 values whose true centre is 0. On normal "
        "data the mean is the most precise. On heavy tails a few huge values throw it about, "
        "though none is an error. Trimming drops both ends first; the median is the limit."
    ),
    exercise=(
        "Make the tails normal: what does trimming 20% cost? Then make them Cauchy and find the "
        "best trimming. In very large samples it is 38%."
    ),
    formula=r"""
Sort the $n$ values, and leave out $m = \lfloor \text{trim}\cdot n\rfloor$ at each end:

$$
\hat\mu = \frac{1}{n - 2m}\sum_{i = m + 1}^{n - m} y_{(i)} .
$$

The misses come from 4,000 simulated samples, of which 150 are drawn. The best trimming is the
range whose miss is within 2% of the least. The mean of Cauchy values has the same law as a single
one of them, so no amount of data steadies it.
""",
    next_page=("selection", "Compare it with models of the tails"),
)
