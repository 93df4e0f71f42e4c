"""Cases from columns in memory: numpy, pandas, polars or plain lists."""

import enum
import hashlib
import numbers
import reprlib
from collections import Counter
from collections.abc import Mapping, Sized
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pacimpl.tables.cases import GROUPINGS, Cases
from pacimpl.tables.coded import CodedColumn, Integers, coded, combined, numbered
from pacimpl.tables.ids import is_id
from pacimpl.tables.labels import cell_text, label_key
from pacimpl.tables.options import TableOptions
from pacimpl.tables.sample import MAX_COLUMNS, WHOLE_ROW, Cells, Sample, Tally, compact
from pacimpl.tables.selection import row_counts
from pacspec import DataError

if TYPE_CHECKING:
    from pacimpl.tables.table import Table


class Shaped(Protocol):
    @property
    def shape(self) -> tuple[int, ...]: ...


Examples: TypeAlias = "Table | Shaped | Sized"

_PLAIN = str | bytes | numbers.Number | np.bool_ | enum.Enum


def cases_of(
    columns: Mapping[str, object], count: ArrayLike | None = None, others: "Examples | None" = None
) -> Cases:
    """The cases of a file with these columns, each under its role. One that is None is left out.

    A group or a cluster is any hashable value, and may be given as several columns. `count` says
    how many cases each row stands for, and `others` are further columns, for the checks of the
    premises. Rows are numbered from 0.
    """
    given = {**columns, "count": count}
    cells = {
        role: groups_of(role, values) if role in GROUPINGS else labels_of(role, values)
        for role, values in given.items()
        if values is not None
    }
    described = {} if others is None else cells_of(others, MAX_COLUMNS)
    lengths = {role: len(each.codes) for role, each in cells.items()}
    if described:
        lengths["X"] = len(next(iter(described.values())))
    if len(set(lengths.values())) > 1:
        listed = ", ".join(f"{role} has {length:,}" for role, length in lengths.items())
        raise DataError(f"The columns must be equally long, but {listed}.")
    digest = hashlib.sha256()
    for role, (values, codes) in cells.items():
        digest.update(ascii((role, values)).encode() + codes.astype("<i4").tobytes())
    rows = np.arange(max(lengths.values()))
    counts = cells.pop("count", None)
    cases = Cases(
        cells=cells,
        counts=np.ones(len(rows), np.int64),
        rows=rows,
        sha256=digest.hexdigest(),
        options=TableOptions(decimal=".", count=None if counts is None else "count"),
        sample=Sample(rows, described),
    )
    if counts is not None:
        cases = replace(cases, counts=row_counts(counts, rows, "count", ".", None))
    return cases.merged()


def labels_of(name: str, values: object) -> CodedColumn:
    """Numbers, Booleans or text, as a CSV file would hold them."""
    column = _one_column(name, values)
    if column.dtype.kind in "biuf" and not np.ma.is_masked(column):
        different, firsts, codes = np.unique(column, return_index=True, return_inverse=True)
        order = np.argsort(firsts)
        texts = list(map(cell_text, different[order].tolist()))
        return CodedColumn(texts, np.argsort(order).astype(np.int32)[codes])
    labels = column.tolist()
    # Other objects may print alike and yet differ.
    for label in {type(each): each for each in labels}.values():
        if not isinstance(label, _PLAIN) and (isinstance(label, Sized) or cell_text(label)):
            raise DataError(
                f"A label is {reprlib.repr(label)}; labels are numbers, Booleans or text."
            )
    try:
        return coded(map(cell_text, labels))
    except (ValueError, ArithmeticError):
        raise DataError("A label is a signalling NaN, or a number too long to write.") from None


def groups_of(name: str, values: Any) -> CodedColumn:
    """Any hashable values, or several columns of them. Unequal values get different names."""
    if isinstance(values, Mapping) or len(getattr(values, "shape", ())) == 2:
        columns = values.values() if isinstance(values, Mapping) else _columns(values).values()
        parts = [groups_of(name, each) for each in columns]
        if len({len(each.codes) for each in parts}) != 1:
            raise DataError(f"{name} must be one or more columns that are equally long.")
        return combined(parts, label_key)
    if isinstance(values, list | tuple):
        values = np.fromiter(values, object, len(values))
    column = _one_column(name, values)
    items = list(column) if column.dtype.kind in "Mm" else column.tolist()
    try:
        different, codes = numbered(items)
    except TypeError:
        raise DataError(f"{name} must hold hashable values, such as text or tuples.") from None
    seen: Counter[str] = Counter()

    def text_of(value: object) -> str:
        if isinstance(value, _PLAIN):
            return cell_text(value)
        parts = list(map(cell_text, value if isinstance(value, tuple) else [value]))
        if not all(parts):
            return ""
        seen[key := label_key(text := ", ".join(parts))] += 1
        return text if seen[key] == 1 else f"{text} ({seen[key]})"

    names = coded(map(text_of, different))
    return CodedColumn(names.values, names.codes[codes])


def cluster_codes(cluster: object) -> Integers:
    """Each row's cluster, numbered from 0 in order of appearance. A missing one is refused."""
    column = groups_of("cluster", cluster)
    rows = np.arange(len(column.codes))
    cases = Cases(cells={"cluster": column}, counts=np.ones_like(rows), rows=rows)
    return cases.categories("cluster")[1]


def _one_column(name: str, values: object) -> NDArray[Any]:
    # A list goes in as objects, because numpy would turn a missing value among strings into "nan".
    try:
        column = np.asanyarray(values, dtype=object if isinstance(values, list | tuple) else None)
    except (ValueError, TypeError) as error:
        raise DataError(f"{name} must be one label for each row. {error}") from error
    if column.shape[1:] not in ((), (1,)) or column.ndim == 0 or column.size == 0:
        raise DataError(
            f"{name} must be one column with at least one row, but its shape is {column.shape}."
        )
    return np.ravel(column)


def id_features(X: "Examples") -> list[str]:
    """The names of the columns that are ids, which can give the label away."""
    if hasattr(X, "tocsr"):
        return []
    return [name for name, cells in cells_of(X).items() if is_id(Tally(name, cells))]


def cells_of(X: Any, limit: int | None = None) -> dict[str, Cells]:
    """Columns that are equal where the rows are, for the checks of the premises.

    A sparse matrix, or one that is wider than the `limit`, is given by its most varied columns and
    one that is different for each different row.
    """
    if hasattr(X, "cells_by_name"):
        return dict(X.cells_by_name())
    if hasattr(X, "tocsr"):
        X = X.tocsr().sorted_indices()
        fullest = np.argsort(-np.bincount(X.indices, minlength=X.shape[1]))[: MAX_COLUMNS // 2]
        dense = X[:, fullest].toarray().astype(float)
        sums = X @ np.random.default_rng(0).random(X.shape[1])
        return {
            **{str(j): dense[:, i] for i, j in enumerate(fullest)},
            WHOLE_ROW: _digests(sums[:, None]),
        }
    columns = _columns(X)
    if limit is not None and len(columns) > limit:
        whole = np.asarray(X).reshape(len(X), -1)
        kept = list(columns)[:: -(-len(columns) // (limit - 1))]
        return {**{name: _cells(columns[name]) for name in kept}, WHOLE_ROW: _digests(whole)}
    return {name: _cells(each) for name, each in columns.items()}


def _columns(X: Any) -> dict[str, Any]:
    if hasattr(X, "iloc") and X.ndim == 2:
        pairs = [(str(name), each) for name, each in X.items()]
    elif hasattr(X, "get_columns"):
        pairs = [(each.name, each) for each in X.get_columns()]
    else:
        try:
            table = np.asarray(X, object if isinstance(X[0], str | bytes) else None)
        except (ValueError, KeyError):
            table = np.fromiter(X, object, len(X))
        pairs = [(str(j), each) for j, each in enumerate(table.reshape(len(table), -1).T)]
    names = Counter(name for name, _ in pairs)
    return {n if names[n] == 1 else f"{n} ({j + 1})": each for j, (n, each) in enumerate(pairs)}


def _cells(column: Any) -> Cells:
    cells = np.asarray(column)
    if cells.dtype.kind in "bf" or (cells.dtype.kind in "iu" and np.abs(cells).max() < 2**53):
        return cells.astype(float, copy=False)
    return compact(cell_text(x) if isinstance(x, _PLAIN | None) else str(x) for x in cells.tolist())


def _digests(table: NDArray[Any]) -> Cells:
    rows = (ascii(row.tolist()).encode() if row.dtype == object else row.tobytes() for row in table)
    return compact(f"#{hashlib.blake2b(row, digest_size=8).hexdigest()}" for row in rows)
