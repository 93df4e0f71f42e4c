"""Each number in the source of a proved formula is changed in turn, and the proofs must object."""

import ast
import inspect
from contextlib import contextmanager
from copy import deepcopy
from fractions import Fraction
from itertools import islice, product

import pytest
import sympy

from pacspec import PacspecError
from pacspec.logic.language import scope
from proofs_tests.discovery import arguments
from proofs_tests.engine.arguments import BOUNDS, is_admitted, range_of

ARGUMENTS = arguments()
PROVED = [each for each in BOUNDS if any(x.statement is each for x in ARGUMENTS)]

SURVIVORS = {
    "rademacher.centred_loss_bound": {"2 to 1 in centred_loss_bound": "a larger c serves too"},
    "vc.deviation": {"2 to 1 in deviation": "the proof needs the growth at n alone, not at 2n"},
}
"""Why the proofs still accept a tighter formula."""


def _term(bound):
    return bound.term(**{name: sympy.Symbol(name) for name in bound.arguments})


TERMS = {each: _term(each) for each in PROVED}


def _functions(bound):
    """Its definition, and the helpers of its topic that this names."""
    found = [bound._definition]
    for each in found:
        named = map(each.__globals__.get, each.__code__.co_names)
        found += [x for x in named if inspect.isfunction(x) and x.__module__ == each.__module__]
    return dict.fromkeys(found)


def _mutants(function):
    """The code with one number made larger or smaller, and what was changed."""
    (tree,) = ast.parse(inspect.getsource(function)).body
    tree.decorator_list = []
    for at, node in enumerate(ast.walk(tree)):
        if isinstance(node, ast.Constant) and type(node.value) is int:
            for new in (node.value - 1, node.value + 1):
                changed = deepcopy(tree)
                next(islice(ast.walk(changed), at, None)).value = new
                module = compile(ast.Module([changed], []), "<mutant>", "exec")
                code = next(x for x in module.co_consts if getattr(x, "co_name", "") == tree.name)
                yield code, (function.__name__, at, node.value, new)


@contextmanager
def _running(function, code):
    def forget():
        scope.expression.cache_clear()
        scope.stated.cache_clear()
        for each in ARGUMENTS:  # A topic's lemma may speak of the formula.
            if each.write.__module__.startswith("proofs_tests"):
                vars(each).pop("checked", None)

    original, function.__code__ = function.__code__, code
    forget()
    try:
        yield
    finally:
        function.__code__ = original
        forget()


def _points(bound):
    whole, real = (3, 40, 1000), (Fraction(1, 200), Fraction(1, 10), Fraction(3))
    choices = [whole if range_of(bound, name).whole else real for name in bound.arguments]
    points = [dict(zip(bound.arguments, each, strict=True)) for each in product(*choices)]
    admitted = [each for each in points if is_admitted(bound, each)]
    return admitted[:: len(admitted) // 6 + 1]


def _is_tighter(bound, old, new):
    """Whether it claims more at some point. A formula that only claims less is still true."""
    for point in _points(bound):
        before, after = (each.subs(point).evalf(20) for each in (old, new))
        if after.is_real and abs(after - before) > 1e-15 * abs(before):
            is_two_sided = bound.kind.startswith(("exact", "quantity"))
            if is_two_sided or (after > before) == scope._is_from_below(bound):
                return True
    return False


def _is_accepted(bound):
    try:
        return all(each.attempt() for each in ARGUMENTS if each.statement is bound)
    except PacspecError:
        return False


def _are_all_accepted(bound):
    """A bound that is written through this one changes with it, so its proof has a say too."""
    changed = (each for each in PROVED if each is not bound and _term(each) != TERMS[each])
    return _is_accepted(bound) and all(map(_is_accepted, changed))


def outcomes(bound):
    """For each number that can make the bound tighter, whether the proofs accept it so."""
    old, found = TERMS[bound], {}
    for function in _functions(bound):
        for code, (name, at, value, new) in _mutants(function):
            with _running(function, code):
                try:
                    is_tighter = _is_tighter(bound, old, _term(bound))
                except (PacspecError, ZeroDivisionError, ValueError):  # It has no value.
                    continue
                if is_tighter and (name, at) not in found:
                    found[name, at] = f"{value} to {new} in {name}", _are_all_accepted(bound)
    return [*found.values()]


@pytest.mark.deep
@pytest.mark.parametrize("bound", PROVED, ids=lambda each: each.name)
def test_the_proofs_reject_a_tighter_constant(bound, record_property):
    found = outcomes(bound)
    survivors = [change for change, is_accepted in found if is_accepted]
    record_property("rejected", [not is_accepted for _, is_accepted in found])
    assert survivors == [*SURVIVORS.get(bound.name, {})]


@pytest.mark.deep
def test_a_changed_constant_reaches_the_proof():
    bound = next(each for each in PROVED if each.name == "finite_class.deviation")
    assert _is_accepted(bound)
    assert outcomes(bound) == [("2 to 3 in deviation", False), ("2 to 1 in deviation", False)]
