"""Certificates as JSON text: exact numbers, bounded sizes, and how two are compared."""

import json
import math
import os
import re
import reprlib
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice, takewhile
from pathlib import Path
from typing import Annotated, Any, TypeVar

from flint import fmpq, fmpz
from pydantic import BaseModel, Field, PlainValidator, ValidationError

from pacspec import PacspecError, TooLargeError
from pacspec.core.errors import quoted
from pacspec.core.numerics.exact import as_fraction, rational

__all__ = ["RejectedCertificateError", "UnreadableCertificateError"]

FORMAT = "pacspec certificate"
VERSION = 3
"""Raise it when a stored field changes, or any text that `pacimpl` puts in a certificate.

The text of a file of a lower version is then shown, and not compared. Nothing need be done when a
premise of a statement or a method is reworded, or when the ledger changes.
"""
MAX_CLAIMS = 5000
_MAX_DIGITS = 100_000
MAX_BYTES = 2**24
_DIGITS = f"[0-9]{{0,{_MAX_DIGITS - 1}}}"
_RATIO = re.compile(f"-?[0-9]{_DIGITS}(/[1-9]{_DIGITS})?")


class UnreadableCertificateError(PacspecError, ValueError):
    """The text is not a certificate that this release can read."""


class RejectedCertificateError(PacspecError, ValueError):
    """What a certificate claims does not follow from its counts."""


def stored(value: Any) -> Any:
    """A JSON number where every reader keeps it exactly, and otherwise text such as "1/60"."""
    if isinstance(value, dict):
        return {name: stored(each) for name, each in value.items()}
    if isinstance(value, tuple | list):
        return list(map(stored, value))
    exact = rational("A count", value)
    if abs(exact) < 2**53:
        if exact.q == 1:
            return int(exact.p)
        if rational("A count", near := float(as_fraction(exact))) == exact:
            return near
    if not _RATIO.fullmatch(text := str(exact)):
        raise TooLargeError(f"A stored number has a limit of {_MAX_DIGITS:,} digits.")
    return text


def _number(value: object) -> fmpq:
    if isinstance(value, str) and _RATIO.fullmatch(value):
        return fmpq(*map(fmpz, value.split("/")))
    if isinstance(value, Decimal) and max(abs(value.adjusted()), len(str(value))) <= 400:
        return rational("A number", value)
    raise ValueError(f'not a number like 0.05 or "1/60" of at most {_MAX_DIGITS:,} digits')


Figure = Annotated[Any, PlainValidator(_number)]
Figures = Annotated[dict[str, Figure | list[Figure]], Field(max_length=100)]


class Stored(BaseModel, strict=True):
    """Fields that it does not name are ignored."""


Form = TypeVar("Form", bound=Stored)


def written(fields: dict[str, Any]) -> str:
    text = json.dumps(fields, indent=2) + "\n"
    if len(text) > MAX_BYTES:
        raise TooLargeError(f"A stored certificate has a limit of {MAX_BYTES:,} bytes.")
    return text


def contents(path: str | os.PathLike[str]) -> bytes:
    """A file's bytes, or just enough of them to show that it is too long."""
    try:
        with Path(path).open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UnreadableCertificateError(f"Cannot read {path}: {error.strerror}.") from None


def unreadable(cause: str) -> UnreadableCertificateError:
    return UnreadableCertificateError(f"This cannot be read as a certificate: {cause}.")


def parsed(text: str | bytes) -> dict[str, Any]:
    """The JSON object in a text, if it is of our format and a known version."""

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        # A person would read the first of two values, and a program the last.
        if len(found := dict(pairs)) < len(pairs):
            raise ValueError("a field is given twice")
        return found

    if isinstance(text, bytes) and text.startswith(b"PK\x03\x04"):
        raise unreadable(
            "it is a zip archive, and not JSON. If it is a model file, 'pacspec predict' checks "
            "its certificate, and 'pacspec fit --save' writes one by itself"
        )
    try:
        if len(text) > MAX_BYTES:
            raise ValueError(f"it is longer than the limit of {MAX_BYTES:,} bytes")
        text = text.removeprefix("\ufeff") if isinstance(text, str) else text
        found = json.loads(
            text, parse_float=Decimal, parse_int=Decimal, object_pairs_hook=without_repeats
        )
    except (ValueError, TypeError, ArithmeticError, RecursionError) as error:
        raise unreadable(f"it is not valid JSON ({error})") from None
    if not isinstance(found, dict) or found.get("format") != FORMAT:
        raise unreadable(f"its format is not {FORMAT!r}")
    version = found.get("version")
    if not isinstance(version, Decimal):
        raise unreadable("its version is not a number")
    if version not in range(1, VERSION + 1):
        raise unreadable(
            f"it has version {version!s:.20}, and this release reads 1 to {VERSION}. A later "
            "release of pacspec may read it"
        )
    return found


def validated(fields: dict[str, Any], form: type[Form]) -> Form:
    try:
        return form.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
    name = reprlib.repr(".".join(str(part) for part in fault["loc"] if "[" not in str(part)))
    if fault["type"] == "missing":
        raise unreadable(f"the field {name} is missing")
    cause = fault["msg"].removeprefix("Value error, ")
    raise unreadable(f"the field {name} is {reprlib.repr(fault['input'])}: {cause}")


def plain(value: Any) -> Any:
    """Parsed JSON with Python's own numbers. Whatever is written with a point is a float."""
    if isinstance(value, dict):
        return {name: plain(each) for name, each in value.items()}
    if isinstance(value, Decimal):
        return int(value) if value.as_tuple().exponent == 0 else float(value)
    return list(map(plain, value)) if isinstance(value, list) else value


def require_equal(claimed: Any, derived: Any, fault: str, *, is_exact: bool = False) -> None:
    """Rejects plain JSON that is not as derived, and names the first few fields that differ.

    Another build of the numerical library may round a limit's last places differently. One that
    `is_exact` may only be higher.
    """
    if wrong := list(islice(_differences("", claimed, derived, is_exact), 3)):
        raise RejectedCertificateError(f"{fault}: {'; '.join(wrong)}.")


def _differences(path: str, claim: Any, truth: Any, is_exact: bool) -> Iterator[str]:
    if claim == truth:
        return
    if isinstance(claim, list) and isinstance(truth, list):
        claim, truth = dict(enumerate(claim)), dict(enumerate(truth))
    if isinstance(claim, dict) and isinstance(truth, dict):
        for key in truth | claim:
            yield from _differences(f"{path}.{key}", claim.get(key), truth.get(key), is_exact)
        return
    if path.endswith((".value", ".lower", ".upper")) and type(claim) is type(truth) is float:
        if 0 <= claim - truth <= truth * 1e-14:
            return
        if not is_exact and math.isclose(claim, truth, rel_tol=1e-12):
            return
    if isinstance(claim, str) and isinstance(truth, str) and len(truth) > 60:
        alike = takewhile(lambda pair: pair[0] == pair[1], zip(claim, truth, strict=False))
        start = max(0, len(list(alike)) - 10)
        claim, truth = (f"...{each[start : start + 50]}..." for each in (claim, truth))
    yield f"{path[1:]:.60} is {_described(claim)}, but should be {_described(truth)}"


def _described(value: Any) -> str:
    if value is None or isinstance(value, dict | list):
        return "absent" if value is None else "present"
    return quoted(value)


def is_certificate(path: Path) -> bool:
    """Whether a file says that it is one, of any version."""
    start = contents(path)
    text = start.decode(json.detect_encoding(start), errors="replace")
    return bool(re.match(rf'(?s)\s*{{.*"format":\s*"{FORMAT}"', text))
