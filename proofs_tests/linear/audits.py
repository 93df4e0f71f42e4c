"""The two balls' complexities, losses and excess risks, in exact arithmetic."""

from fractions import Fraction
from itertools import product

from hypothesis import strategies as st

from pacspec import linear, rademacher
from pacspec.learning import FiniteDistribution
from pacspec.losses import Absolute, Hinge
from proofs_tests.enumeration import probability_by_counts
from proofs_tests.ledger.audit import (
    DELTAS,
    Audit,
    at,
    over,
    root_above,
    root_below,
    scaled,
)
from proofs_tests.rademacher.audits import HALF, dot
from proofs_tests.rademacher.lemma_audits import CUBE, TABLES, longest

RADII = st.sampled_from([1, 3, Fraction(1, 2)])
BASIS = [(1, 0, 0), (0, 1, 0), (0, 0, 1)]


def columns(table):
    return list(zip(*table, strict=True))


def l2_complexity(X, radius):
    """The best w lies along the signed sum. Roots are cut at 30 decimals, so ties stay ties."""
    sums = ([dot(signs, c) for c in columns(X)] for signs in product((-1, 1), repeat=len(X)))
    return radius * sum(root_below(dot(v, v)) for v in sums) / (len(X) * 2 ** len(X))


def l1_complexity(X, radius):
    """The best w is a corner of the ball."""
    return rademacher.complexity([[s * radius * x for x in c] for c in columns(X) for s in (-1, 1)])


def l2_ratio(case, bound):
    X, radius = case
    return over(l2_complexity(X, radius), bound(radius=radius, data_norm=longest(X), n=len(X)))


def sharp_l2_ratio(case, bound):
    X, radius = case
    frobenius = root_above(sum(dot(x, x) for x in X))
    return over(l2_complexity(X, radius), bound(radius=radius, frobenius_norm=frobenius, n=len(X)))


def kernel_ratio(case, bound):
    """The best coefficients give the root of <sigma, K sigma>, for the kernel (1 + <x, x'>)^2."""
    X, radius = case
    K = [[(1 + dot(x, other)) ** 2 for other in X] for x in X]
    patterns = list(product((-1, 1), repeat=len(X)))
    roots = sum(root_below(dot(signs, [dot(row, signs) for row in K])) for signs in patterns)
    allowed = bound(radius=radius, trace=sum(row[i] for i, row in enumerate(K)), n=len(X))
    return over(radius * roots / (len(X) * len(patterns)), allowed)


def l1_ratio(case, bound):
    X, radius = case
    largest = max(abs(each) for x in X for each in x)
    allowed = bound(radius=radius, data_norm=largest, d=len(X[0]), n=len(X))
    return over(l1_complexity(X, radius), allowed)


def sharp_l1_ratio(case, bound):
    X, radius = case
    allowed = bound(radius=radius, column_norm=longest(columns(X)), d=len(X[0]), n=len(X))
    return over(l1_complexity(X, radius), allowed)


def _dual_pairs(table):
    """The first row as weights and the last as an example, with their norms taken both ways."""
    w, x = table[0], table[-1]
    yield dot(w, x), {"radius": longest([w]) or 1, "data_norm": longest([x])}
    yield dot(w, x), {"radius": sum(map(abs, w)) or 1, "data_norm": max(map(abs, x))}


def hinge_loss_ratio(table, bound):
    pairs = product(_dual_pairs(table), (-1, 1))
    return max(over(Hinge()(score, y), bound(**norms)) for (score, norms), y in pairs)


def absolute_loss_ratio(table, bound):
    pairs = product(_dual_pairs(table), (-2, 0, 1, 2))
    return max(over(Absolute(2)(s, y), bound(label_bound=2, **norms)) for (s, norms), y in pairs)


def hinge_ratio(case, bound):
    """One feature, always 1, and a noisy label. The loss is linear, so ERM takes w = -1 or 1."""
    n, bias, delta = case
    labels = FiniteDistribution({1: HALF + bias, -1: HALF - bias})
    risks = {w: sum(mass * Hinge()(w, y) for y, mass in labels.items()) for w in (-1, 1)}
    given = {"radius": 1, "data_norm": 1, "n": n, "delta": delta}
    limit = bound(c=linear.hinge_loss_bound(radius=1, data_norm=1), **given)
    if risks[-1] - risks[1] <= limit:
        return 0
    return probability_by_counts(labels, n, lambda counts: counts[-1] >= counts[1]) / delta


def l1_hinge_ratio(case, bound):
    return hinge_ratio(case, lambda **given: bound(d=1, **given))


_BALLS = st.tuples(TABLES, RADII)
_BIASES = st.integers(1, 20).map(lambda percent: Fraction(percent, 100))
_NOISY = st.tuples(st.sampled_from([64, 100]), _BIASES, DELTAS)
_CLOSE_CALL = [(100, Fraction(1, 20), Fraction(1, 20))]


AUDITS = [
    Audit(
        linear.kernel_rademacher,
        st.tuples(TABLES, RADII),
        kernel_ratio,
        "a quadratic kernel",
        examples=20,
        chosen=[([(1,), (-1,)], 1)],
        weakenings={"0.999 of it": scaled(0.999)},
    ),
    Audit(
        linear.l2_excess_risk,
        _NOISY,
        hinge_ratio,
        "one feature",
        examples=20,
        chosen=_CLOSE_CALL,
        weakenings={"a twentieth": scaled(0.05)},
    ),
    Audit(
        linear.l1_excess_risk,
        _NOISY,
        l1_hinge_ratio,
        "one feature",
        examples=20,
        chosen=_CLOSE_CALL,
        weakenings={"a twentieth": scaled(0.05)},
    ),
    Audit(
        linear.l2_rademacher,
        _BALLS,
        l2_ratio,
        kind="property",
        examples=60,
        chosen=[(BASIS, 1)],
        weakenings={"0.1% less": scaled(0.999)},
    ),
    Audit(
        linear.sharp_l2_rademacher,
        _BALLS,
        sharp_l2_ratio,
        kind="property",
        examples=60,
        chosen=[(BASIS, 1)],
        weakenings={"0.1% less": scaled(0.999)},
    ),
    Audit(
        linear.l1_rademacher,
        _BALLS,
        l1_ratio,
        kind="property",
        examples=60,
        chosen=[(columns(CUBE), 1)],
        weakenings={"no d": at(d=1)},
    ),
    Audit(
        linear.sharp_l1_rademacher,
        _BALLS,
        sharp_l1_ratio,
        kind="property",
        examples=60,
        chosen=[(columns(CUBE), 1)],
        weakenings={"no d": at(d=1)},
    ),
    Audit(
        linear.hinge_loss_bound,
        TABLES,
        hinge_loss_ratio,
        kind="property",
        examples=60,
        chosen=[[(1,)]],
        weakenings={"0.1% less": scaled(0.999)},
    ),
    Audit(
        linear.absolute_loss_bound,
        TABLES,
        absolute_loss_ratio,
        kind="property",
        examples=60,
        chosen=[[(1,)]],
        weakenings={"0.1% less": scaled(0.999)},
    ),
]
