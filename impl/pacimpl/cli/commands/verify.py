from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from pacimpl.cli.arguments import FAILS, HOLDS, UNKNOWN, Json
from pacimpl.cli.reports import Report, printable


def command(
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE.py", help="A file of statements and proofs. The file is run."),
    ],
    as_json: Json = False,
) -> int:
    """Check the proofs in a Python file, and their mutants. This runs the file."""
    from pacimpl.cli.user_files import load_module
    from pacspec.logic import verify

    found = verify(load_module(file))
    lines = [found.verdict, "", *map(printable, str(found).splitlines())]
    Report(lines, asdict(found)).print(as_json)
    return {"proved": HOLDS, "refuted": FAILS, "unknown": UNKNOWN}[found.verdict]
