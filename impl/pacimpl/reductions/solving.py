"""Solve a learning problem exactly. The solver sees the examples alone, never their source."""

from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeAlias, TypeVar, overload

from pacimpl.reductions.dnf_search import consistent_dnf
from pacimpl.reductions.search import OutOfEffortError, Search
from pacimpl.reductions.unit_search import consistent_intersection, consistent_network
from pacspec import ArgumentError
from pacspec.consistency import (
    Dataset,
    DNFConsistency,
    Examples,
    HalfspaceConsistency,
    NetworkConsistency,
    boolean,
)
from pacspec.core.errors import quoted
from pacspec.core.numerics.exact import whole
from pacspec.problems import NPProblem, limited
from pacspec.reductions import Reduction

LearningProblem: TypeAlias = DNFConsistency | HalfspaceConsistency | NetworkConsistency
Instance = TypeVar("Instance")
Witness = TypeVar("Witness")
Sample = TypeVar("Sample", bound=Examples)
Hypothesis = TypeVar("Hypothesis")

EFFORT = 10**8
MAX_EFFORT = 4 * 10**9
MAX_SEARCH_SIZE = 300_000


@dataclass(frozen=True)
class Answer(Generic[Witness, Hypothesis]):
    """After a yes, `hypothesis` fits the examples, and `witness` is the colouring or assignment
    that it decodes to. Both have been verified. A no comes from z3, and is not checked."""

    verdict: Literal["yes", "no", "unknown"]
    witness: Witness | None = None
    hypothesis: Hypothesis | None = None


def learning_problem(route: object) -> LearningProblem:
    problem = route.target if isinstance(route, Reduction) else route
    if not isinstance(problem, LearningProblem):
        raise ArgumentError(
            "route must be a problem from pacspec.consistency, or a reduction that ends in one, "
            f"but it is {quoted(route)}."
        )
    return problem


def examples_of(route: object, instance: Any) -> Dataset:
    examples = route.image(instance) if isinstance(route, Reduction) else instance
    is_boolean = isinstance(learning_problem(route), DNFConsistency)
    return boolean(examples) if is_boolean else Dataset.of(examples)


def decoded(route: object, instance: Any, data: Dataset, hypothesis: Any) -> Any:
    """The witness that a hypothesis gives for the instance, or None unless both are verified."""
    if not learning_problem(route).verifies(data, hypothesis):
        return None
    if not isinstance(route, Reduction):
        return hypothesis
    witness = route.back(instance, hypothesis)
    return witness if route.source.verifies(instance, witness) else None


def checked_effort(effort: object, name: str = "effort") -> int:
    return whole(name, effort, 1, below=MAX_EFFORT + 1)


def check_search_size(size: int) -> None:
    limited("unknowns and coefficients in a search", size, MAX_SEARCH_SIZE)


@overload
def solve(
    route: Reduction[Instance, Witness, Sample, Hypothesis],
    instance: Instance,
    /,
    *,
    effort: int = ...,
) -> Answer[Witness, Hypothesis]: ...
@overload
def solve(
    route: NPProblem[Sample, Hypothesis], instance: Sample, /, *, effort: int = ...
) -> Answer[Hypothesis, Hypothesis]: ...
def solve(route: object, instance: object, /, *, effort: int = EFFORT) -> Answer[Any, Any]:
    """Look for a consistent hypothesis, and decode it if the examples came from a reduction.

    `effort` is in z3's units of work, of which it does a few million a second.

    Examples
    --------
    >>> from pacspec.problems import Graph
    >>> from pacspec.reductions import ColouringToDNF
    >>> [solve(ColouringToDNF(), Graph.complete(n)).verdict for n in (3, 4)]
    ['yes', 'no']
    """
    problem, search = learning_problem(route), Search(checked_effort(effort))
    data = examples_of(route, instance)
    try:
        hypothesis = _consistent(problem, data, search)
    except OutOfEffortError:
        return Answer("unknown")
    if hypothesis is None:
        return Answer("no")
    witness = decoded(route, instance, data, hypothesis)
    return Answer("unknown") if witness is None else Answer("yes", witness, hypothesis)


def _consistent(problem: LearningProblem, data: Dataset, search: Search) -> object:
    size = data.features + sum(1 + len(row.entries) for row in data.rows)

    def within_limit(parts: int) -> int:
        check_search_size(parts * size)
        return parts

    if isinstance(problem, DNFConsistency):
        return consistent_dnf(data, within_limit(problem.terms), search)
    if isinstance(problem, HalfspaceConsistency):
        return consistent_intersection(data, within_limit(problem.halfspaces), search)
    return consistent_network(data, within_limit(problem.hidden_units), search)
