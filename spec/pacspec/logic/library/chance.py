"""Means and chances: the union bound, bad events, and the inequalities of Markov and Jensen."""

import functools
from collections.abc import Collection
from functools import partial
from operator import add

from pacspec.logic import (
    Fact,
    Function,
    Proof,
    Reasons,
    Term,
    assume,
    at,
    axioms,
    chance,
    every,
    exp,
    expectation,
    indicator,
    lemma,
    lift,
    mean,
    opened,
    some,
    symbol,
    total,
    z,
)
from pacspec.logic.library import sums

__all__ = [
    "BadEvents",
    "all_hold",
    "any_of",
    "averaging",
    "jensen",
    "jensens_inequality",
    "markovs_inequality",
    "union_bound",
]


def averaging(
    p: Proof,
    source: Term,
    claim: Term,
    *reasons: Reasons,
    fixed: Collection[Term] = (),
    has_value: Reasons = (),
) -> Fact:
    """A linear claim about means, from the reasons why it holds at each outcome."""
    surely = p.have(
        expectation.unaveraged(source, claim, fixed), reasons, show=False
    ).for_every_outcome(source)
    return p.have(claim, expectation.linearity(source, claim, fixed), surely, has_value)


def union_bound(p: Proof, limit: Term, event: Function, source: Term = z) -> Fact:
    """Pr(some event) <= the sum of their probabilities."""
    count = total(limit, lambda h: indicator(event(h)))

    def terms_of_count(h: Term) -> Fact:
        return sums.below_sum(p, h, limit, lambda g: indicator(event(g)))

    @p.suppose(count < 1)
    def none_happens(is_zero: Fact) -> Fact:
        return p.every(limit, lambda h: p.have(~event(h), terms_of_count(h), is_zero, show=False))

    claim = chance(source, some(limit, event)) <= total(limit, lambda h: chance(source, event(h)))
    return averaging(p, source, claim, none_happens, terms_of_count(lift(0)))


def any_of(p: Proof, limit: Term, event: Function, each_is_rare: Fact) -> Fact:
    """The union bound, where every event has the same bound on its probability."""
    share = opened(each_is_rare.claim, lift(0)).args[1]
    added = p.use(sums.sum_below, each_is_rare, n=limit, f=lambda h: chance(z, event(h)), c=share)
    claim = chance(z, some(limit, event)) <= limit * share
    return p.have(claim, union_bound(p, limit, event), added)


def all_hold(p: Proof, limit: Term, event: Function, each_rarely_fails: Fact) -> Fact:
    """The union bound, for the chance that `every(limit, event)` fails."""
    none_fails = p.suppose(
        ~some(limit, lambda h: ~event(h)), lambda none: p.for_all(limit, event, partial(at, none))
    )
    one_fails = any_of(p, limit, lambda h: ~event(h), each_rarely_fails)
    fails, allowed = chance(z, ~every(limit, event)), one_fails.claim.args[1]
    return p.have(
        fails <= allowed, one_fails, averaging(p, z, fails <= one_fails.claim.args[0], none_fails)
    )


class BadEvents:
    """A union bound: `unless` assumes that a rare event does not happen, and `union_bound` ends the
    argument by adding up the probabilities of the events that were ruled out."""

    def __init__(self, proof: Proof) -> None:
        self._proof = proof
        self._rarity: dict[Term, Fact] = {}

    def unless(self, name: str, event: Term, is_rare: Fact) -> Fact:
        """The fact that the event does not happen, assumed until `union_bound` is called."""
        self._rarity[self._proof.let(name, event)] = is_rare
        return assume(~event)

    def union_bound(self, fact: Fact, allowed: Term, *reasons: Reasons) -> Fact:
        """The claim fails with at most the allowed probability: each event used counts once."""
        p, claim = self._proof, fact.claim
        used = [event for event in self._rarity if ~event in fact.assumptions]
        for event in used:
            fact = fact.discharge(~event)
        failure = chance(z, ~claim)
        added = functools.reduce(add, (chance(z, event) for event in used))
        union = averaging(p, z, failure <= added, fact, reasons, has_value=reasons)
        return p.have(failure <= allowed, union, [self._rarity[each] for each in used], reasons)


def jensen(p: Proof, source: Term, x: Term) -> Fact:
    """exp(E x) <= E exp(x), as exp lies above its tangent at E x."""
    centre = mean(source, x)
    level = symbol("a")
    claim = exp(level) * (1 + centre - level) <= mean(source, exp(x))
    above = averaging(p, source, claim, axioms.exp_above_tangent(x, level))
    return p.have(exp(centre) <= mean(source, exp(x)), above.instance({level: ((), centre)}))


def _statistic(p: Proof) -> Term:
    f = p.function("f(x, y)")
    return f(z(0), z(1))


@lemma
def jensens_inequality(p: Proof) -> Reasons:
    """exp(E X) <= E exp(X)."""
    x = _statistic(p)
    return p.have(exp(mean(z, x)) <= mean(z, exp(x)), jensen(p, z, x))


@lemma
def markovs_inequality(p: Proof) -> Reasons:
    """Pr(|X| >= t) <= E|X|/t."""
    x, t = abs(_statistic(p)), p.real("t")
    p.given(t > 0)
    scaled = averaging(p, z, t * chance(z, x >= t) <= mean(z, x))
    return p.have(chance(z, x >= t) <= mean(z, x) / t, scaled)
