"""Audits of users' claims: a refutation is exactly true, and a true claim is never refuted."""

import json
import math
from fractions import Fraction
from itertools import product

import joblib
import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pacspec
from pacspec import PacspecError, finite_class, holdout, occam
from pacspec.testing import audit
from pacspec.testing.bound_audit import probabilities, search
from pacspec.testing.bound_audit.formula import AuditedFormula
from pacspec.testing.bound_audit.settings import SETTINGS
from proofs_tests.effort import effort

HALF_HOEFFDING = "errors/n + 0.5*sqrt(log(1/delta)/n)"
TRUE_CLAIMS = [
    ("holdout", "errors/n + sqrt(log(1/delta)/(2*n))"),
    ("holdout", "1 - (1 - min(errors, 1))*delta**(1/n)"),  # attained, at no errors
    ("holdout", "1 - (n - errors)*delta/n"),  # Markov's inequality, attained at n = 1
    ("holdout", holdout.risk),
    ("finite_class", str(finite_class.sample_size.expr)),
    ("finite_class", str(finite_class.sharp_sample_size.expr)),
    ("finite_class", finite_class.sharp_sample_size),
    ("deviation", str(finite_class.deviation.expr)),
    ("deviation", "sqrt(class_size/(4*n*delta))"),  # Chebyshev's
]
RATES = st.sampled_from([Fraction(1, 2**k) for k in range(1, 9)]) | st.fractions(
    Fraction(1, 1000), Fraction(999, 1000), max_denominator=1000
)
CASES = st.fixed_dictionaries(
    {
        "delta": RATES,
        "epsilon": RATES,
        "n": st.integers(1, 40),
        "class_size": st.integers(2, 20) | st.integers(2, 10**40),
    }
)


def within(setting, case):
    return {name: Fraction(case[name]) for name in SETTINGS[setting].variables}


@effort(100)
@given(st.sampled_from(TRUE_CLAIMS), CASES)
def test_a_true_claim_is_never_refuted(claim, case):
    report = audit(*claim, **within(claim[0], case))
    assert report.verdict == "unknown"
    assert report.worst.ratio <= 1


@effort(100)
@given(st.sampled_from(TRUE_CLAIMS), CASES, RATES, st.integers(0, 40), st.integers(-1, 1))
def test_no_lead_however_wrong_convicts_a_true_claim(claim, case, risk, errors, side):
    """Risks at the very breakpoints, which floats cannot tell from their neighbours."""
    name, text = claim
    values = within(name, case)
    reading = AuditedFormula(pacspec.formula(text) if isinstance(text, str) else text)
    errors = Fraction(min(errors, case["n"]))
    limit = reading.above({**values, "errors": errors})
    edges = {"holdout": limit, "deviation": errors / case["n"] + limit}
    edge = edges.get(name, case["epsilon"]) + Fraction(side, 10**25)
    judge = SETTINGS[name].exact(reading, values)
    for each in (risk, min(edge, Fraction(1))):
        assert judge(each)[0] <= case["delta"]


@pytest.mark.deep
@pytest.mark.parametrize(("setting", "claim"), TRUE_CLAIMS, ids=str)
def test_the_whole_search_leaves_a_true_claim_standing(setting, claim):
    assert audit(setting, claim).verdict == "unknown"


def by_enumeration(setting, instance, formula):
    """The failure probability over every sample, with the formula in mpmath."""
    v, p = instance.values, instance.risk
    size = int(v.get("class_size", 1))

    def value(**more):
        numbers = {**v, **more}.items()
        return formula(**{name: mpmath.mpf(x.numerator) / x.denominator for name, x in numbers})

    if setting == "finite_class":
        assert p > v["epsilon"]
        n, size = int(mpmath.ceil(value())), size - 1
    else:
        n = int(v["n"])
    points = {x: p ** sum(x) * (1 - p) ** (size - sum(x)) for x in product((0, 1), repeat=size)}
    if "no two err together" in instance.description:
        points = {x: p if sum(x) else 1 - size * p for x in points if sum(x) <= 1}
    assert sum(points.values()) == 1
    assert min(points.values()) >= 0
    fails = {
        "holdout": lambda k: value(errors=k) < float(p),
        "finite_class": lambda k: k == 0,
        "deviation": lambda k: float(abs(Fraction(k, n) - p)) > value(),
    }[setting]
    return sum(
        math.prod(map(points.get, sample))
        for sample in product(points, repeat=n)
        if any(fails(sum(column)) for column in zip(*sample, strict=True))
    )


@pytest.mark.parametrize(
    ("setting", "text", "fixed"),
    [
        ("holdout", HALF_HOEFFDING, {"n": 2, "delta": 0.05}),
        ("holdout", HALF_HOEFFDING, {"n": 6, "delta": 0.1}),
        ("holdout", "1 - errors/n", {"n": 7}),
        ("holdout", "abs(errors - 3)/4", {"n": 6}),
        ("holdout", "-1", {"n": 3}),
        ("finite_class", "log(1/delta)/epsilon", {"epsilon": 0.3, "delta": 0.25}),
        ("finite_class", "log(1/delta)/epsilon", {"epsilon": 0.6, "delta": 0.31, "class_size": 4}),
        ("deviation", "sqrt(log(1/delta)/(4*n))", {"class_size": 2, "n": (3, 5)}),
        ("deviation", "0", {"class_size": 3, "n": 2}),
    ],
)
def test_a_witness_has_the_failure_probability_that_it_states(setting, text, fixed):
    def formula(**values):
        return eval(text, {"sqrt": mpmath.sqrt, "log": mpmath.log, **values})

    witness = audit(setting, text, **fixed).witness
    assert witness.failure_probability == by_enumeration(setting, witness, formula)
    assert witness.failure_probability > witness.values["delta"]


def test_a_claim_can_hold_at_a_large_size_and_fail_at_a_small_one():
    assert audit("holdout", HALF_HOEFFDING, n=1000, delta=0.05).verdict == "unknown"
    assert audit("holdout", HALF_HOEFFDING, delta=0.05).witness.values["n"] == 1


@pytest.mark.parametrize(
    ("setting", "text", "fixed"),
    [
        ("holdout", "1 - (1 - min(errors, 1))*(1.000001*delta)**(1/n)", {"n": 50}),
        ("holdout", "errors/n + 1.645*sqrt(errors/n*(1 - errors/n)/n)", {"n": (200, 300)}),
        ("finite_class", "0.9999*log(class_size/delta)/epsilon", {}),
        ("finite_class", "(log(class_size)/2 + 9*log(1/delta))/epsilon", {}),
        # True of independent hypotheses only.
        ("finite_class", "log(1 - (1 - delta)**(1/(class_size - 1)))/log(1 - epsilon)", {}),
        ("deviation", "sqrt(log(2/delta)/(2*n))", {}),
    ],
)
def test_a_slightly_false_claim_is_refuted(setting, text, fixed):
    assert audit(setting, text, delta=0.01, **fixed).verdict == "refuted"


def test_floats_that_convict_a_true_claim_are_overruled():
    lost_in_floats = "(1e30 + errors/n + sqrt(log(1/delta)/n)) - 1e30"
    assert audit("holdout", lost_in_floats, n=(1, 5)).verdict == "unknown"


def test_a_size_that_is_exactly_whole_is_not_rounded_past():
    report = audit("finite_class", "lg(1/delta)", class_size=2, epsilon=0.5, delta=1 / 8)
    assert "n = 3." in report.worst.description
    assert 0.999 < report.worst.ratio < 1


def test_where_a_formula_has_no_value_it_is_not_blamed():
    report = audit("holdout", "errors/errors", n=(1, 3), delta=0.05)
    assert (report.verdict, report.undefined) == ("unknown", 3)


@effort(40)
@given(RATES, st.integers(0, 1000))
def test_a_long_probability_is_only_rounded_down(p, times):
    for found, truth in [
        (probabilities.of_all(p, times), p**times),
        (probabilities.of_any(p, times), 1 - (1 - p) ** times),
        (probabilities.of_counts({0}, times, p), (1 - p) ** times),
    ]:
        assert 0 <= truth - found < Fraction(1, 2**1000)


@pytest.mark.parametrize(
    ("text", "extreme", "value", "beyond"),
    [
        # At n = 1 the limit must reach 1 - delta: c = 0.95/sqrt(ln 20) = 0.54887.
        ("errors/n + c*sqrt(log(1/delta)/n)", "least", 0.5489, "0.5488"),
        ("errors/n + sqrt(log(1/delta)/(c*n))", "greatest", 3.319, "3.32"),
        # Below 0.05 it has no value, which is not to survive. 0.05 exp(0.95**2) = 0.12329.
        ("errors/n + sqrt(log(c/delta)/n)", "least", 0.1233, "0.1232"),
    ],
)
def test_the_extreme_constant_survives_and_the_next_is_refuted(text, extreme, value, beyond):
    report = audit("holdout", text, n=1, delta=0.05)
    assert (report.verdict, report.constant.extreme) == ("unknown", extreme)
    assert report.constant.value == value
    assert report.constant.refutation.values["c"] == Fraction(beyond)
    assert report.constant.refutation.ratio > 1


def test_the_constant_of_the_finite_class_theorem_cannot_be_lowered():
    report = audit("finite_class", "c*log(class_size/delta)/epsilon", delta=0.01)
    assert report.constant.value == 1


def test_no_constant_saves_a_formula_of_the_wrong_shape():
    report = audit("holdout", "c*errors/n", n=(1, 3))
    assert (report.verdict, report.constant.value) == ("refuted", None)


def test_a_statement_with_more_arguments_takes_values_for_them():
    assert audit("holdout", occam.risk, class_size=2, n=5).worst.ratio <= Fraction(1, 2)


SPREAD = ("finite_class", "0.999*log(class_size/delta)/epsilon")


def test_threads_give_the_same_report(monkeypatch):
    alone = audit(*SPREAD, delta=0.05)
    monkeypatch.setattr(search, "_BATCH", 7)
    with joblib.parallel_config("threading"):
        assert audit(*SPREAD, delta=0.05, n_jobs=3) == alone


@pytest.mark.deep
def test_processes_give_the_same_report():
    assert audit(*SPREAD, n_jobs=2) == audit(*SPREAD)
    named = ("deviation", finite_class.deviation)
    assert audit(*named, n_jobs=2) == audit(*named)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["hold_out", "1"], "Did you mean holdout"),
        (["holdout", "log(1/detla)"], "Did you mean delta"),
        (["holdout", "errors/N"], "Did you mean n"),
        (["holdout", "a*errors/n + b"], "uses a, b"),
        (["holdout", "epsilon"], "variables are errors, delta, n"),
        (["holdout", "1/(n - n)", "n=3"], "no value anywhere"),
        (["holdout", "abs(c - 1)"], "rises and falls"),
        (["holdout", "1", "errors=3"], "cannot be given"),
        (["holdout", "1", "delta=95"], "0 < delta < 1"),
        (["holdout", "1", "n=2.5"], "whole number"),
        (["holdout", "1", "n=10**9"], "limits are 1 and 10000"),
        (["holdout", "1", "n=9:3"], "least value first"),
        (["holdout", "1", "n=3:"], "name=value"),
        (["holdout", "c", "c=1:2"], "one value"),
        (["holdout", "c", "c=1e200"], "limits"),
        (["holdout", "progress", "progress=1"], "cannot be named"),
        (["holdout", "1", "--jobs", "0"], "n_jobs"),
        (["holdout", "__import__('os')"], "Cannot read"),
        (["deviation", "vc.deviation", "vc=1"], "not a bound for the setting"),
    ],
)
def test_bad_input_is_named(run, words, cause):
    status, output, errors = run("audit", *words)
    assert (status, output) == (2, "")
    assert cause in errors


def test_the_command_prints_a_witness_that_can_be_checked(run):
    status, output, _ = run("audit", "holdout", HALF_HOEFFDING, "n=2", "δ=1/20", "--json")
    found = json.loads(output)
    assert (status, found["verdict"]) == (1, "refuted")
    assert found["witness"]["rationals"] == {
        "delta": "1/20",
        "n": "2",
        "risk": "7/10",
        "failure_probability": "9/100",
    }


def test_the_command_never_says_that_a_claim_holds(run):
    status, output, _ = run("audit", "holdout", "1", "n=3:5", "--json")
    found = json.loads(output)
    assert (status, found["verdict"], found["worst_ratio"]) == (3, "unknown", 0)
    assert found["searched"]["n"] == [3, 4, 5]


LEAVES = ["n", "errors", "delta", "epsilon", "class_size", "c", "0", "1", "-2", "1e300", "1e-400"]
SHAPES = ["({}+{})", "({}-{})", "({}*{})", "({}/{})", "({}**{})", "log({},{})", "binomial({},{})"]
SHAPES += ["sqrt({}-{})", "exp({}*{})", "floor({}/{})", "min({},{})"]
FORMULAS = st.recursive(
    st.sampled_from(LEAVES),
    lambda inner: st.builds(str.format, st.sampled_from(SHAPES), inner, inner),
    max_leaves=6,
)


@effort(100)
@given(st.sampled_from(list(SETTINGS)), FORMULAS, CASES)
def test_any_formula_gets_a_report_or_our_own_error(setting, text, case):
    if setting == "finite_class":
        text = text.replace("(n", "(delta").replace("errors", "epsilon")
    else:
        text = text.replace("epsilon", "n").replace(
            "errors" if setting == "deviation" else "class_size", "n"
        )
    try:
        report = audit(setting, text, **within(setting, case))
    except PacspecError:
        return
    assert 0 <= report.worst.failure_probability <= 1
    assert (report.verdict == "refuted") == (report.worst.ratio > 1)
