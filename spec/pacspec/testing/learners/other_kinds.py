"""Decision lists and backpropagation, defined as anyone defines a kind."""

from itertools import pairwise, product
from typing import Any

import numpy as np
from hypothesis import strategies as st

from pacspec.testing.learners.kind import LearnerKind
from pacspec.testing.learners.running import Array, trained


@st.composite
def samples_of_decision_lists(draw: st.DrawFn) -> tuple[Array, Array]:
    """Boolean rows, labelled by the first of some rules (feature, value, label) that fires."""
    d, bits = draw(st.integers(1, 5)), st.integers(0, 1)
    rules = draw(st.lists(st.tuples(st.integers(0, d - 1), bits, bits), max_size=6))
    rows, default = draw(st.lists(st.tuples(*[bits] * d), min_size=1, max_size=24)), draw(bits)
    y = [next((label for j, value, label in rules if x[j] == value), default) for x in rows]
    return np.array(rows), np.array(y)


def consistent(learner: Any, sample: tuple[Array, Array]) -> str | None:
    X, y = sample
    said = np.ravel(trained(learner, X.copy(), y.copy())[0](X.copy()))
    if np.array_equal(said, y):
        return None
    return f"After X = {X.tolist()}, y = {y.tolist()}, it predicts {said.tolist()} for X."


def forms_a_decision_list(learner: Any, sample: tuple[Array, Array]) -> str | None:
    """While points remain, some literal must be true only of points with one label."""
    X, y = sample
    points = np.array(list(product((0, 1), repeat=X.shape[1])))
    said = np.ravel(trained(learner, X.copy(), y.copy())[0](points.copy()))
    while len(points):
        literals = np.hstack([points == 0, points == 1]).T
        pure = [fires for fires in literals if len(set(said[fires])) == 1]
        if not pure:
            return (
                f"After X = {X.tolist()}, y = {y.tolist()}, it labels {points.tolist()} as "
                f"{said.tolist()}. No decision list does so."
            )
        points, said = points[~pure[0]], said[~pure[0]]
    return None


DECISION_LIST = LearnerKind(
    "decision_list", samples_of_decision_lists(), [consistent, forms_a_decision_list]
)


@st.composite
def networks_with_an_example(draw: st.DrawFn) -> tuple[list[Array], Array, Array]:
    """A matrix for each layer, with a row for each unit and its bias last; an input; a target."""

    def numbers(*shape: int) -> Array:
        size = int(np.prod(shape))
        quarters = draw(st.lists(st.integers(-8, 8), min_size=size, max_size=size))
        return np.reshape(np.divide(quarters, 4), shape)

    widths = draw(st.lists(st.integers(1, 3), min_size=2, max_size=4))
    layers = [numbers(units, inputs + 1) for inputs, units in pairwise(widths)]
    return layers, numbers(widths[0]), numbers(widths[-1])


def _loss(layers: list[Array], x: Array, y: Array) -> Any:
    for weights in layers:
        x = 1 / (1 + np.exp(-weights @ np.append(x, 1)))
    return ((x - y) ** 2).sum() / 2


def is_the_gradient(gradient: Any, case: tuple[list[Array], Array, Array]) -> str | None:
    """`gradient(layers, x, y)` is that of half the squared error, with sigmoid units.

    An imaginary step gives each derivative with no subtraction, so it is exact but for rounding.
    """
    layers, x, y = case
    said = [np.asarray(each) for each in gradient([w.copy() for w in layers], x.copy(), y.copy())]
    if [each.shape for each in said] != [each.shape for each in layers]:
        return f"It gives the shapes {[each.shape for each in said]}, not those of the layers."
    for layer, weights in enumerate(layers):
        for place in np.ndindex(weights.shape):
            moved = [each.astype(complex) for each in layers]
            moved[layer][place] += 1e-30j
            exact = _loss(moved, x, y).imag / 1e-30
            if not np.isclose(said[layer][place], exact, rtol=1e-5, atol=1e-7):
                return (
                    f"For the layers {[w.tolist() for w in layers]}, x = {x.tolist()} and y = "
                    f"{y.tolist()}, it gives {said[layer][place]:.6g} for weight {place} of layer "
                    f"{layer}, where the derivative is {exact:.6g}."
                )
    return None


BACKPROPAGATION = LearnerKind("backpropagation", networks_with_an_example(), [is_the_gradient])
