"""Learners as people write them: other labels, no bias, one feature, and kinds of their own."""

import inspect
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st

from pacspec import ArgumentError
from pacspec.testing import BrokenLawError, LearnerKind, check_learner


def slides_perceptron(X, y):
    w = np.zeros(X.shape[1])
    while len(wrong := np.flatnonzero(y * (X @ w) <= 0)):
        w += y[wrong[0]] * X[wrong[0]]
    return lambda Z: np.sign(Z @ w)


def with_a_bias(X, y):
    predict = slides_perceptron(np.column_stack([X, np.ones(len(X))]), y)
    return lambda Z: predict(np.column_stack([Z, np.ones(len(Z))]))


def interval(X, y, pad=0.0, dtype=float):
    seen = X[y == 1, 0].astype(dtype)
    low, high = (seen.min() - pad, seen.max() + pad) if len(seen) else (1, 0)
    return lambda Z: (low <= Z[:, 0].astype(dtype)) & (Z[:, 0].astype(dtype) <= high)


def gradient(layers, x, y, slope=lambda out: out * (1 - out)):
    outputs = [x]
    for w in layers:
        outputs.append(1 / (1 + np.exp(-w @ np.append(outputs[-1], 1))))
    error, found = outputs[-1] - y, []
    for w, before, after in zip(layers[::-1], outputs[-2::-1], outputs[:0:-1], strict=True):
        error = error * slope(after)
        found.append(np.outer(error, np.append(before, 1)))
        error = w[:, :-1].T @ error
    return found[::-1]


def rivest(X, y):
    rules = []
    while len(y):
        literals = [(j, value) for j in range(X.shape[1]) for value in (0, 1)]
        j, value = next(x for x in literals if len(set(y[X[:, x[0]] == x[1]])) == 1)
        fires = X[:, j] == value
        rules.append((j, value, y[fires][0]))
        X, y = X[~fires], y[~fires]
    return lambda Z: [next((label for j, v, label in rules if z[j] == v), 0) for z in Z]


def memorise(X, y):
    return lambda Z: [z in X[y == 1].tolist() for z in Z.tolist()]


@pytest.mark.parametrize(
    ("learner", "kind", "options"),
    [
        (with_a_bias, "perceptron", {"labels": (-1, 1)}),
        (slides_perceptron, "perceptron", {"labels": (-1, 1), "homogeneous": True}),
        (slides_perceptron, "halfspace", {"labels": (-1, 1), "homogeneous": True, "features": 2}),
        (interval, "tightest_box", {"features": 1}),
        (partial(interval, dtype=np.float32), "tightest_box", {"features": 1}),
        (rivest, "decision_list", {}),
        (gradient, "backpropagation", {}),
    ],
)
def test_a_correct_learner_passes(learner, kind, options):
    grade = check_learner(learner, kind, samples=40, **options)
    assert (grade.verdict, grade.samples >= 20) == ("pass", True)


@pytest.mark.deep
@pytest.mark.parametrize(
    ("learner", "kind", "options", "law"),
    [
        (with_a_bias, "halfspace", {"labels": (-1, 1), "homogeneous": True}, "forms_a_halfspace"),
        (partial(interval, pad=1e-9), "tightest_box", {"features": 1}, "tightest"),
        (interval, "box", {"features": 2}, "consistent"),
        (interval, "box", {"features": 1, "labels": ("no", "yes")}, "runs"),
        (memorise, "decision_list", {}, "forms_a_decision_list"),
        (partial(gradient, slope=lambda out: out), "backpropagation", {}, "is_the_gradient"),
        (interval, "backpropagation", {}, "runs"),
    ],
)
def test_a_wrong_one_fails_and_its_snippet_shows_it_again(learner, kind, options, law):
    with pytest.raises(BrokenLawError) as caught:
        check_learner(learner, kind, samples=40, **options)
    (failure,) = caught.value.grade.failures
    assert failure.law == law
    code = failure.snippet.replace(f"from {__name__} import", "#")
    with pytest.raises(BrokenLawError, match=law):
        exec(code, globals() | {"learner": learner})


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("box", {"homogeneous": True}),
        ("box", {"labels": (1, 1)}),
        ("box", {"labels": (0, "yes")}),
        ("decision_list", {"features": 2}),
    ],
)
def test_options_that_cannot_apply_are_refused(kind, options):
    with pytest.raises(ArgumentError):
        check_learner(interval, kind, **options)


def test_a_law_may_assert_or_answer():
    def is_small(f, x):
        assert f(x) < 5, "too large"

    kind = LearnerKind("small", st.integers(0, 9), [is_small, lambda f, x: f(x) >= 0])
    with pytest.raises(BrokenLawError, match="too large") as caught:
        check_learner(abs, kind)
    assert caught.value.grade.failures[0].example == {"case": "5"}
    assert caught.value.grade.held == ("runs", "<lambda>")


@pytest.mark.parametrize(("body", "status"), [("sum(x) / len(x)", 0), ("sum(x)", 1)])
def test_the_command_takes_a_kind_from_a_file(run, tmp_path, body, status):
    (tmp_path / "mine.py").write_text(f"def learn(x): return {body}")
    kind = Path(__file__).parents[2] / "docs/examples/my_kind.py:average"
    assert (
        run("grade", str(tmp_path / "mine.py"), "--as", str(kind), "--samples", "30")[0] == status
    )


@pytest.mark.deep
@pytest.mark.parametrize(
    ("cases", "body", "status", "words"),
    [
        ("st.just(9) | st.integers(0, 99)", "x if x in (0, 9) else time.sleep(99)", 1, "hangs"),
        ("st.just(9) | st.integers(0, 99)", "0 if x in (0, 9) else time.sleep(99)", 3, "hangs"),
        ("st.integers(0, 99)", "-1 if x == 0 else os._exit(4)", 1, "broken: signed"),
        ("st.nothing()", "0", 2, "gave no case"),
    ],
)
def test_the_command_says_what_stopped_a_kind_of_ones_own(
    run, tmp_path, monkeypatch, cases, body, status, words
):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(f"import os, time\ndef learn(x): return {body}")
    Path("kinds.py").write_text(
        "from hypothesis import strategies as st\nfrom pacspec.testing import LearnerKind\n"
        "def small(f, x): return f(x) < 5\ndef signed(f, x): return f(x) >= 0\n"
        f"kind = LearnerKind('own', {cases}, [small, signed])"
    )
    found, output, errors = run("grade", "mine.py", "--as=kinds.py:kind", "--timeout=6")
    assert (found, words in output + errors) == (status, True)
    assert not Path(".hypothesis").exists()


def test_the_command_takes_the_conventions(run, tmp_path):
    (tmp_path / "mine.py").write_text("import numpy as np\n" + inspect.getsource(slides_perceptron))
    words = ["--as=perceptron", "--labels=-1,1", "--homogeneous", "--features=3", "--samples=10"]
    assert run("grade", f"{tmp_path}/mine.py:slides_perceptron", *words)[0] == 0
