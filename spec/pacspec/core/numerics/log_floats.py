"""Array arithmetic that neither overflows nor underflows on the way to an answer.

Each operation is tried in plain floats. If an entry leaves their range, the operation is done again
on signs and logarithms, and so is whatever uses its result.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray

from pacspec.core.errors import TooLargeError, UndefinedError
from pacspec.core.numerics.exact import Value
from pacspec.core.numerics.precision import working_precision

Floats: TypeAlias = NDArray[np.float64]


class Logged(NamedTuple):
    """The numbers sign * exp(log)."""

    sign: Floats
    log: Floats


Array: TypeAlias = Floats | Logged

_LOG_OF_SAFE_RANGE = 700
_FLOAT_NOISE = 1e-13
MAX_CALLS = 10**4


def from_exact(value: fmpq) -> Array:
    with working_precision(128):
        log = float(arb(abs(value)).log()) if value != 0 else 0.0
    if abs(log) < _LOG_OF_SAFE_RANGE:
        return np.asarray(int(value.p) / int(value.q))
    return Logged(np.asarray(1.0 if value > 0 else -1.0), np.asarray(log))


def logged(x: Array) -> Logged:
    return x if isinstance(x, Logged) else Logged(np.sign(x), np.log(np.abs(x)))


def floats(x: Array) -> Floats:
    """Plain floats, in which a number too small to hold stays on its side of zero."""
    if not isinstance(x, Logged):
        return x
    least = np.where(x.log > -np.inf, np.finfo(float).smallest_subnormal, 0)
    return np.asarray(x.sign * np.maximum(np.exp(x.log), least))


def leaves_floats(x: Logged) -> bool:
    """Whether an entry is so large or so small that a few more steps might lose it."""
    return bool(np.any(np.isfinite(x.log) & (np.abs(x.log) > _LOG_OF_SAFE_RANGE / 2)))


def is_nearly_whole(x: Floats) -> NDArray[np.bool_]:
    """Where floats cannot tell x from an integer, as with lg 8."""
    share = np.asarray(np.rint(x))
    share /= x  # in place, as a fresh array costs more than the arithmetic
    return np.asarray((share >= 1 - _FLOAT_NOISE) & (share <= 1 + _FLOAT_NOISE) | (x == 0))


def from_log(log: Floats) -> Logged:
    return Logged(np.where(log > -np.inf, 1.0, 0.0), log)


def point_by_point(
    function: Callable[..., Value], arguments: Sequence[Array], counts: int, limit: int = MAX_CALLS
) -> Floats:
    """An exact function at each point. Its first `counts` arguments are rounded to be whole."""
    parts = [np.rint(floats(each)) if at < counts else each for at, each in enumerate(arguments)]
    pairs = [
        (x.sign, np.where(x.sign, x.log, 0)) if isinstance(x, Logged) else (x, 0) for x in parts
    ]
    points = np.broadcast(*(array for pair in pairs for array in pair))
    if points.size > limit:
        raise TooLargeError(
            f"This bound is computed one point at a time, so its grid has a limit of {limit:,} "
            f"points, but this grid has {points.size:,}. Use fewer points."
        )

    def at(point: Sequence[float]) -> float:
        for precision in (128, 512, 2048) if np.isfinite(point).all() else ():
            with working_precision(precision), suppress(UndefinedError):
                exact = (
                    factor * arb(log).exp() if log else fmpq(*factor.as_integer_ratio())
                    for factor, log in zip(point[::2], point[1::2], strict=True)
                )
                if (ball := arb(function(*exact))).rel_accuracy_bits() > 50:
                    return float(ball)
        return np.nan

    return np.reshape([at(point) for point in points], points.shape)


def _either(plain: Callable[..., Any], in_logs: Callable[..., Array], *parts: Array) -> Array:
    if not any(isinstance(part, Logged) for part in parts):
        try:
            with np.errstate(over="raise", under="raise"):
                return np.asarray(plain(*parts))
        except FloatingPointError:
            pass
    return in_logs(*map(logged, parts))


def add(x: Array, y: Array) -> Array:
    return _either(np.add, _add, x, y)


def multiply(x: Array, y: Array) -> Array:
    return _either(np.multiply, _multiply, x, y)


def divide(x: Array, positive: Array) -> Array:
    return _either(np.divide, _divide, x, positive)


def maximum(x: Array, y: Array) -> Array:
    return _either(np.maximum, _select(1), x, y)


def minimum(x: Array, y: Array) -> Array:
    return _either(np.minimum, _select(-1), x, y)


def absolute(x: Array) -> Array:
    return _either(np.abs, lambda y: Logged(np.abs(y.sign), y.log), x)


def logarithm(x: Array) -> Floats:
    if not isinstance(x, Logged) and x.min(initial=1) > 0:
        return np.asarray(np.log(x))
    sign, log = logged(x)
    return np.where(sign > 0, log, np.nan)


def power(base: Array, exponent: Array, quick: np.ufunc | None = None) -> Array:
    """`quick` is a function of the base alone that does the same, such as `np.sqrt`."""

    def in_logs(base: Logged, power: Logged) -> Logged:
        log = floats(_multiply(logged(base.log), power))
        sign = np.where(base.sign < 0, np.power(-1.0, floats(exponent)), 1.0)
        return Logged(sign, np.where(power.sign == 0, 0.0, log))

    x, y = floats(base), floats(exponent)
    result = _either((lambda x, _: quick(x)) if quick else np.power, in_logs, base, exponent)
    if quick and x.min(initial=1) > 0:
        return result
    # Numpy gives 1/0, 1**nan and nan**0 a value.
    undefined = ((x == 0) & (y < 0)) | np.isnan(x) | np.isnan(y)
    return multiply(result, np.where(undefined, np.nan, 1.0)) if undefined.any() else result


def exp(x: Array) -> Array:
    # Clipped, so that an exponential is never mistaken for exactly zero.
    log = np.clip(floats(x), -np.finfo(float).max / 1e6, None)
    return _either(np.exp, lambda _: Logged(np.ones_like(log), log), log)


def hyperbolic(plain: np.ufunc, sign: int, x: Array) -> Array:
    def in_logs(_: Logged) -> Logged:
        size = np.abs(floats(x))
        log = size + np.log((1 + sign + sign * np.expm1(-2 * size)) / 2)
        return Logged(np.sign(plain(floats(x))), log)

    return _either(plain, in_logs, x)


def _multiply(x: Logged, y: Logged) -> Logged:
    return Logged(x.sign * y.sign, x.log + y.log)


def _divide(x: Logged, y: Logged) -> Logged:
    return Logged(x.sign * y.sign, x.log - y.log)


def _add(x: Logged, y: Logged) -> Logged:
    high, low = np.maximum(x.log, y.log), np.minimum(x.log, y.log)
    share = np.where(low == -np.inf, 0.0, x.sign * y.sign * np.exp(low - high))
    sign = np.where(share == -1, 0.0, np.where(x.log >= y.log, x.sign, y.sign))
    return Logged(sign, high + np.log1p(share))


def _select(wins: int) -> Callable[[Logged, Logged], Logged]:
    def select(x: Logged, y: Logged) -> Logged:
        lead = _add(x, Logged(-y.sign, y.log))
        log = np.where(np.isnan(lead.log), np.nan, np.where(lead.sign == wins, x.log, y.log))
        return Logged(np.where(lead.sign == wins, x.sign, y.sign), log)

    return select


def rounding_by(to_whole: np.ufunc) -> Callable[[Array], Array]:
    def rounded(x: Array) -> Array:
        plain = floats(x)
        whole = np.where(is_nearly_whole(plain), np.rint(plain), to_whole(plain))
        if not isinstance(x, Logged) or not np.isinf(whole).any():
            return whole
        return Logged(np.sign(whole), np.where(np.isinf(whole), x.log, np.log(np.abs(whole))))

    return rounded
