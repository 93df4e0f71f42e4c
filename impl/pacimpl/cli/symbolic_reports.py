"""A bound's inverse and its order of growth, as `show` and `solve --symbolic` print them."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import sympy

from pacimpl.cli.arguments import named_values
from pacimpl.cli.reports import Report, assumptions, section
from pacspec import ArgumentError, Bound, NoClosedFormError
from pacspec.core.errors import suggestion
from pacspec.core.inversion.growth import limits_of, order_in
from pacspec.core.notation import RESERVED, Range
from pacspec.core.premises import InRange
from pacspec.core.syntax.latex import latex
from pacspec.core.syntax.parser import plain_name


def _growth(term: Any, bound: Bound[..., Any], words: Sequence[str]) -> dict[str, str | None]:
    """The order of growth, with where each argument goes. A word is K, K=0 or K=inf."""
    known = RESERVED | {x.name: x.range for x in bound.premises if isinstance(x, InRange)}
    ranges = {x.name: known.get(x.name, Range(0)) for x in term.free_symbols}
    ends = {"0": 0, "inf": math.inf}
    stated = named_values([x for x in words if "=" in x], lambda _, text: ends.get(text, text))
    limits = limits_of(ranges, [plain_name(x) for x in words if "=" not in x], stated)
    for name in sorted(limits.keys() - {*ranges, *bound.arguments}):
        raise ArgumentError(f"{bound.name} has no argument {name!r}.{suggestion(name, ranges)}")
    try:
        order = order_in(term, ranges, limits)
    except NoClosedFormError:
        if words:
            raise
        return {"order": None, "limits": None}
    moves = [
        f"{name} → {'0' if end == 0 else '∞'}"
        for name, end in sorted(limits.items())
        if end is not None and name in ranges
    ]
    return {"order": f"O({order})", "limits": ", ".join(moves) or None}


def _parts(root: Any) -> tuple[Any, str]:
    """The formula, and the words for where it holds."""
    if not isinstance(root, sympy.Piecewise):
        return root, ""
    formula, condition = root.args[0].args
    return formula, f", if {condition}"


def isolation(
    bound: Bound[..., Any], variable: str, root: Any, goal: str, order: Sequence[str]
) -> Report:
    formula, proviso = _parts(root)
    growth = _growth(formula, bound, order)
    lines = [
        f"{variable} = {formula}{proviso}",
        f"This is the extreme {variable} for which the bound is {goal}.",
    ]
    if growth["order"] and formula.free_symbols:
        lines.append(f"Order of growth: {growth['order']}")
        if growth["limits"]:
            lines.append(f"That is as {growth['limits']}")
    fields = {"name": bound.name, "variable": variable, "expression": str(root)}
    return Report(
        [*lines, *section("Assuming:", assumptions(bound))],
        {**fields, "latex": latex(root), **growth, "assumptions": assumptions(bound)},
    )


def summary(bound: Bound[..., Any], names: Sequence[str]) -> Mapping[str, str | None]:
    """The order of growth, and the n at which the bound meets a target, where they are known."""
    term = bound.term(**{name: sympy.Symbol(name) for name in bound.arguments})
    found = {**_growth(term, bound, names), "solved_for_n": None}
    with suppress(NoClosedFormError):
        if "n" in bound.falls and found["order"]:
            target = sympy.Symbol("target" if "epsilon" in bound.arguments else "epsilon")
            formula, proviso = _parts(bound.isolate("n", at_most=target))
            found["solved_for_n"] = f"at most {target} for n >= {formula}{proviso}"
    return found
