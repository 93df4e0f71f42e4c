"""The search: estimate every case in floats, then confirm the promising ones exactly."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import product

import numpy as np
from joblib import Parallel, delayed

from pacspec.core.errors import UndefinedError
from pacspec.testing.bound_audit.formula import AuditedFormula, Parameters, Ranges
from pacspec.testing.bound_audit.reports import AuditReport, Instance
from pacspec.testing.bound_audit.settings import NOTICEABLE, AuditSetting, Estimate

_BATCH = 64
_MAX_UNCONFIRMED = 20
_PLACES = (1, 2, 3, 4, 6, 9, 12)


def _estimates(
    setting: AuditSetting, formula: AuditedFormula, searched: Ranges, cases: Sequence[Parameters]
) -> list[Estimate]:
    with np.errstate(all="ignore"):
        return [setting.estimate(formula, case, searched) for case in cases]


@dataclass(frozen=True)
class Search:
    setting: AuditSetting
    formula: AuditedFormula
    searched: Ranges
    n_jobs: int | None
    progress: Callable[[float], object]

    def cases(self) -> list[Parameters]:
        combinations = product(*self.searched.values())
        return [dict(zip(self.searched, each, strict=True)) for each in combinations]

    def fixing(self, values: Parameters) -> "Search":
        return replace(self, searched={**self.searched, **{k: (v,) for k, v in values.items()}})

    def estimate(self, case: Parameters) -> Estimate:
        return _estimates(self.setting, self.formula, self.searched, [case])[0]

    def estimates(self, cases: Sequence[Parameters]) -> list[Estimate]:
        task = partial(delayed(_estimates), self.setting, self.formula, self.searched)
        tasks = (task(cases[start : start + _BATCH]) for start in range(0, len(cases), _BATCH))
        estimates: list[Estimate] = []
        for batch in Parallel(self.n_jobs, return_as="generator")(tasks):
            estimates += batch
            self.progress(len(estimates) / len(cases))
        return estimates

    def run(self) -> AuditReport:
        cases = self.cases()
        estimates = self.estimates(cases)
        if all(each.failure < 0 for each in estimates):
            raise UndefinedError("The formula has no value anywhere in the range searched.")
        ratios = [each.failure / case["delta"] for case, each in zip(cases, estimates, strict=True)]
        top = int(np.argmax(ratios))
        worst = self.confirmed(cases[top], estimates[top], simplest=False)
        promising = [at for at, ratio in enumerate(ratios) if ratio > NOTICEABLE]
        tried = promising[:_MAX_UNCONFIRMED]
        if worst.ratio > 1:
            tried.append(top)
        instances = (self.confirmed(cases[at], estimates[at]) for at in tried)
        witness = next((each for each in instances if each.ratio > 1), None)
        if witness and witness.ratio > worst.ratio:
            worst = witness
        return AuditReport(witness, worst, self.searched, sum(each.undefined for each in estimates))

    def confirmed(self, case: Parameters, estimate: Estimate, simplest: bool = True) -> Instance:
        """The instance with the shortest risk that refutes the bound, if any does."""
        case = estimate.moved or case
        failure_at = self.setting.exact(self.formula, case)
        closest = Fraction(f"{estimate.risk:.14e}")
        shorter = [Fraction(math.ceil(closest * 10**places), 10**places) for places in _PLACES]
        for risk in dict.fromkeys([*shorter, closest] if simplest else [closest]):
            instance = Instance(case, risk, *failure_at(risk))
            if instance.ratio > 1:
                break
        return instance
