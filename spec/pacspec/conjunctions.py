"""Conjunctions of Boolean literals, and learning them by elimination.

Start from the AND of all 2d literals, and delete those that a positive example falsifies. On
realisable data that is an ERM, in time O(nd), so conjunctions are efficiently PAC learnable. All of
this is proved except the running time, which is `hardness.polynomial_time`.

Main results: `eliminate` and its laws, `sample_size`, `mistake_bound`.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TypeAlias

from pacspec import finite_class
from pacspec.authoring import (
    Count,
    Expression,
    Rate,
    exact_count,
    law,
    maximum,
    misstatement,
    sufficient_size,
    upper_count,
)
from pacspec.core.expressions import with_log_split
from pacspec.core.numerics.exact import whole
from pacspec.learning import Concept, Example, Sample, is_consistent, is_erm, sign
from pacspec.problems import limited
from pacspec.settings import conjunctions as claims
from pacspec.sources import IID, KEARNS_VAZIRANI, MITCHELL, NOTES, SHALEV_SHWARTZ

__all__ = [
    "Bits",
    "Conjunction",
    "Literal",
    "accepts_every_positive_seen",
    "all_conjunctions",
    "class_size",
    "contradiction",
    "eliminate",
    "keeps_target_literals",
    "literal_sample_size",
    "literal_sets",
    "minimises_empirical_risk",
    "mistake_bound",
    "never_accepts_a_negative",
    "sample_size",
    "start_from_the_disjunction",
    "update",
    "vc_dimension",
]

Bits: TypeAlias = Sequence[int]
Literal: TypeAlias = tuple[int, bool]
"""A feature's index, and the value that it is required to have."""

_MAX_LISTED = 12
_THEOREM = NOTES.at("Theorem 8, with constants by counting")
_PROOF = NOTES.at("proof of Theorem 8")
_REALISABLE = "some conjunction labels every example"
_ELIMINATION = "the learner is the elimination algorithm"


@dataclass(frozen=True)
class Conjunction:
    """The AND of some literals. With none it accepts every point."""

    literals: frozenset[Literal]

    def __call__(self, x: Bits) -> bool:
        return all(x[index] == value for index, value in self.literals)


def contradiction(d: int) -> Conjunction:
    """The AND of all 2d literals, which accepts nothing."""
    features = range(limited("features", whole("d", d)))
    return Conjunction(frozenset(product(features, (False, True))))


def all_conjunctions(d: int) -> Iterator[Conjunction]:
    """One conjunction for each function of d features that a conjunction can compute."""
    d = limited("features in a list of all conjunctions", whole("d", d), _MAX_LISTED)
    yield contradiction(d)
    for demands in product((None, False, True), repeat=d):
        yield Conjunction(frozenset((i, v) for i, v in enumerate(demands) if v is not None))


def update(hypothesis: Conjunction, example: Example[Bits]) -> Conjunction:
    """One step of elimination: a positive example deletes the literals that it falsifies."""
    x, y = example
    if sign(y) < 0:
        return hypothesis
    return Conjunction(frozenset((i, value) for i, value in hypothesis.literals if x[i] == value))


def eliminate(d: int, sample: Iterable[Example[Bits]]) -> Conjunction:
    """The most specific conjunction that accepts every positive example.

    >>> sorted(eliminate(3, [((1, 0, 1), True), ((1, 0, 0), True), ((0, 0, 0), False)]).literals)
    [(0, True), (1, False)]
    """
    hypothesis = contradiction(d)
    for example in sample:
        hypothesis = update(hypothesis, example)
    return hypothesis


@law(_PROOF, [_REALISABLE, _ELIMINATION], claim=claims.keeps_target_literals, role="step")
def keeps_target_literals(hypothesis: Conjunction, target: Conjunction) -> bool:
    """After every example, the hypothesis contains each literal of the target."""
    return target.literals <= hypothesis.literals


@law(_PROOF, [_REALISABLE, _ELIMINATION], claim=claims.never_accepts_a_negative, role="step")
def never_accepts_a_negative(
    hypothesis: Concept[Bits], target: Concept[Bits], points: Iterable[Bits]
) -> bool:
    """The hypothesis errs on one side only: the target accepts every point that it accepts."""
    return all(target(x) for x in points if hypothesis(x))


@law(_PROOF, [_ELIMINATION], claim=claims.accepts_every_positive_seen, role="step")
def accepts_every_positive_seen(hypothesis: Concept[Bits], sample: Sample[Bits]) -> bool:
    """The hypothesis accepts each positive example from the moment that it is seen."""
    return all(hypothesis(x) for x, y in sample if sign(y) > 0)


@law(
    _PROOF,
    [_REALISABLE, _ELIMINATION],
    claim=claims.minimises_empirical_risk,
    known_as="Elimination is an ERM",
)
def minimises_empirical_risk(hypothesis: Conjunction, d: int, sample: Sample[Bits]) -> bool:
    """No conjunction makes fewer errors on the sample than the hypothesis does.

    On data that no conjunction labels, elimination is not an ERM.
    """
    return is_erm(hypothesis, list(all_conjunctions(d)), sample)


@exact_count(
    "class_size",
    source=SHALEV_SHWARTZ.at("Exercise 6.6"),
    claim=claims.class_size,
    rises=["d"],
    known_as="The number of conjunctions",
)
def class_size(*, d: Count) -> Expression:
    """Conjunctions over d features compute exactly this many functions.

    Each feature is required true, required false or left free, and all contradictions are one.
    """
    return 3**d + 1


@upper_count("class_size", source=_PROOF, claim=claims.literal_sets, rises=["d"], role="step")
def literal_sets(*, d: Count) -> Expression:
    """Conjunctions over d features compute at most this many functions: one for each set of
    literals."""
    return 2 ** (2 * d)


@sufficient_size(
    "n",
    source=_THEOREM,
    claim=claims.sample_size,
    known_as="Conjunctions are PAC learnable",
    assuming=[IID, _REALISABLE],
    rises=["d"],
    falls=["epsilon", "delta"],
)
def sample_size(*, d: Count, epsilon: Rate, delta: Rate) -> Expression:
    """With probability at least 1 - delta, every conjunction consistent with this many examples
    has risk below epsilon.

    It is finite_class.sample_size for the 3**d conjunctions other than the target.

    >>> sample_size(d=10, epsilon=0.1, delta=0.05)
    140
    """
    rivals = class_size.term(d=d) - 1
    size = finite_class.sample_size.term(class_size=rivals, epsilon=epsilon, delta=delta)
    return with_log_split(size, delta)


@sufficient_size(
    "n",
    source=KEARNS_VAZIRANI.at("proof of Theorem 1.2"),
    claim=claims.literal_sample_size,
    assuming=[IID, _REALISABLE, _ELIMINATION],
    rises=["d"],
    falls=["epsilon", "delta"],
    known_as="Valiant's elimination algorithm learns conjunctions",
)
def literal_sample_size(*, d: Count, epsilon: Rate, delta: Rate) -> Expression:
    """With probability at least 1 - delta, elimination on this many examples has a risk of at
    most epsilon.

    It is a union bound over the 2d literals, each of which may add epsilon/(2d) to the risk.
    conjunctions.sample_size is never larger.
    """
    return finite_class.sample_size.term(class_size=2 * d, epsilon=epsilon / (2 * d), delta=delta)


@upper_count(
    "mistakes",
    source=MITCHELL.at("Section 7.5.1"),
    claim=claims.mistake_bound,
    known_as="The mistake bound of elimination (Find-S)",
    assuming=[_REALISABLE, _ELIMINATION],
    rises=["d"],
)
def mistake_bound(*, d: Count) -> Expression:
    """Predicting each example before it learns from it, elimination makes at most this many
    mistakes, in any order of examples.

    It is attained: the first mistake deletes d literals, and each later one may delete just one.
    """
    return d + 1


@exact_count(
    "vc",
    source=SHALEV_SHWARTZ.at("Exercise 6.6"),
    claim=claims.vc_dimension,
    rises=["d"],
    known_as="VC dimension of conjunctions",
)
def vc_dimension(*, d: Count) -> Expression:
    """Conjunctions over d features have exactly this VC dimension.

    It is d, except that the four conjunctions of one feature shatter both of its points.
    """
    return maximum(d, 2)


@misstatement(NOTES.at("Algorithm 1"), corrected_by=minimises_empirical_risk)
def start_from_the_disjunction() -> bool:
    """Elimination that starts from the OR of all literals is consistent with realisable data.

    Take the target x1 and the one negative example x1 = 0. Nothing is deleted, and the OR accepts
    that example.
    """
    sample: Sample[Bits] = [((0,), False)]
    kept = eliminate(1, sample).literals
    return is_consistent(lambda x: any(x[index] == value for index, value in kept), sample)
