"""Rates among the rows that meet a condition: recall, precision, a group's error, F1.

Given how many rows meet the condition, the count among them is binomial, so the limits of Clopper
and Pearson apply.

Main results: `upper`, `lower`, `f1_lower`.
"""

from bisect import bisect_left

from pacspec.authoring import Expression, Natural, Rate, lower_bound, upper_bound
from pacspec.core.numerics.exact import Number, fraction
from pacspec.core.special import TailInverse
from pacspec.settings import rates as claims
from pacspec.sources import CLOPPER_PEARSON, IID

__all__ = ["allowed_count", "f1", "f1_lower", "f1_upper", "lower", "upper"]

_SETTING = (IID, "the condition and the event were fixed before these examples were seen")
_F1_SETTING = (IID, "the classifier was neither trained nor chosen on these examples")


@upper_bound(
    "rate",
    source=CLOPPER_PEARSON.at("given the number of rows that meet the condition"),
    assuming=_SETTING,
    given=["count <= rows"],
    rises=["count"],
    falls=["rows", "delta"],
    trivial="1",
    claim=claims.upper,
    known_as="The Clopper-Pearson upper limit",
)
def upper(*, count: Natural, rows: Natural, delta: Rate) -> Expression:
    """With probability at least 1 - delta, among new cases that meet a condition, the rate of an
    event is at most this, where it happened on `count` of the `rows` examples that meet it.

    For the false positive rate, the condition is a negative label and the event a positive
    prediction. The number of rows is itself random. If it is 0, the limit is 1.

    >>> upper(count=5, rows=100, delta=0.05)
    0.10225337764327451
    """
    return TailInverse(count, rows, delta)


@lower_bound(
    "rate",
    source=CLOPPER_PEARSON.at("given the number of rows that meet the condition"),
    assuming=_SETTING,
    given=["count <= rows"],
    rises=["count", "delta"],
    falls=["rows"],
    claim=claims.lower,
    known_as="The Clopper-Pearson lower limit",
)
def lower(*, count: Natural, rows: Natural, delta: Rate) -> Expression:
    """With probability at least 1 - delta, among new cases that meet a condition, the rate of an
    event is at least this, where it happened on `count` of the `rows` examples that meet it.

    For recall, the condition is a positive label and the event a positive prediction; for
    precision, swap the two. If no row meets the condition, the limit is 0.

    >>> lower(count=95, rows=100, delta=0.05)
    0.8977466223567254
    """
    return 1 - TailInverse(rows - count, rows, delta)


def f1(jaccard: Expression) -> Expression:
    """F1 = 2J/(1 + J), from the rate J = TP/(TP + FP + FN). It is exact on a `Fraction`."""
    return 2 - 2 / (1 + jaccard)


@lower_bound(
    "f1",
    source=CLOPPER_PEARSON.at("applied to TP/(TP + FP + FN)"),
    assuming=_F1_SETTING,
    rises=["true_positives", "delta"],
    falls=["errors"],
    claim=claims.f1_lower,
    known_as="A lower limit on the F1 score",
)
def f1_lower(*, true_positives: Natural, errors: Natural, delta: Rate) -> Expression:
    """With probability at least 1 - delta, a classifier's F1 score on new cases is at least this.

    `errors` counts the false positives and the false negatives. F1 rises with the rate of true
    positives among the cases that are not true negatives, so one limit is enough.

    >>> f1_lower(true_positives=95, errors=13, delta=0.05)
    0.8983451866751972
    """
    return f1(lower.term(count=true_positives, rows=true_positives + errors, delta=delta))


@upper_bound(
    "f1",
    source=CLOPPER_PEARSON.at("applied to TP/(TP + FP + FN)"),
    assuming=_F1_SETTING,
    rises=["true_positives"],
    falls=["errors", "delta"],
    trivial="1",
    claim=claims.f1_upper,
    known_as="An upper limit on the F1 score",
)
def f1_upper(*, true_positives: Natural, errors: Natural, delta: Rate) -> Expression:
    """With probability at least 1 - delta, a classifier's F1 score on new cases is at most this.

    `errors` counts the false positives and the false negatives.
    """
    return f1(upper.term(count=true_positives, rows=true_positives + errors, delta=delta))


def allowed_count(*, rows: int, at_most: Number, delta: Number) -> int | None:
    """The greatest count whose `upper` limit is within `at_most`, or None if even 0 is too many.

    >>> allowed_count(rows=969, at_most=0.02, delta=0.05)
    12
    """
    target = fraction("at_most", at_most)

    def fails(count: int) -> bool:
        return fraction("The limit", upper(count=count, rows=rows, delta=delta)) > target

    return None if fails(0) else bisect_left(range(rows + 1), True, key=fails) - 1
