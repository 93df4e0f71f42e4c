"""What the two-label estimators share."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from pacimpl import inputs
from pacimpl.input_types import Features, Label, LabelArray, Labels
from pacimpl.inputs import Floats, Matrix
from pacimpl.learners import labels
from pacspec import DataError


class NotRealisableWarning(UserWarning):
    """No hypothesis of the class fits all the examples, so bounds that assume one do not apply."""


def warn_not_realisable(cause: str, stacklevel: int = 3) -> None:
    warnings.warn(
        f"The data is not realisable: {cause}", NotRealisableWarning, stacklevel=stacklevel
    )


class Learner(BaseEstimator):
    """A learner sets its attributes only once the work is done, so a failed fit changes nothing."""

    n_features_in_: int
    feature_names_in_: NDArray[np.object_]
    _takes_sparse = False

    def _table(self, X: Any) -> Matrix:
        return inputs.real_table(X, allow_sparse=self._takes_sparse)

    def _table_like_training(self, X: Any) -> Matrix:
        check_is_fitted(self)
        table = self._table(X)
        self._match_features(X, reset=False)
        return table

    def _match_features(self, X: Any, reset: bool) -> None:
        with inputs.reworded_errors():
            validate_data(self, X, reset=reset, skip_check_array=True)

    def __sklearn_tags__(self) -> Tags:
        tags: Tags = super().__sklearn_tags__()  # type: ignore[no-untyped-call]
        tags.input_tags.sparse = self._takes_sparse
        return tags


class BinaryLearner(ClassifierMixin, Learner):
    classes_: LabelArray
    _may_score_poorly = False
    """Whether scikit-learn's checks should expect a low score on their data."""

    def _labelled(self, is_last: NDArray[np.bool_]) -> LabelArray:
        """The last of `classes_` where true, and the first elsewhere."""
        return np.asarray(self.classes_[np.where(is_last, -1, 0)])

    def __sklearn_tags__(self) -> Tags:
        tags: Tags = super().__sklearn_tags__()  # type: ignore[no-untyped-call]
        if tags.classifier_tags:
            tags.classifier_tags.multi_class = False
            tags.classifier_tags.poor_score = self._may_score_poorly
        return tags


class ConceptLearner(BinaryLearner):
    """Its hypothesis describes the examples that have the label `pos_label`."""

    _labels: list[Label]
    _positive: Label
    _may_score_poorly = True

    def __init__(self, *, pos_label: Label = 1) -> None:
        self.pos_label = pos_label

    def _positives(
        self, y: Labels, rows: int, classes: Labels | None = None, reset: bool = True
    ) -> tuple[NDArray[np.bool_], list[Label]]:
        """Which rows are positive, and the labels seen so far, for `_keep_labels`."""
        column = labels.label_column(y, rows)
        if not reset and labels.positive_label(self.pos_label) != self._positive:
            raise DataError(
                f"pos_label has changed from {self._positive!r} to {self.pos_label!r} since the "
                "last call. Use fit to start again."
            )
        shown = [*labels.distinct([] if classes is None else classes), *labels.distinct(column)]
        seen = labels.merged([] if reset else self._labels, shown, self.pos_label)
        return np.asarray(column == self.pos_label, dtype=bool), seen

    def _keep_labels(self, seen: list[Label]) -> None:
        self._labels, self._positive = seen, self.pos_label
        self.classes_ = labels.classes(seen, self.pos_label)

    def _predicted(self, is_positive: NDArray[np.bool_]) -> LabelArray:
        return self._labelled(is_positive == (self.classes_[1] == self._positive))


class LinearLearner(BinaryLearner):
    """The greater label counts as +1. If y holds one class only, that class is always predicted."""

    coef_: Floats
    intercept_: Floats

    def decision_function(self, X: Features) -> Floats:
        """A score for each row, above 0 where the greater label is predicted."""
        return self._scores(self._table_like_training(X))

    def predict(self, X: Features) -> LabelArray:
        return self._labelled(self.decision_function(X) > 0)

    def _scores(self, table: Matrix) -> Floats:
        return np.asarray(table @ self.coef_[0] + self.intercept_[0])

    def _examples(self, X: Any, y: Any) -> tuple[Matrix, Floats, LabelArray]:
        table = self._table(X)
        return table, *labels.signs(labels.label_column(y, table.shape[0]))

    def _keep(self, X: Any, classes: LabelArray, weights: Floats, bias: float = 0.0) -> None:
        self._match_features(X, reset=True)
        self.classes_, self.coef_, self.intercept_ = classes, weights[None, :], np.array([bias])
