"""Judge a learner on each case by each law, and shrink the cases that fail."""

import textwrap
from collections.abc import Callable, Collection
from contextlib import suppress

from pacspec.testing.learners.built_in import KINDS, find_kind
from pacspec.testing.learners.grades import Failure, Grade
from pacspec.testing.learners.kind import Findings
from pacspec.testing.learners.options import Options
from pacspec.testing.learners.running import Runner

_RERUNS = 5


class StoppedError(BaseException):
    """The learner can be asked no more, for a reason that need not be a fault of its own.

    Hypothesis would take an `Exception` for a failure, and run the case again."""


class _FinishedError(BaseException):
    """The other cases need not be tried."""


class Grader:
    def __init__(self, runner: Runner, options: Options) -> None:
        self.runner, self.options, self.kind = runner, options, find_kind(options.kind)
        self.pending = self.kind.law_names
        self.broken: dict[str, tuple[object, str]] = {}
        self.unchecked: dict[str, str] = {}
        self.judged = 0

    def on_all_cases(self, report: Callable[[float], None] = lambda share: None) -> Grade:
        def judge(case: object, count: int) -> None:
            report(self.judged / count)
            if self._judge(case).is_last or (self.broken and self.pending in ([], ["runs"])):
                raise _FinishedError

        try:
            with suppress(_FinishedError):
                self.kind.source.visit(self.options, judge)
        except StoppedError as reason:
            self.give_up(str(reason))
        return self.grade([self._shrunk(law) for law in self.kind.law_names if law in self.broken])

    def on_one_case(self, case: object) -> Grade:
        self._judge(case)
        return self.grade([self._failure(law, is_random=False) for law in self.broken])

    def give_up(self, reason: str) -> None:
        self.unchecked |= dict.fromkeys(self.pending, reason)
        self.pending = []

    def grade(self, failures: list[Failure]) -> Grade:
        if not self.judged:
            self.give_up("no sample was judged")
        for each in failures:
            self.unchecked.pop(each.law, None)
        return Grade(
            self.kind.name,
            "fail" if failures else "pass" if self.pending else "unknown",
            self.judged,
            tuple(law for law in self.pending if law not in self.unchecked),
            tuple(failures),
            self.unchecked,
        )

    def record(self, law: str, case: object, message: str) -> None:
        self.broken[law] = case, message

    def _run(self, case: object, names: Collection[str]) -> Findings:
        laws = [law for law in self.kind.laws if law.__name__ in names]
        return self.kind.source.run(self.options, self.runner, case, laws)

    def _judge(self, case: object) -> Findings:
        found = self._run(case, self.pending)
        self.judged += found.is_judged
        self.unchecked |= found.unchecked
        for law, message in found.broken.items():
            self.record(law, case, message)
        self.pending = [law for law in self.pending if law not in found.broken]
        if "runs" in found.broken:
            self.give_up("it does not run")
        return found

    def _shrunk(self, law: str) -> Failure:
        def still_fails(case: object) -> bool:
            names = self.kind.law_names if law == "runs" else [law]
            if message := self._run(case, names).broken.get(law):
                self.record(law, case, message)
            return bool(message)

        is_random = False
        with suppress(StoppedError):
            self.kind.source.shrink(self.options, self.broken[law][0], still_fails)
            self.runner.forget()
            if self.kind.source.arguments(case := self.broken[law][0]):
                reruns = 1 if law == "runs" else _RERUNS  # a crash costs a new process each time
                is_random = not all(still_fails(case) for _ in range(reruns))
        return self._failure(law, is_random)

    def _failure(self, law: str, is_random: bool) -> Failure:
        case, message = self.broken[law]
        sample = self.kind.source.arguments(case)
        if is_random:
            message += (
                f" That was after training on X = {sample['X']}, y = {sample['y']}, and does not "
                "happen each time: the learner is random, or keeps something from earlier calls."
            )
        snippet, given = self.snippet({} if is_random else sample)
        return Failure(law, message, (sample or {"case": repr(case)}) | given, snippet)

    def snippet(self, sample: dict[str, object]) -> tuple[str, dict[str, object]]:
        """Code that repeats the check, on this sample if there is one; and the options it sets."""
        options, given = self.options, self.options.conventions()
        lines, learner = self.runner.source()
        setup, kind = [*lines], repr(options.kind) if options.kind in KINDS else "kind"
        if kind == "kind":
            setup.append(f"# kind is the LearnerKind named {self.kind.name}")
        if sample:
            check, tables = "check_sample", [name for name in sample if name != "seed"]
            values = (f"{name} = {sample[name]}" for name in tables)
            setup += [textwrap.fill(line, 84, subsequent_indent="    ") for line in values]
            given.pop("features", None)
            arguments = [*tables, f"seed={sample['seed']}"]
        else:
            check, arguments = "check_learner", [f"samples={options.samples}, seed={options.seed}"]
        arguments += [f"{name}={value!r}" for name, value in given.items()]
        call = f"{check}({', '.join([learner, kind, *arguments])})"
        return "\n".join([f"from pacspec.testing import {check}", *setup, call]), given
