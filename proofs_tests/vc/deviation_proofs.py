"""The uniform deviation of a VC class, by McDiarmid, symmetrisation, Massart and Sauer."""

from fractions import Fraction
from functools import partial

from pacspec import rademacher, vc
from pacspec.logic import (
    POINTS,
    LabelTable,
    at,
    axioms,
    best,
    by_logs,
    count,
    equal,
    exp,
    indicator,
    lemma,
    lift,
    log,
    mean,
    opened,
    proves,
    sigma,
    sqrt,
    subsets,
    symbol,
    total,
    within,
    z,
)
from pacspec.logic.library import sums
from pacspec.logic.library.chance import BadEvents, averaging, jensen
from pacspec.logic.library.counting import is_positive, more_points_have_more_subsets
from pacspec.logic.library.guarantees import consequence, promised
from pacspec.logic.library.labellings import (
    among_the_last,
    flips_are_no_richer,
    samples_are_no_richer,
)
from pacspec.logic.library.sauer import sauers_lemma
from pacspec.logic.library.signs import signed, signed_sums_are_subgaussian
from pacspec.settings.classifiers import error_count
from pacspec.settings.losses import Losses, correlation

HALF = Fraction(1, 2)


def dimension_on_the_sample(p, n):
    """The table of who errs on which of n draws, and that its VC dimension is no larger."""
    flipped = p.use(flips_are_no_richer, m=POINTS, d=p.vc)
    in_range = p.for_all(n, lambda i: within(z(i), POINTS))
    values = {"m": POINTS, "d": p.vc, "n": n, "label": p.wrong, "sample": z}
    small = p.use(samples_are_no_richer, flipped, in_range, **values)
    return LabelTable(p.k, n, lambda h, i: p.wrong(h, z(i))), small


def errors_on_the_sample(p, n):
    """The same table, and Sauer's count of its labellings."""
    table, small = dimension_on_the_sample(p, n)
    return table, p.use(sauers_lemma, small, d=p.vc, m=n, label=table.label)


def centred(side, errs):
    return side * (indicator(errs) - HALF)


@lemma
def massart_for_labellings(p):
    """Massart's lemma counts each labelling once."""
    k, n, label = p.whole("k", at_least=1), p.whole("n", at_least=1), p.function("label(h, i)")
    table, most, side = LabelTable(k, n, label), p.real("most"), p.real("side")
    p.given((most >= 1) & equal(side * side, 1))
    few = p.given(table.labellings() <= most)

    def a(h, i):
        return centred(side, table.bit(h, i))

    top, s, r = p.let("top", correlation(k, n, a)), symbol("s"), sqrt(n) / 2
    usual, each = mean(sigma, top), exp(s**2 * r**2 / 2)

    def weight(h):
        return exp(s * signed(n, partial(a, h)))

    def added(t):
        return total(t, lambda h: indicator(table.is_last(h)) * mean(sigma, weight(h)))

    def one_more(h):
        length = p.induct(n, lambda t: equal(total(t, lambda i: a(h, i) ** 2), t / 4))
        moment = p.use(signed_sums_are_subgaussian, a=partial(a, h), s=s)
        squared = p.have(equal(length.claim.args[0], r**2), length)
        return p.have(mean(sigma, weight(h)) <= each, moment, squared)

    where = axioms.attained(top)
    one_of_them = [where, among_the_last(p, table, weight, best(top), where)]
    scaled = averaging(p, sigma, equal(s * usual, mean(sigma, s * top)))
    counted = p.induct(k, lambda t: added(t) <= count(t, table.is_last) * each, one_more)
    chain = (
        p.chain(exp(s * usual))
        .le(mean(sigma, exp(s * top)), jensen(p, sigma, s * top), scaled)
        .le(added(k), averaging(p, sigma, mean(sigma, exp(s * top)) <= added(k), one_of_them))
        .le(most * each, counted, few)
    )
    in_logs = p.have(
        s * usual <= log(most) + s**2 * r**2 / 2, chain, by_logs(most * each, exp(s * usual))
    )
    solved = sums.at_best_rate(p, in_logs, s, usual, log(most), r)
    return p.have(usual <= r * sqrt(2 * log(most)), solved)


@lemma
def the_two_roots(p):
    """The sum of the two terms, as the catalogue writes it."""
    n, a, b, usual = map(p.real, ("n", "a", "b", "usual"))
    p.example(usual=0)
    p.given((n > 0) & (a >= 0) & (b >= 0))
    small = p.given(n * usual <= sqrt(n) / 2 * sqrt(2 * a))
    roots = p.have(equal(sqrt(n) * sqrt(2 * a), n * sqrt(2) * sqrt(a / n)))
    return p.have(2 * usual <= sqrt(2) * sqrt(a / n), small, roots)


def by_each_side(p, is_small, positive=()):
    """Uniform convergence. `is_small(side, usual)` bounds the mean complexity of the centred loss,
    and `positive` gives the bound a value."""
    k, n, half = p.k, p.n, p.delta / 2
    bad = BadEvents(p)

    def one_side(side):
        def loss(h, x):
            return centred(side, p.wrong(h, x) > 0)

        losses = Losses(k, n, loss)
        bounded = p.every(
            k,
            lambda h: p.for_all(
                POINTS, lambda x: (-lift(HALF) <= loss(h, x)) & (loss(h, x) <= HALF)
            ),
        )
        rare = p.use(rademacher.expected_gap, bounded, loss=loss, c=HALF, delta=half)
        holds = bad.unless(f"side {side}", ~promised(rare.claim), rare)
        rooted = is_small(side, mean(z, losses.complexity()))
        same = axioms.log_of_product(lift(2), p.delta**-1)
        low = p.have(losses.gap() <= p.bound(), holds, rooted, positive, same)

        def at_hypothesis(h):
            def summed(t):
                errors = error_count(partial(p.wrong, h), t)
                return equal(total(t, lambda i: loss(h, z(i))), side * (errors - t / 2))

            risk = averaging(p, z, equal(losses.risk(h), side * (p.risk(h) - HALF)))
            claim = side * (p.risk(h) - p.errors(h) / n) <= losses.gap()
            return [p.have(claim, p.induct(n, summed), risk, axioms.applies(losses.gap(), h)), low]

        return at_hypothesis

    sides = [one_side(1), one_side(-1)]
    is_near = p.for_all(
        k, partial(opened, promised(p.goal)), lambda h: [positive, [each(h) for each in sides]]
    )
    return bad.union_bound(is_near, p.delta, positive), positive


@proves(vc.sharp_deviation)
def each_side_by_its_complexity(p):
    most, positive = subsets(p.vc, p.n), is_positive(p, p.vc, p.n)
    table, few = errors_on_the_sample(p, p.n)

    def is_small(side, usual):
        each = p.use(massart_for_labellings, few, positive, label=table.label, most=most, side=side)
        averaged = averaging(
            p, z, p.n * usual <= each.claim.args[1], each, positive, has_value=positive
        )
        return p.use(the_two_roots, averaged, positive, a=log(most), b=0, usual=usual)

    return by_each_side(p, is_small, positive)


@lemma
def room_to_spare(p):
    n, a, b = p.real("n"), p.real("a"), p.real("b")
    x, y, bound = p.real("x", 0), p.real("y", 0), p.real("most", 4)
    p.given((n > 0) & (a >= 0) & (b >= 0) & (bound >= 0))
    given = [
        p.given(x) for x in (n * x**2 <= 2 * a, n * y**2 <= b / 2, n * bound**2 >= 8 * (a + b))
    ]
    spread = p.have(n * (x + y) ** 2 <= 2 * n * x**2 + 2 * n * y**2)
    return p.have(x + y <= bound, p.have(n * (x + y) ** 2 <= n * bound**2, spread, given))


@proves(vc.deviation)
def the_sharp_one_is_smaller(p):
    n, bound = p.n, p.bound()
    positive = [is_positive(p, p.vc, each) for each in (n, 2 * n)]
    more = p.use(more_points_have_more_subsets, k=p.vc, m=n)
    a, b = log(subsets(p.vc, n)), log(2 / p.delta)
    x, y = sqrt(2) * sqrt(a / n), sqrt(2) * sqrt(b / n) / 2
    signs = p.have((a >= 0) & (b >= 0), positive)
    squares = [p.have(n * v**2 <= most, signs, positive) for v, most in ((x, 2 * a), (y, b / 2))]
    cost_bound = p.have(
        log(4 * subsets(p.vc, 2 * n) / p.delta) >= a + b,
        positive,
        more,
        axioms.log_increasing(subsets(p.vc, n), subsets(p.vc, 2 * n)),
    )
    large = p.have((bound >= 0) & (n * bound**2 >= 8 * (a + b)), signs, cost_bound, positive)
    fits = p.use(room_to_spare, signs, squares, large, positive, a=a, b=b, x=x, y=y, most=bound)
    smaller = p.have(p.formula(vc.sharp_deviation) <= bound, fits, signs, positive)

    def implies(holds):
        return p.for_all(
            p.k, partial(opened, promised(p.goal)), lambda h: [at(holds, h), smaller, positive]
        )

    return consequence(p, p.use(vc.sharp_deviation), implies, positive), positive
