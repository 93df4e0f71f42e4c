"""The rules of definition. Each names something that exists, so it adds no assumption.

A definition's body is written before the function is, so it cannot mention the function itself.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from .rules import Values, axiom, need, substituted
from .terms import Operand, Term, equal, is_source, lift, parts_of, symbol


@dataclass(frozen=True, eq=False, kw_only=True)
class Definition:
    """A function. `domain` only restricts where a step may use it, and `compute` only serves
    witnesses and counterexamples, so neither can add a fact."""

    name: str
    parameters: tuple[Term, ...]
    domain: Callable[..., Sequence[Term]] = lambda *_: ()
    compute: Callable[..., Any] | None = None

    @property
    def is_whole(self) -> bool:
        return False

    def __call__(self, *arguments: Operand) -> Term:
        return Term("defined", tuple(map(lift, arguments)), self)

    def _check_closed(self, body: Term, *own: Term) -> None:
        names = (*self.parameters, *own)
        need(len(set(names)) == len(names), "parameters that differ")
        need(all(x.op == "symbol" and not is_source(x) for x in names), "symbols as parameters")
        need(lift(body).symbols <= set(names), "a definition with no symbol but its parameters")
        need(all(x.op not in ("points", "mean") for x in parts_of(body)), "a body with no draws")

    def _at(self, term: Term) -> Values:
        need(term.op == "defined" and term.value is self, "an application of the definition")
        return {name: ((), x) for name, x in zip(self.parameters, term.args, strict=True)}


@dataclass(frozen=True, eq=False, kw_only=True)
class Recursion(Definition):
    """f(n, ...) is `start` for n <= 0, and f(n + 1, ...) is `step`, where `previous` is f(n, .)."""

    start: Term
    step: Term
    previous: Term

    def __post_init__(self) -> None:
        self._check_closed(self.start)
        self._check_closed(self.step, self.previous)
        need(self.parameters[0].is_whole, "a whole first parameter")
        need(not self.is_whole or (self.start + self.step).is_whole, "whole values")

    @property
    def is_whole(self) -> bool:
        return self.previous.is_whole


@dataclass(frozen=True, eq=False, kw_only=True)
class Supremum(Definition):
    """The supremum of the p in [0, 1] that satisfy a condition, or 0 if none does."""

    p: Term
    condition: Term

    def __post_init__(self) -> None:
        self._check_closed(self.condition, self.p)
        need(self.p.sort == "real", "a real p")


@axiom
def recursion(term: Term) -> Term:
    """What a function defined by recursion is at n <= 0, and at n + 1, for this term's n."""
    f = term.value
    need(isinstance(f, Recursion), "a function defined by recursion")
    at_start, (n, *rest) = equal(term, substituted(f.start, f._at(term))), term.args
    return ((n <= 0) >> at_start) & ((n >= 0) >> equal(f(n + 1, *rest), step_of(term)))


def step_of(term: Term) -> Term:
    f, others = term.value, [symbol("x", each.sort) for each in term.value.parameters[1:]]
    return substituted(f.step, {**f._at(term), f.previous: (others, f(term.args[0], *others))})


@axiom
def upper_bound(supremum: Term, p: Operand) -> Term:
    """A supremum lies in [0, 1], and is at least each p there that satisfies its condition."""
    return (supremum >= 0) & (supremum <= 1) & (_is_member(supremum, lift(p)) >> (p <= supremum))


@axiom
def approached(supremum: Term, below: Operand) -> Term:
    """If 0 <= c < the supremum, then some p above c satisfies its condition."""
    p = member_above(supremum, below)
    return ((lift(below) >= 0) & (below < supremum)) >> ((below < p) & _is_member(supremum, p))


def member_above(supremum: Term, below: Operand) -> Term:
    """That p."""
    return Term("member", (lift(below), *supremum.args), supremum.value)


def _is_member(supremum: Term, p: Term) -> Term:
    f = supremum.value
    need(isinstance(f, Supremum), "a function defined as a supremum")
    return (p >= 0) & (p <= 1) & substituted(f.condition, {**f._at(supremum), f.p: ((), p)})
