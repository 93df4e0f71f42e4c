"""Which rows of a table are cases. Whatever is passed over is noted."""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pacimpl.progress import progress
from pacimpl.tables import non_data_rows
from pacimpl.tables.delimited import too_many_cells
from pacimpl.tables.grid import Grid, is_empty, rows_in, rows_where
from pacimpl.tables.header import ColumnNames, Row, filled, header_index, trimmed
from pacimpl.tables.messages import ROWS_NAMED, row_list
from pacimpl.tables.numerals import is_number
from pacimpl.tables.options import Condition, TableOptions
from pacimpl.tables.selection import meets, none_chosen
from pacimpl.tables.sources import naming_failures, opened
from pacspec import DataError

_RULED = "Skipped as a ruled line"
_EMPTY = "Skipped as empty"
_NO_CELL = ("", "```", "\x1a")
_ROWS_OF_TOTALS = 5
_NO_HEADER = "give --no-header, and name the columns by position, from 0"


class Reader:
    """A table whose header has been found. `blocks` can be called once."""

    def __init__(
        self, name: str, grid: Grid, sha256: str, names: Sequence[str], options: TableOptions
    ) -> None:
        self.name, self.sha256, self.separator = name, sha256, grid.separator
        self.key = grid.key
        self.titles = [grid.title] if grid.title else []
        self._twins: dict[int, list[int]] = {}
        self.header_may_be_data = False
        self._grid = grid
        self._oddities: Counter[str] = Counter()
        self._odd_rows: dict[str, list[int]] = {}
        self._is_typed = grid.format in ("columns", "json")
        if (index := header_index(grid.head[: 1 if self._is_typed else None], names)) is None:
            raise DataError("it is empty, or starts with too many empty rows")
        has_header = options.header is not False or self._is_typed
        if has_header:
            self.columns = [trimmed(cell) for cell in grid.head[index]]
            self.first_rows, self._start = grid.head[index + 1 :], index + 2
        else:
            self.columns = [str(i) for i in range(max(map(len, grid.head)))]
            self.first_rows, self._start = grid.head, 1
        if self._has_row_names():
            self.columns.insert(0, "")
            grid.notes.append("The header is one name short, so column 1 was read as row names.")
        self.names = ColumnNames(self.columns)
        self._named = [i for each in names for i in self.names.places(each)]
        if has_header and not self._is_typed:
            self._read_header(index, is_certain=bool(options.header))
        self._may_repeat = not non_data_rows.could_be_data(self.columns, self.first_rows)

    def _has_row_names(self) -> bool:
        """R names every row but not their column. Between commas, it also quotes the names."""
        rows = [row for row in self.first_rows if any(row)]
        return (
            bool(self.separator)
            and (self.separator != "," or self._grid.starts_quoted)
            and all(len(row) == len(self.columns) + 1 for row in rows)
            and any(trimmed(row[-1]) for row in rows)
            and len({row[0] for row in rows}) == len(rows)
        )

    def _read_header(self, index: int, is_certain: bool) -> None:
        titles = {n: row for n, row in enumerate(self._grid.head[:index], 1) if filled(row)}
        self.titles += [" ".join(filter(None, map(trimmed, row))) for row in titles.values()]
        for number in titles:
            self._note("Skipped as a title", [number])
        if all(map(is_number, filter(None, self.columns))):
            self._note("Read as the header, though it holds only numbers", [index + 1])
        if not is_certain and non_data_rows.is_like_data(
            self.columns, self.first_rows, self._named
        ):
            if any(filled(row) >= filled(self.columns) for row in titles.values()):
                raise DataError(f"it seems to have no header: {_NO_HEADER}")
            self.header_may_be_data = True
            self._grid.notes.append(
                f"Row {index + 1} of {self.name} was read as the header, but looks like data. "
                "Say which it is with --header or --no-header."
            )
        if self.first_rows and non_data_rows.underlines(self.first_rows[0], self.first_rows[1:]):
            self._skip_first_row(_RULED)
        if self.first_rows and non_data_rows.gives_units(
            self.first_rows[0], self.first_rows[1:], self._named
        ):
            self._skip_first_row("Skipped as the units of the columns")

    def _skip_first_row(self, why: str) -> None:
        self._note(why, [self._start])
        self.first_rows, self._start = self.first_rows[1:], self._start + 1

    @property
    def notes(self) -> list[str]:
        """What a user should know of how the file was read so far."""
        odd = [
            f"{what}: {row_list(self._odd_rows[what], count)}."
            for what, count in self._oddities.items()
        ]
        return [*self._grid.notes, *odd]

    @property
    def index_columns(self) -> list[int]:
        return [i for i, name in enumerate(self.columns) if name in self._grid.index_columns]

    def has(self, name: str) -> bool:
        return bool(self.names.places(name))

    def position(self, name: str) -> int:
        """Of several columns with the name it is the first, and `blocks` sees that they agree."""
        if len(places := self.names.places(name)) > 1:
            self._twins[places[0]] = places[1:]
            return places[0]
        hint = ""
        if self.header_may_be_data or (name.isdigit() and not self._is_typed):
            hint = f" If it has no header, {_NO_HEADER}."
        elif len(self.columns) == 1 and self.separator:
            hint = " Give its separator with --separator."
        return self.names.position(name, self.name, hint)

    def blocks(
        self,
        positions: Collection[int],
        conditions: Sequence[Condition],
        glanced: Collection[int] = (),
    ) -> Iterator[pd.DataFrame]:
        """The cases that meet the conditions, indexed by row number, under a progress bar.

        The columns at `positions` are whole. Cells of those only `glanced` at may be cut short, or
        be empty if they cannot be read, and other columns may be absent.
        """
        tests = [(self.position(each.column), meets(each)) for each in conditions]
        anchor = (self._named or [min(positions)])[0]
        twins = [(first, twin) for first, rest in self._twins.items() for twin in rest]
        wanted = {anchor, *positions, *(i for i, _ in tests), *(i for pair in twins for i in pair)}
        has_cases = False
        with progress("Reading") as report, naming_failures(self.name):
            for block in self._cases(wanted, set(glanced) - wanted, anchor):
                report(
                    self._grid.share_read and self._grid.share_read(), f"row {block.index[-1]:,}"
                )
                for i, test in tests:
                    is_chosen = rows_where(block[i], test)
                    self._note("Left out by --where", block.index[~is_chosen])
                    block = block[is_chosen]
                for first, twin in twins:
                    self._check_twins(block, first, twin)
                if len(block):
                    has_cases = True
                    yield block
        if not has_cases and tests and self.first_rows:
            found = {self.columns[i]: non_data_rows.values_in(self.first_rows, i) for i, _ in tests}
            raise none_chosen(self.name, found)
        if not has_cases:
            raise DataError(f"{self.name} has no rows under its header.")

    def _check_twins(self, block: pd.DataFrame, first: int, twin: int) -> None:
        for number, (one, other) in zip(block.index, rows_in(block[[first, twin]]), strict=True):
            if one != other and trimmed(one) != trimmed(other):
                raise DataError(
                    f"it has {self.columns[first]!r} as the name of columns {first + 1} and "
                    f"{twin + 1}, which differ in row {number}. Rename one"
                )

    def _cases(
        self, wanted: Collection[int], glanced: Collection[int], anchor: int
    ) -> Iterator[pd.DataFrame]:
        """A block waits for the next, since the last may end in totals."""
        if self._is_typed:
            yield from self._grid.blocks(wanted, glanced)
            return
        last = None
        for block in self._grid.blocks(wanted, glanced):
            if len(block := self._data(block.loc[self._start :], anchor)):
                if last is not None:
                    yield last
                last = block
        if last is not None and len(last := self._without_totals(last)):
            yield last

    def _data(self, block: pd.DataFrame, anchor: int) -> pd.DataFrame:
        """Only rows whose `anchor` cell is suspect are looked at whole."""
        width = len(self.columns)
        for i in block.columns[width:]:
            if len(long := block.index[~is_empty(block[i])]):
                raise too_many_cells(long[0], i + 1)
        suspect = {*_NO_CELL, self.columns[anchor]}
        is_suspect = rows_where(
            block[anchor], lambda cell: trimmed(cell) in suspect or non_data_rows.is_rule([cell])
        )
        if is_suspect.any():
            rows = zip(block.index[is_suspect], rows_in(block[is_suspect]), strict=True)
            block = block.drop([n for n, row in rows if self._skips(n, row[:width])])
        if self._fills_last_column:
            self._note(
                "Short of a cell, or ending in an empty one",
                block.index[is_empty(block[width - 1])],
            )
        return block

    @cached_property
    def _fills_last_column(self) -> bool:
        """If most rows do, one that does not may have lost a separator."""
        ends = [trimmed(row[-1]) for row in self.first_rows if len(row) == len(self.columns)]
        return bool(self.separator and self.columns[-1]) and 2 * sum(map(bool, ends)) > len(ends)

    def _skips(self, number: int, row: Row) -> bool:
        cells = [trimmed(cell) for cell in row]
        if "".join(cells) in _NO_CELL:
            # In a single column, an empty line is a case whose value is missing.
            why = _EMPTY if len(cells) > 1 else None
        elif len(cells) > 1 and not any(cells[1:]) and non_data_rows.is_rule(row):
            why = _RULED
        else:
            is_header = self._may_repeat and cells == self.columns
            why = "Skipped as a repeat of the header" if is_header else None
        if why:
            self._note(why, [number])
        return bool(why)

    def _without_totals(self, block: pd.DataFrame) -> pd.DataFrame:
        """Rows that look like totals are data unless they come last."""
        if len(self.columns) == 1:
            is_filled = rows_where(block[0], lambda cell: trimmed(cell) not in _NO_CELL)
            return block.head(len(np.trim_zeros(np.asarray(is_filled), "b")))
        others = [row for row in self.first_rows if not non_data_rows.looks_like_totals(row)]
        tail = block[-_ROWS_OF_TOTALS:]
        totals: list[int] = []
        for number, row in zip(tail.index[::-1], rows_in(tail)[::-1], strict=True):
            if not non_data_rows.looks_like_totals(row):
                break
            labels = {i: trimmed(row[i]) for i in self._named}
            is_labelled = all(labels.values()) and any(
                label in non_data_rows.values_in(others, i) for i, label in labels.items()
            )
            if is_labelled or filled(row) >= filled(self.columns):
                raise DataError(
                    f"row {number} looks like a row of totals. Remove it, or if it is data, move "
                    "it above the other rows"
                )
            totals.insert(0, number)
        self._note("Skipped as totals", totals)
        return block.head(len(block) - len(totals))

    def _note(self, what: str, numbers: Any) -> None:
        if len(numbers):
            self._oddities[what] += len(numbers)
            self._odd_rows[what] = [*self._odd_rows.get(what, []), *numbers[:ROWS_NAMED]][
                :ROWS_NAMED
            ]


@contextmanager
def open_table(
    path: str | os.PathLike[str], names: Sequence[str], options: TableOptions, is_alone: bool = True
) -> Iterator[Reader]:
    """Open a file, or standard input for "-". Column `names` help to find the header.

    If it `is_alone`, an option that means nothing for its format is refused.
    """
    name = "standard input" if path == "-" else str(path)
    with ExitStack() as stack:
        with naming_failures(name):
            grid, sha256 = opened(str(path), stack, names, options)
            if is_alone:
                _refuse_unused(options, grid)
            reader = Reader(name, grid, sha256, names, options)
        yield reader


def _refuse_unused(options: TableOptions, grid: Grid) -> None:
    if options.separator is not None and grid.format != "text":
        raise DataError("it is not a file with separators, so leave out --separator")
    if options.encoding is not None and not grid.is_decoded:
        raise DataError("it is not a text file, so leave out --encoding")
    is_unnamed = all(name.isdigit() for name in grid.head[0]) if grid.head else True
    if options.header is False and grid.format in ("columns", "json") and not is_unnamed:
        raise DataError("its format names the columns, so leave out --no-header")
