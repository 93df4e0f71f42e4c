"""Models that were fitted beforehand, and lie somewhere inside an estimator.

Cloning forgets most of them. One survives in a `FrozenEstimator`, or behind a function, and then
may have seen the rows that are to be certified.
"""

import dis
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from sklearn.base import clone
from sklearn.utils import get_tags

from pacspec import PremiseError

_PREDICTING = ("predict", "predict_proba", "decision_function")
_LIBRARIES = (sysconfig.get_path("purelib"), sysconfig.get_path("platlib"))
_COLLECTIONS = (list, tuple, set, frozenset, Mapping)
_ATOMS = (str, bytes, int, float, type(None), ModuleType)


def check_unfitted(estimator: Any) -> list[str]:
    """Refuse a fitted predictor at any depth. Gives a warning for a step fitted with labels."""
    warnings = []
    for part in _reachable(clone(estimator, safe=False)):
        name = type(part).__name__
        predicts = any(callable(getattr(type(part), each, None)) for each in _PREDICTING)
        if predicts and _is_fitted(part) and _learns_labels(part, predicts):
            raise PremiseError(
                f"No guarantee: the {name} inside the estimator is fitted already, perhaps on "
                "these rows. Pass it unfitted, or use certify with rows that it has not seen."
            )
        if hasattr(type(part), "transform") and _is_fitted(part) and _learns_labels(part, predicts):
            warnings.append(
                f"The step {name} was fitted with labels beforehand. The guarantee holds only if "
                "none of these rows was among them."
            )
    return warnings


def _is_fitted(part: Any) -> bool:
    """Whether it holds more than a new one would. What is not an estimator is taken as fitted."""
    if not hasattr(type(part), "get_params"):
        return True
    try:
        return bool(_learnt(part) - _learnt(type(part)(**part.get_params(deep=False))))
    except (TypeError, AttributeError):
        return True


def _learnt(part: Any) -> set[str]:
    state = getattr(part, "__dict__", {})
    names = {k for k, v in state.items() if v is not None and k[-1] == "_" and k[0] != "_"}
    says_so = hasattr(part, "__sklearn_is_fitted__") and part.__sklearn_is_fitted__()
    return names | {"fitted"} if says_so else names


def _learns_labels(part: Any, predicts: bool) -> bool:
    """A clustering or a density has a `predict` too, but has seen no label."""
    with suppress(AttributeError):
        tags = get_tags(part)
        is_unsupervised = tags.estimator_type not in (None, "classifier", "regressor")
        return bool(tags.target_tags.required or (predicts and not is_unsupervised))
    return predicts


def _reachable(root: Any) -> Iterator[Any]:
    seen, waiting = {}, [root]
    while waiting:
        part = waiting.pop()
        if not isinstance(part, _ATOMS) and id(part) not in seen:
            seen[id(part)] = part
            yield part
            waiting += _parts(part)


def _parts(part: Any) -> list[Any]:
    if isinstance(part, _COLLECTIONS):
        return list(part.values() if isinstance(part, Mapping) else part)
    if isinstance(part, partial):
        return [part.func, part.args, part.keywords]
    if isinstance(part, MethodType):
        return [part.__self__, part.__func__]
    if isinstance(part, FunctionType):
        return _used_by(part)
    if isinstance(part, type):
        if _is_from_library(part):
            return []
        # A collection that a class refers to is most likely a log of its earlier fits.
        members = list(vars(part).values())
        members += [x for each in members if isinstance(each, FunctionType) for x in _used_by(each)]
        others = (x for x in members if not isinstance(x, (*_COLLECTIONS, FunctionType)))
        return [*part.__bases__, *others]
    return [type(part), *getattr(part, "__dict__", {}).values()]


def _used_by(function: FunctionType) -> list[Any]:
    """Its defaults, its closure, and the global variables that a user's own code reads."""
    used: list[Any] = [function.__defaults__, function.__kwdefaults__]
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # A variable that has no value yet.
            used.append(cell.cell_contents)
    if not _is_from_library(function):
        used += map(function.__globals__.get, _global_names(function.__code__))
    return used


def _global_names(code: CodeType) -> Iterator[str]:
    yield from (each.argval for each in dis.get_instructions(code) if each.opname == "LOAD_GLOBAL")
    for each in code.co_consts:
        if isinstance(each, CodeType):
            yield from _global_names(each)


def _is_from_library(definition: type | FunctionType) -> bool:
    package = str(definition.__module__).partition(".")[0]
    file = str(getattr(sys.modules.get(package), "__file__", ""))
    is_installed = package != "__main__" and file.startswith(_LIBRARIES)
    return is_installed or package in ("pacimpl", "pacspec", "sklearn", *sys.stdlib_module_names)
