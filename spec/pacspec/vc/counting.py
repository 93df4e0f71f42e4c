"""The VC dimensions of some classes, and how many labellings a class gives to n points.

Main results: `halfspace_dimension`, `growth` (Sauer's lemma) and `separable_labellings` (Cover's).
"""

from pacspec.authoring import (
    Count,
    Expression,
    Natural,
    binomial_sum,
    e,
    exact_count,
    lg,
    misstatement,
    upper_count,
)
from pacspec.settings import halfspaces
from pacspec.settings import vc as claims
from pacspec.sources import (
    COVER,
    SHALEV_SHWARTZ,
    SLIDES,
)
from pacspec.vc.definitions import dimension

__all__ = [
    "dimension_is_about_log_size",
    "exponential_growth",
    "finite_class_dimension",
    "growth",
    "halfspace_dimension",
    "homogeneous_dichotomies",
    "homogeneous_halfspace_dimension",
    "separable_labellings",
]

AT_MOST_VC = "the class has VC dimension at most vc"


@exact_count(
    "vc",
    source=SHALEV_SHWARTZ.at("Theorem 9.3"),
    claim=halfspaces.dimension_with_a_bias,
    rises=["d"],
    known_as="VC dimension of halfspaces",
)
def halfspace_dimension(*, d: Count) -> Expression:
    """Halfspaces with a bias, over d real features, have exactly this VC dimension."""
    return d + 1


@exact_count(
    "vc",
    source=SHALEV_SHWARTZ.at("Theorem 9.2"),
    claim=halfspaces.dimension_through_the_origin,
    rises=["d"],
    known_as="VC dimension of homogeneous halfspaces",
)
def homogeneous_halfspace_dimension(*, d: Count) -> Expression:
    """Halfspaces through the origin, over d real features, have exactly this VC dimension."""
    return d


@upper_count(
    "vc",
    source=SHALEV_SHWARTZ.at("Section 6.3.4"),
    claim=claims.finite_class_dimension,
    rises=["class_size"],
    known_as="VC dimension of a finite class",
)
def finite_class_dimension(*, class_size: Count) -> Expression:
    """A finite class has a VC dimension of at most this.

    It can be far less: singletons have VC dimension 1, however many there are.
    """
    return lg(class_size)


@misstatement(
    SLIDES.at('"VC_dim ~ log(|C|)", after the "Learning Theorem"'),
    corrected_by=finite_class_dimension,
)
def dimension_is_about_log_size() -> bool:
    """The VC dimension of a finite class grows like the logarithm of its size.

    Singletons have VC dimension 1, whether there are 2 of them or 32.
    """

    def of_singletons(size: int) -> int:
        return dimension([{point}.__contains__ for point in range(size)], range(size))

    return of_singletons(32) > of_singletons(2)


@upper_count(
    "labellings",
    source=SHALEV_SHWARTZ.at("Lemma 6.10"),
    claim=claims.sauer,
    assuming=[AT_MOST_VC],
    rises=["vc", "n"],
    known_as="Sauer's lemma",
)
def growth(*, vc: Natural, n: Natural) -> Expression:
    """The class labels any n points in at most this many ways (the Sauer-Shelah lemma).

    It is attained by the class of all sets of at most vc points.

    >>> growth(vc=10, n=100)
    19415908147836
    """
    return binomial_sum(vc, n)


@upper_count(
    "labellings",
    source=SHALEV_SHWARTZ.at("Lemma 6.10, there for n > vc + 1"),
    claim=claims.sauer,
    assuming=[AT_MOST_VC],
    given=["n >= vc"],
    rises=["vc", "n"],
    trivial="2**n",
    known_as="Sauer's lemma, polynomial form",
)
def exponential_growth(*, vc: Count, n: Count) -> Expression:
    """The class labels any n points in at most this many ways.

    It relaxes vc.growth, and is false for n far below vc.
    """
    return (e * n / vc) ** vc


@exact_count(
    "labellings",
    source=COVER.at("Theorem 1"),
    claim=halfspaces.cover_count,
    assuming=["the points are in general position: any d or fewer are linearly independent"],
    rises=["d", "n"],
    known_as="Cover's function-counting theorem",
)
def homogeneous_dichotomies(*, d: Count, n: Count) -> Expression:
    """Hyperplanes through the origin strictly separate exactly this many labellings of n points.

    The claim is given, for each labelling, a hyperplane that separates it or a linear dependence
    that forbids one. That one of these always exists is Gordan's theorem, which is not proved here.
    """
    return 2 * growth.term(vc=d - 1, n=n - 1)


@upper_count(
    "labellings",
    source=COVER.at("Theorem 1, as a bound for any points"),
    claim=halfspaces.cover_bound,
    rises=["d", "n"],
    known_as="Cover's bound",
)
def separable_labellings(*, d: Count, n: Count) -> Expression:
    """Hyperplanes through the origin strictly separate at most this many labellings of any n
    points.

    Points that are not in general position may have fewer. For halfspaces with a bias, add 1 to d:
    they label the 8 corners of a cube in 104 ways.

    >>> separable_labellings(d=4, n=8)
    128
    """
    return homogeneous_dichotomies.term(d=d, n=n)
