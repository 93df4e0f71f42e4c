"""Random classification noise: each label is flipped with a probability below 1/2.

Flipped labels shrink the gap between each hypothesis's error and the target's by the factor
1 - 2 noise, so the target is still the best. The hypothesis with the fewest disagreements therefore
still learns, while elimination does not.
"""

from fractions import Fraction

from pacspec import conjunctions, finite_class
from pacspec.authoring import Count, Expression, NonNegative, Rate, misstatement, sufficient_size
from pacspec.settings import noise as claims
from pacspec.sources import AGNOSTIC, ANGLUIN_LAIRD

__all__ = ["elimination_tolerates_noise", "sample_size"]


@sufficient_size(
    "n",
    source=ANGLUIN_LAIRD.at("with constants derived here"),
    claim=claims.sample_size,
    assuming=[
        *AGNOSTIC,
        "a member of the class gives the true labels",
        "each label is flipped with probability at most noise, whatever its example",
    ],
    given=["noise < 1/2"],
    rises=["class_size", "noise"],
    falls=["epsilon", "delta"],
    known_as="Angluin and Laird's bound for classification noise",
)
def sample_size(*, class_size: Count, noise: NonNegative, epsilon: Rate, delta: Rate) -> Expression:
    """With probability at least 1 - delta, a hypothesis with the fewest disagreements with this
    many noisy examples has a risk of at most epsilon, against the true labels.

    The learner need not know the noise rate, and the rate may vary with the example, up to noise.

    >>> sample_size(class_size=1000, noise=0.2, epsilon=0.1, delta=0.05)
    5888
    """
    shrunk = epsilon * (1 - 2 * noise)
    return finite_class.agnostic_sample_size.term(
        class_size=class_size, epsilon=shrunk, delta=delta
    )


@misstatement(None, corrected_by=sample_size)
def elimination_tolerates_noise() -> bool:
    """Elimination learns a conjunction from noise.sample_size noisy examples.

    Take the target x1, one fair bit, and noise = epsilon = 0.1. One negative example that is shown
    as positive deletes the literal x1 for good, so the risk is at least 1/2. That happens with
    probability above 0.999, and more examples only make it likelier.
    """
    noise = Fraction(1, 10)
    n = sample_size(class_size=conjunctions.class_size(d=1), noise=noise, epsilon=0.1, delta=0.05)
    # Elimination never restores a literal, so it goes on accepting the negative point.
    is_spoilt = conjunctions.eliminate(1, [((0,), True)])((0,))
    return not is_spoilt or 1 - (1 - noise / 2) ** n <= Fraction(999, 1000)
