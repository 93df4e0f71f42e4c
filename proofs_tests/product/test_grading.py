"""`pacspec grade` survives whatever a submission does, and says what that was."""

import json
import os
import sys
import textwrap

import pytest

from pacspec.testing import KINDS, BrokenLawError

CORRECT = """
def eliminate(X, y):
    ones, zeros = X[y == 1].all(axis=0), ~X[y == 1].any(axis=0)
    return lambda Z: Z[:, ones].all(axis=1) & ~Z[:, zeros].any(axis=1)
"""
QUICK = ("--as", "elimination", "--samples", "4")
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and process groups")


def learning(body):
    """A submission that runs these statements, and then learns correctly."""
    body = textwrap.indent(f"{body}\nreturn eliminate(X, y)", "    ")
    return f"import os, sys, time\n{CORRECT}\ndef learn(X, y):\n{body}\n"


def quick(options):
    """These options, and the quick ones that they do not replace."""
    usual = zip(QUICK[::2], QUICK[1::2], strict=True)
    return [*(word for pair in usual if pair[0] not in options for word in pair), *options]


@pytest.fixture
def grade(run, tmp_path):
    def grade(source, *options):
        (tmp_path / "mine.py").write_bytes(source if isinstance(source, bytes) else source.encode())
        status, output, errors = run("grade", str(tmp_path / "mine.py"), "--json", *quick(options))
        found = json.loads(output)
        assert (status, errors) == ({"pass": 0, "fail": 1, "unknown": 3}[found["verdict"]], "")
        assert [each.name for each in tmp_path.iterdir()] == ["mine.py"]
        return found

    return grade


@pytest.mark.parametrize(
    ("source", "law", "words"),
    [
        (learning("1 / 0"), "runs", "ZeroDivisionError: division by zero (mine.py, line 8)"),
        (learning("sys.exit(0)"), "runs", "tried to exit"),
        (learning("input()"), "runs", "EOFError"),
        (learning("return None"), "runs", "returned None"),
        (learning("X[y == 0] = 0"), "leaves_input_unchanged", "X while training"),
        ("def learn(X, y:\n", "runs", "SyntaxError"),
        ("raise SystemExit", "runs", "cannot be imported"),
    ],
    ids=["raises", "exits", "reads", "returns", "writes", "syntax", "exits on import"],
)
def test_a_fault_is_named(grade, source, law, words):
    [failure] = grade(source)["failures"]
    assert failure["law"] == law
    assert words in failure["message"]


@pytest.mark.deep
@posix
@pytest.mark.parametrize(
    ("statement", "words"), [("os._exit(0)", "status 0"), ("os.kill(os.getpid(), 15)", "crashed")]
)
def test_the_end_of_its_process_is_a_failure_with_an_example(grade, statement, words):
    [failure] = grade(learning(f"if X.shape[1] == 1: {statement}"), "--samples", "30")["failures"]
    assert words in failure["message"]
    assert failure["example"]["X"] == [[0]]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (learning("time.sleep(600)"), "hangs"),
        ("import time; time.sleep(600)", "hangs"),
        ("import a_module_that_nobody_has", "not installed"),
        pytest.param(learning("os.kill(os.getpid(), 9)"), "killed", marks=posix),
    ],
    ids=["hangs", "hangs on import", "lacks a module", "is killed"],
)
def test_what_need_not_be_its_fault_is_unknown_and_no_law_is_said_to_hold(grade, source, words):
    found = grade(source, "--timeout", "0.5" if words == "hangs" else "60")
    assert (found["verdict"], found["held"]) == ("unknown", [])
    assert words in found["unchecked"]["consistent"]


def test_printing_breaks_no_law_and_does_not_reach_the_report(grade):
    found = grade(learning("print('{epoch}' * 10**4); os.write(1, b'\\xff\\n')"))
    assert found["verdict"] == "pass"
    assert "{epoch}" in found["notes"][0]


def test_a_file_from_windows_with_a_main_block_and_one_estimator_needs_no_name(grade):
    estimator = """
class Mine:
    def fit(self, X, y):
        self.predict = eliminate(X, y)
if __name__ == "__main__":
    raise SystemExit("é")
"""
    source = (CORRECT + estimator).replace("\n", "\r\n").encode("utf-8-sig")
    assert grade(source)["verdict"] == "pass"


@pytest.mark.parametrize(
    ("body", "check"),
    [
        ("y = y * (y.cumsum() <= 10)", "check_sample"),
        (
            "learn.calls = getattr(learn, 'calls', 0) + 1; y = y * (learn.calls < 9)",
            "check_learner",
        ),
    ],
    ids=["always", "after earlier calls"],
)
def test_the_snippet_breaks_the_law_again(grade, monkeypatch, body, check):
    monkeypatch.setattr("sys.path", [*sys.path])
    failure = grade(learning(body))["failures"][0]
    assert check in failure["snippet"]
    with pytest.raises(BrokenLawError, match=f"broken: {failure['law']}"):
        exec(failure["snippet"], {})


@pytest.mark.deep
def test_a_folder_has_the_same_grades_for_any_number_of_workers(run, tmp_path):
    files = {
        "good.py": "from _shared import eliminate as learn",
        "_shared.py": CORRECT,
        "coin.py": learning("import random; y = y * (random.random() < 0.9)"),
        "random.py": "answer = 42",
        "notes.txt": "",
    }
    for name, source in files.items():
        (tmp_path / name).write_text(source)
    one, two = (run("grade", str(tmp_path), *QUICK, "--json", "--jobs", n) for n in "12")
    assert one == two
    verdicts = [(each["file"], each["verdict"]) for each in json.loads(one[1])["submissions"]]
    assert verdicts == [("coin.py", "fail"), ("good.py", "pass"), ("random.py", "unknown")]
    assert one[0] == 1


@posix
def test_a_submissions_text_cannot_steer_the_terminal(run, tmp_path):
    (tmp_path / "\x1b[2J.py").write_text("raise ValueError('\\x1b[31m')")
    for place in (tmp_path, *tmp_path.iterdir()):
        output = run("grade", str(place), *QUICK)[1]
        assert "\\x1b[31m" in output
        assert "\x1b" not in output


@pytest.mark.parametrize(
    ("place", "options", "words"),
    [
        ("absent.py", [], "no file or folder"),
        ("notes.txt", [], "neither a .py file"),
        ("empty", [], "holds no .py file"),
        ("mine.py:lern", [], "mean learn"),
        ("mine.py", ["--as", "perceptor"], "mean perceptron"),
        ("mine.py", ["--samples", "0"], "at least 1"),
        ("mine.py", ["--samples", "1000000000"], "limit"),
        ("mine.py", ["--seed", "-1"], "at least 0"),
        ("mine.py", ["--timeout", "nan"], "--timeout"),
        ("mine.py", ["--jobs", "0"], "--jobs"),
    ],
)
def test_bad_input_is_refused(run, tmp_path, place, options, words):
    (tmp_path / "mine.py").write_text(learning("pass"))
    (tmp_path / "notes.txt").touch()
    (tmp_path / "empty").mkdir()
    status, _, errors = run("grade", str(tmp_path / place), *quick(options))
    assert status == 2
    assert words in errors


def test_the_help_names_every_kind(run):
    assert set(KINDS) <= set(run("grade", "--help")[1].replace(",", " ").replace(".", " ").split())


OWN_KIND = """
from hypothesis import strategies as st
from pacspec.testing import LearnerKind
def applies(learner, function):
    return learner(function) == function(0)
functions = st.functions(like=lambda x: x, returns=st.integers(), pure=True)
kind = LearnerKind("apply", functions | functions.filter(callable), [applies])
"""


@pytest.mark.parametrize(
    ("body", "broken"),
    [("return f(0)", []), ("return f(1)", ["applies"]), ("import os; os._exit(4)", ["runs"])],
)
def test_the_cases_of_a_users_kind_need_not_pickle(run, tmp_path, monkeypatch, body, broken):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "kind.py").write_text(OWN_KIND)
    (tmp_path / "mine.py").write_text(f"def learn(f):\n    {body}\n")
    status, output, _ = run("grade", "mine.py", "--as", "kind.py:kind", "--samples", "9", "--json")
    failures = json.loads(output)["failures"]
    assert (status, [each["law"] for each in failures]) == (len(broken), broken)
    assert all("check_learner(learner, kind" in each["snippet"] for each in failures)
    assert not (tmp_path / ".hypothesis").exists()


NEIGHBOURLY_KIND = """
from hypothesis import strategies as st
from pacspec.testing import LearnerKind
from lawbook import small
print("loading the kind")
kind = LearnerKind("own", st.just(9) | st.integers(0, 99), [small])
"""


@pytest.fixture
def neighbourly_kind(tmp_path, monkeypatch):
    """Neither its strategy nor its law can be sent to another process as a pickle."""
    monkeypatch.chdir(tmp_path)
    for folder in ("teacher", "class"):
        (tmp_path / folder).mkdir()
    (tmp_path / "teacher/lawbook.py").write_text("def small(f, x): return f(x) < 5")
    (tmp_path / "teacher/kind.py").write_text(NEIGHBOURLY_KIND)
    yield "--as=teacher/kind.py:kind"
    sys.modules.pop("lawbook", None)


@pytest.mark.deep
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_users_kind_need_not_pickle(run, tmp_path, neighbourly_kind, jobs):
    (tmp_path / "class/bad.py").write_text("def learn(x): return x")
    (tmp_path / "class/good.py").write_text("import os; os.chdir('..')\ndef learn(x): return 0")
    output = run("grade", "class", neighbourly_kind, "--samples=9", "--jobs", jobs, "--json")[1]
    bad, good = json.loads(output)["submissions"]
    assert [each["law"] for each in bad["failures"]] == ["small"]
    assert (good["verdict"], good["notes"]) == ("pass", [])


@pytest.mark.deep
def test_a_learner_is_not_blamed_if_the_kind_cannot_load_beside_it(run, tmp_path, neighbourly_kind):
    (tmp_path / "class/lawbook.py").touch()
    (tmp_path / "class/good.py").write_text("import lawbook\ndef learn(x): return 0")
    status, _, errors = run("grade", "class/good.py", neighbourly_kind)
    assert status == 2
    assert "kind.py, line 4: ImportError" in errors
