"""The area under the ROC curve: the chance that a positive scores above a negative.

A tie counts a half. A sample is three columns of one length: scores, and how many positives and how
many negatives have each. Only the order of the scores matters. The claims fix the size of each
class. If the sizes came by chance, the limits hold given the labels, and so they hold overall.

Main results: `lower` and `upper`, which use `leave_one_out_lower` or `hoeffding_lower`.
"""

from fractions import Fraction
from typing import TYPE_CHECKING

from pacspec.authoring import Source, procedure
from pacspec.core.errors import DataError, TooLargeError, quoted
from pacspec.core.numerics.exact import Number, Whole, float_above, rational
from pacspec.core.statements.procedure import Procedure, as_count, as_rate
from pacspec.means.histogram import as_counts
from pacspec.settings import auc as claims
from pacspec.sources import LEAVE_ONE_OUT

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from pacspec.core.numerics.ranking import Ranking

__all__ = ["hoeffding_lower", "leave_one_out_lower", "lower", "observed", "statement_for", "upper"]

MAX_PAIRED = 10_000
"""The most rows in the smaller class for `leave_one_out_lower`."""

_HOEFFDING = Source(
    "W. Hoeffding", "Probability Inequalities for Sums of Bounded Random Variables (1963)"
)
_SETTING = (
    "within each class the examples are independent draws, the same as new cases of it",
    "the score was fixed before these examples were seen",
)
_TEST_TO_LIMIT = "the step from the proved test, at fixed class sizes, to the computed limit"


def lower(
    scores: "ArrayLike", *, positives: "ArrayLike", negatives: "ArrayLike", delta: Number
) -> float:
    """With probability at least 1 - delta, the AUC is at least this. With an empty class it is 0.

    >>> lower([0, 1, 2], positives=[10, 30, 60], negatives=[70, 20, 10], delta=0.05)
    0.79165
    """
    ranking = _ranking(scores, positives, negatives)
    statement = statement_for(positives=ranking.sizes[0], negatives=ranking.sizes[1])
    return statement(scores, positives=positives, negatives=negatives, delta=delta)


def upper(
    scores: "ArrayLike", *, positives: "ArrayLike", negatives: "ArrayLike", delta: Number
) -> float:
    """With probability at least 1 - delta, the AUC is at most this.

    It is 1 minus `lower` with the classes exchanged.
    """
    of_losses = lower(scores, positives=negatives, negatives=positives, delta=delta)
    return float_above(1 - rational("A limit", of_losses))


def observed(scores: "ArrayLike", *, positives: "ArrayLike", negatives: "ArrayLike") -> Fraction:
    """The AUC of the sample itself.

    >>> observed([0, 1, 2], positives=[10, 30, 60], negatives=[70, 20, 10])
    Fraction(169, 200)
    """
    ranking = _ranking(scores, positives, negatives)
    if not min(ranking.sizes):
        raise DataError("An AUC needs at least one positive and one negative.")
    return ranking.auc()


def statement_for(*, positives: Whole, negatives: Whole) -> Procedure[..., float]:
    """The statement that `lower` and `upper` use, with this many examples in each class."""
    smaller = min(as_count("positives", positives), as_count("negatives", negatives))
    return leave_one_out_lower if smaller <= MAX_PAIRED else hoeffding_lower


@procedure(
    LEAVE_ONE_OUT,
    _SETTING,
    claim=claims.leave_one_out_lower,
    known_as="A leave-one-out limit on the AUC",
    on_paper=f"{_TEST_TO_LIMIT}, and the recursion that computes the test",
)
def leave_one_out_lower(
    scores: "ArrayLike", *, positives: "ArrayLike", negatives: "ArrayLike", delta: Number
) -> float:
    """With probability at least 1 - delta, the AUC is at least this. Every smaller level is
    rejected by a test that rarely rejects a level above the true AUC.

    To test the level m, leave out one positive and one negative. Let T(t) be the mean product of
    the wins of t pairs that share no row, and S(t) that of their losses. Over t < J, let b be the
    sum of T(t)/m^(t + 1), and a that of S(t)/(1 - m)^(t + 1). The test rejects if
    S(J) <= epsilon (1 - m)^J on all the rows, and (1 - delta) a <= delta (1 - epsilon) b whichever
    two are left out. The highest positive and the lowest negative are the hardest case.

    The claim is for any lists of J pairs, and the code takes all such lists. It sets epsilon to
    1/100, and J to min(n, ceil(60 sqrt(n))) if the smaller class has n rows, at most 10,000.
    """
    from pacspec.core.numerics.pair_test import greatest_rejected_auc

    ranking = _ranking(scores, positives, negatives)
    if (smaller := min(ranking.sizes)) > MAX_PAIRED:
        raise TooLargeError(
            f"The smaller class may have at most {MAX_PAIRED:,} rows, but it has {smaller:,}. "
            "Call auc.lower, which takes any size."
        )
    return greatest_rejected_auc(ranking, as_rate("delta", delta))


@procedure(
    _HOEFFDING,
    _SETTING,
    claim=claims.hoeffding_lower,
    known_as="Hoeffding's bound for a U-statistic",
    on_paper=_TEST_TO_LIMIT,
)
def hoeffding_lower(
    scores: "ArrayLike", *, positives: "ArrayLike", negatives: "ArrayLike", delta: Number
) -> float:
    """With probability at least 1 - delta, the AUC is at least this: the greatest m below the
    sample's AUC q with n kl(q, m) >= ln(1/delta), where the smaller class has n rows.

    The claim is that the sample's AUC rarely reaches any such q, if m is above the true AUC.
    """
    from pacspec.core.numerics.pair_test import hoeffding_limit

    return hoeffding_limit(_ranking(scores, positives, negatives), as_rate("delta", delta))


def _ranking(scores: "ArrayLike", positives: "ArrayLike", negatives: "ArrayLike") -> "Ranking":
    import numpy as np

    from pacspec.core.numerics.ranking import Ranking

    try:
        values = np.asarray(scores)  # Not as floats, which would make ties of large whole numbers.
    except ValueError:
        values = np.array(None)
    if values.ndim != 1 or values.dtype.kind not in "biuf":
        raise DataError(f"Scores must be one column of numbers, but they are {quoted(scores)}.")
    if (missing := np.flatnonzero(np.isnan(values))).size:
        raise DataError(
            f"Every score must be a number, but the one at position {missing[0]} is nan."
        )
    distinct, ranks = np.unique(values, return_inverse=True)

    def by_rank(counts: "ArrayLike") -> "NDArray[np.int64]":
        # The counts add up to less than 2**52, so their float sums are exact.
        return np.bincount(ranks, as_counts(counts, values.size), distinct.size).astype(np.int64)

    return Ranking(by_rank(positives), by_rank(negatives))
