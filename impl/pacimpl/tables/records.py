"""JSON and JSON Lines. A record is a row, and a field, however deep, is a column."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import IO, Any, NamedTuple

import pandas as pd

from pacimpl.tables.grid import Grid
from pacimpl.tables.header import HEAD_ROWS, ColumnNames, holds
from pacimpl.tables.messages import some
from pacspec import DataError

FieldPath = tuple[str, ...]

_BLOCK_ROWS = 2**12
_SEARCHED_ROWS = 100_000
_REPEATED = object()


class _Listing(NamedTuple):
    records: list[Any]
    keys: list[str] | None = None
    """What each record is filed under, if it is not in a list."""


def _fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        fields |= {key: _REPEATED for key, value in pairs if fields[key] != value}
    return fields


# Numbers stay as they are written, as in CSV. There 1E2 may be a code, but here it is 100.
_DECODER = json.JSONDecoder(
    object_pairs_hook=_fields,
    parse_float=lambda text: repr(float(text)) if "e" in text or "E" in text else text,
    parse_int=str,
    parse_constant=lambda name: None if name == "NaN" else name,
    strict=False,
)


def json_grid(text: Callable[[], IO[str]], names: Sequence[str], sheet: str | None) -> Grid:
    with text() as file:
        first = list(islice(_values(file), 2))
    notes, place, listed = [], "", _Listing([])
    if len(first) > 1 and sheet is not None:
        raise DataError("it has one record on each line, so leave out --sheet")
    if len(first) == 1:
        place, listed = _chosen_list(first[0][1], names, sheet)
        if place and sheet is None:
            notes.append(f"The records under {place!r} were read.")
    key = None
    if listed.keys is not None:
        fields = ColumnNames(_columns(listed.records[:HEAD_ROWS], names))
        key = "record key" if not fields.places("record key") else "(record key)"
        pairs = zip(listed.records, listed.keys, strict=True)
        listed = _Listing([{**record, key: each} for record, each in pairs])

    def records() -> Iterator[tuple[int, Any]]:
        if len(first) == 1:
            yield from enumerate(listed.records, 1)
        else:
            with text() as file:
                yield from _values(file)

    def blocks(wanted: Collection[int], glanced: Collection[int]) -> Iterator[pd.DataFrame]:
        rest, ordered = records(), list(paths.values())
        while block := dict(islice(rest, _BLOCK_ROWS)):
            cells = {i: [_cell(each, ordered[i]) for each in block.values()] for i in wanted}
            for i in glanced:
                cells[i] = [_cell(each, ordered[i], strict=False) for each in block.values()]
            yield pd.DataFrame(cells, list(block), dtype=object)

    start = [record for _, record in islice(records(), HEAD_ROWS)]
    paths = _columns(start, names)
    if not holds(list(paths), names):
        # A field that few records have, such as a gold label, may first appear later.
        searched = (record for _, record in islice(records(), _SEARCHED_ROWS))
        paths = _columns(searched, names)
    rows = [[_cell(each, path, strict=False) for path in paths.values()] for each in start]
    return Grid("json", [list(paths), *rows], blocks, notes=notes, title=place, key=key)


def _values(file: IO[str]) -> Iterator[tuple[int, Any]]:
    """Each value with its line. The first that does not end with its line takes in the rest."""
    for number, line in enumerate(file, 1):
        text, is_whole = line.strip("\ufeff\x1a\0 \t\n"), False
        at = 0
        while at < len(text):
            try:
                value, end = _DECODER.raw_decode(text, at)
            except json.JSONDecodeError as error:
                if is_whole or error.pos < len(text):
                    raise DataError(
                        f"line {number + text.count(chr(10), at, error.pos)} is not valid JSON "
                        f"({error.msg.removesuffix(' at')})"
                    ) from None
                text, is_whole = f"{text}\n{file.read()}".rstrip("\x1a\0 \t\n"), True
                continue
            yield number, value
            while text[end : end + 1] in (" ", "\t", "\n", ","):
                end += 1
            number, at = number + text.count("\n", at, end), end


def _chosen_list(document: Any, names: Sequence[str], sheet: str | None) -> tuple[str, _Listing]:
    lists = dict(_lists(document, (), names, sheet))
    if sheet is not None:
        found = [sheet] if sheet in lists else []
    else:
        found = [place for place, listed in lists.items() if _has(listed.records, names)]
        if not found and (not lists or _has([document], names)):
            return "", _Listing([document])
        found = found or [max(lists, key=lambda place: len(lists[place].records))]
    if len(found) != 1:
        cause = "several lists could be meant" if found else f"it has no list {sheet!r}"
        raise DataError(
            f"{cause}. Choose with --sheet from: {some(found or [*filter(None, lists)], 20)}"
        )
    return found[0], lists[found[0]]


def _lists(
    value: Any, path: FieldPath, names: Sequence[str], sheet: str | None
) -> Iterator[tuple[str, _Listing]]:
    """The lists of records at any depth. One that has the names is not looked into."""
    place, readings = ".".join(path), [each for each in _as_records(value) if each.records]
    fitting = next((each for each in readings if _has(each.records, names)), None)
    if readings and (fitting or isinstance(value, list) or place == sheet or not path):
        # If a name is misspelt, the reading with the most rows is the one to name in the message.
        yield place, fitting or max(readings, key=lambda each: len(each.records))
    if not fitting:
        for key, inner in _items(value):
            if isinstance(inner, dict | list):
                yield from _lists(inner, (*path, key), names, sheet)


def _as_records(value: Any) -> Iterator[_Listing]:
    """The ways to read a value as records: as a list, by key, or column by column."""
    if isinstance(value, list):
        yield _Listing(value if value and isinstance(value[0], dict | list) else [])
    elif isinstance(value, dict):
        if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
            names, rows, index = list(map(str, value["columns"])), value["data"], value.get("index")
            records = [dict(zip(names, dict(_items(r)).values(), strict=False)) for r in rows]
            is_keyed = isinstance(index, list) and len(set(map(str, index))) == len(index) == len(
                rows
            )
            yield _Listing(records, list(map(str, index or ())) if is_keyed else None)
        objects = [each for each in value.values() if isinstance(each, dict)]
        is_nested = len(objects) == len(value)
        if is_nested and all(map(_is_record, objects)):
            yield _Listing(objects, list(value))
        # pandas files each column under the frame's index, whatever that holds.
        is_frame = is_nested and all(each.keys() == objects[0].keys() for each in objects)
        found = {key: each for key, each in value.items() if is_frame or _is_column(each)}
        columns = {key: dict(_items(each)) for key, each in found.items()}
        keys = list(dict.fromkeys(key for column in columns.values() for key in column))
        records = [{name: column.get(key) for name, column in columns.items()} for key in keys]
        yield _Listing(records, keys if all(isinstance(x, dict) for x in found.values()) else None)


def _is_record(fields: dict[str, Any]) -> bool:
    return not all(isinstance(each, list) for each in fields.values()) and not _is_column(fields)


def _is_column(value: Any) -> bool:
    """A list of plain values, or an object that has them under row numbers, as pandas writes."""
    return (
        isinstance(value, list) or (isinstance(value, dict) and all(map(str.isdigit, value)))
    ) and not any(isinstance(each, dict | list) for _, each in _items(value))


def _items(value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        yield from value.items()
    elif isinstance(value, list):
        yield from ((str(i), each) for i, each in enumerate(value))


def _has(records: list[Any], names: Sequence[str]) -> bool:
    return holds(list(_columns(records[:HEAD_ROWS], names)), names)


def _columns(records: Iterable[Any], names: Sequence[str]) -> dict[str, FieldPath]:
    """A list within a record is one cell, unless a name such as resps.0 leads into it."""
    entered = {name[:i] for name in names for i, mark in enumerate(name) if mark == "."}
    columns: dict[str, FieldPath] = {}

    def add(value: Any, path: FieldPath) -> None:
        name = ".".join(path)
        if isinstance(value, dict) or (isinstance(value, list) and (name in entered or not path)):
            for key, inner in _items(value):
                add(inner, (*path, key))
        elif columns.setdefault(name, path) != path and name in names:
            raise DataError(f"two fields have the dotted name {name!r}. Rename one")

    for record in records:
        add(record, ())
    return columns


def _cell(value: Any, path: FieldPath, strict: bool = True) -> str:
    for key in path:
        if isinstance(value, dict):
            value = value.get(key)
        elif value is not _REPEATED:
            is_there = isinstance(value, list) and key.isdecimal() and int(key) < len(value)
            value = value[int(key)] if is_there else None
    while isinstance(value, list) and len(value) == 1:
        [value] = value
    if isinstance(value, str):
        return value
    if value is _REPEATED and strict:
        raise DataError(f"a record gives {'.'.join(path)!r} twice, with different values")
    return "" if value is None else json.dumps(value, ensure_ascii=False, default=lambda _: None)
