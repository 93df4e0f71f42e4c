"""Limits for a rate, where the number of rows is itself random."""

from fractions import Fraction

from hypothesis import strategies as st

from pacspec import rates
from pacspec.learning import FiniteDistribution
from proofs_tests.enumeration import probability_by_counts
from proofs_tests.ledger.audit import DELTAS, Audit, at_delta_times

SHARES = st.sampled_from([Fraction(1), Fraction(9, 10), Fraction(1, 2), Fraction(1, 5)])
TINY = Fraction(1, 10**20)


def failure(n, share, rate, fails):
    """The chance that `fails(count, rows)`, where a row is a case with this share."""
    kinds = FiniteDistribution({"yes": share * rate, "no": share * (1 - rate), "other": 1 - share})
    return probability_by_counts(
        kinds, n, lambda seen: fails(seen.get("yes", 0), n - seen.get("other", 0))
    )


def worst(side, limit_at, rate_of=lambda value: value):
    """The ratio at the worst truth, which lies just beyond one of the limits."""

    def ratio(case, bound):
        n, share, delta = case
        limits = {
            (k, m): Fraction(limit_at(bound, k, m, delta))
            for m in range(n + 1)
            for k in range(m + 1)
        }
        truths = {x + side * TINY for (_, m), x in limits.items() if m == n}
        return (
            max(
                failure(n, share, rate_of(x), lambda *seen, x=x: side * (x - limits[seen]) > 0)
                for x in truths
                if 0 <= x <= 1
            )
            / delta
        )

    return ratio


def _of_a_rate(bound, k, m, delta):
    return bound(count=k, rows=m, delta=delta)


def _of_f1(bound, k, m, delta):
    return bound(true_positives=k, errors=m - k, delta=delta)


def _jaccard(f1):
    return f1 / (2 - f1)


AUDITS = [
    Audit(
        bound,
        st.tuples(st.integers(1, 6), SHARES, DELTAS),
        ratio,
        scope="the worst true rates, n <= 6",
        examples=15,
        chosen=[(6, Fraction(1), Fraction(1, 20))],
        weakenings={"1% more delta": at_delta_times(Fraction(101, 100))},
    )
    for bound, ratio in [
        (rates.upper, worst(1, _of_a_rate)),
        (rates.lower, worst(-1, _of_a_rate)),
        (rates.f1_upper, worst(1, _of_f1, _jaccard)),
        (rates.f1_lower, worst(-1, _of_f1, _jaccard)),
    ]
]
