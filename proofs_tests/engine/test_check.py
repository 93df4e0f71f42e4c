"""`check`, whose verdicts are held to mpmath's reading of the very text that was typed."""

import json
import random
import re
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import pairwise

import mpmath
import pytest
import z3
from flint import arb, ctx
from hypothesis import given
from hypothesis import strategies as st

from pacspec import PacspecError
from pacspec.core.numerics.exact import as_fraction
from pacspec.core.numerics.precision import working_precision
from pacspec.logic import check
from pacspec.logic.kernel.models import Model, value
from pacspec.logic.kernel.smt import Query
from pacspec.logic.kernel.terms import equal, lift
from pacspec.logic.search import deciding
from pacspec.logic.search.claims import Problem
from pacspec.logic.tactics.hints import hints
from pacspec.logic.tactics.solvers import z3_answer
from proofs_tests.effort import effort

PROVED = [
    "1 - x <= exp(-x)",
    "x/x >= 1; x != 0",
    "exp(log(x)) == x; x > 0",
    "x/(1 + x) <= log(1 + x) <= x; x > -1",
    "log(1 + x) >= x/2; 0 <= x <= 2.5",
    "(1 - ε)^n ≤ exp(-ε*n); 0 < ε < 1; n ≥ 1",
    "k*exp(-epsilon*n) <= delta; n >= log(k/delta)/epsilon; k >= 1; delta > 0; epsilon > 0",
    "sqrt(a*b) <= (a + b)/2; a >= 0; b >= 0",
    "x*log(x) >= -1/e; x > 0",
    "e**pi > pi**e",
    "ceil(x) < x + 1",
    "log(1 + x) >= x - x**2/2; x >= 0",
    "exp(x) <= 1 + x + x**2; x <= 1",
    "2**n >= n + 1; n >= 1",
    "x < x + 1e-400",
]
TEXTBOOK = [
    "log(1 + x) <= x - x**2/2 + x**3/3; x > -1",
    "log(1 - x) >= -x - x**2; 0 <= x <= 1/2",
    "(1 + x)*log(1 + x) - x >= x**2/(2 + 2*x/3); x >= 0",
    "(1 - x)*log(1 - x) + x >= x**2/2; 0 <= x < 1",
    "exp(x) - 1 - x <= x**2/(2*(1 - x/3)); 0 <= x < 3",
    "(exp(x) + exp(-x))/2 <= exp(x**2/2)",
    "(1 + x)**n >= 1 + n*x; x > -1; n >= 1",
    "(1 + x)**r <= 1 + r*x; x > -1; 0 <= r <= 1",
    "2*exp(-2*n*t**2) <= delta; t >= sqrt(log(2/delta)/(2*n)); n >= 1; 0 < delta < 1",
    "log(x) <= 2*(sqrt(x) - 1); x > 0",
    "log(x) <= a*x - log(a) - 1; x > 0; a > 0",
    "x*exp(-x) <= 1/e",
    "x*y <= x*log(x) - x + exp(y); x > 0",
    "-p*log(p) - (1 - p)*log(1 - p) <= log(2); 0 < p < 1",
    "lg(8) == 3",
]
REFUTED = [
    "sqrt(2*r*log(2*d)/d) < 1; r >= 1; r < d",
    "log(1 + x) >= x/2; 0 <= x <= 2.52",
    "exp(x) > 1 + x",
    "(x - 1234.5)**2 > 0",
    "exp(x) >= 1.0000000001 + x; x != 0",
    "1/3 == 0.3333333333333333",
    "n >= 0",
    "log(1 + x) >= x - x**2/2; x > -1",
    "2**n >= n + 1; n >= 0",
]
UNKNOWN = {
    "x/x >= 1": "no value at x = 0",
    "0*(1/x) == 0": "no value at x = 0",
    "exp(log(x)) == x": "no value",
    "sqrt(x)**2 == x": "no value",
    "(x - 1234.5)/(x - 1234.5) == 1": "no value at x = 2469/2",
    "(x**2 - 2)/(x**2 - 2) == 1": "Neither",
    "1 < 0; exp(x) < x": "contradict",
    "x > 5; x < 0; x > 1": "contradict",
    "x > 1; log(x) > 0": "premise may have no value",
    "((x**20 + 1)**20 + y)**20 >= 0": "Neither",
    "x*x != 1e8000": "Neither",
    "(a + b + c + d + f + g + h + i + j + k)**24 > -1": "Neither",
}


def _checked(line):
    claim, *premises = line.split(";")
    return check(claim, premises)


def _margins(text, point):
    """By how much each comparison of a chain holds, or None if something in it has no value."""

    def real(function):
        def on_reals(*arguments):
            result = function(*arguments)
            if not isinstance(result, mpmath.mpf) or not mpmath.isfinite(result):
                raise ZeroDivisionError
            return result

        return on_reals

    names = {name: real(getattr(mpmath, name)) for name in ("exp", "log", "sqrt", "floor", "ceil")}
    names |= {name: mpmath.mpf(each.numerator) / each.denominator for name, each in point.items()}
    parts = re.split(r"([<>=!]=|[<>])", re.sub(r"\b[\d.]+", r"mpf('\g<0>')", text))
    try:
        sides = [real(eval)(each, names | {"mpf": mpmath.mpf}) for each in parts[::2]]
    except ZeroDivisionError:
        return None
    steps = [b - a for a, b in pairwise(sides)]
    signs = {"<": 1, "<=": 1, ">": -1, ">=": -1}
    return [
        signs[sign] * step if sign in signs else abs(step) * (1 if sign == "!=" else -1)
        for sign, step in zip(parts[1::2], steps, strict=True)
    ]


@pytest.fixture(autouse=True)
def _many_digits():
    with mpmath.workdps(120):
        yield


@pytest.mark.parametrize(
    "line", [*PROVED, *(pytest.param(each, marks=pytest.mark.deep) for each in TEXTBOOK)]
)
def test_true_claims_are_proved(line):
    found = _checked(line)
    assert (found.verdict, found.witness) == ("proved", None)


@pytest.mark.parametrize("line", REFUTED)
def test_false_claims_are_refuted_by_a_witness(line):
    found, (claim, *premises) = _checked(line), line.split(";")
    assert found.verdict == "refuted"
    assert min(_margins(claim, found.witness)) <= 0
    assert all(min(_margins(each, found.witness)) >= 0 for each in premises)


@pytest.mark.parametrize(("line", "reason"), UNKNOWN.items())
def test_what_is_not_settled_is_unknown_with_its_reason(line, reason):
    found = _checked(line)
    assert found.verdict == "unknown"
    assert reason in found.reason


def test_a_variable_is_whole_only_if_named_so():
    assert check("n**2 >= n").verdict == "refuted"
    assert check("2**n >= n + 1", "n >= 0", whole="n").verdict == "proved"
    assert check("n >= 1", "n > 0", whole="n").verdict == "proved"
    assert check("n**2 > 2*n", ["n > 1"], whole=["n"]).witness == {"n": 2}


def test_a_search_that_is_out_of_time_says_so(monkeypatch):
    monkeypatch.setattr(deciding, "_SECONDS", 0)
    found = check("1 - x <= exp(-x)")
    assert found.verdict == "unknown"
    assert "in 0 seconds" in found.reason


def test_a_solver_that_overruns_its_time_is_left_behind(monkeypatch):
    is_over = threading.Event()
    monkeypatch.setattr(z3.Solver, "check", lambda _: is_over.wait(60))
    monkeypatch.setattr(deciding, "_OVERDUE_SECONDS", 0)
    assert "did not answer" in check("0 < 1").reason
    is_over.set()


@pytest.mark.deep
def test_ctrl_c_during_a_query_is_not_taken_for_an_answer(monkeypatch):
    solve, is_over, workers = z3.Solver.check, threading.Event(), []

    def interrupted(solver):
        workers.append(threading.current_thread())
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        is_over.wait(60)
        return solve(solver)

    monkeypatch.setattr(z3.Solver, "check", interrupted)
    with pytest.raises(KeyboardInterrupt):
        check("1 - x <= exp(-x)")
    is_over.set()
    workers[0].join()
    assert len(workers) == 1


@pytest.mark.deep
def test_threads_give_the_verdicts_of_one():
    lines, before = [*PROVED, *REFUTED, *UNKNOWN], ctx.prec
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(_checked, lines)) == list(map(_checked, lines))
    assert ctx.prec == before


def test_a_judgement_is_no_truth_value():
    with pytest.raises(PacspecError, match="neither true nor false"):
        bool(check("1 < 0"))


def _formulas():
    leaves = st.sampled_from(["x", "y", "x", "0", "1", "2", "0.5", "3"])
    shapes = ["({} + {})", "({} - {})", "({} * {})", "({} / {})", "max({}, {})"]
    unary = [
        "exp({})",
        "log({})",
        "sqrt({})",
        "abs({})",
        "floor({})",
        "({})**2",
        "({})**-1",
        "(-{})",
    ]

    def larger(parts):
        two = st.builds(str.format, st.sampled_from(shapes), parts, parts)
        return two | st.builds(str.format, st.sampled_from([*unary, "2**({})"]), parts)

    return st.recursive(leaves, larger, max_leaves=4).filter(
        lambda each: each.count("exp") + each.count("2**") < 2
    )


@st.composite
def _problems(draw):
    """Most random claims are plainly false, so many of these compare a formula with its like."""
    left, other = draw(_formulas()), draw(_formulas())
    near = [
        "{0} + ({1})**2",
        "{0} * {1} / {1}",
        "exp({0}) - 1",
        "{0} + {1} - {1}",
        "abs({0})",
        "{1}",
    ]
    right = draw(st.sampled_from(near)).format(left, other)
    ranges = ["x > 0", "x >= 0", "x >= 1", "y > 0", "x < y", "x != 0", "0 < y < 1", "x <= 2"]
    relation = draw(st.sampled_from(["<=", "<=", "<", "==", "!=", ">="]))
    return f"{left} {relation} {right}", draw(st.lists(st.sampled_from(ranges), max_size=3))


def _exactly_holds(premise, point):
    return eval(premise, dict(point))


@pytest.mark.deep
@effort(70)
@given(_problems())
def test_no_verdict_is_wrong(problem):
    claim, premises = problem
    try:
        found = check(claim, premises)
    except PacspecError:
        assert _margins(claim, {"x": Fraction(3, 7), "y": Fraction(5, 7)}) is None
        return
    hair = mpmath.mpf(10) ** -60
    if found.verdict == "refuted":
        assert all(_exactly_holds(each, found.witness) for each in premises)
        assert min(_margins(claim, found.witness)) < hair
    if found.verdict == "proved":
        # Quarters are exact in binary, so mpmath meets each singularity that they hit.
        generator = random.Random(0)
        for _ in range(150):
            point = {name: Fraction(generator.randint(-12, 12), 4) for name in "xy"}
            if all(_exactly_holds(each, point) for each in premises):
                assert min(_margins(claim, point)) > -hair, point


@effort(40)
@given(_formulas(), st.fractions(-3, 3, max_denominator=4), st.fractions(-3, 3, max_denominator=4))
def test_the_translation_admits_the_value_that_arb_computes(text, x, y):
    """With its variables fixed, a query is never unsatisfiable at the true value; and where the
    term is rational arithmetic, it is unsatisfiable at every other."""
    try:
        problem = Problem(f"{text} <= x + y", [], [])
        point = {problem.variables["x"]: x, problem.variables["y"]: y}
        term = problem.claim.args[0]
        with working_precision(128):
            found = value(term, Model(point))
            ends = (
                (found.lower().fmpq(), found.upper().fmpq())
                if isinstance(found, arb)
                else (found, found)
            )
    except (PacspecError, ValueError):
        return
    low, high = map(as_fraction, ends)
    is_there = (term >= lift(low)) & (term <= lift(high))

    def answer(claim):
        formulas = [claim, *(equal(*pair) for pair in point.items())]
        return z3_answer(Query([*formulas, *(each.claim for each in hints(formulas))]).text)

    assert answer(is_there) != "unsat"
    if not re.search(r"exp|log|floor|2\*\*\(", text):
        assert answer(~is_there) == "unsat"


@effort(100)
@given(st.text("xy012.+-*/()<>=! elogp,≤\x1b", max_size=14))
def test_any_text_gets_a_verdict_or_our_own_error(text):
    try:
        assert check(text).verdict in ("proved", "refuted", "unknown")
    except PacspecError as error:
        assert str(error)  # noqa: PT017


@pytest.mark.parametrize(
    ("words", "status", "fields"),
    [
        (["1 - x <= exp(-x)"], 0, {"verdict": "proved"}),
        (["-x <= abs(x)"], 0, {"verdict": "proved"}),
        (
            ["sqrt(2*r*log(2*d)/d) < 1", "--given", "r >= 1", "--given", "r < d"],
            1,
            {"verdict": "refuted", "witness": {"d": 2, "r": 1}},
        ),
        (["x**2 >= x"], 1, {"witness": {"x": 0.5}}),
        (["3*x != 1"], 1, {"witness": {"x": "1/3"}}),
        (["x/x >= 1"], 3, {"verdict": "unknown"}),
    ],
)
def test_the_command_gives_the_verdict_and_its_status(run, words, status, fields):
    found, output, _ = run("check", *words, "--json")
    assert found == status
    assert json.loads(output).items() >= fields.items()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["x + 1"], "compare formulas"),
        (["x =< 1"], "compare formulas"),
        (["x <"], "lacks a side"),
        (["x < 9**9**9"], "limit"),
        (["__import__('os') < 1"], "Cannot read"),
        (["min(" * 58 + "x" + ",x,x,x,x,x,x,x)" * 58 + " <= x"], "too deeply"),
        (["x < 1", "--whole", "y"], "not a variable"),
        ([" < ".join("x" * 40)], "30 comparisons"),
    ],
)
def test_the_command_names_the_cause_of_bad_input(run, words, cause):
    status, _, errors = run("check", *words)
    assert status == 2
    assert cause in errors
