"""Ordinary mistakes that would give a false guarantee. The labels are coin flips."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import BaggingClassifier, StackingClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from pacimpl import CertifiedClassifier, certify
from pacspec import PremiseError

SOURCE = np.random.default_rng(0)
X, Y = SOURCE.normal(size=(200, 12)), SOURCE.integers(2, size=200)
TREE = DecisionTreeClassifier(random_state=0).fit(X, Y)


def certified(estimator=None):
    return CertifiedClassifier(estimator or GaussianNB(), "holdout")


@pytest.mark.parametrize(
    "model",
    [
        certified(CalibratedClassifierCV(FrozenEstimator(TREE))),
        certified(make_pipeline(FunctionTransformer(TREE.predict_proba), GaussianNB())),
        certified(
            make_pipeline(FunctionTransformer(lambda rows: TREE.predict_proba(rows)), GaussianNB())
        ),
        make_pipeline(SelectKBest(k=2), OneVsRestClassifier(certified())),
        BaggingClassifier(certified()),
        CalibratedClassifierCV(certified()),
    ],
    ids=["frozen", "a method", "a global", "selected", "bagged", "calibrated"],
)
def test_rows_that_were_seen_get_no_certificate(model):
    with pytest.raises(PremiseError):
        model.fit(X, Y)


def test_a_search_round_a_wrapper_counts_as_candidates():
    grid = {"estimator__estimator__var_smoothing": [1e-9, 1e-3, 1]}
    search = GridSearchCV(OneVsRestClassifier(certified()), grid, cv=2).fit(X, Y)
    assert search.best_estimator_.estimators_[0].certificate_.candidates == 3


@pytest.mark.parametrize(
    "estimator",
    [
        TREE,
        StackingClassifier([("bayes", GaussianNB())], cv=2),
        make_pipeline(FrozenEstimator(StandardScaler().fit(X[:20])), GaussianNB()),
    ],
    ids=["fitted, but cloned", "a stack", "a frozen scaler"],
)
def test_sound_programs_work(estimator):
    found = certified(estimator).fit(X, Y).certificate_
    assert (found.risk > 0.45, found.warnings) == (True, ())


def _fit(run, tmp_path, frame, *options):
    frame.to_csv(tmp_path / "t.csv", index=False)
    return json.loads(
        run(
            "fit",
            str(tmp_path / "t.csv"),
            "--label",
            "y",
            "--method",
            "holdout",
            "--json",
            *options,
        )[1]
    )


SORTED = pd.DataFrame({"x": X[:, 0], "w": X[:, 1], "y": np.sort(Y)})


@pytest.mark.parametrize(
    "frame",
    [
        SORTED.assign(k=np.arange(200)).sample(frac=1, random_state=0),
        SORTED.assign(k=np.arange(200) // 2),
        SORTED.assign(k=np.arange(200) + 50 * (np.arange(200) > 70)),
        SORTED.assign(user_id=np.sort(SOURCE.integers(10**6, size=200))).sample(
            frac=1, random_state=0
        ),
    ],
    ids=["shuffled", "tied", "with a gap", "named"],
)
def test_an_id_is_left_out_with_a_note(run, tmp_path, frame):
    found = _fit(run, tmp_path, frame)
    assert (found["features"], found["value"] > 0.45) == (["x", "w"], True)
    assert "looks like an id" in found["notes"][0]
    assert len(_fit(run, tmp_path, frame, "--keep", frame.columns[-1])["features"]) == 3


def test_the_index_that_pandas_stored_is_no_feature(run, tmp_path):
    SORTED.sample(frac=1, random_state=0).to_parquet(tmp_path / "t.parquet")
    output = run(
        "fit", str(tmp_path / "t.parquet"), "--label", "y", "--method", "holdout", "--json"
    )[1]
    assert json.loads(output)["features"] == ["x", "w"]


def test_certify_refuses_copies_of_rows():
    with pytest.raises(PremiseError, match="copies"):
        certify(TREE, np.tile(X, (2, 1)), np.tile(Y, 2))


def test_clean_rows_and_categories_that_repeat_pass(run, tmp_path):
    frame = pd.DataFrame(SOURCE.integers(3, size=(300, 3)), columns=["a", "b", "store_id"])
    assert _fit(run, tmp_path, frame.assign(y=frame.a % 2))["warnings"] == []
    frame["age"] = SOURCE.integers(18, 90, size=300)
    assert _fit(run, tmp_path, frame.assign(y=frame.a % 2))["warnings"] == []


def test_a_class_that_is_never_predicted_draws_a_warning():
    model = certified(SVC(C=0.01)).fit(X, np.arange(200) < 10)
    assert "never predicts True" in model.certificate_.warnings[0]


def test_compression_counts_its_errors_on_the_rows_that_it_did_not_keep():
    """A soft margin keeps every row that it gets wrong, so it is the perceptron that shows this."""
    from pacimpl import Perceptron

    with pytest.warns(Warning):  # noqa: PT030
        model = CertifiedClassifier(Perceptron(max_iter=1), "compression", shuffle=False).fit(X, Y)
    w, kept = np.zeros(13), []
    for row, (x, sign) in enumerate(
        zip(np.column_stack([X, np.ones(200)]), 2 * Y - 1, strict=True)
    ):
        if sign * (w @ x) <= 0:
            w, kept = w + sign * x, [*kept, row]
    errors = np.delete(model.predict(X) != Y, kept).sum()
    assert model.certificate_.counts == {"errors": errors, "size": len(kept), "n": 200}
    assert errors > 0
