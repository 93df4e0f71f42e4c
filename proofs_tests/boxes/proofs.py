"""The tightest box: a union over 2d faces, each of which cuts off little mass."""

from functools import partial

from pacspec import boxes, finite_class
from pacspec.logic import (
    POINTS,
    at,
    axioms,
    chance,
    indicator,
    opened,
    proves,
    some,
    such_as,
    symbol,
    z,
)
from pacspec.logic.library import sums
from pacspec.logic.library.chance import BadEvents, averaging, union_bound
from pacspec.logic.library.quantifiers import from_some
from pacspec.settings.classifiers import error_count, error_rate
from proofs_tests.boxes.dimension_proofs import depth as depth_of


def heavy_sets_are_hit(p, bad, member):
    """Of 2d fixed sets, the sample misses none with a mass of epsilon/(2d) or more."""
    d, n, share = p.d, p.n, p.epsilon / (2 * p.d)

    def is_missed(f):
        return (error_rate(partial(member, f)) >= share) & (error_count(partial(member, f), n) <= 0)

    sufficient = p.have(
        n >= p.formula(finite_class.sample_size, class_size=2 * d, epsilon=share), p.is_enough
    )
    values = {"class_size": 2 * d, "epsilon": share, "wrong": member}
    rare = p.use(finite_class.sample_size, sufficient, **values)
    return bad.unless("a heavy set is missed", some(2 * d, is_missed), rare)


def _risk_of_any(p, limit, errs, each_is_small, share):
    """The mass of the points that err in some way is at most the sum of the shares."""
    new = symbol("x", "draws")
    added = p.use(
        sums.sum_below, each_is_small, n=limit, f=lambda f: chance(new, errs(f, new(0))), c=share
    )
    return [added, union_bound(p, limit, lambda f: errs(f, new(0)), new)]


@proves(boxes.sample_size)
def tightest_box(p):
    """A point is in the tightest box if, for each face, some positive is no deeper than it."""
    d, n, epsilon, positive = p.d, p.n, p.epsilon, p.target
    faces, share = 2 * d, epsilon / (2 * d)

    def depth(f, x):
        return depth_of(d, partial(p.feature, x), f)

    def in_strip(f, end, x):
        return positive(x) & (depth(f, x) <= depth(f, end))

    def hits(f, end):
        return error_count(lambda x: indicator(in_strip(f, end, x)), n)

    def is_cut_off(f, x):
        return positive(x) & (hits(f, x) <= 0)

    mass = p.let("mass", lambda f, end: error_rate(lambda x: indicator(in_strip(f, end, x))))

    def first_heavy(f):
        return sums.Last(POINTS, lambda x: mass(f, x) >= share, lambda x: -depth(f, x))

    p.let("first_heavy", lambda f: first_heavy(f).index)
    bad, new = BadEvents(p), symbol("x", "draws")
    hit = heavy_sets_are_hit(p, bad, lambda f, x: indicator(in_strip(f, first_heavy(f).index, x)))

    @p.every(faces)
    def little_is_cut_off(f):
        x, heavy = new(0), first_heavy(f)
        deeper = p.induct(
            n,
            lambda m: (
                (depth(f, heavy.index) <= depth(f, x))
                >> (
                    error_count(lambda y: indicator(in_strip(f, heavy.index, y)), m)
                    <= error_count(lambda y: indicator(in_strip(f, x, y)), m)
                )
            ),
        )
        is_light = p.have(
            is_cut_off(f, x) >> (mass(f, x) < share), deeper, heavy.beats(x), at(hit, f)
        )
        light = sums.Last(POINTS, lambda y: mass(f, y) < share, partial(depth, f))
        if_any = indicator(mass(f, light.index) < share)
        claim = chance(new, is_cut_off(f, x)) <= if_any * mass(f, light.index)
        return p.have(
            chance(new, is_cut_off(f, x)) <= share,
            averaging(p, new, claim, is_light, light.beats(x)),
        )

    x = new(0)
    cut_off = some(faces, lambda f: is_cut_off(f, x))

    def is_reached(f, j, existence):
        """Unless face f cuts x off, the example that it hits first bounds feature j."""
        return p.induct(
            n,
            lambda t: (error_count(lambda y: indicator(in_strip(f, x, y)), t) > 0) >> existence,
            partial(such_as, existence),
        )

    def sides(j):
        return opened(p.accepts(x), j).args

    @p.suppose(positive(x) & ~cut_off)
    def is_accepted(held):
        def why(j):
            both = zip((j, d + j), sides(j), strict=True)
            return [held, [[is_reached(f, j, side), such_as(cut_off, f)] for f, side in both]]

        return p.for_all(d, partial(opened, p.accepts(x)), why)

    @p.suppose(p.accepts(x))
    def is_positive(accepted):
        def why(j):
            def from_example(side, end):
                def inside(i, held):
                    return [held, axioms.applies(positive(z(i)), j)]

                return from_some(p, p.have(side, at(accepted, j)), end, inside)

            return [*map(from_example, sides(j), opened(positive(x), j).args)]

        return p.for_all(d, partial(opened, positive(x)), why)

    errs = averaging(p, new, p.risk <= chance(new, cut_off), is_accepted, is_positive)
    added = _risk_of_any(p, faces, is_cut_off, little_is_cut_off, share)
    return bad.union_bound(p.have(p.risk <= epsilon, errs, added), p.delta)
