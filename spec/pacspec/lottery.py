"""The holdout lottery: train several models on different splits, and draw one of the best.

Model j makes errors[j] errors on n[j] examples that it was not trained on. For a risk b, its
`weight` is the chance that the exact randomised binomial test, at the level delta/M, rejects b. The
bound is the least b at which the M weights add up to 1, and one model is drawn by those weights.

At its true risk a model's weight has the mean delta/M, and the weight rises with b. So the drawn
model is above the bound with a chance of at most the sum of those means, which is delta.

Main results: `risk`, `chances`.
"""

import math
import struct
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import TypeAlias

from flint import arb, fmpq

from pacspec import holdout
from pacspec.authoring import Source, misstatement, procedure
from pacspec.core.errors import ArgumentError, PremiseError, TooLargeError, quoted
from pacspec.core.numerics.exact import Number, as_fraction, rational, readings
from pacspec.core.numerics.precision import FIRST_PRECISION, working_precision
from pacspec.core.special import binomial_tail
from pacspec.core.statements.procedure import as_rate
from pacspec.settings import lottery as claims
from pacspec.sources import IID, ZERO_ONE_LOSS

__all__ = ["chances", "folds_may_be_pooled", "risk", "the_likeliest_may_be_taken"]

MAX_MODELS, MAX_SIZES = 10_000, 100
_Score: TypeAlias = tuple[int, int]
"""A model's errors, and the number of examples held out from it."""


@procedure(
    Source("pacspec", "The holdout lottery", "derived here, with no claim of novelty"),
    [
        IID,
        "each model was neither trained nor chosen on its own held-out examples",
        "the number of models and their held-out positions were settled without a look at the data",
        "the model is drawn once, by lottery.chances",
        ZERO_ONE_LOSS,
    ],
    claim=claims.risk,
    known_as="The holdout lottery",
    on_paper="that the computed limit and chances meet the premises of the formal claim",
)
def risk(*, errors: Sequence[int], n: Sequence[int], delta: Number) -> float:
    """With probability at least 1 - delta, over the examples and the draw, the model drawn by
    lottery.chances has a risk of at most this, given each model's errors on its n held-out
    examples.

    It is the least b at which the weights (delta/M - F(errors - 1))/f(errors), each clipped to
    [0, 1], add up to 1, or else 1. M counts the models, and F and f are the distribution and mass
    functions of Binomial(n, b). The held-out sets may overlap, and one model may be trained on
    another's. One model gives holdout.risk, and several never give more than the union bound.

    The formal claim is about any bound, and any chances that are within those weights. That this
    code computes such a bound and such chances is tested, and not proved.

    >>> round(risk(errors=[0, 2, 5], n=[60, 100, 140], delta=0.05), 7)
    0.0631993
    """
    return _solved(_scores(errors, n), as_rate("delta", delta))[0]


def chances(*, errors: Sequence[int], n: Sequence[int], delta: Number) -> tuple[Fraction, ...]:
    """The chance with which to draw each model. They add up to 1, and none is above its weight.

    Where the bound is 1 any model will do, and those with the least error rate share the draw.

    >>> [round(float(p), 5) for p in chances(errors=[0, 2, 5], n=[60, 100, 140], delta=0.05)]
    [0.83756, 0.16244, 0.0]
    """
    return _solved(_scores(errors, n), as_rate("delta", delta))[1]


@lru_cache(maxsize=64)
def _solved(scores: tuple[_Score, ...], delta: fmpq) -> tuple[float, tuple[Fraction, ...]]:
    level, repeats = delta / len(scores), Counter(scores)
    # Of two models with the same n, the worse has no weight until the better has all of it.
    fewest = {n: errors for errors, n in sorted(repeats, reverse=True)}
    if len(fewest) > MAX_SIZES:
        raise TooLargeError(f"A lottery has a limit of {MAX_SIZES} different held-out sizes.")

    def weights(bound: float) -> dict[_Score, fmpq]:
        b = min(readings(bound))
        return {(errors, n): _weight(errors, n, b, level) for n, errors in fewest.items()}

    def is_enough(position: int) -> bool:
        return bool(sum(repeats[s] * w for s, w in weights(_float(position)).items()) >= 1)

    # Positive floats are in the order of their bits. Only one that is shown enough is returned.
    (one,) = struct.unpack("q", struct.pack("d", 1))
    bound = _float(bisect_left(range(one), True, lo=1, key=is_enough))
    least = min(fmpq(*each) for each in repeats)
    found = weights(bound) if bound < 1 else {s: fmpq(int(fmpq(*s) == least)) for s in repeats}
    total = sum(repeats[score] * weight for score, weight in found.items())
    return bound, tuple(as_fraction(found.get(score, fmpq(0)) / total) for score in scores)


def _weight(errors: int, n: int, b: fmpq, level: fmpq) -> fmpq:
    """Exact where that is cheap, and otherwise rounded down, to a multiple of 2**-100."""
    with working_precision(FIRST_PRECISION):
        at_most = binomial_tail.value(errors, n, b)
        fewer = binomial_tail.value(errors - 1, n, b) if errors else fmpq(0)
        if at_most <= level:
            return fmpq(1)
        if not (fewer < level and fewer < at_most):
            return fmpq(0)
        weight = (level - fewer) / (at_most - fewer)
        if isinstance(weight, arb):
            weight = (weight * 2**100).lower().floor().fmpq() / 2**100
    return min(max(weight, fmpq(0)), fmpq(1))


def _float(bits: int) -> float:
    return float(struct.unpack("d", struct.pack("q", bits))[0])


def _scores(errors: Sequence[int], n: Sequence[int]) -> tuple[_Score, ...]:
    wrong, held_out = _counts("errors", errors), _counts("n", n)
    if not wrong or len(wrong) != len(held_out):
        raise ArgumentError(
            f"errors and n need one count for each of one or more models, but they have "
            f"{len(wrong)} and {len(held_out)}."
        )
    scores = tuple(zip(wrong, held_out, strict=True))
    for k, size in scores:
        if not 0 <= k <= size or not size:
            raise PremiseError(
                f"lottery.risk needs '0 <= errors <= n' and 'n >= 1' of each model, but one has "
                f"{quoted(k)} errors in {quoted(size)}."
            )
    return scores


def _counts(name: str, values: Sequence[int]) -> list[int]:
    if not isinstance(values, Iterable):
        raise ArgumentError(f"{name} must list a count for each model, but it is {quoted(values)}.")
    exact = [rational(name, each) for each, _ in zip(values, range(MAX_MODELS + 1), strict=False)]
    if len(exact) > MAX_MODELS:
        raise TooLargeError(f"A lottery has a limit of {MAX_MODELS:,} models.")
    if any(each.q != 1 for each in exact):
        raise PremiseError(f"{name} must hold whole numbers, but it is {quoted(values)}.")
    return [int(each.p) for each in exact]


@misstatement(None, corrected_by=risk)
def the_likeliest_may_be_taken() -> bool:
    """The model with the greatest chance has the guarantee of the lottery, without the draw.

    Let one model never err, on 8 held-out examples, and two have the risk 1/3, on 9 each of their
    own. Whenever one of those two makes no error it is the likeliest, and the bound at
    delta = 1/20 is below 1/3. That happens with probability 0.0513.
    """
    risks, n, delta = (Fraction(0), Fraction(1, 3), Fraction(1, 3)), (8, 9, 9), Fraction(1, 20)

    def fails(errors: Sequence[int]) -> bool:
        drawn = chances(errors=errors, n=n, delta=delta)
        return risks[drawn.index(max(drawn))] > risk(errors=errors, n=n, delta=delta)

    return sum(_masses(risks, n, fails)) <= delta


@misstatement(None, corrected_by=risk)
def folds_may_be_pooled() -> bool:
    """The errors of all the models may be added up, as one holdout for any one of them.

    Let one model never err and another have the risk 1/2, on 20 held-out examples each. The 40
    promise less than 1/2 on 98% of samples, so a model taken at random fails on 49%.
    """
    risks, n, delta = (Fraction(0), Fraction(1, 2)), (20, 20), Fraction(1, 20)

    def fails(errors: Sequence[int]) -> bool:
        return holdout.risk(errors=sum(errors), n=sum(n), delta=delta) < risks[1]

    return sum(_masses(risks, n, fails)) / 2 <= delta


def _masses(
    risks: Sequence[Fraction], n: Sequence[int], event: Callable[[Sequence[int]], bool]
) -> Iterator[Fraction]:
    """The probability of each outcome in an event, for models with independent errors."""
    for errors in product(*(range(size + 1) for size in n)):
        mass = Fraction(1)
        for p, size, k in zip(risks, n, errors, strict=True):
            mass *= math.comb(size, k) * p**k * (1 - p) ** (size - k)
        if mass and event(errors):
            yield mass
