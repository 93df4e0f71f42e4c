"""AdaBoost obeys its law, and the kind `adaboost` tells correct boosters from broken ones."""

from fractions import Fraction
from functools import partial

import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsClassifier

from pacimpl import AdaBoost
from pacspec import PacspecError, boosting
from pacspec.logic.kernel.models import Model, holds
from pacspec.logic.language.scope import stated
from pacspec.testing import BrokenLawError, check_learner
from pacspec.testing.learners.boosting_kinds import Script, reweights, votes_by_log_odds
from proofs_tests.boosting import laws, mutants
from proofs_tests.learners import check_law

LINE = np.arange(9.0)[:, None]
MIDDLE = np.array([0, 0, 0, 1, 1, 1, 0, 0, 0])


def test_the_learner_keeps_its_potential():
    check_law(AdaBoost, laws.keeps_its_potential, laws.CASES)


def test_the_claims_adaboost_is_the_learners():
    script = Script(np.array([-1, 1, 1, -1, 1]), np.eye(3, 5, dtype=bool))
    _, _, given = laws.boosted(AdaBoost, script)
    scope, labels = stated(boosting.error_product), script.labels().tolist()

    def is_met(weights):
        values = {
            "n": 5,
            "rounds": 2,
            "y": script.y.tolist().__getitem__,
            "h": lambda t, i: labels[t][i],
            "D": lambda t, i: Fraction(weights[t][i]).limit_denominator(1000),
        }
        model = Model({each: values[name] for name, each in scope.symbols.items()})
        return all(holds(each, model) for each in scope.premises)

    assert is_met(given)
    assert not is_met([given[0], given[1], given[1]])


def test_a_hypothesis_with_no_error_is_the_whole_vote():
    learner = AdaBoost().fit(LINE, LINE[:, 0] > 3)
    assert learner.estimator_errors_.tolist() == [0]
    assert learner.decision_function(LINE).tolist() == [-1] * 4 + [1] * 5


def test_it_stops_where_no_hypothesis_beats_a_half():
    exclusive_or = [[0, 0], [0, 1], [1, 0], [1, 1]]
    learner = AdaBoost().fit(exclusive_or, ["no", "yes", "yes", "no"])
    assert (learner.estimators_, learner.predict(exclusive_or).tolist()) == ([], ["no"] * 4)


def test_it_boosts_stumps_as_scikit_learn_does():
    ours, theirs = (x(n_estimators=5).fit(LINE, MIDDLE) for x in (AdaBoost, AdaBoostClassifier))
    assert ours.estimator_errors_ == pytest.approx(theirs.estimator_errors_)
    assert ours.predict(LINE).tolist() == MIDDLE.tolist()


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"n_estimators": 0}, "n_estimators"),
        ({"estimator": KNeighborsClassifier()}, "sample_weight"),
        ({"estimator": LinearRegression()}, "must be a classifier"),
    ],
)
def test_a_bad_setting_is_named(settings, words):
    with pytest.raises(PacspecError, match=words):
        AdaBoost(**settings).fit(LINE, MIDDLE)


def textbook(X, y, estimator, n_estimators, exponent=1, rounds=9, stops_early=False, weigh=float):
    weights, voters = np.ones(len(y)) / len(y), []

    def vote(Z):
        return np.sign(sum(weigh(alpha) * voter.predict(Z) for alpha, voter in voters))

    for _ in range(min(n_estimators, rounds)):
        voter = type(estimator)().fit(X, y, sample_weight=weights)
        error = weights @ (voter.predict(X) != y)
        voters.append((np.log((1 - error) / error) / 2, voter))
        weights = weights * np.exp(-exponent * voters[-1][0] * y * voter.predict(X))
        weights /= weights.sum()
        if stops_early and np.all(vote(X) == y):
            break
    return vote


@pytest.mark.parametrize(
    "learner",
    [
        AdaBoost,
        AdaBoostClassifier,
        AdaBoostClassifier(),
        textbook,
        partial(textbook, stops_early=True),
    ],
)
def test_a_correct_booster_passes(learner, pytestconfig):
    samples = 100 if pytestconfig.getoption("deep") else 10
    grade = check_learner(learner, "adaboost", samples=samples)
    assert (grade.verdict, len(grade.held)) == ("pass", 3)


SCRIPT = Script(np.resize([-1, 1], 9), np.eye(3, 9, dtype=bool))


@pytest.mark.parametrize(
    ("learner", "law", "words"),
    [
        (partial(textbook, exponent=2), reweights, "its weights are"),
        (AdaBoostClassifier(learning_rate=0.9), reweights, "its weights are"),
        (lambda X, y, weak, rounds: np.sign, reweights, "never trained"),
        (partial(textbook, rounds=1), votes_by_log_odds, "it stops"),
        (partial(textbook, weigh=lambda alpha: -alpha), votes_by_log_odds, "it predicts"),
    ],
)
def test_a_broken_booster_breaks_its_law(learner, law, words):
    assert law(textbook, SCRIPT) is None
    assert words in law(learner, SCRIPT)


@pytest.mark.deep
@pytest.mark.parametrize(
    ("learner", "law"),
    [
        (mutants.VotesByAccuracy, "votes_by_log_odds"),
        (lambda X, y, weak, _: weak.fit(X, y), "runs"),
    ],
)
def test_a_broken_booster_fails(learner, law):
    with pytest.raises(BrokenLawError) as caught:
        check_learner(learner, "adaboost", samples=50)
    assert caught.value.grade.failures[0].law == law
