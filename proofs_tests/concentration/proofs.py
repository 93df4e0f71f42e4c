"""The inequalities of Markov, Chebyshev, Chernoff, Hoeffding, Bernstein and Ville."""

from fractions import Fraction
from functools import partial

from pacspec import concentration
from pacspec.logic import (
    POINTS,
    at,
    axioms,
    chance,
    equal,
    exp,
    kl,
    lemma,
    lift,
    log,
    mass,
    mean,
    on_average,
    proves,
    some,
    sqrt,
    symbol,
    total,
    when,
    z,
)
from pacspec.logic.library.averages import keeps_order
from pacspec.logic.library.chance import averaging
from pacspec.logic.library.conditioning import average, changed, independence, is_average, masses
from pacspec.logic.library.congruence import agree
from pacspec.logic.library.deviations import chernoffs_method, hoeffdings_inequality
from pacspec.logic.library.guarantees import consequence, promised
from pacspec.logic.library.martingales import ville
from pacspec.settings.concentration import Gambler
from pacspec.settings.losses import sample_mean
from pacspec.settings.sample_means import bounded_value, has_small_variance


@proves(concentration.markov)
def markov(p):
    scaled = p.mean / p.delta * p.goal.args[0] <= on_average(p.f)
    return averaging(p, z, scaled, at(p.is_not_negative, z(0))), p.is_small


def _summed(p, g, slope):
    """The sum of g over the sample, where g(x) = slope (mu - f(x))."""
    return p.induct(
        p.n,
        lambda t: equal(
            total(t, lambda i: g(z(i))), slope * (t * p.mu - total(t, lambda i: p.f(z(i))))
        ),
    )


@proves(concentration.chebyshev)
def variances_add(p):
    n, mu = p.n, symbol("mu")

    def added(t):
        return total(t, lambda i: mu - p.f(z(i)))

    def squared(t):
        return mean(z, added(t) ** 2)

    spread = on_average(lambda x: (p.f(x) - mu) ** 2)

    @p.suppose(equal(mu, p.mu))
    def adds_up(is_the_mean):
        centred = averaging(p, z, equal(on_average(lambda x: mu - p.f(x)), mu - p.mu))

        def one_more(t):
            across = independence(p, z, added(t), t, lambda x: mu - p.f(x))
            alone = independence(p, z, lift(1), t, lambda x: (p.f(x) - mu) ** 2)
            grown = squared(t) + 2 * across.claim.args[0] + alone.claim.args[0]
            split = averaging(p, z, equal(squared(t + 1), grown))
            return [
                across,
                alone,
                split,
                centred,
                is_the_mean,
                averaging(p, z, equal(mean(z, 1), 1)),
            ]

        return p.induct(
            n, lambda t: squared(t) <= t * spread, one_more, averaging(p, z, squared(lift(0)) <= 0)
        )

    small = adds_up.instance({mu: ((), p.mu)})
    square = p.have(equal(p.formula(concentration.chebyshev) ** 2 * n * p.delta, p.variance))
    scaled = n * p.variance * p.goal.args[0] <= p.delta * small.claim.args[1].args[0]
    markov = averaging(p, z, scaled, _summed(p, lambda x: p.mu - p.f(x), 1), square)
    return markov, small, p.is_steady


@lemma
def tilt_for_kl(p):
    """At this t, which is in (0, 1], ln(1 - r + r t) - q ln t = -kl(q, r)."""
    q, r = p.real("q", Fraction(1, 2)), p.real("r", Fraction(1, 2))
    p.given((q > 0) & (q <= r) & (r < 1))
    t = p.real("t")
    p.given(equal(t * r * (1 - q), q * (1 - r)))
    in_range = p.have((t > 0) & (t <= 1))

    def in_logs(one, other):
        return p.have(equal(log(one), log(other)), p.have(equal(one, other)), in_range)

    tilt, moment = in_logs(t * r * (1 - q), q * (1 - r)), in_logs((1 - r + r * t) * (1 - q), 1 - r)
    left, right = log(q) - log(r), log(1 - q) - log(1 - r)
    slope = p.have(equal(log(t), left - right), tilt, in_range)
    level = p.have(equal(log(1 - r + r * t), -right), moment, in_range)
    split = p.have(equal(kl(q, r), q * left + (1 - q) * right))
    claim = equal(log(1 - r + r * t) - q * log(t), -kl(q, r))
    return p.have(in_range.claim & claim, in_range, slope, level, split)


@lemma
def power_below_its_chord(p):
    """t^x <= 1 - x + x t, for x in [0, 1]."""
    t, x = p.real("t"), p.real("x")
    p.given((t > 0) & (x >= 0) & (x <= 1))
    y = log(t) * x
    tangents = [axioms.exp_above_tangent(each, y) for each in (lift(0), log(t))]
    one = p.have((1 - x) * exp(y) * (1 - y) <= 1 - x, tangents[0])
    other = p.have(x * exp(y) * (1 + log(t) - y) <= x * t, tangents[1], axioms.log_inverts_exp(t))
    return p.have(exp(y) <= 1 - x + x * t, one, other)


@lemma
def at_any_tilt(p):
    n, q, r = p.whole("n", at_least=1), p.real("q"), p.real("r", 0)
    bounded_value(p)
    p.given(p.mu >= r, "is_large")
    t, cost = p.real("t"), p.real("cost", -1)
    in_range = p.given((t > 0) & (t <= 1) & (1 - r + r * t > 0))
    cost_bound = p.given(log(1 - r + r * t) - q * log(t) <= -cost)

    def g(x):
        return log(t) * p.f(x)

    chord = p.use(power_below_its_chord, in_range, at(p.is_bounded, z(0)), t=t, x=p.f(z(0)))
    light = averaging(
        p,
        z,
        on_average(lambda x: exp(g(x))) <= 1 - (1 - t) * p.mu,
        chord,
        in_range,
        has_value=in_range,
    )
    why = [light, p.is_large, in_range, axioms.log_inverts_exp(1 - r + r * t)]
    rare = p.use(chernoffs_method, why, g=g, a=n * q * log(t), b=log(1 - r + r * t))
    summed = p.induct(
        n,
        lambda m: equal(total(m, lambda i: g(z(i))), log(t) * total(m, lambda i: p.f(z(i)))),
    )
    is_low = chance(z, sample_mean(p.f, n) <= q)
    rarer = averaging(p, z, is_low <= rare.claim.args[0], summed)
    exponent = p.have(rare.claim.args[1].args[0] <= -n * cost, cost_bound)
    return p.have(is_low <= exp(-n * cost), rarer, rare, exponent)


@proves(concentration.chernoff)
def at_the_best_tilt(p):
    q, r, t = p.observed, p.mean, symbol("t")

    @p.suppose(equal(t * r * (1 - q), q * (1 - r)))
    def is_rare(_):
        shown = p.use(at_any_tilt, p.use(tilt_for_kl, q=q, r=r, t=t), q=q, r=r, t=t, cost=kl(q, r))
        return p.have(p.goal, shown)

    chosen = is_rare.instance({t: ((), q * (1 - r) / r / (1 - q))})
    return chosen, p.have(chosen.claim.args[0].args[0])


@proves(concentration.hoeffding)
def by_bounded_differences(p):
    guarantee = p.use(hoeffdings_inequality, side=1)
    return consequence(p, guarantee, lambda holds: p.have(promised(p.goal), holds))


@lemma
def exp_below_a_parabola(p):
    y, slope = p.real("y"), p.real("slope")
    p.given((y <= slope) & (slope <= 3))
    low = p.suppose(
        slope < 3,
        lambda _: p.have(exp(y) <= 1 + y + 3 / (6 - 2 * slope) * y**2, axioms.exp_near_pade(y)),
    )
    any_slope = p.have(
        exp(y) <= 1 + y + 6 * y**2,
        axioms.exp_near_pade(y),
        axioms.exp_increasing(y, lift(3)),
        axioms.enclosure(exp(3)),
    )
    return p.have(exp(y) <= 1 + y + _curvature(slope) * y**2, low, any_slope)


def _curvature(slope):
    return when(slope < 3, 3 / (6 - 2 * slope), 6)


@lemma
def bernsteins_slope(p):
    """At this slope, the exponent for each value is at most -cost."""
    v, cost, root = p.real("v", 0), p.real("cost"), p.real("root", 0)
    p.given((v >= 0) & (cost > 0) & (root >= 0) & (root * root >= 2 * v * cost))
    t = root + 2 * cost / 3
    slope = t / (v + t / 3)
    in_range = p.have((slope > 0) & (slope <= 3) & equal(slope * (v + t / 3), t))
    halved = p.have(_curvature(slope) * slope**2 * v <= slope * t / 2, in_range)
    large = p.have(slope * t / 2 >= cost, in_range, p.have(t**2 >= 2 * cost * (v + t / 3)))
    exponent = _curvature(slope) * slope**2 * v - slope * t
    return p.have((slope > 0) & (slope <= 3) & (exponent <= -cost), in_range, halved, large)


@lemma
def at_any_slope(p):
    v, n, delta = p.arguments(concentration.bernstein)
    bounded_value(p)
    has_small_variance(p)
    slope, margin, cost = p.real("slope"), p.real("margin", 100), p.real("cost", 10)
    b = _curvature(slope) * slope**2 * v
    p.given((slope > 0) & (slope <= 3))
    known = [p.given(b - slope * margin <= -cost), p.given(n * cost >= log(1 / delta))]
    signs = p.have(
        (p.mu >= 0) & (p.mu <= 1),
        [averaging(p, z, x, at(p.is_bounded, z(0))) for x in (p.mu >= 0, p.mu <= 1)],
    )
    mu = symbol("mu")

    def g(x):
        return slope * (p.mu - p.f(x))

    below = p.use(exp_below_a_parabola, signs, at(p.is_bounded, z(0)), y=g(z(0)))
    spread, moment = on_average(lambda x: (p.f(x) - p.mu) ** 2), on_average(lambda x: exp(g(x)))
    most = 1 + slope * mu - slope * p.mu + _curvature(slope) * slope**2 * spread
    light = p.suppose(equal(mu, p.mu), lambda it: averaging(p, z, moment <= most, below, it))
    small = p.have(moment <= 1 + b, light.instance({mu: ((), p.mu)}), p.is_steady)
    rare = p.use(
        chernoffs_method, small, axioms.exp_above_tangent(b), g=g, a=n * slope * margin, b=b
    )
    fails = chance(z, ~(p.mu - sample_mean(p.f, n) <= margin))
    rarer = averaging(p, z, fails <= rare.claim.args[0], _summed(p, g, slope))
    exponent = p.have(rare.claim.args[1].args[0] <= log(delta), known)
    return p.have(fails <= delta, rarer, rare, exponent, axioms.log_inverts_exp(delta))


@lemma
def at_the_best_slope(p):
    v, n, delta = p.arguments(concentration.bernstein)
    bounded_value(p)
    has_small_variance(p)
    cost, root = p.real("cost", 10), p.real("root", 10)
    p.given((cost > 0) & (root >= 0) & (root * root >= 2 * v * cost))
    p.given(n * cost >= log(1 / delta))
    t, chosen = root + 2 * cost / 3, p.use(bernsteins_slope, v=v)
    return p.use(at_any_slope, chosen, slope=t / (v + t / 3), margin=t)


@proves(concentration.bernstein)
def by_a_parabola(p):
    cost = log(1 / p.delta) / p.n
    root = sqrt(2) * sqrt(p.variance * log(1 / p.delta) / p.n)
    guarantee = p.use(at_the_best_slope, cost=cost, root=root)
    return consequence(p, guarantee, lambda holds: p.have(promised(p.goal), holds))


@proves(concentration.ville)
def stop_at_the_first_win(p):
    n, gambler = p.n, Gambler(p.gain, p.code)
    rich = gambler.wealth

    def is_solvent(t):
        return p.induct(t, lambda u: rich(u, z) >= 0)

    def why_fair(t, after):
        gain, now = partial(gambler.fair_gain, t), rich(t, z)

        def grows(x):
            sample = changed(t, x)
            past = [
                agree(p, rich(t, sample), now),
                agree(p, gambler.fair_gain(t, sample(t), sample), gain(x)),
            ]
            return [past, axioms.unfolds(after(x))]

        inverse = gain(z(0)).args[1]
        scale, new = symbol("scale"), symbol("x", "draws")
        usual = inverse.args[0].args[1]
        scaled = on_average(lambda x: gain(x).args[0] * scale)
        linear = averaging(p, new, equal(scaled, scale * usual)).instance({scale: ((), inverse)})
        fair = keeps_order(p, POINTS, mass, masses(p), after, lift(0), now, gain, grows)
        return p.have(average(after) <= now, fair, is_average(p, gain), linear, is_solvent(t))

    shown = ville(p, rich, n, 1 / p.delta, why_fair, is_solvent(n))
    wins = some(n + 1, lambda t: rich(t, z) >= 1 / p.delta)
    stays = p.suppose(
        ~wins, lambda it: p.for_all(n + 1, lambda t: rich(t, z) <= 1 / p.delta, partial(at, it))
    )
    start = averaging(p, z, mean(z, rich(lift(0), z)) <= 1)
    return shown, start, averaging(p, z, p.goal.args[0] <= chance(z, wins), stays)
