"""The decorators that declare a bound, each with the way in which it rounds."""

import inspect
import typing
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic

import sympy

from pacspec.core.errors import (
    ArgumentError,
)
from pacspec.core.evaluation import rounding
from pacspec.core.evaluation.arithmetic import Values
from pacspec.core.expressions import Expression
from pacspec.core.notation import Range
from pacspec.core.premises import Inequality, Premise
from pacspec.core.statements.bound import Bound, P, R
from pacspec.core.statements.statement import FormalClaim, Role, Source


@dataclass(frozen=True)
class BoundKind(Generic[R]):
    """How a formula relates to its subject, and so which way it rounds. Call it to decorate."""

    name: str
    relation: str
    to_number: Callable[[Expression, Values], R]
    to_whole: Callable[..., Expression] | None = None

    def __call__(
        self,
        subject: str,
        *,
        source: Source | None = None,
        claim: FormalClaim | None = None,
        assuming: Sequence[str] = (),
        given: Sequence[str] = (),
        rises: Sequence[str] = (),
        falls: Sequence[str] = (),
        roughly: Sequence[str] = (),
        trivial: str | None = None,
        notation: Mapping[str, str] | None = None,
        known_as: str = "",
        role: Role = "result",
        on_paper: str = "",
    ) -> "Callable[[Callable[P, Expression]], Bound[P, R]]":
        """Declare a function's formula as a bound on `subject`.

        `claim` is the guarantee as a formal statement, which a proof must establish.
        `assuming` lists premises in words, and `given` comparisons beyond the arguments' ranges.
        `rises` and `falls` name the arguments in which the formula is monotone; for those also in
        `roughly` that is only a trend, which guides `solve`. `trivial` is the bound that always
        holds, at or above which this one is vacuous. `notation` has LaTeX for names, where the
        glossary has none or another. `known_as` is its usual name, and `role` sets a step or an
        experiment apart from the results. `on_paper` names any step from the claim to the
        docstring that is only argued, and is shown beside the proof.
        """

        def declare(definition: Callable[P, Expression]) -> Bound[P, R]:
            hints = typing.get_type_hints(definition, include_extras=True)
            names = inspect.signature(definition).parameters
            ranges = {name: _range_of(name, hints.get(name)) for name in names}
            premises = [*map(Inequality, given), *map(Premise, assuming)]
            monotone = dict.fromkeys(rises, True) | dict.fromkeys(falls, False)
            return Bound(
                definition,
                self,
                subject,
                ranges,
                source,
                premises,
                monotone,
                roughly,
                trivial,
                claim=claim,
                notation=notation,
            )._listed(known_as, role, on_paper)

        return declare


def _range_of(name: str, annotation: object) -> Range:
    for each in getattr(annotation, "__metadata__", ()):
        if isinstance(each, Range):
            return each
    raise ArgumentError(f"Annotate {name} as a Count, Natural, Rate, Positive or NonNegative.")


sufficient_size = BoundKind("sufficient size", ">=", rounding.whole_above, sympy.ceiling)
necessary_size = BoundKind("necessary size", ">=", rounding.whole_below, sympy.ceiling)
upper_count = BoundKind("upper bound on a count", "<=", rounding.whole_above, sympy.floor)
exact_count = BoundKind("exact count", "==", rounding.whole_above, sympy.floor)
upper_bound = BoundKind("upper bound", "<=", rounding.round_up)
lower_bound = BoundKind("lower bound", ">=", rounding.round_down)
quantity = BoundKind("quantity, rounded up", "==", rounding.round_up)
allowance = BoundKind("allowance, rounded down", "==", rounding.round_down)
