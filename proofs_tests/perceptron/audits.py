"""The mistake bounds, against the updates of the fast perceptron."""

from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

from pacimpl import Perceptron
from pacspec import perceptron
from pacspec.halfspaces import Halfspace
from pacspec.testing.strategies import SeparableSample, separable_samples
from proofs_tests.learners import ANY_EXAMPLES, quietly
from proofs_tests.ledger.audit import Audit, over, shifted
from proofs_tests.rademacher.audits import dot
from proofs_tests.rademacher.lemma_audits import longest


def novikoff_ratio(case, bound):
    """The fast perceptron's updates, against the margin of the separator that made the sample."""
    has_bias = case.separator.bias != 0
    rows, u = (
        [(*x, int(has_bias)) for x, _ in case.examples],
        (*case.separator.weights, case.separator.bias),
    )
    margin = min(abs(dot(u, x)) for x in rows) / longest([u])
    X, y = np.array([x for x, _ in case.examples]), [int(y) for _, y in case.examples]
    learner = Perceptron(fit_intercept=has_bias, max_iter=10**6).fit(X, y)
    assert learner.predict(X).tolist() == y
    return over(learner.n_updates_, bound(data_norm=longest(rows), margin=margin))


def hinge_ratio(case, bound):
    """The updates of one pass over any examples, against the hinge loss of any weights u."""
    examples, u = case
    rows, u = [x for x, _ in examples], u[: len(examples[0][0])]
    loss = sum(max(0, 1 - (1 if y else -1) * dot(u, x)) for x, y in examples)
    one_pass = Perceptron(fit_intercept=False, max_iter=1)
    learner, _ = quietly(one_pass, np.array(rows), [int(y) for _, y in examples])
    radius, data_norm = (longest(each) or Fraction(1, 100) for each in ([u], rows))
    return over(learner.n_updates_, bound(hinge_loss=loss, radius=radius, data_norm=data_norm))


def _without_the_middle_term(bound, *, hinge_loss, radius, data_norm):
    return hinge_loss + (radius * data_norm) ** 2


_ORTHONORMAL = SeparableSample(
    Halfspace((1, 1, 1)), tuple((x, True) for x in [(1, 0, 0), (0, 1, 0), (0, 0, 1)])
)
_SEPARABLE = separable_samples(homogeneous=True) | separable_samples(homogeneous=False)


AUDITS = [
    Audit(
        perceptron.mistake_bound,
        _SEPARABLE,
        novikoff_ratio,
        kind="property",
        examples=60,
        chosen=[_ORTHONORMAL],
        weakenings={"one fewer": shifted(-1)},
    ),
    Audit(
        perceptron.hinge_mistake_bound,
        st.tuples(ANY_EXAMPLES, st.tuples(*[st.fractions(-1, 1, max_denominator=4)] * 3)),
        hinge_ratio,
        kind="property",
        examples=40,
        chosen=[(_ORTHONORMAL.examples, (each,) * 3) for each in (1, Fraction(1, 2))],
        weakenings={"one fewer": shifted(-1), "no middle term": _without_the_middle_term},
    ),
]
