"""The lower bounds: at a point that it has not seen, a learner can only guess."""

from functools import partial

from pacspec import vc
from pacspec.logic import (
    POINTS,
    LabelTable,
    at,
    axioms,
    best,
    by_logs,
    chance,
    equal,
    every,
    expectation,
    greatest,
    iff,
    indicator,
    lemma,
    lift,
    log,
    mass,
    mean,
    opened,
    pascal,
    pattern,
    proves,
    sigma,
    such_as,
    surely,
    symbol,
    tail,
    total,
    when,
    z,
)
from pacspec.logic.library import sums
from pacspec.logic.library.chance import averaging
from pacspec.logic.library.conditioning import is_average
from pacspec.logic.library.congruence import agree, sums_agree
from pacspec.logic.library.error_counts import errors_are_binomial
from pacspec.logic.library.exchange import fubini
from pacspec.logic.library.quantifiers import for_pattern, from_some
from pacspec.settings.classifiers import error_count, error_rate
from pacspec.settings.vc_lower_bounds import (
    any_learner,
    fails_on_some_labelling,
    fails_on_some_target,
    labelled_sample,
    mistake,
    rare_points,
    risk,
)


def _random_target(known, signs=sigma):
    """The common point has a known label, and the rare ones have fair signs."""
    return lambda x: when(equal(x, 0), known, signs(x))


def _against_a_random_target(p):
    """Any learner with one seed r. Gives its mistake at a point, as a function of that point."""
    any_learner(p)
    return partial(mistake, p, _random_target(p.real("known")), p.whole("r"))


def _failure(p, known, r):
    """The chance, over the random target and the sample, of a risk of at least epsilon."""
    return mean(sigma, chance(z, risk(p, _random_target(known), r) >= p.epsilon))


def _overall(quantity):
    return mean(z, mean(sigma, quantity))


def _on_average(p, claim, *reasons):
    """`claim(E)` for the mean over both the sample and the target, from why it always holds."""
    inner = averaging(p, sigma, claim(lambda x: mean(sigma, x)), reasons)
    return averaging(p, z, claim(_overall), inner)


@lemma
def unseen_points_are_guessed(p):
    """The learner errs at a rare point with at least half the chance that it goes unseen."""
    n, x = p.whole("n"), p.whole("x", at_least=1)
    errs, told = (
        _against_a_random_target(p)(x),
        labelled_sample(p.code, p.n, _random_target(p.known)),
    )

    def is_x(y):
        return indicator(equal(y, x))

    unseen = error_count(is_x, n) <= 0

    @p.suppose(unseen)
    def half_the_time(never_drawn):
        def differs(i):
            return [never_drawn, sums.below_sum(p, i, n, lambda j: indicator(is_x(z(j)) > 0))]

        labels = [lift(1), lift(-1)]
        unmoved = [agree(p, expectation.replaced(told, sigma, x, y), told, differs) for y in labels]
        plus, minus = (mean(sigma, expectation.replaced(errs, sigma, x, y)) for y in labels)
        one_is_wrong = averaging(p, sigma, plus + minus >= 1, unmoved)
        split = expectation.conditioning(sigma, errs, x)
        return p.have(2 * mean(sigma, errs) >= 1, split, one_is_wrong)

    sign = averaging(p, sigma, mean(sigma, errs) >= 0)
    halved = averaging(p, z, chance(z, unseen) <= 2 * _overall(errs), half_the_time, sign)
    rate = averaging(p, z, equal(error_rate(is_x), mass(x)))
    in_range = averaging(p, z, mass(x) <= 1)
    powers = p.induct(
        n,
        lambda m: equal(tail(0, m, mass(x)), (1 - mass(x)) ** m),
        lambda m: [pascal(0, m, mass(x)), axioms.power_step(1 - mass(x), m), in_range],
        [pascal(0, 0, mass(x)), in_range],
    )
    binomial = p.use(errors_are_binomial, k=0, wrong=is_x)
    return p.have((1 - mass(x)) ** n <= 2 * _overall(errs), halved, binomial, rate, powers)


@lemma
def guesses_add_up(p):
    """If a risk below epsilon allows at most c mistakes at m rare points, it is often higher."""
    n, m, q, c, epsilon = p.whole("n"), p.whole("m"), p.real("q"), p.real("c", 0), p.real("epsilon")
    p.example([0, 1])
    p.given((q >= 0) & (q <= 1) & (c >= 0))
    errs = _against_a_random_target(p)
    learnt = p.let("risk", risk(p, _random_target(p.known), p.r))
    rare_points(p, m + 1, q)
    allows = p.given(every(m + 1, lambda k: (q * k < epsilon) >> (k <= c)))
    mistakes = p.let("mistakes", lambda t: total(t, lambda j: errs(j + 1)))

    def weighted(t):
        return total(t, lambda x: mass(x) * errs(x))

    counted = p.induct(
        m,
        lambda t: (q * mistakes(t) <= weighted(t + 1)) & (mistakes(t) >= 0) & (mistakes(t) <= t),
        lambda t: [at(p.are_rare, t + 1), axioms.unfolds(weighted(t + 1 + 1))],
        [averaging(p, z, mass(0) >= 0), axioms.unfolds(weighted(lift(0)))],
    )
    costly = p.have(q * mistakes(m) <= learnt, counted, is_average(p, errs))

    def one_more(t):
        last = errs(t + 1)
        added = _on_average(p, lambda E: equal(E(mistakes(t + 1)), E(mistakes(t)) + E(last)))
        return [added, p.use(unseen_points_are_guessed, x=t + 1), at(p.are_rare, t + 1)]

    many = p.induct(
        m,
        lambda t: t * (1 - q) ** n <= 2 * _overall(mistakes(t)),
        one_more,
        _on_average(p, lambda E: E(mistakes(0)) >= 0),
    )
    fails = indicator(learnt >= epsilon)
    few = _on_average(
        p,
        lambda E: E(mistakes(m)) <= c + (m - c) * E(fails),
        costly,
        counted,
        at(allows, mistakes(m)),
    )
    swapped = fubini(
        p, lambda signs: indicator(risk(p, _random_target(p.known, signs), p.r) >= epsilon), POINTS
    )
    return p.have(
        m * (1 - q) ** n <= 2 * (c + (m - c) * _failure(p, p.known, p.r)), many, few, swapped
    )


def _over_the_seeds(p, failure, defeats):
    """Chances that are each above delta add up to more than delta for each seed."""

    def claim(t):
        added = total(t, failure)
        return (added >= t * p.delta) & ((t >= 1) >> (added > t * p.delta))

    return p.induct(p.seeds, claim, partial(at, defeats))


def bernoulli(p, q, n, is_rate):
    """1 - n q <= (1 - q)^n for q in [0, 1], and strictly if q > 0 and n >= 2."""

    def claim(t):
        return (1 - t * q <= (1 - q) ** t) & (((t >= 2) & (q > 0)) >> (1 - t * q < (1 - q) ** t))

    return p.induct(n, claim, lambda t: [axioms.power_step(1 - q, t), is_rate], is_rate)


def hardest_member(p, target, realised, defeats, goal, *, loss, told, at_draw):
    """The goal, if a random target defeats each seed, and some member has its labels: `realised`.

    The learner gets `told(labels)`, and fails if `loss(labels, r)` reaches epsilon. `at_draw(fact,
    x)` shows that such a member labels the draw x as the target does.
    """

    def fails(labels, r):
        return chance(z, loss(labels, r) >= p.epsilon)

    def in_all(labels):
        return total(p.seeds, partial(fails, labels))

    def failure(r):
        return mean(sigma, fails(target, r))

    hardest = greatest(p.k, lambda h: in_all(partial(p.label, h)))

    def is_no_harder(h, gives):
        own, new = partial(p.label, h), symbol("x", "draws")
        same_sample = agree(p, told(own), told(target), lambda i: at_draw(gives, z(i)))

        @p.every(p.seeds)
        def alike(r):
            same_loss = equal(loss(own, r), loss(target, r))
            losses = averaging(p, new, same_loss, same_sample, at_draw(gives, new(0)))
            return averaging(p, z, equal(fails(own, r), fails(target, r)), losses)

        added = p.use(sums_agree, alike, n=p.seeds, f=partial(fails, own), g=partial(fails, target))
        return [added, axioms.applies(hardest, h)]

    below = from_some(p, realised, in_all(target) <= hardest, is_no_harder)
    on_average = averaging(p, sigma, total(p.seeds, failure) <= hardest, below)
    often, found = _over_the_seeds(p, failure, defeats), axioms.attained(hardest)
    return p.have(goal, on_average, often, found, such_as(goal, best(hardest)))


@lemma
def some_target_is_as_hard(p):
    """If a random target of the class defeats the learner at each seed, so does some fixed one."""
    p.whole("n")
    k, label, known = p.whole("k", at_least=1), p.function("label(h, x)"), p.real("known", 0)
    p.real("epsilon", 0)
    delta = p.real("delta", 0)
    any_learner(p)
    p.example([1], n=0)
    target = _random_target(known)
    in_the_class = p.given(surely(sigma, LabelTable(k, POINTS, label).has_labelling(target)))
    defeats = p.given(every(p.seeds, lambda r: _failure(p, known, r) > delta))
    realised = for_pattern(p, in_the_class, lambda x: sigma(x) > 0)
    task = {"loss": partial(risk, p), "told": partial(labelled_sample, p.code, p.n), "at_draw": at}
    return hardest_member(p, target, realised, defeats, fails_on_some_target(p), **task)


def _guesses_fail(p, known, m, q, c, *reasons):
    """A random target defeats each seed, if `reasons` show that guessing at m rare points does."""
    allows = p.for_all(
        m + 1,
        lambda k: (q * k < p.epsilon) >> (k <= c),
        lambda k: [axioms.discrete(lift(0), k), axioms.discrete(8 * k, m + 1)],
    )

    def why(r):
        return [p.use(guesses_add_up, allows, reasons, m=m, q=q, c=c, known=known, r=r), reasons]

    return p.for_all(p.seeds, lambda r: _failure(p, known, r) > p.delta, why)


def _defeated(p, known, in_the_class, *guessing):
    defeats = _guesses_fail(p, known, *guessing)
    return p.use(some_target_is_as_hard, in_the_class, defeats, known=known)


def _gives(p, h, target, why):
    """The class holds the target, since the hypothesis h labels each point as it does."""
    table = LabelTable(p.k, POINTS, p.label)
    agrees = p.for_all(POINTS, partial(opened, table.gives(h, target)), why)
    return [agrees, such_as(table.has_labelling(target), h)]


def _holds_a_random_target(p):
    """The class shatters the points, so it holds every target that accepts point 0."""
    target = _random_target(lift(1))
    return from_some(
        p,
        for_pattern(p, p.shatters, lambda x: target(x) > 0),
        LabelTable(p.k, POINTS, p.label).has_labelling(target),
        lambda h, fits: _gives(p, h, target, partial(at, fits)),
    ).for_every_outcome(sigma)


@proves(vc.necessary_for_dimension)
def most_rare_points_go_unseen(p):
    m, q, in_the_class = p.vc - 1, 8 * p.epsilon / (p.vc - 1), _holds_a_random_target(p)
    is_rate = p.have((q > 0) & (q <= 1))
    mostly_unseen = p.have(
        4 * (1 - q) ** p.n >= 3, bernoulli(p, q, p.n, is_rate), p.are_too_few, is_rate
    )
    return _defeated(p, lift(1), in_the_class, m, q, m / 8, mostly_unseen)


@proves(vc.necessary_for_confidence)
def one_rare_point_goes_unseen(p):
    known, unseen = p.label(p.f, 0), (1 - p.epsilon) ** p.n
    target, h = _random_target(known), when(iff(p.label(p.f, 1) > 0, sigma(1) > 0), p.f, p.g)
    in_the_class = p.have(
        LabelTable(p.k, POINTS, p.label).has_labelling(target),
        _gives(p, h, target, lambda x: [p.agree, p.differ, axioms.discrete(lift(0), x)]),
    ).for_every_outcome(sigma)
    in_logs = p.have(-p.n * log(1 - p.epsilon) < log(1 / (2 * p.delta)), p.are_too_few)
    likely = p.have(2 * p.delta < unseen, in_logs, by_logs(2 * p.delta, unseen))
    return _defeated(p, known, in_the_class, lift(1), p.epsilon, lift(0), likely)


@proves(vc.necessary_sample_size)
def the_harder_of_the_two(p):
    def by(statement, each, *reasons, **members):
        are_rare = p.for_all(
            POINTS,
            lambda x: (x >= 1) >> equal(mass(x), each),
            lambda x: [at(p.are_rare, x), p.context],
        )
        return p.use(statement, are_rare, p.context, reasons, **members)

    def by_two_hypotheses(_):
        def with_both(f, accepts_all, g, accepts_first):
            labels = [
                [at(each, x), p.context] for each in (accepts_all, accepts_first) for x in (0, 1)
            ]
            return by(vc.necessary_for_confidence, p.epsilon, labels, f=f, g=g)

        one = for_pattern(p, p.shatters, lambda x: x >= 0)
        other = for_pattern(p, p.shatters, lambda x: x <= 0)
        return from_some(
            p, one, p.goal, lambda *first: from_some(p, other, p.goal, partial(with_both, *first))
        )

    def by_all_points(_):
        return by(vc.necessary_for_dimension, 8 * p.epsilon / (p.vc - 1))

    return [p.suppose(p.by_dimension, by_all_points), p.suppose(~p.by_dimension, by_two_hypotheses)]


def _half_go_unseen(p):
    """What `_guesses_fail` needs. Point 0 is given away, at a cost bounded by Bernoulli."""
    m, q = p.m - 1, 1 / p.m
    is_rate = p.have((q > 0) & (2 * q <= 1) & (2 * p.n * q <= 1))
    are_rare = p.for_all(POINTS, lambda x: (x >= 1) >> equal(mass(x), q), partial(at, p.is_uniform))
    unseen = 2 * (1 - q) ** p.n
    half = p.have(
        (unseen >= 1) & ((p.m > 2) >> (unseen > 1)), bernoulli(p, q, p.n, is_rate), is_rate
    )
    return m, q, when(p.m > 2, m / 8, 0), half, are_rare


@proves(vc.shattering_prevents_learning)
def half_the_points_go_unseen(p):
    return _defeated(p, lift(1), _holds_a_random_target(p), *_half_go_unseen(p))


@proves(vc.no_free_lunch)
def some_labelling_is_as_hard(p):
    known, target = lift(1), _random_target(lift(1))
    often = _over_the_seeds(
        p, partial(_failure, p, known), _guesses_fail(p, known, *_half_go_unseen(p))
    )

    def in_all(labels):
        return total(p.seeds, lambda r: chance(z, risk(p, labels, r) >= p.epsilon))

    @p.suppose(fails_on_some_labelling(p).args[0])
    def is_rare(on_every_labelling):
        rarely = for_pattern(p, on_every_labelling, lambda x: target(x) > 0)
        same = agree(p, in_all(pattern(lambda x: target(x) > 0)), in_all(target))
        added = total(p.seeds, partial(_failure, p, known))
        return averaging(p, sigma, added <= p.seeds * p.delta, rarely, same)

    return often, is_rare
