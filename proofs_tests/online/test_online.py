"""The online learners keep their invariants, and are the algorithms that the claims describe."""

import math
import pickle
from fractions import Fraction
from functools import partial
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.base import clone

from pacimpl import (
    Halving,
    Hedge,
    NotRealisableWarning,
    StandardOptimalAlgorithm,
    WeightedMajority,
    Winnow,
    littlestone_dimension,
    vc_dimension,
)
from pacimpl.capacity import littlestone
from pacspec import DataError, PremiseError, TooLargeError, online
from pacspec.logic import count, lift, total
from pacspec.logic.kernel.models import Model, holds, value
from pacspec.logic.language.scope import stated
from pacspec.settings.littlestone import Game
from pacspec.settings.online import Advice, Losses
from proofs_tests.effort import effort
from proofs_tests.ledger.marks import evidence
from proofs_tests.online import laws

THRESHOLDS = np.triu(np.ones((8, 7), dtype=int))


@pytest.mark.parametrize(
    ("learner", "law"),
    [
        pytest.param(learner, law, id=learner.__name__, marks=evidence("property", statement))
        for learner, law, statement in [
            (Halving, laws.each_mistake_halves, online.halving),
            (WeightedMajority, laws.each_mistake_costs_weight, online.weighted_majority),
            (StandardOptimalAlgorithm, laws.each_mistake_costs_a_level, online.littlestone),
            (Hedge, laws.the_weight_follows_the_loss, online.hedge_regret),
            (Winnow, laws.promotions_are_few, online.winnow),
        ]
    ],
)
def test_the_invariant_of_the_proof_holds_after_every_round(learner, law):
    @effort(20)
    @given(laws.CASES[law])
    def check(arguments):
        law(learner, *arguments)

    check()


def model_of(statement, **values):
    """The claim's scope, and these values for its symbols. An array stands for a function."""

    def function(table):
        return lambda *at: Fraction(table[tuple(map(int, at))].item())

    s = stated(statement)
    named = {k: function(v) if isinstance(v, np.ndarray) else v for k, v in values.items()}
    return s, Model({s.symbols[name]: each for name, each in named.items()})


@effort(15)
@given(laws.ANY_ADVICE, laws.BETAS)
def test_the_votes_are_those_of_the_claims(sequence, beta):
    X, y = sequence
    s, model = model_of(online.weighted_majority, says=X.T, y=y)
    advice, rounds = Advice(lift(X.shape[1]), s.says, s.y), lift(len(X))
    mistakes = WeightedMajority(beta=float(beta)).fit(X, y).n_mistakes_
    assert value(advice.weighted_majority_mistakes(lift(beta), rounds), model) == mistakes
    _, model = model_of(online.weighted_majority, says=X.T, y=X[:, 0])
    assert value(advice.halving_mistakes(rounds), model) == Halving().fit(X, X[:, 0]).n_mistakes_


@effort(15)
@given(laws.LOSSES)
def test_hedge_is_that_of_the_claim(losses):
    rounds, experts = losses.shape
    s, model = model_of(online.hedge_regret, loss=losses.T, experts=experts, rounds=rounds)
    own = total(rounds, partial(Losses(s.experts, s.loss).hedge_loss, s.rate))
    assert float(value(own, model)) == pytest.approx(Hedge(rounds=rounds).fit(losses).loss_)


@effort(15)
@given(laws.DISJUNCTIONS)
def test_winnow_is_that_of_the_claim(case):
    ((X, y), _), learner = case, Winnow()
    rounds, d = X.shape
    w = np.array([np.ones(d), *(learner.weights_ for _ in laws.rounds_of(learner, X, y))])
    s, model = model_of(online.winnow, d=d, rounds=rounds, w=w, x=X, y=y)
    assert holds(s.is_winnow.claim, model)
    assert value(s.goal.args[0], model) == learner.n_mistakes_


@effort(10)
@given(laws.tables(4, 3), st.lists(st.integers(0, 2), min_size=1, max_size=3))
def test_the_dimension_and_its_algorithm_are_those_of_the_claim(matrix, points):
    def ldim(number):
        members = [h for h in range(len(matrix)) if int(number) >> h & 1]
        return littlestone_dimension(matrix[members]) if members else -1

    (k, m), x = matrix.shape, np.array(points) % matrix.shape[1]
    table = np.array([ldim(number) for number in range(2**k)])
    s, model = model_of(online.littlestone, k=k, m=m, label=matrix, ldim=table, x=x, y=matrix[0, x])
    assert holds(s.is_the_dimension.claim, model)
    mistakes = count(len(x), Game(s.k, s.m, s.label, s.ldim, s.x, s.y).soa_errs)
    learner = StandardOptimalAlgorithm(matrix).fit(x[:, None], matrix[0, x])
    assert value(mistakes, model) == learner.n_mistakes_


def shatters_some_tree(matrix, depth):
    """By the book: every path through a full tree of points is labelled so by some member."""

    def has_path(tree, labels):
        nodes = [int("".join(map(str, (1, *labels[:level]))), 2) - 1 for level in range(depth)]
        return (matrix[:, [tree[node] for node in nodes]] == labels).all(axis=1).any()

    trees = product(range(matrix.shape[1]), repeat=2**depth - 1)
    return any(all(has_path(t, path) for path in product((0, 1), repeat=depth)) for t in trees)


@evidence("property", online.vc_below_littlestone, online.littlestone_below_log)
@effort(15)
@given(laws.tables(7, 4))
def test_the_dimension_is_the_depth_of_the_deepest_shattered_tree(matrix):
    dimension = littlestone_dimension(matrix)
    assert dimension == sum(shatters_some_tree(matrix, depth) for depth in (1, 2))
    assert vc_dimension(matrix).value <= dimension <= math.log2(len(matrix))


@evidence("property", online.littlestone_adversary)
@effort(10)
@given(laws.tables(12, 6) | st.just(THRESHOLDS))
def test_the_adversary_forces_as_many_mistakes_as_the_dimension(matrix):
    subclasses, learner = littlestone.Subclasses(matrix), StandardOptimalAlgorithm(matrix)
    members, X, y = subclasses.whole, [], []

    def depth(x):
        return min(subclasses.dimension(subclasses.part(members, x, label)) for label in (0, 1))

    for t in range(littlestone_dimension(matrix)):
        X.append([x := max(range(matrix.shape[1]), key=depth)])
        # The wrong prediction is the label on which the count of mistakes rises.
        y.append(int(clone(learner).fit(X, [*y, 0]).n_mistakes_ == t))
        members = subclasses.part(members, x, y[-1])
        assert members
        assert learner.fit(X, y).n_mistakes_ == t + 1


def test_the_dimension_is_not_the_log_of_the_size_nor_the_vc_dimension():
    assert littlestone_dimension(np.eye(300)) == 1
    assert littlestone_dimension(np.triu(np.ones((300, 300)))) == 8


def test_a_dimension_that_takes_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(littlestone, "MAX_STEPS", 20)
    with pytest.raises(TooLargeError, match="limit of 20 steps"):
        littlestone_dimension(THRESHOLDS)


@pytest.mark.parametrize("make", [Halving, WeightedMajority, Winnow])
def test_batches_sparse_tables_and_pickles_give_the_same_learner(make):
    X = np.random.default_rng(0).random((40, 70)) < 0.3
    y = X[:, 69]
    whole, parts = make().fit(X, y), make().partial_fit(sparse.csr_array(X[:3]), y[:3], [0, 1])
    parts = pickle.loads(pickle.dumps(parts)).partial_fit(X[3:].astype(float), y[3:].astype(int))
    assert parts.n_mistakes_ == whole.n_mistakes_ == clone(parts).fit(X, y).n_mistakes_ > 0
    assert parts.predict(~X).tolist() == whole.predict(~X).tolist()
    assert whole.predict(X).dtype == bool


@pytest.mark.parametrize(
    ("learner", "good", "bad", "error", "words"),
    [
        (Winnow(), ([[1, 0]], [1]), ([[1, 0], [2, 0]], [1, 1]), DataError, "row 1, column 0"),
        (Winnow(), ([[1, 0]], [1]), ([[1, 0], [1, 0]], [0, -1]), DataError, "Only binary"),
        (Winnow(), ([[1, 0]], [1]), ([[1, 0]], ["1"]), DataError, "mix text"),
        (Halving(), ([[1, 0]], [1]), ([[1, 0, 1]], [1]), DataError, "3 features"),
        (Hedge(rounds=9), ([[1, 0]],), ([[0, 1.5]],), PremiseError, "column 1 is 1.5"),
        (Hedge(rounds=2), ([[1, 0]],), ([[0, 1]] * 2,), PremiseError, "would make 3"),
        (StandardOptimalAlgorithm(THRESHOLDS), ([[0]], [0]), ([[1], [7]], [0, 0]), DataError, "7"),
        (StandardOptimalAlgorithm(THRESHOLDS), ([[0]], [0]), ([[-1]], [0]), DataError, "from 0"),
    ],
)
def test_bad_rounds_are_refused_and_change_nothing(learner, good, bad, error, words):
    before = repr(vars(learner.fit(*good)))
    with pytest.raises(error, match=words):
        learner.partial_fit(*bad)
    assert repr(vars(learner)) == before


def test_beta_must_be_a_rate():
    with pytest.raises(PremiseError, match="beta"):
        WeightedMajority(beta=1).fit([[1, 0]], [1])


@pytest.mark.parametrize("learner", [Halving(), StandardOptimalAlgorithm([[1]])])
def test_labels_that_no_member_gives_are_warned_of(learner):
    with pytest.warns(NotRealisableWarning) as caught:
        learner.fit([[0], [0]], [0, 1])
    assert caught[0].filename == __file__


@pytest.mark.deep
def test_long_runs_do_not_underflow():
    X, y = np.array([[0, 1, 1]] * 1200 + [[0, 0, 0]] * 1200), [0] * 1200 + [1] * 1200
    assert WeightedMajority().fit(X, y).predict([[0, 1, 1]]).tolist() == [0]
    assert Hedge(rounds=10**6).fit(np.ones((10**6, 2))).weights_.tolist() == [0.5, 0.5]
