"""The held-out certificate, exactly: valid at every true risk, and not improvable.

The bound fails on the counts whose limit lies below the true risk. Those counts grow less likely as
the risk grows, so the worst risks are the ones just above a limit, and there are only n of them.
"""

import math
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

from pacimpl import Certificate
from pacspec import holdout
from pacspec.learning import FiniteDistribution
from proofs_tests.enumeration import probability_by_counts
from proofs_tests.ledger.marks import evidence

DELTAS = [Fraction(1, 100), Fraction(1, 20), Fraction(1, 2)]
CANDIDATES = [1, 2, 20]
SLIGHTLY_LESS = 1 - Fraction(1, 10**12)


def sizes(usual, deep, claim):
    def case(most, *marks):
        scope = f"{claim}, alone and as the best of 2 or 20, n <= {most}"
        return pytest.param(most, marks=[evidence("exhaustive", holdout.risk, scope=scope), *marks])

    return pytest.mark.parametrize("most", [case(usual), case(deep, pytest.mark.deep)])


@cache
def limits(n, delta, candidates):
    """The certified risk for each number of errors."""
    settings = {"delta": delta, "candidates": candidates}
    counts = ({"errors": errors, "n": n} for errors in range(n + 1))
    return tuple(Fraction(Certificate("holdout", each, **settings).risk) for each in counts)


def worst_failure(table):
    """The supremum, over true risks, of the chance that the limit is below the risk."""
    n = len(table) - 1
    return max(
        sum(math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1) if table[k] <= p)
        for p in table
        if p < 1
    )


@sizes(8, 30, "valid at every true risk")
def test_the_certificate_is_valid_however_the_candidates_depend_on_each_other(most):
    for n, delta, candidates in product(range(1, most + 1), DELTAS, CANDIDATES):
        assert candidates * worst_failure(limits(n, delta, candidates)) <= delta


@sizes(8, 20, "no limit can be 1e-12 lower at its share of delta")
def test_no_limit_can_be_lowered(most):
    for n, delta, candidates in product(range(1, most + 1), DELTAS, CANDIDATES):
        table = limits(n, delta, candidates)
        for errors, limit in enumerate(table):
            lowered = [*table[:errors], limit * SLIGHTLY_LESS, *table[errors + 1 :]]
            assert worst_failure(lowered) > delta / candidates


@pytest.mark.parametrize("candidates", [2, 20])
def test_the_share_of_delta_is_nearly_attained_by_independent_candidates(candidates):
    """Of equally good candidates, the one with the fewest errors fails if any does."""
    delta = Fraction(1, 20)

    def best_fails(corrected_for):
        return 1 - (1 - worst_failure(limits(8, delta, corrected_for))) ** candidates

    assert delta - delta**2 / 2 < best_fails(candidates) <= delta
    assert best_fails(candidates - 1) > delta
    assert best_fails(1) > (Fraction(1, 2) if candidates == 20 else delta)


def test_the_share_of_delta_is_attained_by_candidates_that_are_never_right_together():
    """Each of three is right on a point of its own, and the one example picks the winner."""
    limit = limits(1, Fraction(1, 20), 3)[0]
    right = 1 - limit
    world = FiniteDistribution({0: right, 1: right, 2: right, "none": 1 - 3 * right})
    fails = probability_by_counts(world, 1, lambda counts: not counts["none"])
    assert Fraction(1, 20) * SLIGHTLY_LESS < fails <= Fraction(1, 20)
