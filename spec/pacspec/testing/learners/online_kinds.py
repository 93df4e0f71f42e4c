"""Winnow and Hedge. Each law plays rounds against the learner, and adapts to what it says."""

import copy
import inspect
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from pacspec import online
from pacspec.testing.learners.kind import LearnerKind
from pacspec.testing.learners.running import (
    Array,
    ContractError,
    checked_labels,
    is_estimator,
    trained,
)

_ROUNDING = 1e-4
"""Room for a learner that works in single precision."""


def _named_by(function: Callable[..., object], **offered: object) -> dict[str, object]:
    """Those of the arguments that the function has a parameter for."""
    return {k: v for k, v in offered.items() if k in inspect.signature(function).parameters}


class _Player:
    """A learner that is shown one row at a time, by `partial_fit`, or else with all before it."""

    def __init__(self, learner: Any, **settings: object) -> None:
        self.settings = settings
        self.shown: list[tuple[Any, ...]] = []
        if isinstance(learner, type):
            self.learner = learner(**_named_by(learner, **settings))
        elif is_estimator(learner):
            self.learner = copy.deepcopy(learner)
            vars(self.learner).update({k: v for k, v in settings.items() if k in vars(learner)})
        else:
            self.learner = learner
        self.is_incremental = hasattr(self.learner, "partial_fit")

    def show(self, *row: Any) -> None:
        self.shown.append(row)
        if self.is_incremental:
            step = self.learner.partial_fit
            step(*(np.array([each]) for each in row), **_named_by(step, classes=np.array([0, 1])))

    def history(self) -> list[Array]:
        return [np.array(column) for column in zip(*self.shown, strict=True)]

    def predictions(self, X: Array) -> Array:
        predict = (
            self.learner.predict
            if self.is_incremental
            else trained(self.learner, *self.history())[0]
        )
        return np.array(checked_labels(predict(X.copy()), len(X), (0, 1), hint_for_signs=""))

    def weights(self) -> Array:
        if self.is_incremental:
            said = self.learner.weights_
        elif hasattr(self.learner, "fit"):
            (model := copy.deepcopy(self.learner)).fit(*self.history())
            said = model.weights_
        else:
            said = self.learner(*self.history(), **_named_by(self.learner, **self.settings))
        weights, experts = np.asarray(said, dtype=float), len(self.shown[0][0])
        if weights.shape != (experts,) or weights.min() < 0 or not 0 < weights.sum() < math.inf:
            raise ContractError(
                f"Its weights are {weights.tolist()}, but they must be {experts} number(s), none "
                "negative, with a positive and finite sum."
            )
        return np.asarray(weights / weights.sum())


class Disjunction(NamedTuple):
    """Some of d features, and the seed of the rows that they label."""

    d: int
    relevant: list[int]
    seed: int

    def examples(self, n: int) -> tuple[Array, Array]:
        """Rows of every density, in which at most one relevant feature is on."""
        source = np.random.default_rng(self.seed)
        X = source.random((n, self.d)) < source.choice([1 / self.d, 0.25, 0.5, 0.9], (n, 1))
        X[:, self.relevant] = False
        for row in np.flatnonzero(source.random(n) < 0.5) if self.relevant else []:
            X[row, source.choice(self.relevant)] = True
        return X.astype(int), X[:, self.relevant].any(axis=1).astype(int)

    def player(self, learner: Any) -> _Player:
        """It has seen one row with nothing on, so that it can predict. That moves no weight."""
        player = _Player(learner, d=self.d)
        player.show(np.zeros(self.d, dtype=int), 0)
        return player


@st.composite
def disjunctions(draw: st.DrawFn) -> Disjunction:
    d = draw(st.integers(1, 8) | st.sampled_from([16, 50, 128]))
    relevant = draw(st.lists(st.integers(0, d - 1), max_size=3, unique=True))
    # From 100 on, Hypothesis also draws constants that it finds in whichever modules are loaded.
    return Disjunction(d, relevant, draw(st.integers(0, 99)))


def doubles_and_halves(learner: Any, case: Disjunction) -> str | None:
    """It predicts as Winnow does, where a score of exactly d is always 1 or always 0."""
    (X, y), player = case.examples(24), case.player(learner)
    weights = {rule: np.ones(case.d) for rule in (np.greater_equal, np.greater)}
    for x, label in zip(X[:16], y, strict=False):
        said, before = player.predictions(X), weights
        weights = {rule: w for rule, w in before.items() if (rule(X @ w, case.d) == said).all()}
        if not weights:
            rule, w = next(iter(before.items()))
            row = np.flatnonzero(rule(X @ w, case.d) != said)[0]
            shown, labels = player.history()
            return (
                f"After X = {shown.tolist()}, y = {labels.tolist()}, it predicts {said[row]} for "
                f"{X[row].tolist()}, which Winnow scores {X[row] @ w:g} against a threshold of "
                f"{case.d}."
            )
        for rule, w in weights.items():
            w *= 2.0 ** (x * (label - rule(x @ w, case.d)))
        player.show(x, label)
    return None


def mistake_bound(learner: Any, case: Disjunction) -> str | None:
    """Shown only rows that it gets wrong, it makes at most `online.winnow` mistakes."""
    (X, y), player = case.examples(128), case.player(learner)
    bound = online.winnow(sparsity=len(case.relevant), d=case.d)
    for mistakes in range(bound + 1):
        if not len(wrong := np.flatnonzero(player.predictions(X) != y)):
            return None
        row = wrong[mistakes % len(wrong)]
        player.show(X[row], y[row])
    return (
        f"It made {bound + 1} mistakes on the disjunction of the features {case.relevant} among "
        f"{case.d}, but the mistake bound is {bound}."
    )


WINNOW = LearnerKind("winnow", disjunctions(), [doubles_and_halves, mistake_bound])


class Game(NamedTuple):
    """The losses of the first rounds, of `rounds` in all."""

    opening: Array
    rounds: int

    @property
    def experts(self) -> int:
        return int(self.opening.shape[1])

    @property
    def rate(self) -> float:
        return math.sqrt(8 * math.log(self.experts) / self.rounds)

    def player(self, learner: Any) -> _Player:
        """It has played one round in which nobody loses, so that it has weights."""
        player = _Player(learner, experts=self.experts, rounds=self.rounds, rate=self.rate)
        player.show(np.zeros(self.experts))
        return player


@st.composite
def games(draw: st.DrawFn) -> Game:
    shape = draw(st.integers(1, 6)), draw(st.integers(1, 5))
    opening = draw(arrays(float, shape, elements=st.sampled_from([0, 1, 0.5, 0.25])))
    return Game(opening, len(opening) + draw(st.sampled_from([1, 2, 5, 20, 60])))


def weights_are_exponential(learner: Any, case: Game) -> str | None:
    """Its weights are in proportion to exp(-rate * loss so far), at the rate of the theorem."""
    player = case.player(learner)
    for losses in case.opening:
        player.show(losses)
        (shown,), said = player.history(), player.weights()
        weights = np.exp(-case.rate * shown.sum(axis=0))
        weights /= weights.sum()
        if not np.allclose(said, weights, rtol=0, atol=_ROUNDING):
            return (
                f"After the losses {shown.tolist()}, of {case.rounds} rounds, its normalised "
                f"weights are {said.round(4).tolist()}, and not {weights.round(4).tolist()}."
            )
    return None


def regret_bound(learner: Any, case: Game) -> str | None:
    """Its regret is at most `online.hedge_regret`, if after the opening its favourite always loses,
    and also if the opening is repeated."""
    bound = online.hedge_regret(experts=case.experts, rounds=case.rounds)
    for is_adaptive in (True, False):
        player, own = case.player(learner), 0.0
        for t in range(case.rounds - 1):
            shares, losses = player.weights(), case.opening[t % len(case.opening)]
            if is_adaptive and t >= len(case.opening):
                losses = np.eye(case.experts)[shares.argmax()]
            own += shares @ losses
            player.show(losses)
        (shown,) = player.history()
        if (regret := own - shown.sum(axis=0).min()) > bound + _ROUNDING:
            return (
                f"Its regret on the losses {shown.tolist()} is {regret:.4g}, but the bound for "
                f"{case.rounds} rounds is {bound:.4g}."
            )
    return None


HEDGE = LearnerKind("hedge", games(), [weights_are_exponential, regret_bound])
