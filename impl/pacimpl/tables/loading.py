"""From files and options to cases: read, join, choose, map and count."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from pacimpl.tables.cases import GROUPINGS, Cases
from pacimpl.tables.counting import counted
from pacimpl.tables.joining import read_joined
from pacimpl.tables.options import DEFAULTS, TableOptions
from pacimpl.tables.reader import open_table
from pacimpl.tables.selection import mapped, row_counts
from pacspec import ArgumentError, DataError

T = TypeVar("T")


def read_cases(
    path: str | os.PathLike[str],
    roles: Mapping[str, str | Sequence[str] | None],
    options: TableOptions = DEFAULTS,
    *,
    files: Mapping[str, str | None] | None = None,
) -> Cases:
    """Read the column that is named for each role, from a file or from standard input for "-".

    A group or a cluster may have several columns. `files` names the other file from which a role
    comes, if any.
    """
    given = {**roles, "count": options.count}
    columns = {r: [x] if isinstance(x, str) else list(x or ()) for r, x in given.items()}
    columns = {role: names for role, names in columns.items() if names}
    elsewhere = {"truth": options.truth_file, **(files or {})}
    sources = {role: other for role, other in elsewhere.items() if other is not None}
    for role in sources.keys() - columns.keys():
        raise ArgumentError(f"Name the column of --{role}-file with --{role}.")
    if options.baseline_where and "baseline" not in columns:
        raise ArgumentError("--baseline-where is for a comparison of two models.")
    if options.similar_labels and "truth" not in columns:
        raise ArgumentError("--similar-labels applies to --truth, which is not given.")
    if sources or options.baseline_where:
        cases = read_joined(str(path), columns, sources, options)
    else:
        names = [name for each in columns.values() for name in each]
        names += [each.column for each in options.conditions]
        with open_table(path, names, options) as reader:
            cases = counted(reader, columns, options, options.conditions)
    cells = dict(cases.cells)
    if options.map:
        values = {role: each for role, each in cells.items() if role not in (*GROUPINGS, "count")}
        replaced, notes = mapped(values, cases.columns, options)
        cells |= replaced
        cases.notes.extend(notes)
    counts = cases.counts
    if options.count is not None:
        place = cases.place("count")
        each = row_counts(cells.pop("count"), cases.rows, place, options.decimal, cases.separator)
        counts = (counts * each.astype(float)).clip(max=2**40).astype(counts.dtype)
    return replace(cases, cells=cells, counts=counts).merged()


def options_of(record: Mapping[str, object]) -> TableOptions:
    """The options in what `Cases.record` gave."""
    return _stored(TableOptions, record, "options")


def read_again(
    path: str | os.PathLike[str],
    record: Mapping[str, object],
    truth_file: str | None = None,
    baseline_file: str | None = None,
) -> Cases:
    """Read a table as the one was read that gave `Cases.record`."""
    roles = _stored(dict[str, str | list[str]], record, "columns")
    joined = _stored(list[str], record, "joined")
    for role, other in (("truth", truth_file), ("baseline", baseline_file)):
        if role in joined and other is None:
            raise ArgumentError(
                f"The certificate's {role} came from another table. Give --{role}-file."
            )
    options = replace(options_of(record), truth_file=truth_file)
    return read_cases(path, roles, options, files={"baseline": baseline_file})


def _stored(kind: type[T], record: Mapping[str, object], key: str) -> T:
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(kind).validate_python(record[key])
    except (KeyError, ValidationError, ArgumentError):
        raise DataError("The certificate's record of the data is damaged.") from None
