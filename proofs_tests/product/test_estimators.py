"""The real-valued learners as a scikit-learn user meets them."""

import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from pacimpl import (
    AdaBoost,
    BallClassifier,
    BallRegressor,
    BoxLearner,
    HalfspaceLearner,
    Halving,
    LeastMeanSquares,
    MajorityVote,
    NotRealisableWarning,
    ParityLearner,
    Perceptron,
    ProjectedGradientDescent,
    StandardOptimalAlgorithm,
    WeightedMajority,
    Winnow,
    inputs,
)
from pacspec import DataError, PacspecError, PremiseError

CLASSIFIERS = [
    BoxLearner(),
    HalfspaceLearner(),
    Perceptron(),
    LeastMeanSquares(),
    MajorityVote(Perceptron()),
    BallClassifier(),
    ProjectedGradientDescent(),
    AdaBoost(n_estimators=3),
]
NEED_POS_LABEL = {"check_classifiers_classes": "text labels need pos_label"}
if sklearn.__version__.startswith("1.6."):
    NEED_POS_LABEL["check_dtype_object"] = "its labels are 2 and 3, so need pos_label"
EXCEPTIONS = {
    BoxLearner: {
        "check_classifiers_one_label": "a box round positives alone rejects the points outside it",
        **NEED_POS_LABEL,
    }
}
X = np.array([[2.0, 1], [3, 2], [2, 2], [-2, -1], [-3, -2], [-2, -2]])
Y = np.array([1, 1, 1, 0, 0, 0])


def name(estimator):
    return type(estimator).__name__


# The checks fit on data that no box or halfspace labels, and expect warnings to be only warnings.
@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks(
    [*CLASSIFIERS, BallRegressor(norm=1)],
    expected_failed_checks=lambda estimator: EXCEPTIONS.get(type(estimator), {}),
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


class OnSigns:
    """The checks give real features, which these learners refuse. This turns them into bits."""

    def _rows(self, X):
        return super()._rows(inputs.real_table(X, allow_sparse=True) > 0)


class WinnowOnSigns(OnSigns, Winnow): ...


class HalvingOnSigns(OnSigns, Halving): ...


class WeightedMajorityOnSigns(OnSigns, WeightedMajority): ...


class StandardOptimalOnSigns(StandardOptimalAlgorithm):
    def _rows(self, X):
        return super()._rows(inputs.real_table(X)[:, :1] > 0)


EVERY_LABELLING = ((0, 0), (0, 1), (1, 0), (1, 1))


@pytest.mark.deep
@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks(
    [
        WinnowOnSigns(),
        HalvingOnSigns(),
        WeightedMajorityOnSigns(),
        StandardOptimalOnSigns(EVERY_LABELLING),
    ],
    expected_failed_checks=lambda estimator: NEED_POS_LABEL,
)
def test_scikit_learns_checks_on_the_online_classifiers(estimator, check):
    check(estimator)


@pytest.mark.parametrize("labels", [("spam", "ham"), ("ham", "spam"), (-1, 1), (False, True)])
@pytest.mark.parametrize(
    "estimator",
    [
        Winnow(),
        Halving(),
        WeightedMajority(),
        StandardOptimalAlgorithm(EVERY_LABELLING),
        ParityLearner(),
    ],
    ids=name,
)
def test_a_learner_of_bits_takes_any_two_labels_a_row_at_a_time(estimator, labels):
    learner = clone(estimator).set_params(pos_label=labels[1])
    learner.partial_fit([[1]], [labels[1]], classes=labels)
    assert learner.classes_.tolist() == sorted(labels)
    assert learner.partial_fit([[0]], [labels[0]]).predict([[0], [1]]).tolist() == list(labels)


@pytest.mark.parametrize("labels", [("spam", "ham"), (-1, 1), (True, False), (2.5, 7.5)])
@pytest.mark.parametrize("estimator", CLASSIFIERS, ids=name)
def test_any_two_labels(estimator, labels):
    y, learner = [labels[0]] * 3 + [labels[1]] * 3, clone(estimator)
    if hasattr(learner, "pos_label"):
        learner.pos_label = labels[0]
    frame = pd.DataFrame(X, columns=["a", "b"])
    assert learner.fit(frame, pd.Series(y)).predict(frame).tolist() == y


@pytest.mark.parametrize(
    ("features", "labels", "words"),
    [
        ([[1, np.nan]], [1], "NaN"),
        ([[1, np.inf]], [1], "infinity"),
        ([[1, 1e200]], [1], "limit"),
        ([[1, "a"]], [1], "table of finite numbers"),
        ([1, 2], [1, 0], "2D array"),
        ([[1, 2], [1]], [1, 0], "table of finite numbers"),
        (np.empty((0, 2)), [], "0 (sample|rows)"),
        (X, [1, 0], "6 rows, but y has 2"),
        (X, [0, 1, 2] * 2, "Only binary"),
        (X, [0, 1, np.nan] * 2, "nan"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
@pytest.mark.parametrize("estimator", CLASSIFIERS, ids=name)
def test_bad_data_is_named_and_changes_nothing(estimator, features, labels, words):
    learner = clone(estimator).fit(X, Y)
    before = pickle.dumps(learner)
    with pytest.raises(DataError, match=words):
        learner.fit(features, labels)
    assert pickle.dumps(learner) == before


@pytest.mark.parametrize(
    ("estimator", "words"),
    [
        (Perceptron(max_iter=0), "max_iter must be a whole number"),
        (Perceptron(max_iter="many"), "max_iter"),
        (LeastMeanSquares(step_size=1), "diverged .* step_size of 1"),
        (LeastMeanSquares(step_size=0.3, max_iter=1), "diverged"),
        (BoxLearner(pos_label=None), "pos_label"),
        (BallClassifier(radius=np.ones(2)), "radius"),
        (BallRegressor(data_norm=-1), "data_norm"),
        (LeastMeanSquares(step_size=lambda k: -k), "must be positive"),
        (BallClassifier(norm=3), "norm must be 1 or 2"),
        (BallClassifier(radius=0), "radius"),
        (BallClassifier(radius="auto"), "srm"),
        (BallClassifier(delta=95), "delta is 95"),
        (BallClassifier(radius="srm"), "cannot be read off the sample"),
        (BallClassifier(data_norm=3), "row 1 has 3.6"),
        (BallRegressor(label_bound=0.5), "label has size 1"),
        (BallRegressor(radius="srm", data_norm=9), "label_bound"),
        (MajorityVote(SVC()), "refused a subsample"),
        (MajorityVote("box"), "estimator"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_bad_setting_is_named(estimator, words):
    with pytest.raises(PacspecError, match=words):
        estimator.fit(X, [1, 1, 1, 0, 1, 1])


def test_a_guarantee_needs_a_declared_norm_and_is_labelled_if_vacuous():
    with pytest.raises(PremiseError, match="cannot be read off the sample"):
        BallClassifier().fit(X, Y).risk_bound()
    learner = BallClassifier(data_norm=4).fit(X, Y)
    assert learner.risk_bound().vacuous
    assert learner.excess_risk_bound().vacuous
    assert not learner.fit(np.tile(X, (99, 1)), np.tile(Y, 99)).risk_bound().vacuous


def test_rows_scaled_to_exactly_the_declared_norm_are_accepted():
    rows = np.random.default_rng(0).normal(size=(50, 30))
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    assert BallClassifier(data_norm=1).fit(rows, rows[:, 0] > 0).risk_bound().value > 0


@pytest.mark.parametrize("norm", [1, 2])
def test_sparse_rows_give_the_same_ball_and_bound(norm):
    learner = BallRegressor(norm=norm, radius="srm", data_norm=4, label_bound=1)
    dense, thin = clone(learner).fit(X, Y), learner.fit(sparse.csr_matrix(X), Y)
    assert thin.coef_ == pytest.approx(dense.coef_)
    assert thin.risk_bound().value == pytest.approx(dense.risk_bound().value)


def test_real_data_that_is_barely_separable_is_separated_by_the_lp_only():
    cancer, y = load_breast_cancer(return_X_y=True)
    assert HalfspaceLearner().fit(cancer, y).score(cancer, y) == 1
    with pytest.warns(ConvergenceWarning, match="max_iter = 20"):
        assert not Perceptron(max_iter=20).fit(cancer, y).converged_


def test_a_voter_that_saw_one_class_still_votes_against_it():
    points, labels = np.array([[0], [1], [2], [9]]), ["a", "a", "a", "z"]
    vote = MajorityVote(BoxLearner(pos_label="a")).fit(points, labels)
    assert vote.predict([[1], [2], [5]]).tolist() == ["a", "a", "z"]
    with pytest.warns(NotRealisableWarning):
        assert not vote.fit(points[[0, 3, 1]], ["a", "a", "z"]).consistent_


@pytest.mark.parametrize("form", [list, np.array, pd.DataFrame])
@pytest.mark.parametrize("entry", [17 * 10**17 + 1, Fraction(1, 3)])
@pytest.mark.parametrize("learner", [BoxLearner, HalfspaceLearner])
def test_an_exact_verdict_is_never_about_rounded_data(learner, entry, form):
    with pytest.raises(DataError, match="no float equals"):
        learner().fit(form([[0], [entry]]), [0, 1])
    assert learner().fit(form([[0], [2**70]]), [0, 1]).realisable_


def test_a_warning_raised_as_an_error_leaves_weights_that_match_their_bound():
    learner = BallClassifier(data_norm=4).fit(X, Y).set_params(max_iter=2, tol=1e-100)
    with pytest.raises(ConvergenceWarning):
        learner.fit(X, 1 - Y)
    assert 1 - learner.score(X, 1 - Y) <= learner.empirical_risk_


@pytest.mark.parametrize(
    "learner", [HalfspaceLearner, Perceptron, LeastMeanSquares, BallClassifier]
)
def test_coef_and_intercept_give_the_scores(learner):
    model = learner().fit(X, Y)
    assert model.decision_function(X) == pytest.approx(X @ model.coef_[0] + model.intercept_)
