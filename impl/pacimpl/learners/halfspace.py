"""A halfspace consistent with the examples, whenever there is one."""

from fractions import Fraction
from typing import Any, Self

import numpy as np

from pacimpl import inputs
from pacimpl.capacity import separation
from pacimpl.input_types import Features, Labels
from pacimpl.inputs import Floats
from pacimpl.learners.base import LinearLearner, warn_not_realisable
from pacspec.halfspaces import Halfspace, Radon


class HalfspaceLearner(LinearLearner):
    """Finds a hyperplane that strictly separates the classes, whenever there is one.

    A linear program suggests the weights in floats, and exact arithmetic checks or corrects them.

    Parameters
    ----------
    fit_intercept : default True
        If false, the hyperplane passes through the origin.

    Attributes
    ----------
    halfspace_ : Halfspace
        The exact hypothesis, which `coef_` and `intercept_` round. `predict` gives the greater
        label where its exact score is above 0.
    realisable_ : bool
        Whether the classes are separable. If not, `fit` warns with `NotRealisableWarning`, and
        keeps the weights of least hinge loss.
    obstruction_ : Radon or None
        If they are not separable, a proof: weights under which the two classes have equal sums.

    Examples
    --------
    >>> HalfspaceLearner().fit([[0, 0], [0, 1], [1, 0], [1, 1]], [1, 1, 1, 0]).realisable_
    True
    """

    halfspace_: Halfspace
    obstruction_: Radon | None
    realisable_: bool

    def __init__(self, *, fit_intercept: bool = True) -> None:
        self.fit_intercept = fit_intercept

    def fit(self, X: Features, y: Labels) -> Self:
        has_bias = inputs.flag("fit_intercept", self.fit_intercept)
        table, signs, classes = self._examples(X, y)
        constant = np.full(len(table), has_bias)
        # The LP copes better with centred features. Only the proposal sees them.
        centre = table.mean(axis=0) * has_bias
        proposal = separation.least_hinge(
            signs[:, None] * np.column_stack([table - centre, constant])
        )
        proposal[-1] = (proposal[-1] - proposal[:-1] @ centre) * has_bias
        verdict = separation.separate(signs[:, None] * np.column_stack([table, constant]), proposal)
        *weights, bias = (
            verdict.weights if isinstance(verdict, Halfspace) else map(Fraction, proposal)
        )

        self._keep(X, classes, np.array(weights, dtype=float), float(bias))
        self.halfspace_ = Halfspace(tuple(weights), bias)
        self.obstruction_ = verdict if isinstance(verdict, Radon) else None
        self.realisable_ = self.obstruction_ is None
        if not self.realisable_:
            warn_not_realisable(
                "no hyperplane separates the classes. obstruction_ holds the proof."
            )
        return self

    def _table(self, X: Any) -> Floats:
        return inputs.unrounded_table(X)

    def _scores(self, table: Floats) -> Floats:
        return separation.exact_scores(self.halfspace_, table)
