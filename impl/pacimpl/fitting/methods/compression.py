"""Sample compression for the perceptron and for support vector machines.

The predictor is the one rebuilt from the kept rows, never the one trained on them all. An SVM's
solver stops within a tolerance, so those two differ a little.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.svm import SVC, LinearSVC

from pacimpl import inputs
from pacimpl.compiled import compiled
from pacimpl.fitting.methods.task import Finding, Rows, Task, trained
from pacimpl.inputs import Floats
from pacimpl.learners import labels
from pacimpl.learners.perceptron import Perceptron, _score
from pacspec import PremiseError

_NEAR_THE_MARGIN = 1.01


def check(model: Any) -> None:
    if not isinstance(model, Perceptron | SVC | LinearSVC):
        raise PremiseError(
            f"no rule is known that rebuilds a {type(model).__name__} from a few rows. Use SVC, "
            "LinearSVC or pacimpl.Perceptron (not scikit-learn's), or choose another method."
        )


def learn(task: Task) -> Finding:
    rows = task.rows
    whole = trained(task.estimator, rows)
    kept = _needed(whole, rows)
    kept[: task.base] = True
    rebuilt = trained(task.estimator, rows[np.flatnonzero(kept)])
    # A perceptron must come out as it was. An SVM must come out the same every time.
    is_exact = isinstance(whole, Perceptron)
    other = whole if is_exact else trained(task.estimator, rows[np.flatnonzero(kept)])
    if not np.array_equal(_scores(rebuilt, rows), _scores(other, rows)):
        raise PremiseError(
            "training again on the support vectors, or on the rows that caused updates, did not "
            "give the same model. Choose another method."
        )
    size, errors = int(kept.sum()) - task.base, rows[np.flatnonzero(~kept)].errors(rebuilt)
    return Finding(rebuilt, {"size": size, "errors": errors, "n": task.n})


def _scores(model: Any, rows: Rows) -> Any:
    return getattr(model, "decision_function", model.predict)(rows.X)


def _needed(model: Any, rows: Rows) -> NDArray[np.bool_]:
    """Which positions to keep: at least one of each label."""
    kept = np.zeros(len(rows), dtype=bool)
    if isinstance(model, Perceptron):
        table, (signs, _) = inputs.real_table(rows.X), labels.signs(rows.y)
        weights = np.zeros(table.shape[1] + 1)
        for _ in range(model.n_iter_):
            _mark_updates(table, signs, float(bool(model.fit_intercept)), weights, kept)
    elif isinstance(model, SVC):
        kept[model.support_] = True
    elif isinstance(model, LinearSVC):
        scores = model.decision_function(rows.X).reshape(len(rows), -1)
        signs = np.where(rows.y[:, None] == model.classes_[-scores.shape[1] :], 1.0, -1.0)
        kept = (signs * scores <= _NEAR_THE_MARGIN).any(axis=1)
    for label in labels.distinct(rows.y):
        if not kept[rows.y == label].any():
            kept[np.argmax(rows.y == label)] = True
    return kept


@compiled
def _mark_updates(
    table: Floats, signs: Floats, constant: float, weights: Floats, kept: NDArray[np.bool_]
) -> None:
    for i in range(len(table)):
        if signs[i] * _score(table[i], weights) <= 0:
            weights[:-1] += signs[i] * table[i]
            weights[-1] += signs[i] * constant
            kept[i] = True
