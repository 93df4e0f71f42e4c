"""What a check of a learner found."""

import textwrap
from dataclasses import dataclass
from typing import Literal

from pacspec.core.errors import PacspecError
from pacspec.core.verdict import as_verdict


@dataclass(frozen=True)
class Failure:
    """A broken law. `example` holds the arguments of `check_sample` that show it, or the `case`."""

    law: str
    message: str
    example: dict[str, object]
    snippet: str
    """Python code that breaks the law again."""


@dataclass(frozen=True)
class Grade:
    """The verdict on a learner, with the laws that held, failed or were not checked."""

    kind: str
    verdict: Literal["pass", "fail", "unknown"]
    samples: int
    """How many samples the learner was judged on."""
    held: tuple[str, ...]
    failures: tuple[Failure, ...]
    unchecked: dict[str, str]
    """Each law or sort of sample that could not be checked, with the reason."""
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "verdict", as_verdict(self.verdict))

    def __bool__(self) -> bool:
        return bool(self.verdict)

    def lines(self) -> list[str]:
        lines = [f"{self.verdict} as {self.kind}, after {self.samples} sample(s)"]
        lines += [f"  broken: {each.law}. {each.message}" for each in self.failures]
        if self.held:
            lines.append(f"  held: {', '.join(self.held)}")
        for reason in dict.fromkeys(self.unchecked.values()):
            names = [name for name, why in self.unchecked.items() if why == reason]
            lines.append(f"  not checked: {', '.join(names)}, since {reason}")
        lines += [f"  {note}" for note in self.notes]
        for each in self.failures[:1]:
            lines += ["", "To see it again:", *textwrap.indent(each.snippet, "    ").split("\n")]
        return lines

    def __str__(self) -> str:
        return "\n".join(self.lines())


class BrokenLawError(PacspecError, AssertionError):
    """A learner broke a law of its kind."""

    def __init__(self, grade: Grade) -> None:
        super().__init__(grade)
        self.grade = grade
