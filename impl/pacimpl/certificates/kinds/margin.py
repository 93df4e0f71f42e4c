"""A halfspace, by the examples near its boundary."""

from fractions import Fraction

from pacimpl.certificates.kinds.derivation import FIXED_CLASS, Derivation
from pacspec import PremiseError, TooLargeError, linear, margin

MAX_LEVEL = 60


def derive(
    *,
    margin_errors: int,
    errors: int,
    n: int,
    frobenius_norm: Fraction,
    base_radius: Fraction,
    level: int,
    delta: Fraction,
) -> Derivation:
    """The weights are scaled to the radius of this level, and the margin is 1."""
    if errors > margin_errors:
        raise PremiseError("There cannot be more errors than margin errors, as each error is one.")
    if level > MAX_LEVEL:
        raise TooLargeError(f"The level is past the limit of {MAX_LEVEL}.")
    share = Fraction(linear.grid_delta.term(delta=delta, level=level))
    radius = Fraction(linear.grid_radius.term(base_radius=base_radius, level=level))
    return Derivation(
        margin.risk,
        {
            "margin_errors": margin_errors,
            "n": n,
            "frobenius_norm": frobenius_norm,
            "radius": radius,
            "margin": 1,
            "delta": share,
        },
        spending={"this radius": share, "the other radii of the grid": delta - share},
        premises=FIXED_CLASS,
    )
