"""The one path from cases to a certificate: label, check, and count."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from pacimpl.certificates.certificate import Certificate
from pacimpl.certificates.claims.claim import Claim
from pacimpl.certificates.claims.counts import Sample, counts_for
from pacimpl.certificates.claims.limits import STRATIFIED
from pacimpl.certificates.claims.metrics import among
from pacimpl.certificates.claims.population import population
from pacimpl.certificates.claims.quantities import Quantities
from pacimpl.certificates.claims.question import Question
from pacimpl.certificates.claims.stratified_counts import counted_in_strata, reversed_auc_warnings
from pacimpl.certificates.claims.threshold import direction_warnings, safe_cuts
from pacimpl.certificates.storage import MAX_CLAIMS
from pacimpl.tables import Cases, check_premises
from pacspec import TooLargeError


def answer(
    cases: Cases,
    question: Question,
    delta: Fraction,
    candidates: int,
    predictor: str,
    *,
    checks_premises: bool = True,
    stored: Sequence[Claim] = (),
) -> Certificate:
    """The question has been checked. The limits are computed when they are first used.

    If it is asked again, the limits are made as its `stored` claims were, and not the newest way.
    """
    asked, groups, everything = Quantities(cases, question), _groups(cases), Sample.of(cases)
    planned = question.planned(delta / candidates, lambda _: asked.classes, list(groups))
    planned = _made_like(planned, stored)
    losses = asked.losses
    if checks_premises:
        check_premises(cases, losses, cases.options.assume, sequential=question.sequential)
    warnings, cuts = [] if asked.labels is None else asked.labels.warnings, None
    quantity_of = lru_cache(1)(asked.quantity)

    def counted(claim: Claim) -> Claim:
        if claim.kind in STRATIFIED:
            return counted_in_strata(claim, asked, cases.counts, groups)
        quantity, members = quantity_of(claim.metric, claim.label), groups[claim.group]
        seen = everything.take(quantity.values, members[quantity.counted[members]])
        return replace(claim, counts=counts_for(claim, seen, question.ends(claim.metric)))

    def with_prevalence(claim: Claim) -> Claim:
        if claim.label is None or among(claim.metric) != "prediction" or claim.kind in STRATIFIED:
            return claim
        seen = everything.take(asked.is_of(claim.label), groups[claim.group])
        return replace(claim, prevalence=seen.share())

    if question.is_threshold:
        (label,) = asked.classes
        scores, is_positive = everything._replace(values=losses), asked.is_of(label)
        claims, cuts = safe_cuts(planned, scores, is_positive, question)
        warnings = [*warnings, *direction_warnings(scores, is_positive, label, question)]
    else:
        claims = list(map(counted, planned))
        if question.is_ranked:
            warnings = [*warnings, *reversed_auc_warnings(claims, question.lower_is_positive)]
    return Certificate._of(
        claims=tuple(map(with_prevalence, claims)),
        delta=delta,
        candidates=candidates,
        predictor=predictor,
        warnings=tuple(warnings),
        cuts=cuts,
        data=cases.record() | {"question": asdict(question)},
        **population(question, cases.record(), planned),
    )


def _made_like(planned: list[Claim], stored: Sequence[Claim]) -> list[Claim]:
    made = {(x.metric, x.side, x.target, x.group): x for x in stored}

    def like(claim: Claim) -> Claim:
        if (old := made.get((claim.metric, claim.side, claim.target, claim.group))) is None:
            return claim
        return replace(
            claim, kind=old.kind, statement=old.statement, opposite_delta=old.opposite_delta
        )

    return list(map(like, planned))


def _groups(cases: Cases) -> dict[str | None, Any]:
    """Each group's entries, by its name."""
    if "group" not in cases.cells:
        return {None: np.arange(len(cases.counts))}
    names, codes = cases.categories("group")
    if len(names) > MAX_CLAIMS:
        raise TooLargeError(
            f"There are {len(names):,} groups, which is past the limit of {MAX_CLAIMS:,} claims. "
            "Group by a column with fewer values."
        )
    members = np.split(np.argsort(codes, kind="stable"), np.bincount(codes).cumsum()[:-1])
    return {names[at]: members[at] for at in sorted(range(len(names)), key=names.__getitem__)}
