"""What `list` and `show` print."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import pacspec
from pacimpl.cli.reports import Report, printable, section, wrapped
from pacspec import Bound, Misstatement, Statement
from pacspec.core.notation import GLOSSARY
from pacspec.core.statements.definition import DEFINITIONS, Definition
from pacspec.core.statements.evidence import PROOF_KINDS
from pacspec.logic.language import printing
from pacspec.logic.language.coverage import ON_PAPER, coverage
from pacspec.logic.language.definitions import PrintedDefinition, printed_definitions
from pacspec.logic.language.notions import Notion
from pacspec.logic.language.scope import stated

_TITLES = {
    "result": "Results:",
    "step": "Steps in the proofs of those:",
    "experiment": "Experiments, which are measured and not proved:",
}


def listing(words: Sequence[str]) -> Report:
    """Every entry that has all of these words, in its name, its usual name or its text."""
    groups: dict[str, Sequence[Statement]] = {
        "statements": list(pacspec.catalogue.values()),
        "definitions": DEFINITIONS,
        "misstatements": list(pacspec.misstatements.values()),
    }
    wanted = _plainly_spelt(" ".join(words)).split()
    found = {k: [x for x in v if all(w in _text_of(x) for w in wanted)] for k, v in groups.items()}
    sections = {
        **{x: [y for y in found["statements"] if y.role == role] for role, x in _TITLES.items()},
        "Definitions:": found["definitions"],
        "False forms, each with its counterexample:": found["misstatements"],
    }
    width = max((len(each.name) for group in found.values() for each in group), default=0)
    paragraphs = [
        "\n".join([title, *(f"{each.name:{width}}  {_headline(each)}" for each in members)])
        for title, members in sections.items()
        if members
    ]
    text = "\n\n".join(paragraphs) or printable(f"Nothing mentions {' '.join(words)!r}.")
    return Report([text], {key: [*map(fields_of, group)] for key, group in found.items()})


def _text_of(statement: Statement) -> str:
    parts = (statement.name, statement.known_as, statement.guarantee, str(statement.source or ""))
    return _plainly_spelt(" ".join([*parts, *statement.remarks]))


def _plainly_spelt(text: str) -> str:
    """In lower case, without accents or dashes, with one kind of apostrophe, and -ise for -ize."""
    text = re.sub("[-\u2013]", " ", text).casefold().replace("iz", "is")
    letters = unicodedata.normalize("NFKD", text.replace("\u2019", "'"))
    return "".join(each for each in letters if not unicodedata.combining(each))


def _headline(statement: Statement) -> str:
    if isinstance(statement, Misstatement):
        return f"corrected by {statement.correction.name}"
    if isinstance(statement, Definition):
        return statement.known_as
    kind = statement.kind
    if isinstance(statement, Bound):
        kind += f": {', '.join(statement.arguments)}"
    return f"{statement.known_as} ({kind})" if statement.known_as else kind


def description(statement: Statement, derived: Mapping[str, str | None]) -> Report:
    """`derived` has the order of growth and the inverse in n, if the statement is a bound."""
    kind = f"{statement.kind}; a step" if statement.role == "step" else statement.kind
    title = f"{statement.name} ({kind})"
    lines = [wrapped(f"{title}: {statement.known_as}") if statement.known_as else title, ""]
    if isinstance(statement, Bound):
        lines += [f"    {_inequality(statement)}", ""]
    prefix = "False: " if isinstance(statement, Misstatement) else ""
    for paragraph in (prefix + statement.guarantee, *statement.remarks):
        lines += [wrapped(paragraph), ""]
    if isinstance(statement, Bound):
        names = (statement.subject, *statement.arguments)
        meanings = [f"{name}: {GLOSSARY[name].meaning}" for name in names if name in GLOSSARY]
        lines += section("Notation:", meanings)
    lines += section("Premises:", [premise.text for premise in statement.premises])
    if isinstance(statement, Misstatement):
        lines.append(f"Corrected by: {statement.correction.name}")
    titles = {"order": "Order of growth:", "limits": "That is as", "solved_for_n": "It is"}
    lines += [wrapped(f"{titles[name]} {text}") for name, text in derived.items() if text]
    lines += _formal_lines(statement)
    if not isinstance(statement, Definition):
        lines += section("Evidence:", [*map(str, statement.evidence)] or ["none is recorded"])
    if statement.credit:
        lines.append(wrapped(f"Source: {statement.credit}"))
    fields = {**fields_of(statement), **formal_fields(statement), **derived}
    return Report(printable_lines("\n".join(lines)), fields)


def _formal_lines(statement: Statement) -> Iterator[str]:
    """The claim, the definitions that it needs, and what it covers."""
    if statement.claim:
        yield "Formal claim:"
        yield textwrap.indent(printing.printed_claim(statement, printing.WIDTH - 4), "    ")
    if definitions := _definitions(statement):
        yield "Definitions:"
    for each in definitions:
        yield wrapped(f"{each.heading}: {each.meaning}" if each.meaning else each.heading, "  - ")
        for equation in each.equations:
            yield textwrap.indent(printing.wrapped(equation, printing.WIDTH - 6), " " * 6)
    if statement.claim and (found := coverage(stated(statement))).covers.summary:
        said = f"The claim covers {found.covers.summary}."
        if found.conditions:
            said += f" It assumes that {'; '.join(found.conditions)}."
        if found.conditions and any(each.kind in PROOF_KINDS for each in statement.evidence):
            said += f" {ON_PAPER}"
        yield wrapped(said)


def _definitions(statement: Statement) -> list[PrintedDefinition]:
    if isinstance(statement, Definition):
        return printed_definitions(x for x in statement.notions if isinstance(x, Notion))
    return printing.definitions_in(statement) if statement.claim else []


def formal_fields(statement: Statement) -> dict[str, Any]:
    """What `show --json` adds to `fields_of`. They are null or empty if there is no claim."""
    fields: dict[str, Any] = {"claim": None, "covers": None, "conditions": []}
    if statement.claim:
        found = coverage(stated(statement))
        covers = {"distributions": found.covers.distributions, "classes": found.covers.classes}
        claim = printing.printed_claim(statement)
        fields = {"claim": claim, "covers": covers, "conditions": found.conditions}
    return fields | {"definitions": [each._asdict() for each in _definitions(statement)]}


def fields_of(statement: Statement) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "name": statement.name,
        "kind": statement.kind,
        "known_as": statement.known_as,
        "role": statement.role,
        "guarantee": statement.guarantee,
        "remarks": statement.remarks,
        "premises": [premise.text for premise in statement.premises],
        "source": statement.credit,
        "latex": statement.latex(),
        "evidence": [*map(asdict, statement.evidence)],
    }
    if isinstance(statement, Bound):
        fields |= {"arguments": statement.arguments, "inequality": _inequality(statement)}
    if isinstance(statement, Misstatement):
        fields["correction"] = statement.correction.name
    return fields


def printable_lines(text: str) -> list[str]:
    return [*map(printable, text.split("\n"))]


def _inequality(bound: Bound[..., Any]) -> str:
    claim: Any = bound.inequality
    return f"{claim.lhs} {claim.rel_op.replace('==', '=')} {claim.rhs}"
