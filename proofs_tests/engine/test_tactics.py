"""Values under a binder, sums term by term, and what a slip in a proof is told."""

from collections import Counter
from fractions import Fraction

import pytest
from flint import fmpq

from pacspec.authoring import theorem
from pacspec.logic import (
    POINTS,
    ProofError,
    at,
    by_recursion,
    by_supremum,
    definitions,
    equal,
    every,
    factorial,
    lemma,
    log,
    mean,
    proves,
    such_as,
    total,
    verify,
    when,
    z,
)
from pacspec.logic.library import sums
from pacspec.logic.library.chance import averaging
from pacspec.logic.tactics import failures


def _only(*sources):
    (result,) = verify(*sources).results
    return result


def _reciprocals(p, least=1, extra=0):
    n, f = p.whole("n"), p.function("f(i)", lambda _: 1)
    p.given(every(n, lambda i: f(i) >= least), "is_large")
    return total(n + extra if extra else n, lambda i: 1 / f(i))


def test_a_premise_about_every_index_gives_values_under_a_sum():
    @theorem()
    def reciprocals(s):
        """A sum of reciprocals of numbers from 1 on is at most their count."""
        return _reciprocals(s) <= s.n

    @proves(reciprocals)
    def by_the_lemma(p):
        each = p.for_all(p.n, lambda i: 1 / p.f(i) <= 1, lambda i: at(p.is_large, i))
        return p.use(sums.sum_below, each, f=lambda i: 1 / p.f(i), c=1)

    assert _only(by_the_lemma).verdict == "proved"


@pytest.mark.parametrize("wrong", [{"least": 0}, {"extra": 1}])
def test_but_not_where_it_allows_0_or_does_not_reach(wrong):
    def write(p):
        series = _reciprocals(p, **wrong)
        return p.have(series <= series)

    assert "may be undefined" in _only(lemma(write)).reason


def test_values_come_under_two_binders_and_a_mean():
    @lemma
    def logs(p):
        k, n, f = p.whole("k"), p.whole("n"), p.function("f(h, x)", lambda *_: 1)
        p.given(every(k, lambda h: every(POINTS, lambda x: f(h, x) > 0)))
        summed = total(k, lambda h: total(n, lambda i: log(f(h, z(i)))))
        return averaging(p, z, mean(z, summed) <= mean(z, summed + 1))

    assert logs.checked


def _sums(p):
    n, c = p.whole("n", at_least=1), p.real("c")
    f, g = p.function("f(i)", lambda _: 1), p.function("g(i)", lambda _: 1)
    p.given(every(n, lambda i: (f(i) >= 1) & (f(i) <= g(i))), "is_below")
    return n, c, f, g


@pytest.mark.parametrize(
    "claim",
    [
        lambda n, c, f, g: equal(
            total(n, lambda i: c * f(i) - g(i)), c * total(n, f) - total(n, g)
        ),
        lambda n, c, f, g: equal(total(n, lambda i: f(i) + c), total(n, f) + n * c),
        lambda n, c, f, g: equal(total(n, lambda i: f(i) / n), total(n, f) / n),
        lambda n, c, f, g: total(n, f) <= total(n, g),
        lambda n, c, f, g: total(n, g) / n >= 1,
        lambda n, c, f, g: total(n, lambda i: 1 / f(i)) <= n,
    ],
)
def test_sums_are_linear_with_no_induction(claim):
    assert lemma(lambda p: sums.termwise(p, claim(*_sums(p)), lambda i: at(p.is_below, i))).checked


def test_a_claim_that_fails_term_by_term_is_refused():
    def write(p):
        n, _, f, g = _sums(p)
        return sums.termwise(p, total(n, g) <= total(n, f), lambda i: at(p.is_below, i))

    assert "does not follow" in _only(lemma(write)).reason


@pytest.mark.parametrize(
    ("slip", "said"),
    [
        (lambda p: at(at(p.is_below, 0), 0), "at(fact, i, j)"),
        (lambda p: at(p.is_below.claim, 0), "at takes one fact"),
        (lambda p: such_as(p.is_below, 0), "such_as takes a formula"),
        (lambda p: p.use(lambda p: []), "@lemma"),
        (lambda p: p.use(sums.sum_below, f=1), "give f as a function"),
        (lambda p: p.hvae(p.n >= 1), "Nothing is named hvae"),
        (lambda p: p.every(p.n, lambda: []), "cannot be run"),
        (lambda p: p.induct(p.n), "TypeError"),
        (lambda p: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_a_slip_gets_a_message_with_its_line(slip, said):
    result = _only(lemma(lambda p: _sums(p) and slip(p)))
    assert result.verdict == "unknown"
    assert said in result.reason
    assert result.reason.count(f"(at {__file__}:") == 1


@pytest.mark.parametrize(
    ("term", "said"),
    [
        (lambda n, j: 1 if j == 0 else 0, "equal(a, b)"),
        (lambda n, j: 1 if j != Fraction(1) else 0, "equal(a, b)"),
        (lambda n, j: 1 if j == n - 1 else 0, "equal(a, b)"),
        (lambda n, j: int(j in (0, 1)), "equal(a, b)"),
        (lambda n, j: int(j in {0, 1}), "equal(j, 0) | equal(j, 1)"),
        (lambda n, j: int(0 in {j, n}), "a set, a dict or a cache"),
        (lambda n, j: {0: 5}.get(j, 1), "a set, a dict or a cache"),
        (lambda n, j: len(Counter([j, n])), "a set, a dict or a cache"),
        (lambda n, j: [1, 2][j], "TypeError"),
    ],
)
def test_python_cannot_decide_a_test_on_a_term_in_a_claim(term, said):
    @theorem()
    def hidden(s):
        """No term of the sum is positive."""
        n = s.whole("n")
        return total(n, lambda j: term(n, j)) <= 0

    result = _only(proves(hidden)(lambda p: sums.termwise(p, p.goal)))
    assert result.verdict == "unknown"
    assert said in result.reason
    assert __file__ in result.reason


def _first_value_is(value, f):
    def write(p):
        steps = [definitions.recursion(f(0)), definitions.recursion(f(1))]
        return p.have(equal(f(1), value), steps)

    return lemma(write)


def test_a_recursion_whose_step_has_no_value_proves_nothing():
    count = by_recursion("H", lambda: 0, lambda previous, n: previous + n / n)
    outer = by_recursion("G", lambda: 0, lambda previous, n: count(n + 1))
    for each in (_first_value_is(0, count), lemma(lambda p: p.have(outer(1) <= outer(1)))):
        assert "The step of H is not shown to have a value" in _only(each).reason
    guarded = by_recursion("H", lambda: 0, lambda previous, n: previous + when(n > 0, n / n, 1))
    assert _first_value_is(1, guarded).checked


@pytest.mark.parametrize(
    "term",
    [
        by_recursion("f", lambda x: 1 / x, lambda previous, n, x: previous(x))(0, 1),
        by_supremum("f", lambda p: p / p <= 0)(),
    ],
)
def test_nor_does_a_start_or_a_condition_that_has_none(term):
    with pytest.raises(ProofError, match="of f is not shown to have a value"):
        lemma(lambda p: p.have(term <= term)).attempt()


def test_a_counterexample_comes_from_the_definition_and_not_from_compute(monkeypatch):
    monkeypatch.setattr(failures, "_TRIES", 30)

    def verdict(claim):
        return _only(theorem()(lambda s: claim(s.whole("n")))).verdict

    def wrong(*_):
        return fmpq(99)

    count = by_recursion("count", lambda: 0, lambda previous, n: previous + 1, compute=wrong)
    half = by_supremum("half", lambda p: 2 * p <= 1, compute=wrong)
    tower = by_recursion("tower", lambda: 2, lambda previous, n: previous**2)
    assert verdict(lambda n: count(n) <= n) == verdict(lambda n: half() <= 1) == "unknown"
    borrowed = by_recursion("one", lambda: 1, lambda previous, n: 1, compute=factorial.compute)
    assert verdict(lambda n: borrowed(n) <= 1) == "unknown"
    assert verdict(lambda n: tower(n) >= 2) == "unknown"
    assert verdict(lambda n: count(n) <= 3) == "refuted"


def test_nor_can_compute_give_contradictory_premises_an_example():
    zero = by_recursion("zero", lambda: 0, lambda previous, n: previous, compute=lambda n: n + 1)
    with pytest.raises(ProofError, match="No values of the arguments"):
        lemma(lambda p: p.have(zero(0) >= 1, p.given(zero(0) >= 1))).attempt()
