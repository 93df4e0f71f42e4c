"""Any two labels. A sample may show only one of them."""

import math
import numbers
import reprlib
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacimpl.inputs import Floats, any_column, check_container, reworded_errors
from pacspec import DataError
from pacspec.core.errors import quoted


def label_column(y: Any, rows: int) -> NDArray[Any]:
    """One label for each row."""
    column = any_column(y)
    if len(column) != rows:
        raise DataError(f"X has {rows} rows, but y has {len(column)} labels.")
    return column


def distinct(labels: Any) -> list[Any]:
    """The different labels in an array."""
    check_container(labels, "The labels")
    with reworded_errors("Each label must be one number, Boolean or text. "):
        array = np.asarray(labels).ravel()
        if array.dtype.kind in "biuf" and len(array):
            ends = np.array([array.min(), array.max()])
            if ((array == ends[0]) | (array == ends[1])).all():  # far quicker than a sort
                array = ends
        found = list(dict.fromkeys((array if array.dtype == object else np.unique(array)).tolist()))
    for label in found:
        if not _is_label(label):
            raise DataError(
                f"A label is {quoted(label)}; labels are finite numbers, Booleans or text."
            )
    return found


def encoded(column: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The sorted labels, of which there may be any number, and each row's index among them."""
    seen = distinct(column)
    if len({isinstance(label, str) for label in seen}) > 1:
        raise DataError(f"The labels {reprlib.repr(seen)} mix text with numbers.")
    if len(seen) > 2 and any(isinstance(each, float) and not each.is_integer() for each in seen):
        raise DataError(
            f"The labels {reprlib.repr(seen)} look continuous, but a classifier needs classes."
        )
    return np.unique(column, return_inverse=True)


def positive_label(label: Any) -> Any:
    if not _is_label(label):
        raise DataError(
            f"pos_label must be a number, a Boolean or text, but it is {quoted(label)}."
        )
    return label


def _is_label(label: Any) -> bool:
    try:
        return isinstance(label, str) or (
            isinstance(label, numbers.Real | np.bool_) and math.isfinite(label)
        )
    except OverflowError:
        return False


def _at_most_two(seen: list[Any]) -> list[Any]:
    if len(seen) > 2:
        is_real = any(isinstance(label, float) and not label.is_integer() for label in seen)
        raise DataError(
            f"Only binary classification is supported, but the labels are {reprlib.repr(seen)}."
            + (" They look continuous." if is_real else "")
        )
    if len({isinstance(label, str) for label in seen}) > 1:
        raise DataError(f"The labels {reprlib.repr(seen)} mix text with numbers.")
    return seen


def signs(column: NDArray[Any]) -> tuple[Floats, NDArray[Any]]:
    """Each label as -1 or 1, and the sorted labels. A lone label is -1 if it is 0 or less."""
    seen = sorted(_at_most_two(distinct(column)))
    is_lone_negative = len(seen) == 1 and not isinstance(seen[0], str) and seen[0] <= 0
    is_positive = np.asarray(column == seen[-1], dtype=bool) & (not is_lone_negative)
    return np.where(is_positive, 1.0, -1.0), np.array(seen)


def merged(known: Iterable[Any], new: Iterable[Any], positive: Any) -> list[Any]:
    """The labels seen so far, provided that with the positive one they are at most two."""
    positive_label(positive)
    seen = _at_most_two(list(dict.fromkeys([*known, *new])))
    is_alike = isinstance(seen[0], str) == isinstance(positive, str)
    if positive not in seen and (len(seen) == 2 or not is_alike):
        raise DataError(
            f"pos_label is {positive!r}, but the labels are {reprlib.repr(seen)}. "
            "Set pos_label to the label of the positive examples."
        )
    return seen


def classes(seen: list[Any], positive: Any) -> NDArray[Any]:
    """Both labels, sorted. Until a negative one is seen, a stand-in takes its place."""
    if len(seen) == 2:
        other = seen[1]
    elif seen[0] != positive:
        other = bool(positive) if isinstance(seen[0], bool) and positive in (0, 1) else positive
    elif isinstance(positive, str):
        other = f"not {positive}"
    else:
        other = type(seen[0])(positive == 0)
    return np.array(sorted([seen[0], other]))
