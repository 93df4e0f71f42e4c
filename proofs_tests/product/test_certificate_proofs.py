"""A certificate rests only on proved statements, and says what each proof covers."""

import pytest

from pacimpl import Certificate
from pacimpl.certificates.claims import limits
from pacspec import catalogue
from pacspec.core.statements import evidence
from pacspec.logic import covers
from proofs_tests.discovery import arguments
from proofs_tests.product.stored_certificates import CURRENT

PROOFS = {each.statement.name: each for each in arguments() if each.statement}


@pytest.mark.parametrize("name", sorted({x for kind in limits.KINDS.values() for x in kind}))
def test_each_limit_has_a_whole_proof_for_any_distribution(name):
    assert not PROOFS[name].partial
    assert covers(catalogue[name]).distributions == "any"


@pytest.mark.parametrize("path", sorted(CURRENT.glob("fit-*")), ids=lambda path: path.stem)
def test_a_method_says_what_the_shipped_ledger_records(path):
    found = Certificate.load(path)
    said, on_paper = found.proofs
    assert "argued on paper" in on_paper
    recorded = [x for x in catalogue[found.statement.name].evidence if x.kind == "proved"]
    assert said.startswith(found.statement.name)
    assert all(str(each) in said for each in recorded)


@pytest.mark.parametrize(
    ("recorded", "words"),
    [
        ([("proved", "any distribution"), ("audited", "n <= 8")], "proved (any distribution)"),
        ([("partial", "not for a Gaussian")], "proved only in part (not for a Gaussian)"),
        ([("audited", "n <= 8")], "no proof is recorded"),
    ],
)
def test_the_report_says_no_more_than_the_ledger(run, monkeypatch, recorded, words):
    rows = [{"kind": kind, "scope": scope} for kind, scope in recorded]
    monkeypatch.setattr(evidence, "_ledger", lambda: {"pac_bayes.linear_risk": rows})
    path, line = CURRENT / "fit-pac_bayes.json", f"pac_bayes.linear_risk: {words}"
    found = Certificate.load(path)
    assert found.to_dict()["proofs"] == [line, found.proofs[1]]
    assert line in found._repr_html_()
    assert (
        f"Proofs:\n  - {line}\n  - the step from finite distributions"
        in run("confirm", str(path))[1]
    )
