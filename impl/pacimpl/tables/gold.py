"""Signs that the rows with gold labels were not drawn at random.

If they were, the number of them in any set of rows is hypergeometric. The sets are those of each
verdict of the judge, and of each common value and each lower tail of another column.
"""

from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import NamedTuple

import numpy as np

from pacimpl.tables.cases import Cases
from pacimpl.tables.coded import Integers, Mask
from pacimpl.tables.ids import is_id
from pacimpl.tables.sample import Tally

_FALSE_ALARM = 1e-3
"""Half of it is for the verdicts, and the other columns share the rest."""
_COMMON_VALUES = 20
_TAILS = (0.02, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.98)
_WAY_OUT = (
    "Gold labels on selected rows, such as the doubtful ones, say nothing about the other rows. "
    "Label a fresh random sample."
)


class _Rows(NamedTuple):
    """A claim is about one group, so each group may be sampled at a rate of its own."""

    has_gold: Mask
    groups: Integers
    counts: Integers

    def per_group(self, is_in: Mask) -> tuple[Integers, Integers]:
        """How many rows of a set each group has, and how many of those are gold."""
        rows = self.counts * is_in
        size, gold = (np.bincount(self.groups, each) for each in (rows, rows * self.has_gold))
        return size.astype(np.int64), gold.astype(np.int64)


def picked_gold_rows(cases: Cases, columns: Sequence[Tally]) -> Iterator[str]:
    has_gold = cases.has_value("gold")
    groups = cases.categories("group")[1] if "group" in cases.cells else np.zeros_like(cases.rows)
    passed = [("were passed by the judge", cases.outcomes("correct"))]
    yield from _uneven(passed, _Rows(has_gold, groups, cases.counts), _FALSE_ALARM / 2)
    if cases.is_counted:
        return
    at = cases.sample.entries
    rows = _Rows(has_gold[at], groups[at], np.ones(len(at), int))
    # A column that varies only on gold rows, such as who labelled them, follows from the choice.
    # An id gives only the order, and the first rows of a shuffled table are a random sample.
    telling = [x for x in columns if len(np.unique(x.codes[~rows.has_gold])) > 1 and not is_id(x)]
    for column in telling:
        yield from _uneven(_sets(column), rows, _FALSE_ALARM / 2 / len(columns))


def _sets(column: Tally) -> list[tuple[str, Mask]]:
    def shown(at: int) -> str:
        value = column.values[at]
        return f"{value:g}" if column.is_numeric else repr(value.decode(errors="replace"))

    sizes = np.bincount(column.codes)
    common = [at for at in np.argsort(-sizes, kind="stable")[:_COMMON_VALUES] if sizes[at] > 1]
    found = [(f"have {shown(at)} in {column.name!r}", column.codes == at) for at in common]
    if column.is_numeric:
        cuts = np.unique(np.searchsorted(sizes.cumsum(), np.multiply(_TAILS, sizes.sum())))
        found += [(f"have at most {shown(x)} in {column.name!r}", column.codes <= x) for x in cuts]
    return found


def _uneven(sets: Sequence[tuple[str, Mask]], rows: _Rows, false_alarm: float) -> Iterator[str]:
    total, gold = rows.per_group(np.ones_like(rows.has_gold))
    for words, is_in in sets:
        size, seen = rows.per_group(is_in)
        share = size / total.clip(1)
        variance = gold * share * (1 - share) * (total - gold) / (total - 1).clip(1)
        # A count within three standard errors is not plain, and scipy is slow to import.
        for at in np.flatnonzero((variance > 0) & ((seen - gold * share) ** 2 > 9 * variance)):
            law = import_module("scipy.stats").hypergeom(total[at], size[at], gold[at])
            tail = law.sf(seen[at] - 1) if seen[at] > gold[at] * share[at] else law.cdf(seen[at])
            if 2 * tail * len(sets) * len(total) <= false_alarm:
                within = "In one group, " if len(total) > 1 else ""
                yield (
                    f"The gold rows were plainly not drawn at random. {within}"
                    f"{seen[at] / gold[at]:.1%} of them {words}, against {share[at]:.1%} of all "
                    f"rows. {_WAY_OUT}"
                )
