"""The model file, and `pacspec predict`.

The files in stored_models/ are never regenerated. Beside them, labels.json has the bound and the
labels of new-rows.csv that the release which wrote them gave.
"""

import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pydantic import ValidationError

from pacimpl.fitting.methods import METHODS
from pacimpl.fitting.stored.file import StoredModel
from pacimpl.fitting.stored.model import Model

STORED = Path(__file__).parent / "stored_models"
NEW = str(STORED / "new-rows.csv")
OLD_SVM, OLD_LOGISTIC = (STORED / "version-1" / f"{x}.model" for x in ("svm", "logistic"))


def people(rows, seed=0):
    source = np.random.default_rng(seed)
    salary = source.integers(20_000, 150_000, rows) + 0.37
    town = source.choice(["Leeds", "York", ""], rows).astype(object)
    town[:4] = "Tinyville"
    ill = salary + 30_000 * (town == "York") + source.normal(0, 9000, rows) > 90_000
    names = [f"Person{each}" for each in source.permutation(rows)]
    return pd.DataFrame({"name": names, "salary": salary, "town": town, "ill": ill * 1})


def parts_of(path):
    with zipfile.ZipFile(path) as file:
        return {name: file.read(name) for name in file.namelist()}


@pytest.fixture
def fit(run, tmp_path):
    """Gives the result, and the model file."""

    def fit(*options, rows=120):
        table, model = str(tmp_path / "people.csv"), str(tmp_path / "people.model")
        people(rows).to_csv(table, index=False)
        words = ["--label", "ill", "--model", model, "--predict", table, "--json", *options]
        return json.loads(run("fit", table, *words)[1]), model

    return fit


@pytest.fixture
def predict(run, tmp_path):
    def predict(model, frame):
        frame.to_csv(tmp_path / "new.csv", index=False)
        words = ["predict", str(model), str(tmp_path / "new.csv")]
        return json.loads(run(*words, "--json")[1]), " ".join(run(*words)[2].split())

    return predict


@pytest.fixture
def changed(tmp_path):
    def changed(path, changes):
        parts = parts_of(path)
        with zipfile.ZipFile(tmp_path / "changed.model", "w") as file:
            for name, data in parts.items():
                file.writestr(name, changes.get(name, bytes)(data))
        return str(tmp_path / "changed.model")

    return changed


def with_sorted_keys(data):
    return json.dumps(json.loads(data), sort_keys=True, indent=1)


@pytest.mark.parametrize(
    "path", sorted(STORED.glob("*/*.model")), ids=lambda path: f"{path.parent.name}-{path.stem}"
)
def test_a_file_of_each_kind_and_version_labels_as_it_did(run, path):
    expected = json.loads(path.with_name("labels.json").read_text("utf-8"))[path.stem]
    found = json.loads(run("predict", str(path), NEW, "--json")[1])
    assert found["value"] == expected["value"]
    assert found["predictions"] == expected["predictions"].split()
    assert ("before you share" in " ".join(found["notes"])) == (path.parent.name == "version-1")


@pytest.mark.deep
def test_predicting_loads_no_scikit_learn():
    program = (
        "import sys; from pacimpl.cli import main\n"
        "assert not any(main(['predict', each, sys.argv[1]]) for each in sys.argv[2:])\n"
        "assert 'sklearn' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program, NEW, *STORED.glob("*/*.model")], check=True)


@pytest.mark.parametrize(
    ("method", "is_large"), [*((x, False) for x in METHODS), ("holdout", True), ("occam", True)]
)
def test_a_file_holds_the_certified_model_and_no_row(fit, predict, method, is_large, monkeypatch):
    if is_large:  # Such a table gets other models.
        monkeypatch.setattr("pacimpl.fitting.comparison._SMALL_ROWS", 0)
    fitted, model = fit("--method", method)
    found, _ = predict(model, people(120).drop(columns="name"))
    assert (found["predictions"], found["value"]) == (fitted["predictions"], fitted["value"])
    text = b"".join(parts_of(model).values()).decode()
    assert not re.search(r'Person|Tinyville|:"name"|\d{5}\.37', text)
    is_svm = StoredModel.load(model).model.classifier.kind == "svm"
    assert ("support vectors" in " ".join(fitted["notes"])) == is_svm


def test_the_stored_model_makes_the_errors_that_were_counted(fit):
    fitted, _ = fit("--method", "holdout", rows=400)
    wrong = np.array(fitted["predictions"]) != people(400).ill.astype(str).to_numpy()
    held_out = np.random.default_rng(0).spawn(1)[0].permutation(400)[280:]
    assert wrong[held_out].sum() == fitted["errors"] > 0


def test_a_run_gives_the_same_model_again(fit):
    first, second = (parts_of(fit("--method", "lottery")[1])["model.json"] for _ in range(2))
    assert first == second


@pytest.mark.parametrize(
    ("part", "old", "new", "cause"),
    [
        ("model.json", b'["0","1"]', b'["1","0"]', "not the pair"),
        ("model.json", b'"Leeds"', b'"Hull"', "not the pair"),
        ("model.json", b"}", b"", "damaged"),
        ("certificate.json", b'"n": 36', b'"n": 360', "does not follow"),
        ("manifest.json", b'"version": 2', b'"version": 3', "format version 3"),
        ("manifest.json", b"pacspec", b"other", "not a file from"),
    ],
)
def test_a_changed_file_is_refused(run, fit, changed, part, old, new, cause):
    model = changed(fit("--method", "holdout")[1], {part: lambda data: data.replace(old, new)})
    status, _, errors = run("predict", model, NEW)
    assert (status, cause in errors) == (2, True), errors


def test_another_models_certificate_is_refused(run, fit, changed):
    other = {"certificate.json": lambda _: parts_of(OLD_SVM)["certificate.json"]}
    for model, cause in [(fit("--method", "vc")[1], "not the pair"), (OLD_LOGISTIC, "another")]:
        status, _, errors = run("predict", changed(model, other), NEW)
        assert (status, cause in errors) == (2, True), errors


def test_the_order_of_keys_means_nothing_or_else_the_file_is_refused(run, fit, changed, predict):
    fitted, model = fit("--method", "holdout")
    tidied = changed(model, dict.fromkeys(parts_of(model), with_sorted_keys))
    assert predict(tidied, people(120))[0]["predictions"] == fitted["predictions"]
    status, _, errors = run("predict", changed(OLD_SVM, {"manifest.json": with_sorted_keys}), NEW)
    assert (status, "reordered" in errors) == (2, True)


def test_a_version_1_file_must_label_its_test_rows_as_it_did(run, changed):
    swap = {"manifest.json": lambda data: data.replace(b'"fail"', b'"pass"', 1)}
    assert "its own test rows" in run("predict", changed(OLD_SVM, swap), NEW)[2]


@pytest.mark.parametrize(
    "change",
    [
        lambda model: model["labels"].pop(),
        lambda model: model["inputs"].pop(),
        lambda model: model["features"].pop(),
        lambda model: model["classifier"]["tree"].update(left=[0] * 5),
        lambda model: model["classifier"]["tree"].update(value=[np.nan] * 5),
    ],
)
def test_a_model_whose_parts_do_not_fit_is_invalid(change):
    fields = StoredModel.load(str(STORED / "version-1" / "tree.model")).model.model_dump()
    fields = json.loads(json.dumps(fields))
    Model.model_validate(fields)
    change(fields)
    with pytest.raises(ValidationError):
        Model.model_validate(fields)


def test_predict_says_that_the_gate_was_missed(fit, predict):
    old = predict(OLD_SVM, pd.read_csv(NEW))
    new = predict(fit("--method", "holdout", "--max-risk", "0.01")[1], people(50, 1))
    for found, text in (old, new):
        assert (found["gate"]["verdict"], "missed" in text) == ("missed", True)


def test_the_guarantee_is_repeated_only_for_rows_like_the_training_rows(fit, predict):
    (fitted, model), new = fit("--method", "holdout", rows=300), people(300, 1)
    for alike in (new, new[5:6], new[4:9], people(5000, 2)):
        found, text = predict(model, alike)
        assert (found["value"], "confidence" in text) == (fitted["value"], True)
    for unlike, cause in [
        (new.assign(salary=new.salary * 100), "far outside"),
        (new.assign(salary=new.salary * 100)[:1], "far outside"),
        (new.assign(salary=new.salary / 2), "are at most"),
        (new.assign(town=new.town.str.upper()), "rare or new values"),
        (new.assign(salary=np.nan), "column 'salary'"),
    ]:
        found, text = predict(model, unlike)
        assert (found["value"], len(found["predictions"])) == (None, len(unlike))
        assert cause in text
        assert "confidence" not in text
    old = pd.read_csv(NEW)
    assert predict(OLD_SVM, old.assign(width=old.width * 100))[0]["value"] is None
