"""The relative entropy between two coins."""

from typing import TYPE_CHECKING

from flint import arb, fmpq

from pacspec.core.errors import UndefinedError
from pacspec.core.expressions import Expression, log
from pacspec.core.numerics.exact import Value
from pacspec.core.special.function import Special

if TYPE_CHECKING:
    from pacspec.core.numerics.log_floats import Array


class kl(Special):
    """kl(q, p): the relative entropy of a coin with bias q from one with bias p. 0 ln 0 is 0."""

    nargs = 2
    formula_name = "kl"
    latex = r"\mathrm{kl}\left(%(0)s \,\middle\|\, %(1)s\right)"

    def doit(self, **hints: object) -> Expression:
        q, p = (each.doit(**hints) for each in self.args)
        return sum(a * log(a / b) for a, b in [(q, p), (1 - q, 1 - p)] if not a.is_zero)

    def fdiff(self, argindex: int = 1) -> Expression:
        q, p = self.args
        return log(q / p) - log((1 - q) / (1 - p)) if argindex == 1 else (p - q) / (p * (1 - p))

    @staticmethod
    def value(q: Value, p: Value) -> Value:
        total: Value = fmpq(0)
        for a, b in [(q, p), (1 - q, 1 - p)]:
            if a < 0 or b < 0 or (b == 0 and a > 0):
                raise UndefinedError(
                    "it takes a kl that is infinite, or the kl of a rate outside 0 to 1"
                )
            if not (a == 0 or a == b):
                total += a * (arb(a) / b).log()
        return total

    @classmethod
    def array_value(cls, first: "Array", second: "Array") -> "Array":
        import numpy as np
        from scipy.special import rel_entr, xlog1py

        from pacspec.core.numerics.log_floats import floats

        q, p = floats(first), floats(second)
        total = rel_entr(q, p) + np.where(q == 1, 0, xlog1py(1 - q, (p - q) / (1 - p)))
        return np.where(np.isfinite(total) & (q <= 1) & (p <= 1), total, np.nan)
