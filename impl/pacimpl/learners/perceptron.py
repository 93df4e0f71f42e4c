"""The perceptron, with rows in order and no stopping rule but a pass without a mistake."""

import warnings
from typing import Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from pacimpl import inputs
from pacimpl.capacity import norms
from pacimpl.compiled import compiled, compiled_in_any_order
from pacimpl.input_types import Features, Labels
from pacimpl.inputs import Floats
from pacimpl.learners.base import LinearLearner
from pacimpl.progress import progress

_SLICE = 10**8  # products between chances for Ctrl-C


class Perceptron(LinearLearner):
    """The perceptron: it starts from w = 0, and adds y x to w whenever y <w, x> <= 0.

    It takes the rows in order, with y as -1 or 1. `perceptron.mistake_bound` bounds its updates.
    It works in floats, so it is the exact algorithm on whole numbers whose sums stay below 2**53.

    Parameters
    ----------
    fit_intercept : default True
        Whether to append a constant feature 1.
    max_iter : default 1000
        The most passes over the rows. In exact arithmetic, the mistake bound plus one suffices.

    Attributes
    ----------
    coef_, intercept_ : arrays of shapes (1, d) and (1,)
    n_updates_, n_iter_ : int
        The numbers of updates and of passes.
    converged_ : bool
        Whether `predict` gets every example right. If not, `fit` warns with `ConvergenceWarning`.

    Examples
    --------
    >>> nand = Perceptron().fit([[0, 0], [0, 1], [1, 0], [1, 1]], [1, 1, 1, 0])
    >>> nand.converged_, nand.n_updates_, nand.coef_.tolist()
    (True, 18, [[-3.0, -2.0]])
    """

    n_updates_: int
    n_iter_: int
    converged_: bool

    def __init__(self, *, fit_intercept: bool = True, max_iter: int = 1000) -> None:
        self.fit_intercept = fit_intercept
        self.max_iter = max_iter

    def fit(self, X: Features, y: Labels) -> Self:
        has_bias = inputs.flag("fit_intercept", self.fit_intercept)
        allowed = inputs.count("max_iter", self.max_iter)
        table, signs, classes = self._examples(X, y)
        weights, constant = np.zeros(table.shape[1] + 1), float(has_bias)
        passes, updates, converged = 0, 0, False
        rounding = norms.relative_error(len(weights))
        with progress("Perceptron") as report:
            while passes < allowed and not converged:
                more = min(allowed - passes, max(1, _SLICE // table.size))
                made, mistakes, converged = _train(table, signs, constant, weights, more, rounding)
                passes, updates = passes + made, updates + mistakes
                report(passes / allowed)

        self._keep(X, classes, weights[:-1], weights[-1])
        self.n_iter_, self.n_updates_ = passes, updates
        self.converged_ = converged or bool(np.all(signs * self._scores(table) > 0))
        if not self.converged_:
            warnings.warn(
                f"The perceptron still makes mistakes after max_iter = {passes} passes. Raise "
                "max_iter, or use HalfspaceLearner to see whether the classes are separable.",
                ConvergenceWarning,
                stacklevel=2,
            )
        return self

    def _scores(self, table: Floats) -> Floats:
        # Summed in the order of training, so that a row that was right stays right.
        return _score_rows(table, np.append(self.coef_[0], self.intercept_))


@compiled
def _score(x: Floats, weights: Floats) -> float:
    total = 0.0
    for j in range(len(x)):
        total += weights[j] * x[j]
    return float(total + weights[-1])


@compiled_in_any_order
def _rough_score(table: Floats, row: int, weights: Floats) -> tuple[float, float]:
    """The score summed in whatever order is quickest, and the sum of its terms' sizes."""
    total, size = weights[-1], abs(weights[-1])
    for j in range(table.shape[1]):
        term = weights[j] * table[row, j]
        total += term
        size += abs(term)
    return total, size


@compiled
def _score_rows(table: Floats, weights: Floats) -> Floats:
    scores = np.empty(len(table))
    for i in range(len(table)):
        scores[i] = _score(table[i], weights)
    return scores


@compiled
def _train(
    table: Floats, signs: Floats, constant: float, weights: Floats, passes: int, rounding: float
) -> tuple[int, int, bool]:
    updates = 0
    for done in range(passes):
        before = updates
        for i in range(len(table)):
            score, size = _rough_score(table, i, weights)
            if abs(score) <= rounding * size:  # only here can the order of summing change the sign
                score = _score(table[i], weights)
            if signs[i] * score <= 0:
                for j in range(table.shape[1]):
                    weights[j] += signs[i] * table[i, j]
                weights[-1] += signs[i] * constant
                updates += 1
        if updates == before:
            return done + 1, updates, True
    return passes, updates, False
