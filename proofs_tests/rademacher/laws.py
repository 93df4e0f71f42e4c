"""The check that holds the fast complexity to its definition."""

from fractions import Fraction

from hypothesis import strategies as st

from pacspec import rademacher
from proofs_tests.strategies import integer_tables


def is_the_rademacher_complexity(compute, table, scale):
    vectors = [[entry * scale + (entry > 0) for entry in row] for row in table]
    found = compute(vectors)
    assert (found, type(found)) == (rademacher.complexity(vectors), Fraction)


# Each scale takes the sums to the edge of another integer type.
_SCALES = st.sampled_from([1, 5, 1500, 10**8, 2**57, 10**30, Fraction(2, 7)])
CASES = {is_the_rademacher_complexity: st.tuples(integer_tables(5, 6, -3, 3), _SCALES)}
