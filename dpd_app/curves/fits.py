"""From the data, the model and the sliders' values to fits, each computed once."""

import functools
from dataclasses import asdict, dataclass, replace

import dpd_core as dpd
from dpd_app import designs
from dpd_app.curves.options import Model
from dpd_app.dataset import Dataset, per_dataset, per_setting
from dpd_app.live import Values
from dpd_core.curves.result import Auto
from dpd_core.plots.canvas import Canvas, visible_range
from dpd_core.plots.surfaces import SurfaceCanvas
from dpd_core.plots.tuning import SMOOTHING_NAMES


@dataclass(frozen=True)
class Tuned:
    """The fits at one position of the sliders, one for each of the model's methods."""

    data: Dataset
    model: Model
    fits: list[dpd.CurveFit]
    automatic: dict[str, float]  # by slider

    @property
    def twins(self) -> list[dpd.CurveFit]:
        """The least-squares fits."""
        own = self.model.twins_tune_themselves
        return [
            _twin(self.data, self.model, fit.method, "auto" if own else fit.smoothing)
            for fit in self.fits
        ]

    @property
    def canvas(self) -> Canvas:
        """The axes and points, which the tuning does not change."""
        return _canvas(self.data, self.model)

    @property
    def surface_canvas(self) -> SurfaceCanvas:
        """The same for two predictors."""
        return _surface_canvas(self.data, self.model)

    @property
    def simulation(self) -> dpd.CurveSample | None:
        """The truth, when it is known."""
        return simulation_of(self.data)


def tuned(data: Dataset, model: Model, values: Values) -> Tuned:
    """The fits at these values. A slider that is missing or left alone is automatic."""
    data = designs.contaminated(data, values)
    starts = [automatic(data, model, method) for method in model.methods]
    best = {"alpha": starts[0].alpha} | {SMOOTHING_NAMES[f.method]: f.smoothing for f in starts}
    chosen = best | {name: values[name] for name in values.keys() - values.automatic}
    fits = [
        _refit(data, model, method, chosen["alpha"], chosen[SMOOTHING_NAMES[method]])
        for method in model.methods
    ]
    return Tuned(data, model, fits, best)


def automatic(data: Dataset, model: Model, method: str) -> dpd.CurveFit:
    """The fit that tunes itself."""
    if method == "spline":
        return _spline(data, model.order, model.scale, model.family)
    return _kernel(data, model.degree, model.kernel, model.scale, model.family)


def simulation_of(data: Dataset) -> dpd.CurveSample | None:
    """The simulation behind the data, if there is one."""
    return data.simulation if isinstance(data.simulation, dpd.CurveSample) else None


@per_dataset
def _spline(data: Dataset, order: int, scale: str | float, family: str) -> dpd.CurveFit:
    return dpd.fit_spline(data.x, data.y, order=order, scale=scale, family=family)


@per_dataset
def _kernel(
    data: Dataset, degree: int, kernel: str, scale: str | float, family: str
) -> dpd.CurveFit:
    return _spline(data, Model.order, scale, family).as_kernel(degree=degree, kernel=kernel)


@per_setting
def _refit(
    data: Dataset, model: Model, method: str, alpha: float, smoothing: float
) -> dpd.CurveFit:
    start = automatic(data, model, method)
    if (alpha, smoothing) == (start.alpha, start.smoothing):
        return start
    return start.refit(alpha=alpha, smoothing=smoothing)


@per_setting
def _twin(data: Dataset, model: Model, method: str, smoothing: float | Auto) -> dpd.CurveFit:
    return automatic(data, model, method).least_squares(smoothing)


@per_dataset
def _canvas(data: Dataset, model: Model) -> Canvas:
    y_range = _y_range(replace(data.design, share=0)) if data.simulation else None
    fit = automatic(data, model, model.methods[0])
    return Canvas(fit, data.x_name or "x", data.y_name, y_range)


@per_dataset
def _surface_canvas(data: Dataset, model: Model) -> SurfaceCanvas:
    return SurfaceCanvas(automatic(data, model, model.methods[0]), data.x_names, data.y_name)


@functools.lru_cache
def _y_range(design: designs.CurveDesign) -> tuple[float, float]:
    """One axis for every contamination, so that it holds still under that slider."""
    worst = replace(design, share=designs.SHARES[-1])
    return visible_range(*(dpd.simulate_curve(**asdict(each)).y for each in (design, worst)))
