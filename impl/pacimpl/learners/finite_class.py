"""Empirical risk minimisation over any class that can be listed."""

import math
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from scipy import sparse

from pacimpl import inputs
from pacspec import ArgumentError, DataError
from pacspec.core.errors import quoted

X = TypeVar("X")
Hypothesis = TypeVar("Hypothesis", bound=Callable[[Any], object])


def erm(hypotheses: Iterable[Hypothesis], sample: Iterable[tuple[X, object]]) -> Hypothesis:
    """The first hypothesis with the fewest errors on the sample.

    The class may be a generator. A hypothesis is dropped as soon as it cannot win, and the search
    ends at the first consistent one.

    Examples
    --------
    >>> erm([str.isdigit, str.isupper], [("A", True), ("b", False), ("7", True), ("C", True)])
    <method 'isupper' of 'str' objects>
    """
    if sparse.issparse(hypotheses):  # Some versions of scipy fail only when it is iterated.
        raise ArgumentError("hypotheses must hold functions, but it is a sparse matrix.")
    with inputs.reworded_errors("hypotheses must be iterable, and sample must hold pairs (x, y). "):
        inputs.check_container(sample, "The sample")
        candidates, examples = iter(hypotheses), [(x, y) for x, y in sample]
        if any(y != y for _, y in examples):
            raise DataError("A label in sample is NaN. Drop that example, or label it.")
    best, fewest = None, math.inf
    for hypothesis in candidates:
        if not callable(hypothesis):
            raise ArgumentError(
                f"A hypothesis must be a function, but one is {quoted(hypothesis)}."
            )
        errors = 0
        for x, y in examples:
            errors += bool(hypothesis(x) != y)
            if errors >= fewest:
                break
        else:
            best, fewest = hypothesis, errors
        if fewest == 0:
            break
    if best is None:
        raise DataError("hypotheses is empty, so there is no hypothesis to choose.")
    return best
