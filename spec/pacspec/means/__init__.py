"""The mean of a bounded score, by betting against each value that the mean might have.

For scores in [0, 1], a bet of lam against the mean m ends with the wealth
W(m, lam) = prod(1 - lam + lam (1 - x)/(1 - m)). It rises with m, and at the true mean it rarely
reaches 1/delta. A tighter test compares two areas under the wealth, as the bet varies. The order of
the scores plays no part, so a `Histogram` of them is enough.

Main results: `leave_one_out_upper`, `sequential_upper`, `of_clusters`.
"""

import math
from fractions import Fraction
from itertools import pairwise
from typing import TYPE_CHECKING, Literal

from flint import fmpq

from pacspec import rates
from pacspec.authoring import Source, misstatement, procedure
from pacspec.core.errors import ArgumentError, DataError, PremiseError, quoted
from pacspec.core.numerics.exact import Number, rational
from pacspec.core.statements.procedure import as_rate
from pacspec.means.histogram import (
    MAX_SCORE,
    Bin,
    Histogram,
    as_counts,
    as_scores,
    bin_means,
    exact_products,
    without_lowest,
)
from pacspec.settings import means as claims
from pacspec.sources import IID, LEAVE_ONE_OUT, TEST_TO_LIMIT, VILLE

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

__all__ = [
    "Bin",
    "Histogram",
    "a_limit_may_be_looked_at_repeatedly",
    "leave_one_out_lower",
    "leave_one_out_upper",
    "lower",
    "of_clusters",
    "rows_of_a_cluster_are_independent",
    "sequential_lower",
    "sequential_upper",
    "upper",
]

_MING_SHEN_WANG = Source(
    "J. Ming, Y. Shen and R. Wang",
    "Optimized Combination of Independent or Simultaneous E-values (2026)",
    "Theorem 1",
)
_SETTING = (IID, "the score and its range were fixed before these examples were seen")
_BINS = "that rescaling the scores and grouping them into bins keeps the limit valid"

# The two large bets serve when nearly every score is the best; the rest halve, for ever more rows.
_LAMS = (15 / 16, 3 / 4, *(2.0**-j for j in range(1, 17)))
_WEIGHTS = (32, 24, 12, 8, 8, 6, 6, 6, 5, 5, 4, 4, 3, 1, 1, 1, 1, 1)
SEQUENTIAL_BETS = tuple(zip((fmpq(x, sum(_WEIGHTS)) for x in _WEIGHTS), _LAMS, strict=True))
"""Each bet's share of the starting wealth, and its lam. Stored certificates depend on these."""


@procedure(
    LEAVE_ONE_OUT,
    _SETTING,
    claim=claims.leave_one_out_upper,
    known_as="A leave-one-out limit on a bounded mean",
    on_paper=TEST_TO_LIMIT,
)
def leave_one_out_upper(
    scores: Histogram, *, low: Number = 0, high: Number = 1, delta: Number
) -> float:
    """With probability at least 1 - delta, the mean of a score that lies between low and high is
    at most this. Every greater mean is rejected by a test that rarely rejects the true one.

    To test the mean m, leave out one row, and let W(t) = prod(1 + t (m - x)) over the others. Let b
    be the area under W from 0 to 1/(high - m), and a its area from its nearest negative root to 0.
    The test rejects if (1 - delta) a < delta b whichever row is left out, and the lowest score is
    the hardest case. The claim has Riemann sums with any step; the code bounds their limits.

    The scores may be those of the rows that meet a condition; if there are none, the limit is
    `high`. With many rows the margin approaches that of the t-interval.

    >>> leave_one_out_upper(Histogram.of_counts({0: 120, 0.25: 50, 0.5: 20, 1: 10}), delta=0.05)
    0.19726
    """
    top = _range(scores, low, high)[1]
    return _least_rejected(scores, top, delta)


def leave_one_out_lower(
    scores: Histogram, *, low: Number = 0, high: Number = 1, delta: Number
) -> float:
    """A lower limit on the mean: minus `leave_one_out_upper` for the negated score."""
    bottom = _range(scores, low, high)[0]
    return 0.0 - _least_rejected(-scores, -bottom, delta)


def _least_rejected(scores: Histogram, top: float, delta: Number) -> float:
    from pacspec.core.numerics.mean_test import least_rejected_mean

    others = without_lowest(scores)
    return least_rejected_mean(others.spread(), bin_means(others), top, as_rate("delta", delta))


@procedure(
    _MING_SHEN_WANG,
    _SETTING,
    claim=claims.upper,
    known_as="A betting limit on a bounded mean",
    on_paper=_BINS,
)
def upper(scores: Histogram, *, low: Number = 0, high: Number = 1, delta: Number) -> float:
    """With probability at least 1 - delta, the mean of a score that lies between low and high is
    at most this: the least m at which some lam in [0, 1] has W(m, lam) >= 1/delta.

    For scores in [0, 1], W(m, lam) = prod(1 - lam + lam (1 - x)/(1 - m)) is the wealth of a bet.
    No correction is needed for choosing lam. The scores may be those of the rows that meet a
    condition; if there are none, the limit is `high`. With many rows its margin is about 1.5 times
    that of means.leave_one_out_upper, at delta = 0.05.

    >>> upper(Histogram.of_counts({0: 120, 0.25: 50, 0.5: 20, 1: 10}), delta=0.05)
    0.21152020830465867
    """
    return _limit(scores, low, high, delta, sign=1)


def lower(scores: Histogram, *, low: Number = 0, high: Number = 1, delta: Number) -> float:
    """A lower limit on the mean: minus `upper` for the negated score."""
    return _limit(scores, low, high, delta, sign=-1)


@procedure(
    VILLE.at("applied to an average of bets"),
    _SETTING,
    claim=claims.sequential_upper,
    known_as="A confidence sequence for a bounded mean",
    on_paper=_BINS,
)
def sequential_upper(
    scores: Histogram, *, low: Number = 0, high: Number = 1, delta: Number
) -> float:
    """With probability at least 1 - delta, the mean of a score that lies between low and high is
    at most this after every number of examples at once, so one may look as often as one likes.

    It is the least m at which an average of W(m, lam), with weights fixed beforehand, reaches
    1/delta. For a rate, the scores are 0 and 1. W is the wealth of a bet, as in means.upper.

    >>> sequential_upper(Histogram.of_counts({0: 120, 0.25: 50, 0.5: 20, 1: 10}), delta=0.05)
    0.2278499606325549
    """
    return _limit(scores, low, high, delta, sign=1, is_sequential=True)


def sequential_lower(
    scores: Histogram, *, low: Number = 0, high: Number = 1, delta: Number
) -> float:
    """A lower limit on the mean: minus `sequential_upper` for the negated score."""
    return _limit(scores, low, high, delta, sign=-1, is_sequential=True)


def _limit(
    scores: Histogram,
    low: Number,
    high: Number,
    delta: Number,
    sign: int,
    is_sequential: bool = False,
) -> float:
    from pacspec.core.numerics.betting import least_mean

    ends = _range(scores, low, high)
    counts, top = (scores.spread(), ends[1]) if sign > 0 else ((-scores).spread(), -ends[0])
    bets = SEQUENTIAL_BETS if is_sequential else None
    return sign * least_mean(counts, top, as_rate("delta", delta), bets) + 0.0


def _range(scores: Histogram, low: Number, high: Number) -> tuple[float, float]:
    if not isinstance(scores, Histogram):
        raise ArgumentError(f"Give the scores as Histogram.of(scores), not as {quoted(scores)}.")
    if not -(10**100) <= rational("low", low) < rational("high", high) <= 10**100:
        raise PremiseError(
            f"A range needs low < high, both within {MAX_SCORE} of 0, but it is {low} to {high}."
        )
    # The scores are floats, so the ends are too: a score of 0.1 lies in the range up to 0.1.
    ends = float(low), float(high)
    for x in (end for each in scores.bins for end in each[:2]):
        if not ends[0] <= x <= ends[1]:
            raise PremiseError(
                f"The score {x!r} is outside the range {low} to {high}. Set low and high to the "
                "least and the greatest score that is possible."
            )
    return ends


@procedure(
    _MING_SHEN_WANG.at("Theorem 1, applied to whole clusters"),
    ["the clusters are independent draws from one distribution, the same as new clusters"],
    claim=claims.of_clusters,
    known_as="A mean over clusters",
    on_paper=_BINS,
)
def of_clusters(
    scores: "ArrayLike",
    clusters: "ArrayLike",
    *,
    side: Literal["upper", "lower"] = "upper",
    counts: "ArrayLike | None" = None,
) -> Histogram:
    """Give each cluster one score, the mean of its cases. Then a limit on their mean bounds the
    mean score of a random case of a new cluster, however the cases within a cluster depend on each
    other.

    Each cluster counts once, whatever its size. `side` is the limit for which the histogram is
    meant: each mean is rounded towards it. `counts` says how many cases each score stands for.

    >>> of_clusters([0, 1, 1], ["a", "a", "b"]) == Histogram.of([0.5, 1])
    True
    """
    import numpy as np

    values, names = as_scores(scores), np.asarray(clusters)
    if names.shape != values.shape:
        raise DataError(
            f"clusters must have one name for each of the {values.size} scores, but its shape is "
            f"{names.shape}."
        )
    if side not in ("upper", "lower"):
        raise ArgumentError(f"side must be 'upper' or 'lower', but it is {quoted(side)}.")
    repeats = np.ones(values.size, np.int64) if counts is None else as_counts(counts, values.size)
    values, names, repeats = values[repeats > 0], names[repeats > 0], repeats[repeats > 0]
    if (names != names).any():
        raise DataError("Every score needs a cluster, but a name is missing.")
    try:
        codes, sizes = np.unique(names, return_inverse=True, return_counts=True)[1:]
    except TypeError:
        raise DataError("Cluster names must be all text or all numbers, none missing.") from None
    sign = 1 if side == "upper" else -1
    order, bounds = np.argsort(codes), np.cumsum([0, *sizes])
    ordered, repeats = sign * values[order], repeats[order]
    parts = exact_products(ordered, repeats)
    terms, spans = parts.ravel().tolist(), pairwise((bounds * parts.shape[1]).tolist())
    cases = np.add.reduceat(repeats, bounds[:-1]).tolist()
    greatest = np.maximum.reduceat(ordered, bounds[:-1]).tolist()
    each = zip(spans, cases, greatest, strict=True)
    return Histogram.of([sign * _mean_above(terms[a:b], k, most) for (a, b), k, most in each])


@misstatement(None, corrected_by=of_clusters)
def rows_of_a_cluster_are_independent() -> bool:
    """Several cases from one document or patient count as so many examples.

    Let 5 clusters have 10 cases each, which are all wrong with probability 1/10, and else all
    right. With probability 0.59 no case is wrong, and 50 rows then promise a mean below 0.06.
    """
    mean, delta = Fraction(1, 10), Fraction(1, 20)
    return mean <= upper(Histogram.of_counts({0: 50}), delta=delta) or (1 - mean) ** 5 <= delta


@misstatement(None, corrected_by=sequential_upper)
def a_limit_may_be_looked_at_repeatedly() -> bool:
    """One may label cases until the limit for a fixed number of them meets the gate.

    A coin has the rate 1/2. Within 8 looks, rates.upper at delta = 1/20 has been below that with
    probability 0.0508.
    """
    half, delta, alive = Fraction(1, 2), Fraction(1, 20), {0: Fraction(1)}
    for n in range(1, 9):
        reached = {k: (alive.get(k, 0) + alive.get(k - 1, 0)) * half for k in range(n + 1)}
        alive = {
            k: x for k, x in reached.items() if rates.upper(count=k, rows=n, delta=delta) >= half
        }
    return 1 - sum(alive.values()) <= delta


def _mean_above(terms: list[float], cases: int, greatest: float) -> float:
    mean = min(math.fsum(terms) / cases, greatest)
    powers = [1 << bit for bit in range(cases.bit_length()) if cases >> bit & 1]
    while math.fsum(terms + [-mean * x for x in powers]) > 0:  # fsum has the sign of the exact sum
        mean = math.nextafter(mean, math.inf)
    return mean
