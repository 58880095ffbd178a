"""The built-in families by name."""

from collections.abc import Mapping
from copy import copy

from dpd_core.distributions.bounded import Beta, LogPolynomial
from dpd_core.distributions.counts import Poisson
from dpd_core.distributions.family import Family
from dpd_core.distributions.positive import Exponential, Gamma, Gompertz, Lognormal, Weibull
from dpd_core.distributions.symmetric import (
    Cauchy,
    Laplace,
    Logistic,
    NarrowNormal,
    Normal,
    StudentT,
)
from dpd_core.inputs import InputError, check_choice, check_number

DISTRIBUTIONS: dict[str, Family] = {
    family.name: family
    for family in (
        *(Normal(), NarrowNormal(), StudentT(), Cauchy(), Laplace(), Logistic()),
        *(Exponential(), Gamma(), Weibull(), Lognormal(), Gompertz()),
        *(Beta(), *map(LogPolynomial, range(1, 6)), Poisson()),
    )
}


def get_family(family: str | Family, fixed: Mapping[str, float] | None = None) -> Family:
    """A family by name, with some parameters fixed if asked. `fic` takes the result as a model.

    >>> get_family("student-t", {"df": 4}).name
    'student-t (df = 4)'
    """
    if not isinstance(family, Family):
        family = DISTRIBUTIONS[check_choice(family, "The family", DISTRIBUTIONS)]
    if fixed is not None and not isinstance(fixed, Mapping):
        raise InputError(f"fixed must map parameter names to values, not {fixed!r}.")
    if not fixed:
        return family
    for name, value in fixed.items():
        check_choice(name, f"A fixed parameter of the {family.name} model", family.parameters)
        low = 1e-300 if family.parameters[name] in ("scale", "shape") else -1e300
        check_number(value, f"The fixed {name}", low, 1e300)
    restricted = copy(family)
    restricted.fixed = {**family.fixed, **fixed}
    restricted.name += f" ({', '.join(f'{name} = {value:g}' for name, value in fixed.items())})"
    return restricted
