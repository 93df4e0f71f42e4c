"""Limits from counts within strata: classes, groups, a judge's verdicts, or a score's ranks."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from pacimpl.certificates.claims.limit import Limit, Side
from pacspec import PremiseError, auc, judges, strata
from pacspec.core.numerics.exact import as_fraction, float_above, fraction, rational
from pacspec.core.syntax.parser import parse_number


def balanced(
    side: Side, delta: Fraction, *, names: list[str], counts: list[int], rows: list[int]
) -> Limit:
    """The mean of the classes' recalls."""
    _check_names(names, rows)
    return _sum(side, delta, counts, rows, [Fraction(1, len(rows))] * len(rows))


def weighted(
    side: Side, delta: Fraction, *, counts: list[int], rows: list[int], prevalence: float
) -> Limit:
    """A rate among all cases, from its counts among the positives and among the negatives."""
    share = fraction("prevalence", prevalence)
    return _sum(side, delta, counts, rows, [share, 1 - share])


def _sum(
    side: Side, delta: Fraction, counts: list[int], rows: list[int], weights: list[Fraction]
) -> Limit:
    bound = strata.upper if side == "upper" else strata.lower
    value = bound(counts=counts, rows=rows, weights=weights, delta=delta)
    seen = float(sum(_terms(counts, rows, weights))) if all(rows) else None
    return Limit(sum(rows), seen, value, strata.lower)


def _terms(counts: list[int], rows: list[int], weights: Sequence[Fraction]) -> list[Fraction]:
    return [w * k / n for w, k, n in zip(weights, counts, rows, strict=True)]


def precision(
    side: Side, delta: Fraction, *, counts: list[int], rows: list[int], prevalence: Any
) -> Limit:
    """`counts` has how many of the positives, and of the negatives, were called positive."""
    share = fraction("prevalence", prevalence)
    (hits, alarms), (positives, negatives) = counts, rows
    bound = strata.precision_upper if side == "upper" else strata.precision_lower
    value = bound(
        true_positives=hits,
        positives=positives,
        false_positives=alarms,
        negatives=negatives,
        prevalence=share,
        delta=delta,
    )
    seen = None
    if all(rows) and any(counts):
        right, wrong = _terms(counts, rows, [share, 1 - share])
        seen = float(right / (right + wrong))
    return Limit(sum(rows), seen, value, strata.precision_lower)


def npv(
    side: Side, delta: Fraction, *, counts: list[int], rows: list[int], prevalence: float
) -> Limit:
    """`counts` has how many of the positives, and of the negatives, were called negative."""
    others = 1 - fraction("prevalence", prevalence)
    return precision(side, delta, counts=counts[::-1], rows=rows[::-1], prevalence=others)


def gap(
    side: Side, delta: Fraction, *, names: list[str], counts: list[int], rows: list[int]
) -> Limit:
    """The highest of the groups' rates, less the lowest."""
    _check_names(names, rows)
    bound = strata.gap_upper if side == "upper" else strata.gap_lower
    value = bound(counts=counts, rows=rows, delta=delta)
    rates = _terms(counts, rows, [Fraction(1)] * len(rows)) if all(rows) else []
    return Limit(sum(rows), float(max(rates) - min(rates)) if rates else None, value, bound)


def _check_names(names: list[str], rows: list[int]) -> None:
    different = {each for each in names if isinstance(each, str)}
    if not len(different) == len(names) == len(rows):
        raise PremiseError("Each class or group needs exactly one name, and no two may share it.")


def judged(
    side: Side,
    delta: Fraction,
    *,
    count: int,
    rows: int,
    gold_counts: list[int],
    gold_rows: list[int],
) -> Limit:
    """The judge finds the event on `count` of the rows. The gold lists are of the rows where it
    does, and of the others: how many truly have the event, and how many have a gold label."""
    (right_passed, right_failed), (gold_passed, gold_failed) = gold_counts, gold_rows
    value = (judges.upper if side == "upper" else judges.lower)(
        passed=count,
        rows=rows,
        gold_passed=gold_passed,
        right_passed=right_passed,
        gold_failed=gold_failed,
        right_failed=right_failed,
        delta=delta,
    )
    n = sum(gold_rows)
    seen = sum(gold_counts) / n if n else None
    if all(gold_rows):
        share = Fraction(count, rows)
        seen = float(sum(_terms(gold_counts, gold_rows, [share, 1 - share])))
    return Limit(n, seen, value, judges.lower)


def _by_ranks(statement: Any) -> Callable[..., Limit]:
    def limit(side: Side, delta: Fraction, *, positives: list[int], negatives: list[int]) -> Limit:
        ranks = range(len(positives))
        if side == "lower":
            value = statement(ranks, positives=positives, negatives=negatives, delta=delta)
        else:
            rest = statement(ranks, positives=negatives, negatives=positives, delta=delta)
            value = float_above(1 - rational("A limit", rest))
        seen = None
        if any(positives) and any(negatives):
            seen = float(auc.observed(ranks, positives=positives, negatives=negatives))
        return Limit(sum(positives) + sum(negatives), seen, value, statement)

    return limit


ranking = _by_ranks(auc.leave_one_out_lower)
"""From how many positives and negatives there are at each rank, from the lowest score."""


def area(side: Side, delta: Fraction, *, positives: int, negatives: int, observed: str) -> Limit:
    """Hoeffding's limit reads only the classes' sizes and their AUC, so a long ranking is not kept.

    It is given the shortest ranking that has them: one positive lies among the negatives, and each
    other is above or below them all.
    """
    half_wins = as_fraction(parse_number("The AUC", observed)) * 2 * positives * negatives
    if half_wins.denominator != 1:
        raise PremiseError("No ranking of these classes has that AUC.")
    above = min(int(half_wins) // (2 * negatives), positives - 1)
    beaten, tied = divmod(int(half_wins) - 2 * negatives * above, 2)
    return _by_ranks(auc.hoeffding_lower)(
        side,
        delta,
        positives=[positives - above - 1, 0, 1, 0, above],
        negatives=[0, beaten, tied, negatives - beaten - tied, 0],
    )
