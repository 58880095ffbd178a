"""The settings of the curves page, other than its sliders."""

from dataclasses import dataclass

from dpd_app import settings
from dpd_app.curves import families
from dpd_app.dataset import Dataset

VIEWS = {
    "Fit": "the robust curves beside least squares.",
    "Sensitivity": "how much the curve depends on α and the smoothness.",
    "Cross-validation": "how well each smoothness predicts points that were left out.",
}
METHODS = {
    "Both": "where the two agree, the curve does not depend on the method.",
    "Spline": "one smooth curve, with a penalty on bending (DPD-P1).",
    "Kernel": "a separate fit in a window around each x (DPD-P2).",
}
_ORDERS = {1: "1: slope (broken line)", 2: "2: curvature (cubic)", 3: "3: its change (quintic)"}
_DEGREES = {0: "0: constant", 1: "1: line", 2: "2: parabola"}
_SCALES = {"auto": "Decide from the data", "constant": "Constant", "varying": "Varies with x"}
_BANDS = {
    "pointwise": "The curve at each x",
    "simultaneous": "The whole curve",
    "prediction": "A new ordinary point",
}


@dataclass(frozen=True)
class Model:
    """What is fitted. The first of `methods` sets the automatic α, the weights and the outliers."""

    methods: tuple[str, ...] = ("spline", "kernel")
    order: int = 2
    degree: int = 2
    kernel: str = "gaussian"
    scale: str | float = "auto"
    twins_tune_themselves: bool = False
    family: str = "normal"


def model_controls(data: Dataset, methods: tuple[str, ...]) -> Model:
    """Draw the advanced controls of the fit."""
    family = families.control(data)
    is_surface = data.x2_name is not None
    order = settings.choice(
        "Spline penalty", "order", [2] if is_surface else _ORDERS, Model.order, disabled=is_surface,
        format_func=_ORDERS.get, help="The derivative of the curve that λ holds down.",
    )  # fmt: skip
    degree = settings.choice(
        "Local polynomial", "degree", _DEGREES, Model.degree,
        format_func=_DEGREES.get, help="What the kernel method fits around each x.",
    )  # fmt: skip
    kernel = settings.choice(
        "Kernel", "kernel", ["gaussian", "epanechnikov", "tricube"],
        format_func=str.capitalize, help="The shape of the local window.",
    )  # fmt: skip
    can_vary = family in ("normal", "student-t") and not is_surface
    scale = settings.choice(
        "Noise level", "scale", _SCALES if can_vary else ["auto"], disabled=not can_vary,
        format_func=_SCALES.get, help="Outliers are judged against the noise at their x.",
    )  # fmt: skip
    own = settings.toggle(
        "Least squares picks its own smoothness", "twins_tune",
        help="Otherwise it shares your λ and bandwidth, so that only α sets it apart.",
    )  # fmt: skip
    return Model(methods, order, degree, kernel, scale, own, family)


def band_controls() -> tuple[str, float]:
    """Draw the advanced controls of the band, and return its kind and level."""
    kind = settings.choice(
        "The band covers", "band_kind", _BANDS,
        format_func=lambda kind: f"{_BANDS[kind]} ({kind})", help="What the band should contain.",
    )  # fmt: skip
    level = settings.choice(
        "Band level", "band_level", [0.8, 0.9, 0.95, 0.99], 0.95,
        format_func="{:.0%}".format, help="How often the band should contain it.",
    )  # fmt: skip
    return kind, level
