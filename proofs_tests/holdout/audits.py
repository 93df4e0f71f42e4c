"""The test-set bound, at its worst true risk."""

from fractions import Fraction

from hypothesis import strategies as st

from pacspec import holdout
from pacspec.learning import FiniteDistribution
from proofs_tests.enumeration import probability_by_counts
from proofs_tests.ledger.audit import DELTAS, Audit, scaled


def holdout_ratio(case, bound):
    """The supremum over every true risk.

    The bound fails on exactly the counts whose limit is below the risk, and those counts get less
    likely as the risk grows. So the worst risk is just above one of the limits.
    """
    n, delta = case
    limits = [Fraction(bound(errors=errors, n=n, delta=delta)) for errors in range(n + 1)]

    def failure_just_above(limit):
        coin = FiniteDistribution({"error": limit, "correct": 1 - limit})
        return probability_by_counts(
            coin, n, lambda counts: limits[counts.get("error", 0)] <= limit
        )

    return max(failure_just_above(limit) for limit in limits if limit < 1) / delta


def holdouts():
    return st.tuples(st.integers(1, 14), DELTAS)


AUDITS = [
    Audit(
        holdout.risk,
        holdouts(),
        holdout_ratio,
        scope="every true risk, n <= 14",
        weakenings={
            "1e-12 less": scaled(1 - 1e-12),
            "the observed rate": lambda _, *, errors, n, delta: errors / n,
        },
    ),
]
