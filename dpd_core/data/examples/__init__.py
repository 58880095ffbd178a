"""Small public data sets that ship with the library, each with its credit."""

from dataclasses import dataclass
from importlib.resources import files

import pandas as pd

from dpd_core.inputs import check_choice


@dataclass(frozen=True)
class Example:
    """What a data set holds and whom to credit. `x` is None for a single variable."""

    title: str
    x: str | None
    y: str
    description: str
    credit: str


EXAMPLES = {
    "motor": Example(
        "Motorcycle crash test",
        "times",
        "accel",
        "Acceleration of the head (g) in the milliseconds after impact. The noise varies.",
        "Silverman (1985), from R's boot package (licence: Unlimited).",
    ),
    "engel": Example(
        "Income and food spending",
        "income",
        "foodexp",
        "Engel's 235 Belgian households. Richer ones differ more from each other.",
        "Koenker and Bassett (1982), from statsmodels (public domain).",
    ),
    "nile": Example(
        "Flow of the Nile",
        "year",
        "volume",
        "A century of yearly flow at Aswan, which drops to a new level around 1898.",
        "Cobb (1978), from statsmodels (public domain).",
    ),
    "co2": Example(
        "CO₂ at Mauna Loa",
        "date",
        "co2",
        "Weekly readings (ppm) over 44 seasonal cycles, with gaps.",
        "Keeling and Whorf (2004), from statsmodels (public domain).",
    ),
    "newcomb": Example(
        "Newcomb's speed of light",
        None,
        "passage_time",
        "66 timings of light, in nanoseconds above 24,800. Two are gross errors.",
        "Newcomb (1882), as given by Stigler (1977).",
    ),
    "strikes": Example(
        "Length of strikes",
        None,
        "duration",
        "How many days each of 62 strikes in US manufacturing lasted.",
        "Kennan (1985), from statsmodels (public domain).",
    ),
    "paulsen": Example(
        "Synaptic currents",
        None,
        "current_pA",
        "346 spontaneous currents in nerve cells, in picoamperes.",
        "Paulsen and Heggelund (1994), from R's boot package (licence: Unlimited).",
    ),
    "doctor_visits": Example(
        "Visits to the doctor",
        None,
        "mdvis",
        "Yearly counts of visits: mostly small, with a long tail.",
        "RAND Health Insurance Experiment, from statsmodels (public domain).",
    ),
}


def load_example(name: str) -> pd.DataFrame:
    """The rows of one of `EXAMPLES`.

    >>> load_example("newcomb").shape
    (66, 1)
    """
    example = EXAMPLES[check_choice(name, "example", EXAMPLES)]
    with files(__name__).joinpath(f"{name}.csv").open("rb") as file:
        return pd.read_csv(file, parse_dates=["date"] if example.x == "date" else None)
