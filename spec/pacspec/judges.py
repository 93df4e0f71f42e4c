"""The true accuracy, from a cheap judge's verdict on every row and gold labels on a random few.

Nothing is assumed of the judge. One that agrees with the gold labels makes the limit tighter.

Main result: `lower`.
"""

import functools
import math
from bisect import bisect_left
from decimal import Context
from fractions import Fraction
from itertools import pairwise

from pacspec import rates
from pacspec.authoring import procedure
from pacspec.core.errors import PremiseError
from pacspec.core.numerics.exact import Number, Whole, as_fraction, rational
from pacspec.core.statements.procedure import as_rate
from pacspec.settings import judges as claims
from pacspec.sources import IID, LEAVE_ONE_OUT, TEST_TO_LIMIT
from pacspec.strata import checked_counts

__all__ = ["lower", "upper"]

_STEPS = 16
_SETTING = (
    IID,
    "the rows with gold labels were chosen at random, with no regard to their contents or verdicts",
    "the judge was fixed before these examples were seen",
)


@procedure(
    LEAVE_ONE_OUT,
    _SETTING,
    claim=claims.lower,
    known_as="Accuracy from a judge and some gold labels",
    on_paper=TEST_TO_LIMIT,
)
def lower(
    *,
    passed: Whole,
    rows: Whole,
    gold_passed: Whole,
    right_passed: Whole,
    gold_failed: Whole,
    right_failed: Whole,
    delta: Number,
) -> float:
    """With probability at least 1 - delta, the accuracy by gold labels is at least this, where a
    judge passed `passed` of all the `rows`. Of those that it passed, `gold_passed` have gold labels
    and `right_passed` of these are right; and likewise of those that it failed.

    The accuracy is q p1 + (1 - q) p0, where the judge passes the share q, and the gold labels
    measure p1 and p0. As q is only estimated, strata.lower is computed with its weights at the
    lower and at the upper exact limit on q, for several ways to divide delta between those limits
    and the test. The result is the least of these.

    >>> lower(
    ...     passed=1600, rows=2000, gold_passed=80, right_passed=76, gold_failed=20, right_failed=3,
    ...     delta=0.05,
    ... )
    0.72311
    """
    return _limit(passed, rows, [right_passed, right_failed], [gold_passed, gold_failed], delta, 1)


def upper(
    *,
    passed: Whole,
    rows: Whole,
    gold_passed: Whole,
    right_passed: Whole,
    gold_failed: Whole,
    right_failed: Whole,
    delta: Number,
) -> float:
    """With probability at least 1 - delta, the accuracy by gold labels is at most this.

    It is 1 minus the limit that `lower` gives for the error rate.
    """
    return _limit(passed, rows, [right_passed, right_failed], [gold_passed, gold_failed], delta, -1)


def _limit(
    passed: Whole, rows: Whole, right: list[Whole], gold: list[Whole], delta: Number, sign: int
) -> float:
    from pacspec.core.numerics.sum_test import Stratum, SumTest, rejected_by_all

    (count, n), of_passed, of_failed = checked_counts([passed, *right], [rows, *gold])
    if of_passed[1] > count or of_failed[1] > n - count:
        raise PremiseError(
            f"The rows with gold labels must be among the judged rows, but gold_passed is "
            f"{of_passed[1]} of the {count} that the judge passed, and gold_failed is "
            f"{of_failed[1]} of the {n - count} that it failed."
        )
    tests = []
    for miss, level in levels(of_passed[1] + of_failed[1], n, as_fraction(as_rate("delta", delta))):
        for limit in (rates.lower, rates.upper):
            q = rational("A share", limit(count=count, rows=n, delta=miss))
            strata = Stratum(*of_passed, sign * q), Stratum(*of_failed, sign * (1 - q))
            tests.append(SumTest(strata, rational("A level", level)))
    return sign * rejected_by_all(tests) + 0.0


@functools.lru_cache(maxsize=256)
def levels(gold: int, rows: int, delta: Fraction) -> list[tuple[Fraction, Fraction]]:
    """For each test, the chance that a limit on q fails, and its level. No verdict is read.

    The fewer rows have gold labels, the better q is known, and the less of delta it needs.
    """
    root = Fraction(math.isqrt(10**4 * gold // max(rows, 1)), 100)
    share = max(root / (root + 1), Fraction(1, 20))

    def decay(x: Fraction) -> Fraction:
        context = Context(prec=5)
        return Fraction(context.exp(context.divide(-x.numerator, x.denominator)))

    def staircase(strictness: int) -> list[tuple[Fraction, Fraction]]:
        c = Fraction(strictness + 1, 512 * _STEPS)
        return [
            (decay(c * j / share), decay(c * (_STEPS - j) / (1 - share))) for j in range(1, _STEPS)
        ]

    def is_within_delta(strictness: int) -> bool:
        steps = [*staircase(strictness), (Fraction(0), Fraction(1))]
        rises = ((later - level) * miss for (miss, level), (_, later) in pairwise(steps))
        return steps[0][1] + sum(rises) <= delta

    enough = 512
    while not is_within_delta(enough):
        enough *= 2
    return staircase(bisect_left(range(enough), True, key=is_within_delta))
