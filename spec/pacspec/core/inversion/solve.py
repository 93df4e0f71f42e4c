"""Inversion: the least value from which a target is met, or the greatest up to which it is."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import dropwhile
from typing import Literal, TypeAlias

from flint import fmpq

from pacspec.core.errors import NoSolutionError
from pacspec.core.inversion.search import AxisSearch, Run
from pacspec.core.numerics.exact import readings, shown

RoundsWell: TypeAlias = Callable[[fmpq], bool]
"""Whether the rounded value of a call meets the target too."""

_INWARD_STEPS = (0, *(2**k for k in range(62)))


@dataclass(frozen=True, repr=False)
class Solution:
    """A value of a variable that is certain to meet a target."""

    variable: str
    value: int | float
    extreme: Literal["least", "greatest"]
    """`least`: the target is met from here upward. `greatest`: it is met up to here."""
    established: bool
    """Whether `extreme` is known to be true. If not, `note` says what is missing."""
    note: str = ""

    def __repr__(self) -> str:
        value = shown(self.value) if abs(self.value) >= 10**400 else self.value
        return (
            f"Solution(variable={self.variable!r}, value={value}, extreme={self.extreme!r}, "
            f"established={self.established}, note={self.note!r})"
        )


class WholeSolution(Solution):
    """To a type checker, the solution for a count."""

    value: int


def extreme_solution(search: AxisSearch, goal: str, rounds_well: RoundsWell) -> Solution:
    """Read the answer off a search. `goal` states the target, for messages."""
    axis, name = search.axis, search.variable
    last, is_final = search.horizon()
    searched = f"{name} from {shown(axis.exact(axis.first))}"
    searched += " upward" if is_final and not axis.limits.high else f" to {shown(axis.exact(last))}"

    runs = dropwhile(lambda run: isinstance(run.outcome, str), search.runs(last))
    top = next(runs, None)
    if top is None:
        needed = search.outcome(axis.exact(last))
        raise NoSolutionError(f"No {searched} satisfies the premise '{needed}'.")
    met = top if top.outcome is True else next((run for run in runs if run.outcome is True), None)
    if met is None:
        verb = "was found to make" if search.doubt or search.is_rough else "makes"
        raise NoSolutionError(f"No {searched} {verb} {goal}. {search.doubt}".strip())

    is_least = met is top if search.rising is None else not search.rising
    if not is_least and met.end == last and not axis.limits.high:
        raise NoSolutionError(f"Every {searched} makes {goal}, so no greatest was found.")
    if not is_least and any(isinstance(run.outcome, bool) for run in runs):
        low, high = shown(axis.exact(met.start)), shown(axis.exact(met.end))
        raise NoSolutionError(
            f"Each {name} from {low} to {high} makes {goal}, but not every smaller one does. "
            f"The formula is not monotone in {name}, or has gaps, so there is no single answer."
        )

    position = met.start if is_least else met.end
    value = _confirmed(search, met, position, rounds_well)
    note = search.doubt
    if position == (axis.first if is_least else last) and axis.exact(position) != axis.limits.low:
        note = f"Values of {name} beyond those that a float can hold may meet the target too."
    elif search.is_rough:
        note = (
            f"The bound is only roughly monotone in {name}, so a value on either side of this "
            "one may meet or miss the target."
        )
    elif search.rising is None and not is_final:
        note = f"Only {searched} was examined. {note}".strip()
    return Solution(name, value, "least" if is_least else "greatest", not note, note)


def _confirmed(search: AxisSearch, met: Run, position: int, rounds_well: RoundsWell) -> int | float:
    """Step a float inward until a caller who checks it will see the target met.

    The search read each float as it prints and compared exact values. A caller may read it as it
    is stored, and sees a rounded value. On a plateau no step helps, and the exact answer stands.
    """
    axis, inward = search.axis, 1 if position == met.start else -1
    for steps in () if axis.limits.whole else _INWARD_STEPS:
        if steps <= met.end - met.start:
            value = axis.number(position + inward * steps)
            as_printed, as_stored = readings(value)
            if search.outcome(as_stored) is not False and rounds_well(as_printed):
                return value
            if steps and search.is_tied(as_printed):
                break
    return axis.number(position)
