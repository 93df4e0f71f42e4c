"""The limit from a judge, at a true accuracy just below each limit."""

import functools
import math
from fractions import Fraction
from itertools import product

from hypothesis import strategies as st

from pacspec import judges, strata
from proofs_tests.ledger.audit import Audit

TINY = Fraction(1, 10**12)


def _binomial(n, p):
    chances = {k: math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1)}
    return [(k, each) for k, each in chances.items() if each]


@functools.cache
def ratio(case, lower):
    """Rows that the judge passes are right at the rate p1, and the others at the rate p0."""
    rows, gold, p1, p0, delta = case

    def outcomes(q):
        for (seen, a), (unseen, b) in product(_binomial(gold, q), _binomial(rows - gold, q)):
            for (x1, c), (x0, d) in product(_binomial(seen, p1), _binomial(gold - seen, p0)):
                yield (seen + unseen, seen, x1, gold - seen, x0), a * b * c * d

    names = ["passed", "gold_passed", "right_passed", "gold_failed", "right_failed"]
    limits = {
        counts: Fraction(lower(**dict(zip(names, counts, strict=True)), rows=rows, delta=delta))
        for counts, _ in outcomes(Fraction(1, 2))
    }
    failures = [
        sum(chance for counts, chance in outcomes(q) if limits[counts] >= value)
        for value in set(limits.values())
        if 0 < (q := (value - TINY - p0) / (p1 - p0)) < 1
    ]
    return max(failures, default=0) / delta


def _with_the_share_known(_, *, passed, rows, delta, **gold):
    return strata.lower(
        counts=[gold["right_passed"], gold["right_failed"]],
        rows=[gold["gold_passed"], gold["gold_failed"]],
        weights=[Fraction(passed, rows), 1 - Fraction(passed, rows)],
        delta=delta,
    )


AUDITS = [
    Audit(
        judges.lower,
        st.sampled_from(
            [(6, 6, 1, 0, Fraction(1, 20)), (3, 2, Fraction(9, 10), 0, Fraction(1, 5))]
        ),
        ratio,
        scope="up to 6 rows",
        examples=2,
        weakenings={"the share passed taken as known": _with_the_share_known},
    )
]
