"""Two classifiers tested on the same rows. Only the rows on which they differ say which is better.

Main result: `leave_one_out_difference`.
"""

from pacspec import means, rates
from pacspec.authoring import Count, Expression, Natural, Rate, maximum, procedure, upper_bound
from pacspec.core.errors import PremiseError
from pacspec.core.numerics.exact import Number, Whole
from pacspec.core.statements.procedure import as_count
from pacspec.settings import paired as claims
from pacspec.sources import CLOPPER_PEARSON, IID, LEAVE_ONE_OUT, TEST_TO_LIMIT, ZERO_ONE_LOSS

__all__ = ["difference", "leave_one_out_difference"]

_SETTING = (IID, "neither classifier was trained or chosen on these examples", ZERO_ONE_LOSS)


@procedure(
    LEAVE_ONE_OUT,
    _SETTING,
    claim=claims.leave_one_out_difference,
    known_as="A paired comparison of two classifiers",
    on_paper=TEST_TO_LIMIT,
)
def leave_one_out_difference(*, new_only: Whole, old_only: Whole, n: Whole, delta: Number) -> float:
    """With probability at least 1 - delta, the new classifier's risk less the old one's is at most
    this, where the new one alone errs on `new_only` of n examples, and the old alone on `old_only`.

    It is means.leave_one_out_upper for the difference of the two losses, which is -1, 0 or 1. For a
    lower limit, exchange the classifiers and change the sign.

    >>> leave_one_out_difference(new_only=20, old_only=45, n=1381, delta=0.05)
    -0.007988
    """
    worse, better = as_count("new_only", new_only), as_count("old_only", old_only)
    if (alike := as_count("n", n) - worse - better) < 0:
        raise PremiseError(
            f"The premise 'new_only + old_only <= n' is needed, but {worse} + {better} > {n}."
        )
    differences = means.Histogram.of_counts({1: worse, 0: alike, -1: better})
    return means.leave_one_out_upper(differences, low=-1, delta=delta)


@upper_bound(
    "difference",
    source=CLOPPER_PEARSON.at("applied twice; the combination is derived here"),
    assuming=_SETTING,
    given=["new_only + old_only <= n"],
    falls=["delta"],
    trivial="1",
    claim=claims.difference,
    known_as="A paired comparison, by Clopper-Pearson limits",
)
def difference(*, new_only: Natural, old_only: Natural, n: Count, delta: Rate) -> Expression:
    """With probability at least 1 - delta, the new classifier's risk less the old one's is at most
    this, where the new one alone errs on `new_only` of n examples, and the old alone on `old_only`.

    The difference is q (2t - 1), where just one of them errs with probability q, and t is the new
    one's share of those cases. t gets 4/5 of delta. q gets the rest, for its upper limit if the
    difference is positive and its lower limit if not: the true sign is fixed, so delta is spent on
    only one. For a lower bound, exchange the classifiers and change the sign.

    >>> difference(new_only=20, old_only=45, n=1381, delta=0.05)
    -0.005459830722615902
    """
    differing = new_only + old_only
    lead = 2 * rates.upper.term(count=new_only, rows=differing, delta=4 * delta / 5) - 1
    most = rates.upper.term(count=differing, rows=n, delta=delta / 5)
    least = rates.lower.term(count=differing, rows=n, delta=delta / 5)
    return maximum(lead * most, lead * least)
