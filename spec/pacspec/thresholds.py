"""Choosing where to cut a score, on the same rows that certify the cut.

Each requirement says that the rate of a bad event, among the cases that meet a condition, is at
most a target: for recall >= 0.9, that at most 0.1 of the positives are missed.

Main results: `monotone`, `in_order`.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pacspec import rates
from pacspec.authoring import Source, procedure
from pacspec.core.errors import ArgumentError, PremiseError
from pacspec.core.numerics.exact import Number, as_fraction, fraction
from pacspec.core.statements.procedure import as_rate
from pacspec.settings import thresholds as claims
from pacspec.sources import CLOPPER_PEARSON, IID

__all__ = ["Requirement", "in_order", "monotone"]

_LEARN_THEN_TEST = Source(
    "A. Angelopoulos, S. Bates, E. Candès, M. Jordan and L. Lei",
    "Learn then Test: Calibrating Predictive Algorithms to Achieve Risk Control",
    "fixed sequence testing",
)
_FIXED_SCORE = "the score was neither trained nor chosen on these examples"


@procedure(
    CLOPPER_PEARSON.at("applied at the unsafe threshold that is nearest to safe"),
    [IID, _FIXED_SCORE, "the bad events are nested, and the condition ignores the threshold"],
    claim=claims.monotone,
    known_as="Choosing a threshold for a monotone rate",
)
def monotone(counts: Iterable[int], *, rows: int, at_most: Number, delta: Number) -> list[bool]:
    """For a rate that is monotone in the threshold, call a threshold safe if rates.upper of its
    count is within the target. With probability at least 1 - delta, all that are called safe are.

    Recall and the false positive rate are monotone. The claim covers any finite list of thresholds
    at once, such as all the floats, so the candidates may be read off the scores. Several
    requirements must share delta, because the threshold is chosen: each gives its own range, and
    all the ranges must be right.

    >>> monotone([0, 4, 5, 30], rows=100, at_most=0.1, delta=0.05)
    [True, True, False, False]
    """
    allowed = rates.allowed_count(rows=rows, at_most=at_most, delta=delta)
    seen = list(counts)
    if bad := [each for each in seen if not 0 <= each <= rows]:
        raise PremiseError(f"A count must be from 0 to the {rows} rows, but one is {bad[0]}.")
    return [allowed is not None and bool(each <= allowed) for each in seen]


class Requirement(NamedTuple):
    """At threshold t, the bad event happened on `counts[t]` of `rows[t]` rows."""

    counts: Sequence[int]
    rows: Sequence[int]
    at_most: Number


@procedure(
    _LEARN_THEN_TEST,
    [IID, _FIXED_SCORE, "the thresholds, their order and the starts were fixed beforehand"],
    claim=claims.in_order,
    known_as="Fixed sequence testing",
)
def in_order(
    requirements: Sequence[Requirement], *, starts: Sequence[int] = (0,), delta: Number
) -> list[bool]:
    """From each start, test the thresholds in order at an equal share of delta, and stop at the
    first that misses a requirement. With probability at least 1 - delta, all that pass are safe.

    It needs no monotone rate, so it serves for precision and for the error on answered cases. The
    requirements do not share delta: the first unsafe threshold breaks one of them in particular.

    >>> in_order([Requirement([0, 1, 9, 9], [50, 80, 90, 900], 0.1)], delta=0.05)
    [True, True, False, False]
    """
    lengths = {len(part) for each in requirements for part in each[:2]}
    if len(lengths) != 1:
        raise ArgumentError("Give one or more requirements, each with counts at every threshold.")
    (length,) = lengths
    if not len(starts) or not all(0 <= start < length for start in starts):
        raise ArgumentError(
            f"starts must list one or more positions from 0 to {length - 1}, but it is {starts}."
        )
    share = as_fraction(as_rate("delta", delta)) / len(starts)

    def meets(each: Requirement, t: int) -> bool:
        limit = rates.upper(count=each.counts[t], rows=each.rows[t], delta=share)
        return fraction("The limit", limit) <= fraction("at_most", each.at_most)

    safe = [False] * length
    for start in starts:
        for t in range(start, length):
            if safe[t] or not all(meets(each, t) for each in requirements):
                break
            safe[t] = True
    return safe
