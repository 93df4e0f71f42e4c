from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated, Any, cast

import typer

from pacimpl.cli.arguments import Json, named_bound, named_values
from pacimpl.cli.reports import Report, printable
from pacspec import ArgumentError
from pacspec.core.numerics.exact import as_fraction
from pacspec.core.syntax.parser import parse_number

TAKES_FORMULAS = True


def command(
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="NAME... [K=V]...",
            help="Bounds or formulas, and their values. Or one of: crossover; halfspaces POINT...; "
            "boxes POINT..., where a point is written 0,1.",
        ),
    ],
    output: Annotated[
        str, typer.Option("--output", "--out", metavar="FILE", help="A .png, .svg or .pdf file.")
    ],
    over: Annotated[
        str | None, typer.Option(metavar="K=LOW:HIGH", help="The horizontal axis, as n=10:1e6.")
    ] = None,
    measured: Annotated[
        str | None,
        typer.Option(
            metavar="TABLE",
            help="Draw a learning curve from a table with the columns n and measured.",
        ),
    ] = None,
    decimal: Annotated[
        str | None, typer.Option(metavar="MARK", help="The decimal mark in the --measured table.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Draw bounds side by side, or another picture, to a file."""
    from pacimpl import plots
    from pacimpl.plots.canvas import saved_to

    first, rest = words[0], words[1:]
    draw: Callable[..., Any]
    if first == "crossover":
        if rest or measured or (over and "d" not in _range(over)):
            raise ArgumentError("The crossover map takes only a range, such as --over d=2:1e4.")
        draw = partial(plots.l1_l2_crossover, **(_range(over) if over else {}))
    elif first in ("halfspaces", "boxes"):
        if over or measured:
            raise ArgumentError(f"The picture of {first} takes only points, such as 0,0 1,0 0,1.")
        draw = partial(plots.shattering, _points(rest), by=cast(Any, first))
    else:
        draw = _curves(words, over, measured, decimal)
    with saved_to(output) as ax:
        draw(ax=ax)
    Report([f"Wrote {printable(output)}"], {"output": output}).print(as_json)


def _curves(
    words: Sequence[str], over: str | None, measured: str | None, decimal: str | None
) -> Callable[..., Any]:
    from pacimpl import plots

    is_value = {word: "=" in word or word.startswith("--") for word in words}
    values = named_values([word for word in words if is_value[word]])
    chosen = [named_bound(word) for word in words if not is_value[word]]
    if (over is None) == (measured is None):
        raise ArgumentError(
            "Give exactly one of --over (such as n=10:1e6) and --measured (a table)."
        )
    axis = {} if over is None else _range(over)
    if clash := axis.keys() & values.keys():
        raise ArgumentError(f"{clash.pop()} is the axis in --over, so it cannot have a value too.")
    if "ax" in values | axis:
        raise ArgumentError("A variable in a picture cannot be named ax.")
    if measured is None:
        return partial(plots.bounds, *chosen, **values, **axis)

    from pacimpl.tables import TableOptions, read_table

    if len(chosen) != 1:
        raise ArgumentError("A learning curve is drawn beside exactly one bound.")
    options = TableOptions(decimal=decimal)
    table = read_table(measured, (), options, kinds={"n": "numeric", "measured": "numeric"})
    for note in table.notes:
        typer.echo(printable(note), err=True)
    sizes, found = table.column("n").values, table.column("measured").values
    return partial(plots.learning_curve, chosen[0], sizes, found, **values)


def _range(text: str) -> dict[str, Any]:
    start, colon, end = text.partition(":")
    if not colon:
        raise ArgumentError(f"Write the axis as name=low:high, such as n=10:1e6, not {text!r}.")
    [(name, low)] = named_values([start]).items()
    return {name: (low, parse_number(name, end))}


def _points(words: Sequence[str]) -> list[list[Any]]:
    pairs = [word.split(",") for word in words]
    if not pairs or any(len(pair) != 2 for pair in pairs):
        raise ArgumentError("Write each point as x,y without spaces, such as 0,0 1,0 0,1.")
    return [[as_fraction(parse_number("A coordinate", each)) for each in pair] for pair in pairs]
