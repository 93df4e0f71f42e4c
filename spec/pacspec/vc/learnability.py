"""The fundamental theorem of statistical learning, as the chain of statements that make it.

A finite VC dimension gives uniform convergence. That makes every ERM an agnostic learner, and so a
realisable one. A class that shatters 2n points is not learnt from n examples, so a class of
infinite VC dimension is not learnt from any number. With noisy labels, every learner needs of the
order of (vc + ln(1/delta))/epsilon**2 examples.
"""

from pacspec.authoring import (
    Count,
    Expression,
    Natural,
    Rate,
    log,
    maximum,
    necessary_size,
    sufficient_size,
    theorem,
)
from pacspec.logic import POINTS, LabelTable, Scope, Term, every, lift
from pacspec.settings import agnostic_lower_bound, vc_lower_bounds
from pacspec.settings import vc as claims
from pacspec.settings.classifiers import has_a_target, with_confidence
from pacspec.sources import AGNOSTIC, LEARNABILITY, REALISABLE, SHALEV_SHWARTZ, ZERO_ONE_LOSS
from pacspec.vc.counting import AT_MOST_VC

__all__ = [
    "agnostic_necessary_size",
    "agnostic_sample_size",
    "erm_learns_a_target",
    "no_free_lunch",
    "shattering_prevents_learning",
    "uniform_sample_size",
]

_FUNDAMENTAL = SHALEV_SHWARTZ.at("Theorem 6.7, with constants derived here")


@sufficient_size(
    "n",
    source=_FUNDAMENTAL,
    claim=claims.uniform_sample_size,
    assuming=[*AGNOSTIC, AT_MOST_VC, ZERO_ONE_LOSS],
    rises=["vc"],
    falls=["epsilon", "delta"],
    known_as="The fundamental theorem of PAC learning, uniform convergence",
)
def uniform_sample_size(*, vc: Natural, epsilon: Rate, delta: Rate) -> Expression:
    """With probability at least 1 - delta, every hypothesis has an empirical risk on this many
    examples that is within epsilon of its risk.

    It is a closed form for an n that brings vc.sharp_deviation down to epsilon. Solving that bound
    for n gives a smaller one.

    >>> uniform_sample_size(vc=10, epsilon=0.1, delta=0.05)
    32918
    """
    return 5 / epsilon**2 * (vc * log(5 / epsilon**2) + log(2 / delta))


@sufficient_size(
    "n",
    source=_FUNDAMENTAL,
    claim=claims.agnostic_sample_size,
    assuming=[*AGNOSTIC, AT_MOST_VC, ZERO_ONE_LOSS],
    rises=["vc"],
    falls=["epsilon", "delta"],
    known_as="The fundamental theorem of PAC learning, ERM is an agnostic learner",
)
def agnostic_sample_size(*, vc: Natural, epsilon: Rate, delta: Rate) -> Expression:
    """With probability at least 1 - delta, an ERM on this many examples has a risk at most epsilon
    above that of any one fixed hypothesis of the class, such as the best.

    It is vc.uniform_sample_size at epsilon/2. The labels may be noisy.
    """
    return uniform_sample_size.term(vc=vc, epsilon=epsilon / 2, delta=delta)


@theorem(
    _FUNDAMENTAL,
    [*REALISABLE, AT_MOST_VC],
    known_as="The fundamental theorem of PAC learning, ERM is a PAC learner",
)
def erm_learns_a_target(s: Scope) -> Term:
    """If the class holds the target, then with probability at least 1 - delta an ERM on
    vc.agnostic_sample_size examples has a risk of at most epsilon.

    An ERM makes no more errors than the target. This is a link in the chain, and not the size to
    use: vc.sample_size is of order 1/epsilon, up to a logarithm.
    """
    s.arguments(agnostic_sample_size)
    s.given(s.whole("n", 10**9) >= s.formula(agnostic_sample_size), "is_enough")
    members = claims.class_of_bounded_dimension(s, s.any_class("k"))
    has_a_target(s)

    def is_good(h: Term) -> Term:
        does_well = members.errors(h) <= members.errors(s.target)
        return lift(does_well >> (members.risk(h) <= s.epsilon))

    return with_confidence(s, every(s.k, is_good))


@theorem(SHALEV_SHWARTZ.at("Theorem 5.1"), known_as="The no-free-lunch theorem")
def no_free_lunch(s: Scope) -> Term:
    """Let the distribution be uniform on at least 2n points. For any learner from n examples, some
    labelling of the points gives it a risk of at least 1/8 with probability above 1/7.

    The learner may toss coins.
    """
    vc_lower_bounds.half_the_points(s)
    return vc_lower_bounds.fails_on_some_labelling(s)


@theorem(
    _FUNDAMENTAL,
    known_as="The fundamental theorem of PAC learning, a finite VC dimension is necessary",
)
def shattering_prevents_learning(s: Scope) -> Term:
    """Let the distribution be uniform on at least 2n points that the class shatters. For any
    learner from n examples, some target in the class gives it a risk of at least 1/8 with
    probability above 1/7.

    The learner may answer outside the class, and may toss coins.
    """
    vc_lower_bounds.half_the_points(s)
    table = LabelTable(
        s.any_class("k", 4), POINTS, s.function("label(h, x)", lambda h, x: h >> x & 1)
    )
    s.given(table.is_shattered(), "shatters")
    return vc_lower_bounds.fails_on_some_target(s)


@necessary_size(
    "n",
    source=LEARNABILITY,
    claim=agnostic_lower_bound.necessary_size,
    assuming=["the class has VC dimension at least vc"],
    given=["epsilon <= 1/32", "delta <= 1/100"],
    rises=["vc"],
    falls=["epsilon", "delta"],
    known_as="The fundamental theorem of PAC learning, agnostic lower bound",
)
def agnostic_necessary_size(*, vc: Count, epsilon: Rate, delta: Rate) -> Expression:
    """With fewer examples than this, every learner has a risk at least epsilon above that of some
    hypothesis in the class with probability above delta, for some distribution with noisy labels.

    The learner may answer outside the class, and may toss coins.

    >>> agnostic_necessary_size(vc=1000, epsilon=0.02, delta=0.01)
    17858
    """
    return maximum(vc / (140 * epsilon**2), (1 - epsilon**2) / epsilon**2 * log(1 / (4 * delta)))
