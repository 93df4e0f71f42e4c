"""A proof is held to its statement's claim, and `verify` claims no more than was shown."""

import json
import runpy
from pathlib import Path

import pytest

import pacspec
from pacspec import ArgumentError, finite_class, holdout, vc
from pacspec.authoring import Count, Expression, theorem, upper_bound
from pacspec.logic import (
    ProofError,
    assume,
    axioms,
    equal,
    lemma,
    log,
    printed_claim,
    proves,
    verify,
)

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "my_theorem.py"


@theorem()
def squares_grow(s):
    """A whole number is at most its square, and at least 0."""
    n = s.whole("n")
    return (n <= n**2) & (n >= 0)


def by_cases(p):
    return p.have((p.n <= 0) | (p.n >= 1))


def _only(*sources):
    (result,) = verify(*sources).results
    return result


@pytest.mark.parametrize(
    "statement",
    [
        pacspec.finite_class.sample_size,
        *[pytest.param(x, marks=pytest.mark.deep) for x in (vc.optimal_sample_size, holdout.risk)],
    ],
)
def test_a_proof_of_something_else_is_no_proof(statement):
    with pytest.raises(ProofError, match="conclusion of the proof"):
        proves(statement)(lambda p: p.have(p.delta <= p.delta)).attempt()


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda p: p.given(p.goal), "cannot add a premise"),
        (lambda p: p.real("x"), "cannot add the symbol"),
        (lambda p: assume(p.goal), "not a premise"),
        (lambda p: p.goal, "must be a fact"),
    ],
)
def test_a_proof_cannot_choose_its_premises(write, message):
    with pytest.raises(ProofError, match=message):
        proves(holdout.risk)(write).attempt()


def test_citing_a_statement_needs_its_premises():
    @lemma
    def without_enough_examples(p):
        p.arguments(finite_class.sample_size)
        p.whole("n"), p.function("wrong(h, x)")
        return p.use(finite_class.sample_size)

    assert "does not follow" in _only(without_enough_examples).reason


def test_a_proof_that_cites_its_own_statement_is_not_accepted():
    result = _only(proves(squares_grow)(lambda p: p.use(squares_grow)))
    assert (result.verdict, result.reason) == ("unknown", "Its proof rests on itself.")


def test_a_step_from_an_unproved_statement_of_ones_own_is_not_accepted():
    @lemma
    def at_three(p):
        return p.use(squares_grow, n=3)

    assert "squares_grow, which is not proved" in _only(at_three).reason
    assert verify(at_three, proves(squares_grow)(by_cases)).verdict == "proved"


def test_a_step_from_a_statement_that_is_only_cited_is_named():
    @theorem()
    def again(s):
        """Hanneke's theorem."""
        s.statement = vc.optimal_sample_size
        conclusion = vc.optimal_sample_size.claim(s)
        s.statement = again
        return conclusion

    result = _only(proves(again)(lambda p: p.use(vc.optimal_sample_size)))
    assert result.given == ("vc.optimal_sample_size",)
    assert "does not prove" in result.reason


@pytest.mark.parametrize("part", [{"side": 1}, {"case": lambda s: s.given(equal(s.n, 1))}])
def test_a_part_is_not_the_whole(part):
    result = _only(proves(squares_grow, partial="the easy part", **part)(lambda p: []))
    assert (result.verdict, result.reason) == ("unknown", "Only a part is proved: the easy part.")
    with pytest.raises(ProofError, match="partial="):
        proves(squares_grow, **part)


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        (lambda s: s.n >= 0, "never uses s.bound"),
        (lambda s: s.bound() <= s.bound(), "every mutant"),
    ],
)
def test_a_claim_must_depend_on_its_bound(claim, message):
    @upper_bound("risk", claim=claim)
    def anything(*, n: Count) -> Expression:
        """Nothing at all."""
        return 1 / n

    result = _only(proves(anything)(lambda p: []))
    assert result.verdict == "unknown"
    assert message in result.reason


@pytest.mark.parametrize(
    ("step", "said"),
    [
        (lambda x: log(x) <= x, "may be undefined: show that 0 < x."),
        (lambda x: x <= x**2, "It does not follow, as it is false at x = "),
        (lambda x: log(1 + x**2) <= x**2, "from its reasons. No counterexample was found."),
    ],
)
def test_a_failed_step_gives_its_line_and_what_it_lacks(step, said):
    reason = _only(lemma(lambda p: p.have(step(p.real("x"))))).reason
    assert said in reason
    assert f"{Path(__file__).name}:" in reason


def test_a_printed_claim_shows_which_symbols_are_whole():
    assert "for all real δ ∈ (0, 1); whole n ≥ 1" in printed_claim(holdout.risk)
    assert printed_claim(squares_grow).startswith("for all whole n")


def test_a_verification_is_true_only_if_it_is_proved():
    proved, refuted = (
        verify(proves(squares_grow)(by_cases)),
        verify(theorem()(lambda s: s.real("x") > 1)),
    )
    assert all([proved, proved.verdict, proved.results[0]])
    assert not any([refuted, refuted.verdict, refuted.results[0]])


def test_there_must_be_something_to_verify():
    with pytest.raises(ArgumentError, match="nothing to verify"):
        verify(json)


def test_the_example_is_short_and_is_proved():
    assert len(EXAMPLE.read_text("utf-8").splitlines()) < 30
    assert verify(runpy.run_path(str(EXAMPLE))["by_the_union_bound"]).verdict == "proved"


@pytest.mark.parametrize(
    ("old", "new", "verdict", "status"),
    [
        ("", "", "proved", 0),
        ("return (3 +", "return (2 +", "refuted", 1),
        ("@proves(rule_of_three)", "", "unknown", 3),
    ],
)
def test_the_command_gives_its_verdict(run, tmp_path, old, new, verdict, status):
    (file := tmp_path / "holdout.py").write_text(EXAMPLE.read_text("utf-8").replace(old, new))
    found, output, _ = run("verify", str(file), "--json")
    answer = json.loads(output)
    assert (found, answer["verdict"], answer["solvers"]) == (status, verdict, ["z3", "cvc5"])


@pytest.mark.parametrize("path", sorted(EXAMPLE.parent.glob("theorems/*.py")), ids=lambda x: x.stem)
def test_the_other_examples_are_proved(run, path):
    assert run("verify", str(path))[0] == 0


def test_a_named_comparison_is_not_printed_as_part_of_a_chain():
    @theorem()
    def named(s):
        """A claim to print."""
        a, b = s.real("a"), s.real("b")
        return (s.let("low", a <= 0) & (b > 0)) & ~(a < b)

    assert printed_claim(named).endswith("then low and b > 0 and ¬(a < b)")


def test_a_misused_rule_gives_its_line():
    @lemma
    def misused(p):
        return axioms.unfolds(p.real("x"))

    assert f"{__file__}:" in verify(misused).results[0].reason
