"""Limits for an AUC, at each true AUC that is just below the limit for some sample."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
from hypothesis import strategies as st

from pacspec import auc
from pacspec.core.numerics.exact import rational
from pacspec.core.numerics.pair_test import PairSums, greatest_level
from pacspec.core.numerics.ranking import Ranking
from proofs_tests.ledger.audit import DELTAS, Audit

TINY = Fraction(1, 10**12)
SCORES = range(3)
HALF, THIRD = Fraction(1, 2), Fraction(1, 3)
NEGATIVES = [
    (0, 1, 0),
    (HALF, HALF, 0),
    (THIRD, THIRD, THIRD),
    (Fraction(9, 10), 0, Fraction(1, 10)),
]


def _samples(n, masses):
    """The counts of each score that n draws can give."""
    counts = product(*(range(n + 1) if each else [0] for each in masses))
    return [each for each in counts if sum(each) == n]


def _chance(counts, masses):
    ways = math.factorial(sum(counts)) // math.prod(map(math.factorial, counts))
    return ways * math.prod(map(pow, masses, counts))


def failure_ratio(case, lower):
    """A share `middle` of the positives score 1. The rest score 0 or 2, as the true AUC needs."""
    positives, negatives, middle, of_negatives, delta = case
    wins = [sum(of_negatives[:x]) + HALF * of_negatives[x] for x in SCORES]
    limits = {
        (x, y): Fraction(lower(SCORES, positives=x, negatives=y, delta=delta))
        for x in _samples(positives, (1, middle, 1))
        for y in _samples(negatives, of_negatives)
    }

    def failure(truth):
        high = (truth - middle * wins[1] - (1 - middle) * wins[0]) / (wins[2] - wins[0])
        if not 0 <= high <= 1 - middle:
            return 0
        masses = 1 - middle - high, middle, high
        wrong = (sample for sample, limit in limits.items() if limit > truth)
        return sum(_chance(x, masses) * _chance(y, of_negatives) for x, y in wrong)

    return max(failure(each - TINY) for each in set(limits.values())) / delta


def with_no_pair_left_out(_, scores, *, positives, negatives, delta):
    """A deliberately invalid variant."""
    ranking, delta = Ranking(np.array(positives), np.array(negatives)), rational("delta", delta)
    sums = PairSums(ranking, ranking, min(ranking.sizes))
    return greatest_level(lambda m: sums.lead(m, delta), ranking, delta, rational("end", 1))


def _more_delta(lower, scores, *, delta, **counts):
    return lower(scores, **counts, delta=delta * Fraction(103, 100))


def _by_the_larger_class(lower, scores, *, positives, negatives, delta):
    """Each row of the smaller class is repeated, which keeps the sample's AUC."""
    times = max(sum(negatives) // sum(positives), 1)
    return lower(scores, positives=np.multiply(positives, times), negatives=negatives, delta=delta)


_CASES = st.tuples(
    st.integers(1, 4),
    st.integers(1, 4),
    st.sampled_from([0, THIRD]),
    st.sampled_from(NEGATIVES),
    DELTAS,
)
_CHOSEN = [(3, 6, 0, NEGATIVES[0], Fraction(1, 20)), (8, 8, 0, NEGATIVES[0], Fraction(1, 20))]
_SCOPE = "three scores, with ties, and up to 4 rows in each class; two scores and up to 8"

AUDITS = [
    Audit(
        auc.leave_one_out_lower,
        _CASES,
        failure_ratio,
        scope=_SCOPE,
        examples=8,
        chosen=_CHOSEN,
        weakenings={"3% more delta": _more_delta, "no pair left out": with_no_pair_left_out},
    ),
    Audit(
        auc.hoeffding_lower,
        _CASES,
        failure_ratio,
        scope=_SCOPE,
        examples=8,
        chosen=_CHOSEN,
        weakenings={"3% more delta": _more_delta, "the larger class's size": _by_the_larger_class},
    ),
]
