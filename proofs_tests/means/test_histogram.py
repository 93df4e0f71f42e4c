"""Scores with counts are summarised as the same scores, repeated, would be."""

import math
from fractions import Fraction

import numpy as np
import pytest

from pacspec import DataError, means
from pacspec.means import Histogram


@pytest.mark.parametrize("size", [0, 1, 50, 700])
@pytest.mark.parametrize("side", ["upper", "lower"])
def test_counts_stand_for_repeated_scores(size, side):
    random = np.random.default_rng(size)
    scores, counts = random.normal(size=size) ** 3, random.integers(0, 9, size)
    names = random.integers(0, 200, size)
    repeated = np.repeat(scores, counts)
    assert Histogram.of(scores, counts) == Histogram.of(repeated)
    assert means.of_clusters(scores, names, side=side, counts=counts) == means.of_clusters(
        repeated, np.repeat(names, counts), side=side
    )


def test_a_clusters_mean_is_rounded_up_with_large_counts():
    scores, counts = [0.1, 0.7, -0.3], [10**10 + 1, 3**21, 7]
    exact = sum(Fraction(x) * k for x, k in zip(scores, counts, strict=True)) / sum(counts)
    mean = means.of_clusters(scores, ["a"] * 3, counts=counts).mean
    assert exact <= mean <= exact + 2 * math.ulp(mean)


@pytest.mark.parametrize("counts", [[1], [1, -1], [1, 0.5], [1, math.nan], ["1", "2"], [1, 2**52]])
def test_what_are_not_counts_is_refused(counts):
    with pytest.raises(DataError, match="needs a count"):
        Histogram.of([0, 1], counts)
