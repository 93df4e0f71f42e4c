"""No method of `CertifiedClassifier` fails more often than delta, and the same test can tell."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from benchmarks import claim_soundness, soundness
from benchmarks.soundness import DELTA, FALSE_ALARM, SOUND, UNSOUND, Outcome, simulate
from pacimpl import CertifiedClassifier
from pacspec import compression, holdout
from proofs_tests.ledger.marks import evidence

TRIALS, FULL_TRIALS = 30, soundness.TRIALS


def _beside(method, unsound, statement):
    scope = f'{TRIALS} trials of the estimator, false alarm {FALSE_ALARM:g}; refutes "{unsound}"'
    marks = evidence("simulated", statement, scope=scope)
    return pytest.param(method, unsound, id=unsound, marks=marks)


@pytest.mark.parametrize(
    ("method", "unsound"),
    [
        _beside(
            "holdout, selecting features", "features selected on the certified rows", holdout.risk
        ),
        _beside(
            "pick_to_learn, capped, selecting features",
            "Pick-to-Learn stopped early",
            compression.preferent_risk,
        ),
        ("occam, tree", "training error called held-out"),
        pytest.param("holdout, a counted choice", "an uncounted choice", marks=pytest.mark.deep),
    ],
)
def test_a_method_holds_where_an_invalid_variant_is_caught(method, unsound):
    outcome = simulate(method, "noise", TRIALS)
    assert max(outcome.bounds) < 1
    assert not outcome.is_refuted
    assert simulate(unsound, "noise", TRIALS).is_refuted


def test_the_binomial_test_refutes_from_the_first_count_past_its_level():
    # Of 30 trials at 0.2, 19 or more fail with a chance of 2.8e-7, and 18 or more of 1.8e-6.
    assert (DELTA, FALSE_ALARM) == (0.2, 1e-6)
    outcomes = [Outcome((1.0,) * k + (0.5,) * (30 - k), (0.5,) * 30) for k in (18, 19)]
    assert [each.is_refuted for each in outcomes] == [False, True]


@pytest.mark.deep
def test_any_number_of_workers_gives_the_same_result():
    alone = simulate("all", "cancer", 6)
    assert len(set(alone.risks)) > 1
    assert simulate("all", "cancer", 6, jobs=2) == alone


@pytest.mark.deep
@pytest.mark.parametrize("method", SOUND)
def test_no_method_fails_more_often_than_delta(method):
    names = [*soundness.MADE_UP, "cancer"]
    outcomes = [simulate(method, name, FULL_TRIALS, jobs=2) for name in names]
    assert not any(each.is_refuted for each in outcomes)
    assert min(np.max(each.bounds) for each in outcomes) < 1


@pytest.mark.deep
@pytest.mark.parametrize("method", UNSOUND)
def test_every_unsound_method_is_caught(method):
    assert simulate(method, "noise", FULL_TRIALS, jobs=2).is_refuted


@pytest.mark.deep
@pytest.mark.parametrize("job", claim_soundness.JOBS)
def test_a_claim_holds_where_its_invalid_variant_is_caught(job):
    assert not claim_soundness.simulate(job, is_sound=True).is_refuted
    assert claim_soundness.simulate(job, is_sound=False).is_refuted


def test_a_real_threshold_costs_33_more_bits_than_a_boolean_one():
    y = np.arange(200) % 2

    def bits(X):
        model = CertifiedClassifier(DecisionTreeClassifier(), "occam", labels=[0, 1]).fit(X, y)
        assert model.estimator_.get_n_leaves() == 2
        return model.certificate_.counts["bits"]

    assert bits(3.0 * y[:, None]) - bits(1.0 * y[:, None]) == 33
