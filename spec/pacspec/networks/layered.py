"""A network, plainly and exactly: layers of units, any edges between adjacent layers, and weights.

An edge names its weight by a number, so edges may share one, and convolution is a special case.
`networks` exports these names, beside the statements about them.
"""

import operator
from collections.abc import Callable, Iterable, Sequence, Sized
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice, pairwise, product
from numbers import Real
from typing import Any, Literal, TypeAlias, TypeVar

import sympy
from flint import arb

from pacspec.core.errors import ArgumentError, DataError, TooLargeError, quoted
from pacspec.core.expressions import Expression
from pacspec.core.numerics.exact import entry, whole

__all__ = ["Activation", "Architecture", "Layer", "Network", "Numbers", "Unit"]

Activation: TypeAlias = Literal["sign", "sigmoid", "tanh", "relu", "identity"]
Numbers: TypeAlias = Sequence[int | float | Fraction]
"""A float among them means its binary value."""
T = TypeVar("T")


def _sigmoid(z: Any) -> Any:
    return 1 / (1 + ((-z).exp() if isinstance(z, arb) else sympy.exp(-z)))


def _relu(z: Any) -> Any:
    # Sympy is slow to find that it cannot tell the sign of a term.
    is_unknown = getattr(z, "free_symbols", None)
    return sympy.Max(0, z, evaluate=False) if is_unknown else (z + abs(z)) / 2


ACTIVATIONS: dict[str, Callable[[Any], Any]] = {
    "sign": lambda z: 1 if z >= 0 else -1,
    "sigmoid": _sigmoid,
    "tanh": lambda z: 2 * _sigmoid(2 * z) - 1,
    "relu": _relu,
    "identity": lambda z: z,
}
MAX_UNITS = 10**6
MAX_EDGES = 10**8


def checked(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise ArgumentError(
            f"An instance of {kind.__name__} is needed, not of {type(value).__name__}."
        )
    return value


def length(name: str, values: Sized) -> int:
    """The length of what must be a list, tuple or array."""
    try:
        return len(values)
    except TypeError:
        raise ArgumentError(f"{name} must be a list, not {type(values).__name__}.") from None
    except OverflowError:
        raise TooLargeError(f"{name} is too long to count.") from None


def _first(name: str, values: Iterable[T], most: int) -> tuple[T, ...]:
    """The first `most` + 1 values: enough to tell whether there are more than `most`."""
    try:
        each = iter(values)
    except TypeError:
        raise ArgumentError(f"{name} must be a list, not {type(values).__name__}.") from None
    return tuple(islice(each, most + 1))


def _check_size(units: int, edges: int) -> None:
    if units > MAX_UNITS or edges > MAX_EDGES:
        raise TooLargeError(
            f"A layer may have at most {MAX_UNITS:,} units and {MAX_EDGES:,} edges."
        )


def _extremes(numbers: Sequence[int]) -> Sequence[int]:
    """The least and the greatest, if there are any."""
    ends = [*numbers[:1], *numbers[-1:]] if isinstance(numbers, range) else numbers
    return [min(ends), max(ends)] if ends else []


def _indices(numbers: Sequence[int]) -> Sequence[int]:
    if isinstance(numbers, Sized):
        _check_size(1, length("A list of sources or weights", numbers))
        with suppress(TypeError):
            return numbers if isinstance(numbers, range) else tuple(map(operator.index, numbers))
    raise DataError(
        f"A unit's sources and weights must be lists of whole numbers, not {quoted(numbers)}."
    )


@dataclass(frozen=True)
class Unit:
    """Its edge i comes from output `sources[i]` of the layer before, and has the weight numbered
    `weights[i]` in the unit's own layer. Its bias is the weight numbered `bias`."""

    sources: Sequence[int]
    weights: Sequence[int]
    bias: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "sources", _indices(self.sources))
        object.__setattr__(self, "weights", _indices(self.weights))
        object.__setattr__(self, "bias", _indices([self.bias])[0])
        if len(self.sources) != len(self.weights):
            raise DataError("A unit must name one weight for each of its sources.")

    def score(self, weights: Sequence[Expression], x: Sequence[Expression]) -> Expression:
        edges = zip(self.sources, self.weights, strict=True)
        return sum((weights[w] * x[source] for source, w in edges), weights[self.bias])


@dataclass(frozen=True, repr=False)
class Layer:
    """Units that read the same `inputs` numbers, and have one activation."""

    inputs: int
    units: tuple[Unit, ...]
    activation: Activation = "sign"

    def __post_init__(self) -> None:
        object.__setattr__(self, "inputs", whole("inputs", self.inputs, 1))
        object.__setattr__(self, "units", _first("units", self.units, MAX_UNITS))
        if not self.units or not all(isinstance(unit, Unit) for unit in self.units):
            raise DataError("A layer needs one or more Units.")
        _check_size(len(self.units), self.edges)
        if not isinstance(self.activation, str) or self.activation not in ACTIVATIONS:
            raise DataError(
                f"activation must be one of {', '.join(ACTIVATIONS)}, "
                f"but it is {quoted(self.activation)}."
            )
        most = self.edges + len(self.units)
        for i, unit in enumerate(self.units):
            if not all(0 <= source < self.inputs for source in _extremes(unit.sources)):
                raise DataError(f"The sources of unit {i} must lie from 0 to {self.inputs - 1}.")
            if not all(0 <= w < most for w in [unit.bias, *_extremes(unit.weights)]):
                raise DataError(f"The weights of unit {i} must be numbered from 0 to {most - 1}.")

    @classmethod
    def dense(cls, inputs: int, units: int, activation: Activation = "sign") -> "Layer":
        """Every unit reads every input."""
        inputs, units = whole("inputs", inputs, 1), whole("units", units, 1)
        _check_size(units, units * inputs)
        return cls.sparse(inputs, [range(inputs)] * units, activation)

    @classmethod
    def sparse(
        cls, inputs: int, sources: Iterable[Sequence[int]], activation: Activation = "sign"
    ) -> "Layer":
        """A unit for each list of sources. Weights go unit by unit: its edges, then its bias."""
        lists, units, first = _first("sources", sources, MAX_UNITS), [], 0
        _check_size(len(lists), sum(length("A unit's sources", each) for each in lists))
        for each in map(_indices, lists):
            bias = first + len(each)
            units.append(Unit(each, range(first, bias), bias))
            first = bias + 1
        return cls(inputs, tuple(units), activation)

    @classmethod
    def convolution(
        cls,
        shape: tuple[int, int, int],
        *,
        filters: int,
        size: int,
        stride: int = 1,
        activation: Activation = "sign",
    ) -> "Layer":
        """A unit for each filter at each size-by-size window that lies wholly within an image.

        The image has the shape (height, width, channels) and is flattened in that order, as are the
        units, with a channel for each filter. Weights go filter by filter, each ending in its bias.
        """
        if length("shape", shape) != 3:
            raise DataError(f"shape must be (height, width, channels), but it is {quoted(shape)}.")
        height, width, channels = (whole("Each entry of shape", each, 1) for each in shape)
        filters, size = whole("filters", filters, 1), whole("size", size, 1)
        stride, edges = whole("stride", stride, 1), size * size * channels
        if size > min(height, width):
            raise DataError(f"A window of size {quoted(size)} does not fit in {height} by {width}.")
        count = ((height - size) // stride + 1) * ((width - size) // stride + 1) * filters
        _check_size(count, count * edges)
        units: list[Unit] = []
        for top, left in product(*(range(0, side - size + 1, stride) for side in (height, width))):
            starts = [((top + row) * width + left) * channels for row in range(size)]
            window = tuple(i for start in starts for i in range(start, start + size * channels))
            biases = range(edges, filters * (edges + 1), edges + 1)
            units += [Unit(window, range(bias - edges, bias), bias) for bias in biases]
        return cls(height * width * channels, tuple(units), activation)

    @cached_property
    def weights(self) -> int:
        """How many weights it has, biases included. One that is shared counts once."""
        return 1 + max(max([unit.bias, *_extremes(unit.weights)]) for unit in self.units)

    @property
    def edges(self) -> int:
        return sum(len(unit.sources) for unit in self.units)

    def __repr__(self) -> str:
        return f"<layer from {self.inputs} inputs to {len(self.units)} {self.activation} units>"


@dataclass(frozen=True, init=False)
class Architecture:
    """A layered graph. Its weights are those of its layers, one layer after another."""

    layers: tuple[Layer, ...]

    def __init__(self, *layers: Layer) -> None:
        if not layers or not all(isinstance(layer, Layer) for layer in layers):
            raise DataError("An architecture needs one or more Layers, each as an argument.")
        for i, (before, after) in enumerate(pairwise(layers)):
            if len(before.units) != after.inputs:
                raise DataError(
                    f"Layer {i} has {len(before.units)} units, "
                    f"but layer {i + 1} reads {after.inputs} inputs."
                )
        object.__setattr__(self, "layers", layers)

    @classmethod
    def dense(
        cls, *widths: int, activation: Activation = "sign", output: Activation | None = None
    ) -> "Architecture":
        """Dense layers, from the number of inputs to that of outputs. The last layer has the
        activation `output`, if that is given."""
        kinds = [activation] * (len(widths) - 2) + [activation if output is None else output]
        pairs = zip(pairwise(widths), kinds, strict=False)
        return cls(*(Layer.dense(*sizes, kind) for sizes, kind in pairs))

    @property
    def inputs(self) -> int:
        return self.layers[0].inputs

    @property
    def outputs(self) -> int:
        return len(self.layers[-1].units)

    @property
    def units(self) -> int:
        """The hidden and output units."""
        return sum(len(layer.units) for layer in self.layers)

    @property
    def edges(self) -> int:
        return sum(layer.edges for layer in self.layers)

    @property
    def weights(self) -> int:
        """How many weights it has, biases included. One that is shared counts once."""
        return sum(layer.weights for layer in self.layers)

    def evaluate(
        self, weights: Sequence[Expression], x: Sequence[Expression]
    ) -> list[tuple[Expression, ...]]:
        """Each layer's outputs, for weights and features that are rationals, terms or balls."""
        self._check_point(x)
        if length("weights", weights) != self.weights:
            raise DataError(f"{self.weights} weights are needed, not {len(weights)}.")
        if not all(
            issubclass(kind, (Real, sympy.Expr, arb)) for kind in {*map(type, (*weights, *x))}
        ):
            raise DataError("Weights and features must be numbers, sympy's terms or Arb's balls.")
        values = [tuple(x)]
        for layer in self.layers:
            activate = ACTIVATIONS[layer.activation]
            values.append(tuple(activate(unit.score(weights, values[-1])) for unit in layer.units))
            weights = weights[layer.weights :]
        return values[1:]

    def _point(self, x: Numbers) -> list[Fraction]:
        """The features of a point that it can read, as rationals."""
        self._check_point(x)
        return [entry(each) for each in x]

    def _check_point(self, x: Sequence[Any]) -> None:
        if length("A point", x) != self.inputs:
            raise DataError(f"A point has {len(x)} features where {self.inputs} are needed.")


@dataclass(frozen=True, init=False)
class Network:
    """An architecture with rational weights. With one output it is a concept.

    >>> xor = Network.dense(([[1, 1], [-1, -1]], [-1, -1]), ([[-1, -1]], [-1]))
    >>> xor((1, -1)), xor.outputs((1, 1))
    (True, [(1, -1), (-1,)])
    """

    architecture: Architecture
    weights: tuple[Fraction, ...]

    def __init__(self, architecture: Architecture, weights: Iterable[float | Fraction]) -> None:
        needed = checked(architecture, Architecture).weights
        exact = tuple(entry(each, "The weights") for each in _first("weights", weights, needed))
        if len(exact) != needed:
            given = "more" if len(exact) > needed else len(exact)
            raise DataError(f"{needed} weights are needed, not {given}.")
        object.__setattr__(self, "architecture", architecture)
        object.__setattr__(self, "weights", exact)

    @classmethod
    def dense(
        cls, *layers: tuple[Sequence[Numbers], Numbers], activation: Activation = "sign"
    ) -> "Network":
        """From a pair for each layer: a row of weights for each unit, and a bias for each unit."""
        graph, weights = [], []
        for pair in layers:
            if length("A layer", pair) != 2:
                raise DataError("A layer must be a pair: its rows of weights, and its biases.")
            rows, biases = pair
            is_matched = length("The rows", rows) == length("The biases", biases)
            if not is_matched or len({length("A row", row) for row in rows}) != 1:
                raise DataError("A layer needs rows of one length, and one bias for each row.")
            graph.append(Layer.dense(len(rows[0]), len(rows), activation))
            weights += [w for row, bias in zip(rows, biases, strict=True) for w in (*row, bias)]
        return cls(Architecture(*graph), weights)

    def rows(self, layer: int) -> tuple[list[list[Fraction]], list[Fraction]]:
        """A layer's weights and biases in the form that `dense` takes. A missing edge is a 0."""
        layers = self.architecture.layers
        layer = whole("layer", layer, -len(layers), below=len(layers))
        own = self.weights[sum(each.weights for each in layers[:layer]) :]
        rows = [[Fraction(0)] * layers[layer].inputs for _ in layers[layer].units]
        for row, unit in zip(rows, layers[layer].units, strict=True):
            for source, w in zip(unit.sources, unit.weights, strict=True):
                row[source] += own[w]
        return rows, [own[unit.bias] for unit in layers[layer].units]

    def outputs(self, x: Numbers) -> list[tuple[Expression, ...]]:
        """Each layer's outputs, exactly: rationals, or sympy's numbers after a sigmoid or tanh."""
        return self.architecture.evaluate(self.weights, self.architecture._point(x))

    def __call__(self, x: Numbers) -> bool:
        """Whether the one output unit's score is at least 0, so that a sign unit gives +1."""
        if self.architecture.outputs != 1:
            raise DataError("Only a network with one output labels a point. Call .outputs(x).")
        last, point = self.architecture.layers[-1], self.architecture._point(x)
        before = [point, *self.architecture.evaluate(self.weights, point)][-2]
        return bool(last.units[0].score(self.weights[-last.weights :], before) >= 0)
