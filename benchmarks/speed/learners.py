"""The learners, beside numpy and scikit-learn."""

import warnings

import numpy as np
from sklearn import linear_model
from sklearn.exceptions import ConvergenceWarning

from benchmarks.speed import Race, row, scaling
from pacimpl import ConjunctionLearner, Perceptron

PASSES = 20
COLUMNS = "`all(0)` and `any(0)` of `X[y]`"

# A fixed number of passes ends before convergence.
warnings.simplefilter("ignore", ConvergenceWarning)


def labelled_bits(n, d=256):
    """Half the rows satisfy a conjunction of eight literals, and each of the rest breaks one."""
    randomness = np.random.default_rng(0)
    X = randomness.integers(2, size=(n, d), dtype=bool)
    y = randomness.integers(2, size=n, dtype=bool)
    X[:, d // 8 * np.arange(8)] = np.arange(8) % 2
    X[~y, d // 8 * randomness.integers(8, size=np.count_nonzero(~y))] ^= True
    return X, y


def eliminations(n, d, order="C"):
    X, y = labelled_bits(n, d)
    X = np.asarray(X, order=order)

    def by_columns():
        positives = X[y]
        return positives.all(0), positives.any(0)

    def agree(learner, columns):
        always, ever = columns
        fixed = np.flatnonzero(always | ~ever)
        return learner.realisable_ and learner.literals_ == {(i, always[i]) for i in fixed}

    return Race(lambda: ConjunctionLearner().fit(X, y), by_columns, agree)


@row("conjunctions, 500,000 × 20 Booleans", peer=COLUMNS, faster=3)
def narrow_conjunctions():
    return eliminations(500_000, 20)


@row("conjunctions, 500,000 × 100", peer=COLUMNS, faster=3)
def conjunctions_between_words():
    return eliminations(500_000, 100)


@row("conjunctions, 500,000 × 300", peer=COLUMNS, faster=3)
def wide_conjunctions():
    return eliminations(500_000, 300)


@row("conjunctions, 500,000 × 100, stored by columns as in a frame", peer=COLUMNS)
def conjunctions_by_columns():
    return eliminations(500_000, 100, order="F")


@row("conjunctions, 10⁶ × 256", peer=COLUMNS, faster=3)
def conjunctions():
    return eliminations(10**6, 256)


@row("conjunctions, the same", peer="one read of the bytes", within=1.5)
def conjunctions_beside_a_read():
    return beside_a_read(*labelled_bits(10**6))


@row("conjunctions, 999,983 × 251, with 108 literals", peer="one read of the bytes")
def long_conjunctions_beside_a_read():
    X, y = labelled_bits(999_983, 251)
    X[:, [j for j in range(251) if j % 31][:100]] = True
    return beside_a_read(X, y)


@row("conjunctions, 10⁶ × 256, whose last row drops a literal", peer="one read of the bytes")
def late_conjunctions_beside_a_read():
    X, y = labelled_bits(10**6)
    X[:, 1] = True
    X[-1], y[-1] = X[y.argmax()], True
    X[-1, 1] = False
    return beside_a_read(X, y)


def beside_a_read(X, y):
    return Race(
        lambda: ConjunctionLearner().fit(X, y),
        lambda: np.frombuffer(X, np.uint64, X.size // 8).max(),
        lambda learner, _: np.array_equal(learner.predict(X), y),
    )


@scaling("conjunctions, `fit`: 10⁶ → 10⁷ rows", time=10, memory=10)
def more_rows(factor):
    X, y = labelled_bits(10**6 * factor)
    return lambda: ConjunctionLearner().fit(X, y)


@scaling("conjunctions, `partial_fit`: 100 → 1,000 batches of 10⁴ rows", time=10, memory=1)
def longer_stream(factor):
    X, y = labelled_bits(10**4)

    def stream():
        learner = ConjunctionLearner()
        for _ in range(100 * factor):
            learner.partial_fit(X, y)

    return stream


def separable(n, d):
    randomness = np.random.default_rng(0)
    X = randomness.normal(size=(n, d))
    return X, np.sign(X @ randomness.normal(size=d))


def perceptrons(d, n=10**5):
    X, y = separable(n, d)
    peer = linear_model.Perceptron(max_iter=PASSES, tol=None, shuffle=False)
    return Race(
        lambda: Perceptron(max_iter=PASSES).fit(X, y),
        lambda: peer.fit(X, y),
        lambda a, b: np.array_equal(a.coef_, b.coef_) and a.intercept_ == b.intercept_,
    )


@row(f"perceptron, 10⁵ rows, d = 20, {PASSES} passes", peer="scikit-learn", faster=1.5)
def narrow_perceptron():
    return perceptrons(20)


@row(f"perceptron, 10⁵ rows, d = 100, {PASSES} passes", peer="scikit-learn", faster=1.5)
def wide_perceptron():
    return perceptrons(100)


@row(f"perceptron, 100,003 rows, d = 37, {PASSES} passes", peer="scikit-learn", faster=1.5)
def awkward_perceptron():
    return perceptrons(37, 100_003)


@scaling(f"perceptron, d = 20, {PASSES} passes: 10⁵ → 10⁶ rows", time=10, memory=10)
def longer_perceptron(factor):
    X, y = separable(10**5 * factor, 20)
    return lambda: Perceptron(max_iter=PASSES).fit(X, y)
