"""Samples that are built to find the faults of a classifier. One run on each serves every law."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from pacspec.testing.learners import cases, shrinking
from pacspec.testing.learners.kind import Cases, Findings, Law
from pacspec.testing.learners.laws import CannotCheckError, Trial
from pacspec.testing.learners.running import Array, Case, Runner

if TYPE_CHECKING:
    from pacspec.testing.learners.options import Options

_SLOW_SECONDS = 0.25


@dataclass(frozen=True)
class Constructed(Cases[Case]):
    construct: Callable[[Random, int], Iterator[Case]]
    probe: Callable[[Case], Array]
    admits: Callable[[Case], bool]
    premise: str
    dtype: type
    most_features: int = 256
    conventions: tuple[str, ...] = ("labels", "features")
    may_refuse_one_class: bool = False
    """As scikit-learn's linear models do. For the other kinds, such samples are the point."""

    def visit(self, options: "Options", judge: Callable[[Case, int], object]) -> None:
        for case in (found := self._all(options)):
            judge(case, len(found))

    def shrink(self, options: "Options", case: Case, still_fails: Callable[[Case], bool]) -> None:
        shrinking.shrink(case, lambda each: self._fits(options, each) and still_fails(each))

    def run(self, options: "Options", runner: Runner, case: Case, laws: Sequence[Law]) -> Findings:
        response = runner.respond(case, probes := self.probe(case))
        if self.may_refuse_one_class and response.refused and case.y.min() == case.y.max():
            reason = "it refuses them with a ValueError"
            return Findings({}, {"samples of one class": reason}, is_judged=False)
        if response.fault:
            return Findings({"runs": response.fault}, {})
        broken, unchecked = {}, {}
        for law in laws:
            try:
                if message := law(Trial(case, probes, response)):
                    broken[law.__name__] = str(message)
            except CannotCheckError as reason:
                unchecked[law.__name__] = str(reason)
        is_wide = not options.features and case.X.shape[1] in cases.RISING_WIDTHS
        is_slow = is_wide and response.seconds >= _SLOW_SECONDS
        # It gets a second try, in case it spent the time on compiling.
        if is_slow := is_slow and runner.respond(case, probes).seconds >= _SLOW_SECONDS:
            unchecked["wide samples"] = "it slows down too much as features are added"
        return Findings(broken, unchecked, is_last=is_slow)

    def arguments(self, case: Case) -> dict[str, object]:
        arrays = {"X": case.X, "y": np.array(case.labels)[case.y], "labellings": case.labellings}
        return {k: v.tolist() for k, v in arrays.items() if v is not None} | {"seed": case.seed}

    def _fits(self, options: "Options", case: Case) -> bool:
        return options.features in (None, case.X.shape[1]) and self.admits(case)

    @lru_cache(maxsize=8)  # noqa: B019
    def _all(self, options: "Options") -> tuple[Case, ...]:
        """The same cases for every learner."""
        source, found = Random(options.seed), []
        for case in self.construct(source, options.samples):
            if options.homogeneous:
                case = cases.through_the_origin(source, case)
            if options.features:
                case = cases.with_features(source, case, options.features)
            found.append(case._replace(seed=source.randrange(10**4), labels=options.labels))
        return tuple(case for case in found if not options.features or self._fits(options, case))
