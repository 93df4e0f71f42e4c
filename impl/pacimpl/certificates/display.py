"""A certificate's table of limits, and how it is laid out as text and in a notebook."""

import math
from html import escape
from typing import TYPE_CHECKING

from pacimpl.certificates.claims.claim import Claim
from pacimpl.certificates.claims.metrics import SHARES, rate_of
from pacimpl.certificates.wording import outward, printable, share

if TYPE_CHECKING:
    from pacimpl.certificates.certificate import Certificate

_ALONE = (
    "Each limit with a requirement holds by itself, but they may not all hold together. So quote "
    "the requirements, and not these limits."
)
_MOST_IN_ONE_LINE = 10
_MOST_DETAILS = 10


def _cells(claim: Claim) -> dict[str, str]:
    is_rate, sign = claim.metric in SHARES, "<=" if claim.side == "upper" else ">="
    form = ".2%" if is_rate else ".4f" if claim.metric == "auc" else ".4g"
    seen = "-" if claim.observed is None else format(claim.observed, form)
    required = ""
    if claim.target is not None:
        required = f"{sign} {outward(claim.target, claim.side, is_rate, is_exact=True)}"
    return {
        "metric": claim.metric,
        "class": printable(claim.label or ""),
        "group": printable(claim.group or ""),
        "prevalence": "" if claim.prevalence is None else share(claim.prevalence),
        "n": f"{claim.n:,}",
        "observed": seen,
        "limit": f"{sign} {outward(claim.limit, claim.side, is_rate)}",
        "required": required,
        "status": "" if claim.status is None else str(claim.status),
    }


def table(certificate: "Certificate") -> list[list[str]]:
    """The heads and the rows, without the columns that are empty."""
    rows = [_cells(each) for each in certificate.claims]
    heads = [name for name in rows[0] if any(row[name] for row in rows)]
    return [heads, *([row[name] for name in heads] for row in rows)]


def table_lines(certificate: "Certificate") -> list[str]:
    rows = table(certificate)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def above_table(certificate: "Certificate") -> list[str]:
    warnings = [f"Warning: {each}" for each in certificate.warnings]
    return [printable(each) for each in (certificate.sentence, *warnings)]


def below_table(certificate: "Certificate") -> list[str]:
    """How the figures must not be read."""
    if certificate.method == "lottery":
        counts = certificate.counts
        unit = "clusters" if "cluster" in certificate.words else "rows"
        return [
            f"This model was drawn from {len(counts['all_n'])} that were tested, and was trained "
            f"on {counts['trained_on']:,} other {unit}. The draw favours those that tested well, "
            "so quote the limit, and not the observed rate."
        ]
    is_lone = len(certificate.claims) == 1 and certificate.cuts is None
    said = [_ALONE] if certificate.requirements and not is_lone else []
    details = [*dict.fromkeys(filter(None, map(_detail, certificate.claims)))]
    return [*said, *map(printable, details[:_MOST_DETAILS])]


def _detail(claim: Claim) -> str | None:
    """What the table's one row cannot show of a claim."""
    if claim.kind == "judged":
        return (
            "n counts the gold rows. The observed rate also uses the judge's verdicts on all rows."
        )
    if math.isinf(claim.limit):
        return f"There are too few rows for a finite {claim.side} limit on {claim.metric}."
    if not (strata := claim.strata):
        return None
    rate = rate_of(claim.metric) if claim.kind == "gap" else "recall"
    about = "".join(f" ({each})" for each in (claim.label, claim.group) if each)
    if empty := [name for name, _, rows in strata if not rows]:
        return (
            f"There is no row from which to estimate {rate}{about} for {empty[0]!r}, so the limit "
            "assumes the worst value."
        )
    if claim.kind != "gap":
        return None
    low, *_, high = (
        f"{count / rows:.2%} of {rows:,} for {name!r}"
        for name, count, rows in sorted(strata, key=lambda each: each[1] / each[2])
    )
    return f"Observed {rate}{about} runs from {low} to {high}."


def as_text(certificate: "Certificate") -> str:
    """One bound on the error rate needs no table, unless it is under a gate."""
    lines = above_table(certificate)
    if certificate.method == "claims" or certificate.requirements:
        lines += ["", *table_lines(certificate), *below_table(certificate)]
    return "\n".join(lines)


def as_one_line(certificate: "Certificate") -> str:
    """A failed assertion shows only the start of it, so the claims that missed come first."""

    def row(claim: Claim) -> str:
        cells = _cells(claim)
        about = ", ".join(filter(None, (cells["class"], cells["group"])))
        name = f"{claim.metric} ({about})" if about else claim.metric
        text = f"{name} {cells['limit']}, observed {cells['observed']} of {cells['n']}"
        if claim.status is None:
            return text
        return f"{text}, required {cells['required']}: {cells['status']}"

    order = {"violated": 0, "undecided": 1, "met": 2, None: 3}
    claims = sorted(certificate.claims, key=lambda each: order[each.status])
    rows = [row(each) for each in claims[:_MOST_IN_ONE_LINE]]
    if len(claims) > len(rows):
        rows.append(f"and {len(claims) - len(rows):,} more")
    title = "Certificate" if certificate.verdict is None else f"Gate {certificate.verdict}"
    return f"<{title}: {'; '.join(rows)}>"


def as_html(certificate: "Certificate") -> str:
    def tagged(tag: str, texts: list[str]) -> str:
        return "".join(f"<{tag}>{escape(each)}</{tag}>" for each in texts)

    heads, *rows = table(certificate)
    body = "".join(f"<tr>{tagged('td', row)}</tr>" for row in rows)
    return (
        f"{tagged('p', above_table(certificate))}"
        f"<table><tr>{tagged('th', heads)}</tr>{body}</table>"
        f"{tagged('p', [*below_table(certificate), 'Assuming:'])}"
        f"<ul>{tagged('li', list(certificate.premises))}</ul>"
        f"<p>Proofs:</p><ul>{tagged('li', list(certificate.proofs))}</ul>"
    )
