"""What the selection page exports."""

from dataclasses import asdict, is_dataclass

import numpy as np
import pandas as pd

import dpd_core as dpd
from dpd_app import code
from dpd_app.export.base import Export, Files
from dpd_app.export.tables import rows_with
from dpd_app.live import Frame, Slider
from dpd_app.selection.comparison import candidates
from dpd_app.selection.views import COLUMNS, Selection
from dpd_core.plots.words import model_title
from dpd_core.selection.ranking import NONPARAMETRIC


class SelectionExport(Export):
    """`first` is the page's first slider."""

    title, main_view = "Selection", "Ranking"

    def __init__(self, result: Selection, first: Slider) -> None:
        self.result, self.first, self.data = result, first, result.data
        self.ranking, self.compared = result.ranking, result.comparison

    def verdict(self) -> Frame:
        return self.result.frame(self.main_view, self.first)

    def settings(self) -> dict[str, object]:
        compared = self.compared
        found: dict[str, object] = {
            "Focus": self.ranking.name,
            "Models": [model_title(model) for model in compared.models],
            "Values of α": compared.alphas,
            "Bounds": compared.support or "none",
        }
        if groups := compared.groups:
            found["Groups"] = f"{groups.column}: {groups.first} minus {groups.second}"
        return found

    def notes(self) -> list[str]:
        return self.ranking.notes

    def listings(self) -> dict[str, pd.DataFrame]:
        table = self.result.table(every_alpha=False).round({"weight": 4})
        return {"Ranking": table.rename(columns=lambda name: COLUMNS[name][0]).reset_index()}

    def files(self) -> Files:
        return {
            "fic": ("FIC table", lambda: self.ranking.table),
            "rows": ("Rows under the best model", self.rows),
        }

    def rows(self) -> pd.DataFrame:
        """The user's rows, with the best-ranked model's view of each value in its group."""
        y, table = self.data.y, self.ranking.table
        models = table[table.model != NONPARAMETRIC]
        if models.empty:
            return rows_with(self.data, {})
        model, alpha = models.model.iloc[0], float(models.alpha.iloc[0])
        density, weight = np.full((2, y.size), np.nan)
        outlier = np.zeros(y.size, dtype=bool)
        for group, member in enumerate(self._members()):
            fit = candidates(self.data, self.compared).fit(model, alpha, group)
            rows = member & np.isfinite(y)
            at = np.searchsorted(fit.y, y[rows])  # a candidate's fit is to the sorted values
            density[rows], weight[rows] = fit.pdf(y[rows]), fit.weights[at]
            outlier[rows] = fit.is_outlier[at]
        results = {"model": model, "alpha": alpha, "density": density, "weight": weight}
        return rows_with(self.data, results | {"outlier": outlier})

    def code(self) -> list[str]:
        compared, samples = self.compared, ["y", "focus"]
        if groups := compared.groups:
            first, second = (f"y[frame[{groups.column!r}] == {it!r}]" for it in self._levels())
            samples = [first, "focus", f"versus={second}"]
        options: dict[str, object] = {"models": compared.models, "alphas": compared.alphas}
        options |= {"support": compared.support} if compared.support else {}
        return [
            f"focus = {_focus_code(self.ranking.focus)}",
            code.call("ranking = dpd.fic", *samples, **options),
            "print(ranking)",
        ]

    def _levels(self) -> list[object]:
        """The two groups' values, which the page knows by their text. Dates stay text."""
        groups = self.compared.groups
        assert groups is not None
        values = self.data.frame[groups.column].drop_duplicates().tolist()
        named = {str(value).removesuffix(".0"): value for value in values}
        levels = [named[groups.first], named[groups.second]]
        return [str(level) if isinstance(level, pd.Timestamp) else level for level in levels]

    def _members(self) -> list[np.ndarray]:
        if (groups := self.compared.groups) is None:
            return [np.ones(self.data.y.size, dtype=bool)]
        return [(self.data.frame[groups.column] == level).to_numpy() for level in self._levels()]


def _focus_code(focus: dpd.Focus) -> str:
    if isinstance(focus, dpd.Combined):
        parts = f"np.{focus.function.__name__}", *map(_focus_code, focus.foci)
        return code.call("dpd.Combined", *parts, name=focus.name)
    assert is_dataclass(focus)
    return code.call(f"dpd.{type(focus).__name__}", **asdict(focus))
