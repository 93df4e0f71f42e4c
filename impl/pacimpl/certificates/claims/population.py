"""What a question's claims are about, in words. It follows from the question and the options."""

from collections.abc import Mapping, Sequence
from typing import Any

from pacimpl.certificates.claims.claim import Claim
from pacimpl.certificates.claims.metrics import among
from pacimpl.certificates.claims.question import Question
from pacimpl.tables import assumptions, options_of

_STRATA = {
    "for balanced accuracy, the strata are the true classes": {"balanced"},
    "for a gap, the strata are the groups": {"gap"},
    "for an AUC, all cases that are not positive form one class": {"ranking"},
    "at the given prevalence, the strata are the positive class and all other cases together": {
        "weighted",
        "precision",
        "npv",
    },
}
"""What the statements' premises mean by a stratum or a class, and for which kinds of claim."""


def population(
    question: Question, record: Mapping[str, Any], claims: Sequence[Claim]
) -> dict[str, Any]:
    """A certificate's `words`, `assumptions` and `assumed`, given its record of the data."""
    options = options_of(record)
    columns = {
        role: names if isinstance(names, str) else ", ".join(names)
        for role, names in record["columns"].items()
    }
    words = {
        role: columns.get(role, "")
        for role in ("group", "cluster", "correct", "gold")
        if role in question.roles
    }
    clauses = {"where": options.population, "map": options.recoding, "pairing": options.pairing}
    words |= {name: text for name, text in clauses.items() if text}
    if question.is_scored or "baseline" in question.roles:
        words["score"] = _score(question, columns)
    if question.lower_is_positive and not question.is_threshold:
        words["order"] = "a lower score ranks a case as more likely to be positive"
    if question.abstain is not None:
        words |= {"cases": "cases that are answered", "abstention": question.abstain}
    return {
        "words": words,
        "assumptions": tuple(_assumptions(question, claims)),
        "assumed": tuple(assumptions(options.assume)),
    }


def _score(question: Question, columns: Mapping[str, str]) -> str:
    if "baseline" not in question.roles:
        if question.is_regression:
            return "the absolute error"
        return columns.get("score", "the score")
    if not question.is_scored:
        return "its error rate less the baseline's"
    if question.is_loss or question.is_regression:
        return "its mean loss less the baseline's"
    return "the baseline's mean score less its own"


def _assumptions(question: Question, claims: Sequence[Claim]) -> list[str]:
    found = []
    if "cluster" in question.roles:
        found.append("each cluster is independent of the others, and is complete")
    kinds = {each.kind for each in claims}
    found += [text for text, owners in _STRATA.items() if kinds & owners]
    if question.is_threshold:
        found.append("only the threshold may have been chosen on these examples")
    # Delta is divided by the number of groups and classes seen. That is harmless if a limit is
    # conditional on the column that shows them, and otherwise the number must be fixed.
    for claim in claims:
        is_open = claim.label is not None and question.positive is None
        if "cluster" in question.roles:
            depends = is_open or claim.group is not None
        else:
            depends = is_open and among(claim.metric) == "prediction"
        if claim.target is None and depends:
            return [*found, "the groups and classes seen are all that there are"]
    return found
