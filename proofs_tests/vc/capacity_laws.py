"""The checks that hold the measures of capacity to their definitions."""

import numpy as np
from hypothesis import strategies as st
from scipy import sparse

from pacspec import vc
from proofs_tests.strategies import set_systems


def concepts(matrix):
    return [row.__getitem__ for row in set(matrix)]


def dimension_of(matrix):
    return vc.dimension(concepts(matrix), range(len(matrix[0])))


def is_the_vc_dimension(compute, matrix, form):
    found = compute(form(np.array(matrix)))
    assert found.value == len(set(found.witness)) == dimension_of(matrix)
    assert vc.shatters(concepts(matrix), found.witness)


def is_the_growth_function(compute, matrix, n):
    found, points = compute(matrix, n), range(len(matrix[0]))
    assert found.value == vc.growth_function(concepts(matrix), points, n)
    assert len(set(found.witness)) == min(n, len(points))
    assert len(vc.labellings(concepts(matrix), found.witness)) == found.value


CASES = {
    is_the_vc_dimension: st.tuples(set_systems(9), st.sampled_from([np.array, sparse.coo_array])),
    is_the_growth_function: st.tuples(set_systems(7), st.integers(0, 5)),
}
