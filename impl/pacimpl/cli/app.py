"""The program: it gathers the commands, and turns our errors into messages."""

import io
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from pacimpl.cli import reports
from pacimpl.cli.arguments import BAD_INPUT
from pacimpl.cli.checked_command import CheckedCommand
from pacspec import PacspecError, __version__

JOBS = {
    "Guarantees from your data": (
        "certify", "compare", "threshold", "plan", "confirm", "fit", "predict",
    ),
    "Bounds as formulas": ("list", "show", "eval", "solve", "plot"),
    "Checking and proving": ("check", "verify", "audit"),
    "Learners and hard problems": ("grade", "reduce"),
}  # fmt: skip
COMMANDS = tuple(name for names in JOBS.values() for name in names)
"""Each is a module of `pacimpl.cli.commands`."""


class _GroupedByJob(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for job, names in JOBS.items():
            with formatter.section(job):
                rows = [(name, self.commands[name].get_short_help_str(200)) for name in names]
                formatter.write_dl([(name.ljust(9), text) for name, text in rows])


def _overview(
    context: typer.Context,
    show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Bounds from statistical learning theory, evaluated rigorously and rounded the safe way."""
    if context.invoked_subcommand is None:
        typer.echo(__version__ if show_version else context.get_help())


def program(commands: Sequence[str] = COMMANDS) -> Any:
    """The command `pacspec`, with only these commands under it."""
    app = typer.Typer(cls=_GroupedByJob, add_completion=False, rich_markup_mode=None)
    app.callback(invoke_without_command=True)(_overview)
    for name in commands:
        module = import_module(f"pacimpl.cli.commands.{name}")
        # A formula may begin with a minus sign.
        settings = {"ignore_unknown_options": getattr(module, "TAKES_FORMULAS", False)}
        app.command(name, cls=CheckedCommand, context_settings=settings)(module.command)
    return typer.main.get_command(app)


def run(words: list[str]) -> int:
    """A command's exit status. Neither bad input nor a failure to write ever gives 1."""
    as_json = "--json" in words
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A code page may lack a character of the user's.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = _invoked(words)
        if sys.stdout:
            sys.stdout.flush()
        return status
    except PacspecError as error:
        message = str(error)
    except typer.TyperException as error:
        message = f"{error.format_message()} See 'pacspec --help'."
    except MemoryError:
        message = "There is not enough memory."
    except UnicodeEncodeError as error:
        message = f"Cannot write {error.object[error.start : error.end]!a} as {error.encoding}."
    except OSError as error:
        what = f"use {error.filename!s:.200}" if error.filename else "write the output"
        message = f"Cannot {what}: {error.strerror or error}."
    try:
        reports.print_error(message, as_json)
    except OSError:
        with suppress(OSError):
            reports.print_error(message, as_json=False)
    return BAD_INPUT


def _invoked(words: list[str]) -> int:
    group = program(words[:1] if words and words[0] in COMMANDS else COMMANDS)
    try:
        # Calling the group would turn a closed pipe into exit status 1.
        with group.make_context("pacspec", list(words)) as context:
            return group.invoke(context) or 0
    except typer.Exit as stop:
        return stop.exit_code
