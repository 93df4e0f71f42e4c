"""Linear predictors x -> <w, x> with w in an l2 or an l1 ball.

The l2 bound does not depend on the dimension, whereas the VC bound grows with it. That holds for
Lipschitz and margin losses only, because the 0-1 loss ignores the scale of w. A larger radius
lowers the approximation error and raises the bound; `grid_radius` lets the data choose it.

Main results: `l2_rademacher`, `l1_rademacher`, `l2_excess_risk`, `l1_excess_risk`, `l1_over_l2`
and `kernel_rademacher`.
"""

import math
from fractions import Fraction
from itertools import product

from pacspec import logic, rademacher
from pacspec.authoring import (
    Count,
    Expression,
    Natural,
    NonNegative,
    Positive,
    Rate,
    allowance,
    misstatement,
    quantity,
    sqrt,
    upper_bound,
)
from pacspec.settings import linear as claims
from pacspec.sources import IID, NOTES, SHALEV_SHWARTZ

__all__ = [
    "absolute_loss_bound",
    "any_sparsity_favours_l1",
    "data_norm_from_the_sample",
    "grid_delta",
    "grid_radius",
    "hinge_loss_bound",
    "kernel_rademacher",
    "l1_bound_for_the_l2_ball",
    "l1_excess_risk",
    "l1_over_l2",
    "l1_rademacher",
    "l2_excess_risk",
    "l2_rademacher",
    "sharp_l1_rademacher",
    "sharp_l2_rademacher",
]

_LOSS_BOUND = NOTES.at("the c of Theorem 1, worked out here for a loss that the Takeaways name")
_L2_BALL = "the weights have Euclidean norm at most radius"
_L1_BALL = "the weights have l1 norm at most radius"
_LIPSCHITZ_SETTING = (
    IID,
    "the radius is fixed before the examples are seen",
    "the loss is 1-Lipschitz in the prediction",
    "|loss| <= c for all such weights and every possible example, seen or not",
)
_POPULATION = "data_norm bounds the {} of every possible example, not only of those seen"
_DUAL_NORMS = (
    "radius bounds the weights' Euclidean norm, or their l1 norm",
    _POPULATION.format("Euclidean norm (for l1 weights, the largest absolute feature)"),
)


@upper_bound(
    "rademacher",
    source=NOTES.at("Lemma 3, sharpened"),
    claim=claims.sharp_l2_rademacher,
    assuming=[_L2_BALL],
    rises=["radius", "frobenius_norm"],
    falls=["n"],
    known_as="Rademacher complexity of the l2 ball, sharpened",
)
def sharp_l2_rademacher(*, radius: Positive, frobenius_norm: NonNegative, n: Count) -> Expression:
    """The predictions of the l2 ball on a sample have a Rademacher complexity of at most this."""
    return radius * frobenius_norm / n


@upper_bound(
    "rademacher",
    source=NOTES.at("Lemma 3"),
    claim=claims.l2_rademacher,
    assuming=[_L2_BALL, "each example of the sample has Euclidean norm at most data_norm"],
    rises=["radius", "data_norm"],
    falls=["n"],
    trivial="radius*data_norm",
    known_as="Rademacher complexity of the l2 ball",
)
def l2_rademacher(*, radius: Positive, data_norm: NonNegative, n: Count) -> Expression:
    """The predictions of the l2 ball on a sample have a Rademacher complexity of at most this.

    It is attained by orthogonal examples of equal length.

    >>> l2_rademacher(radius=2, data_norm=3, n=144)
    0.5
    """
    return sharp_l2_rademacher.term(radius=radius, frobenius_norm=data_norm * sqrt(n), n=n)


@upper_bound(
    "rademacher",
    source=NOTES.at("Lemma 3, sharpened, in a kernel's feature space"),
    claim=claims.kernel_rademacher,
    assuming=["the kernel is positive semidefinite", "the kernel norm is at most radius"],
    rises=["radius", "trace"],
    falls=["n"],
    known_as="Rademacher complexity of a kernel class",
)
def kernel_rademacher(*, radius: Positive, trace: NonNegative, n: Count) -> Expression:
    """The predictions K a of kernel machines with <a, K a> <= radius**2 have a Rademacher
    complexity of at most this, where K is the kernel's matrix on the sample.

    A Gaussian kernel has 1 on its diagonal, so its trace is n.

    >>> kernel_rademacher(radius=2, trace=400, n=400)
    0.1
    """
    return sharp_l2_rademacher.term(radius=radius, frobenius_norm=sqrt(trace), n=n)


@upper_bound(
    "rademacher",
    source=NOTES.at("Lemma 4, sharpened"),
    claim=claims.sharp_l1_rademacher,
    assuming=[_L1_BALL],
    rises=["radius", "column_norm", "d"],
    falls=["n"],
    trivial="radius*column_norm/sqrt(n)",
    known_as="Rademacher complexity of the l1 ball, sharpened",
)
def sharp_l1_rademacher(
    *, radius: Positive, column_norm: NonNegative, d: Count, n: Count
) -> Expression:
    """The predictions of the l1 ball on a sample have a Rademacher complexity of at most this.

    It is Massart's lemma for the 2d corners of the ball.
    """
    return rademacher.massart.term(vector_norm=radius * column_norm, class_size=2 * d, n=n)


@upper_bound(
    "rademacher",
    source=NOTES.at("Lemma 4"),
    claim=claims.l1_rademacher,
    assuming=[_L1_BALL, "no feature in the sample has an absolute value above data_norm"],
    rises=["radius", "data_norm", "d"],
    falls=["n"],
    trivial="radius*data_norm",
    known_as="Rademacher complexity of the l1 ball",
)
def l1_rademacher(*, radius: Positive, data_norm: NonNegative, d: Count, n: Count) -> Expression:
    """The predictions of the l1 ball on a sample have a Rademacher complexity of at most this.

    It is false of the l2 ball.
    """
    return sharp_l1_rademacher.term(radius=radius, column_norm=data_norm * sqrt(n), d=d, n=n)


@misstatement(None, corrected_by=l1_rademacher)
def l1_bound_for_the_l2_ball() -> bool:
    """The bound of linear.l1_rademacher holds over the l2 ball too.

    For the one example (1, 1, 1, 1, 1) and radius 1 it is 2.15, and the complexity is sqrt(5).
    """
    x = (1, 1, 1, 1, 1)
    inside_the_ball = Fraction(1000, math.isqrt(len(x) * 10**6) + 1)
    corners = product((-inside_the_ball, inside_the_ball), repeat=len(x))
    predictions = [
        (sum(w * each for w, each in zip(corner, x, strict=True)),) for corner in corners
    ]
    return rademacher.complexity(predictions) <= l1_rademacher(radius=1, data_norm=1, d=len(x), n=1)


def _excess_risk(
    complexity: Expression, c: Expression, n: Expression, delta: Expression
) -> Expression:
    of_losses = rademacher.contraction.term(lipschitz=1, rademacher=complexity)
    return rademacher.excess_risk.term(rademacher=of_losses, c=c, n=n, delta=delta)


@upper_bound(
    "excess_risk",
    source=NOTES.at("Theorem 1 with Lemmas 2 and 3"),
    claim=claims.l2_excess_risk,
    assuming=[*_LIPSCHITZ_SETTING, _L2_BALL, _POPULATION.format("Euclidean norm")],
    rises=["radius", "data_norm", "c"],
    falls=["n", "delta"],
    trivial="2*c",
    known_as="Excess risk over the l2 ball",
)
def l2_excess_risk(
    *, radius: Positive, data_norm: NonNegative, c: Positive, n: Count, delta: Rate
) -> Expression:
    """With probability at least 1 - delta, the risk of an ERM over the l2 ball exceeds that of
    fixed weights, such as the best in the ball, by at most this.

    linear.hinge_loss_bound and linear.absolute_loss_bound give c.

    >>> l2_excess_risk.solve("n", at_most=0.1, radius=2, data_norm=1, c=3, delta=0.05).value
    156223
    """
    return _excess_risk(l2_rademacher.term(radius=radius, data_norm=data_norm, n=n), c, n, delta)


@upper_bound(
    "excess_risk",
    source=NOTES.at("Theorem 1 with Lemmas 2 and 4"),
    claim=claims.l1_excess_risk,
    assuming=[*_LIPSCHITZ_SETTING, _L1_BALL, _POPULATION.format("largest absolute feature")],
    rises=["radius", "data_norm", "d", "c"],
    falls=["n", "delta"],
    trivial="2*c",
    known_as="Excess risk over the l1 ball",
)
def l1_excess_risk(
    *, radius: Positive, data_norm: NonNegative, d: Count, c: Positive, n: Count, delta: Rate
) -> Expression:
    """With probability at least 1 - delta, the risk of an ERM over the l1 ball exceeds that of
    fixed weights, such as the best in the ball, by at most this.

    linear.hinge_loss_bound and linear.absolute_loss_bound give c.
    """
    complexity = l1_rademacher.term(radius=radius, data_norm=data_norm, d=d, n=n)
    return _excess_risk(complexity, c, n, delta)


@quantity(
    "c",
    source=_LOSS_BOUND,
    claim=claims.hinge_loss_bound,
    assuming=[*_DUAL_NORMS, "the labels are -1 and 1"],
    rises=["radius", "data_norm"],
    role="step",
)
def hinge_loss_bound(*, radius: Positive, data_norm: NonNegative) -> Expression:
    """The hinge loss never exceeds this."""
    return 1 + radius * data_norm


@quantity(
    "c",
    source=_LOSS_BOUND,
    claim=claims.absolute_loss_bound,
    assuming=[*_DUAL_NORMS, "no possible label has an absolute value above label_bound"],
    rises=["radius", "data_norm", "label_bound"],
    role="step",
)
def absolute_loss_bound(
    *, radius: Positive, data_norm: NonNegative, label_bound: NonNegative
) -> Expression:
    """The absolute loss never exceeds this."""
    return radius * data_norm + label_bound


@misstatement(None, corrected_by=hinge_loss_bound)
def data_norm_from_the_sample() -> bool:
    """The bound c on the loss may use the largest norm in the sample.

    Let (x, y) be (1, 1), but (10**6, -1) with probability 1/10000. In 99% of samples of 100 the
    rare point is missing. At w = radius = 1 and delta = 0.05 the bound then certifies a hinge risk
    of 1.83, and the risk is 100.
    """
    rare, n, delta = Fraction(1, 10**4), 100, Fraction(1, 20)
    certified = rademacher.empirical_gap(
        rademacher=l2_rademacher(radius=1, data_norm=1, n=n),
        c=hinge_loss_bound(radius=1, data_norm=1),
        n=n,
        delta=delta,
    )
    true_risk = rare * (1 + 10**6)
    return true_risk <= certified or (1 - rare) ** n <= delta


def _ratio_of_the_bounds(s: logic.Scope) -> logic.Term:
    """The claim of `l1_over_l2`. It stands here because it names the two bounds."""
    r, d, ratio, n = s.sparsity, s.d, s.let("ratio", s.bound()), s.whole("n", at_least=1)
    l1 = s.let("l1", s.formula(l1_rademacher, radius=r, data_norm=1, n=n))
    l2 = s.let("l2", s.formula(l2_rademacher, radius=logic.sqrt(r), data_norm=logic.sqrt(d), n=n))
    return logic.equal(l1, ratio * l2) & logic.iff(ratio < 1, 2 * r * logic.log(2 * d) < d)


@quantity(
    "ratio",
    source=NOTES.at("Takeaways, item 3, with the logarithm of Lemma 4 kept"),
    claim=_ratio_of_the_bounds,
    assuming=["each feature is -1 or 1", "sparsity weights are -1 or 1, and the others are 0"],
    given=["sparsity <= d"],
    rises=["sparsity"],
    falls=["d"],
    known_as="l1 against l2 for a sparse target",
)
def l1_over_l2(*, sparsity: Count, d: Count) -> Expression:
    """The l1 bound on the Rademacher complexity is this multiple of the l2 bound, at any n.

    So the l1 bound is the smaller exactly when 2 sparsity ln(2d) < d.

    >>> l1_over_l2.solve("d", at_most=1, sparsity=10).value
    108
    """
    l1 = l1_rademacher.term(radius=sparsity, data_norm=1, d=d, n=1)
    l2 = l2_rademacher.term(radius=sqrt(sparsity), data_norm=sqrt(d), n=1)
    return l1 / l2


@misstatement(None, corrected_by=l1_over_l2)
def any_sparsity_favours_l1() -> bool:
    """The l1 bound is the smaller whenever sparsity < d.

    At sparsity 1 and d = 2 it is the larger, by a factor of sqrt(ln 4).
    """
    return l1_over_l2(sparsity=1, d=2) <= 1


_SRM = SHALEV_SHWARTZ.at("Theorem 7.4, for nested balls")
_FIXED_GRID = "the grid is fixed before the examples are seen"


@quantity(
    "radius",
    source=_SRM,
    claim=claims.grid_radius,
    assuming=[_FIXED_GRID],
    rises=["base_radius", "level"],
    role="step",
)
def grid_radius(*, base_radius: Positive, level: Natural) -> Expression:
    """For every norm, some level has a radius that is at least the norm, and is at most twice the
    norm or else base_radius.

    To choose the radius after seeing the data, use the least of these that is at least the norm of
    the weights, in c too, with that level's linear.grid_delta in place of delta.
    """
    return 2**level * base_radius


@allowance(
    "delta_share",
    source=_SRM,
    claim=claims.grid_delta,
    assuming=[_FIXED_GRID],
    rises=["delta"],
    falls=["level"],
    role="step",
)
def grid_delta(*, delta: Rate, level: Natural) -> Expression:
    """These shares add up to at most delta. So by the union bound, if each level of the grid fails
    with at most its share, all of them hold together with probability at least 1 - delta."""
    return delta / ((level + 1) * (level + 2))
