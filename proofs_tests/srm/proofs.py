"""A union bound with unequal shares, and Kraft's inequality by tossing coins."""

from functools import partial

from pacspec import rademacher, srm
from pacspec.logic import (
    at,
    axioms,
    by_logs,
    chance,
    equal,
    every,
    expectation,
    iff,
    indicator,
    lemma,
    lift,
    log,
    mean,
    on_average,
    opened,
    proves,
    sigma,
    some,
    total,
    z,
)
from pacspec.logic.library import sums
from pacspec.logic.library.chance import BadEvents, averaging, union_bound
from pacspec.logic.library.conditioning import independence
from pacspec.logic.library.deviations import hoeffdings_inequality
from pacspec.logic.library.finite_sets import Members
from pacspec.logic.library.guarantees import consequence, promised
from pacspec.settings.losses import Losses
from pacspec.settings.srm import Code


@lemma
def shares_add_up(p):
    """The union bound, where h passes its limit with a chance of at most prior(h) delta."""
    k, prior, delta = p.whole("k", 0), p.function("prior(h)"), p.real("delta")
    losses = Losses(k, p.whole("n", at_least=1), p.function("loss(h, x)"))
    limit = p.function("limit(h)")

    def strays(h):
        return ~(losses.shortfall(h) <= limit(h))

    each = p.given(every(k, lambda h: chance(z, strays(h)) <= prior(h) * delta))
    allowed = delta * total(k, prior)
    bounded = sums.termwise(
        p, total(k, lambda h: chance(z, strays(h))) <= allowed, partial(at, each)
    )
    is_rare = p.have(chance(z, some(k, strays)) <= allowed, union_bound(p, k, strays), bounded)
    bad = BadEvents(p)
    none = bad.unless("strays", some(k, strays), is_rare)
    near = p.for_all(k, lambda h: losses.shortfall(h) <= limit(h), partial(at, none))
    return bad.union_bound(near, allowed)


@proves(srm.deviation)
def each_has_its_share(p):
    losses = Losses(p.k, p.n, p.loss)

    def is_share(h):
        signs = p.for_all(p.k, lambda g: p.prior(g) >= 0, partial(at, p.are_positive))
        below = p.use(sums.term_below_sum, signs, n=p.k, k=h, f=p.prior)
        share = p.prior(h) * p.delta
        return p.have((share > 0) & (share < 1), below, p.add_up, at(p.are_positive, h))

    def is_near(h):
        return losses.shortfall(h) <= p.bound(weight=p.prior(h))

    def rarely_strays(h):
        share, in_range = p.prior(h) * p.delta, [is_share(h), at(p.are_positive, h)]
        values = {"f": partial(p.loss, h), "side": 1, "delta": share}
        alone = p.use(hoeffdings_inequality, at(p.is_bounded, h), in_range, **values)
        t = p.formula(rademacher.mcdiarmid, kappa=1, delta=share)
        covered = p.have(t <= p.bound(weight=p.prior(h)), in_range)
        return consequence(
            p, alone, lambda near: p.have(is_near(h), near, covered, in_range), in_range
        )

    def has_a_root(h):
        return [is_share(h), at(p.are_positive, h)]

    has_value = p.for_all(p.k, lambda h: log(1 / (p.prior(h) * p.delta)) >= 0, has_a_root)
    each = p.every(p.k, rarely_strays)
    return (
        p.use(shares_add_up, each, limit=lambda h: p.bound(weight=p.prior(h))),
        p.add_up,
        has_value,
    )


def _mismatches(p, length, bit):
    return Members(p, length, lambda t: ~iff(bit(t) > 0, sigma(t) > 0))


@lemma
def coins_spell_a_word(p):
    """The first m tosses spell a given word with probability 2^-m."""
    m, bit = p.whole("m"), p.function("word(t)")

    def spelt(t):
        return indicator(_mismatches(p, t, bit).size <= 0)

    def one_more(t):
        def matches(sign):
            return indicator(iff(bit(t) > 0, sign > 0))

        split = independence(p, sigma, spelt(t), t, matches)
        grown = [axioms.unfolds(_mismatches(p, t + 1, bit).size), _mismatches(p, t, bit).in_range()]
        same = averaging(p, sigma, equal(mean(sigma, spelt(t + 1)), split.claim.args[0]), grown)
        usual = on_average(matches, "signs")
        halves = expectation.conditioning(sigma, matches(sigma(0)), lift(0))
        sides = [
            averaging(
                p,
                sigma,
                equal(
                    mean(sigma, expectation.replaced(matches(sigma(0)), sigma, lift(0), x)),
                    matches(x),
                ),
            )
            for x in map(lift, (1, -1))
        ]
        fair = p.have(equal(2 * usual, 1), halves, sides)
        return [split, same, fair, axioms.power_step(lift(2), t)]

    start = averaging(p, sigma, equal(mean(sigma, spelt(lift(0))), 1))
    shown = p.induct(m, lambda t: equal(2**t * mean(sigma, spelt(t)), 1), one_more, start)
    inverse = p.have(equal(2**m * 2**-m, 1), by_logs(2**m * 2**-m, 1), by_logs(1, 2**m * 2**-m))
    return p.have(equal(mean(sigma, spelt(m)), 2**-m), shown, inverse)


@proves(srm.kraft)
def coins_spell_at_most_one_word(p):
    code = Code(p.k, p.length, p.bit)

    def mismatches(h):
        return _mismatches(p, p.length(h), partial(p.bit, h))

    spelt = Members(p, p.k, lambda h: mismatches(h).size <= 0)

    def is_counted(h, t):
        terms = partial(opened, mismatches(h).size)
        return p.suppose(p.length(h) >= 0, lambda _: sums.below_sum(p, t, p.length(h), terms))

    def begins(h, g, both):
        agree = code.is_prefix(h, g).args[1]

        def at_bit(t):
            return [both, [is_counted(x, t) for x in (h, g)]]

        return p.suppose(
            p.length(h) <= p.length(g),
            lambda shorter: p.for_all(
                p.length(h), partial(opened, agree), lambda t: [shorter, at_bit(t), lengths(h, g)]
            ),
        )

    def lengths(*members):
        return [at(p.has_lengths, each) for each in members]

    def is_same(h, g, both):
        return [[begins(*pair, both), at(p.is_prefix_free, *pair)] for pair in ((h, g), (g, h))]

    chances = total(p.k, lambda h: chance(sigma, spelt.has(h)))
    disjoint = averaging(p, sigma, chances <= 1, spelt.at_most_one(is_same))

    def has_chance(h):
        return p.use(coins_spell_a_word, lengths(h), m=p.length(h), word=partial(p.bit, h))

    return disjoint, sums.termwise(p, p.goal.args[0] <= chances, has_chance)


@proves(srm.mdl_deviation)
def a_word_gives_a_weight(p):
    def prior(h):
        return 2 ** -p.length(h)

    positive = p.for_all(p.k, lambda h: prior(h) > 0)
    weighted = p.use(srm.deviation, positive, p.use(srm.kraft), prior=prior)

    def is_covered(h):
        has_length = at(p.has_lengths, h)
        cost = p.length(h) * log(2) + log(1 / p.delta)
        same = p.have(equal(log(1 / (prior(h) * p.delta)), cost) & (cost >= 0), has_length)
        return [
            same,
            p.have(
                p.formula(srm.deviation, weight=prior(h)) <= p.bound(bits=p.length(h)),
                same,
                has_length,
            ),
            has_length,
        ]

    has_value = p.has_lengths

    def implies(near):
        wanted = partial(opened, promised(p.goal))
        return p.for_all(p.k, wanted, lambda h: [at(near, h), is_covered(h)])

    return consequence(p, weighted, implies, has_value), has_value
