"""The steps of a proof. None of this is trusted: each fact still comes from the kernel."""

import functools
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, overload

from pacspec.core.statements.statement import Statement
from pacspec.logic.kernel import axioms
from pacspec.logic.kernel.rules import (
    Fact,
    ProvedSequent,
    Sequent,
    Values,
    assume,
    cite,
    substituted,
)
from pacspec.logic.kernel.terms import Operand, ProofError, Term, lift, parts_of, symbol, within
from pacspec.logic.kernel.words import POINTS
from pacspec.logic.language.notation import Function
from pacspec.logic.language.printing import Printer
from pacspec.logic.language.scope import Scope, stated
from pacspec.logic.tactics.failures import StepError
from pacspec.logic.tactics.hints import outer_parts
from pacspec.logic.tactics.reasons import Reasons, flattened
from pacspec.logic.tactics.solvers import checker
from pacspec.logic.tactics.values import (
    check_definitions,
    functions_in,
    functions_needing_premises,
    universals_in,
)

_LINEAR = {"symbol", "number", "points", "+", "*", "<", "<=", "=", "not", "and", "or"}


class Step(NamedTuple):
    """A line of the printed proof."""

    depth: int
    word: str
    claim: Term


class Lemma(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def checked(self) -> "Proof": ...


if TYPE_CHECKING:

    class _Number(Protocol):
        def __neg__(self) -> object: ...

    class Named(Term, Fact):
        """A symbol, a definition or a premise. It takes only numbers, so it is no misspelt step."""

        def __call__(self, *numbers: _Number) -> Term: ...

    def _misspelt(p: "Proof") -> None:
        """Strict mypy fails on an ignore that is not needed, so this tests the types above."""
        p.hvae(p.risk(p.h) <= p.delta)  # type: ignore[arg-type]


class Proof(Scope):
    """A scope, and the steps taken in it. Each step returns a fact, to be a reason for others."""

    theorem: ProvedSequent

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> "Named": ...

    def __init__(
        self, statement: Statement | None = None, tightening: Fraction = Fraction(0)
    ) -> None:
        super().__init__(statement, tightening)
        self.lines: list[Step] = []
        self.cited: dict[Sequent, Statement] = {}
        self._supposed: list[Term] = []
        self._ranges: set[Term] = set()

    @property
    def uses(self) -> list[Statement]:
        """The statements that the theorem rests on."""
        return sorted((self.cited[x] for x in self.theorem.fact.rests_on), key=lambda x: x.name)

    @property
    def named_terms(self) -> dict[str, Any]:
        return {**self.definitions, **self.symbols}

    @property
    def context(self) -> list[Fact]:
        """The premises, and what is being supposed."""
        return [assume(each) for each in (*self.premises, *self._supposed)]

    def have(self, claim: Term, *reasons: Reasons, show: bool = True) -> Fact:
        """The claim, if the solvers find that it has a value and follows from the reasons.

        Premises that are polynomial need no citing, nor do those that give the terms of a sum their
        values. `show=False` leaves the step out of the print.
        """
        if not isinstance(claim, Term):
            raise ProofError(f"A step needs a formula, not {claim!r}. For a == b, use equal(a, b).")
        facts = flattened(reasons)
        spoken = _symbols(claim).union(*(_symbols(each.claim) for each in facts))
        plain = [x for x in (*self.premises, *self._supposed) if _is_plain(x) or x in self._ranges]
        for _ in range(2):
            known = [each for each in plain if _symbols(each) & spoken]
            spoken = spoken.union(*map(_symbols, known))
        known += _giving_values(claim, [*self.premises, *self._supposed])
        facts = [*map(assume, known), *facts, *_unfolded(claim)]
        if show:
            self._show("", claim)
        try:
            return checker().deduce(claim, facts)
        except ProofError:
            raise StepError(self, claim, facts, self._supposed) from None

    def text(self, fact: Fact | Term) -> str:
        """A fact or a term in this proof's names, to print while the proof is being written."""
        return Printer(self).text(fact.claim if isinstance(fact, Fact) else fact)

    def chain(self, start: Operand) -> "Chain":
        """Begin a chain of inequalities: `p.chain(a).le(b, why).le(c, why)` shows a <= c."""
        return Chain(self, lift(start), lift(start))

    @overload
    def every(self, limit: Operand) -> Callable[[Callable[[Term], Reasons]], Fact]: ...
    @overload
    def every(self, limit: Operand, prove: Callable[[Term], Reasons]) -> Fact: ...
    def every(self, limit: Operand, prove: Callable[[Term], Reasons] | None = None) -> Any:
        """Prove something of an arbitrary index below the limit. It can decorate."""
        if prove is None:
            return functools.partial(self.every, limit)
        index = symbol(next(iter(inspect.signature(prove).parameters)), "whole")
        self._ranges.add(within(index, limit))
        with self._assuming(within(index, limit), "for"):
            return _one(prove(index)).for_every(index, limit)

    def for_all(
        self, limit: Operand, claim: Function, why: Callable[[Term], Reasons] = lambda _: ()
    ) -> Fact:
        """`every(limit, claim)`, where each case is one step from `why(i)`."""
        return self.every(limit, lambda i: self.have(claim(i), why(i), show=False))

    @overload
    def suppose(self, assumption: Term) -> Callable[[Callable[[Fact], Reasons]], Fact]: ...
    @overload
    def suppose(self, assumption: Term, prove: Callable[[Fact], Reasons]) -> Fact: ...
    def suppose(self, assumption: Term, prove: Callable[[Fact], Reasons] | None = None) -> Any:
        """Prove an implication: `prove` gets its assumption as a fact. It can decorate."""
        if prove is None:
            return functools.partial(self.suppose, assumption)
        with self._assuming(assumption, "if"):
            return _one(prove(assume(assumption))).discharge(assumption)

    def induct(
        self,
        n: Term,
        claim: Function,
        step: Callable[..., Reasons] = lambda m: (),
        base: Reasons = (),
    ) -> Fact:
        """claim(n). `step(m)`, or `step(m, hypothesis)`, gives the reasons for claim(m + 1)."""
        m = symbol("m" + "′" * len(self._supposed), "whole")
        self._ranges.add(within(m, n))
        with self._assuming(within(m, n), "induction step, for"):
            hypothesis = assume(claim(m))
            reasons = step(*(m, hypothesis)[: len(inspect.signature(step).parameters)])
            passed_on = self.have(claim(m + 1), hypothesis, reasons, show=False)
        steps = passed_on.discharge(claim(m)).for_every(m, n)
        self._show("by induction,", claim(n))
        start = _unfolded(claim(lift(0)))
        return self.have(claim(n), axioms.induction(claim, n), start, base, steps, show=False)

    def use(
        self,
        earlier: Statement | Lemma,
        *reasons: Reasons,
        **values: Operand | Callable[..., Operand],
    ) -> Fact:
        """An instance of a statement's claim, or of a lemma. `reasons` show its premises.

        A symbol that is left out of `values` is whatever has that name here.
        """
        scope: Scope
        if isinstance(earlier, Statement):
            scope = stated(earlier)
            assert scope.claim is not None
            fact, self.cited[scope.claim] = cite(scope.claim), earlier
        elif not hasattr(type(earlier), "checked"):
            raise ProofError("p.use takes a statement, or a function that is declared by @lemma.")
        else:
            scope = proof = earlier.checked
            fact = proof.theorem.fact
            self.cited |= proof.cited
        instance = _instance(earlier.name, scope, fact.claim, self.named_terms, values)
        fact = fact.instance(instance)
        self._show(f"by {earlier.name},", fact.claim)
        at_hand = {each.claim: each for each in [*self.context, *flattened(reasons)]}
        for premise in (substituted(each, instance) for each in scope.premises):
            if premise in fact.assumptions:
                fact = fact.cut(at_hand.get(premise) or self.have(premise, reasons, show=False))
        return fact

    def conclude(self, claim: Sequent, reasons: Reasons) -> None:
        """Make the theorem. Only this claim's premises may be left as assumptions."""
        facts = [*flattened(reasons), *(assume(x) for x in claim.premises if _is_plain(x))]
        facts += map(assume, _giving_values(claim.conclusion, claim.premises))
        check_definitions([*claim.premises, claim.conclusion], checker())
        shown = self.have(claim.conclusion, facts, show=False)
        self.theorem = checker().theorem(
            claim.premises, claim.conclusion, [shown, *facts], self.witness()
        )

    def _show(self, word: str, claim: Term) -> None:
        self.lines.append(Step(len(self._supposed), word, claim))

    @contextmanager
    def _assuming(self, assumption: Term, word: str) -> Iterator[None]:
        self._show(word, assumption)
        opened_at = len(self.lines)
        self._supposed.append(assumption)
        try:
            yield
        finally:
            self._supposed.pop()
        if len(self.lines) == opened_at:  # There was nothing to show.
            self.lines.pop()


@dataclass(frozen=True)
class Chain:
    """start <= ... <= end, with the reasons for each link. As a reason, it is start <= end."""

    proof: Proof
    start: Term
    end: Term
    links: tuple[Fact, ...] = ()

    def le(self, term: Operand, *reasons: Reasons) -> "Chain":
        link = self.proof.have(self.end <= term, *reasons)
        return Chain(self.proof, self.start, lift(term), (*self.links, link))

    @property
    def fact(self) -> Fact:
        return self.proof.have(self.start <= self.end, self.links, show=False)

    def __iter__(self) -> Iterator[Fact]:
        yield self.fact


def _giving_values(claim: Term, premises: Sequence[Term]) -> list[Term]:
    """Those about every index of a function that, under a binder, may leave the claim no value."""
    needed = functions_needing_premises(claim)
    return [x for x in premises if needed and needed & functions_in(x) and [*universals_in(x)]]


def _one(reasons: Reasons) -> Fact:
    facts = flattened(reasons)
    if len(facts) != 1:
        raise ProofError(f"This part of the proof must return one fact, not {len(facts)}.")
    return facts[0]


def _instance(
    name: str, scope: Scope, conclusion: Term, own: Mapping[str, Any], values: Mapping[str, Any]
) -> Values:
    chosen = {**own, **values}
    for key in scope.arities:
        if key in chosen and not callable(chosen[key]):
            raise ProofError(f"To use {name}, give {key} as a function, such as a lambda.")
    if missing := [each for each in scope.symbols if each not in chosen]:
        raise ProofError(f"To use {name}, give a value for {', '.join(missing)}.")
    instance = {}
    for key, each in scope.symbols.items():
        arity = scope.arities.get(key, 0)
        real = _real_positions(each, (conclusion, *scope.premises)) if arity else set()
        parameters = [symbol("i", "real" if at in real else "whole") for at in range(arity)]
        instance[each] = parameters, lift(chosen[key](*parameters) if arity else chosen[key])
    return instance


@functools.cache
def _real_positions(function: Term, formulas: tuple[Term, ...]) -> set[int]:
    """Where the function is given an argument that need not be whole."""
    calls = {x for each in formulas for x in parts_of(each) if x.op == "apply"}
    own = [each.args[1:] for each in calls if each.args[0] is function]
    return {at for arguments in own for at, each in enumerate(arguments) if not each.is_whole}


@functools.lru_cache(maxsize=1 << 16)
def _symbols(term: Term) -> frozenset[Term]:
    """Its symbols, with the number of points as one."""
    own = [term] if term.op == "symbol" or term is POINTS else []
    return frozenset(own).union(*map(_symbols, term.args))


@functools.lru_cache(maxsize=1 << 16)
def _is_plain(term: Term) -> bool:
    return term.op in _LINEAR and all(map(_is_plain, term.args))


def _unfolded(claim: Term) -> list[Fact]:
    """What each sum or product below 0, or below m + 1, is."""
    series = [(x, x.args[0]) for x in outer_parts([claim]) if x.op in ("sum", "product")]
    return [
        axioms.unfolds(each)
        for each, limit in series
        if limit == lift(0) or (limit.op == "+" and limit.args[1] == lift(1))
    ]
