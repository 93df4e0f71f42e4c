"""Pairing the rows of two tables, or of two models in one. No row is dropped without being named.

Rows are paired by --id, or else by the keys of keyed JSON, or else by line. Without --id, every
column that both sides have must bear the pairing out.
"""

import hashlib
import reprlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pacimpl.tables.cases import GROUPINGS, Cases
from pacimpl.tables.coded import CodedColumn, Integers, Mask, coded
from pacimpl.tables.counting import Columns, counted
from pacimpl.tables.header import ColumnNames
from pacimpl.tables.ids import Recurrence, is_id, is_named_as_id, names_a_case
from pacimpl.tables.labels import label_key
from pacimpl.tables.messages import FILL_IN, row_list, some
from pacimpl.tables.numerals import is_number
from pacimpl.tables.options import Condition, TableOptions, conditions_in
from pacimpl.tables.reader import open_table
from pacimpl.tables.sample import Cells, Sample, Tally, compact
from pacimpl.tables.selection import meets, none_chosen
from pacspec import ArgumentError, DataError

_ID, _KEY = "id", "key"


class _Side(NamedTuple):
    cases: Cases
    """An entry for each row."""
    is_chosen: Mask
    """Whether it meets --where."""


def read_joined(
    path: str, columns: Columns, sources: Mapping[str, str], options: TableOptions
) -> Cases:
    """`sources` has the file of each role that is not in `path`. All of it is held in memory.

    A condition of --where holds in each of the files that has its column.
    """
    if [path, *sources.values()].count("-") > 1:
        raise ArgumentError("Only one of the tables can come from a pipe.")
    sides = _sides(path, columns, sources, options)
    cases, is_chosen = sides[0]
    for side in sides[1:]:
        cases, is_chosen = _joined(_Side(cases, is_chosen), side)
    if not is_chosen.any():
        raise none_chosen(cases.name, {})
    if left_out := int((~is_chosen).sum()):
        cases.notes.append(f"Left out by --where: {row_list(cases.rows[~is_chosen], left_out)}.")
    cases, recurrence = cases.take(is_chosen), None
    if options.id:
        sizes = np.bincount(cases.categories(_ID)[1])
        recurrence = Recurrence.of(cases.columns[_ID], sizes, is_given=True)
    return replace(
        cases,
        cells={role: cases.cells[role] for role in columns},
        options=options,
        id_recurrence=recurrence,
        joined=sorted(sources),
    )


def _sides(
    path: str, columns: Columns, sources: Mapping[str, str], options: TableOptions
) -> list[_Side]:
    """The rows of the model, and then those of each source of a truth or a baseline."""
    old = conditions_in(options.baseline_where)
    models = ColumnNames(each.column for each in old)
    shared = [each for each in options.conditions if not models.places(each.column)]
    new = [each for each in options.conditions if each not in shared]
    own = {role: names for role, names in columns.items() if role not in sources}
    is_long = bool(old) and "baseline" in own
    # In a long table, one column usually holds the answers of both models.
    answers = next((role for role in own if own[role] == own.get("baseline")), "baseline")
    if is_long and answers != "baseline":
        del own["baseline"]
    first = _read(path, own, [*new, *old] if is_long else new, shared, options, is_first=True)
    is_old = _meeting(first, old) if is_long else np.zeros(len(first.rows), bool)
    tables = [(first, _meeting(first, new) & ~is_old, [*new, *old])]
    if is_long:
        cells = {role: each for role, each in first.cells.items() if role != answers}
        baseline = replace(
            first,
            cells=cells | {"baseline": first.cells[answers]},
            names=first.names | {"baseline": first.names[answers]},
            name=f"the baseline in {first.name}",
            notes=[],
        )
        tables.append((baseline, is_old, old))
    for role, file in sources.items():
        chosen = old if role == "baseline" else []
        other = _read(file, {role: columns[role]}, chosen, shared, options, is_first=False)
        tables.append((other, _meeting(other, chosen), chosen))
    for each in shared:
        if not any(_has(cases, each) for cases, *_ in tables):
            raise DataError(f"None of the tables has the column {each.column!r} of --where.")
    sides = []
    for cases, is_own, conditions in tables:
        if not (is_chosen := _meeting(cases, shared)[is_own]).any():
            held = [each for each in (*conditions, *shared) if _has(cases, each)]
            raise none_chosen(cases.name, {x.column: cases.cells[_of(x)].values for x in held})
        sides.append(_Side(cases if is_own.all() else cases.take(is_own), is_chosen))
    return sides


def _of(condition: Condition) -> str:
    """The role under which the column of a condition is read."""
    return f"where {condition.column}"


def _has(cases: Cases, condition: Condition) -> bool:
    return _of(condition) in cases.cells


def _meeting(cases: Cases, conditions: Sequence[Condition]) -> Mask:
    is_met = np.ones(len(cases.rows), bool)
    for each in conditions:
        if _has(cases, each):
            is_met &= cases.cells[_of(each)].where(meets(each))
    return is_met


def _read(
    path: str,
    roles: Columns,
    conditions: Sequence[Condition],
    shared: Sequence[Condition],
    options: TableOptions,
    *,
    is_first: bool,
) -> Cases:
    """The file must have the columns of `conditions`, and may have those that are `shared`."""
    names = [name for each in roles.values() for name in each]
    is_positional = all(name.isdigit() for name in [*names, *options.id])
    own = replace(
        options,
        sheet=options.sheet if is_first else None,
        header=options.header if is_positional or is_first else options.header or None,
    )
    with open_table(path, names, own, is_alone=False) as reader:
        held = [*conditions, *(each for each in shared if reader.has(each.column))]
        columns = {**roles, **{_of(each): [each.column] for each in held}}
        if reader.key is not None:
            columns[_KEY] = [reader.key]
        if len(options.id) == 1 and reader.key is not None and not reader.has(options.id[0]):
            columns[_ID] = [reader.key]
        elif options.id:
            columns[_ID] = options.id
        return counted(reader, columns, own, merge=False)


def _joined(one: _Side, other: _Side) -> _Side:
    first, second = one.cases, other.cases
    role = next((x for x in (_ID, _KEY) if x in first.cells and x in second.cells), None)
    rows: Integers
    partners: Integers
    if role is None:
        _check_lines(first, second)
        rows = partners = np.arange(len(first.rows))
    else:
        rows, partners = _by_id(role, one, other)
    ours, theirs = _rows_at(first, rows), _rows_at(second, partners)
    is_chosen = one.is_chosen[rows] & other.is_chosen[partners]
    # Keys that are numbers may be no more than the positions that pandas writes.
    is_by_id = role == _ID or (role == _KEY and not all(map(is_number, first.cells[_KEY].values)))
    for name, at in _disagreements(ours, theirs, is_by_id):
        how = {None: "by line", _KEY: "by their keys", _ID: "by that id"}[role]
        advice = "Correct one of the two rows" if is_by_id else "Name the column of ids with --id"
        raise DataError(
            f"Row {ours.rows[at]} of {first.name} and row {theirs.rows[at]} of {second.name} "
            f"differ in {name!r}, so they cannot be joined {how}. {advice}."
        )
    others = dict(ours.sample.others)
    for name, cells in theirs.sample.others.items():
        if name not in others:
            others[name] = cells
        elif not np.array_equal(cells, others[name]):
            others[f"{second.name}.{name}"] = cells
    added = theirs.cells.keys() - ours.cells.keys()
    both = replace(
        ours,
        cells=theirs.cells | ours.cells,
        names=theirs.names | ours.names,
        sha256=hashlib.sha256(f"{first.sha256}{second.sha256}".encode()).hexdigest(),
        notes=[*first.notes, *(f"In {second.name}: {note}" for note in second.notes)],
        sources=ours.sources | dict.fromkeys(added, (second.name, theirs.rows)),
        sample=Sample(ours.sample.entries, others),
        titles=[*second.titles, *first.titles],
    )
    return _Side(both, is_chosen)


def _rows_at(cases: Cases, rows: Integers) -> Cases:
    """Unlike `take`, this may repeat a row."""
    sample = Sample(np.arange(len(rows)), cases.sample.take(rows).others)
    return replace(cases.take(rows), sample=sample)


def _check_lines(one: Cases, other: Cases) -> None:
    if one.header_may_be_data or other.header_may_be_data:
        name = one.name if one.header_may_be_data else other.name
        raise DataError(
            f"The first row of {name} looks like data. To join by line, say which it is with "
            "--header or --no-header."
        )
    if one.n != other.n:
        raise DataError(
            f"{one.name} has {one.n:,} rows and {other.name} has {other.n:,}, so they cannot be "
            "joined by line. Name a column that both have with --id."
        )


def _disagreements(one: Cases, other: Cases, is_by_id: bool) -> Iterator[tuple[str, int]]:
    """Columns that show the pairing to be wrong, each with the first pair that it is wrong for.

    The truth and an id must agree throughout. Any other column, such as a latency, may belong to
    the model, and speaks only if it has the same values in other rows.
    """
    ours, theirs = _described(one), _described(other)
    names = list(theirs)
    places = ColumnNames(names)
    truth = ColumnNames(one.names.get("truth", []) if "baseline" in other.cells else [])
    for name, cells in ours.items():
        twins = [names[i] for i in places.places(name)]
        is_truth = bool(truth.places(name))
        if is_by_id and not is_truth:
            continue
        # Keys have no name, so any column may hold them.
        if name in one.names.get(_KEY, ()):
            twins = [*twins, *names]
        for twin in dict.fromkeys([*twins, *other.names.get(_KEY, ())]):
            both = Tally(name, np.concatenate([cells, theirs[twin]]))
            left, right = np.split(both.codes, 2)
            is_unlike = (left != right) & both.is_present[left] & both.is_present[right]
            if not is_unlike.any():
                continue
            is_an_id = is_named_as_id(name) and is_id(Tally(name, cells))
            if ColumnNames([twin]).places(name):
                # The ids of requests or runs may belong to the model, and then none is shared.
                must_agree = is_truth or (is_an_id and (names_a_case(name) or _overlap(both) > 0))
                is_wrong = must_agree or _is_reordered(both, is_unlike)
            else:
                is_wrong = (is_an_id or not both.is_numeric) and _is_reordered(both, is_unlike)
            if is_wrong:
                yield name, int(is_unlike.argmax())


def _overlap(both: Tally) -> float:
    """The share of one side's rows that can be matched by a row of equal value on the other."""
    left, right = (np.bincount(x, minlength=len(both.values)) for x in np.split(both.codes, 2))
    return float(2 * np.minimum(left, right).sum() / len(both.codes))


def _is_reordered(both: Tally, is_unlike: Mask) -> bool:
    overlap = _overlap(both)
    is_telling = not both.is_numeric and 4 * len(both.values) >= len(both.codes)
    return overlap == 1 or (is_telling and overlap > 0.5 and 1 - is_unlike.mean() < overlap / 2)


def _described(cases: Cases) -> dict[str, Cells]:
    """The columns that describe a case, whichever model saw it."""
    found = dict(cases.sample.others)
    for role in ("truth", _KEY, *GROUPINGS):
        if role in cases.cells and len(cases.names[role]) == 1:
            values, codes = cases.cells[role]
            found.setdefault(cases.columns[role], compact(values)[codes])
    return found


def _shared_codes(one: CodedColumn, other: CodedColumn) -> tuple[Integers, Integers, int]:
    keys, codes = coded(map(label_key, [*one.values, *other.values]))
    return codes[one.codes], codes[len(one.values) + other.codes], len(keys)


def _by_id(role: str, one: _Side, other: _Side) -> tuple[Integers, Integers]:
    ours, theirs, size = _shared_codes(one.cases.cells[role], other.cases.cells[role])
    sides = [(*one, ours), (*other, theirs)]

    def named(cases: Cases, which: Mask) -> list[str]:
        values, codes = cases.cells[role]
        return [values[i] for i in dict.fromkeys(codes[which].tolist())]

    for cases, is_chosen, ids in sides:
        cases.take(is_chosen).refuse_empty(role)
        is_repeated = is_chosen & (np.bincount(ids[is_chosen], minlength=size)[ids] > 1)
        # Several runs of a case may share its truth or its baseline, if they form a cluster.
        if is_repeated.any() and not (cases is one.cases and "cluster" in cases.cells):
            rows = cases.rows[is_chosen & (ids == ids[is_repeated][0])]
            raise DataError(
                f"{cases.name} has the id {reprlib.repr(named(cases, is_repeated)[0])} twice, in "
                f"rows {rows[0]} and {rows[1]}. Keep one row for each id, for example with "
                "--where. If it takes several columns to identify a case, repeat --id for each."
            )
    for (cases, is_chosen, ids), (rest, is_kept, known) in (sides, sides[::-1]):
        # If a file has each id once, --where chooses cases. If not, it chooses one run of them all.
        is_once = np.bincount(known).max() == 1
        is_missing = is_chosen & ~np.isin(ids, known if is_once else known[is_kept])
        if is_missing.any():
            missing = named(cases, is_missing)
            raise DataError(
                f"{rest.name} lacks {len(missing):,} of the ids in {cases.name}: {some(missing)}. "
                + FILL_IN
            )
    partner = np.full(size, -1)
    partner[theirs] = np.arange(len(theirs))
    partner[theirs[other.is_chosen]] = np.flatnonzero(other.is_chosen)
    rows = np.flatnonzero(partner[ours] >= 0)
    return rows, partner[ours[rows]]
