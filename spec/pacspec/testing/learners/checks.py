"""Hold a learner to the laws of its kind, in this process."""

import reprlib
import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Protocol, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from pacspec.core.errors import ArgumentError, DataError, PremiseError
from pacspec.core.numerics.exact import whole
from pacspec.testing.learners.built_in import CLASSIFIERS, ClassifierName, KindName, find_kind
from pacspec.testing.learners.grader import Grader
from pacspec.testing.learners.grades import BrokenLawError, Grade
from pacspec.testing.learners.kind import LearnerKind
from pacspec.testing.learners.options import SAMPLES, Labels, Options
from pacspec.testing.learners.running import Array, Case, Response, attempt, is_learner

Test = TypeVar("Test", bound=Callable[..., object])


class _Estimator(Protocol):
    @property
    def fit(self) -> Callable[..., object]: ...


class _OnlineEstimator(Protocol):
    @property
    def partial_fit(self) -> Callable[..., object]: ...


Learner: TypeAlias = _Estimator | _OnlineEstimator | Callable[..., object]

_MOST_ROWS = 2000
_MOST_ENTRIES = 10**6


def check_learner(
    learner: Learner,
    kind: KindName | LearnerKind,
    *,
    samples: int = SAMPLES,
    seed: int = 0,
    labels: Labels = (0, 1),
    homogeneous: bool = False,
    features: int | None = None,
) -> Grade:
    """Test a learner. Raise `BrokenLawError` if it breaks a law of its kind, or return its grade.

    The learner is an estimator, its class, or a function `learn(X, y)` that returns a function
    from X to predictions. The kind is one of `KINDS`, or a `LearnerKind`. No time limit applies.

    `labels` are the learner's negative and positive labels. A `homogeneous` halfspace has no bias.
    `features` fixes the number of features, so a learner of intervals is a box with `features=1`.

    Examples
    --------
    >>> def memorise(X, y):
    ...     positives = X[y == 1].tolist()
    ...     return lambda Z: [z in positives for z in Z.tolist()]
    >>> try:
    ...     check_learner(memorise, "conjunction", samples=20)
    ... except BrokenLawError as error:
    ...     print([failure.law for failure in error.grade.failures])
    ['forms_a_conjunction']
    """
    __tracebackhide__ = True
    options = Options(kind, samples, seed, labels, homogeneous, features)
    return _passed(Grader(InProcess(learner), options).on_all_cases())


def check_sample(
    learner: Learner,
    kind: ClassifierName,
    X: ArrayLike,
    y: ArrayLike,
    labellings: ArrayLike | None = None,
    *,
    seed: int = 0,
    labels: Labels = (0, 1),
    homogeneous: bool = False,
) -> Grade:
    """The same as `check_learner`, on this one sample.

    For `erm`, row j of `labellings` holds the labels that member j gives to the points 0, 1, ...
    """
    __tracebackhide__ = True
    options = Options(kind, seed=seed, labels=labels, homogeneous=homogeneous)
    if kind not in CLASSIFIERS:
        raise ArgumentError(
            f"check_sample takes the kinds {', '.join(CLASSIFIERS)}, but the kind is "
            f"{find_kind(kind).name}. Use check_learner."
        )
    (found, _), (negative, positive) = CLASSIFIERS[kind], options.labels
    if (labellings is None) == (kind == "erm"):
        raise ArgumentError("The kind erm needs labellings, and no other kind takes them.")
    table = None if labellings is None else _numbers("labellings", labellings)
    rows, given = _numbers("X", X), np.asarray(y, dtype=object)
    if given.shape != (len(rows),) or not all(each in options.labels for each in given.tolist()):
        raise DataError(
            f"y must hold a {negative!r} or a {positive!r} for each of the {len(rows)} rows of X."
        )
    case = Case(
        rows, (given == positive).astype(int), table, options.seed, options.labels, homogeneous
    )
    whole("The number of rows", len(case.X), 1, limit=_MOST_ROWS)
    whole("The number of features", case.X.shape[1], 1, limit=found.most_features)
    if not found.admits(case):
        raise PremiseError(f"The laws of {kind} apply only if {found.premise}.")
    table = None if table is None else table.astype(int)
    case = case._replace(X=case.X.astype(found.dtype), labellings=table)
    return _passed(Grader(InProcess(learner), options).on_one_case(case))


def parametrize_with_laws(
    learner: Learner,
    kind: KindName | LearnerKind,
    *,
    samples: int = SAMPLES,
    seed: int = 0,
    labels: Labels = (0, 1),
    homogeneous: bool = False,
    features: int | None = None,
) -> Callable[[Test], Test]:
    """Make `def test_it(law): law()` one pytest test for each law of the kind.

    A law that cannot be checked is skipped, and samples that were left out give a warning.
    """
    import pytest

    options = Options(kind, samples, seed, labels, homogeneous, features)
    runner, laws = InProcess(learner), find_kind(kind).law_names
    graded = cache(lambda: Grader(runner, options).on_all_cases())

    def check(law: str) -> None:
        __tracebackhide__ = True
        grade = graded()
        # With `runs`, so that no law passes or is skipped because the learner raised.
        _passed(replace(grade, failures=tuple(x for x in grade.failures if x.law in (law, "runs"))))
        if law in grade.unchecked:
            pytest.skip(f"Not checked, since {grade.unchecked[law]}.")
        for what, reason in grade.unchecked.items():
            if what not in laws:
                warnings.warn(f"Not checked on {what}, since {reason}.", stacklevel=2)

    each = [pytest.param(partial(check, law), id=law) for law in laws]
    return cast(Callable[[Test], Test], pytest.mark.parametrize("law", each))


@dataclass(frozen=True)
class InProcess:
    """A learner in this process."""

    learner: object
    origin: tuple[list[str], str] | None = None
    """What `source` gives, if the learner was loaded from a file."""

    def __post_init__(self) -> None:
        if not is_learner(self.learner):
            raise ArgumentError(
                "A learner is an estimator with fit and predict, or a function learn(X, y), "
                f"but this is {reprlib.repr(self.learner)}."
            )

    def respond(self, case: Case, probes: Array) -> Response:
        return attempt(self.learner, case, probes)

    def forget(self) -> None:
        pass

    def source(self) -> tuple[list[str], str]:
        if self.origin:
            return self.origin
        module, name = (getattr(self.learner, each, "") for each in ("__module__", "__name__"))
        if getattr(sys.modules.get(module), name, None) is not self.learner:
            return ["# learner is the object that was checked"], "learner"
        return [] if module == "__main__" else [f"from {module} import {name}"], name


def _passed(grade: Grade) -> Grade:
    __tracebackhide__ = True
    if grade.failures:
        raise BrokenLawError(grade)
    return grade


def _numbers(name: str, values: ArrayLike) -> Array:
    try:
        array = np.asarray(values)
        if array.size <= _MOST_ENTRIES:
            array = array.astype(float, casting="unsafe" if array.dtype == object else "same_kind")
    except (TypeError, ValueError, OverflowError) as error:
        raise DataError(f"{name} must be an array of numbers: {error}") from error
    whole(f"The size of {name}", array.size, 0, limit=_MOST_ENTRIES)
    if array.ndim != 2 or not array.size or not (np.abs(array) <= 1e100).all():
        raise DataError(
            f"{name} must be a 2-D array, not empty, of finite numbers no larger than 1e100. "
            f"Its shape is {array.shape}."
        )
    return array
