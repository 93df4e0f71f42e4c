"""The inverse of the relative entropy between two coins."""

import sympy
from flint import arb, ctx, fmpq

from pacspec.core.errors import UndefinedError
from pacspec.core.expressions import Expression
from pacspec.core.numerics.exact import Value
from pacspec.core.numerics.newton import probabilities, probability, rising_root
from pacspec.core.numerics.precision import working_precision
from pacspec.core.special.function import Root
from pacspec.core.special.relative_entropy import kl

_MAX_PRECISION = 2048
_HUGE = 1000


class EntropyInverse(Root):
    """Of (rate, budget): the largest p with kl(rate, p) <= budget."""

    nargs, monotone = 2, (0, 1)
    formula_name = "kl_inverse"
    latex = r"\mathrm{kl}^{-1}\left(%(0)s, %(1)s\right)"

    def condition(self, p: Expression) -> Expression:
        rate, budget = self.args
        return sympy.Le(kl(rate, p), budget, evaluate=False)

    def fdiff(self, argindex: int = 1) -> Expression:
        at_root = kl(self.args[0], self)
        return (-at_root.fdiff(1) if argindex == 1 else 1) / at_root.fdiff(2)

    @staticmethod
    def value(rate: Value, budget: Value) -> Value:
        if rate < 0 or rate > 1 or budget < 0:
            raise UndefinedError("it inverts kl at a negative level, or for a rate outside 0 to 1")
        if not (0 <= rate <= 1 and budget >= 0):
            return arb.nan()
        if budget == 0:
            return rate
        if rate >= 1:
            return fmpq(1)
        if rate == 0 or budget > _HUGE * (1 - rate):
            # This is the root at a rate of 0, and at any other it is 1 for all purposes too.
            log_q = -arb(budget / (1 - rate)).min(arb(_HUGE))
            return probability(-log_q.expm1(), log_q.exp())
        # Since kl(q, p) >= (p - q)**2/(2p), the root is at most this far above the rate.
        reach = (2 * rate * arb(budget)).sqrt() + 2 * budget
        precision = min(ctx.prec, _MAX_PRECISION)
        if reach < rate * arb(2) ** (-precision // 3):
            return rate + reach.union(arb(0))
        with working_precision(precision):
            q, rest = arb(rate), arb(1 - rate)
            entropy = -q * q.log() - rest * (rest.log() if q > 0.5 else (-q).log1p())

            def excess(x: arb) -> tuple[arb, arb]:
                p, other = probabilities(x)
                cross = q * (-x).exp().log1p() + rest * x.exp().log1p()
                return cross - entropy - budget, p * rest - q * other

            above = q + reach
            start = (above / (1 - above)).log() if above < 1 else (budget + entropy) / rest
            log_odds = rising_root(excess, start, precision // 2)
        return probability(*probabilities(log_odds))
