"""Parities of Boolean features, and learning them by Gaussian elimination modulo 2.

A parity accepts a point if an odd number of some fixed features are 1. Each example is one linear
equation in the choice of features, so a consistent parity is found in time O(n d**2). All of this
is proved except the running time.

Main results: `class_size`, `sample_size`, `elimination_is_consistent`.
"""

from pacspec.authoring import Count, Expression, Rate, log, sufficient_size, theorem, upper_count
from pacspec.logic import Scope, Term, every
from pacspec.settings import parities as claims
from pacspec.sources import IID, LEARNABILITY

__all__ = ["class_size", "elimination_is_consistent", "sample_size"]

_REALISABLE = "some parity labels every example"


@upper_count("class_size", source=LEARNABILITY, claim=claims.class_size, rises=["d"], role="step")
def class_size(*, d: Count) -> Expression:
    """Parities over d features compute at most this many functions: one for each set of features.

    To allow the negation of a parity, add a feature that is always 1.
    """
    return 2**d


@sufficient_size(
    "n",
    source=LEARNABILITY,
    claim=claims.sample_size,
    assuming=[IID, _REALISABLE],
    rises=["d"],
    falls=["epsilon", "delta"],
    known_as="Parities are PAC learnable",
)
def sample_size(*, d: Count, epsilon: Rate, delta: Rate) -> Expression:
    """With probability at least 1 - delta, every parity consistent with this many examples has
    risk below epsilon.

    >>> sample_size(d=100, epsilon=0.1, delta=0.05)
    724
    """
    return (d * log(2) + log(1 / delta)) / epsilon


@theorem(LEARNABILITY, [_REALISABLE], known_as="Gaussian elimination learns parities")
def elimination_is_consistent(s: Scope) -> Term:
    """After any number of examples that a parity labels, the hypothesis of Gaussian elimination is
    right on all of them, whichever pivots it took."""
    run = claims.any_run(s)
    return every(s.n, lambda i: ~run.errs(s.n, i))
