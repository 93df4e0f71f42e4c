"""The learners over a ball obey their law, and state the guarantees of the theorems."""

import math

import numpy as np
import pytest

from pacimpl import (
    BallClassifier,
    BallRegressor,
)
from proofs_tests.learners import check_law
from proofs_tests.linear import laws


@pytest.mark.parametrize("learner", [BallClassifier, BallRegressor])
def test_the_learner_certifies_its_gap(learner):
    check_law(learner, laws.certifies_its_gap, laws.CASES)


def _noisy_sample(n):
    randomness = np.random.default_rng(0)
    X = randomness.choice([-0.5, 0.5], size=(n, 4))
    return X, np.where(X[:, 0] + 0.2 * randomness.normal(size=n) > 0, 1, -1)


@pytest.mark.parametrize(("norm", "data_norm"), [(2, 1), (1, 0.5)])
def test_a_balls_guarantees_are_theorem_one_with_the_gap(norm, data_norm):
    n, radius = 400, 3
    learner = BallClassifier(norm=norm, radius=radius, data_norm=data_norm, max_iter=2, tol=9)
    learner.fit(*_noisy_sample(n))
    rad = radius * data_norm * math.sqrt((1 if norm == 2 else 2 * math.log(8)) / n)
    spread = (1 + radius * data_norm) / 2 * math.sqrt(2 * math.log(20) / n)
    assert learner.optimisation_gap_ > 1e-3
    assert learner.risk_bound().value == pytest.approx(
        learner.empirical_risk_ + 2 * rad + 3 * spread
    )
    excess = learner.optimisation_gap_ + 2 * rad + 4 * spread
    assert learner.excess_risk_bound().value == pytest.approx(excess)


def test_a_larger_radius_fits_better_with_a_wider_gap_and_srm_divides_delta_among_them():
    X, y = _noisy_sample(1500)
    fits = [
        BallClassifier(radius=2**j / 4, data_norm=1, delta=0.05 / ((j + 1) * (j + 2))).fit(X, y)
        for j in range(8)
    ]
    training = np.array([each.empirical_risk_ for each in fits])
    bounds = np.array([each.risk_bound().value for each in fits])
    assert (np.diff(training) < 1e-8).all()
    assert (np.diff(bounds - training) > 0).all()
    chosen = BallClassifier(radius="srm", data_norm=1).fit(X, y)
    assert chosen.radius_ == fits[bounds.argmin()].radius_ == 2
    assert chosen.risk_bound().value == pytest.approx(bounds.min(), rel=1e-12)


def test_the_zero_one_loss_ignores_the_radius_so_no_norm_bound_can_cover_it():
    X, y = np.eye(30), np.random.default_rng(0).integers(2, size=30)
    assert BallClassifier(radius=1e-3).fit(X, y).score(X, y) == 1
