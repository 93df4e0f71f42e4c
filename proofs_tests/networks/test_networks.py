"""The exact network, and what sign networks can and cannot compute."""

import math
from fractions import Fraction
from itertools import count, product, repeat

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import correlate

from pacspec import PacspecError, TooLargeError, networks, vc
from pacspec.networks import Architecture, Layer, Network, Unit
from proofs_tests.effort import effort
from proofs_tests.ledger.marks import evidence
from proofs_tests.networks import audits as tiny
from proofs_tests.networks import network_cases as cases

UNIT = Network.dense(([[1]], [0]), activation="identity")
UNIVERSALITY = networks.depth_two_is_universal, networks.sufficient_hidden_units


def check_universal(table):
    assert networks.depth_two_is_universal(table)
    assert sum(table) <= networks.sufficient_hidden_units(d=len(table).bit_length() - 1)


@pytest.mark.parametrize(
    "d",
    [
        *(
            pytest.param(d, marks=evidence("exhaustive", *UNIVERSALITY, scope="d <= 3"))
            for d in (1, 2, 3)
        ),
        pytest.param(
            4, marks=[pytest.mark.deep, evidence("exhaustive", *UNIVERSALITY, scope="d = 4")]
        ),
    ],
)
def test_every_truth_table_has_a_network_of_depth_two(d):
    for table in product((False, True), repeat=2**d):
        check_universal(table)


@evidence("property", *UNIVERSALITY, scope="4 <= d <= 7")
@effort(20)
@given(st.integers(4, 7), st.integers(0, 2**32), st.floats(0, 1))
def test_larger_truth_tables_have_networks_too(d, seed, share):
    check_universal((np.random.default_rng(seed).random(2**d) < share).tolist())


def test_a_network_for_another_table_is_caught(monkeypatch):
    conjunction = networks.from_truth_table([False, False, False, True])
    monkeypatch.setattr(networks, "from_truth_table", lambda table: conjunction)
    assert not networks.depth_two_is_universal([True, False, False, False])


def test_the_listing_of_tiny_networks_gives_the_known_counts():
    assert [len(tiny.halfspaces(tiny.cube(d))) for d in (1, 2, 3)] == [4, 14, 104]
    assert len(tiny.halfspaces(tiny.LINE)) == 2 * len(tiny.LINE)
    assert [tiny.fewest_universal_units(d) for d in (1, 2, 3)] == [1, 2, 3]
    assert [tiny.dimension(tiny.LINE, (k,)) for k in (1, 2, 3)] == [2, 3, 4]


def most_labellings(fan_ins, n):
    """Each unit is a halfspace, which labels n points in no more ways than Cover counts."""
    return math.prod(2 * sum(math.comb(n - 1, i) for i in range(k + 1)) for k in fan_ins)


@evidence("exhaustive", networks.necessary_hidden_units, scope="by Cover's count, d <= 14")
def test_fewer_units_have_too_few_functions():
    def are_too_few(k, d):
        return most_labellings([d] * k + [k], 2**d) < 2**2**d

    for d in range(2, 15):
        assert are_too_few(networks.necessary_hidden_units(d=d) - 1, d)
    assert not are_too_few(2 * networks.necessary_hidden_units(d=14), 14)


@evidence("property", networks.vc_dimension, scope="by Cover's count, up to 100 units")
@effort(40)
@given(st.lists(st.integers(0, 40), min_size=2, max_size=100))
def test_one_point_more_than_the_bound_has_too_many_labellings(fan_ins):
    units, weights = len(fan_ins), sum(fan_ins) + len(fan_ins)
    n = networks.vc_dimension(weights=weights, units=units) + 1
    assert most_labellings(fan_ins, n) < 2**n
    assert most_labellings(fan_ins, weights) >= 2**weights


@evidence("property", networks.vc_dimension, scope="with shared weights, by Sauer's count")
@effort(20)
@given(st.integers(3, 9), st.integers(1, 3), st.integers(1, 3), st.integers(1, 4))
def test_a_shared_weight_counts_once(side, filters, size, width):
    """A layer of k units is one homogeneous halfspace, in its weights, that labels k n points."""
    window = Layer.convolution((side, side, 1), filters=filters, size=size)
    graph = Architecture(window, Layer.dense(len(window.units), width), Layer.dense(width, 1))
    n = networks.vc_bound(graph) + 1
    counts = (vc.growth(vc=each.weights, n=n * len(each.units)) for each in graph.layers)
    assert math.prod(counts) < 2**n


@evidence("property", networks.sigmoids_exceed_the_vc_bound, scope="two rows of each labelling")
@effort(6)
@given(st.integers(0, 2**32), st.integers(1, 199), st.tuples(*[st.booleans()] * 24))
def test_sigmoids_shatter_more_than_sign_units_could(seed, other, first_row):
    labels = (np.random.default_rng(seed).random((200, 24)) < 0.5).tolist()
    assert networks.sigmoids_exceed_the_vc_bound([first_row, *labels[1:]], [0, other])


def test_fewer_rows_of_labels_do_not_exceed_the_bound():
    assert not networks.sigmoids_exceed_the_vc_bound([[True] * 24] * 190, [])


@evidence("property", networks.depth_raises_the_vc_dimension, scope="its counterexample, any tail")
@effort(30)
@given(cases.networks(["sign"], after=Layer.dense(2, 1)))
def test_whatever_follows_a_single_sign_unit_sees_one_bit(network):
    layers = [network.outputs(x) for x in product(range(-2, 3), repeat=2)]
    assert len({(each[0], each[-1]) for each in layers}) == len({each[0] for each in layers})


def test_the_sign_of_zero_is_one_and_nothing_is_rounded():
    unit = Network.dense(([[Fraction(1, 10), Fraction(2, 10)]], [Fraction(-3, 10)]))
    assert (unit.outputs((1, 1)), unit((1, 1))) == ([(1,)], True)
    assert not unit((1, 1 - Fraction(1, 10**40)))
    assert vc.shatters([unit, Network.dense(([[0, 0]], [-1]))], [(1, 1)])


@pytest.mark.parametrize(
    ("activation", "value"),
    [("sigmoid", 1 / (1 + sympy.E**2)), ("tanh", -sympy.tanh(2)), ("relu", 0), ("identity", -2)],
)
def test_each_activation_is_exact(activation, value):
    unit = Network.dense(([[1]], [-3]), activation=activation)
    assert abs(sympy.N(unit.outputs([1])[0][0], 50) - sympy.N(value, 50)) < 1e-45
    assert (unit([1]), unit([3])) == (False, True)


@effort(30)
@given(cases.networks(["relu"]), cases.vectors(3))
def test_any_network_is_a_dense_one_with_zeros(network, x):
    rows = map(network.rows, range(len(network.architecture.layers)))
    point = x[: network.architecture.inputs]
    assert Network.dense(*rows, activation="relu").outputs(point) == network.outputs(point)


@pytest.mark.parametrize(("shape", "size", "stride"), [((4, 5, 2), 2, 1), ((6, 5, 1), 3, 2)])
def test_shared_weights_give_scipys_convolution(shape, size, stride):
    randomness = np.random.default_rng(0)
    layer = Layer.convolution(shape, filters=3, size=size, stride=stride, activation="identity")
    image = randomness.integers(-9, 9, shape)
    weights = randomness.integers(-9, 9, (3, size * size * shape[2] + 1))
    maps = [correlate(image, w[:-1].reshape(size, size, -1), "valid") + w[-1] for w in weights]
    (found,) = Network(Architecture(layer), weights.ravel()).outputs(image.ravel())
    assert list(found) == np.dstack(maps)[::stride, ::stride].ravel().tolist()


@pytest.mark.parametrize(
    ("build", "words"),
    [
        (lambda: Layer.dense(0, 1), "inputs must be a whole number"),
        (lambda: Layer.dense(2, 1.5), "units must be a whole number"),
        (lambda: Layer.dense(2, 1, "ReLU"), "activation must be one of"),
        (lambda: Layer.sparse(2, [[0, 2]]), "sources of unit 0 must lie from 0 to 1"),
        (lambda: Layer.sparse(2, [range(-1, 1)]), "sources of unit 0"),
        (lambda: Layer.sparse(2, [0, 1]), "sources must be a list"),
        (lambda: Layer.sparse(2, [[0.5]]), "lists of whole numbers"),
        (lambda: Layer.sparse(2, []), "one or more Units"),
        (lambda: Unit([0, 1], [0], 1), "one weight for each"),
        (lambda: Layer(1, (Unit([0], [0], 10**12),)), "numbered from 0 to 1"),
        (lambda: Layer.convolution((8, 8), filters=1, size=3), "height, width, channels"),
        (lambda: Layer.convolution((8, 2, 1), filters=1, size=3), "does not fit"),
        (lambda: Architecture(Layer.dense(2, 3), Layer.dense(2, 1)), "3 units, but layer 1"),
        (lambda: Architecture.dense(2), "one or more Layers"),
        (lambda: Network(Architecture.dense(2, 1), [1, 2]), "3 weights are needed"),
        (lambda: Network(Architecture.dense(1, 1), [1, math.nan]), "finite"),
        (lambda: Network.dense(([[1], [1, 2]], [0, 0])), "rows of one length"),
        (lambda: Network.dense(([[1], [1]], [0, 0]))([1]), "one output"),
        (lambda: Network.dense(([[1]], [0]))([1, 2]), "2 features"),
        (lambda: networks.vc_bound(Architecture.dense(2, 2, 1, activation="relu")), "sign units"),
        (lambda: networks.vc_bound(Architecture.dense(2, 2)), "one output"),
        (lambda: networks.from_truth_table([True] * 3), "this has 3"),
        (lambda: networks.from_truth_table([0, 2]), "A label must be"),
        (lambda: networks.from_truth_table(None), "truth table must be a list"),
        (lambda: networks.vc_bound([2, 1]), "Architecture is needed"),
        (lambda: networks.gradient(UNIT, [([1],)]), "pairs of a point and a list"),
        (lambda: networks.gradient(UNIT, [([1], [1])], "log", math.nan), "finite"),
        (lambda: Layer.dense(np.ones(2), 1), "inputs must be a whole number"),
        (lambda: Layer.dense(1, 1, 10**5000), "16,610 bits"),
        (lambda: Unit(count(), [0], 1), "must be lists of whole"),
        (lambda: Network(UNIT.architecture, count()), "needed, not more"),
        (lambda: Network.dense([[1]]), "must be a pair"),
        (lambda: UNIT.architecture.evaluate([1], [1]), "needed, not 1"),
        (lambda: UNIT.architecture.evaluate("ab", [1]), "must be numbers"),
        (lambda: UNIT.rows(1), "from -1 to 0"),
        (lambda: UNIT(count()), "point must be a list"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_malformed_network_is_named(build, words):
    with pytest.raises(PacspecError, match=words):
        build()


@pytest.mark.parametrize(
    "build",
    [
        lambda: Layer.dense(10**9, 10**9),
        lambda: Layer.convolution((10**6, 10**6, 1), filters=1, size=3),
        lambda: Layer.sparse(1, repeat([0])),
        lambda: Layer.sparse(10**10, [range(10**10)]),
        lambda: networks.from_truth_table([True] * 2**17),
    ],
)
def test_a_huge_network_is_refused(build):
    with pytest.raises(TooLargeError, match="at most"):
        build()
