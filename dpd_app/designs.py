"""Simulations as the dashboard offers them: their settings, controls and presets."""

from dataclasses import asdict, dataclass, replace
from typing import Any, ClassVar, TypeVar

import pandas as pd
import streamlit as st

import dpd_core as dpd
from dpd_app import code, settings
from dpd_app.cache import Cache
from dpd_app.dataset import Dataset
from dpd_app.live import Slider, Values
from dpd_core.plots.style import OUTLIER

POINTS = (20, 30, 50, 100, 200, 400, 799, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000)
NOISES = (0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.75, 1.0)
SHARES = tuple(percent / 100 for percent in range(51))
SIZES = (2.0, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0, 15.0, 20.0, 50.0, 100.0)
SHARE_HELP = "The share of the simulated points that are outliers."

# Room for every stop of four pages' contamination sliders and some more, unless they are large.
_SMALL, _LARGE = Cache(256), Cache(4)

_LAW_TITLES = {
    "student-t": "Student's t (3 df)",
    "beta": "Beta, on 0 to 1",
    "health-score": "Health score, 0 to 3",
}


@dataclass(frozen=True)
class CurveDesign:
    """The arguments of `dpd.simulate_curve`. Each is the setting "curve_<argument>"."""

    PREFIX: ClassVar[str] = "curve_"
    curve: str = "wave"
    n: int = 200
    noise: float = 0.2
    share: float = 0.15
    size: float = 10.0
    kind: str = "one-sided"
    seed: int = 1


@dataclass(frozen=True)
class SampleDesign:
    """The arguments of `dpd.simulate_sample`. Each is the setting "sample_<argument>"."""

    PREFIX: ClassVar[str] = "sample_"
    law: str = "normal"
    n: int = 200
    share: float = 0.1
    size: float = 8.0
    kind: str = "one-sided"
    seed: int = 1


Design = TypeVar("Design", CurveDesign, SampleDesign)

CAUCHY = SampleDesign("cauchy", n=100, share=0.0)
HEALTH_SCORE = SampleDesign("health-score", n=799, share=0.0)


def use(design: CurveDesign | SampleDesign) -> None:
    """Make a simulation the session's data. Call it from a callback, such as a button's."""
    _remember(design)
    settings.stored()["source"] = "simulation"


def simulated(design: CurveDesign | SampleDesign) -> Dataset:
    """The data set of a design, shared by everyone who asks for it."""
    return (_SMALL if design.n <= 1000 else _LARGE).get(design, lambda: _simulate(design))


def _simulate(design: CurveDesign | SampleDesign) -> Dataset:
    if isinstance(design, CurveDesign):
        points = dpd.simulate_curve(**asdict(design))
        frame = _numbered(x=points.x, y=points.y)
        title = f"Simulated {design.curve}"
        lines = _code("simulate_curve", design, "{'x': sample.x, 'y': sample.y}")
        return Dataset(title, frame, "y", "x", simulation=points, design=design, code=lines)
    sample = dpd.simulate_sample(**asdict(design))
    title = f"Simulated: {_law_title(design.law)}"
    frame, lines = (
        _numbered(value=sample.y),
        _code("simulate_sample", design, "{'value': sample.y}"),
    )
    return Dataset(title, frame, "value", simulation=sample, design=design, code=lines)


def _code(function: str, design: CurveDesign | SampleDesign, columns: str) -> tuple[str, ...]:
    return (
        code.call(f"sample = dpd.{function}", **asdict(design)),
        f"frame = pd.DataFrame({columns}, index=range(1, {design.n + 1}))",
    )


def with_share(data: Dataset, share: float) -> Dataset:
    """The same simulation with another share of outliers."""
    return data if share == data.design.share else simulated(replace(data.design, share=share))


def contamination_sliders(data: Dataset) -> list[Slider]:
    """The live slider for the share of outliers when simulating; otherwise nothing."""
    if not data.simulation:
        return []
    slider = Slider(
        "share",
        "Contamination",
        SHARES,
        describe=f"{{:.0%}} of the {'points' if data.x_name else 'values'}".format,
        start=data.design.share,
        help=SHARE_HELP,
        setting=data.design.PREFIX + "share",
        colour=OUTLIER,
    )
    return [slider]


def uncontaminated(data: Dataset) -> Dataset:
    """The data with that slider at 0, which are the same wherever it stands."""
    return with_share(data, 0) if data.simulation else data


def contaminated(data: Dataset, values: Values) -> Dataset:
    """The data at the position of that slider."""
    return with_share(data, values["share"]) if "share" in values else data


def controls(default: Design) -> Design:
    """Draw the controls of a simulation, which start at `default`, and return their design."""
    prefix = default.PREFIX
    left, right = st.columns(2)
    own: dict[str, Any] = {}
    with left:
        if isinstance(default, CurveDesign):
            own["curve"] = curve_control(prefix, default.curve)
        else:
            own["law"] = law_control(prefix, default.law)
        own["n"] = points_control(prefix, default.n)
        if isinstance(default, CurveDesign):
            own["noise"] = noise_control(prefix, default.noise)
        own["seed"] = seed_control(prefix, default.seed)
    with right:
        own["kind"] = kind_control(prefix, default.kind)
        own["share"] = settings.stepped(
            "Contamination", prefix + "share", SHARES, default.share,
            format_func="{:.0%}".format, help=SHARE_HELP,
        )  # fmt: skip
        own["size"] = size_control(prefix, default.size)
    design = replace(default, **own)
    if design != default:
        _remember(design)  # pages have their own defaults, but a user's design is the same on all
    return design


def curve_control(prefix: str, default: str) -> str:
    return settings.choice(
        "True curve", prefix + "curve", dpd.CURVES, default,
        format_func=str.capitalize, help="The curve that the points scatter around.",
    )  # fmt: skip


def law_control(prefix: str, default: str) -> str:
    return settings.choice(
        "Distribution", prefix + "law", dpd.LAWS, default,
        format_func=_law_title, help="The law of the values that are not outliers.",
    )  # fmt: skip


def points_control(prefix: str, default: int, most: int = POINTS[-1]) -> int:
    return settings.stepped(
        "Points", prefix + "n", [n for n in POINTS if n <= most], default,
        format_func="{:,}".format, help="The size of a sample, outliers included.",
    )  # fmt: skip


def noise_control(prefix: str, default: float) -> float:
    return settings.stepped(
        "Noise", prefix + "noise", NOISES, default,
        help="The standard deviation of ordinary points around the curve.",
    )  # fmt: skip


def kind_control(prefix: str, default: str) -> str:
    kinds = (f"**{kind.capitalize()}:** {how.lower()}" for kind, how in dpd.CONTAMINATIONS.items())
    return settings.choice(
        "Kind of outlier", prefix + "kind", dpd.CONTAMINATIONS, default,
        format_func=str.capitalize, help="  \n".join(kinds),
    )  # fmt: skip


def size_control(prefix: str, default: float) -> float:
    return settings.stepped(
        "Outlier size", prefix + "size", SIZES, default,
        format_func="{:g} σ".format, help="How far outliers lie, in standard deviations.",
    )  # fmt: skip


def seed_control(prefix: str, default: int, **look: Any) -> int:
    return settings.number(
        "Sample number", prefix + "seed", 0, 999_999, default,
        help="The random seed. Another number draws other data.", **look,
    )  # fmt: skip


def _remember(design: CurveDesign | SampleDesign) -> None:
    settings.stored().update({design.PREFIX + name: v for name, v in asdict(design).items()})


def _law_title(law: str) -> str:
    return _LAW_TITLES.get(law, law.replace("-", " ").capitalize())


def _numbered(**columns: object) -> pd.DataFrame:
    frame = pd.DataFrame(columns)
    return frame.set_axis(frame.index + 1)
