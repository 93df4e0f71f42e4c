"""Projected gradient descent with averaging, for a convex loss of the margin y <w, x>."""

import math
import warnings
from collections.abc import Callable
from typing import Literal, Self

import numpy as np
from scipy.special import expit

from pacimpl import inputs
from pacimpl.input_types import Features, LabelArray, Labels
from pacimpl.inputs import Floats, Matrix
from pacimpl.learners import labels
from pacimpl.learners.base import LinearLearner
from pacspec import DataError, PremiseError

_SLOPES: dict[str, Callable[[float], float]] = {
    "hinge": lambda margin: -1.0 if margin <= 1 else 0.0,
    "logistic": lambda margin: -float(expit(-margin)),
}


class ProjectedGradientDescent(LinearLearner):
    """One pass of stochastic gradient descent from w = 0, with w kept inside a Euclidean ball.

    `iterate_` is the current w. `coef_`, which predicts, is the mean of w over the `n_rounds_` rows
    so far. The step size is radius/(data_norm sqrt(rounds)), where `rounds` is by default the
    number of rows in the first call. A row longer than `data_norm` is scaled down to that length,
    so `convex.online_regret` and `convex.sgd_excess_risk` hold with `lipschitz=data_norm`. There is
    no intercept.
    """

    iterate_: Floats
    n_rounds_: int
    _planned: int

    def __init__(
        self,
        *,
        radius: float = 1.0,
        data_norm: float = 1.0,
        loss: Literal["hinge", "logistic"] = "hinge",
        rounds: int | None = None,
    ) -> None:
        self.radius = radius
        self.data_norm = data_norm
        self.loss = loss
        self.rounds = rounds

    def fit(self, X: Features, y: Labels) -> Self:
        """Start afresh, and make one pass over the rows, in order."""
        return self._descend(X, *self._examples(X, y), done=0)

    def partial_fit(self, X: Features, y: Labels, classes: Labels | None = None) -> Self:
        """Go on with more rows. Unless the first call has both labels, it needs `classes`."""
        done = getattr(self, "n_rounds_", 0)
        table = self._table_like_training(X) if done else self._table(X)
        known = labels.distinct(self.classes_ if done else [] if classes is None else classes)
        column = labels.label_column(y, len(table))
        signs, seen = labels.signs(np.array([*column.tolist(), *known], dtype=object))
        if len(known if done else seen) != 2:
            raise DataError(
                "The first call of partial_fit must show both labels, in y or in classes=."
            )
        return self._descend(X, table, signs[: len(table)], seen, done)

    def _descend(
        self, X: Features, table: Matrix, signs: Floats, classes: LabelArray, done: int
    ) -> Self:
        if not isinstance(self.loss, str) or self.loss not in _SLOPES:
            raise PremiseError(f"loss must be 'hinge' or 'logistic', but it is {self.loss!r}.")
        radius = float(inputs.positive("radius", self.radius))
        longest = float(inputs.positive("data_norm", self.data_norm))
        default = self._planned if done else len(table)
        planned = default if self.rounds is None else inputs.count("rounds", self.rounds)
        step, slope = radius / (longest * math.sqrt(planned)), _SLOPES[self.loss]
        w = self.iterate_ if done else np.zeros(table.shape[1])
        added = done * self.coef_[0] if done else w
        for row in signs[:, None] * _projected(table, longest):
            added = added + w
            w = _projected(w - step * slope(w @ row) * row, radius)
        if (met := done + len(table)) > planned >= done:
            warnings.warn(
                f"The step is tuned for {planned} rows, and there are now {met}, so no bound "
                "applies. Set rounds to the number of rows in all the calls.",
                stacklevel=3,
            )
        self._keep(X, classes, added / met)
        self.iterate_, self.n_rounds_, self._planned = w, met, planned
        return self

    def _scores(self, table: Matrix) -> Floats:
        return super()._scores(_projected(table, float(self.data_norm)))


def _projected(vectors: Floats, radius: float) -> Floats:
    """The nearest point of the ball to a vector, or to each row of a table."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors * (radius / np.maximum(radius, lengths)))
