"""Areas under log-concave curves, and the point at which a test that compares two areas passes.

Floats choose where to look, and nothing rests on them: each function here that gives a bound takes
an array of floats or of Arb balls, and the answer is confirmed with balls.
"""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import ndtri

from pacspec.core.numerics.exact import as_fraction, readings

Floats: TypeAlias = NDArray[np.float64]
Numbers: TypeAlias = NDArray[Any]
"""Floats, or Arb balls."""

_TOLERANCE = 0.004
"""How far apart the two bounds on an area may be, as a share of it."""
_NEGLIGIBLE = 12.0
"""A curve is followed until its logarithm is this far below its peak."""
_MAX_ROUNDS = 40


def balls(values: Floats) -> Numbers:
    return np.array([arb(x) for x in values.tolist()], dtype=object)


def grid(logs_at: Callable[[Floats], Floats], scale: float, end: float) -> tuple[Floats, Floats]:
    """Points from 0 to at most `end` that resolve some curves, and their logarithms there.

    `logs_at(points)` has a row for each curve. `scale` is a guess at their width.
    """
    points = 2.0 ** math.floor(math.log2(min(scale, end))) * np.arange(5) / 4
    logs = logs_at(points)
    while points[-1] < end and (logs[:, -1] > logs.max(axis=1) - _NEGLIGIBLE).any():
        points = np.append(points, min(2 * points[-1], end))
        logs = np.hstack([logs, logs_at(points[-1:])])
    for _ in range(_MAX_ROUNDS):
        scaled = logs - logs.max(axis=1, keepdims=True)
        below = _cells_below(points, scaled)
        shares = (_cells_above(points, scaled) - below) / below.sum(axis=1, keepdims=True)
        errors = shares.max(axis=0)
        if not errors.sum() > _TOLERANCE:
            break
        at = np.flatnonzero(errors > _TOLERANCE / errors.size) + 1
        middles = (points[at - 1] + points[at]) / 2
        points, logs = np.insert(points, at, middles), np.insert(logs, at, logs_at(middles), axis=1)
    return points, logs


def log_area_below(points: Numbers, logs: Numbers) -> Numbers:
    """For each curve, at most the logarithm of its area between the first point and the last."""
    peaks = logs.astype(float).max(axis=1)
    return np.asarray(np.log(_cells_below(points, logs - peaks[:, None]).sum(axis=1)) + peaks)


def log_area_above(points: Numbers, logs: Numbers) -> Numbers:
    """For each curve, at least the logarithm of its whole area from the first point on."""
    peaks = logs.astype(float).max(axis=1)
    logs = logs - peaks[:, None]
    fall = (logs[:, -2] - logs[:, -1]) / (points[-1] - points[-2])
    beyond = np.where(fall > 0, np.exp(logs[:, -1]) / fall, math.inf)
    return np.asarray(np.log(_cells_above(points, logs).sum(axis=1) + beyond) + peaks)


def _cells_below(points: Numbers, logs: Numbers) -> Numbers:
    """A concave function lies above its chords, and sinh(y)/y >= 1 + y^2/6."""
    half = np.diff(logs) / 2
    return np.asarray(np.diff(points) * np.exp(logs[:, :-1] + half) * (1 + half * half / 6))


def _cells_above(points: Numbers, logs: Numbers) -> Numbers:
    """It lies below the chord of each neighbouring cell, extended. Either bound will do."""
    widths = np.diff(points)
    slopes = np.diff(logs) / widths

    def under_a_line(half: Numbers, width: Numbers) -> Numbers:
        # sinh(y)/y is at most exp(y^2/6), and at most exp(|y|).
        return np.asarray(
            width * np.exp(logs[:, 1:-1] + half + np.minimum(half * half / 6, np.abs(half)))
        )

    from_left = under_a_line(slopes[:, :-1] * widths[1:] / 2, widths[1:])
    from_right = under_a_line(-slopes[:, 1:] * widths[:-1] / 2, widths[:-1])
    inner = np.minimum(from_left[:, :-1], from_right[:, 1:])
    return np.hstack([from_right[:, :1], inner, from_left[:, -1:]])


def log_odds(delta: fmpq) -> arb:
    return arb(delta / (1 - delta)).log()


def least_passing(
    lead: Callable[[fmpq], float],
    is_confirmed: Callable[[fmpq], bool],
    span: tuple[fmpq, fmpq],
    guess: float,
    spread: float,
) -> float | None:
    """A confirmed point inside the span, just above the root of `lead`, which rises. Or None.

    `spread` is about a standard error. The point is a short decimal, in steps of at most a
    thousandth of that, so that it does not hang on how one machine rounds its floats.
    """
    unit = fmpq(10) ** (math.floor(math.log10(spread)) - 3)
    first, last = int((span[0] / unit).floor()) + 1, int((span[1] / unit).ceil()) - 1
    if first > last:
        return None
    start = min(max(round(guess / float(unit)), first), last)
    leads: dict[int, float] = {}

    def lead_at(steps: float) -> float:
        point = start + round(steps)
        if point not in leads:
            # A lead of exactly 0 does not pass, but brentq would take it for the answer and stop.
            leads[point] = float(np.nan_to_num(lead(point * unit), nan=-1e300)) or -1e-30
        return leads[point]

    near, stride, is_past = 0, round(spread / float(unit) / 4), lead_at(0) > 0
    while True:
        far = max(near - stride, first - start) if is_past else min(near + stride, last - start)
        if far == near or (lead_at(far) > 0) != is_past:
            break
        near, stride = far, 2 * stride
    if far != near:
        brentq(lead_at, near, far, xtol=0.9, disp=False)
    point, stride = min((x for x, y in leads.items() if y > 0), default=last + 1), 1
    while point <= last:
        found = float(as_fraction(point * unit))
        if span[0] < min(readings(found)) < span[1] and is_confirmed(min(readings(found))):
            return found
        point, stride = point + stride, 2 * stride
    return None


def normal_quantile(delta: fmpq) -> float:
    """How many standard errors the normal approximation would take, as a first guess."""
    return -float(np.clip(ndtri(float(delta)), -40, 40))
