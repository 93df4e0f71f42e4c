"""Telling a column of clusters, such as patients, from a covariate, such as country or age.

Either may predict the outcome, so that alone shows nothing. A covariate has three further marks.
How often a value occurs is left to chance, so it varies. Neighbouring values of a number have
similar outcomes. And a category has few values, or explains little of the outcome.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from pacimpl.tables.coded import Floats, Integers, combinations
from pacimpl.tables.ids import are_too_even, is_named_id
from pacimpl.tables.messages import TOO_GOOD, typed
from pacimpl.tables.sample import LONG_CELL, WHOLE_ROW, Tally

_MIN_CLUSTERS = 8
_FEW = 15
_MAX_SHARE = 0.2
"""A value in more of the rows than this is a default, such as "none", and is left aside."""
_MORE_THAN_COUNTRIES = 250
_BIG_CLASS = 20
_MIN_INFLATION = 1.25
"""By how much dependence must multiply the variance of a mean, to matter."""
_STRONG, _VERY_STRONG, _COMPLETE = 0.2, 0.5, 0.9
_MAX_MEASUREMENTS = 9
_SHUFFLES = 5000
_SHUFFLED_CELLS = 10**7


class Grouping:
    """The rows that share their value in a column with another row."""

    def __init__(self, column: Tally) -> None:
        self.column, counts = column, column.counts
        self._all_sizes = counts[(counts > 0) & (counts <= _MAX_SHARE * len(column.codes))]
        is_shared = (counts > 1) & (counts <= _MAX_SHARE * len(column.codes))
        self.sizes = counts[is_shared]
        self._is_shared = is_shared

    @property
    def is_possible(self) -> bool:
        return len(self.sizes) >= _MIN_CLUSTERS and not self.column.has_fractions

    @cached_property
    def _rows(self) -> Integers:
        rows = np.flatnonzero(self._is_shared[self.column.codes])
        return rows[np.argsort(self.column.codes[rows], kind="stable")]

    @property
    def are_few(self) -> bool:
        return len(self.sizes) < _FEW

    @property
    def are_small(self) -> bool:
        return bool(self._all_sizes.mean() <= max(10, len(self._all_sizes) / 2))

    @cached_property
    def is_by_design(self) -> bool:
        """Whether the name or the sizes show that rows were collected value by value."""
        sizes = self._all_sizes
        is_named = is_named_id(self.column.name, len(sizes), int(sizes.sum()))
        return is_named or (self.are_small and are_too_even(sizes))

    @property
    def are_very_many(self) -> bool:
        sizes = self._all_sizes
        return len(sizes) >= _MORE_THAN_COUNTRIES and bool(sizes.mean() <= 30)

    @property
    def are_codes(self) -> bool:
        """Numbers, codes such as P17, and long texts identify things. Words name categories."""
        if self.column.is_numeric:
            return True
        values = self.column.values[self._is_shared][:1000].tolist()
        is_code = [
            len(each) >= LONG_CELL or bool(set(each) & set(b"0123456789")) for each in values
        ]
        return 2 * sum(is_code) > len(is_code)

    def correlation(self, outcomes: Floats, *, beyond_neighbours: bool = True) -> float:
        """The intraclass correlation: 0 for independent outcomes, and 1 if each group has one."""
        return self._correlation(self._standard(outcomes), beyond_neighbours)

    def shows(self, outcomes: Floats, least: float, *, beyond_neighbours: bool = True) -> bool:
        """Whether the correlation is at least this, and above that of every shuffle of the rows."""
        standard = self._standard(outcomes)
        found = self._correlation(standard, beyond_neighbours)
        if found < least:
            return False
        # Sorted first, so that the order of the rows changes nothing.
        standard, random = np.sort(standard), np.random.default_rng(0)
        shuffled = []
        for _ in range(max(100, min(_SHUFFLES, _SHUFFLED_CELLS // len(standard)))):
            shuffled.append(self._correlation(random.permutation(standard), False))
            if shuffled[-1] >= found - 1e-9:
                return False
        return bool(found > (5 if beyond_neighbours else 4) * np.std(shuffled))

    def _standard(self, outcomes: Floats) -> Floats:
        values = outcomes[self._rows]
        spread = values.std()
        return (values - values.mean()) / spread if spread > 1e-9 else np.zeros(len(values))

    def _correlation(self, standard: Floats, beyond_neighbours: bool) -> float:
        sizes = self.sizes
        starts = sizes.cumsum() - sizes
        sums, squares = (np.add.reduceat(each, starts) for each in (standard, standard**2))
        # Each row is compared with the mean of the others in its group, or of the next groups.
        within = float(((sums**2 - squares) / (sizes - 1)).sum() / len(standard))
        if not beyond_neighbours:
            return within
        means = sums / sizes
        beside = (np.r_[means[1], means[:-1]] + np.r_[means[1:], means[-2]]) / 2
        return within - max(float(sums @ beside) / len(standard), 0)


def held_out_clusters(
    columns: Sequence[Tally], losses: Floats, roles: Mapping[str, Integers], has_ids: bool
) -> Iterator[str]:
    """The columns whose values cluster the losses. `has_ids` if the user named the cases' id."""
    truths, groups = roles.get("truth"), roles.get("group")
    left = _residuals(losses, truths, groups)
    for grouping in _groupings(columns):
        # If each question has its own answer, its repeats are small classes.
        if grouping.sizes.mean() >= _BIG_CLASS and _renames(grouping.column, truths):
            continue
        if np.ptp(losses):
            is_found = not _restates(grouping.column, losses) and _clusters_losses(grouping, left)
        else:
            is_found = not has_ids and groups is None and _clusters_equal_losses(grouping, truths)
        if is_found:
            yield _clustered(grouping, "outcomes")


def clustered_examples(columns: Sequence[Tally], labels: Integers) -> Iterator[str]:
    """The same for rows to learn from. In a lone column, equal values are copies."""
    measurements = [each for each in columns if each.has_fractions][:_MAX_MEASUREMENTS]
    for grouping in _groupings(columns if len(columns) > 1 else ()):
        if _clusters_labels(grouping, _ranks(labels), measurements) and not _renames(
            grouping.column, labels
        ):
            yield _clustered(grouping, "labels")


def _groupings(columns: Sequence[Tally]) -> Iterator[Grouping]:
    for grouping in map(Grouping, columns):
        if grouping.is_possible and grouping.column.name != WHOLE_ROW:
            yield grouping


def _renames(column: Tally, classes: Integers | None) -> bool:
    if classes is None or len(column.values) != len(np.unique(classes)):
        return False
    return len(combinations([column.codes, classes])[1]) == len(column.values)


def _restates(column: Tally, losses: Floats) -> bool:
    """Whether a score only rises, or only falls, with the column, as with its percentile."""
    if not column.is_numeric or len(np.unique(losses)) <= 3:
        return False
    orders = (np.lexsort((losses, sign * column.codes)) for sign in (1, -1))
    return any((np.diff(losses[order]) >= 0).all() for order in orders)


def _clustered(grouping: Grouping, what: str) -> str:
    name, counts = grouping.column.name, grouping.column.counts
    return (
        f"Column {name!r} seems to name clusters: it has {np.count_nonzero(counts):,} values in "
        f"{counts.sum():,} rows, and rows that share one have much the same {what}. Such rows "
        f"{TOO_GOOD} Count each cluster once with {typed('--cluster', name)}."
    )


def _ranks(values: Floats | Integers) -> Floats:
    """From 0 to 1, with ties at their mean, so that no outlier decides a correlation."""
    _, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((counts.cumsum() - counts / 2)[codes] / len(values))


def _residuals(losses: Floats, classes: Integers | None, groups: Integers | None) -> Floats:
    """What the true class and the group leave unexplained. Rare classes are taken together."""
    left = _ranks(losses)
    if classes is not None:
        classes = np.where(np.bincount(classes)[classes] >= _BIG_CLASS, classes + 1, 0)
    for strata in (classes, groups):
        if strata is not None:
            left = left - (np.bincount(strata, left) / np.bincount(strata).clip(1))[strata]
    return left


def _clusters_equal_losses(grouping: Grouping, truths: Integers | None) -> bool:
    """Losses that are all the same show nothing, so the design of the table must speak."""
    if grouping.are_few or not grouping.is_by_design:
        return False
    column = grouping.column
    is_serial = column.values[0] in (0, 1) if column.is_numeric else grouping.are_codes
    return is_serial or (truths is not None and grouping.shows(_ranks(truths), _COMPLETE))


def _clusters_losses(grouping: Grouping, losses: Floats) -> bool:
    """For held-out rows."""
    if grouping.are_few:
        is_suspect = grouping.are_codes and are_too_even(grouping.sizes)
        return is_suspect and grouping.shows(losses, _VERY_STRONG)
    if grouping.is_by_design or grouping.are_very_many:
        least = (_MIN_INFLATION - 1) / (float(grouping.sizes.mean()) - 1)
    elif grouping.are_codes:
        least = _STRONG
    elif grouping.are_small:
        least = _VERY_STRONG
    else:
        return False
    # The bad clusters may have neighbouring ids. A covariate leaves more to chance within a value.
    is_no_scale = grouping.is_by_design or not grouping.column.is_numeric
    if is_no_scale and grouping.shows(losses, _COMPLETE, beyond_neighbours=False):
        return True
    return grouping.shows(losses, least)


def _clusters_labels(grouping: Grouping, labels: Floats, measurements: Sequence[Tally]) -> bool:
    """For rows to learn from, where a feature may well decide the label.

    So the groups must be there by design, or their rows must be near copies in the `measurements`.
    """
    if grouping.is_by_design and not grouping.are_few and grouping.shows(labels, _STRONG):
        return True
    if not (grouping.are_small or grouping.are_codes) or len(measurements) < 2:
        return False
    alike = [grouping.correlation(_ranks(each.codes)) for each in measurements]
    least = _VERY_STRONG if grouping.are_small and not grouping.are_few else _COMPLETE
    return bool(np.median(alike) >= least) and grouping.shows(
        labels, _STRONG, beyond_neighbours=False
    )
