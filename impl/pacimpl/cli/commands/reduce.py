import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from pacimpl.cli.arguments import FAILS, HOLDS, UNKNOWN, Json
from pacimpl.cli.reports import Report, printable, wrapped
from pacimpl.files import check_replaceable, replacing
from pacspec import ArgumentError, TooLargeError, reductions
from pacspec.consistency import Dataset
from pacspec.core.numerics.exact import whole
from pacspec.core.syntax.parser import parse_number
from pacspec.problems import CNF, MAX_COLOURS, Graph

if TYPE_CHECKING:
    from pacimpl.reductions import Answer

MAX_CELLS = 10**9
MAX_JSON_CELLS = 10**7
_STATUS = {"yes": HOLDS, "no": FAILS, "unknown": UNKNOWN}


def command(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A DIMACS graph or CNF file; - for a pipe.")
    ],
    to: Annotated[Literal["dnf", "network"], typer.Option(help="The learning problem.")],
    colours: Annotated[
        int,
        typer.Option(
            metavar="K", help="The number of colours, which is also that of terms or hidden units."
        ),
    ] = 3,
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write the CSV to this file."),
    ] = None,
    solve: Annotated[
        bool, typer.Option("--solve", help="Solve the learning problem, and decode the result.")
    ] = False,
    effort: Annotated[
        str | None, typer.Option(metavar="N", help="The solver's limit of work; 1e8 by default.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Reduce a graph or formula to a learning problem, and write it as CSV or solve it."""
    from pacimpl.reductions import dimacs, solving

    if effort is not None and not solve:
        raise ArgumentError("--effort limits the solver, so it needs --solve.")
    if output == "-" and (solve or as_json):
        raise ArgumentError(
            "With --solve or --json, standard output holds the report. Give --output a file."
        )
    if output is not None and output != "-":
        check_replaceable(output, "a table that reduce wrote", _is_ours)
    budget = (
        solving.EFFORT if effort is None else solving.checked_effort(_integer(effort), "--effort")
    )

    instance, notes = dimacs.read_with_notes(file)
    route = _route(instance, to, colours)

    def check_size(rows: int, features: int) -> None:
        if solve:
            solving.check_search_size(colours * (rows + features))
        if output is not None or not solve:
            _check_cells(rows, features, MAX_JSON_CELLS if as_json and not output else MAX_CELLS)

    # First by a lower bound, since a one-line file can announce an image that is slow to build.
    least = instance.vertices if isinstance(instance, Graph) else 2 * instance.variables
    check_size(least, least)
    data = route.image(instance)
    check_size(len(data), data.features)
    columns = [f"x{i + 1}" for i in range(data.features)]
    columns = [*(columns if to == "dnf" else [*columns[:-2], "a", "b"]), "label"]
    if output in (None, "-") and not solve and not as_json:
        sys.stdout.writelines(_csv(columns, data))
        for note in notes:
            typer.echo(note, err=True)
        return

    learner = f"{colours}-term DNF" if to == "dnf" else f"network of {colours} hidden sign units"
    lines = [f"{len(data):,} examples of {data.features:,} features, to be fitted by a {learner}."]
    fields: dict[str, Any] = {"to": to, "colours": colours, "notes": notes}
    fields |= {"examples": len(data), "features": data.features, "output": output}
    # A bad path fails before the long search, and a refused search leaves no file.
    with ExitStack() as stack:
        if output is not None:
            scratch = stack.enter_context(replacing(output))
            with scratch.open("w", encoding="ascii", newline="") as csv:
                csv.writelines(_csv(columns, data))
            lines.append(printable(f"Written to {output}."))
        elif not solve:
            fields |= {"columns": columns, "rows": [[*x, int(y)] for x, y in data]}
        answer = solving.solve(route, instance, effort=budget) if solve else None
    if answer is not None:
        lines = [answer.verdict, *lines, *map(wrapped, _meaning(answer, instance, colours, budget))]
        fields = {"verdict": answer.verdict, "witness": answer.witness} | fields
    Report([*lines, *notes], fields).print(as_json)
    raise typer.Exit(_STATUS[fields.get("verdict", "yes")])


def _integer(text: str) -> object:
    number = parse_number("--effort", text)
    return int(number.p) if number.q == 1 else text


def _route(
    instance: Graph | CNF, to: str, colours: int
) -> reductions.Reduction[Any, Any, Dataset, Any]:
    is_formula = isinstance(instance, CNF)
    whole("--colours", colours, 3 if is_formula else 1, below=MAX_COLOURS + 1)
    last = (reductions.ColouringToDNF if to == "dnf" else reductions.ColouringToNetwork)(colours)
    if not is_formula:
        return last
    route: reductions.Reduction[Any, Any, Any, Any] = reductions.SatisfiabilityToColouring()
    for k in range(3, colours):
        route = route.then(reductions.OneMoreColour(k))
    return route.then(last)


def _check_cells(rows: int, features: int, most: int) -> None:
    if rows * features > most:
        advice = "Use --solve without --output" if most == MAX_CELLS else "Use --output"
        raise TooLargeError(
            f"The table would have at least {rows:,} rows of {features:,} features, "
            f"over the limit of {most:,} cells. {advice}."
        )


def _is_ours(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(re.fullmatch(rb"(x\d+,)*(a,b,)?label\s*", file.readline(2**26)))


def _csv(columns: Sequence[str], data: Dataset) -> Iterator[str]:
    # Every cell is our own integer, so nothing needs the general writer's slow quoting.
    yield ",".join(columns) + "\n"
    usual = [str(data.fill)] * data.features
    for entries, label in data.rows:
        cells = [*usual, str(int(label))]
        for index, value in entries.items():
            cells[index] = str(value)
        yield ",".join(cells) + "\n"


def _meaning(
    answer: "Answer[Sequence[int], object]", instance: Graph | CNF, colours: int, effort: int
) -> list[str]:
    if answer.verdict == "unknown":
        return [f"The solver gave up at its limit of {effort:,}. Raise that with --effort."]
    if (witness := answer.witness) is None:
        lack = "is unsatisfiable" if isinstance(instance, CNF) else f"has no {colours}-colouring"
        source = "formula" if isinstance(instance, CNF) else "graph"
        return [f"No such hypothesis fits, so the {source} {lack}."]
    if isinstance(instance, CNF):
        signed = (str(i if value else -i) for i, value in enumerate(witness, 1))
        return [
            "A hypothesis fits. It decodes to an assignment with these true literals:",
            " ".join(signed),
        ]
    return [
        "A hypothesis fits. It decodes to these colours of the vertices:",
        " ".join(map(str, witness)),
    ]
