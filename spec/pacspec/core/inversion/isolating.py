"""Inversion as a formula, by undoing one operation after another."""

import math
import random
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from typing import Any, Protocol, TypeAlias

import sympy

from pacspec.core.errors import NoClosedFormError, PacspecError
from pacspec.core.evaluation.arithmetic import evaluate
from pacspec.core.expressions import Expression
from pacspec.core.inversion.solve import Solution
from pacspec.core.notation import Range
from pacspec.core.numerics.exact import rational
from pacspec.core.numerics.precision import working_precision

Ranges: TypeAlias = Mapping[str, Range | None]
_Root: TypeAlias = tuple[Expression, tuple[Expression, ...]]
"""A solution, and the conditions under which it is one."""
_CONFIRMATIONS, _TRIES = 4, 100


class Solvable(Protocol):
    """A bound, whose numerical answers confirm a formula."""

    @property
    def name(self) -> str: ...
    def __call__(self, *args: Any, **kwargs: Any) -> float: ...
    def solve(self, variable: str, /, *args: Any, **kwargs: Any) -> Solution: ...


def signed_symbols(ranges: Ranges) -> dict[sympy.Symbol, sympy.Symbol]:
    """For each argument, a symbol that tells sympy its sign, so that it may split roots."""
    return {
        sympy.Symbol(name): sympy.Symbol(name, **{"positive" if values else "real": True})
        for name, values in ranges.items()
    }


def isolated(
    bound: Solvable, term: Expression, ranges: Ranges, name: str, side: str, target: Expression
) -> Expression:
    """The value of one argument at which the term is the target, once `solve` confirms it."""
    signed, level = signed_symbols(ranges), sympy.Dummy("target", positive=True)
    plain = {new: old for old, new in signed.items()}
    roots = list(_roots(term.xreplace(signed), signed[sympy.Symbol(name)], level))
    examples = list(islice(_examples(bound, ranges, name, side), _CONFIRMATIONS if roots else 0))
    for root, conditions in roots:
        root = sympy.factor_terms(root).xreplace(plain)
        if examples and all(_agrees(root, level, *each) for each in examples):
            needs = [each for each in conditions if each.has(level)]
            found = sympy.Piecewise((root, sympy.And(*needs).xreplace(plain)))
            return found.xreplace({level: target})
    raise NoClosedFormError(
        f"No closed form was found for {name} in {bound.name}. Give a number for each other "
        "argument, and use solve (without --symbolic on the command line)."
    )


def _roots(term: Expression, x: sympy.Symbol, y: Expression) -> Iterator[_Root]:
    """Candidates for the x at which the term is y. Some may be spurious."""
    if term == x:
        yield y, ()
    elif isinstance(term, sympy.Max | sympy.Min):
        moving = [each for each in term.args if each.has(x)]
        branches = [root for each in moving for root in islice(_roots(each, x, y), 1)]
        sign = 1 if isinstance(term, sympy.Max) else -1
        needs = [sign * (y - each) >= 0 for each in term.args if not each.has(x)]
        needs += [each for _, more in branches for each in more]
        for pick in (sympy.Max, sympy.Min) if len(branches) == len(moving) else ():
            yield pick(*(root for root, _ in branches), evaluate=not moving[1:]), tuple(needs)
    elif term.is_Add or term.is_Mul:
        fixed, rest = term.as_independent(x, as_Add=term.is_Add)
        if rest != term:
            yield from _roots(rest, x, y - fixed if term.is_Add else y / fixed)
        else:
            yield from _gathered(term, x, y)
    elif isinstance(term, sympy.log):
        yield from _roots(term.args[0], x, sympy.exp(y))
    elif term.is_Pow or isinstance(term, sympy.exp):
        base, exponent = term.as_base_exp()
        if not base.has(x):
            inner = _roots(exponent, x, sympy.log(y) / sympy.log(base))
        elif not exponent.has(x):
            inner = _roots(base, x, sympy.powdenest(y ** (1 / exponent), force=True))
        else:
            return
        # Raising both sides to a power would hide a target that the rest already uses up.
        factors = (each.as_base_exp()[0] for each in sympy.Mul.make_args(y))
        signs = [_upward(each) > 0 for each in factors if each.is_Add]
        yield from ((root, (*signs, *needs)) for root, needs in inner)


def _upward(total: Expression) -> Expression:
    """The sum, written so that the target counts upward."""
    return -total if any(total.coeff(x).is_negative for x in total.atoms(sympy.Dummy)) else total


def _gathered(term: Expression, x: sympy.Symbol, y: Expression) -> Iterator[_Root]:
    """Where x stands in several places: as a common factor, or in a quadratic in a power of it."""
    factored = sympy.collect(sympy.expand_mul(term), [1 / sympy.sqrt(x), sympy.sqrt(x), 1 / x, x])
    if factored.count(x) == 1:
        yield from _roots(factored, x, y)
        return
    u = sympy.Dummy("u", positive=True)
    for power in (1, -2, 2):
        equation = sympy.numer(sympy.together(term.xreplace({x: u**power}) - y)).as_poly(u)
        if equation is not None and equation.degree() == 1:
            yield (-equation.nth(0) / equation.nth(1)) ** power, ()
        elif equation is not None and equation.degree() == 2:
            a, b, c = equation.all_coeffs()
            for sign in (1, -1):
                yield ((-b + sign * sympy.sqrt(b**2 - 4 * a * c)) / (2 * a)) ** power, ()


def _examples(
    bound: Solvable, ranges: Ranges, name: str, side: str
) -> Iterator[tuple[dict[str, Any], float, float]]:
    """Other arguments, a target, and what `solve` gives for them."""
    source = random.Random(0)

    def drawn(values: Range | None) -> int | Fraction:
        if values and values.whole:
            return source.randint(2, source.choice([9, 60, 900]))
        scales = [10**4, 100] if values and values.high else [10, 100]
        return Fraction(source.randint(1, 99), source.choice(scales))

    for _ in range(_TRIES):
        given = {each: drawn(values) for each, values in ranges.items()}
        with suppress(PacspecError, OverflowError):
            target = bound(**given)
            del given[name]
            if math.isfinite(target) and (target > 2 or not isinstance(target, int)):
                yield given, target, bound.solve(name, **{side: target}, **given).value


def _agrees(
    root: Expression, level: sympy.Dummy, given: dict[str, Any], target: float, solved: float
) -> bool:
    """A whole solution lies within 1 of the root, and a whole target within 1 of the term."""

    def at(height: float) -> float:
        values = {name: rational(name, each) for name, each in {**given, "_": height}.items()}
        with working_precision(256):
            return float(evaluate(root.xreplace({level: sympy.Symbol("_")}), values))

    try:
        ends = [at(target + step) for step in ((-1, 0, 1) if isinstance(target, int) else (0,))]
    except (PacspecError, OverflowError):
        return False
    slack = isinstance(solved, int) * 1.001 + 1e-6 * abs(solved)
    return min(ends) - slack <= solved <= max(ends) + slack
