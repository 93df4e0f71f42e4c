"""Claims beyond the error rate: each count and share again by hand, and the stored form."""

import itertools
import json
import pickle
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

from pacimpl import Assessment, RejectedCertificateError, assess, compare, safe_thresholds
from pacspec import ArgumentError, DataError, means, rates
from pacspec.logic import check
from pacspec.testing import audit
from pacspec.testing.learners.grades import Grade

SOURCE = np.random.default_rng(0)
TRUTH = SOURCE.choice(["spam", "ham", "news"], 600)
SCORE = np.round(np.clip(0.3 + 0.4 * (TRUTH == "spam") + SOURCE.normal(0, 0.12, 600), 0, 1), 3)
ROWS = pd.DataFrame(
    {
        "truth": TRUTH,
        "new": np.where(
            SOURCE.random(600) < 0.1, SOURCE.choice(["spam", "ham", "unsure"], 600), TRUTH
        ),
        "old": np.where(SOURCE.random(600) < 0.3, "ham", TRUTH),
        "score": SCORE,
        "region": SOURCE.choice(["north", "<b>|south"], 600),
        "sender": np.arange(600) // 6,
    }
)
IS = ROWS.truth == "spam"
DELTA = Fraction(1, 20)
LABELS = ["--truth", "truth", "--prediction", "new"]
STORED = Path(__file__).with_name("fixtures") / "assessment-version-2.json"


@pytest.fixture
def table(tmp_path):
    ROWS.to_csv(tmp_path / "log.csv", index=False)
    return str(tmp_path / "log.csv")


def test_f1_is_that_of_the_spec():
    found = assess([1] * 100 + [0] * 50, [1] * 95 + [0] * 47 + [1] * 8, metrics="f1", positive=1)
    assert 0 <= rates.f1_lower(true_positives=95, errors=13, delta=DELTA) - found.value < 1e-15


def test_a_report_shares_delta_and_a_gate_does_not():
    asked = {"metrics": ["recall", "error"], "require": ["error <= 20%", "fpr <= 0.2"]}
    found = assess(pl.Series(TRUTH), list(ROWS.new), by=ROWS.region, candidates=2, **asked)
    shares = {(x.metric, x.target is None): x.delta for x in found.claims}
    whole = DELTA / 2
    assert shares == {
        ("recall", True): whole / 12,
        ("error", True): whole / 4,
        ("error", False): whole,
        ("fpr", False): whole,
    }
    assert found.verdict == "met"
    assert sum(x.n for x in found.claims if x.metric == "recall") == 600


@pytest.mark.parametrize(
    ("errors", "n", "status"), [(1, 20, "undecided"), (5, 20, "violated"), (0, 59, "met")]
)
def test_a_missed_gate_is_violated_or_undecided(run, tmp_path, errors, n, status):
    (path := tmp_path / "t.csv").write_text("ok\n" + "fail\n" * errors + "pass\n" * (n - errors))
    assert (
        assess(correct=[0] * errors + [1] * (n - errors), require="error <= 0.05").claims[0].status
        == status
    )
    code, output, _ = run("certify", str(path), "--correct", "ok", "--max-risk", "0.05")
    assert (code, status in output.lower(), "would not help" in output) == (
        status != "met",
        True,
        False,
    )


def test_looks_use_the_sequential_limit():
    wrong = (ROWS.new != ROWS.truth) * 1.0
    looked_at = assess(ROWS.truth, ROWS.new, sequential=True)
    assert looked_at.value == means.sequential_upper(means.Histogram.of(wrong), delta=DELTA)


def test_a_score_of_only_0_and_1_is_not_taken_for_a_rate():
    found = assess(score=[0] * 90 + [1] * 10, score_range=(0, 1), require="mean <= 0.5")
    assert found.value > rates.upper(count=10, rows=100, delta=DELTA)


def test_a_quantile_is_an_order_statistic_of_the_absolute_error():
    found = assess(np.zeros(1000), -np.arange(1, 1001), score_range=(0, 1000), metrics="p95")
    assert (found.value, found.claims[0].observed) == (962, 950)
    assert assess(score=[1, 2], require="p95 <= 9").verdict == "missed"


def test_a_comparison_has_a_direction():
    assert compare(ROWS.new, ROWS.old, truth=ROWS.truth).value < 0
    assert compare(ROWS.old == TRUTH, ROWS.new == TRUTH, margin=0.01).verdict == "missed"
    scores = {"new": SCORE, "baseline": SCORE / 2, "score_range": (0, 1)}
    assert compare(**scores).value < 0 < compare(**scores, is_loss=True).value


@pytest.mark.parametrize(
    "require", [["recall >= 0.85", "fpr <= 0.15"], ["precision >= 0.8", "f1 >= 0.75"]]
)
def test_each_safe_threshold_passes_its_own_gate(require):
    found = safe_thresholds(TRUTH, SCORE, positive="spam", require=require)
    assert (found.assessment.verdict, found.safe[0][0] <= found.threshold) == ("met", True)
    for cut in (found.threshold, *found.safe[0]):
        assert (
            assess(IS, cut <= SCORE, positive=True, require=require, candidates=2).verdict == "met"
        )
    nothing = safe_thresholds(TRUTH, SCORE, positive="ham", require=require)
    assert (nothing.threshold, nothing.assessment.verdict) == (None, "missed")


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"metrics": "recal"}, "mean recall"),
        ({"metrics": "recall", "positive": "eggs"}, "No label is 'eggs'"),
        ({"require": ["recall >= 0.9", "fnr >= 0.2"]}, "No model can meet both"),
        ({"require": "recall >= 90"}, "write 0.9"),
        ({"require": "recall"}, ">= or <="),
        ({"metrics": "mean"}, "needs --score"),
        ({"abstain": "ham"}, "also a true label"),
        ({"sequential": True, "by": TRUTH}, "each group or class"),
        ({"metrics": "f1", "cluster": ROWS.sender}, "With --cluster"),
        ({"by": [1, 2]}, "equally long"),
        (
            {"truth": None, "prediction": None, "score": [0.5, 1.5], "score_range": (0, 1)},
            "outside",
        ),
        ({"truth": None, "prediction": None, "score": [0.5]}, "needs the range"),
    ],
)
def test_a_question_without_an_answer_is_refused(asked, cause):
    with pytest.raises((ArgumentError, DataError), match=cause):
        assess(**{"truth": TRUTH, "prediction": ROWS.new} | asked)


def test_a_group_without_such_cases_passes_no_gate():
    found = assess(
        [1] * 99 + [0], [1] * 99 + [0], by=["a"] * 99 + ["b"], positive=1, require="recall >= 0.5"
    )
    assert [(x.n, x.limit > 0, x.status) for x in found.claims] == [
        (99, True, "met"),
        (0, False, "undecided"),
    ]


def test_a_card_keeps_text_as_text_and_another_table_is_rejected(run, table, tmp_path):
    saved, card = str(tmp_path / "c.json"), tmp_path / "card.md"
    run("certify", table, *LABELS, "--by", "region", "--save", saved, "--report", str(card))
    assert r"\<b\>\|south" in card.read_text("utf-8")
    ROWS[::-1].to_csv(table, index=False)
    assert "not the stored one" in run("confirm", saved, "--data", table)[1]
    ROWS[30:].to_csv(table, index=False)
    assert [run("confirm", saved, *more)[0] for more in (["--data", table], [])] == [1, 0]


def test_a_result_is_true_only_if_its_gate_is_met():
    good, awful = (assess(TRUTH, x, require="error <= 0.1") for x in (TRUTH, TRUTH[::-1]))
    assert all([good, good.verdict, good.claims[0].status])
    assert not any([awful, awful.verdict, awful.claims[0].status])
    assert (awful.verdict, pickle.loads(pickle.dumps(awful.verdict)) or None) == ("missed", None)
    cuts = [safe_thresholds(TRUTH, SCORE, positive=x, require="f1 >= 0.8") for x in ("spam", "ham")]
    assert list(map(bool, cuts)) == [True, False]
    refuted = audit("holdout", "errors/n")
    assert (refuted.verdict, bool(refuted.verdict)) == ("refuted", False)
    assert (bool(check("1 < 2").verdict), bool(check("2 < 1").verdict)) == (True, False)
    assert [bool(Grade("box", each, 1, (), (), {})) for each in ("pass", "fail")] == [True, False]
    for without_a_gate in (assess(TRUTH, TRUTH), compare([1], [0]), refuted):
        with pytest.raises(ArgumentError):
            bool(without_a_gate)


def test_a_failed_assertion_a_print_and_a_notebook_show_the_limits():
    by = ["<b>"] * 99 + [("fr", 1)]
    found = assess(correct=[1] * 100, by=by, require="error <= 0.1")
    with pytest.raises(AssertionError, match=r"\(fr, 1\) <= 95.1%.* required <= 10%: undecided"):
        assert found
    assert "error   <b>    99  0.00%     <= 2.99%  <= 10%    met" in str(found)
    assert "<td>&lt;b&gt;</td><td>99</td><td>0.00%</td><td>&lt;= 2.99%</td>" in found._repr_html_()
    assert pickle.loads(pickle.dumps(found)) == found


def test_the_limits_are_drawn(run, table, tmp_path):
    words = [*LABELS, "--metric", "recall", "--by", "region", "--plot", str(tmp_path / "p.svg")]
    assert run("certify", table, *words)[0] == 0
    assert "recall, spam, north" in (tmp_path / "p.svg").read_text("utf-8")


def test_version_2_opens_and_no_figure_in_it_can_be_changed():
    stored = json.loads(STORED.read_text("utf-8"))
    opened = Assessment.load(STORED).to_dict()["claims"]
    assert [
        old.items() <= new.items() for old, new in zip(stored["claims"], opened, strict=True)
    ] == [True] * len(opened)
    for claim, name in itertools.product(
        range(len(stored["claims"])), ("limit", "n", "delta", "counts")
    ):
        changed = json.loads(STORED.read_text("utf-8"))
        own = changed["claims"][claim]
        own |= {
            "limit": {"upper" if "upper" in own else "lower": 0.123},
            "n": {"n": 7},
            "delta": {"delta": 0.9},
            "counts": {"counts": {}},
        }[name]
        with pytest.raises(RejectedCertificateError):
            Assessment.from_json(json.dumps(changed))


def test_the_plan_and_the_advice_go_by_power(run, tmp_path):
    assert (
        json.loads(run("plan", "--expect", "0.01", "--max-risk", "0.02", "--json")[1])["value"]
        == 969
    )
    (path := tmp_path / "t.csv").write_text("ok\n" + "0\n" * 2 + "1\n" * 198)
    found = json.loads(
        run("certify", str(path), "--correct", "ok", "--max-risk", "0.02", "--json")[1]
    )
    assert found["rows_for_power"] == 969


@pytest.mark.parametrize("delta", ["0.1", "0.3", "0.07", "0.001"])
def test_a_round_confidence_is_printed_round(run, table, delta):
    shown = f"With {float(100 - 100 * Fraction(delta)):g}% confidence"
    assert run("certify", table, *LABELS, "--delta", delta)[1].startswith(shown)


def test_an_infinite_limit_names_its_cause():
    assert "too few rows for a finite upper limit on p99" in str(
        assess(score=range(9), metrics="p99")
    )


@pytest.mark.parametrize(
    ("option", "value"), [("--expect", "0.03"), ("--max-risk", "2"), ("--power", "80")]
)
def test_plan_names_the_option_at_fault(run, option, value):
    given = {"--expect": "0.01", "--max-risk": "0.02", option: value}
    status, _, errors = run("plan", *(word for pair in given.items() for word in pair))
    assert (status, f"{option} must" in errors, f"it is {value}." in errors) == (2, True, True)
