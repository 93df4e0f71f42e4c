"""Deciding a typed claim. Only the checker says "proved", and only Arb says "refuted"."""

import math
import time
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from operator import and_
from typing import Literal

from pacspec.core.errors import ArgumentError, PacspecError, TooLargeError, UndefinedError
from pacspec.core.expressions import Expression
from pacspec.core.time_limit import within
from pacspec.core.verdict import as_verdict
from pacspec.logic.kernel.models import Model, holds, value
from pacspec.logic.kernel.rules import FALSE, Checker, Fact, ProvedSequent, assume, conditions
from pacspec.logic.kernel.smt import MAX_DEGREE, Query
from pacspec.logic.kernel.terms import ProofError, Term, parts_of
from pacspec.logic.search import instances, powers, theorems
from pacspec.logic.search.claims import Problem
from pacspec.logic.search.induction import by_induction
from pacspec.logic.search.points import Point, roundings, trial_points
from pacspec.logic.search.region import EVERY_WAY, QUICK, Region, replaced
from pacspec.logic.search.sizes import is_small
from pacspec.logic.search.slopes import by_calculus, by_logarithms
from pacspec.logic.search.splitting import (
    by_cases,
    by_intervals,
    by_turning_points,
    without_denominators,
)
from pacspec.logic.tactics.hints import hints
from pacspec.logic.tactics.solvers import Answer, solved

_SECONDS = 20
"""Of the search's own processor time, so that a busy machine gives the same verdicts."""
_SECONDS_IN_ALL = 30
"""After this, no search starts again with fewer premises."""
_FIRST_TURN = 3
_ATTEMPT_MILLISECONDS = 2000
_OVERDUE_SECONDS = 8
_REFINEMENTS = 12
_SAMPLE_POINTS = 60
_LONGEST_SUM = 300


@dataclass(frozen=True)
class Judgement:
    """What `check` found, and why."""

    verdict: Literal["proved", "refuted", "unknown"]
    reason: str
    witness: Mapping[str, Fraction] | None = None
    """For a refuted claim, exact values at which the premises hold and the claim is false."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "verdict", as_verdict(self.verdict))

    def __bool__(self) -> bool:
        raise ArgumentError(
            "The result of check may be proved, refuted or unknown, so it is neither true nor "
            "false. Compare its verdict with 'proved'."
        )


def check(
    claim: str | Expression, given: Iterable[str | Expression] = (), *, whole: Iterable[str] = ()
) -> Judgement:
    """Prove or refute a comparison of typed formulas, wherever the given comparisons hold.

    Each is text or a comparison in sympy. Text may name a bound of the catalogue, which brings its
    premises. Each variable is any real number, or any integer if it is named in `whole`.

    Examples
    --------
    >>> check("1 - x <= exp(-x)").verdict
    'proved'
    >>> check("log(1 + x) >= x/2", given=["x >= 0"]).witness
    {'x': Fraction(3, 1)}
    """
    try:
        search = _Search(Problem(claim, _listed("given", given), _listed("whole", whole)))
        # In another thread, since z3 can overrun its time, and its finalisers lose Ctrl-C.
        return within(math.inf, search.judgement, waiting=search.check_not_overdue)
    except TimeoutError:
        return Judgement("unknown", "The solver did not answer in time.")
    except ProofError as error:
        hint = (
            " If some variables are counts, declare them as whole." if "whole" in str(error) else ""
        )
        return Judgement("unknown", f"{error}{hint}")
    except RecursionError:
        raise TooLargeError("The claim or a premise is nested too deeply.") from None


def _listed(name: str, items: object) -> Collection[object]:
    if isinstance(items, str) or hasattr(items, "free_symbols"):
        return [items]
    if not isinstance(items, Iterable):
        raise ArgumentError(f"{name} must be a list of texts, not {type(items).__name__}.")
    return list(items)


class _SearchEndedError(Exception):
    """The time is up, or a counterexample was found."""


class _TurnEndedError(Exception):
    """One method has had its share of the time."""


class _Search:
    """Looks for a proof and for a counterexample by turns, as each failure guides the other."""

    def __init__(self, problem: Problem) -> None:
        self._problem, self._claim, self._premises = problem, problem.claim, problem.premises
        self._points: list[Point] = []
        sums = [
            x for each in (self._claim, *self._premises) for x in parts_of(each) if x.op == "sum"
        ]
        self._lengths = [each.args[0] for each in sums if not each.args[0].reach]
        self._names = {each: name for name, each in problem.variables.items()}
        self._example: Point | None = None
        self._counterexample: Point | None = None
        self._lacks_value = ""
        self._theorem: ProvedSequent | None = None
        self._weaker: _Search | None = None
        self._answers: dict[str, Answer] = {}
        self._checker = Checker((lambda query: self._solved(query)[0],), hints)
        self._is_abandoned: Callable[[], bool] = lambda: False
        self._overdue_at, self._turn_ends, self._started = math.inf, math.inf, 0.0

    def check_not_overdue(self) -> None:
        if time.monotonic() > self._overdue_at:
            raise TimeoutError
        if self._weaker is not None:
            self._weaker.check_not_overdue()

    def judgement(self, is_abandoned: Callable[[], bool]) -> Judgement:
        """It needs a new thread, whose clock starts at 0."""
        self._is_abandoned = is_abandoned
        found = self._decided()
        if found.verdict != "unknown" or self._lacks_value or self._example is None:
            return found
        again = self._from_a_weaker_problem()
        return found if again is None else again

    def _from_a_weaker_problem(self) -> Judgement | None:
        """A premise that is not needed can lead the search astray, so it starts again without."""
        for problem in self._problem.weaker():
            if self._is_past(_SECONDS_IN_ALL):
                break
            self._weaker = search = _Search(problem)
            search._is_abandoned, search._started = self._is_abandoned, time.thread_time()
            if search._decided().verdict == "proved" and search._theorem:
                own = self._problem.variables
                values = {x: ((), own[name]) for name, x in problem.variables.items()}
                self._started = time.thread_time()
                facts = [search._theorem.fact.instance(values), *map(assume, self._premises)]
                with suppress(_SearchEndedError):
                    if (premises := self._ordered_premises()) is not None:
                        return self._concluded(premises, facts)
        return None

    def _decided(self) -> Judgement:
        reason = "Neither a proof nor a counterexample was found."
        try:
            self._try(trial_points(list(self._names)), seconds=_FIRST_TURN)
            is_open = self._counterexample is None and not self._lacks_value
            if is_open and (ending := self._proof()) is not None:
                return ending
        except _SearchEndedError:
            reason = f"Neither a proof nor a counterexample was found in {_SECONDS} seconds."
        if self._counterexample is not None:
            witness = {self._names[name]: each for name, each in self._counterexample.items()}
            where = f" at {self._written(self._counterexample)}" if witness else ""
            return Judgement("refuted", f"The claim is false{where}.", witness)
        return Judgement("unknown", self._lacks_value or reason)

    def _solved(self, query: str) -> Answer:
        if self._is_past(_SECONDS):
            raise _SearchEndedError
        if time.thread_time() > self._turn_ends:
            raise _TurnEndedError
        if query not in self._answers:
            self._answers[query] = solved(query, self._milliseconds)
            self._overdue_at = math.inf
        return self._answers[query]

    def _milliseconds(self) -> int:
        if self._is_past(_SECONDS):
            raise _SearchEndedError
        self._overdue_at = time.monotonic() + _OVERDUE_SECONDS
        return _ATTEMPT_MILLISECONDS

    def _is_past(self, seconds: float) -> bool:
        return self._is_abandoned() or time.thread_time() - self._started > seconds

    def _proof(self) -> Judgement | None:
        if not is_small([self._claim, *self._premises]):
            return None
        premises = self._ordered_premises()
        if premises is None:
            return Judgement(
                "unknown",
                "A premise may have no value. Add premises that keep its denominators from 0, and "
                "the arguments of its logarithms and roots in range.",
            )
        facts = self._facts()
        if facts is not None and self._example is None:
            if self._solve(FALSE, [*map(assume, self._premises)], EVERY_WAY) is not None:
                return Judgement("unknown", "The premises contradict each other.")
            if self._example is None:
                return Judgement("unknown", "No point was found at which the premises hold.")
        return None if facts is None else self._concluded(premises, facts)

    def _concluded(self, premises: Sequence[Term], facts: Sequence[Fact]) -> Judgement | None:
        if self._example is None or self._counterexample is not None:
            return None
        try:
            witness = Model(self._example)
            self._theorem = self._checker.theorem(premises, self._claim, facts, witness)
        except ProofError:
            return None
        return Judgement("proved", "The claim has a value and is true wherever the premises hold.")

    def _ordered_premises(self) -> list[Term] | None:
        """The premises in an order in which the earlier ones give each a value."""
        ordered: list[Term] = []
        waiting = list(self._premises)
        while waiting:
            ready = next((each for each in waiting if self._checker.has_value(each, ordered)), None)
            if ready is None:
                return None
            ordered.append(waiting.pop(waiting.index(ready)))
        return ordered

    def _facts(self) -> list[Fact] | None:
        """A fact for each comparison, by the quickest means that gives one."""
        before, formulas = time.thread_time(), [*self._premises, self._claim]
        known = [*theorems.of_counts(formulas), *theorems.unfolded(formulas)]
        known += theorems.of_pi(formulas)
        self._started += time.thread_time() - before  # Checking the library is no search.
        step = len(self._points) // _SAMPLE_POINTS + 1
        region = Region(self._solve, tuple(self._premises), self._points[::step])
        closed = [*filter(None, (by_induction(x, region) for x in self._problem.closed_forms()))]
        known += closed
        for claim in self._problem.comparisons:
            simpler = reduce(lambda term, x: replaced(term, *x.claim.args), closed, claim)
            if (fact := self._by_any_means([simpler, claim], region, known)) is None:
                return None
            known.append(fact)
        has_value = reduce(and_, [*conditions(self._claim), self._claim])
        whole = region.show(has_value, *known, effort=EVERY_WAY)
        return None if whole is None else [whole, *map(assume, self._premises)]

    def _by_any_means(
        self, forms: Sequence[Term], region: Region, known: Sequence[Fact]
    ) -> Fact | None:
        """Each method has a short turn first, so that a slow one cannot keep out the others."""
        methods: list[Callable[[Term, Region], Fact | None]] = [
            lambda claim, region: region.show(claim, *known, effort=QUICK),
            by_calculus,
            by_logarithms,
            by_cases,
            by_turning_points,
            by_induction,
            without_denominators,
            lambda claim, region: region.show(claim, *known, effort=EVERY_WAY),
            by_intervals,
        ]
        waiting = [(x, claim, _FIRST_TURN) for claim in dict.fromkeys(forms) for x in methods]
        for method, claim, seconds in waiting:
            self._turn_ends = time.thread_time() + seconds
            try:
                if (fact := method(claim, region)) is not None:
                    return fact
            except _TurnEndedError:
                waiting.append((method, claim, 3 * seconds))
            finally:
                self._turn_ends = math.inf
        return None

    def _solve(self, claim: Term, given: Sequence[Fact], effort: int) -> Fact | None:
        """The claim from these facts and instances of the axioms, of ever more kinds."""
        goal = reduce(and_, [*conditions(claim), claim])
        formulas = [*(each.claim for each in given if each.claim in each.assumptions), goal]
        plain = [*given, *instances.factored(formulas), *powers.related(formulas)]
        linear = [*plain, *instances.tangents(formulas)]
        multiplied = [*linear, *instances.products(formulas)]
        values: Mapping[Term, Fraction] = {}
        extras = (instances.logarithms, instances.pade, instances.touching, instances.doubled)
        attempts = [plain, linear, *([*plain, *each(formulas)] for each in extras)]
        attempts += [
            [*plain, *instances.largest_terms(formulas)],
            multiplied,
            [*multiplied, *instances.curves(formulas)],
        ]
        attempts += [[*linear, *instances.touching(formulas)]]
        for facts in attempts[:effort]:
            is_implied, found = self._ask(goal, facts)
            if is_implied:
                return self._deduced(claim, facts)
            values = found if facts is linear else values
        facts = linear
        for round_ in range(_REFINEMENTS if effort > len(attempts) and values else 0):
            pins = [x for x in instances.near(formulas, values, 2 + round_ // 3) if x not in facts]
            facts = [*facts, *pins]
            is_implied, values = self._ask(goal, facts)
            if is_implied or not values:
                return self._deduced(claim, facts) if is_implied else None
        return None

    def _deduced(self, claim: Term, facts: Sequence[Fact]) -> Fact | None:
        with suppress(ProofError):
            return self._checker.deduce(claim, facts)
        return None

    def _ask(self, goal: Term, facts: Sequence[Fact]) -> tuple[bool, Mapping[Term, Fraction]]:
        """Whether the facts imply the goal. If not, try the solver's point, and give its values."""
        query = self._checker.query(goal, facts)[0]
        answer, numbers = self._solved(query.text)
        values = {term: numbers[name] for term, name in query.names.items() if name in numbers}
        values |= _computed(query, values)
        if answer == "sat":
            self._try(roundings({each: values.get(each, Fraction(0)) for each in self._names}))
        if self._counterexample is not None:
            raise _SearchEndedError
        return answer == "unsat", values

    def _try(self, points: Iterable[Point], seconds: float = _SECONDS) -> None:
        for point in points:
            if self._is_past(seconds):
                return
            model = Model(point)
            try:
                is_long = any(value(each, model) > _LONGEST_SUM for each in self._lengths)
                if is_long or not all(holds(each, model) for each in self._premises):
                    continue
            except PacspecError:
                continue
            self._example = self._example or point
            self._points.append(point)
            try:
                # Every side must have a value, even past a comparison that is already false.
                if not all([holds(each, model) for each in self._problem.comparisons]):  # noqa: C419
                    self._counterexample = point
                    return
            except UndefinedError as error:
                found = f"The claim has no value at {self._written(point)}: {error}."
                self._lacks_value = self._lacks_value or f"{found} Exclude that by a premise."
            except PacspecError:
                continue

    def _written(self, point: Point) -> str:
        return ", ".join(f"{self._names[name]} = {each}" for name, each in point.items())


def _computed(query: Query, unknowns: Mapping[Term, Fraction]) -> dict[Term, Fraction]:
    """The values of the polynomials in a query, from those of its unknowns."""
    values = dict(unknowns)
    for term in query.names:  # A term comes after its parts.
        known = [x.value if x.op == "number" else values.get(x) for x in term.args]
        match term.op, known:
            case "+", [Fraction() as a, Fraction() as b]:
                values[term] = a + b
            case "*", [Fraction() as a, Fraction() as b]:
                values[term] = a * b
            case "power", [Fraction() as a, Fraction() as b] if b in range(MAX_DEGREE + 1):
                values.setdefault(term, a ** int(b))
    return values
