"""The views of a study's result: each is a figure and a sentence on what it shows."""

from collections.abc import Callable, Iterable

import numpy as np

from dpd_app.live import Frame
from dpd_core import StudyResult
from dpd_core.plots import studies as plots
from dpd_core.plots.studies import rows_of
from dpd_core.plots.style import rounded
from dpd_core.plots.words import model_title, percent
from dpd_core.studies.curves import AUTOMATIC, LEAST_SQUARES
from dpd_core.studies.selection import WINNER

# Each view by its title: its function, and a line of help.
Views = dict[str, tuple[Callable[[StudyResult], Frame], str]]


def _error(result: StudyResult) -> Frame:
    plain, robust = (rows_of(result, name)["error"].tolist() for name in (LEAST_SQUARES, AUTOMATIC))
    shares = result.study.shares
    sentence = (
        f"{_at(shares[-1]).capitalize()}, least squares is off by {rounded(plain[-1])} on average "
        f"and the robust fit with automatic α by {rounded(robust[-1])}."
    )
    if len(shares) > 1:
        sentence += (
            f" {_at(shares[0]).capitalize()}: {rounded(plain[0])} against {rounded(robust[0])}."
        )
    return Frame(plots.error_figure(result), sentence)


def _alpha(result: StudyResult) -> Frame:
    table = result.table[result.table["estimator"] != AUTOMATIC].sort_values("error", kind="stable")
    best = table.drop_duplicates("share").set_index("share")["alpha"]
    parts = [f"{best[share]:g} {_at(share)}" for share in _ends(result)]
    sentence = f"Of the values tried, the α with the least error is {', and '.join(parts)}."
    return Frame(plots.alpha_figure(result), sentence)


def _coverage(result: StudyResult) -> Frame:
    rows = rows_of(result, AUTOMATIC)
    sentence = (
        f"With automatic α, the {result.study.level:.0%} pointwise band holds the truth "
        f"{_span(rows['coverage'])} of the time, and the simultaneous band holds the whole curve "
        f"in {_span(rows['whole_coverage'])} of the samples."
    )
    return Frame(plots.coverage_figure(result), sentence)


def _wins(result: StudyResult) -> Frame:
    table = result.table.sort_values("model_wins", ascending=False, kind="stable")
    best = table.drop_duplicates("share").set_index("share")
    parts = [
        f"{model_title(best['estimator'][share])} {_at(share)} "
        f"({best['model_wins'][share]:.0%} of the samples)"
        for share in _ends(result)
    ]
    return Frame(plots.wins_figure(result), f"Chosen most often: {'; '.join(parts)}.")


def _real_error(result: StudyResult) -> Frame:
    winner = rows_of(result, WINNER).iloc[-1]
    sentence = "The focus does not exist for the sampled law, so there is no error against it."
    if np.isfinite(winner["error"]):
        sentence = (
            f"{_at(winner['share']).capitalize()}, the winner reports an error of "
            f"{rounded(winner['root_fic'])} and really has {rounded(winner['error'])}; "
            f"its interval holds in {winner['coverage']:.0%} of the samples."
        )
        if winner["share"] and np.isfinite(winner["clean_error"]):
            sentence += (
                " FIC aims at the target with outliers; from the one without them "
                f"it is off by {rounded(winner['clean_error'])}."
            )
    return Frame(plots.real_error_figure(result), sentence)


def _at(share: float) -> str:
    return f"with {percent(share)} outliers" if share else "on clean data"


def _ends(result: StudyResult) -> list[float]:
    return sorted({result.study.shares[0], result.study.shares[-1]})


def _span(shares: Iterable[float]) -> str:
    return " to ".join(dict.fromkeys(f"{end(shares):.0%}" for end in (min, max)))


CURVE_VIEWS: Views = {
    "Error": (_error, "the distance from the true curve, as the contamination rises."),
    "Error by α": (_alpha, "the same against α, with a line for each contamination."),
    "Band coverage": (_coverage, "how often the uncertainty bands hold the true curve."),
}
SELECTION_VIEWS: Views = {
    "Who wins": (_wins, "how often the focused information criterion (FIC) chooses each model."),
    "Real error": (_real_error, "how far its answers really are from the truth."),
}
