"""The checker: the only rules by which a `Fact` or a `ProvedSequent` comes to be.

A fact says that its claim holds wherever its assumptions do: for all values of its symbols, every
distribution and every outcome. Where a term has no value, as 1/0, it stands for an arbitrary number
of which no axiom speaks; and each step must show that none of its own terms is such.
"""

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import InitVar, dataclass
from typing import ParamSpec, TypeAlias

from .models import Model, holds
from .smt import Query
from .terms import (
    BINDERS,
    FORMULAS,
    Operand,
    ProofError,
    Term,
    bind,
    equal,
    is_source,
    lift,
    opened,
    rewritten,
    variable_of,
    within,
)
from .words import surely

P = ParamSpec("P")
Solver: TypeAlias = Callable[[str], str]
"""Answers a query with "unsat", or with anything else."""
Values: TypeAlias = Mapping[Term, tuple[Sequence[Term], Term]]
"""For each symbol, its parameters if it is a function, and the term to put for it."""

_SEAL = object()
_SCHEMAS = [f"{__package__}.{each}" for each in ("axioms", "definitions", "expectation")]
FALSE = lift(0) < 0


@dataclass(frozen=True, eq=False)
class Sequent:
    """What is to be shown: the conclusion holds wherever the premises do."""

    premises: tuple[Term, ...]
    conclusion: Term


@dataclass(frozen=True)
class Fact:
    assumptions: frozenset[Term]
    claim: Term
    rests_on: frozenset[Sequent]
    """The claims that were cited on the way. The fact is true if they are."""
    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        if seal is not _SEAL:
            raise ProofError("Only a rule of the checker makes a fact.")
        if lift(self.claim).op not in FORMULAS:
            raise ProofError("A fact needs a formula, and this is a number.")

    def discharge(self, assumption: Term) -> "Fact":
        return _follows(assumption >> self.claim, [self], without=assumption)

    def cut(self, lemma: "Fact") -> "Fact":
        """This fact, with one of its assumptions replaced by those of a proof of it."""
        kept = self.assumptions - {lemma.claim} | lemma.assumptions
        return Fact(kept, self.claim, self.rests_on | lemma.rests_on, _SEAL)

    def for_every(self, index: Term, limit: Operand) -> "Fact":
        """The claim for all indices below the limit, if nothing else is assumed of the index."""
        claim = bind("all", limit, index, self.claim)
        return _free_of(index, _follows(claim, [self], without=within(index, limit)))

    def for_every_outcome(self, source: Term) -> "Fact":
        """The claim has probability 1, if nothing is assumed of the outcome."""
        return _free_of(source, _follows(surely(source, self.claim), [self]))

    def instance(self, values: Values) -> "Fact":
        assumptions = frozenset(substituted(each, values) for each in self.assumptions)
        return Fact(assumptions, substituted(self.claim, values), self.rests_on, _SEAL)


def by_induction(claim: Term, m: Term, base: Fact, step: Fact, values: Values) -> Fact:
    """The claim at m >= 0. The step may assume it at m with other values for arbitrary symbols."""
    ends = [substituted(claim, {m: ((), each)}) for each in (lift(0), m + 1)]
    if m.op != "symbol" or m.sort != "whole" or m in values or [base.claim, step.claim] != ends:
        raise ProofError("Induction needs a whole symbol m, and the claim at 0 and at m + 1.")
    others = base.assumptions | step.assumptions - {substituted(claim, values), m >= 0}
    if any(each in assumed.symbols for each in (m, *values) for assumed in others):
        raise ProofError("Something is assumed of a symbol that the induction varies.")
    return Fact(others, (m >= 0) >> claim, base.rests_on | step.rests_on, _SEAL)


def assume(claim: Term) -> Fact:
    """The claim, given itself. It stays among the assumptions until it is discharged."""
    return Fact(frozenset([claim]), claim, frozenset(), _SEAL)


def cite(claim: Sequent) -> Fact:
    """Another statement, as a step. Whatever follows from it records that it was used."""
    return Fact(frozenset(claim.premises), claim.conclusion, frozenset([claim]), _SEAL)


def axiom(formula: Callable[P, Term]) -> Callable[P, Fact]:
    """Trust every formula that a function of the kernel gives, if so marked where it is defined."""
    if formula.__module__ not in _SCHEMAS or formula.__name__ in formula.__globals__:
        raise ProofError("Only the kernel says what is trusted.")

    @functools.wraps(formula)
    def instance(*args: P.args, **kwargs: P.kwargs) -> Fact:
        return Fact(frozenset(), formula(*args, **kwargs), frozenset(), _SEAL)

    return instance


def need(is_met: bool, what: str) -> None:
    if not is_met:
        raise ProofError(f"This rule needs {what}.")


@dataclass(frozen=True)
class Checker:
    """Every solver must answer each query "unsat". `hints` picks facts for a query's formulas."""

    solvers: tuple[Solver, *tuple[Solver, ...]]
    hints: Callable[[Sequence[Term]], Iterable[Fact]]

    def deduce(self, claim: Term, facts: Sequence[Fact]) -> Fact:
        """The claim, if the facts imply both it and that it has a value."""
        used = self._implying([*conditions(claim), claim], facts)
        if used is None:
            raise ProofError("The step is not shown to be defined and to follow from its reasons.")
        return _follows(claim, used)

    def theorem(
        self, premises: Sequence[Term], claim: Term, facts: Sequence[Fact], witness: Model
    ) -> "ProvedSequent":
        for at, premise in enumerate(premises):
            if any(map(is_source, premise.symbols)):
                raise ProofError("A premise cannot depend on the draws. Put it in the event.")
            if not self.has_value(premise, premises[:at]):
                raise ProofError(f"Premise {at + 1} may be undefined, as when a divisor is 0.")
            if not holds(premise, witness):
                raise ProofError(f"The example values break premise {at + 1}. Use s.example.")
        fact = self.deduce(claim, facts)
        if not fact.assumptions <= set(premises):
            raise ProofError("The proof assumes something that is not a premise.")
        return ProvedSequent(tuple(premises), fact, _SEAL)

    def has_value(self, term: Term, premises: Sequence[Term]) -> bool:
        used = self._implying(list(conditions(term)), [*map(assume, premises)])
        return used is not None and _follows(term, used).assumptions <= set(premises)

    def query(self, goal: Term, facts: Sequence[Fact]) -> tuple[Query, list[Fact]]:
        """The query that the facts hold and the goal does not, and every fact in it."""
        used = [*facts, *self.hints([*(each.claim for each in facts), ~goal])]
        return Query([*(each.claim for each in used), ~goal]), used

    def _implying(self, goals: Sequence[Term], facts: Sequence[Fact]) -> list[Fact] | None:
        if not goals:
            return []
        query, used = self.query(functools.reduce(Term.__and__, goals), facts)
        is_agreed = self.solvers and all(solver(query.text) == "unsat" for solver in self.solvers)
        return used if is_agreed else None


@dataclass(frozen=True)
class ProvedSequent:
    """A fact whose premises have a value and a witness, and are all that it assumes."""

    premises: tuple[Term, ...]
    fact: Fact
    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        if seal is not _SEAL:
            raise ProofError("Only the checker makes a theorem.")


def conditions(term: Term) -> Iterator[Term]:
    """What must hold for the term to have a value. Connectives are read from left to right."""
    first, *rest = term.args or (term,)
    if term.op in BINDERS:
        index = variable_of(term)
        inner = conditions(opened(term, index))
        yield from conditions(first)
        yield from inner if term.op == "mean" else (within(index, first) >> each for each in inner)
        yield from [first >= 1] if term.op in ("max", "argmax") else []
    elif term.op in ("and", "or", "if"):
        yield from conditions(first)
        for guard, branch in zip([first, ~first][term.op == "or" :], rest, strict=False):
            yield from (guard >> each for each in conditions(branch))
    else:
        for each in term.args:
            yield from conditions(each)
        yield from _domain(term)


def _domain(term: Term) -> Iterator[Term]:
    match term.op, term.args:
        case "log", (x,):
            yield x > 0
        case "power", (base, exponent) if exponent.is_whole:
            is_literal = exponent.op == "number" and exponent.value >= 0
            if not is_literal and not (base.op == "number" and base.value != 0):
                yield (exponent >= 0) | ~equal(base, 0)
        case "power", (base, exponent):
            yield (base > 0) | (equal(base, 0) & (exponent >= 0))
        case "defined", arguments:
            yield from term.value.domain(*arguments)


def substituted(term: Term, values: Values) -> Term:
    """The term with each symbol's value put for it, all at once. A function's has parameters."""

    def change(part: Term) -> Term:
        head, *arguments = part.args if part.op == "apply" else (part,)
        if head not in values:
            return part
        parameters, body = values[head]
        if len(parameters) != len(arguments):
            raise ProofError(f"{head.value[0]} takes another number of arguments.")
        if head.op != "symbol" or is_source(head) or (head.is_whole and not body.is_whole):
            raise ProofError("Only a real symbol, or a whole one, takes a value of its own sort.")
        given = {each: ((), argument) for each, argument in zip(parameters, arguments, strict=True)}
        return substituted(body, given) if given else body

    return rewritten(term, change, set(values))


def _follows(claim: Term, facts: Sequence[Fact], without: Term | None = None) -> Fact:
    assumptions = frozenset().union(*(each.assumptions for each in facts)) - {without}
    return Fact(assumptions, claim, frozenset().union(*(each.rests_on for each in facts)), _SEAL)


def _free_of(variable: Term, fact: Fact) -> Fact:
    if any(variable in each.symbols for each in (*fact.assumptions, fact.claim)):
        raise ProofError(f"Something is assumed of {variable.value[0]}, so it is not arbitrary.")
    return fact
