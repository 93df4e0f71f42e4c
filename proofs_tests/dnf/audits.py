"""The improper learner's sample size, the count of clauses, and the accuracy of the reduction."""

from fractions import Fraction
from functools import cache
from itertools import combinations, product

from hypothesis import strategies as st

from pacimpl.reductions import ThreeCNF
from pacspec import dnf
from pacspec.consistency import DNF
from pacspec.learning import FiniteDistribution, risk
from pacspec.testing import strategies
from proofs_tests.enumeration import probability_by_seen_set
from proofs_tests.ledger.audit import (
    DELTAS,
    Audit,
    divided,
    for_one_hypothesis,
    scaled,
    shifted,
    thresholds,
)
from proofs_tests.strategies import dnfs, points

CUBE = list(product((0, 1), repeat=3))


@cache
def _accepted(examples, points):
    return frozenset(filter(ThreeCNF(sorted(examples)), points))


def learner_ratio(case, bound):
    """Failure: the fast learner's output is bad. Order and repeats are idle in elimination."""
    target, distribution, epsilon, delta = case

    def is_bad(seen):
        accepted = _accepted(frozenset((x, target(x)) for x in seen), distribution.support)
        return risk(accepted.__contains__, target, distribution) >= epsilon

    n = max(bound(d=target.variables, epsilon=epsilon, delta=delta), 1)
    return probability_by_seen_set(distribution, n, is_bad) / delta


@st.composite
def targets(draw):
    target = draw(dnfs(max_variables=4))
    supports = st.lists(points(target.variables), min_size=2, max_size=6, unique=True)
    distribution = draw(strategies.finite_distributions(draw(supports)))
    return target, distribution, draw(thresholds(p for _, p in distribution.items())), draw(DELTAS)


def clause_ratio(d, bound):
    """Clauses are counted by the points that they reject: the faces of the cube, to depth 3."""
    cube = list(product((0, 1), repeat=d))
    faces = {
        frozenset(x for x in cube if all(x[i] == corner[i] for i in fixed))
        for corner, fixed in product(cube, product(range(d), repeat=3))
    }
    assert len(list(dnf.all_clauses(d))) == len(faces)
    return max(Fraction(len(faces), bound(d=d)), Fraction(bound(d=d), len(faces)))


def epsilon_ratio(n, bound):
    """Above 1 if some inconsistent hypothesis has a risk within the allowance."""
    uniform, allowed = FiniteDistribution.uniform(range(n)), Fraction(bound(examples=n))
    wrong = (each for size in range(1, n + 1) for each in combinations(range(n), size))
    least = min(uniform.probability(each.__contains__) for each in wrong)
    # The allowance is rounded down, by less than this.
    return 2 if least - allowed < 1e-12 else allowed / least


AUDITS = [
    Audit(
        dnf.improper_sample_size,
        targets(),
        learner_ratio,
        scope="elimination, d <= 4",
        examples=25,
        chosen=[(DNF(3, [[]]), FiniteDistribution.uniform(CUBE), Fraction(1, 8), Fraction(1, 100))],
        weakenings={
            "a quarter as many": divided(4),
            "no union bound over the class": for_one_hypothesis,
        },
    ),
    Audit(
        dnf.clause_count,
        st.integers(1, 5),
        clause_ratio,
        scope="d <= 5",
        kind="exhaustive",
        chosen=range(1, 6),
        weakenings={
            "one more": shifted(1),
            "every triple of literals": lambda _, *, d: (2 * d) ** 3,
        },
    ),
    Audit(
        dnf.consistency_epsilon,
        st.integers(1, 8),
        epsilon_ratio,
        scope="every set of errors on up to 8 examples",
        kind="exhaustive",
        chosen=range(1, 9),
        weakenings={"twice as much": scaled(2)},
    ),
]
