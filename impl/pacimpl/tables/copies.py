"""Telling copied rows from independent ones that happen to be equal."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from pacimpl.tables.coded import Integers, combinations
from pacimpl.tables.ids import is_id
from pacimpl.tables.messages import TOO_GOOD
from pacimpl.tables.sample import Tally

_MIN_SHARE = 0.05
_MIN_STACKED = 30
_FINE = 20
_MARGIN = 20
_MAX_COLUMNS = 3


def copies(columns: Sequence[Tally], roles: Sequence[Integers], is_varied: bool) -> Iterator[str]:
    # Copies of a row differ in their id.
    described = [each for each in columns if not is_id(each)]
    keys = combinations([*roles, *(each.codes for each in described)])[0]
    is_varied = is_varied or any(
        each.has_fractions or (not each.is_numeric and len(each.values) >= 30) for each in described
    )
    if found := _copied_rows(keys, described, is_varied):
        yield (
            f"{found:,} of {len(keys):,} rows are copies of another row, which is more than chance "
            f"explains. Copies {TOO_GOOD} Keep one of each, or give --cluster a column that names "
            "each row's original."
        )


def _copied_rows(keys: Integers, columns: Sequence[Tally], is_varied: bool) -> int:
    """How many rows repeat an earlier one, if chance does not explain it, and otherwise 0.

    `keys` are equal where whole rows are, and `columns` are those that describe the cases. If
    nothing `is_varied` but the labels, equal rows are the rule, and their numbers may be by design.
    """
    _, firsts, sizes = np.unique(keys, return_index=True, return_counts=True)
    extra, repeated = len(keys) - len(firsts), np.count_nonzero(sizes > 1)
    if repeated < 3 or extra < _MIN_SHARE * len(keys):
        return 0
    is_stacked = is_varied and len(firsts) >= _MIN_STACKED and np.gcd.reduce(sizes) > 1
    return extra if is_stacked or repeated >= _MARGIN * _chance_pairs(columns, firsts) else 0


def _chance_pairs(columns: Sequence[Tally], rows: Integers) -> float:
    """About how many pairs of these different rows would be equal, if each were drawn afresh.

    The finest measurements are taken in turn. One counts only if it parts most of the pairs that
    are still tied, since a column that follows from the others makes no tie rarer.
    """
    expected = tied = float(math.comb(len(rows), 2))
    group, used = np.zeros(len(rows), np.int64), 0
    chances = [(_tie_chance(each, rows), each) for each in columns if each.is_numeric]
    for chance, column in sorted(chances, key=lambda pair: pair[0]):
        if chance == 1 or not tied or used == _MAX_COLUMNS:
            break
        finer = np.unique(group * len(column.values) + column.codes[rows], return_inverse=True)[1]
        if (left := _pairs(np.bincount(finer))) <= tied / 2:
            group, tied, expected, used = finer, left, expected * chance, used + 1
    return max(expected, tied)


def _tie_chance(column: Tally, rows: Integers) -> float:
    """How likely two cases are to agree in a column. It is 1 for one with few values."""
    counts = np.bincount(column.codes[rows], minlength=len(column.values))
    values = column.values[column.is_present & (counts > 0)] / 2
    if len(values) < _FINE:
        return 1
    resolution = float(np.diff(values).min() / (values[-1] - values[0]))
    return max(_pairs(counts) / math.comb(len(rows), 2), resolution)


def _pairs(sizes: Integers) -> float:
    return float(sizes @ (sizes - 1)) / 2
