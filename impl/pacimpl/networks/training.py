"""Gradient descent and SGD: w -= step_size (gradient + regularisation w), from a small start."""

import copy
import math
import numbers
from collections.abc import Callable, Sequence, Sized
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from pacimpl import inputs
from pacimpl.input_types import Features
from pacimpl.inputs import Floats
from pacimpl.networks import loops
from pacimpl.networks.float_network import FloatNetwork
from pacimpl.progress import progress
from pacspec import ArgumentError, DataError
from pacspec.core.errors import quoted
from pacspec.core.numerics.exact import fraction
from pacspec.networks import Architecture, Loss
from pacspec.networks.gradients import is_log_loss
from pacspec.networks.layered import length

StepSize: TypeAlias = float | Sequence[float] | Floats | Callable[[int], float]
Examples: TypeAlias = tuple[Features, Features]
Validation: TypeAlias = Examples | Callable[[FloatNetwork], float] | None
_Advance: TypeAlias = Callable[[Floats], tuple[Floats, Floats, Floats]]
"""Takes a step of each size. Gives the losses met, and the X and Y that the examples came from."""

_MAX_ITERATIONS = 10**12
_PROBED = 10  # rows
_DIVERGED = 1e6  # times (1 + the start's worst loss)


class DivergenceError(DataError):
    """Training blew up, because the step size is too large for the data."""


@dataclass(frozen=True)
class Training:
    """The result of `sgd` or `gradient_descent`."""

    network: FloatNetwork
    """The earliest of the iterates that did best on validation, or the last if there was none."""
    step: int
    """The number of updates that led to it."""
    validation_losses: dict[int, float]
    """The loss of each iterate compared, by step. Give their number to `validation_gap`."""


def sgd(
    start: Architecture | FloatNetwork,
    examples: Examples | Callable[[], tuple[ArrayLike, ArrayLike]],
    *,
    iterations: int,
    step_size: StepSize,
    regularisation: float = 0,
    validation: Validation = None,
    validate_every: int = 1,
    loss: Loss = "squared",
    seed: int = 0,
) -> Training:
    """Each iteration draws one example, and steps against its gradient.

    Parameters
    ----------
    start : a FloatNetwork, which is left unchanged, or an Architecture to start at random
    examples : (X, Y), whose rows are drawn uniformly with replacement, or an oracle
        An oracle gives a pair (x, y) and is called once an iteration. True and False are 1 and 0.
    iterations : the number of updates
    step_size : a number, a sequence of one for each iteration, or a function of i = 1, 2, ...
    regularisation : the factor of w in the update. Biases are weights, and decay too.
    validation : (X, Y), or a function that gives a network's loss, or None
    validate_every : the number of updates between validations. The start and the end always count.
    loss : "squared" or "log"; see `pacspec.networks.objective`
    seed : for the start and the rows
    """
    network, decay = _started(start, seed), _regularisation(regularisation)
    # Spawned, since the start has used the seed's own stream.
    randomness = np.random.default_rng(inputs.count("seed", seed, least=0)).spawn(1)[0]
    table = None if callable(examples) else network._examples(*_pair("examples", examples), loss)

    def advance(steps: Floats) -> tuple[Floats, Floats, Floats]:
        X, Y = table or network._examples(*_drawn(examples, len(steps)), loss)
        rows = randomness.integers(len(X), size=len(steps)) if table else np.arange(len(steps))
        wiring, weights = network._wiring, network._stored
        return (
            loops.descend(wiring, is_log_loss(loss), weights, X, Y, rows, steps, decay, weights),
            X,
            Y,
        )

    plan = iterations, step_size, validation, validate_every, loss
    return _train("SGD", network, advance, network._slice, *plan)


def gradient_descent(
    start: Architecture | FloatNetwork,
    examples: Examples,
    *,
    iterations: int,
    step_size: StepSize,
    regularisation: float = 0,
    validation: Validation = None,
    validate_every: int = 1,
    loss: Loss = "squared",
    seed: int = 0,
) -> Training:
    """Each iteration steps against the gradient of the mean loss. The arguments are `sgd`'s."""
    network, decay = _started(start, seed), _regularisation(regularisation)
    X, Y = network._examples(*_pair("examples", examples), loss)

    def advance(steps: Floats) -> tuple[Floats, Floats, Floats]:
        gradient, met = network._gradient(X, Y, loss)
        with np.errstate(all="ignore"):
            network._stored -= steps[0] * (gradient + decay * network._stored)
        return met, X, Y

    plan = iterations, step_size, validation, validate_every, loss
    return _train("Gradient descent", network, advance, 1, *plan)


def _train(
    task: str,
    network: FloatNetwork,
    advance: _Advance,
    most_at_once: int,
    iterations: int,
    step_size: StepSize,
    validation: Validation,
    validate_every: int,
    loss: Loss,
) -> Training:
    total = inputs.count("iterations", iterations, most=_MAX_ITERATIONS)
    every = total if validation is None else inputs.count("validate_every", validate_every)
    sizes, judge = _step_sizes(step_size, total), _judge(validation, network, loss)
    start = best = network._copy()
    done, best_step, largest_step, tolerated = 0, 0, 0.0, _DIVERGED
    losses = {0: judge(start)} if judge else {}
    with progress(task) as report:
        while done < total:
            steps = sizes(done, min(most_at_once, total - done, every - done % every))
            met, X, Y = advance(steps)
            done, largest_step = done + len(steps), max(largest_step, steps.max())
            if done == total:  # No later step will meet the effect of the last one.
                met = np.append(met, network._losses(X[:_PROBED], Y[:_PROBED], loss))
            if (worst := met.max()) >= tolerated:
                tolerated = max(tolerated, _DIVERGED * (1 + start._losses(X, Y, loss).max()))
            if not (worst < tolerated and np.isfinite(network._stored).all()):
                raise DivergenceError(
                    f"{task} diverged within {done:,} iterations, at a step_size of "
                    f"{largest_step:g}. Lower step_size, or scale the data."
                )
            if judge and (done % every == 0 or done == total):
                iterate = network._copy()
                losses[done] = judge(iterate)
                if losses[done] < losses[best_step]:
                    best, best_step = iterate, done
            report(done / total)
    return Training(best, best_step, losses) if judge else Training(network, total, losses)


def _started(start: Architecture | FloatNetwork, seed: int) -> FloatNetwork:
    return (
        start._copy() if isinstance(start, FloatNetwork) else FloatNetwork.random(start, seed=seed)
    )


def _regularisation(value: float) -> float:
    if not 0 <= (exact := fraction("regularisation", value)) <= 10**100:
        raise DataError(f"regularisation must lie from 0 to 1e100, but it is {quoted(value)}.")
    return float(exact)


def _pair(name: str, value: Any) -> Examples:
    if not isinstance(value, tuple | list) or len(value) != 2:
        raise ArgumentError(f"{name} must be a pair of features and targets, not {quoted(value)}.")
    return value[0], value[1]


def _drawn(oracle: Any, n: int) -> Examples:
    # Copied at once, since an oracle may fill the same array again.
    pairs = (_pair("What the oracle gives", oracle()) for _ in range(n))
    X, Y = zip(*((copy.copy(x), copy.copy(y)) for x, y in pairs), strict=True)
    return X, Y


def _step_sizes(step_size: StepSize, total: int) -> Callable[[int, int], Floats]:
    """A function from the iterations done, and how many are to follow, to their step sizes."""
    miscounted = f"step_size must give one number for each of {total:,} iterations."

    def checked(values: Any, n: int) -> Floats:
        with inputs.reworded_errors("step_size must give numbers. "):
            steps = np.array(values, dtype=float)
        if steps.shape != (n,):
            raise DataError(miscounted)
        for step in steps[~(np.isfinite(steps) & (steps > 0))][:1]:
            raise DataError(f"step_size must be positive and finite, but it gave {step}.")
        return steps

    if callable(step_size):
        return lambda done, n: checked([step_size(done + i + 1) for i in range(n)], n)
    if isinstance(step_size, Sized) and not isinstance(step_size, str):
        if length("step_size", step_size) != total:
            raise DataError(miscounted)
        listed = checked(step_size, total)
        return lambda done, n: listed[done : done + n]
    constant = float(inputs.positive("step_size", step_size))
    return lambda done, n: np.full(n, constant)


def _judge(
    validation: Validation, network: FloatNetwork, loss: Loss
) -> Callable[[FloatNetwork], float] | None:
    if validation is None:
        return None
    if callable(validation):
        return lambda iterate: _number(validation(iterate))
    X, Y = network._examples(*_pair("validation", validation), loss)
    return lambda iterate: _number(iterate._losses(X, Y, loss).mean())


def _number(loss: Any) -> float:
    if not isinstance(loss, numbers.Real) or math.isnan(loss):
        raise DataError(f"A validation loss must be a number, but it is {quoted(loss)}.")
    return float(loss)
