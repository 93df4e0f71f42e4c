"""A definition names something that exists, so none can bring in a falsehood."""

from fractions import Fraction

import pytest

from pacspec.logic import (
    POINTS,
    ProofError,
    by_recursion,
    by_supremum,
    definitions,
    equal,
    lemma,
    lift,
    mass,
    symbol,
    total,
)

x, n = symbol("x"), symbol("n", "whole")


@pytest.mark.parametrize(
    "define",
    [
        lambda: by_recursion("f", lambda: x, lambda previous, n: previous),
        lambda: by_recursion("f", lambda: 0, lambda previous, m: previous + n),
        lambda: by_recursion("f", lambda: POINTS, lambda previous, n: previous),
        lambda: by_recursion("f", lambda: 0, lambda previous, n: mass(n)),
        lambda: by_recursion("f", lambda: 1, lambda previous, n: previous / 2, sort="whole"),
        lambda: by_recursion("f", lambda: 1, lambda previous, n: previous, real=["n"]),
        lambda: by_supremum("f", lambda p: p <= x),
    ],
)
def test_a_definition_that_is_not_closed_or_not_of_its_sort_is_refused(define):
    with pytest.raises(ProofError):
        define()


def test_a_whole_parameter_takes_no_real_argument():
    doubling = by_recursion("doubling", lambda: 1, lambda previous, n: 2 * previous)
    with pytest.raises(ProofError, match="whole"):
        doubling(x)


@pytest.mark.parametrize("rule", [definitions.recursion, lambda f: definitions.upper_bound(f, 0)])
def test_a_rule_takes_only_its_own_kind_of_definition(rule):
    with pytest.raises(ProofError, match="needs"):
        rule(total(n, lambda i: i))


def test_two_functions_of_one_name_are_told_apart():
    one, two = (by_recursion("f", lambda k=k: k, lambda previous, n: previous) for k in (1, 2))

    @lemma
    def alike(p):
        return p.have(equal(one(0), two(0)), [definitions.recursion(f(0)) for f in (one, two)])

    with pytest.raises(ProofError, match="does not follow"):
        alike.attempt()


@pytest.mark.parametrize(
    ("value", "is_right"), [("1/2", True), ("49/100", False), ("51/100", False)]
)
def test_a_supremum_that_is_not_attained_has_its_one_value(value, is_right):
    below = by_supremum("below", lambda p, a: p < a, real=["a"])(Fraction(1, 2))

    @lemma
    def is_this(p):
        from_below = definitions.upper_bound(below, (below + Fraction(1, 2)) / 2)
        from_above = definitions.approached(below, lift(Fraction(1, 2)))
        return p.have(equal(below, Fraction(value)), from_below, from_above)

    if is_right:
        assert is_this.attempt().theorem
    else:
        with pytest.raises(ProofError, match="does not follow"):
            is_this.attempt()
