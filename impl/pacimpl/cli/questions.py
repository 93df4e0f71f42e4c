"""What certify, compare and threshold share: their options, and the way from a table to its end."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pacimpl.certificates.budget import budget
from pacimpl.cli.arguments import option
from pacimpl.cli.outputs import Outputs
from pacimpl.tables.options import TableOptions
from pacspec import ArgumentError, DataError
from pacspec.core.numerics.exact import as_fraction
from pacspec.core.syntax.parser import parse_number

if TYPE_CHECKING:
    from pacimpl.certificates.claims.question import Question
    from pacimpl.tables import Cases

Truth = Annotated[str | None, option("COL", "The column of true labels.")]
Predictor = Annotated[str | None, option("NAME", "What to call the model.")]
Require = Annotated[
    list[str] | None,
    option(
        "TEST",
        'A requirement, such as "recall >= 0.9"; repeatable. Exit with 1 unless all are met.',
    ),
]
Range = Annotated[str | None, option("LOW:HIGH", "The least and greatest possible score.")]
By = Annotated[
    list[str] | None, option("COL", "Give limits for each group in this column; repeatable.")
]
Cluster = Annotated[
    str | None,
    option("COL", "Rows that share a value here, such as a patient, may depend on each other."),
]
Sequential = Annotated[
    bool,
    typer.Option(
        "--sequential", help="Give limits that hold however often you add rows and retest."
    ),
]


def score_range(text: str | None) -> tuple[float, float] | None:
    if text is None:
        return None
    if text.count(":") != 1:
        raise ArgumentError(f"Write --range as LOW:HIGH, such as 0:1, not {text!r}.")
    most = Fraction(10**101)
    ends = (as_fraction(parse_number("--range", x)) for x in text.split(":"))
    low, high = (float(min(max(x, -most), most)) for x in ends)
    return low, high


def given_prevalence(text: str | None) -> float | None:
    from pacimpl.certificates.claims.question import as_prevalence

    return None if text is None else as_prevalence(parse_number("--prevalence", text))


def ask(
    table: str,
    columns: Mapping[str, str | Sequence[str] | None],
    options: TableOptions,
    outputs: Outputs,
    *,
    delta: str,
    candidates: str,
    predictor: str | None,
    baseline_file: str | None = None,
    is_threshold: bool = False,
    **asked: Any,
) -> int:
    """`asked` has the fields of a `Question`. Gives the exit status."""
    from pacimpl.certificates.answering import answer
    from pacimpl.certificates.claims.question import Question
    from pacimpl.tables import read_cases

    total, choices = budget(parse_number("delta", delta), parse_number("candidates", candidates))
    question = Question(roles=[role for role in columns if columns[role] is not None], **asked)
    question.check(is_threshold=is_threshold)
    cases = read_cases(table, columns, options, files={"baseline": baseline_file})
    settings = question, total, choices, predictor or _name(cases, question)

    def passes(other: "Cases") -> bool:
        try:
            return bool(answer(other, *settings, checks_premises=False))
        except DataError:
            return False

    certificate = answer(cases, *settings)
    outputs.check(certificate)
    if certificate.verdict == "met":
        cases.check_header(passes)
    return outputs.deliver(certificate, cases.notes)


def _name(cases: "Cases", question: "Question") -> str:
    from pacimpl.certificates.claims.question import MODEL_ROLES

    if "baseline" in question.roles:
        return "the new model"
    if "gold" in question.roles:
        return f"the model judged in {Path(cases.name).name}"
    column = next(cases.columns[role] for role in MODEL_ROLES if role in question.roles)
    what = "the score" if question.is_ranked else "the model behind"
    return f"{what} {column!r} in {Path(cases.name).name}"
