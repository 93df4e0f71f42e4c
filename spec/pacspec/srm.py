"""Structural risk minimisation: each hypothesis gets its own share of delta, fixed beforehand.

The shares are weights that sum to at most 1. By Kraft's inequality, a prefix code gives such
weights, 2**-bits, so a hypothesis with a short description has a small deviation.

Main results: `deviation`, `kraft`, `mdl_deviation`.
"""

import math
from fractions import Fraction

from pacspec.authoring import (
    Count,
    Expression,
    Natural,
    Positive,
    Rate,
    log,
    misstatement,
    sqrt,
    theorem,
    upper_bound,
)
from pacspec.logic import Scope, Term, total
from pacspec.settings import srm as claims
from pacspec.sources import IID, SHALEV_SHWARTZ

__all__ = [
    "any_code_will_do",
    "deviation",
    "kraft",
    "mdl_deviation",
    "weights_may_follow_the_sample",
]

_UNIT_LOSSES = (IID, "every loss lies between 0 and 1")
_COUNTABLE = "the step from finite classes to countable ones"


@upper_bound(
    "shortfall",
    source=SHALEV_SHWARTZ.at("Section 7.3, on one side"),
    claim=claims.deviation,
    assuming=[*_UNIT_LOSSES, "the weights sum to at most 1, and are fixed before the examples"],
    given=["weight <= 1"],
    falls=["weight", "n", "delta"],
    trivial="1",
    known_as="The weighted union bound of structural risk minimisation",
    on_paper=_COUNTABLE,
)
def deviation(*, weight: Positive, n: Count, delta: Rate) -> Expression:
    """With probability at least 1 - delta, the risk of every hypothesis exceeds its empirical risk
    by at most this, at its own weight.

    What is proved is this for any finite number of hypotheses. A countable class fails only if some
    finite part of it does, so it has the same bound; that last step is not machine-checked.

    >>> round(deviation(weight=0.001, n=1000, delta=0.05), 4)
    0.0704
    """
    return sqrt(log(1 / (weight * delta)) / (2 * n))


@theorem(SHALEV_SHWARTZ.at("Lemma 7.6"), known_as="Kraft's inequality")
def kraft(s: Scope) -> Term:
    """Over any finite number of words of a prefix-free code, the sum of 2**-length is at most 1."""
    code = claims.prefix_code(s, claims.any_size(s))
    return total(s.k, lambda h: 2 ** -code.length(h)) <= 1


@upper_bound(
    "shortfall",
    source=SHALEV_SHWARTZ.at("Theorem 7.7, on one side and with ln 2 kept"),
    claim=claims.description_length,
    assuming=[*_UNIT_LOSSES, "the code is prefix-free, and is fixed before the examples"],
    rises=["bits"],
    falls=["n", "delta"],
    trivial="1",
    known_as="Minimum description length (MDL)",
    on_paper=_COUNTABLE,
)
def mdl_deviation(*, bits: Natural, n: Count, delta: Rate) -> Expression:
    """With probability at least 1 - delta, the risk of every hypothesis exceeds its empirical risk
    by at most this, at the number of bits in its own description.

    It is srm.deviation at the weight 2**-bits, and is likewise proved for any finite number of
    hypotheses.

    >>> round(mdl_deviation(bits=100, n=10_000, delta=0.05), 4)
    0.0601
    """
    return sqrt((bits * log(2) + log(1 / delta)) / (2 * n))


def _guess_looks_better(n: int, by: float) -> Fraction:
    """The chance that a fair coin's empirical risk is more than this far below 1/2."""
    counts = (k for k in range(n) if Fraction(1, 2) - Fraction(k, n) > Fraction(by))
    return Fraction(sum(math.comb(n, k) for k in counts), 2**n)


@misstatement(None, corrected_by=mdl_deviation)
def any_code_will_do() -> bool:
    """The MDL bound holds for any code that gives different hypotheses different words.

    Give each word of at most 30 bits to a hypothesis that guesses, independently of the others. At
    n = 200 and delta = 0.05, one of them breaks its bound with probability above 0.08.
    """
    n, delta = 200, Fraction(1, 20)
    expected = sum(
        2**bits * _guess_looks_better(n, mdl_deviation(bits=bits, n=n, delta=delta))
        for bits in range(31)
    )
    # Of independent events with this expected number, one happens with at least this chance.
    return bool(expected / (1 + expected) <= Fraction(8, 100))


@misstatement(None, corrected_by=deviation)
def weights_may_follow_the_sample() -> bool:
    """The weights may be chosen after the sample is seen, so long as they sum to at most 1.

    Of 1000 hypotheses that guess independently, give the weight 1/2 to the one with the fewest
    errors. At n = 10 and delta = 0.05, it breaks its bound with probability above 0.6.
    """
    each = _guess_looks_better(10, deviation(weight=0.5, n=10, delta=0.05))
    return 1 - (1 - each) ** 1000 <= Fraction(6, 10)
