"""A slip in a user's claim or proof, as a message that gives its line."""

import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pacspec.core.errors import PacspecError, ProofError
from pacspec.logic.kernel.terms import IS_STATING, Term

_ONE_THREAD = threading.RLock()


@contextmanager
def slips_explained(function: Callable[..., object] | None) -> Iterator[None]:
    """Whatever this function of the user's raises becomes the cause of a `ProofError`."""
    try:
        yield
    except PacspecError:
        raise
    except Exception as error:
        said = f"This cannot be run: {type(error).__name__}: {error}"
        raise ProofError(said + place_of(error, function)) from error


@contextmanager
def stating() -> Iterator[None]:
    """While a claim or a definition is written, Python may not compare its terms.

    It would find both `i == j` and `j in {0, 1}` false, whatever i and j stand for. The kernel
    refuses the first. The second only hashes j, so hashing is checked too, and only for this time,
    since a proof hashes terms far too often to afford the check.
    """
    with _ONE_THREAD:
        token, usual_hash = IS_STATING.set(True), Term.__hash__
        Term.__hash__ = _checked_hash  # type: ignore[assignment]
        try:
            yield
        finally:
            Term.__hash__ = usual_hash  # type: ignore[method-assign]
            IS_STATING.reset(token)


def _checked_hash(term: Term) -> int:
    caller = sys._getframe(1).f_globals.get("__name__", "")
    if not caller.startswith(("pacspec.logic.", "weakref")) and IS_STATING.get():
        raise ProofError(
            "A claim cannot put a term in a set, a dict or a cache, or look for it there, because "
            "Python does not know the term's value. For j in {0, 1}, write "
            "equal(j, 0) | equal(j, 1), and choose between values with when(condition, a, b)."
        )
    return object.__hash__(term)


def place_of(error: BaseException, function: Callable[..., object] | None) -> str:
    """The last line of the function's own file that led to the error."""
    own = getattr(getattr(function, "__code__", None), "co_filename", None)
    lines = [x.lineno for x in traceback.extract_tb(error.__traceback__) if x.filename == own]
    return f" (at {own}:{lines[-1]})" if lines else ""
