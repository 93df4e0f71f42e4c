"""AdaBoost. The booster is handed a weak learner that follows a script, and notes the weights."""

import copy
from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from pacspec.testing.learners.kind import LearnerKind
from pacspec.testing.learners.running import Array, ContractError, checked_labels, is_estimator

_ROUNDING = 1e-4
"""Room for a learner that works in single precision."""


class Script(NamedTuple):
    """Example i is the row [i], with the label y[i]. Hypothesis t errs where wrong[t] is true.

    The rows after the examples are never trained on. They hold every pattern of the hypotheses'
    labels, so that predictions there show the whole vote.
    """

    y: Array
    wrong: Array

    def labels(self) -> Array:
        """What each hypothesis says of each row."""
        rounds = np.arange(len(self.wrong))[:, None]
        patterns = 2 * (np.arange(2 ** len(rounds)) >> rounds & 1) - 1
        return np.hstack([np.where(self.wrong, -self.y, self.y), patterns])

    def weights(self) -> Array:
        """AdaBoost's weights before each round, and after the last."""
        found = [np.full(len(self.y), 1 / len(self.y))]
        for is_wrong in self.wrong:
            error = found[-1] @ is_wrong
            found.append(found[-1] / (2 * np.where(is_wrong, error, 1 - error)))
        return np.array(found)

    def errors(self) -> Array:
        return np.asarray((self.weights()[:-1] * self.wrong).sum(axis=1))


@st.composite
def scripts(draw: st.DrawFn) -> Script:
    """Up to six rounds, each with a weighted error above 0 and at most 0.49."""
    n = draw(st.integers(3, 10))
    y = np.append([-1, 1], draw(arrays(int, n - 2, elements=st.sampled_from([-1, 1]))))
    script = Script(y, np.zeros((0, n), dtype=bool))
    for is_wrong in draw(st.lists(arrays(bool, n), min_size=1, max_size=6)):
        weights = script.weights()[-1]
        choices = [is_wrong, ~is_wrong, np.arange(n) == weights.argmin()]
        chosen = next(each for each in choices if 0 < weights @ each <= 0.49)
        script = Script(y, np.vstack([script.wrong, chosen]))
    return script


def weak_learner(script: Script, given: list[Array]) -> Any:
    """A classifier whose t-th `fit`, in any copy, gives hypothesis t and adds to `given`."""

    class WeakLearner:
        def get_params(self, deep: bool = True) -> dict[str, object]:
            return {}

        def set_params(self) -> Self:
            return self

        def fit(self, X: Array, y: Array, sample_weight: Array | None = None) -> Self:
            if sample_weight is None or np.shape(sample_weight) != script.y.shape:
                raise ContractError("It must give the weak learner a sample_weight for each row.")
            if len(given) == len(script.wrong):
                raise ContractError(
                    f"It trained more than n_estimators={len(given)} weak learners."
                )
            self.classes_, self._says = np.unique(y), script.labels()[len(given)]
            given.append(np.array(sample_weight, dtype=float) / np.sum(sample_weight))
            return self

        def predict(self, X: Array) -> Array:
            is_positive = self._says[np.asarray(X, dtype=int)[:, 0]] > 0
            return np.asarray(self.classes_[is_positive.astype(int)])

    return WeakLearner()


def _boosted(learner: Any, script: Script) -> tuple[Callable[[Array], Any], list[Array]]:
    """The function that predicts, and the weights that each round gave the weak learner."""
    given: list[Array] = []
    settings = {"estimator": weak_learner(script, given), "n_estimators": len(script.wrong)}
    X, y = np.arange(len(script.y), dtype=float)[:, None], script.y.copy()
    if not is_estimator(learner):
        model = learner(X, y, *settings.values())
        return getattr(model, "predict", model), given
    model = learner(**settings) if isinstance(learner, type) else copy.deepcopy(learner)
    vars(model).update(settings)
    model.fit(X, y)
    return model.predict, given


def _history(script: Script, rounds: int) -> str:
    errs = [np.flatnonzero(each).tolist() for each in script.wrong[:rounds]]
    return f"With y = {script.y.tolist()}, after hypotheses that err on the rows {errs}"


def reweights(learner: Any, script: Script) -> str | None:
    """The weights start equal. After a round, the examples on which its hypothesis errs hold half
    of the weight, in the same proportions as before, and the others hold half."""
    _, given = _boosted(learner, script)
    if not given:
        return "It never trained the weak learner that it was given."
    for t, (own, right) in enumerate(zip(given, script.weights(), strict=False)):
        if not np.allclose(own, right, rtol=0, atol=_ROUNDING):
            return (
                f"{_history(script, t)}, its weights are {own.round(4).tolist()}, and not "
                f"{right.round(4).tolist()}."
            )
    return None


def votes_by_log_odds(learner: Any, script: Script) -> str | None:
    """It predicts by the vote with the weights ln((1 - e)/e), and breaks ties in any way. It stops
    early only if it then makes no training error."""
    predict, given = _boosted(learner, script)
    errors, labels, n = script.errors()[: len(given)], script.labels(), len(script.y)
    votes = np.log((1 - errors) / errors) @ labels[: len(given)]
    if len(given) < len(script.wrong) and np.any(script.y * votes[:n] < -_ROUNDING):
        return f"{_history(script, len(given))}, it stops early with a training error."
    rows = np.flatnonzero(np.abs(votes) > _ROUNDING)
    said = checked_labels(predict(rows[:, None].astype(float)), len(rows), (-1, 1))
    for row in rows[np.array(said, dtype=bool) != (votes[rows] > 0)]:
        return (
            f"{_history(script, len(given))}, it predicts {-np.sign(votes[row]):.0f} where they "
            f"say {labels[: len(given), row].tolist()}. Their weighted errors are "
            f"{errors.round(4).tolist()}, so the vote is for the other label."
        )
    return None


ADABOOST = LearnerKind("adaboost", scripts(), [reweights, votes_by_log_odds])
