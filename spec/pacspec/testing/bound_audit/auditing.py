"""The audit as a user calls it."""

from collections.abc import Callable
from typing import Literal

from pacspec.core.errors import ArgumentError, quoted, suggestion
from pacspec.core.numerics.exact import Number
from pacspec.core.statements.bound import AnyBound, Bound
from pacspec.core.statements.formula import formula as read_formula
from pacspec.core.workers import checked_jobs
from pacspec.testing.bound_audit.constants import with_free_constant
from pacspec.testing.bound_audit.formula import AuditedFormula
from pacspec.testing.bound_audit.ranges import ranges
from pacspec.testing.bound_audit.reports import AuditReport
from pacspec.testing.bound_audit.search import Search
from pacspec.testing.bound_audit.settings import SETTINGS


def audit(
    setting: Literal["holdout", "finite_class", "deviation"],
    formula: str | AnyBound,
    /,
    *,
    n_jobs: int | None = None,
    progress: Callable[[float], object] | None = None,
    **given: Number | tuple[Number, Number],
) -> AuditReport:
    """Search for an instance on which a bound fails with probability above delta.

    The settings are "holdout" (a bound on the risk, in errors, n and delta), "finite_class" (a
    sample size, in class_size, epsilon and delta) and "deviation" (a bound on every hypothesis's
    distance of empirical from true risk, in class_size, n and delta).

    A keyword fixes a variable or a constant, or confines a variable to `(low, high)`. One constant
    may be left free. `progress` is called with the share of each pass that is done.

    Examples
    --------
    >>> report = audit("finite_class", "log(1/delta)/epsilon", epsilon=0.1, delta=0.05)
    >>> report.verdict, int(report.witness.values["class_size"])
    ('refuted', 3)
    """
    if not isinstance(setting, str) or setting not in SETTINGS:
        hint = suggestion(setting, SETTINGS) if isinstance(setting, str) else ""
        raise ArgumentError(
            f"There is no setting {quoted(setting)}.{hint} The settings are {', '.join(SETTINGS)}."
        )
    n_jobs = checked_jobs(n_jobs)
    if progress is not None and not callable(progress):
        raise ArgumentError("progress must be a function that takes the share done.")
    audited = _read(setting, formula)
    searched, free = ranges(SETTINGS[setting], audited, given)
    search = Search(SETTINGS[setting], audited, searched, n_jobs, progress or (lambda share: None))
    return search.run() if free is None else with_free_constant(search, free)


def _read(name: str, formula: str | AnyBound) -> AuditedFormula:
    bound = formula if isinstance(formula, Bound) else read_formula(formula)
    setting = SETTINGS[name]
    own = {*setting.variables, *setting.drawn}
    fits = bound.subject == setting.subject and own <= {*bound.arguments} <= own | {"class_size"}
    if bound.source and not fits:
        raise ArgumentError(
            f"{bound.name} is not a bound for the setting {name}, which needs a bound on "
            f"{setting.subject} in {', '.join(sorted(own))}."
        )
    return AuditedFormula(bound)
