"""A class that is given as functions over some points."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from pacspec import ArgumentError


def as_matrix(hypotheses: Any, points: Any) -> Any:
    """A row of values for each function. Without points, the class must be a matrix already."""
    if points is None:
        if isinstance(hypotheses, list | tuple) and any(map(callable, hypotheses)):
            raise ArgumentError(
                "The hypotheses are functions, so give points= at which to call them."
            )
        return hypotheses
    functions: list[Any] = list(hypotheses) if isinstance(hypotheses, Iterable) else [None]
    if not all(map(callable, functions)) or not isinstance(points, Iterable):
        raise ArgumentError("With points=, give a list of functions and a list of points.")
    # A data frame would otherwise give the names of its columns.
    listed = list(np.asarray(points) if hasattr(points, "shape") else points)
    return [[function(x) for x in listed] for function in functions]
