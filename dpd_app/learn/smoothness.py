"""Lesson 3: λ and the bandwidth, each with the window that it opens on the data."""

import functools

import dpd_core as dpd
from dpd_app.learn.lesson import HEIGHT, Lesson
from dpd_app.live import Frame, Readout, Slider, Values, live_chart, log_stops
from dpd_core.plots import style
from dpd_core.plots.curves import LOOKS
from dpd_core.plots.lessons import window_figure
from dpd_core.studies.curves import curve_error

SAMPLE = dpd.simulate_curve("wave", n=150, noise=0.3, share=0, seed=4)
NEAR_ENOUGH = 1.15  # times the least error along the slider
SLIDERS = [
    Slider(
        "spline", "Smoothness λ", log_stops(1e-9, 1e-1, 65), "{:.1e}".format, start=1e-8,
        help="The spline's penalty on bending. Higher is smoother.", colour=style.SPLINE,
    ),
    Slider(
        "kernel", "Bandwidth", log_stops(0.01, 1), start=0.25, colour=style.KERNEL,
        help="The standard deviation of the kernel's window, in the units of x.",
    ),
]  # fmt: skip


def draw(values: Values) -> Frame:
    fits = [_fit(method, value) for method, value in values.items()]
    readouts, verdicts = [Readout("Error against the truth:", "")], []
    for slider, fit in zip(SLIDERS, fits, strict=True):
        error, (least, best) = curve_error(fit, SAMPLE), _best(fit.method, slider.stops)
        readouts.append(Readout(fit.method, style.rounded(error), LOOKS[fit.method].colour))
        if error <= NEAR_ENOUGH * least:
            verdicts.append(f"about right: within {NEAR_ENOUGH - 1:.0%} of its least error")
        else:
            fault = "rough" if fit.smoothing < best else "smooth"
            verdicts.append(f"too {fault}, with {error / least:.1f} times its least error")
    sentence = "The spline is {}. The kernel fit is {}.".format(*verdicts)
    return Frame(window_figure(fits, SAMPLE, centre=0.1), sentence, readouts)


@functools.cache
def _start(method: str) -> dpd.CurveFit:
    if method == "spline":
        return dpd.fit_spline(SAMPLE.x, SAMPLE.y, alpha=0, scale=SAMPLE.noise)
    return dpd.fit_kernel(SAMPLE.x, SAMPLE.y, alpha=0, degree=0, scale=SAMPLE.noise)


@functools.cache
def _fit(method: str, smoothing: float) -> dpd.CurveFit:
    return _start(method).refit(smoothing=smoothing)


@functools.cache
def _best(method: str, stops: tuple[float, ...]) -> tuple[float, float]:
    """The least error along a slider, and where it is."""
    return min((curve_error(_fit(method, stop), SAMPLE), stop) for stop in stops)


LESSON = Lesson(
    name="Smooth or rough",
    question="Too smooth, or too rough?",
    chart=lambda: live_chart("lesson3", SLIDERS, draw, depends_on=(), height=HEIGHT),
    explanation=(
        "At each x, a smoother averages the points in a window, drawn here for the marked place. "
        "A narrow window holds few points and follows their noise. A wide one flattens real "
        "bends. The bandwidth sets the window directly; the spline's λ does it by penalising bends."
    ),
    exercise=(
        "Bring both fits to “about right”, and compare their windows. Then double the width of "
        "each window. By what factor did you have to change λ?"
    ),
    formula=r"""
These data have no outliers, so α is 0. With a normal kernel $K$ and bandwidth $h$, the kernel fit
is a weighted average. The spline, with $x$ scaled to $[0, 1]$, balances fit against bending:

$$
\hat f(x) = \frac{\sum_i K\big((x_i - x)/h\big)\,y_i}{\sum_i K\big((x_i - x)/h\big)},
\qquad\qquad
\min_f\; \frac1n\sum_i \big(y_i - f(x_i)\big)^2 + \lambda\int_0^1 f''^2 .
$$

The spline is a weighted average too. Its window is drawn by Silverman's approximation for evenly
spread points far from the ends: $e^{-|u|/\sqrt2}\sin(|u|/\sqrt2 + \pi/4)$, where $u$ is the
distance in units of $\lambda^{1/4}$.
""",
    next_page=("curves", "Let the data choose the smoothness"),
)
