"""All that we write is confirmed, and an edit that changes its meaning is rejected or shown."""

import contextlib
import copy
import io
import json
from functools import reduce
from operator import getitem

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pacimpl import Assessment, Certificate, assess
from pacimpl.certificates import kinds, sentence, storage
from pacimpl.certificates.claims import limits, population
from pacimpl.cli import main
from pacimpl.fitting.stored.file import StoredModel
from pacspec import Statement, TooLargeError
from pacspec.core.premises import Premise
from pacspec.core.statements.evidence import Evidence
from proofs_tests.effort import effort
from proofs_tests.product.stored_certificates import (
    CURRENT,
    QUESTIONS,
    RELEASED,
    TABLE,
    table_for,
    words_of,
)

OLD, NEW = sorted(RELEASED.glob("*.json")), sorted(CURRENT.glob("*.json"))


def read(path):
    return json.loads(path.read_text("utf-8"))


def as_first_written(certificate):
    return certificate.to_dict() | next(iter(certificate.earlier_wordings), {})


def table_of(path):
    if path.stem.startswith(("fit", "arrays")):
        return None
    return RELEASED / "repeated.csv" if path.stem == "holdout-warning" else table_for(path.stem)


@pytest.fixture(scope="module")
def confirm(tmp_path_factory):
    path = tmp_path_factory.mktemp("confirm") / "c.json"

    def confirm(fields, table=None, *more):
        path.write_text(json.dumps(fields))
        with (
            contextlib.redirect_stdout(io.StringIO()) as output,
            contextlib.redirect_stderr(output),
        ):
            status = main(["confirm", str(path), *(["--data", str(table)] if table else []), *more])
        return status, " ".join(output.getvalue().split())

    return confirm


@pytest.mark.parametrize("path", OLD + NEW, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_stored_file_opens_whole_and_is_confirmed_with_its_table(confirm, path):
    stored, opened = read(path), Certificate.load(path)
    saved_again = Assessment.from_json(opened.to_json())
    assert (saved_again, saved_again.earlier_wordings) == (opened, opened.earlier_wordings)
    again = as_first_written(opened)
    changed = {"claims", "notes", "rows_for_power", "rows_needed"} if path in OLD else set()
    if path in OLD and path.stem == "threshold-none":
        assert again["nearest"] == stored["threshold"]
        changed |= {"value", "threshold"}
    assert all(again[key] == stored[key] for key in stored.keys() - changed)
    if stored["method"] == "claims":
        assert all(
            a.items() <= b.items() for a, b in zip(stored["claims"], again["claims"], strict=True)
        )
    status, output = confirm(stored, table_of(path))
    assert (status, "not the stored one" in output) == (0, False), output


def test_there_is_a_stored_file_of_each_kind():
    stored = {claim["kind"] for path in NEW for claim in read(path)["claims"]}
    assert stored == {*limits.KINDS, *kinds.KINDS}
    named = {x["statement"] for path in NEW + OLD for x in read(path).get("claims", [])}
    assert named >= {name for each in limits.KINDS.values() for name in each}


@pytest.mark.parametrize("name", QUESTIONS)
def test_what_is_printed_as_json_is_confirmed_and_so_is_its_confirmation(run, confirm, name):
    printed = json.loads(run(*words_of(name), "--json")[1])
    status, output = confirm(printed, table_for(name), "--json")
    assert (status, confirm(json.loads(output))[0]) == (0, 0), output


def places(tree, start=()):
    for key in tree if isinstance(tree, dict) else range(len(tree)):
        yield (*start, key)
        if isinstance(tree[key], dict | list):
            yield from places(tree[key], (*start, key))


DELETED = object()


def edits(value):
    if isinstance(value, bool):
        return [not value, DELETED]
    if isinstance(value, int | float):
        return [value + 1, value / 2 or 0.25, DELETED]
    if isinstance(value, str):
        return [value + "9", "met" if value == "missed" else "recall", DELETED]
    return ["x", 0.5] if value is None else [DELETED]


def edited(fields, place, value):
    fields = copy.deepcopy(fields)
    parent = reduce(getitem, place[:-1], fields)
    if value is DELETED:
        del parent[place[-1]]
    else:
        parent[place[-1]] = value
    return fields


def meaning(certificate):
    """Of the record, only what the sentence and the claims show bears on the meaning."""
    fields = certificate.to_dict()
    return {name: fields[name] for name in fields.keys() - {"data", "earlier_wordings"}}


def check_edit(confirm, path, place, value, table):
    original = read(path)
    fields = edited(original, place, value)
    status, output = confirm(fields, table)
    if status or fields == original:
        assert status != 3
        return
    said, meant = (meaning(Certificate.from_json(json.dumps(x))) for x in (fields, original))
    if said == meant:
        # The edit did no harm, unless it made the file say what is not so, and that was not shown.
        is_idle = value is DELETED or place[0] == "data"
        assert is_idle or output != confirm(original, table)[1] or path in OLD, (place, value)
    elif table is None and ("counts" in place or "prevalence" in place):
        assert "taken on trust" in output
    else:
        assert output != confirm(original, table)[1], (place, value)
        assert table is None or path in OLD or place[0] in ("date", "version"), (place, value)


@effort(25)
@given(st.sampled_from(NEW + OLD), st.booleans(), st.data())
def test_an_edit_is_rejected_or_shown(confirm, path, has_table, data):
    fields = read(path)
    place = data.draw(st.sampled_from(list(places(fields))))
    value = data.draw(st.sampled_from(edits(reduce(getitem, place, fields))))
    check_edit(confirm, path, place, value, table_of(path) if has_table else None)


@pytest.mark.parametrize(
    ("path", "place", "value", "table"),
    [
        (CURRENT / "holdout.json", ["sentence"], "It never errs.", None),
        (CURRENT / "holdout.json", ["words", "where"], DELETED, None),
        (CURRENT / "holdout.json", ["data", "options", "where"], DELETED, None),
        (CURRENT / "prevalence.json", ["claims", 0, "prevalence"], 0.5, None),
        (CURRENT / "prevalence.json", ["claims", 1, "counts", "prevalence"], 0.5, None),
        (CURRENT / "prevalence.json", ["data", "question", "prevalence"], 0.5, None),
        (CURRENT / "prevalence.json", ["data", "question", "prevalence"], DELETED, None),
        (CURRENT / "balanced.json", ["claims", 0, "counts", "names", 0], DELETED, None),
        (CURRENT / "balanced.json", ["claims", 0, "counts", "names", 0], "eggs", TABLE),
        (CURRENT / "gap.json", ["claims", 0, "prevalence"], 0.5, None),
        (CURRENT / "gap.json", ["claims", 1, "metric"], "fpr_gap", None),
        (CURRENT / "auc.json", ["claims", 0, "statement"], "auc.hoeffding_lower", None),
        (CURRENT / "counts-auc.json", ["claims", 0, "counts", "observed"], "2", None),
        (CURRENT / "counts-gold.json", ["words", "gold"], DELETED, None),
        (CURRENT / "counts-gold.json", ["claims", 0, "counts", "gold_counts", 0], 0, None),
        (CURRENT / "warning.json", ["assumed", 0], DELETED, None),
        (CURRENT / "warning.json", ["warnings", 0], DELETED, TABLE),
        (CURRENT / "abstain.json", ["words", "cases"], DELETED, None),
        (CURRENT / "clusters.json", ["verdict"], "met", None),
        (CURRENT / "quantiles.json", ["claims", 0, "metric"], "p99", None),
        (CURRENT / "threshold.json", ["data", "columns", "truth"], [], TABLE),
        (CURRENT / "threshold.json", ["safe", 0, 0], 0.0, TABLE),
        (RELEASED / "mean.json", ["claims", 0, "counts", "bins", 3, 0], 0.15, TABLE),
        (RELEASED / "abstain.json", ["words", "cases"], DELETED, None),
        (RELEASED / "quantiles.json", ["claims", 0, "metric"], "p99", None),
        (RELEASED / "groups.json", ["claims", 0, "metric"], "specificity", None),
        (RELEASED / "holdout-warning.json", ["warnings"], [], RELEASED / "repeated.csv"),
    ],
    ids=lambda each: getattr(each, "stem", None),
)
def test_these_edits_are_rejected(confirm, path, place, value, table):
    assert confirm(edited(read(path), place, value), table)[0] == 1


def test_an_earlier_version_s_sentence_is_shown_as_unchecked(confirm):
    status, output = confirm(read(RELEASED / "rates.json") | {"sentence": "It never errs."})
    assert (status, "were not checked: It never errs." in output) == (0, True)


def test_an_edited_premise_is_rejected(confirm):
    fields = assess(correct=[1] * 9).to_dict()
    assert confirm(edited(fields, ["premises", 0], DELETED))[0] == 1
    assert confirm(edited(fields, ["premises", 0], "Nothing is assumed."))[0] == 1


@pytest.mark.parametrize("name", ["holdout", "gap", "clusters", "fit-lottery"])
def test_a_later_catalogue_may_reword_a_premise_or_prove_more(confirm, monkeypatch, name):
    path = CURRENT / f"{name}.json"
    reworded = property(lambda premise: "the wording is new")
    monkeypatch.setattr(Premise, "text", reworded, raising=False)
    monkeypatch.setattr(Statement, "evidence", (Evidence("proved", "more than before"),))
    status, output = confirm(read(path), table_of(path))
    assert status == 0, output
    assert "- the wording is new" in output
    assert "proved (more than before)" in output
    assert read(path)["premises"][0] in output.partition("were not checked:")[2]


@pytest.mark.parametrize("path", [x for x in NEW if "counts" in read(x)], ids=lambda x: x.stem)
def test_an_error_bound_s_edited_premise_is_rejected_after_a_rewording(monkeypatch, path):
    monkeypatch.setattr(Premise, "text", property(lambda _: "the wording is new"), raising=False)
    stored = read(path)
    assert Certificate.from_json(json.dumps(stored)).earlier_wordings
    for place in (0, -1):
        for value in (DELETED, "Nothing is assumed."):
            with pytest.raises(storage.RejectedCertificateError, match="written with"):
                Certificate.from_json(json.dumps(edited(stored, ["premises", place], value)))


@pytest.fixture
def later_release(monkeypatch):
    """It has the next version of the format, and other words for everything."""

    def reword(owner, name, change):
        old = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given: change(old(*given)))

    def louder(texts):
        return [each.upper() for each in texts]

    spending = Certificate.spending.fget
    monkeypatch.setattr(storage, "VERSION", storage.VERSION + 1)
    monkeypatch.setattr(
        Certificate, "spending", property(lambda x: {k.upper(): v for k, v in spending(x).items()})
    )
    reword(sentence, "sentence", str.upper)
    reword(population, "_score", str.upper)
    for name in ("premises", "proofs"):
        reword(sentence, name, louder)
    for name in ("assumptions", "_assumptions"):
        reword(population, name, louder)


@pytest.mark.parametrize("name", ["warning", "gap", "difference", "fit-margin"])
def test_a_later_release_may_reword_all_and_keeps_the_stored_words(confirm, later_release, name):
    path = CURRENT / f"{name}.json"
    stored, opened = read(path), Certificate.load(path)
    assert opened.sentence == stored["sentence"].upper()
    assert as_first_written(Certificate.from_json(opened.to_json())).items() >= stored.items()
    status, output = confirm(stored, table_of(path))
    assert (status, f"were not checked: {stored['sentence']}" in output) == (0, True), output


def test_a_later_release_opens_the_older_certificates_and_models(later_release):
    tests = RELEASED.parent.parent
    opened = [Certificate.load(x) for x in (RELEASED / "abstain.json", *tests.glob("*/*/margin.*"))]
    opened += [StoredModel.load(str(x)).certificate for x in tests.glob("*/*/tree.model")]
    assert [each.version for each in opened[:2]] == [2, 1]
    assert len(opened) == 4
    assert all(x.sentence.isupper() and x.earlier_wordings[0]["premises"] for x in opened)


@pytest.mark.parametrize(
    ("name", "place", "value", "table"),
    [
        ("holdout", ["value"], 0.01, None),
        ("holdout", ["spending", 0, "delta"], 0.05, None),
        ("holdout", ["words", "where"], DELETED, None),
        ("holdout", ["data", "options", "where"], DELETED, None),
        ("warning", ["assumed", 0], DELETED, None),
        ("warning", ["warnings", 0], DELETED, TABLE),
    ],
)
def test_a_later_release_still_rejects_an_edit(confirm, later_release, name, place, value, table):
    assert confirm(edited(read(CURRENT / f"{name}.json"), place, value), table)[0] == 1


def test_a_stored_claim_keeps_its_statement_when_a_tighter_one_comes(confirm, monkeypatch):
    old = next(iter(limits.KINDS["mean"].values()))

    def tighter(*given, **counts):
        return old(*given, **counts)._replace(value=0.0)

    monkeypatch.setitem(limits.KINDS, "mean", {"tighter": tighter} | limits.KINDS["mean"])
    assert assess(score=[0.5], score_range=(0, 1)).value == 0
    stored = [RELEASED / "clusters.json", CURRENT / "threshold-clusters.json"]
    assert [confirm(read(each), TABLE)[0] for each in stored] == [0, 0]


def test_a_result_too_large_to_write_is_refused_before_any_limit(run, tmp_path, monkeypatch):
    monkeypatch.setattr("pacimpl.certificates.storage.MAX_BYTES", 2**20 + 100_000)
    monkeypatch.setitem(limits.KINDS, "mean", {"never used": None})
    rows = pd.DataFrame({"score": np.linspace(0, 1, 402), "group": np.arange(402) // 2})
    rows.to_csv(path := tmp_path / "t.csv", index=False)
    words = ["certify", str(path), "--score", "score", "--range", "0:1", "--by", "group"]
    for output in (["--json"], ["--save", f"{path}.json"], ["--plot", f"{path}.svg"]):
        status, *texts = run(*words, *output)
        assert (status, "limit of" in "".join(texts)) == (2, True)
    with pytest.raises(TooLargeError):
        assess(score=rows.score, score_range=(0, 1), by=rows.group).to_json()
