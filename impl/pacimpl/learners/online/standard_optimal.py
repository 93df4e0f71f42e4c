"""Littlestone's standard optimal algorithm."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pacimpl import inputs
from pacimpl.capacity.littlestone import Subclasses
from pacimpl.input_types import Features, Label
from pacimpl.learners.base import warn_not_realisable
from pacimpl.learners.online.base import OnlineClassifier
from pacspec import DataError


class _VersionSpace(NamedTuple):
    subclasses: Subclasses
    members: int

    def given(self, x: int, label: bool) -> "_VersionSpace":
        if x >= (points := len(self.subclasses.accepting)):
            raise DataError(f"X holds the point {x}, but the matrix has only {points} column(s).")
        return self._replace(members=self.subclasses.part(self.members, x, label))

    def dimension(self) -> int:
        return self.subclasses.dimension(self.members)


class StandardOptimalAlgorithm(OnlineClassifier[_VersionSpace, int]):
    """Predicts the label that leaves the version space the larger Littlestone dimension.

    The version space is the set of hypotheses that have not yet erred. Once it is empty, this warns
    with `NotRealisableWarning`. X has one column, which holds column numbers of `matrix`. A tie
    predicts `pos_label`. See `online.littlestone`.

    Parameters
    ----------
    matrix : table of 0s and 1s
        The class, with a row for each hypothesis and a column for each point. 1 means `pos_label`.

    Examples
    --------
    >>> thresholds = [[x >= cut for x in range(7)] for cut in range(8)]
    >>> learner = StandardOptimalAlgorithm(thresholds).fit([[3], [5]], [0, 0])
    >>> learner.n_mistakes_, learner.dimension_
    (2, 1)
    """

    def __init__(self, matrix: Features, *, pos_label: Label = 1) -> None:
        super().__init__(pos_label=pos_label)
        self.matrix = matrix

    @property
    def dimension_(self) -> int:
        """The Littlestone dimension of the version space: the most mistakes still to come."""
        return self._state.dimension()

    def _rows(self, X: Features) -> tuple[Iterator[int], int, int]:
        table = inputs.real_table(X)
        if table.shape[1] != 1 or np.any((table < 0) | (table % 1 != 0)):
            raise DataError(
                "X must have one column, in which each point is a column number of matrix, from 0."
            )
        return map(int, table[:, 0]), len(table), 1

    def _start(self, d: int) -> _VersionSpace:
        subclasses = Subclasses(self.matrix)
        return _VersionSpace(subclasses, subclasses.whole)

    def _says(self, state: _VersionSpace, row: int) -> bool:
        return state.given(row, True).dimension() >= state.given(row, False).dimension()

    def _learn(
        self, state: _VersionSpace, row: int, label: bool, is_mistake: bool
    ) -> _VersionSpace:
        return state.given(row, label)

    def _review(self, state: _VersionSpace) -> None:
        if not state.members:
            warn_not_realisable("every hypothesis has erred.", stacklevel=5)
