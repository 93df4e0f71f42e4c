"""Counting the indices that have a property: subsets, the pigeonhole principle, and its kin."""

from dataclasses import dataclass

from pacspec.logic.kernel.rules import Fact
from pacspec.logic.kernel.terms import Operand, Term, equal, lift, within
from pacspec.logic.kernel.words import indicator, some, total
from pacspec.logic.language.notation import Function
from pacspec.logic.language.tables import count
from pacspec.logic.library.quantifiers import from_some
from pacspec.logic.library.sums import sums_commute
from pacspec.logic.tactics.proof import Proof
from pacspec.logic.tactics.reasons import Reasons, Why

__all__ = ["Members", "all_below"]


def _plainly(*_: object) -> Reasons:
    return ()


@dataclass(frozen=True)
class Members:
    """The indices below a limit that have a property. Each method proves a fact about `size`."""

    p: Proof
    limit: Term
    has: Function

    @property
    def size(self) -> Term:
        return count(self.limit, self.has)

    def below(self, t: Operand) -> Term:
        """The number of members below t."""
        return count(t, self.has)

    def where(self, condition: Function) -> "Members":
        return Members(self.p, self.limit, lambda i: self.has(i) & condition(i))

    def term_by_term(self, claim: Function, why: Why = _plainly) -> Fact:
        """claim(limit), for a claim about sums below t. `why(t)` is for the terms at t."""
        return self.p.induct(self.limit, claim, lambda t: why(t))

    def in_range(self) -> Fact:
        """0 <= size <= limit."""
        return self.term_by_term(lambda t: (self.below(t) >= 0) & (self.below(t) <= t))

    def is_empty(self, why: Why) -> Fact:
        """size <= 0. `why(i)` shows that i is no member."""
        return self.term_by_term(lambda t: self.below(t) <= 0, why)

    def lies_in(self, other: "Members", why: Why = _plainly, but: Term | None = None) -> Fact:
        """size <= other.size. `why(i)` shows that a member i is one of the other's.

        With `but`, the size is smaller by one if that index is the other's alone.
        """

        def claim(t: Term) -> Term:
            if but is None:
                return self.below(t) <= other.below(t)
            is_extra = within(but, t) & other.has(but) & ~self.has(but)
            return self.below(t) + indicator(is_extra) <= other.below(t)

        return self.term_by_term(claim, why)

    def counts(self, i: Term) -> Fact:
        """size >= 1 if i is a member, and size >= 0 anyway."""
        return self.term_by_term(lambda t: indicator(within(i, t) & self.has(i)) <= self.below(t))

    def at_most(self, most: Operand, why: Why, is_not_negative: Reasons = ()) -> Fact:
        """size <= most. To show it, `why(i, fact)` may use that i is a member."""
        p, claim = self.p, self.size <= most

        def if_member(i: Term) -> Fact:
            return p.suppose(self.has(i), lambda is_member: p.have(claim, why(i, is_member)))

        empty = p.suppose(~claim, lambda large: self.is_empty(lambda i: [large, if_member(i)]))
        return p.have(claim, empty, is_not_negative, show=False)

    def at_most_one(self, why: Why) -> Fact:
        """size <= 1. `why(i, j, fact)` shows that i = j, from the fact that both are members."""
        p = self.p

        def alone(i: Term, is_member: Fact) -> Fact:
            def is_same(j: Term) -> Reasons:
                both = self.has(i) & self.has(j)
                same = p.suppose(both, lambda held: p.have(equal(i, j), why(i, j, held)))
                return [is_member, same]

            return self.term_by_term(lambda t: self.below(t) <= indicator(i < t), is_same)

        return self.at_most(1, alone)

    def has_partner(self, i: Term, other: "Members", link: Function) -> Term:
        return some(other.limit, lambda j: other.has(j) & link(i, j))

    def shared_among(
        self, other: "Members", link: Function, most: Operand, why_linked: Why, why_few: Why
    ) -> Fact:
        """size <= most * other.size, if each member is linked to one of the other's.

        `why_linked(i, fact)` shows `has_partner` of a member i. `why_few(j, linked, fact)` shows
        that at most `most` are linked to the other's member j.
        """
        p = self.p

        def is_pair(i: Term, j: Term) -> Term:
            return other.has(j) & (self.has(i) & link(i, j))

        def partners(i: Term) -> Members:
            return Members(p, other.limit, lambda j: is_pair(i, j))

        def pairs_with(j: Term) -> Members:
            return Members(p, self.limit, lambda i: is_pair(i, j))

        def is_counted(i: Term) -> Reasons:
            @p.suppose(self.has(i))
            def if_member(held: Fact) -> Fact:
                linked = p.have(self.has_partner(i, other, link), why_linked(i, held), show=False)
                claim = partners(i).size >= 1
                return from_some(p, linked, claim, lambda j, it: [held, it, partners(i).counts(j)])

            return [if_member, partners(i).in_range()]

        def is_shared(j: Term) -> Reasons:
            linked = self.where(lambda i: link(i, j))
            few = p.suppose(
                other.has(j), lambda held: p.have(linked.size <= most, why_few(j, linked, held))
            )
            none = p.suppose(~other.has(j), lambda held: pairs_with(j).is_empty(lambda _: held))
            return [few, none, pairs_with(j).lies_in(linked)]

        by_rows = self.term_by_term(
            lambda t: self.below(t) <= total(t, lambda i: partners(i).size), is_counted
        )
        by_columns = other.term_by_term(
            lambda t: total(t, lambda j: pairs_with(j).size) <= most * other.below(t), is_shared
        )
        turned = p.use(
            sums_commute, n=self.limit, d=other.limit, f=lambda i, j: indicator(is_pair(i, j))
        )
        return p.have(self.size <= most * other.size, by_rows, turned, by_columns)

    def injects(self, other: "Members", link: Function, why_linked: Why, why_same: Why) -> Fact:
        """size <= other.size: the pigeonhole principle.

        `why_same(i, i2, j, fact)` shows that i = i2, if both are members that are linked to j.
        """

        def alone(j: Term, linked: Members, _: Fact) -> Fact:
            return linked.at_most_one(lambda one, two, held: why_same(one, two, j, held))

        shared = self.shared_among(other, link, 1, why_linked, alone)
        return self.p.have(self.size <= other.size, shared, show=False)


def all_below(p: Proof, limit: Operand) -> tuple[Members, Fact]:
    """Every index below the limit, and the fact that they are that many."""
    indices = Members(p, lift(limit), lambda i: i >= 0)
    return indices, indices.term_by_term(lambda t: equal(indices.below(t), t))
