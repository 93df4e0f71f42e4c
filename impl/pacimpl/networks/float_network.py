"""A network in floats: its outputs, its loss, and its gradient by backpropagation."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from pacimpl import inputs
from pacimpl.input_types import Features
from pacimpl.inputs import Floats
from pacimpl.networks import loops
from pacimpl.networks.wiring import wire
from pacspec import DataError, TooLargeError
from pacspec.core.numerics.exact import Number
from pacspec.networks import Architecture, Loss, Network
from pacspec.networks.gradients import is_log_loss
from pacspec.networks.layered import checked

_SLICE = 10**8  # products between chances for Ctrl-C
_MOST_ROWS = 10**4
_MAX_WEIGHTS = 10**8


def _checked(architecture: Any) -> Architecture:
    graph = checked(architecture, Architecture)
    if graph.weights > _MAX_WEIGHTS:
        raise TooLargeError(
            f"The architecture has {graph.weights:,} weights, but the limit is {_MAX_WEIGHTS:,}."
        )
    return graph


def _finite(values: Floats) -> Floats:
    if not np.isfinite(values).all():
        raise DataError("The network's values overflow floats. Scale the data or the weights.")
    return values


class FloatNetwork:
    """An architecture with float weights, in the order that `Architecture` gives them.

    Examples
    --------
    >>> line = FloatNetwork(Architecture.dense(1, 1, activation="identity"), [2, 1])
    >>> line.outputs([[3]]).tolist(), line.loss([[3]], [5]), line.gradient([[3]], [5]).tolist()
    ([[7.0]], 4.0, [12.0, 4.0])
    """

    def __init__(self, architecture: Architecture, weights: ArrayLike | Sequence[Number]) -> None:
        self._architecture = _checked(architecture)
        self._wiring, self._places = wire(architecture)
        given = inputs.real_table([weights], "weights")[0]
        if len(given) != architecture.weights:
            raise DataError(
                f"The architecture has {architecture.weights} weights, but {len(given)} were given."
            )
        self._stored = loops.aligned(int(self._places[-1]) + 1)
        self._stored[self._places] = given
        self._slice = min(1 + _SLICE // (architecture.edges + architecture.units), _MOST_ROWS)

    @classmethod
    def random(cls, architecture: Architecture, *, seed: int = 0, scale: float = 1) -> Self:
        """A small random start. Biases are 0, and the weights into a unit with k edges are normal
        with deviation scale/sqrt(k), or sqrt(2) times that for ReLU, so that signals keep their
        size from layer to layer."""
        size, deviations = float(inputs.positive("scale", scale)), []
        for layer in _checked(architecture).layers:
            own, gain = np.zeros(layer.weights), 2 if layer.activation == "relu" else 1
            for weights in dict.fromkeys(unit.weights for unit in layer.units if unit.weights):
                own[np.array(weights)] = size * math.sqrt(gain / len(weights))
            deviations.append(own)
        randomness = np.random.default_rng(inputs.count("seed", seed, least=0))
        return cls(architecture, randomness.normal(scale=np.concatenate(deviations)))

    @property
    def architecture(self) -> Architecture:
        return self._architecture

    @property
    def weights(self) -> Floats:
        """A copy of the weights."""
        return self._stored[self._places]

    def exact(self) -> Network:
        """The same weights as rationals, in the specification's type."""
        return Network(self.architecture, self.weights.tolist())

    def outputs(self, X: Features) -> Floats:
        """The last layer's outputs, in a row for each row of X."""
        return _finite(self._outputs(self._features(X)))

    def loss(self, X: Features, Y: Features, loss: Loss = "squared") -> float:
        """The mean loss. Y has a column for each output; see `pacspec.networks.objective`."""
        losses = _finite(self._losses(*self._examples(X, Y, loss), loss))
        return float((losses / len(losses)).sum())

    def gradient(self, X: Features, Y: Features, loss: Loss = "squared") -> Floats:
        """The gradient of the mean loss, by backpropagation. At its kink a ReLU has slope 0."""
        return _finite(self._gradient(*self._examples(X, Y, loss), loss)[0][self._places])

    def __repr__(self) -> str:
        return f"<network of {self.architecture.units} units and {len(self._places)} weights>"

    def __reduce__(self) -> tuple[Any, ...]:
        # Stored as its public parts alone, so that a saved model outlives the wiring's format.
        return type(self), (self.architecture, self.weights)

    def _copy(self) -> Self:
        copy = object.__new__(type(self))
        vars(copy).update(vars(self), _stored=loops.aligned(len(self._stored)))
        copy._stored[:] = self._stored
        return copy

    def _features(self, X: Any) -> Floats:
        # One type of array, read-only or not, is one compilation.
        table: Floats = np.require(inputs.real_table(X), requirements="W")
        if table.shape[1] != self._wiring.inputs:
            raise DataError(
                f"X has {table.shape[1]} features, but the network takes {self._wiring.inputs}."
            )
        return table

    def _examples(self, X: Any, Y: Any, loss: Loss) -> tuple[Floats, Floats]:
        table = self._features(X)
        with inputs.reworded_errors("Y must be a table of numbers. "):
            columns = np.array(Y, dtype=float)
        targets = inputs.real_table(columns[:, None] if columns.ndim == 1 else columns, "Y")
        if targets.shape != (shape := (len(table), self._wiring.outputs)):
            raise DataError(f"Y must have the shape {shape}, but it has {targets.shape}.")
        totals = targets.sum(axis=1)
        if is_log_loss(loss) and (
            targets.min() < 0 or totals.max() > 1 + 1e-6 or totals.min() < (shape[1] > 1) - 1e-6
        ):
            raise DataError(
                "For the log loss, Y must hold probabilities from 0 to 1. With several outputs, "
                "each row must add up to 1."
            )
        return table, targets

    def _slices(self, rows: int) -> Iterator[slice]:
        return (slice(first, first + self._slice) for first in range(0, rows, self._slice))

    def _outputs(self, X: Floats) -> Floats:
        found = np.empty((len(X), self._wiring.outputs))
        for rows in self._slices(len(X)):
            loops.outputs(self._wiring, self._stored, X[rows], found[rows])
        return found

    def _losses(self, X: Floats, Y: Floats, loss: Loss) -> Floats:
        return loops.losses(is_log_loss(loss), self._outputs(X), Y)

    def _gradient(self, X: Floats, Y: Floats, loss: Loss) -> tuple[Floats, Floats]:
        """The mean gradient, laid out as the weights are stored, and each row's loss."""
        total, met = loops.aligned(len(self._stored)), np.empty(len(X))
        order, shares = np.arange(len(X)), np.full(len(X), -1 / len(X))
        for rows in self._slices(len(X)):
            met[rows] = loops.descend(
                self._wiring,
                is_log_loss(loss),
                self._stored,
                X,
                Y,
                order[rows],
                shares[rows],
                0.0,
                total,
            )
        return total, met
