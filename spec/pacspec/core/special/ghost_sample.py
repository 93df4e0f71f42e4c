"""The size of the ghost sample of `vc.risk`."""

from functools import lru_cache

import sympy
from flint import arb, ctx, fmpq

from pacspec.core.errors import UndefinedError
from pacspec.core.expressions import Expression
from pacspec.core.numerics.binomial_tail import check_trials
from pacspec.core.numerics.exact import Value
from pacspec.core.special.function import Special, is_rate
from pacspec.core.special.ghost_inverse import (
    PrecisionError,
    last_holding,
    most_ghost_errors,
    tail_exceeds,
)
from pacspec.core.special.partial_sum import binomial_sum

_GHOST_BITS = 20


class ghost_size(Special):
    """Of (n, vc, delta): a number of ghosts that nearly minimises vc.risk at no errors.

    It is at least n. Stored certificates are recomputed with this rule, so it must never change.
    """

    nargs, counts, gives_count = 3, 2, True
    latex = "n'"

    def fdiff(self, argindex: int = 3) -> Expression:
        """It moves with delta in steps, and is flat between them."""
        return sympy.S.Zero if argindex == 3 else super().fdiff(argindex)

    @staticmethod
    def value(n: int, vc: int, delta: Value) -> Value:
        check_trials(n)
        if n == 0:
            raise UndefinedError("it chooses a ghost sample for no examples")
        size = _ghost_size if isinstance(delta, fmpq) else _ghost_size.__wrapped__
        try:
            return fmpq(size(n, vc, delta, ctx.prec)) if is_rate(delta) else arb.nan()
        except PrecisionError:
            return arb.nan()


@lru_cache(maxsize=64)
def _ghost_size(n: int, vc: int, delta: Value, precision: int) -> int:
    def level(ghosts: int) -> Value:
        count: Value = binomial_sum.value(vc, n + ghosts)
        return delta / (4 * count)

    # With L = -ln(level) and r ghosts an example, the bound is about (L/n)(1 + 1/(2r)). L grows as
    # vc ln r, so the least is near r = L/(2 vc).
    ratio = -arb(level(4 * n)).log() / (2 * max(vc, 1))
    sixteenths = (16 * ratio).ceil().unique_fmpz()
    if sixteenths is None:
        raise PrecisionError
    start = n * max(int(sixteenths), 16) // 16
    # The bound is a whole count over the ghosts: take all the ghosts that leave that count alone.
    count = most_ghost_errors(0, n, start, level(start))
    step = 1 + (start >> _GHOST_BITS)

    def keeps_count(steps: int) -> bool:
        ghosts = start + steps * step
        return not tail_exceeds(0, n, ghosts, count + 1, level(ghosts))

    return start + step * last_holding(keeps_count, 0)
