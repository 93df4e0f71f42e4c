"""Rounding, exact ties, binomials, and what counts as a number."""

import math
from decimal import Decimal
from fractions import Fraction

import flint
import numpy as np
import pytest
import sympy
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st
from scipy import special

from pacspec import (
    ArgumentError,
    PremiseError,
    TooLargeError,
    conjunctions,
    finite_class,
    formula,
    holdout,
    linear,
    networks,
    occam,
    rademacher,
    vc,
)
from pacspec.core.numerics.areas import least_passing
from pacspec.core.numerics.exact import float_above, float_below
from pacspec.core.numerics.precision import working_precision
from pacspec.core.special import binomial, binomial_sum
from proofs_tests.effort import effort
from proofs_tests.engine.oracles import readings


@given(st.fractions() | st.floats(-1e300, 1e300).flatmap(lambda x: st.sampled_from(readings(x))))
def test_rounding_gives_the_nearest_float_that_is_safe_both_as_stored_and_as_printed(exact):
    value = flint.fmpq(exact.numerator, exact.denominator)
    above, below = float_above(value), float_below(value)
    assert min(readings(math.nextafter(above, -math.inf))) < exact <= min(readings(above))
    assert max(readings(math.nextafter(below, math.inf))) > exact >= max(readings(below))


@effort(20)
@given(st.sampled_from([(1, 2), (2, 3), (9, 10), (53, 59)]), st.integers(1, 60))
def test_an_exact_tie_is_not_rounded_up_and_a_near_tie_is(survival, n):
    epsilon, delta = 1 - Fraction(*survival), Fraction(*survival) ** n
    hair = delta / 10**200
    sizes = [
        finite_class.sharp_sample_size(class_size=2, epsilon=epsilon, delta=each)
        for each in (delta + hair, delta, delta - hair)
    ]
    assert sizes == [n, n, n + 1]


def test_ties_behind_maxima_floors_roots_and_tails():
    assert vc.sample_size(vc=13, epsilon=Fraction(13, 64), delta=0.5) == 8 * 64 * 6
    assert vc.finite_class_dimension(class_size=2**10000) == 10000
    assert vc.finite_class_dimension(class_size=2**10000 - 1) == 9999
    assert networks.necessary_hidden_units(d=5) == 1
    assert holdout.risk(errors=1, n=3, delta=0.5) == 0.5
    assert rademacher.massart(vector_norm=1, class_size=1, n=5) == 0
    assert formula("ceil(log2(6) - log2(3)) + floor(sqrt(2)*sqrt(8))")() == 5


def test_a_tie_that_cannot_be_decided_falls_on_the_safe_side():
    assert vc.finite_class_dimension(class_size=2**200000 - 1) == 200000
    assert formula("ceil(log(exp(x)))")(x=3) == 4


@effort(40)
@given(st.integers(4200, 6000), st.integers(0, 6100))
def test_binomial_balls_contain_the_exact_integers(n, k):
    term = total = 1
    for i in range(min(k, n)):
        term = term * (n - i) // (i + 1)
        total += term
    with working_precision(128):
        found = binomial_sum.value(k, n), binomial.value(n, k)
    with working_precision(8000):
        for value, exact in zip(found, (total, math.comb(n, k)), strict=True):
            assert flint.arb(value).contains(flint.arb(exact))
            assert flint.arb(value).rad() * 10**20 <= exact


@pytest.mark.parametrize("delta", [1e-30, 0.05, 0.6, 0.999])
@pytest.mark.parametrize(("errors", "n"), [(10**4, 10**5), (10**5, 10**9), (10**6 - 40, 10**6)])
def test_large_holdouts_agree_with_scipy(errors, n, delta):
    expected = special.betainccinv(errors + 1, n - errors, delta)
    assert holdout.risk(errors=errors, n=n, delta=delta) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize(
    "tenth",
    [0.1, Fraction(1, 10), Decimal("0.1"), np.float32(0.1), np.float64(0.1), sympy.S(1) / 10],
)
def test_a_float_means_its_shortest_decimal(tenth):
    assert formula("ceil(10*x) + floor(10*x)")(x=tenth) == 2


@pytest.mark.parametrize("thousand", [np.int16(1000), 1e3, Fraction(1000), sympy.Integer(1000)])
def test_a_whole_number_of_any_type_is_a_count(thousand):
    assert vc.growth(vc=2, n=thousand) == 500501


@pytest.mark.parametrize(
    ("changes", "error", "words"),
    [
        ({"delta": 95}, PremiseError, "'0 < delta < 1', but delta is 95"),
        ({"delta": 1}, PremiseError, "delta is 1"),
        ({"delta": 0.0}, PremiseError, "delta is 0"),
        ({"delta": math.nan}, PremiseError, "finite"),
        ({"delta": math.inf}, PremiseError, "finite"),
        ({"delta": 10**5000}, PremiseError, r"about 1.00000e\+5000"),
        ({"n": 10.5}, PremiseError, "whole number >= 1', but n is 10.5"),
        ({"errors": -1}, PremiseError, "errors is -1"),
        ({"errors": 101}, PremiseError, "'errors <= n', but errors is 101 and n is 100"),
        ({"n": True}, ArgumentError, "bool"),
        ({"n": "100"}, ArgumentError, "str"),
        ({"n": np.array([100])}, ArgumentError, "ndarray"),
        ({"n": 1j}, ArgumentError, "complex"),
        ({"detla": 0.05}, ArgumentError, "Did you mean delta"),
        ({"n": 10**2000}, TooLargeError, "limit"),
        ({"class_size": 1 << 4_000_000}, TooLargeError, "limit"),
        ({"delta": Decimal("1e-999999999")}, TooLargeError, "limit"),
    ],
    ids=lambda _: "",
)
def test_a_bad_argument_is_named_with_its_value(changes, error, words):
    with pytest.raises(error, match=words):
        occam.risk(**{"errors": 0, "n": 100, "class_size": 2, "delta": 0.05} | changes)


def test_arguments_must_all_be_given_and_by_name():
    with pytest.raises(ArgumentError, match="needs a value for n"):
        vc.growth(vc=1)
    with pytest.raises(ArgumentError, match="by name"):
        vc.growth(1, 2)


@pytest.mark.parametrize(
    "call",
    [
        lambda: formula(5),
        lambda: vc.growth.solve(None, at_most=9, vc=1, n=1),
        lambda: vc.growth.term(vc="exit()", n=1),
    ],
)
def test_an_argument_of_the_wrong_kind_is_our_own_error(call):
    with pytest.raises(ArgumentError):
        call()


def test_a_result_past_the_limit_is_refused():
    assert conjunctions.class_size(d=10**5) == 3 ** (10**5) + 1
    with pytest.raises(TooLargeError, match="1,000,000 digits"):
        conjunctions.class_size(d=10**9)
    with pytest.raises(TooLargeError, match="too many digits"):
        vc.growth(vc=10**5, n=10**9)


def test_a_vacuous_bound_is_returned_as_it_is_and_labelled():
    loose = finite_class.failure_probability.evaluate(class_size=1000, epsilon=0.1, n=10)
    assert (round(loose.value), loose.vacuous) == (368, True)
    assert not finite_class.failure_probability.evaluate(
        class_size=1000, epsilon=0.1, n=100
    ).vacuous
    assert holdout.risk.evaluate(errors=5, n=5, delta=0.05).vacuous
    arguments = {"radius": 2, "data_norm": 1, "c": 3, "delta": 0.05}
    assert linear.l2_excess_risk.evaluate(n=40, **arguments).vacuous
    assert not linear.l2_excess_risk.evaluate(n=50, **arguments).vacuous


def test_a_bound_beyond_the_floats_is_still_an_upper_bound():
    huge = finite_class.failure_probability.evaluate(class_size=10**400, epsilon=0.5, n=2)
    assert (huge.value, huge.vacuous, huge.overflow) == (math.inf, True, "3.6787944117144233e+399")
    scaled = rademacher.expected_gap.evaluate(expected_rademacher=0, c=10**400, n=99, delta=0.05)
    assert (scaled.value, scaled.vacuous) == (math.inf, False)
    assert finite_class.failure_probability(class_size=2, epsilon=0.5, n=10**30) == math.ulp(0)


@pytest.mark.parametrize("guess", [0.1, 0.25, 0.5, 0.75, 0.9])
def test_a_search_passes_a_lead_of_exactly_zero_by_one_step(guess):
    half, span = fmpq(1, 2), (fmpq(0), fmpq(1))
    found = least_passing(lambda x: float(x - half), lambda x: x > half, span, guess, spread=1.0)
    assert found == 0.501
