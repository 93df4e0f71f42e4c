"""The inverse of the hypergeometric tail, by a search over whole numbers.

Each comparison is certain, or else the result is "cannot tell at this precision", so it depends on
neither the machine nor a library's rounding.
"""

from collections.abc import Callable

import sympy
from flint import arb, fmpq

from pacspec.core.errors import TooLargeError, UndefinedError
from pacspec.core.expressions import Expression
from pacspec.core.numerics.exact import Value
from pacspec.core.special.binomial_coefficient import binomial
from pacspec.core.special.function import Root, index_for, is_rate

_MAX_ERRORS = 10**8


class PrecisionError(ArithmeticError):
    """A comparison needs more precision."""


class GhostInverse(Root):
    """Of (k, n, ghosts, level): the largest error rate on the ghost examples at which a shuffle of
    all the examples leaves at most k errors among the n real ones with probability above level."""

    nargs, counts, monotone = 4, 3, (0, 3)
    latex = r"\overline{\mathrm{Hyp}}\left(%(0)s, %(1)s, %(2)s, %(3)s\right)"

    def condition(self, p: Expression) -> Expression:
        (k, n, ghosts, level), i = self.args, index_for(self)
        wrong = k + p * ghosts
        ways = binomial(n, i) * binomial(ghosts, wrong - i) / binomial(n + ghosts, wrong)
        return sympy.Gt(sympy.Sum(ways, (i, 0, k)), level, evaluate=False)

    def fdiff(self, argindex: int = 4) -> Expression:
        """It moves with the level in steps, and is flat between them."""
        return sympy.S.Zero if argindex == 4 else super().fdiff(argindex)

    @staticmethod
    def value(k: int, n: int, ghosts: int, level: Value) -> Value:
        if ghosts == 0 or 2 * level >= 1:
            raise UndefinedError("it uses an empty ghost sample, or a level of 1/2 or more")
        if not is_rate(2 * level):
            return arb.nan()
        if k >= n:
            return fmpq(1)
        if k > _MAX_ERRORS:
            raise TooLargeError(
                f"The hypergeometric bound has a limit of {_MAX_ERRORS:,} errors, but there are "
                f"{k:,}. vc.sharp_deviation has no such limit."
            )
        try:
            return fmpq(most_ghost_errors(k, n, ghosts, level), ghosts)
        except PrecisionError:
            return arb.nan()


def most_ghost_errors(k: int, n: int, ghosts: int, level: Value) -> int:
    # While the ghosts err no more often than the real examples, the tail is at least 1/2.
    return last_holding(lambda count: tail_exceeds(k, n, ghosts, k + count, level), k * ghosts // n)


def last_holding(holds: Callable[[int], bool], start: int) -> int:
    """The last whole number of the run from `start` on which something holds."""
    stride = 1
    while holds(start + stride):
        start, stride = start + stride, 2 * stride
        if stride > 2**256:
            raise TooLargeError("The hypergeometric bound needs a count above its limit of 2**256.")
    while stride > 1:
        stride //= 2
        start += stride * holds(start + stride)
    return start


def tail_exceeds(k: int, n: int, ghosts: int, wrong: int, level: Value) -> bool:
    """Whether Pr(at most k of the wrong examples are real) > level, for k below the mean.

    Going down from k, each term is a smaller share of the last, so a geometric series bounds the
    rest. The sum stops as soon as the answer is certain.
    """
    if wrong - k > ghosts:
        return False
    term = binomial.value(n, k) * binomial.value(ghosts, wrong - k)
    room = level * binomial.value(n + ghosts, wrong)
    for i in range(k, -1, -1):
        room -= term
        if room < 0:
            return True
        top, bottom = i * (ghosts - wrong + i), (n - i + 1) * (wrong - i + 1)
        if term * top <= room * (bottom - top):
            return False
        if top == 0 or not room >= 0:
            break
        term = term * top / bottom
    raise PrecisionError
