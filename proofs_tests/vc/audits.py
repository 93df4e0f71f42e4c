"""Sauer's lemma, the VC sample sizes, deviation and risk, and the lower bounds."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import accumulate

from hypothesis import strategies as st

from pacspec import holdout, vc
from pacspec.learning import FiniteDistribution
from pacspec.testing.bound_audit.probabilities import unseen_probabilities
from proofs_tests.enumeration import counts_with_probabilities, profiles_with_probabilities
from proofs_tests.holdout.cases import (
    HALF,
    RARE,
    SIZES,
    Coin,
    Staircase,
    cases_of,
    failure_over_delta,
)
from proofs_tests.ledger.audit import (
    DELTAS,
    Audit,
    at,
    at_delta_times,
    over,
    scaled,
    shifted,
)
from proofs_tests.strategies import set_systems
from proofs_tests.vc.capacity_laws import concepts, dimension_of


def _small_sets_failure(dimension, parts, n):
    """The class of all sets of at most `dimension` of dimension * parts equally likely points.

    The target is empty, and epsilon is 1/parts. A bad set is consistent if it is wholly unseen.
    """
    points = dimension * parts
    return sum(unseen_probabilities(points, Fraction(1, points), n)[dimension:])


def failure_ratio(case, bound):
    dimension, parts, extra = case
    n = 8 * parts + extra
    allowed = bound(vc=dimension, epsilon=Fraction(1, parts), n=n)
    return _small_sets_failure(dimension, parts, n) / Fraction(allowed)


def size_ratio(case, bound):
    dimension, parts, delta = case
    n = bound(vc=dimension, epsilon=Fraction(1, parts), delta=delta)
    return _small_sets_failure(dimension, parts, n) / delta


def deviation_ratio(case, bound):
    """All labellings of equally likely points, whose worst deviation is the total variation."""
    points, n, delta = case
    limit = bound(vc=points, n=n, delta=delta)
    failures = (
        probability
        for counts, probability in profiles_with_probabilities(points, n)
        if sum(max(Fraction(k, n) - Fraction(1, points), 0) for k in counts) > limit
    )
    return sum(failures) / delta


# A lower bound claims that with one example fewer, every learner fails too often. The target is
# drawn at random, so that the best learner can be computed; its ratio is delta over its failure.


def _best_failure_on_two_points(epsilon, n):
    """Two concepts differ only on a point of probability epsilon."""
    distribution = FiniteDistribution({"same": 1 - epsilon, "differs": epsilon})

    def least_failure(counts):
        possible = [[False], [True]] if counts["differs"] else [[False, True]] * 2
        return (
            sum(
                min(
                    Fraction(sum(answer != t for t in targets), len(targets))
                    for answer in (False, True)
                )
                for targets in possible
            )
            / 2
        )

    return sum(
        p * least_failure(counts) for counts, p in counts_with_probabilities(distribution, n)
    )


def _best_failure_on_shattered_points(dimension, epsilon, n):
    """One heavy point, and 8 epsilon spread over the rest. Each unseen label is a fair guess."""
    light = dimension - 1
    too_many = math.ceil(Fraction(light, 8))
    return sum(
        probability * Fraction(sum(math.comb(u, k) for k in range(too_many, u + 1)), 2**u)
        for u, probability in enumerate(unseen_probabilities(light, 8 * epsilon / light, n))
    )


def confidence_ratio(case, bound):
    epsilon, delta = case
    failure = _best_failure_on_two_points(epsilon, bound(epsilon=epsilon, delta=delta) - 1)
    return delta / failure if failure != delta else 2


def _fewer_ratio(case, bound, *failures):
    dimension, epsilon, delta = case
    n = bound(vc=dimension, epsilon=epsilon, delta=delta) - 1
    failure = max(each(dimension, epsilon, n) for each in failures)
    return delta / failure if failure not in (0, delta) else 2


def dimension_ratio(case, bound):
    return _fewer_ratio(case, bound, _best_failure_on_shattered_points)


def necessary_ratio(case, bound):
    def on_two_points(_, epsilon, n):
        return (1 - epsilon) ** n / 2  # as confidence_ratio finds it

    return _fewer_ratio(case, bound, _best_failure_on_shattered_points, on_two_points)


@dataclass(frozen=True)
class SmallSets:
    """Every classifier that errs on at most `dimension` of some equally likely points."""

    n: int
    delta: Fraction
    points: int
    dimension: int

    def failure(self, bound):
        limit = cache(lambda k: bound(errors=k, n=self.n, vc=self.dimension, delta=self.delta))

        def fails(counts):
            rarest = ([0] * (self.points - len(counts)) + sorted(counts))[: self.dimension]
            errors = enumerate(accumulate(rarest), start=1)
            return any(Fraction(size, self.points) > limit(k) for size, k in errors)

        return sum(
            p for counts, p in profiles_with_probabilities(self.points, self.n) if fails(counts)
        )


def _one_hypothesis(k, n):
    return {"vc": 0, "errors": k}


def _thresholds(k, n):
    return {"vc": 1, "errors": k}


def sauer_ratio(matrix, bound, least_dimension=0):
    dimension, points = max(dimension_of(matrix), least_dimension), range(len(matrix[0]))
    return max(
        over(vc.growth_function(concepts(matrix), points, n), bound(vc=dimension, n=n))
        for n in range(least_dimension and dimension, len(points) + 1)
    )


def exponential_ratio(matrix, bound):
    return sauer_ratio(matrix, bound, least_dimension=1)


def log_size_ratio(matrix, bound):
    return over(dimension_of(matrix), bound(class_size=len(set(matrix))))


_PARTS = st.integers(2, 4)
_EPSILONS = st.integers(8, 16).map(lambda parts: Fraction(1, parts))
_CONFIDENT = st.sampled_from([Fraction(1, 100), Fraction(1, 1000)])
_LOWER = st.tuples(st.integers(2, 40), _EPSILONS, _CONFIDENT)
_UNSURE = st.sampled_from([Fraction(1, 100), Fraction(1, 5), Fraction(9, 32)])
_PROOFS = "against the best learner, on the proof's distributions"


AUDITS = [
    Audit(
        vc.risk,
        cases_of(Coin, _one_hypothesis)
        | cases_of(Staircase, _thresholds)
        | st.builds(SmallSets, SIZES, DELTAS, st.integers(2, 6), st.integers(1, 3)),
        failure_over_delta,
        examples=25,
        chosen=[Coin(30, RARE, _one_hypothesis), SmallSets(12, HALF, 40, 30)],
        weakenings={
            "no growth factor": at(vc=0),
            "the holdout bound": lambda _, *, vc, **given: holdout.risk(**given),
            "8 times delta": at_delta_times(8),
        },
    ),
    Audit(
        vc.growth,
        set_systems(6),
        sauer_ratio,
        kind="property",
        examples=60,
        weakenings={"one fewer": shifted(-1)},
    ),
    Audit(
        vc.exponential_growth,
        set_systems(6),
        exponential_ratio,
        kind="property",
        examples=60,
        weakenings={"no e": lambda _, *, vc, n: Fraction(n, vc) ** vc},
    ),
    Audit(
        vc.finite_class_dimension,
        set_systems(6),
        log_size_ratio,
        kind="property",
        examples=60,
        weakenings={"one fewer": shifted(-1)},
    ),
    Audit(
        vc.failure_probability,
        st.tuples(st.integers(1, 8), _PARTS, st.integers(0, 200)),
        failure_ratio,
        examples=30,
        chosen=[(20, 2, 0)],
        weakenings={"no growth factor": at(vc=0)},
    ),
    Audit(
        vc.sample_size,
        st.tuples(st.integers(1, 5), _PARTS, DELTAS),
        size_ratio,
        examples=20,
        chosen=[(60, 2, Fraction(1, 100))],
        weakenings={"vc taken as 1": at(vc=1)},
    ),
    Audit(
        vc.deviation,
        st.tuples(st.just(2), st.integers(100, 200), DELTAS),
        deviation_ratio,
        examples=10,
        chosen=[(1000, 20, HALF), (2, 100, Fraction(1, 100))],
        weakenings={"no growth factor": at(vc=0), "a tenth": scaled(0.1)},
    ),
    Audit(
        vc.necessary_for_confidence,
        st.tuples(_EPSILONS | st.just(Fraction(1, 4)), _UNSURE),
        confidence_ratio,
        _PROOFS,
        examples=20,
        weakenings={"one more": shifted(1)},
    ),
    Audit(
        vc.necessary_for_dimension,
        _LOWER,
        dimension_ratio,
        _PROOFS,
        examples=30,
        weakenings={"32 times as many": scaled(32)},
    ),
    Audit(
        vc.necessary_sample_size,
        _LOWER,
        necessary_ratio,
        _PROOFS,
        examples=20,
        chosen=[(200, Fraction(1, 8), Fraction(1, 100))],
        weakenings={"32 times as many": scaled(32)},
    ),
]
