"""Learning as a decision problem: does some member of a class label these examples correctly?

A verifier reads a certificate's numbers and never calls it, since a subclass could answer as it
liked. A certificate of any other type or size is rejected.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from pacspec.core.errors import DataError, quoted
from pacspec.core.numerics.exact import entry, whole
from pacspec.halfspaces import Halfspace, Vector
from pacspec.learning import sign
from pacspec.networks import Architecture, Network
from pacspec.problems import (
    MAX_COLOURS,
    check_length,
    checked,
    items,
    limited,
    literals,
    pairs,
)

__all__ = [
    "DNF",
    "DNFConsistency",
    "Dataset",
    "HalfspaceConsistency",
    "Intersection",
    "NetworkConsistency",
]

Exact: TypeAlias = int | Fraction
Examples: TypeAlias = Iterable[tuple[Vector, bool]]


def _exact(value: Any, name: str = "A point") -> Exact:
    if type(value) is int:
        return value
    number = entry(value, name)
    return number.numerator if number.denominator == 1 else number


def _label(value: Any) -> bool:
    try:
        return sign(value) > 0
    except ValueError:  # Comparing an array with a number raises this.
        raise DataError(f"A label must be True, False, 1, 0 or -1, not {quoted(value)}.") from None


class Row(NamedTuple):
    entries: Mapping[int, Exact]
    """The features that differ from the data set's `fill`."""
    label: bool


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """One or more examples, held sparsely so that a reduction's image is no larger than its source.

    Make one with `of`. Iteration gives plain points with their labels.

    >>> list(Dataset.of([((1, 0), True), ((0.5, 1), -1)]))
    [((1, 0), True), ((Fraction(1, 2), 1), False)]
    """

    features: int
    rows: tuple[Row, ...]
    fill: int = 0

    @classmethod
    def of(cls, examples: Examples) -> "Dataset":
        if isinstance(examples, Dataset):
            return examples
        listed = [
            ([_exact(each) for each in items("A point", x)], _label(y))
            for x, y in pairs("The examples", examples)
        ]
        if not listed or not listed[0][0]:
            raise DataError("One or more examples are needed, with one or more features.")
        features = limited("features", len(listed[0][0]))
        fill = int(sum(x.count(1) - x.count(0) for x, _ in listed) > 0)
        for x, _ in listed:
            check_length(x, features)
        rows = (Row({i: v for i, v in enumerate(x) if v != fill}, y) for x, y in listed)
        return cls(features, tuple(rows), fill)

    def point(self, row: Row) -> tuple[Exact, ...]:
        x: list[Exact] = [self.fill] * self.features
        for index, value in row.entries.items():
            x[index] = value
        return tuple(x)

    def scores(self, weights: Vector, bias: float | Fraction) -> list[Exact]:
        """<weights, x> + bias for each example."""
        w = [_exact(each, "The weights") for each in weights]
        base = _exact(bias, "The bias") + self.fill * sum(w)
        return [base + sum(w[i] * (v - self.fill) for i, v in x.items()) for x, _ in self.rows]

    @property
    def labels(self) -> list[bool]:
        return [row.label for row in self.rows]

    def __iter__(self) -> Iterator[tuple[tuple[Exact, ...], bool]]:
        return ((self.point(row), row.label) for row in self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"<{len(self)} examples of {self.features} features>"


def boolean(examples: Examples) -> Dataset:
    """The examples, whose features must all be 0 or 1."""
    data = Dataset.of(examples)
    for position, row in enumerate(data.rows):
        if any(value != 1 - data.fill for value in row.entries.values()):
            raise DataError(f"Features must be 0 or 1, but those of example {position} are not.")
    return data


@dataclass(frozen=True, init=False)
class DNF:
    """The OR of some terms. A term is the AND of literals, each an index and its required value.

    >>> DNF(2, [[(0, True), (1, False)], [(1, True)]])((1, 0))
    True
    """

    variables: int
    terms: tuple[tuple[tuple[int, bool], ...], ...]

    def __init__(self, variables: int, terms: Iterable[Iterable[tuple[int, bool]]]) -> None:
        count = limited("variables", whole("variables", variables))
        plain = (sorted(set(literals("A term", each, count))) for each in items("terms", terms))
        object.__setattr__(self, "variables", count)
        object.__setattr__(self, "terms", tuple(map(tuple, plain)))

    def __call__(self, x: Sequence[int]) -> bool:
        check_length(x, self.variables)
        return any(all(x[index] == value for index, value in term) for term in self.terms)


@dataclass(frozen=True, init=False)
class Intersection:
    """The points that lie in every one of some halfspaces."""

    halfspaces: tuple[Halfspace, ...]

    def __init__(self, halfspaces: Iterable[Halfspace]) -> None:
        plain = []
        for each in items("halfspaces", halfspaces):
            checked("Each member", each, Halfspace)
            weights = (entry(w, "The weights") for w in items("The weights", each.weights))
            plain.append(Halfspace(tuple(weights), entry(each.bias, "The bias")))
        object.__setattr__(self, "halfspaces", tuple(plain))

    def __call__(self, x: Vector) -> bool:
        return all(halfspace(x) for halfspace in self.halfspaces)


def accepted_by_term(term: Sequence[tuple[int, bool]], data: Dataset) -> list[bool]:
    """For each example, whether it falsifies none of the literals."""
    slopes = [0] * data.features
    for index, value in term:
        slopes[index] += -1 if value else 1
    return [falsified == 0 for falsified in data.scores(slopes, sum(v for _, v in term))]


def accepted_by_halfspace(weights: Vector, bias: float | Fraction, data: Dataset) -> list[bool]:
    return [score >= 0 for score in data.scores(weights, bias)]


@dataclass(frozen=True)
class DNFConsistency:
    """Is some DNF of at most this many terms consistent with the examples?"""

    terms: int = 3

    def __post_init__(self) -> None:
        object.__setattr__(self, "terms", whole("terms", self.terms, 1, below=MAX_COLOURS + 1))

    def verifies(self, examples: Examples, formula: DNF, /) -> bool:
        data = boolean(examples)
        if type(formula) is not DNF or formula.variables != data.features:
            return False
        if len(formula.terms) > self.terms:
            return False
        votes = [accepted_by_term(term, data) for term in formula.terms]
        return all(y == any(each) for y, *each in zip(data.labels, *votes, strict=True))


@dataclass(frozen=True)
class HalfspaceConsistency:
    """Is some intersection of at most this many halfspaces consistent with the examples?"""

    halfspaces: int = 3

    def __post_init__(self) -> None:
        object.__setattr__(
            self, "halfspaces", whole("halfspaces", self.halfspaces, 1, below=MAX_COLOURS + 1)
        )

    def verifies(self, examples: Examples, region: Intersection, /) -> bool:
        data = Dataset.of(examples)
        if type(region) is not Intersection or len(region.halfspaces) > self.halfspaces:
            return False
        if any(len(each.weights) != data.features for each in region.halfspaces):
            return False
        votes = [accepted_by_halfspace(h.weights, h.bias, data) for h in region.halfspaces]
        return all(y == all(each) for y, *each in zip(data.labels, *votes, strict=True))


@dataclass(frozen=True)
class NetworkConsistency:
    """Is some sign network of depth 2, with at most this many hidden units and any weights in both
    layers, consistent with the examples?"""

    hidden_units: int = 3

    def __post_init__(self) -> None:
        object.__setattr__(
            self, "hidden_units", whole("hidden_units", self.hidden_units, 1, below=MAX_COLOURS + 1)
        )

    def verifies(self, examples: Examples, network: Network, /) -> bool:
        data = Dataset.of(examples)
        if type(network) is not Network or not self._admits(network.architecture, data.features):
            return False
        votes = [accepted_by_halfspace(w, b, data) for w, b in zip(*network.rows(0), strict=True)]
        (weights,), (bias,) = network.rows(1)

        @cache
        def output(fired: tuple[bool, ...]) -> bool:
            return sum(v * sign(h) for v, h in zip(weights, fired, strict=True)) + bias >= 0

        return list(map(output, zip(*votes, strict=True))) == data.labels

    def _admits(self, graph: Architecture, features: int) -> bool:
        return (
            [layer.activation for layer in graph.layers] == ["sign", "sign"]
            and (graph.inputs, graph.outputs) == (features, 1)
            and graph.units - 1 <= self.hidden_units
        )
