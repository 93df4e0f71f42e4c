import subprocess
import sys
from pathlib import Path

import pytest

import pacspec
from proofs_tests.ledger import pages, summary
from proofs_tests.ledger.cited import CITED
from proofs_tests.ledger.marks import evidence
from proofs_tests.ledger.table import Finding, Row, lines, rows

ROOT = Path(__file__).parents[2]
SHAPE = Finding("s", "shape", "passed", formula=True)


def row(*findings, cited=()):
    return rows({"s": True}, findings, cited)[0]


def test_a_formula_check_is_no_evidence_for_the_guarantee():
    assert row(SHAPE).gap == "no evidence for the guarantee"
    assert row(SHAPE, Finding("s", "audited", "passed")).gap == ""


def test_a_citation_does_not_excuse_an_unchecked_formula():
    assert row(cited={"s"}).gap == "no check of the formula"
    assert row(SHAPE, cited={"s"}).guarantee == ["cited"]


def test_a_skipped_test_shows_as_not_run_and_does_not_count():
    found = row(SHAPE, Finding("s", "exhaustive", "skipped", "d <= 4"))
    assert found.guarantee == ["not run: exhaustive (d <= 4)"]
    assert found.gap


def test_one_failure_spoils_its_kind():
    found = row(Finding("s", "property", "passed"), Finding("s", "property", "failed"))
    assert found.guarantee == ["FAILED: property"]


def _proofs(**uses):
    found = [Finding(name, "proved", "passed", uses=tuple(cited)) for name, cited in uses.items()]
    return {each.name: each.guarantee for each in rows(dict.fromkeys("abc"), found, ())}


def test_a_proof_from_proved_statements_is_proved():
    assert _proofs(a="b", b="c", c="")["a"] == ["proved"]


def test_a_proof_names_the_unproved_statement_at_the_bottom():
    assert _proofs(a="b", b="c")["a"] == ["derived (given c)"]


def test_proofs_in_a_circle_fail():
    assert _proofs(a="b", b="a", c="a") == {
        x: ["FAILED: proved (it rests on itself)"] for x in "abc"
    }


def test_a_partial_proof_does_not_support_another():
    found = [
        Finding("a", "proved", "passed", uses=("b",)),
        Finding("b", "partial", "passed", "d = 2"),
    ]
    assert rows({"a": False}, found, ())[0].guarantee == ["derived (given b)"]


def test_only_the_listed_kinds_are_evidence():
    with pytest.raises(ValueError, match="obvious"):
        evidence("obvious", pacspec.vc.growth)


def test_every_cited_name_is_a_statement():
    assert set(pacspec.catalogue) >= CITED


def test_the_summary_counts_what_is_proved_and_names_what_is_not():
    found = [
        Finding("holdout.risk", "proved", "passed", "any distribution"),
        Finding("occam.risk", "proved", "failed"),
        Finding("vc.risk", "proved", "skipped"),
        Finding("vc.risk", "audited", "passed"),
        Finding("vc.growth", "partial", "passed", "one side"),
    ]
    table = rows(dict.fromkeys(each.name for each in found), found, ())
    said = list(summary.lines(table, pacspec.catalogue, 0, is_full=True))
    assert said[:2] == ["1 of 4 statements are proved:", "    1 for any distribution"]
    assert said[3:6] == [
        "Proved in part (1): vc.growth",
        "Tested, and not proved (1): vc.risk",
        "With no evidence (1): occam.risk",
    ]


def test_a_step_on_paper_is_named_wherever_its_proof_is():
    names = ["strata.lower", "holdout.risk"]
    found = [
        Finding(x, y, "passed", "any distribution") for x in names for y in ("proved", "audited")
    ]
    table, step = rows(dict.fromkeys(names), found, ()), pacspec.strata.lower.on_paper
    _, ledger, course = pages.from_the_run(table).values()
    for text in (ledger, course, "\n".join(lines(table))):
        assert text.count(f"proved (any distribution); argued on paper: {step}") == 1
        assert text.count("argued on paper: ") == 1
    for is_full in (True, False):
        said = " ".join(summary.lines(table, pacspec.catalogue, 0, is_full=is_full))
        assert "For 1 of them" in said
        assert "in strata." in said


def test_each_limit_that_is_computed_from_a_test_names_its_step_on_paper():
    for name, each in pacspec.catalogue.items():
        if name.startswith(("means.", "paired.leave", "strata.", "judges.", "auc.")):
            assert "limit" in each.evidence[0].on_paper, name


def test_the_summary_of_the_shipped_ledger_fits_one_screen():
    recorded = [each for each in pacspec.catalogue.values() if each.evidence]
    table = [
        Row(each.name, [f"{x.kind} ({x.scope})" for x in each.evidence], [], "")
        for each in recorded
    ]
    said = list(summary.lines(table, pacspec.catalogue, 1000, is_full=True))
    assert len(said) <= 23
    assert max(map(len, said)) <= 80


FEW_TESTS = """
import pytest
def test_kept(): pass
def test_other(): pass
@pytest.mark.deep
@pytest.mark.ledger(names=["vc.risk"], kind="exhaustive", scope="slowly")
def test_long(): raise AssertionError
"""


@pytest.mark.deep
@pytest.mark.parametrize(("options", "status"), [([], 1), (["-n", "1"], 1), (["-k", "kept"], 0)])
def test_missing_evidence_fails_a_full_run_only(tmp_path, options, status):
    """A run is full without its deep tests, whose rows it shows as not run."""
    (tmp_path / "pytest.ini").write_text(f"[pytest]\npythonpath = '{ROOT}'\n")
    (tmp_path / "test_few.py").write_text(FEW_TESTS)
    command = [sys.executable, "-m", "pytest", "-p", "proofs_tests.ledger.plugin", "--ledger"]
    done = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == status
    assert ("FAILED occam.risk: no evidence for the guarantee" in done.stdout) == bool(status)
    assert ("not run: exhaustive (slowly)" in done.stdout) == bool(status)
    assert not any(word in done.stdout.splitlines()[-1] for word in ("skipped", "failed"))
