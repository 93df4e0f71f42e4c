"""Sample compression: a guarantee from the training examples, by how few of them are needed.

A hypothesis that a few examples determine is tested by all the others. `risk` takes a union bound
over the choices of those few. `preferent_risk` needs none, as its learner obeys `preference`.

Main results: `risk`, `preferent_risk`, `reconstruction`, `preference`.
"""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from fractions import Fraction
from typing import TypeVar

from pacspec import holdout, linear, perceptron
from pacspec.authoring import (
    Count,
    Expression,
    Natural,
    Rate,
    binomial,
    law,
    misstatement,
    upper_bound,
)
from pacspec.core.errors import DataError
from pacspec.core.special import PreferenceInverse
from pacspec.halfspaces import Halfspace, Vector
from pacspec.settings import compression as claims
from pacspec.sources import CAMPI_GARATTI, IID, LANGFORD, ZERO_ONE_LOSS

__all__ = [
    "equal_examples_count_once",
    "preference",
    "preference_is_not_needed",
    "preferent_risk",
    "reconstruction",
    "risk",
]

X = TypeVar("X")
Example = TypeVar("Example")
_COMPRESSION_BOUND = LANGFORD.at("the sample compression bound")


@law(
    _COMPRESSION_BOUND,
    assuming=["the rule is fixed before the examples are seen"],
    known_as="A sample compression scheme",
)
def reconstruction(
    rebuild: Callable[[Sequence[Example]], Callable[[X], object]],
    hypothesis: Callable[[X], object],
    sample: Sequence[Example],
    kept: Collection[int],
    points: Iterable[X],
) -> bool:
    """The rule, given only the examples at the kept positions in their order, returns a classifier
    that agrees with the hypothesis on every point."""
    if not all(0 <= position < len(sample) for position in kept):
        raise DataError(f"kept must hold positions in the sample, from 0 to {len(sample) - 1}.")
    rebuilt = rebuild([sample[position] for position in sorted(set(kept))])
    return all(rebuilt(x) == hypothesis(x) for x in points)


@upper_bound(
    "risk",
    source=_COMPRESSION_BOUND,
    assuming=[
        IID,
        "a rule fixed beforehand rebuilds the classifier from size of the examples, in their order",
        "errors counts its mistakes on the other examples",
        ZERO_ONE_LOSS,
    ],
    given=["errors + size <= n"],
    rises=["errors", "size"],
    falls=["n", "delta"],
    trivial="1",
    claim=claims.risk,
    known_as="The sample compression bound",
)
def risk(*, errors: Natural, size: Natural, n: Count, delta: Rate) -> Expression:
    """With probability at least 1 - delta, every classifier rebuilt from some of the n examples has
    a risk of at most this, given its errors on the others.

    It is holdout.risk on the others, with delta shared among the sizes and then among the subsets
    of one size. So the size may be chosen on the data. Equal examples count once for each position.

    >>> risk(errors=0, size=10, n=1000, delta=0.05)
    0.0605219647850973
    """
    share = linear.grid_delta.term(delta=delta, level=size) / binomial(n, size)
    return holdout.risk.term(errors=errors, n=n - size, delta=share)


@misstatement(None, corrected_by=risk)
def equal_examples_count_once() -> bool:
    """The perceptron is rebuilt from the distinct examples that caused its updates.

    Of the positives (-2, -1), (0, 1), (0, 1), (1, 2), each causes an update, and it ends at
    (-3, 2). With the two equal ones merged it ends at (-2, 3), which labels (1, 1) differently.
    """

    def train(sample: Sequence[tuple[Vector, bool]]) -> Halfspace:
        return [*perceptron.updates(sample)][-1]

    sample = [(x, True) for x in [(-2, -1), (0, 1), (0, 1), (1, 2)]]
    return reconstruction(train, train(sample), sample, kept=[0, 1, 3], points=[(1, 1)])


@law(
    CAMPI_GARATTI.at("the preference property"), known_as="The preference property of a compression"
)
def preference(
    pick: Callable[[Sequence[Example]], Collection[int]],
    sample: Sequence[Example],
    dropped: Collection[int],
) -> bool:
    """Dropping examples that a compression did not pick leaves its picks as they were.

    `pick` gives positions in the sample that it is given. A picked position is never dropped.
    """
    picked = set(pick(sample))
    left = [at for at in range(len(sample)) if at in picked or at not in dropped]
    return {left[at] for at in pick([sample[at] for at in left])} == picked


@upper_bound(
    "risk",
    source=CAMPI_GARATTI.at("Theorem 4"),
    assuming=[
        IID,
        "the compression obeys compression.preference, and keeps size of the n examples",
        "adding an example that the classifier gets wrong would change the compression",
        ZERO_ONE_LOSS,
    ],
    given=["size <= n"],
    rises=["size"],
    falls=["n", "delta"],
    trivial="1",
    claim=claims.preferent_risk,
    known_as="Campi and Garatti's compression bound",
)
def preferent_risk(*, size: Natural, n: Count, delta: Rate) -> Expression:
    """With probability at least 1 - delta, the classifier of a compression with preference has a
    risk of at most this.

    Pick-to-Learn is such a compression: it adds the worst misclassified example and retrains, until
    none is misclassified. Every fit may also use a separate set of examples, which n does not
    count. If the number of picks has a cap that was fixed beforehand, size is the picks plus the
    errors that remain. To choose among J caps, use delta/J.

    It is tested here and not proved, so it rests on its source. The formal claim is about finite
    distributions only.

    >>> preferent_risk(size=10, n=1000, delta=0.05)
    0.02166254365311782
    """
    return PreferenceInverse(size, n, delta)


@misstatement(None, corrected_by=risk)
def preference_is_not_needed() -> bool:
    """compression.preferent_risk holds for any classifier that is rebuilt from the examples kept
    and gets all the others right.

    Let 200 examples be uniform on a circle. Keep the one before the widest gap, and err on an arc
    of length 0.036 after it, if that fits in the gap. It fits with probability 0.13, although at
    delta = 0.05 the bound promises a risk of at most 0.034.
    """
    n, delta, arc = 200, Fraction(1, 20), Fraction(36, 1000)
    no_gap = sum(
        (-1) ** j * math.comb(n, j) * (1 - j * arc) ** (n - 1) for j in range(math.ceil(1 / arc))
    )
    return arc <= preferent_risk(size=1, n=n, delta=delta) or 1 - no_gap <= delta
