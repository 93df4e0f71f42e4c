from typing import Annotated

import typer

from pacimpl.cli.arguments import Json
from pacimpl.cli.labelled_rows import LabelledRows, Output, check_output
from pacimpl.cli.reports import Report, printable, section, wrapped
from pacimpl.cli.table_options import TablePath, reads_table
from pacimpl.tables.options import TableOptions

_HOLDS_ROWS = (
    "{file} has format version 1, which holds the text and numbers of the training rows. Fit the "
    "model again before you share it."
)


@reads_table("truth_file", "id", "similar_labels", "map", "count", "assume")
def command(
    model: Annotated[str, typer.Argument(metavar="MODEL", help="A file from fit --model.")],
    table: TablePath,
    output: Output = None,
    *,
    options: TableOptions,
    as_json: Json = False,
) -> None:
    """Label new rows with a stored model, and warn if they are unlike its training rows."""
    check_output(output, as_json)

    from pacimpl.fitting.stored.file import StoredModel
    from pacimpl.tables import read_table

    stored = StoredModel.load(model)
    rows = read_table(table, (), options, kinds={x.name: x.kind for x in stored.model.inputs})
    labelled = LabelledRows.of(stored.model, rows, options.decimal)
    notes = [*rows.notes, *labelled.notes]
    if stored.version == 1:
        notes.append(_HOLDS_ROWS.format(file=model))
    certificate = stored.certificate
    fields = certificate.to_dict()
    texts = [certificate.sentence, *(f"Warning: {each}" for each in certificate.warnings)]
    lines = [wrapped(printable(each)) for each in texts]
    if labelled.differences:
        lines, fields = labelled.no_guarantee(), {"value": None, "gate": fields.get("gate")}
        if certificate.verdict == "missed":
            lines.append(f"The model also missed its gate: {', '.join(certificate.requirements)}.")
    lines += section("Notes:", [*map(printable, notes)])
    labelled.deliver(Report(lines, fields | {"notes": notes}), output, as_json)
