"""Concentration: how far the mean of independent values strays from their expectation.

Main results: `hoeffding`, `bernstein`, `chernoff`, and `markov`, `chebyshev` and `ville`.
"""

from fractions import Fraction

from pacspec.authoring import (
    Count,
    Expression,
    NonNegative,
    Positive,
    Rate,
    exp,
    kl,
    log,
    misstatement,
    sqrt,
    upper_bound,
)
from pacspec.settings import concentration as claims
from pacspec.sources import IID, SHALEV_SHWARTZ, VILLE

__all__ = [
    "bernstein",
    "chebyshev",
    "chernoff",
    "hoeffding",
    "markov",
    "variance_from_the_sample",
    "ville",
]

_APPENDIX = SHALEV_SHWARTZ.at("Appendix B")
_IN_THE_UNIT_INTERVAL = "every value lies in [0, 1]"
_TRUE_VARIANCE = "variance is at least the true variance of one value"


@upper_bound(
    "value",
    source=_APPENDIX,
    claim=claims.markov,
    known_as="Markov's inequality",
    assuming=["the value is never negative, and its expectation is at most mean"],
    rises=["mean"],
    falls=["delta"],
)
def markov(*, mean: Positive, delta: Rate) -> Expression:
    """With probability at least 1 - delta, a value that is never negative is at most this."""
    return mean / delta


@upper_bound(
    "distance",
    source=_APPENDIX,
    claim=claims.chebyshev,
    known_as="Chebyshev's inequality",
    assuming=[IID, _TRUE_VARIANCE],
    rises=["variance"],
    falls=["n", "delta"],
)
def chebyshev(*, variance: Positive, n: Count, delta: Rate) -> Expression:
    """With probability at least 1 - delta, the mean of n values is within this distance of their
    expectation. The values need no bound."""
    return sqrt(variance / (n * delta))


@upper_bound(
    "failure_probability",
    source=_APPENDIX.at("Appendix B, before the exponent is relaxed"),
    claim=claims.chernoff,
    known_as="The Chernoff-Hoeffding bound",
    assuming=[IID, _IN_THE_UNIT_INTERVAL, "their expectation is at least mean"],
    given=["observed <= mean"],
    rises=["observed"],
    falls=["mean", "n"],
    trivial="1",
)
def chernoff(*, observed: Rate, mean: Rate, n: Count) -> Expression:
    """The mean of n values in [0, 1] is at most `observed` with at most this probability.

    For the upper tail, apply it to 1 minus each value.

    >>> round(chernoff(observed=0.4, mean=0.5, n=100), 4)
    0.1335
    """
    return exp(-n * kl(observed, mean))


@upper_bound(
    "shortfall",
    source=_APPENDIX,
    claim=claims.hoeffding,
    known_as="Hoeffding's inequality",
    assuming=[IID, _IN_THE_UNIT_INTERVAL],
    falls=["n", "delta"],
    trivial="1",
)
def hoeffding(*, n: Count, delta: Rate) -> Expression:
    """With probability at least 1 - delta, the expectation of a value in [0, 1] exceeds the mean of
    n of them by at most this.

    >>> round(hoeffding(n=1000, delta=0.05), 4)
    0.0387
    """
    return sqrt(log(1 / delta) / (2 * n))


@upper_bound(
    "shortfall",
    source=_APPENDIX,
    claim=claims.bernstein,
    known_as="Bernstein's inequality",
    assuming=[IID, _IN_THE_UNIT_INTERVAL, _TRUE_VARIANCE],
    rises=["variance"],
    falls=["n", "delta"],
    trivial="1",
)
def bernstein(*, variance: NonNegative, n: Count, delta: Rate) -> Expression:
    """With probability at least 1 - delta, the expectation of a value in [0, 1] exceeds the mean of
    n of them by at most this, given a bound on the true variance.

    Where the variance is not known, means.upper adapts to it.

    >>> round(bernstein(variance=0.01, n=1000, delta=0.05), 4)
    0.0097
    """
    return sqrt(2 * variance * log(1 / delta) / n) + 2 * log(1 / delta) / (3 * n)


@misstatement(None, corrected_by=bernstein)
def variance_from_the_sample() -> bool:
    """concentration.bernstein holds with the variance of the sample.

    Let a value be 1 with probability 1/40, and otherwise 0. With probability 0.079, 100 of them
    are all 0, and then delta = 0.05 promises a mean of at most 0.02.
    """
    mean, n, delta = Fraction(1, 40), 100, Fraction(1, 20)
    return mean <= bernstein(variance=0, n=n, delta=delta) or (1 - mean) ** n <= delta


@upper_bound(
    "wealth",
    source=VILLE,
    claim=claims.ville,
    known_as="Ville's inequality",
    assuming=[
        "the draws are independent, and from one distribution",
        "the wealth starts at 1, and each draw multiplies it by a gain",
        "each gain is never negative, and is at most 1 on average given the earlier draws",
    ],
    falls=["delta"],
)
def ville(*, delta: Rate) -> Expression:
    """With probability at least 1 - delta, such a wealth exceeds this at none of the first n
    steps, for any n, and however each bet depends on the past.

    The claim asks that the gains be bounded. The inequality for every nonnegative supermartingale
    is more general, and is not stated here.
    """
    return 1 / delta
