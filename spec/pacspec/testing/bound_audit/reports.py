"""What an audit finds."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from pacspec.core.errors import ArgumentError
from pacspec.core.verdict import as_verdict


@dataclass(frozen=True)
class Instance:
    """A learning problem, and how often the bound fails on it."""

    values: Mapping[str, Fraction]
    """The variables of the setting, and any constants."""
    risk: Fraction
    """The true risk of each hypothesis (but the target, where there is one)."""
    failure_probability: Fraction
    """Exact, or rounded down at the 1,024th binary place if it would run to 600 digits."""
    description: str

    @property
    def ratio(self) -> Fraction:
        """The failure probability over delta. Above 1, the bound is false."""
        return self.failure_probability / self.values["delta"]


@dataclass(frozen=True)
class FreeConstant:
    """Where the search stops refuting a formula, as its one free constant varies."""

    name: str
    extreme: Literal["least", "greatest"]
    """The least if a larger constant makes a looser bound, and otherwise the greatest."""
    value: float | None
    """That value, to four digits from 1e-6 to 1e6, or None. It is not refuted, nor is it proved."""
    refutation: Instance | None
    """What refutes the next value, unless the formula is undefined there or the range ends."""


@dataclass(frozen=True)
class AuditReport:
    """An audit can refute a bound, and can never prove one."""

    witness: Instance | None
    """The simplest instance found on which the bound fails with probability above delta."""
    worst: Instance
    """The instance found with the highest ratio."""
    searched: Mapping[str, tuple[Fraction, ...]]
    """The values tried for each variable, in every combination."""
    undefined: int
    """The combinations at which the formula lacks a value, which is never held against it."""
    constant: FreeConstant | None = None
    """With a free constant, the other fields are for its `value`, or else for the loosest tried."""

    @property
    def verdict(self) -> Literal["refuted", "unknown"]:
        return as_verdict("refuted" if self.witness else "unknown")

    def __bool__(self) -> bool:
        raise ArgumentError("An audit can only refute. Compare its verdict with 'refuted'.")
