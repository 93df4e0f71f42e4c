"""The verdict on some statements and their proofs, as `pacspec verify` gives it."""

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from types import ModuleType
from typing import Literal, TypeAlias, TypeVar

from pacspec.core.errors import ArgumentError, PacspecError, quoted
from pacspec.core.statements.bound import AnyBound, Bound
from pacspec.core.statements.evidence import Covers
from pacspec.core.statements.statement import Statement
from pacspec.core.verdict import as_verdict
from pacspec.logic.language.coverage import ON_PAPER
from pacspec.logic.language.scope import stated
from pacspec.logic.language.slips import place_of
from pacspec.logic.tactics.arguments import Argument
from pacspec.logic.tactics.calls import is_measured, uncovered_calls
from pacspec.logic.tactics.failures import StepError, counterexample
from pacspec.logic.tactics.solvers import solver_names
from pacspec.logic.tactics.transcript import transcript
from pacspec.logic.tactics.trends import broken_trend, is_trend_proved

Verdict: TypeAlias = Literal["proved", "refuted", "unknown"]
Name = TypeVar("Name", bound=Hashable)


class _TrueIfProved:
    """So that `assert verify(...)`, or its verdict, fails on what is refuted or unknown."""

    verdict: Verdict

    def __post_init__(self) -> None:
        object.__setattr__(self, "verdict", as_verdict(self.verdict))

    def __bool__(self) -> bool:
        return bool(self.verdict)


@dataclass(frozen=True)
class Result(_TrueIfProved):
    """The verdict on one statement, or on one lemma."""

    name: str
    verdict: Verdict
    reason: str
    given: tuple[str, ...] = ()
    """The statements of the catalogue that it rests on, and that have no proof themselves."""
    proof: str = field(default="", repr=False)
    covers: Covers | None = None
    """The distributions and classes for which it is proved."""

    def __str__(self) -> str:
        return "\n".join(filter(None, [f"{self.name}: {self.verdict}", self.proof, self.reason]))


@dataclass(frozen=True)
class Verification(_TrueIfProved):
    """`verdict` is proved if every result is, and refuted if any is."""

    verdict: Verdict
    results: tuple[Result, ...]
    solvers: tuple[str, ...]

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.results))


def verify(*sources: ModuleType | Statement | Argument) -> Verification:
    """Check proofs and their mutants. A module stands for the statements and proofs written in it.

    A statement that has no accepted proof is searched for a counterexample. A bound must also rise
    and fall as it declares, and its claim must cover every call that it accepts.
    """
    found = [each for source in sources for each in _written_in(source)]
    arguments = [each for each in found if isinstance(each, Argument)]
    subjects = [x.statement or x if isinstance(x, Argument) else x for x in found]
    if not subjects:
        raise ArgumentError("There is nothing to verify: no statement, proof or lemma.")
    faults = {each: _fault(each) for each in arguments}
    uses: dict[Statement | Argument, list[Sequence[Statement]]] = {}
    for each in arguments:
        if not faults[each] and not each.partial:
            uses.setdefault(each.statement or each, []).append(each.checked.uses)

    def result(subject: Statement | Argument) -> Result:
        if isinstance(subject, Bound) and (fault := broken_trend(subject)):
            return Result(subject.name, "refuted", fault)
        own = [each for each in arguments if subject in (each, each.statement)]
        if fault := next(filter(None, map(faults.get, own)), ""):
            return _unproved(subject, fault)
        if subject not in uses:
            parts = "; ".join(each.partial for each in own)
            return _unproved(
                subject, f"Only a part is proved: {parts}." if own else "It has no proof."
            )
        given = unproved_under(subject, uses)
        if given is None:
            return _unproved(subject, "Its proof rests on itself.")
        if outside := sorted(each.name for each in given if not _evidence(each)):
            return _unproved(subject, f"It rests on {', '.join(outside)}, which is not proved.")
        if isinstance(subject, Bound) and (fault := uncovered_calls(subject)):
            return Result(subject.name, "unknown", fault)
        taken = sorted(each.name for each in given if "proved" not in _evidence(each))
        return _proved(subject, next(each for each in own if not each.partial), taken)

    results = tuple(map(result, dict.fromkeys(subjects)))
    verdicts = {each.verdict for each in results}
    order: tuple[Verdict, ...] = ("refuted", "unknown", "proved")
    return Verification(next(x for x in order if x in verdicts), results, solver_names())


def unproved_under(
    name: Name, uses: Mapping[Name, Sequence[Collection[Name]]], path: Collection[Name] = ()
) -> set[Name] | None:
    """The fewest unproved statements that this one rests on, or None if it rests on itself.

    `uses` has, for each full proof of a statement, the statements that the proof cites.
    """
    if name in path:
        return None
    if name not in uses:
        return {name}
    ways = []
    for cited in uses[name]:
        below = [unproved_under(each, uses, {*path, name}) for each in cited]
        if None not in below:
            ways.append({each for names in below for each in names or ()})
    return min(ways, key=len, default=None)


def _written_in(source: ModuleType | Statement | Argument) -> Iterator[Statement | Argument]:
    if isinstance(source, Statement | Argument):
        yield source
    elif isinstance(source, ModuleType):
        yield from (each for each in source.__dict__.values() if _module(each) == source.__name__)
    else:
        raise ArgumentError(f"{quoted(source)} is not a module, a statement or a proof.")


def _module(value: object) -> str | None:
    if isinstance(value, Argument):
        return value.write.__module__
    is_claimed = isinstance(value, Statement) and value.kind != "misstatement"
    return value.__module__ if is_claimed else None


def _evidence(subject: Statement | Argument) -> set[str]:
    return {each.kind for each in subject.evidence} if isinstance(subject, Statement) else set()


def _fault(argument: Argument) -> str:
    try:
        if argument.checked and argument.statement:
            _ = argument.rejected_mutant
    except StepError as error:
        return str(error)
    except PacspecError as error:
        return f"{error}{'' if error.__cause__ else place_of(error, argument.write)}"
    return ""


def _unproved(subject: Statement | Argument, reason: str) -> Result:
    if isinstance(subject, Statement):
        try:
            scope = stated(subject)
        except PacspecError as error:
            place = "" if error.__cause__ else place_of(error, subject.claim)
            return Result(subject.name, "unknown", f"{error}{place}")
        if point := counterexample(scope.premises, scope.goal):
            return Result(subject.name, "refuted", f"The claim is false at {point}.\n{reason}")
    return Result(subject.name, "unknown", reason)


def _proved(subject: Statement | Argument, argument: Argument, given: Sequence[str]) -> Result:
    said = [f"Every step was accepted by {' and '.join(solver_names())}."]
    if argument.statement:
        said.append(f"The same steps fail on a mutant: {argument.rejected_mutant}.")
    if given:
        said.append(f"It is derived from {', '.join(given)}, which the catalogue does not prove.")
    found = argument.coverage
    if found.covers.summary:
        said.append(f"It covers {found.covers}.")
    if found.conditions:
        said += [ON_PAPER, f"That step assumes that {'; '.join(found.conditions)}."]
    if argument.statement and argument.statement.on_paper:
        said.append(f"Argued on paper, and not checked: {argument.statement.on_paper}.")
    if found.refusal:
        said.append(f"The rule for infinite cases takes it no further. {found.refusal}")
    if isinstance(subject, Bound):
        said += _of_the_calls(subject)
    proof = "\n".join(f"  {line}" for line in transcript(argument.checked))
    return Result(subject.name, "proved", "\n".join(said), tuple(given), proof, found.covers)


def _of_the_calls(bound: AnyBound) -> Iterator[str]:
    scope = stated(bound)
    passed = [pair for each in scope.passed.values() for pair in each.items()]
    if measured := {name: None for name, x in passed if is_measured(x, scope)}:
        yield f"A call must compute {', '.join(measured)} from the data, just as the claim does."
    for name in bound.rises + bound.falls:
        shown = "proved" if is_trend_proved(bound, name) else "tested, and not proved"
        yield f"That it {'rises' if name in bound.rises else 'falls'} with {name} is {shown}."
