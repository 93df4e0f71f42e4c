"""Functions that come by the kernel's rules of definition. A new one needs no trusted line."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any, TypedDict, Unpack
from weakref import WeakKeyDictionary

from flint import fmpq

from pacspec.core import special
from pacspec.core.evaluation import arithmetic
from pacspec.logic.kernel.definitions import Definition, Recursion, Supremum
from pacspec.logic.kernel.terms import Operand, Sort, Term, lift, symbol
from pacspec.logic.kernel.words import indicator, when
from pacspec.logic.language.notation import Function
from pacspec.logic.language.notions import Application, recording
from pacspec.logic.language.slips import stating

MEANINGS: WeakKeyDictionary[Definition, str] = WeakKeyDictionary()
"""What each defined function is, in words."""
WRITTEN_WITH: WeakKeyDictionary[Definition, list[Application]] = WeakKeyDictionary()
"""The notions that a supremum's condition applies."""


class _Options(TypedDict, total=False):
    domain: Callable[..., Sequence[Term]]
    compute: Callable[..., object]


def by_recursion(
    name: str,
    start: Callable[..., Operand],
    step: Callable[..., Operand],
    *,
    real: Sequence[str] = (),
    sort: Sort = "real",
    meaning: str = "",
    **options: Unpack[_Options],
) -> Recursion:
    """Define f(0, ...) as `start(...)`, and f(n + 1, ...) as `step(previous, n, ...)`.

    `previous` is f(n, .), or the number f(n) if there is no other parameter. Parameters are whole
    unless they are named in `real`. `meaning` is shown with its equations. `options` are the
    `domain` and `compute` of a definition; a `compute` from outside this package is never called.
    """
    parameters, previous = _parameters(step, real), symbol("previous", sort)
    with stating():
        at_zero, at_next = lift(start(*parameters[1:])), lift(step(previous, *parameters))
    made = Recursion(
        name=name, parameters=parameters, start=at_zero, step=at_next, previous=previous, **options
    )
    MEANINGS[made] = meaning
    return made


def by_supremum(
    name: str,
    condition: Function,
    *,
    real: Sequence[str] = (),
    meaning: str = "",
    **options: Unpack[_Options],
) -> Supremum:
    """Define f(...) as the supremum of the p in [0, 1] with `condition(p, ...)`."""
    parameters, p = _parameters(condition, real), symbol("p")
    applications: list[Application] = []
    with stating(), recording(applications):
        body = condition(p, *parameters)
    made = Supremum(name=name, parameters=parameters, p=p, condition=body, **options)
    MEANINGS[made], WRITTEN_WITH[made] = meaning, applications
    return made


def _parameters(function: Callable[..., Operand], real: Sequence[str]) -> tuple[Term, ...]:
    _, *names = inspect.signature(function).parameters
    return tuple(symbol(each, "real" if each in real else "whole") for each in names)


def _are_counts(a: Term, b: Term, *_: Term) -> list[Term]:
    return [(a >= 0) & (b >= 0)]


def _computed_tail(n: fmpq, k: fmpq, p: Any) -> Any:
    ways = [arithmetic.apply(special.binomial, n, fmpq(i)) for i in range(int(min(k, n)) + 1)]
    return sum((each * p**i * (1 - p) ** (int(n) - i) for i, each in enumerate(ways)), fmpq(0))


CHOOSE = by_recursion(
    "choose",
    lambda n: 1,
    lambda previous, k, n: previous(n) * (n - k) / (k + 1),
    meaning="The binomial coefficient: the number of ways to choose k of n things.",
    domain=_are_counts,
    compute=lambda k, n: arithmetic.apply(special.binomial, n, k),
)
SUBSETS = by_recursion(
    "subsets",
    lambda k: indicator(k >= 0),
    lambda previous, n, k: previous(k) + when(k >= 1, previous(k - 1), 0),
    meaning="The number of subsets of n points that have at most k members.",
    sort="whole",
    domain=_are_counts,
    compute=lambda n, k: arithmetic.apply(special.binomial_sum, k, n),
)
TAIL = by_recursion(
    "tail",
    lambda k, p: indicator(k >= 0),
    lambda previous, n, k, p: (1 - p) * previous(k, p) + p * when(k >= 1, previous(k - 1, p), 0),
    meaning="The chance of at most k successes in n trials, each of chance p.",
    real=["p"],
    domain=_are_counts,
    compute=_computed_tail,
)
factorial = by_recursion(
    "factorial",
    lambda: 1,
    lambda previous, n: (n + 1) * previous,
    meaning="The product of the numbers from 1 to n.",
    sort="whole",
    domain=lambda n: [n >= 0],
    compute=lambda n: arithmetic.apply(special.factorial, n),
)


def binomial(n: Operand, k: Operand) -> Term:
    """C(n, k) = n (n - 1) ... (n - k + 1)/k!."""
    return CHOOSE(k, n)


def subsets(k: Operand, n: Operand) -> Term:
    """Phi(k, n): the number of subsets of n points with at most k members, by Pascal's rule."""
    return SUBSETS(n, k)


def tail(k: Operand, n: Operand, p: Operand) -> Term:
    """Pr(Binomial(n, p) <= k), by Pascal's rule."""
    return TAIL(n, k, p)


upper_limit = by_supremum(
    "U",
    lambda p, k, n, delta: tail(k, n, p) >= delta,
    meaning="The Clopper-Pearson upper limit on a rate, from k events in n trials.",
    real=["delta"],
    domain=lambda k, n, delta: [(k >= 0) & (k <= n) & (delta > 0) & (delta < 1)],
    compute=lambda *arguments: arithmetic.apply(special.TailInverse, *arguments),
)
"""U(k, n, delta): the Clopper-Pearson limit."""
