"""From what was counted to a limit.

A kind of claim is a shape of counts, and `KINDS` lists the statements that can bound it. Stored
claims name theirs, so for given counts no entry may ever change. A tighter one goes in front.
"""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from pacimpl.certificates import kinds
from pacimpl.certificates.claims import stratified_limits as stratified
from pacimpl.certificates.claims.limit import Limit, Side
from pacspec import PremiseError, auc, judges, means, paired, quantiles, rates, strata, thresholds
from pacspec.core.numerics.exact import float_above, float_below, rational


def _share(count: int, rows: int) -> float | None:
    return count / rows if rows else None


def rate(side: Side, delta: Fraction, *, count: int, rows: int) -> Limit:
    bound = rates.upper if side == "upper" else rates.lower
    return Limit(rows, _share(count, rows), bound(count=count, rows=rows, delta=delta), bound)


def _paired(upper: Any) -> Callable[..., Limit]:
    def limit(side: Side, delta: Fraction, *, new_only: int, old_only: int, n: int) -> Limit:
        sign, (b, c) = (1, (new_only, old_only)) if side == "upper" else (-1, (old_only, new_only))
        value = sign * upper(new_only=b, old_only=c, n=n, delta=delta)
        return Limit(n, (new_only - old_only) / n, value, upper)

    return limit


def _by_betting(lower: Callable[..., float], upper: Any) -> Callable[..., Limit]:
    def limit(side: Side, delta: Fraction, *, bins: list[Any], low: float, high: float) -> Limit:
        seen = means.Histogram(tuple(means.Bin(*each) for each in bins))
        value = (upper if side == "upper" else lower)(seen, low=low, high=high, delta=delta)
        return Limit(seen.n, seen.mean if seen.n else None, value, upper)

    return limit


def rank_for(side: Side, delta: Fraction, n: int, level: float) -> int | None:
    """Which of n sorted scores, from 1, is the limit for a quantile."""
    rank = quantiles.upper_rank if side == "upper" else quantiles.lower_rank
    return rank(n=n, level=level, delta=delta) if n else None


def quantile(
    side: Side,
    delta: Fraction,
    *,
    n: int,
    level: float,
    observed: float | None,
    ranked: dict[str, float],
) -> Limit:
    """`ranked` has the scores at a few ranks."""
    rank = rank_for(side, delta, n, level)
    if rank is not None and str(rank) not in ranked:
        raise PremiseError(f"This quantile needs the score of rank {rank}, which is not stored.")
    value = math.inf * (1 if side == "upper" else -1) if rank is None else ranked[str(rank)]
    return Limit(n, observed, float(value), quantiles.exceedance)


def path(side: Side, delta: Fraction, *, counts: list[int], rows: list[int], starts: int) -> Limit:
    """The worst limit of a rate, at the thresholds from a start up to the chosen one."""
    if starts < 1:
        raise PremiseError("The number of starts for testing thresholds must be at least 1.")
    limits = [
        rate(side, delta / starts, count=k, rows=m) for k, m in zip(counts, rows, strict=True)
    ]
    return limits[-1]._replace(value=_worst(side, limits), statement=thresholds.in_order)


def error_rate(method: str, side: Side, delta: Fraction, counts: Mapping[str, Any]) -> Limit:
    """By one of the methods in `kinds`. Only the holdout has a lower limit."""
    errors, n = counts["errors"], counts["n"]
    if (method, side) == ("holdout", "lower"):
        return rate(side, delta, count=errors, rows=n)
    if side == "lower":
        raise PremiseError(f"The method {method} gives no lower limit.")
    derived = kinds.KINDS[method](delta=delta, **counts)
    if sum(spent := derived.spending.values()) > delta or any(each <= 0 for each in spent):
        raise PremiseError(
            f"The shares of delta that {method} uses must be positive, and add up to at most delta."
        )
    risk = float(derived.statement(**derived.arguments))
    return Limit(n, _share(errors, n), risk, derived.statement, derived)


def as_f1(side: Side, limit: Limit) -> Limit:
    """From a limit for TP/(TP + FP + FN)."""
    outward = float_above if side == "upper" else float_below
    value = outward(rates.f1(rational("A limit", limit.value)))
    return limit._replace(observed=limit.observed and rates.f1(limit.observed), value=value)


def _mean_path(mean: Callable[..., Limit]) -> Callable[..., Limit]:
    """As `path`, for the counts of a mean at each threshold."""

    def limit(side: Side, delta: Fraction, *, steps: list[dict[str, Any]], starts: int) -> Limit:
        if starts < 1:
            raise PremiseError("The number of starts for testing thresholds must be at least 1.")
        limits = [mean(side, delta / starts, **each) for each in steps]
        return limits[-1]._replace(value=_worst(side, limits))

    return limit


def _worst(side: Side, limits: list[Limit]) -> float:
    return (max if side == "upper" else min)(each.value for each in limits)


_MEANS = {
    upper.name: _by_betting(lower, upper)
    for lower, upper in (
        (means.leave_one_out_lower, means.leave_one_out_upper),
        (means.lower, means.upper),
    )
}
STRATIFIED: dict[str, dict[str, Callable[..., Limit]]] = {
    "balanced": {strata.lower.name: stratified.balanced},
    "weighted": {strata.lower.name: stratified.weighted},
    "precision": {strata.precision_lower.name: stratified.precision},
    "npv": {strata.precision_lower.name: stratified.npv},
    "gap": {strata.gap_upper.name: stratified.gap, strata.gap_lower.name: stratified.gap},
    "judged": {judges.lower.name: stratified.judged},
    "ranking": {
        auc.leave_one_out_lower.name: stratified.ranking,
        auc.hoeffding_lower.name: stratified.area,
    },
}
KINDS: dict[str, dict[str, Callable[..., Limit]]] = {
    "rate": {rates.upper.name: rate, rates.lower.name: rate},
    "difference": {
        x.name: _paired(x) for x in (paired.leave_one_out_difference, paired.difference)
    },
    "mean": _MEANS,
    "sequential mean": {
        means.sequential_upper.name: _by_betting(means.sequential_lower, means.sequential_upper)
    },
    "quantile": {quantiles.exceedance.name: quantile},
    "path": {thresholds.in_order.name: path},
    "mean path": {name: _mean_path(mean) for name, mean in _MEANS.items()},
    **STRATIFIED,
}
