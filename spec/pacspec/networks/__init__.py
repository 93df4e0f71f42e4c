"""Layered networks: edges join adjacent layers only, units have biases, and sign(0) = +1.

What they can compute and at what size, their VC dimension, and their training by gradients.
"""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import product

import sympy
from flint import arb, fmpq

from pacspec import rademacher, vc
from pacspec.authoring import (
    Count,
    Expression,
    Rate,
    Source,
    e,
    law,
    lg,
    misstatement,
    necessary_size,
    remark,
    sufficient_size,
    upper_bound,
    upper_count,
)
from pacspec.core.errors import DataError, PremiseError, TooLargeError
from pacspec.core.numerics.precision import working_precision
from pacspec.learning import sign
from pacspec.networks.gradients import Examples, Loss, gradient, objective
from pacspec.networks.layered import Architecture, Layer, Network, Numbers, Unit, checked, length
from pacspec.settings import networks as claims
from pacspec.sources import BAUM_HAUSSLER, BLUMER, IID, SHALEV_SHWARTZ, SLIDES, ZERO_ONE_LOSS

__all__ = [
    "Architecture",
    "Layer",
    "Loss",
    "Network",
    "Unit",
    "backpropagation_is_the_gradient",
    "convolution_trains_no_worse",
    "depth_raises_the_vc_dimension",
    "depth_two_is_universal",
    "from_truth_table",
    "gradient",
    "linear_minima_are_global",
    "local_minima_are_global",
    "necessary_hidden_units",
    "objective",
    "relu_trains_faster",
    "sampled_gradient_is_unbiased",
    "sgd_needs_less_work",
    "sgd_returns_the_best_iterate",
    "sigmoids_exceed_the_vc_bound",
    "step_descends_the_regularised_loss",
    "sufficient_hidden_units",
    "validation_gap",
    "vc_bound",
    "vc_deviation",
    "vc_dimension",
    "vc_sample_size",
]


_SIGN_UNITS = "every unit outputs the sign of an affine function"
_UNIVERSALITY = SLIDES.at('Theorem "Universality of Neural Nets", with the construction added here')
_SGD = SLIDES.at('"SGD for Training a Neural Network"')
_DEEP = SLIDES.at('"Deep Neural Networks"')
_OF_SGD = SLIDES.at(f"a property of {_SGD.place}")
_SMOOTH = ["no unit is a sign unit, and no ReLU unit has a score of 0"]
_ONE_ARCHITECTURE = "the architecture is fixed before the examples are seen, and has one output"
_SIZES = ("units >= 2", "weights >= units")
_MAX_TABLE = 2**16


def from_truth_table(table: Sequence[bool]) -> Network:
    """A sign network of depth 2 with these labels on `product((-1, 1), repeat=d)`, in order.

    >>> xor = from_truth_table([False, True, True, False])
    >>> xor((1, -1)), xor((1, 1)), xor.architecture.units
    (True, False, 3)
    """
    d = length("A truth table", table).bit_length() - 1
    if len(table) > _MAX_TABLE:
        raise TooLargeError(f"A truth table may have at most {_MAX_TABLE:,} entries.")
    if d < 1 or len(table) != 2**d:
        raise DataError(f"A truth table has 2, 4, 8, ... entries, but this has {len(table)}.")
    accepted = [u for u, y in zip(product((-1, 1), repeat=d), table, strict=True) if sign(y) > 0]
    if not accepted:  # A layer needs a unit, so take one that never fires.
        return Network.dense(([[0] * d], [-1]), ([[1]], [0]))
    k = len(accepted)
    return Network.dense((accepted, [1 - d] * k), ([[1] * k], [k - 1]))


@law(
    _UNIVERSALITY,
    [_SIGN_UNITS],
    claim=claims.universality,
    known_as="Universality of neural networks",
)
def depth_two_is_universal(table: Sequence[bool]) -> bool:
    """Every function of d signs is computed by a network of depth 2, which has one hidden unit for
    each point that the function accepts."""
    network = from_truth_table(table)
    graph, weights = network.architecture, [int(w) for w in network.weights]  # all are whole
    found = [graph.evaluate(weights, x)[1] for x in product((-1, 1), repeat=graph.inputs)]
    signs = [sign(y) for y in table]
    return found == [(y,) for y in signs] and graph.units == 1 + max(1, signs.count(1))


@sufficient_size(
    "hidden_units",
    source=_UNIVERSALITY,
    claim=claims.sufficient_hidden_units,
    assuming=[_SIGN_UNITS],
    rises=["d"],
    known_as="The size of a universal network, upper bound",
)
def sufficient_hidden_units(*, d: Count) -> Expression:
    """A network of depth 2 with this many hidden units can compute every function of d signs.

    Take a unit sign(<u, x> - d + 1) for each of the k points u that the function accepts, and
    output the sign of their sum plus k - 1.
    """
    return 2**d


@necessary_size(
    "hidden_units",
    source=SLIDES.at('Theorem "Complexity of Neural Nets", with constants by counting'),
    claim=claims.necessary_hidden_units,
    assuming=[_SIGN_UNITS],
    rises=["d"],
    known_as="The size of a universal network, lower bound",
)
def necessary_hidden_units(*, d: Count) -> Expression:
    """A network of depth 2 with fewer hidden units than this cannot compute every function of d
    signs.

    >>> necessary_hidden_units(d=20)
    2491
    """
    return (2**d - 1) / (d**2 + d + 1)


@upper_count(
    "vc",
    source=BAUM_HAUSSLER,
    claim=claims.vc_dimension,
    assuming=[_SIGN_UNITS],
    given=_SIZES,
    rises=["weights", "units"],
    known_as="The VC bound of Baum and Haussler",
)
def vc_dimension(*, weights: Count, units: Count) -> Expression:
    """The networks of one architecture of sign units have a VC dimension of at most this.

    Each unit's bias counts as a weight. The bound is false of sigmoid units.
    """
    return 2 * weights * lg(e * units)


@sufficient_size(
    "n",
    source=BLUMER.at("with the VC dimension of sign networks"),
    claim=claims.vc_sample_size,
    assuming=[IID, ZERO_ONE_LOSS, _SIGN_UNITS, _ONE_ARCHITECTURE],
    given=_SIZES,
    rises=["weights", "units"],
    falls=["epsilon", "delta"],
    known_as="The sample complexity of sign networks",
)
def vc_sample_size(*, weights: Count, units: Count, epsilon: Rate, delta: Rate) -> Expression:
    """With probability at least 1 - delta, every network of one fixed architecture that is
    consistent with this many examples has risk at most epsilon.

    It is vc.sample_size at the bound of networks.vc_dimension.
    """
    dimension = sympy.floor(vc_dimension.term(weights=weights, units=units))
    return vc.sample_size.term(vc=dimension, epsilon=epsilon, delta=delta)


@upper_bound(
    "deviation",
    source=SHALEV_SHWARTZ.at("Section 28.1, with the VC dimension of sign networks"),
    claim=claims.vc_deviation,
    assuming=[IID, ZERO_ONE_LOSS, _SIGN_UNITS, _ONE_ARCHITECTURE],
    given=_SIZES,
    rises=["weights", "units"],
    falls=["n", "delta"],
    trivial="1",
    known_as="Uniform convergence for sign networks",
)
def vc_deviation(*, weights: Count, units: Count, n: Count, delta: Rate) -> Expression:
    """With probability at least 1 - delta, every network of one fixed architecture has an
    empirical risk within this distance of its risk.

    It is vc.sharp_deviation at the bound of networks.vc_dimension.
    """
    dimension = sympy.floor(vc_dimension.term(weights=weights, units=units))
    return vc.sharp_deviation.term(vc=dimension, n=n, delta=delta)


def vc_bound(architecture: Architecture) -> int:
    """`vc_dimension` for an architecture. A weight that is shared within a layer counts once.

    >>> vc_bound(Architecture.dense(3, 3, 1))
    110
    """
    layers = checked(architecture, Architecture).layers
    if architecture.outputs != 1 or any(each.activation != "sign" for each in layers):
        raise PremiseError("The VC bound needs a network of sign units, with one output.")
    units = max(architecture.units, 2)  # The bound rises with both, so rounding them up is safe.
    return vc_dimension(weights=max(architecture.weights, units), units=units)


@law(
    Source("pacspec", "a construction of its own, on the premise of networks.vc_dimension"),
    role="experiment",
)
def sigmoids_exceed_the_vc_bound(labels: Sequence[Sequence[bool]], rows: Iterable[int]) -> bool:
    """A sigmoid network of 48 units and 340 weights shatters 4,800 points, more than
    `vc_dimension` allows to sign units.

    The labels form 200 rows of 24. Weight i holds row i as binary digits, and its points are 2**-j
    along axis i. Each layer reads off a digit with a steep sigmoid, and passes on the rest through
    a nearly linear one. A call checks the points of the given rows.
    """
    m, n = len(labels), len(labels[0])
    steep, half = 8**n, Fraction(1, 2)
    digits = [[*(sign(y) > 0 for y in row), True] for row in labels]  # A final 1 avoids ties.
    words = [sum([Fraction(y, 2 << j) for j, y in enumerate(row)], Fraction()) for row in digits]
    layers: list[tuple[list[Numbers], Numbers]] = [([[Fraction(w, steep) for w in words]], [0])]
    row, bias = [4 * steep], -2 * steep  # The digits still unread, from the layer before.
    for _ in range(n):
        reader, carrier = [steep * w for w in row], [Fraction(w, steep) for w in row]
        layers.append(([reader, carrier], [steep * (bias - half), Fraction(bias, steep)]))
        row, bias = [-1, 8 * steep], -4 * steep
    layers[-1] = layers[-1][0][:1], layers[-1][1][:1]
    network = Network.dense(*layers, activation="sigmoid")
    graph = network.architecture

    with working_precision(16 * n):
        weights = [arb(fmpq(w.numerator, w.denominator)) for w in network.weights]
        for i, j in product(rows, range(n)):
            (output,) = graph.evaluate(weights, [2.0**-j * (k == i) for k in range(m)])[-1]
            if not (2 * output - 1) * sign(labels[i][n - 1 - j]) > 0:
                return False
    return m * n > vc_dimension(weights=graph.weights, units=graph.units)


@misstatement(_DEEP, corrected_by=vc_dimension)
def depth_raises_the_vc_dimension() -> bool:
    """More layers give a greater VC dimension.

    Let the first layer be a single sign unit. The later layers see one bit, and can only keep it,
    flip it or ignore it. With one feature, the dimension is 2 at every depth.
    """
    points = [(0,), (1,), (2,)]  # One unit tells any three points apart only by their order.
    first = [Network.dense(([[w]], [-w * cut])) for w in (-1, 1) for cut in (-1, 0.5, 1.5, 3)]

    def followed(unit: Network, ending: tuple[bool, ...]) -> Callable[[Numbers], bool]:
        return lambda x: ending[unit(x)]

    deep = [followed(unit, ending) for unit in first for ending in product((False, True), repeat=2)]
    return vc.dimension(deep, points) > vc.dimension(first, points)


def _are_close(found: Iterable[float], true: Iterable[float]) -> bool:
    return all(abs(a - b) <= 1e-9 * (1 + abs(b)) for a, b in zip(found, true, strict=True))


@law(
    _SGD,
    _SMOOTH,
    known_as="Backpropagation",
)
def backpropagation_is_the_gradient(
    found: Iterable[float], network: Network, examples: Examples, loss: Loss = "squared"
) -> bool:
    """Backpropagation finds the derivative of the loss by each weight, shared weights included."""
    return _are_close(found, gradient(network, examples, loss))


@law(
    _OF_SGD,
    [*_SMOOTH, "the example is drawn uniformly"],
    known_as="A stochastic gradient is unbiased",
)
def sampled_gradient_is_unbiased(
    sampled: Sequence[Iterable[float]], network: Network, examples: Examples, loss: Loss = "squared"
) -> bool:
    """The gradient at one drawn example is, on average, the gradient of the mean loss."""
    mean = [sum(column) / len(sampled) for column in zip(*sampled, strict=True)]
    return _are_close(mean, gradient(network, examples, loss))


@law(_OF_SGD, _SMOOTH, known_as="Weight decay is l2 regularisation")
def step_descends_the_regularised_loss(
    after: Iterable[float],
    network: Network,
    examples: Examples,
    loss: Loss = "squared",
    *,
    step_size: float,
    regularisation: float,
) -> bool:
    """The update w -= eta (v + lambda w) is a gradient step on the loss plus (lambda/2) |w|**2."""
    slopes = zip(network.weights, gradient(network, examples, loss, regularisation), strict=True)
    return _are_close(after, [w - step_size * slope for w, slope in slopes])


@law(_SGD, role="step")
def sgd_returns_the_best_iterate(
    returned: Network,
    iterates: Sequence[Network],
    validation_loss: Callable[[Network], float | Fraction],
) -> bool:
    """SGD returns one of its iterates, and none of the others does better on validation."""
    return returned in iterates and validation_loss(returned) == min(map(validation_loss, iterates))


@upper_bound(
    "gap",
    source=SHALEV_SHWARTZ.at("Theorem 11.2, on one side"),
    claim=claims.validation_gap,
    assuming=[
        IID,
        "training never saw the n validation examples",
        "every loss lies between 0 and 1",
    ],
    rises=["iterates"],
    falls=["n", "delta"],
    trivial="1",
    known_as="Model selection by validation",
)
def validation_gap(*, iterates: Count, n: Count, delta: Rate) -> Expression:
    """With probability at least 1 - delta, the iterate that does best on n validation examples has
    a risk at most this far above its validation loss."""
    return rademacher.mcdiarmid.term(kappa=1, n=n, delta=delta / iterates)


@law(
    Source("pacspec", "the convexity of the squared and log losses"),
    ["the network is one layer of identity units", "regularisation is at least 0"],
    known_as="Local minima of a linear model are global",
)
def linear_minima_are_global(
    network: Network,
    rival: Sequence[float],
    examples: Examples,
    loss: Loss = "squared",
    regularisation: float = 0,
) -> bool:
    """For a linear network every local minimum of the objective is global: the objective at any
    rival weights lies on or above its tangent plane at the network's, which is level at a minimum.

    A single ReLU unit is enough to break this, however strong the regularisation.
    """
    other = Network(network.architecture, rival)
    here, there = (
        float(objective(each.architecture, each.weights, examples, loss, regularisation))
        for each in (network, other)
    )
    slopes = gradient(network, examples, loss, regularisation)
    rise = sum(g * (v - w) for g, v, w in zip(slopes, other.weights, network.weights, strict=True))
    return there >= here + rise or _are_close([there], [here + rise])


@misstatement(
    SLIDES.at('"Why it works?", as a likely reason'), corrected_by=linear_minima_are_global
)
def local_minima_are_global() -> bool:
    """With regularisation, local minima are as good as global ones.

    Fit max(0, w x) to (1, 1) and (-1, 2), with the sum of squared losses plus lambda w**2/2. There
    are minima at w = 2/(2 + lambda) and w = -4/(2 + lambda), and for every lambda the first is
    worse by 6/(2 + lambda).
    """
    size, decay = sympy.symbols("size decay", positive=True)
    unit, minima = Architecture.dense(1, 1, activation="relu"), []
    for side in (1, -1):  # On each side of 0 the objective is a parabola in the size of w.
        value = 2 * objective(
            unit, [side * size, 0], [([1], [1]), ([-1], [2])], "squared", decay / 2
        )
        a, b, c = sympy.Poly(value.doit(), size).all_coeffs()
        if a.is_positive and (-b / a).is_positive:
            minima.append(c - b**2 / (4 * a))
    return len(minima) < 2 or sympy.cancel(minima[0] - minima[1] - 6 / (2 + decay)) != 0


@remark(_DEEP)
def convolution_trains_no_worse() -> None:
    """A convolutional layer has fewer weights than a dense one of its size, and trains no worse."""


@remark(SLIDES.at('"Deep Neural Networks", Idea 2, compared here with tanh units'))
def relu_trains_faster() -> None:
    """In a deep network, ReLU units reach a given loss in fewer steps than tanh units."""


@remark(SLIDES.at('"Why it works?", compared here with gradient descent'))
def sgd_needs_less_work() -> None:
    """SGD reaches a given loss with fewer examples' gradients than gradient descent."""
