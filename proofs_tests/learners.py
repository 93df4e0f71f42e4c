"""What the laws of the learners share. Those laws check what the public bundles cannot see:
attributes, warnings, and data that is not realisable."""

import warnings

from hypothesis import given
from hypothesis import strategies as st

from pacspec.testing import check_learner
from proofs_tests.effort import effort
from proofs_tests.strategies import integer_tables


def quietly(learner, X, y):
    """Fit, and say whether it warned."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        return learner.fit(X, y), bool(caught)


def labelled(tables):
    return tables.flatmap(
        lambda xs: st.tuples(*[st.tuples(st.just(x), st.booleans()) for x in xs])
    ).map(list)


ANY_EXAMPLES = labelled(integer_tables(7, 3, -3, 3))


def check_law(learner, law, cases):
    @effort(50)
    @given(cases[law])
    def check(arguments):
        law(learner, *arguments)

    check()


def check_bundle(learner, kind):
    grade = check_learner(learner, kind, samples=effort(100).max_examples)
    assert (grade.verdict, grade.unchecked) == ("pass", {})
