"""Shattering, the growth function and the VC dimension, and the sample sizes that they decide.

Learning a class of finite VC dimension takes Theta((vc + ln(1/delta))/epsilon) examples: the lower
bounds hold for every learner, and a majority vote attains the order (`majority.sample_size`).

Main results: `growth`, `sample_size`, `sharp_deviation`, `risk`, `necessary_sample_size` and
`optimal_sample_size`. The topics `halfspaces`, `boxes` and `networks` apply two of them to their
own classes, as `vc_sample_size` and `vc_deviation`. Dimensions and growth are in `counting`, and
the fundamental theorem is in `learnability`.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TypeVar

from pacspec.authoring import (
    Count,
    Expression,
    Natural,
    Rate,
    lg,
    log,
    maximum,
    misstatement,
    necessary_size,
    sqrt,
    sufficient_size,
    upper_bound,
)
from pacspec.core.special import GhostInverse, ghost_size
from pacspec.settings import vc as claims
from pacspec.settings import vc_lower_bounds
from pacspec.sources import (
    AGNOSTIC,
    BLUMER,
    EHRENFEUCHT,
    HANNEKE,
    LEBOEUF,
    REALISABLE,
    SHALEV_SHWARTZ,
    SLIDES,
    VAPNIK_CHERVONENKIS,
    ZERO_ONE_LOSS,
)
from pacspec.vc import counting as counting
from pacspec.vc import learnability as learnability
from pacspec.vc.counting import (
    AT_MOST_VC,
    dimension_is_about_log_size,
    exponential_growth,
    finite_class_dimension,
    growth,
    halfspace_dimension,
    homogeneous_dichotomies,
    homogeneous_halfspace_dimension,
    separable_labellings,
)
from pacspec.vc.definitions import dimension, growth_function, labellings, shatters
from pacspec.vc.learnability import (
    agnostic_necessary_size,
    agnostic_sample_size,
    erm_learns_a_target,
    no_free_lunch,
    shattering_prevents_learning,
    uniform_sample_size,
)

__all__ = [
    "agnostic_necessary_size",
    "agnostic_sample_size",
    "deviation",
    "dimension",
    "dimension_is_about_log_size",
    "erm_learns_a_target",
    "exponential_growth",
    "failure_probability",
    "finite_class_dimension",
    "growth",
    "growth_function",
    "halfspace_dimension",
    "hanneke_subsamples",
    "homogeneous_dichotomies",
    "homogeneous_halfspace_dimension",
    "labellings",
    "necessary_for_confidence",
    "necessary_for_dimension",
    "necessary_sample_size",
    "no_free_lunch",
    "optimal_sample_size",
    "proper_learners_are_optimal",
    "risk",
    "sample_size",
    "separable_labellings",
    "sharp_deviation",
    "shattering_prevents_learning",
    "shatters",
    "uniform_sample_size",
]

X = TypeVar("X")

_AT_LEAST_VC = "the class has VC dimension at least vc"
_THREE_CONCEPTS = "the class has at least three concepts"
_SMALL_RATES = ("vc >= 2", "epsilon <= 1/8", "delta <= 1/100")


@upper_bound(
    "failure_probability",
    source=BLUMER,
    claim=claims.consistent_failure_bound,
    assuming=[*REALISABLE, AT_MOST_VC],
    given=["n >= 8/epsilon"],
    rises=["vc"],
    falls=["epsilon"],
    trivial="1",
    known_as="The ε-net theorem",
)
def failure_probability(*, vc: Natural, epsilon: Rate, n: Count) -> Expression:
    """This bounds the chance that some hypothesis consistent with n examples has risk above
    epsilon.

    It may rise with n before it falls.
    """
    return 2 * growth.term(vc=vc, n=2 * n) * 2 ** (-epsilon * n / 2)


@sufficient_size(
    "n",
    source=BLUMER,
    claim=claims.consistent_sample_size,
    assuming=[*REALISABLE, AT_MOST_VC],
    rises=["vc"],
    falls=["epsilon", "delta"],
    known_as="The sample size of Blumer, Ehrenfeucht, Haussler and Warmuth",
)
def sample_size(*, vc: Count, epsilon: Rate, delta: Rate) -> Expression:
    """With probability at least 1 - delta, every hypothesis consistent with this many examples has
    risk at most epsilon.

    >>> sample_size(vc=10, epsilon=0.1, delta=0.05)
    5618
    """
    return maximum(4 / epsilon * lg(2 / delta), 8 * vc / epsilon * lg(13 / epsilon))


@upper_bound(
    "deviation",
    source=VAPNIK_CHERVONENKIS.at("Theorem 2"),
    claim=claims.uniform_deviation,
    assuming=[*AGNOSTIC, AT_MOST_VC, ZERO_ONE_LOSS],
    rises=["vc"],
    falls=["n", "delta"],
    trivial="1",
    known_as="The Vapnik-Chervonenkis inequality",
)
def deviation(*, vc: Natural, n: Count, delta: Rate) -> Expression:
    """With probability at least 1 - delta, every hypothesis has an empirical risk within this
    distance of its risk.

    The theorem asks for n >= 2/deviation**2, which this value always satisfies.
    """
    return sqrt(8 / n * log(4 * growth.term(vc=vc, n=2 * n) / delta))


@upper_bound(
    "deviation",
    source=SHALEV_SHWARTZ.at("Section 28.1, with the loss centred and Sauer's exact count"),
    claim=claims.uniform_deviation,
    assuming=[*AGNOSTIC, AT_MOST_VC, ZERO_ONE_LOSS],
    rises=["vc"],
    falls=["n", "delta"],
    trivial="1",
    known_as="The Vapnik-Chervonenkis inequality, sharpened",
)
def sharp_deviation(*, vc: Natural, n: Count, delta: Rate) -> Expression:
    """With probability at least 1 - delta, every hypothesis has an empirical risk within this
    distance of its risk.

    It is rademacher.expected_gap on each side, for the loss less 1/2, with Massart's lemma for the
    labellings of the sample. It is about half of vc.deviation, and never larger.

    >>> round(sharp_deviation(vc=10, n=1000, delta=0.05), 3)
    0.371
    """
    labellings = growth.term(vc=vc, n=n)
    return sqrt(2 * log(labellings) / n) + sqrt(log(2 / delta) / (2 * n))


@upper_bound(
    "risk",
    source=LEBOEUF.at("Theorem 5"),
    assuming=[*AGNOSTIC, AT_MOST_VC, ZERO_ONE_LOSS],
    given=["errors <= n"],
    rises=["errors", "vc"],
    falls=["n", "delta"],
    roughly=["vc", "n", "delta"],
    trivial="1",
    claim=claims.risk_bound,
    known_as="The hypergeometric tail bound for a VC class",
)
def risk(*, errors: Natural, n: Count, vc: Natural, delta: Rate) -> Expression:
    """With probability at least 1 - delta, every hypothesis of the class has a risk of at most
    this, given its errors on n training examples.

    It is the largest error rate on n' ghost examples that a hypergeometric tail cannot rule out. A
    fixed rule tunes n' on n, vc and delta, never on the errors. As n' >= n, that rate is at least
    1/n', which the theorem asks. Whole counts make the bound only roughly monotone in those three.

    >>> risk(errors=0, n=1000, vc=10, delta=0.05)
    0.0801384451544196
    """
    ghosts = ghost_size(n, vc, delta)
    return GhostInverse(errors, n, ghosts, delta / (4 * growth.term(vc=vc, n=n + ghosts)))


@necessary_size(
    "n",
    source=EHRENFEUCHT.at("Theorem 1"),
    claim=vc_lower_bounds.necessary_for_dimension,
    assuming=[_AT_LEAST_VC],
    given=_SMALL_RATES,
    rises=["vc"],
    falls=["epsilon", "delta"],
    known_as="The lower bound of Ehrenfeucht, Haussler, Kearns and Valiant",
)
def necessary_for_dimension(*, vc: Count, epsilon: Rate, delta: Rate) -> Expression:
    """With fewer examples than this, every learner has risk at least epsilon with probability
    above delta, for some target in the class and some distribution.

    The learner may answer outside the class, and may toss coins.
    """
    return (vc - 1) / (32 * epsilon)


@necessary_size(
    "n",
    source=BLUMER.at("by the argument for its lower bound"),
    claim=vc_lower_bounds.necessary_for_confidence,
    assuming=["two hypotheses of the class agree on one point and differ on another"],
    given=["delta < 1/2"],
    falls=["epsilon", "delta"],
    known_as="The lower bound in the confidence",
)
def necessary_for_confidence(*, epsilon: Rate, delta: Rate) -> Expression:
    """With fewer examples than this, every learner has risk at least epsilon with probability
    above delta, for some target in the class and some distribution.

    Any class of three or more hypotheses has two such. If the point on which they differ has
    probability epsilon and goes unseen, the learner can only guess. The learner may answer outside
    the class, and may toss coins.
    """
    return log(1 / (2 * delta)) / -log(1 - epsilon)


@necessary_size(
    "n",
    source=EHRENFEUCHT.at("Theorem 1, with the bound for confidence"),
    claim=vc_lower_bounds.necessary_sample_size,
    assuming=[_AT_LEAST_VC],
    given=_SMALL_RATES,
    rises=["vc"],
    falls=["epsilon", "delta"],
    known_as="The fundamental theorem of PAC learning, lower bound",
)
def necessary_sample_size(*, vc: Count, epsilon: Rate, delta: Rate) -> Expression:
    """With fewer examples than this, every learner has risk at least epsilon with probability
    above delta, for some target in the class and some distribution.

    The learner may answer outside the class, and may toss coins.
    """
    return maximum(
        necessary_for_dimension.term(vc=vc, epsilon=epsilon, delta=delta),
        necessary_for_confidence.term(epsilon=epsilon, delta=delta),
    )


@sufficient_size(
    "n",
    source=HANNEKE.at("proof of Theorem 2"),
    assuming=[*REALISABLE, AT_MOST_VC, _THREE_CONCEPTS, "the learner is Hanneke's majority vote"],
    rises=["vc"],
    falls=["epsilon", "delta"],
    claim=claims.majority_vote_sample_size,
    known_as="Hanneke's optimal sample complexity",
)
def optimal_sample_size(*, vc: Count, epsilon: Rate, delta: Rate) -> Expression:
    """With probability at least 1 - delta, a majority vote of consistent hypotheses on overlapping
    parts of this many examples has risk at most epsilon.

    The order is optimal and the constant is not: vc.sample_size is far smaller at usual rates.
    Learners that must answer inside the class cannot always attain this order. This bound is only
    cited; majority.sample_size has the same order, for another vote, and is proved.
    """
    return 1800 / epsilon * (vc + log(18 / delta))


def hanneke_subsamples(rows: Sequence[X], kept: Sequence[X] = ()) -> Iterator[list[X]]:
    """The parts of a sample on which the voters of `optimal_sample_size` are trained.

    >>> list(hanneke_subsamples("abcd"))
    [['a', 'c', 'd'], ['a', 'b', 'd'], ['a', 'b', 'c']]
    """
    quarter = len(rows) // 4
    if quarter == 0:
        yield [*rows, *kept]
        return
    head = len(rows) - 3 * quarter
    blocks = [rows[start : start + quarter] for start in range(head, len(rows), quarter)]
    for first, second in ((1, 2), (0, 2), (0, 1)):
        yield from hanneke_subsamples(rows[:head], [*blocks[first], *blocks[second], *kept])


def _singleton_success(points: int, n: int) -> Fraction:
    """The chance that the best proper learner names a target that the n examples all miss.

    It can only guess among the target and the U points unseen, so this is E 1/(U + 1), written
    out by inclusion-exclusion.
    """
    ways = sum(
        (-1) ** j * math.comb(points + 1, j + 1) * (points - j) ** n for j in range(points + 1)
    )
    return Fraction(ways, (points + 1) * points**n)


@misstatement(
    SLIDES.at('"Learning Theorem", where "The Learning Problem" asks for an answer in the class'),
    corrected_by=optimal_sample_size,
)
def proper_learners_are_optimal() -> bool:
    """Theta((vc + ln(1/delta))/epsilon) examples suffice for a learner that answers in the class.

    Take singletons on N + 1 points, uniform off the target, with epsilon = 1/N and delta = 1/2.
    The order would be N. The best such learner needs 19, 415 and 6442 examples at N = 10, 100 and
    1000, which grows as N ln N.
    """
    needed = {10: 19, 100: 415, 1000: 6442}
    is_exact = all(
        _singleton_success(points, n - 1) < Fraction(1, 2) <= _singleton_success(points, n)
        for points, n in needed.items()
    )
    return not is_exact
