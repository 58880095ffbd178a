"""The lessons say only what is true, wherever their sliders are."""

import re

import numpy as np
import pytest
from scipy import integrate, stats

import dpd_core as dpd
from dpd_app.learn import LESSONS, alpha, bad_point, breaking, focus, smoothness, trimming
from dpd_app.live import Values
from dpd_core.plots import lessons, losses
from tests.app.test_pages import frame, run


def along(sliders, name, every=1, points=None, **held):
    """The values at each stop of one slider, with the others at their starts or as held."""
    rest = {slider.name: slider.stored_position(held.get(slider.name)) for slider in sliders}
    stops = next(slider.stops for slider in sliders if slider.name == name)
    return [Values(sliders, rest | {name: i}, points) for i in range(0, len(stops), every)]


def numbers(sentence):
    return [float(n.replace(",", "")) for n in re.findall(r"\d[\d,]*(?:\.\d+)?", sentence)]


def drawn(shown, name):
    return [np.array([t.x, t.y], dtype=float) for t in shown.figure.data if t.name == name]


@pytest.mark.parametrize("number", LESSONS)
def test_each_lesson_opens_from_its_setting(number):
    app = run("learn", lesson=number)
    assert app.header[1].value == LESSONS[number].question
    assert frame(app)["sentence"].endswith(".")


def test_an_unknown_lesson_is_the_first():
    assert run("learn", lesson=99).header[1].value == LESSONS[1].question


@pytest.mark.parametrize("bad", ["text", [1, 2, 3], [1.0] * 500, [None] * 40, [10**400] * 40, 7])
def test_unusable_points_give_way_to_the_start(bad):
    assert bad_point.POINTS.position(bad) == bad_point.POINTS.position()


def test_least_squares_follows_the_bad_point_and_the_robust_fit_lets_go():
    def heights(y):
        position = bad_point.POINTS.position()
        position[1] = y
        values = Values(bad_point.SLIDERS, {"alpha": 52, "points": position}, bad_point.POINTS)
        shown = bad_point.draw(values)
        return [np.interp(6.25, *drawn(shown, name)[0]) for name in ("Least squares", "Robust fit")]

    plain, robust = np.transpose([heights(y) for y in (3, 4, 5, 6)])
    assert np.diff(plain) == pytest.approx(np.diff(plain)[0])
    assert np.diff(plain)[0] > 0.1
    assert np.ptp(robust) < 0.001


def test_the_weight_of_the_bad_point_follows_its_distance():
    for values in along(bad_point.SLIDERS, "alpha", points=bad_point.POINTS)[1:]:
        distance, weight, *_ = numbers(bad_point.draw(values).sentence)
        assert weight == pytest.approx(100 * np.exp(-values["alpha"] * distance**2 / 2), abs=1)


def efficiency(u, influence):
    """(E ψ′)² / E ψ² at the normal, with E ψ′ = E uψ."""
    density = 2 * stats.norm.pdf(u)
    slope, spread = (integrate.simpson(f * influence * density, x=u) for f in (u, influence))
    return slope**2 / spread


def test_the_losses_influences_and_efficiencies_belong_together():
    for values in along(alpha.SLIDERS, "alpha")[1:]:
        shown = alpha.draw(values)
        for name in (*losses.OTHERS, "DPD"):
            (u, loss), (_, weight), (_, influence), *_, (_, price) = drawn(shown, name)
            assert np.gradient(loss, u)[1:-1] / 2 == pytest.approx(influence[1:-1], abs=0.02)
            assert efficiency(u, influence) == pytest.approx(price[0], abs=0.001)
        _, _, near, _, far, peak, *_, needed, _ = numbers(shown.sentence)
        assert [near, far] == pytest.approx(100 * np.interp([3, 6], u, weight), abs=0.51)
        assert min(peak, 7) == pytest.approx(u[influence.argmax()], abs=0.1)
        assert needed == pytest.approx(1000 / efficiency(u, influence), abs=1)


@pytest.mark.parametrize(("method", "sentence"), [("spline", 0), ("kernel", 1)])
def test_verdicts_go_from_rough_through_right_to_smooth(method, sentence):
    said = [smoothness.draw(v).sentence.split(". ") for v in along(smoothness.SLIDERS, method)]
    verdicts = [re.search("rough|right|smooth", each[sentence])[0] for each in said]
    order = ["rough", "right", "smooth"]
    assert verdicts == sorted(verdicts, key=order.index)
    assert set(verdicts) == set(order)


def test_the_windows_are_the_weights_that_the_smoothers_use():
    x = np.linspace(-1, 1, 401)
    impulse = (np.arange(401) == 200) * 1.0
    for fit in (
        dpd.fit_spline(x, impulse, 0, 1e-6, scale=1),
        dpd.fit_kernel(x, impulse, 0, 0.1, degree=0, scale=1),
    ):
        assert lessons.window(fit, x) == pytest.approx(fit.fitted / fit.fitted[200], abs=0.02)


@pytest.mark.parametrize("case", ["scattered", "run"])
def test_least_squares_fails_first_and_in_the_end_all_do(case):
    shown = [breaking.draw_outliers(v, case) for v in along([breaking.SHARE], "share", every=14)]
    assert "all three fits hold" in shown[0].sentence
    assert "only least squares" in shown[1].sentence
    assert "all three fits have failed" in shown[-1].sentence


def test_a_stiff_fit_sets_the_peak_aside_and_a_supple_one_climbs_it():
    shown = [breaking.draw_peak(values) for values in along([breaking.STIFFNESS], "lam")]
    for each in shown:
        count = drawn(each, "Set aside")[0].shape[1]
        assert f"aside {count or 'no'} " in each.sentence
    assert numbers(shown[0].sentence)[-2] > 90
    count, _, robust, plain = numbers(shown[-1].sentence)
    assert count > 20
    assert robust < 10 < plain


def test_the_trimming_lesson_agrees_with_theory():
    normal, *_, cauchy = map(trimming.draw, along(trimming.SLIDERS, "tails", every=20))
    _, _, mean, _, _, median = numbers(normal.sentence)
    assert [mean, median] == pytest.approx(0.1645 * np.sqrt([1, np.pi / 2]), rel=0.05)
    assert numbers(normal.readouts[0].value)[0] == 0
    assert numbers(cauchy.sentence)[2] == pytest.approx(stats.cauchy.ppf(0.95), rel=0.15)
    low, high = numbers(cauchy.readouts[0].value)
    assert low < 38 < high


@pytest.mark.parametrize("sample", [0, 3])
def test_the_named_winner_has_the_lowest_line_and_changes_with_the_question(sample):
    winners = set()
    for values in along(focus.SLIDERS, "p", sample=sample):
        shown = focus.draw(values)
        names = ("Normal", "Lognormal", "Weibull", "Nonparametric")
        lowest = min(names, key=lambda name: np.interp(values["p"], *drawn(shown, name)[-2]))
        assert f"prefers the {lowest}".lower() in shown.sentence.lower()
        winners.add(lowest)
    assert len(winners) >= 3


def test_home_has_one_slider_and_three_ways_on(monkeypatch):
    links = []
    monkeypatch.setattr("dpd_app.page.link", lambda name, label: links.append(name))
    assert list(frame(run("home"))["sliders"]) == ["alpha"]
    assert links == ["data", "curves", "learn"]
