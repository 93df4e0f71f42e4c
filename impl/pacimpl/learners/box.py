"""The tightest axis-aligned box round the positive examples."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pacimpl import inputs
from pacimpl.input_types import Features, LabelArray, Labels
from pacimpl.inputs import Floats
from pacimpl.learners.base import ConceptLearner, warn_not_realisable


class BoxLearner(ConceptLearner):
    """Learns the smallest box that holds every positive example. See `boxes.sample_size`.

    Parameters
    ----------
    pos_label : default 1
        The label inside the box. If y holds no other, points outside the box are predicted as 0
        (1 if `pos_label` is 0), or as "not ..." for a text label.

    Attributes
    ----------
    lower_, upper_ : arrays
        The inclusive ends for each feature; inf and -inf if there were no positives.
    realisable_ : bool
        Whether some box labels every example. If not, `fit` warns with `NotRealisableWarning`.

    Examples
    --------
    >>> box = BoxLearner().fit([[1, 5], [3, 2], [0, 0]], [1, 1, 0])
    >>> box.lower_.tolist(), box.upper_.tolist()
    ([1.0, 2.0], [3.0, 5.0])
    """

    lower_: Floats
    upper_: Floats
    realisable_: bool

    def fit(self, X: Features, y: Labels) -> Self:
        table = self._table(X)
        is_positive, seen = self._positives(y, len(table))
        self._match_features(X, reset=True)
        self._keep_labels(seen)
        self.lower_ = table[is_positive].min(axis=0, initial=np.inf)
        self.upper_ = table[is_positive].max(axis=0, initial=-np.inf)
        self.realisable_ = not self._holds(table[~is_positive]).any()
        if not self.realisable_:
            warn_not_realisable("every box that holds the positive examples holds a negative too.")
        return self

    def predict(self, X: Features) -> LabelArray:
        """`pos_label` for each row in the box, and the other label otherwise."""
        return self._predicted(self._holds(self._table_like_training(X)))

    def _table(self, X: Any) -> Floats:
        return inputs.unrounded_table(X)

    def _holds(self, table: Floats) -> NDArray[np.bool_]:
        return np.asarray(((self.lower_ <= table) & (table <= self.upper_)).all(axis=1))
