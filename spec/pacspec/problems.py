"""Graphs and formulas, with the two classical problems from which the reductions start.

Vertices, variables and colours are numbered from 0.
"""

import math
import operator
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Protocol, TypeAlias, TypeVar

from pacspec.core.errors import DataError, TooLargeError, quoted
from pacspec.core.numerics.exact import whole
from pacspec.core.statements.definition import definition
from pacspec.sources import NOTES

__all__ = ["CNF", "Clause", "Colouring", "Graph", "NPProblem", "Satisfiability"]

T = TypeVar("T")
Instance_contra = TypeVar("Instance_contra", contravariant=True)
Witness_contra = TypeVar("Witness_contra", contravariant=True)

Clause: TypeAlias = tuple[tuple[int, bool], ...]
"""The OR of some literals, each a variable's index and the value that satisfies it."""

MAX_SIZE = 10**6
"""The most vertices, edges, variables or features."""
MAX_COLOURS = 100


@definition(NOTES.at("Definition 10"), known_as="NP")
class NPProblem(Protocol[Instance_contra, Witness_contra]):
    """A decision problem is in NP if a polynomial-time verifier accepts some certificate of
    polynomial size for each yes-instance, and accepts none for a no-instance.

    `verifies` is that verifier. Its running time is not checked.
    """

    def verifies(self, instance: Instance_contra, certificate: Witness_contra, /) -> bool:
        """Whether the certificate shows the instance to be a yes, decided in polynomial time."""
        ...


def limited(things: str, count: int, most: int = MAX_SIZE) -> int:
    if count > most:
        raise TooLargeError(f"There may be at most {most:,} {things}. This is over that limit.")
    return count


def checked(name: str, value: object, kind: type) -> None:
    if not isinstance(value, kind):
        raise DataError(f"{name} must be a {kind.__name__}, but it is {quoted(value)}.")


def items(name: str, values: Iterable[T]) -> Iterator[T]:
    try:
        return iter(values)
    except TypeError:
        raise DataError(f"{name} must be a list, but it is {quoted(values)}.") from None


def pairs(name: str, values: Any) -> Iterator[tuple[Any, Any]]:
    for value in items(name, values):
        try:
            first, second = value
        except (TypeError, ValueError):
            raise DataError(f"{name} must be a list of pairs, but holds {quoted(value)}.") from None
        yield first, second


def literals(name: str, values: Iterable[tuple[int, bool]], variables: int) -> Clause:
    def literal(index: int, value: bool) -> tuple[int, bool]:
        if not _is_below(value, 2):
            raise DataError(f"A literal's value must be True or False, not {quoted(value)}.")
        return whole("A variable", index, below=variables), bool(value)

    return tuple(literal(*each) for each in pairs(name, values))


def check_length(x: object, features: int) -> None:
    if (length := operator.length_hint(x)) != features:
        raise DataError(f"A point has {length} features where {features} are needed.")


def _is_below(value: object, below: int) -> bool:
    try:
        return value in range(below)
    except (TypeError, ValueError):
        return False


def _is_list_below(certificate: Any, length: int, below: int) -> bool:
    try:
        is_whole = len(certificate) == length
        return is_whole and all(_is_below(certificate[i], below) for i in range(length))
    except (TypeError, LookupError):
        return False


@dataclass(frozen=True, init=False)
class Graph:
    """An undirected graph. An edge given twice counts once; a loop leaves it with no colouring.

    >>> Graph(3, [(1, 0), (0, 1), (1, 2)])
    Graph(vertices=3, edges=((0, 1), (1, 2)))
    """

    vertices: int
    edges: tuple[tuple[int, int], ...]

    def __init__(self, vertices: int, edges: Iterable[tuple[int, int]]) -> None:
        count = limited("vertices", whole("vertices", vertices, least=1))
        distinct = set()
        for edge in pairs("edges", edges):
            distinct.add(tuple(sorted(whole("A vertex", i, below=count) for i in edge)))
            limited("edges", len(distinct))
        object.__setattr__(self, "vertices", count)
        object.__setattr__(self, "edges", tuple(sorted(distinct)))

    @classmethod
    def complete(cls, vertices: int) -> "Graph":
        vertices = whole("vertices", vertices, least=1)
        limited("edges", math.comb(vertices, 2))
        return cls(vertices, combinations(range(vertices), 2))


@dataclass(frozen=True, init=False)
class CNF:
    """The AND of some clauses. As a concept, it accepts the assignments that satisfy it.

    >>> CNF(2, [[(0, True), (1, False)], [(1, True)]])((1, 1))
    True
    """

    variables: int
    clauses: tuple[Clause, ...]

    def __init__(self, variables: int, clauses: Iterable[Iterable[tuple[int, bool]]]) -> None:
        count = limited("variables", whole("variables", variables))
        plain = (literals("A clause", each, count) for each in items("clauses", clauses))
        object.__setattr__(self, "variables", count)
        object.__setattr__(self, "clauses", tuple(plain))

    def __call__(self, x: Sequence[int]) -> bool:
        check_length(x, self.variables)
        return all(any(x[index] == value for index, value in clause) for clause in self.clauses)


@dataclass(frozen=True)
class Satisfiability:
    """Has a CNF a satisfying assignment? With at most three literals in a clause, this is 3SAT."""

    def verifies(self, formula: CNF, assignment: Sequence[bool], /) -> bool:
        checked("The instance", formula, CNF)
        return _is_list_below(assignment, formula.variables, 2) and formula(assignment)


@dataclass(frozen=True)
class Colouring:
    """Can each vertex get one of these colours, so that no edge has ends of one colour?"""

    colours: int = 3

    def __post_init__(self) -> None:
        object.__setattr__(
            self, "colours", whole("colours", self.colours, 1, below=MAX_COLOURS + 1)
        )

    def verifies(self, graph: Graph, colouring: Sequence[int], /) -> bool:
        checked("The instance", graph, Graph)
        is_colouring = _is_list_below(colouring, graph.vertices, self.colours)
        return is_colouring and all(colouring[i] != colouring[j] for i, j in graph.edges)
