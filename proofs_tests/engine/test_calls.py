"""`verify` holds a bound to every call that it accepts, and to the trends that it declares."""

import pytest

from pacspec import holdout
from pacspec.authoring import Count, Expression, Positive, Rate, log, upper_bound
from pacspec.logic import (
    POINTS,
    equal,
    every,
    indicator,
    lift,
    on_average,
    proves,
    total,
    verify,
    z,
)
from pacspec.logic import log as ln
from pacspec.logic.tactics.calls import uncovered_calls


def _bound(claim, **options):
    @upper_bound("risk", claim=claim, **options)
    def rule(*, size: Count, n: Count, scale: Positive) -> Expression:
        """A bound whose claim the test writes."""
        return scale * size / n

    return rule


def _assuming(premises):
    def claim(s):
        m, f = s.whole("m"), s.function("f(i)")
        for each in premises(s, m, f):
            s.given(each)
        return s.scale * s.size / s.n <= s.bound()

    return claim


def _after(declare):
    return lambda s: [declare(s), s.bound() >= 0][1]


@pytest.mark.parametrize(
    "premises",
    [
        lambda s, m, f: [s.size <= 1],
        lambda s, m, f: [~equal(s.n, 37)],
        lambda s, m, f: [s.bound() < 1],
        lambda s, m, f: [(m >= 1) & (s.size <= s.n)],
        lambda s, m, f: [s.size <= m, m <= 1],
        lambda s, m, f: [s.size <= m, m <= 10**12],
        lambda s, m, f: [equal(s.n, m), ~equal(m, 37)],
        lambda s, m, f: [equal(s.n, 2 * m)],
        lambda s, m, f: [m < s.size - 1],
        lambda s, m, f: [m + s.size <= s.n],
        lambda s, m, f: [ln(s.size) <= m, m <= 5],
        lambda s, m, f: [s.scale <= f(0), f(0) <= 1],
        lambda s, m, f: [every(s.size, lambda h: h + f(h) ** 2 < 1)],
        lambda s, m, f: [every(s.size, lambda h: f(h) >= 1), total(s.size, f) <= 5],
        lambda s, m, f: [every(POINTS, lambda x: f(x) <= 1), on_average(f) >= s.scale],
    ],
)
def test_a_premise_that_rules_out_a_call_is_found(premises):
    assert "does not cover every call" in uncovered_calls(_bound(_assuming(premises)))


@pytest.mark.parametrize(
    "premises",
    [
        lambda s, m, f: [s.size >= 1, s.size <= s.n],
        lambda s, m, f: [m < s.size, s.n >= s.size + m],
        lambda s, m, f: [m >= s.bound()],
        lambda s, m, f: [every(s.size, lambda h: f(h) >= 0), equal(total(s.size, f), 1)],
    ],
)
def test_one_that_rules_out_none_is_accepted(premises):
    assert uncovered_calls(_bound(_assuming(premises), given=["size <= n"])) == ""


@pytest.mark.parametrize(
    ("claim", "said"),
    [
        (_after(lambda s: s.let("size", lift(1))), "replaces the argument size by 1"),
        (_after(lambda s: s.let("size", s.n)), "only by a quantity of the data"),
        (_after(lambda s: s.let("size", s.function("f(i)")(0))), "only by a quantity of the data"),
        (_after(lambda s: s.let("n", 1000 * s.n)), "name of the argument n"),
        (_after(lambda s: s.function("scale(i)")), "name of the argument scale"),
        (_after(lambda s: s.whole("n", 100, at_least=100)), "It assumes"),
        (_after(lambda s: s.whole("scale", at_least=1)), "scale a whole number"),
        (_after(lambda s: s.index("size", s.n)), "assumes size < n"),
        (_after(lambda s: s.arguments(holdout.risk) and s.given(s.errors >= 2)), "at n = 1"),
        (lambda s: s.bound(n=2 * s.n) >= 0, "replaces the argument n"),
        (lambda s: s.bound(n=s.whole("m")) >= s.n, "name of the argument n"),
        (lambda s: (s.size <= 1) >> (s.bound() >= 0), "assumes size ≤ 1"),
        (lambda s: (s.bound() >= 0) | (s.size > 1), "It assumes"),
    ],
)
def test_an_argument_cannot_be_captured_or_assumed_away(claim, said):
    assert said in uncovered_calls(_bound(claim))


def _result(bound):
    (result,) = verify(proves(bound)(lambda p: [])).results
    return result


def test_verify_does_not_call_such_a_bound_proved_until_the_premise_is_its_own():
    claim = _assuming(lambda s, m, f: [s.size <= 1])
    assert _result(_bound(claim)).verdict == "unknown"
    assert _result(_bound(claim, given=["size <= 1"])).verdict == "proved"


def test_verify_names_an_argument_that_the_data_decide():
    def claim(s):
        count = total(1, lambda i: indicator(s.function("f(x)")(z(i)) > 0)) ** 2 + 1
        return s.scale * count / s.n <= s.bound(size=count)

    assert "must compute size from the data" in _result(_bound(claim)).reason


def _trend_result(formula, **trend):
    @upper_bound("risk", claim=lambda s: s.formula(s.statement) <= s.bound(), **trend)
    def rule(*, n: Count, delta: Rate) -> Expression:
        """A bound whose formula the test writes."""
        return formula(n, delta)

    return _result(rule)


@pytest.mark.parametrize(
    ("formula", "trend", "said"),
    [
        (lambda n, delta: log(n) / n, {"falls": ["n"]}, "falls with n, but it is 0"),
        (lambda n, delta: 1 / n + n / 10**9, {"falls": ["n"]}, "falls with n, but"),
        (lambda n, delta: delta * (1 - delta), {"rises": ["delta"]}, "rises with delta, but"),
        (lambda n, delta: 1 / n, {"falls": ["m"]}, "no argument"),
    ],
)
def test_a_false_trend_is_refuted(formula, trend, said):
    result = _trend_result(formula, **trend)
    assert result.verdict == "refuted"
    assert said in result.reason


def test_verify_says_whether_a_trend_is_proved_or_only_tested():
    proved = _trend_result(lambda n, delta: log(1 / delta) / n, falls=["n", "delta"]).reason
    assert "falls with n is proved" in proved
    assert "falls with delta is proved" in proved
    beyond_the_search = _trend_result(lambda n, delta: 1 / n + n / 10**100, falls=["n"]).reason
    assert "falls with n is tested, and not proved" in beyond_the_search
