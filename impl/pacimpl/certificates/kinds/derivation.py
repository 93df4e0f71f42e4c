"""What a kind gives: the step from its counts to one statement of the catalogue."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from pacimpl.certificates.types import Argument
from pacspec import Bound, Procedure

ANY_LEARNER = (
    "the estimator, its settings, the seed and all that was done to the features before the fit "
    "were settled without a look at the n certified examples",
    "the features, score and label that an example is given depend on no other example",
)
FIXED_CLASS = (
    ANY_LEARNER[0],
    "the set of labels and the features were declared, or learnt from examples outside the n",
    ANY_LEARNER[1],
)


@dataclass(frozen=True)
class Derivation:
    """The limit is `statement(**arguments)`.

    Stored certificates are compared with it, so for given counts the statement, the arguments and
    the shares of delta must stay the same in every release. The premises may be reworded.
    """

    statement: Bound[..., float] | Procedure[..., float]
    arguments: Mapping[str, Argument]
    spending: Mapping[str, Fraction]
    """Each purpose in words, with its share. Together they are at most the delta given."""
    premises: Sequence[str] = ()
    """What the method assumes in plain words, beyond what the statement does."""
