"""Backpropagation and both descents, held to sympy's derivative of the exact network."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy as np
import pytest
from flint import arb
from hypothesis import given, reject
from hypothesis import strategies as st

from pacimpl import SeededOracle
from pacimpl.networks import DivergenceError, FloatNetwork, gradient_descent, sgd
from pacspec import PacspecError, networks
from pacspec.learning import FiniteDistribution, risk
from pacspec.networks import Architecture, Layer, Network, Unit
from proofs_tests.effort import effort
from proofs_tests.ledger.marks import evidence
from proofs_tests.networks.network_cases import problems, vectors

SCOPE = "any edges, shared weights, four activations, both losses"
SMALL = Architecture.dense(2, 3, 1, activation="tanh")
X = np.array([[0.0, 1], [1, 0], [1, 1], [-1, 0.5]])
Y = np.array([1.0, -1, 0.5, 0])


def fast(network):
    return FloatNetwork(network.architecture, network.weights)


def tables(examples):
    return tuple(zip(*examples, strict=True))


@evidence("property", networks.backpropagation_is_the_gradient, scope=SCOPE)
@effort(20)
@given(problems())
def test_backpropagation_is_sympys_derivative(problem):
    network, examples, loss = problem
    value = networks.objective(network.architecture, network.weights, examples, loss)
    assert fast(network).loss(*tables(examples), loss) == pytest.approx(float(value))
    found = fast(network).gradient(*tables(examples), loss)
    assert networks.backpropagation_is_the_gradient(found, *problem)


def check_by_differences(network, X, Y, loss):
    """Far quicker than sympy, so that larger networks can be tried."""
    direction = np.random.default_rng(0).normal(size=len(network.weights))
    moved = (
        FloatNetwork(network.architecture, network.weights + h * direction) for h in (1e-7, -1e-7)
    )
    ahead, behind = (each.loss(X, Y, loss) for each in moved)
    slope = network.gradient(X, Y, loss) @ direction
    assert slope == pytest.approx((ahead - behind) / 2e-7, rel=1e-5, abs=1e-5)


@effort(60)
@given(problems(rows=2, width=4))
def test_backpropagation_agrees_with_differences(problem):
    network, examples, loss = problem
    check_by_differences(fast(network), *tables(examples), loss)


@pytest.mark.deep
def test_a_convolution_may_follow_another():
    first = Layer.convolution((6, 5, 2), filters=3, size=2, activation="relu")
    second = Layer.convolution((5, 4, 3), filters=2, size=2, stride=2, activation="identity")
    network, x = FloatNetwork.random(Architecture(first, second)), np.linspace(-1, 2, 60)
    assert network.outputs([x])[0] == pytest.approx(np.array(network.exact().outputs(x)[-1], float))
    check_by_differences(network, [x], np.eye(8)[:1], "log")


@evidence("property", networks.sampled_gradient_is_unbiased, scope="samples of 2")
@effort(5)
@given(problems(rows=2))
def test_the_sampled_gradients_average_to_the_full_one(problem):
    network, examples, loss = problem
    sampled = [fast(network).gradient([x], [y], loss) for x, y in examples]
    assert networks.sampled_gradient_is_unbiased(sampled, *problem)


@evidence("simulated", networks.sampled_gradient_is_unbiased, scope="sgd draws rows uniformly")
def test_sgd_draws_rows_uniformly_and_with_replacement():
    """Each row has a weight of its own, from which a tiny step size counts its draws."""
    start, n = FloatNetwork(Architecture.dense(4, 1, activation="identity"), [0] * 5), 40_000
    run = sgd(start, (np.eye(4), [1] * 4), iterations=n, step_size=1e-12)
    draws = np.round(run.network.weights[:4] / 2e-12)
    assert draws.sum() == n
    assert 0 < np.abs(draws - n / 4).max() < 600  # Hoeffding: a false alarm below 1e-6


@evidence("property", networks.step_descends_the_regularised_loss, scope="both descents")
@pytest.mark.parametrize(("train", "rows"), [(sgd, 1), (gradient_descent, 2)])
@effort(4)
@given(data=st.data(), step_size=st.sampled_from([0.1, 0.5]), decay=st.sampled_from([0.25, 2, 3]))
def test_a_step_descends_the_regularised_loss(train, rows, data, step_size, decay):
    network, examples, loss = data.draw(problems(rows))
    settings = {"step_size": step_size, "regularisation": decay}
    try:
        after = train(fast(network), tables(examples), iterations=1, loss=loss, **settings).network
    except DivergenceError:
        reject()
    law = networks.step_descends_the_regularised_loss
    assert law(after.weights, network, examples, loss, **settings)


@evidence("property", networks.linear_minima_are_global, scope="2 inputs, both losses")
@effort(10)
@given(vectors(3), vectors(3), vectors(2), st.sampled_from(["squared", "log"]), st.integers(0, 2))
def test_a_linear_objective_lies_above_its_tangents(weights, rival, x, loss, decay):
    network = Network(Architecture.dense(2, 1, activation="identity"), weights)
    examples = [(x, [1]), ([1, -1], [0])]
    assert networks.linear_minima_are_global(network, rival, examples, loss, decay)


def test_one_relu_unit_has_a_local_minimum_that_is_not_global():
    network, examples = Network.dense(([[1]], [0]), activation="relu"), [([1], [1]), ([-1], [2])]
    assert not networks.linear_minima_are_global(network, [-2, 0], examples)


def test_wrong_gradients_and_steps_are_caught():
    network, examples = Network.dense(([[2]], [1]), activation="identity"), [([3], [5]), ([0], [0])]
    assert networks.backpropagation_is_the_gradient([12, 4], network, examples[:1])
    assert not networks.backpropagation_is_the_gradient([6, 2], network, examples[:1])
    assert networks.sampled_gradient_is_unbiased([[12, 4], [0, 2]], network, examples)
    assert not networks.sampled_gradient_is_unbiased([[12, 4], [12, 4]], network, examples)
    for after, holds in [([-12, -4], True), ([-14, -5], False), ([-10, -3], False)]:
        law = networks.step_descends_the_regularised_loss
        assert law(after, network, examples[:1], step_size=1, regularisation=1) == holds


@evidence("property", networks.sgd_returns_the_best_iterate, scope="against the slides' loop")
@effort(12)
@given(st.integers(0, 99), st.integers(1, 30), st.sampled_from([0, 0.1, 2]), st.integers(1, 9))
def test_sgd_is_the_loop_on_the_slides(seed, iterations, decay, every):
    rows = np.random.default_rng(seed).integers(4, size=iterations)
    steps, iterates = 0.5 / np.arange(1, iterations + 1) ** 0.5, [FloatNetwork.random(SMALL)]
    for row, step in zip(rows, steps, strict=True):
        w, v = iterates[-1].weights, iterates[-1].gradient(X[[row]], Y[[row]])
        iterates.append(FloatNetwork(SMALL, w - step * (v + decay * w)))

    def validation_loss(network):
        return fast(network).loss(X[:2], Y[:2])

    def run(validation):
        oracle = zip(X[rows], Y[rows], strict=True).__next__
        settings = {"regularisation": decay, "validation": validation, "validate_every": every}
        return sgd(iterates[0], oracle, iterations=iterations, step_size=steps, **settings)

    seen = []
    found = run((X[:2], Y[:2]))
    run(lambda network: seen.append(network.exact()) or 0)
    assert list(found.validation_losses) == sorted({*range(0, iterations, every), iterations})
    for step, iterate in zip(found.validation_losses, seen, strict=True):
        assert fast(iterate).weights == pytest.approx(iterates[step].weights, abs=1e-9)
    assert found.network.weights == pytest.approx(iterates[found.step].weights, abs=1e-9)
    assert run(None).network.weights == pytest.approx(iterates[-1].weights, abs=1e-9)
    assert networks.sgd_returns_the_best_iterate(found.network.exact(), seen, validation_loss)
    worst = max(seen, key=validation_loss)
    assert not networks.sgd_returns_the_best_iterate(worst, seen, validation_loss)


def check_against_single_steps(start, X, Y, loss):
    """In a run of steps an update waits for the next forward pass. In a lone step it does not."""
    settings = {"step_size": 0.01, "regularisation": 0.5, "loss": loss}
    rows, slow = [0, 1, 1, 0, 1], start
    for row in rows:
        w, v = slow.weights, slow.gradient([X[row]], [Y[row]], loss)
        slow = FloatNetwork(start.architecture, w - 0.01 * (v + 0.5 * w))
    oracle = ((X[row], Y[row]) for row in rows).__next__
    found = sgd(start, oracle, iterations=len(rows), **settings).network
    assert found.weights == pytest.approx(slow.weights, rel=1e-9, abs=1e-12)


@effort(40)
@given(problems(rows=2, width=3))
def test_a_run_of_steps_is_its_steps_one_by_one(problem):
    network, examples, loss = problem
    check_against_single_steps(fast(network), *tables(examples), loss)


@pytest.mark.parametrize(
    "first",
    [
        Layer.dense(70, 3, "tanh"),
        Layer.sparse(70, [range(65), [3, 1], range(2, 70)], "tanh"),
        Layer(70, tuple(Unit(range(66), range(i, 66 + i), 68) for i in range(3)), "tanh"),
    ],
    ids=["dense", "sparse", "overlapping"],
)
def test_long_runs_of_weights_are_stored_apart_unnoticed(first):
    graph = Architecture(first, Layer.dense(3, 65, "relu"), Layer.dense(65, 1, "identity"))
    randomness = np.random.default_rng(0)
    weights, X = randomness.normal(size=graph.weights) / 4, randomness.normal(size=(2, 70))
    network = pickle.loads(pickle.dumps(FloatNetwork(graph, weights)))
    assert network.weights.tolist() == weights.tolist()
    (true,) = graph.evaluate([arb(w) for w in weights], X[0].tolist())[-1]
    assert network.outputs(X)[0, 0] == pytest.approx(float(true))
    check_by_differences(network, X, [0, 1], "log")
    check_against_single_steps(network, X, [0, 1], "log")
    after = gradient_descent(network, (X, [0, 1]), iterations=1, step_size=0.01).network
    assert after.weights == pytest.approx(weights - 0.01 * network.gradient(X, [0, 1]))


def test_a_long_decay_loses_nothing():
    settings = {"iterations": 3000, "step_size": 0.25, "regularisation": 1}
    one_by_one = gradient_descent(SMALL, (X[:1], Y[:1]), **settings).network.weights
    assert sgd(SMALL, (X[:1], Y[:1]), **settings).network.weights == pytest.approx(one_by_one)


def test_an_oracle_is_called_once_an_iteration_and_xor_is_learnt():
    corners = FiniteDistribution.uniform([(-1, -1), (-1, 1), (1, -1), (1, 1)])
    oracle = SeededOracle(lambda x: x[0] != x[1], corners, seed=0)
    graph = Architecture.dense(2, 8, 1, activation="relu", output="identity")
    run = sgd(graph, oracle, iterations=500, step_size=lambda i: 0.5 / i**0.5, loss="log")
    assert oracle.calls == run.step == 500
    assert risk(run.network.exact(), lambda x: x[0] != x[1], corners) == 0


def test_an_oracle_may_reuse_its_array():
    shared, numbers = np.zeros(2), count()

    def oracle():
        shared[:] = X[next(numbers)]
        return shared, 1

    runs = [
        sgd(SMALL, each, iterations=4, step_size=0.1).network.weights.tolist()
        for each in (oracle, ((x, 1) for x in X).__next__)
    ]
    assert runs[0] == runs[1]


def test_the_seed_alone_decides_a_run():
    def last(seed, every):
        later_is_better = count(0, -1)
        settings = {"validation": lambda _: next(later_is_better), "validate_every": every}
        return sgd(SMALL, (X, Y), iterations=20, step_size=0.1, seed=seed, **settings).network

    assert last(1, 3).weights.tolist() == last(1, 20).weights.tolist()
    assert last(1, 3).weights.tolist() != last(2, 3).weights.tolist()


def test_the_start_is_small_and_random():
    graph = Architecture.dense(200, 50, 1, activation="relu")
    rows, biases = FloatNetwork.random(graph, scale=0.1).exact().rows(0)
    assert np.array(rows, dtype=float).std() == pytest.approx(0.01, rel=0.05)
    assert not any(biases)


@pytest.mark.parametrize("train", [sgd, gradient_descent])
@pytest.mark.parametrize(("iterations", "step_size"), [(1, 1e9), (12, 5), (5000, 5)])
def test_divergence_names_the_step_size(train, iterations, step_size):
    line = Architecture.dense(2, 1, activation="identity")
    with pytest.raises(DivergenceError) as error:
        train(line, (X, Y), iterations=iterations, step_size=step_size, validation=(X, Y))
    assert f"step_size of {step_size:g}" in str(error.value)


def test_an_overflow_is_an_error_and_not_a_value():
    graph = Architecture.dense(1, 1, 1, 1, activation="identity")
    network = FloatNetwork(graph, [1e100] * 6)
    for call in (lambda X, Y: network.outputs(X), network.loss, network.gradient):
        with pytest.raises(PacspecError, match="overflow"):
            call([[1e100]], [0])


def test_threads_that_share_a_start_give_the_answers_of_one():
    start = FloatNetwork.random(Architecture.dense(2, 70, 1, activation="tanh"))

    def run(seed):
        found = sgd(start, (X, Y), iterations=500, step_size=0.01, seed=seed).network
        return found.weights.tolist(), start.outputs(X).tolist()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(run, range(8))) == list(map(run, range(8)))


def test_large_targets_are_no_divergence():
    line, targets = Architecture.dense(2, 1, activation="identity"), 1e12 * X[:, 0]
    run = sgd(line, (X, targets), iterations=2000, step_size=0.1)
    assert run.network.weights == pytest.approx([1e12, 0, 0], abs=1e3)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"start": Architecture.dense(2, 1)}, "sign unit has no useful gradient"),
        ({"start": [2, 1]}, "Architecture is needed"),
        ({"examples": X}, "examples must be a pair"),
        ({"examples": (X[:, :1], Y)}, "1 features, but the network takes 2"),
        ({"examples": (X, Y[:3])}, r"shape \(4, 1\)"),
        ({"examples": (X, ["a"] * 4)}, "Y must be a table of numbers"),
        ({"examples": (X, Y * np.nan)}, "NaN"),
        ({"examples": lambda: 1}, "oracle gives must be a pair"),
        ({"examples": lambda: ([1, 2, 3], True)}, "3 features"),
        ({"loss": "log"}, "Y must hold probabilities"),
        ({"loss": "hinge"}, "'squared' or 'log'"),
        ({"iterations": 0}, "iterations must be"),
        ({"iterations": 10**30}, "limit of 1,000,000,000,000"),
        ({"step_size": 0}, "step_size must be positive"),
        ({"step_size": [0.1]}, "each of 3 iterations"),
        ({"step_size": lambda i: 2 - i}, "gave 0"),
        ({"step_size": lambda i: None}, "gave nan"),
        ({"regularisation": -1}, "regularisation must"),
        ({"validation": (X, Y), "validate_every": 0}, "validate_every must"),
        ({"validation": lambda network: np.nan}, "must be a number"),
        ({"step_size": range(10**10)}, "each of 3 iterations"),
        ({"start": Architecture.dense(*[9000] * 3, activation="relu")}, "limit is 100,000,000"),
        ({"seed": -1}, "seed must"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_bad_argument_is_named(change, words):
    with pytest.raises(PacspecError, match=words):
        sgd(**{"start": SMALL, "examples": (X, Y), "iterations": 3, "step_size": 0.1} | change)
