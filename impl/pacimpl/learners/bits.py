"""Tables of 0/1 features, checked and packed 64 to a word."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pacimpl.compiled import compiled
from pacimpl.inputs import MAX_PACKED_BYTES, Matrix, any_table, reworded_errors
from pacspec import DataError, TooLargeError

Words: TypeAlias = NDArray[np.uint64]

_BLOCK_ENTRIES = 2**22
# The inner loops run down this many rows, since a loop over one row's few words is mostly overhead.
_CACHED_ROWS = 64
_FIRST_ROWS = 256


def packed_rows(X: Any) -> tuple[Words, int]:
    """A row of words for each row of a dense or sparse table, and its number of features."""
    table = sized_table(X)
    return packed(table, getattr(X, "columns", None)), table.shape[1]


def sized_table(X: Any) -> Matrix:
    """A dense or sparse table that is small enough to pack. Its entries are not yet checked."""
    table = any_table(
        X, "X", "0/1 or Boolean features", accept_sparse="csr", ensure_all_finite=False
    )
    n, d = table.shape
    if n * d > 8 * MAX_PACKED_BYTES:
        raise TooLargeError(f"X has more than the limit of {8 * MAX_PACKED_BYTES:,} entries.")
    return table


def packed(table: Matrix, names: Any = None) -> Words:
    n, d = table.shape
    if table.dtype == bool and not sparse.issparse(table):
        return pack(table)
    words = np.empty((n, -(-d // 64)), dtype=np.uint64)
    # In blocks, so that a sparse table is never dense all at once.
    step = max(1, _BLOCK_ENTRIES // d)
    for start in range(0, n, step):
        block = table[start : start + step]
        block = block.toarray() if sparse.issparse(block) else block
        if block.dtype == object:
            with reworded_errors("X must be a table of 0/1 or Boolean features. "):
                block = block.astype(float)
        if block.dtype != bool:
            ones = block == 1
            if np.count_nonzero(block) != np.count_nonzero(ones):
                row, column = np.argwhere((block != 0) & ~ones)[0]
                name = column if names is None else repr(names[column])
                raise DataError(
                    f"Features must be 0/1 or Boolean, but row {start + row}, column {name} "
                    f"is {block[row, column]}. Encode or threshold the features first."
                )
            block = ones
        words[start : start + step] = pack(block)
    return words


def pack(bits: NDArray[np.bool_]) -> Words:
    """Words along the last axis, whose spare bits are 0."""
    # Numpy is far faster on one long run of bits than on many rows, so cut the rows afterwards.
    run, d = np.packbits(bits.reshape(-1)), bits.shape[-1]
    if d % 64:
        run.resize(len(run) // 8 * 8 + 16, refcheck=False)  # Whole words, and a spare one.
        return _cut_into_rows(run.view(np.uint64), bits.size // d, d).reshape(*bits.shape[:-1], -1)
    return run.view(np.uint64).reshape(*bits.shape[:-1], -1)


@compiled
def _byte_swapped(word: np.uint64) -> np.uint64:
    swapped = np.uint64(0)
    for shift in range(0, 64, 8):
        swapped = swapped << np.uint64(8) | word >> np.uint64(shift) & np.uint64(255)
    return swapped


@compiled
def _cut_into_rows(run: Words, n: int, d: int) -> Words:
    """Start each row of d bits on a new word. Numpy puts the first bit highest in each byte, so
    the words are shifted with their bytes swapped."""
    rows = np.empty((n, d // 64 + 1), np.uint64)
    used = _byte_swapped(~np.uint64(0) << np.uint64(64 - d % 64))
    for start in range(0, n, _CACHED_ROWS):
        for word in range(rows.shape[1]):
            kept = used if word == d // 64 else ~np.uint64(0)
            for i in range(np.uint64(start), np.uint64(min(n, start + _CACHED_ROWS))):
                bit = i * np.uint64(d) + np.uint64(64 * word)
                at, shift = bit >> np.uint64(6), bit & np.uint64(63)
                high, low = _byte_swapped(run[at]), _byte_swapped(run[at + np.uint64(1)])
                rows[i, word] = kept & _byte_swapped(
                    high << shift | low >> np.uint64(1) >> (np.uint64(63) - shift)
                )
    return rows


def set_indices(words: Words) -> list[int]:
    """The features whose bits are set in one packed row."""
    return [int(index) for index in np.flatnonzero(np.unpackbits(words.view(np.uint8)))]


@compiled
def eliminate(rows: Words, is_chosen: NDArray[np.bool_], ones: Words, zeros: Words) -> None:
    """Keep in `ones` and `zeros` the features that are so in every chosen row."""
    for start in range(0, len(rows), _CACHED_ROWS):
        block, chosen = rows[start : start + _CACHED_ROWS], is_chosen[start:]
        for word in range(rows.shape[1]):
            one, zero = ones[word], zeros[word]
            for i in range(len(block)):
                ignored = np.uint64(chosen[i]) - np.uint64(1)
                one &= block[i, word] | ignored
                zero &= ~block[i, word] | ignored
            ones[word], zeros[word] = one, zero


@compiled
def matching(rows: Words, ones: Words, zeros: Words) -> NDArray[np.bool_]:
    """Which rows have all these ones and zeros."""
    matches = np.ones(len(rows), np.bool_)
    for start in range(0, len(rows), _CACHED_ROWS):
        block, found = rows[start : start + _CACHED_ROWS], matches[start:]
        for word in range(rows.shape[1]):
            one, zero = ones[word], zeros[word]
            for i in range(len(block) if one | zero else 0):
                found[i] &= (~block[i, word] & one) | (block[i, word] & zero) == 0
    return matches


def deciding_rows(table: Matrix, is_positive: NDArray[np.bool_]) -> NDArray[np.intp] | None:
    """A few rows on which elimination does as on all, and is consistent only if it is on all.

    They are found by reading the table in place, which is quicker than packing it. None if the
    table is not of dense Booleans, or has no positive row.
    """
    if sparse.issparse(table) or table.dtype != bool or not is_positive.any():
        return None
    first = int(is_positive.argmax())
    head = np.flatnonzero(is_positive[first : first + _FIRST_ROWS]) + first
    if not table.flags.c_contiguous:
        # A frame is stored by columns, so copy into rows only those that can still matter.
        table = np.ascontiguousarray(table[:, table[head].all(0) | ~table[head].any(0)])
    rows, values = table.view(np.uint8), table[first].view(np.uint8) != 0
    is_literal = np.ones_like(values)

    def next_mistake(start: int, stop: int, counts_negatives: bool) -> int:
        hypothesis = values.view(np.uint8), is_literal.view(np.uint8)
        some = rows[start:stop], is_positive[start:stop]
        return start + _first_mistake(*some, *hypothesis, counts_negatives)

    dropping: list[int] = []
    accepted: list[int] = []
    at = -1
    while (at := next_mistake(at + 1, len(rows), not accepted)) < len(rows):
        if is_positive[at]:
            is_literal &= (rows[at] != 0) == values
        (dropping if is_positive[at] else accepted).append(at)
    # The rows before the last literal was dropped met a stricter hypothesis than the final one.
    if dropping and not accepted:
        accepted.append(next_mistake(0, dropping[-1], True))
    return np.array([*head, *dropping, *accepted])


@compiled
def _first_mistake(
    rows: NDArray[np.uint8],
    is_positive: NDArray[np.bool_],
    values: NDArray[np.uint8],
    is_literal: NDArray[np.uint8],
    counts_negatives: bool,
) -> int:
    """The first row that the conjunction labels wrongly, or else the number of rows."""
    for i in range(len(rows)):
        row, breaks = rows[i], np.uint8(0)
        for j in range(len(row)):
            breaks = np.uint8(breaks | (np.uint8(row[j] != 0) ^ values[j]) & is_literal[j])
        # Mistakes are rare, where a branch on the label alone would often be mispredicted.
        if ((breaks != 0) == is_positive[i]) & (is_positive[i] | counts_negatives):
            return i
    return len(rows)
