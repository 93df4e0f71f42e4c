"""Online learning: in each round the learner predicts, and then sees the label or the losses.

Nothing is drawn at random, so each bound holds for every sequence, even an adversary's.
"""

from fractions import Fraction
from itertools import product

from pacspec.authoring import (
    Count,
    Expression,
    Natural,
    Rate,
    lg,
    log,
    misstatement,
    sqrt,
    theorem,
    upper_bound,
    upper_count,
)
from pacspec.logic import Scope, Term
from pacspec.settings import littlestone as trees
from pacspec.settings import online as claims
from pacspec.sources import ONLINE_LEARNING

__all__ = [
    "finite_vc_bounds_mistakes",
    "following_the_leader_has_low_regret",
    "halving",
    "hedge_regret",
    "littlestone",
    "littlestone_adversary",
    "littlestone_below_log",
    "vc_below_littlestone",
    "weighted_majority",
    "winnow",
]

_TREE_DEPTH = "that the recursion in the claim gives the depth of the deepest shattered tree"


@upper_count(
    "mistakes",
    source=ONLINE_LEARNING,
    claim=claims.halving,
    assuming=["a member of the class gives the right label in every round"],
    rises=["class_size"],
    known_as="The halving algorithm's mistake bound",
)
def halving(*, class_size: Count) -> Expression:
    """The majority vote of the members that have not yet erred makes at most this many mistakes.

    >>> halving(class_size=1000)
    9
    """
    return lg(class_size)


@theorem(
    ONLINE_LEARNING,
    known_as="Littlestone's standard optimal algorithm",
    on_paper=_TREE_DEPTH,
)
def littlestone(s: Scope) -> Term:
    """If a member of a finite class gives every label, the standard optimal algorithm makes at
    most as many mistakes as the class's Littlestone dimension."""
    return trees.littlestone(s)


@theorem(
    ONLINE_LEARNING,
    known_as="Littlestone's lower bound on mistakes",
    on_paper=_TREE_DEPTH,
)
def littlestone_adversary(s: Scope) -> Term:
    """For as many rounds as the Littlestone dimension, an adversary can contradict each prediction
    of any learner, and some member of the class still gives all those labels."""
    return trees.littlestone_adversary(s)


@theorem(
    ONLINE_LEARNING,
    known_as="VC dimension is at most Littlestone dimension",
    on_paper=_TREE_DEPTH,
)
def vc_below_littlestone(s: Scope) -> Term:
    """The VC dimension of a finite class is at most its Littlestone dimension."""
    return trees.vc_below_littlestone(s)


@theorem(
    ONLINE_LEARNING,
    known_as="Littlestone dimension of a finite class",
    on_paper=_TREE_DEPTH,
)
def littlestone_below_log(s: Scope) -> Term:
    """The Littlestone dimension of a finite class is at most lg of its size."""
    return trees.littlestone_below_log(s)


@upper_count(
    "mistakes",
    source=ONLINE_LEARNING,
    claim=claims.weighted_majority,
    assuming=["some expert makes at most best_mistakes mistakes"],
    rises=["best_mistakes", "experts"],
    known_as="Littlestone and Warmuth's weighted majority bound",
)
def weighted_majority(*, best_mistakes: Natural, experts: Count, beta: Rate) -> Expression:
    """The vote in which each error multiplies an expert's weight by beta makes at most this many
    mistakes.

    >>> weighted_majority(best_mistakes=10, experts=100, beta=0.5)
    40
    """
    return (best_mistakes * log(1 / beta) + log(experts)) / log(2 / (1 + beta))


@upper_bound(
    "regret",
    source=ONLINE_LEARNING,
    claim=claims.hedge_regret,
    assuming=["each loss lies in [0, 1]", "the rate is sqrt(8 ln(experts)/rounds)"],
    rises=["experts", "rounds"],
    known_as="The regret of Hedge, or exponential (multiplicative) weights",
)
def hedge_regret(*, experts: Count, rounds: Count) -> Expression:
    """Hedge's total loss exceeds that of the best expert by at most this.

    >>> round(hedge_regret(experts=10, rounds=1000), 2)
    33.93
    """
    return sqrt(rounds * log(experts) / 2)


@upper_count(
    "mistakes",
    source=ONLINE_LEARNING,
    claim=claims.winnow,
    assuming=[
        "the d features are 0 or 1, and the label is the disjunction of at most sparsity of them",
        "the weights start at 1, the threshold is d, and a mistake doubles or halves them",
    ],
    rises=["sparsity", "d"],
    known_as="Littlestone's mistake bound for Winnow",
)
def winnow(*, sparsity: Natural, d: Count) -> Expression:
    """Winnow makes at most this many mistakes, in any order of examples.

    >>> winnow(sparsity=3, d=1024)
    101
    """
    return 2 + 3 * sparsity * (1 + lg(d))


@misstatement(None, corrected_by=littlestone_adversary)
def finite_vc_bounds_mistakes() -> bool:
    """A class of finite VC dimension can be learnt online with a bounded number of mistakes.

    Thresholds on [0, 1] have VC dimension 1. An adversary shows the midpoint of the thresholds
    that are left, and contradicts the prediction. Whatever is predicted, half of them remain, so
    this never ends. Here each of the 1,024 ways to predict for ten rounds errs in all ten.
    """

    def is_always_wrong(predictions: tuple[bool, ...]) -> bool:
        low, high, shown = Fraction(0), Fraction(1), []
        for is_positive in predictions:
            shown.append(x := (low + high) / 2)
            low, high = (x, high) if is_positive else (low, x)
        return all((x >= high) != said for x, said in zip(shown, predictions, strict=True))

    return not all(map(is_always_wrong, product((False, True), repeat=10)))


@misstatement(None, corrected_by=hedge_regret)
def following_the_leader_has_low_regret() -> bool:
    """Following the expert with the least loss so far has a regret that is sublinear in the rounds.

    Two experts lose (1/2, 0), and then (0, 1) and (1, 0) in turn. After the first round the leader
    always loses 1, so the regret is about half the rounds: 500 in 1,000, where Hedge's is below 19.
    """
    rounds, own = 1000, Fraction(0)
    totals = [Fraction(0), Fraction(0)]
    for t in range(rounds):
        losses = [Fraction(1 - t % 2) if t else Fraction(1, 2), Fraction(t % 2)]
        own += losses[totals.index(min(totals))]
        totals = [total + loss for total, loss in zip(totals, losses, strict=True)]
    return own - min(totals) < rounds / 2
