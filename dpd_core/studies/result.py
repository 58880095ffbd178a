"""A study's measurements so far, and their summary."""

import numpy as np
import pandas as pd

from dpd_core.inputs import Floats
from dpd_core.lazy import cached_property
from dpd_core.studies.design import Study


def sample_seed(seed: int, repeat: int) -> int:
    """The simulator's seed in one repeat. Every share gets it, so their samples are paired."""
    # 48 bits, so that a spreadsheet keeps every digit.
    return int(np.random.SeedSequence([seed, repeat]).generate_state(1, np.uint64)[0]) >> 16


class StudyResult:
    """The first `done` of the `repeats` asked for: the same as a study of that many.

    `table` has a row for each share and estimator, with the columns that `study` describes.
    `runs` has a row for each sample and estimator.
    """

    def __init__(self, study: Study, repeats: int, seed: int, values: Floats) -> None:
        """`values` is indexed by repeat, share, estimator and measure."""
        self.study, self.repeats, self.seed, self.done = study, repeats, seed, len(values)
        self._values = values.reshape(self.done, -1, len(study.MEASURES))

    @property
    def complete(self) -> bool:
        return self.done == self.repeats

    @cached_property
    def table(self) -> pd.DataFrame:
        """share, estimator, alpha, the number of samples behind the row, and the summaries."""
        layers = map(pd.DataFrame, np.moveaxis(self._values, -1, 0))
        measures = dict(zip(self.study.MEASURES, layers, strict=True))
        samples = measures[self.study.MEASURES[0]].count()
        columns = pd.DataFrame({"samples": samples} | self.study.summarise(measures))
        return self._labels().join(columns)

    @cached_property
    def runs(self) -> pd.DataFrame:
        """repeat, the simulator's seed, share, estimator, alpha and the measures."""
        seeds = [sample_seed(self.seed, repeat) for repeat in range(self.done)]
        repeats = pd.DataFrame({"repeat": range(self.done), "seed": seeds})
        measured = pd.DataFrame(np.concatenate(self._values), columns=self.study.MEASURES)
        return repeats.merge(self._labels(), how="cross").join(measured)

    @cached_property
    def notes(self) -> list[str]:
        notes = self.study.notes(self.table)
        if names := self.table["estimator"][self.table["samples"] < self.done].unique().tolist():
            notes.append(
                f"No estimate from {', '.join(names)} on some samples. "
                "The errors are over the others, which the table counts."
            )
        return notes

    def _labels(self) -> pd.DataFrame:
        rows = [(share, *each) for share in self.study.shares for each in self.study.estimators]
        return pd.DataFrame(rows, columns=["share", "estimator", "alpha"])

    def __repr__(self) -> str:
        name = type(self.study).__name__
        shown = [c for c in self.table if not c.endswith("_se") or c == "error_se"]
        return "\n".join(
            [
                f"{name}: {self.done:,} of {self.repeats:,} repeats, seed {self.seed}",
                self.table[shown].to_string(index=False, float_format="{:.3g}".format, na_rep=""),
                *(f"Note: {note}" for note in self.notes),
            ]
        )
