"""Littlestone's Winnow, for disjunctions of a few among many features."""

import math

import numpy as np
from numpy.typing import NDArray

from pacimpl.inputs import Floats
from pacimpl.learners.online.base import Bits, OnBits


class Winnow(OnBits):
    """Predicts `pos_label` if the features that are 1 have a total weight of at least d.

    X holds d features of 0s and 1s, and may be sparse. The weights start at 1. After a mistake, the
    weights of the features that are 1 are doubled if the label is `pos_label`, and halved if it is
    not. See `online.winnow`.

    Examples
    --------
    >>> learner = Winnow().fit([[1, 1, 0, 0], [1, 0, 1, 0], [0, 1, 1, 1]], [1, 1, 0])
    >>> learner.n_mistakes_, learner.weights_.tolist()
    (3, [4.0, 1.0, 1.0, 0.5])
    """

    # The state is lg of each weight, so that one that underflows can still recover.

    @property
    def weights_(self) -> Floats:
        """The weight of each feature."""
        return np.ldexp(1.0, self._state)

    def _says(self, state: NDArray[np.int64], row: Bits) -> bool:
        return math.fsum([*np.ldexp(1.0, state[row]).tolist(), -len(row)]) >= 0

    def _learn(
        self, state: NDArray[np.int64], row: Bits, label: bool, is_mistake: bool
    ) -> NDArray[np.int64]:
        return state + (1 if label else -1) * row if is_mistake else state
