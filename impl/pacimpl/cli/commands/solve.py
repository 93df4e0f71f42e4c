from typing import Annotated, Any

import typer

from pacimpl.cli import reports
from pacimpl.cli.arguments import Assignments, Json, OrderIn, Subject, named_bound, named_values
from pacspec import ArgumentError
from pacspec.core.syntax.parser import parse_number, parse_term, plain_name

TAKES_FORMULAS = True


def command(
    name: Subject,
    variable: Annotated[str, typer.Option("--for", metavar="K", help="The unknown.")],
    assignments: Assignments = None,
    at_most: Annotated[str | None, typer.Option(metavar="V", help="An upper target.")] = None,
    at_least: Annotated[str | None, typer.Option(metavar="V", help="A lower target.")] = None,
    symbolic: Annotated[
        bool,
        typer.Option("--symbolic", help="Answer with a formula. The target may then be a symbol."),
    ] = False,
    order_in: OrderIn = None,
    as_json: Json = False,
) -> None:
    """Find the extreme value of a variable that meets a target."""
    if (at_most is None) == (at_least is None):
        raise ArgumentError("Give exactly one of --at-most and --at-least.")
    bound, values = named_bound(name), named_values(assignments)
    side, target = ("at_most", at_most) if at_most is not None else ("at_least", at_least or "")
    if clash := {"at_most", "at_least"} & set(values):
        raise ArgumentError(f"Write {clash.pop()} as an option: --at-most or --at-least.")
    goal = f"{side.replace('_', ' ')} {' '.join(target.split())}"
    if symbolic:
        from pacimpl.cli.symbolic_reports import isolation

        root = bound.isolate(variable, **{side: parse_term(target).doit()}, **values)
        isolation(bound, plain_name(variable), root, goal, order_in or ()).print(as_json)
        return
    level: dict[str, Any] = {side: parse_number("The target", target)}
    found = bound.solve(plain_name(variable), **level, **values)
    is_vacuous = bound.evaluate(**values, **{found.variable: found.value}).vacuous
    reports.solution(bound, found, goal, is_vacuous).print(as_json)
