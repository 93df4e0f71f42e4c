"""Where to cut a score. A case is called positive if its score is at least the threshold.

If lower is positive, the scores and the thresholds are negated.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np

from pacimpl.certificates.claims.claim import Claim
from pacimpl.certificates.claims.counts import Sample, binned
from pacimpl.certificates.claims.cuts import Cuts
from pacimpl.certificates.claims.metrics import RATES, Outcomes, among
from pacimpl.certificates.claims.question import Question
from pacspec import DataError, thresholds

_STEPS, _STRIDE = 100, 5
"""A rate that is not monotone is tested on this many steps of the range, from every fifth."""
STARTS = _STEPS // _STRIDE


def safe_cuts(
    planned: Sequence[Claim], scores: Sample, is_positive: Any, question: Question
) -> tuple[list[Claim], Cuts]:
    """The claims at the middle of the longest safe run, or else at the nearest to safe."""
    sign = -1 if question.lower_is_positive else 1
    cuts, step = _candidates(scores.values, planned, question.score_range, sign)
    scores = scores._replace(values=sign * scores.values)
    test = _OnRows if scores.clusters is None else _OnClusters
    tested = [test(claim, scores, is_positive, cuts) for claim in planned]
    safe = np.all([each.safe() for each in tested], axis=0)
    runs = [[*run] for is_safe, run in groupby(range(len(cuts)), safe.__getitem__) if is_safe]
    if runs:
        longest = max(runs, key=len)[::sign]
        at = longest[len(longest) // 2]  # Of two in the middle, it is the lower threshold.
    else:
        at = int(np.max([each.shortfall() for each in tested], axis=0).argmin())
    shown = (sign * cuts + 0.0).tolist()
    ends = [(shown[run[0]], shown[run[-1]]) for run in runs]
    spans = tuple(sorted((min(each), max(each)) for each in ends))
    return [each.claim(at) for each in tested], Cuts(shown[at], spans, step, sign < 0)


def direction_warnings(
    scores: Sample, is_positive: Any, label: str, question: Question
) -> list[str]:
    """The direction is the user's to give: to try both would double the chance of failure."""
    if is_positive.all():
        return []
    ranks = np.unique(scores.values, return_inverse=True)[1]
    positives, negatives = (
        np.average(ranks[each], weights=scores.row_counts[each])
        for each in (is_positive, ~is_positive)
    )
    if question.lower_is_positive and positives > negatives:
        return [f"Cases of {label!r} have the higher scores, so leave out --lower-is-positive."]
    if not question.lower_is_positive and positives < negatives:
        return [
            f"Cases of {label!r} have the lower scores. To call a case positive at or below the "
            "threshold, give --lower-is-positive."
        ]
    return []


def _candidates(
    scores: Any, planned: Sequence[Claim], ends: Sequence[float] | None, sign: int
) -> tuple[Any, float | None]:
    """Times the sign, from the highest. Only for monotone rates may they be read off the scores."""
    if all(among(each.metric) == "truth" for each in planned):
        seen = np.unique(sign * scores)[::-1]
        return np.append(math.nextafter(seen[0], math.inf), seen), None
    low, high = ends or (0, 1)
    if scores.min() < low or scores.max() > high:
        raise DataError(
            f"Some scores are outside the range {low:g} to {high:g}. A requirement on precision, "
            "npv, error, accuracy or f1 is tested on a fixed grid of thresholds over that range. "
            "Give the range of all possible scores, such as --range -5:5."
        )
    start, stop = (high, low) if sign > 0 else (-low, -high)
    grid = np.linspace(start, stop, _STEPS + 1)[1:]
    return np.array([float(f"{each:.12g}") for each in grid]), (high - low) / _STEPS


def _rate(metric: str, is_positive: Any, is_called: Any) -> tuple[Any, Any]:
    every = is_positive | True
    outcomes = Outcomes(every, every, is_positive != is_called, is_positive, is_called, ~is_called)
    return RATES[metric].counts(outcomes)


class _OnRows:
    """One requirement at every threshold, for independent rows."""

    def __init__(self, planned: Claim, scores: Sample, is_positive: Any, cuts: Any) -> None:
        self.planned, self.scores, self.is_positive, self.cuts = planned, scores, is_positive, cuts
        self.is_monotone = among(planned.metric) == "truth"
        truth, said = np.array([1, 0, 1, 0], bool), np.array([1, 1, 0, 0], bool)
        counted, event = _rate(planned.metric, truth, said)
        table = self._confusions()
        self.rows, self.counts = table @ counted, table @ (counted & event)
        assert planned.target is not None
        target = planned.target / (2 - planned.target) if planned.metric == "f1" else planned.target
        if planned.side == "upper":
            self.bad, self.most = self.counts, target
        else:
            self.bad, self.most = self.rows - self.counts, 1 - target

    def _confusions(self) -> Any:
        """For each threshold: true positives, false positives, false negatives, true negatives."""
        order = np.argsort(self.scores.values)
        below = [
            np.append(0, np.cumsum((self.scores.row_counts * each)[order]))
            for each in (self.is_positive, ~self.is_positive)
        ]
        at = np.searchsorted(self.scores.values[order], self.cuts)
        return np.column_stack([*(x[-1] - x[at] for x in below), *(x[at] for x in below)])

    def safe(self) -> Sequence[bool]:
        bad, rows, delta = self.bad.tolist(), self.rows.tolist(), self.planned.delta
        if self.is_monotone:
            return thresholds.monotone(bad, rows=rows[0], at_most=self.most, delta=delta)
        wanted = thresholds.Requirement(bad, rows, self.most)
        return thresholds.in_order([wanted], starts=range(0, _STEPS, _STRIDE), delta=delta)

    def shortfall(self) -> Any:
        """Roughly, by how many standard errors each threshold misses."""
        return (self.bad - float(self.most) * self.rows) / np.sqrt(self.rows + 1)

    def claim(self, at: int) -> Claim:
        counts: dict[str, Any] = {"count": int(self.counts[at]), "rows": int(self.rows[at])}
        if not self.is_monotone:
            tested = slice(at - at % _STRIDE, at + 1)
            events, rows = self.counts[tested].tolist(), self.rows[tested].tolist()
            counts = {"counts": events, "rows": rows, "starts": STARTS}
        return replace(self.planned, counts=counts)


class _OnClusters(_OnRows):
    """The same tests in the same order, with the limit for a mean of clusters.

    That limit rises with every cluster's mean. So for a monotone rate, if an unsafe threshold
    passes, so does the unsafe one that is nearest to safe, which has probability at most delta.
    """

    def safe(self) -> Sequence[bool]:
        @cache
        def passes(at: int) -> bool:
            counts, delta = self._counts(at), self.planned.delta
            own = delta if self.is_monotone else delta / STARTS
            return replace(self.planned, kind="mean", counts=counts, delta=own).status == "met"

        places = range(len(self.cuts))
        if not self.is_monotone:
            return [all(map(passes, range(at - at % _STRIDE, at + 1))) for at in places]
        from_safest = places if self.bad[0] <= self.bad[-1] else places[::-1]
        passed = from_safest[: bisect_left(from_safest, True, key=lambda at: not passes(at))]
        return [at in passed for at in places]

    def claim(self, at: int) -> Claim:
        if self.is_monotone:
            return replace(self.planned, counts=self._counts(at))
        steps = [self._counts(each) for each in range(at - at % _STRIDE, at + 1)]
        return replace(self.planned, counts={"steps": steps, "starts": STARTS})

    def _counts(self, at: int) -> dict[str, Any]:
        is_called = self.scores.values >= self.cuts[at]
        counted, event = _rate(self.planned.metric, self.is_positive, is_called)
        return binned(self.scores.take(event, counted), self.planned.side, (0, 1))
