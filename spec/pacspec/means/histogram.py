"""A short summary of many scores, which is all that a limit on their mean needs."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from flint import fmpq

from pacspec.core.errors import DataError, quoted

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

__all__ = ["Bin", "Histogram"]

_MAX_BINS = 128
MAX_SCORE = 1e100
"""Larger scores could overflow when they are added."""


class Bin(NamedTuple):
    """`size` scores from `least` to `greatest`. `total` is the float nearest to their sum."""

    least: float
    greatest: float
    size: int
    total: float


@dataclass(frozen=True)
class Histogram:
    """Scores without their order. A float stands for its exact binary value.

    >>> Histogram.of([0, 1, 0.5, 0]) == Histogram.of_counts({0: 2, 0.5: 1, 1: 1})
    True
    """

    bins: tuple[Bin, ...]

    def __post_init__(self) -> None:
        for each in self.bins:
            least, greatest, size, total = each
            is_ordered = -MAX_SCORE <= least <= greatest <= MAX_SCORE
            is_count = isinstance(size, int) and 0 < size <= 2**53
            if not (is_ordered and is_count and size * least <= total <= size * greatest):
                raise DataError(
                    f"The bin {quoted(tuple(each))} is impossible: no scores have that least "
                    "value, greatest value, number and total."
                )

    @classmethod
    def of(cls, scores: "ArrayLike", counts: "ArrayLike | None" = None) -> "Histogram":
        """At most 128 bins. If there are no more distinct scores, nothing is lost.

        `counts` says how often each score was seen, if that is not once.
        """
        import numpy as np

        values = as_scores(scores)
        if counts is None:
            distinct, repeats = np.unique(values, return_counts=True)
        else:
            given = as_counts(counts, values.size)
            distinct, codes = np.unique(values[given > 0], return_inverse=True)
            repeats = np.bincount(codes, given[given > 0]).astype(np.int64)
        starts = np.arange(distinct.size)
        if distinct.size > _MAX_BINS:
            # Edges at equal distances keep outliers apart, and at equal counts resolve a peak.
            steps = np.arange(_MAX_BINS // 2) / (_MAX_BINS // 2)
            spaced = np.searchsorted(distinct, distinct[0] + steps * (distinct[-1] - distinct[0]))
            ranked = np.searchsorted(repeats.cumsum(), (steps * repeats.sum()).astype(int), "right")
            starts = np.union1d(spaced, ranked)
        spans = pairwise([*starts.tolist(), distinct.size])
        return cls(tuple(_bin(distinct[a:b], repeats[a:b]) for a, b in spans if a < b))

    @classmethod
    def of_counts(cls, counts: Mapping[float, int]) -> "Histogram":
        """From each score, and how often it was seen."""
        seen = sorted((float(x), int(k) if k % 1 == 0 else k) for x, k in counts.items() if k)
        return cls(tuple(Bin(x, x, size, x * size) for x, size in seen))

    @property
    def n(self) -> int:
        return sum(each.size for each in self.bins)

    @property
    def mean(self) -> float:
        """The observed mean, to the nearest float or so. It is NaN if there are no scores."""
        return math.fsum(each.total for each in self.bins) / self.n if self.bins else math.nan

    def __neg__(self) -> "Histogram":
        return Histogram(tuple(Bin(-b, -a, size, -total) for a, b, size, total in self.bins[::-1]))

    def spread(self) -> list[tuple[float, fmpq]]:
        """Each bin's scores moved to its two ends, in shares that do not lower its sum.

        That cannot lower the sum of a rising, convex function of the scores. The loss of a bet is
        one, so a limit from these counts is never below that from the scores themselves.
        """
        counts = []
        for least, greatest, size, total in self.bins:
            high = Fraction(size)
            if least < greatest:
                above = Fraction(math.nextafter(total, math.inf)) - size * Fraction(least)
                high = min(high, above / (Fraction(greatest) - Fraction(least)))
            counts += [(least, size - high), (greatest, high)]
        return [(x, fmpq(k.numerator, k.denominator)) for x, k in counts if k]


def _bin(ordered: "NDArray[np.float64]", repeats: "NDArray[np.int64]") -> Bin:
    total = math.fsum(exact_products(ordered, repeats).ravel().tolist())
    return Bin(float(ordered[0]), float(ordered[-1]), int(repeats.sum()), total)


def exact_products(
    scores: "NDArray[np.float64]", counts: "NDArray[np.int64]"
) -> "NDArray[np.float64]":
    """For each score, a row of floats that add up exactly to the score times its count."""
    import numpy as np

    if (counts == 1).all():
        return scores[:, None]
    # The halves of a score have at most 27 bits, and those of a count 26, so each product fits.
    leading = (scores.view(np.int64) & -(2**27)).view(np.float64)
    halves = (counts % 2**26, counts - counts % 2**26)
    return np.stack([x * k for x in (leading, scores - leading) for k in halves], axis=1)


def as_counts(counts: "ArrayLike", size: int) -> "NDArray[np.int64]":
    """How often each of so many scores was seen."""
    import numpy as np

    array = np.asarray(counts)
    are_counts = array.dtype.kind in "iuf" and ((array >= 0) & (array == np.floor(array))).all()
    if array.shape != (size,) or not are_counts or array.sum(dtype=float) >= 2**52:
        raise DataError(
            f"Each of the {size} scores needs a count. Counts are whole numbers from 0 on, with a "
            f"total below 2**52, but these are {quoted(counts)}."
        )
    return array.astype(np.int64)


def without_lowest(scores: Histogram) -> Histogram:
    """The scores but for the lowest. The total of its bin is rounded up."""
    if not scores.bins:
        return scores
    (least, greatest, size, total), *others = sorted(scores.bins)
    rest, left = size - 1, math.nextafter(math.nextafter(total, math.inf) - least, math.inf)
    if rest:
        others.insert(0, Bin(least, greatest, rest, min(max(left, rest * least), rest * greatest)))
    return Histogram(tuple(others))


def bin_means(scores: Histogram) -> list[tuple[float, fmpq]]:
    """Each bin's scores moved to their mean, rounded up.

    That cannot lower the sum of a rising, concave function of the scores.
    """

    def mean(total: float, size: int) -> float:
        return math.nextafter(math.nextafter(total, math.inf) / size, math.inf)

    return [(min(mean(x.total, x.size), x.greatest), fmpq(x.size)) for x in scores.bins]


def as_scores(scores: "ArrayLike") -> "NDArray[np.float64]":
    """A flat array of floats, none missing or huge."""
    import numpy as np

    try:
        array = np.asarray(scores).astype(np.float64, casting="same_kind")
    except (TypeError, ValueError):
        raise DataError(f"Scores must be numbers, but they are {quoted(scores)}.") from None
    if array.ndim != 1:
        raise DataError(f"Scores must be one column, but their shape is {array.shape}.")
    if (bad := np.flatnonzero(~(np.abs(array) <= MAX_SCORE))).size:
        raise DataError(
            f"Scores must be finite and within {MAX_SCORE} of 0, "
            f"but the one at position {bad[0]} is {array[bad[0]]}."
        )
    return array + 0.0  # never -0.0
