"""What a certificate says: its sentence, and its premises. Nothing else words a claim."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING

from pacimpl.certificates.claims.claim import Claim
from pacimpl.certificates.claims.cuts import Cuts
from pacimpl.certificates.claims.metrics import GAPS, RATES, SHARES, among, rate_of
from pacimpl.certificates.wording import confidence, exact_share, outward, share
from pacspec import Statement
from pacspec.core.numerics.exact import shown

if TYPE_CHECKING:
    from pacimpl.certificates.certificate import Certificate

_MOST_PHRASES = 4
_ON_PAPER = "the step from finite distributions to any distribution is argued on paper"
_PROOFS = {
    "proved": "proved",
    "derived": "derived from statements that are not all proved",
    "partial": "proved only in part",
}


def sentence(certificate: "Certificate") -> str:
    """A lone limit may always be quoted. Of several under a gate, only the requirements may."""
    claims, is_met = certificate.claims, certificate.verdict == "met"
    report = [each for each in claims if each.target is None]
    gate = [each for each in claims if each.target is not None]
    said = _comparison(certificate)
    if certificate.cuts is not None:
        said += _thresholds(certificate)
    elif len(claims) == 1 and gate:
        said += ["Gate met." if is_met else _missed(certificate), _quoted(certificate, gate)]
    else:
        if report:
            said.append(_quoted(certificate, report))
        if is_met:
            said += ["Gate met.", _quoted(certificate, gate, as_required=True)]
        elif gate:
            said.append(_missed(certificate))
    return " ".join([*said, *_scope(certificate)])


def _quoted(certificate: "Certificate", claims: Sequence[Claim], as_required: bool = False) -> str:
    start = f"With {confidence(certificate.delta)} confidence,"
    if certificate.method != "claims":
        vacuous = " That is vacuous." if certificate.vacuous else ""
        amount = outward(certificate.risk, "upper", percent=True)
        return (
            f"{start} {certificate.predictor} errs on at most {amount} of "
            f"{_new_cases(certificate)}.{vacuous}"
        )
    phrases = [*dict.fromkeys(_phrase(certificate, each, as_required) for each in claims)]
    if len(phrases) > _MOST_PHRASES:
        phrases[2:] = [f"the other {'requirements' if as_required else 'limits'} in the table hold"]
    return f"{start} for {_subject(certificate)}: {'; '.join(phrases)}."


def _new_cases(certificate: "Certificate") -> str:
    where = certificate.words.get("where")
    return f"new cases where {where}" if where else "new cases"


def _subject(certificate: "Certificate") -> str:
    name, cuts = certificate.predictor, certificate.cuts
    if cuts is not None and certificate.threshold is not None:
        name += f", {_cut(cuts)}"
    return f"{name}, on {_new_cases(certificate)}"


def _cut(cuts: Cuts) -> str:
    return f"positive at or {'below' if cuts.lower_is_positive else 'above'} {cuts.chosen!r}"


def _phrase(certificate: "Certificate", claim: Claim, as_required: bool) -> str:
    """Such as "recall for class spam is at least 92.1%"."""
    value = claim.target if as_required and claim.target is not None else claim.limit
    amount = outward(value, claim.side, percent=claim.metric in SHARES, is_exact=as_required)
    subject, most = _quantity(certificate, claim), "least" if claim.side == "lower" else "most"
    if claim.metric in GAPS:
        return _gap(certificate, claim, subject, f"at {most} {amount.removesuffix('%')}")
    text = f"{subject} is at {most} {amount}"
    if given := _if_given(claim):
        text += " in each group" if as_required and claim.group else _in_group(certificate, claim)
        return text + given
    if claim.metric not in RATES or RATES[claim.metric].among != "prediction":
        is_in_each = as_required and claim.group is not None
        return f"{text} in each group" if is_in_each else text + _in_group(certificate, claim)
    text += _in_group(certificate, claim)
    if claim.prevalence is None:
        return f"{text}, where {claim.label} is as common as in the test"
    return f"{text}, where {share(claim.prevalence)} of cases are {claim.label}"


def _quantity(certificate: "Certificate", claim: Claim) -> str:
    words, metric = certificate.words, rate_of(claim.metric)
    if metric in ("error", "accuracy") and "cases" in words:
        return f"{RATES[metric].words} on {words['cases']}"
    if metric in RATES:
        return RATES[metric].words + _of_class(claim)
    if metric == "balanced_accuracy":
        classes = len(claim.strata)
        return f"balanced accuracy (the mean recall of the {classes:,} classes seen)"
    if metric == "auc":
        return f"the area under the ROC curve{_of_class(claim)}"
    score = words.get("score", "the score")
    return score if metric == "difference" else f"the {metric} of {score}"


def _gap(certificate: "Certificate", claim: Claim, rate: str, amount: str) -> str:
    column = certificate.words.get("group")
    groups = f"values of {column}" if column else "groups"
    which = "the two"
    if (seen := len(claim.strata)) > 2:
        which = f"{'any' if claim.side == 'upper' else 'some'} two of the {seen:,}"
    text = f"{rate} differs by {amount} percentage points between {which} {groups} seen"
    if among(claim.metric) == "prediction":
        text += f", where {claim.label} is as common in each as in the test"
    return text


def _if_given(claim: Claim) -> str:
    if claim.prevalence is None or "prevalence" not in claim.counts:
        return ""
    return f", if {exact_share(claim.prevalence)} of cases are {claim.label}"


def _of_class(claim: Claim) -> str:
    return "" if among(claim.metric) == "all" else f" for class {claim.label}"


def _in_group(certificate: "Certificate", claim: Claim) -> str:
    if claim.group is None:
        return ""
    column = certificate.words.get("group")
    return f" where {column} is {claim.group}" if column else f" in the group {claim.group}"


def _missed(certificate: "Certificate") -> str:
    is_lone = len(certificate.claims) == 1  # Its limit follows, and names the model.
    said = ["Gate missed." if is_lone else f"Gate missed by {_subject(certificate)}."]
    # Before version 3, each violation was tested at the whole delta.
    spent = sum(each.opposite_delta or 0 for each in certificate.claims)
    alone = ", each by itself" if spent > certificate.delta / certificate.candidates else ""
    titles = {"violated": f"Shown to be violated{alone}", "undecided": "Undecided on these rows"}
    for status, title in titles.items():
        missed = [each for each in certificate.claims if each.status == status]
        if missed:
            named = [
                f"{x.requirement}{_of_class(x)}{_in_group(certificate, x)}{_if_given(x)}"
                for x in missed
            ]
            said.append(f"{title}: {_some(named)}.")
    return " ".join(said)


def _some(texts: Sequence[str]) -> str:
    if len(texts) > _MOST_PHRASES:
        texts = [*texts[:2], f"and {len(texts) - 2:,} more"]
    return "; ".join(texts)


def _comparison(certificate: "Certificate") -> list[str]:
    claims = [each for each in certificate.claims if each.metric == "difference"]
    if worse := [each for each in claims if each.is_shown_beyond(Fraction(0))]:
        groups = _some([_in_group(certificate, each).strip() for each in worse])
        return [f"It is shown to be worse {groups}".strip() + "."]
    if not claims or certificate.requirements:
        return []
    is_better = all(each.limit < 0 for each in claims)
    return ["It is shown to be better." if is_better else "It is not shown to be better."]


def _thresholds(certificate: "Certificate") -> list[str]:
    cuts = certificate.cuts
    assert cuts is not None
    if certificate.verdict != "met":
        nearest = "the nearest"
        if cuts.chosen is not None:
            nearest += f", {_cut(cuts)}"
        return [
            f"Gate missed by {_subject(certificate)}. No threshold is shown to be safe. The table "
            f"is of {nearest}."
        ]
    runs = ", ".join(f"{a!r} to {b!r}" if a < b else repr(a) for a, b in cuts.safe)
    steps = f", in steps of {cuts.step:g}" if cuts.step else ""
    return [
        f"Safe thresholds: {runs}{steps}. Use {cuts.chosen!r}. Gate met.",
        _quoted(certificate, certificate.claims, as_required=True),
    ]


def _scope(certificate: "Certificate") -> list[str]:
    """What the claims do not cover, and what they take as given."""
    words, claims, said = certificate.words, certificate.claims, []
    if groups := {each.group for each in claims} - {None}:
        seen = "one group seen is" if len(groups) == 1 else f"{len(groups):,} groups seen are"
        said.append(f"Only the {seen} covered.")
    if len(labels := {each.label for each in claims} - {None}) > 1:
        said.append(f"Only the {len(labels):,} classes seen are covered.")
    if "cluster" in words:
        each = f"each {words['cluster']}" if words["cluster"] else "each cluster"
        such = " that has such cases" if labels or groups or "cases" in words else ""
        said.append(
            f"Clusters are averaged: {each}{such} counts once, whatever its number of rows."
        )
    if "abstention" in words and (labels or any(each.kind == "balanced" for each in claims)):
        said.append(f"The prediction {words['abstention']!r} is no answer, and is never right.")
    if "gold" in words:
        source = f" in {words['gold']!r}" if words["gold"] else ""
        said.append(
            f"This is by the gold labels{source}, which are taken as true and as drawn at random. "
            "The judge may be wrong."
        )
    elif "correct" in words:
        source = f" in {words['correct']!r}" if words["correct"] else ""
        said.append(f"The passes and fails{source} are taken as true.")
    said += [f"Here {words[name]}." for name in ("order", "pairing", "map") if name in words]
    if certificate.assumed:
        said.append(
            f"It is assumed, without a check, that {'; and that '.join(certificate.assumed)}."
        )
    return said


def _statements(certificate: "Certificate") -> list[Statement]:
    return [*{x.derived.statement.name: x.derived.statement for x in certificate.claims}.values()]


def proofs(certificate: "Certificate") -> tuple[str, ...]:
    """What the ledger records of the proof of each statement that gave a limit."""
    said = []
    for statement in _statements(certificate):
        found = [
            str(replace(each, kind=_PROOFS[each.kind]))
            for each in statement.evidence
            if each.kind in _PROOFS
        ]
        said.append(f"{statement.name}: {'; '.join(found) or 'no proof is recorded'}")
    if certificate.cuts is not None and "cluster" in certificate.words:
        said.append("the order in which thresholds are tested on clusters: argued, and not proved")
    return (*said, _ON_PAPER)


def catalogue_premises(certificate: "Certificate") -> list[str]:
    """Those of the statements and the method, which a later release may word differently."""
    found = [x.text for s in _statements(certificate) for x in s.premises if x.condition is None]
    derivation = certificate.claims[0].derived.derivation
    return found if derivation is None else [*found, *derivation.premises]


def premises(certificate: "Certificate") -> tuple[str, ...]:
    found = catalogue_premises(certificate)
    is_said = any("chosen on these examples" in each for each in found)
    if certificate.claims[0].derived.derivation is None and not is_said:
        found.append("the model was neither trained nor chosen on these examples")
    if "cluster" in certificate.words:
        found = [each.replace("the examples are", "the clusters are") for each in found]
    found += certificate.assumptions
    if certificate.candidates > 1:
        found.append(
            f"as the one exception, these examples may have chosen among "
            f"{shown(certificate.candidates)} candidates, if all were settled beforehand and each "
            "meets the premises above"
        )
    return tuple(dict.fromkeys(found))
