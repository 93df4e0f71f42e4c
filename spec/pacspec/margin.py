"""The margin bound: a linear classifier's error rate, from the examples near its boundary."""

from pacspec import linear, rademacher
from pacspec.authoring import Count, Expression, Natural, NonNegative, Positive, Rate, upper_bound
from pacspec.settings import margin as claims
from pacspec.sources import IID, NOTES

__all__ = ["risk"]


@upper_bound(
    "risk",
    source=NOTES.at("Theorem 1 with Lemmas 2 and 3, sharpened, for the ramp loss"),
    claim=claims.margin_bound,
    assuming=[
        IID,
        "radius/margin is fixed before the examples are seen, or is chosen from a grid with delta "
        "divided by a union bound (linear.grid_delta)",
        "the weights have Euclidean norm at most radius",
        "with an intercept, it is one of the weights and its constant feature is in frobenius_norm",
    ],
    given=["margin_errors <= n"],
    rises=["margin_errors", "radius", "frobenius_norm"],
    falls=["n", "margin", "delta"],
    trivial="1",
    known_as="The margin bound",
)
def risk(
    *,
    margin_errors: Natural,
    n: Count,
    radius: Positive,
    frobenius_norm: NonNegative,
    margin: Positive,
    delta: Rate,
) -> Expression:
    """With probability at least 1 - delta, every w in the ball has Pr(y <w, x> <= 0) at most this,
    given the number of examples with y <w, x> below the margin. The labels y are -1 and 1.

    The proof uses the ramp loss, which lies between the indicators of those two events. It is
    bounded whatever the features are, so only the norm of the features in the sample is needed,
    and no bound on those of new examples.

    >>> risk(margin_errors=50, n=10000, radius=2, frobenius_norm=100, margin=1, delta=0.05)
    0.08171620246021226
    """
    of_scores = linear.sharp_l2_rademacher.term(radius=radius, frobenius_norm=frobenius_norm, n=n)
    of_ramps = rademacher.contraction.term(lipschitz=1 / margin, rademacher=of_scores)
    c = rademacher.centred_loss_bound.term(width=1)
    gap = rademacher.sharp_empirical_gap.term(rademacher=of_ramps, c=c, n=n, delta=delta)
    return margin_errors / n + gap
