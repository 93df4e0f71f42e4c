"""The metrics, and requirements on them. Most are rates among the cases that meet a condition."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations
from typing import Any, Literal, NamedTuple

from pacimpl.certificates.claims.limit import Side, other_side
from pacspec import ArgumentError
from pacspec.core.errors import quoted, suggestion
from pacspec.core.numerics.exact import as_fraction, shown
from pacspec.core.syntax.parser import parse_number


class Outcomes(NamedTuple):
    """What is true of each case. The last three are about one class, the positive one.

    An abstention is called neither positive nor negative. A prediction of no class is read as
    the wrong answer: it clears a positive case, and calls a negative one positive.
    """

    answered: Any
    valid: Any
    """Whether the prediction is a class."""
    wrong: Any
    positive: Any = None
    called: Any = None
    cleared: Any = None


class Rate(NamedTuple):
    counts: Callable[[Outcomes], tuple[Any, Any]]
    """Which cases the rate is among, and which of those have the event."""
    side: Side
    """The limit that a report gives."""
    words: str
    among: Literal["all", "truth", "prediction"] = "all"
    """What picks those cases. A rate that is not among all is about one class. If the truth alone
    picks them, it is monotone in a threshold; if not, it depends on how common the class is."""


RATES = {
    "error": Rate(lambda x: (x.answered, x.wrong), "upper", "the error rate"),
    "accuracy": Rate(lambda x: (x.answered, ~x.wrong), "lower", "accuracy"),
    "coverage": Rate(lambda x: (x.valid | True, x.valid), "lower", "the share answered"),
    "recall": Rate(lambda x: (x.positive, x.called), "lower", "recall", "truth"),
    "fnr": Rate(lambda x: (x.positive, ~x.called), "upper", "the false negative rate", "truth"),
    "specificity": Rate(lambda x: (~x.positive, x.cleared), "lower", "specificity", "truth"),
    "fpr": Rate(lambda x: (~x.positive, ~x.cleared), "upper", "the false positive rate", "truth"),
    "precision": Rate(lambda x: (x.called, x.positive), "lower", "precision", "prediction"),
    "npv": Rate(
        lambda x: (x.cleared, ~x.positive), "lower", "the negative predictive value", "prediction"
    ),
    "f1": Rate(
        lambda x: (x.positive | x.called, x.positive & x.called),
        "lower",
        "the F1 score",
        "prediction",
    ),
}
GAPS = {f"{name}_gap": name for name in RATES if name != "f1"}
"""The highest rate of any group, less the lowest. F1 is only a function of a rate."""
SHARES = (*RATES, *GAPS, "balanced_accuracy")
"""The metrics that are shown as percentages."""
IN_UNIT_RANGE = (*SHARES, "auc")
_COMPLEMENTS = {"accuracy": "error", "fnr": "recall", "specificity": "fpr"}
ABSOLUTE_ERROR = ("mae", "absolute_error")
_ALIASES = {
    "sensitivity": "recall",
    "tpr": "recall",
    "ppv": "precision",
    "risk": "error",
    "macro_recall": "balanced_accuracy",
    "roc_auc": "auc",
    "auroc": "auc",
    **dict.fromkeys(ABSOLUTE_ERROR, "mean"),
}


def rate_of(metric: str) -> str:
    """The rate that a gap is of. Any other metric is itself."""
    return GAPS.get(metric, metric)


def among(metric: str) -> str:
    if rate_of(metric) in RATES:
        return RATES[rate_of(metric)].among
    return "truth" if metric == "auc" else "all"


def quantile_level(metric: str) -> float | None:
    """0.95 for p95 or q0.95, and 0.5 for median."""
    found = re.fullmatch(r"[pq](\d{1,2}(?:\.\d{1,9})?)", "p50" if metric == "median" else metric)
    number = Fraction(found.group(1)) if found else 0
    return float(number if metric[:2] == "q0" else number / 100) or None


def metric_named(text: str) -> str:
    name = str(text).strip().lower()
    stem = name.removesuffix("_gap")
    name = _ALIASES.get(stem, stem) + name.removeprefix(stem)
    if name not in (*IN_UNIT_RANGE, "mean", "difference") and not quantile_level(name):
        raise ArgumentError(
            f"There is no metric {quoted(text)}.{suggestion(name, IN_UNIT_RANGE)} The metrics are "
            f"the rates {', '.join(RATES)}; the gap between groups in any of those but f1, such as "
            "recall_gap; balanced_accuracy; and for a score, auc, mean, median and quantiles such "
            "as p95."
        )
    return name


@dataclass(frozen=True)
class Requirement:
    metric: str
    side: Side
    """The limit that can show it: the lower one, for recall >= 0.9."""
    target: Fraction
    is_percentage: bool = field(default=False, compare=False)

    def __str__(self) -> str:
        return f"{self.metric} {'>=' if self.side == 'lower' else '<='} {shown(self.target)}"


def requirements(texts: Sequence[str]) -> list[Requirement]:
    found = list(dict.fromkeys(map(_requirement, texts)))
    for one, other in combinations(found, 2):
        a, b = sorted(map(_without_complement, (one, other)), key=lambda each: each.side)
        if a.metric == b.metric and a.side != b.side and a.target > b.target:
            raise ArgumentError(f"No model can meet both {one} and {other}.")
    return found


def _without_complement(need: Requirement) -> Requirement:
    if need.metric not in _COMPLEMENTS:
        return need
    return Requirement(_COMPLEMENTS[need.metric], other_side(need.side), 1 - need.target)


def _requirement(text: str) -> Requirement:
    found = re.fullmatch(r"([^<>=≤≥]+)(>=|<=|≥|≤)([^<>=≤≥%]+)(%?)\s*", str(text))
    if not found:
        raise ArgumentError(
            f"The requirement {quoted(text)} must be a metric, then >= or <=, then a number, "
            'such as "recall >= 0.9".'
        )
    name, sign, number, percent = found.groups()
    target = as_fraction(parse_number(f"The target for {name.strip():.40}", number.strip())) / (
        100 if percent else 1
    )
    side: Side = "lower" if sign in (">=", "≥") else "upper"
    need = Requirement(metric_named(name), side, target, bool(percent))
    if need.metric in IN_UNIT_RANGE and not 0 < target < 1:
        raise ArgumentError(
            f"The target of {need} must lie between 0 and 1: no test can show that a rate is "
            "exactly 0 or 1. For 90%, write 0.9."
        )
    return need
