"""The pilot of many rows: read from a thinned sample, as small as still explains them all."""

from dataclasses import replace
from functools import partial

import numpy as np

from dpd_core.curves.pilot import noise, runs
from dpd_core.curves.pilot.linear import GROUPS, Smoother
from dpd_core.curves.pilot.mixture import Problem, begin, settle
from dpd_core.curves.pilot.reading import conclude, pose, read
from dpd_core.curves.pilot.result import Pilot, Start
from dpd_core.curves.pilot.starts import median_guess
from dpd_core.curves.thinning import evenly, spread
from dpd_core.inputs import Floats

SIZES = {1: (1500, 10_000, 60_000), 2: (1500, 6000)}  # of thinned samples, by dimension
ROWS_PER_EDF = 12  # that a thinned sample must have
FAR, TALL = 3.5, 5  # σ: a point that is rejected, and a feature that matters


def find_start(t: Floats, z: Floats, varying: bool | None, least_sigma: float = 0) -> Start:
    """The start for points in their sample's order. With `varying=None` the data decide."""
    step = noise.resolution(z)

    def problem_of(rows: slice | np.ndarray) -> Problem:
        return pose(Smoother(t[rows]), z[rows], step, least_sigma)

    wanted = 0.0  # degrees of freedom, as far as known
    for size in SIZES[t.ndim]:
        if len(z) <= 1.5 * size:
            return Start.of(read(problem_of(slice(None)), varying))
        if ROWS_PER_EDF * wanted > size and t.ndim == 1:
            continue
        problem = problem_of(spread(t, size))
        rough = read(problem, varying)
        values, wanted = rough.curve(t), rough.curve.edf
        u = (z - values) / (rough.sigma * rough.shape(t) if rough.varies else rough.sigma)
        # Residuals that agree with their neighbours are lost detail or correlated noise.
        # A stretch of rows at full density tells which: only detail lowers its σ.
        stretch = t.ndim == 1 and _most_alike(u, SIZES[1][0], 0.1 + 3 * wanted / size)
        if stretch and t[stretch.start] < t[stretch.stop - 1]:
            close_up = read(problem_of(stretch), False)
            if close_up.sigma < 0.7 * rough.sigma * rough.shape(t[stretch]).mean():
                wanted = max(wanted, (close_up.curve.edf - 2) * len(z) / SIZES[1][0])
                continue
        if t.ndim == 1:
            enough = ROWS_PER_EDF * wanted <= size and not _misses_feature(t, u)
        else:
            enough = ROWS_PER_EDF * wanted <= size or size == SIZES[2][-1]
        if enough:
            sigma = max(rough.sigma * _rescale(u, rough), problem.least_sigma)
            return Start(rough, sigma, values, partial(_extend, problem, rough, t, z, values))
    # A search among many starts would take too long here, and so many rows hardly need one.
    problem = problem_of(slice(None))
    return Start.of(read(problem, varying, median_guess(problem, 0.7 * wanted)))


def _extend(problem: Problem, rough: Pilot, t: Floats, z: Floats, values: Floats) -> Pilot:
    """The reading of every row, from that of some."""
    smoother = Smoother(t, groups=max(GROUPS, 20 * rough.curve.edf))
    snapped = rough.curve(smoother.t)
    lam = rough.curve.lam * (len(rough.z) / len(z)) ** 0.8
    problem = replace(
        problem,
        smoother=smoother,
        z=z - values + snapped,  # each row slides along the curve to its group's centre
        shape=rough.shape(t),
        spoilt=None if problem.spoilt is None else z == problem.z[problem.spoilt][0],
        lam_limits=(0, lam if len(rough.features) else np.inf),
    )
    pilot = conclude(problem, settle(problem, begin(problem, snapped, lam), 10), rough.shape)
    return replace(pilot, features=rough.features)


def _rescale(u: Floats, rough: Pilot) -> float:
    """How the σ of all the rows compares with that of the thinned ones, by their bulks."""
    if rough.coarse:
        return 1.0

    def bulk(u: Floats) -> float:
        weights = np.exp(-(u**2) / 4)
        return float(weights @ u**2 / weights.sum())

    # The thinned rows are nearer to their own curve than the rest are, by its variance each.
    absorbed = rough.curve.edf / len(rough.z)
    # This measure moves by two thirds of any change in log σ².
    return (bulk(evenly(u, 20_000)) / bulk(rough.residuals)) ** 0.75 / (1 + absorbed)


def _misses_feature(t: Floats, u: Floats) -> bool:
    far = np.flatnonzero(np.abs(u) > TALL)
    # Most data have no run longer than chance makes, and that is quick to see.
    length = int(np.log(runs.CHANCE / len(u)) / np.log(np.clip(len(far) / len(u), 1e-3, 0.5)))
    return bool(
        np.any(far[length:] - far[:-length] <= length + 1)
        and runs.features(t, u, np.abs(u) > FAR).any()
    )


def _most_alike(u: Floats, size: int, least: float) -> slice | None:
    """The stretch where neighbouring residuals agree most, if their correlation is that high."""
    bulk = np.where(np.abs(u) < FAR, u, 0)[: len(u) // size * size].reshape(-1, size)
    products = np.vecdot(bulk[:, 1:], bulk[:, :-1])
    if products.sum() <= least * np.vdot(bulk, bulk):
        return None
    first = size * int(np.argmax(products))
    return slice(first, first + size)
