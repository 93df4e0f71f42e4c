"""Freund and Schapire's AdaBoost, for two labels."""

import math
from typing import Self

import numpy as np
from scipy.special import logsumexp
from sklearn.base import clone
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.validation import has_fit_parameter

from pacimpl import inputs
from pacimpl.input_types import Classifier, Features, LabelArray, Labels
from pacimpl.inputs import Floats
from pacimpl.learners import labels
from pacimpl.learners.base import BinaryLearner
from pacspec import DataError, PremiseError
from pacspec.core.errors import quoted

_ROUNDING = 1e-12  # A hypothesis that is chosen twice running has the error 1/2, up to this.


class AdaBoost(BinaryLearner):
    """A weighted vote of up to `n_estimators` hypotheses, each trained on reweighted examples.

    `estimator` is any classifier whose `fit` takes `sample_weight`, and by default a stump. It sees
    the labels as -1 and 1. Boosting stops at a hypothesis with a weighted error of 1/2 or more,
    and leaves it out. One that makes no error becomes the whole vote.
    See `boosting.training_error`.

    Attributes
    ----------
    estimators_, estimator_weights_, estimator_errors_
        Each round's hypothesis, its weight ln((1 - e)/e)/2 in the vote, and its weighted error e.
    """

    estimators_: list[Classifier]
    estimator_weights_: Floats
    estimator_errors_: Floats

    def __init__(self, estimator: Classifier | None = None, *, n_estimators: int = 50) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators

    def fit(self, X: Features, y: Labels) -> Self:
        rounds = inputs.count("n_estimators", self.n_estimators)
        stump = DecisionTreeClassifier(max_depth=1, random_state=0)
        weak = stump if self.estimator is None else self.estimator
        if not has_fit_parameter(weak, "sample_weight"):
            raise PremiseError(
                f"estimator must have a fit that takes sample_weight, but it is {quoted(weak)}."
            )
        table = self._table(X)
        signs, classes = labels.signs(labels.label_column(y, len(table)))
        log_weights = np.full(len(table), -math.log(len(table)))  # As logarithms, none underflows.
        voters, alphas, errors = [], [], []
        for _ in range(rounds):
            voter = clone(weak).fit(table, signs, sample_weight=np.exp(log_weights))
            is_wrong = _said(voter, table) != signs
            if not is_wrong.any():
                voters, alphas, errors = [voter], [1.0], [0.0]
                break
            log_error = float(logsumexp(log_weights[is_wrong]))
            if (error := math.exp(log_error)) >= 0.5 - _ROUNDING:
                break
            log_odds = math.log1p(-error) - log_error
            log_weights = log_weights + log_odds * is_wrong
            log_weights -= logsumexp(log_weights)
            voters.append(voter)
            alphas.append(log_odds / 2)
            errors.append(error)
        self._match_features(X, reset=True)
        self.classes_, self.estimators_ = classes, voters
        self.estimator_weights_, self.estimator_errors_ = np.array(alphas), np.array(errors)
        return self

    def decision_function(self, X: Features) -> Floats:
        """The vote, from -1 to 1. Times an example's label, as -1 or 1, it is the margin."""
        table = self._table_like_training(X)
        shares = self.estimator_weights_ / self.estimator_weights_.sum()
        votes = (x * _said(voter, table) for x, voter in zip(shares, self.estimators_, strict=True))
        return sum(votes, np.zeros(len(table)))

    def predict(self, X: Features) -> LabelArray:
        """The greater label where the vote is above 0, and the other elsewhere."""
        return self._labelled(self.decision_function(X) > 0)


def _said(voter: Classifier, table: Floats) -> Floats:
    said = np.asarray(voter.predict(table), dtype=np.float64)
    if said.shape != (len(table),) or np.any(np.abs(said) != 1):
        raise DataError("estimator must be a classifier: it must predict one label for each row.")
    return said
