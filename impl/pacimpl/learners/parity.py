"""Gaussian elimination modulo 2, as a scikit-learn estimator. A vector is the bits of an int."""

from typing import Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from pacimpl.input_types import Features, LabelArray, Labels
from pacimpl.learners import bits
from pacimpl.learners.base import ConceptLearner, warn_not_realisable
from pacspec import TooLargeError

_MAX_FEATURES = 10_000


class ParityLearner(ConceptLearner):
    """Learns a parity: a set of 0/1 features such that the label is `pos_label` exactly when an odd
    number of them are 1. It finds one that fits the examples whenever there is one. An example that
    contradicts the earlier ones is skipped, with a `NotRealisableWarning`.

    `support_` lists the features in the set. 2**`free_` parities fit the examples that were kept,
    and `realisable_` says whether all were kept. X may have up to 10,000 features.

    >>> ParityLearner().fit([[1, 0, 0], [1, 1, 0], [0, 1, 1]], [1, 1, 1]).support_
    [0, 2]
    """

    support_: list[int]
    free_: int
    realisable_: bool
    _takes_sparse = True

    def fit(self, X: Features, y: Labels) -> Self:
        """Learn from these examples alone."""
        return self._learn(X, y, None, reset=True)

    def partial_fit(self, X: Features, y: Labels, classes: Labels | None = None) -> Self:
        """Learn from more examples. `classes` may name the two labels before both are seen."""
        return self._learn(X, y, classes, reset=not hasattr(self, "support_"))

    def predict(self, X: Features) -> LabelArray:
        """`pos_label` where an odd number of the features are 1, and the other label elsewhere."""
        check_is_fitted(self)
        rows, _ = bits.packed_rows(X)
        self._match_features(X, reset=False)
        is_odd = np.array([_is_odd(self._w & int.from_bytes(row.tobytes())) for row in rows])
        return self._predicted(is_odd)

    def _learn(self, X: Features, y: Labels, classes: Labels | None, reset: bool) -> Self:
        rows, d = bits.packed_rows(X)
        if d > _MAX_FEATURES:
            raise TooLargeError(f"X has {d:,} features, but the limit is {_MAX_FEATURES:,}.")
        positives, seen = self._positives(y, len(rows), classes, reset)
        self._match_features(X, reset)

        units = [1 << (64 * rows.shape[1] - 1 - j) for j in range(d)]
        w, free, fitted = (0, units, True) if reset else (self._w, self._free, self.realisable_)
        fits = fitted
        for row, is_positive in zip(rows, positives, strict=True):
            x = int.from_bytes(row.tobytes())
            w, free = self._step(w, free, x, bool(is_positive))
            fits = fits and _is_odd(w & x) == bool(is_positive)
        self._w: int = w
        self._free: list[int] = free
        self._keep_labels(seen)
        self.support_ = [j for j, unit in enumerate(units) if w & unit]
        self.free_, self.realisable_ = len(free), fits
        if fitted and not fits:
            warn_not_realisable("no parity labels every example.", stacklevel=4)
        return self

    def _step(self, w: int, free: list[int], x: int, is_positive: bool) -> tuple[int, list[int]]:
        """The parities that fit are w plus any sum of the free vectors, before and after."""
        flipping = [each for each in free if _is_odd(each & x)]
        if not flipping:
            return w, free
        pivot = flipping[0]
        reduced = [each ^ pivot if _is_odd(each & x) else each for each in free if each != pivot]
        return (w if _is_odd(w & x) == is_positive else w ^ pivot), reduced


def _is_odd(vector: int) -> bool:
    return vector.bit_count() % 2 == 1
