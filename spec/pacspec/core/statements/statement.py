"""Statements: what every entry of the catalogue has, and the kinds that are not formulas."""

import functools
import html
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import (
    Any,
    ClassVar,
    Generic,
    Literal,
    ParamSpec,
    Self,
    TypeAlias,
    cast,
    get_args,
    get_origin,
)

from pacspec.core.errors import ArgumentError, quoted
from pacspec.core.premises import Premise
from pacspec.core.statements.evidence import Evidence, recorded_evidence
from pacspec.core.syntax.latex import latex_text

P = ParamSpec("P")
FormalClaim: TypeAlias = Callable[..., Any]
"""A guarantee in the words of the logic, which `pacspec.logic` calls to make a proof's goal."""
Role: TypeAlias = Literal["result", "step", "experiment"]
"""Whether a statement is of interest in itself, serves to prove another, or is only measured."""


@dataclass(frozen=True)
class Source:
    """A publication, and the place in it."""

    authors: str
    title: str
    place: str = ""

    def at(self, place: str) -> "Source":
        return Source(self.authors, self.title, place)

    def __str__(self) -> str:
        return ", ".join(filter(None, [self.authors, self.title, self.place]))


class Statement:
    """A named claim with its premises and source.

    It is made from a function in a topic module. The first paragraph of that function's docstring
    is the `guarantee`, and the others, up to the examples, are the `remarks`.
    """

    kind: str
    claim: FormalClaim | None = None
    known_as: str = ""
    """Its usual name, such as "Sauer's lemma"."""
    role: Role = "result"
    on_paper: str = ""
    """The step from its formal claim to its words or its computed value, if it needs one."""
    typeset_theorem: ClassVar[Callable[["Statement", Mapping[str, str]], str]]
    """The package sets this, as it needs the logic, which the core does not import."""

    def __init__(
        self, definition: Callable[..., Any], source: Source | None, premises: Sequence[Premise]
    ) -> None:
        functools.update_wrapper(cast(Any, self), definition)
        prose = (inspect.getdoc(definition) or "").split(">>>")[0].strip()
        guarantee, *remarks = (" ".join(paragraph.split()) for paragraph in prose.split("\n\n"))
        module = definition.__module__
        topic = module.split(".")[1] if module.startswith("pacspec.") else module
        self.name = f"{topic}.{definition.__name__}"
        self.guarantee = guarantee
        self.remarks = tuple(remarks)
        self.source = source
        self.premises = tuple(premises)

    def _listed(self, known_as: str, role: Role, on_paper: str = "") -> Self:
        if role not in get_args(Role):
            raise ArgumentError(
                f"A role is one of {', '.join(get_args(Role))}, not {quoted(role)}."
            )
        self.known_as, self.role, self.on_paper = known_as, role, on_paper
        return self

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        """Why to believe it, strongest first. A statement outside the catalogue has none."""
        is_listed = self.__module__.startswith("pacspec.")
        return recorded_evidence(self.name, self.on_paper) if is_listed else ()

    @property
    def credit(self) -> str:
        """The source, as it is shown."""
        return str(self.source or "")

    def latex(self, rename: Mapping[str, str] | None = None) -> str:
        """The statement in LaTeX, for mathematics mode. `rename` has LaTeX for its symbols."""
        self._names(rename)
        return latex_text(self.guarantee)

    def latex_theorem(self, rename: Mapping[str, str] | None = None) -> str:
        """A `theorem` environment with the formal claim, or else the words, and the source. It
        needs amsmath, amssymb and amsthm, as beamer loads them."""
        return Statement.typeset_theorem(self, self._names(rename))

    def _names(self, rename: Mapping[str, str] | None) -> dict[str, str]:
        if rename:
            raise ArgumentError(f"{self.name} has no formula, so it has no symbols to rename.")
        return {}

    def _latex(self, printer: object) -> str:
        """What `sympy.latex` gives."""
        return self.latex()

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name}>"

    def __reduce__(self) -> str | tuple[Any, ...]:
        # Pickled by name, like the function that it replaces.
        return self.name.rpartition(".")[2]

    def _repr_markdown_(self) -> str:
        def text(words: object) -> str:
            return html.escape(str(words), quote=False).replace("*", r"\*").replace("_", r"\_")

        return "\n\n".join(
            [
                f"**{text(self.name)}**",
                *self._display_mathematics(),
                text(self.guarantee),
                "\n".join(f"- {text(premise)}" for premise in self.premises),
                text(self.credit),
            ]
        ).strip()

    def _display_mathematics(self) -> list[str]:
        return []


class Law(Statement, Generic[P]):
    """An invariant, stated as a predicate that every correct implementation satisfies."""

    kind = "law"

    def __init__(
        self,
        holds: Callable[P, bool],
        source: Source,
        assuming: Sequence[str],
        *,
        claim: FormalClaim | None = None,
    ) -> None:
        super().__init__(holds, source, [Premise(text) for text in assuming])
        self.claim = claim
        self._holds, self._signature = holds, inspect.signature(holds)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> bool:
        try:
            arguments = self._signature.bind(*args, **kwargs).arguments
        except TypeError as error:
            raise ArgumentError(f"{self.name}: {error}.") from None
        for name, value in arguments.items():
            if fault := _wrong_form(value, self._signature.parameters[name].annotation):
                raise ArgumentError(f"{self.name} cannot use {name}: {fault}.")
        return self._holds(*args, **kwargs)


def _wrong_form(value: Any, annotation: Any) -> str | None:
    """Why a value cannot serve for this type, if it cannot. A list is judged by its first entry."""
    kind, parts = get_origin(annotation) or annotation, get_args(annotation)
    if kind is Callable:
        return None if callable(value) else f"{quoted(value)} is not callable"
    if not isinstance(kind, type):
        return None
    needed = getattr(kind, "__dataclass_fields__", getattr(kind, "__abstractmethods__", ()))
    if kind.__module__ != Iterable.__module__ and not all(hasattr(value, each) for each in needed):
        return f"{quoted(value)} is not a {kind.__name__}"
    if not issubclass(kind, Iterable):
        return None
    if not isinstance(value, Iterable):
        return f"{quoted(value)} is not a list"
    if not (parts and isinstance(value, list | tuple)):
        return None
    if kind is tuple and ... not in parts and len(value) != len(parts):
        return f"{quoted(value)} does not have {len(parts)} entries"
    return _wrong_form(value[0], parts[0]) if value else None


def law(
    source: Source,
    assuming: Sequence[str] = (),
    *,
    claim: FormalClaim | None = None,
    known_as: str = "",
    role: Role = "result",
) -> Callable[[Callable[P, bool]], Law[P]]:
    """Declare a predicate as an invariant."""
    return lambda holds: Law(holds, source, assuming, claim=claim)._listed(known_as, role)


class Theorem(Statement):
    """A formal claim that is neither one formula nor a predicate to run."""

    kind = "theorem"

    def __init__(self, claim: FormalClaim, source: Source | None, assuming: Sequence[str]) -> None:
        super().__init__(claim, source, [Premise(text) for text in assuming])
        self.claim = claim


def theorem(
    source: Source | None = None,
    assuming: Sequence[str] = (),
    *,
    known_as: str = "",
    role: Role = "result",
    on_paper: str = "",
) -> Callable[[FormalClaim], Theorem]:
    """Declare a theorem by the function that writes its claim."""
    return lambda claim: Theorem(claim, source, assuming)._listed(known_as, role, on_paper)


class Remark(Statement):
    """An observation from practice, which an experiment can measure and nothing proves."""

    kind = "remark"


def remark(source: Source, *, known_as: str = "") -> Callable[[Callable[[], None]], Remark]:
    """Declare a remark by a function that has only a docstring."""
    return lambda words: Remark(words, source, [])._listed(known_as, "experiment")


class Assumption(Statement):
    """A claim that other statements rest on, and that the project takes on trust."""

    kind = "assumption"


def assumption(source: Source, *, known_as: str = "") -> Callable[[Callable[[], None]], Assumption]:
    """Declare an assumption by a function that has only a docstring."""
    return lambda words: Assumption(words, source, [])._listed(known_as, "result")


class Misstatement(Statement):
    """A false form, with the statement that corrects it.

    Its docstring gives the wrong form, then the counterexample. Its function computes whether the
    wrong form is true of that counterexample, and so returns False. It has a `source` only if that
    author printed it. Any other is a tempting misreading, and is credited to nobody.
    """

    kind = "misstatement"

    def __init__(
        self, survives: Callable[[], bool], source: Source | None, correction: Statement
    ) -> None:
        super().__init__(survives, source, [])
        self.survives = survives
        self.correction = correction

    @property
    def credit(self) -> str:
        return str(self.source or "a tempting misreading, credited to nobody")


def misstatement(
    source: Source | None, corrected_by: Statement
) -> Callable[[Callable[[], bool]], Misstatement]:
    """Declare a wrong form by running it on its counterexample. Name a source that printed it."""
    return lambda survives: Misstatement(survives, source, corrected_by)
