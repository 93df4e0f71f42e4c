"""Pick-to-Learn: add the worst misclassified row and retrain, until none remains.

Dropping rows that were not picked changes no pick. That is the preference which
`compression.preferent_risk` needs, so nothing here may look at the pool in any other way.
"""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacimpl.fitting.methods.task import (
    Finding,
    Rows,
    Task,
    check_row_by_row,
    constant,
    take,
    trained,
)
from pacimpl.progress import progress
from pacspec import PremiseError

_FEW_ROWS = 50


def learn(task: Task) -> Finding:
    rows = task.rows
    chosen, model, errors = picked(task)
    if not np.array_equal(
        model.predict(rows.X), trained(task.estimator, rows[chosen]).predict(rows.X)
    ):
        raise PremiseError("the estimator gave two models for the same rows. Fix all its seeds.")
    check_row_by_row(partial(_scores, model), rows, "the model's score")
    return Finding(model, {"picks": len(chosen) - task.base, "errors": len(errors), "n": task.n})


def picked(task: Task) -> tuple[list[int], Any, list[int]]:
    """The positions of the base and the picks, their model, and the positions of its errors."""
    # With no model yet every row is equally wrong, and ties go by position.
    rows, chosen = task.rows, list(range(task.base or 1))
    left = np.arange(len(chosen), len(rows))
    with progress("Pick-to-Learn") as report:
        while True:
            model, failure = _model(task.estimator, rows[chosen])
            wrong = left[rows[left].wrong(model)]
            picks = len(chosen) - task.base
            if not len(wrong) or picks >= task.max_picks:
                break
            worst = int(wrong[np.argmin(_margins(model, rows[wrong]))])
            chosen, left = [*chosen, worst], left[left != worst]
            report(None, f"({picks} picked, {len(wrong)} wrong)")
    if failure:
        raise failure
    return chosen, model, wrong.tolist()


def _model(estimator: Any, rows: Rows) -> tuple[Any, ValueError | None]:
    """A constant stands in while the rows are too few, as for five neighbours or five folds."""
    try:
        model = trained(estimator, rows)
        if len(rows) < _FEW_ROWS:
            model.predict(take(rows.X, slice(1)))
    except ValueError as failure:
        if len(rows) >= _FEW_ROWS:
            raise
        return constant(rows), failure
    return model, None


def _scores(model: Any, X: Any) -> NDArray[np.float64]:
    scorer = getattr(model, "decision_function", None) or getattr(model, "predict_proba", None)
    return np.asarray(scorer(X) if scorer else np.zeros(X.shape[0]), dtype=float)


def _margins(model: Any, rows: Rows) -> NDArray[np.float32]:
    """How far each row's own label leads the best other. Without scores, all rows tie."""
    scores, classes = _scores(model, rows.X), np.asarray(getattr(model, "classes_", []))
    if scores.ndim == 1:
        scores = np.column_stack([np.zeros(len(rows)), scores])
    if scores.shape[1] != len(classes):
        return np.zeros(len(rows), dtype=np.float32)
    is_own = rows.y[:, None] == classes
    with np.errstate(invalid="ignore", over="ignore"):
        own = np.where(is_own, scores, -np.inf).max(axis=1)
        # In single precision, so that a last bit that depends on the batch breaks no tie.
        return np.asarray(own - np.where(is_own, -np.inf, scores).max(axis=1), dtype=np.float32)
