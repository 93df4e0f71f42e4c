"""Where a claim is written: its symbols, its premises, and an example that meets them."""

import functools
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, TypeAlias, overload

import sympy

from pacspec.core.errors import suggestion
from pacspec.core.expressions import Expression
from pacspec.core.numerics.exact import rational
from pacspec.core.premises import Inequality, InRange
from pacspec.core.statements.bound import AnyBound, Bound
from pacspec.core.statements.statement import Statement
from pacspec.logic.kernel.models import Model, holds
from pacspec.logic.kernel.rules import Fact, Sequent, assume
from pacspec.logic.kernel.terms import Operand, ProofError, Sort, Term, lift, symbol
from pacspec.logic.language.slips import slips_explained, stating
from pacspec.logic.language.translation import from_sympy
from pacspec.logic.language.unfolding import UnfoldingModel

Example: TypeAlias = int | Fraction
"""The value of a symbol in the example that meets the premises."""
_EXAMPLES = {True: (1, 2, 100, 0), False: (1, Fraction(1, 2), Fraction(1, 100), 2)}
"""Values to try for an argument, by whether it is whole."""


class Scope:
    """The symbols and premises of one claim. Whatever has a name is an attribute: `s.delta`.

    An argument of the bound becomes a symbol, under the bound's premises, when it is first read.
    """

    def __init__(
        self, statement: Statement | None = None, tightening: Fraction = Fraction(0)
    ) -> None:
        self.statement, self._tightening = statement, tightening
        self.symbols: dict[str, Term] = {}
        self.arities: dict[str, int] = {}
        self.headings: dict[str, str] = {}
        self.unprinted: set[str] = set()
        self.definitions: dict[str, Any] = {}
        self.premises: list[Term] = []
        self.claim: Sequent | None = None
        self.declared_class: Term | None = None
        """The size of the claim's class of hypotheses, if it declares one."""
        self.asks_for_any_class = False
        self._named: dict[str, Fact] = {}
        self._examples: dict[str, Any] = {}
        self._candidates: dict[str, list[Any]] = {}
        self._masses: Sequence[Fraction] = Model({}).masses
        self.passed: dict[Term, dict[str, Term]] = {}
        """For each use of the bound's formula in the claim, what stands for each argument."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        known = {**self._named, **self.definitions, **self.symbols}
        if name in known:
            return known[name]
        if isinstance(self.statement, Bound) and name in self.statement.arguments:
            return self._argument(self.statement, name)
        raise ProofError(f"Nothing is named {name} here.{suggestion(name, known)}")

    # Symbols. Each has an example, and the examples together must meet the premises.

    def real(self, name: str, example: Example = 1) -> Term:
        """Any real number."""
        return self._declared(name, example, "real")

    def integer(self, name: str, example: int = 0) -> Term:
        """Any whole number, of either sign."""
        return self._declared(name, example, "whole")

    def whole(self, name: str, example: int = 1, at_least: int = 0) -> Term:
        """Any whole number from `at_least` on."""
        made = self.integer(name, example)
        self.given(made >= at_least)
        return made

    def index(self, name: str, limit: Operand, example: int = 0) -> Term:
        """Any of 0, ..., limit - 1."""
        made = self.whole(name, example)
        self.given(made < limit)
        return made

    def any_class(self, name: str = "k", example: int = 1) -> Term:
        """Any nonempty class of hypotheses, as the range of its members: `every(k, ...)`.

        A proof sees k members. `covers` says whether the claim then holds for infinite classes.
        """
        size = self.finite_class(self.whole(name, example, at_least=1))
        self.asks_for_any_class = True
        return size

    def finite_class(self, size: Term) -> Term:
        """Declare that the claim is about a class of this many hypotheses."""
        self._need_open("a class")
        if self.declared_class is not None and self.declared_class is not size:
            raise ProofError("A claim may declare only one class, and this one declares two.")
        self.declared_class = size
        return size

    def function(
        self, heading: str, example: Callable[..., Example] = lambda *_: 0, sort: Sort = "real"
    ) -> Term:
        """Any function, declared as "loss(h, x)"."""
        name = heading.partition("(")[0]
        made = self._declared(name, example, sort)
        self.arities[name] = heading.count(",") + 1
        self.headings[name] = heading
        return made

    def arguments(self, bound: AnyBound, *but: str) -> list[Term]:
        """A symbol for each argument of any bound, under that bound's premises."""
        return [self._argument(bound, name) for name in bound.arguments if name not in but]

    def example(
        self, masses: Sequence[Fraction] | None = None, **values: Example | Callable[..., Example]
    ) -> None:
        """Choose the examples of these symbols, or the probabilities of the example's points."""
        self._examples |= values
        self._masses = masses or self._masses

    # Premises and names.

    def given(self, premise: Term, name: str = "") -> Fact:
        """Add a premise. With a name, the proof finds it as an attribute."""
        self._need_open("a premise")
        self.premises.append(premise)
        if name:
            self._named[name] = assume(premise)
        return assume(premise)

    @overload
    def let(self, name: str, meaning: Term, *, show: bool = True) -> Term: ...
    @overload
    def let(
        self, name: str, meaning: Callable[..., Term], *, show: bool = True
    ) -> Callable[..., Term]: ...
    def let(self, name: str, meaning: Any, *, show: bool = True) -> Any:
        """Name a term, or a function of whole numbers, for the proof and, if shown, the print."""
        if not show:
            self.unprinted.add(name)
        self.definitions[name] = meaning
        return meaning

    # Formulas.

    def bound(self, **values: Operand) -> Term:
        """The statement's own formula. `values` are the arguments that the data decide."""
        if not isinstance(self.statement, Bound):
            raise ProofError("Only the claim of a bound has a formula of its own.")
        for name in sorted(set(values) - set(self.statement.arguments)):
            hint = suggestion(name, self.statement.arguments)
            raise ProofError(f"{self.statement.name} has no argument {name}.{hint}")
        given = {
            x: values[x] if x in values else getattr(self, x) for x in self.statement.arguments
        }
        exact = self.formula(self.statement, **given)
        if self.claim is None:
            self.passed[exact] = {name: lift(each) for name, each in given.items()}
        return _shifted(exact, self._tightening * (1 if _is_from_below(self.statement) else -1))

    def formula(self, bound: AnyBound, **values: Operand) -> Term:
        """The expression that users import. An argument left out is the symbol of its name."""
        given = {x: values[x] if x in values else getattr(self, x) for x in bound.arguments}
        return from_sympy(expression(bound), given)

    @property
    def goal(self) -> Term:
        """The conclusion of the claim."""
        if self.claim is None:
            raise ProofError("Only the proof of a statement has a goal.")
        return self.claim.conclusion

    def state(
        self, case: "Callable[[Scope], object] | None" = None, side: int | None = None
    ) -> Sequent:
        """Write the statement's claim, or a case or one side of it. Nothing can be added later."""
        if self.statement is None or self.statement.claim is None:
            raise ProofError(f"{self.statement!r} has no formal claim. Give it one by claim=.")
        with slips_explained(self.statement.claim), stating():
            conclusion = self.statement.claim(self)
        if not isinstance(conclusion, Term):
            raise ProofError(f"The claim of {self.statement.name} must return its conclusion.")
        if isinstance(self.statement, Bound) and not self.passed:
            raise ProofError(f"The claim of {self.statement.name} never uses s.bound().")
        if case:
            case(self)
        if side is not None:
            if conclusion.op != "and":
                raise ProofError("Only a claim of the form a & b has two sides.")
            conclusion = conclusion.args[side]
        if self._tightening and not isinstance(self.statement, Bound):
            conclusion = _tighter(conclusion, self._tightening)
        self.claim = Sequent(tuple(self.premises), conclusion)
        return self.claim

    def witness(self) -> Model:
        """The examples. Those of a bound's arguments are searched for, unless they were chosen."""
        simple = [
            x for x in self.premises if x.symbols <= {*map(self.symbols.get, self._candidates)}
        ]
        for model in self._models():
            if all(holds(each, model) for each in simple):
                return model
        raise ProofError(
            "No values of the arguments were found that meet the premises. Give some, as in "
            "s.example(n=100)."
        )

    def _models(self) -> Iterator[Model]:
        free = {k: v for k, v in self._candidates.items() if k not in self._examples}
        for chosen in product(*free.values()):
            values = dict(zip(free, chosen, strict=True)) | self._examples
            named = {each: values[name] for name, each in self.symbols.items()}
            yield UnfoldingModel(named, self._masses)

    def _argument(self, bound: AnyBound, name: str) -> Term:
        if name in self.symbols:
            return self.symbols[name]
        ranges = {x.name: x.range for x in bound.premises if isinstance(x, InRange)}
        values = ranges[name]
        x = self._declared(name, None, "whole" if values.whole else "real")
        self._candidates[name] = [v for v in _EXAMPLES[values.whole] if rational(name, v) in values]
        self.given(x >= values.low if values.includes_low else x > values.low)
        if values.high is not None:
            self.given(x < values.high)
        for each in bound.premises:
            if isinstance(each, Inequality) and {name} <= set(each.names) <= set(self.symbols):
                left, relation, right = each.parts
                self.given(relation(*(from_sympy(x, self.symbols) for x in (left, right))))
        return x

    def _declared(self, name: str, example: Any, sort: Sort) -> Term:
        self._need_open(f"the symbol {name}")
        if name in self.symbols:
            raise ProofError(f"There is already a symbol {name}.")
        self.symbols[name] = symbol(name, sort)
        if example is not None:
            self._examples.setdefault(name, example)
        return self.symbols[name]

    def _need_open(self, what: str) -> None:
        if self.claim is not None:
            raise ProofError(f"A proof cannot add {what}. Declare it in the statement's claim.")


@functools.cache
def stated(statement: Statement) -> Scope:
    """The statement's claim, as other proofs cite it and as it is printed."""
    scope = Scope(statement)
    scope.state()
    return scope


@functools.cache
def expression(bound: AnyBound) -> Expression:
    """`bound.expr`; or, for a bound that is a root, the term that a call evaluates."""
    return bound.term(**{name: sympy.Symbol(name) for name in bound.arguments})


def _is_from_below(bound: AnyBound) -> bool:
    return any(word in bound.kind for word in ("necessary", "lower", "rounded down"))


def _shifted(term: Term, by: Fraction) -> Term:
    return term + by * abs(term) if by else term


def _tighter(conclusion: Term, by: Fraction) -> Term:
    """The mutant of a claim that has no formula: a tighter inequality, or else its denial."""
    if conclusion.op == "<=" and by < 1:
        return conclusion.args[0] <= _shifted(conclusion.args[1], -by)
    return ~conclusion
