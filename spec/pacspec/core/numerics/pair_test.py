"""The greatest level that each test of an AUC rejects. Both reject every smaller level too."""

import math
from collections.abc import Callable

from flint import arb, arb_poly, fmpq

from pacspec.core.numerics.areas import least_passing, normal_quantile
from pacspec.core.numerics.precision import working_precision
from pacspec.core.numerics.ranking import Ranking

EPSILON = fmpq(1, 100)
"""The share of their wealth that the bets on losses may keep. Stored certificates depend on it."""
_PRECISION = 128


def pairs_in_a_list(smaller: int) -> int:
    """Later pairs add almost nothing. This must not depend on the scores."""
    return min(smaller, math.isqrt(3600 * smaller - 1) + 1)


class PairSums:
    """The sums of the test that leaves a pair out, over all lists of `pairs` pairs."""

    def __init__(self, ranking: Ranking, others: Ranking, pairs: int) -> None:
        self._pairs = pairs
        self._wins = arb_poly(others.win_products(pairs - 1))
        self._losses = arb_poly(others.exchanged().win_products(pairs - 1))
        self._all_lost = ranking.exchanged().win_products(pairs)[pairs]

    def on_wins(self, m: fmpq) -> arb:
        return self._wins(arb(1 / m)) / m

    def on_losses(self, m: fmpq) -> arb:
        return self._losses(arb(1 / (1 - m))) / (1 - m)

    def remainder(self, m: fmpq) -> arb:
        return self._all_lost / arb(1 - m) ** self._pairs

    def lead(self, m: fmpq, delta: fmpq) -> arb:
        """It is positive only if the test rejects m."""
        ratio = self.on_losses(m) * (1 - delta) / (self.on_wins(m) * delta * (1 - EPSILON))
        return -ratio.max(self.remainder(m) / EPSILON).log()


def greatest_rejected_auc(ranking: Ranking, delta: fmpq) -> float:
    if not (smaller := min(ranking.sizes)):
        return 0.0
    with working_precision(_PRECISION):
        sums = PairSums(ranking, ranking.without_best_pair(), pairs_in_a_list(smaller))
        return greatest_level(lambda m: sums.lead(m, delta), ranking, delta, fmpq(1))


def hoeffding_limit(ranking: Ranking, delta: fmpq) -> float:
    if not (smaller := min(ranking.sizes)):
        return 0.0
    q = fmpq(*ranking.auc().as_integer_ratio())

    def lead(m: fmpq) -> arb:
        # If q is 1, a positive lead remains at some q below 1, as the claim asks.
        kl = sum((a * arb(a / b).log() for a, b in ((q, m), (1 - q, 1 - m)) if a), arb(0))
        return smaller * kl + arb(delta).log()

    with working_precision(_PRECISION):
        return greatest_level(lead, ranking, delta, q)


def greatest_level(lead: Callable[[fmpq], arb], ranking: Ranking, delta: fmpq, end: fmpq) -> float:
    """A level below `end`, and near the last, at which the lead is certainly positive. Or 0."""
    auc, smaller = ranking.auc(), min(ranking.sizes)
    spread = math.sqrt(auc * (1 - auc) / smaller + 1 / smaller**2) / 2
    negated = least_passing(
        lambda x: float(lead(-x)),
        lambda x: lead(-x) > 0,
        (-end, fmpq(0)),
        normal_quantile(delta) * spread - float(auc),
        spread,
    )
    return 0.0 if negated is None else -negated
