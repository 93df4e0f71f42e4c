"""What every method is given, what it gives back, and how it trains an estimator."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import Pipeline

from pacimpl.certificates.certificate import Certificate
from pacspec import DataError, PremiseError

_PROBES = 8


@dataclass(frozen=True)
class Rows:
    """Examples. X is an array, a CSR matrix or a data frame."""

    X: Any
    y: NDArray[Any]

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, positions: Any) -> Self:
        return type(self)(take(self.X, positions), self.y[positions])

    def wrong(self, predictor: Any) -> NDArray[np.bool_]:
        if not len(self):
            return np.zeros(0, dtype=bool)
        predicted = np.asarray(predictor.predict(self.X))
        if predicted.shape != self.y.shape:
            raise DataError(
                f"predict must give one label for each of {len(self)} rows, but it gave an array "
                f"of shape {predicted.shape}."
            )
        return np.asarray(predicted != self.y)

    def errors(self, predictor: Any) -> int:
        return int(np.count_nonzero(self.wrong(predictor)))


@dataclass(frozen=True)
class Task:
    estimator: Any
    """Unfitted, with every seed fixed."""
    rows: Rows
    """In an order that ignores their contents."""
    base: int
    """How many of the first rows are not certified. Anything may be learnt from those."""
    labels: tuple[Any, ...]
    """Every label that may be predicted, if that is settled without the certified rows."""
    max_picks: int
    delta: Fraction
    seed: int = 0
    models: int | None = None
    """How many the lottery trains."""
    n_jobs: int | None = None
    clusters: tuple[Rows, NDArray[np.intp]] | None = None
    """If `rows` has one row of each cluster: all rows, and the position of each one's cluster."""

    def training(self, positions: ArrayLike) -> Rows:
        """These rows, each with the rest of its cluster."""
        if self.clusters is None:
            return self.rows[np.asarray(positions)]
        everything, cluster = self.clusters
        return everything[np.flatnonzero(np.isin(cluster, positions))]

    @property
    def pool(self) -> Rows:
        """The certified rows."""
        return self.rows[self.base :]

    @property
    def n(self) -> int:
        return len(self.rows) - self.base

    def with_base(self, least: int) -> Self:
        if least >= len(self.rows):
            raise PremiseError(
                "all the rows were needed to learn the labels and features, so none are left to "
                "certify. Give more rows."
            )
        return replace(self, base=max(self.base, least))

    def tightest(self, method: str, findings: Iterable["Finding"]) -> "Finding":
        """A free choice, for a method whose bound covers all of these at once."""
        return min(
            findings, key=lambda each: Certificate(method, each.counts, delta=self.delta).risk
        )


@dataclass(frozen=True)
class Finding:
    predictor: Any
    counts: dict[str, Any]


def take(X: Any, positions: Any) -> Any:
    return X.iloc[positions] if hasattr(X, "iloc") else X[positions]


def dense(table: Any) -> NDArray[Any]:
    return np.asarray(table.toarray() if sparse.issparse(table) else table)


def last_step(estimator: Any) -> Any:
    return last_step(estimator[-1]) if isinstance(estimator, Pipeline) else estimator


def constant(rows: Rows) -> Any:
    """The predictor of the commonest label."""
    return DummyClassifier(strategy="most_frequent").fit(rows.X, rows.y)


def trained(estimator: Any, rows: Rows) -> Any:
    """A fresh copy, fitted. Most estimators refuse a single class, so then it is a constant."""
    if (rows.y == rows.y[0]).all():
        return constant(rows)
    return clone(estimator).fit(rows.X, rows.y)


def check_row_by_row(function: Callable[[Any], Any], rows: Rows, name: str) -> Any:
    """Refuse a function that is seen to treat a row differently alone and in a batch.

    Gives its results on all the rows.
    """
    together = function(rows.X)
    together = together.tocsr() if sparse.issparse(together) else np.asarray(together)
    for row in np.unique(np.linspace(0, len(rows) - 1, _PROBES).astype(int)).tolist():
        alone = dense(function(take(rows.X, slice(row, row + 1))))
        if not _agree(alone, dense(together[row : row + 1])):
            raise PremiseError(
                f"{name} gives a row one result alone and another among other rows. A guarantee "
                "needs each row's result to depend on that row only."
            )
    return together


def _agree(first: NDArray[Any], second: NDArray[Any]) -> bool:
    if first.shape != second.shape:
        return False
    if first.dtype.kind == second.dtype.kind == "f":
        # A matrix product may be summed in another order for one row.
        roundoff = np.finfo(first.dtype).eps ** 0.5
        slack = roundoff * np.abs(first[np.isfinite(first)]).max(initial=0)
        return bool(np.allclose(first, second, rtol=0, atol=slack, equal_nan=True))
    return bool(((first == second) | ((first != first) & (second != second))).all())
