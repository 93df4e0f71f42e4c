"""What a bound means in each setting, and the instances that are hardest for it.

A bound fails only by a strict inequality, so a refutation holds under either convention. Failure is
likeliest where a risk lies just past a breakpoint, at which one more outcome starts to count.
"""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
from scipy import special

from pacspec.core.numerics.exact import shown
from pacspec.core.numerics.log_floats import Floats
from pacspec.testing.bound_audit import probabilities
from pacspec.testing.bound_audit.formula import AuditedFormula, Parameters, Ranges

NOTICEABLE = 1 + 1e-9  # a smaller excess over delta is lost in the noise of floats
_JUST_PAST = 1e-12
_MAX_ENTRIES = 2**20
_MAX_DISJOINT = 16
_MAX_DISJOINT_DRAWS = 1000


class Estimate(NamedTuple):
    """By floats, the worst risk for a case and the failure probability there."""

    failure: float
    risk: float
    undefined: bool = False
    moved: Parameters | None = None
    """A harder case near the one asked about, to which the estimate belongs instead."""


ExactFailure = Callable[[Fraction], tuple[Fraction, str]]
"""From a risk to a rational that the failure probability is sure to reach, and the reason."""

_NO_VALUE = Estimate(-1, 0.5, undefined=True)


def _never(risk: Fraction) -> tuple[Fraction, str]:
    return Fraction(0), "The formula is huge or undefined here, so it does not fail."


def _just_past(breakpoints: Floats) -> Floats:
    return np.asarray(np.clip(breakpoints * (1 + _JUST_PAST), _JUST_PAST**2, 1))


def _of_any(each: float, events: float) -> float:
    return -math.expm1(events * math.log1p(-each)) if each < 1 else min(events, 1)


def _listed(counts: set[int]) -> str:
    runs = [list(run) for _, run in groupby(enumerate(sorted(counts)), lambda at: at[1] - at[0])]
    spans = [f"{run[0][1]} to {run[-1][1]}" if run[1:] else f"{run[0][1]}" for run in runs]
    return " or ".join(spans)


# One classifier, tested on n examples.


def _estimate_holdout(formula: AuditedFormula, case: Parameters, searched: Ranges) -> Estimate:
    n = int(case["n"])
    k = np.arange(n + 1)
    limits = formula.in_floats({**case, "errors": k})
    if np.isnan(limits).all():
        return _NO_VALUE
    risks = np.unique(_just_past(np.nan_to_num(limits, nan=1, posinf=1, neginf=0).clip(0, 1)))
    if len(risks) > (room := _MAX_ENTRIES // (n + 1)):
        # Few errors matter most; after those, neighbouring breakpoints behave alike.
        risks = risks[
            np.r_[: room // 2, np.linspace(room // 2, len(risks) - 1, room // 2, dtype=int)]
        ]
    p = risks[:, None]
    log_ways = special.gammaln(n + 1) - special.gammaln(k + 1) - special.gammaln(n - k + 1)
    logs = log_ways + k * np.log(p) + (n - k) * np.log(np.maximum(1 - p, 1e-300))
    failures = np.exp(logs, where=(limits < p) & (logs > -100), out=np.zeros_like(logs)).sum(axis=1)
    return Estimate(failures.max(), risks[failures.argmax()], bool(np.isnan(limits).any()))


def _exact_holdout(formula: AuditedFormula, case: Parameters) -> ExactFailure:
    n = int(case["n"])

    @cache
    def limit(errors: int) -> Fraction | float:
        above = formula.above({**case, "errors": Fraction(errors)})
        return math.inf if above is None else above

    def failure_at(risk: Fraction) -> tuple[Fraction, str]:
        if "errors" in formula.bound.rises:  # a root is too slow to find for every count
            failing = set(range(bisect_left(range(n + 1), True, key=lambda k: limit(k) >= risk)))
        else:
            failing = {k for k in range(n + 1) if limit(k) < risk}
        below = f"below that when the number of errors is {_listed(failing)}"
        return probabilities.of_counts(failing, n, risk), (
            f"Take a classifier whose risk is {shown(risk)}. "
            f"The formula is {below if failing else 'never below that'}."
        )

    return failure_at


# A target among class_size hypotheses, and as many examples as the formula asks for.


def _can_be_disjoint(others: int, risk: float | Fraction, n: float) -> bool:
    return 2 <= others <= _MAX_DISJOINT and others * risk <= 1 and n <= _MAX_DISJOINT_DRAWS


def _estimate_finite_class(formula: AuditedFormula, case: Parameters, searched: Ranges) -> Estimate:
    size = float(formula.in_floats(case))
    if math.isnan(size):
        return _NO_VALUE
    n = math.ceil(min(max(size, 0), 1e100) * (1 - _JUST_PAST))
    estimate, least = _survival(case, n), min(searched["epsilon"])
    if estimate.failure > NOTICEABLE * case["delta"] or case["epsilon"] == least:
        return estimate
    # Rounding up leaves slack, which is gone at the least epsilon that asks for no more examples.
    low, high = float(max(least, case["epsilon"] / 2)), float(case["epsilon"])
    for _ in range(3):
        trials = np.linspace(low, high, 101)
        asks_more = ~(formula.in_floats({**case, "epsilon": trials[:-1]}) <= n * (1 - _JUST_PAST))
        last = max(np.flatnonzero(asks_more), default=0)
        low, high = trials[last], trials[last + 1]
    moved = {**case, "epsilon": max(least, Fraction(f"{high:.12e}"))}
    return _survival(moved, n)._replace(moved=moved) if high < float(case["epsilon"]) else estimate


def _survival(case: Parameters, n: int) -> Estimate:
    others, risk = int(case["class_size"]) - 1, float(case["epsilon"]) * (1 + _JUST_PAST)
    if _can_be_disjoint(others, risk, n):
        terms = (
            (-1) ** (j + 1) * math.comb(others, j) * (1 - j * risk) ** n
            for j in range(1, others + 1)
        )
        return Estimate(math.fsum(terms), risk)
    return Estimate(_of_any(math.exp(n * math.log1p(-risk)), others), risk)


def _exact_finite_class(formula: AuditedFormula, case: Parameters) -> ExactFailure:
    if (n := formula.ceiling(case)) is None:
        return _never
    others = int(case["class_size"]) - 1

    def failure_at(risk: Fraction) -> tuple[Fraction, str]:
        if _can_be_disjoint(others, risk, n):
            none_survives = probabilities.unseen_probabilities(others, risk, n)[0]
            failure = probabilities.shortened(1 - none_survives)
            manner = ", and no two err together"
        else:
            failure = probabilities.of_any(probabilities.of_all(1 - risk, n), others)
            manner = ", independently of the rest" if others > 1 else ""
        return failure if risk > case["epsilon"] else Fraction(0), (
            f"The formula asks for n = {n}. Let each hypothesis but the target err with "
            f"probability {shown(risk)}{manner}. The claim fails if one of them is consistent."
        )

    return failure_at


# class_size hypotheses, each tested on the same n examples.


def _estimate_deviation(formula: AuditedFormula, case: Parameters, searched: Ranges) -> Estimate:
    n, width = int(case["n"]), float(formula.in_floats(case))
    if math.isnan(width):
        return _NO_VALUE
    if not 0 <= width < 1:
        return Estimate(float(width < 0), 0.5)
    # Exchanging right and wrong shows that the breakpoints on one side are enough.
    k = np.arange(n + 1)
    risks = _just_past(k / n + width)
    k, risks = k[risks < 1], risks[risks < 1]
    last_within = np.minimum(np.floor(n * (risks + width)), n)
    failures = np.append(special.bdtr(k, n, risks) + special.bdtrc(last_within, n, risks), 0)
    risk = np.append(risks, 0.5)[failures.argmax()]
    return Estimate(_of_any(failures.max(), float(case["class_size"])), risk)


def _exact_deviation(formula: AuditedFormula, case: Parameters) -> ExactFailure:
    if (width := formula.above(case)) is None:
        return _never
    n, size = int(case["n"]), int(case["class_size"])

    def failure_at(risk: Fraction) -> tuple[Fraction, str]:
        failing = {k for k in range(n + 1) if abs(Fraction(k, n) - risk) > width}
        far = "further from that than the formula allows"
        far = (
            f"{far} when its number of errors is {_listed(failing)}" if failing else f"never {far}"
        )
        return probabilities.of_any(probabilities.of_counts(failing, n, risk), size), (
            f"Let each hypothesis err with probability {shown(risk)}"
            f"{', independently of the rest' if size > 1 else ''}. "
            f"Its empirical risk is {far}."
        )

    return failure_at


@dataclass(frozen=True)
class AuditSetting:
    subject: str
    """What the formula bounds, by the name that our own statements give it."""
    variables: tuple[str, ...]
    """Those that the search varies, the slowest first."""
    estimate: Callable[[AuditedFormula, Parameters, Ranges], Estimate]
    exact: Callable[[AuditedFormula, Parameters], ExactFailure]
    drawn: tuple[str, ...] = ()


SETTINGS = {
    "holdout": AuditSetting(
        "risk", ("delta", "n"), _estimate_holdout, _exact_holdout, drawn=("errors",)
    ),
    "finite_class": AuditSetting(
        "n", ("delta", "class_size", "epsilon"), _estimate_finite_class, _exact_finite_class
    ),
    "deviation": AuditSetting(
        "deviation", ("delta", "class_size", "n"), _estimate_deviation, _exact_deviation
    ),
}
