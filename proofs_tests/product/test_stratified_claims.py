"""Balanced accuracy, a given prevalence, gaps, the AUC and a judge, from rows to the verdict."""

import contextlib
import csv
import io
import json
import shlex
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from pacimpl import Certificate, assess
from pacimpl.cli import main
from pacspec import ArgumentError, DataError, auc, judges, strata
from proofs_tests.effort import effort
from proofs_tests.product.stored_certificates import words_of
from proofs_tests.product.test_claim_properties import (
    CLASSES,
    DELTA,
    JUNK,
    METRICS,
    OF_A_CLASS,
    START,
    assessed,
    event,
    tables,
)

pytestmark = pytest.mark.filterwarnings("ignore:No prediction is")

TENTH = Fraction(1, 10)
SIDES = st.sampled_from([">=", "<="])
SCORED = st.lists(st.tuples(st.booleans(), st.integers(0, 12)), max_size=30).map(
    [(True, 8), (False, 2)].__add__
)
JUDGED = st.lists(st.tuples(st.booleans(), st.sampled_from([True, False, None])), max_size=30).map(
    [(True, True)].__add__
)


def by_hand(metric, label, parts):
    """For each part of the rows: how many have the metric's event, and how many it is among."""
    events = [[event(metric, label, *row[:2]) for row in part] for part in parts]
    return {
        "counts": [each.count(True) for each in events],
        "rows": [len(each) - each.count(None) for each in events],
    }


@effort(10)
@given(tables(), SIDES)
def test_balanced_accuracy_is_the_statement_on_each_class_s_recall(rows, sign):
    need = f"balanced_accuracy {sign} 0.5"
    for claim in assessed(rows, [], require=need, grouped=True).claims:
        own = [row for row in rows if row[2] == claim.group]
        right = [sum(row[0] == row[1] == label for row in own) for label in CLASSES]
        sizes = [sum(row[0] == label for row in own) for label in CLASSES]
        bound = strata.lower if sign == ">=" else strata.upper
        weights = [Fraction(1, 3)] * 3
        assert claim.limit == bound(counts=right, rows=sizes, weights=weights, delta=DELTA)


@pytest.mark.parametrize("metric", ["error", "accuracy", "coverage", "precision", "npv"])
@effort(3)
@given(tables(), SIDES)
@example([*START, *[("a", "a", "x", 0), ("b", "b", "x", 0)] * 9, ("a", "b", "x", 0)], ">=")
def test_a_rate_at_a_prevalence_is_the_statement_on_the_two_classes(metric, rows, sign):
    if metric in ("error", "accuracy"):  # These refuse abstentions.
        rows = [(truth, said.replace("unsure", "d"), *rest) for truth, said, *rest in rows]
    truth, said, *_ = zip(*rows, strict=True)
    asked = {"positive": "a", "prevalence": 0.1, "abstain": "unsure" if "unsure" in said else None}
    (claim,) = assess(truth, said, require=f"{metric} {sign} 0.5", **asked).claims
    parts = [[row for row in rows if (row[0] == "a") == is_a] for is_a in (True, False)]
    seen = by_hand(metric, "a", parts)
    if metric in ("precision", "npv"):
        first = 0 if metric == "precision" else 1
        limit = (strata.precision_lower if sign == ">=" else strata.precision_upper)(
            true_positives=seen["rows"][first],
            positives=len(parts[first]),
            false_positives=seen["rows"][1 - first],
            negatives=len(parts[1 - first]),
            prevalence=[TENTH, 1 - TENTH][first],
            delta=DELTA,
        )
    else:
        bound = strata.lower if sign == ">=" else strata.upper
        limit = bound(**seen, weights=[TENTH, 1 - TENTH], delta=DELTA)
    assert (claim.limit, claim.prevalence) == (limit, 0.1)


@effort(12)
@given(tables([*CLASSES, "unsure"]), st.sampled_from(METRICS[:-1]))
def test_a_gap_is_the_statement_on_each_group_s_rate(rows, metric):
    claims = assessed(rows, [f"{metric}_gap"], grouped=True).claims
    assert len(claims) == (3 if metric in OF_A_CLASS else 1)
    for claim in claims:
        seen = by_hand(metric, claim.label, [[x for x in rows if x[2] == each] for each in "xy"])
        assert claim.limit == strata.gap_upper(**seen, delta=DELTA / len(claims))


@effort(15)
@given(SCORED, SIDES, st.sampled_from([1, 20_001]))
@example([(True, 1), (False, 1), (False, 1), (True, 2), (True, 2), (False, 2)], ">=", 20_001)
def test_an_auc_is_the_statement_on_the_scores(rows, sign, copies):
    truth, score = map(np.array, zip(*rows, strict=True))
    asked = {"positive": True, "require": f"auc {sign} 0.5", "count": [copies] * len(rows)}
    (claim,) = assess(truth, score=score, **asked).claims
    seen = {"positives": truth * copies, "negatives": ~truth * copies}
    assert claim.limit == (auc.lower if sign == ">=" else auc.upper)(score, **seen, delta=DELTA)
    assert claim.observed == pytest.approx(roc_auc_score(truth, score))


@effort(3)
@given(JUDGED)
def test_a_judged_accuracy_is_the_statement_on_the_verdicts_and_the_gold_labels(rows):
    said, gold = zip(*rows, strict=True)
    found = assess(correct=said, gold=gold, metrics="accuracy", assume="gold")
    seen = Counter(rows)
    limit = judges.lower(
        passed=sum(said),
        rows=len(rows),
        gold_passed=seen[True, True] + seen[True, False],
        right_passed=seen[True, True],
        gold_failed=seen[False, True] + seen[False, False],
        right_failed=seen[False, True],
        delta=DELTA,
    )
    assert found.value == limit


def test_a_judged_error_rate_is_the_rest_of_the_accuracy():
    error, accuracy = assess(**GATES["accuracy >="], metrics=["error", "accuracy"]).claims
    assert error.limit == pytest.approx(1 - accuracy.limit, abs=1e-4)


def test_the_observed_values_are_the_usual_ones():
    truth, said = list("aaaabbbbbc"), list("aaabbbbaac")
    assert assess(truth, said, metrics="macro_recall").claims[0].observed == pytest.approx(
        balanced_accuracy_score(truth, said)
    )
    found = assess(truth, said, metrics=["ppv", "npv", "error"], positive="a", prevalence=0.1)
    assert [each.observed for each in found.claims] == pytest.approx([0.2, 0.96, 0.325])
    judged = assess(correct=[1] * 8 + [0] * 2, gold=[1, 0, *[None] * 6, 0, np.nan])
    assert judged.claims[0].observed == pytest.approx(0.8 * 0.5 + 0.2)


@effort(5)
@given(tables([*CLASSES, "unsure"]), st.data())
def test_junk_never_improves_a_claim(rows, data):
    spoilt = data.draw(st.dictionaries(st.integers(1, len(rows) - 1), st.sampled_from(JUNK)))
    worse = [(t, spoilt.get(i, p), *rest) for i, (t, p, *rest) in enumerate(rows)]

    def limits(table):
        asked = {"positive": "a", "prevalence": 0.1}
        claims = assessed(table, ["balanced_accuracy", "ppv", "npv", "coverage"], **asked).claims
        truth, said, *_ = zip(*table, strict=True)
        return [*(x.limit for x in claims), assess(truth, said, metrics="accuracy", **asked).value]

    for old, new in zip(limits(rows), limits(worse), strict=True):
        assert new <= old + 1e-3  # These limits are found to within a step.
    if spoilt:
        with pytest.raises(DataError, match="the gap look smaller"):
            assessed(worse, ["recall_gap"], grouped=True)


QUESTIONS = [
    ("--truth truth --prediction prediction --metric balanced_accuracy", {}),
    ("--truth truth --prediction prediction --metric npv --positive a", {"prevalence": 0.1}),
    ("--truth truth --prediction prediction --metric fpr_gap --positive a --by by", {}),
    ("--truth truth --score score --metric auc --positive a --by by", {}),
    ("--correct correct --gold gold --metric error", {}),
]


@pytest.mark.parametrize(("line", "more"), QUESTIONS)
@effort(2)
@given(tables(CLASSES), st.randoms())
def test_a_file_and_the_same_arrays_in_any_order_give_equal_claims(
    tmp_path_factory, line, more, rows, random
):
    names = ["truth", "prediction", "by", "score", "correct", "gold"]
    rows = [(t, p.replace("unsure", "c"), g, s) for t, p, g, s in rows]
    rows = [(t, p, g, s, t == p, "NA" if s % 2 else s < 3) for t, p, g, s in rows]
    path = tmp_path_factory.getbasetemp() / "strata.csv"
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([names, *rows])
    words = [*line.split(), *(f"--{k}={v}" for k, v in more.items())]
    overrides = [f"--assume={each}" for each in ("clusters", "gold", "copies")]
    with contextlib.redirect_stdout(io.StringIO()) as output:
        main(["certify", str(path), *words, *overrides, "--json"])
    merged = Counter(random.sample(rows, len(rows)))
    columns = dict(zip(names, zip(*merged, strict=True), strict=True))
    given = dict(zip(line.replace("--", "").split()[::2], line.split()[1::2], strict=True))
    asked = {k.replace("metric", "metrics"): columns.get(k, v) for k, v in given.items()}
    arrays = assess(**asked, **more, count=list(merged.values()), assume="gold")
    assert json.loads(output.getvalue())["claims"] == arrays.to_dict()["claims"]


CELLS = {"truth": list("aabb") * 2, "count": [90, 10, 20, 80, 70, 30, 20, 80]}
LABELS = CELLS | {"prediction": list("abab") * 2}
GATES = {
    "balanced_accuracy >=": LABELS,
    "ppv >=": LABELS | {"positive": "a", "prevalence": 0.1},
    "error <=": LABELS | {"positive": "a", "prevalence": 0.1},
    "recall_gap <=": LABELS | {"positive": "a", "by": list("xxxxyyyy")},
    "auc >=": CELLS | {"positive": "a", "score": [1, 0] * 4},
    "accuracy >=": {
        "correct": [1, 1, 1, 0, 0, 0],
        "gold": [1, 0, None] * 2,
        "count": [75, 5, 720, 2, 18, 180],
    },
}


@pytest.mark.parametrize("need", GATES)
def test_a_gate_is_met_at_delta_and_violated_at_the_share_of_each_requirement(need):
    metric, sign = need.split()
    other, step = ("<=", 1e-6) if sign == ">=" else (">=", -1e-6)
    limit = assess(**GATES[need], require=f"{need} 0.5").value
    opposite = assess(**GATES[need], require=f"{metric} {other} 0.5", delta=DELTA / 2).value
    for targets, statuses in (
        ((limit, opposite + step), ["met", "violated"]),
        ((limit + step, opposite), ["undecided", "undecided"]),
    ):
        found = assess(**GATES[need], require=[f"{need} {each}" for each in targets])
        assert [each.status for each in found.claims] == statuses


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("balanced", "the mean recall of the 2 classes seen"),
        ("prevalence", "if 2% of cases are spam"),
        ("gap", "values of region seen, where spam is as common in each as in the test"),
        ("auc", "the area under the ROC curve for class spam"),
        ("counts-gold", "by the gold labels in 'gold', which are taken as true"),
    ],
)
def test_each_is_reported_drawn_and_saved_with_its_population(run, tmp_path, name, words):
    files = shlex.split(
        f"--save {tmp_path}/c.json --report {tmp_path}/c.md --plot {tmp_path}/c.svg"
    )
    assert run(*words_of(name), *files)[0] in (0, 1)
    found = Certificate.load(tmp_path / "c.json")
    assert words in found.sentence
    assert words in (tmp_path / "c.md").read_text()
    assert found.claims[0].metric in (tmp_path / "c.svg").read_text()


def test_a_class_that_a_group_lacks_is_taken_at_its_worst():
    truth, by = ["a", "b"] * 50 + ["a"] * 50, ["x"] * 100 + ["y"] * 50
    found = assess(truth, truth, by=by, metrics="balanced_accuracy")
    assert found.claims[1].limit < 0.5 < found.claims[0].limit
    assert "no row from which to estimate recall (y) for 'b'" in str(found)
    assert assess(truth, truth, by=by, metrics="recall_gap", positive="b").value > 0.9


@pytest.mark.parametrize("most_paired", [10_000, 5])
def test_a_reversed_score_is_pointed_out_and_can_be_declared(monkeypatch, most_paired):
    monkeypatch.setattr("pacspec.auc.MAX_PAIRED", most_paired)
    truth = np.arange(60) % 2
    score = np.random.default_rng(0).normal(2 * truth).round(1)

    def area(sign, **options):
        return assess(truth, score=sign * score, positive=1, **options)

    plain, declared = area(1), area(-1, lower_is_positive=True)
    assert (declared.claims, declared.warnings, plain.warnings) == (plain.claims, (), ())
    assert "a lower score ranks a case" in Certificate.from_json(declared.to_json()).sentence
    assert "give --lower-is-positive" in area(-1).warnings[0]
    assert "leave out --lower-is-positive" in area(1, lower_is_positive=True).warnings[0]
    with pytest.raises(ArgumentError, match="only to the AUC"):
        assess(truth, truth, lower_is_positive=True)
