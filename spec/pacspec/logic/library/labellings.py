"""Counting labellings, and finding the dimension of one table from that of another."""

from collections.abc import Callable
from functools import partial

from pacspec.logic.kernel import axioms
from pacspec.logic.kernel.rules import Fact
from pacspec.logic.kernel.terms import Operand, Term, equal, lift, within
from pacspec.logic.kernel.words import best, every, greatest, indicator, some, total, when
from pacspec.logic.language.notation import Function, iff
from pacspec.logic.language.tables import LabelTable, S, Y, pattern, size
from pacspec.logic.library.congruence import agree
from pacspec.logic.library.finite_sets import Members, all_below
from pacspec.logic.library.quantifiers import (
    by_instances,
    for_pattern,
    from_some,
    instance,
)
from pacspec.logic.library.sums import below_sum
from pacspec.logic.tactics.arguments import lemma
from pacspec.logic.tactics.proof import Proof
from pacspec.logic.tactics.reasons import Reasons, Why, at, such_as

__all__ = [
    "among_the_last",
    "any_table",
    "dimension_at_most",
    "flips_are_no_richer",
    "last_ones",
    "last_ones_differ",
    "last_twin",
    "no_more_labellings",
    "one_for_each_point",
    "samples_are_no_richer",
    "shatters_too",
    "symbols_of",
    "told_apart",
]


def any_table(p: Proof) -> LabelTable:
    """The labels that k hypotheses give to m points, as new symbols."""
    return LabelTable(p.whole("k"), p.whole("m"), p.function("label(h, i)"))


def symbols_of(table: LabelTable) -> dict[str, Operand | Function]:
    """The values with which to use a lemma about `any_table`."""
    return {"k": table.k, "m": table.m, "label": table.label}


def last_ones(p: Proof, table: LabelTable) -> Members:
    """One hypothesis for each labelling."""
    return Members(p, lift(table.k), table.is_last)


@lemma
def each_labelling_has_a_last(p: Proof) -> Reasons:
    """Each hypothesis labels the points as one of the last ones does."""
    table = any_table(p)
    h = p.index("h", table.k)
    latest = greatest(table.k, lambda g: when(table.alike(h, g), g, -1))
    twin, itself = best(latest), by_instances(p, table.alike(h, h))
    found = p.have(
        within(twin, table.k) & table.alike(h, twin) & equal(latest, twin),
        [axioms.attained(latest), axioms.applies(latest, h), itself],
    )

    def is_unlike(g: Term) -> Reasons:
        chained = (table.alike(h, twin) & table.alike(twin, g)) >> table.alike(h, g)
        return [found, axioms.applies(latest, g), by_instances(p, chained)]

    is_last = p.for_all(table.k, lambda g: (twin < g) >> ~table.alike(twin, g), is_unlike)
    claim = some(table.k, lambda g: table.is_last(g) & table.alike(h, g))
    return p.have(claim, found, is_last, such_as(claim, twin))


def last_twin(p: Proof, table: LabelTable, h: Term, *why: Reasons) -> Fact:
    """Hypothesis h labels the points as one of the last ones does."""
    return p.use(each_labelling_has_a_last, *why, h=h, **symbols_of(table))


def last_ones_differ(p: Proof, table: LabelTable, h: Term, g: Term) -> Reasons:
    """The reasons why h = g, if both are last ones and they are alike."""
    turned = by_instances(p, table.alike(h, g) >> table.alike(g, h))
    return [turned, axioms.applies(table.is_last(h), g), axioms.applies(table.is_last(g), h)]


def told_apart(
    members: Members,
    table: LabelTable,
    why: Callable[[Term, Term, Fact], Reasons],
    *sizes: Reasons,
) -> Fact:
    """Members that label the points differently are no more than the labellings.

    `why(h, g, fact)` shows that h = g, if both are members and they are alike.
    """
    p = members.p

    def is_same(h: Term, g: Term, twin: Term, held: Fact) -> Reasons:
        chained = (table.alike(h, twin) & table.alike(g, twin)) >> table.alike(h, g)
        both = members.has(h) & members.has(g) & table.alike(h, g)
        return why(h, g, p.have(both, held, by_instances(p, chained), show=False))

    def has_twin(h: Term, _: Fact) -> Fact:
        return last_twin(p, table, h, sizes)

    return members.injects(last_ones(p, table), table.alike, has_twin, is_same)


def no_more_labellings(
    p: Proof, table: LabelTable, finer: LabelTable, why: Why, *sizes: Reasons
) -> Fact:
    """The table has no more labellings than a finer one, on the same points and hypotheses.

    `why(h, i)` shows that the two agree there.
    """

    def is_same(h: Term, g: Term, held: Fact) -> Reasons:
        def at_point(i: Term) -> Reasons:
            return [held, axioms.applies(finer.alike(h, g), i), why(h, i), why(g, i), p.context]

        alike = p.for_all(table.m, lambda i: iff(table.bit(h, i), table.bit(g, i)), at_point)
        return [held, alike, last_ones_differ(p, table, h, g)]

    return told_apart(last_ones(p, table), finer, is_same, sizes)


def among_the_last(
    p: Proof, table: LabelTable, weight: Function, h: Term, *in_range: Reasons
) -> Fact:
    """weight(h) <= the sum over one hypothesis for each labelling.

    A weight is plainly not negative, and is a sum that reads the table's bits in order.
    """

    def counted(g: Term) -> Term:
        return indicator(table.is_last(g)) * weight(g)

    def is_counted(twin: Term, held: Fact) -> Reasons:
        same = agree(
            p, weight(h), weight(twin), lambda i: [held, axioms.applies(table.alike(h, twin), i)]
        )
        return [held, same, below_sum(p, twin, lift(table.k), counted)]

    claim = weight(h) <= total(table.k, counted)
    return from_some(p, last_twin(p, table, h, in_range), claim, is_counted)


def shatters_too(
    p: Proof,
    shattered: Fact,
    table: LabelTable,
    why: Why,
    is_plus: Function = lambda i: Y(i) > 0,
    made_from: Function = lambda h: h,
) -> Fact:
    """`table.is_shattered()`, from another table that is.

    To label this one as Y, take the other's hypothesis h for `is_plus`, and then `made_from(h)`.
    `why(h, fact, i)` shows that it is right at point i.
    """

    def gives(h: Term, fits: Fact) -> Reasons:
        agrees = p.for_all(
            table.m, lambda i: iff(table.bit(made_from(h), i), Y(i) > 0), partial(why, h, fits)
        )
        return [agrees, such_as(table.has_labelling(Y), made_from(h))]

    labelled = for_pattern(p, shattered, is_plus)
    return from_some(p, labelled, table.has_labelling(Y), gives).for_every_outcome(Y)


def one_for_each_point(
    p: Proof,
    table: LabelTable,
    shattered: Fact,
    slots: Term,
    owns: Function,
    why_owned: Why,
    why_same: Why,
) -> Fact:
    """m <= slots, if a shattered point owns a slot, such as a face or a feature, and none share.

    `why_owned(i, h, fact, claim)` shows the claim that point i owns some slot, from the fact that
    hypothesis h rejects it alone. `why_same(i, other, slot, fact)` shows that two owners are one.
    """
    (points, all_points), (places, all_places) = all_below(p, table.m), all_below(p, slots)

    def is_owner(i: Term, _: Fact) -> Fact:
        claim = points.has_partner(i, places, owns)
        rejected = for_pattern(p, shattered, lambda other: ~equal(other, i))
        return from_some(p, rejected, claim, lambda h, alone: why_owned(i, h, alone, claim))

    few = points.injects(places, owns, is_owner, why_same)
    return p.have(table.m <= slots, few, all_points, all_places)


@lemma
def flips_are_no_richer(p: Proof) -> Reasons:
    """Where hypotheses err, against any true labels, has no larger a dimension than they have."""
    table, d, truth = any_table(p), p.whole("d"), p.function("truth(i)")
    is_small = p.given(table.has_dimension_at_most(d))
    errors = LabelTable(
        table.k, table.m, lambda h, i: indicator(~iff(table.bit(h, i), truth(i) > 0))
    )
    same = pattern(lambda i: S(i) > 0)

    @p.suppose(errors.shatters(S))
    def is_within(shattered: Fact) -> Fact:
        flipped = for_pattern(p, shattered, lambda i: ~iff(Y(i) > 0, truth(i) > 0))
        realised = by_instances(p, table.realised(same, Y), flipped).for_every_outcome(Y)
        members = Members(p, lift(table.m), lambda i: S(i) > 0)
        counted = members.lies_in(Members(p, members.limit, lambda i: same(i) > 0))
        return p.have(members.size <= d, realised, for_pattern(p, is_small, members.has), counted)

    return is_within.for_every_outcome(S)


@lemma
def samples_are_no_richer(p: Proof) -> Reasons:
    """On a list of the points, repeats and all, a class has no larger a dimension."""
    table, d, n = any_table(p), p.whole("d"), p.whole("n")
    sample, m = p.function("sample(i)", sort="whole"), lift(table.m)
    is_small = p.given(table.has_dimension_at_most(d))
    in_range = p.given(every(n, lambda i: within(sample(i), m)))
    seen = LabelTable(table.k, n, lambda h, i: table.label(h, sample(i)))

    def is_hit(x: Term) -> Term:
        return some(n, lambda i: (S(i) > 0) & equal(sample(i), x))

    chosen, image = Members(p, n, lambda i: S(i) > 0), pattern(is_hit)
    hit = Members(p, m, lambda x: image(x) > 0)

    def is_at(i: Term, x: Term) -> Term:
        return equal(sample(i), x)

    def lands(i: Term, is_chosen: Fact) -> Reasons:
        there = such_as(chosen.has_partner(i, hit, is_at), sample(i))
        return [is_chosen, at(in_range, i), there, such_as(is_hit(sample(i)), i)]

    @p.suppose(seen.shatters(S))
    def is_within(shattered: Fact) -> Fact:
        def is_no_repeat(i: Term, j: Term, _: Term, both: Fact) -> Fact:
            only_i = for_pattern(p, shattered, lambda t: equal(t, i))
            return by_instances(p, equal(i, j), both, only_i)

        counted = chosen.injects(hit, is_at, lands, is_no_repeat)
        copied = for_pattern(p, shattered, lambda i: Y(sample(i)) > 0)
        realised = by_instances(p, table.realised(image, Y), copied).for_every_outcome(Y)
        return p.have(chosen.size <= d, counted, realised, for_pattern(p, is_small, is_hit))

    return is_within.for_every_outcome(S)


def dimension_at_most(
    p: Proof, table: LabelTable, d: Operand, why: Callable[[Function, Fact, Fact], Reasons]
) -> Fact:
    """`table.has_dimension_at_most(d)`, if no list of d + 1 of the points is shattered.

    `why(point, in_range, shattered)` gives the reasons against such a list point(0), point(1), ...
    """
    m, length = lift(table.m), lift(d) + 1

    def is_number(i: Term, j: Term) -> Term:
        return (S(i) > 0) & equal(size(S, i), j)

    def search(j: Term) -> Term:
        return greatest(m + 1, lambda i: indicator((i < m) & is_number(i, j)))

    def point(j: Term) -> Term:
        return best(search(j))

    def is_found(j: Term) -> Term:
        return within(point(j), m) & is_number(point(j), j)

    @p.suppose(table.shatters(S) & (size(S, m) > d))
    def too_many(held: Fact) -> Fact:
        def find(j: Term) -> Reasons:
            found = p.induct(
                m,
                lambda t: (size(S, t) > j) >> (search(j) >= 1),
                lambda t: axioms.applies(search(j), t),
            )
            return [found, held, axioms.attained(search(j))]

        found = p.for_all(length, is_found, find)
        listed = LabelTable(table.k, length, lambda h, j: table.label(h, point(j)))
        labelled = for_pattern(p, p.have(table.shatters(S), held), lambda i: Y(size(S, i)) > 0)

        def gives(h: Term, fits: Fact) -> Reasons:
            agrees = p.for_all(
                length,
                lambda j: iff(listed.bit(h, j), Y(j) > 0),
                lambda j: [instance(p, found, j), at(fits, point(j))],
            )
            return [agrees, such_as(listed.has_labelling(Y), h)]

        shattered = from_some(p, labelled, listed.has_labelling(Y), gives).for_every_outcome(Y)
        in_range = p.for_all(length, lambda j: within(point(j), m), lambda j: at(found, j))
        return p.have(lift(0) < 0, why(point, in_range, shattered))

    return p.have(table.shatters(S) >> (size(S, m) <= d), too_many).for_every_outcome(S)
