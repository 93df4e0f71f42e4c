"""Limits for a mean, at a true mean just above the limit for a sample of zeros or of one more."""

import functools
from fractions import Fraction
from functools import partial

from hypothesis import strategies as st

from pacspec import means, rates
from pacspec.core.numerics.exact import rational
from pacspec.core.numerics.mean_test import least_rejected_mean
from pacspec.learning import FiniteDistribution
from pacspec.means import Histogram
from proofs_tests.enumeration import probability_by_counts
from proofs_tests.ledger.audit import DELTAS, Audit, at_delta_times

TINY = Fraction(1, 10**12)


def _truths(limit, n):
    return [x for k in range(2) if (x := Fraction(limit({0: n - k, 1: k})) + TINY) < 1]


def fixed_ratio(case, upper):
    n, middle, delta = case

    @functools.cache
    def limit(*counts):
        return upper(Histogram.of_counts(dict(counts)), delta=delta)

    def failure(mu):
        half = 2 * middle * min(mu, 1 - mu)
        scores = FiniteDistribution({0: 1 - mu - half / 2, 0.5: half, 1: mu - half / 2})
        return probability_by_counts(scores, n, lambda seen: limit(*seen.items()) < mu)

    return max(map(failure, _truths(lambda x: limit(*x.items()), n)), default=0) / delta


def sequential_ratio(case, upper):
    """The chance that the limit is ever below the mean of a coin, in n looks."""
    n, delta = case

    @functools.cache
    def limit(t, ones):
        return upper(Histogram.of_counts({0: t - ones, 1: ones}), delta=delta)

    def failure(mu):
        alive = {0: Fraction(1)}
        for t in range(1, n + 1):
            reached = {
                k: alive.get(k, 0) * (1 - mu) + alive.get(k - 1, 0) * mu for k in range(t + 1)
            }
            alive = {k: mass for k, mass in reached.items() if limit(t, k) >= mu}
        return 1 - sum(alive.values())

    return max(failure(Fraction(k, 10)) for k in (3, 5, 7)) / delta


def cluster_ratio(case, of_clusters):
    """The cases of a cluster all have one score, 0 or 1."""
    clusters, size, delta = case

    def limit(seen):
        scores = [x for x, times in seen.items() for _ in range(times * size)]
        return means.upper(
            of_clusters(scores, [i // size for i in range(len(scores))]), delta=delta
        )

    def failure(mu):
        return probability_by_counts(
            FiniteDistribution({0: 1 - mu, 1: mu}), clusters, lambda x: limit(x) < mu
        )

    return max(map(failure, _truths(limit, clusters)), default=0) / delta


def _more_delta(upper, scores, **given):
    return at_delta_times(Fraction(101, 100))(partial(upper, scores), **given)


def with_no_row_left_out(scores, delta):
    """A deliberately invalid variant, for scores of at most 1."""
    return least_rejected_mean(scores.spread(), scores.spread(), 1.0, rational("delta", delta))


def _looked_at_repeatedly(_, scores, *, delta):
    return rates.upper(count=round(scores.mean * scores.n), rows=scores.n, delta=delta)


AUDITS = [
    Audit(
        means.leave_one_out_upper,
        st.tuples(st.integers(2, 6), st.sampled_from([0, Fraction(1, 2), Fraction(1)]), DELTAS),
        fixed_ratio,
        scope="scores 0, 1/2 and 1, n <= 6",
        examples=8,
        chosen=[(6, 0, Fraction(1, 20))],
        weakenings={
            "2% more delta": lambda upper, scores, delta: upper(scores, delta=delta * 51 / 50),
            "no row left out": lambda _, scores, delta: with_no_row_left_out(scores, delta),
        },
    ),
    Audit(
        means.upper,
        st.tuples(st.integers(1, 6), st.sampled_from([0, Fraction(1, 2), Fraction(1)]), DELTAS),
        fixed_ratio,
        scope="scores 0, 1/2 and 1, n <= 6",
        examples=10,
        weakenings={"1% more delta": _more_delta},
    ),
    Audit(
        means.sequential_upper,
        st.tuples(st.sampled_from([4, 14]), DELTAS),
        sequential_ratio,
        scope="coins, up to 14 looks",
        examples=4,
        chosen=[(14, Fraction(1, 5))],
        weakenings={"the fixed-size limit at every look": _looked_at_repeatedly},
    ),
    Audit(
        means.of_clusters,
        st.tuples(st.integers(1, 6), st.integers(2, 4), DELTAS),
        cluster_ratio,
        scope="up to 6 clusters",
        examples=8,
        weakenings={"rows as independent": lambda _, scores, clusters: Histogram.of(scores)},
    ),
]
