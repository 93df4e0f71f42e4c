"""The fast Rademacher complexity equals its definition, and an estimate is near it."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import pacimpl
from pacimpl.capacity import exact_rademacher, monte_carlo
from pacspec import rademacher
from proofs_tests.effort import effort
from proofs_tests.learners import check_law
from proofs_tests.linear.audits import l1_complexity, l2_complexity
from proofs_tests.rademacher import laws
from proofs_tests.rademacher.audits import mean_absolute_sum
from proofs_tests.strategies import integer_tables


@pytest.mark.parametrize("in_pieces", [False, True])
def test_the_fast_complexity(in_pieces, monkeypatch):
    if in_pieces:  # so that small cases take the paths of large ones
        monkeypatch.setattr(exact_rademacher, "_ROW_BITS", 1)
        monkeypatch.setattr(exact_rademacher, "_SLICE_BITS", 9)
    check_law(pacimpl.rademacher_complexity, laws.is_the_rademacher_complexity, laws.CASES)


def test_exact_complexity_of_28_examples():
    found = pacimpl.rademacher_complexity(np.array([[1] * 28, [-1] * 28]))
    assert found == mean_absolute_sum(28) / 28


@effort(30)
@given(integer_tables(4, 5, -30, 30), st.sampled_from([0.1, 1e-300, 1 / 3]))
def test_the_complexity_of_floats_is_rounded_up(table, scale):
    vectors = np.array(table) * scale
    truth = rademacher.complexity([list(map(Fraction, row)) for row in vectors.tolist()])
    assert (
        truth
        <= pacimpl.rademacher_complexity(vectors)
        <= truth + Fraction(abs(vectors).max()) / 10**15
    )


_X = np.random.default_rng(0).integers(-3, 4, size=(8, 3))


@pytest.mark.parametrize("form", [np.array, sparse.csr_matrix])
@pytest.mark.parametrize("norm", [None, 1, 2])
def test_an_estimate_is_near_the_truth_and_its_bound_is_the_stated_one(norm, form, monkeypatch):
    monkeypatch.setattr(monte_carlo, "_BLOCK", 2)
    options = {"draws": 20000, "delta": 1e-6, "random_state": 0}
    if norm is None:
        found = pacimpl.estimate_rademacher(form(_X.T), **options)
        truth, envelope = rademacher.complexity(_X.T.tolist()), abs(_X).max(axis=1)
    else:
        found = pacimpl.estimate_ball_rademacher(form(_X), norm=norm, radius=2, **options)
        truth = (l1_complexity if norm == 1 else l2_complexity)(_X.tolist(), 2)
        envelope = 2 * np.linalg.norm(_X, np.inf if norm == 1 else 2, axis=1)
    margin = math.sqrt(2 * math.log(1e6) * (envelope**2).sum() / 20000) / 8
    assert found.mean + margin < found.upper < found.mean + margin + 1e-9
    assert abs(found.mean - truth) < margin
