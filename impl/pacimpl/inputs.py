"""Users' tables and settings, checked once, with errors that name the cause."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import check_array, column_or_1d

from pacspec import ArgumentError, DataError, PacspecError, PremiseError, TooLargeError
from pacspec.core.errors import quoted
from pacspec.core.numerics.exact import entry, fraction, shown, whole

Floats: TypeAlias = NDArray[np.float64]
Matrix: TypeAlias = Any
"""A dense array, or a scipy CSR array."""

UNIT_ROUNDOFF = 2.0**-53
MAX_PACKED_BYTES = 2**31
_MAX_MAGNITUDE = 1e100
_MAX_EXACT_ENTRIES = 10**7
_MAX_SIDE = 10**8
_MAX_DENSE_ENTRIES = 10**10
# Scikit-learn's checks swap the warning filters, and two at once would restore the wrong ones.
_FILTERS = threading.RLock()


@contextmanager
def reworded_errors(context: str = "") -> Iterator[None]:
    """Reword scikit-learn's complaints about input as ours, of the same built-in type."""
    try:
        yield
    except PacspecError:
        raise
    except (ValueError, OverflowError) as error:
        raise DataError(f"{context}{error}") from error
    except TypeError as error:
        raise ArgumentError(f"{context}{error}") from error
    except MemoryError as error:
        raise TooLargeError(f"There is not enough memory. {error}") from error


def check_container(X: Any, name: str) -> None:
    """Refuse masked entries and huge shapes. Converting first would drop the mask, or run out of
    memory on a sparse table or a broadcast view."""
    if np.ma.isMaskedArray(X) and np.ma.is_masked(X):
        raise DataError(f"{name} has masked entries. Fill them in, or drop their rows.")
    shape = getattr(X, "shape", ())
    if max(shape, default=0) > _MAX_SIDE:
        raise TooLargeError(
            f"{name} has the shape {shape}, but the limit is {_MAX_SIDE:,} rows or columns."
        )
    if math.prod(shape) > _MAX_DENSE_ENTRIES and not sparse.issparse(X):
        raise TooLargeError(
            f"{name} has the shape {shape}, but the limit is {_MAX_DENSE_ENTRIES:,} entries."
        )


def any_table(X: Any, name: str, contents: str, **options: Any) -> Matrix:
    """Scikit-learn's `check_array`, with our limits and errors."""
    with reworded_errors(f"{name} must be a table of {contents}. "), _FILTERS:
        check_container(X, name)
        return check_array(X, input_name=name, **options)


def any_column(y: Any) -> NDArray[Any]:
    with reworded_errors("y must hold one label for each row. "), _FILTERS:
        check_container(y, "y")
        # As objects, because numpy would turn a missing value among strings into "nan".
        is_mixed = isinstance(y, list | tuple) and len(set(map(type, y))) > 1
        return np.asarray(column_or_1d(np.array(y, dtype=object) if is_mixed else y, warn=True))


def take_rows(X: Any, positions: Any) -> Any:
    """These rows of a list, an array, a CSR table or a data frame, in the same form."""
    if isinstance(X, list | tuple):
        return [X[each] for each in positions]
    is_frame = hasattr(X, "take") and not isinstance(X, np.ndarray)
    return X.take(positions) if is_frame else X[positions]


def real_table(X: Any, name: str = "X", *, allow_sparse: bool = False) -> Matrix:
    """A table of finite floats, small enough that their squares and sums are finite too."""
    table = any_table(
        X,
        name,
        "finite numbers",
        accept_sparse=allow_sparse and "csr",
        dtype=np.float64,
        order="C",
        ensure_all_finite=False,  # The maximum and minimum below show NaN and infinity.
    )
    if sparse.issparse(table):
        table = sparse.csr_array(table, copy=not table.has_canonical_format)
        table.sum_duplicates()
    if not math.isfinite(largest := max(table.max(), -table.min())):
        raise DataError(f"{name} must be a table of finite numbers, but it holds NaN or infinity.")
    if largest > _MAX_MAGNITUDE:
        raise DataError(
            f"{name} holds {largest:g}, past the limit of {_MAX_MAGNITUDE:g}. Scale {name} down."
        )
    return table


def unrounded_table(X: Any) -> Floats:
    """A dense `real_table` that is exactly the user's, for learners whose verdicts are exact."""
    table: Floats = real_table(X)
    kinds = {
        getattr(each, "kind", "O") for each in getattr(X, "dtypes", [getattr(X, "dtype", None)])
    }
    if not kinds <= set("biuf") or (kinds & set("iu") and np.abs(table).max() >= 2**53):
        entries = _objects(X)
        for row, column in np.argwhere(entries != table.astype(object))[:1]:
            raise DataError(
                f"X holds {quoted(entries[row, column])} in row {row}, which no float equals. "
                "This learner is exact, so it will not round it. Convert X to floats first."
            )
    return table


def _objects(X: Any) -> NDArray[np.object_]:
    if sparse.issparse(X):
        return np.asarray(X.toarray().astype(object))
    # Column by column, since a frame of mixed types would go through floats.
    return np.array(
        X.astype(object) if hasattr(X, "columns") and hasattr(X, "astype") else X, dtype=object
    )


def exact_entries(X: Any, name: str) -> NDArray[np.object_]:
    """A table's entries as the Python objects that they are."""
    if math.prod(getattr(X, "shape", ())) > _MAX_EXACT_ENTRIES:
        raise TooLargeError(f"{name} has more than the limit of {_MAX_EXACT_ENTRIES:,} entries.")
    check_container(X, name)
    table = _objects(X)
    if table.ndim != 2 or 0 in table.shape:
        raise DataError(
            f"{name} must be a table with rows of one length, and not empty, "
            f"but its shape is {table.shape}."
        )
    return table


def exact_rows(X: Any, name: str) -> list[tuple[Fraction, ...]]:
    """A table as rationals, in which a float means its binary value."""
    return [tuple(entry(each, name) for each in row) for row in exact_entries(X, name)]


def count(name: str, value: object, least: int = 1, most: int | None = None) -> int:
    """A setting that counts something, and so starts from 1 by default."""
    return whole(name, value, least, limit=most)


def positive(name: str, value: Any) -> Fraction:
    """A setting that must be above 0, and of a size that floats can work with."""
    exact = fraction(name, value)
    if not Fraction(1, 10**100) <= exact <= 10**100:
        raise DataError(f"{name} must be positive, from 1e-100 to 1e100, but it is {shown(value)}.")
    return exact


def rate(name: str, value: Any) -> Fraction:
    """A setting that must lie strictly between 0 and 1."""
    exact = fraction(name, value)
    if not 0 < exact < 1:
        raise PremiseError(f"{name} must satisfy '0 < {name} < 1', but {name} is {shown(value)}.")
    return exact


def flag(name: str, value: Any) -> bool:
    """A setting that must be true or false. The text "False" would otherwise be true."""
    if not isinstance(value, int | np.bool_ | np.integer) or value not in (0, 1):
        raise ArgumentError(f"{name} must be True or False, but it is {quoted(value)}.")
    return bool(value)
