"""DIMACS graphs and formulas, as the public benchmark sets write them."""

import bz2
import gzip
import io
import json
import lzma
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeAlias

from pacspec import ArgumentError, DataError, TooLargeError
from pacspec.core.errors import quoted
from pacspec.problems import CNF, MAX_SIZE, Graph

MAX_BYTES = 2**25
MAX_CLAUSES = MAX_SIZE // 10

_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_GRAPHS = ("edge", "edges", "col")
_HEADERS = "'p edge VERTICES EDGES' or 'p cnf VARIABLES CLAUSES'"
_WHOLE = re.compile(r"[+-]?[0-9]{1,18}")


class Line(NamedTuple):
    number: int
    words: list[str]

    def error(self, cause: str) -> DataError:
        return DataError(f"line {self.number}: {cause}")

    def integer(self, word: str) -> int:
        if not _WHOLE.fullmatch(word):
            raise self.error(f"{quoted(word)} is not a whole number of up to 18 digits")
        return int(word)

    def within(self, things: str, count: int, most: int) -> None:
        if count > most:
            raise TooLargeError(f"line {self.number}: there may be at most {most:,} {things}")


Reading: TypeAlias = tuple[Graph | CNF, list[str]]
"""The instance, and notes on what in the file may surprise."""


def read_dimacs(path: str | os.PathLike[str]) -> Graph | CNF:
    """The graph or formula in a file, which may be compressed with gzip, bzip2 or xz.

    "-" is standard input. Vertex or variable 1 of the file is number 0 of the result.
    """
    return read_with_notes(path)[0]


def read_with_notes(path: str | os.PathLike[str]) -> Reading:
    if not isinstance(path, str | os.PathLike):
        raise ArgumentError(f"The name of a file is needed, not {quoted(path)}.")
    try:
        return parse(_contents(path))
    except (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError) as error:
        kind = TooLargeError if isinstance(error, TooLargeError) else DataError
        cause = str(getattr(error, "strerror", None) or error).rstrip(".")
        raise kind(f"Cannot read {'the input' if path == '-' else path}: {cause}.") from None


def _contents(path: str | os.PathLike[str]) -> bytes:
    def bounded(file: IO[bytes]) -> bytes:
        if len(content := file.read(MAX_BYTES + 1)) > MAX_BYTES:
            raise TooLargeError(f"it is larger than {MAX_BYTES // 2**20} MiB")
        return content

    if path != "-":
        with Path(path).open("rb") as file:
            content = bounded(file)
    elif sys.stdin is None or sys.stdin.isatty():
        raise DataError("nothing is piped in. Name a file")
    else:
        content = bounded(sys.stdin.buffer)
    for start, unpacked in _UNPACKERS.items():
        if content.startswith(start):
            with unpacked(io.BytesIO(content)) as file:
                return bounded(file)
    return content


def parse(content: bytes) -> Reading:
    lines = _lines(content)
    header = next(lines, None)
    if header is None:
        raise DataError(f"it has no line {_HEADERS}")
    words = [word.lower() for word in header.words]
    if len(words) != 4 or words[0] != "p" or words[1] not in (*_GRAPHS, "cnf"):
        raise header.error(f"expected {_HEADERS}, but found {quoted(' '.join(header.words))}")
    size, count = map(header.integer, words[2:])
    if min(size, count) < 0:
        raise header.error("a count is negative")
    return (_graph if words[1] in _GRAPHS else _formula)(header, size, count, lines)


def _lines(content: bytes) -> Iterator[Line]:
    """The lines that are neither blank nor comments, up to a % or an end-of-file mark."""
    # Only a comment can be other than ASCII, so only the width of a character matters.
    text = content.decode(json.detect_encoding(content), errors="replace")
    has_begun = False
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        words = line.split()
        if has_begun and words and words[0][0] in "%\x1a":
            return
        if words and words[0][0] not in "cC#%":
            has_begun = True
            yield Line(number, words)


def _graph(header: Line, vertices: int, count: int, lines: Iterator[Line]) -> Reading:
    header.within("vertices", vertices, MAX_SIZE)
    header.within("edges", count, MAX_SIZE)
    if vertices == 0:
        raise header.error("a graph needs at least one vertex")
    edges: list[tuple[int, int]] = []
    loops = []
    for line in lines:
        kind, *rest = line.words
        if kind.lower() == "n" and len(rest) == 2:  # a vertex's weight
            continue
        if kind.lower() != "e" or len(rest) not in (2, 3):
            raise line.error(
                f"expected 'e VERTEX VERTEX', but found {quoted(' '.join(line.words))}"
            )
        first, second, *_ = map(line.integer, rest)  # A third number is the edge's weight.
        for end in (first, second):
            if not 1 <= end <= vertices:
                raise line.error(f"vertex {end} is not one of 1 to {vertices}")
        if len(edges) == 2 * count:
            raise line.error(f"there are more edges than the {count} of line {header.number}")
        edges.append((first - 1, second - 1))
        if first == second:
            loops.append(line.number)

    graph = Graph(vertices, edges)
    notes = [f"Line {n} joins a vertex to itself, so no colouring is possible." for n in loops[:1]]
    # The sets differ on whether an edge is listed once or twice, and on which of those is counted.
    if count not in (len(edges), len(graph.edges)):
        cause = f"{count} edges are announced, but {len(edges)} are listed"
        if count != 2 * len(edges) or len(edges) != len(graph.edges):
            raise header.error(cause)
        notes.append(f"{cause}. The header was taken to count each edge twice.")
    return graph, notes


def _formula(header: Line, variables: int, count: int, lines: Iterator[Line]) -> Reading:
    header.within("variables", variables, MAX_SIZE)
    header.within("clauses", count, MAX_CLAUSES)
    clauses: list[list[tuple[int, bool]]] = []
    notes: list[str] = []
    clause, total = [], 0
    for line in lines:
        total += len(line.words)
        line.within("numbers in a formula", total, MAX_SIZE)
        for literal in map(line.integer, line.words):
            if len(clauses) == count:
                raise line.error(f"there are more clauses than the {count} of line {header.number}")
            if abs(literal) > variables:
                raise line.error(f"variable {abs(literal)} is not one of 1 to {variables}")
            if literal:
                clause.append((abs(literal) - 1, literal > 0))
                continue
            if not clause and not notes:
                notes.append(f"Line {line.number} has an empty clause, which nothing satisfies.")
            clauses.append(clause)
            clause = []
    if clause:
        clauses.append(clause)
        notes.append("The last clause does not end in 0. It was taken to be complete.")
    if len(clauses) != count:
        raise header.error(f"{count} clauses are announced, but {len(clauses)} are listed")
    return CNF(variables, clauses), notes
