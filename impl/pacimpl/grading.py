"""Grade learners that come as files, each in a process of its own. There is no sandbox."""

import pickle
import signal
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

from joblib import Parallel, delayed, effective_n_jobs

from pacimpl.files import replacing
from pacimpl.progress import progress
from pacspec import DataError, UnknownNameError
from pacspec.core.errors import suggestion
from pacspec.core.time_limit import Worker, WorkerEndedError
from pacspec.testing import Failure, Grade
from pacspec.testing.learners import running
from pacspec.testing.learners.built_in import find_kind
from pacspec.testing.learners.checks import InProcess
from pacspec.testing.learners.grader import Grader, StoppedError
from pacspec.testing.learners.options import Options
from pacspec.testing.learners.running import Array, Case, ContractError, Response

__all__ = ["grade_file", "grade_folder"]

_SAMPLE_SECONDS = 15


class _Submission:
    """The time limit is on all the waiting for it together, and not on the grader's own work.

    One sample gets only a part of it, so that a hang is noticed sooner.
    """

    learner = None

    def __init__(self, path: Path, name: str, seconds: float) -> None:
        self.path, self.name = path.absolute(), name
        self.limit = self.left = seconds
        self.printed = b""
        self.notes: list[str] = []
        self._worker: Worker | None = None

    def load(self) -> None:
        if self._worker:
            return
        try:
            self._worker = Worker(running.__file__)
        except (WorkerEndedError, TimeoutError) as error:
            raise StoppedError("Python could not be started for it") from error
        match self.call("while its file was imported", self.limit, "load", self.path, self.name):
            case "loaded", name:
                self.name = name
            case "raised", fault:
                raise ContractError(fault)
            case "lacks a module", module:
                raise StoppedError(f"it imports {module!r}, which is not installed")
            case _, names if self.name:
                hint = suggestion(self.name, names)
                raise UnknownNameError(
                    f"{self.path.name} has no learner named {self.name!r}.{hint}"
                )
            case _:
                raise UnknownNameError(
                    f"{self.path.name} has no function `learn`, and does not have exactly one "
                    f"estimator class. Name the learner, as in {self.path.name}:NAME."
                )

    def respond(self, case: Case, probes: Array) -> Response:
        seconds = max(_SAMPLE_SECONDS, self.limit / 4)
        try:
            self.load()
            return Response(*self.call(_on(case), seconds, "attempt_loaded", tuple(case), probes))
        except ContractError as fault:
            return Response(str(fault))

    def close(self) -> None:
        if worker := self._worker:
            self._worker = None
            worker.close()
            self.printed = self.printed or worker.output.strip()

    forget = close

    def source(self) -> tuple[list[str], str]:
        return [*self.importing(), f"learner = found[{self.name!r}]"], "learner"

    def importing(self) -> list[str]:
        return [
            "import runpy, sys",
            f"sys.path.append({str(self.path.parent)!r})",
            f"found = runpy.run_path({str(self.path)!r})",
        ]

    def call(self, during: str, seconds: float, *call: Any) -> Any:
        assert self._worker
        start = time.monotonic()
        try:
            return self._worker.call(*call, seconds=min(max(self.left, 0), seconds))
        except TimeoutError:
            self.close()
            # A note, so that the reason does not depend on the speed of the machine.
            self.notes = self.notes or [f"The time ran out {during}."]
            raise StoppedError(f"it hangs, or is too slow for --timeout {self.limit:g}") from None
        except WorkerEndedError as ended:
            self.close()
            if ended.status >= 0:
                raise ContractError(f"It exited, with status {ended.status}.") from None
            if -ended.status == signal.SIGKILL:
                raise StoppedError("its process was killed, perhaps for lack of memory") from None
            raise ContractError(f"It crashed: {signal.strsignal(-ended.status)}.") from None
        finally:
            self.left -= time.monotonic() - start


def grade_file(
    path: Path,
    name: str,
    options: Options,
    seconds: float,
    report: Callable[[float], None] = lambda share: None,
) -> Grade:
    """Grade the learner of this name; with no name, `learn` or the file's only estimator."""
    with closing(_Submission(path, name, seconds)) as submission:
        try:
            submission.load()
        except ContractError as fault:
            snippet = "\n".join(submission.importing())
            failure = Failure("runs", f"Its file cannot be imported. {fault}", {}, snippet)
            grade = _ungraded(options, "it does not run", failure)
        except StoppedError as reason:
            grade = _ungraded(options, str(reason))
        else:
            grade = _graded(submission, options, report)
    for line in submission.printed.decode(errors="replace").splitlines()[:1]:
        submission.notes.append(f"It printed, which breaks no law. The first line was {line!r}")
    return replace(grade, notes=tuple(submission.notes))


class _SavingGrader(Grader):
    """Saves the failures as it finds them, because its process may hang or crash later."""

    def __init__(self, runner: InProcess, options: Options, saved: Path) -> None:
        super().__init__(runner, options)
        self._saved = saved

    def record(self, law: str, case: object, message: str) -> None:
        super().record(law, case, message)
        failures = {each: self._failure(each, is_random=False) for each in self.broken}
        with replacing(self._saved) as scratch:
            scratch.write_bytes(pickle.dumps((self.judged, failures)))


def _graded(submission: _Submission, options: Options, report: Callable[[float], None]) -> Grade:
    grader, origin = Grader(submission, options), submission.source()
    if not grader.kind.source.needs_the_learner:
        return grader.on_all_cases(report)

    # The cases are drawn there too, since some, such as drawn functions, cannot be pickled.
    def beside(learner: object) -> Grade:
        return _SavingGrader(InProcess(learner, origin), options, saved).on_all_cases()

    with TemporaryDirectory(prefix="pacspec-") as folder:
        saved, crash = Path(folder, "failures"), {}
        try:
            call = submission.call("in its laws", submission.limit, "apply_to_loaded", beside)
            return cast(Grade, call)
        except ContractError as fault:
            crash["runs"] = Failure("runs", str(fault), {}, grader.snippet({})[0])
            reason = "it does not run"
        except StoppedError as stop:
            reason = str(stop)
        judged, failures = pickle.loads(saved.read_bytes()) if saved.exists() else (0, {})
    return replace(_ungraded(options, reason, *(crash | failures).values()), samples=judged)


def grade_folder(
    folder: Path, name: str, options: Options, seconds: float, n_jobs: int = 1
) -> dict[str, Grade]:
    """The grade of each Python file in the folder, in order of name, for any number of workers."""
    files = [
        each for each in folder.absolute().iterdir() if each.suffix == ".py" and each.is_file()
    ]
    paths = sorted(each for each in files if not each.name.startswith((".", "_")))
    if not paths:
        raise DataError(f"The folder {folder} holds no .py file to grade.")

    def grade(path: Path) -> Grade:
        try:
            return grade_file(path, name, options, seconds)
        except UnknownNameError as error:
            return _ungraded(options, str(error))

    workers = Parallel(min(effective_n_jobs(n_jobs), len(paths)), return_as="generator")
    grades = {}
    with progress("Grading") as report:
        for found, path in zip(workers(map(delayed(grade), paths)), paths, strict=True):
            grades[path.name] = found
            report(len(grades) / len(paths))
    return grades


def _ungraded(options: Options, reason: str, *failures: Failure) -> Grade:
    kind = find_kind(options.kind)
    unchecked = {law: reason for law in kind.law_names if all(law != x.law for x in failures)}
    return Grade(kind.name, "fail" if failures else "unknown", 0, (), failures, unchecked)


def _on(case: Case) -> str:
    if case.X.size <= 40:
        return f"on X = {case.X.tolist()}, y = {case.y.tolist()}"
    return f"on a sample of {case.X.shape[0]} rows and {case.X.shape[1]} feature(s)"
