"""McDiarmid's and Ville's inequalities, from linearity and conditioning on one draw."""

from pacspec.logic import (
    POINTS,
    Fact,
    Function,
    Operand,
    Proof,
    Reasons,
    Term,
    Why,
    at,
    axioms,
    chance,
    equal,
    exp,
    expectation,
    lemma,
    lift,
    mass,
    mean,
    some,
    symbol,
    when,
    z,
)
from pacspec.logic.library.averages import for_weights, keeps_order
from pacspec.logic.library.chance import averaging
from pacspec.logic.library.conditioning import average, by_draw, changed, masses
from pacspec.logic.library.congruence import agree, same

__all__ = ["chernoff_at_the_best_rate", "mcdiarmid", "subgaussian", "ville"]


def subgaussian(p: Proof, statistic: Function, n: Term, c: Term, s: Term, why_steady: Why) -> Fact:
    """E exp(s F) <= exp(s E F + n s^2 c^2/8), for s >= 0, by Doob's martingale.

    `why_steady(sample, m, x, y)` shows that F moves by at most c when draw m goes from x to y.
    """
    y, weights = symbol("y", "draws"), masses(p)

    def mixed(m: Operand) -> Function:
        return lambda i: when(i < m, z(i), y(i))

    def doob(m: Operand) -> Term:
        return mean(y, statistic(mixed(m)))

    def moment(m: Operand) -> Term:
        return mean(z, exp(s * doob(m)))

    def exponent(m: Operand) -> Term:
        return s * mean(z, statistic(z)) + m * (s * c) ** 2 / 8

    def step(m: Term, so_far: Fact) -> Reasons:
        def after(x: Term) -> Term:
            return mean(y, statistic(changed(m, x, mixed(m))))

        def close(x: Term, other: Term) -> Fact:
            steady = why_steady(mixed(m), m, x, other)
            near = averaging(p, y, after(x) - after(other) <= c, steady)
            return p.have(s * after(x) - s * after(other) <= s * c, near, show=False)

        def grown(x: Term) -> Term:
            return exp(s * after(x))

        pairs = p.every(POINTS, lambda x: p.every(POINTS, lambda other: close(x, other)))
        one_draw = p.use(
            for_weights,
            weights,
            pairs,
            k=POINTS,
            w=mass,
            f=lambda x: s * after(x),
            u=s * c,
        )
        split = expectation.conditioning(y, statistic(mixed(m)), m)
        is_martingale = p.have(
            equal(doob(m), average(after)), split, agree(p, split.claim.args[1], average(after))
        )
        scaled = keeps_order(p, POINTS, mass, weights, lambda x: s * after(x), lift(0), s, after)
        cost = (s * c) ** 2 / 8
        centred = p.have(
            average(grown) <= exp(s * doob(m) + cost), one_draw, scaled, is_martingale, show=False
        )
        inside = mean(z, average(grown))
        cost_bound = averaging(
            p, z, inside <= exp(cost) * moment(m), centred, axioms.exp_of_sum(s * doob(m), cost)
        )
        conditioned = by_draw(p, z, exp(s * doob(m + 1)), m, grown)
        return [cost_bound, conditioned, axioms.exp_of_sum(exponent(m), cost)]

    first = same(p, doob(0), mean(z, statistic(z)))
    start = averaging(p, z, moment(0) <= exp(exponent(0)), first, fixed=[mean(z, statistic(z))])
    shown = p.induct(n, lambda m: moment(m) <= exp(exponent(m)), step, start)
    value = symbol("F")
    known = p.suppose(
        equal(value, statistic(z)),
        lambda is_f: averaging(
            p, y, equal(doob(n), value), is_f, agree(p, statistic(mixed(n)), statistic(z))
        ),
    ).instance({value: ((), statistic(z))})
    ended = averaging(p, z, equal(mean(z, exp(s * statistic(z))), moment(n)), known)
    return p.have(mean(z, exp(s * statistic(z))) <= exp(exponent(n)), shown, ended)


@lemma
def chernoff_at_the_best_rate(p: Proof) -> Reasons:
    """The arithmetic of Chernoff's method."""
    n, c, t = p.whole("n", at_least=1), p.real("c"), p.real("t", 0)
    centre, rare = p.real("centre", 0), p.real("rare", 0)
    p.given((c > 0) & (t >= 0))
    s = rate(n, c, t)
    tail, above = -2 * t**2 / (n * c**2), s * centre + n * (s * c) ** 2 / 8
    markov = p.given(exp(s * (centre + t)) * rare <= exp(above))
    added = p.have(equal(above, s * (centre + t) + tail))
    split = p.have(
        equal(exp(above), exp(s * (centre + t)) * exp(tail)),
        added,
        axioms.exp_of_sum(s * (centre + t), tail),
    )
    return p.have(rare <= exp(tail), markov, split)


def rate(n: Term, c: Term, t: Term) -> Term:
    return 4 * t / (n * c**2)


def mcdiarmid(
    p: Proof,
    statistic: Function,
    n: Term,
    c: Term,
    t: Term,
    why_steady: Why,
    *why_positive: Reasons,
) -> Fact:
    """Pr(F - E F > t) <= exp(-2 t^2/(n c^2))."""
    s, level, F = symbol("s"), symbol("a"), statistic(z)
    rare = chance(z, F - level > t)

    @p.suppose(s >= 0)
    def markov(_: Fact) -> Fact:
        above = p.have((F - level > t) >> (s * (level + t) <= s * F), show=False)
        scaled = averaging(p, z, exp(s * (level + t)) * rare <= mean(z, exp(s * F)), above)
        moment = subgaussian(p, statistic, n, c, s, why_steady)
        return p.have(scaled.claim.args[0] <= moment.claim.args[1], scaled, moment)

    centre = mean(z, F)
    markov = markov.instance({s: ((), rate(n, c, t)), level: ((), centre)})
    positive = p.have((c > 0) & (t >= 0), why_positive, show=False)
    signed = p.have(rate(n, c, t) >= 0, positive, show=False)
    values = {"n": n, "c": c, "t": t, "centre": centre, "rare": chance(z, F - centre > t)}
    return p.use(chernoff_at_the_best_rate, markov, signed, positive, **values)


def ville(p: Proof, wealth: Function, n: Term, a: Term, why_fair: Why, is_solvent: Reasons) -> Fact:
    """a Pr(W_m >= a for some m <= n) <= E W_0, for a wealth(m, sample) that reads m draws.

    `why_fair(m, after)` shows that sum_x mass(x) after(x) <= W_m, and `is_solvent` that W_n >= 0.
    """
    weights = masses(p)

    def hit(m: Term) -> Term:
        return some(m, lambda j: wealth(j, z) >= a)

    def stopped(m: Term) -> Term:  # a, if it was reached before m; else the wealth.
        return when(hit(m), a, wealth(m, z))

    def one_more(m: Term) -> Reasons:
        """hit(m + 1) is hit(m), or W_m >= a."""

        @p.suppose(~hit(m) & (wealth(m, z) < a))
        def not_yet(_: Fact) -> Fact:
            earlier = p.have(~hit(m), _, show=False)
            return p.every(
                m + 1,
                lambda j: p.have(
                    ~(wealth(j, z) >= a), _, at(earlier, j), axioms.discrete(m, j), show=False
                ),
            )

        @p.suppose(~hit(m + 1))
        def nor_before(none: Fact) -> Fact:
            return p.every(m, lambda j: p.have(~(wealth(j, z) >= a), at(none, j), show=False))

        return [not_yet, nor_before]

    def step(m: Term) -> Reasons:
        def after(x: Term) -> Term:
            return wealth(m + 1, changed(m, x))

        def given(x: Term) -> Term:
            return when(hit(m + 1), a, after(x))

        frozen, live = when(hit(m + 1), a, 0), when(hit(m + 1), 0, 1)
        kept = keeps_order(p, POINTS, mass, weights, given, frozen, live, after)
        falls = p.have(average(given) <= stopped(m), kept, why_fair(m, after), one_more(m))
        return [
            by_draw(p, z, stopped(m + 1), m, given),
            averaging(p, z, mean(z, average(given)) <= mean(z, stopped(m)), falls),
        ]

    start = mean(z, wealth(lift(0), z))
    at_first = averaging(
        p,
        z,
        mean(z, stopped(lift(0))) <= start,
        p.every(0, lambda j: p.have(~(wealth(j, z) >= a), show=False)),
    )
    shown = p.induct(n, lambda m: mean(z, stopped(m)) <= start, step, at_first)
    counted = averaging(
        p, z, a * chance(z, hit(n + 1)) <= mean(z, stopped(n)), one_more(n), is_solvent
    )
    return p.have(a * chance(z, hit(n + 1)) <= start, shown, counted)
