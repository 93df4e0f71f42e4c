"""The options of every command that reads a table."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from pacimpl.cli.arguments import option
from pacimpl.tables.options import ASSUMPTIONS, Similar, TableOptions

TablePath = Annotated[
    str, typer.Argument(metavar="TABLE", help="CSV, TSV, JSON, xlsx or Parquet; - for a pipe.")
]

_OPTIONS: dict[str, Any] = {
    "where": Annotated[
        list[str] | None,
        option(
            "COL=VALUE",
            "Use only the rows with this value, or with != only the others; repeatable.",
        ),
    ],
    "map": Annotated[
        list[str] | None,
        option("[COL:]FROM=TO", "Replace the label or grade FROM by TO; repeatable."),
    ],
    "count": Annotated[
        str | None, option("COL", "A column that says how many cases each row stands for.")
    ],
    "id": Annotated[
        list[str] | None, option("COL", "The column that tells one case from another; repeatable.")
    ],
    "baseline_where": Annotated[
        list[str] | None, option("COL=VALUE", "The old model's rows, if one table has both models.")
    ],
    "assume": Annotated[
        list[str] | None,
        option(
            "CHECK",
            "Skip one check of the rows, and say so in the certificate; repeatable. The checks "
            f"are {', '.join(ASSUMPTIONS)}.",
        ),
    ],
    "truth_file": Annotated[
        str | None,
        option("FILE", "A second table with the true labels; joined on --id, or else by line."),
    ],
    "header": Annotated[
        bool | None,
        typer.Option(
            "--header/--no-header",
            help="Whether the first row names the columns. If not, they are 0, 1, 2 ...",
        ),
    ],
    "separator": Annotated[str | None, option("MARK", "What separates cells, such as ; or tab.")],
    "decimal": Annotated[str | None, option("MARK", "The decimal mark: a point or a comma.")],
    "sheet": Annotated[
        str | None, option("NAME", "The sheet of a workbook, or the list in a JSON file, to read.")
    ],
    "encoding": Annotated[str | None, option("NAME", "The text encoding, such as cp1250.")],
    "similar_labels": Annotated[
        Similar | None,
        typer.Option(
            help="Whether labels that differ only in case, spaces or zeros are one class."
        ),
    ],
}


def reads_table(*without: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Gives a command these options, gathered in its keyword-only parameter `options`."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        compares = "baseline" in inspect.signature(command).parameters
        shared = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=hint)
            for name, hint in _OPTIONS.items()
            if name not in without and (compares or name != "baseline_where")
        ]

        @wraps(command)
        def gathered(**values: Any) -> Any:
            given = {each.name: values.pop(each.name) for each in shared}
            options = TableOptions(**{k: v for k, v in given.items() if v is not None})
            return command(**values, options=options)

        parameters = [
            parameter
            for own in inspect.signature(command).parameters.values()
            for parameter in (shared if own.name == "options" else [own])
        ]
        gathered.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        gathered.__annotations__ = {each.name: each.annotation for each in parameters}
        return gathered

    return decorate
