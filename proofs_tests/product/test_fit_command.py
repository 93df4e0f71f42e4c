"""`pacspec fit`, from files with numbers, categories and gaps."""

import csv
import io
import json
from contextlib import redirect_stdout
from fractions import Fraction
from pathlib import Path

import numpy as np
import pyarrow.csv
import pyarrow.parquet
import pytest

from pacimpl.cli import main
from pacimpl.fitting import comparison

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
PARTS, NEW = str(EXAMPLES / "parts.csv"), str(EXAMPLES / "new-parts.csv")
QUICK = ("--label", "result", "--method", "holdout")
NEW_LABELS = ["pass", "fail", "fail", "pass"]


def rows_of(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.fixture
def saved(tmp_path):
    def saved(rows, name="table.csv", delimiter=","):
        with (tmp_path / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows(rows)
        return str(tmp_path / name)

    return saved


@pytest.fixture
def fit(run):
    def fit(*words):
        status, output, _ = run("fit", *words, "--json")
        assert status == 0, output
        return json.loads(output)

    return fit


def test_the_lottery_is_certified_and_the_others_are_compared(fit, run, tmp_path):
    path = str(tmp_path / "certificate.json")
    found = fit(PARTS, "--label", "result", "--save", path, "--predict", NEW, "--candidates", "2")
    methods = {each["method"]: each for each in found["methods"]}
    assert (len(methods), found["method"]) == (10, "lottery")
    assert {Fraction(each["delta"]) for each in methods.values()} == {Fraction(1, 40)}
    assert found["value"] == min(each["value"] for each in methods.values()) < 0.15
    assert Fraction(1, 20) / found["candidates"] == Fraction(methods[found["method"]]["delta"])
    assert methods["rademacher_l2"]["vacuous"]
    assert found["predictions"] == NEW_LABELS
    assert json.loads(run("confirm", path, "--json")[1])["value"] == found["value"]


def test_one_method_gets_all_of_delta(fit):
    found = fit(PARTS, *QUICK)
    assert found["arguments"] == {"errors": found["errors"], "n": 120, "delta": 0.05}


def test_three_labels_are_refused_only_by_the_linear_methods(fit, saved):
    rows = [["x", "y"], *([i % 3, "abc"[i % 3]] for i in range(90))]
    methods = fit(saved(rows), "--label", "y")["methods"]
    assert [each["value"] is None for each in methods] == [False] * 5 + [True] * 5
    assert all("3 labels" in each["refusal"] for each in methods[5:])


def test_a_large_table_gets_faster_models(fit, saved, monkeypatch):
    monkeypatch.setattr(comparison, "_SMALL_ROWS", 10)
    monkeypatch.setattr(comparison, "_SLOW_CELLS", 10)
    rows = [["x", "y"], *([i % 2, "ab"[i % 2]] for i in range(200))]
    found = fit(saved(rows), "--label", "y")
    skipped = [each["method"] for each in found["methods"] if each["refusal"]]
    assert skipped == ["pick_to_learn", "compression", "occam", "rademacher_l2", "rademacher_l1"]
    assert found["methods"][0]["model"] == "boosted model"
    assert found["errors"] == 0


def test_labelled_rows_go_to_a_file_or_alone_to_standard_output(run, tmp_path):
    path = tmp_path / "labelled.csv"
    _, report, _ = run("fit", PARTS, *QUICK, "--predict", NEW, "--output", str(path))
    labels = ["predicted result", *NEW_LABELS]
    expected = [[*row, label] for row, label in zip(rows_of(NEW), labels, strict=True)]
    assert rows_of(path) == expected
    _, output, errors = run("fit", PARTS, *QUICK, "--predict", NEW)
    assert (list(csv.reader(output.splitlines())), errors) == (expected, report)


def test_labels_reach_a_pipe_as_inert_utf_8_in_any_locale(saved):
    path = saved([["x", "y"], *([i % 2, ["=1+1", "Ж"][i % 2]] for i in range(40))])
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True)) as pipe:
        assert main(["fit", path, "--label", "y", "--method", "holdout", "--predict", path]) == 0
    assert pipe.buffer.getvalue().decode().splitlines()[1:3] == ["0,'=1+1,'=1+1", "1,Ж,Ж"]


def test_the_other_table_may_order_and_spell_its_columns_differently(fit, saved):
    header, *rows = rows_of(NEW)
    other = [[each.upper() for each in header], *([c.replace(".", ",") for c in r] for r in rows)]
    path = saved([["extra", *row[::-1]] for row in other], delimiter=";")
    assert fit(PARTS, *QUICK, "--predict", path)["predictions"] == NEW_LABELS


def test_what_may_be_a_slip_is_noted(fit, saved):
    header, first, *rows = rows_of(PARTS)
    path = saved([header, [*first[:-1], "pass."], *rows])
    label, novelty = fit(path, *QUICK, "--predict", NEW)["notes"]
    assert label.endswith("misspelt: 'pass.'.")
    assert "such as 'copper': row 5." in novelty


def test_a_row_number_is_left_out_since_it_would_give_sorted_labels_away(fit, saved):
    rows = [["id", "x", "y"], *([i, "same", "ab"[i // 100]] for i in range(200))]
    found = fit(saved(rows), "--label", "y", "--method", "holdout")
    assert (found["features"], found["value"] > 0.5) == (["x"], True)
    assert "looks like an id" in found["notes"][0]
    rows = [["id", "x", "y"], *([i * i, f"n{i}", "ab"[i // 100]] for i in range(200))]
    found = fit(saved(rows), "--label", "y", "--method", "holdout")
    notes = " ".join(found["notes"] + found["warnings"])
    assert "id" not in found["features"]
    assert all(each in notes for each in ("--keep", "seldom repeats"))


def test_columns_can_be_ignored_or_read_as_categories(fit, saved):
    rows = [["leak", "code", "y"], *([i % 2, i % 4, "ab"[i % 2]] for i in range(300))]
    words = (saved(rows), "--label", "y", "--method", "vc", "--ignore", "leak")
    assert fit(*words)["counts"]["d"] == 1
    assert fit(*words, "--categorical", "code")["counts"]["d"] > 2


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--label", "reslt"], "result"),
        (["--label", "width"], "different labels"),
        ([*QUICK, "--delta", "95"], "0 < delta < 1"),
        ([*QUICK, "--seed", "-1"], "--seed"),
        ([*QUICK, "--ignore", "nothing"], "no column 'nothing'"),
        ([*QUICK, "--ignore", "result"], "both --label and --ignore"),
        ([*QUICK, "--output", "out.csv"], "--predict"),
        ([*QUICK, "--save", "table.csv"], "would overwrite"),
        ([*QUICK, "--save", "absent/c.json"], "folder that exists"),
        ([*QUICK, "--predict", "new.csv", "--output", "new.csv"], "would overwrite"),
        ([*QUICK, "--predict", "new.csv", "--output", "o", "--save", "o"], "would overwrite"),
        ([*QUICK, "--predict", "new.csv", "--output", "o.xlsx"], "writes CSV"),
        ([*QUICK, "--predict", "narrow.csv"], "no column"),
        ([*QUICK, "--predict", "wordy.csv"], "row 2 holds 'wide'"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_bad_input_is_named_and_writes_nothing(run, saved, tmp_path, monkeypatch, words, message):
    header, *rows = rows_of(NEW)
    saved(rows_of(PARTS))
    saved([header, *rows], "new.csv")
    saved([row[1:] for row in [header, *rows]], "narrow.csv")
    saved([header, ["wide", *rows[0][1:]]], "wordy.csv")
    monkeypatch.chdir(tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, output, errors = run("fit", "table.csv", *words)
    assert (status, output, message in errors) == (2, "", True), errors
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["x", "y"], [1, "a"], [2, "a"]], "nothing to learn"),
        ([["y"], ["a"], ["b"]], "no column to learn from"),
        ([["x", "y"], [1, "a"], [2, ""]], "no true label in row 3"),
        ([["x", "x", "y"], [1, 3, "a"], [2, 2, "b"]], "Rename one"),
        ([["x", "y"], [1, "a"], [2, "A"]], "--similar-labels"),
    ],
)
def test_a_table_that_cannot_be_learnt_from_is_refused(run, saved, rows, message):
    status, _, errors = run("fit", saved(rows), "--label", "y")
    assert (status, message in errors) == (2, True), errors


def test_two_rows_get_a_bound_that_says_next_to_nothing(fit, saved):
    assert fit(saved([["x", "y"], [1, "a"], [2, "b"]]), "--label", "y")["value"] > 0.98


def test_the_first_tables_decimal_mark_holds_for_the_next(fit, saved):
    numbers = np.random.default_rng(0).uniform(0, 4, 100)
    rows = [["x", "y"], *([f"{x:.2f}".replace(".", ","), int(x > 2)] for x in numbers), ["k.A.", 0]]
    other = saved([["x", "z"], ["1,125", "a"], ["2,750", "a"]], "other.csv")
    found = fit(saved(rows), "--label", "y", "--method", "holdout", "--predict", other)
    assert found["predictions"] == ["0", "1"]


def test_a_missing_label_is_refused_with_the_name_of_its_column(run, saved):
    rows = rows_of(PARTS)
    rows[4][-1] = "?"
    assert "--where 'result!=?'" in run("fit", saved(rows), *QUICK)[2]


def test_an_odd_value_in_an_unused_parquet_column_is_passed_on(run, tmp_path):
    table = pyarrow.csv.read_csv(PARTS)
    odd = {
        "when": pyarrow.array([2**62] * len(table), pyarrow.timestamp("ms")),
        "text": pyarrow.array([b"\xff"] * len(table)).view(pyarrow.string()),
    }
    path = str(tmp_path / "odd.parquet")
    pyarrow.parquet.write_table(pyarrow.table(table.to_pydict() | odd), path)
    words = ["--ignore", "when", "--ignore", "text", "--predict", path]
    status, output, _ = run("fit", path, *QUICK, *words)
    assert (status, output.count(f",{2**62},\\xff,")) == (0, len(table))
