"""Certificates of versions 1 and 2, read as the current form.

One shape holds a method's bound on the error rate, without `claims`; the other has the method
"claims". Their figures are confirmed as they were made.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic import Field

from pacimpl.certificates import storage
from pacimpl.certificates.budget import budget
from pacimpl.certificates.claims.claim import Claim
from pacimpl.certificates.claims.metrics import requirements
from pacimpl.certificates.storage import Figure, Figures, Stored, require_equal
from pacspec.core.numerics.exact import rational

LAST = 2
_OF_ONE_BOUND = ("value", "vacuous", "errors", "n", "statement", "arguments", "gate", "verdict")
_OF_A_CLAIM = ("metric", "n", "observed", "lower", "upper", "alone", "status", "statement")


class _Gate(Stored):
    requirements: list[str] = Field(min_length=1, max_length=1)


class _Share(Stored):
    on: str
    delta: Figure


class _OneBound(Stored):
    value: Figure | None
    method: str
    delta: Figure
    candidates: Figure
    counts: Figures
    spending: list[_Share]
    gate: _Gate | None = None


class _Claims(Stored):
    claims: list[dict[str, Any]]


def upgraded(fields: dict[str, Any]) -> dict[str, Any]:
    """With the fields that version 3 added."""
    absent: dict[str, Any] = {"threshold": None, "date": None, "data": {}, "words": {}}
    fields = absent | {"assumptions": [], "assumed": [], "warnings": []} | fields
    if fields.get("method") != "claims":
        return fields | {"claims": [_one_bound(fields)]}
    claims = [
        each
        | {
            "side": "upper" if "upper" in each else "lower",
            # Each violation was tested at its claim's whole share.
            "opposite_delta": None if each.get("target") is None else each.get("delta"),
            "prevalence": None,
        }
        for each in storage.validated(fields, _Claims).claims
    ]
    # Only the chosen threshold was saved, whether it was safe or merely the nearest.
    if (chosen := fields["threshold"]) is not None and "safe" not in fields:
        is_met = all(each.get("status") == "met" for each in claims)
        fields |= {"safe": [[chosen, chosen]]} if is_met else {"safe": [], "nearest": chosen}
    return fields | {"claims": claims}


def _one_bound(fields: dict[str, Any]) -> dict[str, Any]:
    found = storage.validated(fields, _OneBound)
    delta, candidates = budget(found.delta, found.candidates)
    target = None if found.gate is None else requirements(found.gate.requirements)[0].target
    return dict.fromkeys(["label", "group", "opposite_delta", "prevalence", "statement"]) | {
        "metric": "error",
        "side": "upper",
        "delta": str(rational("delta", delta / candidates)),
        "target": None if target is None else str(rational("The target", target)),
        "kind": found.method,
        "counts": fields["counts"],
    }


def as_planned(planned: Sequence[Claim], claims: Sequence[Claim]) -> list[Claim]:
    """Today's plan, as it was made then."""
    if len(planned) == 1 and planned[0].kind == "holdout" and claims[0].kind == "rate":
        planned = [replace(planned[0], kind="rate")]
    return [
        replace(each, opposite_delta=None if each.target is None else each.delta)
        for each in planned
    ]


def population(derived: dict[str, Any], values: dict[str, Any]) -> dict[str, Any]:
    """Today's words, but for abstentions, which then counted as correct negatives."""
    words = {name: each for name, each in derived["words"].items() if name != "abstention"}
    stored = {"words": {name: values["words"].get(name) for name in ("cases", "cluster")}}
    cases = "cases that are answered" if "cases" in words else None  # As it was worded then.
    ours = {"words": {"cases": cases, "cluster": words.get("cluster")}}
    require_equal(stored, ours, "The certificate's words do not match the options that it records")
    return derived | {"words": words}


def figures(
    claimed: dict[str, Any], derived: dict[str, Any]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those of each that must agree."""

    def of(fields: dict[str, Any]) -> dict[str, Any]:
        status = {"status": fields.get("status")} if "status" in claimed else {}
        if derived["method"] != "claims":
            shares = {"spending": [each["delta"] for each in fields["spending"]]}
            return {name: fields.get(name) for name in _OF_ONE_BOUND} | shares | status
        claims = [{name: each.get(name) for name in _OF_A_CLAIM} for each in fields["claims"]]
        found = {name: fields.get(name) for name in ("value", "gate", "verdict")}
        return found | {"claims": claims} | status

    ours = of(derived)
    # A saved file had the first limit or the nearest threshold, where --json had today's value.
    first = derived["claims"][0]
    if derived["method"] == "claims" and claimed.get("value") != derived["value"]:
        ours["value"] = derived.get("nearest", first[first["side"]])
    return of(claimed), ours
