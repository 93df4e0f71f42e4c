"""Elimination: its invariants, its mistakes and its sample size."""

from functools import partial

from pacspec import conjunctions
from pacspec.logic import (
    at,
    axioms,
    chance,
    count,
    indicator,
    opened,
    proves,
    some,
    such_as,
    symbol,
    total,
    when,
    z,
)
from pacspec.logic.library.chance import BadEvents, averaging, union_bound
from pacspec.logic.library.congruence import agree
from pacspec.logic.library.finite_sets import Members
from pacspec.logic.library.quantifiers import by_instances, from_some
from pacspec.settings.classifiers import error_count, error_rate
from pacspec.settings.conjunctions import VALUES, Elimination
from proofs_tests.boxes.proofs import heavy_sets_are_hit


def _run(p):
    return Elimination(p.d, p.x, p.is_positive)


@proves(conjunctions.keeps_target_literals)
def positives_satisfy_the_target(p):
    return by_instances(p, p.goal, depth=2)


@proves(conjunctions.never_accepts_a_negative)
def more_literals_accept_less(p):
    return by_instances(p, p.goal, p.use(conjunctions.keeps_target_literals), depth=0)


@proves(conjunctions.accepts_every_positive_seen)
def kept_literals_are_true_of_them(p):
    return by_instances(p, p.goal, depth=2)


@proves(conjunctions.minimises_empirical_risk)
def makes_no_error(p):
    run = _run(p)
    seen = p.use(
        conjunctions.accepts_every_positive_seen, y=lambda t: indicator(run.is_positive(t))
    )
    flagged = Elimination(p.d, p.x, lambda t: indicator(run.is_positive(t)) > 0)

    def is_right(t):
        point = partial(p.x, t)
        same = agree(p, flagged.accepts(p.n, point), run.accepts(p.n, point))
        return [at(seen, t), same, p.use(conjunctions.never_accepts_a_negative, point=point)]

    none = Members(p, p.n, partial(run.errs, p.n)).is_empty(is_right)
    return none, Members(p, p.n, p.rival_errs).in_range()


@proves(conjunctions.mistake_bound)
def each_mistake_frees_a_feature(p):
    """But for the first positive, which leaves one literal of each feature."""
    run, d = _run(p), p.d

    def constrained(t):
        return Members(p, d, lambda j: run.keeps(t, j, 0) | run.keeps(t, j, 1))

    def has_begun(t):
        return some(t, run.is_positive)

    def step(t):
        point, before, after = partial(p.x, t), constrained(t), constrained(t + 1)

        def only_deletes(j):
            return [by_instances(p, run.keeps(t + 1, j, v) >> run.keeps(t, j, v)) for v in VALUES]

        @p.suppose(run.is_positive(t) & ~run.accepts(t, point) & has_begun(t))
        def frees(held):
            def at_feature(j, is_false):
                is_free = by_instances(
                    p, before.has(j) & ~after.has(j), held, is_false, at=[(t, t)]
                )
                return [is_free, after.lies_in(before, only_deletes, but=j)]

            rejected = p.have(~run.accepts(t, point), held, show=False)
            return from_some(p, rejected, after.size + 1 <= before.size, at_feature)

        return [
            frees,
            after.lies_in(before, only_deletes),
            p.use(conjunctions.never_accepts_a_negative, n=t, point=point),
            by_instances(p, (has_begun(t) | run.is_positive(t)) >> has_begun(t + 1), at=[(t, t)]),
        ]

    def claim(t):
        return count(t, lambda s: run.errs(s, s)) + constrained(t).size <= d + indicator(
            has_begun(t)
        )

    return p.induct(p.n, claim, step, constrained(0).in_range()), constrained(p.n).in_range()


@proves(conjunctions.literal_sample_size)
def union_over_literals(p):
    """Elimination errs only where a literal that no example deleted is false at a positive."""
    d, n, share = p.d, p.n, p.epsilon / (2 * p.d)
    run = Elimination(d, lambda t, j: p.x(z(t), j), lambda t: p.is_positive(z(t)))

    def deletes(literal, i):
        is_false = when(
            literal < d, indicator(p.x(i, literal) > 0), indicator(p.x(i, literal - d) <= 0)
        )
        return indicator(p.is_positive(i)) * is_false

    bad, new = BadEvents(p), symbol("x", "draws")
    hit, x = heavy_sets_are_hit(p, bad, deletes), new(0)

    def survives(literal):
        return error_count(partial(deletes, literal), n) <= 0

    def errs(literal):
        return survives(literal) & (deletes(literal, x) > 0)

    def spent(m):
        return total(m, lambda literal: chance(new, errs(literal)))

    def one_more(literal):
        cost, rate = chance(new, errs(literal)), error_rate(partial(deletes, literal))
        cost_bound = averaging(p, new, cost <= indicator(survives(literal)) * rate)
        return p.have(cost < share, cost_bound, at(hit, literal))

    def is_within_its_share(j):
        def kept_survives(v):
            kept, deleted = run.keeps(n, j, v), partial(deletes, v * d + j)
            none = p.induct(
                n, lambda t: kept >> (error_count(deleted, t) <= 0), partial(axioms.applies, kept)
            )
            return [none, such_as(some(2 * d, errs), v * d + j)]

        return [kept_survives(v) for v in VALUES]

    is_accepted = p.suppose(
        p.is_positive(x) & ~some(2 * d, errs),
        lambda held: p.for_all(
            d, partial(opened, p.accepts(x)), lambda j: [held, is_within_its_share(j)]
        ),
    )
    is_positive = p.use(conjunctions.never_accepts_a_negative, x=run.x, point=partial(p.x, x))
    covered = averaging(p, new, p.risk <= chance(new, some(2 * d, errs)), is_accepted, is_positive)
    added = p.induct(
        2 * d, lambda m: (spent(m) <= m * share) & ((m < 1) | (spent(m) < m * share)), one_more
    )
    small = p.have(p.risk <= p.epsilon, covered, union_bound(p, 2 * d, errs, new), added)
    return bad.union_bound(small, p.delta)
