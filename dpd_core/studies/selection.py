"""Which model FIC chooses, and how far its answer really is from the truth."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from dpd_core.data import Sample, simulate_sample
from dpd_core.distributions.catalogue import get_family
from dpd_core.distributions.family import Family
from dpd_core.inputs import Floats, InputError
from dpd_core.selection import Focus, TrimmedMean, Truth, fic
from dpd_core.selection.ranking import NONPARAMETRIC
from dpd_core.studies.design import Columns, Measures, Study, mean, root_mean_square

WINNER, AVERAGE = "FIC winner", "FIC average"


@dataclass(frozen=True, kw_only=True)
class SelectionStudy(Study):
    """FIC's winner and average, the nonparametric estimate and every model at every alpha.

    law, n, size, kind: as in `simulate_sample`; `shares` are the contaminations.
    focus, models, alphas, level: as in `fic`.

    The result's table has these figures over the samples, each with its `_se`:
    wins, model_wins: how often the candidate is chosen; how often its model is, at any alpha.
    error: root mean squared, from `target`, the focus of the sampled law with its outliers.
    clean_error: the same from `clean_target`, the focus of the law without them.
    root_fic: the error that FIC itself reports, as a root mean square.
    coverage: how often the interval holds `target`.
    """

    MEASURES = ("estimate", "target", "clean_target", "wins", "model_wins", "root_fic", "coverage")

    law: str = "cauchy"
    focus: Focus = field(default_factory=TrimmedMean)
    models: Sequence[str | Family] = ("narrow-normal", "normal", "student-t")
    alphas: Sequence[float] = (0.0, 0.25, 0.5, 1.0)
    size: float = 8.0

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.focus, Focus):
            raise InputError(f"focus must be one such as TrimmedMean(0.2), not {self.focus!r}.")
        models = [self.models] if isinstance(self.models, str | Family) else self.models
        distinct = {get_family(model).name: model for model in models}
        object.__setattr__(self, "models", tuple(distinct.values()))
        self.sample(0, 0)  # the simulator checks its own arguments

    @property
    def model_names(self) -> list[str]:
        return [get_family(model).name for model in self.models]

    @property
    def estimators(self) -> list[tuple[str, float]]:
        candidates = [(model, alpha) for model in self.model_names for alpha in self.alphas]
        return [(WINNER, np.nan), (AVERAGE, np.nan), (NONPARAMETRIC, np.nan), *candidates]

    @property
    def seconds(self) -> float:
        each = 0.005 + 0.0004 * len(self.alphas)
        return 0.003 + each * len(self.models) + 2e-6 * self.n

    def sample(self, share: float, seed: int) -> Sample:
        """The sample behind a row of the result's `runs`.

        Each value is an outlier with probability `share`. FIC assumes independent values, and a
        fixed count of outliers would make its errors look too large and its intervals too safe.
        """
        count = np.sum(np.random.default_rng([seed, 1]).uniform(size=self.n) < share)
        return simulate_sample(self.law, **self._sampling(count / self.n, seed))

    def measure(self, share: float, seed: int) -> Floats:
        y = self.sample(share, seed).y
        ranking = fic(y, self.focus, self.models, self.alphas, level=self.level)
        truths = _truths(self.law, share, self.size, self.kind)
        target, clean_target = (truth.value(self.focus) for truth in truths)

        rows = list(ranking.table.itertuples())
        best = rows[0]
        ranked = {(row.model, None if np.isnan(row.alpha) else row.alpha): row for row in rows}
        answers = {WINNER: ranking.best, AVERAGE: ranking.average}
        answers[NONPARAMETRIC] = ranking.nonparametric

        measured = []
        for name, alpha in self.estimators:
            values = {"target": target, "clean_target": clean_target}
            row = best if name == WINNER else ranked.get((name, None if name in answers else alpha))
            if row:
                values |= {"estimate": row.estimate, "root_fic": row.root_fic}
            if name not in (WINNER, AVERAGE):
                values |= {"wins": row is best, "model_wins": name == best.model}
            if answer := answers.get(name):
                low, high = answer.interval
                holds = np.nan if np.isnan(target) else low <= target <= high
                values |= {"estimate": answer.estimate, "coverage": holds}
            measured.append([values.get(measure, np.nan) for measure in self.MEASURES])
        return np.array(measured, dtype=float)

    def summarise(self, measures: Measures) -> Columns:
        estimate = measures["estimate"]
        return (
            mean("wins", measures["wins"])
            | mean("model_wins", measures["model_wins"])
            | root_mean_square("error", estimate - measures["target"])
            | root_mean_square("clean_error", estimate - measures["clean_target"])
            | root_mean_square("root_fic", measures["root_fic"])
            | mean("coverage", measures["coverage"])
            | {name: measures[name].max().round(10) for name in ("target", "clean_target")}
        )

    def notes(self, table: pd.DataFrame) -> list[str]:
        measured = table[table["samples"] > 0]
        laws = {"target": "The sampled law", "clean_target": "The law without outliers"}
        return [
            f"{law} has no {self.focus.name}, so there is no error against it."
            for column, law in laws.items()
            if measured[column].isna().any()
        ]


@functools.lru_cache(maxsize=64)
def _truths(law: str, share: float, size: float, kind: str) -> tuple[Truth, Truth]:
    sample = simulate_sample(law, n=10_000, share=share, size=size, kind=kind)
    return Truth(sample.contaminated), Truth(sample.clean)
