"""PAC-Bayes. The estimator of Krichevsky and Trofimov bets against each classifier's risk; it wins
within a factor 2 sqrt(n) of exp(n kl), and the log-sum inequality carries that to any posterior."""

from fractions import Fraction
from functools import partial

from pacspec import pac_bayes
from pacspec.logic import (
    at,
    axioms,
    chance,
    definitions,
    equal,
    every,
    exp,
    indicator,
    kl_inverse,
    lemma,
    lift,
    log,
    mean,
    on_average,
    proves,
    sqrt,
    symbol,
    total,
    when,
    z,
)
from pacspec.logic.library.chance import BadEvents, all_hold, averaging
from pacspec.logic.library.conditioning import independence, mean_of_a_sum
from pacspec.logic.library.error_counts import count_is_in_range
from pacspec.logic.library.guarantees import promised
from pacspec.settings.classifiers import Classifiers, error_count, error_rate
from pacspec.settings.pac_bayes import divergence, entropy, gibbs_error, gibbs_risk

HALF = Fraction(1, 2)


def _is_covered(a, b):
    return (a >= 0) & (b >= 0) & ((a > 0) >> (b > 0))


@lemma
def entropy_above_tangent(p):
    a, b, c = p.real("a"), p.real("b"), p.real("c")
    p.given(c > 0)
    covered = p.given(_is_covered(a, b))

    @p.suppose(a > 0)
    def if_positive(_):
        below = p.have(log(c) - log(a / b) <= c * b / a - 1, axioms.log_below_tangent(c, a / b))
        return p.have(a * log(c) + a - c * b <= a * (log(a) - log(b)), below)

    return p.have(a * log(c) + a - c * b <= entropy(a, b), if_positive, covered)


@lemma
def log_sum(p):
    """The entropy of two weighted sums is at most the weighted sum of the entropies."""
    k, w, a, b = p.whole("k"), p.function("w(h)"), p.function("a(h)"), p.function("b(h)")
    each = p.given(every(k, lambda h: (w(h) >= 0) & _is_covered(a(h), b(h))))

    def added(f, t=k):
        return total(t, lambda h: w(h) * f(h))

    def entropies(t=k):
        return added(lambda h: entropy(a(h), b(h)), t)

    def signs(t):
        return _is_covered(added(a, t), added(b, t)) & (
            (added(a, t) <= 0) >> equal(entropies(t), 0)
        )

    covered, c = p.induct(k, signs, partial(at, each)), symbol("c")

    def tangents(_):
        return p.induct(
            k,
            lambda t: added(a, t) * (log(c) + 1) - c * added(b, t) <= entropies(t),
            lambda h: [at(each, h), p.use(entropy_above_tangent, at(each, h), a=a(h), b=b(h), c=c)],
        )

    at_the_ratio = p.suppose(c > 0, tangents).instance({c: ((), added(a) / added(b))})
    claim = _is_covered(added(a), added(b)) & (entropy(added(a), added(b)) <= entropies())
    return p.have(claim, covered, at_the_ratio)


def rising(a, start):
    """The log of start (start + 1) ... (start + a - 1)."""
    return total(a, lambda i: log(i + start))


def estimate(a, b):
    """The log of the chance that the estimator gives to a errors and b successes, in any order."""
    return rising(a, HALF) + rising(b, HALF) - rising(a + b, 1)


@lemma
def half_counts_keep_up(p):
    a = p.whole("a")

    def lead(t):
        return rising(t, HALF) - entropy(t, 1) + t

    def one_more(t):
        @p.suppose(t >= 1)
        def beyond_the_first(_):
            up, back = (t + 1) / t, (t + 1) / (t + HALF)
            one = p.have((6 * t + 4) * t * log(up) <= 6 * t + 1, axioms.log_near_pade(up))
            other = p.have((6 * t + 4) * log(back) <= 3, axioms.log_near_pade(back))
            both = p.have(t * log(up) + log(back) <= 1, one, other)
            return p.have((t + 1) * log(t + 1) - t * log(t) - 1 <= log(t + HALF), both)

        return [
            beyond_the_first,
            axioms.discrete(lift(0), t),
            axioms.log_of_product(lift(HALF), lift(2)),
        ]

    def claim(t):
        return lead(t) >= when(t >= 1, 1 - log(2), 0)

    return p.induct(a, claim, one_more)


@lemma
def factorials_fall_behind(p):
    """n! <= e sqrt(n) (n/e)^n."""
    n = p.whole("n", at_least=1)

    def one_more(t):
        m, up = t + 1, (t + 1 + 1) / (t + 1)
        grows = p.have((2 * m + 1) * log(up) >= 2, axioms.log_near_pade(up))
        return p.have((m + HALF) * (log(m + 1) - log(m)) >= 1, grows)

    def claim(t):
        return rising(t + 1, 1) <= (t + 1 + HALF) * log(t + 1) - t

    shown = p.induct(n - 1, claim, one_more, axioms.unfolds(rising(lift(0), 1)))
    return p.have(rising(n, 1) <= (n + HALF) * log(n) - n + 1, shown)


def _positive(r):
    return when(r > 0, r, 1)


def log_wealth(a, b, r):
    return estimate(a, b) - a * log(_positive(r)) - b * log(_positive(1 - r))


@lemma
def entropy_of_a_count(p):
    a, r, n = p.whole("a"), p.real("r"), p.whole("n", at_least=1)
    p.given(_is_covered(a, r))
    split = entropy(a, 1) - a * (log(n) + log(_positive(r)))
    if_any = p.suppose(a > 0, lambda _: p.have(equal(log(a / n), log(a) - log(n))))
    return p.have(equal(n * entropy(a / n, r), split), if_any)


@lemma
def the_estimator_nearly_attains_kl(p):
    a, b, r, n = p.whole("a"), p.whole("b", 0), p.real("r"), p.whole("n", at_least=1)
    p.given(equal(a + b, n))
    p.given(_is_covered(a, r) & _is_covered(b, 1 - r))

    leads = [p.use(half_counts_keep_up, a=each) for each in (a, b)]
    parts = entropy(a, 1) + entropy(b, 1) - n * log(n)
    near = p.have(
        parts <= estimate(a, b) + log(2) + log(n) / 2, leads, p.use(factorials_fall_behind)
    )
    scaled = [p.use(entropy_of_a_count, a=x, r=rate) for x, rate in ((a, r), (b, 1 - r))]
    x, y, most = symbol("x"), symbol("y"), log_wealth(a, b, r) + log(2) + log(n) / 2
    splits = [each.claim.args[1] for each in scaled]
    added = p.suppose(
        equal(n * x, splits[0]) & equal(n * y, splits[1]),
        lambda it: p.have(n * (x + y) <= most, it, near),
    )
    values = {x: ((), entropy(a / n, r)), y: ((), entropy(b / n, 1 - r))}
    shown = added.instance(values)
    return p.have(shown.claim.args[1], shown, scaled)


@lemma
def one_more_outcome(p):
    """The wealth grows by the estimated chance of what happened, over the true one."""
    a, later, t, r = p.whole("a"), p.integer("later"), p.whole("t"), p.real("r")
    p.given(a <= t)
    before, after = log_wealth(a, t - a, r), log_wealth(later, t + 1 - later, r)

    def grows(step, count, rate):
        factor = (count + HALF) / (t + 1) / _positive(rate)
        steps = [rising(count + 1, HALF), rising(a + (t - a) + 1, 1)]

        def if_so(_):
            in_logs = p.have(equal(after, before + log(factor)), map(axioms.unfolds, steps))
            why = [in_logs, axioms.exp_of_sum(before, log(factor)), axioms.log_inverts_exp(factor)]
            return p.have(equal(exp(after), exp(before) * factor), why)

        return p.suppose(equal(later, a + step), if_so)

    both = [grows(1, a, r), grows(0, t - a, 1 - r)]
    return p.have(both[0].claim & both[1].claim, both)


@lemma
def the_bet_is_fair(p):
    n, wrong = p.whole("n"), p.function("wrong(x)")
    r = p.let("R", error_rate(wrong))
    in_range = [averaging(p, z, each) for each in (r >= 0, r <= 1)]

    def wealth(t):
        errors = error_count(wrong, t)
        return exp(log_wealth(errors, t - errors, r))

    def errs(x):
        return indicator(wrong(x) > 0)

    def one_more(t):
        errors, counted = error_count(wrong, t), count_is_in_range(p, wrong, t)
        grows = p.use(
            one_more_outcome, counted, a=errors, later=error_count(wrong, t + 1), t=t, r=r
        )
        stakes = [wealth(t) * (x + HALF) / (t + 1) for x in (errors, t - errors)]
        parts = [
            independence(p, z, x, t, f)
            for x, f in zip(stakes, (errs, lambda x: 1 - errs(x)), strict=True)
        ]
        odds = [1 / _positive(x) for x in (r, 1 - r)]
        now = p.have(
            equal(
                wealth(t + 1),
                stakes[0] * errs(z(t)) * odds[0] + stakes[1] * (1 - errs(z(t))) * odds[1],
            ),
            grows,
        )
        after = sum(o * x.claim.args[0] for o, x in zip(odds, parts, strict=True))
        known = [
            averaging(p, z, equal(mean(z, wealth(t + 1)), after), now),
            averaging(p, z, equal(on_average(lambda x: 1 - errs(x)), 1 - r)),
            averaging(p, z, equal(mean(z, stakes[0]) + mean(z, stakes[1]), mean(z, wealth(t)))),
            [averaging(p, z, mean(z, x) >= 0, counted) for x in stakes],
        ]
        return p.have(mean(z, wealth(t + 1)) <= mean(z, wealth(t)), known, parts, in_range)

    zero = lift(0)
    none = error_count(wrong, zero)
    empty = [
        axioms.unfolds(x)
        for x in (rising(none, HALF), rising(zero - none, HALF), rising(none + (zero - none), 1))
    ]
    start = averaging(p, z, mean(z, wealth(zero)) <= 1, empty)
    return p.induct(n, lambda t: mean(z, wealth(t)) <= 1, one_more, start)


@lemma
def impossible_counts_do_not_happen(p):
    """A classifier of risk 0 makes no error, and one of risk 1 makes nothing else."""
    n, wrong = p.whole("n"), p.function("wrong(x)")
    r, errors, counted = error_rate(wrong), error_count(wrong, n), count_is_in_range(p, wrong, n)
    usual = p.use(mean_of_a_sum, f=lambda x: indicator(wrong(x) > 0))
    fails = chance(z, ~(_is_covered(errors, r) & _is_covered(n - errors, 1 - r)))
    most = indicator(r <= 0) * mean(z, errors) + indicator(r >= 1) * (n - mean(z, errors))
    in_range = [averaging(p, z, each) for each in (r >= 0, r <= 1)]
    markov = averaging(
        p,
        z,
        fails <= most,
        counted,
        in_range,
        axioms.discrete(lift(0), errors),
        axioms.discrete(errors, n),
    )
    return p.have(fails <= 0, markov, usual, in_range)


@lemma
def within_the_budget(p):
    """The two entropies are kl, so the risk is among those that its inverse ranges over."""
    q, r, budget = p.real("q"), p.real("r"), p.real("budget")
    p.given(_is_covered(q, r) & _is_covered(1 - q, 1 - r))
    p.given(budget >= 0)
    small = p.given(entropy(q, r) + entropy(1 - q, 1 - r) <= budget)
    return p.have(
        r <= kl_inverse(q, budget), small, definitions.upper_bound(kl_inverse(q, budget), r)
    )


@lemma
def gains_pay_for_the_entropies(p):
    """On average over the posterior, which is compared with the prior tilted by the gains."""
    k, n = p.whole("k", 0), p.whole("n", at_least=1)
    q, prior, gain, x, y = (p.function(f"{name}(h)") for name in ("q", "prior", "gain", "x", "y"))
    known = [
        p.given(every(k, lambda h: n * (x(h) + y(h)) <= gain(h) + log(2) + log(n) / 2)),
        p.given(every(k, lambda h: q(h) >= 0)),
        p.given(every(k, lambda h: (q(h) > 0) >> (prior(h) > 0))),
    ]
    price = log(2) + log(n) / 2

    def tilted(h):
        return entropy(q(h), prior(h) * exp(gain(h)))

    def why(h):
        facts = [at(each, h) for each in known]
        return [
            p.have(equal(tilted(h), entropy(q(h), prior(h)) - q(h) * gain(h)), facts[1:]),
            p.have(n * (q(h) * x(h) + q(h) * y(h)) <= q(h) * (gain(h) + price), facts[:2]),
        ]

    def claim(t):
        entropies = total(t, lambda h: q(h) * x(h)) + total(t, lambda h: q(h) * y(h))
        divergence = total(t, lambda h: entropy(q(h), prior(h)))
        return n * entropies + total(t, lambda h: 1 * tilted(h)) <= divergence + price * total(t, q)

    return p.induct(k, claim, why)


@proves(pac_bayes.risk)
def change_of_measure(p):
    k, n, q, prior, delta = p.k, p.n, p.q, p.prior, p.delta
    relative = divergence(k, q, prior)

    def prior_sign(h):
        return [p.is_a_prior, axioms.applies(p.is_a_prior.claim.args[0], h)]

    def gain(h):
        return log_wealth(p.errors(h), n - p.errors(h), p.risk(h))

    def pooled(t=k):
        return total(t, lambda h: prior(h) * exp(gain(h)))

    def is_fair(h):
        alone = p.use(the_bet_is_fair, wrong=partial(p.wrong, h))
        grown = mean(z, pooled(h)) + prior(h) * alone.claim.args[0]
        return [alone, prior_sign(h), averaging(p, z, equal(mean(z, pooled(h + 1)), grown))]

    fair = p.induct(
        k,
        lambda t: mean(z, pooled(t)) <= total(t, prior),
        is_fair,
        averaging(p, z, mean(z, pooled(0)) <= 0),
    )
    solvent = p.induct(k, lambda t: pooled(t) >= 0, prior_sign)
    markov = averaging(p, z, chance(z, pooled() > 1 / delta) <= delta * mean(z, pooled()), solvent)
    bad = BadEvents(p)
    is_poor = bad.unless(
        "rich",
        pooled() > 1 / delta,
        p.have(markov.claim.args[0] <= delta, markov, fair, p.is_a_prior),
    )

    def is_possible(h):
        return _is_covered(p.errors(h), p.risk(h)) & _is_covered(n - p.errors(h), 1 - p.risk(h))

    never = p.every(k, lambda h: p.use(impossible_counts_do_not_happen, wrong=partial(p.wrong, h)))
    usual = bad.unless("impossible", ~every(k, is_possible), all_hold(p, k, is_possible, never))
    possible = p.have(every(k, is_possible), usual)
    event = promised(p.goal)

    @p.suppose(event.args[0].args[0])
    def is_good(held):
        def signs(h):
            return [held, axioms.applies(held.claim.args[0], h), prior_sign(h), at(possible, h)]

        def by_log_sum(w, a, b):
            each = p.for_all(k, lambda h: (lift(w(h)) >= 0) & _is_covered(a(h), b(h)), signs)
            return p.use(log_sum, each, w=w, a=a, b=b)

        def plain(f):
            return p.induct(k, lambda t: equal(total(t, lambda h: 1 * f(h)), total(t, f)))

        def rate(h):
            return p.errors(h) / n

        def others(h):
            return (n - p.errors(h)) / n

        def tilted(h):
            return prior(h) * exp(gain(h))

        def weighted(f, t=k):
            return total(t, lambda h: q(h) * f(h))

        def entropies(t):
            return weighted(lambda h: entropy(rate(h), p.risk(h)), t) + weighted(
                lambda h: entropy(others(h), 1 - p.risk(h)), t
            )

        price = log(2) + log(n) / 2

        def near(h):
            counts = {"a": p.errors(h), "b": n - p.errors(h), "r": p.risk(h)}
            return p.use(the_estimator_nearly_attains_kl, at(possible, h), **counts)

        def from_tilted(t):
            return total(t, lambda h: 1 * entropy(q(h), tilted(h)))

        cost_bound = p.use(
            gains_pay_for_the_entropies,
            p.every(k, near),
            p.for_all(k, lambda h: q(h) >= 0, signs),
            p.for_all(k, lambda h: (q(h) > 0) >> (prior(h) > 0), signs),
            x=lambda h: entropy(rate(h), p.risk(h)),
            y=lambda h: entropy(others(h), 1 - p.risk(h)),
            gain=gain,
        )
        one = p.have(equal(total(k, lambda h: 1 * q(h)), 1), plain(q), held)
        gibbs = [
            by_log_sum(lambda _: 1, q, prior),
            plain(prior),
            plain(lambda h: entropy(q(h), prior(h))),
        ]
        positive = p.have(relative >= 0, gibbs, one, p.is_a_prior)
        varadhan = p.have(
            from_tilted(k) >= log(delta),
            by_log_sum(lambda _: 1, q, tilted),
            one,
            plain(tilted),
            is_poor,
            axioms.log_increasing(1 / delta, total(k, lambda h: 1 * tilted(h))),
            axioms.log_of_power(delta, lift(-1)),
        )
        complements = p.induct(
            k,
            lambda t: (
                equal(weighted(others, t), total(t, q) - weighted(rate, t))
                & equal(weighted(lambda h: 1 - p.risk(h), t), total(t, q) - weighted(p.risk, t))
            ),
        )
        convex = [
            by_log_sum(q, rate, p.risk),
            by_log_sum(q, others, lambda h: 1 - p.risk(h)),
            complements,
            held,
        ]
        members = Classifiers(k, p.wrong, n)
        x, r = gibbs_error(members, q), gibbs_risk(members, q)
        covered = p.have(_is_covered(x, r) & _is_covered(1 - x, 1 - r), convex)
        mixed = p.have(entropy(x, r) + entropy(1 - x, 1 - r) <= entropies(k), convex)
        cost = log(2 * sqrt(n) / delta)
        costs = p.have(equal(cost, price - log(delta)) & (cost >= 0))
        budget = (relative + cost) / n
        small = p.have(entropies(k) <= budget, cost_bound, varadhan, costs, held)
        inverted = p.use(
            within_the_budget, covered, mixed, small, positive, costs, q=x, r=r, budget=budget
        )
        return p.have(event.args[1], inverted, covered, positive, costs)

    return bad.union_bound(is_good, delta)
