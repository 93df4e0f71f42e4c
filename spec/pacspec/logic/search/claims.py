"""Claims such as `0 < x <= 1`, typed or in sympy, as formulas of the logic."""

import operator
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from copy import copy
from functools import reduce
from itertools import pairwise

import sympy

import pacspec
from pacspec.core.errors import (
    ArgumentError,
    FormulaError,
    ProofError,
    TooLargeError,
    quoted,
    suggestion,
)
from pacspec.core.expressions import Expression, with_values
from pacspec.core.premises import Comparison, Inequality, InRange
from pacspec.core.syntax.parser import plain_name, read_term
from pacspec.logic.kernel.axioms import euler_sum
from pacspec.logic.kernel.terms import Term, equal, lift, rewritten, symbol
from pacspec.logic.language.scope import expression
from pacspec.logic.language.translation import from_sympy

MAX_COMPARISONS = 30
MAX_VARIABLES = 20

_RELATIONS: dict[str, Callable[[Term, Term], Term]] = {
    "<": operator.lt,
    ">": operator.gt,
    **dict.fromkeys(["<=", "≤"], operator.le),
    **dict.fromkeys([">=", "≥"], operator.ge),
    **dict.fromkeys(["==", "="], equal),
    **dict.fromkeys(["!=", "≠"], lambda a, b: ~equal(a, b)),
}


class Problem:
    """A claim and its premises. A variable is any real number, unless it is named as whole.

    A bound of the catalogue brings its premises, and makes whole the variables that are its counts.
    """

    def __init__(self, claim: object, given: Collection[object], whole: Collection[object]) -> None:
        if not all(isinstance(each, str | sympy.Symbol) for each in whole):
            raise ArgumentError("The names of variables must be text.")
        self._whole = {plain_name(str(each).strip()) for each in whole}
        self._inherited: list[Comparison] = []
        self._counts: list[tuple[str, Expression]] = []
        stated, *premises = ([*self._read(each)] for each in (claim, *given))
        typed = [each for chain in premises for each in chain]
        if len(stated) + len(typed) > MAX_COMPARISONS:
            raise TooLargeError(
                f"A claim and its premises may make at most {MAX_COMPARISONS} comparisons."
            )
        everything = [*stated, *typed, *self._inherited]
        self._sides = [side for left, _, right in everything for side in (left, right)]
        names = dict.fromkeys(
            x for side in self._sides for x in sorted(map(str, side.free_symbols))
        )
        if len(names) > MAX_VARIABLES:
            raise TooLargeError(
                f"A claim and its premises may have at most {MAX_VARIABLES} variables."
            )
        for name in sorted(self._whole - set(names)):
            raise ArgumentError(
                f"{name!r} is not a variable of the claim.{suggestion(name, names)}"
            )
        self.variables = {x: symbol(x, "whole" if x in self._whole else "real") for x in names}
        for name, count in self._counts:
            if not self._term(count).is_whole:
                raise ArgumentError(
                    f"{name} must be a whole number, so declare its variables as whole."
                )
        self.comparisons = [*map(self._formula, stated)]
        self.claim = reduce(operator.and_, self.comparisons)
        self.premises = [*dict.fromkeys(map(self._formula, [*self._inherited, *typed]))]

    def closed_forms(self) -> Iterator[Term]:
        """That each sum is what sympy says it is, which is yet to be proved."""
        for total in sorted({x for side in self._sides for x in side.atoms(sympy.Sum)}, key=str):
            if {*map(str, total.free_symbols)} <= {*self.variables}:
                with suppress(ProofError):
                    yield equal(self._term(total), self._closed(total))

    def _closed(self, total: Expression) -> Term:
        index = total.variables[-1]
        if not (factor := sympy.cancel(total.function.doit() * index**2)).has(index):
            return self._term(factor) * euler_sum(self._term(total).args[0]).claim.args[0]
        closed = total.doit().replace(sympy.Piecewise, lambda *cases: cases[-1][0])
        if closed.has(sympy.Sum):
            raise ProofError("The sum has no closed form.")
        return self._term(closed)

    def weaker(self) -> "Iterator[Problem]":
        """The same claim of real variables, and then without ever more of the last premises."""
        for kept in range(len(self.premises), -1, -1):
            fewer = copy(self)
            fewer.premises = self.premises[:kept]
            with suppress(ProofError):  # A sum needs whole limits.
                if self._whole:
                    yield fewer._over_the_reals()
            if kept < len(self.premises):
                yield fewer

    def _over_the_reals(self) -> "Problem":
        real = copy(self)
        real.variables = {name: symbol(name) for name in self.variables}
        new = {self.variables[name]: each for name, each in real.variables.items()}

        def changed(formula: Term) -> Term:
            return rewritten(formula, lambda part: new.get(part, part))

        real.claim, real.comparisons = changed(self.claim), [*map(changed, self.comparisons)]
        real.premises = [*map(changed, self.premises)]
        return real

    def _term(self, side: Expression) -> Term:
        return from_sympy(side, self.variables)

    def _formula(self, comparison: Comparison) -> Term:
        left, relation, right = comparison
        return lift(relation(self._term(left), self._term(right)))

    def _read(self, claim: object) -> Iterator[Comparison]:
        """The comparisons of a chain. Each side stays as it was typed, x/x and exp(log(x)) too."""
        if isinstance(claim, sympy.And):
            for each in claim.args:
                yield from self._read(each)
        elif isinstance(claim, sympy.Rel):
            left, right = map(read_term, claim.args)
            yield left, _RELATIONS[getattr(claim, "rel_op", "")], right
        elif isinstance(claim, sympy.Contains) and claim.args[1] is sympy.S.Integers:
            self._need_whole("A premise's count", claim.args[0])
        elif isinstance(claim, str):
            yield from self._read_text(claim)
        else:
            raise ArgumentError(
                f"A claim and its premises must be text, or comparisons in sympy that it has not "
                f"decided itself, but one is {quoted(claim)}."
            )

    def _read_text(self, text: str) -> Iterator[Comparison]:
        # An = after "(name" or ", name" gives a bound its argument.
        masked = re.sub(r"[(,]\s*\w+\s*=(?!=)", lambda x: " " * len(x.group()), text)
        found = list(re.finditer(r"[<>=!≤≥≠]+", masked))
        if not found or not all(each.group() in _RELATIONS for each in found):
            raise FormulaError(
                f"Cannot read {text[:120]!r}: compare formulas with <, <=, >, >=, == or !=."
            )
        if len(found) > MAX_COMPARISONS:
            raise TooLargeError(
                f"A claim and its premises may make at most {MAX_COMPARISONS} comparisons."
            )
        edges = [0, *(edge for each in found for edge in each.span()), len(text)]
        parts = [text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True)]
        if not all(each.strip() for each in parts):
            raise FormulaError(f"Cannot read {text[:120]!r}: a comparison lacks a side.")
        sides = pairwise(read_term(each, self._bound) for each in parts)
        for sign, (left, right) in zip(found, sides, strict=True):
            yield left, _RELATIONS[sign.group()], right

    def _bound(self, name: str, given: dict[str, Expression]) -> Expression:
        bound = pacspec.catalogue[name]
        if not isinstance(bound, pacspec.Bound):
            raise FormulaError(f"{name} is a {bound.kind}, and has no formula")
        for each in sorted(given.keys() - set(bound.arguments)):
            raise FormulaError(f"{name} has no argument {each}, only {', '.join(bound.arguments)}")
        values = {x: given.get(x, sympy.Symbol(x)) for x in bound.arguments}
        for premise in bound.premises:
            if isinstance(premise, InRange) and premise.range.whole:
                self._need_whole(f"The argument {premise.name} of {name}", values[premise.name])
            if isinstance(premise, InRange | Inequality):
                for left, relation, right in premise.comparisons:
                    sides = with_values(left, values), with_values(right, values)
                    self._inherited.append((sides[0], relation, sides[1]))
        return with_values(expression(bound), values)

    def _need_whole(self, name: str, count: Expression) -> None:
        self._whole |= {count.name} if count.is_Symbol else set()
        self._counts.append((name, count))
