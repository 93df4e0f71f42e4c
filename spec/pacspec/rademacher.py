"""Rademacher complexity, and the generalisation bounds that rest on it.

Rad(A) = (1/n) E sup <sigma, a> over a in A and uniform signs sigma, with no absolute value and no
factor 2. Symmetrisation bounds the mean of the gap sup (R - R^), and McDiarmid's inequality its
spread. Sharan's three forms use a union bound. The sharp ones apply McDiarmid only once.

Main results: `expected_gap`, `empirical_gap`, `excess_risk`, `contraction`, `massart`
and `monte_carlo`.
"""

from collections.abc import Collection, Sequence
from fractions import Fraction
from itertools import product

from pacspec.authoring import (
    Count,
    Expression,
    NonNegative,
    Positive,
    Rate,
    log,
    misstatement,
    quantity,
    sqrt,
    upper_bound,
)
from pacspec.core.errors import DataError, TooLargeError
from pacspec.core.numerics.exact import entry
from pacspec.settings import rademacher as claims
from pacspec.sources import AGNOSTIC, NOTES, SHALEV_SHWARTZ

__all__ = [
    "approximate_excess_risk",
    "bounded_difference",
    "centred_loss_bound",
    "complexity",
    "contraction",
    "contraction_with_absolute_values",
    "empirical_gap",
    "excess_risk",
    "expected_gap",
    "massart",
    "mcdiarmid",
    "monte_carlo",
    "sharp_empirical_gap",
    "sharp_excess_risk",
    "symmetrisation",
]

_OF_A_SET = {"rademacher": r"\mathrm{Rad}(A)"}

_MAX_COORDINATES = 20
_BOUNDED_LOSS = "|loss| <= c for every hypothesis and every possible example, seen or not"
_SETTING = (*AGNOSTIC, _BOUNDED_LOSS)
_ON_THE_SAMPLE = (*_SETTING, "rademacher is at least the complexity of the losses on the sample")
_ON_AVERAGE = "expected_rademacher is at least the mean complexity of the losses over samples"


def complexity(vectors: Collection[Sequence[int | Fraction]]) -> Fraction:
    """Rad of a finite set of vectors, by its definition: the time doubles with each coordinate.

    >>> complexity([(1, 1), (-1, -1)])
    Fraction(1, 2)
    """
    lengths = {len(vector) for vector in vectors}
    if len(lengths) != 1 or 0 in lengths:
        raise DataError("Rademacher complexity needs at least one vector, all of one length >= 1.")
    (n,) = lengths
    if n > _MAX_COORDINATES:
        raise TooLargeError(
            f"The definition is limited to {_MAX_COORDINATES} coordinates. "
            "Use pacimpl.rademacher_complexity."
        )
    exact = [[entry(each, "A vector") for each in a] for a in vectors]
    suprema = (
        max(sum(sign * each for sign, each in zip(signs, a, strict=True)) for a in exact)
        for signs in product((-1, 1), repeat=n)
    )
    return Fraction(sum(suprema), n * 2**n)


@upper_bound(
    "mean_gap",
    source=SHALEV_SHWARTZ.at("Lemma 26.2"),
    claim=claims.symmetrisation,
    assuming=[*AGNOSTIC, _ON_AVERAGE],
    rises=["expected_rademacher"],
    known_as="The symmetrisation lemma",
)
def symmetrisation(*, expected_rademacher: NonNegative) -> Expression:
    """The largest excess of a risk over its empirical risk has a mean of at most this."""
    return 2 * expected_rademacher


@upper_bound(
    "change",
    source=SHALEV_SHWARTZ.at("proof of Theorem 26.5"),
    claim=claims.bounded_difference,
    assuming=[_BOUNDED_LOSS],
    rises=["c"],
    falls=["n"],
    role="step",
)
def bounded_difference(*, c: Positive, n: Count) -> Expression:
    """Replacing one example moves the gap, the Rademacher complexity on the sample and any fixed
    hypothesis's empirical risk by at most this much each."""
    return 2 * c / n


@upper_bound(
    "overshoot",
    source=SHALEV_SHWARTZ.at("Lemma 26.4, on one side"),
    claim=claims.mcdiarmid,
    assuming=[
        "the n variables are independent, and need not have the same distribution",
        "replacing one of them moves the statistic by at most kappa/n",
    ],
    rises=["kappa"],
    falls=["n", "delta"],
    trivial="kappa",
    known_as="McDiarmid's inequality",
)
def mcdiarmid(*, kappa: Positive, n: Count, delta: Rate) -> Expression:
    """With probability at least 1 - delta, a statistic of n independent variables exceeds its mean
    by at most this much.

    It is also called the bounded differences inequality.
    """
    return kappa * sqrt(log(1 / delta) / (2 * n))


def _spread(statistics: int, c: Expression, n: Expression, delta: Expression) -> Expression:
    """McDiarmid's term for a sum of this many statistics, each with the bounded difference."""
    kappa = statistics * n * bounded_difference.term(c=c, n=n)
    return mcdiarmid.term(kappa=kappa, n=n, delta=delta)


@upper_bound(
    "gap",
    source=NOTES.at("Theorem 1, part 1"),
    claim=claims.expected_gap,
    assuming=[*_SETTING, _ON_AVERAGE],
    rises=["expected_rademacher", "c"],
    falls=["n", "delta"],
    trivial="2*c",
    known_as="The Rademacher generalisation bound",
)
def expected_gap(
    *, expected_rademacher: NonNegative, c: Positive, n: Count, delta: Rate
) -> Expression:
    """With probability at least 1 - delta, no hypothesis's risk exceeds its empirical risk by more
    than this."""
    return symmetrisation.term(expected_rademacher=expected_rademacher) + _spread(1, c, n, delta)


@upper_bound(
    "gap",
    source=NOTES.at("Theorem 1, part 2, sharpened"),
    claim=claims.empirical_gap,
    assuming=_ON_THE_SAMPLE,
    rises=["rademacher", "c"],
    falls=["n", "delta"],
    trivial="2*c",
    known_as="The empirical Rademacher bound, sharpened",
)
def sharp_empirical_gap(
    *, rademacher: NonNegative, c: Positive, n: Count, delta: Rate
) -> Expression:
    """With probability at least 1 - delta, no hypothesis's risk exceeds its empirical risk by more
    than this.

    The gap minus twice the complexity has mean at most 0, and replacing one example moves it by at
    most 6c/n. So one use of McDiarmid's inequality bounds it, and delta is not divided.
    """
    return symmetrisation.term(expected_rademacher=rademacher) + _spread(3, c, n, delta)


@upper_bound(
    "gap",
    source=NOTES.at("Theorem 1, part 2"),
    claim=claims.empirical_gap,
    assuming=_ON_THE_SAMPLE,
    rises=["rademacher", "c"],
    falls=["n", "delta"],
    trivial="2*c",
    known_as="The empirical Rademacher generalisation bound",
)
def empirical_gap(*, rademacher: NonNegative, c: Positive, n: Count, delta: Rate) -> Expression:
    """With probability at least 1 - delta, no hypothesis's risk exceeds its empirical risk by more
    than this.

    It divides delta between two events. rademacher.sharp_empirical_gap does not, and is smaller.
    """
    return sharp_empirical_gap.term(rademacher=rademacher, c=c, n=n, delta=delta / 2)


@upper_bound(
    "excess_risk",
    source=NOTES.at("Theorem 1, part 3, sharpened"),
    claim=claims.erm_excess_risk,
    assuming=_ON_THE_SAMPLE,
    rises=["rademacher", "c"],
    falls=["n", "delta"],
    trivial="2*c",
    known_as="The Rademacher excess risk bound, sharpened",
)
def sharp_excess_risk(*, rademacher: NonNegative, c: Positive, n: Count, delta: Rate) -> Expression:
    """With probability at least 1 - delta, the risk of an ERM exceeds that of a fixed hypothesis,
    such as the best in the class, by at most this.

    The proof is that of rademacher.sharp_empirical_gap, with the fixed hypothesis's own deviation
    added. Replacing one example then moves the total by at most 8c/n.
    """
    return symmetrisation.term(expected_rademacher=rademacher) + _spread(4, c, n, delta)


@upper_bound(
    "excess_risk",
    source=NOTES.at("Theorem 1, part 3"),
    claim=claims.erm_excess_risk,
    assuming=_ON_THE_SAMPLE,
    rises=["rademacher", "c"],
    falls=["n", "delta"],
    trivial="2*c",
    known_as="The Rademacher excess risk bound",
)
def excess_risk(*, rademacher: NonNegative, c: Positive, n: Count, delta: Rate) -> Expression:
    """With probability at least 1 - delta, the risk of an ERM exceeds that of a fixed hypothesis,
    such as the best in the class, by at most this.

    It spends a quarter of delta on each event. rademacher.sharp_excess_risk is smaller.

    >>> excess_risk(rademacher=0.05, c=1, n=1000, delta=0.05)
    0.474466089665759
    """
    return sharp_excess_risk.term(rademacher=rademacher, c=c, n=n, delta=delta / 4)


@upper_bound(
    "excess_risk",
    source=NOTES.at("Theorem 1, part 3, sharpened, for an inexact minimiser"),
    claim=claims.approximate_erm_excess_risk,
    assuming=_ON_THE_SAMPLE,
    rises=["rademacher", "optimisation_gap", "c"],
    falls=["n", "delta"],
    trivial="2*c",
    known_as="Excess risk of an approximate ERM",
)
def approximate_excess_risk(
    *, rademacher: NonNegative, optimisation_gap: NonNegative, c: Positive, n: Count, delta: Rate
) -> Expression:
    """With probability at least 1 - delta, a hypothesis whose empirical risk is within
    optimisation_gap of the minimum has a risk at most this far above that of a fixed hypothesis,
    such as the best in the class."""
    return sharp_excess_risk.term(rademacher=rademacher, c=c, n=n, delta=delta) + optimisation_gap


@quantity(
    "c",
    source=NOTES.at("Theorem 1, applied to a shifted loss"),
    claim=claims.centred_loss,
    rises=["width"],
    role="step",
)
def centred_loss_bound(*, width: Positive) -> Expression:
    """A loss that lies in an interval of this width may use this c.

    Adding a constant to the loss changes neither the gap nor the complexity.
    """
    return width / 2


@upper_bound(
    "mapped_rademacher",
    source=NOTES.at("Lemma 2"),
    claim=claims.contraction,
    assuming=["each coordinate passes through its own map, Lipschitz with this constant"],
    rises=["lipschitz", "rademacher"],
    notation=_OF_A_SET,
    known_as="Talagrand's contraction lemma",
)
def contraction(*, lipschitz: NonNegative, rademacher: NonNegative) -> Expression:
    """Mapping each coordinate of a set of vectors leaves a Rademacher complexity of at most this.

    It is false of the convention that takes an absolute value inside the supremum.
    """
    return lipschitz * rademacher


@upper_bound(
    "rademacher",
    source=SHALEV_SHWARTZ.at("Lemma 26.8, without centring"),
    claim=claims.massart,
    rises=["vector_norm", "class_size"],
    falls=["n"],
    trivial="vector_norm/sqrt(n)",
    notation=_OF_A_SET,
    known_as="Massart's lemma",
)
def massart(*, vector_norm: NonNegative, class_size: Count, n: Count) -> Expression:
    """A set of class_size vectors of n coordinates, none longer than vector_norm, has a Rademacher
    complexity of at most this."""
    return vector_norm * sqrt(2 * log(class_size)) / n


@upper_bound(
    "rademacher",
    source=SHALEV_SHWARTZ.at("Lemma 26.4, applied to the signs"),
    claim=claims.monte_carlo,
    assuming=[
        "the signs are independent and uniform, and their number is fixed beforehand",
        "each supremum is exact or over-estimated",
    ],
    rises=["sample_mean", "envelope_norm"],
    falls=["draws", "n", "delta"],
    notation=_OF_A_SET,
    known_as="A Monte Carlo estimate of Rademacher complexity",
)
def monte_carlo(
    *, sample_mean: NonNegative, envelope_norm: NonNegative, draws: Count, n: Count, delta: Rate
) -> Expression:
    """With probability at least 1 - delta over the signs, a set has a Rademacher complexity of at
    most this.

    Flipping sign i of one draw moves the mean by at most 2 M_i/(n draws). If that mean is negative,
    pass 0.
    """
    return sample_mean + mcdiarmid.term(kappa=2 * envelope_norm / n, n=draws, delta=delta)


@misstatement(None, corrected_by=contraction)
def contraction_with_absolute_values() -> bool:
    """Contraction holds for the complexity that has an absolute value inside the supremum.

    The set {0} has complexity 0. The constant map 1 is Lipschitz, and takes it to complexity 1.
    """
    before, after = (complexity([(a,), (-a,)]) for a in (0, 1))  # sup |s| is sup over s and -s
    return after <= contraction(lipschitz=1, rademacher=before)
