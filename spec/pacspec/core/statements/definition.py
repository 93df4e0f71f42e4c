"""The lectures' definitions. Each is a class or a function of a topic, and its docstring."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from pacspec.core.statements.statement import Source, Statement

T = TypeVar("T", bound=Callable[..., Any])


class Definition(Statement):
    """What a word means. It claims nothing, so it is not in the catalogue, and has no evidence."""

    kind = "definition"

    def __init__(
        self, defined: Callable[..., Any], source: Source, notions: Sequence[Callable[..., object]]
    ) -> None:
        def words() -> None: ...

        topic = ".".join(defined.__module__.split(".")[:2])
        words.__module__, words.__name__, words.__doc__ = topic, defined.__name__, defined.__doc__
        super().__init__(words, source, [])
        self.notions = tuple(notions)


DEFINITIONS: list[Definition] = []


def definition(
    source: Source, *, known_as: str, notions: Sequence[Callable[..., object]] = ()
) -> Callable[[T], T]:
    """List a class or a function as a definition, and leave it as it is. `notions` say the same in
    the words of the logic."""

    def declare(defined: T) -> T:
        DEFINITIONS.append(Definition(defined, source, notions)._listed(known_as, "result"))
        return defined

    return declare
