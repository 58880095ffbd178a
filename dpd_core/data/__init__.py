"""Data to work on: files, simulations and public examples."""

from dpd_core.data.examples import EXAMPLES, load_example
from dpd_core.data.laws import LAWS
from dpd_core.data.reading import Table, read_table
from dpd_core.data.simulation import (
    CONTAMINATIONS,
    CURVES,
    CurveSample,
    Sample,
    simulate_curve,
    simulate_sample,
)

__all__ = [
    "CONTAMINATIONS",
    "CURVES",
    "EXAMPLES",
    "LAWS",
    "CurveSample",
    "Sample",
    "Table",
    "load_example",
    "read_table",
    "simulate_curve",
    "simulate_sample",
]
