"""The formula under audit: in floats to search, and rounded up in Arb to confirm."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import sympy
from flint import fmpq

from pacspec.core.errors import TooLargeError, UndefinedError
from pacspec.core.evaluation.arithmetic import Values, evaluate, is_known
from pacspec.core.evaluation.arrays import evaluate as evaluate_arrays
from pacspec.core.evaluation.rounding import whole_above
from pacspec.core.expressions import Expression
from pacspec.core.numerics import log_floats
from pacspec.core.numerics.exact import as_fraction
from pacspec.core.numerics.log_floats import Floats
from pacspec.core.numerics.precision import working_precision
from pacspec.core.premises import Inequality, InRange
from pacspec.core.statements.bound import AnyBound

Parameters: TypeAlias = Mapping[str, Fraction]
"""A value for each variable and constant, but for the count of errors, which is drawn."""
Ranges: TypeAlias = Mapping[str, tuple[Fraction, ...]]

_PRECISIONS = (256, 4096)
_REACH = 2**200


@dataclass(frozen=True)
class AuditedFormula:
    bound: AnyBound

    def __reduce__(self) -> tuple[Any, ...]:
        # Without the cached term: unpickling would make sympy evaluate it.
        return AuditedFormula, (self.bound,)

    @cached_property
    def _term(self) -> Expression:
        if self.bound.source is None:
            return self.bound.expr  # as typed, since sympy would cancel x/x
        return self.bound.term(**{name: sympy.Symbol(name) for name in self.bound.arguments})

    @cached_property
    def premises(self) -> list[InRange | Inequality]:
        return [each for each in self.bound.premises if isinstance(each, InRange | Inequality)]

    def in_floats(self, values: Mapping[str, Any]) -> Floats:
        """Floats, with NaN where the formula has no value."""
        arrays = {name: np.asarray(value, dtype=float) for name, value in values.items()}
        with np.errstate(all="ignore"):
            result = log_floats.floats(evaluate_arrays(self._term, arrays))
        return np.broadcast_to(result, np.broadcast_shapes(*(x.shape for x in arrays.values())))

    def above(self, values: Parameters) -> Fraction | None:
        """A rational that is not below the formula. None if it is huge or may have no value."""
        exact = _exact(values)
        if not all(premise.holds(exact) for premise in self.premises):
            return None
        for precision in _PRECISIONS:
            with working_precision(precision):
                try:
                    value = evaluate(self._term, exact)
                except (UndefinedError, TooLargeError):
                    return None
                if not (is_known(value) and value < _REACH):
                    continue
                if value < -_REACH:
                    return Fraction(-_REACH)
                if isinstance(value, fmpq):
                    return as_fraction(value)
                if value.rad() < fmpq(1, 2**100):
                    return as_fraction((value * _REACH).upper().ceil().upper().fmpq()) / _REACH
        return None

    def ceiling(self, values: Parameters) -> int | None:
        """The least count that is not below the formula, with exact ties seen for what they are."""
        if (rough := self.above(values)) is None or rough <= 0:
            return None if rough is None else 0
        return whole_above(sympy.ceiling(self._term, evaluate=False), _exact(values))


def _exact(values: Parameters) -> Values:
    return {name: fmpq(*value.as_integer_ratio()) for name, value in values.items()}
