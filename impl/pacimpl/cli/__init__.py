"""The `pacspec` command."""

import gc
import os
import sys
import traceback
from collections.abc import Sequence
from contextlib import suppress

__all__ = ["main"]

_UNKNOWN, _INTERRUPTED = 3, 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status. Without arguments, act as the whole program."""
    if arguments is None:
        # Imports make many lasting objects, and each full collection of garbage searches them all.
        gc.set_threshold(*gc.get_threshold()[:2], 100)
    try:
        # Loading takes long enough for Ctrl-C to come in the middle of it.
        from pacimpl.cli.app import run

        return run(sys.argv[1:] if arguments is None else list(arguments))
    except (KeyboardInterrupt, Exception) as error:
        if _is_interrupt(error):
            return _INTERRUPTED
        if arguments is not None:
            raise
        # Python would exit with 1, which here means refuted.
        with suppress(OSError):
            traceback.print_exc()
        return _UNKNOWN
    finally:
        if arguments is None:
            _drop_unwritten_output()
            # Python would search them all once more on leaving.
            gc.freeze()


def _is_interrupt(error: BaseException | None) -> bool:
    """An interrupted import may end in an error of another type."""
    return error is not None and (
        isinstance(error, KeyboardInterrupt) or _is_interrupt(error.__context__ or error.__cause__)
    )


def _drop_unwritten_output() -> None:
    """Python would try it again on leaving, and fail with a status of its own."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
