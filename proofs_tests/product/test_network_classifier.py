"""The network as a scikit-learn user meets it, and the experiments behind the remarks."""

import math
import pickle
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import load_digits
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import StratifiedKFold, cross_validate
from sklearn.utils.estimator_checks import parametrize_with_checks

from benchmarks import network_remarks
from pacimpl import NetworkClassifier
from pacspec import PacspecError, PremiseError, networks
from pacspec.networks import Layer
from proofs_tests.ledger.marks import evidence

X = np.random.default_rng(0).normal(size=(200, 2))
Y = (X[:, 0] * X[:, 1] > 0).astype(int)


def small(**settings):
    return NetworkClassifier(**{"hidden": [8], "max_iter": 10} | settings)


# The checks fit labels that are noise, and expect warnings to be only warnings.
@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks([small()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("names", [("ham", "spam"), (False, True), (2.5, 7.5), ("a", "b", "c")])
def test_any_labels_on_features_of_any_scale(names):
    frame = pd.DataFrame({"a": 1e9 + 1e6 * np.repeat(range(len(names)), 8), "b": 1e-9})
    y = [name for name in names for _ in range(8)]
    model = small(max_iter=40).fit(frame, pd.Series(y))
    assert pickle.loads(pickle.dumps(model)).predict(frame).tolist() == y


def test_the_bound_is_the_validation_error_plus_the_cost_of_choosing():
    model = small(validation_fraction=0.5, max_iter=30).fit(X, Y)
    held_out = np.random.default_rng(0).permutation(200)[:100]
    errors = int(np.sum(model.predict(X[held_out]) != Y[held_out]))
    assert (errors, model.n_validation_) == (min(model.validation_errors_), 100)
    least = Fraction(errors, 100) + Fraction(networks.validation_gap(iterates=31, n=100, delta=0.1))
    assert least <= model.risk_bound(delta=0.1).value < least + 1e-12
    assert not model.risk_bound().vacuous
    assert model.risk_bound(delta=1e-99).vacuous


def test_the_iterates_never_depend_on_the_held_out_rows(monkeypatch):
    from pacimpl.networks import estimator

    def last_iterate(*arguments, validation, **settings):
        return sgd(*arguments, **settings)

    sgd = estimator.sgd
    monkeypatch.setattr(estimator, "sgd", last_iterate)
    held_out = np.random.default_rng(0).permutation(200)[:20]
    other_X, other_Y = X.copy(), Y.copy()
    other_X[held_out], other_Y[held_out] = 50, 1
    first, second = small().fit(X, Y), small().fit(other_X, other_Y)
    assert first.predict_proba(X).tolist() == second.predict_proba(X).tolist()


def test_there_is_no_bound_unless_its_premises_hold():
    with pytest.raises(PremiseError, match="at least 10 held-out rows"):
        small().fit(X[:99], Y[:99]).risk_bound()
    with pytest.raises(PremiseError, match="delta is 95"):
        small().fit(X, Y).risk_bound(95)
    rare = Y.copy()
    rare[np.random.default_rng(0).permutation(200)[0]] = 2
    with pytest.raises(PremiseError, match="only in the held-out rows"):
        small().fit(X, rare).risk_bound()


def test_keeping_the_random_start_is_a_warning():
    with pytest.warns(ConvergenceWarning, match="random start"):
        small(step_size=1e-99, regularisation=0).fit(X, Y)


@pytest.mark.parametrize(
    ("settings", "labels", "words"),
    [
        ({"step_size": 50}, Y, "diverged .* step_size of 50"),
        ({"hidden": [0]}, Y, "width in hidden"),
        ({"hidden": "wide"}, Y, "width in hidden"),
        ({"hidden": [Layer.dense(3, 2, "relu")]}, Y, "2 features, but the network takes 3"),
        ({"activation": "sign"}, Y, "no useful gradient"),
        ({"activation": "logistic"}, Y, "one of sign, sigmoid"),
        ({"validation_fraction": 1}, Y, "validation_fraction"),
        ({"standardise": "no"}, Y, "True or False"),
        ({"max_iter": 0}, Y, "max_iter"),
        ({"random_state": "x"}, Y, "random_state"),
        ({}, X[:, 0], "continuous"),
        ({}, ["a", 1] * 100, "mix text"),
        ({}, [0, np.nan] * 100, "nan"),
        ({}, Y[:5], "200 rows, but y has 5"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_failed_fit_names_its_cause_and_changes_nothing(settings, labels, words):
    model = small().fit(X, Y)
    before = model.predict_proba(X).tolist()
    with pytest.raises(PacspecError, match=words):
        model.set_params(**settings).fit(X, labels)
    assert model.predict_proba(X).tolist() == before


@pytest.mark.parametrize("state", [None, np.random.RandomState(0)])
def test_numpys_own_random_state_is_left_alone(state):
    before = pickle.dumps(np.random.get_state())
    line = np.repeat([[-1.0], [1.0]], 20, axis=0)
    assert clone(small(random_state=state)).fit(line, line[:, 0]).score(line, line[:, 0]) == 1
    assert pickle.dumps(np.random.get_state()) == before


def test_importing_the_package_loads_nothing_heavy():
    program = "import sys, pacimpl.networks; print({'numba', 'sklearn'} & set(sys.modules))"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "set()\n"


@pytest.mark.deep
def test_the_ten_digits_are_learnt_and_convolution_needs_fewer_weights():
    window = Layer.convolution((8, 8, 1), filters=8, size=3, activation="relu")
    weights, folds = [], StratifiedKFold(5, shuffle=True, random_state=0)
    for model in (NetworkClassifier(), NetworkClassifier([window])):
        found = cross_validate(
            model, *load_digits(return_X_y=True), cv=folds, return_estimator=True
        )
        assert found["test_score"].mean() >= 0.96
        weights.append(found["estimator"][0].network_.architecture.weights)
    assert weights[1] < weights[0]


@pytest.mark.parametrize(
    "size",
    [
        pytest.param(network_remarks.SMALL, id="small"),
        pytest.param(network_remarks.FULL, id="full", marks=pytest.mark.deep),
    ],
)
@pytest.mark.parametrize(
    "experiment",
    [
        pytest.param(
            each,
            id=name,
            marks=evidence("measured", getattr(networks, name), scope="on all the digits"),
        )
        for name, each in network_remarks.EXPERIMENTS.items()
    ],
)
def test_a_remark_is_measured_whichever_way_it_falls(experiment, size, record_property):
    outcome = experiment(size)
    record_property("scope", f"on {size.rows:,} digits it {outcome}")
    # The comparison means something only if both sides learnt.
    worst = max(*outcome.favoured, *outcome.rival)
    assert worst < (0.25 if experiment is network_remarks.convolution else math.inf)
