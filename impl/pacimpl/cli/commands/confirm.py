import json
from typing import TYPE_CHECKING, Annotated

import typer

from pacimpl.cli.arguments import FAILS, HOLDS, Json, option
from pacimpl.cli.outputs import report_of
from pacimpl.cli.reports import Report, printable, section, wrapped
from pacspec import ArgumentError

if TYPE_CHECKING:
    from pacimpl import Certificate


def command(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A saved certificate.")],
    data: Annotated[
        str | None, option("TABLE", "Also recompute the counts, from the table that was certified.")
    ] = None,
    truth_file: Annotated[
        str | None, option("FILE", "The table of true labels, if certify used one.")
    ] = None,
    baseline_file: Annotated[
        str | None, option("FILE", "The old model's table, if compare used one.")
    ] = None,
    as_json: Json = False,
) -> int:
    """Check a saved certificate by computing its limits again."""
    from pacimpl import Certificate, RejectedCertificateError
    from pacimpl.certificates import storage, stored_form

    if data is None and (truth_file is not None or baseline_file is not None):
        raise ArgumentError(
            "--truth-file and --baseline-file need the main table. Give it as --data."
        )
    try:
        found, notes = stored_form.confirmed(storage.contents(file), Certificate._of)
        if data is not None:
            from pacimpl.certificates.recounting import recount

            notes += recount(found, data, truth_file, baseline_file)
    except RejectedCertificateError as error:
        lines = [wrapped(printable(f"Rejected. {error}"))]
        Report(lines, {"verdict": "rejected", "reason": str(error)}).print(as_json)
        return FAILS
    if data is None:
        lines = ["Confirmed: the certificate follows from its counts, which are taken on trust."]
    else:
        lines = ["Confirmed: the table gives the same certificate."]
    if found.verdict is not None:
        lines.append(wrapped(f"Its gate was {found.verdict}: {', '.join(found.requirements)}."))
    shown, trusted = report_of(found, notes), _on_trust(found, was_counted=data is not None)
    lines += ["", *shown.lines, *section("Taken on trust:", [*map(printable, trusted)])]
    Report(lines, shown.fields | {"verdict": "confirmed", "on_trust": trusted}).print(as_json)
    return HOLDS


def _on_trust(certificate: "Certificate", was_counted: bool) -> list[str]:
    from pacimpl.certificates.storage import VERSION

    found = ["the model's name, delta and the number of candidates"]
    if certificate.date is not None:
        found.append(f"the date, {certificate.date}")
    if certificate.version < VERSION:
        found.append(f"that the file has version {certificate.version}, whose text is not checked")
    if was_counted:
        return [*found, "that the metrics and options were chosen before the rows were seen"]
    found.append("the counts, the names of any classes and groups, and the list of warnings")
    if any(x.prevalence is not None and "prevalence" not in x.counts for x in certificate.claims):
        found.append("the prevalence of each class")
    if certificate.cuts is not None:
        found.append("the chosen threshold, and that the other listed thresholds are safe")
    if "question" not in certificate.data:
        found.append("which rows were used, and whether any check was overridden")
    if certificate.data:
        found.append(f"the record of the data: {json.dumps(certificate.data, ensure_ascii=False)}")
    return found
