"""The kinds `winnow` and `hedge` pass correct learners of each style, and catch broken ones."""

import math
from functools import partial

import numpy as np
import pytest
from sklearn.linear_model import Perceptron

from pacimpl import Hedge, Winnow
from pacimpl.grading import grade_file
from pacspec.testing import BrokenLawError, check_learner
from pacspec.testing.learners.options import Options
from proofs_tests.online import mutants


def winnow(X, y, threshold=1, up=2, down=0.5, is_positive=np.greater_equal):
    w, theta = np.ones(X.shape[1]), threshold * X.shape[1]
    for x, label in zip(X, y, strict=True):
        if is_positive(w @ x, theta) != label:
            w[x == 1] *= up if label else down
    return lambda Z: is_positive(Z @ w, theta)


class WinnowOnLists:
    def __init__(self, d):
        self.w = [1] * d

    def predict(self, X):
        scores = (sum(w for w, on in zip(self.w, x, strict=True) if on) for x in X.tolist())
        return [int(score > len(self.w)) for score in scores]

    def partial_fit(self, X, y):
        for x, label in zip(X, y.tolist(), strict=True):
            factor = 2 ** (label - self.predict(x[None])[0])
            self.w = [w * factor if on else w for w, on in zip(self.w, x, strict=True)]


class WinnowInOneBatch:
    def fit(self, X, y):
        self.predict = winnow(X, y)


def hedge(losses, rounds, scale=1):
    return np.exp(-scale * math.sqrt(8 * math.log(losses.shape[1]) / rounds) * losses.sum(axis=0))


class HedgeInSinglePrecision:
    def __init__(self, experts, rate):
        self.weights_, self.rate = np.ones(experts, np.float32), rate

    def partial_fit(self, losses):
        self.weights_ *= np.exp(-self.rate * losses.sum(axis=0)).astype(np.float32)


class HedgeInOneBatch:
    def __init__(self, rounds):
        self.rounds = rounds

    def fit(self, losses):
        self.weights_ = hedge(losses, self.rounds)


def follows_the_leader(losses):
    return np.eye(losses.shape[1])[losses.sum(axis=0).argmin()]


def forgets(losses, rounds):
    return hedge(losses[-1:], rounds)


@pytest.mark.parametrize(
    ("kind", "learner"),
    [
        *(("winnow", x) for x in (Winnow, winnow, WinnowOnLists, WinnowInOneBatch())),
        ("winnow", partial(winnow, is_positive=np.greater)),
        *(("hedge", x) for x in (Hedge, hedge, HedgeInSinglePrecision, HedgeInOneBatch)),
        ("hedge", Hedge(rounds=1)),
    ],
)
def test_a_correct_learner_passes(kind, learner, pytestconfig):
    grade = check_learner(learner, kind, samples=50 if pytestconfig.getoption("deep") else 10)
    assert (grade.verdict, len(grade.held)) == ("pass", 3)


BOTH_OF_WINNOW = ["doubles_and_halves", "mistake_bound"]
BOTH_OF_HEDGE = ["weights_are_exponential", "regret_bound"]


@pytest.mark.parametrize(
    ("kind", "learner", "broken"),
    [
        ("winnow", partial(winnow, down=1), BOTH_OF_WINNOW),
        ("winnow", partial(winnow, threshold=0.5), BOTH_OF_WINNOW),
        ("winnow", lambda X, y: lambda Z: -np.ones(len(Z)), ["runs"]),
        ("hedge", follows_the_leader, BOTH_OF_HEDGE),
        ("hedge", lambda losses: -losses[-1], ["runs"]),
        *(
            pytest.param(*each, marks=pytest.mark.deep)
            for each in [
                ("winnow", partial(winnow, down=0), ["doubles_and_halves"]),
                ("winnow", mutants.UpdatesWhenItIsRight, ["doubles_and_halves"]),
                ("winnow", Perceptron(), BOTH_OF_WINNOW),
                ("hedge", partial(hedge, scale=-1), BOTH_OF_HEDGE),
                ("hedge", partial(hedge, scale=1.01), ["weights_are_exponential"]),
                ("hedge", forgets, BOTH_OF_HEDGE),
            ]
        ),
    ],
)
def test_a_broken_learner_fails(kind, learner, broken):
    with pytest.raises(BrokenLawError) as caught:
        check_learner(learner, kind, samples=40)
    assert [each.law for each in caught.value.grade.failures] == broken


@pytest.mark.deep
def test_a_file_whose_only_class_has_just_partial_fit_is_graded(tmp_path):
    (path := tmp_path / "stubborn.py").write_text(
        "class Stubborn:\n    def partial_fit(self, losses): self.weights_ = losses[0] * 0 + 1\n"
    )
    grade = grade_file(path, "", Options("hedge", samples=40), seconds=600)
    assert [each.law for each in grade.failures] == BOTH_OF_HEDGE
