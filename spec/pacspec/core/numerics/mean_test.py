"""The least mean that the test by two areas rejects.

The wealth W(t) = prod(1 + t (m - x)) is log-concave. As m rises, its area to the right of 0 grows,
and that to the left shrinks. So where the test rejects one m, it rejects every greater one.
"""

import math
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from flint import arb, fmpq

from pacspec.core.numerics.areas import (
    Floats,
    Numbers,
    balls,
    grid,
    least_passing,
    log_area_above,
    log_area_below,
    log_odds,
    normal_quantile,
)
from pacspec.core.numerics.exact import readings
from pacspec.core.numerics.precision import FIRST_PRECISION, working_precision

Counts: TypeAlias = Sequence[tuple[float, fmpq]]
"""Each value, and how often it was seen, which need not be whole."""

_ALMOST_ALL = 1 - 2.0**-30
_RESOLUTION = 2.0**-36
"""Floats cannot search more finely than this share of the values' size."""


def least_rejected_mean(for_right: Counts, for_left: Counts, top: float, delta: fmpq) -> float:
    """The test rejects every mean from this one to `top`. A row is already left out of the counts.

    The wealth from `for_right` must be at most the true one, and that from `for_left` at least it.
    """
    bottom = min((x for x, _ in for_left), default=top)
    if bottom >= top:
        return top
    size = max(abs(top), abs(bottom))
    right, left = _Wealth(for_right, size, sign=1), _Wealth(for_left, size, sign=-1)

    def grids(m: float) -> list[tuple[Floats, Floats]]:
        return [right.grid(m, size / (top - m)), left.grid(m, size / (m - bottom))]

    def lead(m: fmpq) -> float:
        if not bottom < float(m) < top:
            return -math.inf
        above, below = grids(float(m))
        return float((log_area_below(*above) - log_area_above(*below))[0]) + float(odds)

    def is_confirmed(m: fmpq) -> bool:
        if not bottom < float(m) < top:
            return False
        above, below = (balls(points) for points, _ in grids(float(m)))
        right_area = log_area_below(above, right.exact_logs(m, above))[0]
        left_area = log_area_above(below, left.exact_logs(m, below))[0]
        return bool(above[-1] * (top - arb(m)) <= size and left_area < right_area + odds)

    rows = left.repeats.sum()
    mean = float(left.repeats @ left.values / rows)
    # One more row at the top keeps the standard error above 0.
    squares = left.repeats @ ((left.values - mean) / size) ** 2 + ((top - mean) / size) ** 2
    spread = size * max(math.sqrt(squares) / (rows + 1), _RESOLUTION)
    with working_precision(FIRST_PRECISION), np.errstate(all="ignore"):
        odds = log_odds(delta)
        guess = mean + spread * normal_quantile(delta)
        span = readings(bottom)[1], readings(top)[1]
        found = least_passing(lead, is_confirmed, span, guess, max(spread, 1e-300))
    return top if found is None else found


class _Wealth:
    """log W(sign t/size). Bets are in units of 1/size, so that no scale of the values overflows."""

    def __init__(self, counts: Counts, size: float, sign: int) -> None:
        self._counts, self._size = counts, sign * size
        self.values = np.array([x for x, _ in counts])
        self.repeats = np.array([float(repeats) for _, repeats in counts])

    def grid(self, m: float, end: float) -> tuple[Floats, Floats]:
        gains = (m - self.values) / self._size
        width = 1 / (np.sqrt(self.repeats @ gains**2) + abs(self.repeats @ gains))
        return grid(lambda t: _logs(t, gains, self.repeats), width, end * _ALMOST_ALL)

    def exact_logs(self, m: fmpq, bets: Numbers) -> Numbers:
        gains = np.array([arb(m - readings(x)[1]) / self._size for x, _ in self._counts])
        return _logs(bets, gains, np.array([arb(repeats) for _, repeats in self._counts]))


def _logs(bets: Numbers, gains: Numbers, repeats: Numbers) -> Numbers:
    return np.asarray(np.log1p(np.outer(bets, gains)) @ repeats)[None, :]
