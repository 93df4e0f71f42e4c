"""Elimination for conjunctions, as a scikit-learn estimator over packed bits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from pacimpl import inputs
from pacimpl.input_types import Features, LabelArray, Labels
from pacimpl.learners import bits, labels
from pacimpl.learners.base import ConceptLearner, warn_not_realisable
from pacimpl.learners.bits import Words
from pacspec import ArgumentError, DataError, TooLargeError, conjunctions
from pacspec.core.errors import quoted
from pacspec.core.numerics.exact import Number
from pacspec.learning import ExampleOracle

_MAX_KEPT_BYTES = 2**22
_MAX_ORACLE_CALLS = 10**9
_ORACLE_BATCH = 4096
_NOT_AN_EXAMPLE = "An oracle must give a pair: the features, and the label. "


@dataclass(frozen=True)
class _State:
    """What elimination knows. A step makes a new state, so a failed call changes nothing."""

    needs_one: Words
    needs_zero: Words
    negatives: Words
    """Those kept. The hypothesis only grows, so a negative that it rejects now may yet get in."""
    forgot_negatives: bool = False
    realisable: bool | None = True

    @classmethod
    def start(cls, d: int) -> "_State":
        every_feature = bits.pack(np.ones(d, dtype=bool))
        return cls(every_feature, every_feature, np.empty((0, len(every_feature)), np.uint64))

    def accepts(self, rows: Words) -> NDArray[np.bool_]:
        return bits.matching(rows, self.needs_one, self.needs_zero)

    def after(self, rows: Words, is_positive: NDArray[np.bool_], keep: bool) -> "_State":
        needs_one, needs_zero = self.needs_one.copy(), self.needs_zero.copy()
        bits.eliminate(rows, is_positive, needs_one, needs_zero)
        grew = (needs_one != self.needs_one).any() or (needs_zero != self.needs_zero).any()
        new = _State(needs_one, needs_zero, rows[:0].copy(), forgot_negatives=True)
        is_negative = ~is_positive
        size = self.negatives.nbytes + np.count_nonzero(is_negative) * rows[0].nbytes
        # `compress` is many times as quick as indexing by a mask.
        kept = rows.compress(is_negative, axis=0) if keep and size <= _MAX_KEPT_BYTES else None
        if (
            self.realisable is False
            or (new.accepts(rows) & is_negative if kept is None else new.accepts(kept)).any()
            or (grew and new.accepts(self.negatives).any())
        ):
            return replace(new, realisable=False)
        new = replace(new, realisable=None if grew and self.forgot_negatives else self.realisable)
        if kept is None:
            return new
        if len(self.negatives):
            kept = np.concatenate([self.negatives, kept])
        return replace(new, negatives=kept, forgot_negatives=self.forgot_negatives)


class ConjunctionLearner(ConceptLearner):
    """Learns the most specific conjunction of 0/1 features that accepts every positive example.

    If some conjunction labels the data, this one does too. If none does, it warns with
    `NotRealisableWarning`; it then accepts some negatives and need not be the best conjunction.

    Parameters
    ----------
    pos_label : default 1
        The label that the conjunction describes. If a sample holds no other, rejected points are
        predicted as 0 (1 if `pos_label` is 0), or as "not ..." for a text label.

    Attributes
    ----------
    literals_ : set of (feature index, required value)
        All 2d literals until a positive is seen.
    realisable_ : bool or None
        Whether some conjunction labels every example so far. `fit` always knows. `partial_fit`
        rechecks up to 4 MiB of packed negatives, and gives None if one that it had to drop may
        have been accepted since.
    classes_, n_features_in_, feature_names_in_
        As in scikit-learn.

    Examples
    --------
    >>> print(ConjunctionLearner().fit([[1, 0, 1], [1, 0, 0], [0, 0, 0]], [1, 1, 0]))
    x0 AND NOT x1
    """

    _state: _State
    _takes_sparse = True

    def fit(self, X: Features, y: Labels) -> Self:
        """Learn from these examples alone."""
        return self._learn(X, y, classes=None, reset=True)

    def partial_fit(self, X: Features, y: Labels, classes: Labels | None = None) -> Self:
        """Learn from more examples. `classes` may name the two labels before both are seen."""
        return self._learn(X, y, classes, reset=not self.__sklearn_is_fitted__())

    def fit_oracle(
        self, oracle: ExampleOracle[Sequence[int]], *, epsilon: Number, delta: Number
    ) -> Self:
        """Learn from `conjunctions.sample_size` examples of an oracle that labels True or False.

        If the target is a conjunction, the risk is below epsilon with probability at least
        1 - delta. The first example gives the number of features.
        """
        if labels.positive_label(self.pos_label) != 1:
            raise DataError(f"An oracle's positives are True, but pos_label is {self.pos_label!r}.")
        inputs.rate("epsilon", epsilon)
        inputs.rate("delta", delta)
        if not callable(oracle):
            raise ArgumentError(f"The oracle must be a function, but it is {quoted(oracle)}.")
        batch = [oracle()]
        with inputs.reworded_errors(_NOT_AN_EXAMPLE):
            [(first, _)] = batch
            d = len(first)
        size = conjunctions.sample_size(d=d, epsilon=epsilon, delta=delta)
        if size > _MAX_ORACLE_CALLS:
            raise TooLargeError(
                f"These rates need more than the limit of {_MAX_ORACLE_CALLS:,} examples."
            )
        learner: Self = clone(self)
        for drawn in range(0, size, _ORACLE_BATCH):
            batch += [oracle() for _ in range(min(_ORACLE_BATCH, size - drawn) - len(batch))]
            with inputs.reworded_errors(_NOT_AN_EXAMPLE):
                X, y = [x for x, _ in batch], [label for _, label in batch]
            learner.partial_fit(X, y)
            batch = []
        self.__dict__ = learner.__dict__
        return self

    def predict(self, X: Features) -> LabelArray:
        """`pos_label` for each row that satisfies every literal, and the other label otherwise."""
        check_is_fitted(self)
        rows, _ = bits.packed_rows(X)
        self._match_features(X, reset=False)
        return self._predicted(self._state.accepts(rows))

    @property
    def literals_(self) -> set[tuple[int, bool]]:
        check_is_fitted(self)
        needs = {True: self._state.needs_one, False: self._state.needs_zero}
        return {(i, value) for value, words in needs.items() for i in bits.set_indices(words)}

    @property
    def realisable_(self) -> bool | None:
        check_is_fitted(self)
        return self._state.realisable

    def __str__(self) -> str:
        if not self.__sklearn_is_fitted__():
            return repr(self)
        if (self._state.needs_one & self._state.needs_zero).any():
            return "FALSE"
        words = [self._name(i) if x else f"NOT {self._name(i)}" for i, x in sorted(self.literals_)]
        return " AND ".join(words) or "TRUE"

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_state")

    def _learn(self, X: Any, y: Any, classes: Any, reset: bool) -> Self:
        table = bits.sized_table(X)
        n, d = table.shape
        is_positive, seen = self._positives(y, n, classes, reset)
        # Where the negatives are too many to keep, most rows need no packing.
        is_large = (n - np.count_nonzero(is_positive)) * -(-d // 64) * 8 > _MAX_KEPT_BYTES
        chosen = bits.deciding_rows(table, is_positive) if reset and is_large else None
        if chosen is not None:
            table, is_positive = table[chosen], is_positive[chosen]
        rows = bits.packed(table, getattr(X, "columns", None))
        self._match_features(X, reset)

        before = _State.start(d) if reset else self._state
        self._state = before.after(rows, is_positive, keep=not is_large)
        self._keep_labels(seen)
        if self._state.realisable is False and before.realisable is not False:
            warn_not_realisable(
                "every conjunction that accepts the positive examples accepts a negative one too. "
                "conjunctions.sample_size does not apply; occam.risk still bounds the risk.",
                stacklevel=4,
            )
        return self

    def _name(self, index: int) -> str:
        """A feature's name, quoted unless it is one plain word that is no part of the notation."""
        if not hasattr(self, "feature_names_in_"):
            return f"x{index}"
        name = str(self.feature_names_in_[index])
        is_plain = name.isprintable() and name.split() == [name] and name[0] not in "'\""
        return name if is_plain and name not in ("AND", "NOT", "TRUE", "FALSE") else repr(name)
