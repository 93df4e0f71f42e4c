"""The sample sizes of conjunctions, on distributions where each literal is hard to delete."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import numpy as np
from hypothesis import strategies as st

from pacimpl import ConjunctionLearner
from pacspec import conjunctions
from pacspec.conjunctions import Conjunction
from pacspec.learning import FiniteDistribution, risk
from pacspec.testing import strategies
from pacspec.testing.samples import flipped
from proofs_tests.enumeration import probability_by_seen_set
from proofs_tests.finite_class.audits import Realisable
from proofs_tests.ledger.audit import DELTAS, Audit, divided, for_one_hypothesis, thresholds
from proofs_tests.strategies import points


@dataclass(frozen=True)
class Elimination:
    d: int
    target: Conjunction
    distribution: FiniteDistribution
    epsilon: Fraction
    delta: Fraction


@cache
def _learnt(examples):
    X, y = zip(*sorted(examples), strict=True)
    return Conjunction(frozenset(ConjunctionLearner().fit(np.array(X), np.array(y)).literals_))


def learner_ratio(case, bound):
    """Failure: the fast learner's output is bad. Its laws show that order and repeats are idle."""

    def is_bad(seen):
        hypothesis = _learnt(frozenset((x, case.target(x)) for x in seen))
        return risk(hypothesis, case.target, case.distribution) >= case.epsilon

    n = max(bound(d=case.d, epsilon=case.epsilon, delta=case.delta), 1)
    return probability_by_seen_set(case.distribution, n, is_bad) / case.delta


def any_conjunction_ratio(case, bound):
    """Failure: any consistent conjunction is bad."""
    error_sets = {
        frozenset(x for x in case.distribution.support if each(x) != case.target(x))
        for each in conjunctions.all_conjunctions(case.d)
    }
    whole_class = Realisable(case.distribution, list(error_sets), case.epsilon, case.delta, n=0)
    n = bound(d=case.d, epsilon=case.epsilon, delta=case.delta)
    return whole_class.failure(n) / case.delta


@st.composite
def elimination(draw):
    """A centre with its neighbours, each of which alone can delete a literal; and a stray point."""
    d = draw(st.integers(1, 4) | st.just(4))
    target = draw(st.just(Conjunction(frozenset())) | strategies.conjunctions(d))
    demands = dict(sorted(target.literals))
    centre = tuple(int(demands.get(i, 0)) for i in range(d))
    support = [centre, *(flipped(centre, i) for i in range(d))]
    support = list(dict.fromkeys(support + draw(st.lists(points(d), max_size=1))))
    distribution = draw(strategies.finite_distributions(support))
    epsilon = draw(thresholds(mass for _, mass in distribution.items()))
    return Elimination(d, target, distribution, epsilon, draw(DELTAS))


AUDITS = [
    Audit(
        conjunctions.sample_size,
        elimination(),
        any_conjunction_ratio,
        scope="any ERM",
        weakenings={"no d ln 3": for_one_hypothesis, "a third of the size": divided(3)},
    ),
    Audit(
        conjunctions.sample_size,
        elimination(),
        learner_ratio,
        scope="our learner",
        weakenings={"no d ln 3": for_one_hypothesis, "a third of the size": divided(3)},
    ),
    Audit(
        conjunctions.literal_sample_size,
        elimination(),
        learner_ratio,
        weakenings={"no union": for_one_hypothesis},
    ),
]
