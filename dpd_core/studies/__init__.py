"""Monte Carlo studies: one sample can mislead, so repeat it."""

from dpd_core.studies.curves import CurveStudy
from dpd_core.studies.result import StudyResult
from dpd_core.studies.running import iter_study, run_study
from dpd_core.studies.selection import SelectionStudy

__all__ = ["CurveStudy", "SelectionStudy", "StudyResult", "iter_study", "run_study"]
