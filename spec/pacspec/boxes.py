"""Axis-aligned boxes in d dimensions; rectangles when d = 2."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from pacspec import finite_class, vc
from pacspec.authoring import Count, Expression, Rate, exact_count, sufficient_size, upper_bound
from pacspec.halfspaces import Vector, coordinates
from pacspec.settings import boxes as claims
from pacspec.sources import BLUMER, IID, SHALEV_SHWARTZ, ZERO_ONE_LOSS

__all__ = ["Box", "sample_size", "tightest_box", "vc_deviation", "vc_dimension", "vc_sample_size"]


@dataclass(frozen=True)
class Box:
    """The points with each feature between its two ends, inclusive. None is the empty box."""

    sides: tuple[tuple[Fraction, Fraction], ...] | None

    def __call__(self, x: Vector) -> bool:
        if self.sides is None:
            return False
        pairs = zip(self.sides, coordinates(x, len(self.sides)), strict=True)
        return all(low <= each <= high for (low, high), each in pairs)


def tightest_box(points: Iterable[Vector]) -> Box:
    """The least box that holds these points. On the positives, it is a consistent learner."""
    rows = list(points)
    columns = zip(*(coordinates(x, len(rows[0])) for x in rows), strict=True)
    return Box(tuple((min(column), max(column)) for column in columns) if rows else None)


@exact_count(
    "vc",
    source=SHALEV_SHWARTZ.at("Exercise 6.5"),
    claim=claims.dimension,
    rises=["d"],
    known_as="VC dimension of axis-aligned rectangles",
)
def vc_dimension(*, d: Count) -> Expression:
    """Boxes over d real features have exactly this VC dimension.

    Among 2d + 1 points, one lies in the bounding box of the others.
    """
    return 2 * d


@sufficient_size(
    "n",
    source=SHALEV_SHWARTZ.at("Exercise 2.3, in d dimensions"),
    claim=claims.tightest_box_sample_size,
    assuming=[IID, "some box labels every example"],
    rises=["d"],
    falls=["epsilon", "delta"],
    known_as="The rectangle learning game",
)
def sample_size(*, d: Count, epsilon: Rate, delta: Rate) -> Expression:
    """With probability at least 1 - delta, the tightest box round the positives among this many
    examples has risk at most epsilon.

    It is a union bound over the 2d faces, each of which may add epsilon/(2d) to the risk.

    >>> sample_size(d=2, epsilon=0.1, delta=0.05)
    176
    """
    faces = 2 * d
    return finite_class.sample_size.term(class_size=faces, epsilon=epsilon / faces, delta=delta)


@sufficient_size(
    "n",
    source=BLUMER.at("with the VC dimension of boxes"),
    claim=claims.vc_sample_size,
    assuming=[IID, ZERO_ONE_LOSS],
    rises=["d"],
    falls=["epsilon", "delta"],
    known_as="Axis-aligned rectangles are PAC learnable",
)
def vc_sample_size(*, d: Count, epsilon: Rate, delta: Rate) -> Expression:
    """With probability at least 1 - delta, every box over d real features that is
    consistent with this many examples has risk at most epsilon.

    It is vc.sample_size at the VC dimension of all boxes.
    """
    return vc.sample_size.term(vc=vc_dimension.term(d=d), epsilon=epsilon, delta=delta)


@upper_bound(
    "deviation",
    source=SHALEV_SHWARTZ.at("Section 28.1, with the VC dimension of boxes"),
    claim=claims.vc_deviation,
    assuming=[IID, ZERO_ONE_LOSS],
    rises=["d"],
    falls=["n", "delta"],
    trivial="1",
    known_as="Uniform convergence for axis-aligned rectangles",
)
def vc_deviation(*, d: Count, n: Count, delta: Rate) -> Expression:
    """With probability at least 1 - delta, every box over d real features has an
    empirical risk within this distance of its risk.

    It is vc.sharp_deviation at the VC dimension of all boxes.
    """
    return vc.sharp_deviation.term(vc=vc_dimension.term(d=d), n=n, delta=delta)
