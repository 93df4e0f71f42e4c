"""Convex learning: projected gradient descent, and the stability that regularisation brings.

The loss is convex and Lipschitz in the weights, as the hinge and logistic losses of a linear
predictor are. No bound depends on the number of features. None holds for a network's loss.

Main results: `online_regret`, `sgd_excess_risk` and `stability`.
"""

from pacspec.authoring import Count, Expression, Positive, sqrt, upper_bound
from pacspec.settings import convex as claims
from pacspec.sources import IID, SHALEV_SHWARTZ

__all__ = ["online_regret", "sgd_excess_risk", "stability"]

_CONVEX = "each loss is convex in the weights"
_BOUNDED = "the loss is bounded at the weights that can arise, over all possible examples"
_SHORT_GRADIENTS = "each subgradient has Euclidean norm at most lipschitz"
_FORMAL_PREMISES = "that a convex, Lipschitz loss meets the premises of the formal claim"
_RHO = {"lipschitz": r"\rho"}


@upper_bound(
    "regret",
    source=SHALEV_SHWARTZ.at("Theorem 21.15"),
    claim=claims.online_regret,
    assuming=[
        _CONVEX,
        _SHORT_GRADIENTS,
        "the weights start at 0, and the step is radius/(lipschitz*sqrt(rounds))",
    ],
    rises=["radius", "lipschitz", "rounds"],
    notation=_RHO,
    known_as="Zinkevich's regret bound for online gradient descent",
    on_paper=_FORMAL_PREMISES,
)
def online_regret(*, radius: Positive, lipschitz: Positive, rounds: Count) -> Expression:
    """The total loss of projected gradient descent exceeds that of any fixed weights in the ball
    by at most this, on any sequence of losses.

    >>> online_regret(radius=2, lipschitz=1, rounds=10000)
    200.0
    """
    return radius * lipschitz * sqrt(rounds)


@upper_bound(
    "mean_excess_risk",
    source=SHALEV_SHWARTZ.at("Section 14.5"),
    claim=claims.sgd_excess_risk,
    assuming=[
        IID,
        _CONVEX,
        _BOUNDED,
        f"{_SHORT_GRADIENTS}, for every possible example, seen or not",
        "the weights start at 0, and the step is radius/(lipschitz*sqrt(n))",
        "each example is used for one step only",
    ],
    rises=["radius", "lipschitz"],
    falls=["n"],
    notation=_RHO,
    known_as="Stochastic gradient descent (SGD), by online-to-batch conversion",
    on_paper=_FORMAL_PREMISES,
)
def sgd_excess_risk(*, radius: Positive, lipschitz: Positive, n: Count) -> Expression:
    """After one pass of projected SGD, the risk of the average iterate exceeds that of any fixed
    weights in the ball by at most this, on average over samples.

    Convexity is asked only at the weights that can arise, so the loss may be cut off elsewhere.

    >>> sgd_excess_risk.solve("n", at_most=0.01, radius=2, lipschitz=1).value
    40000
    """
    return online_regret.term(radius=radius, lipschitz=lipschitz, rounds=n) / n


@upper_bound(
    "mean_overfit",
    source=SHALEV_SHWARTZ.at("Corollary 13.6"),
    claim=claims.stability,
    assuming=[
        IID,
        _CONVEX,
        _BOUNDED,
        "each loss is Lipschitz in the weights, for every possible example, seen or not",
        "regularisation is fixed before the examples are seen",
    ],
    rises=["lipschitz"],
    falls=["regularisation", "n"],
    notation=_RHO,
    known_as="Stability of Tikhonov regularisation",
    on_paper=_FORMAL_PREMISES,
)
def stability(*, lipschitz: Positive, regularisation: Positive, n: Count) -> Expression:
    """The weights w that minimise the empirical risk plus regularisation*|w|**2 have a risk at most
    this far above their empirical risk, on average over samples.

    Convexity is asked only at the weights that can arise, so the loss may be cut off elsewhere.

    >>> stability(lipschitz=1, regularisation=0.01, n=10000)
    0.02
    """
    return 2 * lipschitz**2 / (regularisation * n)
