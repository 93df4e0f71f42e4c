"""The values that an audit tries for each name."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from pacspec.core.errors import ArgumentError, TooLargeError, suggestion
from pacspec.core.notation import RESERVED
from pacspec.core.numerics.exact import fraction, rational, shown
from pacspec.core.premises import InRange, broken
from pacspec.testing.bound_audit.formula import AuditedFormula
from pacspec.testing.bound_audit.settings import AuditSetting

_POINTS_IN_A_RANGE = 8


class _Axis(NamedTuple):
    usual: str
    """In the order of search, so that the first refutation is the easiest to check by hand."""
    least: str
    most: str


_AXES = {
    "delta": _Axis("0.05 0.1 0.01 0.2 0.5 0.001 1e-6 1e-12", "1e-30", "1"),
    "epsilon": _Axis(
        "0.1 0.2 0.25 0.3 0.4 0.5 0.05 0.03 0.02 0.01 0.001 1e-6", "1e-12", "0.999999"
    ),
    "class_size": _Axis("1 2 3 4 5 8 16 100 1000 1e6 1e30 1e100", "1", "1e100"),
    "n": _Axis(" ".join(map(str, range(1, 31))) + " 40 50 70 100 200 500 1000", "1", "10000"),
}
_CONSTANT_LIMIT = 10**100


def ranges(
    setting: AuditSetting, formula: AuditedFormula, given: Mapping[str, object]
) -> tuple[dict[str, tuple[Fraction, ...]], str | None]:
    """The values for each name, and the name of the free constant if there is one."""
    own = (*setting.drawn, *setting.variables)
    constants = [name for name in formula.bound.arguments if name not in own]
    for name in given:
        if name not in (known := [*setting.variables, *constants]):
            raise ArgumentError(
                f"A value cannot be given for {name!r}.{suggestion(name, known)} "
                f"You can give values for {', '.join(known)}."
            )
    free = [name for name in constants if name not in given]
    for name in free:
        # One letter is close to many words.
        hint = suggestion(name, own) if len(name) > 1 or name.lower() in own else ""
        if hint or name in RESERVED or len(free) > 1:
            raise ArgumentError(
                f"The formula uses {', '.join(free)}, but this setting's variables are "
                f"{', '.join(own)}.{hint} The audit can search for one free constant. Give "
                "a value to each other name."
            )
    found = {name: _values(name, given.get(name)) for name in setting.variables}
    found |= {name: (_constant(name, given[name]),) for name in constants if name in given}
    return found, free[0] if free else None


def _values(name: str, given: object) -> tuple[Fraction, ...]:
    usual = tuple(map(Fraction, _AXES[name].usual.split()))
    if given is None:
        return usual
    if not isinstance(given, tuple):
        return (_variable(name, given),)
    if len(given) != 2:
        raise ArgumentError(f"A range for {name} must be a pair: its least and greatest values.")
    low, high = (_variable(name, end) for end in given)
    if low > high:
        raise ArgumentError(f"The range for {name} must have its least value first.")
    spread = np.geomspace(float(low), float(high), _POINTS_IN_A_RANGE)
    more = [Fraction(f"{round(x) if RESERVED[name].whole else x:.2g}") for x in spread]
    values = list(dict.fromkeys(x for x in (*usual, low, *more, high) if low <= x <= high))
    return tuple(sorted(values) if RESERVED[name].whole else values)


def _variable(name: str, given: object) -> Fraction:
    value, axis = _in_range(name, given), _AXES[name]
    if not Fraction(axis.least) <= value <= Fraction(axis.most):
        raise TooLargeError(
            f"{name} is {shown(value)}, but an audit's limits are {axis.least} and {axis.most}."
        )
    return value


def _constant(name: str, given: object) -> Fraction:
    if isinstance(given, tuple):
        raise ArgumentError(f"The constant {name} takes one value. Leave it out to search for it.")
    value = _in_range(name, given)
    if value and not Fraction(1, _CONSTANT_LIMIT) <= abs(value) <= _CONSTANT_LIMIT:
        raise TooLargeError(
            f"{name} is {shown(value)}, and the limits on a constant's size are 1e-100 and 1e100."
        )
    return value


def _in_range(name: str, given: object) -> Fraction:
    values = {name: rational(name, given)}
    if name in RESERVED and not (premise := InRange.of(name, RESERVED[name])).holds(values):
        raise broken("An audit", premise, values)
    if values[name].height_bits() > 1000:
        raise TooLargeError(f"{name} has more than an audit's limit of 300 digits.")
    return fraction(name, given)
