"""What the public `elimination` bundle cannot see: `literals_`, `realisable_`, and the statements
of the proof, after each example of a stream. The mutants face the same checks.
"""

import warnings

import numpy as np
from hypothesis import strategies as st

from pacimpl import NotRealisableWarning
from pacspec import conjunctions
from pacspec.conjunctions import Conjunction
from pacspec.learning import is_consistent
from pacspec.testing.samples import flipped
from pacspec.testing.strategies import realisable_samples


def columns(examples):
    return np.array([x for x, _ in examples]), np.array([int(y) for _, y in examples])


def in_shuffled_batches(make):
    """For the bundle: a learner that is streamed its sample."""

    def learn(X, y):
        learner = make()
        for rows in np.array_split(np.random.permutation(len(y)), min(len(y), 3)):
            learner.partial_fit(X[rows], y[rows])
        return learner

    return learn


def after_another_fit(make):
    """For the bundle: a learner that has a sample to forget."""
    return lambda X, y: make().fit(1 - X[:1], np.ones(1, dtype=int)).fit(X, y)


def hypothesis_of(learner):
    return Conjunction(frozenset(learner.literals_))


def accepted(learner, points):
    """The learner's own predictions on these points, as a concept."""
    return dict(zip(points, (learner.predict(np.array(points)) == 1).tolist(), strict=True)).get


def probes(case):
    """The examples, and their neighbours across the target's literals and at the two ends."""
    features = {0, case.d - 1} | {i for i, _ in sorted(case.target.literals)[:4]}
    xs = sorted({x for x, _ in case.examples})
    return xs + [flipped(x, i) for x in xs for i in sorted(features)]


def after_each_example(make, case):
    learner = make()
    for count, example in enumerate(case.examples, start=1):
        yield learner.partial_fit(*columns([example])), case.examples[:count]


def keeps_target_literals(make, case):
    for learner, _ in after_each_example(make, case):
        assert conjunctions.keeps_target_literals(hypothesis_of(learner), case.target)


def never_accepts_a_negative(make, case):
    points = probes(case)
    for learner, _ in after_each_example(make, case):
        assert conjunctions.never_accepts_a_negative(accepted(learner, points), case.target, points)


def accepts_every_positive_seen(make, case):
    for learner, seen in after_each_example(make, case):
        predictions = accepted(learner, [x for x, _ in seen])
        assert conjunctions.accepts_every_positive_seen(predictions, seen)


def is_an_erm(make, case):
    for learner, seen in after_each_example(make, case):
        assert conjunctions.minimises_empirical_risk(hypothesis_of(learner), case.d, seen)


def shows_the_plain_literals(make, case):
    learner = make().fit(*columns(case.examples))
    assert hypothesis_of(learner) == conjunctions.eliminate(case.d, case.examples)


def knows_whether_data_is_realisable(make, d, examples, cut):
    truth = any(is_consistent(each, examples) for each in conjunctions.all_conjunctions(d))
    learner = make()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for batch in filter(None, [examples[:cut], examples[cut:]]):
            learner.partial_fit(*columns(batch))
    assert learner.realisable_ is truth
    assert [each.category for each in caught] == [NotRealisableWarning] * (not truth)


@st.composite
def _any_labels(draw):
    d = draw(st.integers(1, 3))
    example = st.tuples(st.tuples(*[st.integers(0, 1)] * d), st.booleans())
    examples = draw(st.lists(example, min_size=1, max_size=7))
    return d, examples, draw(st.integers(0, len(examples)))


_SAMPLES = st.tuples(realisable_samples())
CASES = {
    keeps_target_literals: _SAMPLES,
    never_accepts_a_negative: _SAMPLES,
    accepts_every_positive_seen: _SAMPLES,
    is_an_erm: st.tuples(realisable_samples(st.integers(1, 3))),
    shows_the_plain_literals: _SAMPLES,
    knows_whether_data_is_realisable: _any_labels(),
}
