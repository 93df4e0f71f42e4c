"""The counts of the claims that `stratified_limits` bounds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from pacimpl.certificates.claims.claim import Claim
from pacimpl.certificates.claims.metrics import rate_of
from pacimpl.certificates.claims.quantities import Quantities
from pacspec import DataError, auc

_REVERSED_BELOW = Fraction(2, 5)


def counted_in_strata(
    claim: Claim, asked: Quantities, row_counts: Any, groups: Mapping[str | None, Any]
) -> Claim:
    """`groups` has each group's entries."""
    if claim.kind == "gap":
        return replace(claim, counts=_gap(claim, asked, row_counts, groups))
    members = groups[claim.group]
    weights = row_counts[members]

    def tally(strata: Any, is_counted: Any = True, size: int = 2) -> list[int]:
        totals = np.bincount(strata[members], (row_counts * is_counted)[members], size)
        return list(map(int, totals))

    counts: dict[str, Any]
    match claim.kind:
        case "balanced":
            names, truth = asked.true_classes
            if len(names) < 2:
                raise DataError(
                    f"Balanced accuracy needs two classes, but every true label is {names[0]!r}."
                )
            right, rows = (tally(truth, each, len(names)) for each in (~asked.losses, True))
            counts = {"names": names, "counts": right, "rows": rows}
        case "judged":
            said, (has_gold, is_right) = asked.quantity(claim.metric, None).values, asked.gold
            is_event = is_right if claim.metric == "accuracy" else ~is_right
            counts = {
                "count": tally(~said)[0],
                "rows": int(weights.sum()),
                "gold_counts": tally(~said, has_gold & is_event),
                "gold_rows": tally(~said, has_gold),
            }
        case "ranking":
            assert claim.label is not None
            if (is_positive := asked.is_of(claim.label)).all():
                raise DataError(
                    f"An AUC needs two classes, but every true label is {claim.label!r}."
                )
            return _ranked(claim, asked.ranking[members], is_positive[members], weights)
        case _:
            assert claim.label is not None
            quantity, strata = asked.quantity(claim.metric, claim.label), ~asked.is_of(claim.label)
            events = quantity.values if claim.kind == "weighted" else quantity.counted
            counts = {"counts": tally(strata, events), "rows": tally(strata)}
            counts["prevalence"] = claim.prevalence
    return replace(claim, counts=counts)


def reversed_auc_warnings(claims: Sequence[Claim], lower_is_positive: bool) -> list[str]:
    """A warning if the observed AUC is far below one half, in every group that has one."""
    seen = []
    for claim in claims:
        counts: Mapping[str, Any] = claim.counts
        if "observed" in counts:
            seen.append(Fraction(counts["observed"]))
        elif any(counts["positives"]) and any(counts["negatives"]):
            seen.append(auc.observed(range(len(counts["positives"])), **counts))
    if not seen or max(seen) >= _REVERSED_BELOW:
        return []
    scores, advice = ("higher", "leave out") if lower_is_positive else ("lower", "give")
    return [
        f"The observed AUC is far below 0.5: cases of {claims[0].label!r} tend to have the "
        f"{scores} scores. If the score is meant that way, {advice} --lower-is-positive."
    ]


def _gap(
    claim: Claim, asked: Quantities, row_counts: Any, groups: Mapping[str | None, Any]
) -> dict[str, Any]:
    if len(groups) < 2:
        raise DataError(f"A gap needs two groups, but all rows are in {next(iter(groups))!r}.")
    asked.refuse_invalid("Counting them as errors could make the gap look smaller than it is.")
    counted, is_event = asked.quantity(rate_of(claim.metric), claim.label)
    events, rows = row_counts * (counted & is_event), row_counts * counted
    return {
        "names": list(groups),
        "counts": [int(events[each].sum()) for each in groups.values()],
        "rows": [int(rows[each].sum()) for each in groups.values()],
    }


def _ranked(claim: Claim, scores: Any, is_positive: Any, row_counts: Any) -> Claim:
    ranks = np.unique(scores, return_inverse=True)[1]
    positives, negatives = (
        np.bincount(ranks, row_counts * each).astype(np.int64)
        for each in (is_positive, ~is_positive)
    )
    # Neighbouring scores of one class win the same pairs, so they share a rank.
    sole_class = np.sign(positives) - np.sign(negatives)
    starts = np.flatnonzero(
        np.r_[True, (sole_class[1:] != sole_class[:-1]) | (sole_class[1:] == 0)]
    )
    positives, negatives = (np.add.reduceat(each, starts) for each in (positives, negatives))
    sizes = {"positives": int(positives.sum()), "negatives": int(negatives.sum())}
    statement = claim.statement or auc.statement_for(**sizes).name
    counts: dict[str, Any]
    if statement == auc.hoeffding_lower.name:
        seen = auc.observed(starts, positives=positives, negatives=negatives)
        counts = {**sizes, "observed": str(seen)}
    else:
        counts = {"positives": positives.tolist(), "negatives": negatives.tolist()}
    return replace(claim, counts=counts, statement=statement)
