"""Lesson 1: least squares follows a bad point, and DPD lets go of it."""

import numpy as np

import dpd_core as dpd
from dpd_app.learn.lesson import HEIGHT, Lesson
from dpd_app.live import Frame, Points, Readout, Values, alpha_slider, live_chart
from dpd_core.plots import style
from dpd_core.plots.lessons import bad_point_figure

NOISE, LAM = 0.2, 5e-5
_X = np.linspace(0.5, 9.5, 19)
_Y = 1.2 + 0.1 * _X + 0.5 * np.sin(0.6 * _X) + np.random.default_rng(0).normal(0, NOISE, _X.size)
POINTS = Points([(6.25, 5.2), *zip(_X, _Y, strict=True)], x_range=(0, 10), y_range=(0, 6))
SLIDERS = [alpha_slider(start=0.5)]


def draw(values: Values) -> Frame:
    x, y = values.points.T
    fit = dpd.fit_spline(x, y, values["alpha"], LAM, scale=NOISE)
    twin = fit.least_squares()
    worst = np.abs(fit.residuals).argmax()
    gap = np.abs(fit.fitted - twin.fitted).max()
    if fit.alpha == 0:
        sentence = "At α = 0 every point counts in full, so the robust fit is least squares."
    else:
        sentence = (
            f"The farthest point is {abs(fit.residuals[worst]) / NOISE:.1f} σ from the robust "
            f"curve, which gives it {fit.weights[worst]:.0%} weight. Least squares gives it 100%, "
            f"and the curves are up to {gap / NOISE:.1f} σ apart."
        )
    readouts = [
        Readout("Noise σ", f"{NOISE:g}"),
        Readout("Points with under 10% weight", str(np.sum(fit.weights < 0.1)), style.ROBUST),
    ]
    return Frame(bad_point_figure(fit, twin, POINTS.x_range, POINTS.y_range), sentence, readouts)


LESSON = Lesson(
    name="One bad point",
    question="What can one bad point do?",
    chart=lambda: live_chart("lesson1", SLIDERS, draw, points=POINTS, depends_on=(), height=HEIGHT),
    explanation=(
        "Least squares counts every point in full, so the farther a point goes, the harder it "
        "pulls. The robust fit, by density power divergence (DPD), weighs each point by how "
        "plausible it is. With α above 0 the weight fades with distance, and the curve lets go."
    ),
    exercise=(
        "Drag the high point slowly down to the curve: where does it move the blue line most? "
        "Then click to add more bad points, and lower α until they begin to count."
    ),
    formula=r"""
With residuals $r_i = y_i - f(x_i)$ and noise $\sigma$, the two curves minimise

$$
\frac1n\sum_i r_i^2 + \lambda\int f''^2
\qquad\text{and}\qquad
\frac1n\sum_i \frac{2\sigma^2}{\alpha}\left(1 - e^{-\alpha r_i^2/2\sigma^2}\right)
+ \lambda\int f''^2 .
$$

The robust curve is a least-squares fit with the weights $w_i = e^{-\alpha r_i^2/2\sigma^2}$,
which depend on the curve itself and are all 1 at $\alpha = 0$.
Here $\sigma$ and $\lambda$ are held fixed.
""",
    next_page=("data", "Try it on your own data"),
)
