"""Tiny sign networks, whose functions can all be listed, and the choice among iterates."""

import math
from fractions import Fraction
from functools import cache
from itertools import combinations, count, product

import numpy as np
from hypothesis import strategies as st

from pacspec import networks
from pacspec.networks import Architecture
from proofs_tests.ledger.audit import (
    DELTAS,
    Audit,
    at,
    divided,
    scaled,
    shifted,
)


def cube(d):
    return tuple(product((-1, 1), repeat=d))


@cache
def halfspaces(points):
    """The labellings by one unit, as rows of 0 and 1. Small weights suffice on the cubes up to
    d = 3 and on the line; test_networks.py compares their number with the known one."""
    X = np.array(points)
    weights = np.array(list(product(range(-2, 3), repeat=X.shape[1])))
    reach = 2 * np.abs(X).sum(axis=1).max() + 1
    scores = (weights @ X.T)[:, None, :] + np.arange(-reach, reach + 1)[:, None]
    return np.unique((scores >= 0).reshape(-1, len(X)), axis=0).astype(np.uint8)


@cache
def functions(points, hidden):
    """Every labelling of the points by dense sign layers of these widths and one output."""
    units = halfspaces(points)
    for width in hidden:
        # A layer sends each point to a corner of a cube. The next one can undo a change in its
        # units' order or signs, so only those that reject the first point are tried.
        units = units[units[:, 0] == 0]
        chosen = np.array(list(combinations(range(len(units)), min(width, len(units)))))
        corners = sum(units[column] << i for i, column in enumerate(chosen.T))
        found = halfspaces(cube(width))[:, corners]
        codes = np.flatnonzero(
            np.bincount(sum(found[..., i] << i for i in range(len(points))).ravel())
        )
        units = (codes[:, None] >> np.arange(len(points)) & 1).astype(np.uint8)
    return units


@cache
def dimension(points, hidden):
    table = functions(points, hidden)
    return max(
        size
        for size in range(len(points) + 1)
        for columns in combinations(range(len(points)), size)
        if len(set(map(bytes, table[:, list(columns)]))) == 2**size
    )


@cache
def fewest_universal_units(d):
    return next(k for k in count(1) if len(functions(cube(d), (k,))) == 2**2**d)


def dimension_ratio(case, bound):
    points, hidden = case
    graph = Architecture.dense(len(points[0]), *hidden, 1)
    return Fraction(dimension(*case), max(bound(weights=graph.weights, units=graph.units), 1))


def selection_ratio(case, bound):
    """The iterates err independently, each with the same risk, so the best has the fewest errors.
    Failure is likeliest when the risk is just above some count's limit."""
    iterates, n, delta = case
    gap = Fraction(bound(iterates=iterates, n=n, delta=delta))

    def failure(errors, risk):
        terms = (math.comb(n, k) * risk**k * (1 - risk) ** (n - k) for k in range(errors + 1))
        return 1 - (1 - sum(terms)) ** iterates

    # Rounded up, which keeps the numbers short and makes the risk exceed the limit.
    risks = [Fraction(math.floor((Fraction(k, n) + gap) * 1024) + 1, 1024) for k in range(n)]
    return max((failure(k, risk) for k, risk in enumerate(risks) if risk <= 1), default=0) / delta


LINE = tuple((t,) for t in range(6))
TINY = [
    *product([LINE, cube(2)], [(1,), (2,), (3,), (2, 2), (1, 3)]),
    *product([cube(3)], [(1,), (2,), (3,), (1, 2)]),
]


AUDITS = [
    Audit(
        networks.sufficient_hidden_units,
        st.integers(1, 3),
        lambda d, bound: Fraction(fewest_universal_units(d), max(bound(d=d), 1)),
        scope="against the true least number, d <= 3",
        kind="exhaustive",
        chosen=[1, 2, 3],
        weakenings={"a quarter as many": divided(4)},
    ),
    Audit(
        networks.necessary_hidden_units,
        st.integers(1, 3),
        lambda d, bound: Fraction(bound(d=d), fewest_universal_units(d)),
        scope="against the true least number, d <= 3",
        kind="exhaustive",
        chosen=[1, 2, 3],
        weakenings={"one more": shifted(1)},
    ),
    Audit(
        networks.vc_dimension,
        st.sampled_from(TINY),
        dimension_ratio,
        scope=f"against the true dimension of {len(TINY)} tiny networks on a line or a cube",
        kind="exhaustive",
        chosen=TINY,
        weakenings={
            "a tenth": divided(10),
            "the number of units": lambda _, *, weights, units: units,
        },
    ),
    Audit(
        networks.validation_gap,
        st.tuples(st.integers(1, 30), st.integers(1, 20), DELTAS),
        selection_ratio,
        scope="up to 30 iterates that err independently",
        examples=40,
        chosen=[(30, 20, Fraction(1, 20))],
        weakenings={
            "no union bound over the iterates": at(iterates=1),
            "half the width": scaled(0.5),
        },
    ),
]
