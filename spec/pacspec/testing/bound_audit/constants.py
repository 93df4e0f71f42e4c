"""The tightest value of a free constant that an audit does not refute."""

from bisect import bisect_left
from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np

from pacspec.core.errors import ArgumentError, UndefinedError
from pacspec.testing.bound_audit.formula import Parameters
from pacspec.testing.bound_audit.reports import AuditReport, FreeConstant, Instance
from pacspec.testing.bound_audit.search import Search
from pacspec.testing.bound_audit.settings import NOTICEABLE

_DECADE = 9000  # decimals of four digits
_LOOSEST = 12 * _DECADE  # values are numbered from the tightest, 0, to this one


def with_free_constant(search: Search, name: str) -> AuditReport:
    """Bisect for the tightest value that each case allows, then audit it and the next tighter."""
    cases = search.cases()
    rising = _is_rising(search, name)

    def value(index: int) -> Parameters:
        decade, step = divmod(index if rising else _LOOSEST - index, _DECADE)
        return {name: (1000 + step) * Fraction(10) ** (decade - 9)}

    def survives(case: Parameters, index: int) -> bool:
        estimate = search.estimate({**case, **value(index)})
        # A constant so tight that it takes away the formula's value has not survived.
        if estimate.undefined and not search.estimate({**case, **value(_LOOSEST)}).undefined:
            return False
        return estimate.failure <= NOTICEABLE * case["delta"]

    index = 0
    # The last cases are the most demanding, as a rule, and then the others need no bisection.
    for done, case in enumerate(reversed(cases)):
        if not survives(case, index):
            index = bisect_left(range(_LOOSEST), True, index, key=partial(survives, case))
        search.progress(done / len(cases))

    report = search.fixing(value(index)).run()
    if report.witness and index < _LOOSEST:  # by an excess too small for floats to see
        index += 1
        report = search.fixing(value(index)).run()
    if report.witness and index < _LOOSEST:
        raise _not_monotone(name)
    extreme = FreeConstant(name, "least" if rising else "greatest", None, report.witness)
    if not report.witness:
        refutation = _refutation(search.fixing(value(index - 1))) if index else None
        extreme = replace(extreme, value=float(value(index)[name]), refutation=refutation)
    return replace(report, constant=extreme)


def _refutation(search: Search) -> Instance | None:
    try:
        return search.run().witness
    except UndefinedError:
        return None


def _is_rising(search: Search, name: str) -> bool:
    cases = search.cases()
    values = {each: np.array([float(case[each]) for case in cases]) for each in search.searched}
    if search.setting.drawn:
        values["errors"] = np.floor(values["n"] * np.c_[[0, 0.1, 0.5]])
    samples = search.formula.in_floats({**values, name: np.geomspace(1e-6, 1e6, 25)[:, None, None]})
    with np.errstate(all="ignore"):
        steps, noise = np.diff(samples, axis=0), 1e-9 * np.abs(samples[1:])
    if (falls := (steps < -noise).any()) and (steps > noise).any():
        raise _not_monotone(name)
    return not falls


def _not_monotone(name: str) -> ArgumentError:
    return ArgumentError(
        f"The formula both rises and falls with {name}, so the audit cannot search for its "
        f"best value. Give {name} a value."
    )
