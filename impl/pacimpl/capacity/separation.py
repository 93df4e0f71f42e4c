"""Whether a hyperplane through the origin has every row strictly on its positive side.

Either some w has <w, z> > 0 for all rows z, or 0 is in their convex hull. A floating-point LP
proposes which, and rationals decide.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat
from numpy.typing import NDArray
from scipy.optimize import linprog

from pacimpl.capacity import norms
from pacimpl.inputs import Floats
from pacimpl.progress import interruptible, progress
from pacspec.core.numerics.exact import as_fraction
from pacspec.halfspaces import Halfspace, Radon, Vector


def rational_matrix(rows: Sequence[Vector]) -> fmpq_mat:
    return fmpq_mat([[fmpq(*entry.as_integer_ratio()) for entry in row] for row in rows])


def _linear_program(costs: Floats, **constraints: Any) -> Any:
    return interruptible("Linear program", lambda _: linprog(costs, **constraints))


def least_hinge(rows: Floats) -> Floats:
    """Weights of least total hinge loss, as far as an LP in floats can tell."""
    # Powers of two scale without rounding, and keep small features from being read as 0.
    scale = np.ldexp(1.0, -np.clip(np.frexp(np.abs(rows).max(axis=0))[1], -500, 500))
    n, d = rows.shape
    # The dual has d constraints where the primal has n. Its multipliers are the weights.
    dual = _linear_program(-np.ones(n), A_eq=(rows * scale).T, b_eq=np.zeros(d), bounds=(0, 1))
    return np.asarray(-dual.eqlin.marginals * scale) if dual.success else np.zeros(d)


def exact_scores(halfspace: Halfspace, rows: Floats) -> Floats:
    """Each row's score in floats, with the sign of the exact score."""
    weights = np.array([float(each) for each in (*halfspace.weights, halfspace.bias)])
    scores = rows @ weights[:-1] + weights[-1]
    reach = np.abs(rows) @ np.abs(weights[:-1]) + abs(weights[-1])
    rounding = norms.above(reach * norms.relative_error(len(weights)), 1)
    for row in np.flatnonzero(np.abs(scores) <= rounding):
        exact = halfspace.score(rows[row].tolist())
        scores[row] = float(exact) or ((exact > 0) - (exact < 0)) * 5e-324
    return np.asarray(scores)


def separate(rows: Floats, proposal: Floats) -> Halfspace | Radon:
    """A separator, which is the proposal if that works; or the weights that rule one out."""
    halfspace = Halfspace(tuple(map(Fraction, proposal.tolist())))
    if np.all(exact_scores(halfspace, rows) > 0):
        return halfspace
    n, d = rows.shape
    balance = np.vstack([(rows / np.maximum(np.abs(rows).max(axis=0), 1e-300)).T, np.ones(n)])
    mixture = _linear_program(np.zeros(n), A_eq=balance, b_eq=np.eye(d + 1)[d], method="highs-ds")
    support: NDArray[np.intp] = (
        np.flatnonzero(mixture.x > 0) if mixture.success else np.zeros(1, np.intp)
    )
    return decide(rows.tolist(), support.tolist())


def decide(rows: Sequence[Vector], support: Sequence[int] = (0,)) -> Halfspace | Radon:
    """Wolfe's walk to the point of the hull nearest 0, exactly, from the mean of some rows.

    The point gets strictly nearer at each step, so the walk ends: at 0, or at a separator.
    """
    mixture = dict.fromkeys(support, fmpq(1, len(support)))
    everything = None
    with progress("Deciding separability") as report:
        while True:
            report(None)
            mixture = _nearest_within(rows, mixture)
            point = fmpq_mat([list(mixture.values())]) * rational_matrix([rows[i] for i in mixture])
            if not any(point.entries()):
                return Radon(tuple(as_fraction(mixture.get(i, fmpq(0))) for i in range(len(rows))))
            everything = everything or rational_matrix(rows)
            scores = (everything * point.transpose()).entries()
            worst = min(range(len(rows)), key=scores.__getitem__)
            if scores[worst] > 0:
                peak = max(abs(each) for each in point.entries())
                return Halfspace(tuple(as_fraction(each / peak) for each in point.entries()))
            mixture[worst] = fmpq(0)


def _nearest_within(rows: Sequence[Vector], mixture: dict[int, fmpq]) -> dict[int, fmpq]:
    """Move toward the affine hull's point nearest 0, dropping rows whose weight runs out."""
    while True:
        lifted = rational_matrix([(*rows[i], 1) for i in mixture])
        try:
            solved = (lifted * lifted.transpose()).solve(fmpq_mat([[1]] * len(mixture))).entries()
        except ZeroDivisionError:  # a proposed start whose rows are affinely dependent
            return {next(iter(mixture)): fmpq(1)}
        total = sum(solved)
        goal = {i: each / total for i, each in zip(mixture, solved, strict=True)}
        if all(weight > 0 for weight in goal.values()):
            return goal
        share = min(old / (old - goal[i]) for i, old in mixture.items() if goal[i] <= 0)
        moved = {i: old + share * (goal[i] - old) for i, old in mixture.items()}
        mixture = {i: weight for i, weight in moved.items() if weight > 0}
