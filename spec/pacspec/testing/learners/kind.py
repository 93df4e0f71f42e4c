"""A kind of learner is a source of cases, and the laws that must hold on each."""

import reprlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from random import Random
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeAlias, TypeVar

import numpy as np
from hypothesis import HealthCheck, find, settings
from hypothesis.errors import Flaky, NoSuchExample, Unsatisfiable
from hypothesis.strategies import SearchStrategy

from pacspec.core.errors import ArgumentError, quoted
from pacspec.testing.learners.running import Case, Runner, described

if TYPE_CHECKING:
    from pacspec.testing.learners.options import Options

C = TypeVar("C")
Law: TypeAlias = Callable[..., str | bool | np.bool_ | None]


class Findings(NamedTuple):
    """What one case showed. `broken` has a message for each law that failed, and `unchecked` a
    reason for each law or sort of sample that was left out."""

    broken: dict[str, str]
    unchecked: dict[str, str]
    is_judged: bool = True
    is_last: bool = False


class Cases(Protocol[C]):
    """Where the cases of a kind come from, and how a learner is run on one."""

    conventions: tuple[str, ...] = ()
    """Which of `labels`, `homogeneous` and `features` the cases can be adapted to."""
    most_features: int = 0
    needs_the_learner: bool = False
    """Whether the laws call the learner itself, so that grading must happen in its process."""

    def visit(self, options: "Options", judge: Callable[[C, int], object]) -> None:
        """Call `judge` with each case and the number of cases."""

    def shrink(self, options: "Options", case: C, still_fails: Callable[[C], bool]) -> None:
        """Offer ever simpler cases to `still_fails`."""

    def run(self, options: "Options", runner: Runner, case: C, laws: Sequence[Law]) -> Findings: ...

    def arguments(self, case: C) -> dict[str, object]:
        """The arguments with which `check_sample` repeats the case, if it can."""
        return {}


@dataclass(frozen=True)
class Drawn(Cases[C]):
    """Cases from a Hypothesis strategy. Each law calls the learner itself."""

    strategy: SearchStrategy[C]
    needs_the_learner = True

    def visit(self, options: "Options", judge: Callable[[C, int], object]) -> None:
        self._find(options, lambda case: bool(judge(case, options.samples)))

    def shrink(self, options: "Options", case: C, still_fails: Callable[[C], bool]) -> None:
        self._find(options, still_fails)  # With the same seed, Hypothesis meets the case again.

    def run(self, options: "Options", runner: Runner, case: C, laws: Sequence[Law]) -> Findings:
        return Findings(_broken(runner.learner, case, laws), {})

    def _find(self, options: "Options", is_wanted: Callable[[C], bool]) -> None:
        quiet = settings(
            max_examples=options.samples,
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        )
        try:
            with suppress(NoSuchExample, Flaky):  # A failure that does not recur still counts.
                find(self.strategy, is_wanted, settings=quiet, random=Random(options.seed))
        except Unsatisfiable:
            raise ArgumentError("The kind's strategy gave no case. Loosen its filters.") from None


def _broken(learner: object, case: object, laws: Sequence[Law]) -> dict[str, str]:
    broken: dict[str, str] = {}
    for law in laws:
        try:
            said = law(learner, deepcopy(case))
        except AssertionError as error:
            said = str(error) or False
        except (Exception, SystemExit) as error:
            return broken | {"runs": described(error)}
        if said is not None and (isinstance(said, str) or not said):
            broken[law.__name__] = str(said or f"It fails on {reprlib.repr(case)}.")
    return broken


@dataclass(frozen=True, eq=False)
class LearnerKind:
    """A kind of learner: a Hypothesis strategy of `cases`, and functions `law(learner, case)`.

    A law returns None or True if it holds. If not, it returns False or a message, or it fails an
    assertion. Any other exception breaks the law `runs`, which every kind has.
    """

    name: str
    cases: SearchStrategy[object] | Cases[Case]
    laws: Sequence[Law]
    source: Cases[object] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        source = Drawn(self.cases) if isinstance(self.cases, SearchStrategy) else self.cases
        if not hasattr(source, "visit"):
            raise ArgumentError(f"cases must be a Hypothesis strategy, but it is {quoted(source)}.")
        laws = self.laws if isinstance(self.laws, Sequence) else ()
        if not laws or not all(callable(each) and hasattr(each, "__name__") for each in laws):
            raise ArgumentError(
                f"laws must be a list of functions law(learner, case), not {quoted(self.laws)}."
            )
        object.__setattr__(self, "source", source)

    @property
    def law_names(self) -> list[str]:
        return list(dict.fromkeys(["runs", *(law.__name__ for law in self.laws)]))
