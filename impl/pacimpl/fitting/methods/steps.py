"""Fixing the features and the labels, for bounds that need a class settled beforehand.

Both are learnt from the base rows alone. That is what makes the bounds sound; the list of steps
that learn nothing only decides whether a base of a few rows will do.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, PolynomialFeatures
from sklearn.utils import get_tags

from pacimpl.fitting.methods.task import Finding, Rows, Task, check_row_by_row
from pacimpl.learners.labels import distinct
from pacspec import PremiseError

Learn: TypeAlias = Callable[[Task], Finding]


def first_learner(estimator: Any) -> str | None:
    """The name of a step before the last that is not known to ignore its training rows."""
    return next(filter(None, (_learner(step) for _, step in _steps(estimator)[:-1])), None)


def behind_fixed_steps(learn: Learn) -> Learn:
    """Fit all but a pipeline's last step on the base rows, and give the method their output."""

    def learn_last_step(task: Task) -> Finding:
        *front, (name, last) = _steps(task.estimator)
        if not front:
            return learn(replace(task, estimator=last))
        task = task.with_base(1)
        base = task.rows[: task.base]
        fixed = clone(Pipeline([*front, (name, "passthrough")])).fit(base.X, base.y)
        check_row_by_row(fixed.transform, task.rows, "a step of the pipeline")
        features = fixed.transform(task.rows.X)
        rows = Rows(features.tocsr() if sparse.issparse(features) else features, task.rows.y)
        found = learn(replace(task, estimator=last, rows=rows))
        return replace(found, predictor=Pipeline([*fixed.steps[:-1], (name, found.predictor)]))

    return learn_last_step


def with_two_labels(learn: Learn) -> Learn:
    """As `behind_fixed_steps`, for the two labels that were declared or that come first."""

    def learn_two_labels(task: Task) -> Finding:
        return behind_fixed_steps(learn)(two_labels(task))

    return learn_two_labels


def two_labels(task: Task) -> Task:
    if (count := len(task.labels or distinct(task.rows.y))) > 2:
        raise PremiseError(f"there are {count} labels. Only binary classification is supported.")
    return task if task.labels else with_first_labels(task)


def with_first_labels(task: Task) -> Task:
    """Take the labels from the base, which grows until it shows two.

    That is a stopping time: it looks at no later row, so those remain independent draws.
    """
    y = task.rows.y
    if (y == y[0]).all():
        raise PremiseError("the rows show one class only. List every possible class in `labels`.")
    task = task.with_base(int(np.argmax(y != y[0])) + 1)
    return replace(task, labels=tuple(sorted(distinct(y[: task.base]))))


def _steps(estimator: Any) -> list[tuple[str, Any]]:
    if not isinstance(estimator, Pipeline):
        return [("model", estimator)]
    *front, (name, last) = estimator.steps
    if not isinstance(last, Pipeline):
        return list(estimator.steps)
    return [*front, *((f"{name}.{inner}", step) for inner, step in _steps(last))]


def _learner(step: Any) -> str | None:
    if isinstance(step, Pipeline):
        parts = [each[1] for each in step.steps]
    elif isinstance(step, FeatureUnion):
        parts = [each[1] for each in step.transformer_list]
    elif isinstance(step, ColumnTransformer):
        parts = [*(each[1] for each in step.transformers), step.remainder]
    else:
        return None if _learns_nothing(step) else type(step).__name__
    return next(filter(None, map(_learner, parts)), None)


def _learns_nothing(step: Any) -> bool:
    if step is None or isinstance(step, str | FrozenEstimator | PolynomialFeatures):
        return True
    if isinstance(step, OneHotEncoder | OrdinalEncoder):
        is_declared = not isinstance(step.categories, str)
        return is_declared and step.min_frequency is None and step.max_categories is None
    # A step without transform, such as an oversampler, may change the rows themselves.
    is_transformer = hasattr(step, "transform") and hasattr(step, "__sklearn_tags__")
    return is_transformer and not get_tags(step).requires_fit
