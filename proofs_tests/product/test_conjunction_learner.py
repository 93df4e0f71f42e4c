"""The estimator as a scikit-learn user meets it."""

import copy
import pickle
from itertools import product
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from pacimpl import ConjunctionLearner, NotRealisableWarning, SeededOracle
from pacimpl.learners import bits, conjunction
from pacspec import DataError, PremiseError, TooLargeError, conjunctions
from pacspec.conjunctions import Conjunction
from pacspec.learning import FiniteDistribution

X = np.array([[1, 0, 1], [1, 0, 0], [0, 0, 0], [1, 1, 1]])
Y = np.array([1, 1, 0, 0])
LITERALS = {(0, True), (1, False)}


@pytest.mark.parametrize(
    "form",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        sparse.csr_array,
        sparse.coo_matrix,
        lambda X: X.astype(bool),
        lambda X: X.astype(np.float32),
        lambda X: X.astype(object),
        lambda X: pd.DataFrame(X).astype("boolean"),
        lambda X: pd.DataFrame(X).astype({0: bool, 1: float}),
    ],
)
def test_any_form_of_table_gives_the_same_conjunction(form, monkeypatch):
    monkeypatch.setattr(bits, "_BLOCK_ENTRIES", 9)
    learner = ConjunctionLearner().fit(form(X), Y)
    assert learner.literals_ == LITERALS
    assert learner.predict(form(X)).tolist() == Y.tolist()


@pytest.mark.parametrize(
    ("positive", "negative"), [(1, -1), (0, 1), (True, False), (2.0, 7.0), ("edible", "poisonous")]
)
@pytest.mark.parametrize("form", [list, np.array, pd.Series, pd.Categorical])
def test_any_two_labels(positive, negative, form):
    y = form([positive, positive, negative, negative])
    learner = ConjunctionLearner(pos_label=positive).fit(X, y)
    assert learner.literals_ == LITERALS
    assert learner.predict(X).tolist() == list(y)
    assert learner.classes_.tolist() == sorted([positive, negative])


@pytest.mark.parametrize(
    ("pos_label", "label", "predictions"),
    [
        (1, 1, [1, 1, 0, 0]),
        (1, True, [True, True, False, False]),
        (0, 0, [0, 0, 1, 1]),
        ("yes", "yes", ["yes", "yes", "not yes", "not yes"]),
        (1, 0, [0] * 4),
        (1, -1, [-1] * 4),
        (1, False, [False] * 4),
        ("yes", "no", ["no"] * 4),
    ],
)
def test_a_sample_of_one_class(pos_label, label, predictions):
    found = ConjunctionLearner(pos_label=pos_label).fit(X[:2], [label] * 2).predict(X)
    assert (found.tolist(), found.dtype.kind) == (predictions, np.array(predictions).dtype.kind)


def test_the_negative_label_may_come_later_or_be_declared():
    learner = ConjunctionLearner().partial_fit(X[:2], [1, 1]).partial_fit(X[2:], [-1, -1])
    declared = ConjunctionLearner().partial_fit(X[:2], [1, 1], classes=[-1, 1])
    assert learner.predict(X).tolist() == declared.predict(X).tolist() == [1, 1, -1, -1]


def test_it_prints_as_a_formula_with_the_feature_names():
    def printed(names):
        return str(ConjunctionLearner().fit(pd.DataFrame(X, columns=names), Y))

    assert printed(["odor=none", "bruised", "ring"]) == "odor=none AND NOT bruised"
    assert printed(["a AND b", "\x1b[2J", "c"]) == r"'a AND b' AND NOT '\x1b[2J'"
    assert str(ConjunctionLearner().fit([[0], [1]], [1, 1])) == "TRUE"
    assert str(ConjunctionLearner().fit([[0], [1]], [0, 0])) == "FALSE"
    assert str(ConjunctionLearner(pos_label=0)) == "ConjunctionLearner(pos_label=0)"


@pytest.mark.parametrize(
    ("features", "labels", "words"),
    [
        ([[1, 2, 0]], [1], "row 0, column 1 is 2"),
        ([[1, 1, 0], [1, -1, 0]], [1, 1], "row 1, column 1 is -1"),
        ([[1, 1, np.nan]], [1], "column 2 is nan"),
        (sparse.csr_array([[0.5, 0, 0]]), [1], "is 0.5"),
        (pd.DataFrame({"a": [1], "b": [3], "c": [0]}), [1], "column 'b' is 3"),
        (
            pd.DataFrame({"a": pd.array([None], "boolean"), "b": 1, "c": 0}),
            [1],
            "column 'a' is nan",
        ),
        ([["a", "b", "c"]], [1], "0/1 or Boolean"),
        ([1, 1, 0], [1], "2D array"),
        (np.empty((0, 3)), [], "0 sample"),
        ([[0, 1, 0]], [1, 0], "1 rows, but y has 2"),
        ([[0, 1, 0]], None, "one label for each row"),
        ([[0, 1, 0]] * 3, [0, 1, 2], "binary"),
        ([[0, 1, 0]] * 2, [1, np.nan], "label is nan"),
        ([[0, 1, 0]] * 2, ["a", None], "label is None"),
        ([[0, 1, 0]] * 2, [1, "1"], "binary|mix text"),
        ([[0, 1, 0]] * 2, ["e", "p"], "binary|Set pos_label"),
        ([[0, 1, 0]], ["1"], "binary|Set pos_label"),
    ],
)
@pytest.mark.parametrize("method", ["fit", "partial_fit"])
def test_bad_data_is_named_and_changes_nothing(method, features, labels, words):
    learner = ConjunctionLearner().fit(X, Y)
    before = pickle.dumps(learner)
    with pytest.raises(DataError, match=words):
        getattr(learner, method)(features, labels)
    assert pickle.dumps(learner) == before


def test_later_calls_must_match_the_first():
    with pytest.raises(NotFittedError):
        ConjunctionLearner().predict(X)
    frame = pd.DataFrame(X, columns=list("abc"))
    learner = ConjunctionLearner().fit(frame, Y)
    with pytest.raises(DataError, match="same order"):
        learner.predict(frame[list("cba")])
    with pytest.raises(DataError, match="expecting 3 features"):
        ConjunctionLearner().fit(X, Y).partial_fit(X[:, :2], Y)
    with pytest.raises(DataError, match="pos_label has changed"):
        learner.set_params(pos_label=0).partial_fit(frame, Y)


def test_past_its_memory_for_negatives_it_admits_that_it_cannot_tell(monkeypatch):
    monkeypatch.setattr(conjunction, "_MAX_KEPT_BYTES", 8)
    learner = ConjunctionLearner().fit(X, Y)
    assert learner.realisable_ is True
    assert learner.partial_fit(X[:1], [1]).realisable_ is True
    assert learner.partial_fit([[0, 0, 0]], [1]).realisable_ is None
    with pytest.warns(NotRealisableWarning):
        assert learner.partial_fit([[0, 0, 0]], [0]).realisable_ is False


@pytest.mark.parametrize("batch", [7, 4096])
def test_from_an_oracle_it_learns_from_exactly_the_stated_number_of_examples(batch, monkeypatch):
    monkeypatch.setattr(conjunction, "_ORACLE_BATCH", batch)
    cube = FiniteDistribution.uniform(product((0, 1), repeat=10))
    target = Conjunction(frozenset({(0, True), (3, False), (5, True), (8, True), (9, False)}))
    oracle = SeededOracle(target, cube, seed=1)
    twin = copy.deepcopy(oracle)
    learner = ConjunctionLearner().fit(X, Y).fit_oracle(oracle, epsilon=0.1, delta=0.05)
    assert oracle.calls == 140
    assert learner.literals_ == conjunctions.eliminate(10, (twin() for _ in range(140))).literals


def test_an_oracle_is_not_drained_for_impossible_rates():
    oracle = SeededOracle(all, FiniteDistribution.uniform([(1, 1)]), seed=0)
    with pytest.raises(PremiseError, match="delta is 95"):
        ConjunctionLearner().fit_oracle(oracle, epsilon=0.1, delta=95)
    with pytest.raises(TooLargeError, match="limit"):
        ConjunctionLearner().fit_oracle(oracle, epsilon=1e-12, delta=0.05)
    with pytest.raises(DataError, match="pos_label"):
        ConjunctionLearner(pos_label=0).fit_oracle(oracle, epsilon=0.1, delta=0.05)
    assert oracle.calls == 1


def test_it_works_in_a_pipeline_under_cross_validation():
    rows = list(product("rgb", "sml", "xy")) * 6
    labels = ["yes" if colour == "r" and size != "l" else "no" for colour, size, _ in rows]
    pipeline = make_pipeline(OneHotEncoder(), ConjunctionLearner(pos_label="yes"))
    assert cross_val_score(pipeline, rows, labels, cv=3).tolist() == [1, 1, 1]


@pytest.mark.filterwarnings("ignore::pacimpl.NotRealisableWarning")
def test_reading_only_the_deciding_rows_changes_no_answer(monkeypatch):
    monkeypatch.setattr(conjunction, "_MAX_KEPT_BYTES", 0)
    monkeypatch.setattr(bits, "_FIRST_ROWS", 4)
    outcomes = set()
    for seed in range(60):
        source = np.random.default_rng(seed)
        X, y = source.integers(2, size=(80, 131), dtype=bool), np.arange(80) % 4 > 0
        X[y, 5], X[y, 130], X[y, 64] = True, False, True
        X[~y, 5] = source.random(20) < 0.1
        X[source.integers(24, 80, 2), [64, 130]] ^= True  # A late positive may drop a literal.
        plain = ConjunctionLearner().fit(X.astype(int), y)
        for table in X, np.asfortranarray(X):
            assert len(set(bits.deciding_rows(table, y))) < 24
            quick = ConjunctionLearner().fit(table, y)
            assert (quick.literals_, quick.realisable_) == (plain.literals_, plain.realisable_)
        outcomes.add((len(quick.literals_), quick.realisable_))
    assert {(1, False), (1, True), (2, False), (2, True)} <= outcomes


@pytest.mark.filterwarnings("ignore::pacimpl.NotRealisableWarning")
@given(arrays(bool, st.tuples(st.integers(1, 12), st.integers(2, 5))), st.sampled_from("CF"))
@example(np.array([[1, 1, 1], [0, 0, 1], [1, 0, 1]], bool), "C")
def test_reading_in_place_agrees_with_packing(table, order):
    X, y = np.array(table[:, 1:], order=order), table[:, 0]
    plain = ConjunctionLearner().fit(X, y)
    with patch.object(conjunction, "_MAX_KEPT_BYTES", -1), patch.object(bits, "_FIRST_ROWS", 2):
        quick = ConjunctionLearner().fit(X, y)
    assert (quick.literals_, quick.realisable_) == (plain.literals_, plain.realisable_)
