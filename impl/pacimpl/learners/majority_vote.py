"""Hanneke's majority vote, which attains the optimal order of sample size."""

from typing import Self

import numpy as np
from scipy import sparse
from sklearn.base import MetaEstimatorMixin, clone
from sklearn.utils import Tags, get_tags, indexable
from sklearn.utils.validation import check_is_fitted

from pacimpl import inputs
from pacimpl.input_types import Classifier, Examples, LabelArray, Labels
from pacimpl.learners import labels
from pacimpl.learners.base import BinaryLearner, warn_not_realisable
from pacimpl.progress import progress
from pacspec import ArgumentError, DataError, vc
from pacspec.core.errors import quoted


class MajorityVote(MetaEstimatorMixin, BinaryLearner):
    """A vote of copies of a consistent learner, one for each of `vc.hanneke_subsamples`.

    `vc.optimal_sample_size` applies if each copy returns a hypothesis of the class that fits its
    rows. The rows must be in random order. There are about n**0.79 copies, each trained on two
    thirds of the rows.

    Parameters
    ----------
    estimator : a classifier, such as `BoxLearner()` or `HalfspaceLearner()`

    Attributes
    ----------
    estimators_ : list
    consistent_ : bool
        Whether each copy labels its own rows correctly. If not, `fit` warns.
    """

    estimators_: list[Classifier]
    consistent_: bool
    _may_score_poorly = True

    def __init__(self, estimator: Classifier) -> None:
        self.estimator = estimator

    def fit(self, X: Examples, y: Labels) -> Self:
        if not hasattr(self.estimator, "predict"):
            raise ArgumentError(
                f"estimator must be a classifier, but it is {quoted(self.estimator)}."
            )
        with inputs.reworded_errors():
            inputs.check_container(X, "X")
            (table,) = indexable(X if hasattr(X, "shape") or isinstance(X, list) else np.asarray(X))
            n = table.shape[0] if sparse.issparse(table) else len(table)
        column = labels.label_column(y, n)
        if n == 0:
            raise DataError("X has 0 rows, and at least 1 is needed.")
        _, classes = labels.signs(column)
        voters, known, consistent = [], [], True
        count = 3 ** _depth(n)
        with progress("Majority vote") as report:
            for rows in vc.hanneke_subsamples(range(n)):
                part = inputs.take_rows(table, rows)
                with inputs.reworded_errors(
                    f"The estimator refused a subsample of {len(rows)} rows. "
                ):
                    voters.append(clone(self.estimator).fit(part, column[rows]))
                consistent &= bool(np.all(voters[-1].predict(part) == column[rows]))
                known.append(column[rows[0]])
                report(len(voters) / count)

        self._match_features(X, reset=True)
        self.classes_ = classes if len(classes) == 2 else getattr(voters[0], "classes_", classes)
        self.estimators_, self.consistent_, self._known = voters, consistent, known
        if not consistent:
            warn_not_realisable(
                "a copy of the estimator mislabels its own training rows, so "
                "vc.optimal_sample_size does not apply."
            )
        return self

    def predict(self, X: Examples) -> LabelArray:
        check_is_fitted(self)
        # A voter that saw one class has its own name for the other, so compare with the one seen.
        votes = sum(
            (voter.predict(X) == label) == (label == self.classes_[-1])
            for voter, label in zip(self.estimators_, self._known, strict=True)
        )
        return self._labelled(np.asarray(2 * votes > len(self.estimators_)))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = get_tags(self.estimator).input_tags.sparse
        return tags


def _depth(n: int) -> int:
    return 0 if n < 4 else 1 + _depth(n - 3 * (n // 4))
