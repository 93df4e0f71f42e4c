"""`check` on the textbook's steps, on bounds by name, and on claims that are nearly true."""

import csv
from fractions import Fraction
from pathlib import Path

import mpmath
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from pacspec import ArgumentError, FormulaError, ProofError, concentration
from pacspec.logic import assume, check, exp, floor, lift, log, sqrt, symbol
from pacspec.logic.kernel import calculus
from pacspec.logic.search import deciding
from pacspec.logic.tactics.solvers import checker
from proofs_tests.effort import effort

with Path(__file__).with_name("claims.tsv").open() as file:
    ROWS = list(csv.DictReader(file, delimiter="\t"))
VERDICTS = {"true": "proved", "false": "refuted", "open": "unknown"}
"""An open claim is true, and beyond the search."""
QUICK = (
    "(1-2*g)",
    "Sum(6",
    "log(1-p+p*exp(h))",
    "2**n",
    "rademacher.",
    "M <=",
)


@pytest.mark.parametrize(
    "row",
    [
        pytest.param(
            x, id=x["claim"], marks=[] if x["claim"].startswith(QUICK) else pytest.mark.deep
        )
        for x in ROWS
    ],
)
def test_the_verdict(row):
    given, whole = (
        [*filter(None, row[k].split(mark))] for k, mark in (("premises", ";"), ("whole", ","))
    )
    assert check(row["claim"], given, whole=whole).verdict == VERDICTS[row["truth"]]


def test_a_further_premise_does_not_lose_a_proof(monkeypatch):
    """Here the search is made to fail on any problem that has the extra premise or a count."""
    facts = deciding._Search._facts

    def distracted(search):
        is_plain = len(search._premises) == 1 and not any(x.is_whole for x in search._names)
        return facts(search) if is_plain else None

    monkeypatch.setattr(deciding._Search, "_facts", distracted)
    assert check("log(m) <= m - 1", ["m >= 1", "m <= 50"], whole="m").verdict == "proved"
    assert check("m**2 >= m", ["m >= 0", "m <= 50"], whole="m").verdict == "unknown"


def test_a_claim_may_be_in_sympy():
    x = sympy.Symbol("x")
    assert check(sympy.log(1 + x) <= x, x > -1).verdict == "proved"
    conditions = [p.condition for p in concentration.hoeffding.premises if p.condition is not None]
    assert check(concentration.hoeffding.expr > 0, conditions).verdict == "proved"
    with pytest.raises(ArgumentError, match="decided itself"):
        check(sympy.Integer(1) < 2)


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        ("vc.growth(m=3) > 0", "no argument m"),
        ("vc.growth(n=x/2) > 0", "must be a whole number"),
        ("x₁ > 0", "subscript"),
    ],
)
def test_a_misread_claim_is_refused(claim, cause):
    with pytest.raises((ArgumentError, FormulaError), match=cause):
        check(claim)


def test_a_superscript_is_a_power():
    assert check("eˣ >= 1 + x").verdict == "proved"


@pytest.mark.deep
@effort(4)
@given(
    st.sampled_from(
        ["exp(x)", "log(1+x)", "x*log(1+x)", "cosh(x)", "(1+x)**x", "tanh(x)", "sqrt(1+x)"]
    ),
    st.integers(1, 4),
    st.sampled_from(["<=", ">="]),
    st.sampled_from(["1", "1", "999/1000", "1001/1000"]),
    st.sampled_from([(0, 1), (-0.5, 0), (-0.5, 2), (0, 30)]),
)
def test_no_verdict_on_a_taylor_polynomial_is_wrong(text, degree, relation, factor, ends):
    x, function = sympy.Symbol("x"), sympy.sympify(text)
    *start, last = [
        function.diff(x, k).subs(x, 0) * x**k / sympy.factorial(k) for k in range(degree + 1)
    ]
    polynomial = sum(start) + sympy.Rational(factor) * last
    found = check(f"{text} {relation} {polynomial}", f"{ends[0]} <= x <= {ends[1]}")
    room = sympy.lambdify(x, (polynomial - function) * (1 if relation == "<=" else -1), "mpmath")
    with mpmath.workdps(60):
        if found.verdict == "refuted":
            assert (
                room(mpmath.mpf(found.witness["x"].numerator) / found.witness["x"].denominator) < 0
            )
        elif found.verdict == "proved":
            near = [mpmath.mpf(end) / 2**k for end in ends for k in range(30)]
            assert min(map(room, [*mpmath.linspace(*ends, 200), *near])) > -1e-55


X, T = symbol("x"), symbol("t")


@pytest.mark.parametrize("f", [X**3 * exp(2 * X), log(1 + X**2) / X, X**X, sqrt(X) * 2**X])
def test_the_kernels_derivative_is_the_slope(f):
    from pacspec.core.numerics.precision import working_precision
    from pacspec.logic.kernel.models import Model, value

    at, step = Fraction(7, 5), Fraction(1, 10**15)
    with working_precision(256):
        low, high = (value(f, Model({X: each})) for each in (at, at + step))
        slope = value(calculus.derivative(f, X, []), Model({X: at}))
        assert abs(float((high - low) * 10**15 - slope)) < 1e-10


@pytest.mark.parametrize(
    ("f", "x", "assumed"),
    [
        pytest.param(-1 / T, T, (), id="across a pole"),
        pytest.param(-floor(T), T, (), id="over steps"),
        pytest.param(-(T**2), T, (T <= 0,), id="with more assumed of the variable"),
        pytest.param(-(T**2), X, (X <= 0,), id="in another variable"),
    ],
)
def test_a_function_that_falls_is_not_shown_to_rise(f, x, assumed):
    def attempt():
        ends = lift(-1), lift(2)
        fact = checker().deduce(calculus.rises(f, x, *ends), [*map(assume, assumed)])
        return calculus.by_mean_value(fact, f, x, *ends)

    with pytest.raises(ProofError):
        attempt()


@pytest.mark.parametrize("f", [0 * T, -1 / T], ids=["a constant", "across a pole"])
def test_a_function_is_not_shown_to_rise_strictly(f):
    with pytest.raises(ProofError):
        checker().deduce(calculus.rises(f, T, lift(-1), lift(2), strictly=True), [])


def test_the_strict_rule_needs_the_strict_slope():
    ends = lift(-1), lift(2)
    flat = checker().deduce(calculus.rises(0 * T, T, *ends), [])
    with pytest.raises(ProofError):
        calculus.by_mean_value(flat, 0 * T, T, *ends, strictly=True)
