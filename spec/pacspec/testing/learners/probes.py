"""The points at which a trained learner is asked to predict. They depend on the sample alone."""

import numpy as np

from pacspec.testing.learners.running import Array, Case

_WHOLE_CUBE = 8
_TINY = 2.0**-40


def on_the_cube(case: Case) -> Array:
    """Every point if there are few. Otherwise those near the examples, and blends of positives."""
    d = case.X.shape[1]
    if d <= _WHOLE_CUBE:
        return np.arange(2**d)[:, None] >> np.arange(d) & 1
    source, flips, anchors = np.random.default_rng(0), np.eye(d, dtype=int), _anchors(case)
    blends = _blends(source, anchors, 30)
    # One accepted point and its d neighbours fix a conjunction; the rest must then agree with it.
    groups = [case.X, anchors[0] ^ flips, blends, blends ^ source.choice(flips, len(blends))]
    groups += [case.X ^ flips[0], case.X ^ flips[-1], 1 - anchors[:1]]
    return np.vstack([*groups, np.zeros(d, dtype=int), np.ones(d, dtype=int)])


def round_a_box(case: Case) -> Array:
    """Points on, just off and far from the faces and corners of the box round the positives."""
    source, anchors, d = np.random.default_rng(0), _anchors(case), case.X.shape[1]
    size = max(np.abs(case.X).max(), 1)
    low, high, step = anchors.min(axis=0), anchors.max(axis=0), size / 2**12
    inside = np.array([low, high, (low + high) / 2])
    offsets = np.array([step, size / 16, size, size * 100])[:, None]
    tiny = _TINY if size <= 16 else 0
    beside_zero = [low - tiny * (low == 0), high + tiny * (high == 0)]
    levels = np.vstack([inside, low - offsets, high + offsets, np.zeros(d), *beside_zero])
    axes = np.eye(d, dtype=bool)[:, None]
    lines = [np.where(axes, levels, through).reshape(-1, d) for through in inside[1:]]
    blends = [_blends(source, rows, 20) for rows in (inside, levels, case.X)]
    return np.vstack([case.X, *lines, *blends, levels])


def in_clusters(case: Case) -> Array:
    """The examples and points between and far beyond them, each with its 2d close neighbours."""
    source, rows, d = np.random.default_rng(0), np.unique(case.X, axis=0), case.X.shape[1]
    size = max(np.abs(rows).max(), 1)
    share = source.random((30, 1))
    between = share * source.choice(rows, 30) + (1 - share) * source.choice(rows, 30)
    around = [source.uniform(-reach, reach, (15, d)) * size for reach in (1, 3, 50)]
    centres = np.vstack([rows, np.round(np.vstack([between, *around]) * 64) / 64])
    steps = np.maximum(np.abs(centres).max(axis=1), 1) / 2**10
    star = np.vstack([np.zeros(d), np.eye(d), -np.eye(d)])
    return np.asarray(centres[:, None] + steps[:, None, None] * star).reshape(-1, d)


def whole_domain(case: Case) -> Array:
    return np.arange(np.shape(np.asarray(case.labellings))[1])[:, None]


def _anchors(case: Case) -> Array:
    return case.X[case.y == 1] if case.y.any() else case.X


def _blends(source: np.random.Generator, rows: Array, count: int) -> Array:
    """Points that take each feature from any of the rows."""
    d = rows.shape[1]
    return np.asarray(rows[source.integers(len(rows), size=(count, d)), np.arange(d)])
