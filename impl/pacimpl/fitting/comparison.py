"""The lottery on one table, and beside it every other method, for comparison only.

The models and their settings depend on the table's shape alone.
"""

import math
import warnings
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal

import numpy as np
import sklearn
from numpy.typing import NDArray
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.tree import DecisionTreeClassifier

from pacimpl.fitting.estimator import CertifiedClassifier, MethodName, generator
from pacimpl.fitting.examples import one_of_each
from pacimpl.fitting.methods import METHODS, steps
from pacimpl.fitting.methods.task import Rows, Task
from pacimpl.fitting.stored.model import Model, assembled
from pacimpl.fitting.table_estimators import ColumnEncoder, PlainSVC
from pacimpl.fitting.training_table import TrainingTable
from pacimpl.learners.ball import BallClassifier
from pacimpl.learners.decision_list import DecisionListLearner
from pacimpl.tables.options import ASSUMPTIONS
from pacspec import DataError, PacspecError

_ANY_MODEL = ("lottery", "holdout", "pick_to_learn")
_SLOW = ("pick_to_learn", "compression", "occam")
_SLOW_CELLS = 20_000
_RADEMACHER_NORMS: dict[str, Literal[1, 2]] = {"rademacher_l2": 2, "rademacher_l1": 1}
_SMALL_ROWS, _SMALL_CELLS = 10_000, 300_000
_CLUSTERED_ROWS = 5000
_MAX_FEATURE_ENTRIES = 2 * 10**7
# A pick costs a fit, and that of an SVM grows as the square of the rows.
_PICKS_TIMES_SQUARED_ROWS = 2 * 10**9


@dataclass(frozen=True)
class MethodResult:
    method: str
    model: str
    delta: Fraction
    """Its share."""
    risk: float | None = None
    fitted: CertifiedClassifier | None = None
    """None for the Rademacher bounds, which are only for comparison."""
    refusal: str | None = None


class SideBySide:
    def __init__(
        self, table: TrainingTable, delta: Fraction, candidates: int, seed: int, n_jobs: int
    ) -> None:
        cells, y, cluster = table.cells, table.labels, table.clusters
        cases = rows = len(y)
        self._columns = cells.shape[1] // 2
        if cluster is not None:
            # The sizes of the held-out clusters are data too, so no setting may depend on them.
            cases = int(cluster.max()) + 1
            most = max(1, _CLUSTERED_ROWS // cases)
            kept, rows = _some_of_each(cluster, most, seed), cases * most
            cells, y, cluster = np.column_stack([cells, cluster])[kept], y[kept], cluster[kept]
        self._rows, self._cluster, self._cases = Rows(cells, y), cluster, cases
        self._delta, self._candidates, self._seed, self._n_jobs = delta, candidates, seed, n_jobs
        self._is_tiny = cases * self._columns <= _SLOW_CELLS
        self._is_small = cases <= _SMALL_ROWS and cases * self._columns <= _SMALL_CELLS
        # An SVM's cost grows as the square of the rows, and boosting is slow on many columns.
        size = rows * self._columns
        self._is_short = rows <= _SMALL_ROWS and rows * size <= _SMALL_ROWS * _SMALL_CELLS
        self._levels = min(31, max(1, _MAX_FEATURE_ENTRIES // size))
        # A tenth of the rows, and at least 30, go to fix the features where a method needs that.
        self._base = min(max(30, cases // 10), cases // 2, 2000)

    def results(self, method: MethodName | None) -> list[MethodResult]:
        """This method, or else all of them, each at all of delta. The first is the one to use."""
        with warnings.catch_warnings():
            # Every bound holds for the model that a solver stopped at, converged or not.
            warnings.simplefilter("ignore", ConvergenceWarning)
            if method is not None:
                return [self._result(method)]
            return [self._result_or_refusal(name) for name in [*METHODS, *_RADEMACHER_NORMS]]

    def _result_or_refusal(self, name: str) -> MethodResult:
        reason = "Not run, since it is slow on a table of this size."
        if (name not in _SLOW or self._is_tiny) and (
            name not in _RADEMACHER_NORMS or self._is_small
        ):
            try:
                return self._result(name)
            except PacspecError as error:
                reason = str(error).removeprefix(f"No guarantee by {name}: ")
        share = self._delta / self._candidates
        return MethodResult(name, self._model(name)[0], share, refusal=reason)

    def _result(self, method: Any) -> MethodResult:
        name, model = self._model(method)
        entry = MethodResult(method, name, self._delta / self._candidates)
        if method in _RADEMACHER_NORMS:
            return replace(entry, risk=self._hinge_bound(model, entry.delta))
        rows, is_boolean = self._rows, method == "occam"
        thresholds = min(self._levels, 15 if self._is_small else 7)
        levels = thresholds if is_boolean else self._levels
        encoder = ColumnEncoder(levels, is_boolean, clustered=self._cluster is not None)
        most_picks = min(1000, _PICKS_TIMES_SQUARED_ROWS // self._cases**2)
        fitted = CertifiedClassifier(
            make_pipeline(encoder, model),
            method,
            delta=self._delta,
            candidates=self._candidates,
            base_fraction=None if method in _ANY_MODEL else Fraction(self._base, self._cases),
            max_picks=most_picks if method == "pick_to_learn" else 1000,
            random_state=self._seed,
            n_jobs=self._n_jobs,
            assume=[*ASSUMPTIONS],  # The table was checked, with all its columns.
        ).fit(rows.X, rows.y, cluster=self._cluster)
        return replace(entry, risk=fitted.certificate_.risk, fitted=fitted)

    def _model(self, method: str) -> tuple[str, Any]:
        if method in _RADEMACHER_NORMS:
            ball = BallClassifier(
                norm=_RADEMACHER_NORMS[method], radius="srm", base_radius=1, max_iter=15
            )
            return "hinge minimiser", ball
        if method == "occam" and self._is_small:
            return "decision list", DecisionListLearner()
        if method == "occam":
            return "decision tree", DecisionTreeClassifier(max_leaf_nodes=32)
        if method in _ANY_MODEL and not self._is_short:
            # Its early stopping stratifies, which fails on a label that occurs once.
            return "boosted model", HistGradientBoostingClassifier(early_stopping=False)
        if method in (*_ANY_MODEL, "compression"):
            return "kernel SVM", PlainSVC(C=10)  # type: ignore[no-untyped-call]
        return "logistic model", logistic_model(max_iter=1000)

    def _hinge_bound(self, model: Any, delta: Fraction) -> float:
        """The Rademacher bound on the mean hinge loss, which is never below the error rate."""
        source = generator(self._seed)
        if self._cluster is None:
            rows = self._rows[source.permutation(len(self._rows))]
        else:
            rows, _ = one_of_each(self._rows, self._cluster, source)
        task = steps.two_labels(Task(model, rows, self._base, (), 0, delta))
        encoder = ColumnEncoder(self._levels).fit(rows.X[: task.base])
        features = np.column_stack([encoder.transform(task.pool.X), np.ones(task.n)])
        # The encoder keeps every possible row within this norm, as the bound needs.
        data_norm = math.nextafter(math.sqrt(self._columns + 1), math.inf) if model.norm == 2 else 1
        model.set_params(data_norm=data_norm, delta=delta)
        return float(model.fit(features, task.pool.y).risk_bound().value)


def _some_of_each(cluster: NDArray[Any], most: int, seed: int) -> NDArray[np.intp]:
    """The positions of at most so many random rows of each cluster."""
    order = np.lexsort([generator(seed).spawn(1)[0].random(len(cluster)), cluster])
    within = np.arange(len(order)) - np.searchsorted(cluster[order], cluster[order])
    return np.sort(order[within < most])


def plain_model(fitted: CertifiedClassifier, table: TrainingTable) -> Model:
    """The certified model as plain data."""
    estimator, features = fitted.estimator_, []
    if isinstance(estimator, Pipeline):
        estimator, features = estimator[-1], estimator[0].features_
    model, cells = assembled(
        estimator,
        features,
        table.inputs,
        table.cells,
        target=table.target,
        cluster=table.cluster,
        clusters=table.clusters,
    )
    if model.predict(cells) != fitted.estimator_.predict(table.cells).tolist():
        raise DataError(
            f"A {type(estimator).__name__} of scikit-learn {sklearn.__version__} cannot be stored: "
            "as plain data it gives other labels than those that were certified."
        )
    return model


def logistic_model(max_iter: int) -> Any:
    """With a penalty of 1/10, which scikit-learn 1.10 calls alpha, and earlier versions 1/C."""
    penalty = {"alpha": 0.1} if "alpha" in LogisticRegression().get_params() else {"C": 10}
    return LogisticRegression(max_iter=max_iter, **penalty)
