"""One pass over a sympy expression at the current precision.

A value is an exact rational while that is cheap, and otherwise an Arb ball that contains it. A ball
that is not finite means "cannot tell at this precision"; an error means that no precision will do.
"""

import operator
from collections.abc import Callable
from functools import lru_cache, partial, reduce
from typing import Any, TypeAlias

import sympy
from flint import arb, ctx, fmpq

from pacspec.core.errors import TooLargeError, UndefinedError
from pacspec.core.expressions import Expression
from pacspec.core.numerics.exact import Value as Value
from pacspec.core.numerics.exact import is_known as is_known
from pacspec.core.numerics.exact import too_large
from pacspec.core.numerics.precision import FIRST_PRECISION, exact_bits, working_precision
from pacspec.core.special import binomial

Values: TypeAlias = dict[str, fmpq]
_Program: TypeAlias = Callable[[Values], Value]

_MAX_EXPONENT = 2**100
MAX_TERMS = 10**5
_HALF = fmpq(1, 2)
_ZERO, _ONE = fmpq(0), fmpq(1)


def evaluate(term: Expression, values: Values) -> Value:
    """The term's value, with each symbol read from `values`."""
    return _program(term)(values)


@lru_cache(maxsize=512)
def _program(term: Expression) -> _Program:
    """The term as nested functions. Walking a sympy tree costs more than the arithmetic does."""
    if term.is_Symbol:
        return operator.itemgetter(term.name)
    if term.is_Rational:
        constant = fmpq(term.p, term.q)
        return lambda _: constant
    if term.func is sympy.Add:
        return reduce(partial(_joined, operator.add), map(_program, term.args))
    if term.func is sympy.Mul:
        divisors = [each for each in term.args if each.is_Pow and each.exp == -1]
        factors = [each for each in term.args if each not in divisors] or [sympy.S.One]
        product = reduce(partial(_joined, operator.mul), map(_program, factors))
        return reduce(partial(_joined, _divide), [_program(d.base) for d in divisors], product)
    if term.func is sympy.Sum:
        return partial(_sum, term)
    operation, parts = term.func, [_program(operand) for operand in term.args]
    return lambda values: apply(operation, *[part(values) for part in parts])


def _joined(combine: Callable[[Any, Any], Value], left: _Program, right: _Program) -> _Program:
    """An operation whose result is unknown, unaided, if an operand is."""

    def run(values: Values) -> Value:
        x = combine(left(values), right(values))
        return arb(x) if type(x) is fmpq and x.height_bits() > exact_bits() else x

    return run


def _sum(total: Expression, values: Values) -> Value:
    *inner, (index, *limits) = total.args
    low, high = (evaluate(each, values) for each in limits)
    if not (isinstance(low, fmpq) and isinstance(high, fmpq)):
        return arb.nan()
    if low.q != 1 or high.q != 1 or high < low - 1:
        raise UndefinedError("the limits of a sum are not whole numbers, or are in the wrong order")
    depth = sum(len(each.limits) for each in total.atoms(sympy.Sum))
    if (work := int(high - low + 1) ** depth) > MAX_TERMS:
        raise TooLargeError(f"A sum has more than the limit of {MAX_TERMS:,} terms.")
    term = _program(sympy.Sum(*inner) if inner[1:] else inner[0])
    # A long sum stays at a low precision, where a tie would otherwise take minutes.
    with working_precision(min(ctx.prec, FIRST_PRECISION * MAX_TERMS // max(work, 1))):
        terms = [term(values | {index.name: fmpq(i)}) for i in range(int(low), int(high) + 1)]
        return _fold(operator.add, _ZERO, *terms)


def apply(operation: Any, *arguments: Value) -> Value:
    """The result of one sympy operation, such as `sympy.Add` or a special function, on values."""
    for each in arguments:
        if isinstance(each, arb) and not each.is_finite():
            return arb.nan()
    return (_OPERATIONS.get(operation) or operation.at)(*arguments)


def ends(value: Value) -> tuple[Value, Value]:
    """Two exact numbers between which a value lies."""
    return (value, value) if isinstance(value, fmpq) else (value.lower(), value.upper())


def _fold(combine: Callable[[Any, Any], Value], total: Value, *rest: Value) -> Value:
    for value in rest:
        total = combine(total, value)
        if isinstance(total, fmpq) and total.height_bits() > exact_bits():
            total = arb(total)
    return total


def _divide(x: Value, y: Value) -> Value:
    if y == _ZERO:
        raise UndefinedError("it divides by zero")
    return x / y if is_known(y) else arb.nan()


def _log(x: Value) -> Value:
    if x <= _ZERO:
        raise UndefinedError("it takes the logarithm of a number that is not positive")
    return _ZERO if x == _ONE else arb(x).log()


def _exp(x: Value) -> Value:
    if x > _MAX_EXPONENT:
        raise too_large("A power")
    return fmpq(1) if x == 0 else arb(x).exp()


def power(base: Value, exponent: Value) -> Value:
    if type(base) is arb and base > 0 and type(exponent) is fmpq and exponent == _HALF:
        return base.sqrt()
    if exponent == _ZERO or base == _ONE:
        return _ONE
    if base == _ZERO and exponent < 0:
        raise UndefinedError("it divides by zero")
    if base == _ZERO and exponent > 0:
        return _ZERO
    if isinstance(exponent, fmpq) and exponent.q == 1:
        return _whole_power(base, int(exponent.p))
    if base < 0 and (isinstance(exponent, fmpq) or not exponent.contains_integer()):
        raise UndefinedError("it takes a root of a negative number")
    if isinstance(base, fmpq) and isinstance(exponent, fmpq) and exponent.q <= base.height_bits():
        degree = int(exponent.q)
        root = fmpq(base.p.root(degree), base.q.root(degree))
        if root**degree == base:
            return _whole_power(root, int(exponent.p))
    if isinstance(exponent, fmpq) and exponent == _HALF:
        return arb(base).sqrt()
    return _exp(arb(base).log() * exponent)


def _whole_power(base: Value, exponent: int) -> Value:
    if isinstance(base, fmpq) and base.height_bits() * abs(exponent) <= exact_bits():
        return base**exponent
    if abs(exponent) <= 64:
        return arb(base) ** exponent
    size = fmpq(1) if base in (1, -1) else _exp(abs(arb(base)).log() * exponent)
    return -size if base < 0 and exponent % 2 else size


def _greater(a: Value, b: Value) -> Value:
    return a if a >= b else b if b >= a else arb(a).max(arb(b))


def _lesser(a: Value, b: Value) -> Value:
    return -_greater(-a, -b)


def _floor(x: Value) -> Value:
    if isinstance(x, fmpq):
        return fmpq(x.floor())
    ball = x.floor()
    whole = ball.unique_fmpz() if abs(ball) < arb(2) ** exact_bits() else None
    return ball if whole is None else fmpq(whole)


_OPERATIONS: dict[type, Callable[..., Value]] = {
    type(sympy.E): arb.const_e,
    type(sympy.pi): arb.pi,
    sympy.Add: partial(_fold, operator.add),
    sympy.Mul: partial(_fold, operator.mul),
    sympy.Max: partial(_fold, _greater),
    sympy.Min: partial(_fold, _lesser),
    sympy.Pow: power,
    sympy.log: _log,
    sympy.exp: _exp,
    sympy.Abs: abs,
    sympy.floor: _floor,
    sympy.ceiling: lambda x: -_floor(-x),
    sympy.binomial: binomial.at,
    sympy.sinh: lambda x: _ZERO if x == 0 else arb(x).sinh(),
    sympy.cosh: lambda x: _ONE if x == 0 else arb(x).cosh(),
    sympy.tanh: lambda x: _ZERO if x == 0 else arb(x).tanh(),
}
