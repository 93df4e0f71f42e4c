import os
from collections import Counter
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pacimpl.cli.arguments import FAILS, HOLDS, UNKNOWN, Json
from pacimpl.cli.reports import Report, printable
from pacspec import DataError

if TYPE_CHECKING:
    from pacspec.testing import Grade

_STATUS = {"fail": FAILS, "unknown": UNKNOWN, "pass": HOLDS}
_KINDS = (
    "conjunction, elimination, box, tightest_box, halfspace, perceptron, erm, decision_list, "
    "backpropagation, winnow, hedge, adaboost, or FILE.py:NAME for a LearnerKind of your own."
)
_LONGEST = 86400
_MOST_JOBS = 256


def command(
    submission: Annotated[
        str,
        typer.Argument(
            metavar="FILE.py:NAME",
            help="An estimator class or a function learn(X, y). Give a folder to test each "
            "file in it. Without :NAME, the learner is learn, or else the file's only estimator.",
        ),
    ],
    kind: Annotated[str, typer.Option("--as", metavar="KIND", help=_KINDS)],
    labels: Annotated[
        str,
        typer.Option(
            metavar="NEGATIVE,POSITIVE", help="The learner's labels, such as --labels=-1,1."
        ),
    ] = "0,1",
    homogeneous: Annotated[
        bool, typer.Option("--homogeneous", help="The learner's halfspaces have no bias.")
    ] = False,
    features: Annotated[
        int | None, typer.Option(metavar="D", help="The learner takes exactly D features.")
    ] = None,
    timeout: Annotated[
        float, typer.Option(help="The time limit for each learner, in seconds.")
    ] = 60,
    samples: Annotated[int, typer.Option(help="How many random samples to try.")] = 200,
    seed: Annotated[int, typer.Option(help="The seed of the random samples.")] = 0,
    jobs: Annotated[int, typer.Option(help="Workers for a folder; -1 is one for each core.")] = -1,
    as_json: Json = False,
) -> int:
    """Test a learner for the laws of its kind. This runs its code, with no sandbox."""
    from pacimpl.cli.kind_file import load_kind
    from pacimpl.grading import grade_file, grade_folder
    from pacimpl.progress import progress
    from pacspec.testing.learners.options import Options

    words: Any = tuple(each.strip() for each in labels.split(","))
    with suppress(ValueError):
        words = tuple(map(int, words))
    chosen = load_kind(*_located(kind)) if ".py:" in kind else kind
    options = Options(chosen, samples, seed, words, homogeneous, features)
    if not 0 < timeout <= _LONGEST:
        raise DataError(f"--timeout must be above 0 and at most {_LONGEST}, but it is {timeout}.")
    if not (jobs == -1 or 1 <= jobs <= _MOST_JOBS):
        raise DataError(
            f"--jobs must be from 1 to {_MOST_JOBS}, or -1 for all cores, but it is {jobs}."
        )
    path, name = _located(submission)
    if path.is_dir():
        report = _table(grade_folder(path, name, options, timeout, jobs))
    else:
        with progress("Grading") as show:
            grade = grade_file(path, name, options, timeout, show)
        report = Report(list(map(printable, grade.lines())), asdict(grade))
    report.print(as_json)
    return _STATUS[report.fields["verdict"]]


def _located(text: str) -> tuple[Path, str]:
    place, colon, name = text.rpartition(":")
    # os.path, unlike pathlib, does not raise on a name that is too long.
    if not colon or os.path.exists(text):  # noqa: PTH110
        place, name = text, ""
    path = Path(place)
    if not os.path.exists(place):  # noqa: PTH110
        raise DataError(f"There is no file or folder {place!r}.")
    if not os.access(path, os.R_OK | os.X_OK if path.is_dir() else os.R_OK):
        raise DataError(f"There is no permission to read {place}.")
    if not (path.is_dir() or (path.is_file() and path.suffix == ".py")):
        raise DataError(f"{place} is neither a .py file nor a folder.")
    return path, name


def _table(grades: "dict[str, Grade]") -> Report:
    """A row for each submission. The verdict on the folder is the worst among them."""
    rows = [("submission", "verdict", "remarks")]
    rows += [(printable(name), each.verdict, _remarks(each)) for name, each in grades.items()]
    width = max(len(name) for name, _, _ in rows)
    lines = [f"{name:{width}}  {verdict:7}  {why}".rstrip() for name, verdict, why in rows]
    counts = Counter[str](each.verdict for each in grades.values())
    lines += ["", ", ".join(f"{counts[each]} {each}" for each in ("pass", "fail", "unknown"))]
    fields = {
        "kind": next(iter(grades.values())).kind,
        "verdict": next(verdict for verdict in _STATUS if counts[verdict]),
        "submissions": [{"file": name, **asdict(each)} for name, each in grades.items()],
    }
    return Report(lines, fields)


def _remarks(grade: "Grade") -> str:
    if grade.failures:
        faults = [each.message for each in grade.failures if each.law == "runs"]
        parts = [f"broke {', '.join(each.law for each in grade.failures)}", *faults]
    elif grade.verdict == "unknown":
        parts = [grade.unchecked["runs"]]
    else:
        parts = [f"not checked: {', '.join(grade.unchecked)}"] if grade.unchecked else []
    return printable("; ".join(parts))
