"""The objective that training minimises, and its exact gradient."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

import sympy

from pacspec.core.errors import DataError, quoted
from pacspec.core.expressions import Expression
from pacspec.core.numerics.exact import entry
from pacspec.networks.layered import Architecture, Network, Numbers, checked, length

Loss: TypeAlias = Literal["squared", "log"]
Examples: TypeAlias = Sequence[tuple[Numbers, Numbers]]
"""Each is a point, and a target for each output."""


def is_log_loss(loss: Loss) -> bool:
    if not isinstance(loss, str) or loss not in ("squared", "log"):
        raise DataError(f"loss must be 'squared' or 'log', but it is {quoted(loss)}.")
    return loss == "log"


def objective(
    architecture: Architecture,
    weights: Sequence[Expression],
    examples: Examples,
    loss: Loss = "squared",
    regularisation: Expression = 0,
) -> Expression:
    """The mean loss, plus (regularisation/2) |w|**2. The weights may be sympy's terms.

    For outputs z and targets y, the squared loss is |y - z|**2. The log loss is
    ln(sum of exp z) - <y, z>, and for a single output ln(1 + exp z) - y z.
    """
    is_log, outputs = is_log_loss(loss), checked(architecture, Architecture).outputs
    if not length("examples", examples) or any(
        length("An example", each) != 2 or length("A target", each[1]) != outputs
        for each in examples
    ):
        raise DataError(
            f"examples must be one or more pairs of a point and a list of {outputs} targets."
        )
    total: Expression = 0
    for x, y in examples:
        z = architecture.evaluate(weights, architecture._point(x))[-1]
        pairs = zip(map(entry, y), z, strict=True)
        if not is_log:
            total += sum((target - output) ** 2 for target, output in pairs)
        else:
            total += sympy.log(sum(map(sympy.exp, z), int(len(z) == 1)))
            total -= sum(target * output for target, output in pairs)
    decay = (
        regularisation
        if isinstance(regularisation, sympy.Expr)
        else entry(regularisation, "regularisation")
    )
    return total / len(examples) + decay * sum(w**2 for w in weights) / 2


def gradient(
    network: Network, examples: Examples, loss: Loss = "squared", regularisation: float = 0
) -> list[float]:
    """Sympy's derivative of the `objective` by each weight, worked to 30 digits."""
    symbols = sympy.symbols(f"w:{len(checked(network, Network).weights)}")
    value = objective(network.architecture, symbols, examples, loss, regularisation)
    pairs = zip(symbols, network.weights, strict=True)
    numbers = {symbol: sympy.Float(sympy.Rational(w), 30) for symbol, w in pairs}
    return [float(sympy.diff(value, symbol).xreplace(numbers)) for symbol in symbols]
