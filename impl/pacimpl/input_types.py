"""The types of what users pass. They need no stubs for pandas, polars, scipy or scikit-learn."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pacspec.core.numerics.exact import Number


class SparseMatrix(Protocol):
    """A scipy sparse array or matrix."""

    def tocsr(self) -> object: ...


class Classifier(Protocol):
    """An estimator in the manner of scikit-learn."""

    def fit(self, X: Any, y: Any, /) -> object: ...
    def predict(self, X: Any, /) -> object: ...


Features: TypeAlias = ArrayLike | SparseMatrix | Sequence[Sequence[Number]]
"""A row for each example: an array, a data frame, a sparse matrix or a list of lists."""
Examples: TypeAlias = Features | Sequence[object]
"""Whatever a user's own estimator takes, such as a list of documents."""
Label: TypeAlias = float | str | np.generic
Labels: TypeAlias = ArrayLike | Sequence[Label]
"""One for each example: an array, a series or a list."""
LabelArray: TypeAlias = NDArray[Any]
"""Predicted labels. Their dtype is that of the labels given to `fit`, so it is left open."""
Hypotheses: TypeAlias = Features | Iterable[Callable[[Any], object]]
"""A row of values for each hypothesis, or functions to call at some `Points`."""
Points: TypeAlias = ArrayLike | Iterable[object]
Seed: TypeAlias = int | np.integer[Any] | np.random.Generator | np.random.SeedSequence | None
