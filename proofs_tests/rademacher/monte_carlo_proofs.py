"""The Monte Carlo bound: Doob's martingale over the signs, each with its own bounded difference."""

from fractions import Fraction
from functools import partial

from pacspec import rademacher
from pacspec.logic import (
    at,
    axioms,
    best,
    by_logs,
    chance,
    equal,
    exp,
    expectation,
    lemma,
    lift,
    log,
    mean,
    proves,
    sigma,
    symbol,
    total,
    when,
)
from pacspec.logic.library import sums
from pacspec.logic.library.chance import averaging
from pacspec.logic.library.conditioning import changed
from pacspec.logic.library.congruence import agree
from pacspec.logic.library.hoeffding import for_a_coin
from pacspec.settings.losses import correlation
from pacspec.settings.rademacher import enveloped_vectors, sign_vector
from pacspec.settings.vectors import squared_norm

_TAU = symbol("τ", "signs")


@lemma
def two_exponentials(p):
    """The mean of exp(u) and exp(v) is at most exp((u + v)/2 + b^2/2), if |u - v| <= 2 |b|."""
    u, v, b = map(p.real, "uvb")
    near = p.given(abs(u - v) <= 2 * abs(b))
    low, width = when(u < v, u, v), abs(u - v)
    coin, exponent = p.use(for_a_coin, q=Fraction(1, 2), u=width), width / 2 + width**2 / 8
    split = p.have(
        equal(exp(u) + exp(v), exp(low) * (1 + exp(width))), axioms.exp_of_sum(low, width)
    )
    joined = p.have(
        exp(u) + exp(v) <= 2 * exp(low + exponent), split, coin, axioms.exp_of_sum(low, exponent)
    )
    smaller = p.have(low + exponent <= (u + v) / 2 + b**2 / 2, near)
    return p.have(exp(u) + exp(v) <= 2 * (exp((u + v) / 2 + b**2 / 2)), joined, smaller)


def _supremum(p, signs):
    return correlation(p.k, p.n, p.a, signs)


def _suprema(p, draws):
    return total(draws, lambda t: _supremum(p, sign_vector(t, p.n)))


def _revealed(p, t, m):
    """Draw t with its first m signs known, and the others still to be averaged over."""
    return lambda i: when(i < m, sign_vector(t, p.n)(i), _TAU(i))


def _one_sign_moves_little(p, signs, m):
    """Turning sign m moves the supremum by at most 2 M(m)."""

    def term(x, h, i):
        return changed(m, x, signs)(i) * p.a(h, i)

    f, g = (lambda h, x=x: total(p.n, partial(term, x, h)) for x in (1, -1))

    def why(h):
        one_term = sums.differ_at(p, m, p.n, partial(term, 1, h), partial(term, -1, h))
        return [one_term, at(p.is_enveloped, h, m)]

    close = p.for_all(p.k, lambda h: abs(f(h) - g(h)) <= 2 * p.M(m), why)
    return p.use(sums.maxima_are_close, close, f=f, g=g, c=2 * p.M(m))


@lemma
def one_more_draw(p):
    """Each draw of n signs multiplies the moment by at most exp(s E sup + s^2 |M|^2/2)."""
    n, t, s = p.whole("n", at_least=1), p.whole("t"), p.real("s")
    enveloped_vectors(p)
    earlier, usual = _suprema(p, t), mean(sigma, _supremum(p, sigma))

    def doob(m):
        return mean(_TAU, _supremum(p, _revealed(p, t, m)))

    def moment(latest):
        return mean(sigma, exp(s * (earlier + latest)))

    def cost(m):
        return s * usual + s**2 * squared_norm(m, p.M) / 2

    def step(m):
        def after(x):
            return mean(_TAU, _supremum(p, changed(m, x, _revealed(p, t, m))))

        def halves(source, quantity, position, given):
            x = symbol("x")
            raw = mean(source, expectation.replaced(quantity, source, position, x))
            tidied = p.have(equal(raw, given(x)), agree(p, raw, given(x)), show=False)
            cases = [tidied.instance({x: ((), lift(each))}) for each in (1, -1)]
            return [expectation.conditioning(source, quantity, position), cases]

        is_martingale = halves(_TAU, _supremum(p, _revealed(p, t, m)), m, after)
        conditioned = halves(
            sigma, exp(s * (earlier + doob(m + 1))), t * n + m, lambda x: moment(after(x))
        )
        close = _one_sign_moves_little(p, _revealed(p, t, m), m)
        near = [averaging(p, _TAU, after(x) - after(-x) <= 2 * p.M(m), close) for x in (1, -1)]
        values = {"u": s * (earlier + after(1)), "v": s * (earlier + after(-1)), "b": s * p.M(m)}
        extra, now = s**2 * p.M(m) ** 2 / 2, s * (earlier + doob(m))
        centred = p.have(equal(doob(m), (after(1) + after(-1)) / 2), is_martingale)
        paired = p.have(
            exp(values["u"]) + exp(values["v"]) <= 2 * exp(now + extra),
            p.use(two_exponentials, near, **values),
            centred,
            show=False,
        )
        claim = moment(after(1)) + moment(after(-1)) <= 2 * exp(extra) * moment(doob(m))
        cost_bound = averaging(p, sigma, claim, paired, axioms.exp_of_sum(now, extra))
        grown = p.have(moment(doob(m + 1)) <= exp(extra) * moment(doob(m)), cost_bound, conditioned)
        return [grown, axioms.exp_of_sum(cost(m), extra)]

    so_far = mean(sigma, exp(s * earlier))
    unknown = [agree(p, doob(0), usual), axioms.exp_of_sum(s * earlier, s * usual)]
    first = averaging(p, sigma, moment(doob(0)) <= exp(cost(0)) * so_far, unknown)
    shown = p.induct(n, lambda m: moment(doob(m)) <= exp(cost(m)) * so_far, step, first)
    latest = _supremum(p, sign_vector(t, n))
    known = averaging(
        p, _TAU, equal(doob(n), latest), agree(p, _supremum(p, _revealed(p, t, n)), latest)
    )
    with_it = mean(sigma, exp(s * _suprema(p, t + 1)))
    last = averaging(p, sigma, equal(with_it, moment(doob(n))), known)
    return p.have(with_it <= exp(cost(n)) * so_far, shown, last)


@lemma
def lower_tail(p):
    """Chernoff's method: the sum of the suprema rarely falls short of its mean by more than t."""
    n, draws = p.whole("n", at_least=1), p.whole("draws")
    enveloped_vectors(p)
    s, t, r = p.real("s"), p.real("t"), p.real("r")
    p.given(s >= 0)
    is_short, usual = p.given(squared_norm(n, p.M) <= r**2), mean(sigma, _supremum(p, sigma))
    each = -s * usual + s**2 * r**2 / 2

    def moment(m):
        return mean(sigma, exp(-s * _suprema(p, m)))

    def step(m):
        grown = p.use(one_more_draw, t=m, s=-s)
        factor, positive = grown.claim.args[1].args[0], averaging(p, sigma, moment(m) >= 0)
        covered = p.have(factor <= exp(each), p.have(factor.args[0] <= each, is_short))
        bounded = p.have(moment(m + 1) <= exp(each) * moment(m), grown, covered, positive)
        return [bounded, axioms.exp_of_sum(m * each, each)]

    start = averaging(p, sigma, moment(0) <= 1)
    shown = p.induct(draws, lambda m: moment(m) <= exp(m * each), step, start)
    level, exponent = draws * usual - t, draws * s**2 * r**2 / 2 - s * t
    is_low = _suprema(p, draws) < level
    scaled = p.have(is_low >> (-s * level <= -s * _suprema(p, draws)), show=False)
    markov = averaging(p, sigma, exp(-s * level) * chance(sigma, is_low) <= moment(draws), scaled)
    split = p.have(
        equal(exp(draws * each), exp(-s * level) * exp(exponent)),
        axioms.exp_of_sum(-s * level, exponent),
    )
    return p.have(chance(sigma, is_low) <= exp(exponent), markov, shown, split)


def _nothing_to_estimate(p, is_flat):
    """With an envelope of 0, every supremum is 0."""

    def vanishes(signs):
        top = _supremum(p, signs)

        def claim(m):
            size, score = squared_norm(m, p.M), total(m, lambda i: signs(i) * p.a(best(top), i))
            return (size >= 0) & ((size <= 0) >> equal(score, 0))

        attained = axioms.attained(top)
        summed = p.induct(p.n, claim, lambda m: [attained, at(p.is_enveloped, best(top), m)])
        return p.have(equal(top, 0), summed, attained, p.is_short, is_flat)

    return [
        averaging(p, sigma, equal(mean(sigma, _supremum(p, sigma)), 0), vanishes(sigma)),
        p.induct(
            p.draws, lambda m: equal(_suprema(p, m), 0), lambda t: vanishes(sign_vector(t, p.n))
        ),
    ]


@lemma
def margin_for_confidence(p):
    """At the best rate, the tail is delta at the margin that the formula adds."""
    _, r, draws, _, delta = p.arguments(rademacher.monte_carlo)
    p.given(r > 0)
    t = _margin(p)
    s = t / (draws * r**2)
    squared = p.have(equal(t**2, 2 * draws * r**2 * log(1 / delta)) & (t >= 0))
    exponent = draws * s**2 * r**2 / 2 - s * t
    solved = p.have(equal(exponent, -log(1 / delta)) & (s >= 0), squared)
    return p.have((exp(exponent) <= delta) & (s >= 0), solved, by_logs(exp(exponent), delta))


def _margin(p):
    return p.draws * p.n * p.formula(rademacher.monte_carlo, sample_mean=0)


@proves(rademacher.monte_carlo)
def monte_carlo(p):
    r, t, fails = p.envelope_norm, _margin(p), p.goal.args[0]

    @p.suppose(r > 0)
    def in_general(_):
        solved = p.use(margin_for_confidence, sample_mean=0)
        tail = p.use(lower_tail, solved, s=t / (p.draws * r**2), t=t, r=r)
        return p.have(p.goal, averaging(p, sigma, fails <= tail.claim.args[0]), tail, solved)

    @p.suppose(r <= 0)
    def when_flat(is_flat):
        return averaging(p, sigma, fails <= 0, _nothing_to_estimate(p, is_flat))

    return in_general, when_flat
