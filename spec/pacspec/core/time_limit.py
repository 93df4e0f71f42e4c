"""Waiting for work that may never end, under a time limit and with Ctrl-C still heard.

`within` does all the waiting. It runs the work in a thread, so the work shares the caller's objects
and starts at once. A `Worker` moves the work on to a child process, which can crash and be killed.

This file is also the worker's program. It imports nothing of pacspec, so that a worker starts
without loading sympy.
"""

import faulthandler
import math
import multiprocessing
import os
import pickle
import queue
import runpy
import signal
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

__all__ = ["Worker", "WorkerEndedError", "within"]

T = TypeVar("T")

_START_SECONDS = 120
_GRACE_SECONDS = 5
_KEPT_OUTPUT = 200


def within(
    seconds: float,
    work: Callable[[Callable[[], bool]], T],
    *,
    waiting: Callable[[], object] = lambda: None,
    stop_python: bool = False,
) -> T:
    """The result of `work(is_cancelled)`, or TimeoutError. `seconds` may be infinite.

    `waiting` is called ten times a second, and may raise to give up. Work that is given up, also by
    Ctrl-C, can learn of that from `is_cancelled`; otherwise it runs on unheeded. With `stop_python`
    it runs under a trace function, which is slower, and its Python code ends at the next line.
    """
    result: Future[T] = Future()
    cancelled, deadline = threading.Event(), time.monotonic() + seconds

    def trace(*_: object) -> None:
        if cancelled.is_set():
            raise SystemExit

    def run() -> None:
        try:
            try:
                if stop_python:
                    sys.settrace(trace)
                value = work(cancelled.is_set)
            finally:
                if stop_python:
                    sys.settrace(None)
        except BaseException as error:
            result.set_exception(error)
        else:
            result.set_result(value)

    thread = threading.Thread(target=run, daemon=True)
    try:
        thread.start()
        while not wait([result], timeout=min(0.1, deadline - time.monotonic())).done:
            if time.monotonic() >= deadline:
                raise TimeoutError
            waiting()
    finally:
        cancelled.set()
        # So far only calls were traced. A loop that makes none is stopped by tracing its lines.
        if stop_python and (top := sys._current_frames().get(thread.ident or 0)):
            for frame, _ in traceback.walk_stack(top):
                if frame.f_code is run.__code__:
                    break
                frame.f_trace = trace
    return result.result()


class WorkerEndedError(Exception):
    """The process ended instead of answering. A negative `status` is the signal that ended it."""

    def __init__(self, status: int) -> None:
        super().__init__(status)
        self.status = status


class Worker:
    """A child process that runs calls, and ends with all its descendants when it is closed.

    It reads no input, leaves no caches behind, and has one thread for linear algebra and a fixed
    hash seed, so that its results repeat. `output` keeps the start of what it printed.
    """

    def __init__(self, script: str | None = None) -> None:
        from joblib.externals.loky.backend import get_context

        self.output = b""
        self._scratch = tempfile.TemporaryDirectory(prefix="pacspec-", ignore_cleanup_errors=True)
        self._log = Path(self._scratch.name, "output")
        self._log.touch()
        environment = {
            **dict.fromkeys(
                ("NUMBA_CACHE_DIR", "HYPOTHESIS_STORAGE_DIRECTORY"), self._scratch.name
            ),
            **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
            **dict.fromkeys(("PYTHONDONTWRITEBYTECODE", "PYTHONSAFEPATH", "PYTHONUNBUFFERED"), "1"),
            "MPLBACKEND": "Agg",
            "PYTHONIOENCODING": "utf-8:replace",
            "PYTHONHASHSEED": "0",
        }
        self._pipe, theirs = multiprocessing.Pipe()
        # Unlike multiprocessing, loky neither forks nor runs the caller's main script again.
        self._process = get_context("loky").Process(
            target=runpy.run_path,
            args=(__file__, {"ARGUMENTS": (theirs, self._log, script)}, "__worker__"),
            env=environment,
            daemon=True,
        )
        with theirs:
            self._process.start()
        self.call(int, seconds=_START_SECONDS)

    def call(self, function: Callable[..., Any] | str, *arguments: Any, seconds: float) -> Any:
        """The result of a function, which may be a closure, or the name of one in the script.

        Any error closes the worker. That includes TimeoutError, WorkerEndedError and Ctrl-C.
        """
        from joblib.externals.loky.backend.reduction import dumps

        def ask(_: object) -> Any:
            try:
                self._pipe.send_bytes(dumps((seconds, function, arguments)))
                reply = self._pipe.recv_bytes()
            except (EOFError, OSError):
                self._process.join()
                raise WorkerEndedError(self._process.exitcode) from None
            value, error = pickle.loads(reply)
            if error:
                raise error
            return value

        try:
            return within(seconds, ask, waiting=self._take_output)
        except BaseException:
            self.close()
            raise
        finally:
            self._take_output()

    def close(self) -> None:
        if self._pipe.closed:
            return
        with suppress(OSError):
            if sys.platform != "win32":
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.terminate()
        self._process.join()
        self._take_output()
        self._pipe.close()
        self._scratch.cleanup()

    def _take_output(self) -> None:
        """Empty the log, so that a loop that prints cannot fill the disk."""
        with suppress(OSError), self._log.open("r+b") as log:
            self.output += log.read(_KEPT_OUTPUT - len(self.output))
            log.truncate(0)


def _serve(pipe: Any, log: Path, script: str | None) -> None:
    if sys.platform != "win32":
        os.setsid()
        os.set_inheritable(pipe.fileno(), False)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND), 1)
    os.dup2(1, 2)
    # The work may start processes of its own, as it would in any program.
    multiprocessing.current_process().daemon = False
    multiprocessing.set_start_method(None, force=True)
    functions = runpy.run_path(script) if script else {}
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(pipe, requests), daemon=True).start()
    while True:
        try:
            seconds, function, arguments = pickle.loads(requests.get())
            if seconds < math.inf:
                # This ends the process even if the parent dies while native code holds the GIL.
                faulthandler.dump_traceback_later(seconds + _GRACE_SECONDS, exit=True, file=2)
            reply: tuple[Any, BaseException | None] = (
                (functions[function] if isinstance(function, str) else function)(*arguments),
                None,
            )
        except BaseException as error:
            reply = None, error
        faulthandler.cancel_dump_traceback_later()
        pipe.send(reply)


def _listen(pipe: Any, requests: queue.SimpleQueue[bytes]) -> None:
    """Pass requests on, and end the process when the parent is gone."""
    try:
        while True:
            requests.put(pipe.recv_bytes())
    finally:
        if sys.platform != "win32":
            os.killpg(os.getpid(), signal.SIGKILL)
        os._exit(1)


if __name__ == "__worker__":
    _serve(*globals()["ARGUMENTS"])
