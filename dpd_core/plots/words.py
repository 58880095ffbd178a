"""Names and numbers as a reader sees them, in figures and in the sentences beside them."""

import numpy as np

from dpd_core.plots.style import rounded

_PARAMETERS = {
    "loc": "Location",
    "df": "Degrees of freedom",
    "mu": "Mean",
    "a": "Shape a",
    "b": "Shape b",
}


def model_title(model: str) -> str:
    """A family's name as a heading: "log-polynomial-2" is "Log-polynomial 2"."""
    spaced = model.replace("narrow-", "narrow ").replace("polynomial-", "polynomial ")
    return spaced.replace("student-t", "student's t").capitalize()


def candidate_title(model: str, alpha: float) -> str:
    return model_title(model) + ("" if np.isnan(alpha) else f" at α = {alpha:g}")


def parameter_title(name: str) -> str:
    return _PARAMETERS.get(name, name.replace("theta", "Coefficient ").capitalize())


def percent(share: float) -> str:
    return f"{100 * share:.4g}%"


def to_precision(value: float, error: float) -> str:
    """A value rounded at the second digit of its error."""
    if not 0 < error < np.inf or not value:
        return rounded(value, 4)
    decimals = 1 - int(np.floor(np.log10(error)))
    if 0 <= decimals <= 7:
        return f"{round(value, decimals) + 0:,.{decimals}f}"
    digits = decimals + 1 + int(np.floor(np.log10(abs(value))))
    return rounded(value, min(max(digits, 2), 12))
