"""Two thresholds, each with a true rate just above the target, so that none is safe."""

from fractions import Fraction
from functools import partial

from hypothesis import strategies as st

from pacspec import thresholds
from pacspec.learning import FiniteDistribution
from pacspec.thresholds import Requirement
from proofs_tests.enumeration import probability_by_counts
from proofs_tests.ledger.audit import DELTAS, Audit, at_delta_times

TINY = Fraction(1, 10**9)
CASES = st.tuples(st.integers(1, 9), st.sampled_from([Fraction(1, 4), Fraction(1, 3)]), DELTAS)


def nested_ratio(case, safe):
    n, target, delta = case
    bands = FiniteDistribution({0: target + TINY, 1: TINY, 2: 1 - target - 2 * TINY})

    def fails(seen):
        counts = [seen.get(0, 0), n - seen.get(2, 0)]
        return any(safe(counts, rows=n, at_most=target, delta=delta))

    return probability_by_counts(bands, n, fails) / delta


def unordered_ratio(case, safe):
    """Two thresholds that err on different cases, with a start at each."""
    n, target, delta = case
    bands = FiniteDistribution({0: target + TINY, 1: target + TINY, 2: 1 - 2 * (target + TINY)})

    def fails(seen):
        need = Requirement([seen.get(0, 0), seen.get(1, 0)], [n, n], target)
        return any(safe([need], starts=[0, 1], delta=delta))

    return probability_by_counts(bands, n, fails) / delta


def _at_delta_times(factor):
    return lambda safe, counts, **given: at_delta_times(factor)(partial(safe, counts), **given)


AUDITS = [
    Audit(
        procedure,
        CASES,
        ratio,
        scope="n <= 9",
        examples=10,
        chosen=[
            (9, Fraction(1, 3), Fraction(1, 5)),
            (8, Fraction(1, 3), Fraction(1, 20)),
            (6, Fraction(1, 3), Fraction(1, 20)),
        ],
        weakenings={name: _at_delta_times(2)},
    )
    for procedure, ratio, name in [
        (thresholds.monotone, nested_ratio, "twice delta"),
        (thresholds.in_order, unordered_ratio, "no union bound over the starts"),
    ]
]
