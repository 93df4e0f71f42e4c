"""The language of proofs. A term is kept exactly as written, so that x/x keeps its denominator.

Sums, products, maxima and quantifiers run over 0 <= i < limit, and a mean is over a sequence of
independent draws or signs. A bound variable is a de Bruijn index, so nothing can be captured.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextvars import ContextVar
from fractions import Fraction
from numbers import Number
from typing import Any, Literal, NoReturn, TypeAlias, cast, get_args
from weakref import WeakValueDictionary

from pacspec.core.errors import ProofError as ProofError

Sort: TypeAlias = Literal["real", "whole", "draws", "signs"]

BINDERS = ("sum", "product", "max", "argmax", "all", "mean")
FORMULAS = ("<", "<=", "=", "not", "and", "or", "all")
SOURCES, BOUND_NAME = ("draws", "signs"), "i"
_OPERANDS = {  # Each is a number (n), a whole number (w) or a formula (f).
    **dict.fromkeys(("number", "symbol", "bound", "points", "pi"), ""),
    **dict.fromkeys(("abs", "exp", "log", "floor"), "n"),
    **dict.fromkeys(("<", "<=", "=", "+", "*", "power", "larger"), "nn"),
    **dict.fromkeys(("sum", "product", "max", "argmax", "mean"), "wn"),
    **{"not": "f", "and": "ff", "or": "ff", "if": "fnn", "all": "wf"},
}
_KEEP_WHOLE = ("+", "*", "abs", "larger", "if", "sum", "product", "max")
_TERMS: WeakValueDictionary[object, Term] = WeakValueDictionary()
IS_STATING = ContextVar("whether a claim is being written", default=False)


class Term:
    """A number or a formula. Every term is well formed, and equal terms are one object."""

    op: str
    args: tuple[Term, ...]
    value: Any
    sort: Any
    reach: int
    """How many binders outside it the term refers to. Only a part of a term has any."""
    symbols: frozenset[Term]
    is_whole: bool
    """Whether it is an integer by its very form."""

    def __new__(
        cls, op: str, args: tuple[Term, ...] = (), value: Any = None, sort: str = ""
    ) -> Term:
        if (term := _TERMS.get((op, args, value, sort))) is None:
            term = super().__new__(cls)
            vars(term).update(op=op, args=args, value=value, sort=sort)
            _check_form(term)
            reaches = [x.reach - (at == 1 and op in BINDERS) for at, x in enumerate(args)]
            own = frozenset([term] if op == "symbol" else [])
            vars(term).update(
                reach=max([value + 1 if op == "bound" else 0, *reaches]),
                symbols=own.union(*(each.symbols for each in args)),
                is_whole=_has_whole_form(term),
            )
            _TERMS[op, args, value, sort] = term
        return term

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise ProofError("A term cannot be changed.")

    def __bool__(self) -> bool:
        raise ProofError("Python cannot test a formula. Use &, |, ~, and when(…) for if.")

    def __eq__(self, other: object) -> bool:
        if self is not other and isinstance(other, (Number, Term) if IS_STATING.get() else Number):
            raise ProofError("A term cannot take == or !=. Use equal(a, b), and when(…) for if.")
        return self is other

    __hash__ = object.__hash__

    def __call__(self, *indices: Operand) -> Term:
        return make("apply", self, *indices)

    # fmt: off
    def __add__(self, other: Operand) -> Term: return make("+", self, other)
    def __radd__(self, other: Operand) -> Term: return make("+", other, self)
    def __mul__(self, other: Operand) -> Term: return make("*", self, other)
    def __rmul__(self, other: Operand) -> Term: return make("*", other, self)
    def __neg__(self) -> Term: return -1 * self
    def __sub__(self, other: Operand) -> Term: return self + -other
    def __rsub__(self, other: Operand) -> Term: return other + -self
    def __pow__(self, other: Operand) -> Term: return make("power", self, other)
    def __rpow__(self, other: Operand) -> Term: return make("power", other, self)
    def __truediv__(self, other: Operand) -> Term: return self * lift(other) ** -1
    def __rtruediv__(self, other: Operand) -> Term: return other * self**-1
    def __abs__(self) -> Term: return make("abs", self)
    def __lt__(self, other: Operand) -> Proposition: return _formula("<", self, other)
    def __le__(self, other: Operand) -> Proposition: return _formula("<=", self, other)
    def __gt__(self, other: Operand) -> Proposition: return _formula("<", other, self)
    def __ge__(self, other: Operand) -> Proposition: return _formula("<=", other, self)
    def __invert__(self) -> Proposition: return _formula("not", self)
    def __and__(self, other: Term) -> Proposition: return _formula("and", self, other)
    def __or__(self, other: Term) -> Proposition: return _formula("or", self, other)
    def __rshift__(self, other: Term) -> Proposition: return ~self | other
    # fmt: on


class Proposition(Term):
    """A formula, to a type checker only."""

    __neg__: None  # type: ignore[assignment]


Operand: TypeAlias = Term | int | Fraction


def _check_form(term: Term) -> None:
    op, operands, needs = term.op, term.args, _OPERANDS.get(term.op)
    sorts: tuple[str, ...] = SOURCES if op == "mean" else ("whole",) if op in BINDERS else ("",)
    if op in ("symbol", "bound"):
        sorts = get_args(Sort) if op == "symbol" else ("whole", *SOURCES)
    elif op == "apply" and len(operands) > 1:
        head, operands = operands[0], operands[1:]
        if head.op != "symbol" and not is_source(head):
            raise ProofError("Only a declared function takes arguments, not an index or a sum.")
        needs = "w" if is_source(head) else "n" * len(operands)
    elif op in ("defined", "member"):
        needs = "n" * (op == "member") + "".join("nw"[x.is_whole] for x in term.value.parameters)
    if term.sort not in sorts:
        raise ProofError(f"A {op} cannot have the sort {term.sort!r}, only one of {sorts}.")
    if needs is None or len(needs) != len(operands):
        raise ProofError(f"The logic has no operation {op} with {len(operands)} operands.")
    if op == "number" and type(term.value) is not Fraction:
        raise ProofError(f"{term.value!r} is not an exact number.")
    for need, each in zip(needs, operands, strict=True):
        if is_source(each):
            raise ProofError("A whole sample is not a number. Take one draw, as in z(i).")
        if (each.op in FORMULAS) != (need == "f") or (need == "w" and not each.is_whole):
            wanted = {"n": "a number", "w": "a whole number", "f": "a formula"}[need]
            raise ProofError(f"An operand of {getattr(term.value, 'name', op)} must be {wanted}.")


def _has_whole_form(term: Term) -> bool:
    if term.op in _KEEP_WHOLE:
        return all(each.is_whole for each in term.args[term.op == "if" :])
    if term.op in ("symbol", "bound", "apply"):
        return (term.args or (term,))[0].sort in ("whole", *SOURCES)
    if term.op in ("number", "defined"):
        return bool(term.value.denominator == 1 if term.op == "number" else term.value.is_whole)
    return term.op in ("argmax", "floor", "points")


def is_source(term: Term) -> bool:
    return term.op in ("symbol", "bound") and term.sort in SOURCES


def is_constant(term: Term) -> bool:
    """Whether the term is made of numbers and the elementary functions alone."""
    varying = ("symbol", "points", "defined", "member", *BINDERS)
    return all(each.op not in varying for each in parts_of(term))


def lift(value: Operand) -> Term:
    if isinstance(value, Term):
        if value.reach:
            raise ProofError("A bound variable has no meaning outside its binder. Open the binder.")
        return value
    if not isinstance(value, int | Fraction) or isinstance(value, bool):
        raise ProofError(f"{value!r} is neither a term nor an exact number (int or Fraction).")
    if {type(value.numerator), type(value.denominator)} != {int}:
        raise ProofError(f"{value!r} is not an exact number: its parts may overflow. Use int.")
    return Term("number", value=Fraction(value))


def make(op: str, *args: Operand) -> Term:
    return Term(op, tuple(map(lift, args)))


_formula = cast("Callable[..., Proposition]", make)


def symbol(name: str, sort: Sort = "real") -> Term:
    """A symbol unlike every other. Called with arguments, it is an arbitrary function."""
    return Term("symbol", value=(name, object()), sort=sort)


def equal(left: Operand, right: Operand) -> Proposition:
    return _formula("=", left, right)


def within(index: Term, limit: Operand) -> Term:
    return (index >= 0) & (index < limit)


def bind(op: str, limit: Operand, variable: Term, body: Term) -> Term:
    """The binder `op` over `variable`. A mean has no limit, and takes 0."""
    if variable.op != "symbol" or op not in BINDERS:
        raise ProofError("A binder needs a symbol to run over.")

    def closed(term: Term, depth: int) -> Term | None:
        if term is variable:
            return Term("bound", value=depth, sort=variable.sort)
        return None if variable in term.symbols else term

    return Term(op, (lift(limit), _mapped(lift(body), closed)), sort=variable.sort)


def variable_of(binder: Term) -> Term:
    """A new symbol of the sort that the binder runs over."""
    return Term("symbol", value=(BOUND_NAME, object()), sort=binder.sort)


def opened(binder: Term, value: Term) -> Term:
    """The binder's body, with `value` for its variable."""

    def filled(term: Term, depth: int) -> Term | None:
        return term if term.reach <= depth else lift(value) if term.op == "bound" else None

    return _mapped(lift(binder).args[1], filled)


def rewritten(term: Term, change: Callable[[Term], Term], only: set[Term] | None = None) -> Term:
    """`change` applied to each part, innermost first; or to those that have a symbol of `only`."""
    if only is not None and only.isdisjoint(term.symbols):
        return term
    if term.op in BINDERS:
        variable = variable_of(term)
        limit, body = (rewritten(x, change, only) for x in (term.args[0], opened(term, variable)))
        return change(bind(term.op, limit, variable, body))
    head = term.args[:1] if term.op == "apply" else ()
    parts = (rewritten(each, change, only) for each in term.args[len(head) :])
    return change(Term(term.op, (*head, *parts), term.value, term.sort))


def parts_of(term: Term) -> Iterator[Term]:
    yield term
    for each in term.args:
        yield from parts_of(each)


def _mapped(term: Term, change: Callable[[Term, int], Term | None], depth: int = 0) -> Term:
    """The term, with each outermost part for which `change` has a value replaced by that."""
    if (changed := change(term, depth)) is not None:
        return changed
    deeper = term.op in BINDERS  # A binder reaches its body, and not its limit.
    parts = [_mapped(x, change, depth + (deeper and at)) for at, x in enumerate(term.args)]
    return Term(term.op, tuple(parts), term.value, term.sort)
