"""What every format is turned into: rows of cells, before it is known which of them are data."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from pacimpl.tables.header import HEAD_ROWS, Row, trimmed
from pacimpl.tables.labels import cell_text


@dataclass(frozen=True)
class Grid:
    format: Literal["text", "xlsx", "columns", "json"]
    """In the last two, the first row of `head` holds the names, and is in no block."""
    head: Sequence[Row]
    """The first rows, for finding the header."""
    blocks: Callable[[Collection[int], Collection[int]], Iterator[pd.DataFrame]]
    """The rows by their numbers, with the columns that are wanted and those only glanced at."""
    share_read: Callable[[], float] | None = None
    separator: str | None = None
    notes: list[str] = field(default_factory=list)
    index_columns: Collection[str] = ()
    """Those in which pandas stored the index of a frame."""
    starts_quoted: bool = False
    is_decoded: bool = False
    title: str = ""
    """The name of the sheet, or of the list in JSON."""
    key: str | None = None
    """The column that holds the keys of keyed JSON."""


def head_of(rows: Iterable[Row]) -> list[Row]:
    return list(islice(rows, HEAD_ROWS))


def blocks_of(rows: Iterator[Row], width: int, first_number: int = 1) -> Iterator[pd.DataFrame]:
    """Blocks from rows that a library gives one by one."""
    while some := list(islice(rows, max(HEAD_ROWS, 2**17 // max(1, width)))):
        widest = max(width, *map(len, some))
        padded = [[*row, *[""] * (widest - len(row))] for row in some]
        yield pd.DataFrame(padded, range(first_number, first_number + len(some)), dtype=object)
        first_number += len(some)


def distinct(column: pd.Series) -> tuple[list[str], Any]:
    """The different cells of a column in order of appearance, and which of them each row has."""
    codes, values = pd.factorize(column, use_na_sentinel=False)
    return list(map(cell_text, values.tolist())), codes


def rows_where(column: pd.Series, test: Callable[[str], bool]) -> Any:
    """Which rows pass a test, which is run once for each different cell."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        values, codes = column.cat.categories.tolist(), column.cat.codes.to_numpy()
    else:
        values, codes = distinct(column)
    passes = np.array([test(value) for value in values], dtype=bool)
    return passes[codes] if passes.any() else np.zeros(len(codes), bool)


def as_integers(cells: ArrayLike) -> NDArray[np.uint64]:
    """Cells of 8, 16, ... bytes as rows of numbers, which are quicker to hash and compare."""
    cells = np.ascontiguousarray(cells)
    return cells.view("<u8").reshape(len(cells), cells.itemsize // 8)


def is_empty(column: pd.Series) -> Any:
    if column.dtype.kind == "S":
        cells = column.to_numpy()
        first = np.ascontiguousarray(cells).view(np.uint8)[:: cells.itemsize]
        is_blank = first == 0
        is_padded = ~is_blank & (first <= ord(" "))
        is_blank[is_padded] = np.strings.isspace(cells[is_padded])
        return is_blank
    if column.dtype.kind in "iu":
        return column.isna().to_numpy()
    return rows_where(column, lambda cell: not trimmed(cell))


def rows_in(block: pd.DataFrame) -> list[list[str]]:
    return [list(map(cell_text, row)) for row in block.astype(object).to_numpy().tolist()]
