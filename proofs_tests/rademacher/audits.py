"""The Rademacher generalisation bounds and their steps, on instances small enough to enumerate.

On a few atoms the theorem survives losing its Rademacher term. The class of all labellings of many
more than n points is there to refute that.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import product
from typing import NamedTuple

from hypothesis import strategies as st

from pacspec import rademacher
from pacspec.learning import FiniteDistribution
from pacspec.testing import strategies
from proofs_tests.enumeration import (
    counts_with_probabilities,
    probability_by_counts,
    profiles_with_probabilities,
)
from proofs_tests.ledger.audit import DELTAS, Audit, at, over, root_above, scaled
from proofs_tests.strategies import integer_tables

HALF = Fraction(1, 2)


def dot(left, right):
    return sum(a * b for a, b in zip(left, right, strict=True))


@cache
def sign_sums(k):
    """Each value of a sum of k signs, with the number of ways to get it."""
    return [(2 * j - k, math.comb(k, j)) for j in range(k + 1)]


@cache
def mean_absolute_sum(k):
    return Fraction(sum(abs(total) * ways for total, ways in sign_sums(k)), 2**k)


class Outcome(NamedTuple):
    probability: Fraction
    complexity: Fraction
    gap: Fraction
    excess_risk: Fraction
    """Of the worst hypothesis within the optimisation gap of the least empirical risk."""


@dataclass(frozen=True)
class Atoms:
    """A few atoms, and each hypothesis's loss on each."""

    distribution: FiniteDistribution
    losses: list
    n: int
    delta: Fraction
    c: int = 2
    optimisation_gap: Fraction = 0

    @cached_property
    def risks(self):
        return [dot(row, [mass for _, mass in self.distribution.items()]) for row in self.losses]

    def empirical_risks(self, counts):
        return [Fraction(dot(row, counts), self.n) for row in self.losses]

    def gap(self, counts):
        return max(a - b for a, b in zip(self.risks, self.empirical_risks(counts), strict=True))

    def complexity(self, counts):
        suprema = (
            math.prod(ways for _, ways in sums)
            * max(dot(row, [s for s, _ in sums]) for row in self.losses)
            for sums in product(*map(sign_sums, counts))
        )
        return Fraction(sum(suprema), self.n * 2**self.n)

    def excess_risk(self, counts):
        seen = self.empirical_risks(counts)
        limit = min(seen) + self.optimisation_gap
        chosen = (risk for risk, loss in zip(self.risks, seen, strict=True) if loss <= limit)
        return max(chosen) - min(self.risks)

    @cached_property
    def by_counts(self):
        return {
            (k := tuple(counts.values())): Outcome(
                p, self.complexity(k), self.gap(k), self.excess_risk(k)
            )
            for counts, p in counts_with_probabilities(self.distribution, self.n)
        }

    @property
    def outcomes(self):
        return self.by_counts.values()


@dataclass(frozen=True)
class AllLabellings:
    """Every assignment of the losses -1 and 1 to many equally likely points.

    The worst hypothesis has -1 on the points seen and 1 on the rest; it is an ERM too.
    """

    points: int
    n: int
    delta: Fraction
    c = 1
    optimisation_gap = 0

    @cached_property
    def outcomes(self):
        return [
            Outcome(p, sum(map(mean_absolute_sum, counts)) / self.n, unseen, unseen)
            for counts, p in profiles_with_probabilities(self.points, self.n)
            for unseen in [2 * (1 - Fraction(len(counts), self.points))]
        ]


@st.composite
def atoms(draw, gaps=(0,)):
    size = draw(st.integers(2, 3))
    row = st.tuples(*[st.sampled_from([2, -2, 0, 1])] * size)
    return Atoms(
        draw(strategies.finite_distributions(range(size))),
        draw(st.lists(row, min_size=1, max_size=4)),
        draw(st.integers(1, 6)),
        draw(DELTAS),
        optimisation_gap=draw(st.sampled_from(gaps)),
    )


MANY_POINTS = AllLabellings(points=1000, n=20, delta=HALF)
COIN = FiniteDistribution.uniform([0, 1])
RARE_LOSS = Atoms(FiniteDistribution({0: 0.9, 1: 0.1}), [(0, 0), (0, 2)], 3, Fraction(1, 20))
LAZY_MINIMISER = Atoms(COIN, [(-2, -2), (2, 2)], 24, HALF, optimisation_gap=4)


def _failure_ratio(case, bound, statistic, **more):
    limit = cache(lambda rad: bound(rademacher=rad, c=case.c, n=case.n, delta=case.delta, **more))
    failures = (o for o in case.outcomes if getattr(o, statistic) > limit(o.complexity))
    return sum(outcome.probability for outcome in failures) / case.delta


def mean(case, statistic):
    return sum(outcome.probability * getattr(outcome, statistic) for outcome in case.outcomes)


def expected_gap_ratio(case, bound):
    given = {"c": case.c, "n": case.n, "delta": case.delta}
    limit = bound(expected_rademacher=mean(case, "complexity"), **given)
    return sum(outcome.probability for outcome in case.outcomes if outcome.gap > limit) / case.delta


def gap_ratio(case, bound):
    return _failure_ratio(case, bound, "gap")


def excess_ratio(case, bound):
    return _failure_ratio(case, bound, "excess_risk")


def approximate_ratio(case, bound):
    return _failure_ratio(case, bound, "excess_risk", optimisation_gap=case.optimisation_gap)


def symmetrisation_ratio(case, bound):
    return over(mean(case, "gap"), bound(expected_rademacher=mean(case, "complexity")))


def difference_ratio(case, bound):
    """The largest move of any of the three statistics, over every replacement of one example."""

    def statistics(counts):
        outcome = case.by_counts[counts]
        return outcome.gap, outcome.complexity, *case.empirical_risks(counts)

    moves = (
        abs(a - b)
        for one, other in product(case.by_counts, repeat=2)
        if sum(abs(a - b) for a, b in zip(one, other, strict=True)) == 2
        for a, b in zip(statistics(one), statistics(other), strict=True)
    )
    return over(max(moves), bound(c=case.c, n=case.n))


def centring_ratio(case, bound):
    """Shifting the losses to the middle of their range changes nothing that the theorem bounds."""
    low, high = min(map(min, case.losses)), max(map(max, case.losses))
    centred = [[each - Fraction(low + high, 2) for each in row] for row in case.losses]
    assert Atoms(case.distribution, centred, case.n, case.delta).by_counts == case.by_counts
    largest = max(abs(each) for row in centred for each in row)
    return over(largest, bound(width=high - low)) if high > low else 0


@st.composite
def walks(draw):
    """A statistic of n coins: any function of their sum whose steps are at most 1/n."""
    n = draw(st.integers(1, 24))
    steps = draw(st.just([1] * n) | st.lists(st.integers(-1, 1), min_size=n, max_size=n))
    return draw(st.just(COIN) | strategies.finite_distributions([0, 1])), steps, draw(DELTAS)


def mcdiarmid_ratio(case, bound):
    coin, steps, delta = case
    n = len(steps)
    law = [(Fraction(sum(steps[: c[1]]), n), p) for c, p in counts_with_probabilities(coin, n)]
    limit = sum(value * p for value, p in law) + Fraction(bound(kappa=1, n=n, delta=delta))
    return sum(p for value, p in law if value > limit) / delta


def monte_carlo_ratio(case, bound):
    vectors, draws, delta = case
    n, truth = len(vectors[0]), rademacher.complexity(vectors)
    suprema = (max(dot(signs, a) for a in vectors) for signs in product((-1, 1), repeat=n))
    envelope = root_above(sum(max(map(abs, column)) ** 2 for column in zip(*vectors, strict=True)))

    @cache
    def is_too_low(total):
        average = max(Fraction(total, draws * n), 0)
        return (
            bound(sample_mean=average, envelope_norm=envelope, draws=draws, n=n, delta=delta)
            < truth
        )

    def fails(counts):
        return is_too_low(dot(counts, counts.values()))

    return probability_by_counts(FiniteDistribution.uniform(suprema), draws, fails) / delta


_ESTIMATES = st.tuples(integer_tables(3, 2, -2, 2), st.integers(1, 8), DELTAS)
_HARD = {"examples": 30, "chosen": [MANY_POINTS, RARE_LOSS]}
_NO_CONFIDENCE = {"no confidence term": at(c=Fraction(1, 10**30))}
_ONE_TERM_FEWER = {"no Rademacher term": at(rademacher=0), **_NO_CONFIDENCE}


AUDITS = [
    Audit(
        rademacher.expected_gap,
        atoms(),
        expected_gap_ratio,
        examples=30,
        chosen=[MANY_POINTS, Atoms(COIN, [(2, -2)], 3, Fraction(1, 20))],
        weakenings={"no Rademacher term": at(expected_rademacher=0), **_NO_CONFIDENCE},
    ),
    Audit(rademacher.empirical_gap, atoms(), gap_ratio, weakenings=_ONE_TERM_FEWER, **_HARD),
    Audit(rademacher.sharp_empirical_gap, atoms(), gap_ratio, weakenings=_ONE_TERM_FEWER, **_HARD),
    Audit(rademacher.excess_risk, atoms(), excess_ratio, weakenings=_ONE_TERM_FEWER, **_HARD),
    Audit(rademacher.sharp_excess_risk, atoms(), excess_ratio, weakenings=_ONE_TERM_FEWER, **_HARD),
    Audit(
        rademacher.approximate_excess_risk,
        atoms(gaps=(0, HALF, 2)),
        approximate_ratio,
        examples=30,
        chosen=[MANY_POINTS, RARE_LOSS, LAZY_MINIMISER],
        weakenings=_ONE_TERM_FEWER | {"no optimisation gap": at(optimisation_gap=0)},
    ),
    Audit(
        rademacher.symmetrisation,
        atoms(),
        symmetrisation_ratio,
        kind="property",
        weakenings={"no factor 2": scaled(0.5)},
        **_HARD,
    ),
    Audit(
        rademacher.bounded_difference,
        atoms(),
        difference_ratio,
        kind="property",
        examples=40,
        chosen=[Atoms(COIN, [(2, -2)], 3, HALF)],
        weakenings={"0.1% less": scaled(0.999)},
    ),
    Audit(
        rademacher.centred_loss_bound,
        atoms(),
        centring_ratio,
        kind="property",
        examples=20,
        chosen=[RARE_LOSS],
        weakenings={"0.1% less": scaled(0.999)},
    ),
    Audit(
        rademacher.mcdiarmid,
        walks(),
        mcdiarmid_ratio,
        examples=60,
        chosen=[(COIN, [1] * 20, Fraction(1, 100))],
        weakenings={"half the width": scaled(0.5)},
    ),
    Audit(
        rademacher.monte_carlo,
        _ESTIMATES,
        monte_carlo_ratio,
        examples=60,
        weakenings={"the mean alone": at(envelope_norm=0)},
    ),
]
