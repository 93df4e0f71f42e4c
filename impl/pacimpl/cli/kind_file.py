"""A kind of learner from a user's own Python file."""

import io
from collections.abc import Callable
from contextlib import redirect_stderr
from dataclasses import dataclass
from pathlib import Path

from pacimpl.cli.user_files import load_module
from pacspec import DataError
from pacspec.testing import LearnerKind

__all__ = ["load_kind"]


@dataclass(frozen=True, eq=False)
class _KindInFile(LearnerKind):
    """Another process runs the file again, since many strategies and laws cannot be pickled."""

    place: tuple[Path, str]

    def __reduce__(self) -> tuple[Callable[[Path, str], LearnerKind], tuple[Path, str]]:
        return _load_again, self.place


def load_kind(path: Path, name: str) -> LearnerKind:
    found = vars(load_module(path)).get(name)
    if not isinstance(found, LearnerKind):
        raise DataError(f"{path.name} defines no LearnerKind named {name!r}.")
    return _KindInFile(found.name, found.cases, found.laws, (path.absolute(), name))


def _load_again(path: Path, name: str) -> LearnerKind:
    # What the file prints has been shown already, and would now pass for the learner's output.
    with redirect_stderr(io.StringIO()):
        return load_kind(path, name)
