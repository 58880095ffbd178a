"""Lesson 4: too many outliers, and a real peak that a stiff fit takes for outliers."""

import functools

import numpy as np

import dpd_core as dpd
from dpd_app import settings
from dpd_app.learn.lesson import HEIGHT, Lesson
from dpd_app.live import Frame, Readout, Slider, Values, live_chart, log_stops
from dpd_core.plots import style
from dpd_core.plots.lessons import breakdown_figure, peak_figure
from dpd_core.studies.curves import curve_error

ALPHA, NOISE, LITTLE = 0.5, 0.2, 0.1
CASES = {"scattered": "Scattered outliers", "run": "Outliers in a run", "peak": "A real peak"}
PEAK = dpd.simulate_curve("peak", n=200, noise=0.1, share=0, seed=2)

SHARE = Slider(
    "share", "Contamination", [percent / 100 for percent in range(71)],
    "{:.0%} of the points".format, start=0.2, colour=style.OUTLIER,
    help="The share of the points that are moved up by 10 σ.",
)  # fmt: skip
STIFFNESS = Slider(
    "lam", "Smoothness λ", log_stops(1e-9, 1e-4), "{:.1e}".format, start=1e-5,
    help="The spline's penalty on bending. Higher is stiffer.",
)  # fmt: skip


def chart() -> None:
    case = settings.switch(
        "What goes wrong", "lesson4_case", CASES,
        format_func=CASES.get, label_visibility="collapsed",
        help="Two ways to add too many outliers, and a case with none at all.",
    )  # fmt: skip
    live_chart(
        "lesson4",
        [STIFFNESS if case == "peak" else SHARE],
        draw_peak if case == "peak" else functools.partial(draw_outliers, case=case),
        depends_on=(),
        view=case,
        height=HEIGHT - 48,
    )


def draw_outliers(values: Values, case: str) -> Frame:
    kind = "clustered" if case == "run" else "one-sided"
    sample = dpd.simulate_curve(
        "sine", n=200, noise=NOISE, share=values["share"], kind=kind, seed=1
    )
    spline, kernel = (fit(sample.x, sample.y, ALPHA) for fit in (dpd.fit_spline, dpd.fit_kernel))
    plain = spline.least_squares("auto")
    fits = {
        "least squares": (plain, style.LEAST_SQUARES),
        "the robust spline": (spline, style.SPLINE),
        "the robust kernel fit": (kernel, style.KERNEL),
    }
    errors = {name: curve_error(fit, sample) for name, (fit, _) in fits.items()}
    failed = [name for name, error in errors.items() if error > NOISE]
    verdict = {
        0: "all three fits hold",
        1: "only {} has failed",
        2: "{} and {} have failed",
        3: "all three fits have failed",
    }[len(failed)].format(*failed)
    sentence = (
        f"With {values['share']:.0%} outliers, {verdict}. "
        f"A fit fails here when its error is larger than the noise, σ = {NOISE:g}."
    )
    readouts = [Readout("Error against the truth:", "")] + [
        Readout(name.removeprefix("the "), f"{errors[name]:.3f}", colour)
        for name, (_, colour) in fits.items()
    ]
    figure = breakdown_figure(plain, spline, kernel, sample, y_range=(-1.8, 3.8))
    return Frame(figure, sentence, readouts)


def draw_peak(values: Values) -> Frame:
    fit = _peak_fit().refit(smoothing=values["lam"])
    twin, aside = fit.least_squares(), fit.weights < LITTLE
    reached = [float(each.predict(0.0) / PEAK.truth(0.0)) for each in (fit, twin)]
    count = int(np.sum(aside))
    points = {0: "no point", 1: "1 good point"}.get(count, f"{count} good points")
    sentence = (
        f"There are no outliers. The robust fit sets aside {points} (under {LITTLE:.0%} weight) "
        f"and reaches {reached[0]:.0%} of the peak; least squares reaches {reached[1]:.0%}."
    )
    readouts = [
        Readout("Error against the truth:", ""),
        Readout("least squares", f"{curve_error(twin, PEAK):.3f}", style.LEAST_SQUARES),
        Readout("robust spline", f"{curve_error(fit, PEAK):.3f}", style.SPLINE),
    ]
    return Frame(peak_figure(fit, twin, PEAK, aside), sentence, readouts)


@functools.cache
def _peak_fit() -> dpd.CurveFit:
    return dpd.fit_spline(PEAK.x, PEAK.y, ALPHA, scale=PEAK.noise)


LESSON = Lesson(
    name="Where it breaks",
    question="Where does a robust fit break?",
    chart=chart,
    explanation=(
        "A robust fit trusts the points that agree with one smooth curve. Once outliers are the "
        "majority, even along one stretch, they can be that curve. And it cannot tell a wrong "
        "point from a wrong model: a fit too stiff to climb a real peak sets the peak aside."
    ),
    exercise=(
        "Raise the contamination until each fit fails. Do outliers in a run break it sooner? "
        "On the real peak, lower λ until the robust fit takes its points back."
    ),
    formula=r"""
The robust fits use $\alpha = 0.5$. However far away it is, a point costs at most

$$
\frac{2\sigma^2}{\alpha}\left(1 - e^{-\alpha r^2/2\sigma^2}\right) < \frac{2\sigma^2}{\alpha},
$$

so giving up $k$ of $n$ points adds less than $2\sigma^2 k/(\alpha n)$ to the objective. Where
bending to reach them adds more than that to $\lambda\int f''^2$, giving them up is cheaper, whether
they are right or wrong. The error is the root mean squared distance from the true curve.
""",
    next_page=("lab", "Repeat it over many samples"),
)
