"""The test of an AUC by bets on lists of pairs rarely rejects a level above the true AUC.

It is the argument of `means.leave_one_out_proofs`, with a pair in place of a row. Each pair has a
stake, which reads the pair's own rows only through whether the test rejects. The stakes win enough
if the test rejects, and lose little if it does not. A stake falls as its pair's win rises, so by
Harris's inequality the winnings have a mean of at most 0.
"""

from dataclasses import replace
from fractions import Fraction
from functools import partial

from pacspec import auc
from pacspec.logic import (
    POINTS,
    at,
    axioms,
    chance,
    equal,
    indicator,
    lemma,
    lift,
    mass,
    mean,
    opened,
    proves,
    total,
    when,
    z,
)
from pacspec.logic.library.arithmetic import by_arithmetic
from pacspec.logic.library.chance import averaging
from pacspec.logic.library.conditioning import average, masses
from pacspec.logic.library.congruence import agree
from pacspec.logic.library.products import in_order
from pacspec.settings.auc import Classes, Pairings, PairTest, any_epsilon, any_pairings, win
from pacspec.settings.classifiers import any_delta
from proofs_tests.auc.pair_proofs import (
    by_two_draws,
    for_four_points,
    harris_inequality,
    mean_at_two_draws,
    over_two_points,
    pairwise,
    with_points,
)
from proofs_tests.means.leave_one_out_proofs import stake


def _any_pairings(p):
    """Classes whose scores play no part, and lists of their pairs."""
    classes = Classes(p.whole("positives"), p.whole("negatives"), None, None)
    return classes, any_pairings(p, classes)


def _any_test(p):
    """The test on any table of wins."""
    m, wins = p.real("m", Fraction(1, 2)), p.function("wins(i, j)")
    p.given((m > 0) & (m < 1))
    return PairTest(*_any_pairings(p), m, any_epsilon(p), any_delta(p), wins)


def _for_all_pairs(p, claim, why=lambda i, j: ()):
    return p.every(
        p.positives, lambda i: p.for_all(p.negatives, partial(claim, i), partial(why, i))
    )


def _is_between(low, high):
    return lambda i, j: (low(i, j) >= 0) & (low(i, j) <= high(i, j))


def _are_wins(less, more):
    return lambda i, j: _is_between(less, more)(i, j) & (more(i, j) <= 1)


def _stake(test, i, j):
    return stake(test.rejects(), *test.weights(i, j))


@lemma
def one_pair_counts(p):
    rows, columns, f = p.whole("positives"), p.whole("negatives"), p.function("f(i, j)")
    a, b, c = p.index("a", rows), p.index("b", columns), p.real("c")

    def row(i, upto):
        return total(upto, lambda j: f(i, j) * when(equal(a, i) & equal(b, j), c, 0))

    def in_row(i):
        return p.induct(
            columns,
            lambda u: equal(row(i, u), when(equal(a, i) & (b < u), f(a, b) * c, 0)),
            lambda u: axioms.discrete(u, b),
        )

    def added(upto):
        return total(upto, lambda i: row(i, columns))

    shown = p.induct(
        rows,
        lambda u: equal(added(u), when(a < u, f(a, b) * c, 0)),
        lambda i: [in_row(i), axioms.discrete(i, a)],
    )
    return p.have(equal(added(rows), f(a, b) * c), shown)


@lemma
def winnings_add_up(p):
    """What is won on all the pairs is what the lists end with, less what they began with."""
    (classes, pairings), payoff = _any_pairings(p), p.function("payoff(i, j)")
    by_pair = partial(pairwise, p, p.positives, p.negatives)

    def gain(i, j):
        return payoff(i, j) - 1

    def on_pair(k, t):
        return lambda i, j: gain(i, j) * pairings.staked(payoff, i, j, k, t)

    def on_list(k, upto):
        return lambda i, j: gain(i, j) * total(upto, partial(pairings.staked, payoff, i, j, k))

    def on_lists(upto):
        return lambda i, j: gain(i, j) * replace(pairings, lists=lift(upto)).stakes(payoff, i, j)

    def splits(whole, *parts):
        return by_pair(lambda add: equal(add(whole), sum(map(add, parts))))

    def with_pair(k, t):
        pair = {"a": p.first(k, t), "b": p.second(k, t), "c": pairings.wealth(payoff, k, t)}
        alone = p.use(one_pair_counts, at(p.are_pairings, k, t), f=gain, **pair)
        return [alone, splits(on_list(k, t + 1), on_list(k, t), on_pair(k, t))]

    def with_list(k):
        telescoped = p.induct(
            p.pairs,
            lambda t: equal(classes.over_pairs(on_list(k, t)), pairings.wealth(payoff, k, t) - 1),
            partial(with_pair, k),
            splits(on_list(k, 0)),
        )
        return [telescoped, splits(on_lists(k + 1), on_lists(k), on_list(k, p.pairs))]

    def claim(k):
        ended = replace(pairings, lists=k).final_wealth(payoff)
        return equal(classes.over_pairs(on_lists(k)), ended - k)

    return p.induct(p.lists, claim, with_list, splits(on_lists(0)))


def _ordered(one, other):
    return (one >= 0) & (one <= other)


@lemma
def stakes_keep_order(p):
    """A pair's stakes rise with the payoffs of the pairs that share no row with it."""
    (classes, pairings), i, j = _any_pairings(p), p.integer("i"), p.integer("j")
    low, high = p.function("low(i, j)"), p.function("high(i, j)")
    each = p.given(classes.for_all_pairs(_elsewhere(i, j, low, high)))

    def at_pair(k, t):
        is_next = equal(p.first(k, t), i) & equal(p.second(k, t), j)
        is_new = opened(opened(p.are_pairings.claim, k), t).args[1]

        def earlier(it, u):
            a, b = p.first(k, u), p.second(k, u)
            differs = [at(p.are_pairings, k, t), axioms.applies(is_new, u)]
            return [it, differs, at(p.are_pairings, k, u), at(each, a, b)]

        wealths = [pairings.wealth(f, k, t) for f in (low, high)]
        return p.suppose(is_next, lambda it: in_order(p, *wealths, partial(earlier, it)))

    def in_list(k):
        def claim(t):
            return _ordered(*(total(t, partial(pairings.staked, f, i, j, k)) for f in (low, high)))

        return p.induct(p.pairs, claim, partial(at_pair, k))

    def claim(k):
        return _ordered(*(replace(pairings, lists=k).stakes(f, i, j) for f in (low, high)))

    return p.induct(p.lists, claim, in_list)


def _elsewhere(i, j, low, high):
    return lambda a, b: equal(a, i) | equal(b, j) | _ordered(low(a, b), high(a, b))


def _stakes_in_order(p, i, j, low, high, why):
    each = _for_all_pairs(p, _elsewhere(i, j, low, high), why)
    return p.use(stakes_keep_order, each, i=i, j=j, low=low, high=high)


@lemma
def final_wealth_keeps_order(p):
    classes, pairings = _any_pairings(p)
    low, high = p.function("low(i, j)"), p.function("high(i, j)")
    each = p.given(classes.for_all_pairs(_is_between(low, high)))

    def in_list(k):
        def why(t):
            return [at(p.are_pairings, k, t), at(each, p.first(k, t), p.second(k, t))]

        return in_order(p, *(pairings.wealth(f, k, p.pairs) for f in (low, high)), why)

    def claim(k):
        return _ordered(*(replace(pairings, lists=k).final_wealth(f) for f in (low, high)))

    return p.induct(p.lists, claim, in_list)


def _wealth_in_order(p, low, high, why):
    each = _for_all_pairs(p, _is_between(low, high), why)
    return p.use(final_wealth_keeps_order, each, low=low, high=high)


def _weights_in_order(p, test, better, i, j, why):
    """With no fewer wins away from i and j, the first weight is no more, and the second no less."""
    (a, b), (less, more) = test.weights(i, j), better.weights(i, j)
    lost = _stakes_in_order(p, i, j, better.on_loss, test.on_loss, why)
    won = _stakes_in_order(p, i, j, test.on_win, better.on_win, why)
    signs = p.have((a.args[0] > 0) & (b.args[0] > 0))
    return [p.have(_ordered(less, a), lost, signs), p.have(_ordered(b, more), won, signs)]


@lemma
def more_wins_still_reject(p):
    test = _any_test(p)
    better = replace(test, wins=p.function("more(i, j)"))
    why = partial(at, p.given(test.classes.for_all_pairs(_are_wins(p.wins, p.more))))

    @p.suppose(test.rejects())
    def still_rejects(held):
        passed = p.have(held.claim.args[1], held)
        passes = _for_all_pairs(
            p,
            better.passes,
            lambda i, j: [at(passed, i, j), _weights_in_order(p, test, better, i, j, why)],
        )
        ruined = _wealth_in_order(p, better.on_loss, test.on_loss, why)
        return p.have(better.rejects(), held, passes, ruined)

    return still_rejects


def _differ_at(i, j, less, more):
    def claim(a, b):
        is_same = equal(a, i) | equal(b, j) | equal(less(a, b), more(a, b))
        return _are_wins(less, more)(a, b) & is_same

    return claim


@lemma
def stake_falls_as_its_rows_improve(p):
    test, i, j = _any_test(p), p.integer("i"), p.integer("j")
    better = replace(test, wins=p.function("more(i, j)"))
    why = partial(at, p.given(test.classes.for_all_pairs(_differ_at(i, j, p.wins, p.more))))
    rises = p.use(more_wins_still_reject, _for_all_pairs(p, _are_wins(p.wins, p.more), why))
    same = [_weights_in_order(p, *both, i, j, why) for both in ((test, better), (better, test))]
    return p.have(_ordered(_stake(better, i, j), _stake(test, i, j)), rises, same)


@lemma
def sums_scale(p):
    classes, c = Classes(p.whole("positives"), p.whole("negatives"), None, None), p.real("c")
    f, g = p.function("f(i, j)"), p.function("g(i, j)")
    each = p.given(classes.for_all_pairs(lambda i, j: equal(f(i, j), c * g(i, j))))
    return pairwise(
        p, p.positives, p.negatives, lambda add: equal(add(f), c * add(g)), partial(at, each)
    )


def _winnings(test, i, j):
    return (test.wins(i, j) - test.m) * _stake(test, i, j)


def _unit(test):
    return (1 - test.epsilon) * test.m * (1 - test.m) * test.pairings.lists


@lemma
def stakes_win_if_it_rejects(p):
    test = _any_test(p)
    why = partial(at, p.given(test.classes.for_all_pairs(_are_wins(p.wins, p.wins))))
    rejects, spread, won = test.rejects(), (1 - p.m) * p.m, partial(_winnings, test)

    def as_bets(share, payoff, side, why_chosen):
        """The winnings are `share` times those of the bets with this payoff."""

        def bets(i, j):
            return (payoff(i, j) - 1) * test.pairings.stakes(payoff, i, j)

        def at_pair(i, j):
            staked, weight = _stake(test, i, j), test.weights(i, j)[side]
            chosen = p.have(equal(staked, weight), why_chosen(i, j))
            gain = p.have(equal((p.wins(i, j) - p.m) * weight.args[0], share * (payoff(i, j) - 1)))
            hidden = [staked, weight.args[0], share, payoff(i, j)]
            return by_arithmetic(
                p, equal(won(i, j), share * bets(i, j)), chosen, gain, hiding=hidden
            )

        each = p.every(p.positives, lambda i: p.every(p.negatives, lambda j: at_pair(i, j)))
        scaled = p.use(sums_scale, each, f=won, g=bets, c=share)
        ended = test.pairings.final_wealth(payoff) - p.lists
        claim = equal(test.classes.over_pairs(won), share * ended)
        return by_arithmetic(
            p, claim, scaled, p.use(winnings_add_up, payoff=payoff), hiding=[share]
        )

    total_won = test.classes.over_pairs(won)

    @p.suppose(rejects)
    def wins_enough(held):
        passed, share = p.have(rejects.args[1], held), (1 - p.delta) * spread
        shown = as_bets(-share, test.on_loss, 0, lambda i, j: [held, at(passed, i, j)])
        return p.have((1 - p.delta) * _unit(test) <= total_won, shown, held, p.have(share > 0))

    @p.suppose(~rejects)
    def loses_little(held):
        share = p.delta * (1 - p.epsilon) * spread
        shown = as_bets(share, test.on_win, 1, lambda *_: held)
        solvent = _wealth_in_order(p, test.on_win, test.on_win, why)
        return p.have(-p.delta * _unit(test) <= total_won, shown, solvent, p.have(share > 0))

    claim = _unit(test) * (indicator(rejects) - p.delta) <= total_won
    return p.have(claim, wins_enough, loses_little)


@lemma
def falling_stakes_lose(p):
    """A stake loses on average, if it falls as the positive rises and as the negative falls."""
    positive, negative = p.function("positive(x)"), p.function("negative(x)", lambda _: 1)
    m, staked = p.real("m"), p.function("staked(x, y)")
    wins = p.function("wins(x, y)")
    falls = p.given(for_four_points(partial(_falls, p, wins, staked)))
    is_above = p.given(over_two_points(wins) <= m)

    def opposed(x, y, u, v):
        is_higher = (positive(x) <= positive(u)) & (-negative(y) <= -negative(v))
        claim = is_higher >> ((wins(x, y) <= wins(u, v)) & (staked(u, v) <= staked(x, y)))
        return p.have(claim, at(falls, x, y, u, v))

    harris = p.use(
        harris_inequality,
        for_four_points(opposed, p.every),
        f=wins,
        g=staked,
        key=positive,
        other_key=lambda y: -negative(y),
    )
    signs = masses(p)[1]

    def splits(won, gross, stakes, why):
        def claim(u):
            a, b, c = (total(u, lambda x, f=f: mass(x) * f(x)) for f in (won, gross, stakes))
            return equal(a, b - m * c) & (c >= 0)

        return p.induct(POINTS, claim, lambda x: [why(x), at(signs, x)])

    parts = (
        lambda x, y: (wins(x, y) - m) * staked(x, y),
        lambda x, y: wins(x, y) * staked(x, y),
        staked,
    )

    def at_negative(y):
        return splits(*(lambda x, f=f: f(x, y) for f in parts), lambda x: at(falls, x, y, x, y))

    split = splits(*(lambda y, f=f: average(lambda x: f(x, y)) for f in parts), at_negative)
    return p.have(over_two_points(parts[0]) <= 0, split, harris, is_above)


def _falls(p, wins, staked, x, y, u, v):
    is_better = (p.positive(x) <= p.positive(u)) & (p.negative(v) <= p.negative(y))
    return is_better >> ((wins(x, y) <= wins(u, v)) & _ordered(staked(u, v), staked(x, y)))


@proves(auc.leave_one_out_lower)
def by_leaving_a_pair_out(p):
    classes = Classes(p.positives, p.negatives, p.positive, p.negative)
    pairings = Pairings(p.lists, p.pairs, p.first, p.second)

    def test_on(sample):
        wins = partial(classes.wins, sample=sample)
        return PairTest(classes, pairings, p.m, p.epsilon, p.delta, wins)

    def wins(x, y):
        return win(p.positive(x), p.negative(y))

    test, usual = test_on(z), p.use(mean_at_two_draws, f=wins)

    def loses(i, j):
        def test_at(x, y):
            return test_on(with_points(i, p.positives + j, x, y))

        def own_win(x, y):
            return test_at(x, y).wins(i, j)

        def staked(x, y):
            return _stake(test_at(x, y), i, j)

        def falls(x, y, u, v):
            claim = _falls(p, own_win, staked, x, y, u, v)
            less, more = test_at(x, y).wins, test_at(u, v).wins

            def shown(it):
                differ = _for_all_pairs(p, _differ_at(i, j, less, more), lambda *_: it)
                fallen = p.use(
                    stake_falls_as_its_rows_improve, differ, i=i, j=j, wins=less, more=more
                )
                rises = p.have(own_win(x, y) <= own_win(u, v), it)
                return p.have(claim.args[1], fallen, rises)

            return p.suppose(claim.args[0].args[0], shown)

        same = agree(p, over_two_points(own_win), over_two_points(wins))
        is_above = p.have(over_two_points(own_win) <= p.m, same, usual, p.is_above)
        premises = [for_four_points(falls, p.every), is_above]
        given = p.use(falling_stakes_lose, premises, wins=own_win, staked=staked)
        split = by_two_draws(p, lambda sample: _winnings(test_on(sample), i, j), i, p.positives + j)
        return [split, averaging(p, z, split.claim.args[1] <= 0, given)]

    def on_average(i, j):
        return mean(z, _winnings(test, i, j))

    lost = pairwise(p, p.positives, p.negatives, lambda add: add(on_average) <= 0, loses)
    are_wins = _for_all_pairs(p, _are_wins(test.wins, test.wins))
    won = p.use(stakes_win_if_it_rejects, are_wins, wins=test.wins)
    excess = _unit(test) * (chance(z, test.rejects()) - p.delta)
    averaged = averaging(p, z, excess <= classes.over_pairs(on_average), won)
    return lost, averaged, p.have(_unit(test) > 0)
