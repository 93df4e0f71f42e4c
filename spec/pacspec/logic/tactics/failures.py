"""Why a step failed: its claim and line, what it lacks, and a counterexample if one is found."""

import functools
import random
import sys
import time
import traceback
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from pacspec.core.errors import PacspecError
from pacspec.logic.kernel.models import Model, holds
from pacspec.logic.kernel.rules import Fact, conditions
from pacspec.logic.kernel.terms import BINDERS, ProofError, Term, is_source, parts_of
from pacspec.logic.kernel.words import chance
from pacspec.logic.language.notation import all_of
from pacspec.logic.language.printing import Printer
from pacspec.logic.language.scope import Scope
from pacspec.logic.language.unfolding import UnfoldingModel
from pacspec.logic.tactics.solvers import checker

_TRIES, _SECONDS, _SHOWN = 3000, 3, 12
_FRACTIONS = [Fraction(each) for each in ("1/2", "1/10", "9/10", "1/100", "3/2", "-1/2")]
_DISTRIBUTIONS = [[Fraction(k, 10), Fraction(10 - k, 10)] for k in (5, 1, 9, 3, 10)]


class StepError(ProofError):
    """A step is not accepted. The diagnosis takes time, so it is made when it is first read."""

    def __init__(
        self, scope: Scope, claim: Term, facts: Sequence[Fact], supposed: Sequence[Term]
    ) -> None:
        super().__init__()
        self._scope, self._claim, self._facts = scope, claim, facts
        self._context = [*scope.premises, *supposed]
        self.place = _place()

    @functools.cached_property
    def _diagnosis(self) -> str:
        text = Printer(self._scope).text
        lines = [f"This step fails{self.place}:", f"    {text(self._claim)}"]
        for condition in dict.fromkeys(conditions(self._claim)):
            try:
                checker().deduce(condition, self._facts)
            except ProofError:
                lines.append(f"A term in it may be undefined: show that {text(condition)}.")
                return "\n".join(lines)
        if found := counterexample(self._context, self._claim):
            return "\n".join([*lines, f"It does not follow, as it is false at {found}."])
        had = dict.fromkeys(f"    {text(each.claim)}" for each in self._facts)
        heading = "It does not follow from its reasons. No counterexample was found."
        lines += [f"{heading} The reasons were:" if had else heading, *[*had][:_SHOWN]]
        if len(had) > _SHOWN:
            lines.append("    ...")
        return "\n".join(lines)

    def __str__(self) -> str:
        return self._diagnosis


def counterexample(premises: Sequence[Term], claim: Term) -> str | None:
    """Small values at which Arb confirms that the premises hold and the claim does not."""
    broken = all_of([*premises, ~claim])
    for source in filter(is_source, broken.symbols):
        broken = chance(source, broken) > 0
    parts = set(parts_of(broken))
    functions = {each.args[0] for each in parts if each.op == "apply"}
    wholes = [1, 2, 0, 3, 4]
    # A sum or a mean takes long to evaluate at a large size.
    if all(each.op not in BINDERS for each in parts):
        wholes += [10, 100, -1]
    symbols = sorted(broken.symbols, key=lambda each: each.value[0])
    randomness, stop = random.Random(0), time.process_time() + _SECONDS
    for _ in range(_TRIES):
        values: dict[Term, Any] = {}
        for each in symbols:
            choices = wholes if each.is_whole else [*wholes, *_FRACTIONS]
            if each in functions:
                values[each] = _Table(randomness, randomness.choice([[0, 1], [0, 1], choices]))
            else:
                values[each] = randomness.choice(choices)
        model = UnfoldingModel(values, randomness.choice(_DISTRIBUTIONS))
        with suppress(PacspecError, TypeError):  # No value there.
            if holds(broken, model):
                return _described(model, any(each.sort == "draws" for each in parts))
        if time.process_time() > stop:
            break
    return None


class _Table(dict[tuple[Any, ...], Any]):
    """A random function, drawn where it is read."""

    def __init__(self, randomness: random.Random, choices: Sequence[Any]) -> None:
        self._draw = functools.partial(randomness.choice, choices)

    def __call__(self, *arguments: Any) -> Any:
        return self.setdefault(arguments, self._draw())


def _described(model: Model, has_draws: bool) -> str:
    said = []
    for each, value in model.values.items():
        name = each.value[0]
        if isinstance(value, _Table):
            said += [f"{name}({', '.join(map(str, k))}) = {v}" for k, v in sorted(value.items())]
        else:
            said.append(f"{name} = {value}")
    if has_draws:
        said.append(f"with points of probability {' and '.join(map(str, model.masses))}")
    return ", ".join(said) or "all values"


def _place() -> str:
    """The innermost line of the proof itself, after that of the library if it failed in there."""
    found: list[str] = []
    for frame, line in traceback.walk_stack(sys._getframe()):
        module, here = frame.f_globals.get("__name__", ""), f"{frame.f_code.co_filename}:{line}"
        if frame.f_code.co_name == "conclude":
            return ", which is the conclusion of the proof"
        if not module.startswith("pacspec.logic."):
            return f" at {here}" + "".join(f" (inside {each})" for each in found[:1])
        if module.startswith("pacspec.logic.library."):
            found.append(here)
    return ""
