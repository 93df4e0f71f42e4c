"""Hypothesis strategies that construct their cases, so that the hard ones are common."""

from collections.abc import Hashable, Sequence
from typing import TypeVar

from hypothesis import strategies as st

from pacspec.conjunctions import Conjunction
from pacspec.core.errors import ArgumentError, PremiseError
from pacspec.core.numerics.exact import Number, fraction, whole
from pacspec.learning import FiniteDistribution
from pacspec.testing import samples
from pacspec.testing.samples import BoxSample, RealisableSample, SeparableSample

Point = TypeVar("Point", bound=Hashable)

_SOURCES = st.randoms(use_true_random=False)
_LARGEST = 10**4
_DIMENSIONS = st.integers(1, 9) | st.sampled_from(samples.WORD_EDGES)


def conjunctions(d: int) -> st.SearchStrategy[Conjunction]:
    """Mostly a few literals over d features; at times none, or the contradiction."""
    d = whole("d", d, 1, limit=_LARGEST)
    return _SOURCES.map(lambda source: samples.conjunction(source, d))


@st.composite
def realisable_samples(
    draw: st.DrawFn, dimension: st.SearchStrategy[int] | int | None = None
) -> RealisableSample:
    """Samples that a conjunction labels. One point may be repeated many times before a new one."""
    dimension = _DIMENSIONS if dimension is None else dimension
    d = draw(dimension) if isinstance(dimension, st.SearchStrategy) else dimension
    d = whole("dimension", d, 1, limit=_LARGEST)
    return samples.realisable_sample(draw(_SOURCES), d)


def box_samples() -> st.SearchStrategy[BoxSample]:
    """Samples that a box labels, with positives on its faces and negatives just outside."""
    return _SOURCES.map(samples.box_sample)


def separable_samples(
    *, homogeneous: bool = False, margin: Number = 0
) -> st.SearchStrategy[SeparableSample]:
    """Samples whose points lie off a hyperplane, at a Euclidean distance of at least `margin`.

    Small grids give thin margins, exact ties on the way, and Boolean functions such as NAND.
    """
    if (exact := fraction("margin", margin)) < 0:
        raise PremiseError(f"margin must be at least 0, but it is {margin}.")
    return _SOURCES.map(lambda source: samples.separable_sample(source, homogeneous, exact))


@st.composite
def finite_distributions(draw: st.DrawFn, support: Sequence[Point]) -> FiniteDistribution[Point]:
    """Distributions on these points. Often the first dominates and the others are equally rare."""
    if not isinstance(support, Sequence) or not support:
        raise ArgumentError(f"support must be a sequence of points, but it is {support!r:.60}.")
    whole("The size of support", len(support), 1, limit=_LARGEST)
    if draw(st.booleans()):
        weights = [draw(st.integers(1, 40))] + [1] * (len(support) - 1)
    else:
        weights = [draw(st.integers(1, 12)) for _ in support]
    return FiniteDistribution.proportional_to(dict(zip(support, weights, strict=True)))


def finite_classes(size: int) -> st.SearchStrategy[list[frozenset[int]]]:
    """Classes of two or more sets of the points 0 to size - 1, the empty set first.

    The singletons are among them, since disjoint errors are what make a union bound tight.
    """
    size = whole("size", size, 2, limit=_LARGEST)
    empty = [frozenset[int]()]
    sets = st.frozensets(st.integers(0, size - 1), min_size=1)
    singletons = [frozenset([point]) for point in range(1, size)]
    others = st.just(singletons) | st.lists(sets, min_size=1, max_size=6, unique=True)
    return others.map(empty.__add__)
