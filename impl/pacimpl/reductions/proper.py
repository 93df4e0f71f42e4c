"""A proper PAC learner for k-term DNF. Its sample is polynomial, and its search is not."""

from collections.abc import Sequence
from dataclasses import dataclass

from pacimpl.reductions.sampling import blocks
from pacimpl.reductions.solving import EFFORT, checked_effort, solve
from pacspec import NoSolutionError, conjunctions, finite_class
from pacspec.consistency import DNF, DNFConsistency
from pacspec.core.numerics.exact import Number
from pacspec.learning import ExampleOracle


@dataclass(frozen=True)
class ProperDNFLearner:
    """Draws enough examples for the finite class of DNFs, and has z3 find a consistent one."""

    terms: int = 3
    effort: int = EFFORT

    def __post_init__(self) -> None:
        DNFConsistency(self.terms)
        checked_effort(self.effort)

    def time_bound(self, *, d: int, epsilon: Number, delta: Number) -> int:
        """The number of examples that it draws. The search has its own limit, `effort`."""
        formulas = conjunctions.class_size(d=d) ** self.terms
        return finite_class.sample_size(class_size=formulas, epsilon=epsilon, delta=delta)

    def __call__(
        self, oracle: ExampleOracle[Sequence[int]], /, *, epsilon: Number, delta: Number
    ) -> DNF:
        drawn = blocks(oracle, lambda d: self.time_bound(d=d, epsilon=epsilon, delta=delta))
        # Sorted, so that the answer depends only on which examples were seen.
        sample = sorted({example for block in drawn for example in block})
        answer = solve(DNFConsistency(self.terms), sample, effort=self.effort)
        if answer.verdict == "no":
            raise NoSolutionError(f"No {self.terms}-term DNF labels the examples drawn.")
        if answer.hypothesis is None:
            raise NoSolutionError(
                f"The search for a consistent DNF gave up at effort={self.effort:,}. Raise effort."
            )
        return answer.hypothesis
