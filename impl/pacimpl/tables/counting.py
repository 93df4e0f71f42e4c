"""Reading a few columns of one table of any length."""

from array import array
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd

from pacimpl.tables.cases import Cases, merged_rows
from pacimpl.tables.coded import CodedColumn, Integers, combinations, combined
from pacimpl.tables.grid import as_integers, distinct, is_empty
from pacimpl.tables.header import trimmed
from pacimpl.tables.ids import Recurrence, is_named_as_id, likeliest_id
from pacimpl.tables.labels import label_key
from pacimpl.tables.numerals import is_number
from pacimpl.tables.options import Condition, TableOptions
from pacimpl.tables.reader import Reader
from pacimpl.tables.sample import (
    LONG_CELL,
    MAX_COLUMNS,
    Cells,
    Sample,
    compact,
    is_sampled,
    sampled,
    stride_for,
)
from pacspec import ArgumentError, TooLargeError

_MAX_ENTRIES = 10**7
_MAX_CHARACTERS = 5 * 10**8
_MAX_IDS = 2**24
_VALUES = ("truth", "prediction", "correct", "gold", "score", "baseline", "count")
"""These roles must have columns of their own."""

Columns = Mapping[str, Sequence[str]]
"""The names of each role's columns."""


def counted(
    reader: Reader,
    columns: Columns,
    options: TableOptions,
    conditions: Sequence[Condition] = (),
    *,
    merge: bool = True,
) -> Cases:
    """The rows that meet the conditions. If they are merged, memory does not grow with them."""
    positions = {role: list(map(reader.position, names)) for role, names in columns.items()}
    used: dict[int, str] = {}
    for role in (each for each in _VALUES if each in positions):
        if used.setdefault(i := positions[role][0], role) != role:
            raise ArgumentError(
                f"--{used[i]} and --{role} both name the column {reader.columns[i]!r}."
            )
    others = _other_columns(reader, used)
    ids = _Ids(reader, options.id if merge else (), others if merge else [])
    if "cluster" in columns:
        ids.positions.clear()
    entries = _Entries(reader.name, sorted({i for each in positions.values() for i in each}), merge)
    sampler = _Sampler(others, is_whole=not merge)
    wanted = [*entries.positions, *(ids.positions if options.id else ())]
    for block in reader.blocks(wanted, conditions, glanced=others):
        sampler.add(block, entries.add(block))
        ids.add(block)
    recurrence = ids.result()
    del ids
    cells, rows, counts = entries.result()
    return Cases(
        cells={role: combined([cells[i] for i in at], label_key) for role, at in positions.items()},
        counts=counts,
        rows=rows,
        name=reader.name,
        names={role: [reader.columns[i] for i in at] for role, at in positions.items()},
        sha256=reader.sha256,
        notes=reader.notes,
        options=options,
        separator=reader.separator,
        header_may_be_data=reader.header_may_be_data,
        sample=sampler.result([each.codes for each in cells.values()], reader.columns),
        titles=reader.titles,
        id_recurrence=recurrence,
    )


def _other_columns(reader: Reader, used: Mapping[int, str]) -> list[int]:
    """Of very many, those that hold measurements are the first to be left out."""

    def is_measured(i: int) -> bool:
        cells = [row[i] for row in reader.first_rows[:5] if i < len(row)]
        return any(is_number(trimmed(cell)) and "." in cell for cell in cells)

    taken = {reader.columns[i] for i in used} - {""}
    free = [i for i, name in enumerate(reader.columns) if i not in used and name not in taken]
    if len(free) > MAX_COLUMNS:
        free.sort(key=lambda i: (not is_named_as_id(reader.columns[i]), is_measured(i)))
    return sorted(free[:MAX_COLUMNS])


class _Entries:
    """The different rows of some columns. A part has their codes, then row numbers and counts."""

    def __init__(self, name: str, positions: Sequence[int], merge: bool) -> None:
        self._name, self.positions, self._merge = name, positions, merge
        self._values: list[dict[str, int]] = [{} for _ in positions]
        self._parts: list[list[Any]] = []
        self._characters = 0

    def add(self, block: pd.DataFrame) -> list[Integers]:
        """Gives the codes of the block's rows."""
        lines, has_gap = [], np.zeros(len(block), bool)
        for i, known in zip(self.positions, self._values, strict=True):
            cells, codes = distinct(block[i])
            self._characters += sum(len(cell) for cell in cells if cell not in known)
            lines.append(
                np.array([known.setdefault(c, len(known)) for c in cells], np.int32)[codes]
            )
            if not all(map(trimmed, cells)):
                has_gap |= np.array([not trimmed(cell) for cell in cells])[codes]
        part = [*lines, block.index.to_numpy(), np.ones(len(block), np.int64)]
        self._parts.append(_merged(part, has_gap) if self._merge else part)
        first, *later = (len(each[0]) for each in self._parts)
        if self._merge and sum(later) > max(2**18, first // 2):
            self._parts = [self._all()]
        most = max(len(self._parts[0][0]), *map(len, self._values))
        if most > _MAX_ENTRIES or self._characters > _MAX_CHARACTERS:
            raise TooLargeError(
                f"{self._name} is past the limit of {_MAX_ENTRIES:,} different rows in the columns "
                f"that are used, or of {_MAX_CHARACTERS:,} characters in their different cells. If "
                "they hold scores, round these to fewer digits."
            )
        return lines

    def _all(self) -> list[Any]:
        lines = [np.concatenate(each) for each in zip(*self._parts, strict=True)]
        self._parts = []
        if not self._merge:
            return lines
        columns = map(CodedColumn, map(list, self._values), lines)
        gaps = [each.where(lambda cell: not trimmed(cell)) for each in columns]
        return _merged(lines, np.any(gaps, axis=0))

    def result(self) -> tuple[dict[int, CodedColumn], Integers, Integers]:
        *codes, rows, counts = self._all()
        columns = map(CodedColumn, map(list, self._values), (x.astype(np.int32) for x in codes))
        cells = dict(zip(self.positions, columns, strict=True))
        return cells, rows.astype(np.int64), counts.astype(np.int64)


def _merged(part: Sequence[Any], has_gap: Any) -> list[Any]:
    *codes, rows, counts = part
    _, firsts, totals = merged_rows(codes, counts, has_gap)
    lines = [*(each[firsts] for each in codes), rows[firsts], totals]
    return [each.astype(np.min_scalar_type(each.max())) for each in lines]


class _Sampler:
    """A part has the positions of its rows, then the cells of the other columns, then codes."""

    def __init__(self, others: Sequence[int], is_whole: bool) -> None:
        self._others, self._is_whole = others, is_whole
        self._parts: list[list[Any]] = []
        self._rows, self._stride = 0, 1

    def add(self, block: pd.DataFrame, codes: Sequence[Integers]) -> None:
        start, self._rows = self._rows, self._rows + len(block)
        stride = 1 if self._is_whole else stride_for(self._rows, len(self._others))
        if stride > self._stride:
            masks = [is_sampled(part[0], stride) for part in self._parts]
            self._parts = [[x[m] for x in part] for part, m in zip(self._parts, masks, strict=True)]
        self._stride = stride
        if len(at := sampled(start, self._rows, stride) - start):
            cells = [_cells(block[i].iloc[at]) for i in self._others]
            self._parts.append([at + start, *cells, *(each[at] for each in codes)])

    def result(self, entries: Sequence[Integers], names: Sequence[str]) -> Sample:
        positions, *lines = (np.concatenate(each) for each in zip(*self._parts, strict=True))
        others: dict[str, Cells] = {}
        for i, cells in zip(self._others, lines, strict=False):
            others[f"{names[i]} ({i + 1})" if names[i] in others else names[i]] = cells
        if self._is_whole:
            return Sample(positions, others)
        pairs = zip(entries, lines[len(self._others) :], strict=True)
        group, firsts = combinations([np.concatenate(each) for each in pairs])
        return Sample(firsts[group[len(entries[0]) :]], others)


def _cells(column: pd.Series) -> Cells:
    if column.dtype.kind != "S":
        values, codes = distinct(column)
        return np.asarray(compact(values)[codes])
    cells = np.strings.strip(column.to_numpy())
    if (width := int(np.strings.str_len(cells).max())) >= LONG_CELL:
        return compact(cell.decode(errors="replace") for cell in cells.tolist())
    return cells.astype(f"S{max(width, 1)}")


class _Ids:
    """Keeps 8 bytes for the id of each row, from --id or else from the likeliest column."""

    def __init__(self, reader: Reader, given: Sequence[str], others: Sequence[int]) -> None:
        self._is_given = bool(given)
        self.positions = list(map(reader.position, given))
        if not given and (found := likeliest_id([reader.columns[i] for i in others])) is not None:
            self.positions = [others[found]]
        self._name = ", ".join(reader.columns[i] for i in self.positions)
        self._hashes = array("Q")

    def add(self, block: pd.DataFrame) -> None:
        if not self.positions or len(self._hashes) >= _MAX_IDS:
            return
        hashing: Any = import_module("pandas.util")
        column = block[self.positions[0]]
        if column.dtype.kind == "S":
            words = as_integers(column)
            hashes = words[:, 0].copy()
            for word in words.T[1:]:
                hashes ^= (word ^ word >> 31) * np.uint64(0x9E3779B97F4A7C15)
                hashes *= np.uint64(0xBF58476D1CE4E5B9)
            # A cell that fills its width may have been cut short.
            hashes = hashes[(words[:, 0] != 0) & (words[:, -1] >> 56 == 0)]
        else:
            cells = block[self.positions]
            hashes = hashing.hash_pandas_object(cells, index=False, categorize=False).to_numpy()
            hashes = hashes[~is_empty(column)]
        self._hashes.frombytes(hashes.tobytes())

    def result(self) -> Recurrence | None:
        if not self._hashes:
            return None
        hashes = np.frombuffer(self._hashes, np.uint64)
        hashes.sort()
        repeats = np.count_nonzero(hashes[1:] == hashes[:-1])
        # The first values are enough to show whether they recur evenly.
        end = np.searchsorted(hashes, hashes[: 2**20][-1], "right")
        sizes = np.unique(hashes[:end], return_counts=True)[1]
        found = Recurrence.of(self._name, sizes, self._is_given)
        return found._replace(rows=len(hashes), different=len(hashes) - int(repeats))
