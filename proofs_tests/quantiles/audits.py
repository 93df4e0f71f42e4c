"""An order statistic of a loss that is uniform on a few values, so that there are ties."""

from fractions import Fraction

from hypothesis import strategies as st

from pacspec import quantiles
from pacspec.learning import FiniteDistribution
from proofs_tests.enumeration import probability_by_counts
from proofs_tests.ledger.audit import DELTAS, Audit


def ratio(case, bound):
    values, n, count, delta = case
    count %= n
    limit = Fraction(bound(count=count, n=n, delta=delta))

    def fails(seen):
        quoted = sorted(x for x, times in seen.items() for _ in range(times))[n - count - 1]
        return Fraction(values - 1 - quoted, values) > limit

    return probability_by_counts(FiniteDistribution.uniform(range(values)), n, fails) / delta


AUDITS = [
    Audit(
        quantiles.exceedance,
        st.tuples(st.integers(2, 6), st.integers(1, 7), st.integers(0, 3), DELTAS),
        ratio,
        scope="up to 6 values, n <= 7",
        examples=40,
        chosen=[(6, 7, 1, Fraction(1, 5))],
        weakenings={
            "one place lower": lambda bound, *, count, **given: bound(
                count=max(count - 1, 0), **given
            )
        },
    )
]
