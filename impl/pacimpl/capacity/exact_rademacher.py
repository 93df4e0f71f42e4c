"""Rademacher complexity over every sign vector, in integers."""

import math
from fractions import Fraction
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from pacimpl.capacity.functions import as_matrix
from pacimpl.compiled import compiled
from pacimpl.input_types import Hypotheses, Points
from pacimpl.inputs import exact_entries, exact_rows
from pacimpl.progress import progress
from pacspec import TooLargeError
from pacspec.core.numerics.exact import float_above, rational

_MAX_EXAMPLES = 32
_MAX_EXAMPLES_PAST_INT64 = 18
_ROW_BITS = 10  # signs that vary along the innermost loop
_SLICE_BITS = 24  # of the additions between chances for Ctrl-C
_FLOAT_BITS = 52
_ADVICE = "Use estimate_rademacher, which gives an upper confidence bound at any size."


def rademacher_complexity(vectors: Hypotheses, *, points: Points | None = None) -> Fraction | float:
    """The Rademacher complexity of a class: a row for each hypothesis, a column for each example.

    Whole numbers and Fractions give the exact Fraction. Other floats give a float that is never
    below the value, and within 1e-15 of the largest entry. The time doubles with each column.
    With `points`, the class is a list of functions, each called on each point.

    Examples
    --------
    >>> rademacher_complexity([[1, 1, 0], [0, 1, 1], [0, 0, 0]])
    Fraction(1, 4)
    """
    vectors = as_matrix(vectors, points)
    shape: Any = getattr(vectors, "shape", ())
    _check_size(shape[1] if len(shape) == 2 else 0)
    entries = exact_entries(vectors, "vectors")
    _check_size(n := entries.shape[1])
    if set(map(type, entries.flat)) <= {int, bool}:
        return _of_integers(entries.tolist())
    rows = exact_rows(entries, "vectors")
    scale = math.lcm(*{entry.denominator for row in rows for entry in row})
    if scale == 1 or not any(isinstance(entry, float | np.floating) for entry in entries.flat):
        return _of_integers([[int(entry * scale) for entry in row] for row in rows]) / scale

    # Rounding to a grid moves each supremum by no more than it moves that row.
    largest = max(abs(entry) for row in rows for entry in row)
    step = Fraction(2) ** (
        largest.numerator.bit_length() - largest.denominator.bit_length() + 1 - _FLOAT_BITS
    )
    grid = [[round(entry / step) for entry in row] for row in rows]
    moved = max(
        sum(abs(entry - step * whole) for entry, whole in zip(*pair, strict=True))
        for pair in zip(rows, grid, strict=True)
    )
    return float_above(rational("The complexity", _of_integers(grid) * step + Fraction(moved, n)))


def _check_size(n: int) -> None:
    if n > _MAX_EXAMPLES:
        raise TooLargeError(
            f"The exact complexity sums over 2**{n} sign vectors, and the limit is "
            f"{_MAX_EXAMPLES} columns. {_ADVICE}"
        )


def _of_integers(rows: list[list[int]]) -> Fraction:
    n = len(rows[0])
    # A shift of every row by the first changes nothing, and keeps the integers small.
    shifted = np.array(sorted(set(map(tuple, rows))), dtype=object)
    shifted -= shifted[0].copy()
    shifted //= (unit := math.gcd(*shifted.flat) or 1)
    reach = 2 * int(np.abs(shifted).sum(axis=1).max())
    dtype = next(
        (t for t in (np.int8, np.int16, np.int32, np.int64) if reach <= np.iinfo(t).max), object
    )
    if dtype is object and n > _MAX_EXAMPLES_PAST_INT64:
        raise TooLargeError(
            f"The sums of these entries overflow 64 bits, so the limit is "
            f"{_MAX_EXAMPLES_PAST_INT64} columns, but there are {n}. {_ADVICE}"
        )
    return Fraction(unit * _sum_of_suprema(shifted.astype(dtype)), n * 2**n)


def _signed_sums(columns: NDArray[Any]) -> NDArray[Any]:
    """For each row, its sum under every choice of signs."""
    sums = np.zeros((len(columns), 1), dtype=columns.dtype)
    for column in columns.T[:, :, None]:
        sums = np.hstack([sums + column, sums - column])
    return sums


def _sum_of_suprema(table: NDArray[Any]) -> int:
    """Each signed sum is an entry of a table over the first columns, plus an offset from the rest.

    Negating the signs turns a maximum into a minimum, so the last sign stays +1 and each sign
    vector counts for two.
    """
    m, n = table.shape
    varied = min(n - 1, max(0, _SLICE_BITS - max(m, 64).bit_length()))
    low = min(varied, _ROW_BITS)
    sums, middle = _signed_sums(table[:, :low]), _signed_sums(table[:, low:varied])
    shifts = np.arange(n - varied)
    highest, lowest = np.empty((2, middle.shape[1], sums.shape[1]), table.dtype)
    fill = cast(Any, _extremes).py_func if table.dtype == object else _extremes
    total, slices = 0, 2 ** (n - 1 - varied)
    with progress("Rademacher complexity") as report:
        for done in range(slices):
            rest = table[:, varied:] @ (1 - 2 * (done >> shifts & 1)).astype(table.dtype)
            fill(sums, middle + rest[:, None], highest, lowest, np.empty_like(sums[0]))
            total += _total(highest, lowest)
            report(done / slices)
    return total


@compiled
def _extremes(
    sums: NDArray[Any],
    offsets: NDArray[Any],
    highest: NDArray[Any],
    lowest: NDArray[Any],
    narrow: NDArray[Any],
) -> None:
    """For each column of offsets and each of sums, the extremes over the rows of their sum."""
    for k in range(offsets.shape[1]):
        high, low = highest[k], lowest[k]
        for j in range(len(high)):
            high[j] = low[j] = sums[0, j] + offsets[0, k]
        for row in range(1, len(sums)):
            offset = offsets[row, k]
            for j in range(len(high)):
                # Through memory, or numba would widen it to 64 bits and fit fewer in a register.
                narrow[j] = sums[row, j] + offset
                value = narrow[j]
                high[j], low[j] = max(high[j], value), min(low[j], value)


def _total(highest: NDArray[Any], lowest: NDArray[Any]) -> int:
    if highest.dtype not in (np.int64, object):
        return _narrow_total(highest.ravel(), lowest.ravel())
    spreads = highest - lowest
    if spreads.dtype == object:
        return int(spreads.sum())
    return (int((spreads >> 32).sum()) << 32) + int((spreads & 2**32 - 1).sum())


@compiled
def _narrow_total(highest: NDArray[Any], lowest: NDArray[Any]) -> int:
    """In one pass, where numpy would subtract, widen and add in three."""
    total = 0
    for j in range(len(highest)):
        total += highest[j] - lowest[j]
    return total
