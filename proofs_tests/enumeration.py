"""Exact probabilities of events on n independent draws from a small distribution.

No function lists the sequences, whose number is exponential in n.
"""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import TypeVar

from sympy.utilities.iterables import partitions

from pacspec.learning import FiniteDistribution

Point = TypeVar("Point", bound=Hashable)


def probability_by_seen_set(
    distribution: FiniteDistribution[Point], n: int, event: Callable[[frozenset[Point]], bool]
) -> Fraction:
    """Pr(event), for an event that depends only on which points were drawn."""
    weights, total = _whole_weights(distribution)
    subsets = [
        frozenset(point for i, point in enumerate(weights) if code >> i & 1)
        for code in range(1 << len(weights))
    ]
    # The weight of staying inside each subset; inclusion-exclusion turns "inside" into "exactly".
    ways = [sum(weights[point] for point in subset) ** n for subset in subsets]
    for bit in (1 << i for i in range(len(weights))):
        for code in range(len(subsets)):
            if code & bit:
                ways[code] -= ways[code ^ bit]
    favourable = (way for subset, way in zip(subsets, ways, strict=True) if way and event(subset))
    return Fraction(sum(favourable), total**n)


def counts_with_probabilities(
    distribution: FiniteDistribution[Point], n: int
) -> Iterator[tuple[Mapping[Point, int], Fraction]]:
    """Each way in which n draws can fall on the points, with its probability."""
    weights, total = _whole_weights(distribution)
    for tallies in _compositions(n, len(weights)):
        counts = dict(zip(weights, tallies, strict=True))
        ways = _arrangements(tallies) * math.prod(weights[x] ** k for x, k in counts.items())
        yield counts, Fraction(ways, total**n)


def probability_by_counts(
    distribution: FiniteDistribution[Point], n: int, event: Callable[[Mapping[Point, int]], bool]
) -> Fraction:
    """Pr(event), for an event that depends only on how often each point was drawn."""
    outcomes = counts_with_probabilities(distribution, n)
    return sum((probability for counts, probability in outcomes if event(counts)), Fraction(0))


def profiles_with_probabilities(points: int, n: int) -> Iterator[tuple[list[int], Fraction]]:
    """The counts of the points seen, in no order, for draws from a large uniform distribution."""
    for profile in partitions(n, m=points):
        counts = [count for count, times in profile.items() for _ in range(times)]
        placings = math.comb(points, len(counts)) * _arrangements(list(profile.values()))
        yield counts, Fraction(placings * _arrangements(counts), points**n)


def _arrangements(tallies: Sequence[int]) -> int:
    return math.factorial(sum(tallies)) // math.prod(map(math.factorial, tallies))


def _whole_weights(distribution: FiniteDistribution[Point]) -> tuple[dict[Point, int], int]:
    total = math.lcm(*(mass.denominator for _, mass in distribution.items()))
    return {point: int(mass * total) for point, mass in distribution.items()}, total


def _compositions(total: int, parts: int) -> Iterator[tuple[int, ...]]:
    if parts == 1:
        yield (total,)
        return
    for first in range(total + 1):
        for rest in _compositions(total - first, parts - 1):
            yield (first, *rest)
