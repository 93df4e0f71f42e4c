"""What --where, --map and --count do to cells."""

import reprlib
from collections.abc import Callable, Collection, Mapping

import numpy as np

from pacimpl.tables.coded import CodedColumn, Integers, coded
from pacimpl.tables.header import ColumnNames, trimmed
from pacimpl.tables.labels import label_key
from pacimpl.tables.messages import some, typed
from pacimpl.tables.numerals import decimal_mark, numbers_in
from pacimpl.tables.options import Condition, TableOptions
from pacspec import ArgumentError, DataError, TooLargeError

MAX_ROWS = 10**10


def meets(condition: Condition) -> Callable[[str], bool]:
    allowed, excluded = (set(map(label_key, each)) for each in condition[1:])

    def test(cell: str) -> bool:
        key = label_key(cell)
        return key not in excluded and (key in allowed or not allowed)

    return test


def none_chosen(table: str, values: Mapping[str, Collection[str]]) -> DataError:
    held = (f" Column {name!r} holds {some(sorted(each), 5)}." for name, each in values.items())
    return DataError(f"No row of {table} meets --where.{''.join(held)}")


def mapped(
    cells: Mapping[str, CodedColumn], columns: Mapping[str, str], options: TableOptions
) -> tuple[dict[str, CodedColumn], list[str]]:
    """The cells of each role after --map, and notes. A cell is replaced once, never in a chain.

    A mapping that starts with the name of a column or of a role is for that one alone.
    """
    roles = list(cells)
    by_column, by_role = ColumnNames(columns[role] for role in roles), ColumnNames(roles)
    keys = {role: list(map(label_key, column.values)) for role, column in cells.items()}
    targets = {label_key(new) for _, new in options.mappings}
    replacements: dict[str, dict[str, str]] = {role: {} for role in roles}
    unused = []
    for text, new in options.mappings:
        prefix, colon, rest = text.partition(":")
        named = (by_column.places(prefix) or by_role.places(prefix)) if colon else []
        old = label_key(rest if named else text)
        holders = [roles[i] for i in named or range(len(roles)) if old in keys[roles[i]]]
        is_chained = old in targets and old != label_key(new)
        if is_chained and not named and len(holders) > 1:
            raise ArgumentError(
                f"--map gives {text!r} a new meaning, but also maps another value to it, and "
                "several columns hold it. Say which is meant, as in "
                f"{typed('--map', f'{holders[-1]}:{text}={new}')}."
            )
        for role in holders:
            if replacements[role].setdefault(old, new) != new:
                raise ArgumentError(f"--map replaces {text!r} by two different values.")
        if not holders:
            unused.append(text)
    found = {}
    for role, (values, codes) in cells.items():
        replaced = coded(map(replacements[role].get, keys[role], values))
        found[role] = CodedColumn(replaced.values, replaced.codes[codes])
    return found, [f"--map names {some(unused)}, which no cell holds."] if unused else []


def row_counts(
    column: CodedColumn, rows: Integers, place: str, decimal: str | None, separator: str | None
) -> Integers:
    """How many cases each row stands for."""
    cells, codes = list(map(trimmed, column.values)), column.codes
    mark = decimal or decimal_mark(place, cells, lambda i: rows[codes == i][0], separator)
    numbers = numbers_in(cells, mark)[codes]
    for at in np.flatnonzero(~((numbers >= 0) & (numbers == np.floor(numbers))))[:1]:
        raise DataError(
            f"{place} must hold counts, which are whole numbers from 0, but row {rows[at]} holds "
            f"{reprlib.repr(cells[codes[at]])}. Weights are not counts of independent cases."
        )
    if not numbers.any():
        raise DataError(f"{place} holds only counts of 0.")
    if numbers.max() > MAX_ROWS:
        raise too_many_cases(place)
    return numbers.astype(np.int64)


def too_many_cases(place: str) -> TooLargeError:
    return TooLargeError(f"{place} counts more than the limit of {MAX_ROWS:,} cases.")
