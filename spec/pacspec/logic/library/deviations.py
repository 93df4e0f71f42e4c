"""McDiarmid's and Hoeffding's inequalities, solved for the deviation."""

from pacspec import rademacher
from pacspec.logic import (
    POINTS,
    Fact,
    Function,
    Proof,
    Reasons,
    Term,
    Why,
    at,
    axioms,
    by_logs,
    chance,
    equal,
    every,
    exp,
    lemma,
    lift,
    log,
    mean,
    on_average,
    total,
    z,
)
from pacspec.logic.library import sums
from pacspec.logic.library.chance import BadEvents, averaging
from pacspec.logic.library.conditioning import changed, independence, mean_of_a_sum
from pacspec.logic.library.martingales import mcdiarmid

__all__ = [
    "chernoffs_method",
    "concentrates",
    "deviation_for_confidence",
    "hoeffdings_inequality",
    "is_unbiased",
    "one_draw_differs",
    "shortfall",
]


@lemma
def deviation_for_confidence(p: Proof) -> Reasons:
    """McDiarmid's tail is at most delta from this deviation on."""
    kappa, n, delta = p.arguments(rademacher.mcdiarmid)
    t = p.let("t", p.formula(rademacher.mcdiarmid))
    exponent = -2 * t**2 / (n * (kappa / n) ** 2)
    squared = p.have(equal(2 * n * t**2, kappa**2 * log(1 / delta)) & (t >= 0))
    solved = p.have(equal(exponent, -log(1 / delta)), squared)
    is_small = p.have(exp(exponent) <= delta, solved, by_logs(exp(exponent), delta))
    return p.have((exp(exponent) <= delta) & (t >= 0) & (kappa / n > 0), is_small, squared)


def concentrates(
    p: Proof, statistic: Function, n: Term, kappa: Term, delta: Term, why_steady: Why
) -> tuple[Term, Fact]:
    """A statistic that one draw moves by at most kappa/n rarely exceeds its mean by much.

    Gives that event, and the fact that its probability is at most delta.
    """
    t = p.formula(rademacher.mcdiarmid, kappa=kappa, n=n, delta=delta)

    overshoots = statistic(z) - mean(z, statistic(z)) > t
    solved = p.use(deviation_for_confidence, kappa=kappa, n=n, delta=delta)
    tail = mcdiarmid(p, statistic, n, kappa / n, t, why_steady, solved)
    return overshoots, p.have(chance(z, overshoots) <= delta, tail, solved)


def one_draw_differs(
    p: Proof, n: Term, sample: Function, m: Term, x: Term, y: Term, f: Function
) -> Fact:
    """The sum of f(i, draw i) moves only by its term at m."""
    return sums.differ_at(p, m, n, *(lambda i, v=v: f(i, changed(m, v, sample)(i)) for v in (x, y)))


def shortfall(f: Function, n: Term, sample: Function = z) -> Term:
    """Risk less empirical risk."""
    return on_average(f) - total(n, lambda i: f(sample(i))) / n


def is_unbiased(p: Proof, f: Function, n: Term) -> Fact:
    """The mean of the shortfall is 0."""
    summed = mean(z, total(n, lambda i: f(z(i))))
    claim = equal(mean(z, shortfall(f, n)), on_average(f) - summed / n)
    split = averaging(p, z, claim, fixed=[on_average(f)])
    return p.have(equal(mean(z, shortfall(f, n)), 0), split, p.use(mean_of_a_sum, f=f, n=n))


@lemma
def hoeffdings_inequality(p: Proof) -> Reasons:
    """On either side, the mean of n losses in [0, 1] is rarely far from the risk."""
    n, delta = p.arguments(rademacher.mcdiarmid, "kappa")
    f, side = p.function("f(x)"), p.real("side")
    p.given(equal(side, 1) | equal(side, -1))
    bounded = p.given(every(POINTS, lambda x: (f(x) >= 0) & (f(x) <= 1)))

    def statistic(sample: Function) -> Term:
        return side * shortfall(f, n, sample)

    def why_steady(sample: Function, m: Term, x: Term, y: Term) -> Reasons:
        one_term = one_draw_differs(p, n, sample, m, x, y, lambda _, v: f(v))
        return [one_term, at(bounded, x), at(bounded, y)]

    far, is_rare = concentrates(p, statistic, n, lift(1), delta, why_steady)
    scaled = averaging(p, z, equal(mean(z, statistic(z)), side * mean(z, shortfall(f, n))))
    centred = p.have(equal(mean(z, statistic(z)), 0), scaled, is_unbiased(p, f, n))
    t = p.formula(rademacher.mcdiarmid, kappa=1)
    bad = BadEvents(p)
    is_near = p.have(statistic(z) <= t, bad.unless("far", far, is_rare), centred)
    return bad.union_bound(is_near, delta)


@lemma
def chernoffs_method(p: Proof) -> Reasons:
    """If E exp(g) <= exp(b), then a sum of n values of g reaches a with chance <= exp(n b - a)."""
    n, g, a, b = p.whole("n"), p.function("g(x)"), p.real("a"), p.real("b")
    is_light = p.given(on_average(lambda x: exp(g(x))) <= exp(b))

    def added(t: Term) -> Term:
        return total(t, lambda i: g(z(i)))

    def moment(t: Term) -> Term:
        return mean(z, exp(added(t)))

    def one_more(t: Term) -> Reasons:
        split = independence(p, z, exp(added(t)), t, lambda x: exp(g(x)))
        grown = [axioms.exp_of_sum(added(t), g(z(t))), axioms.unfolds(added(t + 1))]
        return [
            averaging(p, z, equal(moment(t + 1), split.claim.args[0]), grown),
            averaging(p, z, moment(t) >= 0),
            [split, is_light, axioms.exp_of_sum(t * b, b)],
        ]

    start = averaging(p, z, moment(lift(0)) <= 1)
    shown = p.induct(n, lambda t: moment(t) <= exp(t * b), one_more, start)
    reaches = chance(z, added(n) >= a)
    markov = averaging(p, z, exp(a) * reaches <= moment(n))
    return p.have(reaches <= exp(n * b - a), markov, shown, axioms.exp_of_sum(n * b - a, a))
