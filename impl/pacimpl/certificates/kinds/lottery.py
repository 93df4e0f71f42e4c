"""One model, drawn from several that were each tested on rows of their own."""

from fractions import Fraction

from pacimpl.certificates.kinds.derivation import ANY_LEARNER, Derivation
from pacspec import PremiseError, lottery

_HASHED = "a hash of the rows and the seed stands for the random draw, and no other seed was tried"


def derive(
    *,
    errors: int,
    n: int,
    trained_on: int,
    drawn: int,
    all_errors: tuple[int, ...],
    all_n: tuple[int, ...],
    delta: Fraction,
) -> Derivation:
    """`errors` and `n` are those of the model that was drawn."""
    chances = lottery.chances(errors=all_errors, n=all_n, delta=delta)
    if (
        drawn >= len(chances)
        or not chances[drawn]
        or (all_errors[drawn], all_n[drawn]) != (errors, n)
    ):
        raise PremiseError(
            f"The lottery could not have drawn model {drawn}, with {errors} errors in {n} rows, "
            "from the models in all_errors and all_n."
        )
    return Derivation(
        lottery.risk,
        {"errors": all_errors, "n": all_n, "delta": delta},
        spending={f"the tests of {len(all_n)} models, and the draw among them": delta},
        premises=(*ANY_LEARNER, _HASHED),
    )
