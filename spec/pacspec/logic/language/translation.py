"""From a bound's sympy expression to a term, node for node."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from operator import add, mul

import sympy

from pacspec.core import expressions as core
from pacspec.core import special
from pacspec.logic.kernel.terms import Operand, ProofError, Term, lift, make
from pacspec.logic.kernel.words import exp, log, total
from pacspec.logic.language import roots
from pacspec.logic.language.entropy import kl, kl_inverse
from pacspec.logic.language.functions import binomial, factorial, subsets, tail, upper_limit
from pacspec.logic.language.notation import floor, larger


def from_sympy(expression: core.Expression, symbols: Mapping[str, Operand]) -> Term:
    """A sympy expression, node for node."""
    if expression.is_Symbol:
        return lift(symbols[expression.name])
    if expression.is_Rational:
        return lift(Fraction(expression.p, expression.q))
    if expression.func is sympy.Sum:
        *inner, (index, *ends) = expression.args
        low, high = (from_sympy(each, symbols) for each in ends)
        body = sympy.Sum(*inner) if inner[1:] else inner[0]
        return total(high - low + 1, lambda i: from_sympy(body, {**symbols, index.name: low + i}))
    if expression.func not in _FROM_SYMPY:
        raise ProofError(f"A formal claim cannot use the function {expression.func.__name__}.")
    parts = [from_sympy(each, symbols) for each in expression.args]
    return _FROM_SYMPY[expression.func](*parts)


def _larger(*terms: Term) -> Term:
    return reduce(larger, terms)


_FROM_SYMPY: dict[type, Callable[..., Term]] = {
    type(sympy.E): lambda: exp(1),
    type(sympy.pi): lambda: make("pi"),
    sympy.Add: lambda *terms: reduce(add, terms),
    sympy.Mul: lambda *terms: reduce(mul, terms),
    sympy.Pow: pow,
    sympy.exp: exp,
    sympy.log: log,
    sympy.sinh: lambda x: (exp(x) - exp(-x)) / 2,
    sympy.cosh: lambda x: (exp(x) + exp(-x)) / 2,
    sympy.tanh: lambda x: 1 - 2 / (exp(2 * x) + 1),
    sympy.Abs: abs,
    sympy.Max: _larger,
    sympy.Min: lambda *terms: -_larger(*(-each for each in terms)),
    sympy.floor: floor,
    sympy.ceiling: lambda x: -floor(-x),
    sympy.binomial: binomial,
    sympy.factorial: factorial,
    special.binomial: binomial,
    special.factorial: factorial,
    special.binomial_sum: subsets,
    special.TailInverse: upper_limit,
    special.binomial_tail: tail,
    special.GhostInverse: roots.ghost_inverse,
    special.ghost_size: roots.ghost_size,
    special.PreferenceInverse: roots.preference_inverse,
    special.kl: kl,
    special.EntropyInverse: kl_inverse,
}
