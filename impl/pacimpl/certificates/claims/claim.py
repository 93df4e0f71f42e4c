"""One claim: a limit for a quantity in a population, at a share of delta."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, TypeAlias

from pacimpl.certificates import kinds
from pacimpl.certificates.claims import limits
from pacimpl.certificates.claims.limit import Limit, Side, other_side
from pacimpl.certificates.claims.metrics import Requirement
from pacspec.core.numerics.exact import fraction
from pacspec.core.verdict import as_verdict

Status: TypeAlias = Literal["met", "violated", "undecided"]


@dataclass(frozen=True)
class Claim:
    """A one-sided confidence limit for one metric, such as a lower limit on a class's recall.

    The limit is computed from the counts when it is first used.
    """

    metric: str
    side: Side
    """Whether the limit is a lower or an upper one."""
    delta: Fraction
    """The chance that this limit fails."""
    kind: str
    """How the limit is computed from the counts."""
    counts: Mapping[str, object] = field(repr=False, hash=False)
    label: str | None = None
    """The class that the metric is about."""
    group: str | None = None
    target: Fraction | None = None
    """The value that the limit is required to meet, if any.

    A limit with a target holds by itself, but need not hold together with the others.
    """
    opposite_delta: Fraction | None = None
    """The delta for the limit on the other side, which can show that the target is violated."""
    prevalence: float | None = None
    """The class's share of the cases, if the metric depends on it: as given, or else as seen."""
    statement: str | None = field(default=None, compare=False, repr=False)
    """The statement to use, if not the newest for its kind."""

    def _limit_at(self, side: Side, delta: Fraction) -> Limit:
        if self.kind in kinds.KINDS:
            return limits.error_rate(self.kind, side, delta, self.counts)
        known = limits.KINDS[self.kind]
        found = known[self.statement or next(iter(known))](side, delta, **self.counts)
        return limits.as_f1(side, found) if self.metric == "f1" else found

    @cached_property
    def derived(self) -> Limit:
        return self._limit_at(self.side, self.delta)

    @property
    def n(self) -> int:
        """How many rows, or clusters, the limit was computed from."""
        return self.derived.n

    @property
    def observed(self) -> float | None:
        """The metric's value on these rows, or None if no row shows it."""
        return self.derived.observed

    @property
    def limit(self) -> float:
        """The confidence limit, rounded outward. For a quantile of too few rows it is infinite."""
        return self.derived.value

    @property
    def strata(self) -> list[tuple[str, int, int]]:
        """For a gap or a balanced accuracy: each group's or class's name, count and rows."""
        counts: Mapping[str, Any] = self.counts
        if "names" not in counts:
            return []
        return list(zip(counts["names"], counts["counts"], counts["rows"], strict=True))

    @property
    def requirement(self) -> Requirement | None:
        return None if self.target is None else Requirement(self.metric, self.side, self.target)

    @cached_property
    def status(self) -> Status | None:
        """Whether the rows show that the target is met, or violated. None if there is no target."""
        if self.target is None:
            return None
        status: Status = "met"
        if self._is_beyond(self.limit, self.target):
            status = "violated" if self.is_shown_beyond(self.target) else "undecided"
        return as_verdict(status)

    def is_shown_beyond(self, target: Fraction) -> bool:
        """Whether even the opposite limit is on the wrong side of a target."""
        return self._opposite is not None and self._is_beyond(self._opposite, target)

    @cached_property
    def _opposite(self) -> float | None:
        if self.opposite_delta is None:
            return None
        return self._limit_at(other_side(self.side), self.opposite_delta).value

    def _is_beyond(self, limit: float, target: Fraction) -> bool:
        exact = fraction("A limit", limit) if math.isfinite(limit) else limit
        return exact > target if self.side == "upper" else exact < target

    def __getstate__(self) -> dict[str, Any]:
        # What was derived holds a statement, which cannot be pickled.
        return {each.name: getattr(self, each.name) for each in fields(self)}
