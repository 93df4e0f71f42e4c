"""The ledger's rows, computed from the outcomes of one run."""

from dataclasses import dataclass, replace

import pacspec
from pacspec.core.statements.evidence import PROOF_KINDS, evidence_from
from pacspec.logic.tactics.verification import unproved_under

TESTED_KINDS = ("exhaustive", "property", "audited", "simulated", "measured", "refuted")
GUARANTEE_KINDS = (*PROOF_KINDS, *TESTED_KINDS)


@dataclass(frozen=True)
class Finding:
    """What one test says of one statement."""

    name: str
    kind: str
    outcome: str  # passed, failed or skipped
    scope: str = ""
    formula: bool = False
    uses: tuple = ()
    """The statements that a proof cites."""


@dataclass(frozen=True)
class Row:
    name: str
    guarantee: list[str]
    formula: list[str]
    gap: str


def rows(statements, findings, cited, assumed=()):
    """A row for each statement, given as its name and whether it has a formula to check."""
    findings = _with_what_is_given(findings)
    trust = dict.fromkeys(cited, "cited") | dict.fromkeys(assumed, "assumed")
    return [
        _row(name, has_formula, [each for each in findings if each.name == name], trust.get(name))
        for name, has_formula in statements.items()
    ]


def _with_what_is_given(findings):
    """A proof that rests on an unproved statement is derived, and one in a circle has failed."""
    proofs = [x for x in findings if x.kind == "proved" and x.outcome == "passed" and not x.formula]
    uses = {}
    for each in proofs:
        uses.setdefault(each.name, []).append(each.uses)

    def judged(finding):
        if not finding.uses:
            return finding
        names = unproved_under(finding.name, {**uses, finding.name: [finding.uses]})
        if names is None:
            return replace(finding, outcome="failed", scope="it rests on itself")
        if not names:
            return finding
        scope = "; ".join(filter(None, [finding.scope, f"given {', '.join(sorted(names))}"]))
        return replace(finding, kind=finding.kind.replace("proved", "derived"), scope=scope)

    return [judged(each) for each in findings]


def _row(name, has_formula, findings, trust):
    of_guarantee = [finding for finding in findings if not finding.formula]
    of_formula = [finding for finding in findings if finding.formula]
    gap = ""
    if any(finding.outcome == "failed" for finding in findings):
        gap = "some of its evidence failed"
    elif not trust and not any(finding.outcome == "passed" for finding in of_guarantee):
        gap = "no evidence for the guarantee"
    elif has_formula and not any(finding.outcome == "passed" for finding in of_formula):
        gap = "no check of the formula"
    return Row(name, _cells(of_guarantee) + [trust] * bool(trust), _cells(of_formula), gap)


def _cells(findings):
    """One cell for each kind and scope. It passes only if every test behind it did."""
    outcomes = {}
    order = {kind: at for at, kind in enumerate(GUARANTEE_KINDS)}
    for finding in sorted(
        findings, key=lambda each: (order.get(each.kind, 0), each.kind, each.scope)
    ):
        label = f"{finding.kind} ({finding.scope})" if finding.scope else finding.kind
        outcomes.setdefault(label, set()).add(finding.outcome)
    return [
        f"FAILED: {label}"
        if "failed" in seen
        else label
        if "passed" in seen
        else f"not run: {label}"
        for label, seen in outcomes.items()
    ]


def fields(cell):
    """The kind and the scope of the evidence in a cell."""
    kind, _, scope = cell.partition(" ")
    return {"kind": kind, "scope": scope[1:-1]}


def with_step_on_paper(name, cell):
    """The cell as `pacspec show` prints it."""
    if fields(cell)["kind"] not in PROOF_KINDS:
        return cell
    return str(evidence_from([fields(cell)], pacspec.catalogue[name].on_paper)[0])


def lines(table):
    """The table as text, with one line for each piece of evidence for a guarantee."""
    names = max(len(row.name) for row in table)
    formulas = max(len(" ".join(sorted(row.formula))) for row in table)
    yield f"{'statement':{names}}  {'formula':{formulas}}  guarantee"
    for row in table:
        first, *rest = [with_step_on_paper(row.name, x) for x in row.guarantee] or ["-"]
        yield f"{row.name:{names}}  {' '.join(sorted(row.formula)) or '-':{formulas}}  {first}"
        yield from (f"{'':{names + formulas + 4}}{cell}" for cell in rest)
