"""The test of a weighted sum of rates rarely rejects the truth, by the lemma of leaving one out."""

from dataclasses import replace
from functools import partial

from pacspec import strata
from pacspec.logic import (
    POINTS,
    at,
    axioms,
    chance,
    equal,
    every,
    indicator,
    lemma,
    lift,
    mean,
    opened,
    product,
    proves,
    total,
    when,
    z,
)
from pacspec.logic.library import sums
from pacspec.logic.library.arithmetic import by_arithmetic
from pacspec.logic.library.chance import averaging
from pacspec.logic.library.conditioning import independence
from pacspec.settings.classifiers import any_delta
from pacspec.settings.strata import (
    any_rows,
    any_sums,
    any_weights,
    sum_test,
    two_weights,
)
from proofs_tests.strata.growth_proofs import per_row
from proofs_tests.strata.stake_proofs import (
    any_discounts,
    any_test,
    stake_ignores_other_counts,
    stake_on,
    stakes_win_if_it_rejects,
    winnings,
)


def _any_tally(p, rows):
    """That a sum over the rows has some value. A row in stratum k adds `mark(k)` to it."""
    tally, mark = p.function("tally(i, x)"), p.function("mark(k)")

    def is_marked(k, i):
        return every(POINTS, lambda x: equal(rows.stratum(i, x), k) >> equal(tally(i, x), mark(k)))

    p.given(every(p.strata, lambda k: every(p.n, partial(is_marked, k))), "are_marked")
    return equal(total(p.n, lambda i: tally(i, z(i))), p.real("value", 0))


def _replacing(n, i, new, f):
    return total(n, lambda j: when(equal(j, i), new, f(j)))


@lemma
def stakes_are_fair(p):
    """Given the tally, the winnings of stratum k have the mean 0, as those of each row do."""
    rows = any_rows(p, p.whole("strata"))
    test, n = any_test(p, rows.success_count, rows.failure_count), p.n
    k, has_value = p.index("k", p.strata), _any_tally(p, rows)
    rate, x, f = p.rate(k), rows.success_count(k), rows.failure_count(k)
    unit = test.stake(k) * per_row(x + f)
    stakes = [stake_on(p, test, k, x - 1, f), stake_on(p, test, k, x, f - 1)]

    def without(i):
        def counted(is_counted, j):
            return _replacing(n, i, 0, lambda u: indicator(is_counted(j, u, z(u))))

        return replace(
            test,
            successes=partial(counted, rows.is_success),
            failures=partial(counted, rows.is_failure),
        )

    def tally_without(i):
        return _replacing(n, i, p.mark(k), lambda j: p.tally(j, z(j)))

    def row_stake(i):
        others = without(i)
        x, f = others.successes(k), others.failures(k)
        share = indicator(equal(tally_without(i), p.value)) * per_row(x + f + 1)
        return test.stake(k) * share * stake_on(p, others, k, x, f)

    def row_wins(i):
        return row_stake(i) * rows.surprise(k, rate, i, z(i))

    def by_counts(x, f):
        return indicator(has_value) * unit * ((1 - rate) * x * stakes[0] - rate * f * stakes[1])

    def differ(i, one, other):
        return sums.differ_at(p, i, n, partial(opened, one), partial(opened, other))

    def by_its_outcome(i):
        others, kinds = without(i), (rows.is_success(k, i, z(i)), rows.is_failure(k, i, z(i)))
        own = [others.successes(k), others.failures(k)]
        claim = equal(row_wins(i), by_counts(*map(indicator, kinds)))

        def counts_differ(j):
            return [
                differ(i, test.successes(j), others.successes(j)),
                differ(i, test.failures(j), others.failures(j)),
            ]

        def of_kind(counts, successes, held):
            def is_alike(j):
                same = equal(others.successes(j), test.successes(j))
                return equal(j, k) | (same & equal(others.failures(j), test.failures(j)))

            alike = p.for_all(p.strata, is_alike, lambda j: [held, counts_differ(j)])
            fewer = [
                p.have(equal(a, b), held, counts_differ(k))
                for a, b in zip(own, counts, strict=True)
            ]
            values = {
                **{"successes": others.successes, "failures": others.failures},
                **{"other_successes": test.successes, "other_failures": test.failures},
                **dict(zip(["x", "f", "other_x", "other_f"], [*own, *counts], strict=True)),
            }
            same_stake = p.use(stake_ignores_other_counts, alike, fewer, **values)
            same_tally = p.have(
                equal(tally_without(i), has_value.args[0]),
                differ(i, tally_without(i), has_value.args[0]),
                [held, at(p.are_marked, k, i, z(i))],
            )
            same_share = p.have(equal(per_row(own[0] + own[1] + 1), per_row(x + f)), fewer)
            given = [indicator(equal(tally_without(i), p.value)), indicator(has_value)]
            outcome = [
                equal(rows.surprise(k, rate, i, z(i)), successes - rate),
                equal(indicator(kinds[0]), successes),
                equal(indicator(kinds[1]), 1 - successes),
            ]
            same = [same_stake, same_share, p.have(equal(*given), same_tally)]
            return by_arithmetic(p, claim, same, [p.have(each, held) for each in outcome])

        return p.have(
            claim,
            p.suppose(kinds[0], partial(of_kind, (x - 1, f), 1)),
            p.suppose(kinds[1], partial(of_kind, (x, f - 1), 0)),
        )

    def won(upto):
        return total(upto, row_wins)

    def so_far(u):
        first = replace(rows, n=u)
        return [first.success_count(k), first.failure_count(k)]

    def is_summed(u):
        return equal(won(u), by_counts(*so_far(u)))

    def one_more(i, before):
        longer = [
            p.have(equal(total(i + 1, term), total(i, term) + term(i)))
            for term in (row_wins, *(partial(opened, each) for each in (x, f)))
        ]
        return by_arithmetic(p, is_summed(i + 1), before, longer, by_its_outcome(i))

    summed = p.induct(n, is_summed, one_more)

    def is_fair_to(i):
        apart = independence(p, z, row_stake(i), i, partial(rows.surprise, k, rate, i))
        claim = equal(mean(z, won(i + 1)), mean(z, won(i)) + apart.claim.args[0])
        is_fair = opened(p.are_the_rates.claim, k).args[1]
        return [apart, averaging(p, z, claim), at(p.are_the_rates, k), axioms.applies(is_fair, i)]

    empty = averaging(p, z, equal(mean(z, won(lift(0))), 0))
    nothing = p.induct(n, lambda u: equal(mean(z, won(u)), 0), is_fair_to, empty)
    expected = mean(z, indicator(has_value) * winnings(p, test, k))
    same = averaging(p, z, equal(expected, mean(z, won(n))), summed)
    return p.have(equal(expected, 0), nothing, same)


@lemma
def any_discounts_serve(p):
    rows = any_rows(p, p.whole("strata"))
    test = any_test(p, rows.success_count, rows.failure_count)
    any_discounts(p, test)
    has_value = _any_tally(p, rows)

    def are_counts(k):
        def claim(u):
            first = replace(rows, n=u)
            return (first.success_count(k) >= 0) & (first.failure_count(k) >= 0)

        return p.induct(p.n, claim)

    rates = p.for_all(
        p.strata, lambda k: (p.rate(k) >= 0) & (p.rate(k) <= 1), partial(at, p.are_the_rates)
    )
    counts = {"successes": test.successes, "failures": test.failures}
    wins = p.use(stakes_win_if_it_rejects, p.every(p.strata, are_counts), rates, **counts)

    def won(upto):
        return mean(z, indicator(has_value) * total(upto, partial(winnings, p, test)))

    def is_fair_to(k):
        fair = p.use(stakes_are_fair, k=k)
        longer = axioms.unfolds(total(k + 1, partial(winnings, p, test)))
        return [fair, averaging(p, z, equal(won(k + 1), won(k) + fair.claim.args[0]), longer)]

    empty = averaging(p, z, equal(won(lift(0)), 0))
    nothing = p.induct(p.strata, lambda u: equal(won(u), 0), is_fair_to, empty)
    failure, allowed = chance(z, has_value & test.rejects()), p.delta * chance(z, has_value)
    averaged = averaging(p, z, (1 - p.epsilon) * (failure - allowed) <= won(p.strata), wins)
    return p.have(failure <= allowed, averaged, nothing)


@lemma
def compound_growth(p):
    """1 + sum <= the product of 1 + each term <= 1/(1 - sum), for terms that are not negative."""
    n, f = p.whole("n"), p.function("f(i)")
    signs = p.given(every(n, lambda i: f(i) >= 0))

    def claim(u):
        added, grown = total(u, f), product(u, lambda i: 1 + f(i))
        return (added >= 0) & (1 + added <= grown) & (grown * (1 - added) <= 1)

    return p.induct(n, claim, partial(at, signs))


@lemma
def rarely_rejected_given_the_tally(p):
    k = p.whole("strata")
    rows, m = any_rows(p, k), any_weights(p, k)
    test, h = sum_test(rows, k, any_sums(p), p.weight, m, any_delta(p)), p.h
    _any_tally(p, rows)

    def signs(j):
        return [
            p.are_weights,
            axioms.applies(p.are_weights.claim.args[0], j),
            at(p.are_the_rates, j),
        ]

    def compounded(rate):
        def term(j):
            return test.stake(j) * rate(j)

        return p.use(compound_growth, p.for_all(k, lambda j: term(j) >= 0, signs), n=k, f=term)

    def are_linear(u):
        average = total(u, lambda j: p.weight(j) * p.rate(j))
        up = equal(total(u, lambda j: test.stake(j) * p.rate(j)), h * average)
        down = total(u, lambda j: test.stake(j) * (1 - p.rate(j)))
        return up & equal(down, h * (total(u, p.weight) - average))

    known = [p.induct(k, are_linear), p.are_weights, p.is_above]
    up = product(k, lambda j: 1 + test.stake(j) * p.rate(j))
    down = product(k, lambda j: 1 + test.stake(j) * (1 - p.rate(j)))
    bases = 1 - h * m, 1 / (1 + h * (1 - m))
    makes_up = [
        p.have((bases[0] >= 0) & (bases[0] * up <= 1), compounded(p.rate), known),
        p.have(
            (bases[1] >= 0) & (bases[1] * down >= 1), compounded(lambda j: 1 - p.rate(j)), known
        ),
    ]

    def is_a_discount(base, growth, sign, why):
        def at_time(t):
            positive = p.have(
                (base**t >= 0) & (base ** (t + 1) >= 0), why, axioms.discrete(lift(0), t)
            )
            step = p.have(equal(base ** (t + 1), base * base**t), why, axioms.power_step(base, t))
            claim = (base ** (t + 1) >= 0) & (sign * (base ** (t + 1) * growth - base**t) <= 0)
            return p.have(claim, positive, step, why)

        return [p.every(p.steps, at_time), p.have(base**p.steps >= 0, why)]

    premises = [
        p.for_all(k, lambda j: test.stake(j) >= 0, signs),
        is_a_discount(bases[0], up, 1, makes_up[0]),
        is_a_discount(bases[1], down, -1, makes_up[1]),
    ]
    values = {"success_discount": test.success_discount, "failure_discount": test.failure_discount}
    return p.use(any_discounts_serve, premises, stake=test.stake, **values)


@proves(strata.lower)
def by_leaving_one_out(p):
    def is_marked(k, i):
        return p.for_all(POINTS, lambda x: equal(p.stratum(i, x), k) >> equal(0, 0))

    marked = p.every(p.strata, lambda k: p.every(p.n, partial(is_marked, k)))
    values = {"tally": lambda *_: 0, "mark": lambda _: 0, "value": 0}
    given = p.use(rarely_rejected_given_the_tally, marked, **values)
    nothing = p.induct(p.n, lambda u: equal(total(u, lambda _: 0), 0))
    failure, allowed = given.claim.args
    return [
        given,
        averaging(p, z, p.goal.args[0] <= failure, nothing),
        averaging(p, z, allowed <= p.delta),
    ]


@proves(strata.precision_lower)
def as_a_weighted_sum(p):
    m, weight = p.m, two_weights(p.m)
    is_a_share = p.have((m >= 0) & (m <= 1))
    premises = [
        p.for_all(2, lambda k: weight(k) >= 0, lambda _: is_a_share),
        [sum_of_two(f) for f in (weight, lambda k: weight(k) * p.rate(k))],
        [is_a_share, p.have(equal((1 - m) * p.rate(0) + m * p.rate(1), m), p.is_the_precision)],
    ]
    return p.use(strata.lower, premises, strata=2, weight=weight, m=m)


def sum_of_two(f):
    """The reasons why the sum below 2 is f(0) + f(1)."""
    return [axioms.unfolds(total(upto, f)) for upto in range(3)]
