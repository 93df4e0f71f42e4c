"""Phi(k, n), the sum of C(n, i) over i <= k, which bounds a growth function."""

from typing import TYPE_CHECKING, Any

import sympy
from flint import arb, fmpq, fmpz

from pacspec.core.errors import TooLargeError
from pacspec.core.expressions import Expression
from pacspec.core.numerics.binomial_tail import is_cheap, lower_tail, precision_for
from pacspec.core.numerics.exact import MAX_BITS, Value
from pacspec.core.numerics.precision import exact_bits, working_precision
from pacspec.core.special.binomial_coefficient import binomial
from pacspec.core.special.function import Special, index_for

if TYPE_CHECKING:
    from pacspec.core.numerics.log_floats import Array

_SHORT_SUM = 16
_MAX_TERMS = 20000


class binomial_sum(Special):
    """Phi(k, n): the number of subsets of n points with at most k members.

    It prints as the sum that it is, and `rewrite(sympy.Sum)` gives that sum.
    """

    nargs, counts, gives_count, monotone = 2, 2, True, (0, 1)
    formula_name = "binomial_sum"

    @staticmethod
    def value(k: int, n: int) -> Value:
        if k >= n and n <= exact_bits():
            return fmpq(2) ** n
        if is_cheap(k, bits=min(n, k * n.bit_length())):
            _, bottom, top = _split_sum(n, 0, min(k, n))
            return fmpq(1 + top // bottom)
        with working_precision(precision_for(n)):
            return arb(2) ** n * lower_tail(k, n, arb(0.5), arb(0.5))

    @classmethod
    def array_value(cls, most: "Array", points: "Array") -> "Array":
        import numpy as np
        from scipy.special import betainc

        from pacspec.core.numerics.log_floats import floats, from_log

        k, n = floats(most), floats(points)
        shape = np.broadcast_shapes(k.shape, n.shape)
        k, n = (array.ravel() for array in np.broadcast_arrays(np.floor(k), n))
        log = n * np.log(2)
        # Within 12 deviations of n/2 the share of 2**n is a plain float. Below, few terms matter.
        far = k < n / 2 - 6 * np.sqrt(n)
        near = ~far & (k < n)
        log[near] += np.log(betainc(n[near] - k[near], k[near] + 1, 0.5))
        k, n = k[far], n[far]
        i, term, total = k.copy(), np.ones_like(k), np.ones_like(k)
        if np.any((k > _MAX_TERMS) & (k > 0.4995 * n)):
            raise TooLargeError(
                "A grid cannot sum this many binomial coefficients near n/2. Call the bound at "
                "each point instead."
            )
        while np.any(term > 1e-18):
            term *= np.maximum(i, 0) / (n - i + 1)
            total += term
            i -= 1
        log[far] = binomial.array_value(n, k).log + np.log(total)
        return from_log(log.reshape(shape))

    def doit(self, **hints: Any) -> Expression:
        k, n = (each.doit(**hints) for each in self.args)
        if k.is_Integer and n.is_Integer and min(k, n) >= 0:
            with working_precision(MAX_BITS // 32):
                if isinstance(count := self.value(int(k), int(n)), fmpq):
                    return sympy.Integer(int(count.p))
        if k.is_Integer and 0 <= k <= _SHORT_SUM:
            return sympy.Add(*(binomial(n, i) for i in range(k + 1)))
        return self.func(k, n)

    def _eval_rewrite_as_Sum(self, k: Expression, n: Expression, **_: Any) -> Expression:
        i = index_for(self)
        return sympy.Sum(sympy.binomial(n, i, evaluate=False), (i, 0, k))

    def _sympystr(self, printer: Any) -> str:
        return str(printer._print(self._eval_rewrite_as_Sum(*self.args)))

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        total = self._sympystr(printer)
        return total if exp is None else rf"\left({total}\right)^{{{exp}}}"


def _split_sum(n: int, start: int, stop: int) -> tuple[fmpz, fmpz, fmpz]:
    """(a, b, c): as shares of C(n, start), C(n, stop) is a/b and the terms after start total c/b.

    Halving the range keeps the factors of each product alike in size, where GMP is fast.
    """
    if stop - start > _SHORT_SUM:
        middle = (start + stop) // 2
        (a, b, c), (x, y, z) = _split_sum(n, start, middle), _split_sum(n, middle, stop)
        return a * x, b * y, c * y + a * z
    last, bottom, total = 1, 1, 0
    for i in range(start, stop):
        last *= n - i
        bottom, total = bottom * (i + 1), total * (i + 1) + last
    return fmpz(last), fmpz(bottom), fmpz(total)
