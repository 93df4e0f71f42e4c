"""The stored form of a certificate, and its confirmation.

A file is trusted for its counts and for what it says was asked. All else is derived again, and
must be as the file has it.
"""

import json
import math
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from pydantic import Field, TypeAdapter, ValidationError

from pacimpl.certificates import earlier_versions, kinds, rewording, sentence, storage
from pacimpl.certificates.budget import budget
from pacimpl.certificates.claims import limits
from pacimpl.certificates.claims.claim import Claim
from pacimpl.certificates.claims.cuts import Cuts
from pacimpl.certificates.claims.limit import Side
from pacimpl.certificates.claims.metrics import among, metric_named, quantile_level
from pacimpl.certificates.claims.question import Question
from pacimpl.certificates.storage import (
    Figure,
    Figures,
    RejectedCertificateError,
    Stored,
    UnreadableCertificateError,
    require_equal,
    stored,
)
from pacspec import PacspecError, TooLargeError
from pacspec.core.errors import quoted
from pacspec.core.numerics.exact import as_fraction

if TYPE_CHECKING:
    from pacimpl.certificates.certificate import Certificate

_NOT_FROM_COUNTS = "The certificate does not follow from its counts"
_NOT_AS_ASKED = "The certificate's claims do not match the metrics and options that it records"
# These are compared even where we would not write them.
_OPTIONAL = {"verdict", "status", "safe", "step", "nearest", "errors", "n", "counts", "vacuous"}
_BYTES_OF_A_CLAIM = 700
"""More than a claim takes, but for its counts and its names."""


def fields_of(certificate: "Certificate") -> dict[str, Any]:
    verdict, cuts = certificate.verdict, certificate.cuts
    value = certificate.value if cuts is None else certificate.threshold
    found = {
        "format": storage.FORMAT,
        "version": certificate.version,
        "method": certificate.method,
        "value": _finite(value),
        "sentence": certificate.sentence,
        "predictor": certificate.predictor,
        **stored({"delta": certificate.delta, "candidates": certificate.candidates}),
        "claims": list(map(_claim_fields, certificate.claims)),
        "gate": None,
        "threshold": certificate.threshold,
    }
    if verdict is not None:
        statuses = {each.status for each in certificate.claims}
        found |= {
            "gate": {"requirements": certificate.requirements, "verdict": str(verdict)},
            "verdict": str(verdict),
            "status": next(x for x in ("violated", "undecided", "met") if x in statuses),
        }
    if cuts is not None:
        nearest = None if verdict == "met" else cuts.chosen
        found |= {"safe": list(map(list, cuts.safe)), "step": cuts.step, "nearest": nearest}
    if certificate.method != "claims":
        names = ("errors", "n", "counts", "arguments")
        found |= stored({name: getattr(certificate, name) for name in names}) | {
            "vacuous": certificate.vacuous,
            "statement": certificate.statement.name,
            "spending": [{"on": on, "delta": stored(x)} for on, x in certificate.spending.items()],
        }
    if certificate.earlier_wordings:
        found["earlier_wordings"] = json.loads(json.dumps(certificate.earlier_wordings))
    texts = ("premises", "assumptions", "assumed", "warnings", "proofs")
    return found | {
        **{name: list(getattr(certificate, name)) for name in texts},
        "wording": rewording.digest(sentence.catalogue_premises(certificate)),
        "words": dict(certificate.words),
        "data": json.loads(json.dumps(certificate.data)),
        "date": certificate.date,
    }


def _claim_fields(claim: Claim) -> dict[str, Any]:
    return {
        **_asked(claim),
        "n": claim.n,
        "observed": claim.observed,
        claim.side: _finite(claim.limit),
        "alone": claim.target is not None,
        "status": None if claim.status is None else str(claim.status),
        "prevalence": claim.prevalence,
        "statement": claim.derived.statement.name,
        "counts": _counts(claim),
    }


def _asked(claim: Claim) -> dict[str, Any]:
    """What follows from the question."""
    shares = {name: getattr(claim, name) for name in ("delta", "target", "opposite_delta")}
    return {
        **{name: getattr(claim, name) for name in ("metric", "label", "group", "side", "kind")},
        **{name: None if each is None else stored(each) for name, each in shares.items()},
    }


def _counts(claim: Claim) -> Any:
    return stored(dict(claim.counts)) if claim.kind in kinds.KINDS else dict(claim.counts)


def _finite(value: float | None) -> float | None:
    return value if value is not None and math.isfinite(value) else None


def check_size(certificate: "Certificate") -> None:
    """Refuses what is too large to store, before any limit is computed."""
    parts = [[each.label, each.group, _counts(each)] for each in certificate.claims]
    size = len(json.dumps([parts], indent=2)) + _BYTES_OF_A_CLAIM * len(parts)
    if size > storage.MAX_BYTES - 2**20:  # The rest is for the sentence and the record.
        raise TooLargeError(
            f"These {len(parts):,} claims would pass the limit of {storage.MAX_BYTES:,} bytes for "
            "a stored certificate. Ask for fewer groups or metrics at a time."
        )


class _StoredClaim(Stored):
    metric: str
    side: Side
    label: str | None
    group: str | None
    delta: Figure
    target: Figure | None
    opposite_delta: Figure | None
    prevalence: Figure | None
    kind: str
    statement: str | None
    counts: dict[str, Any]


class _StoredCertificate(Stored):
    version: Figure
    predictor: str
    delta: Figure
    candidates: Figure
    claims: list[_StoredClaim] = Field(min_length=1, max_length=storage.MAX_CLAIMS)
    assumptions: list[str]
    assumed: list[str]
    warnings: list[str]
    words: dict[str, str]
    threshold: Figure | None
    nearest: Figure | None = None
    safe: list[list[Figure]] | None = None
    step: Figure | None = None
    data: dict[str, Any]
    date: str | None
    earlier_wordings: list[dict[str, Any]] = Field(default_factory=list)


class _MethodCounts(Stored):
    counts: Figures


def confirmed(
    text: str | bytes, make: Callable[..., "Certificate"]
) -> tuple["Certificate", list[str]]:
    """The certificate in a text, and notes on whatever else the text says. `make` takes fields."""
    original = storage.parsed(text)
    claimed, is_old = storage.plain(original), original["version"] <= earlier_versions.LAST
    if claimed.get("verdict") == "confirmed":  # It was printed by confirm.
        claimed["verdict"] = None
    try:
        fields = earlier_versions.upgraded(original) if is_old else original
        certificate = make(**_values(fields))
        derived = json.loads(storage.written(certificate.to_dict()))
    except (TooLargeError, UnreadableCertificateError, RejectedCertificateError):
        raise
    except (PacspecError, TypeError, ValueError, ArithmeticError, LookupError) as error:
        raise RejectedCertificateError(
            f"No bound can be computed from the stored counts: {error}"
        ) from None
    if claimed.get("verdict") is None:
        claimed["verdict"] = derived.get("verdict")
    known, notes = derived.keys() | _OPTIONAL | {"earlier_wordings"}, []
    if others := sorted(claimed.keys() - known - {"notes"}):
        notes.append(
            f"These fields are not part of a certificate, and were not checked: {quoted(others)}."
        )
    claimed = {name: each for name, each in claimed.items() if name in known}
    wordings = claimed.pop("earlier_wordings", [])
    reworded = rewording.reworded(claimed, derived)
    if own_words := {name: each for name, each in reworded.items() if each is not None}:
        wordings.append(own_words)
    if is_old:
        claimed, derived = earlier_versions.figures(claimed, derived)
    else:
        claimed, derived = (rewording.without_text(each, reworded) for each in (claimed, derived))
    require_equal(claimed, derived, _NOT_FROM_COUNTS, is_exact=certificate.method != "claims")
    certificate = make(**vars(certificate) | {"earlier_wordings": tuple(wordings)})
    return certificate, [*notes, *rewording.notes(wordings)]


def question_in(data: dict[str, Any]) -> Question | None:
    """What was asked. Before version 3, only the columns of a table gave the roles."""
    if "question" not in data:
        return None
    try:
        asked = {"roles": list(data["columns"]), **data["question"]}
        question = TypeAdapter(Question).validate_python(asked)
        TypeAdapter(dict[str, str | list[str]]).validate_python(data["columns"])
    except (KeyError, TypeError, ValidationError):
        raise storage.unreadable("its field 'data' is damaged") from None
    return question if question.roles else None


def _values(fields: dict[str, Any]) -> dict[str, Any]:
    """The certificate's own fields, from stored ones of the current form."""
    found, plain = storage.validated(fields, _StoredCertificate), storage.plain(fields)
    delta, candidates = budget(found.delta, found.candidates)
    claims = tuple(map(_claim, found.claims, plain["claims"]))
    if len(claims) > 1 and any(each.kind in kinds.KINDS for each in claims):
        raise RejectedCertificateError("A method's bound on the error rate must be the only claim.")
    question = question_in(plain["data"])
    values = {
        "claims": claims,
        "delta": delta,
        "candidates": candidates,
        "cuts": _cuts(plain, claims, question),
        "version": int(found.version),
        **{name: plain[name] for name in ("predictor", "words", "data", "date")},
        **{name: tuple(plain[name]) for name in ("assumptions", "assumed", "warnings")},
    }
    if question is not None:
        return values | _as_asked(values, question)
    if found.version > earlier_versions.LAST and claims[0].kind not in kinds.KINDS:
        raise RejectedCertificateError(
            "The certificate lacks the record of its metrics and options, in data.question."
        )
    return values


def _claim(found: _StoredClaim, plain: dict[str, Any]) -> Claim:
    counts, shares = plain["counts"], (found.delta, found.target, found.opposite_delta)
    delta, target, opposite = (None if each is None else as_fraction(each) for each in shares)
    assert delta is not None
    if found.kind in kinds.KINDS:
        exact = storage.validated({"counts": found.counts}, _MethodCounts).counts
        counts = kinds.checked_counts(found.kind, exact)
        own = delta if found.kind == "holdout" and target is not None else None
        return Claim("error", "upper", delta, found.kind, counts, None, None, target, own)
    if found.kind not in limits.KINDS:
        raise storage.unreadable(f"this release has no method or kind {quoted(found.kind)}")
    if found.statement not in limits.KINDS[found.kind]:
        raise RejectedCertificateError(
            f"The statement {quoted(found.statement)} gives no limit of the kind {found.kind!r}."
        )
    prevalence = None if found.prevalence is None else float(plain["prevalence"])
    if found.kind in limits.STRATIFIED:
        is_possible = prevalence == counts.get("prevalence")
    else:
        is_seen = among(found.metric) == "prediction"
        is_possible = prevalence is None or (is_seen and 0 <= prevalence <= 1)
    if not is_possible:
        raise RejectedCertificateError(
            f"The claim about {quoted(found.metric)} cannot have the prevalence {prevalence}."
        )
    metric = metric_named(found.metric)
    require_equal({"level": counts.get("level")}, {"level": quantile_level(metric)}, _NOT_AS_ASKED)
    about = found.label, found.group, target, opposite, prevalence, found.statement
    return Claim(metric, found.side, delta, found.kind, counts, *about)


def _cuts(
    plain: dict[str, Any], claims: tuple[Claim, ...], question: Question | None
) -> Cuts | None:
    if plain.get("safe") is None:
        return None
    is_met = all(each.status for each in claims)
    chosen: Any = plain["threshold"] if is_met else plain.get("nearest")
    safe = tuple((float(low), float(high)) for low, high in plain["safe"])
    if is_met != bool(safe) or (is_met and not any(a <= chosen <= b for a, b in safe)):
        raise RejectedCertificateError(
            "The stored safe thresholds contradict the chosen threshold or the verdict."
        )
    is_lower = question is not None and question.lower_is_positive
    return Cuts(None if chosen is None else float(chosen), safe, plain.get("step"), is_lower)


def _as_asked(values: dict[str, Any], question: Question) -> dict[str, Any]:
    """Holds the claims to the question, and gives the words that follow from it."""
    from pacimpl.certificates.claims.population import population
    from pacimpl.certificates.claims.threshold import STARTS
    from pacimpl.tables.labels import label_key, loose_key

    claims, data = values["claims"], values["data"]

    def classes(metric: str) -> list[str]:
        seen = sorted({x.label for x in claims if x.metric == metric and x.label is not None})
        if question.positive is None:
            return seen
        key = loose_key(label_key(question.positive))
        return [each for each in seen if loose_key(label_key(each)) == key] or [question.positive]

    named = sorted({each.group or "" for each in claims if each.kind != "gap"})
    groups = named if "group" in question.roles else [None]
    planned = question.planned(values["delta"] / values["candidates"], classes, groups)
    said = population(question, data, planned)
    if values["version"] > earlier_versions.LAST:
        question.check(is_threshold=question.is_threshold)
    else:
        planned = earlier_versions.as_planned(planned, claims)
        said = earlier_versions.population(said, values)

    def shape(claim: Claim) -> dict[str, Any]:
        steps: Any = claim.counts.get("steps", [claim.counts])
        ranges = {(each["low"], each["high"]) for each in steps if "bins" in each}
        settings = {name: claim.counts.get(name) for name in ("starts", "prevalence")}
        return _asked(claim) | {"range": sorted(ranges)} | settings

    def planned_shape(claim: Claim) -> dict[str, Any]:
        counts: dict[str, Any] = {"starts": STARTS if "path" in claim.kind else None}
        counts["prevalence"] = claim.prevalence
        if "mean" in claim.kind and (ends := question.ends(claim.metric)):
            counts |= {"bins": [], "low": ends[0], "high": ends[1]}
        return shape(replace(claim, counts=counts))

    require_equal(
        {"claims": list(map(shape, claims)), "threshold": values["cuts"] is not None},
        {"claims": list(map(planned_shape, planned)), "threshold": question.is_threshold},
        _NOT_AS_ASKED,
    )
    return said
