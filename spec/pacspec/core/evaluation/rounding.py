"""From a term to an answer: raise the precision until the rounding is decided.

Where it stays undecided, the answer comes from the safe end of the last ball.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import sympy
from flint import arb, fmpq

from pacspec.core.errors import TooLargeError, UndefinedError
from pacspec.core.evaluation.arithmetic import Value, Values, ends, evaluate, is_known
from pacspec.core.evaluation.ties import simplified
from pacspec.core.expressions import Expression
from pacspec.core.numerics.exact import MAX_BITS, float_above, float_below, too_large
from pacspec.core.numerics.precision import FIRST_PRECISION, working_precision

T = TypeVar("T")

_PRECISIONS = (FIRST_PRECISION, 512, 2048, 8192, 32768, 131072)
_SUSPECT_A_TIE = 2048
_SHORT = arb(2**64)
_BEYOND_FLOATS = 1100  # binary exponent


def decide(term: Expression, values: Values, step: Callable[[Value], T]) -> tuple[T, T]:
    """A monotone step function at the two ends of the term's ball. They agree once decided."""
    steps = None
    for precision in _PRECISIONS:
        with working_precision(precision):
            value = evaluate(term, values)
            if isinstance(value, fmpq):
                return (exact := step(value)), exact
            if is_known(value):
                low, high = ends(value)
                steps = step(low), step(high)
                if steps[0] == steps[1]:
                    break
            if precision == _SUSPECT_A_TIE:
                term = simplified(term, values)
    if steps is None:
        raise UndefinedError(
            "at the limit of precision it cannot be told from a division by zero, "
            "or a bad logarithm or root"
        )
    return steps


def signs(term: Expression, values: Values, level: fmpq) -> tuple[int, int]:
    """The least and greatest sign that `term - level` may have."""
    with working_precision(FIRST_PRECISION):
        # Most are plain at once. A comparison of balls is true only if it is certain.
        value = evaluate(term, values)
        if is_known(value) and (side := (value > level) - (value < level)):
            return side, side

    def sign(end: Value) -> int:
        near = _near(end, level)
        return 1 if near > level else -1 if near < level else 0

    return decide(term, values, sign)


def _near(end: Value, level: fmpq) -> fmpq:
    """A short rational on the same side of `level` as an exact end."""
    return _rational(end, level.height_bits() + 1)


def round_up(term: Expression, values: Values) -> float:
    """A float that is never below the term."""
    return decide(term, values, lambda x: float_above(_rational(x, _BEYOND_FLOATS)))[1]


def round_down(term: Expression, values: Values) -> float:
    """A float that is never above the term."""
    return decide(term, values, lambda x: float_below(_rational(x, _BEYOND_FLOATS)))[0]


def whole_above(term: Expression, values: Values) -> int:
    """The value of a term that is a floor or a ceiling; the greater candidate if undecided."""
    return _candidates(term, values)[1]


def whole_below(term: Expression, values: Values) -> int:
    """The value of a term that is a floor or a ceiling; the lesser candidate if undecided."""
    return _candidates(term, values)[0]


def _candidates(term: Expression, values: Values) -> tuple[int, int]:
    is_floor = term.func is sympy.floor
    # Nearly always the first ball decides, and Arb sees that sooner than its two ends would.
    with working_precision(FIRST_PRECISION):
        value = evaluate(term.args[0], values)
        whole: Any = value.floor() if is_floor else value.ceil()
        if isinstance(whole, arb):
            whole = whole.unique_fmpz() if abs(whole) < _SHORT else None
    if whole is not None:
        return (int(whole),) * 2

    def step(end: Value) -> int:
        inside = _rational(end, MAX_BITS)
        return int(inside.floor() if is_floor else inside.ceil())

    low, high = decide(term.args[0], values, step)
    if min(abs(low), abs(high)).bit_length() > MAX_BITS:
        raise too_large("The result")
    if high - low > 1:
        raise TooLargeError("The result is a whole number with too many digits to compute exactly.")
    return low, high


def _rational(end: Value, bits: int) -> fmpq:
    """An exact end as a rational, its size clamped to 2**±bits so that it can be written out."""
    if isinstance(end, fmpq):
        return end
    mantissa, exponent = end.man_exp()
    size = exponent + mantissa.bit_length()
    if mantissa != 0 and abs(size) > bits:
        return (1 if mantissa > 0 else -1) * fmpq(2) ** (bits if size > 0 else -bits)
    return end.fmpq()


def decimal_above(term: Expression, values: Values) -> str:
    """A decimal that is never below a positive term too large for a float."""

    def digits(end: Value) -> int:
        return int(arb(end).max(arb(1)).log_base(10).upper().floor().fmpq().p)

    exponent = decide(term, values, digits)[1]
    scaled = sympy.Mul(term, sympy.Pow(10, -exponent, evaluate=False), evaluate=False)
    return f"{round_up(scaled, values)}e+{exponent}"
