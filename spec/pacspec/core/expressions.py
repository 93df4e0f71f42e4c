"""The vocabulary in which bounds are written.

A definition's arguments are annotated as numbers, for its callers' type checker, and receive sympy
symbols. `Expression` covers both, so the same lines type-check and build the expression.
"""

from collections.abc import Mapping
from typing import Any, TypeAlias

import sympy
from flint import fmpq

from pacspec.core.errors import TooLargeError
from pacspec.core.numerics.exact import MAX_BITS, rational, too_large

Expression: TypeAlias = Any
"""A sympy expression or an exact number. Sympy's operators carry no types to check."""

e: Expression = sympy.E
_MAX_IN_SYMPY = 10**10_000  # Its arithmetic takes quadratic time or worse.


def as_term(name: str, value: object) -> Expression:
    """A sympy expression as it is, and a number as the exact rational that it means."""
    return value if isinstance(value, sympy.Expr) else from_rational(rational(name, value))


def substituted(term: Expression, numbers: Mapping[Expression, Expression]) -> Expression:
    """The term at these numbers, unless sympy would write out something past the size limit."""
    for symbol, number in numbers.items():
        if max(abs(number.p), number.q) > _MAX_IN_SYMPY:
            raise TooLargeError(
                f"The value of {symbol.name} has more than the limit of 10,000 digits."
            )
    for part in sympy.postorder_traversal(term):
        if not isinstance(part, sympy.Pow | sympy.binomial):
            continue
        x, count = (each.xreplace(numbers) for each in part.args)
        factor = x.as_coeff_Mul()[0]
        if count.is_Rational and factor.is_Rational:
            count = abs(count) if part.is_Pow or not x.is_Integer else min(count, x - count)
            if count * (max(abs(factor.p), factor.q).bit_length() - 1) > MAX_BITS:
                raise too_large("A power or a binomial in this term")
    return term.xreplace(numbers)


def from_rational(value: fmpq) -> Expression:
    return sympy.Rational(int(value.p), int(value.q))


def log(x: Expression) -> Expression:
    """The natural logarithm."""
    return sympy.log(x)


def lg(x: Expression) -> Expression:
    """The logarithm to base 2."""
    return log(x) / log(2)


def exp(x: Expression) -> Expression:
    return sympy.exp(x)


def sqrt(x: Expression) -> Expression:
    return sympy.sqrt(x)


def maximum(*terms: Expression) -> Expression:
    # Evaluating would only compare symbols, slowly and in vain.
    return sympy.Max(*terms, evaluate=False)


def with_log_split(term: Expression, delta: Expression) -> Expression:
    """Write ln(a**b/delta) as b ln a + ln(1/delta), for positive a and delta."""
    return term.replace(
        lambda part: part.func is sympy.log and part.has(delta),
        lambda part: sympy.expand_log(log(part.args[0] * delta), force=True) + log(1 / delta),
    )


def with_values(term: Expression, values: Mapping[str, Expression]) -> Expression:
    """The term with these put for its symbols, and nothing simplified."""
    if term.is_Symbol or not term.args:
        return values.get(term.name, term) if term.is_Symbol else term
    parts = [with_values(each, values) for each in term.args]
    if all(new is old for new, old in zip(parts, term.args, strict=True)):
        return term
    if isinstance(term, sympy.Max | sympy.Min):
        return sympy.Expr.__new__(term.func, *parts)
    is_plain = isinstance(term, sympy.Sum | sympy.Tuple)
    return term.func(*parts, **{} if is_plain else {"evaluate": False})
