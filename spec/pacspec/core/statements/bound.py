"""A bound: one sympy expression that is printed, evaluated, inverted and tested."""

import math
import typing
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, NoReturn, ParamSpec, TypeVar, overload

import sympy
from flint import fmpq

from pacspec.core.errors import (
    ArgumentError,
    NoClosedFormError,
    NoSolutionError,
    TooLargeError,
    UndefinedError,
    quoted,
    suggestion,
)
from pacspec.core.evaluation import rounding
from pacspec.core.evaluation.arithmetic import Values
from pacspec.core.expressions import Expression, as_term, substituted, with_values
from pacspec.core.inversion.axes import axis_for
from pacspec.core.inversion.search import AxisSearch
from pacspec.core.inversion.solve import Solution, WholeSolution, extreme_solution
from pacspec.core.notation import Range, WholeName
from pacspec.core.numerics.exact import Number, rational, shown
from pacspec.core.premises import Inequality, InRange, Premise, broken
from pacspec.core.special import Root
from pacspec.core.statements.statement import FormalClaim, Source, Statement
from pacspec.core.syntax.latex import latex
from pacspec.core.syntax.parser import parse_term, plain_name, read_term

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from pacspec.core.statements.bound_kinds import BoundKind

P = ParamSpec("P")
R = TypeVar("R", int, float)


@dataclass(frozen=True, repr=False)
class Evaluation(Generic[R]):
    """A bound's value, and whether it says anything."""

    value: R
    vacuous: bool
    """Whether the value is no better than what holds for free, such as a risk of at most 1."""
    overflow: str | None = None
    """Where `value` is `inf`, a decimal that is still an upper bound."""

    def __repr__(self) -> str:
        value = shown(self.value) if abs(self.value) >= 10**400 else self.value
        return f"Evaluation(value={value}, vacuous={self.vacuous}, overflow={self.overflow!r})"


class Bound(Statement, Generic[P, R]):
    """A formula with its premises. Calling it gives its value, rounded the safe way."""

    def __init__(
        self,
        definition: Callable[P, Expression],
        kind: "BoundKind[R]",
        subject: str,
        ranges: Mapping[str, Range | None],
        source: Source | None = None,
        premises: Sequence[Premise] = (),
        monotone: Mapping[str, bool] | None = None,
        roughly: Sequence[str] = (),
        trivial: str | None = None,
        *,
        claim: FormalClaim | None = None,
        notation: Mapping[str, str] | None = None,
    ) -> None:
        in_range: list[Premise] = [
            InRange.of(name, values) for name, values in ranges.items() if values
        ]
        super().__init__(definition, source, [*in_range, *premises])
        self.kind = kind.name
        self.claim = claim
        self.subject = subject
        self.relation = kind.relation
        self.arguments = tuple(ranges)
        self._trends = monotone or {}
        certain = [name for name in self._trends if name not in roughly]
        self.rises = tuple(name for name in certain if self._trends[name])
        self.falls = tuple(name for name in certain if not self._trends[name])
        self._definition: Callable[..., Expression] = definition
        self._kind: BoundKind[R] = kind
        self._ranges = ranges
        self._checked = [each for each in self.premises if isinstance(each, InRange | Inequality)]
        self._trivial = None if trivial is None else parse_term(trivial).doit()
        self._notation = notation or {}

    # The formula as a symbolic object.

    @property
    def expr(self) -> sympy.Expr:
        """The formula, in plain symbols named after the arguments."""
        if self._term.has(Root):
            raise NoClosedFormError(
                f"{self.name} has no closed form: it is the largest value that satisfies an "
                "inequality. Use .inequality for that, or call the bound for a number."
            )
        return typing.cast(sympy.Expr, self._term)

    @property
    def inequality(self) -> sympy.Rel:
        """What is claimed of the subject. A root is the largest value that satisfies it."""
        subject = sympy.Symbol(self.subject)
        factor, root = self._term.as_coeff_Mul()
        if isinstance(root, Root):
            return typing.cast(sympy.Rel, root.condition(subject / factor))
        return sympy.Rel(subject, self._term, self.relation, evaluate=False)

    def latex(self, rename: Mapping[str, str] | None = None) -> str:
        return latex(self.inequality, self._names(rename))

    def _names(self, rename: Mapping[str, str] | None) -> dict[str, str]:
        for name in sorted(set(rename or {}) - {self.subject, *self.arguments}):
            self._refuse(f"has no symbol {quoted(name)} to rename.")
        return {**self._notation, **(rename or {})}

    def isolate(
        self,
        variable: str,
        /,
        *,
        at_most: Expression = None,
        at_least: Expression = None,
        **arguments: Expression,
    ) -> sympy.Expr:
        """The value of one argument at which the formula meets a target, as a formula itself.

        It is the branch that `solve` finds, before any rounding. Where the target cannot be met it
        has no value. The target, and any other argument, is a number or a sympy expression.

        Examples
        --------
        >>> from pacspec import linear
        >>> linear.l2_rademacher.isolate("n", at_most=sympy.Symbol("epsilon"))
        data_norm**2*radius**2/epsilon**2
        """
        from pacspec.core.inversion.isolating import isolated

        variable, side, target = _question(variable, at_most, at_least, arguments)
        given: dict[str, Expression] = {
            name: as_term(name, x) for name, x in _plainly_named(arguments).items()
        }
        self._check_names([*self.arguments, *given, variable])
        numbers = {name: rational(name, x) for name, x in given.items() if x.is_Rational}
        for premise in self._checked:
            if set(premise.names) <= set(numbers) and not premise.holds(numbers):
                raise broken(self.name, premise, numbers)
        level, target = sympy.Dummy(), as_term("The target", target)
        root = isolated(self, self._term, self._ranges, variable, side, level)
        root = root.xreplace({sympy.Symbol(k): v for k, v in given.items()} | {level: target})
        if root.has(sympy.nan, sympy.zoo, sympy.I) or (self.source and target.is_negative):
            raise NoSolutionError(f"No {variable} makes {self.name} equal to {target}.")
        return typing.cast(sympy.Expr, root)

    def order(self, /, *names: str, **limits: float) -> sympy.Expr:
        """The formula's order of growth in these arguments, or in all, with the others constant.

        Counts and norms go to infinity. Rates, risks and margins go to 0. For any other argument,
        or to choose otherwise, give its limit: `order("n", b=0)` or `order("n", b=math.inf)`.

        Examples
        --------
        >>> from pacspec import conjunctions
        >>> conjunctions.sample_size.order("d", "epsilon", "delta")
        (d + log(1/delta))/epsilon
        """
        from pacspec.core.inversion.growth import limits_of, order_in

        named = [plain_name(str(each)) for each in names]
        chosen: Mapping[str, Any] = limits_of(self._ranges, named, _plainly_named(limits))
        self._check_names([*self.arguments, *chosen])
        return typing.cast(sympy.Expr, order_in(self._term, self._ranges, chosen))

    def term(self, /, **arguments: Expression) -> Expression:
        """The formula with terms in place of its arguments, to build other bounds from."""
        arguments = _plainly_named(arguments)
        self._check_names(arguments)
        exact = {name: as_term(name, term) for name, term in arguments.items()}
        # Numbers go in last, as a definition may pass through a power that it then takes apart.
        later = {name: sympy.Dummy(name) for name, each in exact.items() if each.is_Rational}
        numbers = {dummy: exact[name] for name, dummy in later.items()}
        term = self._definition(**exact | later)
        return substituted(term, numbers) if numbers else term

    def in_symbols(self, /, *symbols: sympy.Symbol) -> sympy.Expr:
        """The formula with your own symbols for the arguments of the same names.

        To sympy, a symbol with an assumption is not the plain one in `expr`, so a derivative of
        `expr` by it is 0. Arguments that are not given keep their plain symbols.

        Examples
        --------
        >>> from pacspec import linear
        >>> n = sympy.Symbol("n", positive=True)
        >>> linear.l2_rademacher.in_symbols(n).diff(n)
        -data_norm*radius/(2*n**(3/2))
        """
        if not all(isinstance(each, sympy.Symbol) for each in symbols):
            self._refuse("takes sympy symbols here. For other terms, call term(name=...).")
        own = {plain_name(each.name): each for each in symbols}
        if len(own) < len(set(symbols)):
            self._refuse("was given two different symbols with the same name.")
        plain = {name: sympy.Symbol(name) for name in self.arguments}
        return typing.cast(sympy.Expr, self.term(**plain | own))

    @cached_property
    def _term(self) -> Expression:
        return self.term(**{name: sympy.Symbol(name) for name in self.arguments})

    @cached_property
    def _rounded(self) -> Expression:
        to_whole = self._kind.to_whole
        return to_whole(self._term, evaluate=False) if to_whole else self._term

    def _display_mathematics(self) -> list[str]:
        return [f"$${self.latex()}$$"]

    def _repr_latex_(self) -> str:
        return f"${self.latex()}$"

    # The formula as a number.

    def __call__(self, /, *args: P.args, **kwargs: P.kwargs) -> R:
        if any(map(_is_irrational, kwargs.values())):
            return self.evaluate(*args, **kwargs).value
        return self._value(self._admitted(kwargs, positional=args))

    def evaluate(self, /, *args: P.args, **kwargs: P.kwargs) -> Evaluation[R]:
        """The value of a call, labelled if it is vacuous."""
        if any(map(_is_irrational, kwargs.values())):
            bound, rest = self._with_irrationals(kwargs)
            return bound.evaluate(*args, **rest)
        values = self._admitted(kwargs, positional=args)
        value = self._value(values)
        overflow = rounding.decimal_above(self._term, values) if value == math.inf else None
        if self._trivial is None:
            return Evaluation(value, False, overflow)
        shown = self._term if overflow else as_term("The value", value)
        lead = sympy.Add(shown, -self._trivial, evaluate=False)
        return Evaluation(value, rounding.signs(lead, values, fmpq(0))[1] >= 0, overflow)

    @overload
    def solve(
        self,
        variable: WholeName,
        /,
        *,
        at_most: Number | None = None,
        at_least: Number | None = None,
        **arguments: Number,
    ) -> WholeSolution: ...
    @overload
    def solve(
        self,
        variable: str,
        /,
        *,
        at_most: Number | None = None,
        at_least: Number | None = None,
        **arguments: Number,
    ) -> Solution: ...
    def solve(
        self,
        variable: str,
        /,
        *,
        at_most: Number | None = None,
        at_least: Number | None = None,
        **arguments: Number,
    ) -> Solution:
        """The extreme value of one argument that meets a target, given the others."""
        variable, side, target = _question(variable, at_most, at_least, arguments)
        if any(map(_is_irrational, arguments.values())):
            bound, rest = self._with_irrationals(arguments)
            return bound.solve(variable, at_most=at_most, at_least=at_least, **rest)
        values, sign = self._admitted(arguments, unknown=variable), 1 if side == "at_most" else -1
        level = sign * rational("The target", target)
        axis = axis_for(self._ranges[variable] or Range(0))
        trend = self._trends.get(variable)
        search = AxisSearch(
            term=self._rounded if sign > 0 else sympy.Mul(-1, self._rounded, evaluate=False),
            level=level,
            variable=variable,
            axis=axis,
            values=values,
            premises=[each for each in self._checked if isinstance(each, Inequality)],
            rising=None if trend is None else trend == (sign > 0),
            is_rough=trend is not None and variable not in self.rises + self.falls,
        )
        goal = f"{self.name} at {'most' if sign > 0 else 'least'} {shown(sign * level)}"

        def rounds_well(candidate: fmpq) -> bool:
            value = sign * self._value({**values, variable: candidate})
            return value < 0 if abs(value) == math.inf else rational("The value", value) <= level

        return extreme_solution(search, goal, rounds_well)

    def grid(self, /, **arguments: object) -> "NDArray[np.float64]":
        """The values over arrays, which broadcast. They are floats for plots, and not certified."""
        from pacspec.core.statements.grid import tabulate

        arguments = _plainly_named(arguments)
        self._check_names(arguments)
        try:
            return tabulate(self.name, self._rounded, self._checked, arguments)
        except MemoryError:
            raise TooLargeError(f"This grid of {self.name} does not fit in memory.") from None

    def _with_irrationals(
        self, arguments: Mapping[str, Any]
    ) -> "tuple[Bound[..., R], dict[str, Any]]":
        """A bound with those arguments written into its formula, and the others."""
        arguments = _plainly_named(arguments)
        self._check_names([*self.arguments, *arguments])
        fixed = {name: read_term(x) for name, x in arguments.items() if _is_irrational(x)}
        bound: Bound[..., R] = object.__new__(Bound)
        vars(bound).update(vars(self), _term=with_values(self._term, fixed))
        vars(bound).pop("_rounded", None)
        bound._checked = [x for each in self._checked for x in each.at(self.name, fixed)]
        bound._ranges = {name: x for name, x in self._ranges.items() if name not in fixed}
        bound._trivial = None if self._trivial is None else with_values(self._trivial, fixed)
        bound.arguments = tuple(bound._ranges)
        return bound, {name: x for name, x in arguments.items() if name not in fixed}

    def _value(self, values: Values) -> R:
        try:
            return self._kind.to_number(self._rounded, values)
        except UndefinedError as error:
            raise UndefinedError(f"{self.name} has no value here: {error}.") from None

    def _admitted(
        self,
        arguments: Mapping[str, object],
        positional: Sequence[object] = (),
        unknown: str | None = None,
    ) -> dict[str, fmpq]:
        """The arguments as exact numbers, once every premise that they settle is checked."""
        if positional:
            self._refuse("takes its arguments by name, as name=value.")
        if unknown is not None or arguments.keys() != self._ranges.keys():
            arguments = _plainly_named(arguments)
            self._check_names(arguments if unknown is None else [*arguments, unknown])
        values = {name: rational(name, value) for name, value in arguments.items()}
        for premise in self._checked:
            if (unknown is None or unknown not in premise.names) and not premise.holds(values):
                raise broken(self.name, premise, values)
        return values

    def _check_names(self, given: Iterable[str]) -> None:
        names = list(given)
        for name in names:
            if name not in self._ranges:
                self._refuse(f"has no argument {quoted(name)}.{suggestion(name, self.arguments)}")
        if missing := [name for name in self.arguments if name not in names]:
            self._refuse(f"needs a value for {', '.join(missing)}.")

    def _refuse(self, reason: str) -> NoReturn:
        takes = ", ".join(self.arguments) or "none"
        raise ArgumentError(f"{self.name} {reason} Its arguments are: {takes}.")


def _question(
    variable: object, at_most: Any, at_least: Any, given: Iterable[str]
) -> tuple[str, str, Any]:
    """The unknown, the name of the target that was given, and that target."""
    if (at_most is None) == (at_least is None):
        raise ArgumentError("Give exactly one target, as at_most or as at_least.")
    if not isinstance(variable, str):
        raise ArgumentError(
            f"Name the argument to solve for in a string, such as 'n', not as {quoted(variable)}."
        )
    if (variable := plain_name(variable)) in map(plain_name, given):
        raise ArgumentError(f"{variable} is being solved for, so it cannot have a value too.")
    return (variable, "at_most", at_most) if at_least is None else (variable, "at_least", at_least)


def _is_irrational(value: object) -> bool:
    """Whether it is a sympy constant such as 767 + 2*log(15)."""
    return isinstance(value, sympy.Expr) and not (value.is_Number or value.free_symbols)


def _plainly_named(arguments: Mapping[str, object]) -> dict[str, Any]:
    """Python has no keyword argument `lambda`, so λ stands for it."""
    plain = {plain_name(name): value for name, value in arguments.items()}
    if len(plain) < len(arguments):
        raise ArgumentError(f"An argument is given twice, among {', '.join(arguments)}.")
    return plain


AnyBound: typing.TypeAlias = Bound[..., Any]
