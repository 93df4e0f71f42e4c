"""Hypothesis strategies that several topics share. Those for users are in `pacspec.testing`."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product

from hypothesis import strategies as st

from pacspec.consistency import DNF
from pacspec.testing import samples


def points(d: int) -> st.SearchStrategy[tuple[int, ...]]:
    return st.integers(0, 2**d - 1).map(lambda code: samples.bits(code, d))


def integer_tables(
    rows: int, columns: int, low: int, high: int
) -> st.SearchStrategy[list[tuple[int, ...]]]:
    """Tables of at most this size and at least one entry, with entries from low to high."""
    return st.integers(1, columns).flatmap(
        lambda d: st.lists(st.tuples(*[st.integers(low, high)] * d), min_size=1, max_size=rows)
    )


@st.composite
def set_systems(draw: st.DrawFn, points: int) -> list[tuple[int, ...]]:
    """Classes as 0/1 rows. Some have a shattered set planted, which random rows seldom hold."""
    width = draw(st.integers(1, points))
    randomness = draw(st.randoms(use_true_random=True))
    density = draw(st.sampled_from([0.1, 0.5, 0.9]))
    planted = draw(st.lists(st.integers(0, width - 1), unique=True, max_size=min(width, 5)))
    demands = [
        dict(zip(planted, bits, strict=True)) for bits in product((0, 1), repeat=len(planted))
    ]
    # Without one of its labellings the planted set is a near miss.
    demands = demands[draw(st.integers(0, 1)) :] + [{}] * draw(st.sampled_from([1, 4, 70]))
    return [
        tuple(demand.get(i, int(randomness.random() < density)) for i in range(width))
        for demand in demands
    ]


@st.composite
def dnfs(draw: st.DrawFn, max_variables: int = 5) -> DNF:
    """DNFs of three terms, any of which may be empty or contradictory."""
    variables = draw(st.integers(1, max_variables) | st.just(max_variables))
    literal = st.tuples(st.integers(0, variables - 1), st.booleans())
    term = st.lists(literal, min_size=min(variables, 2), max_size=4) | st.lists(literal, max_size=4)
    return DNF(variables, [draw(term) for _ in range(3)])


@st.composite
def small_samples(
    draw: st.DrawFn, values: Sequence[int | Fraction], max_features: int, max_examples: int = 8
) -> list[tuple[tuple[int | Fraction, ...], bool]]:
    """Distinct points of a grid. Half have the labels of a chessboard, which few classes fit."""
    d = draw(st.integers(1, max_features))
    cell = st.tuples(*[st.integers(0, len(values) - 1)] * d)
    least = min(draw(st.sampled_from([1, max_examples // 2])), len(values) ** d, max_examples)
    cells = draw(st.lists(cell, min_size=max(least, 1), max_size=max_examples, unique=True))
    is_chequered = draw(st.booleans())
    labels = [sum(each) % 2 == 0 if is_chequered else draw(st.booleans()) for each in cells]
    return [(tuple(values[i] for i in each), y) for each, y in zip(cells, labels, strict=True)]
