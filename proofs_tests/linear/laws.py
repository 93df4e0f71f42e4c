"""What a learner over a ball must certify."""

from fractions import Fraction
from itertools import product

from hypothesis import strategies as st

from pacspec.halfspaces import Halfspace
from pacspec.losses import Absolute, Hinge
from proofs_tests.conjunctions.elimination_laws import columns
from proofs_tests.learners import labelled, quietly
from proofs_tests.strategies import integer_tables


def _mean_loss(loss, w, X, y):
    scores = map(Halfspace(tuple(map(Fraction, w))).score, X.tolist())
    return sum(map(loss, scores, y.tolist())) / len(y)


def _rivals(X, y, norm, radius):
    """Points of the ball. For one feature they include the minimiser: a kink or an end."""
    d = X.shape[1]
    kinks = {Fraction(int(b), int(a)) for a, b in zip(X[:, 0], y, strict=True) if a}
    grid = sorted(kinks | {radius * Fraction(k, 5) for k in (-5, -3, 0, 4, 5)})
    return [w for w in product(grid, repeat=d) if sum(abs(v) ** norm for v in w) <= radius**norm]


def certifies_its_gap(make, examples, norm, radius, steps):
    X, y = columns(examples)
    learner = make(norm=norm, radius=radius, max_iter=steps)
    loss = Absolute(3) if hasattr(learner, "label_bound") else Hinge()
    y = 2 * y - 1 if loss == Hinge() else 3 * y - 1
    learner, warned = quietly(learner, X, y)
    w = learner.coef_.ravel().tolist()
    assert sum(abs(Fraction(v)) ** norm for v in w) <= radius**norm
    own = _mean_loss(loss, w, X, y)
    assert own <= learner.empirical_risk_ <= own + 1e-9
    best = min(_mean_loss(loss, rival, X, y) for rival in _rivals(X, y, norm, radius))
    assert Fraction(learner.empirical_risk_) - best <= learner.optimisation_gap_
    assert warned == (learner.optimisation_gap_ > learner.tol)
    assert steps < 100 or not warned


CASES = {
    certifies_its_gap: st.tuples(
        labelled(integer_tables(6, 2, -3, 3)),
        st.sampled_from([1, 2]),
        st.sampled_from([Fraction(1, 4), 1, 5]),
        st.sampled_from([200, 1, 3]),
    )
}
