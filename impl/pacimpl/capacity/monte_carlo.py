"""Rademacher complexity from random sign vectors, with a valid upper confidence bound."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any, Literal, TypeAlias

import numpy as np
from joblib import Parallel, delayed

from pacimpl import inputs
from pacimpl.capacity import norms
from pacimpl.capacity.functions import as_matrix
from pacimpl.input_types import Features, Hypotheses, Points, Seed
from pacimpl.inputs import Floats, Matrix
from pacimpl.progress import progress
from pacspec import rademacher
from pacspec.core.numerics.exact import Number
from pacspec.core.workers import checked_jobs

_Suprema: TypeAlias = Callable[[Matrix, Floats], Floats]

_BATCH_ENTRIES = 2**22
_BATCH_DRAWS = 512  # enough to repay reading the table
_BLOCK = 2048  # hypotheses whose products are held at once
_MAX_DRAWS = 10**9


@dataclass(frozen=True)
class RademacherEstimate:
    """An estimate. Use `upper` in a bound: the `mean` is too small about half the time."""

    mean: float
    upper: float
    """At least the complexity, with probability at least 1 - delta over the signs."""
    draws: int
    delta: Number


def estimate_rademacher(
    vectors: Hypotheses,
    *,
    draws: int = 1000,
    delta: Number = 0.05,
    random_state: Seed = None,
    n_jobs: int | None = None,
    points: Points | None = None,
) -> RademacherEstimate:
    """Estimate the Rademacher complexity of a class, given as a row for each hypothesis.

    With `points`, the class is a list of functions, each called on each point.
    """
    vectors = as_matrix(vectors, points)
    table = inputs.real_table(vectors, "vectors", allow_sparse=True)
    envelope = norms.dual_norms(table.T, norm=1)
    width = min(table.shape[0], _BLOCK)
    return _estimate(_of_set, table, envelope, width, draws, delta, random_state, n_jobs)


def estimate_ball_rademacher(
    X: Features,
    *,
    norm: Literal[1, 2],
    radius: Number = 1,
    draws: int = 1000,
    delta: Number = 0.05,
    random_state: Seed = None,
    n_jobs: int | None = None,
) -> RademacherEstimate:
    """Estimate the Rademacher complexity of <w, x> on the rows of X, for w in an l1 or l2 ball."""
    norm, scale = norms.ball_norm(norm), float(inputs.positive("radius", radius))
    table = inputs.real_table(X, allow_sparse=True)
    envelope = norms.above(scale * norms.dual_norms(table, norm), 1)
    suprema = partial(_of_ball, norm, scale)
    return _estimate(suprema, table, envelope, table.shape[1], draws, delta, random_state, n_jobs)


def _of_set(table: Matrix, signs: Floats) -> Floats:
    blocks = (table[start : start + _BLOCK] for start in range(0, table.shape[0], _BLOCK))
    return np.asarray(reduce(np.maximum, ((block @ signs.T).max(axis=0) for block in blocks)))


def _of_ball(norm: int, radius: float, table: Matrix, signs: Floats) -> Floats:
    return radius * norms.dual_norms(signs @ table, norm)


def _batch_total(suprema: _Suprema, table: Matrix, draws: int, n: int, seed: list[int]) -> float:
    octets = np.random.default_rng(seed).integers(256, size=(draws, -(-n // 8)), dtype=np.uint8)
    return math.fsum(suprema(table, np.unpackbits(octets, axis=1, count=n) * 2.0 - 1))


def _estimate(
    suprema: _Suprema,
    table: Matrix,
    envelope: Floats,
    width: int,
    draws: int,
    delta: Number,
    random_state: Any,
    n_jobs: int | None,
) -> RademacherEstimate:
    n, draws = len(envelope), inputs.count("draws", draws, most=_MAX_DRAWS)
    inputs.rate("delta", delta)
    workers = Parallel(checked_jobs(n_jobs), return_as="generator")
    with inputs.reworded_errors("random_state must be None, a seed or a numpy generator. "):
        inputs.check_container(random_state, "random_state")
        seed = np.random.default_rng(random_state).integers(2**32, size=4).tolist()

    # Each batch has a seed of its own, so it does not matter which worker takes it.
    total, batch = 0.0, min(_BATCH_DRAWS, max(1, _BATCH_ENTRIES // max(n, width)))
    tasks = (
        delayed(_batch_total)(suprema, table, min(batch, draws - start), n, [*seed, start])
        for start in range(0, draws, batch)
    )
    with progress("Rademacher estimate") as report:
        for done, part in enumerate(workers(tasks)):
            total += part
            report(done * batch / draws)
    mean = total / draws / n
    # No supremum is larger than the envelope's sum, which so bounds what rounding can hide.
    rounding = norms.relative_error(n + width + draws) * float(envelope.mean())
    upper = rademacher.monte_carlo(
        sample_mean=max(0.0, mean + rounding),
        envelope_norm=norms.length(envelope),
        draws=draws,
        n=n,
        delta=delta,
    )
    return RademacherEstimate(mean, upper, draws, delta)
