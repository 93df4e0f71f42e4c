"""Halving and weighted majority. Column h of X holds what expert h predicts in each round."""

import math

import numpy as np
from numpy.typing import NDArray

from pacimpl import inputs
from pacimpl.input_types import Label
from pacimpl.inputs import Floats
from pacimpl.learners.base import warn_not_realisable
from pacimpl.learners.online.base import Bits, OnBits


class _Vote(OnBits):
    @property
    def errors_(self) -> NDArray[np.int64]:
        """How often each expert has been wrong."""
        return self._state.copy()

    def _weights(self, errors: NDArray[np.int64]) -> Floats:
        return np.asarray(errors == errors.min(), dtype=float)

    def _says(self, state: NDArray[np.int64], row: Bits) -> bool:
        weights = self._weights(state)
        return math.fsum(np.where(row, weights, -weights).tolist()) >= 0  # exact, so ties are ties

    def _learn(
        self, state: NDArray[np.int64], row: Bits, label: bool, is_mistake: bool
    ) -> NDArray[np.int64]:
        return np.asarray(state + (row != label))


class Halving(_Vote):
    """Predicts by a majority vote of the hypotheses that have not yet erred. See `online.halving`.

    Column h of X holds the predictions of hypothesis h: 1 for `pos_label`, and 0 for the other
    label. A tie predicts `pos_label`. Once every hypothesis has erred, it warns with
    `NotRealisableWarning`, and those with the fewest errors vote.

    Examples
    --------
    >>> learner = Halving().fit([[1, 1, 1, 0], [1, 0, 1, 0]], [0, 0])
    >>> learner.n_mistakes_, learner.errors_.tolist()
    (1, [2, 1, 2, 0])
    """

    def _review(self, state: NDArray[np.int64]) -> None:
        if state.min() > 0:
            warn_not_realisable("every hypothesis has erred. Use WeightedMajority.", stacklevel=5)


class WeightedMajority(_Vote):
    """A vote in which each error multiplies an expert's weight by beta.

    Column h of X holds the predictions of expert h: 1 for `pos_label`, and 0 for the other label.
    A tie predicts `pos_label`. See `online.weighted_majority`.

    Parameters
    ----------
    beta : default 0.5
        Strictly between 0 and 1.

    Examples
    --------
    >>> learner = WeightedMajority().fit([[1, 1, 0], [1, 0, 1]], [0, 0])
    >>> learner.n_mistakes_, learner.errors_.tolist()
    (2, [2, 1, 1])
    """

    def __init__(self, *, beta: float = 0.5, pos_label: Label = 1) -> None:
        super().__init__(pos_label=pos_label)
        self.beta = beta

    def _weights(self, errors: NDArray[np.int64]) -> Floats:
        # Relative to the best expert's, so that they cannot all underflow.
        return np.asarray(float(inputs.rate("beta", self.beta)) ** (errors - errors.min()))
