"""Divide a variable's axis into runs on which a target is met, is missed, or has no meaning."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, TypeAlias

import sympy
from flint import fmpq

from pacspec.core.errors import NoSolutionError, TooLargeError, UndefinedError
from pacspec.core.evaluation.arithmetic import Values, evaluate
from pacspec.core.evaluation.intervals import Span, UnboundedError, enclosure
from pacspec.core.evaluation.rounding import signs
from pacspec.core.expressions import Expression, from_rational
from pacspec.core.inversion.asymptotics import eventual_sign
from pacspec.core.inversion.axes import Axis
from pacspec.core.numerics.precision import working_precision
from pacspec.core.premises import Inequality

Outcome: TypeAlias = bool | str
"""Whether the target is met; or the reason why the question has no meaning there."""

_MAX_INTERVALS = 4000
_MAX_SPLITS = 12000
_MAX_CLOSE_CALLS = 3
_MAX_INTERVAL_BITS = 2049
_MAX_SECONDS = 10
_FAR = 2**64
_UNDEFINED = "the formula has a value"


class Run(NamedTuple):
    start: int
    end: int
    outcome: Outcome


@dataclass
class AxisSearch:
    """Where `term <= level`, as one variable moves and the other values stay."""

    term: Expression
    level: fmpq
    variable: str
    axis: Axis
    values: Values
    premises: Sequence[Inequality]
    rising: bool | None
    """Whether the term rises or falls with the variable; None if it is not known to do either."""
    is_rough: bool = False
    """Whether `rising` is only a trend, with small steps the other way."""

    doubt: str = field(default="", init=False)
    """What the runs so far rest on that was not established."""
    _outcomes: dict[int, Outcome] = field(default_factory=dict, init=False)
    _close_calls: int = field(default=0, init=False)
    _intervals_left: int = field(default=_MAX_INTERVALS, init=False)
    _began: float = field(default_factory=lambda: time.thread_time(), init=False)

    def __post_init__(self) -> None:
        if self.term.has(sympy.Sum):  # which has no enclosure, and is slow to try point by point
            self._intervals_left = 0

    def outcome(self, value: fmpq) -> Outcome:
        """The outcome at one value. What stays undecided counts as a miss."""
        self._check_time()
        values = {**self.values, self.variable: value}
        for premise in self.premises:
            if not premise.holds(values):
                return premise.text
        try:
            least, greatest = signs(self.term, values, self.level)
        except UndefinedError:
            return _UNDEFINED
        if least <= 0 < greatest:
            self._close_calls += 1
            self.doubt = "Near this value the formula could not be told apart from the target."
        return greatest <= 0

    def is_tied(self, value: fmpq) -> bool:
        """Whether the term is exactly on the level."""
        return signs(self.term, {**self.values, self.variable: value}, self.level) == (0, 0)

    def horizon(self) -> tuple[int, bool]:
        """The last position to search, and whether nothing can change beyond it."""
        if self.axis.limits.high is not None:
            return self.axis.position(self.axis.limits.high) - 1, True
        reached = self.axis.first
        for number in self.axis.horizons:
            if self.rising is None and number.bit_length() > _MAX_INTERVAL_BITS:
                break
            try:
                outcome = self._at(self.axis.position(number))
            except TooLargeError:
                break
            if self._close_calls and reached > self.axis.first:
                # The formula nears the target for ever, and precision has run out.
                self.doubt, self._close_calls = "", 0
                break
            reached = self.axis.position(number)
            if self._lasts(outcome, number):
                return reached, True
        return reached, False

    def runs(self, last: int) -> Iterator[Run]:
        """The maximal runs up to a position, from the top down, each found when asked for."""
        for outcome, group in groupby(self._pieces(last), key=lambda piece: piece.outcome):
            pieces = list(group)
            yield Run(pieces[-1].start, pieces[0].end, outcome)

    def _pieces(self, last: int) -> Iterator[Run]:
        pending = [(self.axis.first, last)]
        for _ in range(2 * _MAX_SPLITS):
            if not pending:
                return
            start, end = pending.pop()
            outcome = self._at(start) if start == end else self._throughout(start, end)
            if outcome is not None:
                yield Run(start, end, outcome)
                continue
            middle = self.axis.middle(start, end)
            if middle is not None and self._close_calls < _MAX_CLOSE_CALLS:
                pending += [(start, middle), (middle + 1, end)]
                continue
            self.doubt = self.doubt or "Only the first 300 digits of the answer were searched."
            yield Run(end, end, self._at(end))
            yield Run(start, start, self._at(start))
        raise NoSolutionError(
            f"The formula crosses the target too often as {self.variable} varies, so no "
            f"{self.variable} can be found. Evaluate it at single values instead."
        )

    def _check_time(self) -> None:
        """One step may cost a microsecond or a second, so no count of steps would do.

        Once the time is up every later step raises too, so no answer depends on the clock.
        """
        if time.thread_time() - self._began > _MAX_SECONDS:
            raise TooLargeError(
                f"The search for {self.variable} passed the limit of {_MAX_SECONDS} seconds."
            )

    def _at(self, position: int) -> Outcome:
        if position not in self._outcomes:
            self._outcomes[position] = self.outcome(self.axis.exact(position))
        return self._outcomes[position]

    def _throughout(self, start: int, end: int) -> Outcome | None:
        """The one outcome of a whole interval, or None if it has to be split."""
        self._check_time()
        if self.rising is None and self._intervals_left > 0:
            self._intervals_left -= 1
            return self._by_interval_arithmetic(start, end)
        if self.rising is None:
            self.doubt = (
                "Some ranges could not be checked throughout, and were tried only at their ends."
            )
        return self._at(start) if self._at(start) == self._at(end) else None

    @cached_property
    def _enclosure(self) -> Callable[[Span], Span]:
        variable = sympy.Symbol(self.variable)
        return enclosure(self.term, self.values, variable, self.axis.limits.whole)

    def _by_interval_arithmetic(self, start: int, end: int) -> Outcome | None:
        interval = self.axis.exact(start), self.axis.exact(end)
        with working_precision(192 + end.bit_length() // 64 * 64):
            try:
                low, high = self._enclosure(interval)
            except UndefinedError:
                return _UNDEFINED
            except (UnboundedError, TooLargeError):
                return None
            is_met = bool(high <= self.level)
            if not (is_met or low > self.level):
                return None
        # A premise is monotone, so the ends speak for it.
        if self.premises and self._at(start) != self._at(end):
            return None
        return self._at(start) if self.premises else is_met

    def _lasts(self, outcome: Outcome, number: int) -> bool:
        if not isinstance(outcome, bool):
            return False
        if self.rising is not None:
            return outcome != self.rising
        # One far value is much cheaper than a bound on the growth, and often shows that it fails.
        with suppress(TooLargeError, UndefinedError), working_precision(128):
            far = evaluate(self.term, self.values | {self.variable: fmpq(max(number, _FAR))})
            if far > self.level if outcome else far < self.level:
                return False
        excess = sympy.Add(self.term, from_rational(-self.level), evaluate=False)
        with working_precision(128):
            return (
                eventual_sign(excess, self.values, sympy.Symbol(self.variable), number) is not None
            )
