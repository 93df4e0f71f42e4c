"""Weighted sums of rates, at true rates for which the sum is just below each limit."""

import functools
import math
from fractions import Fraction
from itertools import product

from hypothesis import strategies as st

from pacspec import strata
from pacspec.core.numerics.exact import rational
from pacspec.core.numerics.sum_test import Stratum, SumTest
from proofs_tests.ledger.audit import Audit, at_delta_times

TINY = Fraction(1, 10**12)
RATES = [Fraction(k, 4) for k in range(5)]
HALF, TWENTIETH, FIFTH = Fraction(1, 2), Fraction(1, 20), Fraction(1, 5)


class NoneLeftOut(SumTest):
    """A deliberately invalid variant."""

    left_out = 0


def _with_none_left_out(_, *, counts, rows, weights, delta):
    each = zip(counts, rows, (rational("A weight", x) for x in weights), strict=True)
    return NoneLeftOut([Stratum(*x) for x in each], rational("delta", delta)).limit()


def _worst_failure(rows, limit, truths):
    """`truths(value)` gives true rates at which the quantity is that value, if they are rates."""
    limits = {x: Fraction(limit(x)) for x in product(*(range(n + 1) for n in rows))}

    def probability(counts, rates):
        each = zip(counts, rows, rates, strict=True)
        return math.prod(math.comb(n, x) * p**x * (1 - p) ** (n - x) for x, n, p in each)

    return max(
        (
            sum(probability(x, rates) for x, other in limits.items() if other >= value)
            for value in set(limits.values())
            for rates in truths(value - TINY)
            if all(0 <= each <= 1 for each in rates)
        ),
        default=0,
    )


@functools.cache
def sum_ratio(case, lower):
    rows, weights, delta = case

    def truths(value):
        for others in product(RATES, repeat=len(rows) - 1):
            rest = sum(w * p for w, p in zip(weights[1:], others, strict=True))
            yield (value - rest) / weights[0], *others

    def limit(counts):
        return lower(counts=counts, rows=rows, weights=weights, delta=delta)

    return _worst_failure(rows, limit, truths) / delta


@functools.cache
def precision_ratio(case, lower):
    rows, prevalence, delta = case

    def truths(r):
        odds = (1 - r) / r * prevalence / (1 - prevalence) if r > 0 else -1
        return [(recall, recall * odds) for recall in RATES[1:]]

    def limit(counts):
        found = {"true_positives": counts[0], "false_positives": counts[1]}
        return lower(
            **found, positives=rows[0], negatives=rows[1], prevalence=prevalence, delta=delta
        )

    return _worst_failure(rows, limit, truths) / delta


def _gap_ratio(sign, case, bound):
    """An upper limit is audited as a lower limit on the negated gap."""
    rows, delta = case

    def truths(value):
        gap = sign * value
        lows = [share * (1 - gap) for share in RATES] if gap >= 0 else []
        return [(low, *[low + gap] * (len(rows) - 1)) for low in lows]

    return (
        _worst_failure(rows, lambda x: sign * bound(counts=x, rows=rows, delta=delta), truths)
        / delta
    )


AUDITS = [
    Audit(
        strata.lower,
        st.sampled_from([((2, 3), (1, -1), TWENTIETH), ((2, 2, 2), (HALF, 1, 2), FIFTH)]),
        sum_ratio,
        scope="up to 3 strata of up to 4 rows",
        examples=2,
        chosen=[((4,), (1,), TWENTIETH)],
        weakenings={
            "2% more delta": at_delta_times(Fraction(51, 50)),
            "no row left out": _with_none_left_out,
        },
    ),
    Audit(
        strata.precision_lower,
        st.just(((2, 4), FIFTH, FIFTH)),
        precision_ratio,
        scope="2 positives and 4 negatives",
        examples=1,
        weakenings={
            "twice delta": at_delta_times(2),
            "the sample's prevalence": lambda bound, **given: bound(
                **given | {"prevalence": Fraction(1, 3)}
            ),
        },
    ),
    Audit(
        strata.gap_upper,
        st.sampled_from([((3, 3), FIFTH), ((2, 2, 2), FIFTH)]),
        functools.cache(functools.partial(_gap_ratio, -1)),
        scope="up to 3 strata of up to 3 rows",
        examples=2,
        weakenings={"twice delta": at_delta_times(2)},
    ),
    Audit(
        strata.gap_lower,
        st.just(((4, 4), Fraction(2, 5))),
        functools.cache(functools.partial(_gap_ratio, 1)),
        scope="2 strata of 4 rows",
        examples=1,
        weakenings={"2.4 times delta": at_delta_times(Fraction(12, 5))},
    ),
]
