"""A few columns of a table, each under the role that it plays, such as "truth" or "score"."""

import reprlib
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pacimpl.tables.coded import CodedColumn, Integers, Mask, coded, combinations
from pacimpl.tables.header import trimmed
from pacimpl.tables.ids import Recurrence
from pacimpl.tables.labels import label_key
from pacimpl.tables.messages import FILL_IN, ROWS_NAMED, row_list
from pacimpl.tables.numerals import MISSING, decimal_mark, numbers_in
from pacimpl.tables.options import DEFAULTS, TableOptions
from pacimpl.tables.sample import Sample, sampled, stride_for
from pacimpl.tables.selection import MAX_ROWS, too_many_cases
from pacspec import DataError

GROUPINGS = ("group", "cluster")
"""The roles that only divide the cases, and may have several columns."""

_PASS = "1 pass passed correct right yes success succeeded ok c y t ✓ ✔ ✅"
_FAIL = "0 fail failed incorrect wrong no failure error i n f ✗ ✘ ❌"
_OUTCOMES = dict.fromkeys(_PASS.split(), True) | dict.fromkeys(_FAIL.split(), False)
_IN_WORDS = {"truth": "true label", "correct": "outcome"}


@dataclass(frozen=True, eq=False, kw_only=True)
class Cases:
    """Entries, each of which stands for one or more rows that have the same cells."""

    cells: dict[str, CodedColumn]
    counts: Integers
    """How many rows each entry stands for."""
    rows: Integers
    """The first of them, numbered as a spreadsheet shows it."""
    name: str = "the data"
    names: dict[str, list[str]] = field(default_factory=dict)
    """Each role's columns, as the file names them. Arrays have none."""
    sha256: str = ""
    notes: list[str] = field(default_factory=list)
    """How the file was read."""
    options: TableOptions = DEFAULTS
    separator: str | None = None
    header_may_be_data: bool = False
    sources: dict[str, tuple[str, Integers]] = field(default_factory=dict)
    """For a role that comes from another file: its name, and each entry's row in it."""
    joined: Sequence[str] = ()
    """The roles that came from a file of their own."""
    sample: Sample = field(default_factory=lambda: Sample(np.zeros(0, int)))
    """This and the next two are for the checks of the premises."""
    titles: Sequence[str] = ()
    id_recurrence: Recurrence | None = None

    @property
    def n(self) -> int:
        return int(self.counts.sum())

    @property
    def columns(self) -> dict[str, str]:
        """What to call each role's column."""
        return {role: ", ".join(names) for role, names in self.names.items()}

    @property
    def is_counted(self) -> bool:
        """Whether a column said how many cases each row stands for."""
        return self.options.count is not None

    def record(self) -> dict[str, object]:
        """What `read_again` needs, as plain data. A path would be of one machine alone."""
        options = asdict(replace(self.options, truth_file=None))
        names = {role: self.names[role] for role in self.cells if role in self.names}
        return {
            "sha256": self.sha256,
            "columns": {role: each[0] if len(each) == 1 else each for role, each in names.items()},
            "options": {
                name: list(value) if isinstance(value, tuple) else value
                for name, value in options.items()
                if value not in (None, (), [])
            },
            "joined": list(self.joined),
        }

    def take(self, which: Integers | Mask) -> Self:
        """The entries at these positions, or where this mask is true."""
        counts = self.counts[which]
        position = np.full(len(self.counts), -1)
        position[which] = np.arange(len(counts))
        sample = replace(self.sample, entries=position[self.sample.entries])
        return replace(
            self,
            cells={role: column.take(which) for role, column in self.cells.items()},
            counts=counts,
            rows=self.rows[which],
            sources={role: (name, rows[which]) for role, (name, rows) in self.sources.items()},
            sample=sample.take(sample.entries >= 0),
        )

    def merged(self) -> Self:
        """One entry for all rows with the same cells, none for a count of 0, and a small sample."""
        if self.counts.sum(dtype=float) > MAX_ROWS:
            raise too_many_cases(self.name)
        cases = self if self.counts.all() else self.take(self.counts > 0)
        gaps = [
            each.where(_is_gap) for each in cases.cells.values() if any(map(_is_gap, each.values))
        ]
        codes = [each.codes for each in cases.cells.values()]
        group, firsts, counts = merged_rows(codes, cases.counts, np.any(gaps, axis=0))
        rows = len(cases.sample.entries)
        sample = cases.sample.take(sampled(0, rows, stride_for(rows, len(cases.sample.others))))
        sample = replace(sample, entries=group[sample.entries])
        if len(firsts) < len(group):
            cases = replace(cases, sample=Sample(firsts[:0])).take(firsts)
        return replace(cases, counts=counts, sample=sample)

    def has_value(self, role: str) -> Mask:
        """Whether each entry's cell is neither empty nor a missing value, such as NA."""
        return ~self.cells[role].where(_is_missing)

    def outcomes(self, role: str, *, may_be_missing: bool = False) -> NDArray[np.bool_]:
        """Whether each entry passed, from a column of pass and fail in their usual spellings."""
        values, codes = self.cells[role]
        read = [_OUTCOMES.get(label_key(value).lower().rstrip("\ufe0f")) for value in values]
        if may_be_missing:
            read = [False if _is_missing(v) else x for v, x in zip(values, read, strict=True)]
        else:
            self.refuse_empty(role)
        kind = "pass or fail, such as 1 and 0, true and false, or C and I"
        self._refuse_others(role, np.array([each is None for each in read]), kind)
        return np.array(read, dtype=bool)[codes]

    def numbers(self, role: str) -> NDArray[np.float64]:
        self.refuse_empty(role)
        values, codes = self.cells[role]
        cells = list(map(trimmed, values))
        mark = self.options.decimal or decimal_mark(
            self.place(role), cells, lambda i: self._source(role)[1][codes == i][0], self.separator
        )
        numbers = numbers_in(cells, mark)
        self._refuse_others(role, np.isnan(numbers), "numbers")
        return numbers[codes]

    def categories(self, role: str) -> tuple[list[str], Integers]:
        """The different groups or clusters, each as first spelt, and which one each entry is in."""
        self.refuse_empty(role)
        values, codes = self.cells[role]
        merged = coded(map(label_key, values)).codes
        firsts = np.unique(merged, return_index=True)[1]
        return [trimmed(values[i]) for i in firsts], merged[codes]

    def check_header(self, passes: Callable[[Self], bool]) -> None:
        """Refuses a gate that is met only if a row that may be data is the header."""
        if not self.header_may_be_data:
            return
        cells = {}
        for role, (values, codes) in self.cells.items():
            merged = coded([*values, self.columns[role]])
            cells[role] = CodedColumn(merged.values, merged.codes[np.r_[len(values), codes]])
        counts, rows = np.r_[1, self.counts], np.r_[1, self.rows]
        other = replace(
            self,
            cells=cells,
            counts=counts,
            rows=rows,
            notes=[],
            sources={},
            header_may_be_data=False,
        )
        if not passes(other):
            raise DataError(
                f"The gate is met only if the first row of {self.name} is a header, and it looks "
                "like data. Say which it is with --header or --no-header."
            )

    def _source(self, role: str) -> tuple[str, Integers]:
        return self.sources.get(role, (self.name, self.rows))

    def place(self, role: str) -> str:
        return f"Column {self.columns.get(role, role)!r} of {self._source(role)[0]}"

    def _refuse_others(self, role: str, is_other: NDArray[np.bool_], kind: str) -> None:
        values, codes = self.cells[role]
        if len(found := np.flatnonzero(is_other[codes])):
            row, cell = self._source(role)[1][found[0]], reprlib.repr(values[codes[found[0]]])
            raise DataError(f"{self.place(role)} must hold {kind}, but row {row} holds {cell}.")

    def refuse_empty(self, *roles: str) -> None:
        gaps = {
            role: np.array([not trimmed(value) for value in values])[codes]
            for role, (values, codes) in self.cells.items()
            if role in roles and not all(map(trimmed, values))
        }
        if gaps:
            name, numbers = self._source(next(iter(gaps)))
            gaps = {role: each for role, each in gaps.items() if self._source(role)[0] == name}
            is_empty = np.any(list(gaps.values()), axis=0)
            rows = row_list(numbers[is_empty], int(self.counts[is_empty].sum()))
            if self.sources or "id" in gaps:
                rows += f" of {name}"
            raise DataError(
                f"There is no {' or '.join(_IN_WORDS.get(role, role) for role in gaps)} in {rows}. "
                + FILL_IN
            )


def merged_rows(
    codes: Sequence[Integers], counts: Integers, has_gap: Mask | np.bool_
) -> tuple[Integers, Integers, Integers]:
    """The entry of each row, and the first row and the count of each entry.

    The first rows that have a gap stay apart, for a message to name them.
    """
    if len(named := np.flatnonzero(has_gap)[:ROWS_NAMED]):
        apart = np.zeros(len(counts), np.int8)
        apart[named] = np.arange(1, len(named) + 1)
        codes = [*codes, apart]
    group, firsts = combinations(codes)
    return group, firsts, np.bincount(group, counts).astype(np.int64)


def _is_missing(cell: str) -> bool:
    return _is_gap(cell) or trimmed(cell).lower() in MISSING


def _is_gap(cell: str) -> bool:
    return not trimmed(cell)
