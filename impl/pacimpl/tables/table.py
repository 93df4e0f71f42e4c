"""A whole table in memory, with each column either numeric or text."""

import os
import re
import reprlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pacimpl.tables.agreement import classes_of
from pacimpl.tables.cases import Cases
from pacimpl.tables.coded import coded, combined
from pacimpl.tables.grid import rows_in
from pacimpl.tables.header import ColumnNames, trimmed
from pacimpl.tables.ids import Recurrence
from pacimpl.tables.labels import label_key
from pacimpl.tables.numerals import MISSING, decimal_mark, marks_that_read, number, numbers_in
from pacimpl.tables.options import DEFAULTS, TableOptions
from pacimpl.tables.reader import open_table
from pacimpl.tables.sample import Cells, compact
from pacimpl.tables.selection import mapped, row_counts
from pacspec import ArgumentError, DataError, TooLargeError

ColumnKind: TypeAlias = Literal["numeric", "text"]

_MAX_CELLS = 2 * 10**7
_WITH_UNIT = re.compile(r"[-(]?[$€£¥]\s?-?\d[\d.,\s]*\)?|-?\d[\d.,\s]*[^\d.,\s-]{1,4}")


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    """Empty for row names, and for the index that pandas writes."""
    kind: ColumnKind
    cells: list[str]
    """As written, without padding."""
    _mark: Callable[[], str]

    def numbers(self) -> NDArray[np.float64]:
        """NaN stands for text and for gaps. Numbers that have two readings are refused."""
        return numbers_in(self.cells, self._mark())

    @cached_property
    def values(self) -> NDArray[Any]:
        """The numbers, or the cells as objects."""
        return self.numbers() if self.kind == "numeric" else np.array(self.cells, dtype=object)


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: list[Column]
    rows: list[int]
    """The number of each row in the file, for messages."""
    notes: list[str]
    """How the file was read."""
    sha256: str
    options: TableOptions = DEFAULTS
    id_recurrence: Recurrence | None = None

    @property
    def is_counted(self) -> bool:
        """Whether each row was repeated as often as its count says."""
        return self.options.count is not None

    def cells_by_name(self) -> Iterator[tuple[str, Cells]]:
        """For the checks of the premises."""
        for i, each in enumerate(self.columns):
            is_exact = each.kind == "numeric" and not (np.abs(each.values) > 2**53).any()
            name = (
                each.name if len(self._names.places(each.name)) == 1 else f"{each.name} ({i + 1})"
            )
            yield name or "unnamed: 0", each.values if is_exact else compact(each.cells)

    def column(self, name: str) -> Column:
        """A column, whatever the case and spacing of its name."""
        return self.columns[self._names.position(name, self.name)]

    def labels(self, name: str) -> list[str]:
        """A column as labels, after --map, and with one spelling for each class."""
        column = self.column(name)
        found, notes = mapped({"label": coded(column.cells)}, {"label": column.name}, self.options)
        self.notes.extend(each for each in notes if each not in self.notes)
        cases = Cases(
            cells={"truth": found["label"]},
            counts=np.ones(len(self.rows), np.int64),
            rows=np.array(self.rows),
            names={"truth": [column.name]},
            options=self.options,
        )
        classes = classes_of(cases)
        return [classes.names[i] for i in classes.codes["truth"].tolist()]

    @cached_property
    def _names(self) -> ColumnNames:
        return ColumnNames(each.name for each in self.columns)


def read_table(
    path: str | os.PathLike[str],
    names: Sequence[str] = (),
    options: TableOptions = DEFAULTS,
    *,
    kinds: Mapping[str, ColumnKind] | None = None,
    is_alone: bool = True,
) -> Table:
    """Read a file, or standard input for "-". It must have the columns in `names` and `kinds`.

    A column is numeric if all of its cells are numbers or missing, unless `kinds` says otherwise.
    Unless it `is_alone`, options that do not suit its format are taken to be for another table.
    """
    kinds = kinds or {}
    with open_table(path, [*names, *kinds], options, is_alone) as reader:
        named = {reader.position(name) for name in [*names, *kinds]}
        imposed = {reader.position(name): kind for name, kind in kinds.items()}
        rows: list[int] = []
        cells: list[list[str]] = [[] for _ in reader.columns]
        ids = list(map(reader.position, options.id))
        count = None if options.count is None else reader.position(options.count)
        if count in named:
            raise ArgumentError(f"--count and another option both name {options.count!r}.")
        for block in reader.blocks(range(len(cells)), options.conditions):
            rows += block.index.tolist()
            if len(rows) * len(cells) > _MAX_CELLS:
                raise TooLargeError(f"{reader.name} is past the limit of {_MAX_CELLS:,} cells.")
            for column, more in zip(cells, zip(*rows_in(block), strict=True), strict=False):
                column += map(trimmed, more)

    recurrence = None
    if ids:
        sizes = np.bincount(combined([coded(cells[i]) for i in ids], label_key).codes)
        recurrence = Recurrence.of(", ".join(options.id), sizes, is_given=True)
    if count is not None:
        place = f"Column {options.count!r} of {reader.name}"
        counts = row_counts(
            coded(cells[count]), np.array(rows), place, options.decimal, reader.separator
        )
        if int(counts.sum()) * len(cells) > _MAX_CELLS:
            raise TooLargeError(
                f"{place} expands the table past the limit of {_MAX_CELLS:,} cells."
            )
        rows = np.repeat(rows, counts).tolist()
        cells = [np.repeat(np.array(each, object), counts).tolist() for each in cells]

    marks = [marks_that_read(column) for column in cells]
    shown = {each for each in marks if len(each) == 1}
    # Beside commas as separators, and in a workbook, a point is a decimal point whatever else is.
    believed = ["."] if reader.separator in (None, ",") else [".", ","]
    usual = next((mark for mark in believed if shown == {mark}), None)
    unnamed = set(reader.index_columns) - named
    columns, notes = [], reader.notes
    for i, (name, column) in enumerate(zip(reader.columns, cells, strict=True)):
        is_twin = any(j < i and cells[j] == column for j in reader.names.places(name))
        is_key = name == reader.key and i not in named
        if i == count or is_twin or is_key or not (name or any(column)):
            continue
        place = f"Column {name!r} of {reader.name}"
        has_numbers = marks[i] and any(cell.lower() not in MISSING for cell in column)
        kind = imposed.get(i, "numeric" if has_numbers else "text")
        known = options.decimal or (marks[i] if len(marks[i]) == 1 else None)
        mark = (
            partial(str, known)
            if known
            else partial(decimal_mark, place, column, rows.__getitem__, reader.separator, usual)
        )
        columns.append(Column("" if i in unnamed else name, kind, column, mark))
        if kind == "numeric":
            for j in np.flatnonzero(np.isnan(columns[-1].values)):
                if column[j].lower() not in MISSING:
                    cell = reprlib.repr(column[j])
                    raise DataError(f"{place} must hold numbers, but row {rows[j]} holds {cell}.")
        elif i not in imposed and (stray := _stray_text(column, rows)):
            notes.append(f"{place} is not all numbers: {stray}.")
    return Table(reader.name, columns, rows, notes, reader.sha256, options, recurrence)


def _stray_text(cells: list[str], rows: list[int]) -> str | None:
    """Names the first text in a column that is mostly numbers, with or without units."""
    present = {cell for cell in cells if cell.lower() not in MISSING}
    texts = min(({c for c in present if number(c, mark) is None} for mark in ".,"), key=len)
    words = [cell for cell in texts if not _WITH_UNIT.fullmatch(cell)]
    if not texts or 2 * len(words) >= len(present):
        return None
    row, cell = next(pair for pair in zip(rows, cells, strict=True) if pair[1] in texts)
    return f"row {row} holds {reprlib.repr(cell)}"
