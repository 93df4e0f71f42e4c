"""Least mean squares, which Sinha's slides call the perceptron. It need not find a separator."""

from collections.abc import Callable
from typing import Self

import numpy as np

from pacimpl import inputs
from pacimpl.compiled import compiled
from pacimpl.input_types import Features, Labels
from pacimpl.inputs import Floats
from pacimpl.learners.base import LinearLearner
from pacimpl.progress import progress
from pacspec import DataError
from pacspec.core.numerics.exact import fraction

_MAX_PASSES = 10**9
_DIVERGED = 4  # mean squared residual; w = 0 has at most 1


class LeastMeanSquares(LinearLearner):
    """Starts from w = 0, and adds step_size (y - <w, x>) x for each row in turn. y is 0 or 1.

    Parameters
    ----------
    step_size : a number, a function of the update's number k = 1, 2, ..., or None
        None means 1/(p max |x|**2) in pass p, which cannot diverge.
    threshold : default 0.5
        The greater label is predicted where <w, x> is above this. It is subtracted from
        `intercept_`. Sinha's slides use 0.
    fit_intercept : default True
    max_iter : default 100
        The number of passes over the rows. There is no early stop.
    """

    n_iter_: int

    def __init__(
        self,
        *,
        step_size: float | Callable[[int], float] | None = None,
        threshold: float = 0.5,
        fit_intercept: bool = True,
        max_iter: int = 100,
    ) -> None:
        self.step_size = step_size
        self.threshold = threshold
        self.fit_intercept = fit_intercept
        self.max_iter = max_iter

    def fit(self, X: Features, y: Labels) -> Self:
        has_bias = inputs.flag("fit_intercept", self.fit_intercept)
        passes = inputs.count("max_iter", self.max_iter, most=_MAX_PASSES)
        with inputs.reworded_errors("threshold must be within the range of floats. "):
            threshold = float(fraction("threshold", self.threshold))
        table, signs, classes = self._examples(X, y)
        rows = np.column_stack([table, np.full(len(table), has_bias)])
        targets, weights = (signs + 1) / 2, np.zeros(rows.shape[1])
        longest = max(float((rows * rows).sum(axis=1).max()), 1e-300)
        with progress("Least mean squares") as report:
            for done in range(passes):
                steps = self._steps(done, len(rows), longest)
                _one_pass(rows, targets, steps, weights)
                if steps.max() * longest > 2 and _has_diverged(rows, targets, weights):
                    raise DataError(
                        f"Least mean squares diverged in pass {done + 1}, at a step_size of "
                        f"{steps.max():g}. A step_size below {2 / longest:g} is stable here."
                    )
                report(done / passes)
        self._keep(X, classes, weights[:-1], weights[-1] - threshold)
        self.n_iter_ = passes
        return self

    def _steps(self, done: int, n: int, longest: float) -> Floats:
        if self.step_size is None:
            return np.full(n, 1 / (longest * (done + 1)))
        if not callable(self.step_size):
            return np.full(n, float(inputs.positive("step_size", self.step_size)))
        with inputs.reworded_errors("step_size must return a number. "):
            steps = np.array([float(self.step_size(done * n + k)) for k in range(1, n + 1)])
        if not np.all(steps > 0):
            raise DataError(f"step_size must be positive, but it returned {steps.min()}.")
        return steps


def _has_diverged(rows: Floats, targets: Floats, weights: Floats) -> bool:
    with np.errstate(all="ignore"):
        return not np.mean((targets - rows @ weights) ** 2) <= _DIVERGED


@compiled
def _one_pass(rows: Floats, targets: Floats, steps: Floats, weights: Floats) -> None:
    for i in range(len(rows)):
        residual = targets[i]
        for j in range(len(weights)):
            residual -= weights[j] * rows[i, j]
        for j in range(len(weights)):
            weights[j] += steps[i] * residual * rows[i, j]
