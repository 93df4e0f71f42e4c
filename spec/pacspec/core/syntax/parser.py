"""Users' formulas and numbers. Text is parsed, never executed, and never simplified.

Python's parser makes the tree, and only the nodes of arithmetic are translated.
"""

import ast
import re
import reprlib
import unicodedata
from collections.abc import Callable
from decimal import Decimal, InvalidOperation
from functools import partial
from itertools import groupby
from typing import TypeAlias

import sympy
from flint import arb, fmpq

from pacspec.core.errors import ArgumentError, FormulaError, TooLargeError, UndefinedError
from pacspec.core.evaluation.arithmetic import apply, evaluate
from pacspec.core.expressions import Expression, from_rational
from pacspec.core.numerics.exact import MAX_BITS, rational, too_large
from pacspec.core.numerics.precision import working_precision
from pacspec.core.special import Special
from pacspec.core.syntax import functions

Named: TypeAlias = Callable[[str, dict[str, Expression]], Expression]
"""The term that a dotted name stands for, given the arguments that were typed by keyword."""

_MAX_LENGTH = 2000
_MAX_DEPTH = 60
_SHORT_BITS = 64
_SHORT_PRECISION = 512

_OPERATORS: dict[type, Callable[..., Expression]] = {
    ast.Add: functions.add,
    ast.Sub: functions.subtract,
    ast.Mult: functions.multiply,
    ast.Div: functions.divide,
    ast.Pow: functions.power,
}
_CONSTANTS = {"e": sympy.E, "E": sympy.E, "pi": sympy.pi, "π": sympy.pi}
_GREEK = {"ε": "epsilon", "ϵ": "epsilon", "δ": "delta", "λ": "lambda"}
_TYPOGRAPHY = str.maketrans({"^": "**", "−": "-", "×": "*", "·": "*"})


def plain_name(name: str) -> str:
    """A variable's name, with ε, δ and λ spelt out."""
    return _GREEK.get(name, name)


def read_term(formula: object, named: Named | None = None) -> Expression:
    """Text or a sympy expression, as an unevaluated term in plain symbols and exact numbers."""
    if isinstance(formula, str):
        return parse_term(formula, named)
    if not isinstance(formula, sympy.Expr):
        kind = type(formula).__name__
        raise ArgumentError(f"A formula must be text or a sympy expression, not {kind}.")
    try:
        term = _rebuild(formula, _MAX_DEPTH)
        if len(formula.free_symbols) > len(term.free_symbols):
            raise FormulaError("two different symbols in it have the same name")
        return _checked_indices(term)
    except FormulaError as error:
        raise _unreadable("this expression", str(error)) from None


def parse_term(text: str, named: Named | None = None) -> Expression:
    """The unevaluated sympy expression that a formula spells."""
    if len(text) > _MAX_LENGTH:
        raise TooLargeError(f"A formula is longer than the limit of {_MAX_LENGTH:,} characters.")
    try:
        source = _as_python(text, signs="=" if named else "")
        try:
            tree = ast.parse(source, mode="eval").body
        except (SyntaxError, RecursionError, MemoryError):
            raise FormulaError("check its brackets, and write each product with *") from None
        return _checked_indices(_translate(tree, source, _MAX_DEPTH, named))
    except FormulaError as error:
        raise _unreadable(repr(text[:120]), str(error)) from None
    except UndefinedError as error:
        raise UndefinedError(f"{reprlib.repr(text)} has no value: {error}.") from None


def parse_constant(name: str, text: str) -> fmpq | Expression:
    """The number that text spells: a rational if it is plainly one, and otherwise its term."""
    if "%" in text or re.search(r"^[\d.]+,[\d,.]+$", text):
        raise FormulaError(
            f"{name} is {reprlib.repr(text)}. Write a plain number with a decimal point, "
            "such as 0.05 or 10000."
        )
    if (term := parse_term(text)).free_symbols:
        raise FormulaError(
            f"{name} must be a number, such as 0.05, 1/20 or 3**10, but it is {reprlib.repr(text)}."
        )

    def exactly(part: Expression) -> fmpq | None:
        # Most numbers are short. A long one is built step by step, to stop at the first bad step.
        with working_precision(_SHORT_PRECISION):
            value = evaluate(part, {})
        if isinstance(value, arb) and part.args and _may_be_rational(part):
            parts = []
            for each in map(exactly, part.args):
                if each is None:
                    return None
                parts.append(each)
            with working_precision(MAX_BITS // 16):
                value = apply(part.func, *parts)
        return rational(name, value) if isinstance(value, fmpq) else None

    return term if (value := exactly(term)) is None else value


def parse_number(name: str, text: str) -> fmpq:
    """The exact rational that text such as `3**10000`, `1/20` or `1e-400` spells."""
    if isinstance(value := parse_constant(name, text), fmpq):
        return value
    raise FormulaError(
        f"{name} must be a rational number, such as 0.05, 1/20 or 3**10, "
        f"but it is {reprlib.repr(text)}."
    )


def _may_be_rational(term: Expression) -> bool:
    if isinstance(term, Special):
        return bool(term.gives_count)
    return not isinstance(term, sympy.Sum | sympy.log | sympy.exp)


def _unreadable(subject: str, cause: str) -> FormulaError:
    return FormulaError(f"Cannot read {subject}: {cause}{'' if cause[-1] == '?' else '.'}")


def _as_python(text: str, signs: str) -> str:
    """The text as Python would write it. Left to itself, Python reads eˣ as the name ex."""
    pieces = []
    for form, run in groupby(text, lambda c: unicodedata.decomposition(c).partition(" ")[0]):
        typed = "".join(run)
        plain = unicodedata.normalize("NFKC", typed)
        if form == "<sub>":
            raise FormulaError(f"write the subscript {typed!r} on the line, as in x_1 or log2")
        if form == "<super>" and re.search(r"[^\W\d]\w|\w[^\W\d]", plain):
            raise FormulaError(f"write the power {typed!r} with ** and *")
        pieces.append(f"**({plain})\0" if form == "<super>" else typed.replace("\0", "?"))
    source = " ".join("".join(pieces).translate(_TYPOGRAPHY).split())
    if re.search(r"\0 ?\*\*", source):
        raise FormulaError("a power of a superscript needs brackets")
    source = re.sub(r"\blambda\b", "λ", source.replace("\0", ""))
    # Python would skip a comment, and would warn about strings and about "1if".
    keyword = r"(?:(?<=\d)|(?<=\d\.))(if|in|is|or|and|not|for|else)"
    if stray := re.search(rf"[^\w .,+*/(){signs}-]|{keyword}", source):
        hint = "; write factorial(n)" if stray.group() == "!" else ""
        raise FormulaError(f"{stray.group()!r} has no meaning in a formula{hint}")
    return source


def _translate(node: ast.expr, source: str, depth: int, named: Named | None) -> Expression:
    _check_depth(depth)
    inner = partial(_translate, source=source, depth=depth - 1, named=named)
    typed = ast.get_source_segment(source, node) or ""
    match node:
        case ast.Constant(value=int() | float()) if not isinstance(node.value, bool):
            return _literal(typed)
        case ast.Name(id=name):
            return _CONSTANTS.get(name) or sympy.Symbol(plain_name(name))
        case ast.UnaryOp(op=ast.UAdd(), operand=operand):
            return inner(operand)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            term = functions.negate(inner(operand))
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
            term = _OPERATORS[type(op)](inner(left), inner(right))
        case ast.Call(ast.Name("sum" | "Sum"), [first, ast.Tuple(elts=limits)], []):
            term = functions.applied("sum", [*map(inner, [first, *limits])])
        case ast.Call(ast.Name(name), arguments, []):
            term = functions.applied(name, [*map(inner, arguments)])
        case ast.Attribute(value=ast.Name()) if named:
            return named(ast.unparse(node), {})
        case ast.Call(ast.Attribute(value=ast.Name()) as dotted, arguments, keywords) if named:
            values = {plain_name(each.arg or ""): inner(each.value) for each in keywords}
            if arguments or len(values) < len(keywords) or "" in values:
                raise FormulaError(f"{ast.unparse(dotted)} takes each argument once, by name")
            return named(ast.unparse(dotted), values)
        case _:
            raise FormulaError(f"{typed[:60]!r} is not arithmetic")
    return term if term.free_symbols else _constant(term, typed)


def _rebuild(term: Expression, depth: int) -> Expression:
    _check_depth(depth)
    if term.is_Symbol:
        return sympy.Symbol(plain_name(term.name))
    if term.is_Float:  # A float means its shortest decimal here too.
        is_double = sympy.Float(float(term)) == term
        return _literal(repr(float(term)) if is_double else str(term))
    if term.is_Rational or term in _CONSTANTS.values():
        return term
    if term.func is sympy.Sum:
        *inner, limits = term.args
        operands = [sympy.Sum(*inner) if inner[1:] else inner[0], *limits]
    elif not (operands := term.args):
        raise FormulaError(f"{term} is not a real number")
    parts = [_rebuild(each, depth - 1) for each in operands]
    if isinstance(term, Special | sympy.Add | sympy.Mul | sympy.Pow):
        return term.func(*parts, evaluate=False)
    return functions.applied(term.func.__name__, parts)


def _check_depth(depth: int) -> None:
    if depth == 0:
        raise TooLargeError(f"A formula nests more than the limit of {_MAX_DEPTH} operations.")


def _checked_indices(term: Expression) -> Expression:
    for total in term.atoms(sympy.Sum):
        if clash := term.free_symbols.intersection(total.variables):
            raise FormulaError(f"{clash.pop()} is both the index of a sum and a variable")
    return term


def _literal(typed: str) -> Expression:
    """A literal is read from its digits, since Python's own value of 1e-400 is 0."""
    try:
        value = rational(typed[:60], Decimal(typed))
    except InvalidOperation:
        raise FormulaError(f"{typed[:60]!r} is not a decimal number of a usable size") from None
    return from_rational(value)


def _constant(term: Expression, typed: str) -> Expression:
    """Refuse a constant past the size limit, and fold one that is a short rational, like 1/2."""
    with working_precision(128):
        value = evaluate(term, {})
        size, limit = abs(arb(value)), arb(2) ** MAX_BITS
        if size > limit or (size != 0 and size < 1 / limit):
            raise too_large(typed[:60])
    if isinstance(value, fmpq) and value.height_bits() <= _SHORT_BITS:
        return from_rational(value)
    return term
