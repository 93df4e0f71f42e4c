"""A statement as a LaTeX theorem: its formal claim where it has one, and otherwise its words."""

import re
from collections.abc import Iterator, Mapping

from pacspec.core.notation import GLOSSARY
from pacspec.core.statements.bound import Bound
from pacspec.core.statements.statement import Statement
from pacspec.core.syntax.latex import latex_prose, latex_words
from pacspec.logic.kernel.terms import Term
from pacspec.logic.language.coverage import coverage
from pacspec.logic.language.definitions import printed_definitions
from pacspec.logic.language.naming import has_points
from pacspec.logic.language.printing import Printer
from pacspec.logic.language.scope import stated
from pacspec.logic.language.styles import Style, typeset_width
from pacspec.logic.language.term_printer import AND, QUANTIFIER, Names

_LINE = 70
"""About as many characters of mathematics as fit across a slide."""
_DISPLAY = 55
"""Fewer go in a display, which cannot be broken if they turn out wider."""
_ROWS = 13
"""About as many lines of LaTeX as fit down a slide."""
_NOT_PROVED = {
    "derived": "Proved in pacspec only from statements that it does not prove ({}).",
    "partial": "Proved in pacspec only in part ({}).",
    "measured": "Not a theorem: it is only observed in experiments.",
    "cited": "Not proved in pacspec: it rests on its source.",
    "assumed": "Not proved in pacspec: it is assumed.",
}


def theorem(statement: Statement, names: Mapping[str, str]) -> str:
    """The environment. `names` has LaTeX for symbols, in place of the glossary's."""
    title = latex_words(statement.known_as or statement.credit)
    environment = "definition" if statement.kind == "definition" else "theorem"
    opening = rf"\begin{{{environment}}}" + (f"[{{{title}}}]" if title else "")
    body, notes = _claim(statement, names) if statement.claim else ([*_words(statement, names)], [])
    notes += _caveats(statement)
    if statement.known_as and statement.credit:
        notes.append(f"Source: {latex_words(statement.credit)}.")
    size, of_notes = _sizes(body, notes)
    lines = [opening, rf"\raggedright{size}", *body]
    if notes:
        lines += ["", rf"{of_notes}\upshape", *notes]
    return "\n".join([*lines, rf"\end{{{environment}}}"])


def _caveats(statement: Statement) -> Iterator[str]:
    """What a reader who sees the word "theorem" would wrongly take to be proved."""
    if statement.kind in ("definition", "misstatement"):
        return
    if not statement.evidence:
        yield "No proof is recorded in pacspec."
        return
    strongest = statement.evidence[0]
    if strongest.kind != "proved":
        said = _NOT_PROVED.get(strongest.kind, "Not proved in pacspec, only tested.")
        yield latex_words(said.format(strongest.scope))
    if strongest.on_paper:
        yield f"Argued on paper, and not machine-checked: {latex_words(strongest.on_paper)}."


def _sizes(body: list[str], notes: list[str]) -> tuple[str, str]:
    """The sizes of type for the claim and for its notes: smaller where a slide would overflow."""
    rows = sum(1 + typeset_width(each) // _LINE for each in body) + len(" ".join(notes)) // 100
    if rows <= _ROWS:
        return "", r"\footnotesize"
    return (r"\footnotesize", r"\scriptsize") if rows <= 1.5 * _ROWS else (r"\scriptsize", r"\tiny")


def _words(statement: Statement, names: Mapping[str, str]) -> Iterator[str]:
    arguments = getattr(statement, "arguments", ())
    symbols = {x: GLOSSARY[x].latex for x in arguments if x in GLOSSARY} | dict(names)
    needs = [
        latex_prose(each.text, symbols) if each.condition is None else each.latex(names)
        for each in statement.premises
    ]
    if needs:
        yield f"Suppose that {'; '.join(needs)}."
    verdict = "False: " if statement.kind == "misstatement" else ""
    yield verdict + latex_prose(statement.guarantee, symbols)
    if isinstance(statement, Bound):
        yield rf"\[ {statement.latex({k: v for k, v in names.items() if k in arguments})} \]"


def _claim(statement: Statement, names: Mapping[str, str]) -> tuple[list[str], list[str]]:
    """The claim's lines, and the notes under it."""
    scope = stated(statement)
    printer = Printer(scope, Style(True, _symbols(statement, names)), is_claim=True)
    layout, lines = printer.layout(), []
    if layout.covered:
        lines.append(f"Take {', and '.join(layout.covered)}.")
    if layout.symbols:
        lines.append(f"Take any {'; '.join(layout.symbols)}.")
    lines += _introduced("Let", layout.abbreviations)
    lines += _introduced("Suppose that", layout.premises)
    lines += _conclusion(printer, scope.goal)
    named = printed_definitions(printer.used, printer.style)[: len(printer.used)]
    notes = [
        f"${each.heading}$: {latex_prose(_summary(each.meaning), printer.style.names)}"
        for each in named
        if each.meaning
    ]
    if has_points(scope):
        notes.append(r"The draws $z_0, z_1, \dots$ are independent.")
    if conditions := coverage(scope).conditions:
        notes.append(f"It is assumed that {latex_words('; '.join(conditions))}.")
    return lines, notes


def _introduced(words: str, formulas: list[str]) -> list[str]:
    """A few short formulas in a sentence, or else one to a line."""
    formulas = [rf"\displaystyle {x}" if r"\frac" in x else x for x in formulas]
    if sum(map(typeset_width, formulas)) <= _LINE:
        return [f"{words} {' and '.join(f'${x}$' for x in formulas)}."] if formulas else []
    items = [rf"\item ${_breakable(each)}$" for each in formulas]
    return [words, r"\begin{itemize}", *items, r"\end{itemize}"]


def _breakable(formula: str) -> str:
    """A long formula may also be broken after a comma, or between two factors."""
    if typeset_width(formula) <= _LINE:
        return formula
    return re.sub(r"(?<!\\), |\)\\,", r"\g<0>\\allowbreak ", formula)


def _conclusion(printer: Printer, term: Term) -> Iterator[str]:
    """The outer layers in words, so that the display holds only the inequality."""
    words, taken = ["Then"], Names()
    while not printer.has_name(term):
        if (sure := printer.as_confidence(term, taken)) and not sure.over:
            words.append(f"with probability at least ${sure.confidence}$,")
            term, taken = sure.event, sure.taken
        elif term.op == "all":
            heading, term, taken = printer.opened(term, taken)
            words.append(f"for all ${heading}$,")
        elif printer.is_implication(term):
            words.append(f"if ${printer.text(term.args[0].args[0], taken)}$, then")
            term = term.args[1]
        else:
            break
    yield " ".join(words)
    parts = printer.conjuncts(term)
    lines = [printer.text(each, taken, AND if parts[1:] else QUANTIFIER) for each in parts]
    if len(lines) == 1 and typeset_width(lines[0]) <= _DISPLAY:
        yield rf"\[ {lines[0]}. \]"
    else:  # TeX breaks a long formula only outside a display.
        centred = " and\\\\\n".join(rf"$\displaystyle {_breakable(each)}$" for each in lines)
        yield from [r"\begin{center}", f"{centred}.", r"\end{center}"]


def _symbols(statement: Statement, names: Mapping[str, str]) -> dict[str, str]:
    """The glossary's symbol for each argument, unless the claim has another use for it."""
    scope = stated(statement)
    layout = Printer(scope, Style(True, names), is_claim=True).layout()
    plain, chosen = " ".join([*layout.preamble(), layout.conclusion]), dict(names)
    for name in getattr(statement, "arguments", ()):
        if name in names or name not in GLOSSARY or name not in scope.symbols:
            continue
        usual = "|H|" if scope.symbols[name] is scope.declared_class else GLOSSARY[name].latex
        is_used = re.search(rf"(?<![\\A-Za-z]){re.escape(usual)}(?![A-Za-z])", plain)
        if not is_used and usual not in chosen.values():
            chosen[name] = usual
    return chosen


def _summary(text: str) -> str:
    """Its first sentence."""
    return re.split(r"(?<=[a-z)]\.) ", text)[0]
