"""Runs a study's samples, here or on an executor, and gathers them in one fixed order."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future
from contextlib import closing

import numpy as np

from dpd_core.inputs import Floats, InputError, check_number
from dpd_core.studies.design import Study
from dpd_core.studies.result import StudyResult, sample_seed

BUDGET = 3600.0
IN_FLIGHT = 256


def run_study(
    study: Study,
    repeats: int = 200,
    *,
    seed: int = 0,
    executor: Executor | None = None,
    progress: Callable[[StudyResult], object] | None = None,
    budget: float = BUDGET,
    in_flight: int = IN_FLIGHT,
) -> StudyResult:
    """Draw `repeats` samples at each of the study's shares, and measure every estimator on them.

    executor: any `concurrent.futures.Executor`. It changes the speed and never the result.
    progress: called with the partial result after each repeat. To stop early, use `iter_study`.
    budget: a study estimated at more seconds of one core than this is refused before it starts.
    in_flight: the most samples handed to the executor at a time; at least its number of workers.

    >>> import dpd_core as dpd
    >>> result = dpd.run_study(dpd.CurveStudy(shares=[0.1], alphas=[0.5]), repeats=10)
    >>> error = result.table.set_index("estimator")["error"]
    >>> bool(error["least squares"] > 2 * error["automatic alpha"])
    True
    """
    steps = iter_study(
        study, repeats, seed=seed, executor=executor, budget=budget, in_flight=in_flight
    )
    with closing(steps):
        for result in steps:
            if progress:
                progress(result)
    return result


def iter_study(
    study: Study,
    repeats: int = 200,
    *,
    seed: int = 0,
    executor: Executor | None = None,
    budget: float = BUDGET,
    in_flight: int = IN_FLIGHT,
) -> Generator[StudyResult, None, None]:
    """`run_study` a repeat at a time. Closing or dropping the iterator cancels what is left.

    >>> import dpd_core as dpd
    >>> for result in dpd.iter_study(dpd.SelectionStudy(shares=[0]), repeats=1000):
    ...     if result.done == 5:
    ...         break
    >>> result.complete
    False
    """
    if not isinstance(study, Study):
        raise InputError(f"study must be a CurveStudy or a SelectionStudy, not {study!r}.")
    repeats, seed = _whole(repeats, "repeats", 1), _whole(seed, "seed", 0)
    in_flight = _whole(in_flight, "in_flight", 1)
    if repeats > (most := most_repeats(study, check_number(budget, "budget", 0, np.inf))):
        raise InputError(
            f"A budget of {budget:,g} seconds allows about {most:,.0f} repeats of this study, "
            f"not {repeats:,}. Ask for fewer repeats, points or shares, or raise the budget."
        )
    return _steps(study, repeats, seed, executor, in_flight)


def most_repeats(study: Study, budget: float) -> float:
    """How many repeats fit in `budget` seconds of one core, by the study's own estimate."""
    return float(np.floor(budget / (study.seconds * len(study.shares))))


def _steps(
    study: Study, repeats: int, seed: int, executor: Executor | None, in_flight: int
) -> Generator[StudyResult, None, None]:
    values = np.empty((repeats, len(study.shares), len(study.estimators), len(study.MEASURES)))
    tasks = ((study, share, sample_seed(seed, r)) for r in range(repeats) for share in study.shares)
    answers = (
        (_measure(*task) for task in tasks)
        if executor is None
        else _in_order(executor, tasks, in_flight)
    )
    with closing(answers):
        for repeat in range(repeats):
            values[repeat] = [next(answers) for _ in study.shares]
            yield StudyResult(study, repeats, seed, values[: repeat + 1])


def _in_order(
    executor: Executor, tasks: Iterable[tuple[Study, float, int]], in_flight: int
) -> Generator[Floats, None, None]:
    """Taking answers as they finish would bias a partial result towards the easy samples."""
    pending: deque[Future[Floats]] = deque()
    try:
        for task in tasks:
            pending.append(executor.submit(_measure, *task))
            if len(pending) == in_flight:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def _measure(study: Study, share: float, seed: int) -> Floats:
    try:
        return study.measure(share, seed)
    except InputError:  # one unusable sample, such as a constant one, must not end the study
        return np.full((len(study.estimators), len(study.MEASURES)), np.nan)


def _whole(value: int, name: str, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
        raise InputError(f"{name} must be a whole number from {least} up, not {value!r}.")
    return int(value)
