"""A coarse histogram of each column of the training rows, to tell when new rows are unlike them."""

import reprlib
from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pydantic import model_validator

from pacimpl.fitting.stored.cells import NUMBER, Input, numbers_and_codes
from pacimpl.fitting.stored.data import Integers, Matrix, Record, Vector, require
from pacimpl.fitting.stored.features import coarse_ranks
from pacimpl.tables import Table
from pacimpl.tables.messages import row_list

_QUANTILES = 10
_FAR = 10
"""How many times the span of the cuts a number must be beyond them, to be out of range."""
_FALSE_ALARM, _LEAST_SHIFT = 1e-4, 0.05


class Histogram(Record):
    cuts: Vector
    counts: Integers
    """Of the numbers above 0, 1, 2 ... cuts; of each listed category; and of all other cells."""
    limits: tuple[float, float] | None
    """A wide range that holds every training number, if the cuts give one."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        require(self.counts.min(initial=0) >= 0 < self.counts.sum(), "not counts of rows")
        return self

    def bins(self, numbers: Vector, codes: Vector) -> Integers:
        return _bins(self.cuts, len(self.counts), numbers, codes)

    def is_out_of_range(self, numbers: Vector) -> NDArray[np.bool_]:
        low, high = self.limits or (-np.inf, np.inf)
        return (numbers < low) | (numbers > high)

    def totals(self, counts: Integers) -> Integers:
        """The rows in each set that is compared: up to each cut, any number, and each category."""
        steps = len(self.cuts) + 1
        return np.concatenate([np.cumsum(counts[:steps]), counts[steps:]])


def histograms(inputs: Sequence[Input], cells: Matrix) -> tuple[Histogram, ...]:
    numbers, codes = numbers_and_codes(cells)
    all_cuts = {each.column: each.cuts for each in coarse_ranks(numbers, _QUANTILES)}
    found = []
    for j, each in enumerate(inputs):
        cuts, limits = all_cuts.get(j, np.zeros(0)), None
        # Fewer cuts show too little of the spread, as in a column that is mostly 0.
        if len(cuts) > 3:
            first, last = cuts[[0, -1]].tolist()
            low, high = first - _FAR * (last - first), last + _FAR * (last - first)
            is_outside = (numbers[:, j] < low) | (numbers[:, j] > high)
            if np.isfinite(high - low) and not is_outside.any():
                limits = low, high
        size = len(cuts) + len(each.categories) + 2
        counts = np.bincount(_bins(cuts, size, numbers[:, j], codes[:, j]), minlength=size)
        found.append(Histogram(cuts=cuts, counts=counts, limits=limits))
    return tuple(found)


def _bins(cuts: Vector, size: int, numbers: Vector, codes: Vector) -> Integers:
    categories = np.where(codes >= 0, len(cuts) + 1 + codes, size - 1)
    return np.where(codes == NUMBER, np.searchsorted(cuts, numbers), categories).astype(np.int64)


def differences(inputs: Sequence[Input], profile: Sequence[Histogram], cells: Matrix) -> list[str]:
    """How these independent rows are plainly unlike the training rows, if they are.

    Either most are out of range, or Fisher's exact test shows that some share has changed.
    """
    from scipy.stats import hypergeom  # type: ignore[attr-defined]

    numbers, codes = numbers_and_codes(cells)
    far = [each.is_out_of_range(numbers[:, j]) for j, each in enumerate(profile)]
    are_mostly_far = 2 * np.any(far, axis=0).sum() > len(cells)
    tests, new_rows, found = 2 * sum(len(each.counts) for each in profile), len(cells), []
    for j, (column, histogram) in enumerate(zip(inputs, profile, strict=True)):
        place, old_rows = f"column {reprlib.repr(column.name)}", histogram.counts.sum()
        if are_mostly_far and far[j].any():
            found.append(f"in {place}, {far[j].mean():.0%} are far outside the training range")
            continue
        bins = histogram.bins(numbers[:, j], codes[:, j])
        old = histogram.totals(histogram.counts)
        new = histogram.totals(np.bincount(bins, minlength=len(histogram.counts)))
        shifts = np.abs(new / new_rows - old / old_rows)
        draw = old_rows + new_rows, old + new, new_rows
        chances = np.minimum(hypergeom.cdf(new, *draw), hypergeom.sf(new - 1, *draw))
        shifts[chances * tests > _FALSE_ALARM] = 0
        if shifts[i := int(shifts.argmax())] >= _LEAST_SHIFT:
            names = [f"at most {cut:g}" for cut in histogram.cuts] + ["numbers"]
            names += [reprlib.repr(each) if each else "empty" for each in column.categories]
            found.append(
                f"in {place}, {new[i] / new_rows:.0%} are {[*names, 'rare or new values'][i]}, "
                f"against {old[i] / old_rows:.0%} in training"
            )
    return found


def novelties(
    inputs: Sequence[Input], profile: Sequence[Histogram], cells: Matrix, table: Table
) -> list[str]:
    """Notes on single cells of a sort that the training rows lack."""
    (numbers, codes), notes = numbers_and_codes(cells), []
    for j, (column, histogram) in enumerate(zip(inputs, profile, strict=True)):
        is_unseen = histogram.counts[histogram.bins(numbers[:, j], codes[:, j])] == 0
        if len(novel := np.flatnonzero(is_unseen | histogram.is_out_of_range(numbers[:, j]))):
            example = reprlib.repr(table.column(column.name).cells[novel[0]])
            rows = row_list([table.rows[i] for i in novel], len(novel))
            notes.append(
                f"Column {reprlib.repr(column.name)} of {table.name} holds values unlike any in "
                f"the training rows, such as {example}: {rows}."
            )
    return notes
