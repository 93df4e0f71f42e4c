import copy
import json
import math
import pickle
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import get_type_hints

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import beta
from sklearn.datasets import load_iris
from sklearn.tree import DecisionTreeClassifier

from pacimpl import Certificate, certify
from pacimpl.certificates.kinds import KINDS
from pacimpl.certificates.kinds.derivation import Derivation
from pacimpl.certificates.storage import RejectedCertificateError, UnreadableCertificateError
from pacimpl.certificates.types import Counts
from pacspec import ArgumentError, DataError, PacspecError, PremiseError, TooLargeError, holdout
from proofs_tests.effort import effort

VERSION_1 = Path(__file__).parent / "fixtures" / "certificate-version-1.json"
STORED = json.loads(VERSION_1.read_text("utf-8"))
EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "predictions.csv"
CERTIFY = ["certify", str(EXAMPLE), "--truth", "truth", "--prediction", "prediction"]


class Echo:
    def predict(self, X):
        return X


def held_out(errors, n, **settings):
    return Certificate("holdout", {"errors": errors, "n": n}, **settings)


def test_a_fitted_model_with_three_classes_gets_the_exact_limit():
    X, y = load_iris(return_X_y=True)
    model = DecisionTreeClassifier(max_depth=2, random_state=0).fit(X[::2], y[::2])
    certificate = certify(model, X[1::2], y[1::2], delta=0.1, candidates=4)
    errors = int((model.predict(X[1::2]) != y[1::2]).sum())
    assert (certificate.errors, certificate.n) == (errors, 75) != (0, 75)
    assert certificate.risk == pytest.approx(beta.ppf(1 - 0.025, errors + 1, 75 - errors))
    assert certificate.statement is holdout.risk
    assert list(certificate.spending.values()) == [Fraction(1, 40), Fraction(3, 40)]
    assert certificate.predictor == "this DecisionTreeClassifier"
    assert "4 candidates" in certificate.premises[-1]


@pytest.mark.parametrize(
    ("predictions", "y"),
    [
        (np.array([1.0, 0.0, 0.0]), [1, 0, 1]),
        (np.array([[1], [0], [0]]), np.array([1, 0, 1])),
        ([1, 0, 0], pd.DataFrame({"y": [True, False, True]})),
        (["a", "b", "b"], pd.Series(["a", "b", "a"], dtype="category")),
        (np.array([b"a", b"b", b"b"]), ["a", "b ", "a"]),
        ([2**53, 2**53 + 1, 2**53], [2**53, 2**53 + 1, 2**53 + 1]),
        ([0.5, 1.5, 1.5], [0.5, 1.5, 0.5]),
    ],
)
def test_labels_agree_whatever_holds_them(predictions, y):
    certificate = certify(Echo(), predictions, y)
    assert (certificate.errors, certificate.n) == (1, 3)


@pytest.mark.parametrize(
    ("predictions", "y", "errors", "warning"),
    [
        (["cat", "dog", "dog"], ["CAT", "DOG", "CAT"], 1, "count as the same"),
        (["a", "a", "b"], ["a", "A", "b"], 1, "count as different"),
        (["A", "b"], ["a", "b"], 1, "count as different"),
    ],
)
def test_doubtful_labels_are_never_counted_silently(predictions, y, errors, warning):
    with pytest.warns(UserWarning, match=warning):
        assert certify(Echo(), predictions, y).errors == errors


@pytest.mark.parametrize(
    ("predictions", "y", "message"),
    [
        (["a", "a"], ["a", math.nan], "no true label in row 1"),
        ([0, 1], ["no", "yes"], "share no label"),
        (["a", "a"], pd.Series(["a", None], dtype="string"), "no true label in row 1"),
        ([1, 1], np.ma.array([1, 1], mask=[0, 1]), "no true label in row 1"),
        ([1, 0], [1], "X has 2 rows"),
        ((1, 0), [1], "truth has 1, prediction has 2"),
        ([], [], "at least one row"),
        (np.eye(2), np.eye(2), r"shape is \(2, 2\)"),
        ([0.2, 0.9], [0, 1], "not a score"),
        ([[1], [1, 2]], [1, 2], "labels are numbers"),
        ([10**5000], [1], "too long"),
        ([1], [Decimal("sNaN")], "signalling NaN"),
    ],
)
def test_bad_labels_are_named(predictions, y, message):
    with pytest.raises(DataError, match=message):
        certify(Echo(), predictions, y)


def test_bad_settings_are_refused():
    for model in (Echo, len):
        with pytest.raises(ArgumentError, match="predict method"):
            certify(model, [1], [1])
    for settings in ({"delta": 95, "candidates": 1000}, {"candidates": 0}, {"candidates": 1.5}):
        with pytest.raises(PremiseError):
            certify(Echo(), [1], [1], **settings)


def test_the_sentence_rounds_against_the_model():
    assert "95% confidence, this model errs on at most 2.96% of" in str(held_out(0, 100))
    assert "66.6666666666% confidence" in str(held_out(0, 100, delta=Fraction(1, 3)))
    assert "99.9999999999% confidence" in str(held_out(0, 100, delta=1e-300))
    assert "at most 0.0000300% of" in str(held_out(0, 10**7))
    assert str(held_out(5, 5)).endswith("at most 100% of new cases. That is vacuous.")
    assert "<b>" not in held_out(0, 9, predictor="<b>")._repr_html_()


def test_each_round_confidence_is_printed_as_it_is():
    for percent in range(1, 100):
        assert f"With {100 - percent}% conf" in str(held_out(0, 9, delta=percent / 100))


def test_a_certificate_cannot_be_changed():
    certificate = held_out(1, 50)
    certificate.counts["errors"] = 0
    with pytest.raises(AttributeError):
        certificate.risk = 0
    assert pickle.loads(pickle.dumps(certificate)) == copy.copy(certificate) == held_out(1, 50)
    assert certificate != held_out(0, 50)


def test_a_kind_cannot_overspend(monkeypatch):
    def greedy(*, errors: int, n: int, delta: Fraction) -> Derivation:
        arguments = {"errors": errors, "n": n, "delta": delta}
        return Derivation(holdout.risk, arguments, {"one": delta, "another": delta})

    monkeypatch.setitem(KINDS, "greedy", greedy)
    with pytest.raises(PremiseError, match="add up to at most delta"):
        Certificate("greedy", {"errors": 0, "n": 9})


def test_a_new_kind_may_count_in_lists_and_is_stored_with_its_warnings(monkeypatch):
    def folds(*, each: tuple[int, ...], errors: int, n: int, delta: Fraction) -> Derivation:
        return Derivation(holdout.risk, {"errors": max(each), "n": n, "delta": delta}, {})

    monkeypatch.setitem(KINDS, "folds", folds)
    counts = {"each": np.array([1, 2]), "errors": 1, "n": 50}
    certificate = Certificate("folds", counts, warnings=["Rows repeat."])
    assert str(certificate).endswith("new cases.\nWarning: Rows repeat.")
    stored = certificate.to_dict()
    assert (stored["version"], stored["warnings"]) == (3, ["Rows repeat."])
    assert (
        Certificate.from_json(certificate.to_json()) == certificate != Certificate("folds", counts)
    )
    stored["claims"][0]["counts"]["each"][1] = 3
    with pytest.raises(RejectedCertificateError, match="does not follow"):
        Certificate.from_json(json.dumps(stored))


def test_version_1_opens_for_ever():
    certificate = Certificate.load(VERSION_1)
    assert (certificate.errors, certificate.n, certificate.candidates) == (2, 200, 3)
    assert certificate.risk == pytest.approx(beta.ppf(1 - 1 / 60, 3, 198))


@pytest.mark.parametrize("delta", [0.05, Fraction(1, 3), Fraction(1, 10**400)], ids=float)
@pytest.mark.parametrize("candidates", [1, 2**53 + 1, 3**10000], ids=int.bit_length)
def test_storing_loses_nothing(tmp_path, delta, candidates):
    certificate = held_out(3, 10**6, delta=delta, candidates=candidates, predictor="é\ud800\n")
    certificate.save(tmp_path / "c.json")
    assert Certificate.load(tmp_path / "c.json") == certificate


def test_a_certificate_that_could_not_be_read_back_is_not_written(tmp_path):
    with pytest.raises(TooLargeError, match="100,000 digits"):
        held_out(0, 10, candidates=10**100_001).save(tmp_path / "c.json")
    assert not list(tmp_path.iterdir())


@pytest.fixture
def confirm(run, tmp_path):
    def confirm(text, encoding="utf-8"):
        (tmp_path / "c.json").write_text(text, encoding)
        status, output, _ = run("confirm", str(tmp_path / "c.json"), "--json")
        return status, json.loads(output)

    return confirm


@pytest.mark.parametrize(
    "change",
    [
        {"value": math.nextafter(STORED["value"], 0)},
        {"value": 0.5},
        {"value": None},
        {"vacuous": True},
        {"errors": 1},
        {"n": 2000},
        {"delta": 0.01},
        {"delta": 2},
        {"candidates": 30},
        {"counts": {"errors": 3, "n": 200}},
        {"counts": {"errors": 201, "n": 200}},
        {"counts": {"errors": 2, "n": 200, "size": 1}},
        {"statement": "occam.risk"},
        {"arguments": STORED["arguments"] | {"delta": 0.05}},
        {"arguments": STORED["arguments"] | {"vc": 1}},
        {"spending": STORED["spending"][:1]},
    ],
    ids=str,
)
def test_a_changed_figure_is_rejected(confirm, change):
    status, answer = confirm(json.dumps(STORED | change))
    assert (status, answer["verdict"]) == (1, "rejected")
    assert "value" not in answer


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not valid JSON"),
        ("[" * 10**5, "not valid JSON"),
        pytest.param(" " * 2**25, "longer than the limit", id="too long"),
        ("PK\x03\x04", "model file"),
        ("[]", "format"),
        (json.dumps(STORED | {"counts": {"errors": 2, "n": 10**99}}), "limit of 10,000,000,000"),
        (json.dumps(STORED | {"version": 4}), "version 4"),
        (json.dumps(STORED | {"method": "magic"}), "no method"),
        (json.dumps(STORED | {"value": math.nan}), "'value' is nan"),
        (json.dumps(STORED | {"candidates": True}), "'candidates' is True"),
        (json.dumps(STORED | {"delta": "1/0"}), "not a number"),
        (json.dumps(STORED | {"delta": "9**9**9"}), "not a number"),
        (json.dumps(STORED).replace("0.05", "1e-999999999"), "not a number"),
        (json.dumps(STORED).replace("{", '{"value": 0.001, ', 1), "given twice"),
    ],
    ids=lambda each: each[:12],
)
def test_what_is_no_certificate_is_unreadable(confirm, text, cause):
    status, answer = confirm(text)
    assert status == 2
    assert cause in answer["error"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_rewording_is_allowed_but_the_derived_premises_are_shown(confirm, encoding):
    status, answer = confirm(json.dumps(STORED | {"premises": []}, sort_keys=True), encoding)
    assert (status, answer["verdict"], answer["value"]) == (0, "confirmed", STORED["value"])
    assert answer["premises"] == list(held_out(2, 200, candidates=3).premises)
    assert "differently" in answer["notes"][0]


def _places(tree):
    for key in tree if isinstance(tree, dict) else range(len(tree)):
        yield tree, key
        if isinstance(tree[key], dict | list):
            yield from _places(tree[key])


def _is_refused_or_true(text):
    try:
        certificate = Certificate.from_json(text)
    except (RejectedCertificateError, UnreadableCertificateError, TooLargeError):
        return True
    return Fraction(json.loads(text)["value"]) >= certificate.risk == STORED["value"]


@effort(150)
@given(
    st.integers(0, len(list(_places(STORED))) - 1),
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats() | st.text("-019/.e٣ ", max_size=6),
        lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from([*STORED, "on"]), inner),
        max_leaves=4,
    ),
)
def test_no_changed_field_crashes_or_flatters(index, value):
    stored = copy.deepcopy(STORED)
    parent, key = list(_places(stored))[index]
    parent[key] = value
    assert _is_refused_or_true(json.dumps(stored))


@effort(100)
@given(st.integers(0, 800), st.integers(0, 30), st.binary(max_size=4))
def test_no_changed_bytes_crash_or_flatter(start, length, patch):
    text = VERSION_1.read_bytes()
    assert _is_refused_or_true(text[:start] + patch + text[start + length :])


def test_the_gate_sets_the_exit_status_and_both_outputs_can_be_confirmed(run, confirm, tmp_path):
    saved = tmp_path / "saved.json"
    status, output, _ = run(*CERTIFY, "--max-risk", "0.02", "--save", str(saved), "--json")
    answer = json.loads(output)
    assert (status, answer["verdict"], answer["rows_for_power"]) == (1, "missed", 969)
    assert answer["value"] == Certificate.load(saved).risk == held_out(2, 200).risk
    assert confirm(output)[0] == 0
    assert run(*CERTIFY, "--max-risk", repr(answer["value"]))[0] == 0
    assert run(*CERTIFY, "--max-risk", repr(math.nextafter(answer["value"], 0)))[0] == 1
    assert "Undecided" in " ".join(run(*CERTIFY, "--max-risk", "0.01")[1].split())


@pytest.mark.parametrize(
    "words",
    ["--max-risk 5", "--max-risk 5%", "--delta 95", "--candidates 0", "--prediction TRUTH"],
)
def test_a_bad_option_is_no_missed_gate(run, words):
    status, output, errors = run(*CERTIFY, *words.split())
    assert (status, output) == (2, "")
    assert errors.startswith("Error: ")


def test_saving_never_overwrites_the_table(run, tmp_path):
    table = tmp_path / "t.csv"
    table.write_bytes(EXAMPLE.read_bytes())
    assert run("certify", str(table), *CERTIFY[2:], "--save", str(table))[0] == 2
    assert table.read_bytes() == EXAMPLE.read_bytes()


def test_names_cannot_steer_the_terminal(run):
    assert "\x1b" not in run(*CERTIFY, "--predictor", "\x1b[2J")[1]


def test_a_pipe_is_certified_without_loading_scikit_learn():
    program = (
        "import sys; from pacimpl.cli import main;"
        "main(['certify', '-', '--truth', 'truth', '--prediction', 'prediction', '--json']);"
        "sys.exit(len({'sklearn', 'scipy'} & set(sys.modules)))"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], input=EXAMPLE.read_bytes(), capture_output=True, check=True
    )
    assert json.loads(done.stdout)["errors"] == 2


def test_every_refusal_is_one_of_ours(tmp_path):
    for attempt in (
        lambda: Certificate.load(tmp_path),
        lambda: Certificate.from_json(None),
        lambda: Certificate("magic", {}),
        lambda: Certificate("holdout", None),
        lambda: held_out(0, 9).save(tmp_path / "absent" / "c.json"),
    ):
        with pytest.raises(PacspecError):
            attempt()


def test_the_type_of_counts_has_the_keys_of_every_method_and_no_others():
    counted = {pair for each in KINDS.values() for pair in get_type_hints(each).items()}
    declared = get_type_hints(Counts) | {"delta": Fraction, "return": Derivation}
    assert counted == set(declared.items())
