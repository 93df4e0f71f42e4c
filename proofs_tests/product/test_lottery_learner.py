"""The lottery as a learner."""

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC
from sklearn.tree import ExtraTreeClassifier

from pacimpl import Certificate, CertifiedClassifier
from pacimpl.fitting.repeatable import digest_of_values
from pacspec import PremiseError, lottery

SOURCE = np.random.default_rng(0)
X = SOURCE.normal(size=(120, 2))
Y = (X[:, 0] + SOURCE.normal(0, 0.4, 120) > 0) * 1


class Remembering(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.seen_, self.model_, self.classes_ = X[:, 0], GaussianNB().fit(X, y), np.unique(y)
        return self

    def predict(self, X):
        return self.model_.predict(X)


def test_the_drawn_models_errors_are_those_on_the_rows_that_it_never_saw():
    model = CertifiedClassifier(Remembering()).fit(X, Y)
    unseen, counts = ~np.isin(X[:, 0], model.estimator_.seen_), model.certificate_.counts
    recounted = (model.predict(X) != Y)[unseen].sum(), unseen.sum(), (~unseen).sum()
    assert (counts["errors"], counts["n"], counts["trained_on"]) == recounted
    assert sorted(set(counts["all_n"])) == [36, 60, 84]
    assert model.certificate_.risk == lottery.risk(
        errors=counts["all_errors"], n=counts["all_n"], delta=0.05
    )
    assert Certificate.from_json(model.certificate_.to_json()) == model.certificate_


def test_the_draw_repeats_and_is_not_always_the_likeliest():
    fits = [
        CertifiedClassifier(GaussianNB(), n_models=12, random_state=seed).fit(X, Y)
        for seed in range(40)
    ]
    counts = [each.certificate_.counts for each in fits]
    chances = [lottery.chances(errors=x["all_errors"], n=x["all_n"], delta=0.05) for x in counts]
    assert any(x["drawn"] != p.index(max(p)) for p, x in zip(chances, counts, strict=True))
    with joblib.parallel_config("threading"):
        again = CertifiedClassifier(GaussianNB(), n_models=12, n_jobs=2).fit(X, Y)
    assert again.certificate_ == fits[0].certificate_


def test_a_model_that_had_no_chance_cannot_have_been_drawn():
    counts = {"all_errors": (0, 30), "all_n": (60, 60), "n": 60, "trained_on": 60}
    assert Certificate("lottery", counts | {"drawn": 0, "errors": 0}).risk < 0.06
    with pytest.raises(PremiseError, match="could not have drawn"):
        Certificate("lottery", counts | {"drawn": 1, "errors": 30})


def test_probabilities_and_scores_are_passed_on_where_the_model_has_them():
    bayes, svm = (CertifiedClassifier(each, n_models=3).fit(X, Y) for each in (GaussianNB(), SVC()))
    assert np.array_equal(bayes.predict_proba(X).argmax(axis=1), bayes.predict(X))
    assert np.array_equal(svm.decision_function(X) > 0, svm.predict(X))
    assert not hasattr(svm, "predict_proba")


def test_equal_values_draw_the_same_model_however_they_are_held():
    frame = pd.DataFrame({"a": X[:, 0], "b": np.arange(120) % 3, "c": ["u", "vw"] * 60})
    equal = [
        frame,
        pd.concat([frame[name] for name in frame], axis=1).set_axis(range(500, 620)),
        frame.astype({"b": float, "c": "category"}),
        frame.assign(c=["".join(list(each)) for each in frame.c]).astype(object),
        np.asfortranarray(frame.to_numpy()),
    ]
    assert len({digest_of_values(each, Y, 0) for each in equal}) == 1
    others = [(frame, Y, 0), (frame, Y, 1), (frame, 1 - Y, 0), (frame.assign(c="u"), Y, 0)]
    assert len({digest_of_values(*each) for each in others}) == 4
    tables = [X, np.asfortranarray(X), pd.DataFrame(X), pd.DataFrame(X, index=range(1, 121))]
    models = [CertifiedClassifier(DummyClassifier(), n_models=9).fit(x, Y) for x in tables]
    assert len({each.certificate_.counts["drawn"] for each in models}) == 1


def test_a_splitter_and_the_estimators_of_a_grid_are_seeded_and_the_originals_are_not():
    splitter, tree = KFold(2, shuffle=True), ExtraTreeClassifier()
    search = GridSearchCV(Pipeline([("last", SVC())]), {"last": [tree]}, cv=splitter)
    first, second = (CertifiedClassifier(search, "holdout").fit(X, Y).estimator_ for _ in range(2))
    assert first.cv.random_state == second.cv.random_state is not None
    assert first.best_estimator_[-1].random_state is not None
    assert first.best_score_ == second.best_score_
    assert splitter.random_state is tree.random_state is None
