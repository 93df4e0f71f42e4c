"""The methods that bound an error rate. In each, `derive` turns counts into a `Derivation`.

`derive` is a pure function of `delta`, the share of one candidate, and of the counts, all by name.
A count arrives as it is annotated: an `int` of at least 0, a `Fraction`, or a `tuple[int, ...]`.
It raises a `PacspecError` for counts that its method cannot produce, since a file may hold any.
"""

import reprlib
import typing
from collections.abc import Iterable, Mapping
from fractions import Fraction
from importlib import import_module
from typing import Any

from pacimpl.certificates.budget import whole
from pacimpl.certificates.types import Method
from pacspec import ArgumentError, TooLargeError, UnknownNameError
from pacspec.core.numerics.exact import fraction

_MAX_EXAMPLES = 10**10
KINDS = {name: import_module(f"{__name__}.{name}").derive for name in typing.get_args(Method)}


def checked_counts(method: str, counts: Mapping[str, Any]) -> dict[str, Any]:
    """The counts that the method names, in its order and of its types."""
    if not isinstance(method, str) or method not in KINDS:
        known = ", ".join(KINDS)
        raise UnknownNameError(
            f"There is no method {reprlib.repr(method)}. The methods are {known}."
        )
    types = typing.get_type_hints(KINDS[method])
    names = [name for name in types if name not in ("delta", "return")]
    if not isinstance(counts, Mapping) or set(counts) != set(names):
        given = list(counts) if isinstance(counts, Mapping) else type(counts).__name__
        raise ArgumentError(
            f"The method {method} needs the counts {', '.join(names)}, but it was given "
            f"{reprlib.repr(given)}."
        )
    exact = {name: _READERS[types[name]](name, counts[name]) for name in names}
    if exact["n"] > _MAX_EXAMPLES:
        raise TooLargeError(f"n is past the limit of {_MAX_EXAMPLES:,} examples for a certificate.")
    return exact


def _wholes(name: str, values: object) -> tuple[int, ...]:
    if not isinstance(values, Iterable):
        raise ArgumentError(f"{name} must be a list of counts, but it is {reprlib.repr(values)}.")
    return tuple(whole(name, each) for each in values)


_READERS: dict[Any, Any] = {int: whole, Fraction: fraction, tuple[int, ...]: _wholes}
