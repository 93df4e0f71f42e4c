"""Whether halfspaces or boxes shatter some points, with exact evidence either way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Generic, TypeVar

import numpy as np
from flint import fmpq_mat
from numpy.typing import NDArray

from pacimpl.capacity.separation import rational_matrix
from pacimpl.input_types import Features
from pacimpl.inputs import exact_rows, flag, reworded_errors
from pacspec import DataError
from pacspec.boxes import Box, tightest_box
from pacspec.core.numerics.exact import as_fraction
from pacspec.halfspaces import Halfspace, Radon, Vector
from pacspec.learning import sign

Separator = TypeVar("Separator")
Reason = TypeVar("Reason")


@dataclass(frozen=True)
class Shattering(Generic[Separator, Reason]):
    """True if the points are shattered, and then there is a `separator` for each labelling."""

    size: int
    labelling: tuple[bool, ...] | None = None
    """A labelling that the class cannot give, or None."""
    reason: Reason | None = None
    """The proof that it cannot."""
    _build: Callable[[list[bool]], Separator] | None = field(
        default=None, repr=False, compare=False
    )

    @property
    def shattered(self) -> bool:
        return self.labelling is None

    def __bool__(self) -> bool:
        return self.shattered

    def separator(self, labelling: Sequence[bool] | NDArray[np.bool_]) -> Separator:
        """A hypothesis of the class that gives the points these labels."""
        if self._build is None:
            raise DataError(
                f"The points are not shattered: no hypothesis labels them {self.labelling}."
            )
        needed = f"A labelling needs {self.size} values, each True or False."
        with reworded_errors(f"{needed} "):
            if len(labelling) != self.size:
                raise DataError(needed)
            labels = [sign(label) > 0 for label in labelling]
        return self._build(labels)


def halfspaces_shatter(
    points: Features, *, homogeneous: bool = False
) -> Shattering[Halfspace, Radon]:
    """Whether halfspaces shatter the points, which holds exactly if they are affinely independent.

    `homogeneous` halfspaces pass through the origin, and need linearly independent points.

    Examples
    --------
    >>> halfspaces_shatter([(0, 0), (1, 1), (1, 0), (0, 1)]).labelling
    (True, True, False, False)
    """
    constant = Fraction(not flag("homogeneous", homogeneous))
    rows = [(*x, constant) for x in exact_rows(points, "points")]
    size = len(rows)
    # One point more than there are coordinates is enough to show a dependence.
    lifted = rational_matrix(rows[: len(rows[0]) + 1])
    if lifted.rank() == size:
        return Shattering(size, _build=partial(_interpolating_halfspace, rows))
    echelon, rank = lifted.transpose().rref()
    spare = next(i for i in range(size) if i == rank or echelon[i, i] == 0)
    mix = [-as_fraction(echelon[i, spare]) for i in range(spare)] + [Fraction(1)]
    mix += [Fraction(0)] * (size - len(mix))
    # The spare point is negative, so that even a halfspace that includes its boundary fails.
    return Shattering(size, tuple(each <= 0 for each in mix), Radon(tuple(map(abs, mix))))


def _interpolating_halfspace(rows: Sequence[Vector], labelling: list[bool]) -> Halfspace:
    """The shortest weights that score each of these independent rows exactly 1 or -1."""
    lifted, scores = rational_matrix(rows), fmpq_mat([[sign(label)] for label in labelling])
    shortest = lifted.transpose() * (lifted * lifted.transpose()).solve(scores)
    *weights, bias = map(as_fraction, shortest.entries())
    return Halfspace(tuple(weights), bias)


def boxes_shatter(points: Features) -> Shattering[Box, Box]:
    """Whether boxes shatter the points: whether none lies in the bounding box of the others.

    The `reason` is that bounding box, which holds the one point labelled False.

    Examples
    --------
    >>> boxes_shatter([(0, 1), (1, 0), (1, 2), (2, 1), (1, 1)]).labelling
    (True, True, True, True, False)
    """
    rows = exact_rows(points, "points")
    # At most 2d points are alone on a face, so this ends within 2d + 1 rounds.
    for inner, x in enumerate(rows):
        others = [i != inner for i in range(len(rows))]
        if (box := _box_of_positives(rows, others))(x):
            return Shattering(len(rows), tuple(others), box)
    return Shattering(len(rows), _build=partial(_box_of_positives, rows))


def _box_of_positives(rows: Sequence[Vector], labelling: list[bool]) -> Box:
    return tightest_box(x for x, label in zip(rows, labelling, strict=True) if label)
