"""The manual's reference pages, written from the statements, the logic and the ledger."""

import inspect
import json
import re
from fnmatch import fnmatchcase
from importlib import import_module
from itertools import groupby
from pathlib import Path

import pacspec
from pacspec.core.notation import GLOSSARY
from pacspec.core.statements.evidence import LEDGER, PROOF_KINDS, evidence_from
from pacspec.logic import axioms, definitions, expectation, printed_claim
from pacspec.logic.language.printing import definitions_in, wrapped
from proofs_tests.discovery import arguments, library_modules
from proofs_tests.ledger.course import ALGORITHMS, CHAPTERS
from proofs_tests.ledger.table import fields, with_step_on_paper

FOLDER = Path(__file__).parents[2] / "docs" / "reference"
_NOTICE = "Written by `make docs`. Edit its source, not this page."


def is_current(path, text, rewrite):
    """Whether the file has this text, which it first gets if it is to be rewritten."""
    if rewrite:
        path.write_text(text, "utf-8")
    return path.exists() and path.read_text("utf-8") == text


def _page(title, *paragraphs):
    return "\n\n".join([f"# {title}", _NOTICE, *filter(None, paragraphs)]) + "\n"


def _text(words):
    """Code between backticks is left as it is."""
    return re.sub(
        r"(`[^`|]+`)|[\\*_<|[$]", lambda x: x[1] or f"\\{x[0]}", " ".join(str(words).split())
    )


def _opening(documented):
    return _text(inspect.getdoc(documented).split("\n\n")[0])


def _table(heads, rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in [heads, ["---"] * len(heads), *rows])


def _in_a_cell(latex):
    """A bar would end the cell."""
    return "$`" + latex.replace(r"\|", r"\Vert ").replace("|", r"\vert ") + "`$"


def _link(statement):
    return f"[`{statement.name}`](statements.md#{_anchor(statement.name)})"


def _anchor(name):
    return name.replace(".", "")


def _topic(statement):
    return statement.name.partition(".")[0]


def _statement(statement, proofs):
    yield f"### {statement.name}"
    if isinstance(statement, pacspec.Bound):
        yield f"```math\n{statement.latex()}\n```"
    kind = statement.kind.capitalize() + (", a step" if statement.role == "step" else "")
    title = f"**{_text(statement.known_as)}.** " if statement.known_as else ""
    yield f"{title}*{kind}.* {_text(statement.guarantee)}"
    yield from map(_text, statement.remarks)
    yield "\n".join(f"- {_text(premise)}" for premise in statement.premises)
    if statement.claim:
        yield f"```text\n{printed_claim(statement)}\n```"
    own = [each.write for each in proofs if each.statement is statement]
    places = "".join(f" Proof: `{x.__module__}.{x.__name__}`." for x in own)
    source = f"Source: {_text(statement.source)}." if statement.source else ""
    yield (source + places).strip()


def _definitions(topic, members):
    """Each notion that the topic's claims name, once."""
    found = {
        tuple(each.equations): each
        for statement in members
        if statement.claim
        for each in definitions_in(statement)
    }
    if found:
        yield f"### Definitions for {topic}"
    for heading, meaning, equations in found.values():
        yield f"`{heading}`: {_text(meaning)}"
        if equations:
            yield "\n".join(["```text", *map(wrapped, equations), "```"])


def statements():
    proofs = arguments()
    paragraphs = [
        "Under each statement is its formal claim, in [this notation](reading-a-claim.md). "
        "Each topic ends with the definitions that its claims name. "
        "The [ledger](ledger.md) says what is known of each statement."
    ]
    for topic, group in groupby(pacspec.catalogue.values(), _topic):
        members = list(group)
        paragraphs += [f"## {topic}", _opening(import_module(f"pacspec.{topic}"))]
        paragraphs += [paragraph for each in members for paragraph in _statement(each, proofs)]
        paragraphs += _definitions(topic, members)
    notation = [
        [f"`{name}`", _in_a_cell(x.latex), _text(x.meaning)] for name, x in GLOSSARY.items()
    ]
    return _page(
        "Statements", *paragraphs, "## Notation", _table(["name", "symbol", "means"], notation)
    )


def misstatements():
    paragraphs = ["False forms, printed or merely tempting. A test runs each counterexample."]
    for each in pacspec.misstatements.values():
        paragraphs += [f"## {each.name}", f"**False:** {_text(each.guarantee)}"]
        paragraphs += map(_text, each.remarks)
        paragraphs.append(f"Corrected by {_link(each.correction)}. Source: {_text(each.credit)}.")
    return _page("Misstatements", *paragraphs)


def _call(function):
    return f"{function.__name__}({', '.join(inspect.signature(function).parameters)})"


def _trusted(module):
    schemas = [each for each in vars(module).values() if hasattr(each, "__wrapped__")]
    own = [each for each in schemas if each.__module__ == module.__name__]
    return _table(["name", "says"], [[f"`{_call(each)}`", _opening(each)] for each in own])


def axioms_page():
    return _page(
        "Axioms",
        "All that a proof may cite without proof, beside [the rules](logic.md#what-is-trusted).",
        *["## Real numbers, sums and maxima", _trusted(axioms)],
        *["## Expectation", _trusted(expectation)],
        *["## Definitions", _trusted(definitions)],
    )


def _offered(module):
    for name, each in vars(module).items():
        if name in module.__all__ and hasattr(each, "write"):
            yield [f"`{name}`", "lemma", _opening(each.write)]
        elif name in module.__all__:
            yield [f"`{_call(each)}`", "function", _opening(each)]


def library():
    paragraphs = [
        "What `pacspec.logic.library` offers a proof; import as `from pacspec.logic.library.chance "
        "import averaging`. Cite a lemma by `p.use(lemma, ...)`; call a "
        "function. `print(verify(lemma))` shows a lemma's symbols and premises."
    ]
    for module in library_modules():
        paragraphs += [f"## {module.__name__.rpartition('.')[2]}", _opening(module)]
        paragraphs.append(_table(["name", "is a", "says"], _offered(module)))
    return _page("Library of lemmas", *paragraphs)


GENERATED = {
    "statements": statements,
    "misstatements": misstatements,
    "axioms": axioms_page,
    "library": library,
}


def _without_figures(row):
    """Measured figures are left out, as they may vary with the machine and with Hypothesis."""

    def plain(cell):
        is_figure = cell.removeprefix("not run: ").startswith(("measured", "simulated"))
        return re.sub(r" \(.*" if is_figure else r"worst ratio [^;]*; ", "", cell)

    return list(dict.fromkeys(map(plain, row.guarantee)))


def shipped(rows):
    """The ledger that the wheel carries: what passed, a statement to a line."""

    def line(row):
        evidence = [fields(x) for x in _without_figures(row) if not x.startswith("not run")]
        return f"{json.dumps(row.name)}: {json.dumps(evidence, ensure_ascii=False)}"

    return "{\n" + ",\n".join(map(line, rows)) + "\n}\n"


def ledger(rows):
    table = [
        [
            f"`{row.name}`",
            "<br>".join(_text(with_step_on_paper(row.name, x)) for x in _without_figures(row)),
            " ".join(sorted(row.formula)),
        ]
        for row in rows
    ]
    return _page(
        "Ledger",
        "The evidence for each statement, from a run of `make test`; `pytest --ledger` also prints "
        "the measured figures. "
        "[Verification](verification.md#the-ledger) explains the words. "
        "Each proof says which distributions and classes it covers. The step from finite ones to "
        "any is [a rule argued on paper](transfer.md). A row that needs another step on paper "
        "names it.",
        _table(["statement", "guarantee", "formula"], table),
    )


def chapters(statements):
    """Each chapter's statements, in the order of its topics."""
    return {
        title: [each for topic in topics for each in statements if _topic(each) == topic]
        for title, topics in CHAPTERS.items()
    }


def _in_brief(statement):
    formula = _in_a_cell(statement.latex()) if isinstance(statement, pacspec.Bound) else ""
    return "<br>".join(filter(None, [_link(statement), formula, _text(statement.guarantee)]))


def _strongest(evidence):
    """Only a proof's scope is shown, since that of a test is a detail of the test."""
    if not evidence:
        return "none is recorded"
    if (kind := evidence[0].kind) in PROOF_KINDS:
        return _text(evidence[0])
    return kind if kind in ("cited", "assumed", "measured") else f"not proved; tested ({kind})"


def _algorithms(statement):
    return ", ".join(
        f"`{name}`"
        for name, patterns in ALGORITHMS.items()
        if any(fnmatchcase(statement.name, each) for each in patterns)
    )


def course(evidence):
    """`evidence` is the shipped ledger, as JSON reads it."""

    def row(each):
        strongest = _strongest(evidence_from(evidence.get(each.name, []), each.on_paper))
        return [_text(each.known_as), _in_brief(each), strongest, _algorithms(each)]

    def apart(role):
        chosen = [x for members in found.values() for x in members if x.role == role]
        return _table(["statement", "evidence"], [row(each)[1:3] for each in chosen])

    found = chapters(pacspec.catalogue.values())
    paragraphs = [
        "The results of a first course in learning theory, by chapter. A statement here is a "
        'summary, in which "this" means the formula. Its link leads to the premises and the '
        "formal claim, and `pacspec list WORD` finds it by its usual name. The algorithms are "
        "names in `pacimpl`.",
        "Each row has its strongest evidence from the [ledger](ledger.md), in the words that "
        "[Verification](verification.md#the-ledger) explains. A proof says which distributions and "
        "classes it covers, unless the claim has neither. The step from finite ones to any is "
        "[a rule argued on paper](transfer.md), which no solver checks.",
    ]
    for title, members in found.items():
        results = [row(each) for each in members if each.role == "result"]
        heads = ["usual name", "statement", "evidence", "algorithm"]
        paragraphs += [f"## {title}", _table(heads, results)]
    return _page(
        "The course",
        *paragraphs,
        *["## Steps", "These serve to prove or to apply the results above.", apart("step")],
        *["## Experiments", "These are observed in runs, and are not theorems."],
        apart("experiment"),
    )


def from_the_run(rows):
    """The text of each file that needs the outcomes of a full run."""
    recorded = shipped(rows)
    return {
        LEDGER: recorded,
        FOLDER / "ledger.md": ledger(rows),
        FOLDER / "course.md": course(json.loads(recorded)),
    }
