"""How commands print a certificate, and the files that they write of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Any

from pacimpl.certificates.wording import printable
from pacimpl.cli.arguments import FAILS, HOLDS, option
from pacimpl.cli.reports import Report, section, wrapped
from pacimpl.files import replacing
from pacspec import PacspecError, PremiseError
from pacspec.core.numerics.exact import as_fraction, shown
from pacspec.core.syntax.parser import parse_number

if TYPE_CHECKING:
    from pacimpl import Certificate

Delta = Annotated[str, option("D", "The chance that the guarantee fails; 0.05 is 95% confidence.")]
Candidates = Annotated[str, option("J", "If you used these rows to choose among J models, give J.")]
MaxRisk = Annotated[
    str | None, option("P", "Exit with 1 unless the error rate is shown to be at most P.")
]
Save = Annotated[str | None, option("FILE", "Store the certificate as JSON.")]
ReportFile = Annotated[
    str | None, option("FILE", "Write the result as one section of this Markdown model card.")
]
Plot = Annotated[str | None, option("FILE", "Draw the limits, as .png, .svg or .pdf.")]

_POWER = Fraction(4, 5)


def probability(name: str, text: str) -> Fraction:
    """The value of an option that must lie strictly between 0 and 1."""
    value = as_fraction(parse_number(name, text))
    if not 0 < value < 1:
        raise PremiseError(
            f"{name} must lie between 0 and 1, but it is {shown(value)}. For 5%, write 0.05."
        )
    return value


def max_risk_gate(text: str | None) -> list[str]:
    """The requirement that --max-risk stands for, if it is given."""
    return [] if text is None else [f"error <= {probability('--max-risk', text)}"]


def exit_status(certificate: "Certificate") -> int:
    return FAILS if certificate.verdict == "missed" else HOLDS


def report_of(certificate: "Certificate", notes: Sequence[str] = ()) -> Report:
    """The sentence to quote, the table of limits, and then what they rest on."""
    from pacimpl.certificates import display

    advice, planned = _advice(certificate)
    lines = [
        *map(wrapped, display.above_table(certificate)),
        "",
        *display.table_lines(certificate),
        *map(wrapped, [*display.below_table(certificate), *advice]),
        "",
        *_derivation(certificate),
        *section("Assuming:", [*map(printable, certificate.premises)]),
        *section("Proofs:", [*certificate.proofs]),
        *section("Notes:", [*map(printable, notes)]),
    ]
    return Report(lines, certificate.to_dict() | planned | {"notes": list(notes)})


def _derivation(certificate: "Certificate") -> list[str]:
    if certificate.method == "claims":
        return []
    spent = [f"{shown(share)} for {purpose}" for purpose, share in certificate.spending.items()]
    return [
        wrapped(f"Method: {certificate.method}, with {_named(certificate.counts)}"),
        wrapped(f"Statement: {certificate.statement.name}({_named(certificate.arguments)})"),
        *section(f"Shares of delta = {shown(certificate.delta)}:", spent),
    ]


def _named(values: Mapping[str, Any]) -> str:
    def text(value: Any) -> str:
        if not isinstance(value, tuple):
            return shown(value)
        more = ", ..." if len(value) > 3 else ""
        return f"[{', '.join(map(shown, value[:3]))}{more}]"

    return ", ".join(f"{name}={text(value)}" for name, value in values.items())


def _advice(certificate: "Certificate") -> tuple[list[str], dict[str, int | None]]:
    """How large a fresh test would decide a gate on the error rate."""
    from pacspec import power

    claim = certificate.claims[0]
    is_a_test = certificate.method == "holdout" and "question" in certificate.data
    if not is_a_test or claim.target is None or claim.status == "met":
        return [], {}
    observed, rows = Fraction(certificate.errors, certificate.n), None
    if claim.status == "violated":
        advice = []
    elif observed >= claim.target:
        advice = [
            "The observed error rate is not below the target, so a larger test is likely to pass "
            "only if the true rate is lower than was observed. See pacspec plan."
        ]
    else:
        try:
            rows = power.sample_size(
                risk=observed, max_risk=claim.target, power=_POWER, delta=claim.delta
            ).n
            advice = [
                f"If the true error rate equals the observed one, a new test of {rows:,} rows "
                f"passes {_POWER * 100}% of the time. Adding rows to this test until it passes "
                "voids the guarantee, unless every run uses --sequential."
            ]
        except PacspecError:
            advice = ["The observed rate is too near the target to say how large a test must be."]
    return advice, {"rows_for_power": rows}


@dataclass(frozen=True, kw_only=True)
class Outputs:
    save: str | None = None
    report: str | None = None
    plot: str | None = None
    as_json: bool = False

    def check(self, certificate: "Certificate") -> None:
        """Refuses a result that is too large to write, before its limits are computed."""
        from pacimpl.certificates.stored_form import check_size

        if self.save is not None or self.as_json:
            check_size(certificate)
        if self.plot is not None:
            from pacimpl.plots.claims import check_drawable

            check_drawable(certificate)

    def write(self, certificate: "Certificate") -> None:
        from pacimpl.certificates.model_card import Card

        ready = {}
        if self.save is not None:
            ready[self.save] = certificate.to_json().encode()
        if self.report is not None:
            ready[self.report] = Card.read(self.report).with_section(certificate)
        if self.plot is not None:
            from pacimpl.plots.canvas import saved_to
            from pacimpl.plots.claims import limits

            with saved_to(self.plot) as ax:
                limits(certificate, ax=ax)
        for path, contents in ready.items():
            with replacing(path) as scratch:
                scratch.write_bytes(contents)

    def deliver(self, certificate: "Certificate", notes: Sequence[str]) -> int:
        """Write the files, print the report, and give the exit status."""
        printed = report_of(certificate, notes)
        self.write(certificate)
        printed.print(self.as_json)
        return exit_status(certificate)
