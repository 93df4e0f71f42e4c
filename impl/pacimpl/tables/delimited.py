"""CSV and its relatives. clevercsv finds the dialect, and pandas parses."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import IO, Any, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pacimpl.tables.grid import Grid, as_integers
from pacimpl.tables.header import HEAD_ROWS
from pacspec import DataError

MAX_LINE = 2**24
_BLOCK_CHARACTERS = 2**21
_SHORT_CELL = 56


class _Pieces(io.TextIOBase):
    """Text in pieces of whole lines."""

    def __init__(self, text: IO[str]) -> None:
        self._text = text

    def read(self, size: int | None = None) -> str:
        piece, rest = self._text.read(size or 2**20), self._text.readline(MAX_LINE)
        if len(rest) == MAX_LINE:
            raise DataError(f"a line is longer than the limit of {MAX_LINE:,} characters")
        piece += rest
        # Searching is many times quicker than replacing nothing.
        return (piece.replace("\0", "") if "\0" in piece else piece).removeprefix("\ufeff")


class _Encoded:
    """What pandas is given. Its own wrapper would hoard all by which a piece exceeds `size`."""

    def __init__(self, pieces: _Pieces) -> None:
        self._pieces = pieces
        self.lines = 0

    def read(self, size: int | None = None) -> bytes:
        piece = self._pieces.read(size).encode()
        self.lines += int(np.count_nonzero(np.frombuffer(piece, np.uint8) == ord("\n")))
        self.lines += piece[-1:] not in b"\n"
        return piece

    def __iter__(self) -> Iterator[bytes]:
        return iter(self.read, b"")


def delimited_grid(
    text: Callable[[], IO[str]], names: Sequence[str], separator: str | None
) -> Grid:
    notes: list[str] = []
    parser = _Parser(
        lambda: _Pieces(text()), names, "\t" if separator == "tab" else separator, notes
    )
    return Grid(
        "text",
        parser.head,
        parser.blocks,
        separator=parser.separator,
        notes=notes,
        starts_quoted=parser.starts_quoted,
    )


def _dialect(start: str, names: Sequence[str], separator: str | None) -> tuple[str, bool]:
    """The separator, and whether quotation marks enclose cells."""
    lines = start.split("\n", HEAD_ROWS)[:HEAD_ROWS]
    head = map(str.casefold, lines)
    words = [name.casefold() for name in names if not name.isdigit()]
    header = "".join(x for x in head if words and all(word in x for word in words))
    marks = separator or _marks_in(header) or _marks_in(start) or " "
    if not separator and not _marks_in(header) and _is_spaced(lines, marks):
        marks = " "
    if len(marks) == 1 and not (marks == "\t" and '"' in start):
        return marks, True
    import clevercsv

    lines = [*filter(re.compile(f"[{re.escape(marks)}]").search, start.split("\n"))]
    quoting = islice((line for line in lines[30:] if '"' in line), 30)
    sample = "".join(line[:1000] + "\n" for line in [*lines[:30], *quoting])
    found = clevercsv.Detector().detect(sample, delimiters=list(marks))
    separator = (found and found.delimiter) or marks[0]
    # Many programs write tab-separated text without quoting, and leave its quotation marks in.
    is_bare = separator == "\t" and '"' in sample and found and found.quotechar != '"'
    return separator, not is_bare


def _is_spaced(lines: Sequence[str], marks: str) -> bool:
    """Whether spaces give each line the same number of cells, and no mark is in every line."""
    lines = [line for line in lines if line.strip()]
    widths = {len(line.split()) for line in lines}
    is_marked = any(all(mark in line for line in lines) for mark in marks)
    return len(widths) == 1 and widths != {1} and not is_marked


def _marks_in(text: str) -> str:
    return "".join(mark for mark in ",;\t|" if mark in text)


class _Parser:
    def __init__(
        self,
        text: Callable[[], _Pieces],
        names: Sequence[str],
        separator: str | None,
        notes: list[str],
    ) -> None:
        self._text, self._notes = text, notes
        with text() as file:
            start = file.read(2**22)
        self.starts_quoted = start.startswith('"')
        self.separator, self._is_quoted = _dialect(start, names, separator)
        if not self._is_quoted:
            notes.append("The quotation marks do not enclose whole cells. They were read as text.")
        self._quoted_cell = re.compile(
            rf'(?<![^\n{re.escape(self.separator)}]) *"((?:[^"]++|"")*+)("? *)'
        )
        lines = self._quoted_cell.sub("x ", start) if self._is_quoted and '"' in start else start
        widths = [
            len(line.split(None if self.separator == " " else self.separator))
            for line in lines.removesuffix("\n").split("\n", HEAD_ROWS)[:HEAD_ROWS]
        ]
        # The spare column shows a row that is too long.
        self._width = max(widths) + 1
        [first] = islice(self._parsed({}, len(widths)), 1)
        self.head = [row[:n] for row, n in zip(first.to_numpy().tolist(), widths, strict=False)]

    def blocks(self, wanted: Collection[int], _: Collection[int]) -> Iterator[pd.DataFrame]:
        """Short cells are parsed as bytes of a fixed width, which make no Python objects."""
        longest = [0] * self._width
        for row in self.head:
            longest[: len(row)] = map(max, longest, (len(cell.encode()) for cell in row))
        size = max(HEAD_ROWS, _BLOCK_CHARACTERS // (sum(longest) + self._width))
        if len(wanted) >= self._width - 1 > 8:
            yield from self._parsed({}, size)
            return
        types = {i: f"S{n // 8 * 8 + 16}" for i, n in enumerate(longest) if n < _SHORT_CELL}
        blocks, done = self._parsed(types, size), 0
        while (block := next(blocks, None)) is not None:
            # The type is named again because pandas 2 turns such bytes into objects.
            columns = {i: block[i].to_numpy(types.get(i)) for i in wanted if i in block.columns}
            if any(map(_may_be_cut, columns.values())):
                types = {i: types[i] for i in types if i not in wanted}
                blocks = islice(self._parsed(types, size), done, None)
                continue
            for i, cells in columns.items():
                block[i] = _categories(cells)
            done += 1
            yield block

    def _parsed(self, types: Mapping[int, str], size: int) -> Iterator[pd.DataFrame]:
        """A column that `types` leaves out is parsed as Python strings."""
        rows = 0
        try:
            with self._text() as file:
                source = _Encoded(file)
                for block in pd.read_csv(
                    cast("IO[bytes]", source),
                    sep=r"\s+" if self.separator == " " else self.separator,
                    quoting=csv.QUOTE_MINIMAL if self._is_quoted else csv.QUOTE_NONE,
                    header=None,
                    names=range(self._width),
                    index_col=False,
                    dtype={i: types.get(i, object) for i in range(self._width)},
                    na_filter=False,
                    skip_blank_lines=False,
                    skipinitialspace=True,
                    low_memory=False,
                    chunksize=size,
                ):
                    block.index += 1
                    rows += len(block)
                    yield block
        except pd.errors.ParserError as error:
            self._check_quotes()
            found = re.search(r"in line (\d+), saw (\d+)", str(error))
            cause = too_many_cells(int(found[1]), int(found[2])) if found else DataError(error)
            raise cause from None
        if source.lines > rows:
            self._check_quotes()

    def _check_quotes(self) -> None:
        """A stray quotation mark swallows the rows after it, and with them perhaps errors."""
        line, rest, is_noted = 1, "", False
        with self._text() as file:
            for piece in iter(partial(file.read, MAX_LINE) if self._is_quoted else str, ""):
                text, rest, done = rest + piece, "", 0
                for cell in self._quoted_cell.finditer(text):
                    if not (breaks := cell[1].count("\n")) and cell[2]:
                        continue
                    line += text.count("\n", done, cell.start())
                    done = cell.start()
                    if not cell[2] and len(cell[1]) < MAX_LINE:
                        rest = cell[0]
                    elif not cell[2] or not self._ends_cell(text, cell.end()):
                        raise _stray_quote(line)
                    elif not is_noted and cell[1].count(self.separator) >= max(1, self._width - 2):
                        is_noted = True
                        self._notes.append(
                            f"Lines {line} to {line + breaks} were read as one row, because "
                            "quotation marks enclose them. Check that this was meant."
                        )
                line += 0 if rest else text.count("\n", done)
        if rest:
            raise _stray_quote(line)

    def _ends_cell(self, text: str, end: int) -> bool:
        return self.separator in text[end - 1 : end + 1] or text[end : end + 1] in "\n"


def _may_be_cut(cells: NDArray[Any]) -> bool:
    return cells.dtype.kind == "S" and bool(as_integers(cells)[:, -1].max() >> 56)


def _categories(cells: NDArray[Any]) -> pd.Categorical:
    """Asked for categories itself, pandas would read 007 and 7 as one number."""
    if cells.dtype.kind == "S":
        first, *later = as_integers(cells).T
        codes, found = pd.factorize(first)
        for word in filter(np.any, later):
            codes, found = pd.factorize(pd.factorize(word)[0] * len(found) + codes)
        example = np.empty(len(found), np.intp)
        example[codes] = np.arange(len(cells))
        values: Any = [cell.decode() for cell in cells[example].tolist()]
    else:
        codes, values = pd.factorize(cells)
    return pd.Categorical.from_codes(codes, pd.Index(values, dtype=object), validate=False)


def _stray_quote(line: int) -> DataError:
    return DataError(f"line {line} has a stray quotation mark")


def too_many_cells(row: int, cells: int) -> DataError:
    return DataError(
        f"row {row} has {cells} cells, more than the header. Name every column, and put "
        "quotation marks round a cell that holds the separator"
    )
