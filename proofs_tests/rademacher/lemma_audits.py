"""The lemmas that hold on every instance, with no probability of failure, in exact arithmetic."""

from itertools import product

from hypothesis import strategies as st

from pacspec import rademacher
from proofs_tests.ledger.audit import Audit, at, over, root_above, scaled
from proofs_tests.rademacher.audits import dot
from proofs_tests.strategies import integer_tables

TABLES = integer_tables(5, 5, -3, 3)


def longest(vectors):
    return root_above(max(dot(a, a) for a in vectors))


@st.composite
def mapped_sets(draw):
    """A set, and for each coordinate a broken line through its integers: a start and six slopes."""
    vectors, lipschitz = draw(TABLES), draw(st.integers(0, 3))
    slopes = st.lists(st.integers(-lipschitz, lipschitz), min_size=6, max_size=6)
    line = st.tuples(st.integers(-5, 5), st.just([lipschitz] * 6) | slopes)
    return vectors, lipschitz, [draw(line) for _ in vectors[0]]


def contraction_ratio(case, bound):
    vectors, lipschitz, lines = case
    mapped = [
        [start + sum(slopes[: x + 3]) for x, (start, slopes) in zip(a, lines, strict=True)]
        for a in vectors
    ]
    allowed = bound(lipschitz=lipschitz, rademacher=rademacher.complexity(vectors))
    return over(rademacher.complexity(mapped), allowed)


def massart_ratio(vectors, bound):
    allowed = bound(vector_norm=longest(vectors), class_size=len(set(vectors)), n=len(vectors[0]))
    return over(rademacher.complexity(vectors), allowed)


CUBE = list(product((-1, 1), repeat=4))


AUDITS = [
    Audit(
        rademacher.contraction,
        mapped_sets(),
        contraction_ratio,
        kind="property",
        examples=60,
        chosen=[([(0,), (1,)], 2, [(0, [2] * 6)])],
        weakenings={"0.1% less": scaled(0.999)},
    ),
    Audit(
        rademacher.massart,
        TABLES,
        massart_ratio,
        kind="property",
        examples=60,
        chosen=[CUBE],
        weakenings={"no sqrt(2 ln|A|)": at(class_size=2)},
    ),
]
