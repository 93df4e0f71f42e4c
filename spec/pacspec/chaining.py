"""Chaining: a set is approximated at ever finer scales, and each scale is bounded separately.

Main results: `dudley`, and `deviation`, which is uniform convergence with no logarithm of n.
"""

from pacspec.authoring import Count, Expression, Rate, log, sqrt, theorem, upper_bound
from pacspec.logic import Scope, Term
from pacspec.settings import chaining as claims
from pacspec.settings.vc import uniform_deviation
from pacspec.sources import AGNOSTIC, SHALEV_SHWARTZ, ZERO_ONE_LOSS

__all__ = ["deviation", "dudley"]


@theorem(
    SHALEV_SHWARTZ.at("Lemma 27.4, about the origin and with 3 sqrt(2) for 6"),
    known_as="Dudley's chaining bound",
)
def dudley(s: Scope) -> Term:
    """Let no vector of a set be longer than the radius, and for each j below `scales` let size(j)
    balls of radius/2^(j + 1) cover the set. Then its Rademacher complexity is at most
    radius/(2^scales sqrt(n)), plus 3 radius/n times the sum of sqrt(2 ln size(j))/2^(j + 1)."""
    return claims.dudley(s)


@upper_bound(
    "deviation",
    source=SHALEV_SHWARTZ.at("by the method of Section 27.2; the constant is that of our proof"),
    claim=uniform_deviation,
    assuming=[*AGNOSTIC, "the class has VC dimension at most vc", ZERO_ONE_LOSS],
    rises=["vc"],
    falls=["n", "delta"],
    trivial="1",
    known_as="Uniform convergence at the optimal rate, by chaining",
)
def deviation(*, vc: Count, n: Count, delta: Rate) -> Expression:
    """With probability at least 1 - delta, every hypothesis has an empirical risk within this
    distance of its risk.

    It has no logarithm of n, but its constant is large: vc.sharp_deviation is smaller
    unless n/vc is above 10**48.

    >>> round(deviation(vc=10, n=10**6, delta=0.05), 3)
    0.049
    """
    return 15 * sqrt(vc / n) + sqrt(log(2 / delta) / (2 * n))
