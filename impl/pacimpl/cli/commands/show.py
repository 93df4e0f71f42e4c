from typing import Annotated

import typer

from pacimpl.cli.arguments import EVERYTHING, Json, OrderIn, named_statement, named_values
from pacimpl.cli.reports import Report
from pacspec import ArgumentError, Bound, Statement
from pacspec.core.statements.catalogue import Catalogue
from pacspec.core.statements.definition import DEFINITIONS

_SHOWN = Catalogue([*EVERYTHING.values(), *DEFINITIONS])


def command(
    name: Annotated[
        str,
        typer.Argument(
            metavar="NAME",
            help="A name or usual name from 'pacspec list', or FILE.py:NAME (runs that file).",
        ),
    ],
    latex: Annotated[bool, typer.Option("--latex", help="Print only the LaTeX.")] = False,
    theorem: Annotated[
        bool, typer.Option("--theorem", help="Print a LaTeX theorem, for a slide.")
    ] = False,
    claim: Annotated[bool, typer.Option("--claim", help="Print the formal claim.")] = False,
    rename: Annotated[
        list[str] | None,
        typer.Option(metavar="K=LATEX", help="Rename a symbol, as in n=m. Repeatable."),
    ] = None,
    order_in: OrderIn = None,
    as_json: Json = False,
) -> None:
    """Show a statement with its premises, claim, definitions, evidence and source."""
    from pacimpl.cli import statement_reports as shown
    from pacimpl.cli.symbolic_reports import summary
    from pacspec.logic import printed_claim

    statement, names = _named(name), named_values(rename, lambda _, text: text)
    if latex + theorem + claim > 1:
        raise ArgumentError("Give only one of --latex, --theorem and --claim.")
    if names and not (latex or theorem):
        raise ArgumentError("--rename changes symbols in LaTeX, so it needs --latex or --theorem.")
    if not (latex or theorem or claim):
        derived = summary(statement, order_in or ()) if isinstance(statement, Bound) else {}
        shown.description(statement, derived).print(as_json)
        return
    if claim:
        key, text = "claim", printed_claim(statement)
    elif theorem:
        key, text = "theorem", statement.latex_theorem(names)
    else:
        key, text = "latex", statement.latex(names)
    fields = shown.fields_of(statement) | shown.formal_fields(statement) if as_json else {}
    Report(shown.printable_lines(text), fields | {key: text}).print(as_json)


def _named(name: str) -> Statement:
    if ".py:" in name:
        return named_statement(name)
    known = [each for each in _SHOWN.values() if name and each.known_as.lower() == name.lower()]
    return known[0] if len(known) == 1 else _SHOWN[name]
