"""Asking a certificate's question again, of the table that it was counted from."""

import json
from typing import Any

from pacimpl.certificates import earlier_versions, storage
from pacimpl.certificates.answering import answer
from pacimpl.certificates.certificate import Certificate
from pacimpl.certificates.storage import RejectedCertificateError, require_equal
from pacimpl.certificates.stored_form import fields_of, question_in
from pacimpl.tables import read_again
from pacspec import ArgumentError, DataError, PremiseError

_OTHER_ANSWER = "The table gives a different certificate"
_OTHER_FILE = "The table's hash is not the stored one, but the table gives the same counts."


def recount(
    found: Certificate, table: str, truth_file: str | None, baseline_file: str | None
) -> list[str]:
    """Rejects a certificate that is not the one that the table gives. Returns any notes."""
    record = dict(found.data)
    question = question_in(record)
    if question is None or not record["columns"]:
        raise ArgumentError(
            "--data cannot be used with a certificate from fit or from Python, which does not "
            "record how a table was read. Leave out --data."
        )
    cases = read_again(table, record, truth_file, baseline_file)
    notes = [] if cases.sha256 == record.get("sha256") else [_OTHER_FILE]
    is_old = found.version <= earlier_versions.LAST
    # Versions 1 and 2 warned of a broken premise, where we now refuse.
    is_checked = not (is_old and found.warnings)
    try:
        if sorted(question.roles) != sorted(cases.cells):
            raise DataError("The stored columns do not match the stored metrics and options.")
        question.check(is_threshold=question.is_threshold)
        settings = found.delta, found.candidates, found.predictor
        again = answer(cases, question, *settings, checks_premises=is_checked, stored=found.claims)
    except (ArgumentError, DataError, PremiseError) as error:
        raise RejectedCertificateError(f"The table gives no certificate. {error}") from None
    if len(again.claims) != len(found.claims):
        raise RejectedCertificateError(
            f"{_OTHER_ANSWER}: it has {len(again.claims):,} claims, not {len(found.claims):,}."
        )
    lacking = [each for each in again.warnings if each not in found.warnings]
    kept = {name: getattr(found, name) for name in ("date", "version", "earlier_wordings")}
    kept["data"] = {**again.data, "sha256": record.get("sha256")}
    if found.version < storage.VERSION and len(again.warnings) == len(found.warnings):
        kept["warnings"] = found.warnings  # They may have been reworded.
    again = Certificate._of(**vars(again) | kept)
    if is_old:
        require_equal(_figures(found), _figures(again), _OTHER_ANSWER)
    else:
        require_equal(json.loads(found.to_json()), json.loads(again.to_json()), _OTHER_ANSWER)
    return [*notes, *(f"The table gives a warning that the file lacks. {x}" for x in lacking)]


def _figures(certificate: Certificate) -> dict[str, Any]:
    """What every version has."""
    fields = fields_of(certificate)
    claims = [each | {"prevalence": None} for each in fields["claims"]]
    return {"claims": claims, "threshold": fields["threshold"]}
