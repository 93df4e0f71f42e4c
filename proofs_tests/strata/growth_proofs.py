"""How the two estimates of growth move with the counts, and from one step to the next."""

from pacspec.logic import (
    at,
    axioms,
    definitions,
    equal,
    every,
    lemma,
    lift,
    product,
    when,
)
from pacspec.logic.library.arithmetic import by_arithmetic
from pacspec.settings.strata import failure_growth, observed_rate, success_growth


def per_row(n):
    return when(n > 0, 1 / n, 0)


def gains(x, f, c, rate):
    """What all the successes of a stratum gain on a stake of c, and all its failures."""
    return c * (1 - rate) * (x * per_row(x + f)), -c * rate * (f * per_row(x + f))


class _Counts:
    """The two estimates, at any time t, counts x and f, and stake c."""

    def __init__(self, p):
        self.p = p
        self.t, self.x, self.f, self.c = p.whole("t"), p.integer("x"), p.whole("f"), p.real("c")
        p.given(self.c >= 0)

    def up(self, t, x, f):
        return success_growth(t, x, f, self.c)

    def down(self, t, x, f):
        return failure_growth(t, x, f, self.c)

    def most(self, t):
        return product(t, lambda _: 1 + self.c)

    def for_fewer(self, claim, terms, why=lambda t, j, known: ()):
        """claim(t, 0), where claim(u + 1, j) follows from claim(u, j) and claim(u, j + 1).

        `terms(u, j)` are the estimates to unfold.
        """
        p, last, zero = self.p, self.t, lift(0)

        def needed(u):
            return lambda j: (j + u <= last) >> claim(u, j)

        def unfolded(u, j):
            return [definitions.recursion(each) for each in terms(u, j)]

        def one_more(u, so_far):
            def at_counts(j):
                def shown(_):
                    known = [p.have(claim(u, i), at(so_far, i)) for i in (j, j + 1)]
                    rules = [unfolded(u, j), axioms.unfolds(self.most(u + 1))]
                    return p.have(claim(u + 1, j), known[0], rules, why(u, j, known[1]) or known[1])

                return p.suppose(j + (u + 1) <= last, shown)

            return p.every(last + 1, at_counts)

        start = p.for_all(last + 1, needed(zero), lambda j: unfolded(zero, j))
        shown = p.induct(last, lambda u: every(last + 1, needed(u)), one_more, start)
        return p.have(claim(last, zero), at(shown, 0))


def _is_a_rate(p, x, f):
    rate = observed_rate(x, f)
    is_the_share = ((x >= 0) & (f >= 0)) >> equal((x + f) * rate, x)
    return p.have((rate >= 0) & (rate <= 1) & is_the_share)


@lemma
def success_growth_is_positive(p):
    e = _Counts(p)
    shown = e.for_fewer(
        lambda t, j: e.up(t, e.x - j, e.f) >= 0,
        lambda t, j: [e.up(t, e.x - j, e.f)],
        lambda t, j, known: [known, _is_a_rate(p, e.x - j, e.f)],
    )
    return p.have(e.up(e.t, e.x, e.f) >= 0, shown)


@lemma
def failure_growth_is_bounded(p):
    """It is at most (1 + c)^t, and is that with no success, whatever the count of failures."""
    e = _Counts(p)
    fewer = p.whole("fewer", 0)

    def claim(t, f):
        value = e.down(t, e.x, f)
        is_between = (value >= 0) & (value <= e.most(t))
        return is_between & ((e.x < 1) >> equal(value, e.most(t)))

    def why(t, j, known):
        f = e.f - fewer - j
        added = (1 - observed_rate(e.x, f)) * e.down(t, e.x, f - 1)
        is_between = (added >= 0) & (added <= e.most(t)) & ((e.x < 1) >> equal(added, e.most(t)))
        return p.have(is_between, known, _is_a_rate(p, e.x, f))

    shown = e.for_fewer(
        lambda t, j: claim(t, e.f - fewer - j), lambda t, j: [e.down(t, e.x, e.f - fewer - j)], why
    )
    return p.have(claim(e.t, e.f - fewer), shown)


def _bounded(p, t, x, f, fewer=0):
    return p.use(failure_growth_is_bounded, t=t, x=x, f=f, fewer=fewer)


@lemma
def growth_rises_with_time(p):
    e = _Counts(p)
    t, x, f = e.t, e.x, e.f
    up, down = e.up(t, x, f), e.down(t, x, f)
    rises = [
        p.have(
            (now >= 0) & (now <= later),
            [definitions.recursion(now), _is_a_rate(p, x, f), signs],
        )
        for now, later, signs in [
            (up, e.up(t + 1, x, f), [p.use(success_growth_is_positive, x=y) for y in (x, x - 1)]),
            (down, e.down(t + 1, x, f), [_bounded(p, t, x, f, fewer) for fewer in (0, 1)]),
        ]
    ]
    return p.have(rises[0].claim & rises[1].claim, rises)


@lemma
def a_success_for_a_failure(p):
    """That raises one estimate, and lowers the other."""
    e = _Counts(p)
    x, f = e.x, e.f

    def rates_rise(x, f):
        claim = (f >= 0) >> (observed_rate(x, f + 1) <= observed_rate(x + 1, f))
        return [p.have(claim), _is_a_rate(p, x, f + 1), _is_a_rate(p, x + 1, f)]

    def why_up(t, j, known):
        y = x - j
        before, after = e.up(t, y - 1, f + 1), e.up(t, y + 1 - 1, f)
        ordered = p.have(before <= after, known)
        positive = p.use(success_growth_is_positive, t=t, x=y - 1, f=f + 1)
        claim = observed_rate(y, f + 1) * before <= observed_rate(y + 1, f) * after
        return p.have(claim, ordered, positive, rates_rise(y, f))

    up = e.for_fewer(
        lambda t, j: e.up(t, x - j, f + 1) <= e.up(t, x - j + 1, f),
        lambda t, j: [e.up(t, x - j, f + 1), e.up(t, x - j + 1, f)],
        why_up,
    )

    def why_down(t, j, known):
        g = f - j
        before, after = e.down(t, x, g + 1 - 1), e.down(t, x + 1, g - 1)
        signs = [_bounded(p, t, x, f, j), _bounded(p, t, x + 1, f, j + 1)]
        positive = p.have((before >= 0) & (after >= 0), signs)
        ordered = p.have((g >= 1) >> (after <= before), known)
        claim = (1 - observed_rate(x + 1, g)) * after <= (1 - observed_rate(x, g + 1)) * before
        none_left = p.have(((x >= 0) & equal(g, 0)) >> equal(observed_rate(x + 1, g), 1))
        by_rates = p.have(
            ((g >= 0) & (x >= 0)) >> claim, ordered, positive, none_left, rates_rise(x, g)
        )
        return [by_rates, p.have((x < 0) >> claim, signs)]

    down = e.for_fewer(
        lambda t, j: (f - j >= 0) >> (e.down(t, x + 1, f - j) <= e.down(t, x, f - j + 1)),
        lambda t, j: [e.down(t, x + 1, f - j), e.down(t, x, f - j + 1)],
        why_down,
    )
    t = e.t
    claim = (e.up(t, x, f + 1) <= e.up(t, x + 1, f)) & (e.down(t, x + 1, f) <= e.down(t, x, f + 1))
    return p.have(claim, up, down)


def _excess(estimate, t, x, f):
    """The sum over the rows of the estimate without that row, less as many times the whole one."""
    return x * estimate(t, x - 1, f) + f * estimate(t, x, f - 1) - (x + f) * estimate(t, x, f)


def _step_of_excess(e, estimate, t, x, f, rates, earlier):
    """How the excess moves. Each of its three estimates grows by c times a rate and another."""
    now = [estimate(t, *counts) for counts in [(x, f), (x - 1, f), (x, f - 1)]]
    later = [estimate(t + 1, *counts) for counts in [(x, f), (x - 1, f), (x, f - 1)]]
    steps = [
        e.p.have(equal(after, before + e.c * (rate * added)), definitions.recursion(before))
        for before, after, rate, added in zip(now, later, rates, earlier, strict=True)
    ]
    growth = x * rates[1] * earlier[1] + f * rates[2] * earlier[2] - (x + f) * rates[0] * earlier[0]
    claim = equal(_excess(estimate, t + 1, x, f), _excess(estimate, t, x, f) + e.c * growth)
    return by_arithmetic(e.p, claim, steps, hiding=[x, f, *rates]), growth


@lemma
def one_step_keeps_the_excess(p):
    """The arithmetic of the two lemmas below. Without a row, the rates are `first` and `second`."""
    x, f, first, second = p.real("x"), p.real("f"), p.real("first", 0), p.real("second")
    one, other, whole, sign = p.real("one"), p.real("other"), p.real("whole"), p.real("sign")
    p.given((x >= 0) & (x + f > 1))
    p.given(equal((x + f - 1) * first, x - 1))
    p.given(equal((x + f - 1) * f * second, f * x))
    p.given(sign * ((x - 1) * one + f * other - (x + f - 1) * whole) <= 0)
    added = x * first * one + f * second * other - x * whole
    excess = (x - 1) * one + f * other - (x + f - 1) * whole
    scaled = p.have(equal((x + f - 1) * added, x * excess))
    return by_arithmetic(p, sign * added <= 0, scaled, p.context, hiding=[added, excess])


@lemma
def leaving_a_row_out_lowers_success_growth(p):
    """On average over the rows, that is."""
    e = _Counts(p)
    f = e.f
    p.given(e.x >= 0)

    def why(t, j, known):
        x = e.x - j
        first, second = observed_rate(x - 1, f), observed_rate(x, f - 1)
        one, other, whole = e.up(t, x - 1 - 1, f), e.up(t, x - 1, f - 1), e.up(t, x - 1, f)
        claim = x * first * one + f * second * other <= x * whole

        def with_two_rows(_):
            premises = [
                p.have(equal((x + f - 1) * first, x - 1), _is_a_rate(p, x - 1, f)),
                p.have(equal((x + f - 1) * f * second, f * x), axioms.discrete(lift(0), f)),
                p.have(_excess(e.up, t, x - 1, f) <= 0, known),
            ]
            values = {"first": first, "second": second, "one": one, "other": other, "whole": whole}
            return p.have(claim, p.use(one_step_keeps_the_excess, premises, x=x, sign=1, **values))

        usual = p.suppose((x >= 1) & (x + f > 1), with_two_rows)
        positive = p.use(success_growth_is_positive, t=t, x=x - 1)
        few = p.have(
            ((x < 1) | (x + f <= 1)) >> (equal(first, 0) & equal(f * second, 0)),
            axioms.discrete(lift(0), f),
        )
        added = p.have((x >= 0) >> claim, usual, positive, few)
        share = p.have((x >= 0) >> equal((x + f) * observed_rate(x, f), x))
        rates = observed_rate(x, f), first, second
        step, growth = _step_of_excess(e, e.up, t, x, f, rates, (whole, one, other))
        falls = by_arithmetic(
            p,
            (x >= 0) >> (e.c * growth <= 0),
            by_arithmetic(p, (x >= 0) >> (growth <= 0), added, share, hiding=[x]),
            hiding=[growth],
        )
        return [step, falls]

    shown = e.for_fewer(
        lambda t, j: (e.x - j >= 0) >> (_excess(e.up, t, e.x - j, f) <= 0),
        lambda t, j: [e.up(t, e.x - j, f), e.up(t, e.x - j - 1, f), e.up(t, e.x - j, f - 1)],
        why,
    )
    return p.have(_excess(e.up, e.t, e.x, f) <= 0, shown)


@lemma
def leaving_a_row_out_raises_failure_growth(p):
    """On average over the rows, that is."""
    e = _Counts(p)
    x = e.x
    p.example(x=1)
    p.given(x >= 1)

    def why(t, j, known):
        f = e.f - j
        first, second = 1 - observed_rate(x, f - 1), 1 - observed_rate(x - 1, f)
        one, other, whole = e.down(t, x, f - 1 - 1), e.down(t, x - 1, f - 1), e.down(t, x, f - 1)
        claim = f * first * one + x * second * other >= f * whole

        def with_a_failure(_):
            premises = [
                p.have(equal((f + x - 1) * first, f - 1), _is_a_rate(p, x, f - 1)),
                p.have(equal((f + x - 1) * x * second, x * f), _is_a_rate(p, x - 1, f)),
                p.have(_excess(e.down, t, x, f - 1) >= 0, known),
            ]
            values = {"first": first, "second": second, "one": one, "other": other, "whole": whole}
            shown = p.use(one_step_keeps_the_excess, premises, x=f, f=x, sign=-1, **values)
            return p.have(claim, shown)

        positive = p.have(
            x * second * other >= 0, _bounded(p, t, x - 1, e.f, j + 1), _is_a_rate(p, x - 1, f)
        )
        with_none = p.suppose(equal(f, 0), lambda _: p.have(claim, positive))
        added = p.have((f >= 0) >> claim, p.suppose(f >= 1, with_a_failure), with_none)
        share = p.have((f >= 0) >> equal((x + f) * (1 - observed_rate(x, f)), f))
        rates = 1 - observed_rate(x, f), second, first
        step, growth = _step_of_excess(e, e.down, t, x, f, rates, (whole, other, one))
        rises = by_arithmetic(
            p,
            (f >= 0) >> (e.c * growth >= 0),
            by_arithmetic(p, (f >= 0) >> (growth >= 0), added, share, hiding=[f, *rates]),
            hiding=[growth],
        )
        return [step, rises]

    shown = e.for_fewer(
        lambda t, j: (e.f - j >= 0) >> (_excess(e.down, t, x, e.f - j) >= 0),
        lambda t, j: [e.down(t, x, e.f - j), e.down(t, x - 1, e.f - j), e.down(t, x, e.f - j - 1)],
        why,
    )
    return p.have(_excess(e.down, e.t, x, e.f) >= 0, shown)


def change(estimate, t, x, f, c, rate):
    """The sum over the rows of each one's gain, times the estimate without that row."""
    of_successes, of_failures = gains(x, f, c, rate)
    return of_successes * estimate(t, x - 1, f, c) + of_failures * estimate(t, x, f - 1, c)


def _any_rate(p, e):
    rate, x, f = p.real("rate"), e.x, e.f
    p.given((x >= 0) & (rate >= 0) & (rate <= 1))
    shares = equal(observed_rate(x, f), x * per_row(x + f))
    return rate, p.have(shares & ((x + f > 0) >> equal((x + f) * per_row(x + f), 1)))


@lemma
def success_growth_is_bounded_by_gains(p):
    """It outgrows the true rate only as far as the rows gain."""
    e = _Counts(p)
    (rate, shares), t, x, f, c = _any_rate(p, e), e.t, e.x, e.f, e.c
    now, each = e.up(t, x, f), per_row(x + f)
    average = x * each * e.up(t, x - 1, f) + f * each * e.up(t, x, f - 1)
    lower = p.have(
        average <= now,
        p.use(leaving_a_row_out_lowers_success_growth),
        p.use(success_growth_is_positive),
    )
    step = p.have(
        equal(e.up(t + 1, x, f), now + c * (x * each) * e.up(t, x - 1, f)),
        definitions.recursion(now),
        shares,
    )
    scaled = p.have(c * rate * average <= c * rate * now, lower)
    claim = e.up(t + 1, x, f) - (1 + c * rate) * now <= change(success_growth, t, x, f, c, rate)
    return p.have(claim, step, scaled)


@lemma
def failure_growth_is_lost_to_gains(p):
    """It falls behind the true rate only as far as the rows gain."""
    e = _Counts(p)
    (rate, shares), t, x, f, c = _any_rate(p, e), e.t, e.x, e.f, e.c
    now, each, rule = e.down(t, x, f), per_row(x + f), definitions.recursion(e.down(t, x, f))
    behind = (1 + c * (1 - rate)) * now - e.down(t + 1, x, f)
    claim = behind <= change(failure_growth, t, x, f, c, rate)

    @p.suppose(x >= 1)
    def with_a_success(_):
        average = x * each * e.down(t, x - 1, f) + f * each * e.down(t, x, f - 1)
        higher = p.have(now <= average, p.use(leaving_a_row_out_raises_failure_growth))
        failing = p.have(equal(1 - observed_rate(x, f), f * each), shares)
        step = p.have(
            equal(e.down(t + 1, x, f), now + c * (f * each) * e.down(t, x, f - 1)), rule, failing
        )
        return p.have(claim, step, p.have(c * (1 - rate) * now <= c * (1 - rate) * average, higher))

    @p.suppose(equal(x, 0))
    def with_none(_):
        bounds = [_bounded(p, t, x, f, fewer) for fewer in (0, 1)]
        same = p.have(equal(e.down(t, x, f - 1), now) & (now >= 0), bounds)
        step = p.have(equal(e.down(t + 1, x, f), (1 + c) * now), rule, same)
        return p.have(claim, same, step, p.have(equal(f * each, 0) | equal(f * each, 1)))

    return p.have(claim, with_a_success, with_none)
