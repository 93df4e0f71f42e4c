"""What a term means: its value in a finite model, as a rational or an Arb ball."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import sympy
from flint import fmpq

from pacspec.core.errors import UndefinedError
from pacspec.core.evaluation import arithmetic
from pacspec.core.evaluation.arithmetic import Value
from pacspec.core.numerics.exact import as_fraction, rational
from pacspec.core.numerics.precision import working_precision

from .terms import ProofError, Term

_PRECISIONS = (128, 2048)
_NUMERIC: dict[str, type] = {
    "+": sympy.Add,
    "*": sympy.Mul,
    "power": sympy.Pow,
    "exp": sympy.exp,
    "log": sympy.log,
    "abs": sympy.Abs,
    "larger": sympy.Max,
    "floor": sympy.floor,
    "pi": type(sympy.pi),
}


class UndecidedError(ProofError):
    """Two balls overlap, so their order is not known."""


@dataclass(frozen=True)
class Model:
    """A number or a Python function for each symbol, and the probability of each point."""

    values: Mapping[Term, Any]
    masses: Sequence[Fraction] = (Fraction(1, 4), Fraction(3, 4))

    def __post_init__(self) -> None:
        if sum(self.masses) != 1 or min(self.masses) < 0:
            raise ProofError("The points' probabilities must add up to 1, and none be negative.")

    def computed(self, definition: Any, *arguments: Any) -> Any:
        if not definition.compute:
            raise UndecidedError(f"There is no way to compute {definition.name}.")
        return definition.compute(*arguments)


def holds(formula: Term, model: Model) -> bool:
    """Whether the formula is true. It is an error if it has no value, or Arb cannot tell."""
    for precision in _PRECISIONS:
        with working_precision(precision):
            try:
                return bool(value(formula, model))
            except UndecidedError:
                continue
    raise UndecidedError("Arb cannot tell whether a formula holds.")


def value(term: Term, model: Model, bound: tuple[Any, ...] = ()) -> Any:
    """The value at the working precision. `bound` has the bound variables, innermost first."""

    def of(part: Term, *inner: Any) -> Any:
        return value(part, model, (*inner, *bound))

    match term.op, term.args:
        case "number", _:
            return fmpq(term.value.numerator, term.value.denominator)
        case "points", _:
            return fmpq(len(model.masses))
        case "bound", _:
            return bound[term.value]
        case "symbol", _:
            return _given(term, model)
        case "apply", (head, *arguments):
            indices = [_index(of(each)) for each in arguments]
            return of(head)(*indices) if head.op == "bound" else _given(head, model, *indices)
        case (("<" | "<=" | "="), (left, right)):
            return _compared(term.op, of(left), of(right))
        case "not", (part,):
            return not of(part)
        case "and", (left, right):
            return of(left) and of(right)
        case "or", (left, right):
            return of(left) or of(right)
        case "if", (condition, then, otherwise):
            return of(then if of(condition) else otherwise)
        case "all", (limit, body):
            return all(of(body, fmpq(i)) for i in range(_index(of(limit))))
        case (("sum" | "product" | "max" | "argmax"), (limit, body)):
            return _gathered(term.op, [of(body, fmpq(i)) for i in range(_index(of(limit)))])
        case "mean", (_, body):
            signs = {-1: Fraction(1, 2), 1: Fraction(1, 2)}
            law = signs if term.sort == "signs" else dict(enumerate(model.masses))
            return _mean(lambda outcome: of(body, outcome), law, {})
        case "defined", arguments:
            return model.computed(term.value, *map(of, arguments))
        case "member", _:
            raise UndecidedError(f"There is no way to compute {term.value.name}.")
    return arithmetic.apply(_NUMERIC[term.op], *map(of, term.args))


def _given(head: Term, model: Model, *indices: Any) -> fmpq:
    name = head.value[0]
    if head not in model.values:
        raise ProofError(f"No example value is given for {name}.")
    number = rational(name, model.values[head](*indices) if indices else model.values[head])
    if head.is_whole and number.q != 1:
        raise ProofError(f"{name} is whole, but its example value is {number}.")
    return number


def _index(number: Value) -> Any:
    if not isinstance(number, fmpq):
        raise UndecidedError("An index is not known exactly.")
    return int(number.p) if number.q == 1 else as_fraction(number)


def _compared(op: str, left: Any, right: Any) -> bool:
    # A comparison of balls is true only if it is certain.
    if arithmetic.is_known(left) and arithmetic.is_known(right):
        for order, is_certain in enumerate([left < right, left == right, left > right]):
            if is_certain:
                return order in {"<": (0,), "<=": (0, 1), "=": (1,)}[op]
    raise UndecidedError("Two balls overlap.")


def _gathered(op: str, values: list[Value]) -> Value:
    if op in ("sum", "product"):
        join, empty = (sympy.Add, 0) if op == "sum" else (sympy.Mul, 1)
        return arithmetic.apply(join, fmpq(empty), *values)
    if not values:
        raise UndefinedError("it takes the maximum of an empty range")
    first = 0
    for at in range(1, len(values)):
        first = at if _compared("<", values[first], values[at]) else first
    return values[first] if op == "max" else fmpq(first)


class _UnseenError(Exception):
    """A quantity needs a draw that the outcome has not fixed yet."""


def _mean(
    quantity: Callable[[Callable[[int], fmpq]], Any],
    law: Mapping[int, Fraction],
    seen: Mapping[int, int],
) -> Any:
    """Split on each draw when it is first read, so that only those read are enumerated."""

    def outcome(index: int) -> fmpq:
        if index not in seen:
            raise _UnseenError(outcome, index)
        return fmpq(seen[index])

    try:
        return quantity(outcome)
    except _UnseenError as unseen:
        reader, index = unseen.args
        if reader is not outcome:
            raise
    return sum(
        rational("A probability", mass) * _mean(quantity, law, {**seen, index: point})
        for point, mass in law.items()
    )
