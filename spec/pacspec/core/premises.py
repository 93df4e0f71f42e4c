"""What a statement needs: ranges and comparisons, which are checked, and assumptions in words."""

import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import sympy
from flint import fmpq

from pacspec.core.errors import PremiseError
from pacspec.core.evaluation.arithmetic import Values
from pacspec.core.evaluation.rounding import signs
from pacspec.core.expressions import Expression, with_values
from pacspec.core.notation import Range
from pacspec.core.numerics.exact import shown
from pacspec.core.syntax.latex import latex
from pacspec.core.syntax.parser import parse_term

Comparison: TypeAlias = tuple[Expression, Callable[[Any, Any], Any], Expression]
_RELATIONS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}


@dataclass(frozen=True)
class Premise:
    """An assumption in words, which the caller answers for: no number can confirm it."""

    text: str

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Premise({self.text!r})"

    @property
    def condition(self) -> Expression:
        """The premise as a sympy Boolean, or None for one in words."""
        return None

    def latex(self, names: Mapping[str, str]) -> str:
        """A premise that has a condition, in LaTeX text."""
        parts = sympy.And.make_args(self.condition)
        ordered = sorted(parts, key=lambda x: isinstance(x, sympy.Contains) or x.rel_op[0] == "<")
        return " and ".join(f"${latex(each, names)}$" for each in ordered)


@dataclass(frozen=True, repr=False)
class InRange(Premise):
    """An argument lies in its range."""

    name: str
    range: Range

    @classmethod
    def of(cls, name: str, values: Range) -> "InRange":
        above = ">=" if values.includes_low else ">"
        if values.whole:
            text = f"{name} is a whole number {above} {values.low}"
        elif values.high is None:
            text = f"{name} {above} {values.low}"
        else:
            text = f"{values.low} {above.replace('>', '<')} {name} < {values.high}"
        return cls(text, name, values)

    @property
    def condition(self) -> Expression:
        x, values = sympy.Symbol(self.name), self.range
        return sympy.And(
            x >= values.low if values.includes_low else x > values.low,
            values.high is None or x < values.high,
            not values.whole or sympy.Contains(x, sympy.S.Integers),
        )

    @property
    def comparisons(self) -> list[Comparison]:
        x, values = sympy.Symbol(self.name), self.range
        above = operator.ge if values.includes_low else operator.gt
        below = [] if values.high is None else [(x, operator.lt, sympy.Integer(values.high))]
        return [(x, above, sympy.Integer(values.low)), *below]

    @property
    def names(self) -> list[str]:
        return [self.name]

    def holds(self, values: Values) -> bool:
        return values[self.name] in self.range

    def at(self, owner: str, constants: Mapping[str, Expression]) -> list["InRange | Inequality"]:
        """What is left to check, once some arguments are these irrational constants."""
        if self.name not in constants:
            return [self]
        if self.range.whole:
            raise PremiseError(
                f"{owner} needs the premise '{self}', but {self.name} is {constants[self.name]}, "
                "which is not known to be whole. Pass an int."
            )
        return [_at_constants(self.text, each, constants) for each in self.comparisons]


@dataclass(frozen=True, repr=False)
class Inequality(Premise):
    """One inequality, such as `n >= 8/epsilon`. It must be monotone in each name, for `solve`."""

    @cached_property
    def parts(self) -> Comparison:
        left, relation, right = re.split("([<>]=?)", self.text)
        return parse_term(left).doit(), _RELATIONS[relation], parse_term(right).doit()

    @property
    def condition(self) -> Expression:
        left, relation, right = self.parts
        return relation(left, right)

    @property
    def comparisons(self) -> list[Comparison]:
        return [self.parts]

    def at(self, owner: str, constants: Mapping[str, Expression]) -> list["InRange | Inequality"]:
        return [_at_constants(self.text, self.parts, constants)]

    @cached_property
    def names(self) -> list[str]:
        return sorted(symbol.name for symbol in self._difference.free_symbols)

    @cached_property
    def _difference(self) -> Expression:
        return self.parts[0] - self.parts[2]

    def holds(self, values: Values) -> bool:
        left, relation, right = self.parts
        if left.is_Symbol and right.is_Symbol:
            return bool(relation(values[left.name], values[right.name]))
        least, greatest = signs(self._difference, values, fmpq(0))
        return bool(relation(least, 0) and relation(greatest, 0))


def _at_constants(text: str, parts: Comparison, constants: Mapping[str, Expression]) -> Inequality:
    made, (left, relation, right) = Inequality(text), parts
    vars(made)["parts"] = with_values(left, constants), relation, with_values(right, constants)
    return made


def broken(owner: str, premise: InRange | Inequality, values: Values) -> PremiseError:
    """The error that names a premise and the values that break it."""
    found = " and ".join(f"{name} is {shown(values[name])}" for name in premise.names)
    return PremiseError(f"{owner} needs the premise '{premise}', but {found or 'it is false'}.")
