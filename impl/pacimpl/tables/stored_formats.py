"""The formats that a library reads whole: Parquet, NumPy's .npy and ARFF."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

import numpy as np
import pandas as pd

from pacimpl.tables.grid import Grid, rows_in
from pacimpl.tables.header import HEAD_ROWS
from pacimpl.tables.labels import cell_text
from pacspec import DataError, PacspecError


@contextmanager
def damage_to(kind: str) -> Iterator[None]:
    """These libraries raise errors of every type on a damaged file."""
    try:
        yield
    except (PacspecError, MemoryError):
        raise
    except Exception as error:
        raise DataError(f"it is damaged, or is not {kind} ({error!s:.200})") from None


def parquet_grid(file: IO[bytes]) -> Grid:
    try:
        import pyarrow as pa
        from pyarrow import parquet
    except ImportError:
        raise DataError("Parquet needs pyarrow. Run 'pip install pyarrow'") from None

    plain = (pa.string(), pa.large_string(), pa.bool_(), pa.float32(), pa.float64())
    done = 0

    def cells(column: Any) -> Any:
        if pa.types.is_dictionary(column.type):
            column = column.dictionary_decode()
        try:
            column.validate(full=True)
        except pa.ArrowInvalid:  # Text that is not UTF-8 is read as bytes. Other damage is not.
            column = column.cast(pa.large_binary())
            column.validate(full=True)
        if not (pa.types.is_integer(column.type) or column.type in plain):
            try:
                values = column.to_pylist()
            except (OverflowError, ValueError):
                values = map(as_stored, column)
            column = pa.array(map(cell_text, values), pa.string())
        return pd.arrays.ArrowExtensionArray(column)

    def as_stored(value: Any) -> object:
        """A time that Python cannot hold, as in the year 99999, is the number that is stored."""
        try:
            return value.as_py()
        except (OverflowError, ValueError):
            if pa.types.is_struct(value.type):
                return {name: as_stored(each) for name, each in value.items()}
            if pa.types.is_nested(value.type):
                return list(map(as_stored, value.values))
            return value.value

    def glance(column: Any) -> Any:
        """A column that is not used must not stop the reading, nor slow it."""
        with suppress(pa.ArrowException):
            is_plain = pa.types.is_integer(column.type) or column.type in plain
            return cells(column if is_plain else column.cast(pa.string()))
        return cells(pa.nulls(len(column), pa.string()))

    def blocks(
        wanted: Collection[int], glanced: Collection[int], size: int | None = None
    ) -> Iterator[pd.DataFrame]:
        nonlocal done
        done = 0
        with damage_to("a Parquet file"):
            size = size or max(HEAD_ROWS, 2**19 // max(1, stored.metadata.num_columns))
            for batch in stored.iter_batches(size, use_threads=False):
                columns = {i: cells(batch.column(i)) for i in sorted(wanted)}
                columns |= {i: glance(batch.column(i)) for i in sorted(glanced)}
                yield pd.DataFrame(columns, range(done + 2, done + 2 + batch.num_rows))
                done += batch.num_rows

    with damage_to("a Parquet file"):
        stored = parquet.ParquetFile(file, pre_buffer=False, buffer_size=2**20)
        schema = stored.schema_arrow
        first = next(blocks((), range(len(schema)), HEAD_ROWS), pd.DataFrame())
        index = (schema.pandas_metadata or {}).get("index_columns", ())
        head = [schema.names, *rows_in(first)]
    total = max(stored.metadata.num_rows, 1)
    return Grid("columns", head, blocks, lambda: done / total, index_columns=index)


def array_grid(file: IO[bytes]) -> Grid:
    with damage_to("a NumPy array of numbers or text, in rows"):
        return _frame_grid(pd.DataFrame(np.load(file, allow_pickle=False)))


def arff_grid(text: IO[str]) -> Grid:
    from scipy.io import arff

    with damage_to("dense ARFF with numeric and nominal attributes. Save it as CSV"):
        frame = pd.DataFrame(arff.loadarff(text)[0])
    return _frame_grid(frame.replace(b"?", b""))


def _frame_grid(frame: pd.DataFrame) -> Grid:
    head = [list(map(str, frame.columns)), *rows_in(frame[:HEAD_ROWS])]
    frame = frame.set_axis(range(frame.shape[1]), axis=1).set_axis(range(1, len(frame) + 1))
    return Grid("columns", head, lambda *_: iter([frame] if len(frame) else []))
