"""Whether a bound's claim covers every call that the bound accepts.

A premise on the arguments alone must be proved from the bound's own. One that is hidden among the
premises on other symbols is searched for, as a call at which those contradict each other.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

import z3
from flint import arb

from pacspec.core.errors import PacspecError
from pacspec.core.numerics.exact import as_fraction
from pacspec.core.statements.bound import AnyBound
from pacspec.logic.kernel import axioms
from pacspec.logic.kernel.models import value
from pacspec.logic.kernel.rules import assume, substituted
from pacspec.logic.kernel.smt import Query
from pacspec.logic.kernel.terms import (
    BINDERS,
    ProofError,
    Term,
    equal,
    is_source,
    lift,
    opened,
    parts_of,
    symbol,
    within,
)
from pacspec.logic.kernel.words import POINTS
from pacspec.logic.language.printing import Printer
from pacspec.logic.language.scope import Scope, stated
from pacspec.logic.language.unfolding import UnfoldingModel
from pacspec.logic.tactics.hints import hints, outer_parts
from pacspec.logic.tactics.solvers import checker
from pacspec.logic.tactics.trial_calls import Call, trial_calls, trial_values, written_out

_DIGITS, _EFFORT = 40, 20_000
_UNKNOWNS = ("symbol", "log", "exp", "power", "floor")


def uncovered_calls(bound: AnyBound, trials: int = 100) -> str:
    """Why the claim leaves out some calls that the bound accepts, or "" if none was found."""
    scope = stated(bound)
    premises = [x for each in scope.premises for x in _conjuncts(each)]
    premises += _antecedents(scope)
    own = Scope(bound)
    own.arguments(bound)
    for passed in scope.passed.values():
        arguments = {name: x for name, x in passed.items() if not is_measured(x, scope)}
        fault = (
            _captured(scope, own, arguments)
            or _added(scope, own, arguments, premises)
            or _hidden(bound, arguments, premises, trials)
        )
        if fault:
            return f"The claim does not cover every call that the bound accepts. {fault}"
    return ""


def is_measured(term: Term, scope: Scope) -> bool:
    """Whether it is a quantity of the data: it reads a draw, gathers a function's values, or reads
    one at a quantified index, as the weight of each member does."""
    declared = set(scope.symbols.values())
    calls = [x for x in parts_of(term) if x.op == "apply"]
    return any(is_source(x.args[0]) or x.reach or not x.symbols <= declared for x in calls)


def _conjuncts(formula: Term) -> list[Term]:
    if formula.op == "not" and formula.args[0].op == "not":
        return _conjuncts(formula.args[0].args[0])
    if formula.op == "not" and formula.args[0].op == "or":
        return [x for each in formula.args[0].args for x in _conjuncts(~each)]
    if formula.op == "and":
        return [x for each in formula.args for x in _conjuncts(each)]
    return [formula]


def _antecedents(scope: Scope) -> list[Term]:
    """A conclusion `a >> b` has the premise a, if that compares only numbers, and not the bound."""
    parts = _conjuncts(~scope.goal)
    return [x for x in parts if len(parts) > 1 and _is_a_condition(x, scope)]


def _is_a_condition(formula: Term, scope: Scope) -> bool:
    return not any(x.op in ("apply", *BINDERS) or x in scope.passed for x in parts_of(formula))


def _captured(scope: Scope, own: Scope, arguments: Mapping[str, Term]) -> str:
    for name, term in arguments.items():
        namesakes = [other for other, each in arguments.items() if each is term]
        if term.op != "symbol" or len(namesakes) > 1:
            said = Printer(scope).text(term)
            return (
                f"It replaces the argument {name} by {said}, in `let` or in `bound`. An argument "
                "may be replaced only by a quantity of the data, such as a count of errors."
            )
        if name in scope.arities or any(
            names.get(name, term) is not term for names in (scope.symbols, scope.definitions)
        ):
            return f"It gives the name of the argument {name} to something else."
        if term.is_whole and not own.symbols[name].is_whole:
            return f"It makes the argument {name} a whole number. Read it as s.{name}."
    return ""


def _added(
    scope: Scope, own: Scope, arguments: Mapping[str, Term], premises: Sequence[Term]
) -> str:
    renamed = {x: ((), own.symbols[name]) for name, x in arguments.items()}
    for premise in premises:
        if premise.symbols and premise.symbols <= set(renamed) and not _has_draws(premise):
            needed = substituted(premise, renamed)
            try:
                if needed not in set(own.premises):
                    checker().deduce(needed, [*map(assume, own.premises)])
            except ProofError:
                return (
                    f"It assumes {Printer(scope).text(premise)}, which is not shown to follow from "
                    "the bound's premises. Add that to the bound's given=[...]."
                )
    return ""


def _has_draws(term: Term) -> bool:
    return any(each is POINTS or each.sort == "draws" for each in parts_of(term))


def _hidden(
    bound: AnyBound, arguments: Mapping[str, Term], premises: Sequence[Term], trials: int
) -> str:
    symbols = set(arguments.values())
    others = [x for x in premises if not x.symbols <= symbols or _has_draws(x)]
    if not trials or not any(each.symbols & symbols for each in others):
        return ""
    formulas = [*others, *_bounds_on_binders(others)]
    query = Query([*formulas, *(each.claim for each in hints([*formulas, lift(0) <= 0]))])
    solver = z3.SimpleSolver(ctx=z3.Context())
    solver.set("rlimit", _EFFORT)
    solver.set("ctrl_c", False)
    solver.from_string(query.text)
    named = {x: z3.Real(name, solver.ctx) for x, name in query.names.items()}
    solver.add(*(z3.IsInt(y) for x, y in named.items() if x.op == "symbol" and x.is_whole))
    settled = [x for x in named if x.op in _UNKNOWNS and x.symbols and x.symbols <= symbols]
    values = {name: trial_values(bound, name, _DIGITS, others) for name in arguments}
    tried = set()
    for call in trial_calls(bound, values, trials):
        mentioned: Call = {name: x for name, x in call.items() if arguments[name] in named}
        if (key := tuple(mentioned.values())) not in tried:
            tried.add(key)
            model = UnfoldingModel({arguments[name]: x for name, x in call.items()})
            if solver.check(*(y for x in settled for y in _near(x, named[x], model))) == z3.unsat:
                return (
                    f"Its premises cannot hold at {written_out(mentioned)}. Rule such calls out "
                    "in the bound's given=[...]."
                )
    return ""


def _near(term: Term, unknown: z3.ArithRef, model: UnfoldingModel) -> Iterator[z3.BoolRef]:
    """What the solver is told of a term that the arguments settle."""
    with suppress(PacspecError):
        if all(each.op not in ("defined", *BINDERS) for each in parts_of(term)):
            found = value(term, model)
            if not isinstance(found, arb):
                yield unknown == as_fraction(found)
            elif found.is_finite() and 1e-100 < abs(found) < 1e100:
                yield unknown >= as_fraction(found.lower().fmpq())
                yield unknown <= as_fraction(found.upper().fmpq())


def _bounds_on_binders(formulas: Sequence[Term], depth: int = 2) -> list[Term]:
    """Each sum and mean lies between its extreme terms, and each `every` holds at those."""
    binders = [x for x in outer_parts(formulas) if x.op in BINDERS and x.sort != "signs"]
    if not depth or not binders:
        return []
    known: list[Term] = []
    places: dict[Term, list[Term]] = {}
    for each in binders:
        limit, (low, high) = each.args[0], (symbol("end", each.sort) for _ in range(2))
        if each.op == "mean":
            known.append((opened(each, low) <= each) & (each <= opened(each, high)))
            places.setdefault(POINTS, []).extend([low(0), high(0)])
        elif each.op == "sum":
            between = (limit * opened(each, low) <= each) & (each <= limit * opened(each, high))
            known.append((limit >= 1) >> (within(low, limit) & within(high, limit) & between))
            known.append((limit <= 0) >> equal(each, 0))
            places.setdefault(limit, []).extend([low, high])
        elif each.op == "all":
            known.append(each | (within(low, limit) & ~opened(each, low)))
    for each in binders:
        limit = each.args[0]
        if each.op in ("all", "max"):
            indices = [lift(0), limit - 1, *places.get(limit, [])]
            known += [axioms.applies(each, index).claim for index in indices]
    inner = [x for x in outer_parts(known) if x.op in BINDERS and x not in set(binders)]
    return known + _bounds_on_binders(inner, depth - 1)
