"""Lesson 2: the loss, weight and influence at each α, and the price in efficiency."""

import numpy as np

from dpd_app.learn.lesson import HEIGHT, Lesson
from dpd_app.live import Frame, Values, alpha_slider, live_chart
from dpd_core import divergence
from dpd_core.plots.losses import loss_figure

SLIDERS = [alpha_slider(start=0.25)]


def draw(values: Values) -> Frame:
    alpha = values["alpha"]
    if alpha == 0:
        sentence = (
            "At α = 0 DPD is least squares: fully efficient, and a point's pull has no limit."
        )
        return Frame(loss_figure(alpha), sentence)
    near, far = divergence.weight(np.array([3.0, 6.0]), alpha)
    efficiency = divergence.efficiency(alpha)
    shown = f"{efficiency:.1%}" if efficiency < 0.9995 else "over 99.9%"
    sentence = (
        f"At α = {alpha:g} a point 3 σ away keeps {near:.0%} of its weight, one 6 σ away "
        f"{far:.0%}, and the pull is strongest at {alpha**-0.5:.1f} σ. Efficiency is {shown}: on "
        f"clean data, {1000 / efficiency:,.0f} points do what 1,000 do for least squares."
    )
    return Frame(loss_figure(alpha), sentence)


LESSON = Lesson(
    name="What α does",
    question="What does α do, and what does it cost?",
    chart=lambda: live_chart("lesson2", SLIDERS, draw, depends_on=(), height=HEIGHT + 30),
    explanation=(
        "The loss is what a residual costs, and its slope, the influence, is how hard the point "
        "pulls. Huber's loss caps the pull, and Tukey's cuts it to 0. DPD with α above 0 lets it "
        "fade smoothly. The price is efficiency: a noisier estimate when the data are clean."
    ),
    exercise=(
        "Huber's and Tukey's losses are tuned to 95% efficiency. Find the α that pays the same "
        "price. Which of the three then listens most to a point 6 σ away?"
    ),
    formula=r"""
For a residual of $u$ standard deviations,

$$
\text{loss} = \frac{2}{\alpha}\left(1 - e^{-\alpha u^2/2}\right), \quad
\text{weight} = e^{-\alpha u^2/2}, \quad
\text{influence} = u\,e^{-\alpha u^2/2}, \quad
\text{efficiency} = \left(1 + \frac{\alpha^2}{1 + 2\alpha}\right)^{-3/2}.
$$

The influence is half the slope of the loss. Efficiency is the variance of the mean divided by that
of the estimate, in large normal samples. Huber's weight is $\min(1, 1.345/|u|)$, and Tukey's is
$(1 - (u/4.685)^2)^2$ up to $|u| = 4.685$ and 0 beyond.
""",
    next_page=("distributions", "See α at work on a distribution"),
)
