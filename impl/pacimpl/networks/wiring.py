"""An architecture as flat arrays, for the compiled loops.

A unit's edges are cut into runs, along which both the source and the weight count up by one. A
dense unit is one run, a window is a run for each of its rows, and a lone edge is a run of length 1.
So one loop serves every graph, and is vectorised wherever the graph allows.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pacspec import DataError
from pacspec.networks import Architecture, Unit

SIGMOID, TANH, RELU, IDENTITY = range(4)
_CODES = {"sigmoid": SIGMOID, "tanh": TANH, "relu": RELU, "identity": IDENTITY}
LINE = 8  # floats in a cache line
_LONG_RUN = 64


class Wiring(NamedTuple):
    """Values are numbered through the whole network: the inputs first, and then the units."""

    inputs: int
    outputs: int
    activations: NDArray[np.int64]
    biases: NDArray[np.int64]
    first_runs: NDArray[np.int64]
    runs: NDArray[np.uint64]
    """Rows of first value, first weight and length. A signed index would not be vectorised."""
    shares: NDArray[np.bool_]
    """Whether the unit's layer uses some weight twice."""


def _runs(unit: Unit) -> Iterator[tuple[int, int, int]]:
    sources, weights = unit.sources, unit.weights
    if all(isinstance(each, range) and each.step == 1 for each in (sources, weights)) and sources:
        yield sources[0], weights[0], len(sources)
        return
    first = 0
    for i in range(1, len(sources) + 1):
        if i == len(sources) or (sources[i - 1] + 1, weights[i - 1] + 1) != (
            sources[i],
            weights[i],
        ):
            yield sources[first], weights[first], i - first
            first = i


def _overlap(runs: list[tuple[int, int, int]], biases: list[int]) -> bool:
    spans = [(weight, weight + n) for _, weight, n in runs] + [(bias, bias + 1) for bias in biases]
    return any(end > start for (_, end), (start, _) in pairwise(sorted(spans)))


def _places(weights: int, starts: list[int]) -> NDArray[np.int64]:
    """Where each weight is stored, with gaps so that these ones start a cache line."""
    gaps, total = np.zeros(weights, dtype=np.int64), 0
    for start in sorted(starts):
        gaps[start] = -(start + total) % LINE
        total += gaps[start]
    return np.arange(weights) + np.cumsum(gaps)


def wire(architecture: Architecture) -> tuple[Wiring, NDArray[np.int64]]:
    """The wiring, and the place at which it expects each weight."""
    activations, biases, first_runs, shares, long_runs = [], [], [0], [], []
    runs: list[tuple[int, int, int]] = []
    first_value = first_weight = 0
    for layer in architecture.layers:
        if layer.activation not in _CODES:
            raise DataError(
                f"A {layer.activation} unit has no useful gradient, and rounding can flip it. "
                f"Use one of {', '.join(_CODES)}, or evaluate it with pacspec.networks.Network."
            )
        for unit in layer.units:
            activations.append(_CODES[layer.activation])
            biases.append(first_weight + unit.bias)
            runs += [(first_value + v, first_weight + w, length) for v, w, length in _runs(unit)]
            first_runs.append(len(runs))
        own_runs, size = runs[first_runs[-1 - len(layer.units)] :], len(layer.units)
        shares += [_overlap(own_runs, biases[-size:])] * size
        if not shares[-1]:  # Otherwise a gap before one run might fall inside another.
            long_runs += [weight for _, weight, length in own_runs if length >= _LONG_RUN]
        first_value, first_weight = first_value + layer.inputs, first_weight + layer.weights
    places, table = _places(first_weight, long_runs), np.array(runs, dtype=np.uint64).reshape(-1, 3)
    table[:, 1] = places[table[:, 1]]
    wiring = Wiring(
        architecture.inputs,
        architecture.outputs,
        np.array(activations, dtype=np.int64),
        places[biases],
        np.array(first_runs, dtype=np.int64),
        table,
        np.array(shares, dtype=np.bool_),
    )
    return wiring, places
