"""The fast measures of capacity equal their definitions, and the geometric dimensions are right."""

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pacimpl
from pacimpl import boxes_shatter, halfspaces_shatter
from pacimpl.capacity import dimension, separation
from pacspec import boxes, vc
from pacspec.boxes import tightest_box
from pacspec.halfspaces import Halfspace
from proofs_tests.effort import effort
from proofs_tests.learners import check_law
from proofs_tests.ledger.marks import evidence
from proofs_tests.strategies import integer_tables
from proofs_tests.vc import capacity_laws as laws


@pytest.mark.parametrize("in_pieces", [False, True])
@pytest.mark.parametrize(
    ("compute", "law"),
    [
        (pacimpl.vc_dimension, laws.is_the_vc_dimension),
        (pacimpl.growth_function, laws.is_the_growth_function),
    ],
    ids=lambda each: each.__name__,
)
def test_the_fast_measure(compute, law, in_pieces, monkeypatch):
    if in_pieces:  # so that small cases take the paths of large ones
        monkeypatch.setattr(dimension, "_SLICE", 1)
        monkeypatch.setattr(dimension, "_FIRST_POOL", 2)
        monkeypatch.setattr(dimension, "_SPARSE", 0.6)
    check_law(compute, law, laws.CASES)


def by_trying_every_set(matrix, size):
    masks = np.array([sum(1 << i for i in each) for each in combinations(range(14), size)])
    traces = np.sort(masks[:, None] & matrix @ (1 << np.arange(14)), axis=1)
    return (np.count_nonzero(np.diff(traces), axis=1) == 2**size - 1).any()


@pytest.mark.parametrize("sparse_below", [0, 0.3, 1.1])
@effort(60)
@given(st.integers(0, 2**32), st.integers(2, 200), st.sampled_from([0.1, 0.3, 0.6, 1]))
def test_the_dimension_of_classes_with_rare_and_common_points(sparse_below, seed, rows, density):
    """Too large for the definition, and large enough for every stage of the search to matter."""
    randomness = np.random.default_rng(seed)
    matrix = randomness.random((rows, 14)) < density * randomness.random(14)
    # Where a point comes only with another, its own rows can be rich and the rest poor.
    matrix[:, :3] |= matrix[:, 3:6] * randomness.integers(2, size=3, dtype=bool)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dimension, "_FIRST_POOL", 1)
        patch.setattr(dimension, "_SPARSE", sparse_below)
        found = pacimpl.vc_dimension(matrix)
    assert len(set(map(tuple, matrix[:, list(found.witness)]))) == 2**found.value
    assert not by_trying_every_set(matrix, found.value + 1)


def labellings(size):
    return product((False, True), repeat=size)


def check_halfspace_evidence(points, homogeneous):
    found = halfspaces_shatter(points, homogeneous=homogeneous)
    if not found:
        sample = list(zip(points, found.labelling, strict=True))
        assert found.reason.refutes(sample, homogeneous=homogeneous)
        # With weight on a negative, not even a halfspace that includes its boundary can do it.
        assert any(w and not y for w, y in zip(found.reason.weights, found.labelling, strict=True))
    for labelling in labellings(len(points)) if found else ():
        separator = found.separator(labelling)
        assert separator.separates(list(zip(points, labelling, strict=True)))
        assert not homogeneous or separator.bias == 0
    return found.shattered


def check_box_evidence(points):
    found = boxes_shatter(points)
    if not found:
        sample = list(zip(points, found.labelling, strict=True))
        assert found.reason == tightest_box(x for x, y in sample if y)
        assert any(found.reason(x) for x, y in sample if not y)
    for labelling in labellings(len(points)) if found else ():
        assert tuple(map(found.separator(labelling), points)) == labelling
    return found.shattered


def axes(d, sides):
    return [tuple(side * (i == axis) for i in range(d)) for axis in range(d) for side in sides]


def _class(bound, check, witness):
    scope = "a shattered set, and exact evidence against one point more, d <= 4"
    return pytest.param(
        bound, check, witness, id=bound.name, marks=evidence("property", bound, scope=scope)
    )


@pytest.mark.parametrize(
    ("bound", "check", "witness"),
    [
        _class(
            vc.halfspace_dimension,
            lambda p: check_halfspace_evidence(p, False),
            lambda d: [(0,) * d, *axes(d, [1])],
        ),
        _class(
            vc.homogeneous_halfspace_dimension,
            lambda p: check_halfspace_evidence(p, True),
            lambda d: axes(d, [1]),
        ),
        _class(boxes.vc_dimension, check_box_evidence, lambda d: axes(d, [-1, 1])),
    ],
)
def test_the_dimension_is_attained_and_never_exceeded(bound, check, witness):
    for d in range(1, 5):
        assert len(witness(d)) == bound(d=d)
        assert check(witness(d))

    @effort(40)
    @given(st.integers(1, 4), st.data())
    def one_more(d, data):
        point = st.tuples(*[st.integers(-2, 2) | st.floats(-9, 9)] * d)
        points = data.draw(st.tuples(*[point] * (bound(d=d) + 1)))
        assert not check(points)
        check(points[: data.draw(st.integers(1, min(4, len(points))))])

    one_more()


def _is_general(points):
    subsets = combinations(points, min(len(points), len(points[0])))
    return all(halfspaces_shatter(each, homogeneous=True) for each in subsets)


@evidence("property", vc.homogeneous_dichotomies, scope="every labelling decided exactly, n <= 6")
@effort(25)
@given(integer_tables(6, 4, -40, 40))
def test_points_in_general_position_have_covers_count_and_others_fewer(points):
    separable = 0
    for labelling in labellings(len(points)):
        sample = list(zip(points, labelling, strict=True))
        verdict = separation.decide([[v if y else -v for v in x] for x, y in sample])
        is_separable = isinstance(verdict, Halfspace)
        assert (
            verdict.separates(sample) if is_separable else verdict.refutes(sample, homogeneous=True)
        )
        separable += is_separable
    count = vc.homogeneous_dichotomies(d=len(points[0]), n=len(points))
    assert separable == count if _is_general(points) else separable < count
