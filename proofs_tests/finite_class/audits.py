"""The finite-class bounds, on classes and distributions small enough to enumerate."""

from dataclasses import dataclass
from fractions import Fraction

from hypothesis import strategies as st

from pacspec import finite_class
from pacspec.learning import FiniteDistribution
from pacspec.testing import strategies
from proofs_tests.enumeration import probability_by_counts, probability_by_seen_set
from proofs_tests.ledger.audit import (
    DELTAS,
    Audit,
    at,
    divided,
    for_one_hypothesis,
    scaled,
    shifted,
    thresholds,
)


@dataclass(frozen=True)
class Realisable:
    """A class, as the points on which each member errs. Failure: a bad member is consistent."""

    distribution: FiniteDistribution
    error_sets: list
    epsilon: Fraction
    delta: Fraction
    n: int

    def bad(self):
        probability = self.distribution.probability
        return [each for each in self.error_sets if probability(each.__contains__) >= self.epsilon]

    def failure(self, n):
        bad = self.bad()
        return probability_by_seen_set(
            self.distribution, n, lambda seen: any(map(seen.isdisjoint, bad))
        )


def bad_set_ratio(case, bound):
    allowed = bound(bad_count=max(len(case.bad()), 1), epsilon=case.epsilon, n=case.n)
    return case.failure(case.n) / Fraction(allowed)


def probability_ratio(case, bound):
    allowed = bound(class_size=len(case.error_sets), epsilon=case.epsilon, n=case.n)
    return case.failure(case.n) / Fraction(allowed)


def size_ratio(case, bound):
    n = bound(class_size=len(case.error_sets), epsilon=case.epsilon, delta=case.delta)
    return case.failure(n) / case.delta


@st.composite
def realisable(draw):
    size = draw(st.integers(2, 6))
    distribution = draw(strategies.finite_distributions(range(size)))
    error_sets = draw(strategies.finite_classes(size))
    epsilon = draw(thresholds(distribution.probability(each.__contains__) for each in error_sets))
    return Realisable(distribution, error_sets, epsilon, draw(DELTAS), draw(st.integers(1, 60)))


@dataclass(frozen=True)
class Agnostic:
    """A class, as the outcomes on which each member errs. No member need be right."""

    distribution: FiniteDistribution
    error_sets: list
    n: int
    delta: Fraction

    def ratio(self, is_wrong):
        """Failure: for some member, `is_wrong(its errors, its risk)`."""
        wrong_counts = [
            (each, {k for k in range(self.n + 1) if is_wrong(k, true_risk)})
            for each in self.error_sets
            for true_risk in [self.distribution.probability(each.__contains__)]
        ]

        def fails(counts):
            return any(sum(counts[x] for x in each) in wrong for each, wrong in wrong_counts)

        return probability_by_counts(self.distribution, self.n, fails) / self.delta


def deviation_ratio(case, bound):
    width = Fraction(bound(class_size=len(case.error_sets), n=case.n, delta=case.delta))
    return case.ratio(lambda errors, true_risk: abs(true_risk - Fraction(errors, case.n)) > width)


@st.composite
def agnostic(draw):
    distribution = draw(strategies.finite_distributions(range(3)))
    proper_subsets = [frozenset(each) for each in [{0}, {1}, {2}, {0, 1}, {0, 2}, {1, 2}]]
    error_sets = draw(st.permutations(proper_subsets))[: draw(st.integers(1, 6))]
    return Agnostic(distribution, error_sets, draw(st.integers(1, 12)), draw(DELTAS))


AUDITS = [
    Audit(
        finite_class.bad_set_failure_probability,
        realisable(),
        bad_set_ratio,
        weakenings={"no union": at(bad_count=1), "1% less": scaled(0.99)},
    ),
    Audit(
        finite_class.sharp_failure_probability,
        realisable(),
        probability_ratio,
        weakenings={"no union": at(class_size=2), "1% less": scaled(0.99)},
    ),
    Audit(
        finite_class.failure_probability,
        realisable(),
        probability_ratio,
        weakenings={
            "no union": at(class_size=1),
            "twice the exponent": lambda bound, *, n, **given: bound(n=2 * n, **given),
        },
    ),
    Audit(
        finite_class.sample_size,
        realisable(),
        size_ratio,
        weakenings={"no ln|C|": for_one_hypothesis, "half the size": divided(2)},
    ),
    Audit(
        finite_class.sharp_sample_size,
        realisable(),
        size_ratio,
        weakenings={"no ln|C|": at(class_size=2), "one example fewer": shifted(-1)},
    ),
    Audit(
        finite_class.deviation,
        agnostic(),
        deviation_ratio,
        weakenings={"half the width": scaled(0.5)},
    ),
]
