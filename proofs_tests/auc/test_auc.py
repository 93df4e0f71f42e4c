"""The limits for an AUC are those of their claims, and are rounded safely."""

import math
from fractions import Fraction
from itertools import permutations, product

import numpy as np
import pytest
from flint import arb, fmpq
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import mannwhitneyu, norm, rankdata

from pacspec import DataError, PremiseError, TooLargeError, auc, rates
from pacspec.core.numerics.exact import rational
from pacspec.core.numerics.pair_test import EPSILON, pairs_in_a_list
from pacspec.core.numerics.precision import working_precision
from pacspec.core.numerics.ranking import Ranking
from pacspec.logic.kernel.models import Model, holds
from pacspec.logic.language.scope import stated
from pacspec.settings.auc import Classes
from proofs_tests.effort import effort
from proofs_tests.means.claim_values import on_sample

DELTA = Fraction(1, 20)
DELTAS = st.sampled_from([Fraction(1, 1000), DELTA, Fraction(1, 2), Fraction(9, 10)])


def scores(most):
    return st.lists(st.integers(0, 5), min_size=1, max_size=most)


def rows(x, y):
    """The positives score x, and the negatives y."""
    labels = np.repeat([1, 0], [len(x), len(y)])
    return {"scores": np.concatenate([x, y]), "positives": labels, "negatives": 1 - labels}


def ranking(x, y):
    return Ranking(*(np.bincount(each, minlength=6) for each in (x, y)))


def claims_sample(x, y):
    score = [*x, *y].__getitem__
    return {"positives": len(x), "negatives": len(y), "positive": score, "negative": score}


def all_lists(x, y, pairs):
    return [*product(permutations(range(len(x)), pairs), permutations(range(len(y)), pairs))]


def claim_rejects(x, y, m, delta):
    """The claim's own event, on all lists of pairs. They must meet its premise."""
    pairs = pairs_in_a_list(min(len(x), len(y)))
    lists = all_lists(x, y, pairs)
    values = claims_sample(x, y) | {"m": m, "delta": delta, "epsilon": EPSILON}
    values |= {"lists": len(lists), "pairs": pairs}
    values |= {"first": lambda k, t: lists[k][0][t], "second": lambda k, t: lists[k][1][t]}
    assert on_sample(auc.leave_one_out_lower, lambda s: s.are_pairings.claim, **values)
    return on_sample(auc.leave_one_out_lower, lambda s: s.rejects, **values)


@effort(12)
@given(scores(3), scores(3), DELTAS)
def test_the_claims_test_stops_rejecting_at_the_limit(x, y, delta):
    limit = auc.leave_one_out_lower(**rows(x, y), delta=delta)
    assert limit == 0 or claim_rejects(x, y, limit, delta)
    assert limit == 0 or claim_rejects(x, y, limit / 2, delta)
    assert not claim_rejects(x, y, limit + 2e-4, delta)


@effort(30)
@given(scores(40), scores(40), DELTAS)
def test_hoeffdings_limit_is_the_last_that_meets_its_claims_premise(x, y, delta):
    def observed(s):
        return Classes(s.positives, s.negatives, s.positive, s.negative).observed_auc()

    q = on_sample(auc.hoeffding_lower, observed, **claims_sample(x, y))
    assert q == rational("q", auc.observed(**rows(x, y)))
    q, scope = min(q, 1 - fmpq(1, 10**30)), stated(auc.hoeffding_lower)

    def is_far(m):
        values = {"pairs": min(len(x), len(y)), "q": q, "m": m, "delta": delta}
        model = Model({scope.symbols[name]: each for name, each in values.items()})
        return rational("m", m) <= q and holds(scope.is_far.claim, model)

    limit = auc.hoeffding_lower(**rows(x, y), delta=delta)
    assert limit == 0 or is_far(limit)
    assert not is_far(limit + 2e-4)


@effort(40)
@given(scores(4), scores(5))
def test_the_recursion_gives_the_mean_product_over_all_lists(x, y):
    def half_wins(first, second):
        return math.prod((x[i] > y[j]) + (x[i] >= y[j]) for i, j in zip(first, second, strict=True))

    for t, ball in enumerate(ranking(x, y).win_products(min(len(x), len(y)))):
        lists = all_lists(x, y, t)
        with working_precision(200):
            assert ball.contains(
                arb(fmpq(sum(half_wins(*each) for each in lists), len(lists) * 2**t))
            )
        assert ball.rad() < 1e-12


@pytest.mark.parametrize("most", [1, 70, 1500])
def test_the_balls_hold_the_exact_products_far_past_the_range_of_a_float(most):
    """Positives win or lose against every negative, or all scores tie."""
    split = Ranking(np.array([700, 0, 800]), np.array([0, 10**11, 0]))
    tied = Ranking(np.array([10**11]), np.array([1500]))
    with working_precision(128):
        both = zip(split.win_products(most), tied.win_products(most), strict=True)
        for t, (one, other) in enumerate(both):
            assert one.contains(arb(fmpq(math.comb(800, t), math.comb(1500, t))))
            assert other.contains(arb(2) ** -t)
            assert other.rel_accuracy_bits() > 30


def test_the_reference_values():
    distinct = rows([4, 6, 8, 9, 10, 11, 12, 13], [0, 1, 2, 3, 5, 7, 7.5, 8.5])
    tied = rows([1, 2, 2, 3, 3, 3], [0, 0, 0, 0, 1, 1, 1, 2, 3])
    assert 0.5615368 - 1e-4 <= auc.lower(**distinct, delta=DELTA) <= 0.5615368
    assert 0.4860495 - 1e-4 <= auc.lower(**tied, delta=DELTA) <= 0.4860495


@pytest.mark.parametrize(("wins", "n"), [(10, 10), (5, 100), (90, 100), (1990, 2000)])
def test_if_the_negatives_share_a_score_it_is_near_clopper_and_pearsons_limit(wins, n):
    counts = {"positives": [n - wins, 0, wins], "negatives": [0, 10**10, 0]}
    least, most = (rates.lower(count=wins, rows=n, delta=x) for x in (0.049, 0.05))
    assert least - 1e-4 <= auc.lower([0, 1, 2], **counts, delta=DELTA) <= most


@pytest.mark.parametrize("truth", [0.75, 0.9])
def test_the_margin_is_near_delongs(truth):
    y = norm.ppf((np.arange(500) + 0.5) / 500)
    x = y + math.sqrt(2) * norm.ppf(truth)
    ranks = rankdata([*x, *y])
    shares = (ranks[:500] - rankdata(x)) / 500, (ranks[500:] - rankdata(y)) / 500
    usual = norm.ppf(0.95) * math.sqrt(sum(each.var(ddof=1) for each in shares) / 500)
    assert usual < shares[0].mean() - auc.lower(**rows(x, y), delta=DELTA) <= 1.15 * usual


@effort(20)
@given(scores(30), scores(30))
def test_only_the_order_and_the_counts_matter(x, y):
    counts = vars(ranking(x, y))
    backwards = {name: each[::-1] for name, each in counts.items()}
    stretched = [math.inf, 1e300, 7, 0.5, -1, -math.inf]
    assert auc.observed(range(6), **counts) == Fraction(mannwhitneyu(x, y)[0]) / len(x) / len(y)
    for limit in (auc.lower, auc.upper):
        expected = limit(**rows(x, y), delta=DELTA)
        assert limit(2**62 + np.arange(6), **counts, delta=DELTA) == expected
        assert limit(stretched, **backwards, delta=DELTA) == expected
    mirrored = auc.lower(range(6), **backwards, delta=DELTA)
    assert auc.upper(range(6), **counts, delta=DELTA) == pytest.approx(1 - mirrored, abs=1e-15)


@pytest.mark.parametrize("size", [auc.MAX_PAIRED + 1, 10**11])
def test_a_large_sample_gets_hoeffdings_limit(size):
    sample = {"scores": [0, 1], "positives": [1, size - 1], "negatives": [size, size]}
    assert auc.statement_for(positives=size, negatives=2 * size) is auc.hoeffding_lower
    assert auc.statement_for(positives=size, negatives=auc.MAX_PAIRED) is auc.leave_one_out_lower
    assert (
        0.73 < auc.lower(**sample, delta=DELTA) == auc.hoeffding_lower(**sample, delta=DELTA) < 0.75
    )
    with pytest.raises(TooLargeError, match="smaller class"):
        auc.leave_one_out_lower(**sample, delta=DELTA)


@pytest.mark.parametrize("sample", [rows([], []), rows([1, 2], []), rows([], [1])])
def test_an_empty_class_gives_no_limit(sample):
    assert auc.lower(**sample, delta=DELTA) == auc.hoeffding_lower(**sample, delta=DELTA) == 0
    assert auc.upper(**sample, delta=DELTA) == 1
    with pytest.raises(DataError, match="at least one"):
        auc.observed(**sample)


@pytest.mark.parametrize(
    ("change", "error", "cause"),
    [
        ({"scores": [0, math.nan]}, DataError, "position 1"),
        ({"scores": ["a", "b"]}, DataError, "numbers"),
        ({"scores": [[0, 1]]}, DataError, "one column"),
        ({"scores": [[0], [1, 2]]}, DataError, "one column"),
        ({"positives": [1]}, DataError, "needs a count"),
        ({"negatives": [1, -1]}, DataError, "whole numbers"),
        ({"negatives": [1, 0.5]}, DataError, "whole numbers"),
        ({"delta": 95}, PremiseError, "delta"),
        ({"delta": 0, "positives": [0, 0]}, PremiseError, "delta"),
    ],
)
def test_bad_input_is_refused(change, error, cause):
    with pytest.raises(error, match=cause):
        auc.lower(**rows([1], [0]) | {"delta": DELTA} | change)
