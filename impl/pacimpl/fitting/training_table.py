"""The table that `pacspec fit` learns from: its labels, its columns, and its checked premises."""

import reprlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacimpl.fitting.stored.cells import Input, read_cells
from pacimpl.inputs import Floats
from pacimpl.tables import (
    Check,
    ColumnKind,
    Table,
    TableOptions,
    check_examples,
    cluster_codes,
    id_features,
    read_table,
)
from pacspec import ArgumentError, DataError, TooLargeError

MAX_CELLS, MAX_LABELS = 5 * 10**6, 100
_ENOUGH_ROWS = 20


@dataclass(frozen=True, kw_only=True)
class TrainingTable:
    file_name: str
    sha256: str
    target: str
    """The name of the column of labels."""
    labels: NDArray[Any]
    inputs: list[Input]
    cells: Floats
    cluster: str | None
    clusters: NDArray[Any] | None
    """Each row's, numbered from 0."""
    assumed: list[str]
    notes: list[str]


def read_training_table(
    path: str,
    label: str,
    options: TableOptions,
    cluster: str | None = None,
    ignore: Sequence[str] = (),
    categorical: Sequence[str] = (),
    keep: Sequence[str] = (),
) -> TrainingTable:
    """Rows that contradict a premise raise `PremiseError`."""
    roles = {
        "--label": [label],
        "--ignore": ignore,
        "--cluster": [] if cluster is None else [cluster],
    }
    texts: dict[str, ColumnKind] = {
        x: "text" for names in (*roles.values(), categorical) for x in names
    }
    table = read_table(path, (), options, kinds=texts)
    role_of = _roles(table, {**roles, "--categorical": categorical, "--keep": keep})
    labels = table.labels(label)
    inputs, notes, has_id = _inputs(table, role_of, options.decimal)
    _check_size(labels, len(inputs))
    if single := [name for name, count in Counter(labels).items() if count == 1]:
        notes.append(
            "These labels occur in one row only, and may be misspelt: "
            f"{reprlib.repr(single)[1:-1]}."
        )
    clusters = None
    if cluster is not None:
        column = table.column(cluster)
        if "" in column.cells:
            row = table.rows[column.cells.index("")]
            raise DataError(f"Row {row} has no {column.name!r}, so its cluster is unknown.")
        cluster, clusters = column.name, cluster_codes(column.cells)
    assume: list[Check] = [*options.assume, "ids"] if has_id else [*options.assume]
    return TrainingTable(
        assumed=check_examples(table, labels, assume, cluster=clusters),
        file_name=Path(table.name).name,
        sha256=table.sha256,
        target=table.column(label).name,
        labels=np.array(labels),
        inputs=inputs,
        cells=read_cells(inputs, table),
        cluster=cluster,
        clusters=clusters,
        notes=[*table.notes, *notes],
    )


def _inputs(
    table: Table, role_of: Mapping[str, str], decimal: str | None
) -> tuple[list[Input], list[str], bool]:
    """The columns to learn from, notes on them, and whether one of them looks like an id."""
    ids = id_features(table)
    inputs, notes, has_id = [], [], False
    for column in table.columns:
        role, place = role_of.get(column.name), f"Column {reprlib.repr(column.name)}"
        if role in ("--label", "--cluster", "--ignore"):
            continue
        if not column.name:
            notes.append("A column with no name was left out.")
            continue
        # In a file that is sorted by label, whatever follows the rows gives the label away.
        if column.name in ids and role != "--categorical":
            if role != "--keep":
                notes.append(
                    f"{place} looks like an id, which can give the label away, and was left out. "
                    "If it is a feature, say so with --keep."
                )
                continue
            has_id = True
        each = Input.of(column, "" if role == "--categorical" else decimal or ".,")
        if 2 * len(each.categories) > len(column.cells) >= _ENOUGH_ROWS:
            notes.append(
                f"{place} holds text that seldom repeats, so the model can learn little from it."
            )
        inputs.append(each)
    if not inputs:
        raise DataError(f"{table.name} has no column to learn from, other than the label.")
    return inputs, notes, has_id


def _check_size(labels: list[str], columns: int) -> None:
    """Refuse at once what no method could learn from in reasonable time."""
    count, rows = len(set(labels)), len(labels)
    if rows * columns > MAX_CELLS:
        raise TooLargeError(
            f"The table has {rows:,} rows of {columns:,} features, which is past the limit of "
            f"{MAX_CELLS:,} cells for fit. Use fewer rows, or leave columns out with --ignore."
        )
    if count == 1:
        raise DataError(f"Every row has the label {labels[0]!r:.40}, so there is nothing to learn.")
    if count > min(MAX_LABELS, max(10, rows // 2)):
        raise DataError(
            f"There are {count:,} different labels in {rows:,} rows. A classifier needs classes "
            f"that repeat, and at most {MAX_LABELS}. Does --label name a measurement or an ID?"
        )


def _roles(table: Table, roles: Mapping[str, Sequence[str]]) -> dict[str, str]:
    role_of: dict[str, str] = {}
    for role, names in roles.items():
        for name in (table.column(each).name for each in names):
            other = role_of.setdefault(name, role)
            # Of the two that ask for a column to be used, the first says more.
            if other != role and (other, role) != ("--categorical", "--keep"):
                raise ArgumentError(f"Column {name!r} is given to both {other} and {role}.")
    return role_of
