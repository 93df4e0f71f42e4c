"""What the online classifiers share: each row is a round, and their mistakes are counted."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Generic, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted

from pacimpl.input_types import Features, LabelArray, Labels
from pacimpl.learners import bits
from pacimpl.learners.base import ConceptLearner

Bits: TypeAlias = NDArray[np.bool_]
State = TypeVar("State")
Row = TypeVar("Row")


class OnlineClassifier(ConceptLearner, ABC, Generic[State, Row]):
    """A prediction of 1 stands for `pos_label`. `n_mistakes_` counts the wrong predictions."""

    n_mistakes_: int
    _state: State

    def fit(self, X: Features, y: Labels) -> Self:
        """Start afresh. Each row in turn is a round: it predicts, and then learns the label."""
        return self._play(X, y, None, is_first=True)

    def partial_fit(self, X: Features, y: Labels, classes: Labels | None = None) -> Self:
        """Play more rounds. `classes` may name the two labels before both are seen."""
        return self._play(X, y, classes, is_first=not hasattr(self, "n_mistakes_"))

    def predict(self, X: Features) -> LabelArray:
        """The label that it would predict for each row, if that row came next."""
        check_is_fitted(self)
        rows, _, _ = self._rows(X)
        self._match_features(X, reset=False)
        return self._predicted(np.array([self._says(self._state, row) for row in rows]))

    def _play(self, X: Features, y: Labels, classes: Labels | None, is_first: bool) -> Self:
        rows, n, d = self._rows(X)
        positives, seen = self._positives(y, n, classes, is_first)
        if not is_first:
            self._match_features(X, reset=False)
        state, mistakes = (self._start(d), 0) if is_first else (self._state, self.n_mistakes_)
        for row, label in zip(rows, positives.tolist(), strict=True):
            is_mistake = self._says(state, row) != label
            state = self._learn(state, row, label, is_mistake)
            mistakes += is_mistake
        self._review(state)
        if is_first:
            self._match_features(X, reset=True)
        self._keep_labels(seen)
        self._state, self.n_mistakes_ = state, mistakes
        return self

    @abstractmethod
    def _rows(self, X: Features) -> tuple[Iterator[Row], int, int]:
        """The checked rows, their number, and their length."""

    @abstractmethod
    def _start(self, d: int) -> State: ...

    @abstractmethod
    def _says(self, state: State, row: Row) -> bool: ...

    @abstractmethod
    def _learn(self, state: State, row: Row, label: bool, is_mistake: bool) -> State:
        """The next state. The old one is left as it is, so that a failed call changes nothing."""

    def _review(self, state: State) -> None:
        """Warn if the rounds so far contradict a premise of the bound."""


class OnBits(OnlineClassifier[NDArray[np.int64], Bits]):
    """Rows of 0s and 1s, dense or sparse, and a whole number kept for each column."""

    _takes_sparse = True

    def _rows(self, X: Features) -> tuple[Iterator[Bits], int, int]:
        words, d = bits.packed_rows(X)
        return (np.unpackbits(x.view(np.uint8), count=d).view(bool) for x in words), len(words), d

    def _start(self, d: int) -> NDArray[np.int64]:
        return np.zeros(d, dtype=np.int64)
