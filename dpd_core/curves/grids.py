"""A curve or surface from local fits: at every position on few points, or else through a grid."""

from collections.abc import Callable

import numpy as np
from scipy.interpolate import CubicSpline, PchipInterpolator

from dpd_core.curves.method import Solution
from dpd_core.curves.points import Curve
from dpd_core.inputs import Floats

SolveAt = Callable[[Floats], tuple[Floats, bool]]
MOST_POSITIONS = 5000  # to solve one by one
FEW = 6  # points between two nodes
GRID_TOLERANCE = 0.004  # of σ


def at_each(solve_at: SolveAt, t: Floats, through_grid: Callable[[], Solution]) -> Solution:
    """Solve at the data now, and at other positions when they are asked for."""
    remembered, converged = _remembering(solve_at, t)

    def curve(t: Floats) -> Floats:
        return remembered(t) if len(t) <= MOST_POSITIONS else through_grid().curve(t)

    return Solution(curve, converged)


def along_grid(
    solve_at: SolveAt, t: Floats, bandwidth: float, pilot: Curve, unit: Curve
) -> Solution:
    """Solve on a grid near the data, refined until interpolation between its nodes holds."""
    steps = np.ceil(1 / min(max(bandwidth, 1e-12), 0.1) + 1 / np.pi)
    cells = np.arange(steps) if steps < 200 else np.unique(np.round(t * steps))
    nodes = np.unique(np.clip(cells[:, None] + np.arange(-3, 4), 0, steps)) / steps
    trial = (nodes[1:] + nodes[:-1]) / 2
    values, converged = solve_at(np.append(nodes, trial))
    values, found = np.split(values, [len(nodes)])
    most, unsure = 5 * len(nodes) + 500, [np.array([[-np.inf, 1], [0, np.inf]])]
    astray = np.mean(np.abs(values - pilot(nodes)) > unit(nodes)) > 0.05
    worst = np.inf
    for halvings in range(9):
        error = np.abs(CubicSpline(nodes, values)(trial) - found) / (unit(trial) + 3e-7)
        missed = trial[error > GRID_TOLERANCE]
        order = np.argsort(np.append(nodes, trial))
        nodes, values = np.append(nodes, trial)[order], np.append(values, found)[order]
        ends = nodes[np.searchsorted(nodes, missed) + np.array([[-1], [1]])]
        # Among few points the curve has kinks, and each position is cheap to solve when asked for.
        sparse = np.diff(np.searchsorted(t, ends), axis=0)[0] <= FEW
        unsure.append(ends[:, sparse])
        # A fit too stiff for its data jumps among them, and no grid would follow that.
        jumping = (astray or halvings > 1) and error.max() > max(worst / 3, 0.3)
        worst = error.max()
        if sparse.all() or jumping or halvings == 8 or len(nodes) > most:
            break
        trial = ((ends + missed) / 2)[:, ~sparse].ravel()
        found, settled = solve_at(trial)
        converged &= settled
    interpolant = (PchipInterpolator if jumping else CubicSpline)(nodes, values)
    lows, highs = np.sort(np.hstack(unsure))

    def curve(t: Floats) -> Floats:
        result = interpolant(t)
        some = np.flatnonzero((t < highs[0]) | (t > lows[1]))
        some = some[t[some] < highs[np.searchsorted(lows, t[some]) - 1]]
        if some.size:
            result[some] = solve_at(t[some])[0]
        return result

    return Solution(curve, converged)


def over_lattice(solve_at: SolveAt, t: Floats, bandwidth: float) -> Solution:
    """Solve at the 4 × 4 nodes of a lattice around each point, and interpolate by cubics."""
    step, around = min(bandwidth / 1.5, 0.4), np.arange(-1, 3)
    block = (around[:, None] + 1j * around).ravel()

    def nodes_for(t: Floats) -> tuple[Floats, np.ndarray]:
        corners, which = np.unique(_keys(np.floor(t / step)), return_inverse=True)
        nodes = (corners[:, None] + block).ravel()
        return step * np.column_stack([nodes.real, nodes.imag]), which

    remembered, converged = _remembering(solve_at, nodes_for(t)[0])

    def surface(t: Floats) -> Floats:
        nodes, which = nodes_for(t)
        values = remembered(nodes).reshape(-1, 4, 4)[which]
        s = t / step - np.floor(t / step)
        lagrange = [np.prod([(s - k) / (j - k) for k in around if k != j], axis=0) for j in around]
        across, up = np.transpose(lagrange, (2, 1, 0))
        return np.einsum("ni,nij,nj->n", across, values, up)

    return Solution(surface, converged)


def _remembering(solve_at: SolveAt, t: Floats) -> tuple[Curve, bool]:
    """`solve_at` as a function that knows its values at t, and whether those converged."""
    known, first = np.unique(_keys(t), return_index=True)
    stored, converged = solve_at(t[first])

    def values_at(t: Floats) -> Floats:
        keys, first, which = np.unique(_keys(t), return_index=True, return_inverse=True)
        nearest = np.minimum(np.searchsorted(known, keys), len(known) - 1)
        values, new = stored[nearest], known[nearest] != keys
        values[new] = solve_at(t[first[new]])[0]
        return values[which]

    return values_at, converged


def _keys(t: Floats) -> np.ndarray:
    """Positions as numbers that sort."""
    return t if t.ndim == 1 else t[:, 0] + 1j * t[:, 1]
