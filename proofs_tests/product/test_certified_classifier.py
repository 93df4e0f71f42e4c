"""`CertifiedClassifier` as a scikit-learn user meets it."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import linear_model
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris
from sklearn.experimental import enable_halving_search_cv  # noqa: F401
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV, HalvingGridSearchCV, RandomizedSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from pacimpl import (
    Certificate,
    CertifiedClassifier,
    ConjunctionLearner,
    DecisionListLearner,
    Perceptron,
)
from pacspec import PacspecError, PremiseError, compression, holdout, occam, vc

X = np.random.default_rng(0).integers(2, size=(300, 4))
Y = X[:, 0] & (1 - X[:, 1])
NOISY = Y ^ (np.arange(len(Y)) % 15 == 0)
CASES = [
    ("holdout", SVC()),
    ("pick_to_learn", KNeighborsClassifier(1)),
    ("compression", Perceptron()),
    ("compression", SVC(C=100)),
    ("compression", LinearSVC(C=100)),
    ("occam", ConjunctionLearner()),
    ("occam", DecisionListLearner()),
    ("occam", DecisionTreeClassifier()),
    ("vc", RidgeClassifier()),
    ("margin", Perceptron()),
    ("pac_bayes", SVC(kernel="linear")),
    ("auto", LinearSVC(C=100)),
]
each_case = pytest.mark.parametrize(
    "case", range(len(CASES)), ids=[f"{name}-{type(each).__name__}" for name, each in CASES]
)


@cache
def fitted(case):
    method, estimator = CASES[case]
    return CertifiedClassifier(estimator, method).fit(X, Y)


def counts(estimator, method, X=X, y=Y, **settings):
    return CertifiedClassifier(estimator, method, **settings).fit(X, y).certificate_.counts


@pytest.mark.deep
@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks(
    [
        CertifiedClassifier(DecisionTreeClassifier(max_depth=3), "all", max_picks=2),
        CertifiedClassifier(RidgeClassifier(), "vc"),
    ]
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@each_case
def test_every_method_learns_and_its_certificate_is_confirmed(case, run, tmp_path):
    model = fitted(case)
    assert (model.predict(X) == Y).all()
    for method, certificate in model.certificates_.items():
        certificate.save(path := tmp_path / f"{method}.json")
        assert Certificate.load(path) == certificate
        assert run("confirm", str(path))[0] == 0
        path.write_text(path.read_text().replace('"candidates": ', '"candidates": 1'))
        assert run("confirm", str(path))[0] == 1


@pytest.mark.deep
@each_case
def test_a_pickle_or_a_second_fit_is_the_same(case):
    model = fitted(case)
    for copy in (pickle.loads(pickle.dumps(model)), clone(model).fit(X, Y)):
        assert copy.certificate_ == model.certificate_
        assert (copy.predict(X) == Y).all()


def test_the_risks_are_those_of_the_catalogue():
    def risk(estimator, method, **settings):
        model = CertifiedClassifier(estimator, method, labels=[0, 1], **settings).fit(X, Y)
        return model.certificate_.risk, model.certificate_.counts

    given = {"errors": 0, "delta": 0.05}
    assert risk(SVC(), "holdout")[0] == holdout.risk(n=90, **given)
    assert risk(RidgeClassifier(), "vc")[0] == vc.risk(n=300, vc=5, **given)
    # There are 82 conjunctions of four features.
    assert risk(ConjunctionLearner(), "occam")[0] == occam.risk(n=300, class_size=128, **given)
    value, found = risk(Perceptron(), "compression")
    assert value == compression.risk(size=found["size"], n=300, **given)
    value, found = risk(SVC(C=100), "pick_to_learn", base_fraction=0)
    assert value == compression.preferent_risk(size=found["picks"], n=300, delta=0.05)


def test_errors_are_counted_on_the_certified_rows_by_the_model_that_predicts():
    for method in ("holdout", "occam", "vc", "margin", "pac_bayes"):
        estimator = DecisionTreeClassifier() if method == "occam" else RidgeClassifier()
        base = {} if method == "holdout" else {"base_fraction": 0.7}
        model = CertifiedClassifier(estimator, method, shuffle=False, **base)
        wrong = model.fit(X, NOISY).predict(X) != NOISY
        assert (model.certificate_.errors, model.certificate_.n) == (wrong[210:].sum(), 90)
        assert model.certificate_.errors > 0


def test_errors_left_at_the_cap_count_as_picks():
    model = CertifiedClassifier(SVC(), "pick_to_learn", max_picks=2).fit(X, NOISY)
    certificate = model.certificate_
    assert certificate.counts["picks"] == 2
    assert certificate.arguments["size"] == 2 + certificate.errors > 2


def test_all_divides_delta_among_every_method_that_ran_and_keeps_the_least():
    model = CertifiedClassifier(SVC(), "all", candidates=2).fit(X, Y)
    assert list(model.certificates_) == ["holdout", "pick_to_learn", "compression"]
    assert list(model.refusals_) == ["occam", "vc", "margin", "pac_bayes"]
    assert {each.arguments["delta"] for each in model.certificates_.values()} == {Fraction(1, 120)}
    assert model.certificate_.risk == min(each.risk for each in model.certificates_.values())


def test_a_method_that_refuses_after_seeing_the_rows_keeps_its_share_of_delta():
    model = CertifiedClassifier(RidgeClassifier(), "all", max_picks=1).fit(
        *load_iris(return_X_y=True)
    )
    assert (len(model.certificates_), model.certificate_.candidates) == (2, 5)


@pytest.mark.parametrize(
    ("search", "candidates"),
    [
        (lambda model, grid: GridSearchCV(model, grid, cv=2), 3),
        (lambda model, grid: RandomizedSearchCV(model, grid, cv=2, n_iter=2, random_state=0), 2),
    ],
)
def test_a_search_round_it_counts_as_candidates(search, candidates):
    model = CertifiedClassifier(SVC(), "holdout")
    best = search(model, {"estimator__C": [1, 2, 3]}).fit(X, Y).best_estimator_
    assert best.certificate_.candidates == candidates


def test_a_search_that_cannot_be_counted_is_refused():
    model, grid = CertifiedClassifier(SVC(), "holdout"), {"estimator__C": [1, 2]}
    with pytest.raises(PremiseError, match="HalvingGridSearchCV chose the settings"):
        HalvingGridSearchCV(model, grid, cv=2, random_state=0).fit(X, Y)


def test_it_may_end_only_a_pipeline_that_learns_nothing():
    model = CertifiedClassifier(SVC(), "holdout")
    assert make_pipeline(FunctionTransformer(np.sqrt), model).fit(X, Y).score(X, Y) == 1
    for last in (model, make_pipeline(model), GridSearchCV(model, {"estimator__C": [1]}, cv=2)):
        with pytest.raises(PremiseError, match=r"StandardScaler may have learnt.*inside"):
            make_pipeline(StandardScaler(), last).fit(X, Y)


class Spy(FunctionTransformer):
    """Remembers the rows that it was fitted on, by their last column."""

    def fit(self, X, y=None):
        self.seen_ = X[:, -1].tolist()
        return super().fit(X, y)

    def transform(self, X):
        return X[:, :-1]


@pytest.mark.parametrize(("method", "estimator"), [CASES[i] for i in (0, 3, 7, 8, 9, 10)])
def test_earlier_steps_never_see_a_certified_row(method, estimator):
    base = {} if method == "holdout" else {"base_fraction": 0.1}
    model = CertifiedClassifier(make_pipeline(Spy(), estimator), method, **base)
    model.fit(np.column_stack([X, np.arange(300)]), Y)
    assert len(model.estimator_[0].seen_) + model.certificate_.n == 300


class Batchwise(ClassifierMixin, BaseEstimator):
    def __init__(self, where="predict"):
        self.where = where

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        return (X[:, 0] > (X[:, 0].mean() if self.where == "predict" else 0.5)).astype(int)

    def decision_function(self, X):
        return X[:, 0] - (X[:, 0].mean() if self.where == "score" else 0.5)


class Fickle(SVC):
    fits = 0

    def fit(self, X, y):
        Fickle.fits += 1
        return super().fit(X, y ^ (Fickle.fits % 2))


def scaled(model):
    return make_pipeline(StandardScaler(), model)


@pytest.mark.parametrize(
    ("estimator", "method", "words"),
    [
        (scaled(SVC()), "compression", "StandardScaler may learn"),
        (make_pipeline(scaled(RidgeClassifier())), "vc", "StandardScaler may learn"),
        (make_pipeline(OneHotEncoder(), DecisionTreeClassifier()), "occam", "OneHotEncoder may"),
        (
            make_pipeline(make_column_transformer((StandardScaler(), [0])), RidgeClassifier()),
            "pac_bayes",
            "StandardScaler may learn",
        ),
        (
            make_pipeline(FunctionTransformer(lambda X: X - X.mean()), RidgeClassifier()),
            "margin",
            "alone and another among other rows",
        ),
        (SVC(), "vc", "linear models"),
        (SVC(), "occam", "no prefix code"),
        (linear_model.Perceptron(), "compression", "not scikit-learn"),
        (SVC(kernel="precomputed"), "holdout", "precomputed kernel"),
        (FrozenEstimator(SVC().fit(X, Y)), "holdout", "use certify"),
        (Batchwise(), "holdout", "the model gives a row one result alone"),
        (Batchwise("score"), "pick_to_learn", "score gives a row one result alone"),
        (Fickle(), "pick_to_learn", "two models for the same rows"),
        (Fickle(), "compression", "give the same model"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_premise_that_fails_is_named(estimator, method, words):
    with pytest.raises(PremiseError, match=words):
        CertifiedClassifier(estimator, method, max_picks=2 if "pick" in method else 1000).fit(X, Y)


def test_steps_that_learn_nothing_need_no_base():
    declared = OneHotEncoder(categories=[[0, 1]] * 4)
    frozen = FrozenEstimator(StandardScaler().fit([[0] * 4, [1] * 4]))
    for step, d in ((declared, 8), (frozen, 4)):
        found = counts(make_pipeline(step, RidgeClassifier()), "vc", labels=[0, 1])
        assert found == {"d": d, "errors": 0, "n": 299}


def test_sorted_rows_are_shuffled_or_else_refused():
    order = np.argsort(Y, kind="stable")
    assert counts(SVC(), "holdout", X[order], Y[order])["errors"] == 0
    with pytest.raises(PremiseError, match="look sorted"):
        counts(SVC(), "holdout", X[order], Y[order], shuffle=False)


def test_labels_that_were_not_declared_cost_some_rows():
    y = X[:, 0] + 2 * X[:, 1]
    X_, y = np.vstack([X[y == 0][:1], X[y == 1][:1], X]), np.append([0, 1], y)
    declared = counts(DecisionTreeClassifier(), "occam", X_, y, shuffle=False, labels=range(4))
    found = counts(DecisionTreeClassifier(), "occam", X_, y, shuffle=False)
    # Two labels come late: three bits say so, and C(300, 2) = 2**15.45 says where.
    assert (declared["bits"], declared["n"]) == (22, 302)
    assert (found["bits"], found["n"]) == (22 + 19, 298)


def test_frames_text_and_sparse_tables():
    words = np.array(["ham", "spam"])[Y]
    frame = pd.DataFrame({"a": X[:, 0] * 2.5, "b": np.array(["no", "yes"])[X[:, 1]]})
    encoder = make_column_transformer((OneHotEncoder(), ["b"]), remainder=StandardScaler())
    documents = [f"first{a} second{b}" for a, b in X[:, :2]]
    for estimator, table in [
        (make_pipeline(encoder, LinearSVC()), frame.set_axis(range(300, 0, -1))),
        (make_pipeline(CountVectorizer(), MultinomialNB(fit_prior=False)), documents),
        (LinearSVC(), sparse.coo_array(X)),
    ]:
        model = CertifiedClassifier(estimator, "all", base_fraction=0.2).fit(
            table, pd.Series(words)
        )
        assert (model.predict(table) == words).all()
        assert all(
            "no guarantee" not in why and "failed" not in why for why in model.refusals_.values()
        )


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"delta": 95}, "0 < delta < 1"),
        ({"delta": np.nan}, "delta"),
        ({"candidates": 0}, "candidates"),
        ({"method": "hold_out"}, "holdout"),
        ({"method": None}, "no method"),
        ({"base_fraction": 1, "method": "vc"}, "base_fraction"),
        ({"holdout_fraction": 0}, "holdout_fraction"),
        ({"holdout_fraction": 0.9999}, "no rows are left"),
        ({"max_picks": -1, "method": "all"}, "max_picks"),
        ({"labels": [0, 2]}, "y holds 1"),
        ({"labels": "01"}, "must be a list"),
        ({"labels": range(10**30)}, "limit"),
        ({"random_state": -1}, "random_state"),
        ({"estimator": SVC}, "must be a classifier"),
        ({"estimator": LinearRegression()}, "not a regressor"),
        ({"estimator": SVC(C=-1)}, "the estimator failed"),
        ({"X": X[:5]}, "5 rows, but y has 300"),
        ({"X": np.full((300, 4), np.nan)}, "NaN"),
        ({"X": None}, "one or more rows"),
        ({"y": np.linspace(0, 1, 300)}, "continuous"),
        ({"y": [None, 1] * 150}, "None"),
    ],
    ids=lambda each: next(iter(each)) if isinstance(each, dict) else "",
)
def test_bad_input_is_named_and_changes_nothing(change, words):
    model, data = pickle.loads(pickle.dumps(fitted(0))), {"X": X, "y": Y}
    vars(model).update({name: value for name, value in change.items() if name not in data})
    with pytest.raises(PacspecError, match=words):
        model.fit(**{name: change.get(name, value) for name, value in data.items()})
    assert model.certificate_ == fitted(0).certificate_


def test_threads_agree_and_the_global_random_state_is_untouched():
    def certificates(_):
        return CertifiedClassifier(LinearSVC(), "all", max_picks=2).fit(X, NOISY).certificates_

    before = pickle.dumps(np.random.get_state())
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(certificates, range(3))) == [certificates(0)] * 3
    assert pickle.dumps(np.random.get_state()) == before


def test_a_decision_list_finds_a_short_list_with_three_labels():
    y = np.where(X[:, 0] & X[:, 1], "a", np.where(X[:, 2], "b", "c"))
    learner = DecisionListLearner().fit(X, y)
    assert (learner.predict(X) == y).all()
    assert sum(len(rule.literals) for rule in learner.rules_) == 3
    assert len(DecisionListLearner(literal_cost=300).fit(X, y).rules_) == 1
    with pytest.raises(PacspecError, match="0"):
        DecisionListLearner().fit(X + 0.5, y)
