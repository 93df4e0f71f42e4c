"""Each way in which a checker of this kind can be made to prove something false, closed."""

import dataclasses
from fractions import Fraction

import pytest
import sympy

from pacspec.logic import (
    POINTS,
    Proof,
    ProofError,
    assume,
    at,
    axioms,
    best,
    chance,
    equal,
    every,
    exp,
    expectation,
    greatest,
    indicator,
    lemma,
    lift,
    log,
    mean,
    opened,
    sqrt,
    surely,
    symbol,
    total,
    within,
    z,
)
from pacspec.logic.kernel.models import Model
from pacspec.logic.kernel.rules import (
    Checker,
    Fact,
    ProvedSequent,
    axiom,
    by_induction,
    substituted,
)
from pacspec.logic.kernel.terms import Term, make
from pacspec.logic.language.translation import from_sympy
from pacspec.logic.library import deviations
from pacspec.logic.library.chance import BadEvents
from pacspec.logic.tactics.hints import hints
from pacspec.logic.tactics.solvers import checker, cvc5_answer, z3_answer

BOTH = checker()
x, y, f = symbol("x"), symbol("y"), symbol("f")
i, n = symbol("i", "whole"), symbol("n", "whole")


def theorem(premises, claim, witness, *reasons):
    return BOTH.theorem(premises, claim, [*map(assume, premises), *reasons], Model(witness))


@pytest.mark.parametrize("premises", [[x > 0, x < 0], [exp(x) < x]])
@pytest.mark.parametrize("guess", [-1, 0, Fraction(1, 2), 100])
def test_contradictory_premises_have_no_witness(premises, guess):
    with pytest.raises(ProofError, match="example values break"):
        theorem(premises, lift(1) < 0, {x: guess}, axioms.exp_above_tangent(x))


def test_the_abstraction_alone_would_let_a_false_premise_pass():
    query, _ = BOTH.query(lift(1) < 0, [assume(exp(x) < x)])
    assert z3_answer(query.text) == cvc5_answer(query.text) == "sat"


def test_a_whole_symbol_needs_a_whole_witness():
    with pytest.raises(ProofError, match="is whole"):
        theorem([n > 0, n < 1], lift(1) < 0, {n: Fraction(1, 2)})


@pytest.mark.parametrize(
    ("claim", "guard"),
    [
        (x / x >= 1, ~equal(x, 0)),
        (equal(1 / x, 1 / x), x < 0),
        (equal(0 * (1 / x), 0), x > 0),
        (equal(log(x), log(x)), x > 0),
        (sqrt(x) ** 2 >= 0, x >= 0),
        (equal(x**y, x**y), x > 0),
        (equal(total(n, lambda k: 1 / (k + x)), total(n, lambda k: 1 / (k + x))), x > 0),
        (equal(greatest(n, f), greatest(n, f)), n >= 1),
    ],
)
def test_a_step_needs_a_premise_that_gives_it_a_value(claim, guard):
    with pytest.raises(ProofError):
        BOTH.deduce(claim, [])
    assert BOTH.deduce(claim, [assume(guard)]).assumptions == {guard}


def test_a_premise_needs_a_value_too():
    with pytest.raises(ProofError, match="Premise 1 may be undefined"):
        theorem([1 / x > 0], x <= x, {x: 1})


def test_an_assumption_cannot_be_dropped():
    with pytest.raises(ProofError, match="not a premise"):
        theorem([], x > 0, {x: 1}, assume(x > 1))


def test_a_premise_cannot_speak_of_the_outcome():
    with pytest.raises(ProofError, match="cannot depend on the draws"):
        theorem([z(0) < 1], z(0) < 1, {})


@pytest.mark.parametrize("sort", ["Real", "int", "", None])
def test_a_misspelt_sort_is_not_taken_for_whole(sort):
    with pytest.raises(ProofError, match="cannot have the sort"):
        symbol("x", sort)


@pytest.mark.parametrize(
    "build",
    [
        lambda: Term("+", (x, y), sort="whole"),
        lambda: Term("number", value=0.1),
        lambda: Term("bound", value=0, sort="real"),
        lambda: total(x, f),
        lambda: z(x),
        lambda: (x < y) + 1,
        lambda: ~x,
        lambda: x + z,
        lambda: lift(0.5),
        lambda: lift(True),
        lambda: setattr(x, "is_whole", True),
        lambda: 0 < x < 1,
    ],
)
def test_an_ill_formed_term_cannot_be_made(build):
    with pytest.raises(ProofError):
        build()


@pytest.mark.parametrize("real", [x, n / 2, n**-1, 2**n, total(n, f), mean(z, z(0))])
def test_only_a_whole_number_above_0_is_at_least_1(real):
    assert BOTH.deduce((n > 0) >> (n >= 1), [])
    with pytest.raises(ProofError):
        BOTH.deduce((real > 0) >> (real >= 1), [assume(~equal(n, 0))])


def test_only_the_rules_make_facts():
    false = lift(1) < 0
    with pytest.raises(ProofError):
        Fact(frozenset(), false, frozenset(), object())
    with pytest.raises((ValueError, TypeError), match="seal"):
        dataclasses.replace(assume(false), assumptions=frozenset())
    with pytest.raises(ProofError):
        ProvedSequent((), assume(false), object())
    with pytest.raises(ProofError, match="says what is trusted"):
        axiom(lambda: false)


@pytest.mark.parametrize(
    "answers", [("unknown",), ("sat",), ("unsat", "unknown"), ("", "unsat"), ()]
)
def test_only_unsat_from_every_solver_counts(answers):
    solvers = tuple(lambda _, answer=answer: answer for answer in answers)
    with pytest.raises(ProofError):
        Checker(solvers, hints).deduce(x <= x, [])


def test_cvc5_refuses_what_a_faulty_z3_accepts():
    with pytest.raises(ProofError):
        Checker((lambda _: "unsat", cvc5_answer), hints).deduce(x < x**2, [])


def test_what_is_assumed_of_one_index_or_outcome_does_not_hold_of_all():
    with pytest.raises(ProofError, match="not arbitrary"):
        assume(f(i) > 0).for_every(i, n)
    with pytest.raises(ProofError, match="not arbitrary"):
        BOTH.deduce(i < n, [assume(within(i, n))]).for_every(i, n + i)
    with pytest.raises(ProofError, match="not arbitrary"):
        assume(z(0) < 1).for_every_outcome(z)


def test_a_whole_symbol_takes_no_real_value():
    with pytest.raises(ProofError, match="own sort"):
        axioms.discrete(lift(0), n).instance({n: ((), lift(Fraction(1, 2)))})
    with pytest.raises(ProofError, match="whole"):
        axioms.induction(lambda m: m <= 0, x)


def test_sums_that_differ_only_in_which_index_they_read_are_told_apart():
    rows = total(n, lambda a: total(i, lambda b: f(a)))
    columns = total(n, lambda a: total(i, lambda b: f(b)))
    with pytest.raises(ProofError):
        BOTH.deduce(equal(rows, columns), [])


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: expectation.linearity(z, z(0) * mean(z, z(0)) <= 1),
        lambda: expectation.linearity(z, mean(z, z(0)) < 1),
        lambda: expectation.conditioning(z, z(0), z(0)),
        lambda: expectation.every_pattern(surely(z, z(0) < 1), lambda k: k > 0),
        lambda: f(z),
    ],
)
def test_a_rule_of_expectation_refuses_what_it_does_not_cover(misuse):
    with pytest.raises(ProofError):
        misuse()


@pytest.mark.parametrize("is_chosen_on_the_sample", [False, True])
def test_a_bound_for_one_hypothesis_does_not_cover_the_erm(is_chosen_on_the_sample):
    @lemma
    def for_one(p):
        n, delta = p.whole("n", at_least=1), p.real("delta", Fraction(1, 2))
        p.given((delta > 0) & (delta < 1))
        k, loss = p.whole("k", at_least=1), p.function("loss(h, x)")
        bounded = p.given(every(k, lambda h: every(POINTS, lambda x: within(loss(h, x), 1))))
        fits = greatest(k, lambda h: -total(n, lambda i: loss(h, z(i))))
        h = best(fits) if is_chosen_on_the_sample else p.index("h", k)

        def in_range(x):
            return p.have(
                (loss(h, x) >= 0) & (loss(h, x) <= 1), at(bounded, h, x), axioms.attained(fits)
            )

        is_loss = p.every(POINTS, in_range)
        one = p.use(deviations.hoeffdings_inequality, is_loss, f=lambda x: loss(h, x), side=1)
        t = p.formula(deviations.rademacher.mcdiarmid, kappa=1)
        strays = ~(1 * deviations.shortfall(lambda x: loss(h, x), n) <= t)
        return p.have(chance(z, strays) <= delta, one)

    if is_chosen_on_the_sample:
        with pytest.raises(ProofError, match="does not follow"):
            for_one.attempt()
    else:
        assert for_one.attempt().uses == []


@pytest.mark.parametrize(
    ("used", "cost", "is_enough"), [("a", 1, 1), ("aa", 1, 1), ("ab", 2, 1), ("ab", 1, 0)]
)
def test_each_bad_event_that_is_used_is_counted_once(used, cost, is_enough):
    p = Proof()
    bad, events = BadEvents(p), {"a": f(z(0)) > 0, "b": f(z(1)) > 0}
    ruled_out = {name: bad.unless(name, e, assume(chance(z, e) <= x)) for name, e in events.items()}
    none = sum(indicator(events[name]) for name in used) <= 0
    good = p.have(none, [ruled_out[name] for name in used])
    if is_enough:
        assert bad.union_bound(good, cost * x).assumptions == {
            chance(z, events[e]) <= x for e in used
        }
    else:
        with pytest.raises(ProofError):
            bad.union_bound(good, cost * x)


@pytest.mark.parametrize("varying", [POINTS, mean(z, z(0)), log(POINTS + 1)])
def test_what_depends_on_the_distribution_is_no_constant(varying):
    with pytest.raises(ProofError, match="a constant"):
        axioms.enclosure(varying)


@pytest.mark.parametrize("masses", [(), (1, 1), (2, -1)])
def test_a_witness_has_a_real_distribution(masses):
    """With no points, the premise that there are none would contradict `axioms.outcome`."""
    with pytest.raises(ProofError, match="add up to 1"):
        Model({}, masses)


@pytest.mark.parametrize("parts", [("larger", 1, 2, 3), ("+", 1, 2, 3), ("sin", x)])
def test_an_operand_that_the_solver_would_not_see_is_refused(parts):
    with pytest.raises(ProofError, match="no operation"):
        make(*parts)


@pytest.mark.parametrize(
    "use",
    [
        lambda body: assume(body).for_every(i, n),
        lambda body: every(n, lambda _: body),
        lambda body: ~body,
        lambda body: axioms.applies(every(n, lambda k: f(k) > 0), body.args[1]),
        lambda body: assume(every(n, lambda k: k <= x)).instance({x: ((), body.args[1])}),
        lambda body: opened(every(n, lambda a: every(n, lambda b: a <= b)), body.args[1]),
    ],
)
def test_a_part_torn_from_its_binder_cannot_be_captured_by_another(use):
    with pytest.raises(ProofError, match="outside its binder"):
        use(every(n, lambda k: k > 0).args[1])


def test_a_function_that_the_logic_lacks_is_refused():
    with pytest.raises(ProofError, match="cannot use the function"):
        from_sympy(sympy.sin(sympy.Symbol("x")), {"x": x})


def test_induction_cannot_vary_a_symbol_of_which_something_is_assumed():
    claim, values = x + n <= 0, {x: ((), x + 1)}  # x <= 0 does not give x + n <= 0.
    base = BOTH.deduce(x + 0 <= 0, [assume(x <= 0)])
    step = BOTH.deduce(x + (n + 1) <= 0, [assume(substituted(claim, values))])
    with pytest.raises(ProofError, match="assumed"):
        by_induction(claim, n, base, step, values)
    with pytest.raises(ProofError, match="needs"):
        by_induction(claim, n, base, step, {n: ((), n + 1)})
