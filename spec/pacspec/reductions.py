"""Reductions from satisfiability down to the training of a network, with witnesses both ways.

    CNF -> 3-colouring -> 4-colouring -> ...
    k-colouring -> k-term DNF
    k-colouring -> k halfspaces -> k hidden units

The statements about them are in `hardness` and `dnf`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, Generic, TypeAlias, TypeVar

from pacspec.consistency import (
    DNF,
    Dataset,
    DNFConsistency,
    Exact,
    Examples,
    HalfspaceConsistency,
    Intersection,
    NetworkConsistency,
    Row,
    accepted_by_halfspace,
    accepted_by_term,
)
from pacspec.core.errors import DataError
from pacspec.core.statements.definition import definition
from pacspec.halfspaces import Halfspace
from pacspec.networks import Network
from pacspec.problems import CNF, Colouring, Graph, NPProblem, Satisfiability, checked, limited
from pacspec.sources import NOTES

__all__ = [
    "ColouringToDNF",
    "ColouringToHalfspaces",
    "ColouringToNetwork",
    "HalfspacesToNetwork",
    "OneMoreColour",
    "Reduction",
    "SatisfiabilityToColouring",
]

A = TypeVar("A")
V = TypeVar("V")
B = TypeVar("B")
W = TypeVar("W")
C = TypeVar("C")
X = TypeVar("X")
Colours: TypeAlias = Sequence[int]

_MAX_MOVED = 10**7


@definition(NOTES.at("as Definition 12 uses it"), known_as="A polynomial-time reduction")
class Reduction(ABC, Generic[A, V, B, W]):
    """A reduction is a polynomial-time map from the instances of one decision problem to those of
    another, which takes each yes to a yes and each no to a no.

    It maps instances A, with witnesses V, to instances B, with witnesses W, and its two maps of
    witnesses show that it keeps the answer. A subclass gives `source`, `target`, `image`, and
    `_forward` and `_back`, which receive only witnesses that have been verified.
    """

    source: NPProblem[A, V]
    target: NPProblem[B, W]

    @abstractmethod
    def image(self, instance: A, /) -> B: ...

    @abstractmethod
    def _forward(self, instance: A, witness: V, /) -> W: ...

    @abstractmethod
    def _back(self, instance: A, witness: W, /) -> V: ...

    def forward(self, instance: A, witness: V, /) -> W:
        """A witness for the image, from one for the instance."""
        if not self.source.verifies(instance, witness):
            raise DataError(f"The witness does not solve this instance of {self.source}.")
        return self._forward(instance, witness)

    def back(self, instance: A, witness: W, /) -> V:
        """A witness for the instance, from any one for its image."""
        if not self.target.verifies(self.image(instance), witness):
            raise DataError(f"The witness does not solve the reduced instance of {self.target}.")
        return self._back(instance, witness)

    def then(self, second: "Reduction[B, W, C, X]", /) -> "Reduction[A, V, C, X]":
        """This reduction, followed by one that starts where it ends."""
        checked("The next step", second, Reduction)
        if self.target != second.source:
            raise DataError(
                f"{self} cannot be followed by {second}: the first ends at {self.target}, "
                f"and the second starts from {second.source}."
            )
        return _Chain(self, second)

    def __repr__(self) -> str:
        return f"<reduction from {self.source} to {self.target}>"


class _Chain(Reduction[A, V, C, X]):
    def __init__(self, first: Reduction[A, V, Any, Any], second: Reduction[Any, Any, C, X]) -> None:
        self._first, self._second = first, second
        self.source, self.target = first.source, second.target

    def image(self, instance: A, /) -> C:
        return self._second.image(self._first.image(instance))

    def _forward(self, instance: A, witness: V, /) -> X:
        between = self._first._forward(instance, witness)
        return self._second._forward(self._first.image(instance), between)

    def _back(self, instance: A, witness: X, /) -> V:
        between = self._second._back(self._first.image(instance), witness)
        return self._first._back(instance, between)


_TRUE, _FALSE, _BASE = range(3)
"""The first three vertices, and their colours in a forward witness."""


def _vertex(index: int, value: bool) -> int:
    return 3 + 2 * index + (not value)


class SatisfiabilityToColouring(Reduction[CNF, Sequence[bool], Graph, Colours]):
    """A triangle T, F, B; a triangle x, not x, B for each variable; a chain of OR gates for each
    clause, whose last output is joined to F and B. A short clause is padded with F."""

    source, target = Satisfiability(), Colouring(3)

    def image(self, formula: CNF, /) -> Graph:
        checked("The instance", formula, CNF)
        gates = sum(max(len(clause), 3) - 1 for clause in formula.clauses)
        size = 3 + 3 * formula.variables + 5 * gates + 2 * len(formula.clauses)
        limited("edges in the graph of a formula", size)
        edges = [(_TRUE, _FALSE), (_TRUE, _BASE), (_FALSE, _BASE)]
        for index in range(formula.variables):
            x, not_x = _vertex(index, True), _vertex(index, False)
            edges += [(x, not_x), (x, _BASE), (not_x, _BASE)]
        for a, b, p, is_last in self._gates(formula):
            q, output = p + 1, p + 2
            edges += [(a, p), (b, q), (p, q), (p, output), (q, output)]
            if is_last:
                edges += [(output, _FALSE), (output, _BASE)]
        return Graph(3 + 2 * formula.variables + 3 * gates, edges)

    def _gates(self, formula: CNF) -> Iterator[tuple[int, int, int, bool]]:
        """Each gate's two inputs, the first of its three vertices, and whether it ends a clause."""
        p = 3 + 2 * formula.variables
        for clause in formula.clauses:
            a, *others = [_vertex(*literal) for literal in clause] + [_FALSE] * (3 - len(clause))
            for count, b in enumerate(others, 1):
                yield a, b, p, count == len(others)
                a, p = p + 2, p + 3

    def _forward(self, formula: CNF, assignment: Sequence[bool], /) -> Colours:
        colours = [_TRUE, _FALSE, _BASE]
        for index in range(formula.variables):
            colours += [_TRUE, _FALSE] if assignment[index] else [_FALSE, _TRUE]
        for a, b, _, _ in self._gates(formula):
            if colours[a] == _TRUE:
                colours += [_FALSE, _BASE, _TRUE]
            elif colours[b] == _TRUE:
                colours += [_BASE, _FALSE, _TRUE]
            else:
                colours += [_TRUE, _BASE, _FALSE]
        return tuple(colours)

    def _back(self, formula: CNF, colours: Colours, /) -> Sequence[bool]:
        own = (colours[_vertex(index, True)] for index in range(formula.variables))
        return tuple(bool(colour == colours[_TRUE]) for colour in own)


class OneMoreColour(Reduction[Graph, Colours, Graph, Colours]):
    """From k colours to k + 1: a new last vertex, joined to all, keeps one colour to itself."""

    def __init__(self, colours: int = 3) -> None:
        self._k = colours = Colouring(colours).colours
        self.source, self.target = Colouring(colours), Colouring(colours + 1)

    def image(self, graph: Graph, /) -> Graph:
        checked("The instance", graph, Graph)
        apex = graph.vertices
        return Graph(apex + 1, [*graph.edges, *((i, apex) for i in range(apex))])

    def _forward(self, graph: Graph, colours: Colours, /) -> Colours:
        return (*(int(colours[i]) for i in range(graph.vertices)), self._k)

    def _back(self, graph: Graph, colours: Colours, /) -> Colours:
        own, spare = (colours[i] for i in range(graph.vertices)), colours[graph.vertices]
        return tuple(int(spare if colour == self._k else colour) for colour in own)


def _first(votes: Sequence[Sequence[bool]], wanted: bool, graph: Graph) -> Colours:
    """For each vertex, the first voter that gives its example this answer."""
    return tuple([each[i] for each in votes].index(wanted) for i in range(graph.vertices))


class ColouringToDNF(Reduction[Graph, Colours, Dataset, DNF]):
    """A positive for each vertex, all ones but i, and a negative for each edge, all but i and j.

    Term c is the AND of x_i over the vertices of other colours. A vertex takes the colour of the
    first term that accepts its example.
    """

    def __init__(self, colours: int = 3) -> None:
        self.source, self.target = Colouring(colours), DNFConsistency(colours)
        self._k = self.target.terms

    def image(self, graph: Graph, /) -> Dataset:
        checked("The instance", graph, Graph)
        positives = [Row({i: 0}, True) for i in range(graph.vertices)]
        negatives = [Row({i: 0, j: 0}, False) for i, j in graph.edges]
        return Dataset(graph.vertices, (*positives, *negatives), fill=1)

    def _forward(self, graph: Graph, colours: Colours, /) -> DNF:
        vertices = range(graph.vertices)
        terms = ([(i, True) for i in vertices if colours[i] != c] for c in range(self._k))
        return DNF(graph.vertices, terms)

    def _back(self, graph: Graph, formula: DNF, /) -> Colours:
        data = self.image(graph)
        return _first([accepted_by_term(term, data) for term in formula.terms], True, graph)


class ColouringToHalfspaces(Reduction[Graph, Colours, Dataset, Intersection]):
    """A negative 2 e_i for each vertex, and a positive e_i + e_j for each edge.

    Halfspace t is 3 - 2 (the sum of x_i over colour t) >= 0. A vertex takes the colour of the first
    halfspace that rejects it: one that rejected both ends of an edge would reject their midpoint.
    """

    def __init__(self, colours: int = 3) -> None:
        self.source, self.target = Colouring(colours), HalfspaceConsistency(colours)
        self._k = self.target.halfspaces

    def image(self, graph: Graph, /) -> Dataset:
        checked("The instance", graph, Graph)
        negatives = [Row({i: 2}, False) for i in range(graph.vertices)]
        positives = [Row({i: 1, j: 1} if i != j else {i: 2}, True) for i, j in graph.edges]
        return Dataset(graph.vertices, (*negatives, *positives))

    def _forward(self, graph: Graph, colours: Colours, /) -> Intersection:
        def weights(t: int) -> tuple[Fraction, ...]:
            return tuple(Fraction(-2 if colours[i] == t else 0) for i in range(graph.vertices))

        return Intersection(Halfspace(weights(t), Fraction(3)) for t in range(self._k))

    def _back(self, graph: Graph, region: Intersection, /) -> Colours:
        data = self.image(graph)
        votes = [accepted_by_halfspace(each.weights, each.bias, data) for each in region.halfspaces]
        return _first(votes, False, graph)


def pins(hidden_units: int) -> list[tuple[tuple[int, int], bool]]:
    """Examples (a, b) in groups of four. Group t zigzags across the tangent of b = a**2 at 10t."""
    return [
        ((10 * t + j, 100 * t**2 + 20 * t * j + (-1) ** j), j % 2 == 0)
        for t in range(hidden_units)
        for j in range(4)
    ]


class _Pinning(Reduction[Examples, Intersection, Dataset, Network]):
    """Append (a, b) = (0, 1) to each example, and add the pins with zeros elsewhere.

    The first pin is then a positive at the origin. So this keeps only those yeses that have a
    witness with the origin strictly inside, and `_forward` needs such a witness.
    """

    def __init__(self, hidden_units: int) -> None:
        self.target = NetworkConsistency(hidden_units)
        self._k = self.target.hidden_units
        self.source = HalfspaceConsistency(hidden_units)

    def image(self, examples: Examples, /) -> Dataset:
        data = Dataset.of(examples)
        d = data.features
        rows = [Row({**x, d + 1: 1}, y) for x, y in data.rows]
        rows += [Row({d: a, d + 1: b} if a else {d + 1: b}, y) for (a, b), y in pins(self._k)]
        return Dataset(d + 2, tuple(rows))

    def _forward(self, examples: Examples, region: Intersection, /) -> Network:
        everything = Halfspace((Fraction(0),) * Dataset.of(examples).features, Fraction(1))
        rows, biases = [], []
        for t, each in enumerate([*region.halfspaces, *[everything] * self._k][: self._k]):
            # The tangent b - 20ta + 100t**2 is 1 + 100t**2 at (0, 1), and stands in for the bias.
            scaled = [(1 + 100 * t**2) * w for w in each.weights]
            rows.append([*scaled, -20 * t * each.bias, each.bias])
            biases.append(100 * t**2 * each.bias)
        return Network.dense((rows, biases), ([[1] * self._k], [1 - self._k]))

    def _back(self, examples: Examples, network: Network, /) -> Intersection:
        data, halfspaces = Dataset.of(examples), []
        (outgoing,), _ = network.rows(1)
        for v, (*weights, _, at_b), bias in zip(outgoing, *network.rows(0), strict=True):
            side = Halfspace(tuple(weights), at_b + bias)
            halfspaces.append(side if v > 0 else _opposite(side, data))
        return Intersection(halfspaces)


def _slack(halfspace: Halfspace, data: Dataset) -> Fraction:
    """Raising the bias by this moves no example across the boundary, and leaves none on it."""
    scores = data.scores(halfspace.weights, halfspace.bias)
    return Fraction(min((-score for score in scores if score < 0), default=2), 2)


def _opposite(halfspace: Halfspace, data: Dataset) -> Halfspace:
    bias = halfspace.bias + _slack(halfspace, data)
    return Halfspace(tuple(-w for w in halfspace.weights), -bias)


class _Centring(Reduction[Examples, Intersection, Dataset, Intersection]):
    """Move the examples so that some witness, if there is any, has the origin strictly inside."""

    def __init__(self, halfspaces: int) -> None:
        self.source = self.target = HalfspaceConsistency(halfspaces)

    def _centre(self, data: Dataset) -> Sequence[Exact]:
        """A positive example, or else a point beyond them all in the first feature."""
        if any(data.labels):
            return data.point(data.rows[data.labels.index(True)])
        return (1 + max(x[0] for x, _ in data), *[0] * (data.features - 1))

    def image(self, examples: Examples, /) -> Dataset:
        data = Dataset.of(examples)
        limited("cells in examples that are moved", len(data) * data.features, _MAX_MOVED)
        centre = self._centre(data)
        rows = (
            Row({i: v - c for i, (v, c) in enumerate(zip(x, centre, strict=True)) if v != c}, y)
            for x, y in data
        )
        return Dataset(data.features, tuple(rows))

    def _forward(self, examples: Examples, region: Intersection, /) -> Intersection:
        data = Dataset.of(examples)
        if not any(data.labels):
            first = tuple(Fraction(i == 0) for i in range(data.features))
            return Intersection([Halfspace(first, Fraction(1, 2))])
        centre = self._centre(data)
        return Intersection(
            Halfspace(each.weights, each.score(centre) + _slack(each, data))
            for each in region.halfspaces
        )

    def _back(self, examples: Examples, region: Intersection, /) -> Intersection:
        origin = [-c for c in self._centre(Dataset.of(examples))]
        return Intersection(Halfspace(h.weights, h.score(origin)) for h in region.halfspaces)


class HalfspacesToNetwork(_Chain[Examples, Intersection, Dataset, Network]):
    """For any examples: move a positive one to the origin, and pin the output to be an AND."""

    def __init__(self, hidden_units: int = 3) -> None:
        super().__init__(_Centring(hidden_units), _Pinning(hidden_units))


class ColouringToNetwork(_Chain[Graph, Colours, Dataset, Network]):
    """`ColouringToHalfspaces`, pinned as it stands: its halfspaces hold the origin already.

    Unit t is sign(3(b - 20ta + 100t**2) - 2(1 + 100t**2) (the sum of x_i over colour t)). A vertex
    takes the colour of the first unit whose output, times its outgoing weight, is negative.
    """

    def __init__(self, colours: int = 3) -> None:
        super().__init__(ColouringToHalfspaces(colours), _Pinning(colours))
