"""Any two options are refused together, or both are honoured; and what they give is confirmed."""

import json
import shlex
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from pacimpl import Certificate
from pacimpl.cli.app import program

SHARED = {
    "--delta": "0.2",
    "--candidates": "3",
    "--predictor": "mine",
    "--cluster": "sender",
    "--where": "region!=east",
    "--count": "copies",
    "--assume": "drift",
    "--range": "-1:2",
}
OPTIONS = {
    "certify": SHARED
    | {"--max-risk": "0.3", "--abstain": "unsure", "--by": "region", "--sequential": ""}
    | {"--positive": "spam", "--metric": "recall", "--require": "'fpr <= 0.3'"}
    | {"--prevalence": "0.1", "--gold": "gold", "--lower-is-positive": ""},
    "compare": SHARED | {"--loss": "", "--margin": "0.1", "--by": "region", "--sequential": ""},
    "threshold": SHARED | {"--lower-is-positive": "", "--require": "'ppv >= 0.6'"},
}
# The bases name the columns. How a file is read, and where the results go, is tested elsewhere.
OTHERS = """--truth --prediction --correct --score --baseline --baseline-file --baseline-where --id
--truth-file --map --similar-labels --header --separator --decimal --sheet --encoding --save
--report --plot --json"""
LABELS = "--truth truth --prediction new"
SPAM, RANKED = f"{LABELS} --positive spam", "--truth truth --score score --positive spam"
DEEP = [
    f"certify {LABELS}",
    f"compare {LABELS} --baseline old",
    "compare --correct ok --baseline old_ok",
    "compare --score score --baseline old_score --range 0:1",
    "certify --correct ok",
    "certify --correct ok --gold gold",
    f"certify {LABELS} --metric balanced_accuracy",
    f"certify {LABELS} --positive spam --prevalence 0.1 --metric npv",
    "certify --truth truth --prediction old --by region --metric error_gap",
    "certify --truth truth --score score --positive spam",
    "certify --score score --range 0:1",
    "certify --score score --metric median --range 0:1",
    "threshold --truth truth --score score --positive spam --require 'error <= 0.4'",
]
# The other options are tried in pairs by the deep run.
QUICK = ("--max-risk", "--abstain", "--cluster", "--sequential", "--metric", "--positive")


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    source, n = np.random.default_rng(0), 60
    truth, other = source.choice(["spam", "ham"], (2, n))
    new, old = (np.where(source.random(n) < p, other, truth) for p in (0.1, 0.5))
    columns = {
        "truth": truth,
        "new": np.where(np.arange(n) % 13, new, "unsure"),
        "old": old,
        "ok": new == truth,
        "old_ok": old == truth,
        "score": np.round(0.5 * (truth == "spam") + source.random(n) / 2, 1),
        "old_score": np.round(source.random(n), 1),
        "region": source.choice(["north", "east"], n),
        "sender": source.integers(0, 40, n),
        "copies": source.integers(1, 4, n),
        "gold": np.where(np.arange(n) % 3, "", np.where(old == truth, "pass", "fail")),
    }
    pd.DataFrame(columns).to_csv(path := tmp_path_factory.mktemp("pairs") / "t.csv", index=False)
    return str(path)


@pytest.mark.parametrize("command", OPTIONS)
def test_no_option_is_left_out_of_the_pairs(command):
    offered = {each.opts[0] for each in program([command]).commands[command].params}
    assert offered <= {*OPTIONS[command], *OTHERS.split(), "table", "--positive"}


@pytest.mark.parametrize(
    ("base", "only"),
    [(DEEP[0], QUICK), *(pytest.param(each, None, marks=pytest.mark.deep) for each in DEEP)],
)
def test_each_of_two_options_changes_the_answer_or_they_are_refused(run, table, base, only):
    command, *words = shlex.split(base)
    options = {k: v for k, v in OPTIONS[command].items() if k not in words or k == "--require"}

    @cache
    def answer(*names):
        given = [word for name in names for word in shlex.split(f"{name} {options[name]}")]
        status, output, _ = run(command, table, *words, *given, "--json")
        if status == 2:
            return None
        found = Certificate.from_json(output)
        assert status == (found.verdict == "missed")
        return json.loads(output)["claims"], found.sentence

    assert answer()
    for pair in combinations(only or options, 2):
        both = answer(*pair)
        assert both is None or both not in (answer(pair[0]), answer(pair[1])), pair


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"certify {LABELS} --positive spam", "no effect"),
        ("certify --score score --metric median --range 0:0.5", "outside the range"),
        ("certify --correct ok --range 0:1", "no range"),
        ("certify --correct ok --metric coverage", "needs true and predicted labels"),
        ("certify --score score --range 0:1 --metric mae", "needs --truth"),
        ("certify --score score --range 0:1 --require 'mean <= 75'", "Every model meets"),
        ("certify --truth ok --prediction score --range 0:1 --similar-labels same", "labels"),
        (f"certify {LABELS} --prevalence 0.1", "needs --truth, --prediction and --positive"),
        (f"certify {SPAM} --prevalence 1", "between 0 and 1"),
        (f"certify {SPAM} --prevalence 0.1 --metric recall", "no effect"),
        (f"certify {SPAM} --prevalence 0.1 --metric f1", "no limit for f1"),
        (f"certify {SPAM} --prevalence 0.1 --metric ppv_gap --by region", "no limit for"),
        (f"certify {SPAM} --prevalence 0.1 --abstain unsure", "Leave out --abstain"),
        (f"certify {SPAM} --metric balanced_accuracy", "no effect"),
        (f"certify {LABELS} --metric balanced_accuracy --where truth=ham", "two classes"),
        ("certify --correct ok --metric balanced_accuracy", "needs true and predicted labels"),
        ("certify --correct ok --metric error_gap", "--by"),
        ("certify --correct ok --metric error_gap --by region --where region=east", "two groups"),
        (f"certify {LABELS} --metric f1_gap --by region", "any of those but f1"),
        (f"certify {LABELS} --metric error_gap --by region", "the gap look smaller"),
        (f"certify {SPAM} --metric auc", "needs --truth, --score"),
        ("certify --truth truth --score score", "needs --positive"),
        (f"certify {RANKED} --range 0:1", "Leave out --range"),
        (f"certify {RANKED} --require 'recall >= 0.5'", "pacspec threshold"),
        (f"certify {RANKED} --abstain unsure", "cannot abstain"),
        (f"certify {RANKED} --where truth=spam", "two classes"),
        (f"certify {RANKED} --require 'auc >= 80'", "between 0 and 1"),
        (f"threshold {RANKED} --require 'auc >= 0.5'", "requirements on rates"),
        (f"threshold {RANKED} --require 'recall_gap <= 0.5'", "requirements on rates"),
        (f"threshold {RANKED} --require 'error <= 0.5' --prevalence 0.1", "No such option"),
        (f"compare {LABELS} --baseline old --prevalence 0.1", "No such option"),
        ("compare --correct ok --baseline old_ok --gold gold", "No such option"),
        ("compare --truth truth --score score --baseline old_score", "Give --truth"),
        (f"certify {LABELS} --gold gold", "--gold needs --correct"),
        ("certify --correct ok --gold ok", "both name"),
        ("certify --correct ok --gold region", "must hold pass or fail"),
        ("certify --correct ok --gold gold --where gold=", "is empty"),
        ("certify --correct ok --gold gold --by region --metric error_gap", "error and accuracy"),
        *(
            (f"certify {asked} {option}", "cannot be used with")
            for option in ("--sequential", "--cluster sender")
            for asked in (
                f"{LABELS} --metric balanced_accuracy",
                f"{SPAM} --prevalence 0.1",
                RANKED,
                "--correct ok --gold gold",
            )
        ),
        ("certify --correct ok --metric error_gap --by region --cluster sender", "cannot be used"),
        ("certify --correct ok --metric error_gap --by region --sequential", "--sequential cannot"),
        (f"compare {LABELS} --baseline old --margin 2", "Every model meets"),
        ("compare --score score --baseline old_score --range 0:10 --margin 5%", "percentage"),
        (
            "threshold --truth ok --score score --positive 1 --require 'fpr <= 0.5' --range 0:0.5",
            "outside the range",
        ),
    ],
)
def test_what_would_be_ignored_or_would_flatter_is_refused(run, table, line, cause):
    command, *words = shlex.split(line)
    status, _, errors = run(command, table, *words)
    assert (status, cause in errors) == (2, True), errors


@pytest.mark.parametrize(
    "line", ["plan --expect 0.01 --max-risk 0.02 --rows 9 --power 0.9", "confirm c --truth-file t"]
)
def test_plan_and_confirm_ignore_no_option(run, line):
    assert "Give" in run(*line.split())[2]


def test_max_risk_is_a_requirement_like_any_other(run, table):
    words = ["certify", table, *LABELS.split()]
    for form in ([], ["--json"]):
        one = run(*words, "--max-risk", "0.2", *form)
        assert one == run(*words, "--require", "error <= 1/5", *form)
