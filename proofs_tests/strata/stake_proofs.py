"""The stakes on the rows of each stratum, and what they win, whatever the counts are."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from pacspec.logic import (
    Function,
    at,
    axioms,
    definitions,
    equal,
    every,
    indicator,
    lemma,
    lift,
    opened,
    product,
    total,
    when,
)
from pacspec.logic.library.arithmetic import by_arithmetic
from pacspec.logic.library.congruence import agree
from pacspec.logic.library.products import in_order, one_factor_apart
from pacspec.settings.classifiers import any_delta
from pacspec.settings.leave_one_out import product_without
from pacspec.settings.strata import SumTest, failure_growth, success_growth
from proofs_tests.means.leave_one_out_proofs import (
    changes_add_up,
    partners,
    stake,
    stake_wins_enough,
)
from proofs_tests.strata.growth_proofs import (
    a_success_for_a_failure,
    change,
    failure_growth_is_lost_to_gains,
    gains,
    growth_rises_with_time,
    success_growth_is_bounded_by_gains,
)


def any_test(p, successes, failures):
    """The test with any stakes and any discounts that are not negative."""
    steps, epsilon = p.whole("steps"), p.real("epsilon", Fraction(1, 100))
    p.given(epsilon < 1)
    amount = p.function("stake(k)")
    p.given(every(p.strata, lambda k: amount(k) >= 0), "are_stakes")
    discounts = [p.function(f"{x}_discount(t)", lambda _: 1) for x in ("success", "failure")]
    return SumTest(p.strata, steps, amount, *discounts, epsilon, any_delta(p), successes, failures)


def _any_counts(p, prefix=""):
    return [p.function(f"{prefix}{x}(k)", sort="whole") for x in ("successes", "failures")]


@dataclass(frozen=True)
class _Side:
    """The curve for the successes, with the sign 1, or that for the failures."""

    test: SumTest
    estimate: Function
    discount: Function
    rate: Function
    sign: int

    def factor(self, k, t):
        return self.estimate(t, self.test.successes(k), self.test.failures(k), self.test.stake(k))

    def growth(self, k):
        return 1 + self.test.stake(k) * self.rate(k)

    def term(self, k, x, f, t):
        others = partners(k, t, self.test.strata, self.factor, self.growth)
        return self.discount(t + 1) * (self.estimate(t, x, f, self.test.stake(k)) * others)

    def weight(self, k, x, f):
        """The area as the product rule gives it, with the counts x and f in stratum k."""
        return total(self.test.steps, partial(self.term, k, x, f))


def _sides(p, test):
    return (
        _Side(test, failure_growth, test.failure_discount, lambda k: 1 - p.rate(k), -1),
        _Side(test, success_growth, test.success_discount, p.rate, 1),
    )


def any_discounts(p, test):
    """Discounts that make up for the true growth, on the safe side."""

    def premises(side):
        def makes_up(t):
            later = side.discount(t + 1)
            excess = later * product(p.strata, side.growth) - side.discount(t)
            return (later >= 0) & (side.sign * excess <= 0)

        ends = equal(side.discount(0), 1), side.discount(p.steps) >= 0
        return [p.given(each) for each in (every(p.steps, makes_up), *ends)]

    return [premises(side) for side in _sides(p, test)]


def _with_counts(test, k, x, f):
    return replace(
        test,
        successes=lambda j: when(equal(j, k), x, test.successes(j)),
        failures=lambda j: when(equal(j, k), f, test.failures(j)),
    )


def _weights(p, test, k, x, f):
    a, b = (side.weight(k, x, f) for side in _sides(p, test))
    return (1 - test.delta) * a, test.delta * (1 - test.epsilon) * b


def stake_on(p, test, k, x, f):
    """The stake on a row of stratum k, whose other rows have x successes and f failures."""
    return stake(_with_counts(test, k, x + 1, f).rejects(), *_weights(p, test, k, x, f))


def _kinds(p, test, k):
    """For the successes of stratum k and for its failures: their gain, and the other rows."""
    x, f = test.successes(k), test.failures(k)
    return list(zip(gains(x, f, test.stake(k), p.rate(k)), [(x - 1, f), (x, f - 1)], strict=True))


def winnings(p, test, k):
    return sum(gain * stake_on(p, test, k, *others) for gain, others in _kinds(p, test, k))


@lemma
def stake_ignores_other_counts(p):
    p.whole("strata")
    p.function("rate(k)")
    test, (successes, failures) = any_test(p, *_any_counts(p)), _any_counts(p, "other_")
    k, x, f, other_x, other_f = map(p.integer, ["k", "x", "f", "other_x", "other_f"])
    p.given(equal(x, other_x))
    p.given(equal(f, other_f))

    def is_alike(j):
        return equal(j, k) | (
            equal(p.successes(j), successes(j)) & equal(p.failures(j), failures(j))
        )

    alike = p.given(every(p.strata, is_alike))
    other = replace(test, successes=successes, failures=failures)
    one, two = stake_on(p, test, k, x, f), stake_on(p, other, k, other_x, other_f)
    return p.have(equal(one, two), agree(p, one, two, partial(at, alike)))


def _rises(p, t, x, f, j, why):
    return p.use(growth_rises_with_time, why, at(p.are_stakes, j), t=t, x=x, f=f, c=p.stake(j))


def _discounted_in_order(p, smaller, greater, discounts, why):
    """Two sums of discounted terms are ordered. `why(t, one, other)` orders the plain terms."""
    f, g = partial(opened, smaller), partial(opened, greater)

    def at_time(t):
        one, other = f(t).args[1], g(t).args[1]
        ordered = p.have(one <= other, why(t, one, other))
        return p.have(f(t) <= g(t), ordered, at(discounts, t))

    return p.induct(p.steps, lambda u: total(u, f) <= total(u, g), at_time)


def _is_better(test, better, j):
    """The counts of stratum j are the same, or one failure has become a success."""
    x, f, y, g = test.successes(j), test.failures(j), better.successes(j), better.failures(j)
    return (g >= 0) & ((equal(y, x) & equal(g, f)) | (equal(y, x + 1) & equal(g + 1, f)))


@lemma
def more_successes_still_reject(p):
    p.whole("strata")
    p.function("rate(k)")
    test, (successes, failures) = any_test(p, *_any_counts(p)), _any_counts(p, "other_")
    better = replace(test, successes=successes, failures=failures)
    (falling, _, at_the_end), (rising, *_) = any_discounts(p, test)
    is_better = p.given(every(p.strata, partial(_is_better, test, better)))

    def factors_are_ordered(t, left_out, j):
        known, c = [at(is_better, j), at(p.are_stakes, j)], p.stake(j)
        x, y = test.successes(j) - left_out(j), successes(j) - left_out(j)
        f, g = test.failures(j), failures(j)
        swapped = p.use(a_success_for_a_failure, known, t=t, x=x, f=g, c=c)
        ordered = (success_growth(t, x, f, c) <= success_growth(t, y, g, c)) & (
            failure_growth(t, y, g, c) <= failure_growth(t, x, f, c)
        )
        signs = [_rises(p, t, x, f, j, known), _rises(p, t, y, g, j, known)]
        return [p.have(ordered, swapped, known), signs, at(p.are_stakes, j)]

    def still_passes(held, k):
        def by_factors(later, t, one, other):
            why = partial(factors_are_ordered, later(t), lambda j: indicator(equal(j, k)))
            return in_order(p, one, other, why)

        areas = [test.success_area(k), better.success_area(k)]
        more = _discounted_in_order(p, *areas, rising, partial(by_factors, lambda t: t))
        areas = [better.failure_area(k), test.failure_area(k)]
        less = _discounted_in_order(p, *areas, falling, partial(by_factors, lambda t: t + 1))
        return [more, less, p.have(test.passes(k), held, axioms.applies(held.claim.args[1], k))]

    def still_rejects(held):
        ends = better.remainder().args[1], test.remainder().args[1]
        lower = in_order(p, *ends, partial(factors_are_ordered, p.steps, lambda _: 0))
        passed = p.for_all(p.strata, better.passes, partial(still_passes, held))
        return p.have(better.rejects(), held, lower, at_the_end, passed)

    return p.suppose(test.rejects(), still_rejects)


class _AnyCounts:
    """Any counts, at any true rates."""

    def __init__(self, p):
        self.p, rate = p, p.function("rate(k)")
        p.whole("strata")
        self.test = any_test(p, *_any_counts(p))
        self.sides = _sides(p, self.test)
        self.discounts = dict(zip(self.sides, any_discounts(p, self.test), strict=True))
        self._ranges = [
            p.given(every(p.strata, lambda k: (p.successes(k) >= 0) & (p.failures(k) >= 0))),
            p.given(every(p.strata, lambda k: (rate(k) >= 0) & (rate(k) <= 1))),
            p.are_stakes,
        ]

    def in_range(self, k):
        p = self.p
        counts = (p.successes(k) >= 0) & (p.failures(k) >= 0)
        claim = counts & (p.rate(k) >= 0) & (p.rate(k) <= 1) & (p.stake(k) >= 0)
        return p.have(claim, [at(each, k) for each in self._ranges])

    def rises(self, t, k, left_out=None):
        p, known = self.p, self.in_range(k)
        x = p.successes(k) if left_out is None else self.test.counts_without(left_out, k)[0]
        return [_rises(p, t, x, p.failures(k), k, known), known]

    def gained(self, side, k):
        return sum(gain * side.weight(k, *rest) for gain, rest in _kinds(self.p, self.test, k))

    def gains_add_up(self, side, why_step):
        """sign (the curve at the end - 1) <= the sum over the rows of gain times weight."""
        p = self.p

        def counts(k):
            return {"x": p.successes(k), "f": p.failures(k), "c": p.stake(k), "rate": p.rate(k)}

        def changed(k, t):
            return change(side.estimate, t, **counts(k))

        def is_a_step(t, k):
            now, later = side.factor(k, t), side.factor(k, t + 1)
            signs = p.have((now >= 0) & (later >= 0) & (side.growth(k) >= 0), self.rises(t, k))
            step = p.use(why_step, self.in_range(k), t=t, **counts(k))
            claim = side.sign * (later - side.growth(k) * now) <= changed(k, t)
            return p.have(signs.claim & claim, signs, step)

        def starts(k):
            at_first = side.factor(k, lift(0))
            return p.have(equal(at_first, 1), definitions.recursion(at_first))

        premises = [
            p.every(p.strata, starts),
            p.every(p.steps, lambda t: p.every(p.strata, partial(is_a_step, t))),
        ]
        values = {x: getattr(side, x) for x in ("sign", "factor", "growth", "discount")}
        added = p.use(changes_add_up, premises, n=p.strata, change=changed, **values)
        end, by_stratum = added.claim.args

        def gains_apart(k):
            def claim(u):
                so_far = replace(side, test=replace(self.test, steps=u))
                return equal(
                    total(u, partial(opened, opened(by_stratum, k))), self.gained(so_far, k)
                )

            return p.induct(p.steps, claim)

        def gained(upto):
            return total(upto, partial(self.gained, side))

        tidied = p.induct(
            p.strata, lambda u: equal(total(u, partial(opened, by_stratum)), gained(u)), gains_apart
        )
        return p.have(end <= gained(p.strata), added, tidied)

    def area_bounds_weight(self, side, area, k):
        """For a success of stratum k, the test's area is on the safe side of its weight."""
        p = self.p
        weight = side.weight(k, p.successes(k) - 1, p.failures(k))

        def why(t, *terms):
            whole, weighed = terms[:: side.sign]
            factor, (own, others) = partial(opened, whole), weighed.args
            rest = product_without(k, p.strata, factor)
            each = p.for_all(p.strata, lambda j: equal(opened(rest, j), opened(rest, j)))
            apart = p.use(
                one_factor_apart, each, n=p.strata, k=k, f=factor, g=partial(opened, rest)
            )
            ordered = in_order(p, *[rest, others][:: side.sign], lambda j: self.rises(t, j))
            less, more = [factor(k), own][:: side.sign]
            return [apart, ordered, p.have((less >= 0) & (less <= more), self.rises(t, k, k))]

        return _discounted_in_order(p, *[area, weight][:: side.sign], self.discounts[side][0], why)

    def stratum_wins(self, k):
        p, test = self.p, self.test
        rejects, known = test.rejects(), self.in_range(k)

        def carries(one, other, *why):
            is_better = p.for_all(
                p.strata, partial(_is_better, one, other), lambda j: [why, self.in_range(j)]
            )
            values = {"successes": one.successes, "failures": one.failures}
            values |= {"other_successes": other.successes, "other_failures": other.failures}
            return p.use(more_successes_still_reject, is_better, **values)

        def wins(gain, others, why):
            a, b = _weights(p, test, k, *others)
            flags = {
                "rejects": indicator(rejects),
                "others_reject": indicator(changed(*others).rejects()),
            }
            shown = p.use(stake_wins_enough, why, gain=gain, a=a, b=b, **flags)
            return p.have(gain * when(rejects, a, b) <= gain * stake_on(p, test, k, *others), shown)

        def changed(x, f):
            return _with_counts(test, k, x + 1, f)

        (gain, rest), (loss, others) = _kinds(p, test, k)
        areas = [test.failure_area(k), test.success_area(k)]
        ordered = [
            self.area_bounds_weight(*each, k) for each in zip(self.sides, areas, strict=True)
        ]
        a, b = _weights(p, test, k, *rest)
        passes = p.have(rejects >> (a <= b), ordered, axioms.applies(rejects.args[1], k))
        has_failed = p.failures(k) >= 1
        of_successes = [passes, carries(changed(*rest), test), p.have(gain >= 0, known)]
        of_failures = [
            p.suppose(has_failed, lambda held: carries(test, changed(*others), held)),
            p.have((loss <= 0) & ((loss < 0) >> has_failed), known),
        ]
        shown = [wins(gain, rest, of_successes), wins(loss, others, of_failures)]

        def in_case(case, side, scale):
            def at_least(held):
                plain = [
                    p.have(
                        each * (scale * side.weight(k, *counts)) <= fact.claim.args[1], fact, held
                    )
                    for (each, counts), fact in zip(_kinds(p, test, k), shown, strict=True)
                ]
                claim = scale * self.gained(side, k) <= winnings(p, test, k)
                return by_arithmetic(p, claim, plain, hiding=[gain, loss, scale])

            return p.suppose(case, at_least)

        cases = [in_case(*each) for each in self.cases()]
        return p.have(cases[0].claim & cases[1].claim, cases)

    def cases(self):
        """If the test rejects the stakes win as one curve's weights do, and if not the other's."""
        p, rejects = self.p, self.test.rejects()
        return zip(
            [rejects, ~rejects], self.sides, [1 - p.delta, p.delta * (1 - p.epsilon)], strict=True
        )


@lemma
def stakes_win_if_it_rejects(p):
    counts = _AnyCounts(p)
    test, (failures, successes) = counts.test, counts.sides
    falls = counts.gains_add_up(failures, failure_growth_is_lost_to_gains)
    rises = counts.gains_add_up(successes, success_growth_is_bounded_by_gains)
    last = product(p.strata, lambda k: successes.factor(k, p.steps))
    positive = in_order(p, last, last, partial(counts.rises, p.steps))
    never_ruined = p.have(rises.claim.args[1] >= -1, rises, positive, counts.discounts[successes])
    all_is_won = p.have(test.rejects() >> (falls.claim.args[1] >= 1 - p.epsilon), falls)

    def won(upto):
        return total(upto, partial(winnings, p, test))

    each = p.every(p.strata, counts.stratum_wins)
    claim = (1 - p.epsilon) * (indicator(test.rejects()) - p.delta) <= won(p.strata)

    def in_case(side, scale, held):
        gained, winning = partial(counts.gained, side), partial(winnings, p, test)

        def is_enough(u):
            return scale * total(u, gained) <= won(u)

        def one_more(k, before):
            wins = p.have(scale * gained(k) <= winning(k), at(each, k), held)
            longer = [p.have(equal(total(k + 1, f), total(k, f) + f(k))) for f in (gained, winning)]
            return by_arithmetic(
                p, is_enough(k + 1), before, wins, longer, hiding=[gained(k), winning(k)]
            )

        return p.have(
            claim, p.induct(p.strata, is_enough, one_more), held, all_is_won, never_ruined
        )

    return p.have(
        claim, [p.suppose(case, partial(in_case, *rest)) for case, *rest in counts.cases()]
    )
