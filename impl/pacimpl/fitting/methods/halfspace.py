"""The halfspace of a fitted linear model, and its margins with rounding errors allowed for."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self

import numpy as np
from sklearn.base import clone

from pacimpl.capacity import norms, separation
from pacimpl.fitting.methods.task import Rows, dense
from pacimpl.inputs import Floats, Matrix
from pacimpl.learners.base import LinearLearner
from pacspec import PremiseError
from pacspec.halfspaces import Halfspace

_BLOCK_ENTRIES = 2**22


class ExactHalfspace(LinearLearner):
    """A linear estimator's weights, predicting by the exact sign of the score.

    The bounds are about halfspaces, and a sum that is rounded is not quite one.
    """

    _takes_sparse = True

    def __init__(self, estimator: Any, labels: tuple[Any, ...]) -> None:
        self.estimator = estimator
        self.labels = labels

    def fit(self, X: Any, y: Any) -> Self:
        if len(self.labels) != 2:
            raise PremiseError(f"a halfspace has two labels, but there are {len(self.labels)}.")
        classes, d = np.array(sorted(self.labels)), self._table(X).shape[1]
        if (y == y[0]).all():
            self._keep(X, classes, np.zeros(d), 1.0 if y[0] == classes[1] else -1.0)
            return self
        model = clone(self.estimator).fit(X, y)
        weights = np.append(dense(model.coef_), model.intercept_).astype(float)
        if len(weights) != d + 1 or not np.abs(weights).max() <= 1e100:
            raise PremiseError("the estimator did not give one finite weight for each feature.")
        self._keep(X, classes, weights[:-1], weights[-1])
        return self

    def _scores(self, table: Matrix) -> Floats:
        exact = Halfspace(tuple(map(Fraction, self.coef_[0])), Fraction(self.intercept_[0]))
        return np.concatenate([separation.exact_scores(exact, each) for each in _blocks(table)])


@dataclass(frozen=True)
class Geometry:
    """For each row x with its constant feature 1, its label y, and the unit weights u."""

    margins: Floats
    """At most y <u, x>."""
    cosines: Floats
    """At most y <u, x> / |x|."""
    lengths: Floats
    """At least |x|."""


def geometry(model: ExactHalfspace, rows: Rows) -> Geometry:
    weights = np.append(model.coef_[0], model.intercept_)
    # With no weights the first label is always predicted, as it is by a negative intercept.
    weights = weights / np.abs(weights).max() if weights.any() else np.append(weights[1:], -1.0)
    unit = weights / np.linalg.norm(weights)
    table = model._table(rows.X)
    margins = np.where(rows.y == model.classes_[1], 1, -1) * (table @ unit[:-1] + unit[-1])
    lengths = np.sqrt((table * table).sum(axis=1) + 1)
    # By Cauchy and Schwarz every rounding above is a share of |x|, and |x| >= 1 covers underflow.
    roundoff = 4 * norms.relative_error(len(unit))
    return Geometry(
        margins - roundoff * lengths, margins / lengths - roundoff, norms.above(lengths, len(unit))
    )


def _blocks(table: Matrix) -> Iterator[Floats]:
    """So that a sparse table is never dense all at once."""
    step = max(1, _BLOCK_ENTRIES // table.shape[1])
    return (dense(table[start : start + step]) for start in range(0, table.shape[0], step))
