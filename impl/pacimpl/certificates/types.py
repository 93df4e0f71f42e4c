"""The types of what a certificate holds."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Literal, TypeAlias, TypedDict

Json: TypeAlias = "Mapping[str, Json] | Sequence[Json] | str | float | None"
Method: TypeAlias = Literal[
    "lottery", "holdout", "pick_to_learn", "compression", "occam", "vc", "margin", "pac_bayes"
]
"""The ways to bound an error rate. Each is a module of `kinds`."""
Argument: TypeAlias = int | Fraction | tuple[int, ...]


class Counts(TypedDict, total=False):
    """What a method counted. Each has `errors` and `n`, and the keys under its own name."""

    errors: int
    n: int
    # lottery
    trained_on: int
    drawn: int
    all_errors: tuple[int, ...]
    all_n: tuple[int, ...]
    # pick_to_learn
    picks: int
    # compression
    size: int
    # occam
    bits: int
    # vc
    d: int
    # margin
    margin_errors: int
    frobenius_norm: Fraction
    base_radius: Fraction
    level: int
    # pac_bayes
    empirical_risk: Fraction
    length: Fraction
