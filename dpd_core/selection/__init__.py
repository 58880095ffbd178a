"""Focused model selection: which estimate of one chosen quantity has the smallest error."""

from dpd_core.selection.candidates import Candidates, fic, suitable_models
from dpd_core.selection.empirical import Empirical
from dpd_core.selection.foci import (
    IQR,
    MAD,
    Combined,
    Exceedance,
    Focus,
    Mean,
    Quantile,
    StdDev,
    TrimmedMean,
)
from dpd_core.selection.ranking import Ranking
from dpd_core.selection.stability import win_shares
from dpd_core.selection.truth import Truth

__all__ = [
    "IQR",
    "MAD",
    "Candidates",
    "Combined",
    "Empirical",
    "Exceedance",
    "Focus",
    "Mean",
    "Quantile",
    "Ranking",
    "StdDev",
    "TrimmedMean",
    "Truth",
    "fic",
    "suitable_models",
    "win_shares",
]
