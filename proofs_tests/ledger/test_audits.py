"""Exact audits: Hypothesis steers toward the instance on which a bound comes nearest to failing.

These bounds are loose, so passing shows little by itself. An audit counts only if the very same
instances refute each weakening that it declares.
"""

import math
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, target
from hypothesis import strategies as st

from pacspec.learning import FiniteDistribution
from pacspec.testing.bound_audit.probabilities import unseen_probabilities
from pacspec.testing.strategies import finite_distributions
from proofs_tests.discovery import gathered
from proofs_tests.effort import effort
from proofs_tests.enumeration import (
    probability_by_counts,
    probability_by_seen_set,
    profiles_with_probabilities,
)
from proofs_tests.ledger.marks import evidence

AUDITS = [audit for each in gathered("audits", "AUDITS") for audit in each]


@pytest.mark.parametrize(
    "audit",
    [
        pytest.param(each, id=each.bound.name, marks=evidence(each.kind, each.bound))
        for each in AUDITS
    ],
)
def test_the_bound_holds_where_its_weakenings_fail(audit, record_property):
    ratios, standing = [], audit.weakened()
    assert standing, "An audit needs a weakening to refute."

    def judge(instance):
        ratios.append(audit.ratio(instance, audit.bound))
        assert ratios[-1] <= 1
        for name, weakened in list(standing.items()):
            if audit.ratio(instance, weakened) > 1:
                del standing[name]

    @effort(audit.examples)
    @given(audit.instances)
    def search(instance):
        judge(instance)
        target(float(ratios[-1]))

    for instance in audit.chosen:
        judge(instance)
    search()
    assert not standing
    worst = f"worst ratio {math.ceil(max(ratios) * 1000) / 1000:g}"
    refuted = "refutes " + ", ".join(f'"{name}"' for name in audit.weakenings)
    record_property("scope", "; ".join(filter(None, [audit.scope, worst, refuted])))


@effort(30)
@given(finite_distributions("abc"), st.integers(0, 4), st.frozensets(st.sampled_from("abc")))
def test_the_exact_probabilities_are_those_of_listing_every_sequence(distribution, n, points):
    def listed(event):
        return sum(
            math.prod((mass for _, mass in draws), start=Fraction(1))
            for draws in product(list(distribution.items()), repeat=n)
            if event(Counter(x for x, _ in draws))
        )

    def is_odd(counts):
        return sum(counts[x] for x in points) % 2 == 1

    assert probability_by_counts(distribution, n, is_odd) == listed(is_odd)
    by_set = probability_by_seen_set(distribution, n, points.__eq__)
    assert by_set == listed(lambda counts: set(counts) == points)


@pytest.mark.parametrize(("points", "n"), [(1, 3), (3, 5), (5, 3)])
def test_the_symmetric_shortcuts_agree_with_counting(points, n):
    uniform = FiniteDistribution.uniform(range(points))
    for profile, probability in profiles_with_probabilities(points, n):
        padded = sorted(profile + [0] * (points - len(profile)))
        matches = probability_by_counts(uniform, n, lambda c, p=padded: sorted(c.values()) == p)
        assert probability == matches
    assert sum(probability for _, probability in profiles_with_probabilities(points, n)) == 1
    assert unseen_probabilities(points - 1, Fraction(1, points), n) == [
        probability_by_seen_set(uniform, n, lambda seen, u=u: len(seen - {0}) == points - 1 - u)
        for u in range(points)
    ]
