from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pacimpl.certificates.types import Method
from pacimpl.certificates.wording import percent_above
from pacimpl.cli.arguments import Json, option
from pacimpl.cli.labelled_rows import LabelledRows, Output, check_output
from pacimpl.cli.outputs import Delta, MaxRisk, Outputs, Save, exit_status, max_risk_gate, report_of
from pacimpl.cli.questions import Cluster
from pacimpl.cli.reports import Report, printable, section, wrapped
from pacimpl.cli.table_options import TablePath, reads_table
from pacimpl.files import check_replaceable
from pacimpl.tables.options import TableOptions
from pacspec import ArgumentError, PremiseError
from pacspec.core.syntax.parser import parse_number

if TYPE_CHECKING:
    from pacimpl.fitting.comparison import MethodResult

_HOLDS_ROWS = (
    "{file} holds the SVM's support vectors: {rows:,} training rows with their labels, where each "
    "number is only a coarse range and rare categories are left out. Protect the file as you do "
    "those rows. The other kinds of model, such as that of --method occam, hold no rows."
)


@reads_table("truth_file", "id")
def command(
    table: TablePath,
    label: Annotated[str, option("COL", "The column to predict.")],
    predict: Annotated[
        str | None, option("OTHER", "Also label the rows of this other table.")
    ] = None,
    output: Output = None,
    method: Annotated[
        Method | None,
        typer.Option(
            help="Use only this method. The default is the lottery, which tests a model on each of "
            "many splits and draws one of the best."
        ),
    ] = None,
    delta: Delta = "0.05",
    candidates: Annotated[
        str, option("J", "If you will choose among J runs on these rows, give J.")
    ] = "1",
    ignore: Annotated[list[str] | None, option("COL", "Leave a column out; repeatable.")] = None,
    categorical: Annotated[
        list[str] | None, option("COL", "Read a column's numbers as categories; repeatable.")
    ] = None,
    keep: Annotated[
        list[str] | None, option("COL", "Use a column although it looks like an id; repeatable.")
    ] = None,
    cluster: Cluster = None,
    max_risk: MaxRisk = None,
    model_file: Annotated[
        str | None,
        typer.Option("--model", metavar="FILE", help="Store the model, for pacspec predict."),
    ] = None,
    jobs: Annotated[
        int, typer.Option(min=1, max=256, metavar="N", help="Use at most N workers.")
    ] = 1,
    seed: Annotated[
        int, typer.Option(min=0, metavar="N", help="The seed for shuffling the rows.")
    ] = 0,
    save: Save = None,
    *,
    options: TableOptions,
    as_json: Json = False,
) -> int:
    """Learn to predict a column, with a guarantee on the error rate."""
    from pacimpl.certificates.budget import budget
    from pacimpl.certificates.certificate import Certificate
    from pacimpl.fitting.stored.file import StoredModel, is_model_file

    total, runs = budget(parse_number("delta", delta), parse_number("candidates", candidates))
    gate = max_risk_gate(max_risk)
    if output is not None and predict is None:
        raise ArgumentError("--output needs --predict, the table whose rows are to be labelled.")
    if table == predict == "-":
        raise ArgumentError("Only one of the two tables can come from a pipe.")
    check_output(output, as_json)
    if model_file is not None:
        check_replaceable(model_file, "a model file", is_model_file)

    from pacimpl.fitting.comparison import SideBySide, plain_model
    from pacimpl.fitting.training_table import read_training_table
    from pacimpl.tables import read_table

    known = read_training_table(
        table, label, options, cluster, ignore or [], categorical or [], keep or []
    )
    kinds, notes, other = {each.name: each.kind for each in known.inputs}, list(known.notes), None
    if predict is not None:
        whole = replace(options, where=(), map=(), count=None, sheet=None)
        other = read_table(predict, (), whole, kinds=kinds, is_alone=False)
        notes += [f"In {other.name}: {note}" for note in other.notes]

    entries = SideBySide(known, total, runs, seed, jobs).results(method)
    best = entries[0]
    if best.fitted is None:
        raise PremiseError(f"No guarantee by {best.method}: {best.refusal}")
    learnt = best.fitted.certificate_
    certificate = Certificate(
        learnt.method,
        learnt.counts,
        delta=learnt.delta,
        candidates=learnt.candidates,
        warnings=learnt.warnings,
        predictor=f"the {best.model} for {known.target!r} in {known.file_name} (seed {seed})",
        require=gate,
        where=options.population,
        recoding=options.recoding,
        cluster=known.cluster,
        assumed=known.assumed,
        data={"sha256": known.sha256},
    )

    labelled = None
    if model_file is not None or other is not None:
        model = plain_model(best.fitted, known)
        if other is not None:
            labelled = LabelledRows.of(model, other, options.decimal)
            notes += labelled.notes
        if model_file is not None:
            StoredModel(model, certificate).save(model_file)
            if model.classifier.kind == "svm":
                rows = len(model.classifier.vectors)
                notes.append(_HOLDS_ROWS.format(file=model_file, rows=rows))
    Outputs(save=save).write(certificate)

    report = report_of(certificate, notes)
    lines = [*report.lines, "", *_side_by_side(entries)] if method is None else [*report.lines]
    fields = report.fields | {"features": list(kinds), "methods": list(map(_fields, entries))}
    if labelled is None:
        Report(lines, fields).print(as_json)
    else:
        if labelled.differences:
            lines += ["", *labelled.no_guarantee()]
        labelled.deliver(Report(lines, fields), output, as_json)
    return exit_status(certificate)


def _side_by_side(entries: Sequence["MethodResult"]) -> list[str]:
    lines = [f"{'method':15}{'model':17} bound"]
    for each in entries:
        bound = "none" if each.risk is None else percent_above(each.risk)
        remark = "certified" if each is entries[0] else ""
        if each.risk is not None and each.risk >= 1:
            remark = "vacuous"
        lines.append(f"{each.method:15}{each.model:17}{bound:>6}  {remark}".rstrip())
    refusals = [printable(f"{each.method}: {each.refusal}") for each in entries if each.refusal]
    summary = (
        "Quote only the certified bound. The others are for comparison: each holds by itself, but "
        "picking the lowest of them voids the guarantee. The rademacher rows bound the mean hinge "
        "loss, which is never below the error rate."
    )
    return [*lines, "", wrapped(summary), *section("Methods that gave no bound:", refusals)]


def _fields(entry: "MethodResult") -> dict[str, Any]:
    return {
        "method": entry.method,
        "model": entry.model,
        "delta": str(entry.delta),
        "value": entry.risk,
        "vacuous": None if entry.risk is None else entry.risk >= 1,
        "refusal": entry.refusal,
    }
