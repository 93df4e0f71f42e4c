"""Typed formulas: reading them, and random ones against mpmath and against brute force."""

import contextlib
import math
import pickle
import re
from fractions import Fraction

import flint
import mpmath
import pytest
import sympy
from hypothesis import example, given
from hypothesis import strategies as st

from pacspec import (
    ArgumentError,
    FormulaError,
    NoSolutionError,
    PacspecError,
    PremiseError,
    TooLargeError,
    UndefinedError,
    formula,
)
from pacspec.core.evaluation.arithmetic import evaluate
from pacspec.core.evaluation.intervals import UnboundedError, enclosure
from pacspec.core.inversion.asymptotics import eventual_sign
from pacspec.core.numerics.precision import working_precision
from pacspec.core.syntax.parser import parse_number, parse_term
from proofs_tests.effort import effort
from proofs_tests.engine.oracles import DIGITS, readings, real

N = sympy.Symbol("n")
_ONE = ["log({})", "sqrt({})", "exp(-{})", "abs({})", "(-{})", "({})**2", "({})**-1", "({})**1.5"]
_ONE += ["sinh(1/{})", "cosh(1/{})", "tanh({})"]
_TWO = ["({} + {})", "({} - {})", "({}*{})", "({}/{})", "max({}, {})", "min({}, {})"]


def texts(*more):
    def grow(inner):
        one = st.builds(str.format, st.sampled_from([*_ONE, *more]), inner)
        return one | st.builds(str.format, st.sampled_from(_TWO), inner, inner)

    leaves = st.sampled_from(["n", "n", "log(n)", "(1/n)", "1", "2", "0.3", "7", "40", "pi"])
    return st.recursive(leaves, grow, max_leaves=6)


ROUGH_TEXTS = texts("floor({})", "ceil({})", "2**(-{})", "({})**(1/n)").filter(lambda t: "n" in t)


def by_mpmath(text, n):
    """The same text run by Python over mpmath; None where it has no clear real value."""

    def positive(function):
        return lambda x: function(x) if x > 1e-30 else 1 / 0

    names = {"log": positive(mpmath.log), "sqrt": positive(mpmath.sqrt), "exp": mpmath.exp}
    names |= {"n": real(n), "pi": +mpmath.pi, "real": real}
    names |= {name: getattr(mpmath, name) for name in ("sinh", "cosh", "tanh")}
    exact = re.sub(r"[\d.]+", r"real('\g<0>')", text)
    try:
        value = eval(exact, names)
    except (ZeroDivisionError, TypeError, OverflowError):
        return None
    return value if isinstance(value, mpmath.mpf) and 1e-30 < abs(value) < 1e30 else None


@effort(200)
@given(texts(), st.integers(1, 300))
def test_a_random_formula_is_rounded_up_from_mpmaths_value(text, n):
    with mpmath.workdps(DIGITS):
        try:
            bound = formula(text)
            arguments = dict.fromkeys(bound.arguments, n)
            value = bound(**arguments)
        except (UndefinedError, TooLargeError):
            return
        if (truth := by_mpmath(text, n)) is not None:
            assert real(min(readings(value))) >= truth - 1e-40
            assert value <= truth + 2 * math.ulp(value) + 1e-40


def values_at(term, points):
    for n in points:
        with contextlib.suppress(UndefinedError, TooLargeError):
            yield evaluate(term, {"n": flint.fmpq(n)})


@effort(200)
@given(ROUGH_TEXTS, st.integers(1, 50), st.integers(1, 50))
def test_an_interval_encloses_every_value_inside_it(text, start, width):
    with working_precision(128), contextlib.suppress(UnboundedError, PacspecError):
        term = parse_term(text)
        found = list(values_at(term, range(start, start + width + 1)))
        try:
            low, high = enclosure(term, {}, N)((flint.fmpq(start), flint.fmpq(start + width)))
        except UndefinedError:
            assert not any(flint.arb(value).is_finite() for value in found)
        else:
            assert not any(value < low or value > high for value in found)


@effort(300)
@given(ROUGH_TEXTS, st.sampled_from(["0.01", "1", "9"]), st.sampled_from([16, 256, 65536]))
@example("(abs(n - 40))", "1", 16)
@example("(1/n + n/10**40)", "1", 16)
def test_an_eventual_sign_is_the_sign_from_the_start_on(text, level, start):
    with working_precision(256), contextlib.suppress(PacspecError):
        term = parse_term(f"{text} - {level}")
        if sign := eventual_sign(term, {}, N, start):
            points = [*range(start, start + 30), *(start << k for k in (1, 2, 4, 9, 30, 200))]
            assert not any(sign * value <= 0 for value in values_at(term, points))


@effort(25)
@given(st.integers(1, 9), st.integers(0, 4), st.sampled_from([5, 30, 200]), st.integers(1, 40))
def test_least_n_of_a_humped_formula_is_the_brute_force_one(scale, power, decay, percent):
    bound = formula(f"{scale}*n**{power}*exp(-n/{decay})")
    misses = [n for n in range(1, 12000) if scale * n**power * math.exp(-n / decay) > percent / 100]
    found = bound.solve("n", at_most=Fraction(percent, 100))
    assert (found.value, found.extreme, found.established) == (misses[-1] + 1, "least", True)


@pytest.mark.parametrize(
    ("text", "name", "target", "value", "extreme"),
    [
        ("sqrt(8/n*log(4*(2*n)**10/0.05))", "n", 0.05, 452957, "least"),
        ("log(log(n))/sqrt(n)", "n", 0.01, 57308, "least"),
        ("1/n + max(0, 1 - abs(n - 10**9))", "n", 0.1, 10**9 + 1, "least"),
        ("(n + 1)/n", "n", 1.01, 100, "least"),
        ("ceil(log2(n))", "n", 10, 1024, "greatest"),
        ("ceil(10*x)/10", "x", 0.3, 0.3, "greatest"),
        ("-floor(x)/10", "x", -0.1, 1.0, "least"),
        ("x**2", "x", 4, 2.0, "greatest"),
        ("sqrt(log(x))", "x", 0, 1.0, "greatest"),
        ("log2(1/delta)", "delta", 3, 0.125, "least"),
    ],
)
def test_solving_a_typed_formula(text, name, target, value, extreme):
    found = formula(text).solve(name, at_most=target)
    assert (found.value, found.extreme, found.established) == (value, extreme, True)


def test_an_answer_that_was_not_established_says_how_far_it_was_examined():
    found = formula("max(1/n, 0.01)").solve("n", at_most=0.01)
    assert (found.value, found.established) == (100, False)
    assert "Only n from 1 to" in found.note


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1 + 1/n", "No n from 1 upward"),
        ("1/n + n/10**9", "n from 11 to 99999989 .* not monotone"),
        ("1/n + n/10**90", "not monotone"),
        ("binomial(n/2, 2) + 1", "crosses the target too often"),
    ],
)
def test_a_target_that_does_not_last_has_no_least_n(text, words):
    with pytest.raises(NoSolutionError, match=words):
        formula(text).solve("n", at_most=0.1)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("3**10000", 3**10000),
        ("2^10", 1024),
        ("1/20", Fraction(1, 20)),
        ("1e-400", Fraction(1, 10**400)),
        ("0.1000000000000000000000001", Fraction(10**24 + 1, 10**25)),
        ("10_000", 10000),
        (" −2**2 ", -4),
        ("2**3**2", 512),
        ("sqrt(784)", 28),
    ],
    ids=lambda _: "",
)
def test_a_typed_number_is_exact(text, value):
    assert parse_number("v", text) == flint.fmpq(value.numerator, value.denominator)


@pytest.mark.parametrize(
    "text", ["5%", "0,05", "10,000", "sqrt(2)", "inf", "nan", "0x10", "1j", ""]
)
def test_what_is_not_a_rational_is_refused(text):
    with pytest.raises(FormulaError):
        parse_number("v", text)


@pytest.mark.parametrize(
    ("text", "error", "words"),
    [
        ("__import__('os')", FormulaError, "no meaning"),
        ("exit()", FormulaError, "not a function"),
        ("n.real", FormulaError, "not arithmetic"),
        ("n # 2", FormulaError, "no meaning"),
        ("n // 2", FormulaError, "not arithmetic"),
        ("1if n else 2", FormulaError, "no meaning"),
        ("True", FormulaError, "not arithmetic"),
        ("2n", FormulaError, "each product with"),
        ("sqrt(n", FormulaError, "brackets"),
        ("sqr(n)", FormulaError, "Did you mean sqrt"),
        ("sqrt(n, 2)", FormulaError, "takes 1 argument"),
        ("log(n, *n)", FormulaError, "not arithmetic"),
        ("n!", FormulaError, "write factorial"),
        ("eˣʸ", FormulaError, "with \\*\\* and"),
        ("x²^3", FormulaError, "needs brackets"),
        ("log²(n)", FormulaError, "not arithmetic"),
        ("xᵢ", FormulaError, "subscript"),
        ("sum(i, 1, n)", FormulaError, "low, high"),
        ("sum(n, n, 1, n)", FormulaError, "new name"),
        ("i + sum(i, i, 1, n)", FormulaError, "both the index"),
        ("sum(i, i, 3, 1)", UndefinedError, "wrong order"),
        ("sum(i, i, 1, 10**9)", TooLargeError, "terms"),
        ("sum(sum(i*j, j, 1, 9999), i, 1, 9999)", TooLargeError, "terms"),
        (sympy.sin(N), FormulaError, "sin is not a function"),
        (sympy.I * N, FormulaError, "I is not a real"),
        (N + sympy.Symbol("n", positive=True), FormulaError, "the same name"),
        (N > 1, ArgumentError, "text or a sympy expression"),
        ("n + 1/0", UndefinedError, "divides by zero"),
        ("9**9**9", TooLargeError, "limit"),
        ("max(n, 9**9**9**9)", TooLargeError, "limit"),
        ("1e999999999", TooLargeError, "limit"),
        ("binomial(10**9, 10**8)", TooLargeError, "limit"),
        ("-" * 100 + "n", TooLargeError, "nests"),
        ("n+" * 2000 + "n", TooLargeError, "characters"),
    ],
    ids=lambda _: "",
)
def test_what_is_not_a_formula_is_refused(text, error, words):
    with pytest.raises(error, match=words):
        formula(text)


@pytest.mark.parametrize(
    "text",
    ["x/x", "0*log(x)", "sqrt(x - 1)**2", "exp(log(x))", "(1/x)**0", "1/(log(4 + x) - 2*log(2))"],
)
def test_a_formula_is_not_simplified_into_having_a_value(text):
    with pytest.raises(UndefinedError):
        formula(text)(x=0)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("eˣ", math.exp(3)),
        ("2*x² + 2⁻ˣ⁺¹", 18.25),
        ("-x¹⁰", -59049),
        ("sum(1/i, i, 1, x)", 11 / 6),
        ("sum(i, i, 4, x)", 0),
        ("Sum(sum(i*j, j, 1, i), (i, 1, x))", 25),
        ("sum(binomial(10**9, i), i, 0, x)", sum(math.comb(10**9, i) for i in range(4))),
        ("factorial(x + 2)", 120),
        ("kl(1/x, 1/2)", math.log(2 / 3) / 3 + 2 * math.log(4 / 3) / 3),
        ("log(cosh(1000*x)) + log(-sinh(-1000*x))", 6000 - 2 * math.log(2)),
        ("coth(x) + 2*sech(x) + 3*csch(x)", (math.cosh(3) + 3) / math.sinh(3) + 2 / math.cosh(3)),
        (
            "asinh(-x) + 2*acosh(x) + atanh(1/x)",
            2 * math.acosh(3) - math.asinh(3) + math.log(2) / 2,
        ),
    ],
)
def test_each_function_has_its_value_from_text_from_sympy_and_on_a_grid(text, value):
    for bound in (formula(text), formula(parse_term(text))):
        assert bound(x=3) == pytest.approx(value, rel=1e-14)
        assert bound.grid(x=[3]) == pytest.approx([value], rel=1e-12)


def test_lambda_is_a_name():
    bound = formula("lambda*λ")
    assert (bound.arguments, bound(λ=3), bound(**{"lambda": 3})) == (("lambda",), 9, 9)
    assert bound.solve("lambda", at_most=4).value == 2


def test_a_sympy_expression_is_read_with_its_floats_as_decimals():
    x, i = sympy.symbols("x i", positive=True)
    bound = pickle.loads(pickle.dumps(formula(sympy.ceiling(0.1 * x * sympy.binomial(N, 2)))))
    assert bound(x=10, n=200) == 19900
    total = formula(sympy.Sum(x * i, (i, 1, N)))
    assert total.solve("n", at_most=5050, x=1).value == 100
    assert total.term(x=sympy.Symbol("i"), n=3).doit() == 6 * sympy.Symbol("i")


def test_reserved_names_keep_their_ranges():
    with pytest.raises(PremiseError, match="delta is 95"):
        formula("log(1/δ)")(delta=95)
    assert formula("2*x")(x=-1.5) == -3


@effort(200)
@given(st.text("nx e.1290+-*/^(),_jlogsqrtmaifδ\n\0'", max_size=14))
def test_any_text_ends_in_a_value_or_in_our_own_error(text):
    with contextlib.suppress(PacspecError):
        bound = formula(text)
        assert not math.isnan(bound(**dict.fromkeys(bound.arguments, 2)))
