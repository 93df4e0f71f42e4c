"""The difference of two risks, at the true difference just above each limit."""

from fractions import Fraction

from hypothesis import strategies as st

from pacspec import paired
from pacspec.learning import FiniteDistribution
from pacspec.means import Histogram
from proofs_tests.enumeration import probability_by_counts
from proofs_tests.ledger.audit import DELTAS, Audit, at_delta_times
from proofs_tests.means.audits import with_no_row_left_out


def ratio(case, bound):
    n, spare, delta = case
    limits = {
        (b, c): Fraction(bound(new_only=b, old_only=c, n=n, delta=delta))
        for b in range(n + 1)
        for c in range(n + 1 - b)
    }

    def failure(gap):
        """`spare` is the share of the other rows on which they differ too, equally each way."""
        even = spare * (1 - abs(gap)) / 2
        masses = {"new": even + max(gap, 0), "old": even + max(-gap, 0)}
        kinds = FiniteDistribution(masses | {"same": 1 - sum(masses.values())})
        return probability_by_counts(
            kinds, n, lambda x: limits[x.get("new", 0), x.get("old", 0)] < gap
        )

    return max(failure(x + Fraction(1, 10**20)) for x in limits.values() if x < 1) / delta


def _no_row_left_out(_, *, new_only, old_only, n, delta):
    scores = Histogram.of_counts({1: new_only, 0: n - new_only - old_only, -1: old_only})
    return with_no_row_left_out(scores, delta)


AUDITS = [
    Audit(
        paired.leave_one_out_difference,
        st.tuples(st.integers(2, 6), st.sampled_from([0, Fraction(1, 2), 1]), DELTAS),
        ratio,
        scope="n <= 6",
        examples=6,
        chosen=[(6, 1, Fraction(1, 20))],
        weakenings={
            "2% more delta": at_delta_times(Fraction(51, 50)),
            "no row left out": _no_row_left_out,
        },
    ),
    Audit(
        paired.difference,
        st.tuples(st.integers(1, 6), st.sampled_from([0, Fraction(1, 2), 1]), DELTAS),
        ratio,
        scope="n <= 6",
        examples=12,
        chosen=[(6, 1, Fraction(1, 20))],
        weakenings={"twice delta": at_delta_times(2)},
    ),
]
