"""The sample size of the tightest box, where each face rests on one rare point."""

from fractions import Fraction
from functools import cache

import numpy as np
from hypothesis import strategies as st

from pacimpl import BoxLearner
from pacspec import boxes
from pacspec.testing import strategies
from proofs_tests.enumeration import probability_by_seen_set
from proofs_tests.ledger.audit import DELTAS, Audit, for_one_hypothesis, thresholds


@cache
def _accepted(seen, support):
    learner = BoxLearner().fit(np.array(sorted(seen)), np.ones(len(seen)))
    return dict(zip(support, learner.predict(np.array(support)) == 1, strict=True))


@st.composite
def stars(draw):
    """Positives only: a centre, and one point beyond each face of the box round it."""
    d = draw(st.integers(1, 2))
    arms = [tuple(side * (i == axis) for i in range(d)) for axis in range(d) for side in (-1, 1)]
    distribution = draw(strategies.finite_distributions([(0,) * d, *arms]))
    # The guarantee allows a risk of exactly epsilon, so the worst epsilon is just below one.
    epsilon = draw(thresholds(mass for _, mass in distribution.items())) * Fraction(99, 100)
    return d, distribution, epsilon, draw(DELTAS)


def box_ratio(case, bound):
    d, distribution, epsilon, delta = case

    def is_bad(seen):
        accepted = _accepted(seen, distribution.support)
        return distribution.probability(lambda x: not accepted[x]) > epsilon

    n = bound(d=d, epsilon=epsilon, delta=delta)
    return probability_by_seen_set(distribution, n, is_bad) / delta


AUDITS = [
    Audit(
        boxes.sample_size,
        stars(),
        box_ratio,
        "our learner",
        examples=60,
        weakenings={"no union": for_one_hypothesis},
    ),
]
