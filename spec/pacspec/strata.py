"""A weighted sum of rates, one for each stratum of the rows, such as a class or a group.

That covers balanced accuracy, accuracy and precision at another prevalence than the sample's, and
the gap between groups. One test of the whole sum is far tighter than a union of limits on the
rates. Each stratum's size may be random, or fixed beforehand.

Main results: `lower`, `precision_lower`, `gap_upper`.
"""

import math
from collections.abc import Iterable, Mapping, Set
from itertools import permutations
from typing import TYPE_CHECKING

from flint import fmpq

from pacspec.authoring import procedure
from pacspec.core.errors import ArgumentError, PremiseError, TooLargeError, quoted
from pacspec.core.numerics.exact import Number, Whole, as_fraction, float_above, rational, readings
from pacspec.core.statements.procedure import as_count, as_rate
from pacspec.settings import strata as claims
from pacspec.sources import LEAVE_ONE_OUT, TEST_TO_LIMIT

if TYPE_CHECKING:
    from pacspec.core.numerics.sum_test import SumTest

__all__ = ["gap_lower", "gap_upper", "lower", "precision_lower", "precision_upper", "upper"]

MAX_ROWS = 10**11
"""The most rows in one stratum."""
MAX_GROUPS = 250
"""The most strata of a gap, for which each pair is tested."""

_SETTING = (
    "within each stratum the examples are independent draws, the same as new cases of it",
    "the strata, their weights and the event were fixed before these examples were seen",
)


@procedure(
    LEAVE_ONE_OUT,
    _SETTING,
    claim=claims.lower,
    known_as="A weighted sum of rates, such as balanced accuracy",
    on_paper=TEST_TO_LIMIT,
)
def lower(
    *, counts: Iterable[Whole], rows: Iterable[Whole], weights: Iterable[Number], delta: Number
) -> float:
    """With probability at least 1 - delta, the sum of weights[k] times the rate of an event in
    stratum k is at least this, where it happened on counts[k] of the rows[k] examples there. Every
    smaller sum is rejected by a test that rarely rejects the true one.

    For a negative weight, the test counts the rows without the event. It scales the weights to add
    up to 1. Let M(x, n, s) be the sum over j of C(x, j)/C(n, j) s^j/j!. To test the sum m, leave
    out one event. Let b be the area under exp(-s m) prod M(count, rows, s weight) for s > 0, and a
    that under exp(-s (1 - m)) prod M(rows - count, rows, s weight), where a stratum with no event
    has the factor exp(s weight). The test rejects if (1 - delta) a < delta b, whichever stratum the
    event is left out of. The claim has sums with any step; the code bounds their limits.

    With equal weights on the recalls, the sum is the balanced accuracy.

    >>> lower(counts=[45, 160], rows=[50, 200], weights=[0.5, 0.5], delta=0.05)
    0.79577
    """
    return _test(counts, rows, weights, delta).limit()


def upper(
    *, counts: Iterable[Whole], rows: Iterable[Whole], weights: Iterable[Number], delta: Number
) -> float:
    """With probability at least 1 - delta, the weighted sum of the rates is at most this.

    It is minus `lower` for the negated weights.
    """
    negated = [-rational("A weight", each) for each in _listed("weights", weights)]
    return 0.0 - _test(counts, rows, negated, delta).limit()


@procedure(
    LEAVE_ONE_OUT,
    _SETTING,
    claim=claims.precision_lower,
    known_as="Precision at a given prevalence",
    on_paper=TEST_TO_LIMIT,
)
def precision_lower(
    *,
    true_positives: Whole,
    positives: Whole,
    false_positives: Whole,
    negatives: Whole,
    prevalence: Number,
    delta: Number,
) -> float:
    """With probability at least 1 - delta, a classifier's precision is at least this, on new cases
    of which the share `prevalence` is positive, whatever that share was among the examples.

    The precision is r where (1 - r) prevalence recall + r (1 - prevalence) specificity equals
    r (1 - prevalence). The test of strata.lower rejects that at every r below the limit. For the
    negative predictive value, exchange the classes.

    >>> precision_lower(
    ...     true_positives=90, positives=100, false_positives=5, negatives=100,
    ...     prevalence=0.1, delta=0.05,
    ... )
    0.4937
    """
    from pacspec.core.numerics.areas import normal_quantile
    from pacspec.core.numerics.sum_test import greatest_rejected

    share = as_rate("prevalence", prevalence)
    (hits, n1), (alarms, n0) = checked_counts(
        [true_positives, false_positives], [positives, negatives]
    )

    def test_of(r: fmpq) -> tuple["SumTest", fmpq]:
        weights = (1 - r) * share, r * (1 - share)
        return _test([hits, n0 - alarms], [n1, n0], weights, delta), weights[1]

    # A first guess, from the normal approximation to the logarithm of the odds.
    recall, alarm_rate = (hits + 0.5) / (n1 + 1), (alarms + 0.5) / (n0 + 1)
    error = math.sqrt((1 - recall) / (hits + 0.5) + (1 - alarm_rate) / (alarms + 0.5))
    odds = recall / alarm_rate * math.exp(-normal_quantile(as_rate("delta", delta)) * error)
    guess = float(share) * odds / (float(share) * odds + float(1 - share))
    spread = max(guess * (1 - guess) * min(error, 1), guess * 1e-11)
    return greatest_rejected(test_of, fmpq(0), fmpq(1), guess, spread)


def precision_upper(
    *,
    true_positives: Whole,
    positives: Whole,
    false_positives: Whole,
    negatives: Whole,
    prevalence: Number,
    delta: Number,
) -> float:
    """With probability at least 1 - delta, the precision at this prevalence is at most this.

    It is 1 minus `precision_lower` for the share of the predicted positives that are negative.
    """
    false_share = precision_lower(
        true_positives=false_positives,
        positives=negatives,
        false_positives=true_positives,
        negatives=positives,
        prevalence=as_fraction(1 - as_rate("prevalence", prevalence)),
        delta=delta,
    )
    return float_above(1 - min(readings(false_share)))


@procedure(
    LEAVE_ONE_OUT,
    _SETTING,
    claim=claims.gap_upper,
    known_as="An upper limit on the gap between groups",
    on_paper=TEST_TO_LIMIT,
)
def gap_upper(*, counts: Iterable[Whole], rows: Iterable[Whole], delta: Number) -> float:
    """With probability at least 1 - delta, the highest rate of an event in any stratum exceeds the
    lowest by at most this, where it happened on counts[k] of the rows[k] examples in stratum k.

    It is the greatest of the upper limits for the difference of two strata. Each has the whole of
    delta, as only the limit for the two that are truly furthest apart needs to hold.

    >>> gap_upper(counts=[95, 80], rows=[100, 100], delta=0.05)
    0.23884
    """
    from pacspec.core.numerics.sum_test import rejected_by_all

    return 0.0 - rejected_by_all(_differences(_groups(counts, rows), as_rate("delta", delta)))


@procedure(
    LEAVE_ONE_OUT,
    _SETTING,
    claim=claims.gap_lower,
    known_as="A lower limit on the gap between groups",
    on_paper=TEST_TO_LIMIT,
)
def gap_lower(*, counts: Iterable[Whole], rows: Iterable[Whole], delta: Number) -> float:
    """With probability at least 1 - delta, the highest rate of an event in any stratum exceeds the
    lowest by at least this, where it happened on counts[k] of the rows[k] examples in stratum k.

    It is a lower limit for the difference of two strata, or 0. Any two may be chosen, so delta is
    shared among all the ordered pairs.

    >>> gap_lower(counts=[95, 80], rows=[100, 100], delta=0.05)
    0.05349
    """
    groups = _groups(counts, rows)
    tests = _differences(groups, as_rate("delta", delta) / math.perm(len(groups), 2))
    return max(max(tests, key=lambda test: test.guess).limit(), 0.0)


def _groups(counts: Iterable[Whole], rows: Iterable[Whole]) -> list[tuple[int, int]]:
    if len(groups := checked_counts(counts, rows)) < 2:
        raise PremiseError(f"A gap needs at least two strata, but there are {len(groups)}.")
    if len(groups) > MAX_GROUPS:
        raise TooLargeError(f"A gap may have at most {MAX_GROUPS} strata, not {len(groups):,}.")
    return groups


def _differences(groups: list[tuple[int, int]], delta: fmpq) -> list["SumTest"]:
    pairs = dict.fromkeys(permutations(groups, 2))
    return [_test([x, y], [n, m], [1, -1], delta) for (x, n), (y, m) in pairs]


def checked_counts(counts: Iterable[Whole], rows: Iterable[Whole]) -> list[tuple[int, int]]:
    """Each stratum's count and rows."""
    events, sizes = (
        [as_count("A count", x) for x in _listed("counts", counts)],
        [as_count("rows", n) for n in _listed("rows", rows)],
    )
    if len(events) != len(sizes):
        raise ArgumentError(
            f"counts and rows need one entry for each stratum, but they have {len(events)} and "
            f"{len(sizes)}."
        )
    for x, n in zip(events, sizes, strict=True):
        if x > n:
            raise PremiseError(f"A count cannot exceed its number of rows, but it is {x} of {n}.")
        if n > MAX_ROWS:
            raise TooLargeError(f"A stratum may have at most {MAX_ROWS:,} rows, not {n:,}.")
    return list(zip(events, sizes, strict=True))


def _listed(name: str, values: Iterable[object]) -> list[object]:
    if not isinstance(values, Iterable) or isinstance(values, Mapping | Set):
        raise ArgumentError(f"{name} must list a number for each stratum, not {quoted(values)}.")
    return list(values)


def _test(
    counts: Iterable[Whole], rows: Iterable[Whole], weights: Iterable[object], delta: object
) -> "SumTest":
    from pacspec.core.numerics.sum_test import Stratum, SumTest

    groups, exact = (
        checked_counts(counts, rows),
        [rational("A weight", x) for x in _listed("weights", weights)],
    )
    if len(exact) != len(groups):
        raise ArgumentError(
            f"Give a weight for each of the {len(groups)} strata, not {len(exact)}."
        )
    if any(abs(each) > 10**100 for each in exact):
        raise TooLargeError("Each weight must lie between -1e100 and 1e100.")
    each = zip(groups, exact, strict=True)
    return SumTest([Stratum(*group, weight) for group, weight in each], as_rate("delta", delta))
