"""From a user's X, y and clusters to independent rows, in an order that ignores their contents."""

import math
import reprlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pacimpl import inputs
from pacimpl.fitting.methods.task import Rows
from pacimpl.learners import labels as labelling
from pacimpl.tables import Check, TableOptions, cases_of
from pacimpl.tables.agreement import classes_of
from pacspec import ArgumentError, DataError, PremiseError, TooLargeError

_MAX_LABELS = 10**6


def indexable(X: Any) -> Any:
    if sparse.issparse(X):
        return X.tocsr()
    if hasattr(X, "iloc") or isinstance(X, np.ndarray):
        return X
    if hasattr(X, "to_pandas"):
        return X.to_pandas()
    with inputs.reworded_errors("X must be a table, or a list of documents. "):
        table = np.asarray(X)
    # numpy would turn the numbers that stand beside text into text.
    return np.array(X, dtype=object) if table.dtype.kind in "US" else table


def labelled_rows(X: Any, y: Any) -> Rows:
    table = indexable(X)
    if not table.shape or not table.shape[0]:
        raise DataError(f"X must hold one or more rows, but its shape is {table.shape}.")
    column = labelling.label_column(y, table.shape[0])
    if len(column) == 1:
        raise DataError("One row is too few to learn from and certify (n_samples = 1).")
    classes, indices = labelling.encoded(column)
    # As numbers or text, since scikit-learn refuses numbers that are held as objects.
    return Rows(table, np.array(classes.tolist())[indices] if column.dtype == object else column)


def check_truths(y: NDArray[Any], assume: Sequence[Check]) -> None:
    """Refuse a label that stands for a missing one, by the rule for tables."""
    options = TableOptions(similar_labels="different", assume=tuple(assume))
    classes_of(replace(cases_of({"truth": y}), options=options))


def check_unsorted(y: NDArray[Any]) -> None:
    """Refuse labels that come in runs. Independent draws do so under once in a million times."""
    shares = np.unique(y, return_counts=True)[1] / len(y)
    expected, changes = len(y) * (1 - shares @ shares), np.count_nonzero(y[1:] != y[:-1])
    if changes < expected - 6 * math.sqrt(expected):
        raise PremiseError(
            f"No guarantee: the label changes {changes:,} times from row to row, where independent "
            f"draws would give about {expected:,.0f}. The rows look sorted, so set shuffle=True."
        )


def declared_labels(labels: Any, rows: Rows) -> tuple[Any, ...]:
    if labels is None:
        return ()
    # An array, a series or an index.
    labels = labels.tolist() if hasattr(labels, "tolist") else labels
    if not isinstance(labels, list | tuple | set | frozenset | range):
        raise ArgumentError(f"labels must be a list, but it is {reprlib.repr(labels)}.")
    if len(labels[: _MAX_LABELS + 1] if isinstance(labels, range) else labels) > _MAX_LABELS:
        raise TooLargeError(f"labels is past the limit of {_MAX_LABELS:,}.")
    declared = tuple(labelling.encoded(np.array(list(labels), dtype=object))[0].tolist())
    if unknown := sorted(set(labelling.distinct(rows.y)) - set(declared)):
        raise DataError(f"y holds {reprlib.repr(unknown[0])}, which is not among the labels.")
    return declared


def one_of_each(
    rows: Rows, cluster: NDArray[Any], source: np.random.Generator
) -> tuple[Rows, tuple[Rows, NDArray[np.intp]]]:
    """A random row of each cluster, and `Task.clusters`. The clusters are numbered from 0.

    Those rows are independent draws of a case from a new cluster, so every method applies to them.
    """
    if not (last := cluster.max()):
        raise DataError("One cluster is too few to learn from and certify.")
    order = source.permutation(len(rows))
    # The clusters get a shuffle of their own, since in that of the rows the large ones come first.
    shuffled, places = rows[order], source.permutation(last + 1)[cluster[order]]
    return shuffled[np.unique(places, return_index=True)[1]], (shuffled, places)


def check_ignores_ids(predict: Callable[[Any], Any], X: Any, ids: Sequence[str]) -> None:
    """Refuse a model whose labels change with an id. A pipeline may well drop that column."""
    names = [str(each) for each in getattr(X, "columns", range(np.shape(X)[-1]))]
    for j in (j for j, name in enumerate(names) if name in ids):
        mixed, order = X.copy(), np.random.default_rng(0).permutation(len(X))
        if hasattr(X, "iloc"):
            mixed.isetitem(j, X.iloc[order, j].array)
        else:
            mixed[:, j] = X[order, j]
        if not np.array_equal(predict(mixed), predict(X)):
            raise PremiseError(
                f"the model's labels depend on column {reprlib.repr(names[j])}, which looks like "
                "an id or a serial number. That can give the label away here, and say nothing of "
                "new cases. Leave it out. If it is an ordinary feature, say so with assume=['ids']."
            )
