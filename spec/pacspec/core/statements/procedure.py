"""A guarantee about a computation on data, which no formula in a few numbers can give."""

import inspect
from collections.abc import Callable, Sequence
from typing import Generic, ParamSpec, TypeVar

from flint import fmpq

from pacspec.core.errors import ArgumentError, PremiseError
from pacspec.core.numerics.exact import rational, shown, whole
from pacspec.core.premises import Premise
from pacspec.core.statements.statement import FormalClaim, Role, Source, Statement

P = ParamSpec("P")
R = TypeVar("R")


class Procedure(Statement, Generic[P, R]):
    """A function, with a claim about what it returns. Calling it runs the function."""

    kind = "procedure"

    def __init__(
        self,
        run: Callable[P, R],
        source: Source,
        assuming: Sequence[str],
        claim: FormalClaim | None,
    ) -> None:
        super().__init__(run, source, [Premise(text) for text in assuming])
        self.claim = claim
        self._run, self._signature = run, inspect.signature(run)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        try:
            self._signature.bind(*args, **kwargs)
        except TypeError as error:
            raise ArgumentError(f"{self.name}: {error}.") from None
        return self._run(*args, **kwargs)


def procedure(
    source: Source,
    assuming: Sequence[str] = (),
    *,
    claim: FormalClaim | None = None,
    known_as: str = "",
    role: Role = "result",
    on_paper: str = "",
) -> Callable[[Callable[P, R]], Procedure[P, R]]:
    """Declare a function whose result has a guarantee, such as a limit from a histogram."""
    return lambda run: Procedure(run, source, assuming, claim)._listed(known_as, role, on_paper)


def as_rate(name: str, value: object) -> fmpq:
    """An argument of a procedure that must lie strictly between 0 and 1, exactly."""
    if not 0 < (exact := rational(name, value)) < 1:
        raise PremiseError(f"The premise '0 < {name} < 1' is needed, but {name} is {shown(exact)}.")
    return exact


def as_count(name: str, value: object) -> int:
    """An argument of a procedure that must be 0, 1, 2, ..."""
    return whole(name, value, error=PremiseError)
