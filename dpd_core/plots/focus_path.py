"""How the FIC scores, and so the winner, change from one quantile to the next."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dpd_core import Candidates, Quantile
from dpd_core.plots import style
from dpd_core.plots.distributions import density_line
from dpd_core.plots.histogram import Histogram
from dpd_core.plots.panels import PROJECTED, Panel, panel_figure
from dpd_core.plots.selection import colours
from dpd_core.plots.words import model_title
from dpd_core.selection.ranking import NONPARAMETRIC


class FocusPath:
    """The rankings of candidates at one alpha, for each of the quantiles `levels`."""

    def __init__(self, candidates: Candidates, levels: Sequence[float]) -> None:
        self.rankings = {p: candidates.rank(Quantile(p)) for p in levels}
        self.colours = colours(list(candidates.families))
        self._scores = pd.DataFrame(
            {p: each.table.set_index("model")["root_fic"] for p, each in self.rankings.items()}
        ).T
        self._histogram = histogram = Histogram(candidates.samples[0].y)
        self._densities = [histogram.bars() | {"showlegend": False}] + [
            density_line(
                candidates.fit(name, candidates.alphas[0]),
                histogram.grid, model_title(name), self.colours[name],
            )
            for name in candidates.families
        ]  # fmt: skip
        winners = np.array([each.best.model for each in self.rankings.values()])
        self._strip = [
            style.markers(
                np.array(levels)[winners == name], np.zeros(np.sum(winners == name)),
                model_title(name), symbol="line-ns", size=26, line={"color": colour, "width": 5},
            )
            for name, colour in self.colours.items()
        ]  # fmt: skip

    def figure(self, p: float) -> go.Figure:
        """The fitted densities beside the scores at `p`, over a strip in the winners' colours."""
        best, scores = self.rankings[p].best, self._scores
        top, ceiling = (
            1.05 * max(np.max(trace["y"]) for trace in self._densities),
            1.1 * scores[NONPARAMETRIC].max(),
        )
        answer = style.line(
            [best.estimate] * 2, [0, top], "Winner's estimate", style.DATA, dash="dash"
        )
        paths = [
            style.line(scores.index.to_numpy(), scores[name].to_numpy(), model_title(name), colour)
            for name, colour in self.colours.items()
        ]
        here = style.line([p, p], [0, ceiling], "Focus", style.DATA, width=1, showlegend=False)
        ring = {"size": 20, "color": self.colours[best.model], "line": {"width": 0}}
        winner = style.markers([p], [scores[best.model][p]], "Winner", **ring)
        panels = [
            Panel(
                "Data and models",
                [*self._densities, answer],
                style.axis("Value", self._histogram.range),
                style.axis("", (0, top), showticklabels=False),
            ),
            Panel(
                "Estimated error, √FIC",
                [*paths, *self._strip, here, winner | {"showlegend": False}],
                style.axis(
                    "Quantile, and its winner",
                    (0, 1),
                    tickformat=".0%",
                    tickvals=np.arange(1, 10, 2) / 10,
                ),
                style.axis("", (0, ceiling)),
            ),
        ]
        return panel_figure(panels, gap=0.08, **PROJECTED)
